/* Searching the classic quadtree: a node's boxes are tested against each other, and then each goes
 * down into the children that it touches. */
#include "broad/algorithms/heap_tree.h"

#include "broad/registry.h"

static const qd_parameter PARAMETERS[] = {
    [QD_TREE_LEAF] = {"leaf", "a node with more boxes than this is split", 128, 1, 1e6, true},
    [QD_TREE_DEPTH] = {"depth", "no node lies deeper than this", 24, 0, 64, true},
};

enum {
    /* A part is one node of the top three levels, or a whole subtree of the fourth. */
    TOP_NODES = 1 + 4 + 16,
    PARTS = TOP_NODES + 64,
    LEAST_SHARED = 2048, /* boxes */
    GROUP = 128          /* boxes that go down together */
};

static void release(void *self) {
    qd_heap_tree *tree = self;
    qd_heap_tree_clear(tree);
    QD_ARRAY_FREE(tree->setup.memory, &tree->homes);
}

static qd_cell32 cell_of(const qd_heap_tree *tree, const qd_heap_node *node) {
    return (qd_cell32){.box = qd_box32_intersection(node->region, tree->bounds),
                       .depth = node->depth,
                       .load = node->count,
                       .items = node->edges.items,
                       .is_leaf = !node->is_split};
}

static void enter(const qd_heap_tree *tree, const qd_heap_node *node, const qd_observer *observer) {
    if (observer != NULL && observer->entered != NULL) {
        const qd_cell32 cell = cell_of(tree, node);
        observer->entered(observer->user, &cell);
    }
}

/* Some of the boxes of a node further up, by their place in it. */
typedef struct visitors {
    const qd_edges *edges;
    uint32_t count;
    uint32_t places[GROUP];
} visitors;

static bool test_visitors(const qd_heap_tree *tree, const qd_heap_node *node, const visitors *group,
                          qd_sink *sink) {
    enter(tree, node, sink->observer);
    for (uint32_t i = 0; i < group->count && node->count > 0; i++) {
        const uint32_t place = group->places[i];
        if (!qd_test_one(tree->setup.kernels, sink, qd_edges_box(group->edges, place),
                         group->edges->items[place], &node->edges, (qd_range){0, node->count})) {
            return false;
        }
    }
    return true;
}

static bool go_down(const qd_heap_tree *tree, const qd_heap_node *node, const visitors *group,
                    qd_sink *sink) {
    uint8_t touched[GROUP];
    for (uint32_t i = 0; i < group->count; i++) {
        touched[i] = (uint8_t)qd_heap_quarters(node, qd_edges_box(group->edges, group->places[i]));
    }
    visitors some;
    some.edges = group->edges;
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        const qd_heap_node *child = node->children[quarter];
        uint32_t count = 0;
        for (uint32_t i = 0; i < group->count; i++) {
            some.places[count] = group->places[i];
            count += ((uint32_t)touched[i] >> quarter) & 1U;
        }
        some.count = count;
        if (child != NULL && count > 0 &&
            !(test_visitors(tree, child, &some, sink) &&
              (!child->is_split || go_down(tree, child, &some, sink)))) {
            return false;
        }
    }
    return true;
}

static bool test_own_boxes(const qd_heap_tree *tree, const qd_heap_node *node, qd_sink *sink) {
    enter(tree, node, sink->observer);
    if (!qd_test_within(tree->setup.kernels, sink, &node->edges, (qd_range){0, node->count})) {
        return false;
    }
    for (uint32_t first = 0; node->is_split && first < node->count; first += GROUP) {
        visitors group = {&node->edges, qd_min_u32(GROUP, node->count - first), {0}};
        for (uint32_t i = 0; i < group.count; i++) {
            group.places[i] = first + i;
        }
        if (!go_down(tree, node, &group, sink)) {
            return false;
        }
    }
    return true;
}

static bool test_subtree(const qd_heap_tree *tree, const qd_heap_node *node, qd_sink *sink) {
    bool goes_on = node == NULL || test_own_boxes(tree, node, sink);
    for (uint32_t quarter = 0; node != NULL && goes_on && quarter < 4; quarter++) {
        goes_on = test_subtree(tree, node->children[quarter], sink);
    }
    return goes_on;
}

/* Numbered level by level, from the root at 0. NULL if it does not exist. */
static const qd_heap_node *node_at(const qd_heap_tree *tree, uint32_t number) {
    if (number == 0) {
        return tree->root;
    }
    const qd_heap_node *parent = node_at(tree, (number - 1) / 4);
    return parent != NULL ? parent->children[(number - 1) % 4] : NULL;
}

static uint32_t part_count(const void *self) {
    return ((const qd_heap_tree *)self)->homes.count < LEAST_SHARED ? 1 : PARTS;
}

static bool pairs(void *self, uint32_t part, qd_sink *sink) {
    const qd_heap_node *node = node_at(self, part);
    if (part >= TOP_NODES || part_count(self) == 1) {
        return test_subtree(self, node, sink);
    }
    return node == NULL || test_own_boxes(self, node, sink);
}

static bool query_under(const qd_heap_tree *tree, const qd_heap_node *node,
                        const qd_box_query *query) {
    enter(tree, node, query->observer);
    bool goes_on =
        qd_query_edges(tree->setup.kernels, query, &node->edges, (qd_range){0, node->count});
    for (uint32_t left = qd_heap_quarters(node, query->box); goes_on && left != 0;
         left &= left - 1) {
        const qd_heap_node *child = node->children[__builtin_ctz(left)];
        goes_on = child == NULL || query_under(tree, child, query);
    }
    return goes_on;
}

static bool query(const void *self, const qd_box_query *wanted) {
    return query_under(self, ((const qd_heap_tree *)self)->root, wanted);
}

static void cells_under(const qd_heap_tree *tree, const qd_heap_node *node, qd_box32 view,
                        qd_cell32_fn *visit, void *user) {
    if (node == NULL) {
        return;
    }
    const qd_cell32 cell = cell_of(tree, node);
    if (qd_box32_overlaps(cell.box, view) && visit(user, &cell)) {
        for (uint32_t quarter = 0; quarter < 4; quarter++) {
            cells_under(tree, node->children[quarter], view, visit, user);
        }
    }
}

static void cells(const void *self, qd_box32 view, qd_cell32_fn *visit, void *user) {
    cells_under(self, ((const qd_heap_tree *)self)->root, view, visit, user);
}

static void summarise(const void *self, qd_summary *summary) {
    summary->kind = QD_STRUCTURE_UPDATED_TREE;
    summary->moved = ((const qd_heap_tree *)self)->moved;
}

const qd_algorithm qd_algorithm_quadtree_heap = {
    .info.name = "quadtree-heap",
    .info.summary = "the classic quadtree: allocated nodes, updated in place as boxes move",
    .info.parameters = PARAMETERS,
    .info.parameter_count = QD_COUNT_OF(PARAMETERS),
    .size = sizeof(qd_heap_tree),
    .release = release,
    .build = qd_heap_tree_update,
    .pairs = pairs,
    .part_count = part_count,
    .query = query,
    .cells = cells,
    .summarise = summarise,
};
