#include "geom/box.h"
#include "support/maps.h"
#include "tiles/terrain.h"

enum {
    SIDE = 16,
    RADIUS = 30,
    WINDOW = 2 * RADIUS + 1
};

static bool is_in_field(const qd_tilemap *map, qd_tile from, int32_t radius, const uint8_t *seen,
                        qd_tile to) {
    const qd_tile_rect window = qd_sight_window(map, from, radius);
    const qd_tile at = {to.x - window.x, to.y - window.y};
    return at.x >= 0 && at.x < window.width && at.y >= 0 && at.y < window.height &&
           seen[at.y * window.width + at.x];
}

static qd_box box_of(qd_tile tile) {
    return qd_box_around(qd_tile_centre(tile), (qd_vec2){0.5, 0.5});
}

/* The least share of the way at which the segment touches a wall other than `ignored`, or 2. */
static double first_touch(const qd_tilemap *map, qd_vec2 from, qd_vec2 to, qd_tile ignored) {
    double first = 2;
    for (int32_t i = 0; i < (SIDE + 2) * (SIDE + 2); i++) {
        const qd_tile tile = {i % (SIDE + 2) - 1, i / (SIDE + 2) - 1};
        double share;
        if (qd_tilemap_is_blocked(map, tile) && !qd_tile_equals(tile, ignored) &&
            qd_box_ray(box_of(tile), from, qd_sub(to, from), 1, &share)) {
            first = qd_min(first, share);
        }
    }
    return first;
}

/* Whether, in each row on the way, the tile nearest the exact line is open. Where two are equally
 * near, `both` says whether both must be. */
static bool nearest_tiles_are_open(const qd_tilemap *map, qd_tile from, qd_tile to, bool both) {
    const int32_t steps = qd_max_i32(abs(to.x - from.x), abs(to.y - from.y));
    for (int32_t step = 1; step < steps; step++) {
        const double x = from.x + (double)((to.x - from.x) * step) / steps;
        const double y = from.y + (double)((to.y - from.y) * step) / steps;
        const int walls =
            qd_tilemap_is_blocked(map,
                                  (qd_tile){(int32_t)floor(x + 0.5), (int32_t)floor(y + 0.5)}) +
            qd_tilemap_is_blocked(map, (qd_tile){(int32_t)ceil(x - 0.5), (int32_t)ceil(y - 0.5)});
        if (walls > (both ? 0 : 1)) {
            return false;
        }
    }
    return true;
}

static void check_against_geometry(const qd_tilemap *map, qd_sight method, qd_tile from, qd_tile to,
                                   bool is_seen) {
    if (method == QD_SIGHT_RAY) {
        assert_int_equal(is_seen,
                         first_touch(map, qd_tile_centre(from), qd_tile_centre(to), to) > 1);
    } else if (nearest_tiles_are_open(map, from, to, true)) {
        assert_true(is_seen);
    } else if (method == QD_SIGHT_LINE || !qd_tilemap_is_blocked(map, to)) {
        assert_true(!is_seen || nearest_tiles_are_open(map, from, to, false));
    }
}

static void each_method_agrees_with_geometry_and_with_its_field(void **state) {
    qd_random random = {1};
    for (int round = 0; round < 450; round++) {
        const qd_sight method = (qd_sight)(round % 3);
        qd_tilemap *map = random_map(&random, SIDE);
        const qd_tile from = random_open_tile(&random, map);
        const int32_t radius = round % 2 ? QD_ANY_RADIUS : (int32_t)qd_random_below(&random, SIDE);
        uint8_t seen[SIDE * SIDE];
        qd_sight_field(map, method, from, radius, seen);
        for (int32_t i = 0; i < qd_tilemap_width(map) * qd_tilemap_height(map); i++) {
            const qd_tile to = {i % qd_tilemap_width(map), i / qd_tilemap_width(map)};
            const bool is_seen = qd_sight_reaches(map, method, from, to);
            const bool is_near =
                qd_length(qd_sub(qd_tile_centre(to), qd_tile_centre(from))) <= radius;
            assert_int_equal(is_in_field(map, from, radius, seen, to), is_seen && is_near);
            check_against_geometry(map, method, from, to, is_seen);
            if (method != QD_SIGHT_LINE && !qd_tilemap_is_blocked(map, to)) {
                assert_int_equal(qd_sight_reaches(map, method, to, from), is_seen);
            }
        }
        qd_tilemap_destroy(map);
    }
}

/* Few walls leave long, thin sectors, whose edges pass through the centres of far tiles. */
static void a_field_among_few_walls_is_that_of_each_ray_or_line(void **state) {
    enum {
        WIDTH = 90,
        HEIGHT = 61
    };
    qd_random random = {7};
    for (uint32_t round = 0; round < 60; round++) {
        const qd_sight method = round % 2 ? QD_SIGHT_RAY : QD_SIGHT_LINE;
        qd_tilemap *map;
        assert_ok(qd_tilemap_create(WIDTH, HEIGHT, NULL, NULL, &map, NULL));
        for (uint32_t i = 0; i < 5 * round; i++) {
            qd_tilemap_set_blocked(map, random_tile(&random, map), true);
        }
        const qd_tile from = random_open_tile(&random, map);
        uint8_t seen[WIDTH * HEIGHT];
        qd_sight_field(map, method, from, QD_ANY_RADIUS, seen);
        for (int32_t i = 0; i < WIDTH * HEIGHT; i++) {
            assert_int_equal(seen[i],
                             qd_sight_reaches(map, method, from, (qd_tile){i % WIDTH, i / WIDTH}));
        }
        qd_tilemap_destroy(map);
    }
}

/* Casting each of these rays on its own would outlast the test's time limit. */
static void a_large_open_map_is_seen_whole(void **state) {
    enum {
        WIDTH = QD_MAX_MAP_SIDE,
        HEIGHT = 256
    };
    static uint8_t seen[WIDTH * HEIGHT];
    qd_tilemap *map;
    assert_ok(qd_tilemap_create(WIDTH, HEIGHT, NULL, NULL, &map, NULL));
    for (qd_sight method = QD_SIGHT_RAY; method <= QD_SIGHT_LINE; method++) {
        qd_sight_field(map, method, (qd_tile){0, 0}, QD_ANY_RADIUS, seen);
        assert_null(memchr(seen, 0, sizeof seen));
    }
    qd_tilemap_destroy(map);
}

static void a_cast_stops_at_the_first_wall(void **state) {
    qd_random random = {2};
    int hits = 0;
    for (int round = 0; round < 1000; round++) {
        qd_tilemap *map = random_map(&random, SIDE);
        qd_vec2 ends[2];
        for (int i = 0; i < 2; i++) {
            const qd_vec2 centre = qd_tile_centre(random_tile(&random, map));
            ends[i] = qd_add_scaled(centre, qd_random_direction(&random), 0.4 + i);
        }
        const double share = first_touch(map, ends[0], ends[1], (qd_tile){-9, -9});
        qd_tile_hit hit;
        assert_int_equal(qd_sight_cast(map, ends[0], ends[1], &hit), share <= 1);
        if (share <= 1) {
            const qd_vec2 expected = qd_add_scaled(ends[0], qd_sub(ends[1], ends[0]), share);
            assert_near(qd_length(qd_sub(hit.point, expected)), 0, 1e-9);
            assert_true(qd_tilemap_is_blocked(map, hit.tile));
            assert_near(qd_box_distance_squared(box_of(hit.tile), hit.point), 0, 1e-18);
            hits++;
        }
        assert_true(qd_sight_cast(map, ends[0], (qd_vec2){1e308, -1e308}, &hit));
        assert_true(qd_sight_cast(map, (qd_vec2){NAN, 1e99}, ends[1], &hit));
        qd_tilemap_destroy(map);
    }
    assert_in_range(hits, 100, 900);
}

static void shadow_hides_a_side_passage_both_ways(void **state) {
    qd_tilemap *map = map_of_rows("####.####/####.####/........./#########");
    assert_false(qd_sight_reaches(map, QD_SIGHT_SHADOW, (qd_tile){0, 2}, (qd_tile){4, 1}));
    assert_false(qd_sight_reaches(map, QD_SIGHT_SHADOW, (qd_tile){4, 1}, (qd_tile){0, 2}));
    qd_tilemap_destroy(map);
}

static void shadow_shows_all_of_a_corridors_walls(void **state) {
    qd_tilemap *map = map_of_rows("#################/................./#################");
    uint8_t seen[3 * 17];
    qd_sight_field(map, QD_SIGHT_SHADOW, (qd_tile){8, 1}, QD_ANY_RADIUS, seen);
    assert_null(memchr(seen, 0, sizeof seen));
    qd_tilemap_destroy(map);
}

static void shadow_is_symmetric_on_a_real_map(void **state) {
    qd_tilemap *map = public_map_or_skip("den312d");
    const int32_t width = qd_tilemap_width(map);
    const int32_t count = width * qd_tilemap_height(map);
    uint8_t(*fields)[WINDOW * WINDOW] = calloc((size_t)count, sizeof *fields);
    assert_non_null(fields);
    for (int32_t i = 0; i < count; i++) {
        qd_sight_field(map, QD_SIGHT_SHADOW, (qd_tile){i % width, i / width}, RADIUS, fields[i]);
    }
    int pairs = 0;
    for (int32_t i = 0; i < count; i++) {
        const qd_tile a = {i % width, i / width};
        const qd_tile_rect window = qd_sight_window(map, a, RADIUS);
        for (int32_t at = 0; !qd_tilemap_is_blocked(map, a) && at < window.width * window.height;
             at++) {
            const qd_tile b = {window.x + at % window.width, window.y + at / window.width};
            if (fields[i][at] && !qd_tilemap_is_blocked(map, b)) {
                assert_true(is_in_field(map, b, RADIUS, fields[b.y * width + b.x], a));
                pairs++;
            }
        }
    }
    assert_true(pairs > 100000);
    free(fields);
    qd_tilemap_destroy(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_method_agrees_with_geometry_and_with_its_field),
        cmocka_unit_test(a_field_among_few_walls_is_that_of_each_ray_or_line),
        cmocka_unit_test(a_large_open_map_is_seen_whole),
        cmocka_unit_test(a_cast_stops_at_the_first_wall),
        cmocka_unit_test(shadow_hides_a_side_passage_both_ways),
        cmocka_unit_test(shadow_shows_all_of_a_corridors_walls),
        cmocka_unit_test(shadow_is_symmetric_on_a_real_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
