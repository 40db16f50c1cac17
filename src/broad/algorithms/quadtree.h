/* The arena quadtree: quadtree_build.c makes it and quadtree.c searches it.
 *
 * A box goes to every child that it touches, and the leaf that owns a pair reports it (see
 * qd_corner). Nodes hold indices, not boxes. */
#ifndef QD_BROAD_ALGORITHMS_QUADTREE_H
#define QD_BROAD_ALGORITHMS_QUADTREE_H

#include "base/array.h"
#include "broad/kernels/table.h"

enum {
    QD_QUADTREE_MOST_PARTS = 256
};

/* The `count` of a node that has four children. */
#define QD_QUAD_BRANCH UINT32_MAX

typedef struct qd_quad_node {
    qd_corner cut;  /* infinite on an axis that is not cut, so that two children are empty */
    uint32_t first; /* in `nodes` for a branch, in `entries` for a leaf */
    uint32_t count;
} qd_quad_node;

/* A node, and what follows from the path to it. */
typedef struct qd_quad_place {
    qd_box32 region; /* infinite where it meets the outside */
    uint32_t node, depth;
} qd_quad_place;

/* A subtree to be built. It has `room` entries from `begin` in both halves of `entries`, and shares
 * them among its children. That bounds memory, and lets subtrees be built at the same time. */
typedef struct qd_quad_task {
    qd_quad_place place;
    qd_box32 focus; /* the part of the region that is cut in the middle */
    uint32_t begin, count, room;
} qd_quad_task;

typedef struct qd_quadtree {
    qd_algorithm_setup setup;
    const qd_kernel_table *kernels;
    /* Where to cut: inside the region, or infinite to leave an axis whole. NULL for the middle. */
    qd_corner (*cut_of)(qd_subset boxes, qd_box32 region);
    const qd_box32 *boxes;
    qd_box32 bounds;
    QD_ARRAY(qd_quad_node) nodes;
    qd_u32_array entries;    /* two halves: even depths use the first, odd ones the second */
    QD_ARRAY(uint8_t) sides; /* scratch for splitting */
    qd_quad_task parts[QD_QUADTREE_MOST_PARTS];
    uint32_t part_count;
} qd_quadtree;

static inline qd_box32 qd_quarter_of(qd_box32 box, qd_corner cut, uint32_t quarter) {
    const bool right = (quarter & 1) != 0;
    const bool bottom = (quarter & 2) != 0;
    return (qd_box32){right ? cut.x : box.min_x, bottom ? cut.y : box.min_y,
                      right ? box.max_x : qd_min_f32(cut.x, box.max_x),
                      bottom ? box.max_y : qd_min_f32(cut.y, box.max_y)};
}

static inline qd_quad_place qd_quad_child(const qd_quad_place *parent, const qd_quad_node *node,
                                          uint32_t quarter) {
    return (qd_quad_place){qd_quarter_of(parent->region, node->cut, quarter), node->first + quarter,
                           parent->depth + 1};
}

#define QD_QUAD_ROOT ((qd_quad_place){.region = QD_EVERYWHERE})

qd_status qd_quadtree_build(void *self, const qd_build_input *input);

#endif
