/* Searching the bounding-box tree, by testing it against itself. */
#include "broad/algorithms/bvh.h"

#include "broad/registry.h"

static const qd_parameter PARAMETERS[] = {
    [QD_TREE_LEAF] = {"leaf", "a node with more boxes than this is split", 96, 1, 1e6, true},
};

enum {
    BOXES_IN_PART = 1024,
    RUN = 64 /* boxes of a leaf that are handled at a time */
};

static void release(void *self) {
    qd_bvh *tree = self;
    QD_ARRAY_FREE(tree->setup.memory, &tree->nodes);
    QD_ARRAY_FREE(tree->setup.memory, &tree->entries);
    qd_edges_free(tree->setup.memory, &tree->edges);
}

static uint32_t size_of(const qd_bvh_node *node) {
    return node->boxes.end - node->boxes.begin;
}

/* The smaller tasks that make up a task. Returns how many; 0 if it has only leaves. */
static inline uint32_t expand(const qd_bvh *tree, qd_pair task, qd_pair next[3]) {
    const qd_bvh_node *a = &tree->nodes.items[task.a];
    const qd_bvh_node *b = &tree->nodes.items[task.b];
    if (a->children == 0 && b->children == 0) {
        return 0;
    }
    if (a == b) {
        next[0] = (qd_pair){a->children, a->children};
        next[1] = (qd_pair){a->children + 1, a->children + 1};
        next[2] = (qd_pair){a->children, a->children + 1};
        return 3;
    }
    const bool opens_a = b->children == 0 || (a->children != 0 && size_of(a) >= size_of(b));
    const uint32_t children = opens_a ? a->children : b->children;
    next[0] = (qd_pair){children, opens_a ? task.b : task.a};
    next[1] = (qd_pair){children + 1, next[0].b};
    return 2;
}

static bool is_needed(const qd_bvh *tree, qd_pair task) {
    return qd_box32_overlaps(tree->nodes.items[task.a].box, tree->nodes.items[task.b].box);
}

/* Expands the search of the root against itself until there is enough for threads to share. */
static void plan_parts(qd_bvh *tree) {
    const uint32_t large = qd_max_u32(BOXES_IN_PART, size_of(&tree->nodes.items[0]) / 32);
    tree->parts[0] = (qd_pair){0, 0};
    tree->part_count = 1;
    for (uint32_t i = 0; i < tree->part_count && tree->part_count + 2 <= QD_BVH_MOST_PARTS;) {
        const qd_pair task = tree->parts[i];
        qd_pair next[3];
        if (task.a == task.b && size_of(&tree->nodes.items[task.a]) > large &&
            expand(tree, task, next) > 0) {
            tree->parts[i] = next[0];
            tree->parts[tree->part_count++] = next[1];
            tree->parts[tree->part_count++] = next[2];
        } else {
            i++;
        }
    }
}

static qd_status build(void *self, const qd_build_input *input) {
    const qd_status status = qd_bvh_update(self, input);
    if (status == QD_OK) {
        plan_parts(self);
    }
    return status;
}

static uint32_t part_count(const void *self) {
    return ((const qd_bvh *)self)->part_count;
}

static qd_cell32 cell_of(const qd_bvh *tree, const qd_bvh_node *node) {
    const bool is_leaf = node->children == 0;
    return (qd_cell32){.box = node->box,
                       .depth = node->depth,
                       .load = is_leaf ? size_of(node) : 0,
                       .items = tree->edges.items + node->boxes.begin,
                       .is_leaf = is_leaf};
}

static void enter(const qd_bvh *tree, const qd_bvh_node *node, const qd_observer *observer) {
    if (observer != NULL && observer->entered != NULL) {
        const qd_cell32 cell = cell_of(tree, node);
        observer->entered(observer->user, &cell);
    }
}

/* Only the boxes of `a` that reach into `b` are tested. */
static bool test_leaves(const qd_bvh *tree, const qd_bvh_node *a, const qd_bvh_node *b,
                        qd_sink *sink) {
    const qd_kernels kernels = tree->setup.kernels;
    enter(tree, b, sink->observer);
    if (a == b) {
        return qd_test_within(kernels, sink, &tree->edges, a->boxes);
    }
    for (uint32_t first = a->boxes.begin; first < a->boxes.end; first += RUN) {
        uint32_t items[RUN + QD_WIDEST_VECTOR];
        const qd_range run = {first, qd_min_u32(first + RUN, a->boxes.end)};
        const uint32_t count = qd_edges_find(kernels, &tree->edges, run, b->box, items);
        for (uint32_t i = 0; i < count; i++) {
            if (!qd_test_one(kernels, sink, tree->boxes[items[i]], items[i], &tree->edges,
                             b->boxes)) {
                return false;
            }
        }
    }
    return true;
}

static bool search(const qd_bvh *tree, qd_pair task, qd_sink *sink) {
    qd_pair next[3];
    const uint32_t count = expand(tree, task, next);
    if (count == 0) {
        return test_leaves(tree, &tree->nodes.items[task.a], &tree->nodes.items[task.b], sink);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (is_needed(tree, next[i]) && !search(tree, next[i], sink)) {
            return false;
        }
    }
    return true;
}

static bool pairs(void *self, uint32_t part, qd_sink *sink) {
    const qd_bvh *tree = self;
    return !is_needed(tree, tree->parts[part]) || search(tree, tree->parts[part], sink);
}

static bool query_under(const qd_bvh *tree, uint32_t at, const qd_box_query *query) {
    const qd_bvh_node *node = &tree->nodes.items[at];
    if (!qd_box32_overlaps(node->box, query->box)) {
        return true;
    }
    enter(tree, node, query->observer);
    if (node->children == 0) {
        return qd_query_edges(tree->setup.kernels, query, &tree->edges, node->boxes);
    }
    return query_under(tree, node->children, query) && query_under(tree, node->children + 1, query);
}

static bool query(const void *self, const qd_box_query *wanted) {
    return query_under(self, 0, wanted);
}

static void cells_under(const qd_bvh *tree, uint32_t at, qd_box32 view, qd_cell32_fn *visit,
                        void *user) {
    const qd_bvh_node *node = &tree->nodes.items[at];
    const qd_cell32 cell = cell_of(tree, node);
    if (qd_box32_overlaps(node->box, view) && visit(user, &cell) && !cell.is_leaf) {
        cells_under(tree, node->children, view, visit, user);
        cells_under(tree, node->children + 1, view, visit, user);
    }
}

static void cells(const void *self, qd_box32 view, qd_cell32_fn *visit, void *user) {
    cells_under(self, 0, view, visit, user);
}

static void summarise(const void *self, qd_summary *summary) {
    summary->refits = ((const qd_bvh *)self)->refits;
}

const qd_algorithm qd_algorithm_bvh = {
    .info.name = "bvh",
    .info.summary =
        "a tree of bounding boxes, refitted as they move and rebuilt when it grows loose",
    .info.parameters = PARAMETERS,
    .info.parameter_count = QD_COUNT_OF(PARAMETERS),
    .size = sizeof(qd_bvh),
    .release = release,
    .build = build,
    .pairs = pairs,
    .part_count = part_count,
    .query = query,
    .cells = cells,
    .summarise = summarise,
};
