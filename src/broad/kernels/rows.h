/* Kernels that put boxes in a grid's rows. They take a batch at a time. If it touches few rows, as
 * when the boxes are roughly in order, each row picks out its own a vector at a time. */
#ifndef QD_BROAD_KERNELS_ROWS_H
#define QD_BROAD_KERNELS_ROWS_H

#include "broad/kernels/vectors.h"

enum {
    ROW_BATCH = 128,
    BOXES_AHEAD = 128,
    FEW_ROWS = LANES / 2 + 1,
    SPAN_SHIFT = 16 /* a span is its first row, and above that its last */
};

OPERATION ints read_ruler(qd_ruler ruler, floats at) {
    const floats position = greatest((at - ruler.origin) * ruler.scale, repeat(0));
    return __builtin_convertvector(least(position, repeat(ruler.last)), ints);
}

OPERATION ints row_keys(qd_row_order order, floats x) {
    if (order.is_exact) {
        const ints bits = (ints)(x + 0.0F);
        return bits ^ ((bits >> 31) & INT32_MAX);
    }
    return read_ruler(order.slices, x);
}

/* The rows that a whole batch touches. */
OPERATION qd_range rows_of_batch(const uint32_t *spans) {
    uint32_t first = UINT16_MAX;
    uint32_t last = 0;
    for (uint32_t i = 0; i < ROW_BATCH; i++) {
        first = qd_min_u32(first, spans[i] & UINT16_MAX);
        last = qd_max_u32(last, spans[i]);
    }
    return (qd_range){first, (last >> SPAN_SHIFT) + 1};
}

OPERATION uint32_t spanning(const uint32_t *spans, uint32_t row) {
    const ints span = load_ints(spans);
    return ints_at_most(span & UINT16_MAX, repeat_int(row)) &
           ints_at_most(repeat_int(row << SPAN_SHIFT), span);
}

OPERATION void count_singly(const uint32_t *spans, qd_range range, uint32_t *changes) {
    for (uint32_t i = range.begin; i < range.end; i++) {
        const uint32_t span = spans[i];
        changes[span & UINT16_MAX]++;
        changes[(span >> SPAN_SHIFT) + 1]--;
    }
}

OPERATION uint32_t span_of(qd_box32 box, qd_ruler rows) {
    return qd_ruler_read(rows, box.min_y) | qd_ruler_read(rows, box.max_y) << SPAN_SHIFT;
}

/* The least and greatest y, in turn, of half a vector of boxes. */
OPERATION floats heights_of(const qd_box32 *boxes) {
    return __builtin_shufflevector(load(&boxes[0].min_x), load(&boxes[LANES / 4].min_x),
                                   LANE_RUN(1, 2));
}

OPERATION ints spans_of(const qd_box32 *boxes, qd_ruler rows) {
    const ints low = read_ruler(rows, heights_of(boxes));
    const ints high = read_ruler(rows, heights_of(boxes + LANES / 2));
    return __builtin_shufflevector(low, high, LANE_RUN(0, 2)) |
           __builtin_shufflevector(low, high, LANE_RUN(1, 2)) << SPAN_SHIFT;
}

KERNEL void count_rows(const qd_box32 *boxes, qd_range range, qd_ruler rows, uint32_t *spans,
                       uint32_t *changes) {
    for (; range.begin + ROW_BATCH <= range.end; range.begin += ROW_BATCH) {
        const qd_range batch = {range.begin, range.begin + ROW_BATCH};
        const size_t ahead = qd_min_u32(range.end - batch.end, BOXES_AHEAD);
        for (size_t at = batch.begin; at < batch.end; at += LANES) {
            for (size_t lane = 0; lane < LANES; lane += 4) {
                __builtin_prefetch(&boxes[at + ahead + lane], 0, 2);
            }
            store_ints(spans + at, spans_of(boxes + at, rows));
        }
        const qd_range touched = rows_of_batch(spans + batch.begin);
        if (touched.end - touched.begin > FEW_ROWS) {
            count_singly(spans, batch, changes);
            continue;
        }
        for (uint32_t row = touched.begin; row < touched.end; row++) {
            uint32_t count = 0;
            for (uint32_t at = 0; at < ROW_BATCH; at += LANES) {
                count += count_bits(spanning(spans + batch.begin + at, row));
            }
            changes[row] += count;
            changes[row + 1] -= count;
        }
    }
    for (uint32_t i = range.begin; i < range.end; i++) {
        spans[i] = span_of(boxes[i], rows);
    }
    count_singly(spans, range, changes);
}

/* Boxes in several rows are put aside at first, since no processor can predict which they are. */
OPERATION void fill_singly(const uint32_t *spans, qd_range batch, uint32_t *next,
                           uint32_t *entries) {
    uint32_t tall[ROW_BATCH];
    uint32_t tall_count = 0;
    for (uint32_t i = batch.begin; i < batch.end; i++) {
        const uint32_t span = spans[i];
        entries[next[span & UINT16_MAX]++] = i;
        tall[tall_count] = i;
        tall_count += (span & UINT16_MAX) != span >> SPAN_SHIFT;
    }
    for (uint32_t i = 0; i < tall_count; i++) {
        const uint32_t span = spans[tall[i]];
        for (uint32_t row = (span & UINT16_MAX) + 1; row <= span >> SPAN_SHIFT; row++) {
            entries[next[row]++] = tall[i];
        }
    }
}

/* Writes up to a vector past the items that it takes. */
OPERATION uint32_t take_row(const uint32_t *spans, uint32_t begin, uint32_t row, uint32_t *taken) {
    uint32_t count = 0;
    for (uint32_t at = 0; at < ROW_BATCH; at += LANES) {
        const uint32_t bits = spanning(spans + begin + at, row);
        store_ints(taken + count, compress(lane_numbers() + (int32_t)(begin + at), bits));
        count += count_bits(bits);
    }
    return count;
}

KERNEL void fill_rows(const uint32_t *spans, qd_range range, uint32_t *next, const uint32_t *end,
                      uint32_t *entries) {
    for (; range.begin + ROW_BATCH <= range.end; range.begin += ROW_BATCH) {
        const qd_range touched = rows_of_batch(spans + range.begin);
        if (touched.end - touched.begin > FEW_ROWS) {
            fill_singly(spans, (qd_range){range.begin, range.begin + ROW_BATCH}, next, entries);
            continue;
        }
        for (uint32_t row = touched.begin; row < touched.end; row++) {
            if (next[row] + ROW_BATCH <= end[row]) {
                next[row] += take_row(spans, range.begin, row, entries + next[row]);
            } else {
                uint32_t taken[ROW_BATCH];
                const uint32_t count = take_row(spans, range.begin, row, taken);
                memcpy(entries + next[row], taken, count * sizeof *taken);
                next[row] += count;
            }
        }
    }
    fill_singly(spans, range, next, entries);
}

KERNEL qd_row_extent key_row(qd_subset row, qd_row_order order, qd_pair *keyed) {
    floats leftmost = repeat(INFINITY);
    floats rightmost = repeat(-INFINITY);
    floats widest = repeat(0);
    for (uint32_t at = 0; at < row.count; at += LANES) {
        uint32_t spare[LANES];
        const uint32_t *items = next_items(row, at, spare);
        const box_lanes boxes = gather_boxes(row.boxes, items);
        leftmost = least(leftmost, boxes.min_x);
        rightmost = greatest(rightmost, boxes.min_x);
        widest = greatest(widest, boxes.max_x - boxes.min_x);
        store_pairs(keyed + at, row_keys(order, boxes.min_x), load_ints(items));
    }
    return (qd_row_extent){qd_row_key(order, least_lane(leftmost)),
                           qd_row_key(order, greatest_lane(rightmost)), greatest_lane(widest)};
}

KERNEL void add_up(uint32_t *counts, uint32_t count) {
    const ints none = {0};
    ints total = none;
    for (uint32_t at = 0; at < count; at += LANES) {
        const ints own = load_ints(counts + at);
        ints sums = own + __builtin_shufflevector(none, own, LANE_RUN(LANES - 1, 1));
        sums += __builtin_shufflevector(none, sums, LANE_RUN(LANES - 2, 1));
#if LANES > 4
        sums += __builtin_shufflevector(none, sums, LANE_RUN(LANES - 4, 1));
#endif
#if LANES > 8
        sums += __builtin_shufflevector(none, sums, LANE_RUN(LANES - 8, 1));
#endif
        store_ints(counts + at, total + sums - own);
        total += __builtin_shufflevector(sums, sums, LANE_RUN(LANES - 1, 0));
    }
}

#endif
