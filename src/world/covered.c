#include "world/covered.h"

#include "base/error.h"
#include "geom/outline.h"

#include <limits.h>
#include <string.h>

static size_t place_of(const qd_world *world, qd_tile tile) {
    return (size_t)tile.y * (size_t)qd_tilemap_width(world->map) + (size_t)tile.x;
}

static size_t tile_count(const qd_world *world) {
    return place_of(world, (qd_tile){0, qd_tilemap_height(world->map)});
}

void qd_covered_hold(qd_covered **holder, qd_covered *covered) {
    qd_covered *old = *holder;
    *holder = covered;
    if (covered != NULL) {
        atomic_fetch_add(&covered->holders, 1);
    }
    if (old != NULL && atomic_fetch_sub(&old->holders, 1) == 1) {
        qd_object_free(old);
    }
}

bool qd_world_has_map_shapes(const qd_world *world) {
    return world->covered != NULL;
}

bool qd_world_is_covered(const qd_world *world, qd_tile tile) {
    if (world->covered == NULL) {
        return false;
    }
    const size_t place = place_of(world, tile);
    return (world->covered->bits[place / CHAR_BIT] >> place % CHAR_BIT & 1) != 0;
}

/* Gives the world a set that no snapshot holds. */
static bool own_set(qd_world *world) {
    if (world->covered != NULL && atomic_load(&world->covered->holders) == 1) {
        return true;
    }
    const size_t size = tile_count(world) / CHAR_BIT + 1;
    qd_covered *copy = qd_object_allocate(&world->def.allocator, sizeof *copy + size);
    if (copy == NULL) {
        return false;
    }
    if (world->covered != NULL) {
        memcpy(copy->bits, world->covered->bits, size);
    }
    qd_covered_hold(&world->covered, copy);
    return true;
}

bool qd_covered_set(qd_world *world, qd_tile tile, bool is_covered) {
    if (qd_world_is_covered(world, tile) == is_covered) {
        return true;
    }
    if (!own_set(world)) {
        return false;
    }
    const size_t place = place_of(world, tile);
    world->covered->bits[place / CHAR_BIT] ^= (uint8_t)(1U << place % CHAR_BIT);
    world->are_walls_stale = true;
    return true;
}

qd_status qd_world_keep_walls(qd_world *world, const qd_tilemap *walls, qd_error *error) {
    bool has_room = own_set(world);
    for (qd_tile tile = {0, 0}; has_room && tile.y < qd_tilemap_height(walls); tile.y++) {
        for (tile.x = 0; has_room && tile.x < qd_tilemap_width(walls); tile.x++) {
            has_room = qd_covered_set(world, tile,
                                      qd_tilemap_is_blocked(world->map, tile) &&
                                          !qd_tilemap_is_blocked(walls, tile));
        }
    }
    return has_room ? QD_OK : QD_FAIL_MEMORY(error);
}

qd_status qd_covered_leave_out(qd_world *world, qd_tilemap **walls, qd_error *error) {
    const int32_t width = qd_tilemap_width(world->map);
    const int32_t height = qd_tilemap_height(world->map);
    uint8_t *cells = qd_allocate(&world->memory, tile_count(world), 1);
    if (cells == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    for (qd_tile tile = {0, 0}; tile.y < height; tile.y++) {
        for (tile.x = 0; tile.x < width; tile.x++) {
            cells[place_of(world, tile)] =
                qd_tilemap_is_blocked(world->map, tile) && !qd_world_is_covered(world, tile);
        }
    }
    const qd_status status =
        qd_tilemap_create(width, height, cells, &world->def.allocator, walls, error);
    qd_free(&world->memory, cells);
    return status;
}

static bool note_segment(void *is_met, uint32_t segment, qd_vec2 from, qd_vec2 to) {
    (void)segment, (void)from, (void)to;
    *(bool *)is_met = true;
    return false;
}

static bool overlaps(const qd_world *world, const qd_body_walk *walk, uint32_t row, qd_box box) {
    const qd_body_slice *slice = &walk->slice;
    if (!qd_box_overlaps(box, qd_box_around(slice->position[row], slice->half[row]))) {
        return false;
    }
    if (slice->polyline != NULL) {
        bool is_met = false;
        qd_polyline_query_box(slice->polyline[row], box, note_segment, &is_met);
        return is_met;
    }
    if (slice->shape[row] == QD_SHAPE_CIRCLE) {
        return qd_box_distance_squared(box, slice->position[row]) <=
               slice->half[row].x * slice->half[row].x;
    }
    qd_vec2 points[QD_MAX_OUTLINE];
    const uint32_t count = qd_world_body_outline(world, qd_slice_entity(&walk->table, row), points);
    return qd_outline_overlaps_box(points, count, box);
}

bool qd_covered_by_body(const qd_world *world, qd_tile tile) {
    const qd_vec2 size = qd_tile_size(&world->def);
    const qd_box inside = qd_box_around(qd_multiply(size, qd_tile_centre(tile)),
                                        qd_scale(size, 0.5 - QD_TILE_MARGIN));
    for (qd_body_walk walk = {0}; qd_body_walk_next(world, &walk);) {
        const bool blocks = walk.slice.role == QD_ROLE_STATIC && !walk.slice.is_sensor;
        for (uint32_t row = 0; blocks && row < walk.slice.count; row++) {
            if (walk.slice.id[row] < QD_FIRST_WALL_ID && overlaps(world, &walk, row, inside)) {
                return true;
            }
        }
    }
    return false;
}
