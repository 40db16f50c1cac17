/* The vector kernels, as each instruction set provides them. They are written once, in the headers
 * of this folder, over the few operations that portable.c, avx2.c and avx512.c define. */
#ifndef QD_BROAD_KERNELS_TABLE_H
#define QD_BROAD_KERNELS_TABLE_H

#include "base/cpu.h"
#include "broad/kernels.h"

enum {
    QD_TILE = 128 /* boxes that are tested at a time, so that they stay in the nearest cache */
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

typedef struct qd_kernel_table {
    qd_box32 (*bounds)(const qd_box32 *boxes, uint32_t count);
    /* Fills the four arrays of edges, in whole vectors. */
    void (*gather)(qd_subset subset, const qd_edges *edges);
    uint32_t (*find)(const qd_edges *edges, qd_range range, qd_box32 box, uint32_t *found);
    bool (*test_tile)(qd_sink *sink, const qd_tile_test *test);
    bool (*query_cell)(const qd_box_query *query, qd_subset cell, qd_corner corner);

    /* Notes in `sides` which quarters each box in `range` touches. The range begins at a multiple
     * of QD_WIDEST_VECTOR; `sides` has a byte for each box of the subset, and 8 at least. */
    qd_quartering (*quarter)(qd_subset subset, qd_range range, qd_corner cut, uint8_t *sides);
    /* Copies the items that touch one quarter, writing nothing past `room`. */
    void (*take_quarter)(qd_subset subset, const uint8_t *sides, uint32_t quarter, uint32_t *taken,
                         uint32_t room);
} qd_kernel_table;

extern const qd_kernel_table qd_kernels_portable;
#if QD_X86
extern const qd_kernel_table qd_kernels_avx2, qd_kernels_avx512;
#endif

const qd_kernel_table *qd_kernel_table_for(qd_kernels kernels);

#endif
