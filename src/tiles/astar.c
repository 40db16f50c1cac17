/* A*, one neighbourhood at a time. Dijkstra's search is A* with no estimate. */
#include "tiles/searcher.h"

typedef uint64_t estimate_fn(int32_t dx, int32_t dy);

static inline uint64_t no_estimate(int32_t dx, int32_t dy) {
    (void)dx;
    (void)dy;
    return 0;
}

static inline uint64_t step_cost(uint32_t direction) {
    return qd_direction_is_diagonal(direction) ? QD_DIAGONAL_COST : QD_STRAIGHT_COST;
}

static QD_ALWAYS_INLINE uint32_t expand(const qd_searcher *searcher, qd_frontier *frontier,
                                        uint32_t cell, estimate_fn *estimate) {
    const qd_terrain *terrain = searcher->terrain;
    qd_node *here = &searcher->nodes[cell];
    const qd_node node = *here;
    /* Few neighbours improve, and which is hard to predict: compare all eight with no branch. */
    uint32_t improved = 0;
    for (uint32_t direction = 0; direction < QD_DIRECTIONS; direction++) {
        const qd_node offer = qd_node_onward(node, step_cost(direction));
        improved |= (uint32_t)(offer > here[terrain->offsets[direction]]) << direction;
    }
    improved &= terrain->moves[cell];
    improved &= searcher->def.four_neighbours ? QD_STRAIGHT_MOVES : QD_ALL_MOVES;

    const qd_tile tile = qd_terrain_tile(terrain, cell);
    const qd_tile goal = searcher->def.goal;
    for (; improved != 0; improved &= improved - 1) {
        const uint32_t direction = (uint32_t)__builtin_ctz(improved);
        const qd_node offer = qd_node_onward(node, step_cost(direction));
        const qd_tile next = qd_tile_moved(tile, direction, 1);
        here[terrain->offsets[direction]] = offer | direction;
        qd_frontier_push(frontier, qd_node_cost(offer) + estimate(goal.x - next.x, goal.y - next.y),
                         cell + (uint32_t)terrain->offsets[direction]);
    }
    return 1;
}

static inline uint32_t expand_with_costs(const qd_searcher *searcher, qd_frontier *frontier,
                                         uint32_t cell) {
    const qd_terrain *terrain = searcher->terrain;
    const qd_path_def *def = &searcher->def;
    const double *costs = &searcher->map->terrain.costs[cell];
    qd_node *here = &searcher->nodes[cell];
    const double sum = qd_node_sum(*here);
    const qd_node free = (*here & ~(QD_NODE_CLOSED | (QD_DIRECTIONS - 1))) | QD_NODE_COST_MASK;
    qd_node offers[QD_DIRECTIONS];
    uint32_t improved = 0;
    for (uint32_t direction = 0; direction < QD_DIRECTIONS; direction++) {
        const int32_t offset = terrain->offsets[direction];
        const double onward = sum + (double)step_cost(direction) * costs[offset];
        offers[direction] = qd_node_onward(free, qd_sum_pack(onward, QD_NODE_DROPPED_BITS));
        improved |= (uint32_t)(offers[direction] > here[offset]) << direction;
    }
    improved &= terrain->moves[cell] & (def->four_neighbours ? QD_STRAIGHT_MOVES : QD_ALL_MOVES);

    const qd_tile tile = qd_terrain_tile(terrain, cell);
    const double least = def->search == QD_SEARCH_DIJKSTRA ? 0 : searcher->map->terrain.least_cost;
    for (; improved != 0; improved &= improved - 1) {
        const uint32_t direction = (uint32_t)__builtin_ctz(improved);
        const qd_tile next = qd_tile_moved(tile, direction, 1);
        const int32_t dx = def->goal.x - next.x;
        const int32_t dy = def->goal.y - next.y;
        const uint64_t left = def->four_neighbours || def->manhattan ? qd_manhattan_cost(dx, dy)
                                                                     : qd_octile_cost(dx, dy);
        here[terrain->offsets[direction]] = offers[direction] | direction;
        qd_frontier_push(frontier,
                         qd_sum_pack(qd_node_sum(offers[direction]) + least * (double)left,
                                     QD_ESTIMATE_DROPPED_BITS),
                         cell + (uint32_t)terrain->offsets[direction]);
    }
    return 1;
}

static inline uint32_t expand_blind(const qd_searcher *searcher, qd_frontier *frontier,
                                    uint32_t cell) {
    return expand(searcher, frontier, cell, no_estimate);
}

static inline uint32_t expand_manhattan(const qd_searcher *searcher, qd_frontier *frontier,
                                        uint32_t cell) {
    return expand(searcher, frontier, cell, qd_manhattan_cost);
}

static inline uint32_t expand_octile(const qd_searcher *searcher, qd_frontier *frontier,
                                     uint32_t cell) {
    return expand(searcher, frontier, cell, qd_octile_cost);
}

bool qd_astar_advance(qd_searcher *searcher, uint64_t work_limit) {
    if (qd_tilemap_has_costs(searcher->map)) {
        return qd_searcher_advance(searcher, work_limit, expand_with_costs, QD_DIRECTIONS);
    }
    if (searcher->def.search == QD_SEARCH_DIJKSTRA) {
        return qd_searcher_advance(searcher, work_limit, expand_blind, QD_DIRECTIONS);
    }
    if (searcher->def.four_neighbours || searcher->def.manhattan) {
        return qd_searcher_advance(searcher, work_limit, expand_manhattan, QD_DIRECTIONS);
    }
    return qd_searcher_advance(searcher, work_limit, expand_octile, QD_DIRECTIONS);
}
