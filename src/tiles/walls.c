/* Merges blocked tiles greedily: from each uncovered one in reading order, the larger of the
 * rectangle that grows across and then down, and the one that grows down and then across. */
#include "base/error.h"
#include "tiles/tilemap.h"

typedef struct coverage {
    const qd_terrain *terrain;
    int32_t *covered_until; /* for each column, the row below its latest rectangle */
} coverage;

/* The rectangle may reach the map's border. */
static bool is_uncovered_wall(const coverage *cover, qd_tile_rect rect) {
    for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
        for (int32_t x = rect.x; x < rect.x + rect.width; x++) {
            const qd_tile tile = {x, y};
            if (!qd_terrain_contains(cover->terrain, tile) || y < cover->covered_until[x] ||
                !qd_terrain_is_blocked(cover->terrain, tile)) {
                return false;
            }
        }
    }
    return true;
}

static qd_tile_rect grown_across(const coverage *cover, qd_tile_rect rect) {
    while (is_uncovered_wall(cover, (qd_tile_rect){rect.x + rect.width, rect.y, 1, rect.height})) {
        rect.width++;
    }
    return rect;
}

static qd_tile_rect grown_down(const coverage *cover, qd_tile_rect rect) {
    while (is_uncovered_wall(cover, (qd_tile_rect){rect.x, rect.y + rect.height, rect.width, 1})) {
        rect.height++;
    }
    return rect;
}

static bool merge_walls(qd_tilemap *map, const coverage *cover) {
    map->walls.count = 0;
    for (int32_t y = 0; y < map->terrain.height; y++) {
        for (int32_t x = 0; x < map->terrain.width; x++) {
            const qd_tile_rect seed = {x, y, 1, 1};
            if (!is_uncovered_wall(cover, seed)) {
                continue;
            }
            const qd_tile_rect wide = grown_down(cover, grown_across(cover, seed));
            const qd_tile_rect tall = grown_across(cover, grown_down(cover, seed));
            const qd_tile_rect wall =
                tall.width * tall.height > wide.width * wide.height ? tall : wide;
            if (!QD_ARRAY_PUSH(&map->memory, &map->walls, wall)) {
                return false;
            }
            for (int32_t column = x; column < x + wall.width; column++) {
                cover->covered_until[column] = y + wall.height;
            }
        }
    }
    return true;
}

qd_status qd_tilemap_walls(qd_tilemap *map, const qd_tile_rect **walls, uint32_t *count,
                           qd_error *error) {
    if (map->walls_revision != map->revision) {
        const coverage cover = {
            &map->terrain, qd_allocate(&map->memory, (size_t)map->terrain.width, sizeof(int32_t))};
        const bool merged = cover.covered_until != NULL && merge_walls(map, &cover);
        qd_free(&map->memory, cover.covered_until);
        if (!merged) {
            return QD_FAIL_MEMORY(error);
        }
        map->walls_revision = map->revision;
    }
    *walls = map->walls.items;
    *count = map->walls.count;
    return QD_OK;
}
