/* Starting, resuming and finishing a search, whichever kind it is. */
#include "tiles/searcher.h"

#include "base/def.h"

#include <math.h>

enum {
    ROOM_A_SIDE = 16 /* open cells, or tiles of path, for each tile of the map's width and height */
};

qd_status qd_searcher_create(const qd_tilemap *map, const qd_allocator *allocator,
                             qd_searcher **searcher, qd_error *error) {
    *searcher = NULL;
    qd_searcher *made = qd_object_allocate(allocator, sizeof *made);
    if (made == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    made->map = map;
    made->terrain = &map->terrain;
    made->generation = 1;
    made->nodes = qd_allocate(&made->memory, map->terrain.cell_count, sizeof *made->nodes);
    if (made->nodes == NULL) {
        qd_searcher_destroy(made);
        return QD_FAIL_MEMORY(error);
    }
    *searcher = made;
    return QD_OK;
}

void qd_searcher_destroy(qd_searcher *searcher) {
    if (searcher == NULL) {
        return;
    }
    qd_memory *memory = &searcher->memory;
    QD_ARRAY_FREE(memory, &searcher->obstacles);
    QD_ARRAY_FREE(memory, &searcher->frontier.heap);
    QD_ARRAY_FREE(memory, &searcher->frontier.ties);
    QD_ARRAY_FREE(memory, &searcher->tiles);
    qd_terrain_free(&searcher->own_terrain, memory);
    qd_free(memory, searcher->nodes);
    qd_free(memory, searcher->parents);
    qd_object_free(searcher);
}

bool qd_searcher_prepare(qd_searcher *searcher, qd_search search) {
    const qd_terrain *terrain = searcher->terrain;
    qd_memory *memory = &searcher->memory;
    if (search == QD_SEARCH_JPS && searcher->parents == NULL) {
        searcher->parents = qd_allocate(memory, terrain->cell_count, sizeof *searcher->parents);
        if (searcher->parents == NULL) {
            return false;
        }
    }
    const uint32_t room = ROOM_A_SIDE * (uint32_t)(terrain->width + terrain->height);
    return QD_ARRAY_RESERVE(memory, &searcher->frontier.heap, room) &&
           QD_ARRAY_RESERVE(memory, &searcher->frontier.ties, room) &&
           QD_ARRAY_RESERVE(memory, &searcher->tiles, room);
}

static bool prepare_obstacles(qd_searcher *searcher, uint32_t count) {
    const qd_terrain *terrain = searcher->terrain;
    return count == 0 || (QD_ARRAY_RESERVE(&searcher->memory, &searcher->obstacles, count) &&
                          (searcher->own_terrain.moves != NULL ||
                           qd_terrain_allocate(&searcher->own_terrain, &searcher->memory,
                                               terrain->width, terrain->height)));
}

/* Undoing the last search's obstacles spares the next a copy of the whole map. */
static void lift_obstacles(qd_searcher *searcher) {
    for (uint32_t i = 0; i < searcher->obstacles.count; i++) {
        const qd_tile tile = searcher->obstacles.items[i];
        qd_terrain_set(&searcher->own_terrain, tile, qd_tilemap_is_blocked(searcher->map, tile));
    }
    searcher->obstacles.count = 0;
}

static void place_obstacles(qd_searcher *searcher) {
    const qd_tilemap *map = searcher->map;
    searcher->terrain = searcher->obstacles.count > 0 ? &searcher->own_terrain : &map->terrain;
    if (searcher->obstacles.count > 0 && searcher->own_revision != map->revision) {
        qd_terrain_copy(&searcher->own_terrain, &map->terrain);
        searcher->own_revision = map->revision;
    }
    for (uint32_t i = 0; i < searcher->obstacles.count; i++) {
        qd_terrain_set(&searcher->own_terrain, searcher->obstacles.items[i], true);
    }
}

static void restart(qd_searcher *searcher) {
    const qd_path_def *def = &searcher->def;
    place_obstacles(searcher);
    if (++searcher->generation == 0) {
        memset(searcher->nodes, 0, searcher->terrain->cell_count * sizeof *searcher->nodes);
        searcher->generation = 1;
    }
    searcher->revision = searcher->map->revision;
    searcher->start_cell = qd_terrain_cell(searcher->terrain, def->start);
    searcher->goal_cell = qd_terrain_cell(searcher->terrain, def->goal);
    searcher->path = (qd_path){.state = QD_PATH_NONE};
    qd_frontier_clear(&searcher->frontier);
    if (qd_tilemap_connects(searcher->map, def->start, def->goal) &&
        !qd_terrain_is_blocked(searcher->terrain, def->goal)) {
        searcher->nodes[searcher->start_cell] =
            (qd_node)searcher->generation << QD_NODE_GENERATION_SHIFT | QD_NODE_COST_MASK;
        qd_frontier_push(&searcher->frontier, 0, searcher->start_cell);
        searcher->path.state = QD_PATH_SEARCHING;
    }
}

qd_status qd_path_def_check_search(const qd_path_def *def, qd_error *error) {
    if ((uint32_t)def->search > QD_SEARCH_JPS) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "%d is not a qd_search", (int)def->search);
    }
    if (def->search == QD_SEARCH_JPS && def->four_neighbours) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                       "jps needs 8 neighbours; with 4, choose astar or dijkstra");
    }
    if (def->search != QD_SEARCH_ASTAR && def->manhattan) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                       "only astar can be guided by Manhattan distance");
    }
    return QD_OK;
}

qd_status qd_search_check_costs(qd_search search, bool has_costs, qd_error *error) {
    if (search == QD_SEARCH_JPS && has_costs) {
        return QD_FAIL(
            error, QD_ERROR_UNSUPPORTED,
            "jps needs every tile to cost the same; with costs, choose astar or dijkstra");
    }
    return QD_OK;
}

qd_status qd_searcher_begin(qd_searcher *searcher, const qd_path_def *def, qd_error *error) {
    qd_path_def full;
    QD_TRY(qd_def_read(&full, sizeof full, def, "qd_path_def", error));
    QD_TRY(qd_path_def_check_search(&full, error));
    QD_TRY(qd_search_check_costs(full.search, qd_tilemap_has_costs(searcher->map), error));
    QD_TRY(qd_tilemap_check_open(searcher->map, full.start, "start", error));
    QD_TRY(qd_tilemap_check_open(searcher->map, full.goal, "goal", error));
    if (full.obstacles == NULL && full.obstacle_count > 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "the search's %u obstacles are missing",
                       full.obstacle_count);
    }
    if (!prepare_obstacles(searcher, full.obstacle_count) ||
        !qd_searcher_prepare(searcher, full.search)) {
        return QD_FAIL_MEMORY(error);
    }
    lift_obstacles(searcher);
    for (uint32_t i = 0; i < full.obstacle_count; i++) {
        const qd_tile tile = full.obstacles[i];
        if (qd_terrain_contains(searcher->terrain, tile) && !qd_tile_equals(tile, full.start)) {
            searcher->obstacles.items[searcher->obstacles.count++] = tile;
        }
    }
    searcher->def = full;
    searcher->def.obstacles = NULL;
    restart(searcher);
    return QD_OK;
}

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

static bool trace_path(qd_searcher *searcher) {
    qd_tile_array *tiles = &searcher->tiles;
    const bool has_costs = qd_tilemap_has_costs(searcher->map);
    const uint64_t most =
        has_costs ? searcher->path.expanded
                  : qd_node_cost(searcher->nodes[searcher->goal_cell]) / QD_STRAIGHT_COST + 1;
    if (!QD_ARRAY_RESERVE(&searcher->memory, tiles, most)) {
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
    return true;
}

static qd_mark mark_of(const qd_searcher *searcher, uint32_t cell) {
    const qd_node node = searcher->nodes[cell];
    if (node >> QD_NODE_GENERATION_SHIFT != searcher->generation) {
        return QD_MARK_UNSEEN;
    }
    return (node & QD_NODE_CLOSED) != 0 ? QD_MARK_CLOSED : QD_MARK_OPEN;
}

static bool goal_is_closed(const qd_searcher *searcher) {
    return mark_of(searcher, searcher->goal_cell) == QD_MARK_CLOSED;
}

qd_status qd_searcher_run(qd_searcher *searcher, uint64_t budget, qd_error *error) {
    qd_path *path = &searcher->path;
    if (searcher->revision != 0 && searcher->revision != searcher->map->revision) {
        QD_TRY(qd_search_check_costs(searcher->def.search, qd_tilemap_has_costs(searcher->map),
                                     error));
        restart(searcher);
    }
    if (path->state != QD_PATH_SEARCHING) {
        return QD_OK;
    }
    const uint64_t limit = budget < UINT64_MAX - path->work ? path->work + budget : UINT64_MAX;
    const bool jumps = searcher->def.search == QD_SEARCH_JPS;
    if (!goal_is_closed(searcher) &&
        !(jumps ? qd_jps_advance : qd_astar_advance)(searcher, limit)) {
        return QD_FAIL_MEMORY(error);
    }
    if (goal_is_closed(searcher)) {
        return trace_path(searcher) ? QD_OK : QD_FAIL_MEMORY(error);
    }
    path->state = qd_frontier_is_empty(&searcher->frontier) ? QD_PATH_NONE : QD_PATH_SEARCHING;
    return QD_OK;
}

const qd_path *qd_searcher_path(const qd_searcher *searcher) {
    return &searcher->path;
}

qd_mark qd_searcher_mark(const qd_searcher *searcher, qd_tile tile) {
    return qd_terrain_contains(searcher->terrain, tile)
               ? mark_of(searcher, qd_terrain_cell(searcher->terrain, tile))
               : QD_MARK_UNSEEN;
}

void qd_searcher_each_mark(const qd_searcher *searcher, qd_mark_fn *report, void *user) {
    for (uint32_t cell = 0; cell < searcher->terrain->cell_count; cell++) {
        const qd_mark mark = mark_of(searcher, cell);
        if (mark != QD_MARK_UNSEEN) {
            report(user, qd_terrain_tile(searcher->terrain, cell), mark);
        }
    }
}
