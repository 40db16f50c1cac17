/* From a finished search to its path. */
#include "tiles/searcher.h"
#include "tiles/smooth.h"

#include <math.h>

/* Appends, backward, the tiles after `parent` up to `tile`. Returns the diagonals among them. */
static uint32_t add_leg_backward(qd_tile_array *tiles, qd_tile parent, qd_tile tile) {
    const int32_t across = abs(tile.x - parent.x);
    const int32_t down = abs(tile.y - parent.y);
    const qd_tile sign = QD_STEPS[qd_direction_toward(parent, tile)];
    for (int32_t step = qd_max_i32(across, down); step > 0; step--) {
        tiles->items[tiles->count++] = (qd_tile){parent.x + sign.x * qd_min_i32(step, across),
                                                 parent.y + sign.y * qd_min_i32(step, down)};
    }
    return (uint32_t)qd_min_i32(across, down);
}

static double cost_of(const qd_tilemap *map, const qd_tile_array *tiles) {
    double sums[2] = {0, 0}; /* straight, and diagonal */
    for (uint32_t i = 1; i < tiles->count; i++) {
        const uint32_t direction = qd_direction_toward(tiles->items[i - 1], tiles->items[i]);
        sums[qd_direction_is_diagonal(direction)] += qd_tilemap_cost(map, tiles->items[i]);
    }
    return sums[0] + sums[1] * sqrt(2.0);
}

static void add_waypoints(qd_searcher *searcher) {
    qd_path *path = &searcher->path;
    const qd_tile *points = path->waypoints = searcher->waypoints.items;
    path->waypoint_count = qd_smooth(searcher->terrain, searcher->map->terrain.costs, path->tiles,
                                     path->tile_count, searcher->waypoints.items);
    double length = 0;
    for (uint32_t i = 1; i < path->waypoint_count; i++) {
        const double dx = points[i].x - points[i - 1].x;
        const double dy = points[i].y - points[i - 1].y;
        length += sqrt(dx * dx + dy * dy);
    }
    /* Rounding must not make the same way seem longer. */
    path->smooth_length = qd_min(length, path->length);
}

bool qd_searcher_trace(qd_searcher *searcher) {
    qd_tile_array *tiles = &searcher->tiles;
    const bool has_costs = qd_tilemap_has_costs(searcher->map);
    const uint64_t most =
        has_costs ? searcher->path.expanded
                  : qd_node_cost(searcher->nodes[searcher->goal_cell]) / QD_STRAIGHT_COST + 1;
    if (!QD_ARRAY_RESERVE(&searcher->memory, tiles, most) ||
        (searcher->def.smooth &&
         !QD_ARRAY_RESERVE(&searcher->memory, &searcher->waypoints, most))) {
        return false;
    }
    tiles->count = 0;
    uint32_t diagonals = 0;
    qd_tile tile = searcher->def.goal;
    for (uint32_t cell = searcher->goal_cell; cell != searcher->start_cell;) {
        cell = qd_searcher_parent(searcher, cell);
        const qd_tile parent = qd_terrain_tile(searcher->terrain, cell);
        diagonals += add_leg_backward(tiles, parent, tile);
        tile = parent;
    }
    tiles->items[tiles->count++] = tile;
    for (uint32_t low = 0, high = tiles->count - 1; low < high; low++, high--) {
        const qd_tile swapped = tiles->items[low];
        tiles->items[low] = tiles->items[high];
        tiles->items[high] = swapped;
    }
    searcher->path.state = QD_PATH_FOUND;
    searcher->path.length = (tiles->count - 1 - diagonals) + diagonals * sqrt(2.0);
    searcher->path.cost = has_costs ? cost_of(searcher->map, tiles) : searcher->path.length;
    searcher->path.tiles = tiles->items;
    searcher->path.tile_count = tiles->count;
    if (searcher->def.smooth) {
        add_waypoints(searcher);
    }
    return true;
}
