/* Changing the R-tree in place. A box that leaves its leaf goes to the one that it stretches least,
 * in the whole tree; a full node is split, and one that is nearly empty gives its children to its
 * neighbours. So the tree stays good without ever being rebuilt. */
#include "broad/algorithms/rtree.h"

#include "geom/survey.h"

enum {
    FULL = (1 << QD_RTREE_WIDTH) - 1,
    CROWD = QD_RTREE_WIDTH + 1,
    LEAST_HALF = 6, /* of a split */
    LEAST_CHILDREN = 5,
    AHEAD = 4 /* changes between one stage of fetching and the next */
};

typedef struct child {
    qd_box32 box;
    uint32_t number;
} child;

static bool contains(qd_box32 outer, qd_box32 inner) {
    return (outer.min_x <= inner.min_x) & (outer.min_y <= inner.min_y) &
           (inner.max_x <= outer.max_x) & (inner.max_y <= outer.max_y);
}

static void set_box_at(qd_rtree *tree, uint32_t place, qd_box32 box) {
    qd_rtree_set_box(&tree->nodes[place / QD_RTREE_WIDTH], place % QD_RTREE_WIDTH, box);
}

static uint32_t place_above(const qd_rtree *tree, uint32_t place) {
    return tree->links.items[place / QD_RTREE_WIDTH].place;
}

static void grow_from(qd_rtree *tree, uint32_t place, qd_box32 box) {
    for (; place != QD_RTREE_NONE && !contains(qd_rtree_box_at(tree, place), box);
         place = place_above(tree, place)) {
        set_box_at(tree, place, qd_box32_union(qd_rtree_box_at(tree, place), box));
    }
}

/* Gives a place a box no larger than it had, and tightens those above. Each node is read before it
 * is written, since a vector load of what was just stored in part has to wait. */
static void shrink(qd_rtree *tree, uint32_t place, qd_box32 box) {
    for (uint32_t above; (above = place_above(tree, place)) != QD_RTREE_NONE; place = above) {
        const uint32_t node = place / QD_RTREE_WIDTH;
        const uint32_t others = tree->links.items[node].used & ~(1U << place % QD_RTREE_WIDTH);
        const qd_box32 bounds =
            qd_box32_union(tree->kernels->node_bounds(&tree->nodes[node], others), box);
        if (contains(bounds, qd_rtree_box_at(tree, above))) {
            break;
        }
        set_box_at(tree, place, box);
        box = bounds;
    }
    set_box_at(tree, place, box);
}

/* There must be room. */
static uint32_t new_node(qd_rtree *tree) {
    uint32_t node = tree->free_node;
    if (node != QD_RTREE_NONE) {
        tree->free_node = tree->links.items[node].place;
    } else {
        node = tree->links.count++;
    }
    qd_rtree_clear(tree, node);
    tree->links.items[node].place = QD_RTREE_NONE;
    return node;
}

static void free_node(qd_rtree *tree, uint32_t node) {
    tree->links.items[node] = (qd_rtree_link){tree->free_node, 0};
    tree->free_node = node;
}

static uint32_t list_children(const qd_rtree *tree, uint32_t at, child *children) {
    const qd_rtree_node *node = &tree->nodes[at];
    uint32_t count = 0;
    for (uint32_t used = tree->links.items[at].used; used != 0; used &= used - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(used);
        children[count++] = (child){qd_rtree_box(node, lane), node->children[lane]};
    }
    return count;
}

typedef struct division {
    child children[CROWD];
    uint32_t first_count;
    float girth; /* of both halves */
} division;

/* The best cut across one axis. Each child's rank is counted, which takes no branch. */
static void divide(const child *crowd, bool on_x, division *best) {
    float keys[CROWD];
    for (uint32_t i = 0; i < CROWD; i++) {
        const qd_box32 box = crowd[i].box;
        keys[i] = on_x ? box.min_x + box.max_x : box.min_y + box.max_y;
    }
    for (uint32_t i = 0; i < CROWD; i++) {
        uint32_t rank = 0;
        for (uint32_t j = 0; j < CROWD; j++) {
            rank += (uint32_t)((keys[j] < keys[i]) | ((keys[j] == keys[i]) & (j < i)));
        }
        best->children[rank] = crowd[i];
    }
    float girths_after[CROWD];
    qd_box32 bounds = QD_NOWHERE;
    for (uint32_t i = CROWD; i-- > 0;) {
        bounds = qd_box32_union(bounds, best->children[i].box);
        girths_after[i] = qd_box32_girth(bounds);
    }
    best->girth = INFINITY;
    best->first_count = LEAST_HALF;
    bounds = QD_NOWHERE;
    for (uint32_t count = 1; count <= CROWD - LEAST_HALF; count++) {
        bounds = qd_box32_union(bounds, best->children[count - 1].box);
        const float girth = qd_box32_girth(bounds) + girths_after[count];
        if (count >= LEAST_HALF && girth < best->girth) {
            best->girth = girth;
            best->first_count = count;
        }
    }
}

static child fill(qd_rtree *tree, uint32_t node, uint32_t level, const child *children,
                  uint32_t count) {
    qd_box32 bounds = QD_NOWHERE;
    for (uint32_t lane = 0; lane < count; lane++) {
        qd_rtree_attach(tree, node, level, lane, children[lane].box, children[lane].number);
        bounds = qd_box32_union(bounds, children[lane].box);
    }
    return (child){bounds, node};
}

/* The boxes above the node already hold the child's. */
static void add_child(qd_rtree *tree, uint32_t node, uint32_t level, child added) {
    const qd_rtree_link link = tree->links.items[node];
    if (link.used != FULL) {
        const uint32_t lane = (uint32_t)__builtin_ctz(~link.used);
        qd_rtree_attach(tree, node, level, lane, added.box, added.number);
        return;
    }
    child crowd[CROWD] = {added};
    list_children(tree, node, crowd + 1);
    division ways[2];
    divide(crowd, true, &ways[0]);
    divide(crowd, false, &ways[1]);
    const division *way = &ways[ways[1].girth < ways[0].girth];
    qd_rtree_clear(tree, node);
    const child halves[2] = {fill(tree, node, level, way->children, way->first_count),
                             fill(tree, new_node(tree), level, way->children + way->first_count,
                                  CROWD - way->first_count)};
    if (link.place == QD_RTREE_NONE) {
        tree->root = fill(tree, new_node(tree), ++tree->height, halves, 2).number;
    } else {
        set_box_at(tree, link.place, halves[0].box);
        add_child(tree, link.place / QD_RTREE_WIDTH, level + 1, halves[1]);
    }
}

static bool insert(qd_rtree *tree, uint32_t level, child added) {
    if (!qd_rtree_reserve(tree, tree->links.count + tree->height + 2)) {
        return false;
    }
    const uint32_t node =
        level == tree->height ? tree->root : tree->kernels->choose_node(tree, added.box, level);
    grow_from(tree, tree->links.items[node].place, added.box);
    add_child(tree, node, level, added);
    return true;
}

static bool detach(qd_rtree *tree, uint32_t place, uint32_t level) {
    const uint32_t node = place / QD_RTREE_WIDTH;
    tree->links.items[node].used &= ~(1U << place % QD_RTREE_WIDTH);
    const qd_rtree_link link = tree->links.items[node];
    if (node == tree->root || __builtin_popcount(link.used) >= LEAST_CHILDREN) {
        shrink(tree, place, QD_NOWHERE);
        return true;
    }
    child orphans[QD_RTREE_WIDTH];
    const uint32_t count = list_children(tree, node, orphans);
    free_node(tree, node);
    bool has_room = detach(tree, link.place, level + 1);
    for (uint32_t i = 0; has_room && i < count; i++) {
        has_room = insert(tree, level, orphans[i]);
    }
    return has_room;
}

static void lower_root(qd_rtree *tree) {
    const uint32_t used = tree->links.items[tree->root].used;
    if (tree->height > 0 && (used & (used - 1)) == 0) {
        const uint32_t only = tree->nodes[tree->root].children[__builtin_ctz(used)];
        free_node(tree, tree->root);
        tree->links.items[only].place = QD_RTREE_NONE;
        tree->root = only;
        tree->height--;
    }
}

static bool update_item(qd_rtree *tree, uint32_t item, qd_box32 box) {
    const uint32_t place = tree->places.items[item];
    if (place != QD_RTREE_NONE) {
        const uint32_t above = place_above(tree, place);
        if (!qd_is_nowhere(box) &&
            (above == QD_RTREE_NONE || contains(qd_rtree_box_at(tree, above), box))) {
            set_box_at(tree, place, box);
            return true;
        }
        tree->places.items[item] = QD_RTREE_NONE;
        if (!detach(tree, place, 0)) {
            return false;
        }
        lower_root(tree);
    }
    return qd_is_nowhere(box) || insert(tree, 0, (child){box, item});
}

static void fetch_leaf(const qd_rtree *tree, uint32_t item) {
    const uint32_t place = tree->places.items[item];
    if (place != QD_RTREE_NONE) {
        qd_rtree_fetch(&tree->nodes[place / QD_RTREE_WIDTH]);
        __builtin_prefetch(&tree->links.items[place / QD_RTREE_WIDTH]);
    }
}

qd_status qd_rtree_update(void *self, const qd_build_input *input, const uint32_t *items,
                          uint32_t count) {
    qd_rtree *tree = self;
    if (!QD_ARRAY_RESERVE(tree->setup.memory, &tree->places, input->count)) {
        return QD_ERROR_MEMORY;
    }
    while (tree->places.count < input->count) {
        tree->places.items[tree->places.count++] = QD_RTREE_NONE;
    }
    fetch_leaf(tree, items[0]);
    for (uint32_t i = 0; i < count; i++) {
        if (i + 2 * AHEAD < count) {
            __builtin_prefetch(&tree->places.items[items[i + 2 * AHEAD]]);
            fetch_leaf(tree, items[i + AHEAD]);
        }
        if (!update_item(tree, items[i], input->boxes[items[i]])) {
            return QD_ERROR_MEMORY;
        }
    }
    return QD_OK;
}
