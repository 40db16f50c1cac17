/* The R-tree: sixteen boxes to a node, so that one vector test covers a node, and all leaves at one
 * depth. rtree_build.c packs it, rtree_update.c changes it in place, and kernels/nodes.h searches
 * it. Levels count up from the leaves, which are level 0. */
#ifndef QD_BROAD_ALGORITHMS_RTREE_H
#define QD_BROAD_ALGORITHMS_RTREE_H

#include "base/array.h"
#include "base/lines.h"
#include "broad/kernels/table.h"

enum {
    QD_RTREE_WIDTH = 16,
    QD_RTREE_PARTS = 16,
    QD_RTREE_PART_LEVEL = 2 /* the nodes that threads share out */
};

/* No node, or no place. A place is a node's number times the width, plus a lane. */
#define QD_RTREE_NONE UINT32_MAX

/* A lane that is not in use holds QD_NOWHERE, which fails every test. */
typedef struct qd_rtree_node {
    float min_x[QD_RTREE_WIDTH], min_y[QD_RTREE_WIDTH];
    float max_x[QD_RTREE_WIDTH], max_y[QD_RTREE_WIDTH];
    uint32_t children[QD_RTREE_WIDTH]; /* nodes; in a leaf, items */
} qd_rtree_node;

/* What queries do not need to know of a node. */
typedef struct qd_rtree_link {
    uint32_t place; /* in its parent; for a free node, the next free one */
    uint32_t used;  /* a bit for each lane */
} qd_rtree_link;

typedef struct qd_rtree_centre {
    float at[2];
    uint32_t item;
} qd_rtree_centre;

/* A subtree that is still to be packed. */
typedef struct qd_rtree_task {
    uint32_t node, level;
    qd_range centres;
} qd_rtree_task;

struct qd_rtree {
    qd_algorithm_setup setup;
    const qd_kernel_table *kernels;
    qd_rtree_node *nodes; /* in `lines` */
    uint32_t root, height;
    uint32_t free_node;
    qd_lines lines;
    QD_ARRAY(qd_rtree_link) links; /* by node */
    qd_u32_array places;           /* by item */

    /* Scratch for packing. */
    QD_ARRAY(qd_rtree_centre) centres; /* two halves, used by turns */
    QD_ARRAY(qd_rtree_task) tasks;
};

static inline qd_box32 qd_rtree_box(const qd_rtree_node *node, uint32_t lane) {
    return (qd_box32){node->min_x[lane], node->min_y[lane], node->max_x[lane], node->max_y[lane]};
}

static inline void qd_rtree_set_box(qd_rtree_node *node, uint32_t lane, qd_box32 box) {
    node->min_x[lane] = box.min_x;
    node->min_y[lane] = box.min_y;
    node->max_x[lane] = box.max_x;
    node->max_y[lane] = box.max_y;
}

static inline qd_box32 qd_rtree_box_at(const qd_rtree *tree, uint32_t place) {
    return qd_rtree_box(&tree->nodes[place / QD_RTREE_WIDTH], place % QD_RTREE_WIDTH);
}

static inline qd_box32 qd_rtree_bounds(const qd_rtree *tree, uint32_t node) {
    return tree->kernels->node_bounds(&tree->nodes[node], tree->links.items[node].used);
}

static inline void qd_rtree_clear(qd_rtree *tree, uint32_t node) {
    for (uint32_t lane = 0; lane < QD_RTREE_WIDTH; lane++) {
        qd_rtree_set_box(&tree->nodes[node], lane, QD_NOWHERE);
        tree->nodes[node].children[lane] = 0;
    }
    tree->links.items[node].used = 0;
}

/* Puts a child in a free lane of a node at `level`. */
static inline void qd_rtree_attach(qd_rtree *tree, uint32_t node, uint32_t level, uint32_t lane,
                                   qd_box32 box, uint32_t child) {
    qd_rtree_set_box(&tree->nodes[node], lane, box);
    tree->nodes[node].children[lane] = child;
    tree->links.items[node].used |= 1U << lane;
    *(level == 0 ? &tree->places.items[child] : &tree->links.items[child].place) =
        node * QD_RTREE_WIDTH + lane;
}

static QD_ALWAYS_INLINE void qd_rtree_fetch(const qd_rtree_node *node) {
    __builtin_prefetch(node->min_x);
    __builtin_prefetch(node->min_y);
    __builtin_prefetch(node->max_x);
    __builtin_prefetch(node->max_y);
    __builtin_prefetch(node->children);
}

bool qd_rtree_reserve(qd_rtree *tree, uint32_t nodes);
qd_status qd_rtree_build(void *self, const qd_build_input *input);
qd_status qd_rtree_update(void *self, const qd_build_input *input, const uint32_t *items,
                          uint32_t count);

/* For a search that somebody is watching or counting. */
void qd_rtree_show_visit(const qd_rtree *tree, uint32_t node, uint32_t level,
                         const qd_box_query *query);
/* `lanes` of leaf a are to be tested against leaf b. */
void qd_rtree_show_tests(const qd_rtree *tree, qd_pair leaves, uint32_t lanes, const qd_sink *sink);

#endif
