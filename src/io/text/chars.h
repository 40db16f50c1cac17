/* Pieces of a text, and the lines and words in them. */
#ifndef QD_IO_TEXT_CHARS_H
#define QD_IO_TEXT_CHARS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct qd_chars {
    const char *begin, *end;
} qd_chars;

enum {
    QD_MOST_QUOTED = 40 /* bytes of a file that an error repeats */
};

static inline size_t qd_chars_length(qd_chars chars) {
    return (size_t)(chars.end - chars.begin);
}

/* The arguments for "%.*s" in an error. */
#define QD_QUOTED(chars)                                                                           \
    (int)(qd_chars_length(chars) < QD_MOST_QUOTED ? qd_chars_length(chars) : QD_MOST_QUOTED),      \
        (chars).begin

static inline bool qd_is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

qd_chars qd_chars_trimmed(qd_chars chars);

/* Each takes a trimmed piece off `rest`. The first skips blank lines, adds those it passes to
 * `line`, and gives nothing at the end. */
qd_chars qd_chars_take_line(qd_chars *rest, uint32_t *line);
qd_chars qd_chars_take_until(qd_chars *rest, char separator);
qd_chars qd_chars_take_first_word(qd_chars *rest);
qd_chars qd_chars_take_last_word(qd_chars *rest);

/* In any letter case. */
bool qd_chars_is(qd_chars chars, const char *word);

/* Digits, with or without a minus sign. More than fit give a number beyond every limit. */
bool qd_chars_whole_number(qd_chars chars, int64_t *value);

#endif
