/* The classic quadtree: heap_tree_update.c keeps it, and heap_tree.c searches it.
 *
 * Each node is allocated when it is needed and freed when it is not. A box lives in the smallest
 * node that holds all of it, and is moved only when it leaves. */
#ifndef QD_BROAD_ALGORITHMS_HEAP_TREE_H
#define QD_BROAD_ALGORITHMS_HEAP_TREE_H

#include "base/array.h"
#include "broad/kernels/kernels.h"

typedef struct qd_heap_node qd_heap_node;
struct qd_heap_node {
    qd_box32 region; /* without its far edges; infinite where it meets the outside */
    qd_corner cut;
    bool is_split;
    uint32_t count; /* of its own boxes */
    qd_edges edges;
    qd_heap_node *children[4]; /* left to right, then top to bottom; NULL where there is nothing */
    qd_heap_node *parent;
    qd_corner half; /* half the size of the box around the cut that it stands for */
    uint32_t depth;
    uint32_t total; /* of the boxes in it and below */
};

typedef struct qd_heap_home {
    qd_heap_node *node;
    uint32_t place;
} qd_heap_home;

typedef struct qd_heap_tree {
    qd_algorithm_setup setup;
    qd_heap_node *root;
    QD_ARRAY(qd_heap_home) homes; /* by item */
    qd_box32 bounds;
    uint32_t strays_at_first; /* boxes that were outside the root's box when it was chosen */
    uint32_t moved;           /* boxes that the latest update put in another node */
} qd_heap_tree;

/* A bit for each quarter that the box touches. */
static inline uint32_t qd_heap_quarters(const qd_heap_node *node, qd_box32 box) {
    const uint32_t columns =
        (box.min_x < node->cut.x ? 0x5U : 0) | (box.max_x >= node->cut.x ? 0xAU : 0);
    const uint32_t rows =
        (box.min_y < node->cut.y ? 0x3U : 0) | (box.max_y >= node->cut.y ? 0xCU : 0);
    return columns & rows;
}

qd_status qd_heap_tree_update(void *self, const qd_build_input *input);
void qd_heap_tree_clear(qd_heap_tree *tree);

#endif
