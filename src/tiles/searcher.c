/* Starting and resuming a search, whichever kind it is. */
#include "tiles/searcher.h"

#include "base/def.h"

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
    QD_ARRAY_FREE(memory, &searcher->waypoints);
    qd_regions_destroy(searcher->own_regions, memory);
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

/* The map's regions can rule a path out, but know nothing of a unit's size or of obstacles. */
static bool needs_own_regions(const qd_path_def *def) {
    return def->unit > 1 || (def->nearest && def->obstacle_count > 0);
}

static bool prepare_own_terrain(qd_searcher *searcher, const qd_path_def *def) {
    const qd_terrain *terrain = &searcher->map->terrain;
    qd_memory *memory = &searcher->memory;
    if (needs_own_regions(def) && searcher->own_regions == NULL) {
        searcher->own_regions = qd_regions_create(memory, terrain);
        if (searcher->own_regions == NULL) {
            return false;
        }
    }
    return (def->obstacle_count == 0 && def->unit == 1) ||
           (QD_ARRAY_RESERVE(memory, &searcher->obstacles, def->obstacle_count) &&
            (searcher->own_terrain.moves != NULL ||
             qd_terrain_allocate(&searcher->own_terrain, memory, terrain->width, terrain->height)));
}

/* Undoing the last search's obstacles spares the next a copy of the whole map. */
static void lift_obstacles(qd_searcher *searcher) {
    for (uint32_t i = 0; i < searcher->obstacles.count; i++) {
        const qd_tile tile = searcher->obstacles.items[i];
        qd_terrain_set(&searcher->own_terrain, tile, qd_tilemap_is_blocked(searcher->map, tile));
    }
    if (searcher->obstacles.count > 0 && searcher->own_unit > 1) {
        searcher->own_revision = 0;
    }
    searcher->obstacles.count = 0;
}

static void choose_terrain(qd_searcher *searcher) {
    const qd_tilemap *map = searcher->map;
    const uint32_t unit = searcher->def.unit;
    const bool has_obstacles = searcher->obstacles.count > 0;
    qd_terrain *own = &searcher->own_terrain;
    searcher->terrain = has_obstacles || unit > 1 ? own : &map->terrain;
    const bool is_fresh = searcher->own_revision == map->revision && searcher->own_unit == unit;
    if (!has_obstacles && (unit == 1 || is_fresh)) {
        return;
    }
    if (!is_fresh || unit > 1) {
        qd_terrain_copy(own, &map->terrain);
    }
    for (uint32_t i = 0; i < searcher->obstacles.count; i++) {
        qd_terrain_set(own, searcher->obstacles.items[i], true);
    }
    if (unit > 1) {
        qd_terrain_fit_unit(own, own, (int32_t)unit);
    }
    searcher->own_revision = map->revision;
    searcher->own_unit = unit;
    if (searcher->own_regions != NULL) {
        qd_regions_outdate(searcher->own_regions);
    }
}

/* Settles the terrain and the goal, for the map as it is. False if there is plainly no path. */
static bool aim(qd_searcher *searcher) {
    choose_terrain(searcher);
    const qd_tilemap *map = searcher->map;
    qd_path_def *def = &searcher->def;
    const bool is_own = needs_own_regions(def);
    qd_regions *regions = is_own ? searcher->own_regions : map->regions;
    const qd_terrain *terrain = is_own ? searcher->terrain : &map->terrain;
    searcher->revision = map->revision;
    def->goal = searcher->asked_goal;
    if (qd_terrain_is_blocked(searcher->terrain, def->start)) {
        return false;
    }
    if (def->nearest) {
        def->goal = qd_regions_nearest(regions, terrain, def->start, def->goal);
    }
    return !qd_terrain_is_blocked(searcher->terrain, def->goal) &&
           (searcher->trusts_ends || qd_regions_label(regions, terrain, def->start) ==
                                         qd_regions_label(regions, terrain, def->goal));
}

static void restart(qd_searcher *searcher, bool may_have_path) {
    const qd_path_def *def = &searcher->def;
    if (++searcher->generation == 0) {
        memset(searcher->nodes, 0, searcher->terrain->cell_count * sizeof *searcher->nodes);
        searcher->generation = 1;
    }
    searcher->start_cell = qd_terrain_cell(searcher->terrain, def->start);
    searcher->goal_cell = qd_terrain_cell(searcher->terrain, def->goal);
    searcher->least_scan = searcher->most_scan = def->start;
    searcher->path = (qd_path){.state = QD_PATH_NONE};
    qd_frontier_clear(&searcher->frontier);
    if (may_have_path) {
        searcher->nodes[searcher->start_cell] =
            (qd_node)searcher->generation << QD_NODE_GENERATION_SHIFT | QD_NODE_COST_MASK;
        qd_frontier_push(&searcher->frontier, 0, searcher->start_cell);
        searcher->path.state = QD_PATH_SEARCHING;
    }
}

static bool is_within(qd_tile tile, qd_tile least, qd_tile most) {
    return tile.x >= least.x && tile.x <= most.x && tile.y >= least.y && tile.y <= most.y;
}

/* A* has read only the neighbourhoods of closed tiles. A jump scans along a row or a column, any
 * distance, and reads those on each side; and it reads the neighbourhood of the tile behind. */
static bool has_read(const qd_searcher *searcher, qd_tile tile) {
    const qd_path_def *def = &searcher->def;
    const qd_tile least = qd_tile_moved(tile, QD_NORTH_WEST, (int32_t)def->unit);
    const qd_tile most = qd_tile_moved(tile, QD_SOUTH_EAST, 1);
    if (is_within(def->start, least, most) || is_within(def->goal, least, most)) {
        return true;
    }
    if (def->search == QD_SEARCH_JPS) {
        return (least.x - 1 <= searcher->most_scan.x && most.x + 1 >= searcher->least_scan.x) ||
               (least.y - 1 <= searcher->most_scan.y && most.y + 1 >= searcher->least_scan.y);
    }
    for (qd_tile near = least; near.y <= most.y; near.y++) {
        for (near.x = least.x; near.x <= most.x; near.x++) {
            if (qd_searcher_mark(searcher, near) == QD_MARK_CLOSED) {
                return true;
            }
        }
    }
    return false;
}

/* Any change may move the landmarks, and so the estimates. */
bool qd_searcher_keep_up(qd_searcher *searcher) {
    const qd_tilemap *map = searcher->map;
    for (uint64_t revision = searcher->revision + 1; revision <= map->revision; revision++) {
        const qd_map_change *change = &map->changes[revision % QD_CHANGES_KEPT];
        if (searcher->def.landmarks || change->revision != revision ||
            has_read(searcher, change->tile)) {
            return false;
        }
    }
    searcher->revision = map->revision;
    return true;
}

/* What the search needs of the map as it is. If it fails, the searcher is as it was. */
static qd_status consult_map(qd_searcher *searcher, const qd_path_def *def, qd_error *error) {
    const qd_tilemap *map = searcher->map;
    QD_TRY(qd_search_check_costs(def->search, qd_tilemap_has_costs(map), error));
    const qd_distances *distances =
        def->landmarks ? qd_landmarks_distances(map->landmarks, &map->terrain, def->four_neighbours)
                       : NULL;
    if (def->landmarks && distances == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    searcher->distances = distances;
    return QD_OK;
}

static qd_status follow_map(qd_searcher *searcher, qd_error *error) {
    QD_TRY(consult_map(searcher, &searcher->def, error));
    const qd_path before = searcher->path;
    const qd_tile goal = searcher->def.goal;
    const bool is_kept = before.state != QD_PATH_NONE && qd_searcher_keep_up(searcher);
    const bool may_have_path = aim(searcher);
    if (is_kept && may_have_path && qd_tile_equals(goal, searcher->def.goal)) {
        /* A path that was found is traced again, since its runs may cross what has changed. */
        searcher->path = (qd_path){QD_PATH_SEARCHING, before.expanded, .work = before.work};
    } else {
        restart(searcher, may_have_path);
    }
    return QD_OK;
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
    if (QD_DEF_HAS(def, landmarks) && def->landmarks &&
        (def->search != QD_SEARCH_ASTAR || def->manhattan)) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED, "%s",
                       def->manhattan ? "choose Manhattan distance or landmarks, not both"
                                      : "only astar can be guided by landmarks");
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
    const qd_tilemap *map = searcher->map;
    qd_path_def full;
    QD_TRY(qd_def_read(&full, sizeof full, def, "qd_path_def", error));
    full.unit = qd_max_u32(full.unit, 1);
    QD_TRY(qd_path_def_check_search(&full, error));
    QD_TRY(qd_tilemap_check_fit(map, full.start, full.unit, "start", error));
    QD_TRY(full.nearest ? qd_tilemap_check_inside(map, full.goal, "goal", error)
                        : qd_tilemap_check_fit(map, full.goal, full.unit, "goal", error));
    if (full.obstacles == NULL && full.obstacle_count > 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "the search's %u obstacles are missing",
                       full.obstacle_count);
    }
    if (!prepare_own_terrain(searcher, &full) || !qd_searcher_prepare(searcher, full.search)) {
        return QD_FAIL_MEMORY(error);
    }
    QD_TRY(consult_map(searcher, &full, error));
    lift_obstacles(searcher);
    const qd_tile corner = qd_tile_moved(full.start, QD_SOUTH_EAST, (int32_t)full.unit - 1);
    for (uint32_t i = 0; i < full.obstacle_count; i++) {
        const qd_tile tile = full.obstacles[i];
        if (qd_terrain_contains(&map->terrain, tile) && !is_within(tile, full.start, corner)) {
            searcher->obstacles.items[searcher->obstacles.count++] = tile;
        }
    }
    searcher->def = full;
    searcher->def.obstacles = NULL;
    searcher->def.obstacle_count = searcher->obstacles.count;
    searcher->asked_goal = full.goal;
    restart(searcher, aim(searcher));
    return QD_OK;
}

static bool goal_is_closed(const qd_searcher *searcher) {
    return qd_searcher_cell_mark(searcher, searcher->goal_cell) == QD_MARK_CLOSED;
}

qd_status qd_searcher_run(qd_searcher *searcher, uint64_t budget, qd_error *error) {
    qd_path *path = &searcher->path;
    if (searcher->revision != 0 && searcher->revision != searcher->map->revision) {
        QD_TRY(follow_map(searcher, error));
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
        return qd_searcher_trace(searcher) ? QD_OK : QD_FAIL_MEMORY(error);
    }
    path->state = qd_frontier_is_empty(&searcher->frontier) ? QD_PATH_NONE : QD_PATH_SEARCHING;
    return QD_OK;
}

const qd_path *qd_searcher_path(const qd_searcher *searcher) {
    return &searcher->path;
}

qd_mark qd_searcher_mark(const qd_searcher *searcher, qd_tile tile) {
    return qd_terrain_contains(searcher->terrain, tile)
               ? qd_searcher_cell_mark(searcher, qd_terrain_cell(searcher->terrain, tile))
               : QD_MARK_UNSEEN;
}

void qd_searcher_each_mark(const qd_searcher *searcher, qd_mark_fn *report, void *user) {
    for (uint32_t cell = 0; cell < searcher->terrain->cell_count; cell++) {
        const qd_mark mark = qd_searcher_cell_mark(searcher, cell);
        if (mark != QD_MARK_UNSEEN) {
            report(user, qd_terrain_tile(searcher->terrain, cell), mark);
        }
    }
}
