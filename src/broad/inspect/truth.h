/* The right answer, in brief. Only for the files that verify. */
#ifndef QD_BROAD_INSPECT_TRUTH_H
#define QD_BROAD_INSPECT_TRUTH_H

#include "base/memory.h"
#include "base/random.h"

#include <quadrille/inspect.h>

/* The pairs (a, b) of one a, in any order: how many, and the sum of a 64-bit hash of each b. */
typedef struct qd_row_digest {
    uint64_t count, sum;
} qd_row_digest;

static inline void qd_row_digest_add(qd_row_digest *rows, qd_pair pair) {
    rows[pair.a].count++;
    rows[pair.a].sum += qd_mix(pair.b);
}

struct qd_truth {
    qd_memory memory;
    qd_row_digest *rows; /* by the pair's lesser item */
    uint32_t count;
    uint64_t pairs;
};

#endif
