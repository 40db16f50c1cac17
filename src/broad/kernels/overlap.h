/* Kernels that test boxes against each other. */
#ifndef QD_BROAD_KERNELS_OVERLAP_H
#define QD_BROAD_KERNELS_OVERLAP_H

#include "broad/kernels/vectors.h"

KERNEL qd_box32 bounds(const qd_box32 *boxes, uint32_t count) {
    floats low = repeat(INFINITY);
    floats high = repeat(-INFINITY);
    uint32_t at = 0;
    for (; at + LANES / 4 <= count; at += LANES / 4) {
        const floats edges = load(&boxes[at].min_x);
        low = least(low, edges);
        high = greatest(high, edges);
    }
    qd_box32 all = {low[0], low[1], high[2], high[3]};
    for (uint32_t lane = 4; lane < LANES; lane += 4) {
        const qd_box32 part = {low[lane], low[lane + 1], high[lane + 2], high[lane + 3]};
        all = qd_box32_union(all, part);
    }
    for (; at < count; at++) {
        all = qd_box32_union(all, boxes[at]);
    }
    return all;
}

KERNEL void gather(qd_subset subset, const qd_edges *edges) {
    const qd_edges to = *edges;
    for (uint32_t at = 0; at < subset.count; at += LANES) {
        uint32_t spare[LANES];
        const uint32_t *items = next_items(subset, at, spare);
        const box_lanes boxes = gather_boxes(subset.boxes, items);
        store(to.min_x + at, boxes.min_x);
        store(to.min_y + at, boxes.min_y);
        store(to.max_x + at, boxes.max_x);
        store(to.max_y + at, boxes.max_y);
        store_ints(to.items + at, load_ints(items));
    }
}

KERNEL uint32_t find(const qd_edges *edges, qd_range range, qd_box32 box, uint32_t *found) {
    const qd_edges from = *edges;
    const box_lanes wanted = repeat_box(box);
    uint32_t count = 0;
    for (uint32_t at = range.begin; at < range.end; at += LANES) {
        const uint32_t bits = overlaps(wanted, load_boxes(&from, at)) & first_lanes(range.end - at);
        store_ints(found + count, compress(load_ints(from.items + at), bits));
        count += count_bits(bits);
    }
    return count;
}

OPERATION uint32_t owned(box_lanes a, box_lanes b, qd_corner corner) {
    return at_most(repeat(corner.x), greatest(a.min_x, b.min_x)) &
           at_most(repeat(corner.y), greatest(a.min_y, b.min_y));
}

OPERATION bool report_pairs(qd_sink *sink, ints a, ints b, uint32_t bits) {
    const uint32_t count = sink->count;
    store_pairs(sink->pairs + count, compress(a, bits), compress(b, bits));
    sink->count = count + count_bits(bits);
    return sink->count < QD_SINK_BATCH || sink->flush(sink);
}

/* A hit is the lanes in which a vector test found something, and above them the test's number. No
 * processor can predict which tests will hit, so each is written down, and kept if it did. */
OPERATION uint32_t *note_hit(uint32_t *next, uint32_t bits, uint32_t test) {
    *next = bits | test << QD_WIDEST_VECTOR;
    return next + (bits != 0);
}

OPERATION uint32_t test_of(uint32_t hit) {
    return hit >> QD_WIDEST_VECTOR;
}

/* Fetching a box into every lane costs as much as testing it, so it meets at least eight others. */
enum {
    BLOCK_VECTORS = LANES == 4 ? 2 : 1,
    BLOCK = BLOCK_VECTORS * LANES
};

OPERATION uint32_t overlaps_block(const box_lanes others[BLOCK_VECTORS], qd_box32 box) {
    const box_lanes one = repeat_box(box);
    uint32_t bits = 0;
    for (uint32_t vector = 0; vector < BLOCK_VECTORS; vector++) {
        bits |= overlaps(others[vector], one) << vector * LANES;
    }
    return bits;
}

KERNEL bool test_tile(qd_sink *sink, const qd_tile_test *test) {
    const qd_edges first = test->first;
    const qd_edges second = test->second;
    const bool same = first.items == second.items;
    uint32_t hits[QD_TILE * QD_TILE / BLOCK + 1];
    uint32_t *end = hits;
    for (uint32_t j = 0; j < second.capacity; j += BLOCK) {
        box_lanes others[BLOCK_VECTORS];
        for (uint32_t vector = 0; vector < BLOCK_VECTORS; vector++) {
            others[vector] = load_boxes(&second, j + vector * LANES);
        }
        const uint32_t present = (1U << qd_min_u32(second.capacity - j, BLOCK)) - 1;
        const uint32_t before = same ? j : first.capacity;
        for (uint32_t i = 0; i < before; i++) {
            const uint32_t bits = overlaps_block(others, qd_edges_box(&first, i));
            end = note_hit(end, bits & present, j * QD_TILE + i);
        }
        /* A block's own boxes meet only those after them. */
        uint32_t later = same ? present & (present - 1) : 0;
        for (uint32_t i = j; later != 0; i++, later &= later - 1) {
            const uint32_t bits = overlaps_block(others, qd_edges_box(&first, i));
            end = note_hit(end, bits & later, j * QD_TILE + i);
        }
    }
    for (const uint32_t *hit = hits; hit < end; hit++) {
        const uint32_t i = test_of(*hit) % QD_TILE;
        const box_lanes one = repeat_box(qd_edges_box(&first, i));
        for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
            const uint32_t j = test_of(*hit) / QD_TILE + lane;
            const uint32_t bits = *hit >> lane & owned(one, load_boxes(&second, j), test->corner);
            if (!report_pairs(sink, repeat_int(first.items[i]), load_ints(second.items + j),
                              bits)) {
                return false;
            }
        }
    }
    return true;
}

OPERATION bool report_items(const qd_box_query *query, const uint32_t *items, uint32_t bits) {
    for (; bits != 0; bits &= bits - 1) {
        if (!query->report(query->user, items[__builtin_ctz(bits)])) {
            return false;
        }
    }
    return true;
}

KERNEL bool query_cell(const qd_box_query *query, qd_subset cell, qd_corner corner) {
    qd_query_add_tests(query, cell.count);
    for (uint32_t at = 0; at < cell.count; at += LANES) {
        uint32_t spare[LANES];
        const uint32_t *items = next_items(cell, at, spare);
        const box_lanes boxes = gather_boxes(cell.boxes, items);
        const box_lanes wanted = repeat_box(query->box);
        const uint32_t bits = overlaps(wanted, boxes) & owned(wanted, boxes, corner);
        if (!report_items(query, items, bits & first_lanes(cell.count - at))) {
            return false;
        }
    }
    return true;
}

#endif
