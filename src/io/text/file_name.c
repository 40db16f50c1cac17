#include "io/text/file_name.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

bool qd_file_name_has_extension(const char *path, const char *extension) {
    const size_t length = strlen(path);
    return length >= strlen(extension) &&
           strcasecmp(path + length - strlen(extension), extension) == 0;
}

const char *qd_file_name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

bool qd_file_name_beside(char *joined, size_t capacity, const char *neighbour, const char *name) {
    const int kept = name[0] == '/' ? 0 : (int)(qd_file_name_of(neighbour) - neighbour);
    return (size_t)snprintf(joined, capacity, "%.*s%s", kept, neighbour, name) < capacity;
}
