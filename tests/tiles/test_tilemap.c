#include "support/allocator.h"
#include "support/maps.h"
#include "tiles/tilemap.h"

enum {
    SIDE = 20
};

static void flood(const qd_tilemap *map, qd_tile tile, bool reached[SIDE][SIDE]) {
    if (!qd_tilemap_is_blocked(map, tile) && !reached[tile.y][tile.x]) {
        reached[tile.y][tile.x] = true;
        for (uint32_t side = 0; side < QD_DIRECTIONS; side += 2) {
            flood(map, qd_tile_moved(tile, side, 1), reached);
        }
    }
}

static void check_regions(const qd_tilemap *map, qd_tile from) {
    bool reached[SIDE][SIDE] = {0};
    flood(map, from, reached);
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        assert_int_equal(qd_tilemap_connects(map, from, (qd_tile){i % SIDE, i / SIDE}),
                         reached[i / SIDE][i % SIDE]);
    }
}

static void check_walls(qd_tilemap *map) {
    const qd_tile_rect *walls;
    uint32_t count;
    assert_ok(qd_tilemap_walls(map, &walls, &count, NULL));
    int layers[SIDE][SIDE] = {0};
    for (uint32_t i = 0; i < count; i++) {
        for (int32_t at = 0; at < walls[i].width * walls[i].height; at++) {
            layers[walls[i].y + at / walls[i].width][walls[i].x + at % walls[i].width]++;
        }
    }
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        const qd_tile tile = {i % SIDE, i / SIDE};
        assert_int_equal(layers[tile.y][tile.x], qd_terrain_contains(&map->terrain, tile) &&
                                                     qd_tilemap_is_blocked(map, tile));
    }
}

static int32_t distance_squared(qd_tile a, qd_tile b) {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

static void check_open_tiles_near(const qd_tilemap *map, qd_tile from) {
    const int32_t width = qd_tilemap_width(map);
    const int32_t count = width * qd_tilemap_height(map);
    const qd_tile nearest = qd_terrain_nearest_open(&map->terrain, from);
    qd_tile next = from;
    for (int32_t ahead = count - 1; ahead >= 0; ahead--) {
        const int32_t index = (from.y * width + from.x + ahead) % count;
        const qd_tile tile = {index % width, index / width};
        if (!qd_tilemap_is_blocked(map, tile)) {
            next = tile;
            assert_false(qd_tilemap_is_blocked(map, nearest));
            assert_true(distance_squared(from, nearest) <= distance_squared(from, tile));
        }
    }
    assert_true(qd_tile_equals(qd_terrain_next_open(&map->terrain, from), next));
}

static void regions_and_walls_follow_each_edit(void **state) {
    qd_random random = {1};
    for (int round = 0; round < 60; round++) {
        qd_tilemap *map = random_map(&random, SIDE);
        for (int edit = 0; edit < 40; edit++) {
            const qd_tile tile = random_tile(&random, map);
            const bool blocked = qd_random_below(&random, 3) > 0;
            const bool changes = qd_tilemap_is_blocked(map, tile) != blocked;
            assert_int_equal(qd_tilemap_set_blocked(map, tile, blocked), changes);
            check_regions(map, random_tile(&random, map));
            check_walls(map);
            check_open_tiles_near(map, random_tile(&random, map));
        }
        qd_tilemap_destroy(map);
    }
}

static void merge_with_scarce_memory(qd_allocator allocator, void *user) {
    qd_tilemap *map;
    const qd_tile_rect *walls;
    uint32_t count;
    assert_ok_on_retry(qd_tilemap_copy(user, &allocator, &map, NULL));
    assert_ok_on_retry(qd_tilemap_walls(map, &walls, &count, NULL));
    assert_int_equal(count, 5);
    const size_t allocations = map->memory.allocations;
    check_walls(map);
    assert_int_equal(map->memory.allocations, allocations);
    qd_tilemap_destroy(map);
}

static void a_room_with_a_pillar_is_five_cached_boxes(void **state) {
    qd_tilemap *map = map_of_rows("########/#......#/#..##..#/#..##..#/#......#/########");
    assert_true(fail_each_allocation(merge_with_scarce_memory, map) >= 5);
    qd_tilemap_destroy(map);
}

static void absurd_sizes_are_refused(void **state) {
    qd_tilemap *map;
    assert_int_equal(qd_tilemap_create(0, 5, NULL, NULL, &map, NULL), QD_ERROR_ARGUMENT);
    assert_int_equal(qd_tilemap_create(INT32_MAX, INT32_MAX, NULL, NULL, &map, NULL),
                     QD_ERROR_LIMIT);
    assert_int_equal(qd_tilemap_create(8000, 8000, NULL, NULL, &map, NULL), QD_ERROR_LIMIT);
    assert_null(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regions_and_walls_follow_each_edit),
        cmocka_unit_test(a_room_with_a_pillar_is_five_cached_boxes),
        cmocka_unit_test(absurd_sizes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
