#include "base/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    COMPARED_LENGTH = 40,
    SHORTEST_START = 3
};

static bool is_continuation(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* The length of the UTF-8 character at `text`; 0 if there is none. */
static size_t read_character(const char *text, uint32_t *code) {
    static const uint32_t least[] = {0, 1, 0x80, 0x800, 0x10000};
    const unsigned char lead = (unsigned char)text[0];
    const size_t length = 1 + (size_t)(lead >= 0x80) + (lead >= 0xe0) + (lead >= 0xf0);
    *code = length == 1 ? lead : lead & (0xffU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!is_continuation(text[i])) {
            return 0;
        }
        *code = *code << 6 | ((unsigned char)text[i] & 0x3fU);
    }
    const bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
    const bool is_in_range = *code >= least[length] && *code <= 0x10ffff;
    return is_in_range && !is_surrogate && !is_continuation(text[0]) ? length : 0;
}

size_t qd_text_utf8_span(const char *text) {
    size_t span = 0;
    uint32_t code;
    for (size_t length; (length = read_character(text + span, &code)) > 0;) {
        span += length;
    }
    return span;
}

static void drop_cut_character(qd_text *text) {
    size_t last = text->length;
    while (last > 0 && is_continuation(text->buffer[--last])) {
    }
    if (qd_text_utf8_span(text->buffer + last) == 0) {
        text->length = last;
        text->buffer[last] = '\0';
    }
}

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
        if ((size_t)wanted >= room) {
            drop_cut_character(text);
        }
    }
}

static bool is_control(uint32_t code) {
    /* C0, C1, the Arabic letter mark, the two other marks, separators and embeddings, isolates. */
    static const uint32_t ranges[][2] = {{0, 0x1f},        {0x7f, 0x9f},     {0x61c, 0x61c},
                                         {0x200e, 0x200f}, {0x2028, 0x202e}, {0x2066, 0x2069}};
    for (size_t i = 0; i < QD_COUNT_OF(ranges); i++) {
        if (code >= ranges[i][0] && code <= ranges[i][1]) {
            return true;
        }
    }
    return false;
}

const char *qd_text_add_visible(qd_text *text, const char *raw, bool keeps_lines) {
    while (*raw != '\0' && text->capacity - text->length >= sizeof "\\u001b") {
        uint32_t code;
        const size_t length = read_character(raw, &code);
        if (length == 0) {
            qd_text_add(text, "\\x%02x", (unsigned char)*raw++);
        } else if (is_control(code) && code != '\t' && !(code == '\n' && keeps_lines)) {
            qd_text_add(text, "\\u%04x", code);
        } else {
            memcpy(text->buffer + text->length, raw, length);
            text->length += length;
            text->buffer[text->length] = '\0';
        }
        raw += length;
    }
    return raw;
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
