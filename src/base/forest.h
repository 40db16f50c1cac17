/* Disjoint sets, as an array of parents in which a root is its own. */
#ifndef QD_BASE_FOREST_H
#define QD_BASE_FOREST_H

#include <stdint.h>

/* Halves the way to the root as it goes. */
static inline uint32_t qd_forest_root(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

#endif
