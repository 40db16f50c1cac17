/* Searching the quadtree. pairs_under and query_under walk down it, and a vector kernel tests each
 * leaf. `enter` only tells whoever is watching, and fetch_leaves only warms the cache. */
#include "broad/algorithms/quadtree.h"

#include "broad/registry.h"

enum {
    CACHED_ENTRIES = 1 << 20 /* a tree with no more room than this stays in the cache */
};

static const qd_parameter PARAMETERS[] = {
    [QD_TREE_LEAF] = {"leaf", "a node with more boxes than this is split", 96, 1, 1e6, true},
    [QD_TREE_DEPTH] = {"depth", "no node lies deeper than this", 32, 0, 64, true},
};

static void release(void *self) {
    qd_quadtree *tree = self;
    QD_ARRAY_FREE(tree->setup.memory, &tree->nodes);
    QD_ARRAY_FREE(tree->setup.memory, &tree->entries);
    QD_ARRAY_FREE(tree->setup.memory, &tree->sides);
}

static qd_cell32 cell_at(const qd_quadtree *tree, const qd_quad_place *place) {
    const qd_quad_node *node = &tree->nodes.items[place->node];
    const bool is_leaf = node->count != QD_QUAD_BRANCH;
    return (qd_cell32){.box = qd_box32_intersection(place->region, tree->bounds),
                       .depth = place->depth,
                       .load = is_leaf ? node->count : 0,
                       .items = is_leaf ? tree->entries.items + node->first : NULL,
                       .is_leaf = is_leaf};
}

/* False for the empty half of a node that is cut on one axis. */
static bool exists(const qd_quad_place *place) {
    return place->region.min_x < INFINITY && place->region.min_y < INFINITY;
}

static const qd_quad_node *enter(const qd_quadtree *tree, const qd_quad_place *place,
                                 const qd_observer *observer) {
    if (observer != NULL && observer->entered != NULL && exists(place)) {
        const qd_cell32 cell = cell_at(tree, place);
        observer->entered(observer->user, &cell);
    }
    return &tree->nodes.items[place->node];
}

static qd_subset boxes_in(const qd_quadtree *tree, const qd_quad_node *leaf) {
    return (qd_subset){tree->boxes, tree->entries.items + leaf->first, leaf->count};
}

static qd_corner corner_of(const qd_quad_place *place) {
    return (qd_corner){place->region.min_x, place->region.min_y};
}

static QD_ALWAYS_INLINE void fetch_leaves(const qd_quadtree *tree, const qd_quad_node *branch);

static bool pairs_under(const qd_quadtree *tree, const qd_quad_place *place, qd_sink *sink) {
    const qd_quad_node *node = enter(tree, place, sink->observer);
    if (node->count != QD_QUAD_BRANCH) {
        return qd_test_cell(tree->setup.kernels, sink, boxes_in(tree, node), corner_of(place));
    }
    if (tree->entries.count > CACHED_ENTRIES) {
        fetch_leaves(tree, node);
    }
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        const qd_quad_place child = qd_quad_child(place, node, quarter);
        if (!pairs_under(tree, &child, sink)) {
            return false;
        }
    }
    return true;
}

static bool pairs(void *self, uint32_t part, qd_sink *sink) {
    const qd_quadtree *tree = self;
    return pairs_under(tree, &tree->parts[part].place, sink);
}

static uint32_t part_count(const void *self) {
    return ((const qd_quadtree *)self)->part_count;
}

/* Whether the build would have put `box` in this quarter. */
static bool touches(qd_box32 box, qd_corner cut, uint32_t quarter) {
    return ((quarter & 1) != 0 ? box.max_x >= cut.x : box.min_x < cut.x) &&
           ((quarter & 2) != 0 ? box.max_y >= cut.y : box.min_y < cut.y);
}

static bool query_under(const qd_quadtree *tree, const qd_quad_place *place,
                        const qd_box_query *query) {
    const qd_quad_node *node = enter(tree, place, query->observer);
    if (node->count != QD_QUAD_BRANCH) {
        return tree->kernels->query_cell(query, boxes_in(tree, node), corner_of(place));
    }
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        if (touches(query->box, node->cut, quarter)) {
            const qd_quad_place child = qd_quad_child(place, node, quarter);
            if (!query_under(tree, &child, query)) {
                return false;
            }
        }
    }
    return true;
}

static bool query(const void *self, const qd_box_query *wanted) {
    return query_under(self, &QD_QUAD_ROOT, wanted);
}

static void cells_under(const qd_quadtree *tree, const qd_quad_place *place, qd_box32 view,
                        qd_cell32_fn *visit, void *user) {
    const qd_cell32 cell = cell_at(tree, place);
    if (exists(place) && qd_box32_overlaps(cell.box, view) && visit(user, &cell) && !cell.is_leaf) {
        for (uint32_t quarter = 0; quarter < 4; quarter++) {
            const qd_quad_place child =
                qd_quad_child(place, &tree->nodes.items[place->node], quarter);
            cells_under(tree, &child, view, visit, user);
        }
    }
}

static void cells(const void *self, qd_box32 view, qd_cell32_fn *visit, void *user) {
    cells_under(self, &QD_QUAD_ROOT, view, visit, user);
}

/* Starts to fetch from memory the boxes in a branch's leaves, and the lists in its children's. */
static QD_ALWAYS_INLINE void fetch_leaves(const qd_quadtree *tree, const qd_quad_node *branch) {
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        const qd_quad_node *child = &tree->nodes.items[branch->first + quarter];
        if (child->count == QD_QUAD_BRANCH) {
            for (uint32_t below = 0; below < 4; below++) {
                const qd_quad_node *leaf = &tree->nodes.items[child->first + below];
                for (uint32_t i = 0; leaf->count != QD_QUAD_BRANCH && i < leaf->count;
                     i += QD_CACHE_LINE / sizeof(uint32_t)) {
                    __builtin_prefetch(&tree->entries.items[leaf->first + i]);
                }
            }
        } else {
            for (uint32_t i = 0; i < child->count; i += 2) {
                __builtin_prefetch(&tree->boxes[tree->entries.items[child->first + i]]);
            }
        }
    }
}

const qd_algorithm qd_algorithm_quadtree = {
    .info.name = "quadtree",
    .info.summary = "splits space into quarters until few boxes share one; rebuilt in an arena",
    .info.parameters = PARAMETERS,
    .info.parameter_count = QD_COUNT_OF(PARAMETERS),
    .size = sizeof(qd_quadtree),
    .release = release,
    .build = qd_quadtree_build,
    .pairs = pairs,
    .part_count = part_count,
    .query = query,
    .cells = cells,
};

/* `partition` is a quadtree that splits at the mean of the boxes' centres, so that its cells follow
 * the crowd. The rest, including the rule for when a split no longer pays, is the arena quadtree's.
 */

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

static qd_status build_at_means(void *self, const qd_build_input *input) {
    ((qd_quadtree *)self)->cut_of = mean_centre;
    return qd_quadtree_build(self, input);
}

const qd_algorithm qd_algorithm_partition = {
    .info.name = "partition",
    .info.summary = "splits four ways at the mean of the boxes' centres, for as long as that pays",
    .info.parameters = PARAMETERS,
    .info.parameter_count = QD_COUNT_OF(PARAMETERS),
    .size = sizeof(qd_quadtree),
    .release = release,
    .build = build_at_means,
    .pairs = pairs,
    .part_count = part_count,
    .query = query,
    .cells = cells,
};
