/* A quadtree that splits at the mean of the boxes' centres, so that its cells follow the crowd.
 * The rest, including the rule for when a split no longer pays, is the arena quadtree's. */
#include "broad/algorithms/quadtree.h"
#include "broad/registry.h"

#include <string.h>

static const qd_parameter PARAMETERS[] = {
    [QD_QUADTREE_LEAF] = {"leaf", "a node with more boxes than this is split", 96, 1, 1e6, true},
    [QD_QUADTREE_DEPTH] = {"depth", "no node lies deeper than this", 32, 0, 64, true},
};

enum {
    RUN = 16 /* edges that are summed in floats; that many cannot overflow */
};

static float cut_within(double mean, float low, float high) {
    const float cut = (float)mean;
    return low < cut && cut < high ? cut : INFINITY;
}

/* Only the part of a box that is inside the region counts, so the mean is inside it too. */
static qd_corner mean_centre(qd_subset boxes, qd_box32 region) {
    const float low[4] = {region.min_x, region.min_y, region.min_x, region.min_y};
    const float high[4] = {region.max_x, region.max_y, region.max_x, region.max_y};
    double x = 0;
    double y = 0;
    for (uint32_t first = 0; first < boxes.count; first += RUN) {
        const qd_subset run = qd_subset_part(boxes, first, RUN);
        float sums[4] = {0};
        for (uint32_t i = 0; i < run.count; i++) {
            float edges[4];
            memcpy(edges, &run.boxes[run.items[i]], sizeof edges);
#pragma GCC unroll 1 /* so that the four become one vector */
            for (uint32_t edge = 0; edge < 4; edge++) {
                sums[edge] += qd_min_f32(qd_max_f32(edges[edge], low[edge]), high[edge]);
            }
        }
        x += (double)sums[0] + sums[2];
        y += (double)sums[1] + sums[3];
    }
    return (qd_corner){cut_within(x / 2 / boxes.count, region.min_x, region.max_x),
                       cut_within(y / 2 / boxes.count, region.min_y, region.max_y)};
}

static void *create(const qd_algorithm_setup *setup) {
    qd_quadtree *tree = qd_quadtree_create(setup);
    if (tree != NULL) {
        tree->cut_of = mean_centre;
    }
    return tree;
}

const qd_algorithm qd_algorithm_partition = {
    .info.name = "partition",
    .info.summary = "splits four ways at the mean of the boxes' centres, for as long as that pays",
    .info.parameters = PARAMETERS,
    .info.parameter_count = QD_COUNT_OF(PARAMETERS),
    .create = create,
    .destroy = qd_quadtree_destroy,
    .build = qd_quadtree_build,
    .pairs = qd_quadtree_pairs,
    .part_count = qd_quadtree_part_count,
    .query = qd_quadtree_query,
    .cells = qd_quadtree_cells,
};
