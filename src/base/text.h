/* Building sentences, and helping with misspelt names. */
#ifndef QD_BASE_TEXT_H
#define QD_BASE_TEXT_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>

/* Appends to a caller's buffer, which stays terminated. What does not fit is dropped, in whole
 * characters. */
typedef struct qd_text {
    char *buffer;
    size_t capacity, length;
} qd_text;

qd_text qd_text_over(char *buffer, size_t capacity);
void qd_text_add(qd_text *text, const char *format, ...) QD_PRINTF(2, 3);

/* Adds `raw` so that a terminal shows it and handles none of it. A control code or a control of the
 * writing direction becomes \u001b, as in JSON, and a byte that is not UTF-8 becomes \xe9. Tabs
 * stay, and so do line feeds if `keeps_lines`. Returns the part of `raw` that did not fit. */
const char *qd_text_add_visible(qd_text *text, const char *raw, bool keeps_lines);

/* How many bytes at the start of `text` are valid UTF-8. */
size_t qd_text_utf8_span(const char *text);

/* Edits between two names, ignoring case; a swap of neighbours is one. For "did you mean". */
uint32_t qd_text_distance(const char *a, const char *b);
/* Likewise, but the start of a name, if it is three letters or more, is one edit from it. */
uint32_t qd_text_typo_distance(const char *typed, const char *name);

#endif
