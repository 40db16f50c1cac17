/* The vector kernels, as each instruction set provides them. They are written once, in the headers
 * of this folder, over the few operations that portable.c, avx2.c and avx512.c define. */
#ifndef QD_BROAD_KERNELS_TABLE_H
#define QD_BROAD_KERNELS_TABLE_H

#include "base/os/cpu.h"
#include "broad/kernels/kernels.h"

#include <string.h>

enum {
    QD_TILE = 128, /* boxes that are tested at a time, so that they stay in the nearest cache */
    QD_SWEEP_HEADS = 512,
    QD_MOST_NEWCOMERS = 256, /* to a row that is sorted from its last order */
    QD_MOST_ROWS = 1 << 14
};

/* At most QD_TILE boxes against at most as many. If both are the same, each pair is tested once. */
typedef struct qd_tile_test {
    qd_edges first, second; /* `capacity` is how many there are */
    qd_corner corner;
} qd_tile_test;

/* How a cut at a point divides some boxes. Quarters go left to right, then top to bottom. */
typedef struct qd_quartering {
    uint32_t counts[4];
    uint32_t across_x, across_y; /* boxes on both sides of each line */
} qd_quartering;

/* Where a quarter's items go. Anything within its room may be overwritten. */
typedef struct qd_slab {
    uint32_t *items;
    uint32_t room;
} qd_slab;

/* Numbers equal stretches of an axis from 0 to `last`; the two at the ends run on for ever. */
typedef struct qd_ruler {
    float origin, scale, last;
} qd_ruler;

static inline uint32_t qd_ruler_read(qd_ruler ruler, float at) {
    return (uint32_t)qd_min_f32(qd_max_f32((at - ruler.origin) * ruler.scale, 0), ruler.last);
}

/* What a grid's row is sorted by: a key that never falls as x rises. */
typedef struct qd_row_order {
    qd_ruler slices;
    bool is_exact; /* the key is x itself, as an integer, and not its slice */
} qd_row_order;

static inline int32_t qd_row_key(qd_row_order order, float x) {
    const float unsigned_zero = x + 0.0F;
    int32_t bits;
    memcpy(&bits, &unsigned_zero, sizeof bits);
    return order.is_exact ? (bits < 0 ? bits ^ INT32_MAX : bits)
                          : (int32_t)qd_ruler_read(order.slices, x);
}

/* A row's least and greatest key, and its widest box. */
typedef struct qd_row_extent {
    int32_t least, most;
    float widest;
} qd_row_extent;

/* The boxes that have come into a row: each item, and its span before. */
typedef struct qd_grown_spans {
    qd_pair *items; /* with room for one more than `most` */
    uint32_t count; /* if past `most`, the list is not whole */
    uint32_t most;
} qd_grown_spans;

/* A row that is being brought up to date. */
typedef struct qd_row_resort {
    qd_subset boxes; /* to be keyed next, if they touch the row */
    qd_ruler rows, slices;
    uint32_t row;
    const qd_box32 *upcoming; /* to fetch from memory meanwhile */
    uint32_t upcoming_count;
    /* Those keyed so far, and bounds on their keys and items. */
    qd_pair *keyed;
    uint32_t count;
    qd_row_extent extent;
    qd_range items;
} qd_row_resort;

/* Each of a row's first `heads` boxes against the later ones whose keys it reaches. */
typedef struct qd_row_sweep {
    qd_subset boxes; /* to the row's end; a vector more of items can be read */
    uint32_t heads;  /* at most QD_SWEEP_HEADS */
    qd_row_order order;
    qd_ruler rows;
    uint32_t row; /* which owns the pairs whose overlap starts in it */
} qd_row_sweep;

typedef struct qd_rtree qd_rtree;
struct qd_rtree_node;

typedef struct qd_kernel_table {
    /* The union of the boxes; inside out if there are none. */
    qd_box32 (*bounds)(const qd_box32 *boxes, uint32_t count);
    /* Fills the four arrays of edges, in whole vectors. */
    void (*gather)(qd_subset subset, const qd_edges *edges);
    uint32_t (*find)(const qd_edges *edges, qd_range range, qd_box32 box, uint32_t *found);
    bool (*test_tile)(qd_sink *sink, const qd_tile_test *test);
    bool (*query_cell)(const qd_box_query *query, qd_subset cell, qd_corner corner);

    /* Notes in `sides` which quarters each box in `range` touches. The range begins at a multiple
     * of QD_WIDEST_VECTOR; `sides` has a byte for each box of the subset, and 8 at least. */
    qd_quartering (*quarter)(qd_subset subset, qd_range range, qd_corner cut, uint8_t *sides);
    /* Copies to each of these quarters' slabs the items that touch it. */
    void (*take_quarters)(qd_subset subset, const uint8_t *sides, qd_range quarters,
                          const qd_slab slabs[4]);

    /* Notes each box's first and last row in its span, and adds it to those rows' counts. So that a
     * tall box costs no more than any other, `changes` holds each count less the one before. */
    void (*count_rows)(const qd_box32 *boxes, qd_range range, qd_ruler rows, uint32_t *spans,
                       uint32_t *changes);
    /* Puts each box in its rows, in the places from `next` up to `end` for that row. */
    void (*fill_rows)(const uint32_t *spans, qd_range range, uint32_t *next, const uint32_t *end,
                      uint32_t *entries);
    /* Writes (key of min_x, item) for each box, in whole vectors. */
    qd_row_extent (*key_row)(qd_subset row, qd_row_order order, qd_pair *keyed);
    /* Replaces each count by the sum of those before it, in whole vectors. */
    void (*add_up)(uint32_t *counts, uint32_t count);
    /* As count_rows, from the spans and changes that it left for the same items and rows. */
    void (*recount_rows)(const qd_box32 *boxes, qd_range range, qd_ruler rows, uint32_t *spans,
                         uint32_t *changes, qd_grown_spans *grown);
    /* As fill_rows, but only in the rows that a box was not in before. */
    void (*fill_newcomers)(const uint32_t *spans, const qd_grown_spans *grown, uint32_t *next,
                           uint32_t *entries);
    void (*key_members)(qd_row_resort *resort);
    /* Writes the items in order of key, unless those after the first `newcomers` are too far out of
     * order. `scratch` has two words for each, and 16 vectors more. */
    bool (*resort_row)(const qd_row_resort *resort, uint32_t newcomers, uint32_t *scratch,
                       uint32_t *sorted);
    bool (*sweep)(qd_sink *sink, const qd_row_sweep *sweep);
    /* Reports the boxes whose overlap with the query starts in this row. */
    bool (*query_row)(const qd_box_query *query, qd_subset boxes, qd_ruler rows, uint32_t row);

    /* The R-tree's. The nodes that each is given are at `level`. */
    qd_box32 (*node_bounds)(const struct qd_rtree_node *node, uint32_t lanes);
    bool (*query_nodes)(const qd_rtree *tree, const uint32_t *nodes, uint32_t count, uint32_t level,
                        const qd_box_query *query);
    /* The pairs between two nodes, or within one. */
    bool (*join_nodes)(const qd_rtree *tree, qd_pair nodes, uint32_t level, uint32_t part,
                       qd_sink *sink);
    bool (*descend_ray)(const qd_rtree *tree, const qd_descent *descent);
    bool (*descend_nearest)(const qd_rtree *tree, const qd_descent *descent);
    /* The node at `level`, which is below the root's, that `box` stretches least. */
    uint32_t (*choose_node)(const qd_rtree *tree, qd_box32 box, uint32_t level);
} qd_kernel_table;

extern const qd_kernel_table qd_kernels_portable;
#if QD_X86
extern const qd_kernel_table qd_kernels_avx2, qd_kernels_avx512;
#endif

const qd_kernel_table *qd_kernel_table_for(qd_kernels kernels);

#endif
