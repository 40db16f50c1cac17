/* The box tests that every algorithm shares, several boxes to an instruction. They count their
 * tests in the sink, tell its observer, poll its interrupt, and return false if it said stop.
 * `kernels` is the setup's; every choice finds the same pairs with the same number of tests. */
#ifndef QD_BROAD_KERNELS_KERNELS_H
#define QD_BROAD_KERNELS_KERNELS_H

#include "broad/algorithm.h"

enum {
    QD_WIDEST_VECTOR = 16 /* in boxes; a kernel may touch this many places past a range's end */
};

/* Boxes as separate arrays of edges. All zero is empty. */
typedef struct qd_edges {
    float *min_x, *min_y, *max_x, *max_y;
    uint32_t *items;
    uint32_t capacity;
} qd_edges;

/* Makes room for `count` boxes. Growing loses the contents; failing changes nothing. */
bool qd_edges_reserve(qd_memory *memory, qd_edges *edges, uint32_t count);
void qd_edges_free(qd_memory *memory, qd_edges *edges);

static inline void qd_edges_set(const qd_edges *edges, uint32_t at, qd_box32 box, uint32_t item) {
    edges->min_x[at] = box.min_x;
    edges->min_y[at] = box.min_y;
    edges->max_x[at] = box.max_x;
    edges->max_y[at] = box.max_y;
    edges->items[at] = item;
}

static inline qd_box32 qd_edges_box(const qd_edges *edges, uint32_t at) {
    return (qd_box32){edges->min_x[at], edges->min_y[at], edges->max_x[at], edges->max_y[at]};
}

/* Writes the items in `range` that overlap `box` to `found`, which has room for the whole range
 * and QD_WIDEST_VECTOR more. Returns how many. */
uint32_t qd_edges_find(qd_kernels kernels, const qd_edges *edges, qd_range range, qd_box32 box,
                       uint32_t *found);

/* A box query over boxes that are each in one place. False if its callback said stop. */
static inline bool qd_query_edges(qd_kernels kernels, const qd_box_query *query,
                                  const qd_edges *edges, qd_range range) {
    enum {
        QUERY_RUN = 128
    };
    for (uint32_t first = range.begin; first < range.end; first += QUERY_RUN) {
        uint32_t found[QUERY_RUN + QD_WIDEST_VECTOR];
        const qd_range run = {first, qd_min_u32(first + QUERY_RUN, range.end)};
        const uint32_t count = qd_edges_find(kernels, edges, run, query->box, found);
        qd_query_add_tests(query, run.end - run.begin);
        for (uint32_t i = 0; i < count; i++) {
            if (!query->report(query->user, found[i])) {
                return false;
            }
        }
    }
    return true;
}

/* For an algorithm that makes tests of its own: counts them, polling the interrupt now and then. */
bool qd_sink_count_tests(qd_sink *sink, uint64_t tests);
/* Tells the observer, if there is one. */
void qd_sink_show_tests(const qd_sink *sink, uint32_t item, const uint32_t *others, uint32_t count);

/* One box against a range. */
bool qd_test_one(qd_kernels kernels, qd_sink *sink, qd_box32 box, uint32_t item,
                 const qd_edges *edges, qd_range range);
/* Each pair in a range, once. */
bool qd_test_within(qd_kernels kernels, qd_sink *sink, const qd_edges *edges, qd_range range);

/* Some of a build's boxes, by index. */
typedef struct qd_subset {
    const qd_box32 *boxes;
    const uint32_t *items;
    uint32_t count;
} qd_subset;

static inline qd_subset qd_subset_part(qd_subset subset, uint32_t begin, uint32_t most) {
    return (qd_subset){subset.boxes, subset.items + begin, qd_min_u32(subset.count - begin, most)};
}

/* A cell's least corner. Where space is cut so that a box goes to the low side if min < cut and to
 * the high side if max >= cut, two boxes may share many cells, but the least corner of their
 * overlap is at or past the corner of just one of those. That cell owns the pair. */
typedef struct qd_corner {
    float x, y;
} qd_corner;

/* The corner of a cell that owns all its pairs. */
#define QD_OPEN_CORNER ((qd_corner){-INFINITY, -INFINITY})

#define QD_EVERYWHERE ((qd_box32){-INFINITY, -INFINITY, INFINITY, INFINITY})

/* Each pair in a cell, once; reports those that it owns. */
bool qd_test_cell(qd_kernels kernels, qd_sink *sink, qd_subset cell, qd_corner corner);

#endif
