/* A broad phase's pairs one at a time, in order of a and then of b, in memory that grows only with
 * the boxes. The broad phase stays as it is meanwhile. */
#ifndef QD_BROAD_PAIRS_CURSOR_H
#define QD_BROAD_PAIRS_CURSOR_H

#include "base/sort.h"

#include <quadrille/broad.h>

typedef struct qd_pair_cursor {
    qd_memory *memory;
    const qd_broad *broad;
    qd_keyed_array pairs; /* all of them if they are few; otherwise those of one a */
    uint32_t next;
    uint32_t row; /* the first a whose pairs are still to be found */
} qd_pair_cursor;

/* Close it even after a failure. */
qd_status qd_pair_cursor_open(qd_pair_cursor *cursor, qd_memory *memory, qd_broad *broad,
                              qd_error *error);
void qd_pair_cursor_close(qd_pair_cursor *cursor);

/* False at the end. */
bool qd_pair_cursor_next(qd_pair_cursor *cursor, qd_pair *pair);

#endif
