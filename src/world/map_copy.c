#include "world/map_copy.h"

#include "tiles/tilemap.h"

void qd_map_copy_hold(qd_map_copy **holder, qd_map_copy *copy) {
    if (copy != NULL) {
        atomic_fetch_add(&copy->holders, 1);
    }
    if (*holder != NULL && atomic_fetch_sub(&(*holder)->holders, 1) == 1) {
        qd_object_free(*holder);
    }
    *holder = copy;
}

bool qd_map_copy_refresh(qd_world *world) {
    if (world->map == NULL || world->copied_revision == world->map->revision) {
        return true;
    }
    const qd_terrain *terrain = &world->map->terrain;
    const size_t size = terrain->rows.pitch * (size_t)terrain->height;
    qd_map_copy *copy = qd_object_allocate(&world->def.allocator, sizeof *copy + size);
    if (copy == NULL) {
        return false;
    }
    copy->width = terrain->width;
    copy->height = terrain->height;
    memcpy(copy->rows, qd_bit_line(&terrain->rows, 0), size);
    qd_map_copy_hold(&world->map_copy, copy);
    world->copied_revision = world->map->revision;
    return true;
}

void qd_map_copy_apply(qd_map_copy *copy, qd_world *world) {
    if (copy == NULL) {
        return;
    }
    const qd_bit_lines *rows = &world->map->terrain.rows;
    for (int32_t y = 0; y < copy->height; y++) {
        const uint8_t *row = copy->rows + (size_t)y * rows->pitch;
        const bool differs = memcmp(row, qd_bit_line(rows, y), rows->pitch) != 0;
        for (int32_t x = 0; differs && x < copy->width; x++) {
            qd_tilemap_set_blocked(world->map, (qd_tile){x, y}, qd_bit_line_is_blocked(row, x));
        }
    }
}
