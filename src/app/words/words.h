/* The program's sentences about what the library reports. They are written to be read aloud: no
 * brackets, no abbreviations, and no more digits than help. */
#ifndef QD_APP_WORDS_WORDS_H
#define QD_APP_WORDS_WORDS_H

#include "base/number.h"
#include "base/text.h"

#include <quadrille/inspect.h>

/* Says what to call an item: "17", "wall-3". With a NULL qd_names, items go by their numbers. */
typedef struct qd_names {
    void (*add)(void *user, uint32_t item, qd_text *text);
    void *user;
} qd_names;

/* "Name:\tvalue" on a line of its own, which the window aligns. Further tabs in the value part
 * further columns; a row with an empty name heads them. */
void qd_word_row(qd_text *text, const char *name, const char *format, ...) QD_PRINTF(3, 4);

/* To about four digits. */
qd_number_text qd_word_length(double value);
/* "1 box", "2,000 boxes". */
void qd_word_count(qd_text *text, uint64_t count, const char *one, const char *many);
/* "71%", "under 1%". */
qd_number_text qd_word_share(double share);
void qd_word_item(qd_text *text, const qd_names *names, uint32_t item);
/* "4", "4 and 7", "4, 7 and 9". */
void qd_word_items(qd_text *text, const qd_names *names, const uint32_t *items, uint32_t count);
/* "x 3, y 4". */
void qd_word_point(qd_text *text, qd_vec2 point);
/* "the cell at x 0 to 50 and y 25 to 75". */
void qd_word_cell(qd_text *text, const qd_cell *cell);
/* "with 90 boxes in the fullest cell". */
void qd_word_fullest(qd_text *text, uint32_t load);

/* "900 tests, against 499,500 for brute force", which tests each pair once. */
void qd_word_against_brute_force(qd_text *text, uint64_t tests, uint32_t boxes);
/* A few sentences on how space was split. */
void qd_broad_describe(const qd_broad *broad, qd_text *text);
void qd_work_step_describe(const qd_broad *broad, const qd_work_step *step, qd_text *text);

/* One sentence on why two items were or were not tested. The boxes of bodies can overlap when the
 * bodies do not, so it speaks of them apart. */
qd_status qd_pair_describe(qd_broad *broad, qd_pair pair, const qd_names *names, bool are_bodies,
                           qd_text *text, qd_error *error);

/* "missed 3 of 120 pairs, such as 4 and 17". */
void qd_verdict_describe(const qd_verdict *verdict, const qd_names *names, qd_text *text);

/* Lines, each ending in a newline. `broad` is as it was when diagnosed. */
void qd_diagnosis_describe(const qd_broad *broad, const qd_diagnosis *diagnosis,
                           const qd_names *names, qd_text *text);
/* For scripts: "none", "long-boxes", "pile"... */
const char *qd_cause_name(qd_cause cause);

#endif
