/* Kernels that search one sorted row of a grid. Most boxes reach only the next few, so a vector of
 * boxes is tested against itself moved along by one, then by two, and so on. Any that reach further
 * go on one at a time. */
#ifndef QD_BROAD_KERNELS_SWEEP_H
#define QD_BROAD_KERNELS_SWEEP_H

#include "broad/kernels/overlap.h"
#include "broad/kernels/rows.h"

#include <stdalign.h>

enum {
    STRIDE = 8,        /* how far a whole vector is moved along at a time */
    NEAR = 2 * STRIDE, /* and at most */
    WINDOW = QD_SWEEP_HEADS + NEAR,
    WINDOW_ROOM = WINDOW + NEAR + LANES
};

/* Part of the row, as arrays of edges. Past its end the keys and left edges are out of anything's
 * reach. */
typedef struct window {
    alignas(QD_CACHE_LINE) float edges[4][WINDOW_ROOM];
    uint32_t reaches[WINDOW + NEAR]; /* the keys of the right edges */
    uint32_t keys[WINDOW_ROOM];
    uint32_t begin, count;
} window;

typedef struct sweeper {
    qd_sink *sink;
    const qd_row_sweep *sweep;
    uint64_t tests;
    uint32_t far_count;
    uint32_t
        far[QD_SWEEP_HEADS + LANES]; /* heads that reach past what they have been tested with */
    uint32_t hits[QD_SWEEP_HEADS];   /* for each head, a bit for each of the NEAR after it */
    window window;
} sweeper;

OPERATION box_lanes window_boxes(const window *part, size_t at) {
    return (box_lanes){load(part->edges[0] + at), load(part->edges[1] + at),
                       load(part->edges[2] + at), load(part->edges[3] + at)};
}

OPERATION void fill_window(window *part, const qd_row_sweep *sweep, uint32_t begin) {
    const qd_subset subset =
        qd_subset_part(sweep->boxes, begin, begin == 0 ? sweep->heads + NEAR : WINDOW);
    const qd_row_order order = sweep->order;
    for (uint32_t at = 0; at < subset.count; at += LANES) {
        uint32_t spare[LANES];
        const box_lanes boxes = gather_boxes(subset.boxes, next_items(subset, at, spare));
        store(part->edges[0] + at, boxes.min_x);
        store(part->edges[1] + at, boxes.min_y);
        store(part->edges[2] + at, boxes.max_x);
        store(part->edges[3] + at, boxes.max_y);
        store_ints(part->keys + at, row_keys(order, boxes.min_x));
        store_ints(part->reaches + at, row_keys(order, boxes.max_x));
    }
    for (uint32_t at = 0; at < NEAR + LANES; at += LANES) {
        store_ints(part->keys + subset.count + at, repeat_int(INT32_MAX));
        store(part->edges[0] + subset.count + at, repeat(INFINITY));
    }
    part->begin = begin;
    part->count = subset.count;
}

OPERATION uint32_t starts_in_row(qd_ruler rows, uint32_t row, floats a_min_y, floats b_min_y) {
    return ints_at_most(repeat_int(row), read_ruler(rows, greatest(a_min_y, b_min_y)));
}

/* Tests the heads from `i` against the boxes that are from `moved` + 1 to `moved` + STRIDE further
 * on, and sets a bit of `hits` for each overlap. Returns the heads that reached the last of those.
 */
OPERATION uint32_t test_stride(const window *part, uint32_t i, uint32_t moved, ints reach,
                               ints *hits, ints *tests) {
    const box_lanes heads = window_boxes(part, i);
    const size_t from = (size_t)i + moved + 1;
#pragma GCC unroll 8
    for (uint32_t step = 0; step < STRIDE; step++) {
        *tests = count_at_most(*tests, load_ints(part->keys + from + step), reach);
        box_lanes others = window_boxes(part, from + step);
        others.max_x =
            heads.min_x; /* a later box seldom ends before a head begins; see report_near */
        *hits = mark_overlaps(*hits, heads, others, 1U << (moved + step));
    }
    return ints_at_most(load_ints(part->keys + from + STRIDE - 1), reach);
}

OPERATION bool report_near(sweeper *self) {
    const qd_row_sweep sweep = *self->sweep;
    const float *min_y = self->window.edges[1];
    uint32_t count = 0;
    for (uint32_t i = 0; i < sweep.heads; i += LANES) {
        const ints hits = load_ints(self->hits + i);
        const uint32_t bits = ints_at_most(repeat_int(1), hits) & first_lanes(sweep.heads - i);
        store_ints(self->hits + count,
                   compress(hits | (lane_numbers() + (int32_t)i) << NEAR, bits));
        count += count_bits(bits);
    }
    for (uint32_t hit = 0; hit < count; hit++) {
        const uint32_t i = self->hits[hit] >> NEAR;
        for (uint32_t bits = self->hits[hit] % (1U << NEAR); bits != 0; bits &= bits - 1) {
            const uint32_t j = i + 1 + (uint32_t)__builtin_ctz(bits);
            if (self->window.edges[0][i] <= self->window.edges[2][j] &&
                qd_ruler_read(sweep.rows, qd_max_f32(min_y[i], min_y[j])) >= sweep.row &&
                !qd_sink_add(self->sink, sweep.boxes.items[i], sweep.boxes.items[j])) {
                return false;
            }
        }
    }
    return true;
}

OPERATION bool sweep_near(sweeper *self) {
    const uint32_t heads = self->sweep->heads;
    const qd_subset all = self->sweep->boxes;
    ints tests = {0};
    for (uint32_t i = 0; i < heads; i += LANES) {
        fetch_boxes(all, WINDOW + i);
        const ints is_head = lane_numbers() < (int32_t)(heads - i);
        const ints reach = (load_ints(self->window.reaches + i) & is_head) | (~is_head & INT32_MIN);
        ints hits = {0};
        if (test_stride(&self->window, i, 0, reach, &hits, &tests) != 0) {
            const uint32_t far = test_stride(&self->window, i, STRIDE, reach, &hits, &tests);
            store_ints(self->far + self->far_count, compress(lane_numbers() + (int32_t)i, far));
            self->far_count += count_bits(far);
        }
        store_ints(self->hits + i, hits);
    }
    for (uint32_t lane = 0; lane < LANES; lane++) {
        self->tests += (uint32_t)tests[lane];
    }
    return report_near(self);
}

/* Tests the far-reaching heads against the window, and keeps those that reach past it too. */
OPERATION bool sweep_far(sweeper *self) {
    const qd_row_sweep sweep = *self->sweep;
    const window *part = &self->window;
    const uint32_t *items = sweep.boxes.items + part->begin;
    const uint32_t far_count = self->far_count;
    self->far_count = 0;
    for (uint32_t i = 0; i < far_count; i++) {
        const uint32_t item = sweep.boxes.items[self->far[i]];
        const box_lanes head = repeat_box(sweep.boxes.boxes[item]);
        const ints reach = row_keys(sweep.order, head.max_x);
        uint32_t j = part->begin == 0 ? self->far[i] + NEAR + 1 : 0;
        for (uint32_t reaching = ALL_LANES; reaching == ALL_LANES && j < part->count; j += LANES) {
            reaching = ints_at_most(load_ints(part->keys + j), reach);
            self->tests += count_bits(reaching);
            const box_lanes others = window_boxes(part, j);
            const uint32_t bits = overlaps(head, others) & reaching &
                                  starts_in_row(sweep.rows, sweep.row, head.min_y, others.min_y);
            if (!report_pairs(self->sink, repeat_int(item), load_ints(items + j), bits)) {
                return false;
            }
        }
        self->far[self->far_count] = self->far[i];
        self->far_count += (int32_t)part->keys[part->count - 1] <= reach[0];
    }
    return true;
}

KERNEL bool sweep_row(qd_sink *sink, const qd_row_sweep *sweep) {
    sweeper self; /* set field by field, to leave the arrays unwritten */
    self.sink = sink;
    self.sweep = sweep;
    self.far_count = 0;
    for (uint32_t begin = 0; begin < sweep->boxes.count; begin += self.window.count) {
        self.tests = 0;
        fill_window(&self.window, sweep, begin);
        if ((begin == 0 && !sweep_near(&self)) || !sweep_far(&self) ||
            !qd_sink_count_tests(sink, self.tests)) {
            return false;
        }
        if (self.far_count == 0) {
            break;
        }
    }
    return true;
}

KERNEL bool query_row(const qd_box_query *query, qd_subset subset, qd_ruler rows, uint32_t row) {
    qd_query_add_tests(query, subset.count);
    for (uint32_t at = 0; at < subset.count; at += LANES) {
        uint32_t spare[LANES];
        const uint32_t *items = next_items(subset, at, spare);
        const box_lanes boxes = gather_boxes(subset.boxes, items);
        const box_lanes wanted = repeat_box(query->box);
        const uint32_t bits =
            overlaps(wanted, boxes) & starts_in_row(rows, row, wanted.min_y, boxes.min_y);
        if (!report_items(query, items, bits & first_lanes(subset.count - at))) {
            return false;
        }
    }
    return true;
}

#endif
