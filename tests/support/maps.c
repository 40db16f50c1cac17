#include "support/maps.h"

#include "io/maps/map_reader.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

qd_tilemap *map_of_rows(const char *rows) {
    const int32_t pitch = (int32_t)strcspn(rows, "/") + 1;
    qd_tilemap *map;
    assert_ok(
        qd_tilemap_create(pitch - 1, ((int32_t)strlen(rows) + 1) / pitch, NULL, NULL, &map, NULL));
    for (int32_t i = 0; rows[i] != '\0'; i++) {
        qd_tilemap_set_blocked(map, (qd_tile){i % pitch, i / pitch}, rows[i] == '#');
    }
    return map;
}

qd_tilemap *random_map(qd_random *random, uint32_t most_side) {
    const uint32_t width = 1 + qd_random_below(random, most_side);
    const uint32_t height = 1 + qd_random_below(random, most_side);
    const uint32_t bar = 1 + qd_random_below(random, 6);
    const double share = qd_random_between(random, 0, 0.7);
    uint8_t *blocked = calloc(width, height);
    assert_non_null(blocked);
    for (uint32_t i = 0; i < width * height * share * share / bar; i++) {
        const uint32_t first = qd_random_below(random, width * height);
        for (uint32_t along = 0; along < bar; along++) {
            blocked[(first + along * (i % 2 ? width : 1)) % (width * height)] = 1;
        }
    }
    blocked[0] = 0;
    qd_tilemap *map;
    assert_ok(qd_tilemap_create((int32_t)width, (int32_t)height, blocked, NULL, &map, NULL));
    free(blocked);
    return map;
}

qd_tilemap *winding_map(void) {
    qd_tilemap *map;
    assert_ok(qd_tilemap_create(100, 100, NULL, NULL, &map, NULL));
    for (int32_t y = 1; y < 98; y += 2) {
        for (int32_t x = 0; x < 99; x++) {
            qd_tilemap_set_blocked(map, (qd_tile){x + y / 2 % 2, y}, true);
        }
    }
    return map;
}

const char *movingai_or_skip(const char *name, const char *extension) {
    char relative[64];
    snprintf(relative, sizeof relative, "movingai/%s%s", name, extension);
    return public_data_or_skip(relative);
}

qd_tilemap *public_map_or_skip(const char *name) {
    qd_map_file file;
    assert_ok(qd_map_read(movingai_or_skip(name, ".map"), (qd_map_options){0}, NULL, &file, NULL));
    return file.map;
}

qd_tile random_tile(qd_random *random, const qd_tilemap *map) {
    const int32_t x = (int32_t)qd_random_below(random, (uint32_t)qd_tilemap_width(map));
    return (qd_tile){x, (int32_t)qd_random_below(random, (uint32_t)qd_tilemap_height(map))};
}

qd_tile random_open_tile(qd_random *random, const qd_tilemap *map) {
    qd_tile tile = random_tile(random, map);
    while (qd_tilemap_is_blocked(map, tile)) {
        tile = random_tile(random, map);
    }
    return tile;
}

bool is_legal_move(const qd_tilemap *map, qd_tile from, qd_tile to, bool four_neighbours) {
    const int dx = abs(to.x - from.x);
    const int dy = abs(to.y - from.y);
    return (dx + dy == 1 || (dx == 1 && dy == 1 && !four_neighbours)) &&
           !qd_tilemap_is_blocked(map, from) && !qd_tilemap_is_blocked(map, to) &&
           !qd_tilemap_is_blocked(map, (qd_tile){from.x, to.y}) &&
           !qd_tilemap_is_blocked(map, (qd_tile){to.x, from.y});
}

const qd_path *search_whole(qd_searcher *searcher, const qd_path_def *def) {
    assert_ok(qd_searcher_begin(searcher, def, NULL));
    assert_ok(qd_searcher_run(searcher, QD_WHOLE_SEARCH, NULL));
    return qd_searcher_path(searcher);
}

void check_path(const qd_tilemap *map, const qd_path_def *def, const qd_path *path) {
    assert_int_equal(path->state, QD_PATH_FOUND);
    assert_memory_equal(&path->tiles[0], &def->start, sizeof def->start);
    assert_memory_equal(&path->tiles[path->tile_count - 1], &def->goal, sizeof def->goal);
    double length = 0, cost = 0;
    for (const qd_tile *tile = path->tiles + 1; tile < path->tiles + path->tile_count; tile++) {
        assert_true(is_legal_move(map, tile[-1], *tile, def->four_neighbours));
        const double move = sqrt(abs(tile->x - tile[-1].x) + abs(tile->y - tile[-1].y));
        length += move;
        cost += move * qd_tilemap_cost(map, *tile);
    }
    assert_near(path->length, length, 1e-8);
    assert_near(path->cost, cost, 1e-10 * cost);
}

qd_searcher *searcher_on(const qd_tilemap *map) {
    qd_searcher *searcher;
    assert_ok(qd_searcher_create(map, NULL, &searcher, NULL));
    return searcher;
}

void scatter_costs(qd_random *random, qd_tilemap *map) {
    static const double usual[] = {0.5, 1.5, 3, 10, QD_MIN_TILE_COST, QD_MAX_TILE_COST};
    const uint32_t kind = qd_random_below(random, 3);
    for (int32_t left = qd_tilemap_width(map) * qd_tilemap_height(map) / 20; left >= 0; left--) {
        const qd_tile corner = random_tile(random, map);
        const int32_t side = 1 + (int32_t)qd_random_below(random, 6);
        const double cost = kind == 0 ? (30 + qd_random_below(random, 500)) / 97.0
                                      : usual[qd_random_below(random, 2 + 2 * kind)];
        for (int32_t i = 0; i < side * side; i++) {
            assert_ok(qd_tilemap_set_cost(map, (qd_tile){corner.x + i % side, corner.y + i / side},
                                          cost, NULL));
        }
    }
}
