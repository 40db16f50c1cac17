/* Worlds whose tiles are not square. */
#include "geom/box.h"
#include "geom/vec2.h"
#include "support/scene.h"
#include "support/test.h"

#include <quadrille/agents.h>
#include <quadrille/io.h>

#include <stdlib.h>
#include <unistd.h>

#define MAP "'map': {'tile': [32, 16], 'rows': ['......', '......', '..#...', '......', '......']}"

static void a_wall_lies_where_its_tile_does(void **state) {
    /* It meets the wall's top, at y 32, after half a unit of time. */
    qd_world *world = test_scene("{" MAP "}");
    qd_body_def def = qd_body_def_default();
    def.shape = qd_shape_circle();
    def.geometry = (qd_geometry){(const double[]){2}, 1};
    def.position = (qd_vec2){80, 10};
    def.velocity = (qd_vec2){0, 40};
    qd_entity ball;
    assert_ok(qd_world_add_body(world, &def, &ball, NULL));
    for (int step = 0; step < 60; step++) {
        assert_ok(qd_world_step(world, NULL));
    }
    qd_body_info info;
    assert_true(qd_world_get_body(world, ball, &info));
    assert_near(info.position.y, 10, 1.5);
    assert_ok(qd_world_move_body(world, ball, (qd_vec2){16, 72}, (qd_vec2){0, 0}, NULL));
    assert_ok(qd_world_set_blocked(world, (qd_tile){1, 4}, true, NULL));
    assert_ok(qd_world_set_blocked(world, (qd_tile){1, 3}, true, NULL));
    assert_ok(qd_world_set_blocked(world, (qd_tile){0, 4}, true, NULL));
    assert_true(qd_world_get_body(world, ball, &info));
    assert_near(info.position.y, 56, 0);
    qd_world_destroy(world);
}

static void an_agent_keeps_its_speed_in_every_direction(void **state) {
    qd_world *world = test_scene("{" MAP ", 'agents': {'count': 1, 'speed': 60}}");
    uint32_t steps_by_axes[4] = {0};
    qd_body_info before = {0};
    for (int step = 0; step < 6000; step++) {
        assert_ok(qd_world_step(world, NULL));
        qd_agent_info agent;
        qd_body_info now;
        assert_true(qd_world_get_agent(world, 0, &agent));
        assert_true(qd_world_get_body(world, agent.body, &now));
        assert_false(qd_box_overlaps(now.bounds, (qd_box){{64, 32}, {96, 48}}));
        assert_true(now.bounds.max.x < 192 && now.bounds.max.y < 80);
        if (qd_length(now.velocity) > 0 && qd_length(qd_sub(now.velocity, before.velocity)) == 0) {
            assert_near(qd_length(now.velocity), 60, 1e-9);
            const qd_vec2 expected = qd_add_scaled(before.position, now.velocity, 1.0 / 60);
            assert_near(qd_length(qd_sub(now.position, expected)), 0, 1e-9);
            steps_by_axes[(now.velocity.x != 0) + 2 * (now.velocity.y != 0)]++;
        }
        before = now;
    }
    assert_true(steps_by_axes[1] > 0 && steps_by_axes[2] > 0 && steps_by_axes[3] > 0);
    qd_world_destroy(world);
}

static void a_saved_world_goes_on_the_same(void **state) {
    qd_world *worlds[2] = {test_scene(
        "{" MAP ", 'agents': {'count': 5}, 'scatter': [{'count': 9, 'radius': 2, 'speed': 50}]}")};
    for (int step = 0; step < 50; step++) {
        assert_ok(qd_world_step(worlds[0], NULL));
    }
    char path[] = "/tmp/quadrille-test-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    assert_ok(qd_scene_save(worlds[0], path, NULL));
    assert_ok(qd_scene_load(path, NULL, &worlds[1], NULL));
    assert_int_equal(unlink(path), 0);
    for (int step = 0; step < 400; step++) {
        assert_ok(qd_world_step(worlds[step % 2], NULL));
    }
    assert_int_equal(qd_world_hash(worlds[0]), qd_world_hash(worlds[1]));
    qd_world_destroy(worlds[0]);
    qd_world_destroy(worlds[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_lies_where_its_tile_does),
        cmocka_unit_test(an_agent_keeps_its_speed_in_every_direction),
        cmocka_unit_test(a_saved_world_goes_on_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
