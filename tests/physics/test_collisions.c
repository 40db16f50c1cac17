/* The stepped solver on small cases with known answers. */
#include "support/worlds.h"

static const qd_vec2 AT_REST = {0, 0};
static const double INSTANT = 1e-15; /* a step in which nothing moves far enough to notice */

static double distance_between(qd_world *world, uint32_t a, uint32_t b) {
    return qd_length(qd_sub(body_with_id(world, a).position, body_with_id(world, b).position));
}

static void parting_circles_are_separated_and_keep_their_velocities(void **state) {
    qd_world *world = make_square_world(100, 1.0 / 60);
    add_circle(world, 1, (qd_vec2){50, 50}, (qd_vec2){-1, 0}, 1);
    add_circle(world, 1, (qd_vec2){51.5, 50}, (qd_vec2){1, 0}, 1);
    step_world(world, 1);
    assert_near(distance_between(world, 0, 1), 2, 1e-13);
    assert_vec2_near(body_with_id(world, 0).velocity, -1, 0, 0);
    assert_vec2_near(body_with_id(world, 1).velocity, 1, 0, 0);
    assert_int_equal(qd_world_get_stats(world)->collisions, 0);
    qd_world_destroy(world);
}

static void separation_keeps_the_centre_of_mass(void **state) {
    qd_world *world = make_square_world(100, 1.0 / 60);
    add_circle(world, 1, (qd_vec2){50, 50}, AT_REST, 1);
    add_circle(world, 1, (qd_vec2){51, 50}, AT_REST, 3);
    step_world(world, 1);
    assert_vec2_near(body_with_id(world, 0).position, 49.25, 50, 1e-13);
    assert_vec2_near(body_with_id(world, 1).position, 51.25, 50, 1e-13);
    qd_world_destroy(world);
}

static void circles_with_one_centre_part_along_x(void **state) {
    qd_world *world = make_square_world(100, 1.0 / 60);
    add_circle(world, 1, (qd_vec2){50, 50}, AT_REST, 1);
    add_circle(world, 1, (qd_vec2){50, 50}, AT_REST, 1);
    step_world(world, 1);
    assert_vec2_near(body_with_id(world, 0).position, 49, 50, 1e-13);
    assert_vec2_near(body_with_id(world, 1).position, 51, 50, 1e-13);
    qd_world_destroy(world);
}

static void circle_inside_a_static_box_leaves_by_the_nearest_side(void **state) {
    qd_world *world = make_square_world(100, 1.0 / 60);
    add_circle(world, 1, (qd_vec2){9, 5}, AT_REST, 1);
    add_box(world, (qd_vec2){10, 10}, (qd_vec2){5, 5}, AT_REST, STATIC);
    step_world(world, 1);
    assert_vec2_near(body_with_id(world, 0).position, 11, 5, 1e-13);
    qd_world_destroy(world);
}

static void circle_on_a_corner_bounces_along_the_line_to_it(void **state) {
    qd_world *world = make_square_world(100, INSTANT);
    add_box(world, (qd_vec2){10, 10}, (qd_vec2){55, 55}, AT_REST, STATIC);
    add_circle(world, 5.5, (qd_vec2){47, 46}, (qd_vec2){1, 0}, 1);
    add_circle(world, 1, (qd_vec2){60.8, 60.8}, (qd_vec2){-1, -1}, 1); /* only the boxes overlap */
    step_world(world, 1);
    assert_vec2_near(body_with_id(world, 1).position, 46.7, 45.6, 1e-12);
    assert_vec2_near(body_with_id(world, 1).velocity, 1 - 1.2 * 0.6, -1.2 * 0.8, 1e-12);
    assert_vec2_near(body_with_id(world, 2).velocity, -1, -1, 0);
    qd_world_destroy(world);
}

static void fast_circle_bounces_off_a_thin_wall(void **state) {
    qd_world *world = make_square_world(100, 1.0 / 60);
    add_circle(world, 1, (qd_vec2){1, 50}, (qd_vec2){1000, 0}, 1);
    add_box(world, (qd_vec2){1, 100}, (qd_vec2){10.5, 50}, AT_REST, STATIC);
    step_world(world, 1);
    /* 8 to the wall, 8 back to the edge, and the rest out again. */
    assert_vec2_near(body_with_id(world, 0).position, 1 + 1000.0 / 60 - 16, 50, 1e-7);
    assert_int_equal(qd_world_get_stats(world)->collisions, 1);
    assert_int_equal(qd_world_get_stats(world)->wall_collisions, 1);
    for (int i = 0; i < 200; i++) {
        step_world(world, 1);
        assert_true(body_with_id(world, 0).position.x <= 9);
    }
    qd_world_destroy(world);
}

static void seam_between_tiles_gives_no_kick(void **state) {
    const double speeds[] = {10, 800};
    for (int variant = 0; variant < 8; variant++) {
        const double first_tile = variant & 1 ? 8 : 24;
        const double speed = speeds[variant >> 1 & 1];
        qd_world *world = make_square_world(100, 1.0 / 120);
        add_box(world, (qd_vec2){16, 16}, (qd_vec2){first_tile, 24}, AT_REST, STATIC);
        add_box(world, (qd_vec2){16, 16}, (qd_vec2){32 - first_tile, 24}, AT_REST, STATIC);
        if (variant & 4) {
            add_box(world, (qd_vec2){8, 8}, (qd_vec2){12.1, 13}, (qd_vec2){0, speed}, 1);
        } else {
            add_circle(world, 4, (qd_vec2){15, 13}, (qd_vec2){0, speed}, 1);
        }
        step_world(world, 1);
        assert_vec2_near(body_with_id(world, 2).velocity, 0, -speed, 0);
        qd_world_destroy(world);
    }
}

static void box_slides_along_tiles_without_catching(void **state) {
    qd_world *world = make_square_world(1000, 1.0 / 60);
    add_box(world, (qd_vec2){2.2, 2.2}, (qd_vec2){5, 15.2}, (qd_vec2){700, 0}, 1);
    for (int tile = 0; tile < 60; tile++) {
        add_box(world, (qd_vec2){16, 16}, (qd_vec2){8 + 16 * tile, 24.3}, AT_REST, STATIC);
    }
    step_world(world, 60);
    assert_vec2_near(body_with_id(world, 0).position, 705, 15.2, 1e-9);
    qd_world_destroy(world);
}

static void bouncing_ball_keeps_its_energy(void **state) {
    const double radii[] = {20, 0.5}; /* slow for its size, and swept */
    for (int variant = 0; variant < 4; variant++) {
        qd_world_def def = qd_world_def_default();
        def.gravity.y = 400;
        qd_world *world = make_world(&def);
        add_circle(world, radii[variant & 1], (qd_vec2){100, 300}, (qd_vec2){37, 0}, 1);
        if (variant & 2) {
            add_box(world, (qd_vec2){800, 1}, (qd_vec2){400, 550}, AT_REST, STATIC);
        }
        for (int i = 0; i < 100; i++) {
            step_world(world, 100);
            const qd_body_info ball = body_with_id(world, 0);
            const double fallen = ball.position.y - 300;
            assert_near(qd_dot(ball.velocity, ball.velocity), 37 * 37 + 2 * 400 * fallen, 1e-3);
        }
        const qd_world_stats *stats = qd_world_get_stats(world);
        assert_true(variant & 2 ? stats->collisions > 50 : stats->wall_collisions > 50);
        qd_world_destroy(world);
    }
}

static void level_floor_has_no_friction(void **state) {
    const double pulls[] = {980, 5000, 20000};
    const double heights[] = {0, 1, 5, 50};
    for (size_t variant = 0; variant < QD_COUNT_OF(pulls) * QD_COUNT_OF(heights); variant++) {
        qd_world_def def = qd_world_def_default();
        def.gravity.y = pulls[variant / QD_COUNT_OF(heights)];
        const double start = 499 - heights[variant % QD_COUNT_OF(heights)];
        qd_world *world = make_world(&def);
        add_circle(world, 1, (qd_vec2){100, start}, (qd_vec2){3, 0}, 1);
        add_box(world, (qd_vec2){800, 10}, (qd_vec2){400, 505}, AT_REST, STATIC);
        step_world(world, 1000);
        const qd_body_info ball = body_with_id(world, 0);
        assert_near(ball.velocity.x, 3, 1e-3);
        assert_near(ball.velocity.y * ball.velocity.y,
                    2 * def.gravity.y * (ball.position.y - start), 1e-2);
        qd_world_destroy(world);
    }
}

static void resting_ball_stays_at_rest(void **state) {
    qd_world_def def = qd_world_def_default();
    def.gravity.y = 400;
    qd_world *world = make_world(&def);
    add_circle(world, 5, (qd_vec2){100, 595}, AT_REST, 1);
    step_world(world, 2000);
    assert_vec2_near(body_with_id(world, 0).position, 100, 595, 1e-6);
    assert_vec2_near(body_with_id(world, 0).velocity, 0, 0, 1e-2);
    qd_world_destroy(world);
}

static qd_vec2 momentum_of_two(qd_world *world) {
    const qd_body_info a = body_with_id(world, 0);
    const qd_body_info b = body_with_id(world, 1);
    return qd_add_scaled(qd_scale(a.velocity, a.mass), b.velocity, b.mass);
}

/* The gap between two bodies, from the nearest points of their cores. */
static double gap_between(qd_body_info a, qd_body_info b) {
    const double radius_a = a.shape == qd_shape_circle() ? qd_box_size(a.bounds).x / 2 : 0;
    const double radius_b = b.shape == qd_shape_circle() ? qd_box_size(b.bounds).x / 2 : 0;
    const qd_box core_a = qd_box_grown(a.bounds, -radius_a);
    const qd_box core_b = qd_box_grown(b.bounds, -radius_b);
    const double x = qd_max(core_a.min.x - core_b.max.x, core_b.min.x - core_a.max.x);
    const double y = qd_max(core_a.min.y - core_b.max.y, core_b.min.y - core_a.max.y);
    return (x > 0 && y > 0 ? hypot(x, y) : qd_max(x, y)) - radius_a - radius_b;
}

static void every_pairing_keeps_momentum_and_energy_and_ends_touching(void **state) {
    uint64_t collisions = 0;
    qd_random random = {1};
    for (uint32_t round = 0; round < 600; round++) {
        qd_world *world = make_square_world(100, INSTANT);
        for (uint32_t body = 0; body < 2; body++) {
            const qd_vec2 size = {qd_random_between(&random, 2, 9), 2 + round % 7};
            const qd_vec2 position =
                qd_add_scaled((qd_vec2){50, 50}, qd_random_direction(&random), (double)(round % 5));
            const qd_vec2 velocity = qd_scale(qd_random_direction(&random), 10 * size.x);
            if (round >> body & 1) {
                add_circle(world, size.x / 2, position, velocity, 0);
            } else {
                add_box(world, size, position, velocity, 0);
            }
        }
        const double gap = gap_between(body_with_id(world, 0), body_with_id(world, 1));
        const qd_vec2 momentum = momentum_of_two(world);
        const double energy = qd_world_energy(world);
        step_world(world, 1);
        assert_vec2_near(momentum_of_two(world), momentum.x, momentum.y, 1e-11);
        assert_near(qd_world_energy(world), energy, 1e-14 * energy);
        assert_near(gap_between(body_with_id(world, 0), body_with_id(world, 1)), qd_max(gap, 0),
                    1e-11);
        collisions += qd_world_get_stats(world)->collisions;
        qd_world_destroy(world);
    }
    assert_true(collisions > 100);
}

static void bodies_meet_across_a_periodic_edge(void **state) {
    qd_world_def def = qd_world_def_default();
    def.boundary = QD_BOUNDARY_PERIODIC;
    def.dt = 0.01;
    qd_world *world = make_world(&def);
    add_circle(world, 2, (qd_vec2){790, 1}, (qd_vec2){20, 0}, 1);
    add_circle(world, 2, (qd_vec2){1, 1}, AT_REST, 1);
    add_circle(world, 1, (qd_vec2){700, 300}, (qd_vec2){1e4, 0}, 1);
    add_box(world, (qd_vec2){0.1, 20}, (qd_vec2){50, 300}, AT_REST, STATIC);
    step_world(world, 2);
    assert_vec2_near(body_with_id(world, 2).velocity, -1e4, 0, 0);
    assert_near(body_with_id(world, 2).position.x, 800 + 48.95 - (200 - 148.95), 1e-6);
    step_world(world, 100);
    assert_vec2_near(body_with_id(world, 0).velocity, 0, 0, 1e-12);
    assert_vec2_near(body_with_id(world, 1).velocity, 20, 0, 1e-12);
    assert_int_equal(qd_world_get_stats(world)->wall_collisions, 0);
    qd_world_destroy(world);
}

/* A crowded room with walls far thinner than the bodies, some of which are very heavy. */
static void nothing_gets_through_a_wall(void **state) {
    const double speeds[] = {60, 600, 60000};
    for (uint64_t seed = 0; seed < 6; seed++) {
        qd_world_def def = qd_world_def_default();
        def.gravity.y = seed < 3 ? 0 : 300;
        qd_world *world = make_world(&def);
        add_random_bodies(world, 70, (qd_box){{10, 10}, {70, 70}}, speeds[seed % 3], seed);
        add_circle(world, 12, (qd_vec2){40, 40}, (qd_vec2){speeds[seed % 3], 9}, 1e5);
        add_box(world, (qd_vec2){0.01, 80}, (qd_vec2){80, 40}, AT_REST, STATIC);
        add_box(world, (qd_vec2){80, 0.01}, (qd_vec2){40, 80}, AT_REST, STATIC);
        const double energy = qd_world_energy(world);
        step_world(world, 250);
        for (uint32_t id = 0; id <= 70; id++) {
            const qd_box bounds = body_with_id(world, id).bounds;
            assert_true(bounds.min.x >= 0 && bounds.min.y >= 0);
            assert_true(bounds.max.x < 80 && bounds.max.y < 80);
        }
        if (seed < 3) {
            assert_near(qd_world_energy(world), energy, 1e-12 * energy);
        }
        qd_world_destroy(world);
    }
}

static void wedged_body_keeps_its_speed(void **state) {
    qd_world *world = make_square_world(100, 1.0 / 60);
    add_circle(world, 2, (qd_vec2){50, 50}, (qd_vec2){3000, 4000}, 1);
    add_box(world, (qd_vec2){2, 100}, (qd_vec2){47.5, 50}, AT_REST, STATIC);
    add_box(world, (qd_vec2){2, 100}, (qd_vec2){52.5, 50}, AT_REST, STATIC);
    step_world(world, 50);
    assert_near(qd_length(body_with_id(world, 0).velocity), 5000, 1e-9);
    assert_near(body_with_id(world, 0).position.x, 50, 0.51);
    qd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parting_circles_are_separated_and_keep_their_velocities),
        cmocka_unit_test(separation_keeps_the_centre_of_mass),
        cmocka_unit_test(circles_with_one_centre_part_along_x),
        cmocka_unit_test(circle_inside_a_static_box_leaves_by_the_nearest_side),
        cmocka_unit_test(circle_on_a_corner_bounces_along_the_line_to_it),
        cmocka_unit_test(fast_circle_bounces_off_a_thin_wall),
        cmocka_unit_test(seam_between_tiles_gives_no_kick),
        cmocka_unit_test(box_slides_along_tiles_without_catching),
        cmocka_unit_test(bouncing_ball_keeps_its_energy),
        cmocka_unit_test(level_floor_has_no_friction),
        cmocka_unit_test(resting_ball_stays_at_rest),
        cmocka_unit_test(every_pairing_keeps_momentum_and_energy_and_ends_touching),
        cmocka_unit_test(bodies_meet_across_a_periodic_edge),
        cmocka_unit_test(nothing_gets_through_a_wall),
        cmocka_unit_test(wedged_body_keeps_its_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
