#include "broad/algorithms/heap_tree.h"

#include "broad/kernels/table.h"
#include "geom/survey.h"

enum {
    LEAST_CAPACITY = 16,
    ITEMS_BETWEEN_POLLS = 1 << 15,
    STRAYS_TOLERATED =
        8 /* the root is chosen again when one box in this many has left its square */
};

static void free_node(qd_memory *memory, qd_heap_node *node) {
    if (node != NULL) {
        for (uint32_t quarter = 0; quarter < 4; quarter++) {
            free_node(memory, node->children[quarter]);
        }
        qd_edges_free(memory, &node->edges);
        qd_free(memory, node);
    }
}

void qd_heap_tree_clear(qd_heap_tree *tree) {
    free_node(tree->setup.memory, tree->root);
    tree->root = NULL;
    tree->homes.count = 0;
}

static bool grow(qd_memory *memory, qd_heap_node *node) {
    qd_edges larger = {0};
    if (!qd_edges_reserve(memory, &larger, qd_max_u32(LEAST_CAPACITY, 2 * node->count))) {
        return false;
    }
    for (uint32_t i = 0; i < node->count; i++) {
        qd_edges_set(&larger, i, qd_edges_box(&node->edges, i), node->edges.items[i]);
    }
    qd_edges_free(memory, &node->edges);
    node->edges = larger;
    return true;
}

static bool put(const qd_heap_tree *tree, qd_heap_node *node, qd_box32 box, uint32_t item) {
    if (node->count == node->edges.capacity && !grow(tree->setup.memory, node)) {
        return false;
    }
    tree->homes.items[item] = (qd_heap_home){node, node->count};
    qd_edges_set(&node->edges, node->count++, box, item);
    return true;
}

static void take_out(const qd_heap_tree *tree, qd_heap_home home) {
    const qd_edges *edges = &home.node->edges;
    const uint32_t last = --home.node->count;
    const uint32_t item = edges->items[last];
    qd_edges_set(edges, home.place, qd_edges_box(edges, last), item);
    tree->homes.items[item].place = home.place;
}

/* Makes it if need be; NULL if memory ran out. */
static qd_heap_node *child_of(const qd_heap_tree *tree, qd_heap_node *node, uint32_t quarter) {
    if (node->children[quarter] != NULL) {
        return node->children[quarter];
    }
    qd_heap_node *child = qd_allocate(tree->setup.memory, 1, sizeof *child);
    if (child != NULL) {
        const bool right = (quarter & 1) != 0;
        const bool bottom = (quarter & 2) != 0;
        const qd_corner half = {node->half.x / 2, node->half.y / 2};
        *child = (qd_heap_node){.region = node->region,
                                .cut = {node->cut.x + (right ? half.x : -half.x),
                                        node->cut.y + (bottom ? half.y : -half.y)},
                                .parent = node,
                                .half = half,
                                .depth = node->depth + 1};
        *(right ? &child->region.min_x : &child->region.max_x) = node->cut.x;
        *(bottom ? &child->region.min_y : &child->region.max_y) = node->cut.y;
    }
    return node->children[quarter] = child;
}

static bool is_inside(const qd_heap_node *node, qd_box32 box) {
    return (box.min_x >= node->region.min_x) & (box.max_x < node->region.max_x) &
           (box.min_y >= node->region.min_y) & (box.max_y < node->region.max_y);
}

static bool fits_a_child(const qd_heap_node *node, qd_box32 box) {
    return node->is_split & ((box.max_x < node->cut.x) | (box.min_x >= node->cut.x)) &
           ((box.max_y < node->cut.y) | (box.min_y >= node->cut.y));
}

static bool insert(const qd_heap_tree *tree, qd_heap_node *node, qd_box32 box, uint32_t item);

/* Rounding ends the halving: a cut must lie strictly inside its region. */
static bool should_split(const qd_heap_tree *tree, const qd_heap_node *node) {
    const qd_box32 region = node->region;
    return !node->is_split && node->count > tree->setup.parameters[QD_TREE_LEAF] &&
           node->depth < tree->setup.parameters[QD_TREE_DEPTH] && region.min_x < node->cut.x &&
           node->cut.x < region.max_x && region.min_y < node->cut.y && node->cut.y < region.max_y;
}

static bool split(const qd_heap_tree *tree, qd_heap_node *node) {
    node->is_split = true;
    for (uint32_t place = node->count; place-- > 0;) {
        const qd_box32 box = qd_edges_box(&node->edges, place);
        const uint32_t item = node->edges.items[place];
        if (fits_a_child(node, box)) {
            take_out(tree, (qd_heap_home){node, place});
            if (!insert(tree, node, box, item)) {
                return false;
            }
        }
    }
    return true;
}

/* The box must be inside `node`. False if memory ran out. */
static bool insert(const qd_heap_tree *tree, qd_heap_node *node, qd_box32 box, uint32_t item) {
    while (node != NULL && fits_a_child(node, box)) {
        node = child_of(tree, node, (uint32_t)__builtin_ctz(qd_heap_quarters(node, box)));
    }
    return node != NULL && put(tree, node, box, item) &&
           (!should_split(tree, node) || split(tree, node));
}

static bool move(qd_heap_tree *tree, uint32_t item, qd_box32 box) {
    const qd_heap_home home = tree->homes.items[item];
    qd_heap_node *node = home.node;
    if (is_inside(node, box) && !fits_a_child(node, box)) {
        qd_edges_set(&node->edges, home.place, box, item);
        return true;
    }
    take_out(tree, home);
    while (!is_inside(node, box)) {
        node = node->parent;
    }
    tree->moved++;
    return insert(tree, node, box, item);
}

static bool absorb(const qd_heap_tree *tree, qd_heap_node *node, const qd_heap_node *child) {
    for (uint32_t i = 0; i < child->count; i++) {
        if (!put(tree, node, qd_edges_box(&child->edges, i), child->edges.items[i])) {
            return false;
        }
    }
    return true;
}

/* Counts each subtree, frees the empty ones, and joins those that have become small. Joining at
 * half the size that splits keeps a node from going back and forth. */
static bool prune(const qd_heap_tree *tree, qd_heap_node *node) {
    node->total = node->count;
    if (!node->is_split) {
        return true;
    }
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        qd_heap_node *child = node->children[quarter];
        if (child != NULL && !prune(tree, child)) {
            return false;
        }
        node->total += child != NULL ? child->total : 0;
    }
    node->is_split = 2.0 * node->total > tree->setup.parameters[QD_TREE_LEAF];
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        qd_heap_node *child = node->children[quarter];
        if (child != NULL && (child->total == 0 || !node->is_split)) {
            if (!absorb(tree, node, child)) {
                return false;
            }
            free_node(tree->setup.memory, child);
            node->children[quarter] = NULL;
        }
    }
    return true;
}

static uint32_t count_strays(const qd_heap_node *root, const qd_build_input *input) {
    const qd_box32 square = {root->cut.x - root->half.x, root->cut.y - root->half.y,
                             root->cut.x + root->half.x, root->cut.y + root->half.y};
    uint32_t strays = 0;
    for (uint32_t item = 0; item < input->count; item++) {
        strays += !qd_box32_overlaps(square, input->boxes[item]);
    }
    return strays;
}

static qd_box square_around_most(const qd_build_input *input) {
    const qd_box extent = qd_survey_extent(input->boxes, input->count);
    const double half = qd_max(qd_box_size(extent).x, qd_box_size(extent).y) / 2;
    return qd_box_around(qd_box_centre(extent), (qd_vec2){half, half});
}

/* The outer nodes reach to infinity, so the root's box need only suit most of the boxes. */
static bool plant(qd_heap_tree *tree, const qd_build_input *input) {
    qd_heap_tree_clear(tree);
    tree->root = qd_allocate(tree->setup.memory, 1, sizeof *tree->root);
    if (tree->root == NULL) {
        return false;
    }
    const qd_box extent =
        qd_build_has_space(input) ? qd_box32_widen(input->space) : square_around_most(input);
    const qd_vec2 centre = qd_box_centre(extent);
    const qd_vec2 size = qd_box_size(extent);
    tree->root->region = QD_EVERYWHERE;
    tree->root->cut = (qd_corner){(float)centre.x, (float)centre.y};
    tree->root->half = (qd_corner){(float)(size.x / 2), (float)(size.y / 2)};
    tree->strays_at_first = count_strays(tree->root, input);
    return true;
}

/* True if the boxes have left the root's square, or gathered in a speck of it. A given space
 * is kept for as long as it is given. */
static bool has_outgrown(const qd_heap_tree *tree, const qd_build_input *input) {
    if (qd_build_has_space(input)) {
        const qd_vec2 centre = qd_box_centre(qd_box32_widen(input->space));
        return tree->root->cut.x != (float)centre.x || tree->root->cut.y != (float)centre.y;
    }
    const qd_box32 bounds = tree->bounds;
    const float side = qd_max_f32(bounds.max_x - bounds.min_x, bounds.max_y - bounds.min_y);
    return side * STRAYS_TOLERATED < tree->root->half.x ||
           count_strays(tree->root, input) >
               tree->strays_at_first + input->count / STRAYS_TOLERATED;
}

static qd_status update(qd_heap_tree *tree, const qd_build_input *input) {
    tree->bounds = qd_kernel_table_for(tree->setup.kernels)->bounds(input->boxes, input->count);
    if (qd_build_has_space(input)) {
        tree->bounds = qd_box32_union(tree->bounds, input->space);
    }
    tree->moved = 0;
    if (((tree->root == NULL || has_outgrown(tree, input)) && !plant(tree, input)) ||
        !QD_ARRAY_RESERVE(tree->setup.memory, &tree->homes, input->count)) {
        return QD_ERROR_MEMORY;
    }
    while (tree->homes.count > input->count) {
        take_out(tree, tree->homes.items[--tree->homes.count]);
    }
    const uint32_t known = tree->homes.count;
    tree->homes.count = input->count;
    for (uint32_t item = 0; item < input->count; item++) {
        const qd_box32 box = input->boxes[item];
        if (!(item < known ? move(tree, item, box) : insert(tree, tree->root, box, item))) {
            return QD_ERROR_MEMORY;
        }
        if ((item + 1) % ITEMS_BETWEEN_POLLS == 0 &&
            qd_interrupt_requested(&tree->setup.interrupt)) {
            return QD_INTERRUPTED;
        }
    }
    return prune(tree, tree->root) ? QD_OK : QD_ERROR_MEMORY;
}

qd_status qd_heap_tree_update(void *self, const qd_build_input *input) {
    const qd_status status = update(self, input);
    if (status != QD_OK) {
        qd_heap_tree_clear(self);
    }
    return status;
}
