#include "tiles/tilemap.h"

#include "base/error.h"
#include "base/number.h"

qd_status qd_tilemap_check_size(int64_t width, int64_t height, qd_error *error) {
    if (width < 1 || height < 1) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "a map of %lld by %lld has no tiles; each side must be at least 1",
                       (long long)width, (long long)height);
    }
    if (width > QD_MAX_MAP_SIDE || height > QD_MAX_MAP_SIDE || width * height > QD_MAX_MAP_TILES) {
        return QD_FAIL(error, QD_ERROR_LIMIT,
                       "a map of %lld by %lld is too large; the limit is %s tiles a side and %s "
                       "in all",
                       (long long)width, (long long)height, qd_number_grouped(QD_MAX_MAP_SIDE).text,
                       qd_number_grouped(QD_MAX_MAP_TILES).text);
    }
    return QD_OK;
}

qd_status qd_tilemap_check_inside(const qd_tilemap *map, qd_tile tile, const char *role,
                                  qd_error *error) {
    if (!qd_terrain_contains(&map->terrain, tile)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the %s %d,%d is off the map; x goes from 0 to %d and y from 0 to %d", role,
                       tile.x, tile.y, map->terrain.width - 1, map->terrain.height - 1);
    }
    return QD_OK;
}

qd_status qd_tilemap_check_open(const qd_tilemap *map, qd_tile tile, const char *role,
                                qd_error *error) {
    QD_TRY(qd_tilemap_check_inside(map, tile, role, error));
    if (qd_terrain_is_blocked(&map->terrain, tile)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the %s %d,%d is inside a wall; choose an open tile", role, tile.x, tile.y);
    }
    return QD_OK;
}

qd_status qd_tilemap_check_fit(const qd_tilemap *map, qd_tile end, uint32_t unit, const char *role,
                               qd_error *error) {
    QD_TRY(qd_tilemap_check_open(map, end, role, error));
    for (qd_tile tile = end; (uint32_t)(tile.y - end.y) < unit; tile.y++) {
        for (tile.x = end.x; (uint32_t)(tile.x - end.x) < unit; tile.x++) {
            if (qd_tilemap_is_blocked(map, tile)) {
                return QD_FAIL(error, QD_ERROR_ARGUMENT,
                               "a unit of %u by %u does not fit with its top left on the %s %d,%d: "
                               "tile %d,%d is %s",
                               unit, unit, role, end.x, end.y, tile.x, tile.y,
                               qd_terrain_contains(&map->terrain, tile) ? "a wall" : "off the map");
            }
        }
    }
    return QD_OK;
}

/* Leaves the tiles unset. */
static qd_status allocate_map(int32_t width, int32_t height, const qd_allocator *allocator,
                              qd_tilemap **map, qd_error *error) {
    *map = NULL;
    QD_TRY(qd_tilemap_check_size(width, height, error));
    qd_tilemap *made = qd_object_allocate(allocator, sizeof *made);
    if (made != NULL && qd_terrain_allocate(&made->terrain, &made->memory, width, height)) {
        made->regions = qd_regions_create(&made->memory, &made->terrain);
        made->landmarks = qd_landmarks_create(&made->memory);
    }
    if (made == NULL || made->regions == NULL || made->landmarks == NULL) {
        qd_tilemap_destroy(made);
        return QD_FAIL_MEMORY(error);
    }
    made->revision = 1;
    *map = made;
    return QD_OK;
}

qd_status qd_tilemap_create(int32_t width, int32_t height, const uint8_t *blocked,
                            const qd_allocator *allocator, qd_tilemap **map, qd_error *error) {
    QD_TRY(allocate_map(width, height, allocator, map, error));
    qd_terrain_fill(&(*map)->terrain, blocked);
    return QD_OK;
}

qd_status qd_tilemap_copy(const qd_tilemap *map, const qd_allocator *allocator, qd_tilemap **copy,
                          qd_error *error) {
    QD_TRY(allocate_map(map->terrain.width, map->terrain.height, allocator, copy, error));
    qd_terrain_copy(&(*copy)->terrain, &map->terrain);
    if (qd_tilemap_has_costs(map)) {
        if (!qd_costs_reserve(*copy)) {
            qd_tilemap_destroy(*copy);
            *copy = NULL;
            return QD_FAIL_MEMORY(error);
        }
        memcpy((*copy)->costs.cells, map->costs.cells, map->terrain.cell_count * sizeof(double));
        qd_costs_recount(*copy);
    }
    return QD_OK;
}

void qd_tilemap_destroy(qd_tilemap *map) {
    if (map != NULL) {
        QD_ARRAY_FREE(&map->memory, &map->walls);
        qd_free(&map->memory, map->costs.cells);
        qd_landmarks_destroy(map->landmarks);
        qd_regions_destroy(map->regions, &map->memory);
        qd_terrain_free(&map->terrain, &map->memory);
        qd_object_free(map);
    }
}

int32_t qd_tilemap_width(const qd_tilemap *map) {
    return map->terrain.width;
}

int32_t qd_tilemap_height(const qd_tilemap *map) {
    return map->terrain.height;
}

bool qd_tilemap_is_blocked(const qd_tilemap *map, qd_tile tile) {
    return !qd_terrain_contains(&map->terrain, tile) || qd_terrain_is_blocked(&map->terrain, tile);
}

void qd_tilemap_note_change(qd_tilemap *map, const qd_tile *tile) {
    map->revision++;
    map->changes[map->revision % QD_CHANGES_KEPT] =
        tile != NULL ? (qd_map_change){map->revision, *tile} : (qd_map_change){0};
    qd_landmarks_outdate(map->landmarks);
}

bool qd_tilemap_set_blocked(qd_tilemap *map, qd_tile tile, bool blocked) {
    if (!qd_terrain_contains(&map->terrain, tile) ||
        qd_terrain_is_blocked(&map->terrain, tile) == blocked) {
        return false;
    }
    qd_terrain_set(&map->terrain, tile, blocked);
    qd_regions_note_change(map->regions, &map->terrain, tile);
    const double least_cost = map->terrain.least_cost;
    qd_costs_note_wall(map, tile);
    qd_tilemap_note_change(map, map->terrain.least_cost == least_cost ? &tile : NULL);
    return true;
}

bool qd_tilemap_connects(const qd_tilemap *map, qd_tile a, qd_tile b) {
    return !qd_tilemap_is_blocked(map, a) && !qd_tilemap_is_blocked(map, b) &&
           qd_regions_label(map->regions, &map->terrain, a) ==
               qd_regions_label(map->regions, &map->terrain, b);
}
