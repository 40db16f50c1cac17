/* Sorting with no allocation and no call for each comparison, unlike qsort. */
#ifndef QD_BASE_SORT_H
#define QD_BASE_SORT_H

#include "base/array.h"

typedef struct qd_keyed {
    uint64_t key, value;
} qd_keyed;

typedef QD_ARRAY(qd_keyed) qd_keyed_array;

/* Stable, by key. `scratch` has room for `count`. */
void qd_sort_keyed(qd_keyed *items, qd_keyed *scratch, uint32_t count);

/* Two numbers as one that sorts by `high`, then by `low`. */
static inline uint64_t qd_pack(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

static inline uint32_t qd_packed_high(uint64_t packed) {
    return (uint32_t)(packed >> 32);
}

static inline uint32_t qd_packed_low(uint64_t packed) {
    return (uint32_t)packed;
}

#endif
