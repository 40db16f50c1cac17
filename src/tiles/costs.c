#include "base/error.h"
#include "tiles/tilemap.h"

qd_status qd_tilemap_check_cost(double cost, qd_error *error) {
    if (!(cost >= QD_MIN_TILE_COST && cost <= QD_MAX_TILE_COST)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "a cost must be a positive number from %g to %.0f, not %g", QD_MIN_TILE_COST,
                       QD_MAX_TILE_COST, cost);
    }
    return QD_OK;
}

double qd_tilemap_cost(const qd_tilemap *map, qd_tile tile) {
    const qd_terrain *terrain = &map->terrain;
    return terrain->costs != NULL && qd_terrain_contains(terrain, tile)
               ? terrain->costs[qd_terrain_cell(terrain, tile)]
               : 1;
}

bool qd_tilemap_has_costs(const qd_tilemap *map) {
    return map->terrain.costs != NULL;
}

static void count_open_tile(qd_tilemap *map, double cost) {
    if (map->costs.least_count == 0 || cost < map->terrain.least_cost) {
        map->terrain.least_cost = cost;
        map->costs.least_count = 0;
    }
    map->costs.least_count += cost == map->terrain.least_cost;
}

static void discount_open_tile(qd_tilemap *map, double cost) {
    if (cost == map->terrain.least_cost && --map->costs.least_count == 0) {
        qd_costs_recount(map);
    }
}

void qd_costs_recount(qd_tilemap *map) {
    qd_terrain *terrain = &map->terrain;
    map->costs = (qd_costs){.cells = map->costs.cells};
    terrain->least_cost = 1;
    for (qd_tile tile = {0, 0}; tile.y < terrain->height; tile.y++) {
        for (tile.x = 0; tile.x < terrain->width; tile.x++) {
            const double cost = map->costs.cells[qd_terrain_cell(terrain, tile)];
            map->costs.other_count += cost != 1;
            if (!qd_terrain_is_blocked(terrain, tile)) {
                count_open_tile(map, cost);
            }
        }
    }
    terrain->costs = map->costs.other_count > 0 ? map->costs.cells : NULL;
}

bool qd_costs_reserve(qd_tilemap *map) {
    if (map->costs.cells == NULL) {
        map->costs.cells = qd_allocate(&map->memory, map->terrain.cell_count, sizeof(double));
        if (map->costs.cells == NULL) {
            return false;
        }
        for (uint32_t cell = 0; cell < map->terrain.cell_count; cell++) {
            map->costs.cells[cell] = 1;
        }
        qd_costs_recount(map);
    }
    return true;
}

void qd_costs_note_wall(qd_tilemap *map, qd_tile tile) {
    if (map->costs.cells == NULL) {
        return;
    }
    if (qd_terrain_is_blocked(&map->terrain, tile)) {
        discount_open_tile(map, qd_tilemap_cost(map, tile));
    } else {
        count_open_tile(map, qd_tilemap_cost(map, tile));
    }
}

qd_status qd_tilemap_set_cost(qd_tilemap *map, qd_tile tile, double cost, qd_error *error) {
    QD_TRY(qd_tilemap_check_cost(cost, error));
    qd_terrain *terrain = &map->terrain;
    const double old = qd_tilemap_cost(map, tile);
    if (!qd_terrain_contains(terrain, tile) || cost == old) {
        return QD_OK;
    }
    if (!qd_costs_reserve(map)) {
        return QD_FAIL_MEMORY(error);
    }
    const qd_terrain before = *terrain;
    map->costs.cells[qd_terrain_cell(terrain, tile)] = cost;
    map->costs.other_count = map->costs.other_count + (cost != 1) - (old != 1);
    terrain->costs = map->costs.other_count > 0 ? map->costs.cells : NULL;
    if (!qd_terrain_is_blocked(terrain, tile)) {
        count_open_tile(map, cost);
        discount_open_tile(map, old);
    }
    const bool is_local =
        terrain->costs == before.costs && terrain->least_cost == before.least_cost;
    qd_tilemap_note_change(map, is_local ? &tile : NULL);
    return QD_OK;
}

qd_status qd_tilemap_set_costs(qd_tilemap *map, const double *costs, qd_error *error) {
    const qd_terrain *terrain = &map->terrain;
    bool has_others = false;
    for (int32_t i = 0; costs != NULL && i < terrain->width * terrain->height; i++) {
        qd_error cause;
        if (qd_tilemap_check_cost(costs[i], &cause) != QD_OK) {
            return QD_FAIL(error, QD_ERROR_ARGUMENT, "tile %d,%d: %.200s", i % terrain->width,
                           i / terrain->width, cause.message);
        }
        has_others |= costs[i] != 1;
    }
    if (!has_others && terrain->costs == NULL) {
        return QD_OK;
    }
    if (!qd_costs_reserve(map)) {
        return QD_FAIL_MEMORY(error);
    }
    for (qd_tile tile = {0, 0}; tile.y < terrain->height; tile.y++) {
        for (tile.x = 0; tile.x < terrain->width; tile.x++) {
            map->costs.cells[qd_terrain_cell(terrain, tile)] = costs != NULL ? *costs++ : 1;
        }
    }
    qd_costs_recount(map);
    qd_tilemap_note_change(map, NULL);
    return QD_OK;
}
