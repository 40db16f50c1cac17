/* The character: where it ends up, worked out from the geometry. */
#include "support/scene.h"
#include "support/worlds.h"

#include <quadrille/query.h>

static const double SKIN = 0.04;

/* A box, a circle or a square polygon, 8 across. */
static qd_character make_character(int kind, qd_vec2 position) {
    static const double values[][8] = {{8, 8}, {4}, {-4, -4, 4, -4, 4, 4, -4, 4}};
    static const uint32_t counts[] = {2, 1, 8};
    const qd_shape *shapes[] = {qd_shape_box(), qd_shape_circle(), qd_shape_polygon()};
    qd_character character = qd_character_default();
    character.placed = (qd_placed_shape){shapes[kind], {values[kind], counts[kind]}, position, 0};
    character.up = (qd_vec2){0, -1};
    return character;
}

static void walk(qd_world *world, qd_character *character, qd_vec2 travel, int steps) {
    for (int i = 0; i < steps; i++) {
        step_world(world, 1);
        assert_ok(qd_world_move_character(world, character, travel, NULL));
    }
}

static void seams_take_no_speed(void **state) {
    (void)state;
    qd_world *world = make_square_world(400, 1);
    for (int i = 39; i >= 0; i--) {
        add_box(world, (qd_vec2){10, 10}, (qd_vec2){10 * i + 5, 105}, (qd_vec2){0, 0}, STATIC);
    }
    for (int trial = 0; trial < 24; trial++) {
        /* From a corner's own diagonal, from touching, and from sunk in. */
        qd_character character = make_character(trial % 3, (qd_vec2){14, 94 + trial / 3 % 4});
        character.up.y = trial < 12 ? -1 : 0;
        walk(world, &character, (qd_vec2){2, 2}, 100);
        assert_near(character.placed.position.x, 214, 1e-6);
        assert_near(character.placed.position.y, 96 - SKIN, SKIN / 2);
        assert_true(character.ground.is_hit == (trial < 12));
        assert_vec2_near(character.touches[0].normal, 0, -1, 1e-9);
    }
    qd_world_destroy(world);
}

static void add_path(qd_world *world, const qd_vec2 *points, uint32_t count) {
    qd_polyline *polyline;
    assert_ok(qd_polyline_create(points, count, 0.5, NULL, &polyline, NULL));
    assert_ok(qd_world_add_polyline(world, polyline, NULL, NULL));
}

static void it_climbs_gentle_slopes_and_not_steep_ones(void **state) {
    (void)state;
    qd_world *world = make_square_world(400, 1);
    add_path(world, (qd_vec2[]){{0, 300}, {50, 300}, {150, 250}, {200, 250}, {220, 150}}, 5);
    for (int kind = 0; kind < 3; kind++) {
        qd_character character = make_character(kind, (qd_vec2){20, 295});
        character.snap = 2;
        walk(world, &character, (qd_vec2){2, 1}, 40);
        const qd_vec2 halfway = character.placed.position;
        assert_near(halfway.x, 100, 1e-6);
        walk(world, &character, (qd_vec2){0, 1}, 20);
        assert_vec2_near(character.placed.position, halfway.x, halfway.y, SKIN);
        walk(world, &character, (qd_vec2){2, 1}, 100);
        assert_vec2_near(character.placed.position, 196, 245.5, 0.6);
        for (int i = 0; i < 80; i++) {
            walk(world, &character, (qd_vec2){-2, 0.1}, 1);
            assert_true(character.ground.is_hit);
        }
    }
    qd_world_destroy(world);
}

static void it_rides_a_platform(void **state) {
    (void)state;
    for (int trial = 0; trial < 12; trial++) {
        qd_world *world = make_square_world(400, 1);
        qd_body_def def = qd_body_def_default();
        def.shape = qd_shape_box();
        def.geometry = (qd_geometry){(double[]){40, 2}, 2};
        def.position = (qd_vec2){100, 200};
        def.velocity = (qd_vec2){3, trial % 2 ? 3 : -3};
        def.is_kinematic = true;
        def.one_way.y = trial % 4 < 2 ? -1 : 0;
        assert_ok(qd_world_add_body(world, &def, NULL, NULL));
        qd_character character = make_character(trial / 4, (qd_vec2){100, 190});
        walk(world, &character, (qd_vec2){0, 5}, 3);
        assert_true(character.ground.is_hit && character.ground.id == 0);
        const double x = character.placed.position.x;
        walk(world, &character, (qd_vec2){0, 0.1}, 40);
        assert_vec2_near(character.placed.position, x + 120, 195 + 43 * def.velocity.y, 2 * SKIN);
        qd_world_destroy(world);
    }
}

static void it_honours_masks_and_one_way_walls(void **state) {
    (void)state;
    qd_world *world = test_scene(
        "{'size': [200, 200], 'bodies': ["
        "{'shape': 'box', 'size': [200, 2], 'position': [100, 100], 'static': true, 'one_way': [0, "
        "-1]},"
        "{'shape': 'box', 'size': [2, 200], 'position': [60, 100], 'static': true, 'layers': 2},"
        "{'shape': 'box', 'size': [2, 200], 'position': [80, 100], 'static': true, 'sensor': true},"
        "{'shape': 'box', 'size': [2, 200], 'position': [120, 100], 'static': true}]}");
    for (int kind = 0; kind < 3; kind++) {
        qd_character character = make_character(kind, (qd_vec2){20, 150});
        character.filter.mask = 1;
        walk(world, &character, (qd_vec2){0, -1}, 52);
        walk(world, &character, (qd_vec2){0, 500}, 1);
        assert_true(character.ground.id == QD_EDGE_ID);
        assert_near(character.placed.position.y, 196, 2 * SKIN);
        walk(world, &character, (qd_vec2){0, -3}, 40);
        walk(world, &character, (qd_vec2){1e4, 5e3}, 1);
        assert_vec2_near(character.placed.position, 115, 95, 2 * SKIN);
        assert_int_equal(character.touch_count, 2);
        assert_true(character.touches[0].id == 0 && character.touches[1].id == 3);
        qd_error error;
        character.max_slope = 45;
        assert_true(qd_world_move_character(world, &character, (qd_vec2){-9, 0}, &error));
        assert_contains(error.message, "radians");
        assert_near(character.placed.position.x, 115, 2 * SKIN);
    }
    qd_world_destroy(world);
}

static void it_never_ends_inside_a_wall(void **state) {
    (void)state;
    qd_world *world = test_scene("{'size': [200, 200], 'boundary': 'periodic', 'scatter': ["
                                 "{'shape': 'polygon', 'count': 30, 'radius': 9, 'speed': 0},"
                                 "{'shape': 'box', 'count': 30, 'size': [6, 14], 'speed': 0}]}");
    qd_random random = {3};
    for (int trial = 0; trial < 6; trial++) {
        qd_character character = make_character(trial % 3, (qd_vec2){0, 100});
        character.up.y = trial < 3 ? -1 : 0;
        uint32_t touches = 0;
        for (uint32_t count = 1; count > 0;) {
            character.placed.position.x += 3;
            assert_ok(qd_world_query_shape(world, &character.placed, NULL, NULL, 0, &count, NULL));
        }
        for (int i = 0; i < 500; i++) {
            const double x = qd_random_between(&random, -30, 30);
            const qd_vec2 travel = {x, qd_random_between(&random, -30, 30)};
            uint32_t count;
            assert_ok(qd_world_move_character(world, &character, travel, NULL));
            assert_ok(qd_world_query_shape(world, &character.placed, NULL, NULL, 0, &count, NULL));
            assert_int_equal(count, 0);
            touches += character.touch_count;
        }
        assert_true(touches > 100);
    }
    qd_world_destroy(world);
}

static void it_is_not_pressed_through_a_wall(void **state) {
    (void)state;
    for (int kind = 0; kind < 3; kind++) {
        qd_world *world = test_scene(
            "{'size': [200, 200], 'dt': 1, 'bodies': ["
            "{'shape': 'box', 'size': [200, 1], 'position': [100, 100.5], 'static': true},"
            "{'shape': 'box', 'size': [60, 60], 'position': [100, 50], 'velocity': [0, 1], "
            "'kinematic': true}]}");
        qd_character character = make_character(kind, (qd_vec2){100, 95});
        walk(world, &character, (qd_vec2){0, 1}, 30);
        assert_vec2_near(character.placed.position, 100, 96, 2 * SKIN);
        assert_true(character.ground.is_hit && character.ground.id == 0);
        qd_world_destroy(world);
    }
}

static void a_crevice_is_ground_and_a_shaft_is_not(void **state) {
    (void)state;
    qd_world *world = make_square_world(400, 1);
    add_path(world, (qd_vec2[]){{80, 100}, {100, 200}, {140, 100}}, 3);
    add_path(world, (qd_vec2[]){{295.45, 0}, {295.45, 400}, {304.55, 400}, {304.55, 0}}, 4);
    for (int kind = 0; kind < 3; kind++) {
        qd_character character = make_character(kind, (qd_vec2){90, 110});
        walk(world, &character, (qd_vec2){0, 3}, 10);
        assert_false(character.ground.is_hit);
        walk(world, &character, (qd_vec2){0, 3}, 40);
        assert_true(character.ground.is_hit);
        character = make_character(kind, (qd_vec2){300, 100});
        walk(world, &character, (qd_vec2){0, 3}, 10);
        assert_false(character.ground.is_hit);
    }
    qd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(seams_take_no_speed),
                                       cmocka_unit_test(it_climbs_gentle_slopes_and_not_steep_ones),
                                       cmocka_unit_test(it_rides_a_platform),
                                       cmocka_unit_test(it_is_not_pressed_through_a_wall),
                                       cmocka_unit_test(a_crevice_is_ground_and_a_shaft_is_not),
                                       cmocka_unit_test(it_honours_masks_and_one_way_walls),
                                       cmocka_unit_test(it_never_ends_inside_a_wall)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
