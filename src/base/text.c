#include "base/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    COMPARED_LENGTH = 40,
    SHORTEST_START = 3
};

qd_text qd_text_over(char *buffer, size_t capacity) {
    buffer[0] = '\0';
    return (qd_text){buffer, capacity, 0};
}

void qd_text_add(qd_text *text, const char *format, ...) {
    const size_t room = text->capacity - text->length;
    va_list arguments;
    va_start(arguments, format);
    const int wanted = vsnprintf(text->buffer + text->length, room, format, arguments);
    va_end(arguments);
    if (wanted > 0) {
        text->length += (size_t)wanted < room ? (size_t)wanted : room - 1;
    }
}

static int folded(char letter) {
    return tolower((unsigned char)letter);
}

uint32_t qd_text_distance(const char *a, const char *b) {
    const uint32_t rows = (uint32_t)strnlen(a, COMPARED_LENGTH);
    const uint32_t columns = (uint32_t)strnlen(b, COMPARED_LENGTH);
    uint32_t edits[COMPARED_LENGTH + 1][COMPARED_LENGTH + 1] = {{0}};
    for (uint32_t i = 0; i <= rows; i++) {
        for (uint32_t j = 0; j <= columns; j++) {
            uint32_t least = i + j;
            if (i > 0 && j > 0) {
                least = qd_min_u32(edits[i - 1][j], edits[i][j - 1]) + 1;
                least =
                    qd_min_u32(least, edits[i - 1][j - 1] + (folded(a[i - 1]) != folded(b[j - 1])));
            }
            if (i > 1 && j > 1 && folded(a[i - 1]) == folded(b[j - 2]) &&
                folded(a[i - 2]) == folded(b[j - 1])) {
                least = qd_min_u32(least, edits[i - 2][j - 2] + 1);
            }
            edits[i][j] = least;
        }
    }
    return edits[rows][columns];
}

uint32_t qd_text_typo_distance(const char *typed, const char *name) {
    const size_t length = strlen(typed);
    const bool is_start = length >= SHORTEST_START && strncmp(typed, name, length) == 0;
    return is_start ? name[length] != '\0' : qd_text_distance(typed, name);
}
