/* The sentences about a game's own pairs. */
#ifndef QD_APP_WORDS_CHECK_H
#define QD_APP_WORDS_CHECK_H

#include "app/check/check.h"
#include "base/text.h"

/* "the game missed 4 and 17, which only touch. Box 4 is in the cell at..." The fault is of the
 * frame that was last run. */
void qd_check_fault_describe(const qd_checker *checker, const qd_check_fault *fault, qd_text *text);

/* "missed 3 of 120 pairs; repeated 1 pair", or that the pairs are right. */
void qd_check_describe(const qd_check_tally *tally, qd_text *text);
/* The likely causes and what to try, in lines that each end in a newline. */
void qd_check_describe_causes(const qd_check_tally *tally, qd_text *text);

/* For scripts: "straddle", "touch"... and "missed", "extra"... */
const char *qd_trait_name(qd_trait trait);
const char *qd_check_kind_name(qd_check_kind kind);

#endif
