/* Steered bodies, measured by brute force from their positions. */
#include "base/random.h"
#include "broad/registry.h"
#include "support/scene.h"
#include "support/worlds.h"

#include <quadrille/events.h>
#include <quadrille/snapshot.h>

#include <stdio.h>
#include <stdlib.h>

#define BALL "{'shape': 'circle', 'radius': 6, "
#define STEER(x, y) "'steer': {'to': [" #x ", " #y "], 'speed': 90}"
#define WALL "{'shape': 'box', 'static': true, "

static const double RADIUS = 6;

static qd_entity add_steered(qd_world *world, qd_body_def def, qd_vec2 at, qd_vec2 to) {
    static const double sizes[] = {6, 8};
    def.shape = def.shape != NULL ? def.shape : qd_shape_circle();
    def.geometry = (qd_geometry){sizes, def.shape == qd_shape_box() ? 2 : 1};
    def.position = at;
    def.steer = (qd_steer){to, 90};
    qd_entity body;
    assert_ok(qd_world_add_body(world, &def, &body, NULL));
    return body;
}

/* The steered bodies of a world in which they all have the same columns. */
static const qd_body_slice *crowd_of(qd_world *world) {
    assert_ok(qd_world_gather(world, NULL));
    return qd_world_item(world, world->bodies.first_steered).slice;
}

/* Over the pairs that touch, in radii. */
static void assert_apart(qd_world *world) {
    const qd_body_slice *crowd = crowd_of(world);
    double sum = 0;
    uint32_t pairs = 0;
    for (uint32_t a = 0; a < crowd->count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            const double x = crowd->position[a].x - crowd->position[b].x;
            const double y = crowd->position[a].y - crowd->position[b].y;
            if (x * x + y * y < 4 * RADIUS * RADIUS) {
                const double overlap = 2 - hypot(x, y) / RADIUS;
                assert_true(overlap <= 0.5);
                sum += overlap;
                pairs++;
            }
        }
    }
    assert_true(pairs > crowd->count);
    assert_true(sum / pairs <= 0.1);
}

static double mean_movement(qd_world *world, uint32_t steps) {
    const uint32_t count = crowd_of(world)->count;
    qd_vec2 *before = calloc(qd_world_next_id(world), sizeof *before);
    double sum = 0;
    for (uint32_t step = 0; step <= steps; step++) {
        step_world(world, 1);
        const qd_body_slice *crowd = crowd_of(world);
        for (uint32_t row = 0; row < count; row++) {
            sum += step > 0 ? qd_length(qd_sub(crowd->position[row], before[crowd->id[row]])) : 0;
            before[crowd->id[row]] = crowd->position[row];
        }
    }
    free(before);
    return sum / steps / count;
}

static void five_thousand_pack_round_a_point_and_rest(void **state) {
    qd_world *world = test_scene("{'size': [2000, 2000], 'scatter': [" BALL
                                 "'count': 5000, " STEER(1000, 1000) "}]}");
    assert_ok(qd_world_set_broad(world, "auto", NULL));
    step_world(world, 1100);
    assert_apart(world);
    assert_true(mean_movement(world, 100) < 0.1);
    assert_apart(world);
    /* They did gather: all are in a disc that they would cover half of. */
    const qd_body_slice *crowd = crowd_of(world);
    for (uint32_t row = 0; row < crowd->count; row++) {
        assert_true(qd_length(qd_sub(crowd->position[row], (qd_vec2){1000, 1000})) < 600);
    }
    qd_world_destroy(world);
}

static void bodies_on_one_spot_spread_out_and_rest(void **state) {
    qd_world *world = make_square_world(400, 1.0 / 60);
    for (int i = 0; i < 100; i++) {
        add_steered(world, qd_body_def_default(), (qd_vec2){200, 200}, (qd_vec2){200, 200});
    }
    step_world(world, 400);
    assert_apart(world);
    assert_true(mean_movement(world, 20) < 0.1);
    qd_world_destroy(world);
}

static void a_few_do_not_circle_the_one_on_their_goal(void **state) {
    for (int trial = 0; trial < 12; trial++) {
        qd_world *world = make_square_world(400, 1.0 / 60);
        const qd_body_def def = qd_body_def_default();
        for (int i = 0; i < 2 + trial / 2; i++) {
            add_steered(world, def, (qd_vec2){50 + 47 * i, 100 + 13 * trial}, (qd_vec2){200, 200});
        }
        step_world(world, 400);
        assert_true(mean_movement(world, 20) < 0.1);
        qd_world_destroy(world);
    }
}

static void a_few_small_or_mixed_bodies_come_to_rest(void **state) {
    for (uint32_t seed = 0; seed < 60; seed++) {
        qd_random random = {seed};
        qd_world *world = make_square_world(200, 1.0 / 60);
        for (uint32_t i = 0; i < 4 + seed % 9; i++) {
            const double radius = seed % 2 == 0 ? 1.5 : qd_random_between(&random, 2, 10);
            const qd_vec2 at = qd_add_scaled((qd_vec2){100, 100}, qd_random_direction(&random), 80);
            const qd_entity body = add_circle(world, radius, at, (qd_vec2){0, 0}, 0);
            assert_ok(qd_world_set_steer(world, body, (qd_steer){{100, 100}, 90}, NULL));
        }
        step_world(world, 500);
        assert_true(mean_movement(world, 40) < 0.1);
        qd_world_destroy(world);
    }
}

static void a_lone_body_walks_at_its_speed_and_stops_on_the_point(void **state) {
    qd_world *world = make_square_world(1000, 1.0 / 60);
    qd_body_def def = qd_body_def_default();
    def.layers = 2;
    const qd_entity body = add_steered(world, def, (qd_vec2){100, 100}, (qd_vec2){280, 340});
    step_world(world, 100);
    assert_vec2_near(body_with_id(world, 0).velocity, 54, 72, 1e-4);
    assert_ok(qd_world_steer_all(world, 1, (qd_vec2){900, 900}, NULL));
    step_world(world, 120);
    assert_vec2_near(body_with_id(world, 0).position, 280, 340, 1e-4);
    assert_vec2_near(body_with_id(world, 0).velocity, 0, 0, 0);
    assert_ok(qd_world_steer_all(world, 2, (qd_vec2){300, 300}, NULL));
    assert_ok(qd_world_apply_impulse(world, body, (qd_vec2){-1e5, 0}, NULL, NULL));
    step_world(world, 10);
    assert_true(body_with_id(world, 0).position.x < 250);
    step_world(world, 120);
    assert_vec2_near(body_with_id(world, 0).position, 300, 300, 1e-4);
    assert_ok(qd_world_set_steer(world, body, (qd_steer){{5, 5}, 0}, NULL));
    assert_ok(qd_world_gather(world, NULL));
    assert_null(qd_world_slice(world, 0)->steer);
    qd_world_destroy(world);
}

/* Static boxes are the first items. */
static void assert_out_of_walls(qd_world *world) {
    const qd_body_slice *crowd = crowd_of(world);
    for (uint32_t wall = 0; wall < world->bodies.static_count; wall++) {
        for (uint32_t row = 0; row < crowd->count; row++) {
            const qd_vec2 at = crowd->position[row];
            const qd_vec2 nearest = qd_box_clamp(qd_world_item_box(world, wall), at);
            assert_true(qd_length(qd_sub(at, nearest)) > RADIUS - 1e-6);
        }
    }
}

static void a_crowd_gets_through_a_doorway_two_bodies_wide(void **state) {
    qd_world *world = test_scene(
        "{'size': [900, 300], 'bodies': [" WALL "'size': [2, 138], 'position': [200, 69]}," WALL
        "'size': [2, 138], 'position': [200, 231]}], 'scatter': [" BALL
        "'count': 60, 'region': [0, 50, 190, 200], " STEER(500, 150) "}]}");
    for (int step = 0; step < 2000; step++) {
        step_world(world, 1);
        assert_out_of_walls(world);
    }
    for (uint32_t row = 0; row < 60; row++) {
        assert_true(crowd_of(world)->position[row].x > 200);
    }
    qd_world_destroy(world);
}

static void boxes_do_not_queue_back_through_a_doorway(void **state) {
    qd_world *world = test_scene(
        "{'size': [600, 300], 'bodies': [" WALL "'size': [2, 134], 'position': [200, 67]}," WALL
        "'size': [2, 134], 'position': [200, 233]}], 'scatter': [{'shape': 'box', 'size': [8, 8], "
        "'count': 100, 'region': [0, 50, 190, 200], " STEER(400, 150) "}]}");
    step_world(world, 1200);
    for (uint32_t row = 0; row < 100; row++) {
        assert_true(crowd_of(world)->position[row].x > 200);
    }
    assert_true(mean_movement(world, 20) < 0.1);
    qd_world_destroy(world);
}

/* Each fills the corridor from wall to wall, and they are mirror images. */
static void two_streams_pass_in_a_corridor(void **state) {
    for (uint32_t abreast = 1; abreast <= 6; abreast += abreast) {
        char text[300];
        snprintf(text, sizeof text,
                 "{'size': [1600, 200], 'bodies': [" WALL "'size': [1600, 20], 'position': [800, "
                 "10]}," WALL "'size': [1600, 20], 'position': [800, %u]}]}",
                 30 + 13 * abreast);
        qd_world *world = test_scene(text);
        for (uint32_t i = 0; i < 20 * abreast; i++) {
            const double side = i % 2 == 0 ? -1 : 1;
            const uint32_t rank = i / 2 / abreast;
            add_steered(world, qd_body_def_default(),
                        (qd_vec2){800 + side * (30 + 14 * rank), 26.5 + 13 * (i / 2 % abreast)},
                        (qd_vec2){800 - side * 700, 20 + 6.5 * abreast});
        }
        for (int step = 0; step < 1400; step++) {
            step_world(world, 1);
            assert_out_of_walls(world);
        }
        const qd_body_slice *crowd = crowd_of(world);
        for (uint32_t row = 0; row < crowd->count; row++) {
            assert_true(fabs(crowd->position[row].x - crowd->steer[row].to.x) < 400);
        }
        qd_world_destroy(world);
    }
}

static void steered_bodies_meet_every_other_kind(void **state) {
    qd_world *world = test_scene(
        "{'size': [1000, 1000], 'bodies': ["
        /* 0, 1: a ball bounces off one that stands. */
        BALL "'position': [200, 100], 'mass': 1e9, " STEER(
            200, 100) "}," BALL "'position': [100, 100], 'velocity': [60, 0]},"
        /* 2, 3: a kinematic box drives one back. */
        BALL "'position': [200, 300], " STEER(
            900, 300) "},"
                      "{'shape': 'box', 'size': [20, 100], 'position': [300, 300], 'velocity': "
                      "[-50, 0], 'kinematic': true},"
        /* 4 passes through a sensor, 5, and through 6, which its mask leaves out. */
        BALL "'position': [100, 500], 'mask': 1, " STEER(
            300, 500) "}," BALL "'position': [150, 500], 'static': true, 'sensor': true}," BALL
                      "'position': [200, 500], 'layers': 2, " STEER(200, 500) "},"
        /* 7 and 8 meet at their goal, and stay in touch. */
        BALL "'position': [100, 700], " STEER(
            200, 700) "},"
                      "{'shape': 'box', 'size': [12, 12], 'position': [320, 700], " STEER(
                          200, 700) "}]}");
    qd_world_record_events(world, true);
    uint32_t counts[9][3] = {{0}};
    for (int step = 0; step < 200; step++) {
        step_world(world, 1);
        uint32_t count;
        const qd_contact_event *events = qd_world_events(world, &count);
        for (uint32_t i = 0; i < count; i++) {
            counts[events[i].id_b][events[i].kind]++;
        }
    }
    assert_vec2_near(body_with_id(world, 1).velocity, -60, 0, 1e-3);
    assert_int_equal(counts[1][QD_EVENT_HIT], 1);
    assert_near(body_with_id(world, 2).position.x, body_with_id(world, 3).position.x - 16, 1e-6);
    assert_vec2_near(body_with_id(world, 4).position, 300, 500, 1e-4);
    assert_true(counts[5][QD_EVENT_BEGIN] == 1 && counts[5][QD_EVENT_END] == 1);
    assert_vec2_near(body_with_id(world, 6).position, 200, 500, 0);
    assert_int_equal(counts[6][QD_EVENT_BEGIN], 0);
    assert_int_equal(counts[8][QD_EVENT_BEGIN], counts[8][QD_EVENT_END] + 1);
    assert_near(body_with_id(world, 8).position.x - body_with_id(world, 7).position.x, 11.7, 0.3);
    qd_world_destroy(world);
}

/* Two tables of steered circles and boxes with two goals, among walls and elastic bodies. */
static qd_world *make_mixture(qd_world_def def, uint32_t count) {
    const double side = sqrt(count * 160.0);
    def.size = (qd_vec2){side, side};
    qd_world *world = make_world(&def);
    qd_world_record_events(world, true);
    for (uint32_t i = 0; i < count; i++) {
        qd_body_def body = qd_body_def_default();
        body.shape = i % 7 == 0 ? qd_shape_box() : NULL;
        body.user_data = i % 5 == 0;
        body.mass = 50 + i % 3 * 40;
        add_steered(
            world, body,
            (qd_vec2){fmod(i * 0.7548776662, 1) * side, fmod(i * i * 0.5698402909, 1) * side},
            (qd_vec2){i % 2 == 0 ? 0 : 0.6 * side, side / 2});
    }
    add_random_bodies(world, count / 10, (qd_box){{0, 0}, def.size}, 150, 7);
    add_box(world, (qd_vec2){4, side / 3}, (qd_vec2){side / 3, side / 2}, (qd_vec2){0}, STATIC);
    return world;
}

/* A digest of the events and the state. */
static uint64_t run(qd_world *world, uint32_t steps) {
    uint64_t digest = 0;
    for (uint32_t step = 0; step < steps; step++) {
        step_world(world, 1);
        uint32_t count;
        const qd_contact_event *events = qd_world_events(world, &count);
        assert_true(count > 0);
        for (uint32_t i = 0; i < count; i++) {
            digest = qd_mix_vec2(digest + events[i].id_a + events[i].kind, events[i].normal);
        }
    }
    return digest ^ qd_world_hash(world);
}

static uint64_t run_mixture(qd_world_def def, uint32_t count, uint32_t steps) {
    qd_world *world = make_mixture(def, count);
    const uint64_t digest = run(world, steps);
    qd_world_destroy(world);
    return digest;
}

static void broad_phases_threads_and_vector_widths_give_one_result(void **state) {
    qd_pool *pool;
    assert_ok(qd_pool_create(3, NULL, &pool, NULL));
    for (int periodic = 0; periodic < 2; periodic++) {
        qd_world_def def = qd_world_def_default();
        def.boundary = periodic ? QD_BOUNDARY_PERIODIC : QD_BOUNDARY_WALLS;
        def.kernels = QD_KERNELS_PORTABLE;
        const uint64_t few = run_mixture(def, 200, 40);
        const uint64_t many = run_mixture(def, 3500, 8);
        def.kernels = QD_KERNELS_BEST;
        for (uint32_t i = 0; i < qd_spec_count(NULL); i++) {
            def.broad = qd_broad_algorithm_name(i);
            assert_int_equal(run_mixture(def, 200, 40), few);
        }
        def.broad = "auto";
        def.jobs = qd_pool_jobs(pool);
        assert_int_equal(run_mixture(def, 3500, 8), many);
    }
    qd_pool_destroy(pool);
}

static void a_snapshot_repeats_a_crowd(void **state) {
    qd_world *world = make_mixture(qd_world_def_default(), 200);
    run(world, 20);
    qd_snapshot *snapshot;
    assert_ok(qd_snapshot_create(world, &snapshot, NULL));
    const uint64_t first = run(world, 20);
    assert_ok(qd_world_steer_all(world, UINT32_MAX, (qd_vec2){1, 1}, NULL));
    assert_ok(qd_snapshot_restore(snapshot, world, NULL));
    assert_int_equal(run(world, 20), first);
    qd_snapshot_destroy(snapshot);
    qd_world_destroy(world);
}

static void bad_steering_is_refused_and_changes_nothing(void **state) {
    qd_world *world = make_square_world(100, 1.0 / 60);
    const qd_entity body =
        add_steered(world, qd_body_def_default(), (qd_vec2){20, 20}, (qd_vec2){70, 80});
    const qd_entity wall = add_circle(world, 1, (qd_vec2){90, 5}, (qd_vec2){0, 0}, STATIC);
    const qd_steer bad[] = {{{1, 1}, -1}, {{1, 1}, NAN}, {{NAN, 1}, 1}, {{1, INFINITY}, 1}};
    qd_error error;
    for (size_t i = 0; i < QD_COUNT_OF(bad); i++) {
        assert_int_equal(qd_world_set_steer(world, body, bad[i], &error), QD_ERROR_ARGUMENT);
        assert_contains(error.message, "steer");
    }
    assert_int_equal(qd_world_steer_all(world, 1, bad[2].to, NULL), QD_ERROR_ARGUMENT);
    assert_int_equal(qd_world_set_steer(world, wall, (qd_steer){{1, 1}, 1}, NULL),
                     QD_ERROR_ARGUMENT);
    assert_int_equal(qd_world_set_solver(world, QD_SOLVER_EXACT, &error), QD_ERROR_UNSUPPORTED);
    assert_contains(error.message, "steer");
    assert_vec2_near(crowd_of(world)->steer[0].to, 70, 80, 0);
    assert_near(crowd_of(world)->steer[0].speed, 90, 0);
    assert_ok(qd_world_remove_body(world, body, NULL));
    assert_int_equal(qd_world_set_steer(world, body, (qd_steer){{1, 1}, 1}, NULL), QD_ERROR_HANDLE);
    qd_world_destroy(world);

    static const char *const keys[][2] = {{"'steer': {'to': [1, 1]}", "speed"},
                                          {"'steer': [1, 1]", "steer"},
                                          {"'steer': {'to': [1, 1], 'speed': -2}", "speed"},
                                          {"'static': true, " STEER(1, 1), "cannot steer"}};
    for (size_t i = 0; i < QD_COUNT_OF(keys); i++) {
        char text[200];
        snprintf(text, sizeof text,
                 "{'size': [50, 50], 'bodies': [" BALL "'position': [9, 9], %s}]}", keys[i][0]);
        assert_int_not_equal(test_scene_parse(text, (qd_allocator){0}, &world, &error), QD_OK);
        assert_contains(error.message, keys[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(five_thousand_pack_round_a_point_and_rest),
        cmocka_unit_test(bodies_on_one_spot_spread_out_and_rest),
        cmocka_unit_test(a_few_do_not_circle_the_one_on_their_goal),
        cmocka_unit_test(a_few_small_or_mixed_bodies_come_to_rest),
        cmocka_unit_test(a_lone_body_walks_at_its_speed_and_stops_on_the_point),
        cmocka_unit_test(a_crowd_gets_through_a_doorway_two_bodies_wide),
        cmocka_unit_test(boxes_do_not_queue_back_through_a_doorway),
        cmocka_unit_test(two_streams_pass_in_a_corridor),
        cmocka_unit_test(steered_bodies_meet_every_other_kind),
        cmocka_unit_test(broad_phases_threads_and_vector_widths_give_one_result),
        cmocka_unit_test(a_snapshot_repeats_a_crowd),
        cmocka_unit_test(bad_steering_is_refused_and_changes_nothing),
    };
    keep_for_thread_sanitizer("*threads*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
