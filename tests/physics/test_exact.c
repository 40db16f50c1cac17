/* The exact solver on small cases with known answers. */
#include "support/worlds.h"
#include "world/exact_system.h"
#include "world/polylines.h"

static const qd_vec2 AT_REST = {0, 0};

static qd_world *make_exact(double side, double dt, double gravity) {
    qd_world_def def = qd_world_def_default();
    def.size = (qd_vec2){side, side};
    def.gravity.y = gravity;
    def.dt = dt;
    def.solver = QD_SOLVER_EXACT;
    def.record_collisions = true;
    return make_world(&def);
}

static uint64_t all_collisions(const qd_world *world) {
    return qd_world_get_stats(world)->collisions + qd_world_get_stats(world)->wall_collisions;
}

static void assert_step_refused(qd_world *world, const char *part) {
    qd_error error;
    const uint64_t hash = qd_world_hash(world);
    assert_int_equal(qd_world_step(world, &error), QD_ERROR_UNSUPPORTED);
    assert_contains(error.message, part);
    assert_true(qd_world_hash(world) == hash);
}

static qd_polyline *add_path(qd_world *world, const qd_vec2 *points, uint32_t count,
                             double radius) {
    qd_polyline *path;
    assert_ok(qd_polyline_create(points, count, radius, NULL, &path, NULL));
    assert_ok(qd_world_add_polyline(world, path, NULL, NULL));
    return path;
}

static void cradle_passes_the_blow_along(void **state) {
    const double spacings[] = {2, 2.001}; /* touching, and not */
    for (uint32_t variant = 0; variant < 4; variant++) {
        const uint32_t moving = 1 + variant % 2;
        qd_world *world = make_exact(100, 0.25, 0);
        for (uint32_t i = 0; i < 5; i++) {
            const double x = 40 + i * spacings[variant / 2] - (i < moving);
            add_circle(world, 1, (qd_vec2){x, 50}, (qd_vec2){i < moving, 0}, 1);
        }
        step_world(world, 20);
        for (uint32_t i = 0; i < 5; i++) {
            assert_vec2_near(body_with_id(world, i).velocity, i >= 5 - moving, 0, 0);
        }
        qd_world_destroy(world);
    }
}

static void galperin_counts_the_digits_of_pi(void **state) {
    const double ratios[] = {1, 1e2, 1e4, 1e6, 1e10};
    const uint64_t counts[] = {3, 31, 314, 3141, 314159};
    for (size_t i = 0; i < QD_COUNT_OF(ratios); i++) {
        qd_world *world = make_exact(1e4, 10, 0);
        add_box(world, (qd_vec2){1, 1}, (qd_vec2){5, 50}, AT_REST, 1);
        add_box(world, (qd_vec2){2, 2}, (qd_vec2){10, 50}, (qd_vec2){-1, 0}, ratios[i]);
        step_world(world, 100);
        assert_int_equal(all_collisions(world), counts[i]);
        qd_world_destroy(world);
    }
}

static void overlaps_are_separated_first(void **state) {
    qd_world *world = make_exact(100, 1e-15, 0);
    add_circle(world, 1, (qd_vec2){50, 20}, (qd_vec2){-1, 0}, 1);
    add_circle(world, 1, (qd_vec2){51.5, 20}, (qd_vec2){1, 0}, 1);
    add_circle(world, 1, (qd_vec2){50, 50}, AT_REST, 1);
    add_circle(world, 1, (qd_vec2){51, 50}, AT_REST, 3);
    add_circle(world, 1, (qd_vec2){50, 80}, AT_REST, 1);
    add_circle(world, 1, (qd_vec2){50, 80}, AT_REST, 1);
    add_circle(world, 1, (qd_vec2){9, 5}, AT_REST, 1);
    add_box(world, (qd_vec2){10, 10}, (qd_vec2){5, 5}, AT_REST, STATIC);
    step_world(world, 1);
    const double expected_x[] = {49.75, 51.75, 49.25, 51.25, 49, 51, 11};
    for (uint32_t id = 0; id < QD_COUNT_OF(expected_x); id++) {
        assert_near(body_with_id(world, id).position.x, expected_x[id], 1e-13);
    }
    assert_vec2_near(body_with_id(world, 0).velocity, -1, 0, 0);
    assert_int_equal(all_collisions(world), 0);
    qd_world_destroy(world);
}

static void overlaps_with_no_room_are_refused(void **state) {
    qd_world *world = make_exact(10, 0.1, 0);
    add_circle(world, 3, (qd_vec2){4, 4}, AT_REST, 1);
    const qd_entity second = add_circle(world, 3, (qd_vec2){6, 6}, AT_REST, 1);
    assert_step_refused(world, "found no room for body");
    const qd_entity third = add_box(world, (qd_vec2){9, 9}, (qd_vec2){5, 5}, AT_REST, 1);
    assert_step_refused(world, "1.38 times the world's area");
    assert_ok(qd_world_remove_body(world, third, NULL));
    assert_ok(qd_world_remove_body(world, second, NULL));
    step_world(world, 1);
    qd_world_destroy(world);
}

static void no_speed_takes_a_body_through_a_wall(void **state) {
    for (int power = 0; power <= 4; power++) {
        const double speed = 1000 * pow(10, power);
        qd_world *world = make_exact(100, 1.0 / 60, 0);
        add_circle(world, 1, (qd_vec2){1, 50}, (qd_vec2){speed, 0}, 1);
        add_box(world, (qd_vec2){1, 100}, (qd_vec2){10.5, 50}, AT_REST, STATIC);
        step_world(world, 1);
        assert_near(body_with_id(world, 0).position.x, 9 - fabs(fmod(speed / 60, 16) - 8), 1e-6);
        qd_world_destroy(world);
    }
}

static void circle_meets_a_corner_at_the_true_time(void **state) {
    qd_world *world = make_exact(100, 10, 0);
    add_box(world, (qd_vec2){10, 10}, (qd_vec2){55, 55}, AT_REST, STATIC);
    add_circle(world, 5, (qd_vec2){40, 46}, (qd_vec2){1, 0}, 1);
    step_world(world, 1);
    assert_vec2_near(body_with_id(world, 1).position, 47 + 3 * 0.28, 46 - 3 * 0.96, 1e-13);
    uint32_t count;
    const qd_collision *hit = qd_world_collisions(world, &count);
    assert_int_equal(count, 1);
    assert_vec2_near(hit->point, 50, 50, 1e-13);
    assert_vec2_near(hit->normal, 0.6, 0.8, 1e-15);
    assert_near(hit->impulse, 1.2, 1e-15);
    qd_world_destroy(world);
}

static void boxes_that_meet_corner_to_corner_bounce(void **state) {
    qd_world *world = make_exact(100, 10, 0);
    add_box(world, (qd_vec2){2, 2}, (qd_vec2){40, 40}, (qd_vec2){1, 1}, 1);
    add_box(world, (qd_vec2){2, 2}, (qd_vec2){50, 50}, AT_REST, 1);
    step_world(world, 1);
    assert_vec2_near(body_with_id(world, 1).velocity, 1, 1, 0);
    qd_world_destroy(world);
}

static void seam_between_tiles_gives_no_kick(void **state) {
    for (int variant = 0; variant < 4; variant++) {
        const double first_tile = variant & 1 ? 8 : 24;
        qd_world *world = make_exact(100, 0.5, 0);
        add_box(world, (qd_vec2){16, 16}, (qd_vec2){first_tile, 24}, AT_REST, STATIC);
        add_box(world, (qd_vec2){16, 16}, (qd_vec2){32 - first_tile, 24}, AT_REST, STATIC);
        /* The box comes down with its corner on the very seam. */
        const double across = variant & 2 ? 10 : 0;
        if (variant & 2) {
            add_box(world, (qd_vec2){8, 8}, (qd_vec2){10, 10}, (qd_vec2){across, 10}, 1);
        } else {
            add_circle(world, 4, (qd_vec2){15, 13}, (qd_vec2){across, 10}, 1);
        }
        step_world(world, 1);
        assert_vec2_near(body_with_id(world, 2).velocity, across, -10, 0);
        qd_world_destroy(world);
    }
}

static void bodies_slide_over_seams_and_joints(void **state) {
    qd_world *world = make_exact(1000, 1.0 / 60, 0);
    add_box(world, (qd_vec2){2.2, 2.2}, (qd_vec2){5, 15.2}, (qd_vec2){700, 0}, 1);
    add_circle(world, 2, (qd_vec2){100 + 1.8, 100 - 2.4}, (qd_vec2){400, 300}, 1);
    qd_vec2 points[60];
    for (int i = 0; i < 60; i++) {
        add_box(world, (qd_vec2){16, 16}, (qd_vec2){8 + 16 * i, 24.3}, AT_REST, STATIC);
        points[i] = (qd_vec2){100 + 8.8 * i, 100 + 6.6 * i};
    }
    add_path(world, points, 60, 1);
    step_world(world, 60);
    assert_vec2_near(body_with_id(world, 0).position, 705, 15.2, 1e-9);
    assert_vec2_near(body_with_id(world, 1).velocity, 400, 300, 1e-3);
    qd_world_destroy(world);
}

static void falling_ball_lands_on_a_peg_at_the_true_time(void **state) {
    qd_world *world = make_exact(100, 2, 10);
    add_circle(world, 3, (qd_vec2){50, 50}, AT_REST, STATIC);
    /* After 1.5 it is at (47, 46), moving at (4, 10). */
    add_circle(world, 2, (qd_vec2){41, 42.25}, (qd_vec2){4, -5}, 1);
    step_world(world, 1);
    const double change = 2 * (4 * 0.6 + 10 * 0.8);
    assert_vec2_near(body_with_id(world, 1).velocity, 4 - 0.6 * change, 15 - 0.8 * change, 1e-12);
    qd_world_destroy(world);
}

static void bouncing_ball_keeps_its_energy(void **state) {
    qd_world *world = make_exact(800, 1.0 / 60, 400);
    add_circle(world, 5, (qd_vec2){100, 300}, (qd_vec2){37, 0}, 1);
    const double energy = qd_world_energy(world);
    step_world(world, 10000);
    assert_near(qd_world_energy(world), energy, 1e-11 * fabs(energy));
    assert_true(all_collisions(world) > 50);
    qd_world_destroy(world);
}

static void resting_bodies_stay_where_they_are(void **state) {
    qd_world *world = make_exact(100, 1.0 / 60, 400);
    add_circle(world, 5, (qd_vec2){10, 95}, AT_REST, 1);
    add_circle(world, 5, (qd_vec2){30, 40}, AT_REST, 1);
    for (int level = 0; level < 4; level++) {
        add_box(world, (qd_vec2){10, 10}, (qd_vec2){70, 95 - 10 * level}, AT_REST, 1);
    }
    add_circle(world, 5, (qd_vec2){30, 50}, AT_REST, STATIC);
    add_circle(world, 3, (qd_vec2){50, 25}, AT_REST, 1); /* in a groove */
    add_path(world, (const qd_vec2[]){{41, 18}, {50, 30}, {59, 18}}, 3, 0);
    step_world(world, 300);
    assert_vec2_near(body_with_id(world, 7).position, 50, 25, 1e-2);
    assert_vec2_near(body_with_id(world, 0).position, 10, 95, 1e-4);
    assert_vec2_near(body_with_id(world, 1).position, 30, 40, 1e-4);
    assert_vec2_near(body_with_id(world, 5).position, 70, 65, 1e-2);
    qd_world_destroy(world);
}

static void body_slides_down_a_slope_as_in_the_book(void **state) {
    qd_world *world = make_exact(100, 0.1, 10);
    add_circle(world, 1, (qd_vec2){20 + 0.6, 20 - 0.8}, AT_REST, 1);
    add_path(world, (const qd_vec2[]){{16, 17}, {24, 23}, {96, 77}}, 3, 0);
    step_world(world, 30);
    const double distance = 10 * 0.6 * 3 * 3 / 2;
    assert_vec2_near(body_with_id(world, 0).position, 20.6 + 0.8 * distance, 19.2 + 0.6 * distance,
                     1e-3);
    qd_world_destroy(world);
}

static void wedged_body_is_named(void **state) {
    qd_world *world = make_exact(100, 1.0 / 60, 0);
    const qd_entity wall = add_box(world, (qd_vec2){2, 50}, (qd_vec2){47, 50}, AT_REST, STATIC);
    add_box(world, (qd_vec2){2, 50}, (qd_vec2){53, 50}, AT_REST, STATIC);
    add_circle(world, 2, (qd_vec2){50, 50}, (qd_vec2){3, 4}, 1);
    assert_step_refused(world, "body 2 is wedged at (50, 50)");
    assert_step_refused(world, "body 2 is wedged at (50, 50)");
    assert_ok(qd_world_remove_body(world, wall, NULL));
    step_world(world, 1);
    assert_vec2_near(body_with_id(world, 2).velocity, -3, 4, 0);
    assert_int_equal(all_collisions(world), 1);
    qd_world_destroy(world);
}

static void endless_step_is_refused(void **state) {
    qd_world *world = make_exact(10, 1, 0);
    add_circle(world, 4, (qd_vec2){5, 5}, (qd_vec2){1e30, 0}, 1);
    assert_step_refused(world, "body 0 collides more than a million times");
    qd_world_destroy(world);
}

static void what_it_cannot_do_is_refused_by_name(void **state) {
    qd_error error;
    qd_world *world = make_square_world(100, 1);
    qd_body_def triangle = qd_body_def_default();
    triangle.shape = qd_shape_polygon();
    triangle.geometry = (qd_geometry){(const double[]){0, 0, 4, 0, 0, 3}, 6};
    triangle.position = (qd_vec2){50, 50};
    qd_entity body;
    assert_ok(qd_world_add_body(world, &triangle, &body, NULL));
    assert_int_equal(qd_world_set_solver(world, QD_SOLVER_EXACT, &error), QD_ERROR_UNSUPPORTED);
    assert_contains(error.message, "body 0 is a rotating polygon");
    assert_ok(qd_world_remove_body(world, body, NULL));
    assert_ok(qd_world_set_solver(world, QD_SOLVER_EXACT, NULL));

    qd_polyline *path;
    assert_ok(qd_polyline_create((const qd_vec2[]){{1, 1}, {9, 9}}, 2, 1, NULL, &path, NULL));
    assert_ok(qd_polylines_add(world, path, &(qd_polyline_recipe){.cycle = 5},
                               qd_world_next_id(world), &body, NULL));
    assert_step_refused(world, "body 1 is a polyline that grows and shrinks");
    assert_ok(qd_world_remove_body(world, body, NULL));

    assert_ok(qd_world_add_agent_body(world, 0, (qd_vec2){20, 20}, 2, &body, NULL));
    assert_step_refused(world, "agents");
    qd_world_destroy(world);
}

static void edits_between_steps_are_noticed(void **state) {
    qd_world *world = make_exact(100, 1, 0);
    const qd_entity ball = add_circle(world, 1, (qd_vec2){10, 50}, (qd_vec2){1, 0}, 1);
    qd_polyline *path = add_path(world, (const qd_vec2[]){{30, 0}, {30, 100}}, 2, 0);
    step_world(world, 1);
    qd_vec2 *velocity =
        QD_GET(qd_vec2, qd_world_ecs(world), ball, qd_world_components(world)->velocity);
    velocity->x = 10;
    step_world(world, 1);
    assert_vec2_near(body_with_id(world, 0).position, 21, 50, 1e-13);
    assert_ok(qd_polyline_set_progress(path, 0, 0.25, NULL));
    step_world(world, 1);
    assert_vec2_near(body_with_id(world, 0).position, 31, 50, 1e-13);
    const qd_entity wall = add_box(world, (qd_vec2){2, 9}, (qd_vec2){80, 50}, AT_REST, STATIC);
    step_world(world, 1);
    assert_ok(qd_world_move_body(world, wall, (qd_vec2){48, 50}, AT_REST, NULL));
    step_world(world, 1);
    assert_vec2_near(body_with_id(world, 0).velocity, -10, 0, 0);

    QD_GET(qd_vec2, qd_world_ecs(world), ball, qd_world_components(world)->position)->x = NAN;
    qd_error error;
    assert_int_equal(qd_world_step(world, &error), QD_ERROR_ARGUMENT);
    assert_contains(error.message, "body 0");
    qd_world_destroy(world);
}

static void impossible_state_is_refused(void **state) {
    qd_world *world = make_exact(100, 1, 0);
    const qd_body_flight late = {.flight.time = 2, .id = 7};
    qd_error error;
    assert_int_equal(qd_world_set_state(world, &(qd_world_state){.exact = {1, &late, 1}}, &error),
                     QD_ERROR_ARGUMENT);
    assert_contains(error.message, "body 7");
    assert_int_equal(qd_world_set_state(world, &(qd_world_state){.exact.clock = NAN}, NULL),
                     QD_ERROR_ARGUMENT);
    step_world(world, 1);
    qd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cradle_passes_the_blow_along),
        cmocka_unit_test(galperin_counts_the_digits_of_pi),
        cmocka_unit_test(overlaps_are_separated_first),
        cmocka_unit_test(overlaps_with_no_room_are_refused),
        cmocka_unit_test(no_speed_takes_a_body_through_a_wall),
        cmocka_unit_test(circle_meets_a_corner_at_the_true_time),
        cmocka_unit_test(boxes_that_meet_corner_to_corner_bounce),
        cmocka_unit_test(seam_between_tiles_gives_no_kick),
        cmocka_unit_test(bodies_slide_over_seams_and_joints),
        cmocka_unit_test(falling_ball_lands_on_a_peg_at_the_true_time),
        cmocka_unit_test(bouncing_ball_keeps_its_energy),
        cmocka_unit_test(resting_bodies_stay_where_they_are),
        cmocka_unit_test(body_slides_down_a_slope_as_in_the_book),
        cmocka_unit_test(wedged_body_is_named),
        cmocka_unit_test(endless_step_is_refused),
        cmocka_unit_test(what_it_cannot_do_is_refused_by_name),
        cmocka_unit_test(edits_between_steps_are_noticed),
        cmocka_unit_test(impossible_state_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
