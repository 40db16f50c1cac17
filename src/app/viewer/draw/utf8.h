/* Stepping through text that should be UTF-8. A file's name need not be. */
#ifndef QD_APP_VIEWER_DRAW_UTF8_H
#define QD_APP_VIEWER_DRAW_UTF8_H

#include <stdint.h>

/* The character at `*text`, which is moved past it. A malformed one reads as a question mark. */
static inline uint32_t qd_utf8_next(const char **text) {
    const uint8_t lead = (uint8_t) * (*text)++;
    if (lead < 0x80) {
        return lead;
    }
    const int following = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
    uint32_t code = lead & (0x3FU >> following);
    for (int i = 0; i < following; i++) {
        if (lead < 0xC0 || (**text & 0xC0) != 0x80) {
            return '?';
        }
        code = code << 6 | ((uint8_t) * (*text)++ & 0x3FU);
    }
    return code;
}

static inline int qd_utf8_length(const char *text) {
    int length = 0;
    for (; *text != '\0'; length++) {
        qd_utf8_next(&text);
    }
    return length;
}

/* Past `count` characters, or at the end. */
static inline const char *qd_utf8_skip(const char *text, int count) {
    for (; count > 0 && *text != '\0'; count--) {
        qd_utf8_next(&text);
    }
    return text;
}

#endif
