/* The bounding-box tree: bvh_build.c makes and refits it, and bvh.c searches it. Each box is in one
 * leaf, and a node's box is the union of those below it. */
#ifndef QD_BROAD_ALGORITHMS_BVH_H
#define QD_BROAD_ALGORITHMS_BVH_H

#include "base/array.h"
#include "broad/kernels/kernels.h"

enum {
    QD_BVH_MOST_PARTS = 256
};

typedef struct qd_bvh_node {
    qd_box32 box;
    qd_range boxes;    /* in `edges`: all those below it */
    uint32_t children; /* the first of two, which come after it; 0 for a leaf */
    uint32_t depth;
    float built_girth; /* of a leaf when it was made, to tell how far refitting has let it spread */
} qd_bvh_node;

typedef struct qd_bvh_entry {
    float edges[4];
    uint32_t item;
} qd_bvh_entry;

typedef struct qd_bvh {
    qd_algorithm_setup setup;
    const qd_box32 *boxes;
    QD_ARRAY(qd_bvh_node) nodes;    /* the root first; empty after a failure */
    qd_edges edges;                 /* leaf by leaf */
    QD_ARRAY(qd_bvh_entry) entries; /* scratch for building: two halves, used by turns */
    uint32_t refits;                /* since it was built */
    /* Two nodes whose boxes are to be tested against each other's, or one node twice. */
    qd_pair parts[QD_BVH_MOST_PARTS];
    uint32_t part_count;
} qd_bvh;

/* Refits the tree to the new boxes, and builds it afresh once that has made it loose. */
qd_status qd_bvh_update(qd_bvh *tree, const qd_build_input *input);

#endif
