/* Searching the quadtree. pairs_under and query_under walk down it, and a vector kernel tests each
 * leaf. `enter` only tells whoever is watching, and fetch_leaves only warms the cache. */
#include "broad/algorithms/quadtree.h"

#include "broad/registry.h"

enum {
    CACHED_ENTRIES = 1 << 20 /* a tree with no more room than this stays in the cache */
};

static const qd_parameter PARAMETERS[] = {
    [QD_QUADTREE_LEAF] = {"leaf", "a node with more boxes than this is split", 96, 1, 1e6, true},
    [QD_QUADTREE_DEPTH] = {"depth", "no node lies deeper than this", 32, 0, 64, true},
};

void *qd_quadtree_create(const qd_algorithm_setup *setup) {
    qd_quadtree *tree = qd_allocate(setup->memory, 1, sizeof *tree);
    if (tree != NULL) {
        tree->setup = *setup;
        tree->kernels = qd_kernel_table_for(setup->kernels);
    }
    return tree;
}

void qd_quadtree_destroy(void *self) {
    qd_quadtree *tree = self;
    QD_ARRAY_FREE(tree->setup.memory, &tree->nodes);
    QD_ARRAY_FREE(tree->setup.memory, &tree->entries);
    QD_ARRAY_FREE(tree->setup.memory, &tree->sides);
    qd_free(tree->setup.memory, tree);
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

bool qd_quadtree_pairs(void *self, uint32_t part, qd_sink *sink) {
    const qd_quadtree *tree = self;
    return pairs_under(tree, &tree->parts[part].place, sink);
}

uint32_t qd_quadtree_part_count(const void *self) {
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

bool qd_quadtree_query(const void *self, const qd_box_query *wanted) {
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

void qd_quadtree_cells(const void *self, qd_box32 view, qd_cell32_fn *visit, void *user) {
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
    .create = qd_quadtree_create,
    .destroy = qd_quadtree_destroy,
    .build = qd_quadtree_build,
    .pairs = qd_quadtree_pairs,
    .part_count = qd_quadtree_part_count,
    .query = qd_quadtree_query,
    .cells = qd_quadtree_cells,
};
