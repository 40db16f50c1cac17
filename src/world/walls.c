/* The map's blocked tiles as static boxes. */
#include "ecs/storage.h"
#include "tiles/tilemap.h"
#include "world/agents.h"
#include "world/body.h"
#include "world/covered.h"

static qd_status make_walls(qd_world *world, qd_tilemap *map, qd_error *error) {
    const qd_tile_rect *rects;
    uint32_t count;
    QD_TRY(qd_tilemap_walls(map, &rects, &count, error));
    if (!QD_ARRAY_RESERVE(&world->memory, &world->walls, count)) {
        return QD_FAIL_MEMORY(error);
    }
    qd_query_tree_outdate(&world->query_tree);
    while (world->walls.count > 0) {
        qd_entity_destroy_sealed(world->ecs, world->walls.items[--world->walls.count], NULL);
    }
    for (uint32_t i = 0; i < count; i++) {
        const qd_box box = qd_tiles_box(qd_tile_size(&world->def), rects[i]);
        QD_TRY(qd_world_add_wall_body(world, i, box, &world->walls.items[i], error));
        world->walls.count++;
    }
    world->are_walls_stale = false;
    return QD_OK;
}

qd_status qd_walls_refresh(qd_world *world, qd_error *error) {
    if (!world->are_walls_stale) {
        return QD_OK;
    }
    if (world->covered == NULL) {
        return make_walls(world, world->map, error);
    }
    qd_tilemap *whole;
    QD_TRY(qd_covered_leave_out(world, &whole, error));
    const qd_status status = make_walls(world, whole, error);
    qd_tilemap_destroy(whole);
    return status;
}

/* Inside a thick wall, contacts would only pass a body from one box to the next. */
static void evict_bodies(qd_world *world, qd_tile tile) {
    const qd_tile open = qd_terrain_nearest_open(&world->map->terrain, tile);
    const qd_box area =
        qd_tiles_box(qd_tile_size(&world->def), (qd_tile_rect){tile.x, tile.y, 1, 1});
    const qd_vec2 shift =
        qd_multiply(qd_tile_size(&world->def), (qd_vec2){open.x - tile.x, open.y - tile.y});
    for (qd_body_walk walk = {0}; qd_body_walk_next(world, &walk);) {
        for (uint32_t row = 0; walk.slice.role == QD_ROLE_FREE && row < walk.slice.count; row++) {
            if (qd_box_overlaps(area, qd_box_of_point(walk.slice.position[row]))) {
                walk.slice.position[row] = qd_add(walk.slice.position[row], shift);
            }
        }
    }
}

qd_status qd_world_set_blocked(qd_world *world, qd_tile tile, bool blocked, qd_error *error) {
    if (world->map == NULL) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED, "this scene has no tile map to paint walls on");
    }
    if (world->covered != NULL && qd_terrain_contains(&world->map->terrain, tile) &&
        qd_tilemap_is_blocked(world->map, tile)) {
        const bool was_covered = qd_world_is_covered(world, tile);
        const bool is_covered = !blocked && qd_covered_by_body(world, tile);
        if (!qd_covered_set(world, tile, is_covered)) {
            return QD_FAIL_MEMORY(error);
        }
        if (blocked && was_covered) {
            evict_bodies(world, tile);
        }
        blocked |= is_covered;
    }
    if (qd_tilemap_is_blocked(world->map, tile) == blocked) {
        return QD_OK;
    }
    if (world->agents.crowd != NULL) {
        qd_crowd_map_will_change(world->agents.crowd);
    }
    if (qd_tilemap_set_blocked(world->map, tile, blocked)) {
        world->are_walls_stale = true;
        if (blocked) {
            evict_bodies(world, tile);
        }
    }
    if (world->agents.crowd != NULL) {
        qd_crowd_map_did_change(world->agents.crowd);
    }
    return QD_OK;
}
