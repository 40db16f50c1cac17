/* A*, one neighbourhood at a time. Dijkstra's search is A* with no estimate. */
#include "tiles/searcher.h"

typedef uint64_t estimate_fn(const qd_searcher *searcher, qd_tile tile, uint32_t cell);

static inline uint64_t no_estimate(const qd_searcher *searcher, qd_tile tile, uint32_t cell) {
    (void)searcher;
    (void)tile;
    (void)cell;
    return 0;
}

static inline uint64_t manhattan(const qd_searcher *searcher, qd_tile tile, uint32_t cell) {
    (void)cell;
    return qd_manhattan_cost(searcher->def.goal.x - tile.x, searcher->def.goal.y - tile.y);
}

static inline uint64_t octile(const qd_searcher *searcher, qd_tile tile, uint32_t cell) {
    (void)cell;
    return qd_octile_cost(searcher->def.goal.x - tile.x, searcher->def.goal.y - tile.y);
}

/* The mark for a neighbour. With costs, `costs` points at this cell's. */
static QD_ALWAYS_INLINE qd_node offer_from(qd_node node, uint32_t direction, bool has_costs,
                                           const double *costs, int32_t offset) {
    if (!has_costs) {
        return qd_node_onward(node, qd_step_cost(direction));
    }
    const double sum = qd_node_sum(node) + qd_step_cost(direction) * costs[offset];
    return qd_node_onward(node | QD_NODE_COST_MASK, qd_sum_pack(sum, QD_NODE_DROPPED_BITS));
}

static QD_ALWAYS_INLINE uint32_t expand(qd_searcher *searcher, uint32_t cell, estimate_fn *estimate,
                                        bool has_costs) {
    const qd_terrain *terrain = searcher->terrain;
    const double *costs = has_costs ? &searcher->map->terrain.costs[cell] : NULL;
    qd_node *here = &searcher->nodes[cell];
    const qd_node node = *here;
    /* Few neighbours improve, and which is hard to predict: compare all eight with no branch. */
    uint32_t improved = 0;
    for (uint32_t direction = 0; direction < QD_DIRECTIONS; direction++) {
        const int32_t offset = terrain->offsets[direction];
        improved |= (uint32_t)(offer_from(node, direction, has_costs, costs, offset) > here[offset])
                    << direction;
    }
    improved &= terrain->moves[cell];
    improved &= searcher->def.four_neighbours ? QD_STRAIGHT_MOVES : QD_ALL_MOVES;

    const qd_tile tile = qd_terrain_tile(terrain, cell);
    for (; improved != 0; improved &= improved - 1) {
        const uint32_t direction = (uint32_t)__builtin_ctz(improved);
        const int32_t offset = terrain->offsets[direction];
        const uint32_t next = cell + (uint32_t)offset;
        const qd_node offer = offer_from(node, direction, has_costs, costs, offset);
        const uint64_t left = estimate(searcher, qd_tile_moved(tile, direction, 1), next);
        const uint64_t whole =
            has_costs ? qd_sum_pack(qd_node_sum(offer) +
                                        searcher->map->terrain.least_cost * (uint32_t)left,
                                    QD_ESTIMATE_DROPPED_BITS)
                      : qd_node_cost(offer) + left;
        here[offset] = offer | direction;
        qd_frontier_push(&searcher->frontier, whole, next);
    }
    return 1;
}

static inline uint32_t expand_blind(qd_searcher *searcher, uint32_t cell) {
    return expand(searcher, cell, no_estimate, false);
}

static inline uint32_t expand_manhattan(qd_searcher *searcher, uint32_t cell) {
    return expand(searcher, cell, manhattan, false);
}

static inline uint32_t expand_octile(qd_searcher *searcher, uint32_t cell) {
    return expand(searcher, cell, octile, false);
}

static inline uint32_t expand_by_landmarks(qd_searcher *searcher, uint32_t cell) {
    return expand(searcher, cell, qd_searcher_estimate, false);
}

static inline uint32_t expand_with_costs(qd_searcher *searcher, uint32_t cell) {
    return expand(searcher, cell, qd_searcher_estimate, true);
}

bool qd_astar_advance(qd_searcher *searcher, uint64_t work_limit) {
    if (qd_tilemap_has_costs(searcher->map)) {
        return qd_searcher_advance(searcher, work_limit, expand_with_costs, QD_DIRECTIONS);
    }
    if (searcher->def.landmarks) {
        return qd_searcher_advance(searcher, work_limit, expand_by_landmarks, QD_DIRECTIONS);
    }
    if (searcher->def.search == QD_SEARCH_DIJKSTRA) {
        return qd_searcher_advance(searcher, work_limit, expand_blind, QD_DIRECTIONS);
    }
    if (searcher->def.four_neighbours || searcher->def.manhattan) {
        return qd_searcher_advance(searcher, work_limit, expand_manhattan, QD_DIRECTIONS);
    }
    return qd_searcher_advance(searcher, work_limit, expand_octile, QD_DIRECTIONS);
}
