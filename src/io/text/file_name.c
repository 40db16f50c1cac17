#include "io/text/file_name.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

bool qd_file_name_has_extension(const char *path, const char *extension) {
    const size_t length = strlen(path);
    return length >= strlen(extension) &&
           strcasecmp(path + length - strlen(extension), extension) == 0;
}

static bool is_slash(char letter) {
    return letter == '/' || (QD_HAS_WINDOWS_PATHS && letter == '\\');
}

static bool has_drive(const char *path) {
    return QD_HAS_WINDOWS_PATHS && isalpha((unsigned char)path[0]) && path[1] == ':';
}

const char *qd_file_name_of(const char *path) {
    const char *name = has_drive(path) ? path + 2 : path;
    for (const char *at = name; *at != '\0'; at++) {
        name = is_slash(*at) ? at + 1 : name;
    }
    return name;
}

bool qd_file_name_beside(char *joined, size_t capacity, const char *neighbour, const char *name) {
    /* A page is given files without their folders. */
    name = QD_IS_IN_BROWSER ? qd_file_name_of(name) : name;
    int kept = (int)(qd_file_name_of(neighbour) - neighbour);
    if (has_drive(name) || is_slash(name[0])) {
        kept = is_slash(name[0]) && !is_slash(name[1]) && has_drive(neighbour) ? 2 : 0;
    }
    return (size_t)snprintf(joined, capacity, "%.*s%s", kept, neighbour, name) < capacity;
}
