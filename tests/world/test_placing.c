/* Where a body ends up when it is put near or past the edge of the world. */
#include "support/scene.h"
#include "support/worlds.h"

static const qd_vec2 still = {0, 0};

static qd_world *default_world_with_map(int32_t width, int32_t height) {
    qd_tilemap *map;
    assert_ok(qd_tilemap_create(width, height, NULL, NULL, &map, NULL));
    qd_world_def def = qd_world_def_default();
    def.map = map;
    qd_world *world = make_world(&def);
    qd_tilemap_destroy(map);
    return world;
}

static void a_default_world_holds_its_map(void **state) {
    qd_world *world = default_world_with_map(100, 100);
    add_circle(world, 6, (qd_vec2){1200, 1200}, still, 0);
    step_world(world, 1);
    assert_vec2_near(body_with_id(world, 0).position, 1200, 1200, 0);
    qd_world_destroy(world);
}

static void a_size_that_was_meant_is_kept(void **state) {
    qd_world *worlds[] = {default_world_with_map(50, 38), default_world_with_map(5, 5),
                          test_scene("{'size': [800, 600], 'map': {'tile': 900, 'rows': ['..']}}")};
    for (size_t i = 0; i < QD_COUNT_OF(worlds); i++) {
        assert_vec2_near(qd_world_get_def(worlds[i])->size, 800, 600, 0);
        qd_world_destroy(worlds[i]);
    }
}

static void a_free_body_outside_the_walls_is_brought_in(void **state) {
    qd_world *world = make_square_world(100, 0.1);
    const qd_entity ball = add_circle(world, 2, (qd_vec2){-30, 50}, still, 0);
    step_world(world, 1);
    assert_vec2_near(body_with_id(world, 0).position, 2, 50, 0);
    assert_ok(qd_world_move_body(world, ball, (qd_vec2){50, 130}, still, NULL));
    step_world(world, 1);
    assert_vec2_near(body_with_id(world, 0).position, 50, 98, 0);
    qd_world_destroy(world);
}

static void a_wall_cannot_be_moved_where_a_scene_could_not_hold_it(void **state) {
    qd_world *world = test_scene("{'size': [100, 100], 'boundary': 'periodic'}");
    const qd_entity wall = add_box(world, (qd_vec2){150, 2}, (qd_vec2){50, 50}, still, STATIC);
    assert_ok(qd_world_move_body(world, wall, (qd_vec2){70, 50}, still, NULL));
    assert_int_equal(qd_world_move_body(world, wall, (qd_vec2){99, 50}, still, NULL),
                     QD_ERROR_ARGUMENT);
    qd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_default_world_holds_its_map),
        cmocka_unit_test(a_size_that_was_meant_is_kept),
        cmocka_unit_test(a_free_body_outside_the_walls_is_brought_in),
        cmocka_unit_test(a_wall_cannot_be_moved_where_a_scene_could_not_hold_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
