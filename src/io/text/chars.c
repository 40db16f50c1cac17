#include "io/text/chars.h"

#include <string.h>
#include <strings.h>

static const int64_t LARGEST_NUMBER = 999999999999999999;

qd_chars qd_chars_trimmed(qd_chars chars) {
    while (chars.begin < chars.end && qd_is_blank(*chars.begin)) {
        chars.begin++;
    }
    while (chars.begin < chars.end && qd_is_blank(chars.end[-1])) {
        chars.end--;
    }
    return chars;
}

qd_chars qd_chars_take_line(qd_chars *rest, uint32_t *line) {
    qd_chars text = {rest->begin, rest->begin};
    while (text.begin == text.end && rest->begin < rest->end) {
        const char *end = rest->begin;
        while (end < rest->end && *end != '\n' && *end != '\r') {
            end++;
        }
        text = qd_chars_trimmed((qd_chars){rest->begin, end});
        end += end + 1 < rest->end && end[0] == '\r' && end[1] == '\n';
        rest->begin = end + (end < rest->end);
        ++*line;
    }
    return text;
}

qd_chars qd_chars_take_until(qd_chars *rest, char separator) {
    qd_chars piece = {rest->begin, rest->begin};
    while (piece.end < rest->end && *piece.end != separator) {
        piece.end++;
    }
    rest->begin = piece.end + (piece.end < rest->end);
    return qd_chars_trimmed(piece);
}

qd_chars qd_chars_take_first_word(qd_chars *rest) {
    qd_chars word = {rest->begin, rest->begin};
    while (word.end < rest->end && !qd_is_blank(*word.end)) {
        word.end++;
    }
    *rest = qd_chars_trimmed((qd_chars){word.end, rest->end});
    return word;
}

qd_chars qd_chars_take_last_word(qd_chars *rest) {
    qd_chars word = {rest->end, rest->end};
    while (word.begin > rest->begin && !qd_is_blank(word.begin[-1])) {
        word.begin--;
    }
    *rest = qd_chars_trimmed((qd_chars){rest->begin, word.begin});
    return word;
}

bool qd_chars_is(qd_chars chars, const char *word) {
    return qd_chars_length(chars) == strlen(word) &&
           strncasecmp(chars.begin, word, strlen(word)) == 0;
}

bool qd_chars_whole_number(qd_chars chars, int64_t *value) {
    const bool is_negative = chars.begin < chars.end && *chars.begin == '-';
    chars.begin += is_negative;
    int64_t size = 0;
    for (const char *digit = chars.begin; digit < chars.end; digit++) {
        if (*digit < '0' || *digit > '9') {
            return false;
        }
        size = size > LARGEST_NUMBER / 10 ? LARGEST_NUMBER : size * 10 + (*digit - '0');
    }
    *value = is_negative ? -size : size;
    return chars.begin < chars.end;
}
