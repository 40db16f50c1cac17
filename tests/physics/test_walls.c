/* Seams, pegs and sharp corners, with known answers. */
#include "support/scene.h"
#include "support/worlds.h"

#include <stdio.h>

/* Each is a floor at y = 60, with a seam at x = 50. */
static const char *const FLOORS[] = {
    "{'shape': 'box', 'size': [20, 4], 'position': [40, 62], 'static': true},"
    "{'shape': 'box', 'size': [30, 2], 'position': [65, 61], 'static': true}",
    "{'shape': 'polyline', 'radius': 0, 'points': [[30, 60], [50, 60]]},"
    "{'shape': 'polyline', 'radius': 0, 'points': [[80, 60], [50, 60]]}",
    "{'shape': 'box', 'size': [20, 4], 'position': [40, 62], 'static': true},"
    "{'shape': 'polyline', 'radius': 1, 'points': [[50, 61], [80, 61]]}"};

static void bounces_straight_back(const char *points, double x) {
    for (size_t i = 0; i < 2 * QD_COUNT_OF(FLOORS); i++) {
        const double speed = i % 2 ? 1300 : 23;
        char text[512];
        (void)snprintf(text, sizeof text,
                       "{'size': [100, 100], 'bodies': [{'shape': 'polygon', 'points': %s,"
                       "'position': [%g, 54], 'velocity': [0, %g]}, %s]}",
                       points, x, speed, FLOORS[i / 2]);
        qd_world *world = test_scene(text);
        step_world(world, i % 2 ? 1 : 20);
        assert_vec2_near(body_with_id(world, 0).velocity, 0, -speed, 1e-6);
        assert_near(body_with_id(world, 0).spin, 0, 1e-6);
        qd_world_destroy(world);
    }
}

static void face_that_lands_across_a_seam_gets_no_spin(void **state) {
    bounces_straight_back("[[-10, -1], [10, -1], [10, 1], [-10, 1]]", 53);
}

static void tip_that_lands_in_a_seam_is_not_turned_aside(void **state) {
    bounces_straight_back("[[0, -4], [2, 0], [0, 4], [-2, 0]]", 50);
}

static void plank_slides_over_a_seam_under_gravity(void **state) {
    for (size_t i = 0; i < QD_COUNT_OF(FLOORS); i++) {
        char text[512];
        (void)snprintf(text, sizeof text,
                       "{'size': [100, 100], 'gravity': [0, 100], 'bodies': [{'shape': 'polygon',"
                       "'points': [[-5, -1], [5, -1], [5, 1], [-5, 1]], 'position': [40, 59],"
                       "'velocity': [20, 0]}, %s]}",
                       FLOORS[i]);
        qd_world *world = test_scene(text);
        step_world(world, 60);
        assert_vec2_near(body_with_id(world, 0).position, 60, 59, 1e-3);
        qd_world_destroy(world);
    }
}

static void push_does_not_take_a_long_box_over_a_peg(void **state) {
    qd_world *world = make_square_world(100, 1.0 / 60);
    add_box(world, (qd_vec2){40, 1}, (qd_vec2){50, 50}, (qd_vec2){0, 0}, 1);
    add_circle(world, 10, (qd_vec2){50, 44}, (qd_vec2){0, 0}, 1000);
    add_circle(world, 0.5, (qd_vec2){68, 52}, (qd_vec2){0, 0}, STATIC);
    step_world(world, 1);
    assert_vec2_near(body_with_id(world, 0).position, 50, 51, 1e-6);
    qd_world_destroy(world);
}

static void circle_stays_out_of_the_sides_of_a_sharp_corner(void **state) {
    qd_world *world = test_scene(
        "{'size': [200, 100], 'bodies': ["
        "{'shape': 'circle', 'radius': 2, 'position': [100, 50], 'velocity': [85, 0]},"
        "{'shape': 'polyline', 'radius': 0, 'points': [[50, 45], [150, 50], [50, 55]]}]}");
    for (int step = 0; step < 30; step++) {
        step_world(world, 1);
        const qd_vec2 centre = body_with_id(world, 0).position;
        const double to_side = (0.05 * (150 - centre.x) - fabs(centre.y - 50)) / hypot(1, 0.05);
        assert_true(to_side > 2 - 1e-6);
    }
    qd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(face_that_lands_across_a_seam_gets_no_spin),
        cmocka_unit_test(tip_that_lands_in_a_seam_is_not_turned_aside),
        cmocka_unit_test(plank_slides_over_a_seam_under_gravity),
        cmocka_unit_test(push_does_not_take_a_long_box_over_a_peg),
        cmocka_unit_test(circle_stays_out_of_the_sides_of_a_sharp_corner)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
