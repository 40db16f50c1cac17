/* Kernels that divide a quadtree's node. */
#ifndef QD_BROAD_KERNELS_QUARTERS_H
#define QD_BROAD_KERNELS_QUARTERS_H

#include "broad/kernels/vectors.h"

enum {
    FETCH_AHEAD = 256 /* boxes */
};

/* Where `sides` says which of the LANES boxes from `at` touch a quarter. */
OPERATION size_t side_place(uint32_t at, uint32_t which) {
    return ((size_t)at / LANES * 4 + which) * sizeof(stored_bits);
}

KERNEL qd_quartering quarter(qd_subset subset, qd_range range, qd_corner cut, uint8_t *sides) {
    qd_quartering result = {0};
    for (uint32_t at = range.begin; at < range.end; at += LANES) {
        fetch_boxes(subset, at + FETCH_AHEAD);
        uint32_t spare[LANES];
        const box_lanes boxes = gather_boxes(subset.boxes, next_items(subset, at, spare));
        const uint32_t present = first_lanes(range.end - at);
        const uint32_t left = ~at_most(repeat(cut.x), boxes.min_x) & present;
        const uint32_t right = at_most(repeat(cut.x), boxes.max_x) & present;
        const uint32_t top = ~at_most(repeat(cut.y), boxes.min_y) & present;
        const uint32_t bottom = at_most(repeat(cut.y), boxes.max_y) & present;
        const uint32_t touching[4] = {left & top, right & top, left & bottom, right & bottom};
        for (uint32_t which = 0; which < 4; which++) {
            const stored_bits bits = (stored_bits)touching[which];
            memcpy(sides + side_place(at, which), &bits, sizeof bits);
            result.counts[which] += count_bits(touching[which]);
        }
        result.across_x += count_bits(left & right);
        result.across_y += count_bits(top & bottom);
    }
    return result;
}

/* Four boxes that are in spatial order mostly go to one quarter together. False if these do not. */
OPERATION bool take_together(ints items, const uint8_t *sides, uint32_t *next[4]) {
    static const stored_bits alone[4][4] = {
        {ALL_LANES}, {0, ALL_LANES}, {0, 0, ALL_LANES}, {0, 0, 0, ALL_LANES}};
    stored_bits own[4];
    memcpy(own, sides, sizeof own);
#pragma GCC unroll 4
    for (uint32_t which = 0; which < 4; which++) {
        if (memcmp(own, alone[which], sizeof own) == 0) {
            store_ints(next[which], items);
            next[which] += LANES;
            return true;
        }
    }
    return false;
}

OPERATION void take_some(qd_subset subset, const uint8_t *sides, qd_range quarters,
                         const qd_slab slabs[4]) {
    uint32_t *next[4];
    const uint32_t *end[4];
    for (uint32_t which = quarters.begin; which < quarters.end; which++) {
        next[which] = slabs[which].items;
        end[which] = slabs[which].items + slabs[which].room;
    }
    for (uint32_t at = 0; at < subset.count; at += LANES) {
        const ints items = at + LANES <= subset.count
                               ? load_ints(subset.items + at)
                               : load_some(subset.items + at, subset.count - at);
        if (LANES == 4 && quarters.end - quarters.begin == 4 &&
            take_together(items, sides + side_place(at, 0), next)) {
            continue;
        }
#pragma GCC unroll 4
        for (uint32_t which = quarters.begin; which < quarters.end; which++) {
            stored_bits stored;
            memcpy(&stored, sides + side_place(at, which), sizeof stored);
            if (end[which] - next[which] >= LANES) {
                store_ints(next[which], compress(items, stored));
                next[which] += count_bits(stored);
                continue;
            }
            for (uint32_t bits = stored; bits != 0; bits &= bits - 1) {
                *next[which]++ = subset.items[at + (uint32_t)__builtin_ctz(bits)];
            }
        }
    }
}

KERNEL void take_quarters(qd_subset subset, const uint8_t *sides, qd_range quarters,
                          const qd_slab slabs[4]) {
    if (quarters.end - quarters.begin == 4) {
        take_some(subset, sides, (qd_range){0, 4}, slabs);
        return;
    }
    for (uint32_t which = quarters.begin; which < quarters.end; which++) {
        take_some(subset, sides, (qd_range){which, which + 1}, slabs);
    }
}

#endif
