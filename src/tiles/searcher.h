/* What the searches share: costs, marks and the loop that takes the next open cell. */
#ifndef QD_TILES_SEARCHER_H
#define QD_TILES_SEARCHER_H

#include "tiles/frontier.h"
#include "tiles/tilemap.h"

#include <stdlib.h>

/* Whole costs make ties exact. Their ratio is within 1.1e-8 of the root of 2: two lengths can be
 * misordered only if they differ by thousands of diagonals and by under 1e-8 of themselves. */
enum {
    QD_STRAIGHT_COST = 5741,
    QD_DIAGONAL_COST = 8119
};

/* A search's mark on a cell. From the top: the search's generation, a closed flag, the complement
 * of the cost so far, and the direction of arrival. So a plain `>` says that a new mark should
 * replace an old one, whether that is dearer or left over from an earlier search. */
typedef uint64_t qd_node;

enum {
    QD_NODE_COST_SHIFT = 3,
    QD_NODE_CLOSED_SHIFT = 47,
    QD_NODE_GENERATION_SHIFT = 48
};

#define QD_NODE_CLOSED ((qd_node)1 << QD_NODE_CLOSED_SHIFT)
#define QD_NODE_COST_MASK (QD_NODE_CLOSED - QD_DIRECTIONS)

static inline uint64_t qd_node_cost(qd_node node) {
    return (~node & QD_NODE_COST_MASK) >> QD_NODE_COST_SHIFT;
}

static inline uint32_t qd_node_direction(qd_node node) {
    return (uint32_t)(node % QD_DIRECTIONS);
}

/* The open mark, with no direction yet, for a cell that costs `more` beyond this one. */
static inline qd_node qd_node_onward(qd_node node, uint64_t more) {
    return (node & ~(QD_NODE_CLOSED | (QD_DIRECTIONS - 1))) - (more << QD_NODE_COST_SHIFT);
}

/* On a map with costs, sums are not whole. A node or an estimate then holds a float of its own
 * width, with 6 bits of exponent, which sorts as a whole number does. It starts at 1, and so does
 * the sum at the start tile. Costs such as 3 and 1.5 still add up exactly. */
enum {
    QD_NODE_DROPPED_BITS = 14,    /* of a double's 52, leaving 38 */
    QD_ESTIMATE_DROPPED_BITS = 20 /* leaving 32 */
};

#define QD_BITS_OF_ONE UINT64_C(0x3ff0000000000000)

static inline uint64_t qd_sum_pack(double sum, uint32_t dropped_bits) {
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    return (bits - QD_BITS_OF_ONE + ((uint64_t)1 << (dropped_bits - 1))) >> dropped_bits;
}

static inline double qd_node_sum(qd_node node) {
    const uint64_t bits = (qd_node_cost(node) << QD_NODE_DROPPED_BITS) + QD_BITS_OF_ONE;
    double sum;
    memcpy(&sum, &bits, sizeof sum);
    return sum;
}

typedef QD_ARRAY(qd_tile) qd_tile_array;

struct qd_searcher {
    qd_memory memory;
    const qd_tilemap *map;
    uint64_t revision; /* of the map, that the search holds for */
    qd_path_def def;   /* its obstacles are the array below, and its goal is the tile aimed at */
    qd_tile asked_goal;
    bool trusts_ends; /* does not ask whether the map connects them */
    qd_tile_array obstacles;
    const qd_terrain *terrain; /* the map's, or `own_terrain` for obstacles or a wide unit */
    qd_terrain own_terrain;
    qd_regions *own_regions; /* NULL until a search needs them */
    uint64_t own_revision;   /* of the map; 0 if `own_terrain` must be made anew */
    uint32_t own_unit;
    const qd_distances *distances; /* from landmarks; NULL if they do not guide this search */
    qd_node *nodes;                /* by cell */
    uint32_t *parents;             /* by cell, for jump points, whose parent is not next door */
    uint16_t generation;
    uint32_t start_cell, goal_cell;
    qd_frontier frontier;
    qd_tile least_scan, most_scan; /* a box round the tiles that jumps have scanned from */
    qd_tile_array tiles, waypoints;
    qd_path path;
};

static inline uint32_t qd_step_cost(uint32_t direction) {
    return qd_direction_is_diagonal(direction) ? QD_DIAGONAL_COST : QD_STRAIGHT_COST;
}

/* The cost of the shortest way over an empty map. */
static inline uint64_t qd_octile_cost(int32_t dx, int32_t dy) {
    const int32_t longer = qd_max_i32(abs(dx), abs(dy));
    const int32_t shorter = qd_min_i32(abs(dx), abs(dy));
    return (uint32_t)(longer * QD_STRAIGHT_COST + shorter * (QD_DIAGONAL_COST - QD_STRAIGHT_COST));
}

static inline uint64_t qd_manhattan_cost(int32_t dx, int32_t dy) {
    return (uint64_t)(abs(dx) + abs(dy)) * QD_STRAIGHT_COST;
}

/* The guess at what is left from a tile, as if each cost 1. */
static inline uint64_t qd_searcher_estimate(const qd_searcher *searcher, qd_tile tile,
                                            uint32_t cell) {
    const qd_path_def *def = &searcher->def;
    const int32_t dx = def->goal.x - tile.x;
    const int32_t dy = def->goal.y - tile.y;
    if (def->search == QD_SEARCH_DIJKSTRA) {
        return 0;
    }
    const uint64_t direct =
        def->four_neighbours || def->manhattan ? qd_manhattan_cost(dx, dy) : qd_octile_cost(dx, dy);
    if (searcher->distances == NULL) {
        return direct;
    }
    const uint64_t bound =
        qd_distances_bound(&searcher->distances[cell], &searcher->distances[searcher->goal_cell]);
    return bound > direct ? bound : direct;
}

static inline qd_mark qd_searcher_cell_mark(const qd_searcher *searcher, uint32_t cell) {
    const qd_node node = searcher->nodes[cell];
    if (node >> QD_NODE_GENERATION_SHIFT != searcher->generation) {
        return QD_MARK_UNSEEN;
    }
    return (node & QD_NODE_CLOSED) != 0 ? QD_MARK_CLOSED : QD_MARK_OPEN;
}

/* Where the way to a cell came from: by diagonals from there, and then straight. */
static inline uint32_t qd_searcher_parent(const qd_searcher *searcher, uint32_t cell) {
    if (searcher->def.search == QD_SEARCH_JPS) {
        return searcher->parents[cell];
    }
    return cell - (uint32_t)searcher->terrain->offsets[qd_node_direction(searcher->nodes[cell])];
}

/* Opens a closed cell's successors and returns the work that took. */
typedef uint32_t qd_expand_fn(qd_searcher *searcher, uint32_t cell);

/* Expands cells until the goal is closed, none is open, or the work has reached `work_limit`.
 * False if memory ran out. Inlined, so that each search gets a loop of its own. */
static QD_ALWAYS_INLINE bool qd_searcher_advance(qd_searcher *searcher, uint64_t work_limit,
                                                 qd_expand_fn *expand, uint32_t most_successors) {
    qd_node *nodes = searcher->nodes;
    qd_frontier *frontier = &searcher->frontier;
    while (searcher->path.work < work_limit && !qd_frontier_is_empty(frontier)) {
        if (!qd_frontier_reserve(frontier, &searcher->memory, most_successors)) {
            return false;
        }
        const uint32_t cell = qd_frontier_pop(frontier);
        if ((nodes[cell] & QD_NODE_CLOSED) != 0) {
            continue; /* it was opened again more cheaply, and that entry came first */
        }
        nodes[cell] |= QD_NODE_CLOSED;
        searcher->path.expanded++;
        if (cell == searcher->goal_cell) {
            searcher->path.work++;
            break;
        }
        searcher->path.work += expand(searcher, cell);
    }
    return true;
}

/* qd_searcher_advance for A* and Dijkstra's search, and for jump points. */
bool qd_astar_advance(qd_searcher *searcher, uint64_t work_limit);
bool qd_jps_advance(qd_searcher *searcher, uint64_t work_limit);

/* Fills in the path, once the goal is closed. False if memory ran out. */
bool qd_searcher_trace(qd_searcher *searcher);

/* Whether the search would stand just where it does had it begun on the map as it is now, given
 * that its ends are still connected. If so, it takes that map for its own. */
bool qd_searcher_keep_up(qd_searcher *searcher);

/* Refuses a search that cannot be done with this map's costs. */
qd_status qd_search_check_costs(qd_search search, bool has_costs, qd_error *error);

/* Gets now the memory that searches of this kind need, but for unusually long ones. */
bool qd_searcher_prepare(qd_searcher *searcher, qd_search search);

#endif
