/* Pieces of the sentences that explain a broad phase. They are written to be read aloud: no
 * brackets, no abbreviations, and no more digits than help. */
#ifndef QD_BROAD_WORDING_H
#define QD_BROAD_WORDING_H

#include "base/number.h"
#include "broad/inspect/inspect.h"

/* To about four digits. */
qd_number_text qd_word_length(double value);
/* "1 box", "2,000 boxes". */
void qd_word_count(qd_text *text, uint64_t count, const char *one, const char *many);
/* "71%", "under 1%". */
qd_number_text qd_word_share(double share);
void qd_word_item(qd_text *text, const qd_names *names, uint32_t item);
/* "4", "4 and 7", "4, 7 and 9". */
void qd_word_items(qd_text *text, const qd_names *names, const uint32_t *items, uint32_t count);
/* "the cell from x 0 to 50 and y 25 to 75". */
void qd_word_region(qd_text *text, const qd_region *region);
/* "with 90 boxes in the fullest cell". */
void qd_word_fullest(qd_text *text, uint32_t load);
/* "16 leaves, 2 deep, with 90 boxes in the fullest cell", from an algorithm's cells. */
void qd_word_tree(qd_text *text, const qd_algorithm *algorithm, const void *self);

#endif
