/* The sweep: sweep_build.c orders and files the boxes, and sweep.c moves the scanline.
 *
 * In here the scanline always moves along x; for a sweep along y, boxes are mirrored on the way in.
 * The interval tree over y is perfect, and numbered as a heap from 1. A branch is a cut, and a box
 * is filed at the highest cut that it spans, or else in the leaf between two cuts. Each node keeps
 * its boxes in order of left edge. */
#ifndef QD_BROAD_ALGORITHMS_SWEEP_H
#define QD_BROAD_ALGORITHMS_SWEEP_H

#include "base/sort.h"
#include "broad/kernels/kernels.h"

enum {
    QD_SWEEP_MOST_LEVELS = 10,
    QD_SWEEP_MOST_NODES = 2 << QD_SWEEP_MOST_LEVELS,
    QD_SWEEP_MOST_PARTS = 16
};

typedef struct qd_sweep_node {
    float cut; /* a box goes low if it ends below this, and high if it starts at or past it */
    float top, bottom;             /* the span in y of its own boxes; inside out if it has none */
    float clear_top, clear_bottom; /* no node above it has a box that reaches between these */
    qd_range boxes;                /* in `edges` */
} qd_sweep_node;

typedef struct qd_sweep {
    qd_algorithm_setup setup;
    bool is_mirrored;
    uint32_t count, levels; /* the root is at level 0, and the leaves at `levels` */
    qd_box32 bounds;
    QD_ARRAY(qd_sweep_node) nodes;
    qd_edges edges;           /* node by node */
    QD_ARRAY(float) furthest; /* beside `edges`: the most max_x so far in the node, for queries */
    qd_keyed_array order;     /* by left edge; the value is the node, packed with the item */
    uint32_t part_count;
    qd_u32_array part_starts; /* for each part and node, the first box that is yet to be met */
} qd_sweep;

static inline qd_box32 qd_sweep_mirror(const qd_sweep *sweep, qd_box32 box) {
    return sweep->is_mirrored ? (qd_box32){box.min_y, box.min_x, box.max_y, box.max_x} : box;
}

qd_status qd_sweep_build(void *self, const qd_build_input *input);

#endif
