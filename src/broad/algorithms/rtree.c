/* The R-tree's table, and showing and checking its nodes. */
#include "broad/algorithms/rtree.h"

#include "broad/registry.h"

static void release(void *self) {
    qd_rtree *tree = self;
    qd_free(tree->setup.memory, tree->lines.block);
    QD_ARRAY_FREE(tree->setup.memory, &tree->links);
    QD_ARRAY_FREE(tree->setup.memory, &tree->places);
    QD_ARRAY_FREE(tree->setup.memory, &tree->centres);
    QD_ARRAY_FREE(tree->setup.memory, &tree->tasks);
}

static uint32_t part_count(const void *self) {
    return ((const qd_rtree *)self)->height > QD_RTREE_PART_LEVEL ? QD_RTREE_PARTS : 1;
}

static bool pairs(void *self, uint32_t part, qd_sink *sink) {
    const qd_rtree *tree = self;
    return tree->kernels->join_nodes(tree, (qd_pair){tree->root, tree->root}, tree->height, part,
                                     sink);
}

static bool query(const void *self, const qd_box_query *wanted) {
    const qd_rtree *tree = self;
    return tree->kernels->query_nodes(tree, &tree->root, 1, tree->height, wanted);
}

static bool ray(const void *self, const qd_descent *descent) {
    return ((const qd_rtree *)self)->kernels->descend_ray(self, descent);
}

static bool nearest(const void *self, const qd_descent *descent) {
    return ((const qd_rtree *)self)->kernels->descend_nearest(self, descent);
}

static uint32_t list_lanes(const qd_rtree_node *node, uint32_t lanes, uint32_t *children) {
    uint32_t count = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
        children[count++] = node->children[__builtin_ctz(lanes)];
    }
    return count;
}

static qd_cell32 cell_of(const qd_rtree *tree, uint32_t node, uint32_t level, uint32_t *children) {
    const qd_rtree_link link = tree->links.items[node];
    const uint32_t count = list_lanes(&tree->nodes[node], link.used, children);
    return (qd_cell32){.box = node == tree->root ? qd_rtree_bounds(tree, node)
                                                 : qd_rtree_box_at(tree, link.place),
                       .depth = tree->height - level,
                       .load = level == 0 ? count : 0,
                       .items = children,
                       .is_leaf = level == 0};
}

static void enter(const qd_rtree *tree, uint32_t node, uint32_t level,
                  const qd_observer *observer) {
    if (observer != NULL && observer->entered != NULL) {
        uint32_t children[QD_RTREE_WIDTH];
        const qd_cell32 cell = cell_of(tree, node, level, children);
        observer->entered(observer->user, &cell);
    }
}

void qd_rtree_show_visit(const qd_rtree *tree, uint32_t node, uint32_t level,
                         const qd_box_query *query) {
    enter(tree, node, level, query->observer);
    if (level == 0) {
        qd_query_add_tests(query, (uint32_t)__builtin_popcount(tree->links.items[node].used));
    }
}

void qd_rtree_show_tests(const qd_rtree *tree, qd_pair leaves, uint32_t lanes,
                         const qd_sink *sink) {
    enter(tree, leaves.b, 0, sink->observer);
    uint32_t items[QD_RTREE_WIDTH], others[QD_RTREE_WIDTH];
    const uint32_t count = list_lanes(&tree->nodes[leaves.a], lanes, items);
    const uint32_t other_count =
        list_lanes(&tree->nodes[leaves.b], tree->links.items[leaves.b].used, others);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t skipped = leaves.a == leaves.b ? i + 1 : 0;
        qd_sink_show_tests(sink, items[i], others + skipped, other_count - skipped);
    }
}

static void cells_under(const qd_rtree *tree, uint32_t node, uint32_t level, qd_box32 view,
                        qd_cell32_fn *visit, void *user) {
    uint32_t children[QD_RTREE_WIDTH] = {0};
    const qd_cell32 cell = cell_of(tree, node, level, children);
    if (!qd_is_nowhere(cell.box) && qd_box32_overlaps(cell.box, view) && visit(user, &cell) &&
        level > 0) {
        for (int i = 0; i < __builtin_popcount(tree->links.items[node].used); i++) {
            cells_under(tree, children[i], level - 1, view, visit, user);
        }
    }
}

static void cells(const void *self, qd_box32 view, qd_cell32_fn *visit, void *user) {
    const qd_rtree *tree = self;
    cells_under(tree, tree->root, tree->height, view, visit, user);
}

static const char *validate_under(const qd_rtree *tree, const qd_build_input *input, uint32_t at,
                                  uint32_t level, uint32_t *held) {
    const qd_rtree_link link = tree->links.items[at];
    const qd_box32 outer = at == tree->root ? QD_EVERYWHERE : qd_rtree_box_at(tree, link.place);
    const char *fault = NULL;
    if (__builtin_popcount(link.used) < 2 && tree->height > 0) {
        return "a node has fewer than two children";
    }
    for (uint32_t lane = 0; fault == NULL && lane < QD_RTREE_WIDTH; lane++) {
        const qd_box32 box = qd_rtree_box(&tree->nodes[at], lane);
        const uint32_t child = tree->nodes[at].children[lane];
        if ((link.used >> lane & 1) == 0) {
            fault = qd_is_nowhere(box) ? NULL : "a free lane holds a box";
        } else if (!qd_box32_equal(qd_box32_union(outer, box), outer)) {
            fault = "a box sticks out of its node";
        } else if ((level == 0 ? tree->places.items[child] : tree->links.items[child].place) !=
                   at * QD_RTREE_WIDTH + lane) {
            fault = "a child does not know its place";
        } else if (level > 0) {
            fault = validate_under(tree, input, child, level - 1, held);
        } else {
            fault = qd_box32_equal(box, input->boxes[child]) ? NULL : "a leaf holds a stale box";
            ++*held;
        }
    }
    return fault;
}

static const char *validate(const void *self, const qd_build_input *input) {
    const qd_rtree *tree = self;
    uint32_t held = 0;
    const char *fault = validate_under(tree, input, tree->root, tree->height, &held);
    for (uint32_t item = 0; item < input->count; item++) {
        held -= !qd_is_nowhere(input->boxes[item]);
    }
    return fault == NULL && held != 0 ? "a box is in no leaf" : fault;
}

const qd_algorithm qd_algorithm_rtree = {
    .info.name = "rtree",
    .info.summary = "a tree of sixteen boxes a node, for queries; an index changes it in place",
    .size = sizeof(qd_rtree),
    .release = release,
    .build = qd_rtree_build,
    .pairs = pairs,
    .part_count = part_count,
    .query = query,
    .update = qd_rtree_update,
    .ray = ray,
    .nearest = nearest,
    .cells = cells,
    .validate = validate,
};
