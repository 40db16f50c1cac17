#include "world/map_copy.h"

#include "tiles/tilemap.h"

void qd_map_copy_hold(qd_map_copy **holder, qd_map_copy *copy) {
    if (copy != NULL) {
        atomic_fetch_add(&copy->holders, 1);
    }
    if (*holder != NULL && atomic_fetch_sub(&(*holder)->holders, 1) == 1) {
        qd_free(&(*holder)->memory, (*holder)->runs);
        qd_object_free(*holder);
    }
    *holder = copy;
}

/* Returns how many there are. `runs` may be NULL. */
static uint32_t list_cost_runs(const qd_terrain *terrain, qd_cost_run *runs) {
    uint32_t count = 0;
    for (uint32_t end = 1; end <= terrain->cell_count; end++) {
        if (end == terrain->cell_count || terrain->costs[end] != terrain->costs[end - 1]) {
            if (runs != NULL) {
                runs[count] = (qd_cost_run){terrain->costs[end - 1], end};
            }
            count++;
        }
    }
    return count;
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
    if (terrain->costs != NULL) {
        copy->runs = qd_allocate(&copy->memory, list_cost_runs(terrain, NULL), sizeof *copy->runs);
        if (copy->runs == NULL) {
            qd_object_free(copy);
            return false;
        }
        copy->run_count = list_cost_runs(terrain, copy->runs);
    }
    copy->width = terrain->width;
    copy->height = terrain->height;
    memcpy(copy->rows, qd_bit_line(&terrain->rows, 0), size);
    qd_map_copy_hold(&world->map_copy, copy);
    world->copied_revision = world->map->revision;
    return true;
}

static bool apply_costs(const qd_map_copy *copy, qd_tilemap *map) {
    if (copy->run_count == 0) {
        return !qd_tilemap_has_costs(map) || qd_tilemap_set_costs(map, NULL, NULL) == QD_OK;
    }
    if (!qd_costs_reserve(map)) {
        return false;
    }
    bool differs = false;
    for (uint32_t run = 0, cell = 0; run < copy->run_count; run++) {
        for (; cell < copy->runs[run].end; cell++) {
            differs |= map->costs.cells[cell] != copy->runs[run].cost;
            map->costs.cells[cell] = copy->runs[run].cost;
        }
    }
    if (differs) {
        qd_costs_recount(map);
        qd_tilemap_note_change(map, NULL);
    }
    return true;
}

bool qd_map_copy_apply(qd_map_copy *copy, qd_world *world) {
    if (copy == NULL) {
        return true;
    }
    if (!apply_costs(copy, world->map)) {
        return false;
    }
    const qd_bit_lines *rows = &world->map->terrain.rows;
    for (int32_t y = 0; y < copy->height; y++) {
        const uint8_t *row = copy->rows + (size_t)y * rows->pitch;
        const bool differs = memcmp(row, qd_bit_line(rows, y), rows->pitch) != 0;
        for (int32_t x = 0; differs && x < copy->width; x++) {
            qd_tilemap_set_blocked(world->map, (qd_tile){x, y}, qd_bit_line_is_blocked(row, x));
        }
    }
    return true;
}
