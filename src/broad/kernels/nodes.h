/* Kernels that search the R-tree, a whole node at a time. */
#ifndef QD_BROAD_KERNELS_NODES_H
#define QD_BROAD_KERNELS_NODES_H

#include "broad/algorithms/rtree.h"
#include "broad/kernels/overlap.h"
#include "geom/survey.h"

#define FOR_EACH_VECTOR(at)                                                                        \
    _Pragma("GCC unroll 4") for (uint32_t at = 0; (at) < QD_RTREE_WIDTH; (at) += LANES)

enum {
    MOST_LISTED = 64, /* children that a box query gathers before it goes down a level */
    MOST_OPEN = 32,   /* nodes that a descent chooses among */
    KEY_PLACE = MOST_OPEN * QD_RTREE_WIDTH - 1,
    NO_KEY = INT32_MAX
};

OPERATION box_lanes load_node(const qd_rtree_node *node, uint32_t at) {
    return (box_lanes){load(node->min_x + at), load(node->min_y + at), load(node->max_x + at),
                       load(node->max_y + at)};
}

OPERATION uint32_t lanes_overlapping(const qd_rtree_node *node, box_lanes box) {
    uint32_t lanes = 0;
    FOR_EACH_VECTOR(at) {
        lanes |= overlaps(box, load_node(node, at)) << at;
    }
    return lanes;
}

/* Each fold swaps halves of the width that is left, so that all lanes end with the answer. */
OPERATION ints swap_lanes(ints values, int32_t distance) {
    ints swapped = values;
#ifdef __clang__
    for (int32_t lane = 0; lane < LANES; lane++) {
        swapped[lane] = values[lane ^ distance];
    }
#else
    swapped = __builtin_shuffle(values, lane_numbers() ^ distance);
#endif
    return swapped;
}

OPERATION int32_t fold_least_int(ints values) {
#pragma GCC unroll 4
    for (int32_t distance = LANES / 2; distance > 0; distance /= 2) {
        values = least_ints(values, swap_lanes(values, distance));
    }
    return values[0];
}

OPERATION float fold_least(floats values) {
#pragma GCC unroll 4
    for (int32_t distance = LANES / 2; distance > 0; distance /= 2) {
        values = least(values, (floats)swap_lanes((ints)values, distance));
    }
    return values[0];
}

OPERATION floats only(ints is_kept, floats values, float others) {
    return (floats)(((ints)values & is_kept) | ((ints)repeat(others) & ~is_kept));
}

KERNEL qd_box32 node_bounds(const qd_rtree_node *node, uint32_t lanes) {
    box_lanes all = repeat_box(QD_NOWHERE);
    FOR_EACH_VECTOR(at) {
        const box_lanes more = load_node(node, at);
        const ints is_kept = (repeat_int(lanes >> at) & repeat_int(1) << lane_numbers()) != 0;
        all = (box_lanes){least(all.min_x, only(is_kept, more.min_x, INFINITY)),
                          least(all.min_y, only(is_kept, more.min_y, INFINITY)),
                          greatest(all.max_x, only(is_kept, more.max_x, -INFINITY)),
                          greatest(all.max_y, only(is_kept, more.max_y, -INFINITY))};
    }
    return (qd_box32){fold_least(all.min_x), fold_least(all.min_y), -fold_least(-all.max_x),
                      -fold_least(-all.max_y)};
}

/* ---- Boxes. A level at a time, so that its nodes are all fetched at once, with no branch. ---- */

OPERATION bool report_found(const qd_box_query *query, const uint32_t *items, uint32_t count) {
    for (uint32_t i = 0; query->records != NULL && i < count; i++) {
        __builtin_prefetch(&query->records[items[i]]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!query->report(query->user, items[i])) {
            return false;
        }
    }
    return true;
}

KERNEL bool query_nodes(const qd_rtree *tree, const uint32_t *nodes, uint32_t count, uint32_t level,
                        const qd_box_query *query) {
    const bool is_watched = query->observer != NULL || query->tests != NULL;
    uint32_t lists[2][MOST_LISTED + QD_RTREE_WIDTH];
    for (uint32_t next = 0; next < count;) {
        uint32_t *found = lists[level % 2];
        uint32_t found_count = 0;
        const uint32_t first = next;
        const box_lanes wanted = repeat_box(query->box);
        for (; next < count && found_count <= MOST_LISTED; next++) {
            const qd_rtree_node *node = &tree->nodes[nodes[next]];
            FOR_EACH_VECTOR(at) {
                const uint32_t bits = overlaps(wanted, load_node(node, at));
                store_ints(found + found_count, compress(load_ints(node->children + at), bits));
                found_count += count_bits(bits);
            }
        }
        for (uint32_t i = first; is_watched && i < next; i++) {
            qd_rtree_show_visit(tree, nodes[i], level, query);
        }
        if (level > 0 && next == count) {
            for (uint32_t i = 0; level == 1 && i < found_count; i++) {
                qd_rtree_fetch(&tree->nodes[found[i]]);
            }
            nodes = found;
            count = found_count;
            next = 0;
            level--;
        } else if (!(level == 0 ? report_found(query, found, found_count)
                                : query_nodes(tree, found, found_count, level - 1, query))) {
            return false;
        }
    }
    return true;
}

/* ---- Pairs. The tree is tested against itself. ---- */

/* The lanes of node a that are worth testing against node b. */
OPERATION uint32_t lanes_near(const qd_rtree *tree, qd_pair nodes) {
    if (nodes.a == nodes.b) {
        return tree->links.items[nodes.a].used;
    }
    const box_lanes other = repeat_box(qd_rtree_box_at(tree, tree->links.items[nodes.b].place));
    return lanes_overlapping(&tree->nodes[nodes.a], other);
}

/* Writes the pairs of one of a's children with b's `allowed` lanes. Returns how many. */
OPERATION uint32_t join_lane(const qd_rtree_node *a, uint32_t lane, const qd_rtree_node *b,
                             uint32_t allowed, qd_pair *pairs) {
    const box_lanes one = repeat_box(qd_rtree_box(a, lane));
    uint32_t count = 0;
    FOR_EACH_VECTOR(at) {
        const uint32_t bits = overlaps(one, load_node(b, at)) & allowed >> at;
        store_pairs(pairs + count, repeat_int(a->children[lane]),
                    compress(load_ints(b->children + at), bits));
        count += count_bits(bits);
    }
    return count;
}

OPERATION bool join_leaves(const qd_rtree *tree, qd_pair leaves, qd_sink *sink) {
    const qd_rtree_node *a = &tree->nodes[leaves.a];
    const qd_rtree_node *b = &tree->nodes[leaves.b];
    uint32_t lanes = lanes_near(tree, leaves);
    if (sink->observer != NULL) {
        qd_rtree_show_tests(tree, leaves, lanes, sink);
    }
    const uint32_t used = tree->links.items[leaves.b].used;
    uint32_t tests = 0;
    uint32_t count = sink->count;
    while (lanes != 0) {
        const uint32_t lane = (uint32_t)__builtin_ctz(lanes);
        lanes &= lanes - 1;
        const uint32_t allowed = a == b ? lanes : used;
        tests += (uint32_t)__builtin_popcount(allowed);
        count += join_lane(a, lane, b, allowed, sink->pairs + count);
        if (count >= QD_SINK_BATCH) {
            sink->count = count;
            if (!sink->flush(sink)) {
                return false;
            }
            count = sink->count;
        }
    }
    sink->count = count;
    return qd_sink_count_tests(sink, tests);
}

KERNEL bool join_nodes(const qd_rtree *tree, qd_pair nodes, uint32_t level, uint32_t part,
                       qd_sink *sink) {
    if (level == 0) {
        return join_leaves(tree, nodes, sink);
    }
    qd_pair below[(QD_RTREE_WIDTH + 1) * QD_RTREE_WIDTH];
    uint32_t count = 0;
    for (uint32_t lanes = lanes_near(tree, nodes); lanes != 0; lanes &= lanes - 1) {
        const qd_rtree_node *a = &tree->nodes[nodes.a];
        const uint32_t lane = (uint32_t)__builtin_ctz(lanes);
        if (level != QD_RTREE_PART_LEVEL + 1 || (nodes.a + lane) % QD_RTREE_PARTS == part) {
            qd_rtree_fetch(&tree->nodes[a->children[lane]]);
            count += join_lane(a, lane, &tree->nodes[nodes.b],
                               nodes.a == nodes.b ? lanes : UINT32_MAX, below + count);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!(level == 1 ? join_leaves(tree, below[i], sink)
                         : join_nodes(tree, below[i], level - 1, part, sink))) {
            return false;
        }
    }
    return true;
}

/* ---- Descents: best first, by a cost that never falls from a node to its children. ---- */

typedef enum cost_kind {
    COST_RAY,
    COST_DISTANCE,
    COST_STRETCH /* of a node that is to take in a box */
} cost_kind;

OPERATION floats ray_costs(const qd_rtree_node *node, uint32_t at, const qd_descent *ray,
                           ints *is_hit) {
    const bool left = ray->enter_x < 0;
    const bool up = ray->enter_y < 0;
    const qd_box32 from = ray->from;
    const floats near_x =
        load((left ? node->max_x : node->min_x) + at) - (left ? from.min_x : from.max_x);
    const floats far_x =
        load((left ? node->min_x : node->max_x) + at) - (left ? from.max_x : from.min_x);
    const floats near_y =
        load((up ? node->max_y : node->min_y) + at) - (up ? from.min_y : from.max_y);
    const floats far_y =
        load((up ? node->min_y : node->max_y) + at) - (up ? from.max_y : from.min_y);
    const floats enter =
        greatest(greatest(near_x * ray->enter_x, near_y * ray->enter_y), repeat(0));
    *is_hit = enter <= least(far_x * ray->leave_x, far_y * ray->leave_y);
    return enter;
}

OPERATION floats costs_of(cost_kind kind, const qd_rtree_node *node, uint32_t at,
                          const qd_descent *descent, bool is_last, ints *is_hit) {
    if (kind == COST_RAY) {
        return ray_costs(node, at, descent, is_hit);
    }
    const box_lanes box = load_node(node, at);
    const box_lanes from = repeat_box(descent->from);
    const floats zero = repeat(0);
    *is_hit = box.min_x <= box.max_x;
    if (kind == COST_DISTANCE) {
        const floats x = greatest(greatest(box.min_x - from.max_x, from.min_x - box.max_x), zero);
        const floats y = greatest(greatest(box.min_y - from.max_y, from.min_y - box.max_y), zero);
        return x * x + y * y;
    }
    const floats stretch =
        (greatest(box.min_x - from.min_x, zero) + greatest(from.max_x - box.max_x, zero)) +
        (greatest(box.min_y - from.min_y, zero) + greatest(from.max_y - box.max_y, zero));
    /* Its size counts a little, or a node with one vast box would take in everything. */
    const floats girth = (box.max_x - box.min_x) + (box.max_y - box.min_y);
    return is_last ? stretch + girth * 0.0625F : stretch;
}

/* The children of the open nodes. A key is a cost, as an integer, whose last bits give way to the
 * child's place here: so one vector minimum finds both, and no queue has to be kept in order. */
typedef struct frontier {
    uint32_t keys[MOST_OPEN][QD_RTREE_WIDTH];
    uint32_t best[MOST_OPEN]; /* of each node's keys that are still to come */
    const qd_rtree_node *nodes[MOST_OPEN];
    uint32_t levels[MOST_OPEN];
} frontier;

OPERATION ints unless(ints is_dropped, ints keys) {
    return (keys | is_dropped) & NO_KEY;
}

/* Writes whole vectors, since loading one that was written in parts has to wait. */
OPERATION ints set_best(frontier *open, uint32_t count, uint32_t index, int32_t key) {
    ints all = repeat_int(NO_KEY);
    for (uint32_t at = 0; at < count; at += LANES) {
        const ints is_it = lane_numbers() == (int32_t)(index - at);
        const ints best = (load_ints(open->best + at) & ~is_it) | (key & is_it);
        store_ints(open->best + at, best);
        all = least_ints(all, best);
    }
    return all;
}

/* Returns the least. */
OPERATION int32_t fill_keys(cost_kind kind, uint32_t *to, uint32_t index, const qd_rtree_node *node,
                            bool is_last, const qd_descent *descent) {
    __builtin_prefetch(node->children);
    ints best = repeat_int(NO_KEY);
    FOR_EACH_VECTOR(at) {
        ints is_hit;
        const ints costs = (ints)costs_of(kind, node, at, descent, is_last, &is_hit);
        const ints places = lane_numbers() + (int32_t)(index * QD_RTREE_WIDTH + at);
        const ints keys = unless(~is_hit, (costs & ~KEY_PLACE) | places);
        store_ints(to + at, keys);
        best = least_ints(best, keys);
    }
    return fold_least_int(best);
}

OPERATION int32_t open_node(cost_kind kind, frontier *open, uint32_t index,
                            const qd_rtree_node *node, uint32_t level, bool is_last,
                            const qd_descent *descent) {
    open->nodes[index] = node;
    open->levels[index] = level;
    const int32_t key = fill_keys(kind, open->keys[index], index, node, is_last, descent);
    set_best(open, index + 1, index, key);
    return key;
}

OPERATION int32_t key_after(const uint32_t *keys, int32_t key) {
    ints best = repeat_int(NO_KEY);
    FOR_EACH_VECTOR(at) {
        best = least_ints(best, unless(load_ints(keys + at) <= key, load_ints(keys + at)));
    }
    return fold_least_int(best);
}

OPERATION bool is_in_reach(int32_t key, const qd_descent *descent) {
    int32_t limit;
    memcpy(&limit, &descent->limit, sizeof limit);
    return key <= (limit | KEY_PLACE);
}

typedef bool descend_fn(const qd_rtree *tree, uint32_t node, uint32_t level, uint32_t last_level,
                        const qd_descent *descent);

/* Reports the children of the nodes at `last_level`. When the frontier is full, `again` searches a
 * node with a new one. False if told to stop. */
OPERATION bool descend(cost_kind kind, descend_fn *again, const qd_rtree *tree, uint32_t top,
                       uint32_t top_level, uint32_t last_level, const qd_descent *descent) {
    frontier open;
    for (uint32_t at = 0; at < MOST_OPEN; at += LANES) {
        store_ints(open.best + at, repeat_int(NO_KEY));
    }
    int32_t key =
        open_node(kind, &open, 0, &tree->nodes[top], top_level, top_level == last_level, descent);
    for (uint32_t count = 1; is_in_reach(key, descent);) {
        const uint32_t index = (uint32_t)(key & KEY_PLACE) / QD_RTREE_WIDTH;
        const uint32_t *children = open.nodes[index]->children;
        const uint32_t child = children[(uint32_t)key % QD_RTREE_WIDTH];
        const uint32_t level = open.levels[index];
        const int32_t sibling = key_after(open.keys[index], key);
        key = fold_least_int(set_best(&open, count, index, sibling));
        /* The next in line is often wanted too, and is fetched meanwhile. */
        const uint32_t runner_up =
            sibling != NO_KEY ? children[(uint32_t)sibling % QD_RTREE_WIDTH] : child;
        if (level == last_level) {
            if (kind != COST_STRETCH && descent->records != NULL) {
                __builtin_prefetch(&descent->records[child]);
            }
            if (!descent->report(descent->user, child)) {
                return false;
            }
        } else if (count < MOST_OPEN) {
            const int32_t first = open_node(kind, &open, count++, &tree->nodes[child], level - 1,
                                            level - 1 == last_level, descent);
            key = qd_min_i32(key, first);
            if (kind != COST_STRETCH && level == 1) {
                qd_rtree_fetch(&tree->nodes[runner_up]);
            }
        } else if (!again(tree, child, level - 1, last_level, descent)) {
            return false;
        }
    }
    return true;
}

KERNEL bool descend_by_ray(const qd_rtree *tree, uint32_t node, uint32_t level, uint32_t last_level,
                           const qd_descent *descent) {
    return descend(COST_RAY, descend_by_ray, tree, node, level, last_level, descent);
}

KERNEL bool descend_by_distance(const qd_rtree *tree, uint32_t node, uint32_t level,
                                uint32_t last_level, const qd_descent *descent) {
    return descend(COST_DISTANCE, descend_by_distance, tree, node, level, last_level, descent);
}

KERNEL bool descend_by_stretch(const qd_rtree *tree, uint32_t node, uint32_t level,
                               uint32_t last_level, const qd_descent *descent) {
    return descend(COST_STRETCH, descend_by_stretch, tree, node, level, last_level, descent);
}

OPERATION bool is_in_range(const qd_rtree *tree) {
    uint32_t lanes = ALL_LANES;
    FOR_EACH_VECTOR(at) {
        const box_lanes all = load_node(&tree->nodes[tree->root], at);
        const floats furthest =
            greatest(greatest(all.max_x, all.max_y), -least(all.min_x, all.min_y));
        lanes &= at_most(furthest, repeat(QD_DESCENT_RANGE));
    }
    return lanes == ALL_LANES;
}

KERNEL bool descend_ray(const qd_rtree *tree, const qd_descent *descent) {
    if (!is_in_range(tree)) {
        return false;
    }
    descend_by_ray(tree, tree->root, tree->height, 0, descent);
    return true;
}

KERNEL bool descend_nearest(const qd_rtree *tree, const qd_descent *descent) {
    if (!is_in_range(tree)) {
        return false;
    }
    descend_by_distance(tree, tree->root, tree->height, 0, descent);
    return true;
}

static bool take_first(void *chosen, uint32_t node) {
    *(uint32_t *)chosen = node;
    return false;
}

/* Goes straight down through nodes that hold the box, to one that it hardly stretches. That mostly
 * works, and is quicker than finding the best. */
OPERATION uint32_t guess_node(const qd_rtree *tree, const qd_descent *descent, uint32_t level) {
    const qd_box32 box = descent->from;
    /* To overlap a box that is turned inside out is to hold it. */
    const box_lanes held = repeat_box((qd_box32){box.max_x, box.max_y, box.min_x, box.min_y});
    const qd_rtree_node *node = &tree->nodes[tree->root];
    for (uint32_t above = tree->height; above > level + 1; above--) {
        const uint32_t lanes = lanes_overlapping(node, held);
        if (lanes == 0) {
            return QD_RTREE_NONE;
        }
        node = &tree->nodes[node->children[__builtin_ctz(lanes)]];
    }
    uint32_t keys[QD_RTREE_WIDTH];
    const uint32_t lane =
        (uint32_t)fill_keys(COST_STRETCH, keys, 0, node, true, descent) % QD_RTREE_WIDTH;
    const qd_box32 best = qd_rtree_box(node, lane);
    return qd_box32_girth(qd_box32_union(best, box)) <= 1.125F * qd_box32_girth(best)
               ? node->children[lane]
               : QD_RTREE_NONE;
}

KERNEL uint32_t choose_node(const qd_rtree *tree, qd_box32 box, uint32_t level) {
    uint32_t chosen = 0;
    const qd_descent descent = {
        .from = box, .limit = FLT_MAX, .report = take_first, .user = &chosen};
    chosen = guess_node(tree, &descent, level);
    if (chosen == QD_RTREE_NONE) {
        descend_by_stretch(tree, tree->root, tree->height, level + 1, &descent);
    }
    qd_rtree_fetch(&tree->nodes[chosen]);
    return chosen;
}

#endif
