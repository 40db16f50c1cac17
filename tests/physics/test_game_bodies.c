/* Materials, forces, filters, kinematic bodies, bullets and one-way walls, against what physics
 * says. */
#include "support/scene.h"
#include "support/worlds.h"

#include <quadrille/events.h>

#include <stdio.h>

#define BALL "{'shape': 'circle', 'radius': 5, "
#define CRATE "{'shape': 'box', 'size': [10, 10], "
#define BULLET "{'shape': 'circle', 'radius': 5, 'bullet': true, "
#define PLANK "{'shape': 'box', 'size': [30, 10], "
#define SQUARE "{'shape': 'polygon', 'points': [[0, 0], [10, 0], [10, 10], [0, 10]], "

static qd_world *world_of(const char *format, ...) QD_PRINTF(1, 2);

/* 1,000 across. The text is the rest of the scene. */
static qd_world *world_of(const char *format, ...) {
    char rest[1500];
    char text[1600];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(rest, sizeof rest, format, arguments);
    va_end(arguments);
    snprintf(text, sizeof text, "{'size': [1000, 1000], %s}", rest);
    return test_scene(text);
}

static qd_entity entity_with_id(qd_world *world, uint32_t id) {
    uint32_t item = 0;
    assert_ok(qd_world_gather(world, NULL));
    assert_true(qd_world_find_id(world, id, &item));
    return qd_world_entity_of(world, item);
}

static void restitution_scales_the_approach_speed_and_keeps_momentum(void **state) {
    static const char *const shapes[] = {BALL, CRATE, SQUARE, BULLET};
    for (size_t i = 0; i < QD_COUNT_OF(shapes); i++) {
        for (int quarters = 0; quarters <= 4; quarters++) {
            const double e = quarters / 4.0;
            qd_world *world =
                world_of("'bodies': [%s'position': [480, 500], 'velocity': [70, 0], 'mass': 2, "
                         "'restitution': %g},"
                         "%s'position': [510, 500], 'velocity': [-20, 0], 'mass': 5},"
                         "%s'position': [480, 100], 'velocity': [900, 0]}," CRATE
                         "'position': [520, 100], 'static': true, 'restitution': %g}]",
                         shapes[i], e, shapes[i], shapes[i], e);
            step_world(world, 20);
            const double a = body_with_id(world, 0).velocity.x;
            const double b = body_with_id(world, 1).velocity.x;
            assert_near(b - a, e * 90, 1e-9);
            assert_near(2 * a + 5 * b, 40, 1e-9);
            assert_near(body_with_id(world, 2).velocity.x, -e * 900, 1e-6);
            qd_world_destroy(world);
        }
    }
}

static void a_lossy_body_bounces_lower_then_slides_without_friction(void **state) {
    static const char *const shapes[] = {BALL, CRATE, PLANK};
    static const char *const floors[] = {
        "", ", {'shape': 'box', 'size': [1000, 20], 'position': [500, 1005], 'static': true}"};
    for (size_t i = 0; i < 2 * QD_COUNT_OF(shapes); i++) {
        const double rest = i % 2 == 0 ? 995 : 990;
        qd_world *world = world_of("'gravity': [0, 500], 'restitution': 0.5, 'bodies': "
                                   "[%s'position': [100, %g], 'velocity': [30, 0]}%s]",
                                   shapes[i / 2], rest - 100, floors[i % 2]);
        step_world(world, 42);
        double highest = 0;
        for (int step = 0; step < 300; step++) {
            step_world(world, 1);
            highest = qd_max(highest, rest - body_with_id(world, 0).position.y);
        }
        assert_near(highest, 25, 0.05);
        assert_near(body_with_id(world, 0).position.y, rest, 1e-6);
        assert_vec2_near(body_with_id(world, 0).velocity, 30, 0, 1e-9);
        qd_world_destroy(world);
    }
}

static void damping_forces_and_impulses_follow_their_laws(void **state) {
    qd_world *world = world_of("'bodies': [" BALL
                               "'position': [100, 100], 'velocity': [60, 80], 'damping': 1.5}," BALL
                               "'position': [100, 300], 'velocity': [60, 0], 'damping': 40}," BALL
                               "'position': [100, 500], 'mass': 4, 'force': [200, 0]}," SQUARE
                               "'position': [500, 700], 'mass': 3}]");
    assert_ok(qd_world_apply_impulse(world, entity_with_id(world, 3), (qd_vec2){6, 0},
                                     &(qd_vec2){500, 695}, NULL));
    step_world(world, 60);
    assert_vec2_near(body_with_id(world, 0).velocity, 60 * exp(-1.5), 80 * exp(-1.5), 1e-11);
    assert_near(body_with_id(world, 1).velocity.x / exp(-40), 60, 1e-9);
    assert_near(body_with_id(world, 2).position.x, 125, 1e-9);
    assert_near(body_with_id(world, 3).velocity.x, 2, 1e-12);
    assert_near(body_with_id(world, 3).spin, 30 / (3 * 200.0 / 12), 1e-12);

    assert_ok(qd_world_set_gravity(world, (qd_vec2){0, 100}, NULL));
    assert_ok(qd_world_set_velocity(world, entity_with_id(world, 2), (qd_vec2){0, 0}, NULL));
    assert_ok(qd_world_set_force(world, entity_with_id(world, 2), (qd_vec2){0, -400}, NULL));
    step_world(world, 60);
    assert_vec2_near(body_with_id(world, 2).position, 125, 500, 1e-9);
    assert_near(body_with_id(world, 3).position.y, 750, 1e-9);
    qd_world_destroy(world);
}

static void bodies_meet_only_if_each_is_in_the_others_mask(void **state) {
    static const char *const movers[] = {BALL "'velocity': [100, 0], ",
                                         BALL "'velocity': [400, 0], 'bullet': true, ",
                                         SQUARE "'velocity': [100, 0], "};
    static const char *const others[] = {CRATE "'position': [150, 100], 'mass': 1e6",
                                         CRATE "'position': [150, 100], 'static': true",
                                         CRATE "'position': [150, 100], 'kinematic': true",
                                         "{'shape': 'polyline', 'points': [[150, 0], [150, 200]]"};
    static const struct {
        const char *own, *other;
        bool do_meet;
    } cases[] = {{"'layers': 1, 'mask': 2", "'layers': 6, 'mask': 1", true},
                 {"'mask': 2", "'layers': 4", false},
                 {"'layers': 1", "'mask': 2", false},
                 {"'mask': 0", "'user_data': 1", false},
                 {"'sensor': true", "'user_data': 1", false},
                 {"'user_data': 1", "'sensor': true", false}};
    for (size_t i = 0; i < QD_COUNT_OF(movers) * QD_COUNT_OF(others); i++) {
        for (size_t j = 0; j < QD_COUNT_OF(cases); j++) {
            qd_world *world = world_of("'bodies': [%s'position': [100, 100], %s}, %s, %s}]",
                                       movers[i % QD_COUNT_OF(movers)], cases[j].own,
                                       others[i / QD_COUNT_OF(movers)], cases[j].other);
            step_world(world, 45);
            assert_int_equal(qd_world_get_stats(world)->collisions, cases[j].do_meet);
            assert_int_equal(body_with_id(world, 0).position.x > 170, !cases[j].do_meet);
            qd_world_destroy(world);
        }
    }
}

static void a_kinematic_body_pushes_lifts_and_is_never_pushed(void **state) {
    qd_world *world = world_of(
        "'bodies': [" CRATE "'position': [100, 100], 'velocity': [60, 0], 'kinematic': true}," BALL
        "'position': [130, 100], 'mass': 1e9}]");
    step_world(world, 60);
    assert_vec2_near(body_with_id(world, 0).position, 160, 100, 1e-9);
    assert_vec2_near(body_with_id(world, 1).velocity, 120, 0, 1e-9);
    qd_world_destroy(world);
    for (int i = 0; i < 4; i++) {
        const double speed = i % 2 == 0 ? -60 : 60;
        world = world_of("'gravity': [0, 500], 'bodies': [" PLANK
                         "'position': [100, 500], 'velocity': [0, %g], 'kinematic': true%s}," CRATE
                         "'position': [100, 480], 'restitution': 0}]",
                         speed, i < 2 ? "" : ", 'one_way': [0, -1]");
        step_world(world, 120);
        assert_near(body_with_id(world, 0).position.y, 500 + 2 * speed, 1e-9);
        assert_near(body_with_id(world, 1).position.y, 490 + 2 * speed, 1e-6);
        assert_near(body_with_id(world, 1).velocity.y, speed, 1e-6);
        qd_world_destroy(world);
    }
}

static void a_bullet_rests_on_a_moving_lift(void **state) {
    for (int speed = -80; speed <= 80; speed += 40) {
        qd_world *world =
            world_of("'gravity': [0, 500], 'bodies': [" PLANK
                     "'position': [100, 500], 'velocity': [0, %d], 'kinematic': true}," BULLET
                     "'position': [100, 480], 'restitution': 0.3}]",
                     speed);
        qd_world_record_events(world, true);
        step_world(world, 150);
        for (int step = 0; step < 60; step++) {
            step_world(world, 1);
            assert_near(body_with_id(world, 0).position.y - body_with_id(world, 1).position.y, 10,
                        1e-4);
            uint32_t count;
            const qd_contact_event *events = qd_world_events(world, &count);
            for (uint32_t i = 0; i < count; i++) {
                assert_int_equal(events[i].kind, QD_EVENT_HIT);
            }
        }
        qd_world_destroy(world);
    }
}

static void a_lossy_plank_tips_off_a_ledge_without_hanging(void **state) {
    qd_world *world = world_of(
        "'gravity': [0, 500], 'bodies': [{'shape': 'box', 'size': [200, 20], 'static': true, "
        "'position': [100, 310]}, {'shape': 'polygon', 'points': [[0, 0], [40, 0], [40, 6], [0, "
        "6]],"
        "'position': [170, 296.9], 'velocity': [20, 0], 'restitution': 0}]");
    const double energy = qd_world_energy(world);
    step_world(world, 140);
    assert_true(body_with_id(world, 1).position.y > 350);
    assert_true(qd_world_energy(world) < energy + 1e-3 * fabs(energy));
    qd_world_destroy(world);
}

#define FENCE "{'shape': 'box', 'size': [0.1, 1000], 'position': [500, 500], 'static': true},"

/* The way out of the large body leads past the fence's end, outside the world. */
static void a_deep_push_goes_round_no_wall_at_the_edge(void **state) {
    qd_world *world = world_of("'bodies': [" FENCE BALL "'position': [480, 6]},"
                               "{'shape': 'circle', 'radius': 80, 'position': [470, 16], "
                               "'kinematic': true}]");
    step_world(world, 1);
    assert_true(body_with_id(world, 1).position.x < 500);
    qd_world_destroy(world);
}

/* They come into the block by a side that lets them, and stop nearest to one that does not. */
static void the_way_out_of_a_one_way_wall_crosses_no_other(void **state) {
    for (int i = 0; i < 40; i++) {
        qd_world *world =
            world_of("'bodies': [" FENCE "%s'position': [484, 440], 'velocity': [%d, 3600]},"
                     "{'shape': 'box', 'size': [100, 100], 'position': [465, 500], 'static': true, "
                     "'one_way': [1, 0]}]",
                     i % 2 == 0 ? BALL : PLANK, -10 * i);
        for (int step = 0; step < 30; step++) {
            step_world(world, 1);
            assert_true(body_with_id(world, 1).position.x < 500);
        }
        qd_world_destroy(world);
    }
}

static void a_one_way_wall_lets_a_body_up_and_holds_it(void **state) {
    static const char *const shapes[] = {BALL, CRATE, PLANK, SQUARE, BULLET};
    static const char *const walls[] = {
        "{'shape': 'box', 'size': [200, 4], 'position': [500, 502], 'static': true",
        "{'shape': 'box', 'size': [200, 4], 'position': [500, 502], 'kinematic': true",
        "{'shape': 'polyline', 'radius': 2, 'points': [[400, 502], [600, 502]]"};
    for (size_t i = 0; i < QD_COUNT_OF(shapes) * QD_COUNT_OF(walls); i++) {
        for (int speed = 130; speed <= 330; speed += 50) {
            qd_world *world =
                world_of("'gravity': [0, 500], 'bodies': [%s'position': [500, 520], 'velocity': "
                         "[0, %d], 'restitution': 0}, %s, 'one_way': [0, -1]}]",
                         shapes[i % QD_COUNT_OF(shapes)], -speed, walls[i / QD_COUNT_OF(shapes)]);
            step_world(world, 10);
            assert_near(body_with_id(world, 0).position.y, 520 - speed / 6.0 + 250.0 / 36, 1e-6);
            step_world(world, 120);
            /* The lowest jump gets only part of the way through, and falls back. */
            assert_near(body_with_id(world, 0).position.y, speed > 130 ? 495 : 995, 1e-3);
            qd_world_destroy(world);
        }
    }
}

/* A bullet that is aimed where a moving target will be. True if the target is struck as it should
 * be: forward, with momentum kept. */
static bool shot_hits(qd_random *random, double speed, const char *target, const char *boundary) {
    const qd_vec2 way = qd_random_direction(random);
    const double range = qd_random_between(random, 30, 200);
    const qd_vec2 drift =
        qd_scale(qd_perpendicular(way), qd_random_between(random, -0.2, 0.2) * qd_min(speed, 2000));
    const qd_vec2 meeting = boundary[0] == 'p' ? (qd_vec2){20, 980} : (qd_vec2){500, 500};
    const qd_vec2 from = qd_add_scaled(meeting, way, -range);
    const qd_vec2 at = qd_add_scaled(meeting, drift, -range / speed);
    qd_world *world = world_of("'boundary': '%s', 'restitution': 0.5, 'bodies': [{'shape': "
                               "'circle', 'radius': 0.5, 'mass': 1, 'bullet': true,"
                               "'position': [%.17g, %.17g], 'velocity': [%.17g, %.17g]}, %s'mass': "
                               "10, 'position': [%.17g, %.17g], 'velocity': [%.17g, %.17g]}]",
                               boundary, fmod(from.x + 1000, 1000), fmod(from.y + 1000, 1000),
                               way.x * speed, way.y * speed, target, fmod(at.x + 1000, 1000),
                               fmod(at.y + 1000, 1000), drift.x, drift.y);
    for (int step = 0; step < 1 + 60 * range / speed && qd_world_get_stats(world)->collisions == 0;
         step++) {
        step_world(world, 1);
    }
    const qd_vec2 kick = qd_sub(body_with_id(world, 1).velocity, drift);
    const qd_vec2 momentum = qd_add_scaled(body_with_id(world, 0).velocity, kick, 10);
    const bool is_hit = qd_world_get_stats(world)->collisions == 1 && qd_dot(kick, way) > 0 &&
                        qd_length(qd_add_scaled(momentum, way, -speed)) < 1e-9 * speed;
    qd_world_destroy(world);
    return is_hit;
}

static void two_hundred_bullets_hit_at_any_speed(void **state) {
    static const double speeds[] = {400, 1200, 3e4, 1e7, 1e20};
    static const char *const targets[] = {BALL, CRATE, BULLET, BALL};
    qd_random random = {16};
    for (size_t i = 0; i < QD_COUNT_OF(speeds); i++) {
        int hits = 0;
        for (size_t shot = 0; shot < 200; shot++) {
            hits += shot_hits(&random, speeds[i], targets[shot % 4],
                              shot % 5 == 0 ? "periodic" : "walls");
        }
        assert_int_equal(hits, 200);
    }
}

static void a_bullet_hits_the_first_thing_in_its_way(void **state) {
    qd_world *world = world_of(
        "'bodies': [" BALL "'position': [700, 100]}," SQUARE "'position': [400, 100]}," BALL
        "'position': [100, 100], 'velocity': [6e4, 0], 'bullet': true}," BALL
        "'position': [700, 300]}," CRATE "'position': [400, 300], 'static': true}," BALL
        "'position': [50, 300]}," BALL
        "'position': [100, 300], 'velocity': [6e4, 0], 'bullet': true}," BALL
        "'position': [100, 500], 'velocity': [6e4, 0], 'bullet': true}," BALL
        "'position': [900, 500], 'velocity': [-6e4, 0], 'bullet': true}]");
    step_world(world, 1);
    assert_near(body_with_id(world, 0).velocity.x, 0, 0);
    assert_true(body_with_id(world, 1).velocity.x > 0);
    assert_near(body_with_id(world, 3).velocity.x, 0, 0);
    assert_near(body_with_id(world, 5).velocity.x, -6e4, 1e-6); /* on the rebound */
    assert_near(body_with_id(world, 7).velocity.x, -6e4, 1e-6);
    assert_near(body_with_id(world, 8).position.x, 505, 1e-6);
    qd_world_destroy(world);
}

static void bad_values_are_refused_and_change_nothing(void **state) {
    qd_world *world = world_of("'bodies': [" SQUARE
                               "'position': [100, 100], 'velocity': [3, 4], 'user_data': 9}," BALL
                               "'position': [200, 100]}]");
    const qd_entity body = entity_with_id(world, 0);
    const qd_entity stale = entity_with_id(world, 1);
    assert_ok(qd_world_remove_body(world, stale, NULL));
    const uint64_t hash = qd_world_hash(world);
    double sizes[2];
    qd_body_def good = qd_body_def_default();
    assert_true(qd_world_get_body_def(world, body, &good, sizes));
    static const char *const words[] = {"restitution is 2", "damping", "force", "one_way",
                                        "not both",         "bullet",  "mass"};
    qd_body_def bad[QD_COUNT_OF(words)];
    for (size_t i = 0; i < QD_COUNT_OF(bad); i++) {
        bad[i] = good;
        bad[i].position.x = 300;
    }
    bad[0].restitution = 2;
    bad[1].damping = -1;
    bad[2].force.y = NAN;
    bad[3].one_way.y = -1;
    bad[4].is_static = bad[4].is_kinematic = bad[5].is_static = bad[5].is_bullet = true;
    bad[6].mass = -1;
    qd_error error;
    for (size_t i = 0; i < QD_COUNT_OF(bad); i++) {
        assert_int_equal(qd_world_add_body(world, &bad[i], NULL, NULL), QD_ERROR_ARGUMENT);
        assert_int_equal(qd_world_set_body(world, body, &bad[i], &error), QD_ERROR_ARGUMENT);
        assert_contains(error.message, words[i]);
    }
    const qd_vec2 nan = {NAN, 0};
    assert_int_equal(qd_world_set_force(world, body, nan, NULL), QD_ERROR_ARGUMENT);
    assert_int_equal(qd_world_set_velocity(world, body, nan, NULL), QD_ERROR_ARGUMENT);
    assert_int_equal(qd_world_apply_impulse(world, body, (qd_vec2){1, 0}, &nan, NULL),
                     QD_ERROR_ARGUMENT);
    assert_int_equal(qd_world_set_gravity(world, nan, NULL), QD_ERROR_ARGUMENT);
    assert_int_equal(qd_world_set_body(world, stale, &good, NULL), QD_ERROR_HANDLE);
    assert_int_equal(qd_world_apply_impulse(world, stale, (qd_vec2){1, 0}, NULL, NULL),
                     QD_ERROR_HANDLE);
    assert_int_equal(qd_world_hash(world), hash);
    assert_int_equal(qd_world_body_count(world), 1);
    assert_int_equal(qd_world_user_data(world, body), 9);
    qd_world_destroy(world);
}

static void a_changed_body_keeps_its_identity_and_only_the_columns_it_uses(void **state) {
    qd_world *world = make_square_world(100, 0.01);
    const double radius = 2;
    qd_body_def def = {.struct_size = sizeof def,
                       .shape = qd_shape_circle(),
                       .geometry = {&radius, 1},
                       .position = {50, 50}};
    qd_entity body;
    assert_ok(qd_world_add_body(world, &def, &body, NULL));
    qd_component_def own = qd_component_def_default();
    own.name = "health";
    own.size = sizeof(int);
    qd_component health;
    assert_ok(qd_component_register(qd_world_ecs(world), &own, &health, NULL));
    assert_ok(qd_entity_add(qd_world_ecs(world), body, health, NULL));
    *QD_GET(int, qd_world_ecs(world), body, health) = 7;
    for (int round = 0; round < 3; round++) {
        assert_ok(qd_world_gather(world, NULL));
        const qd_body_slice *slice = qd_world_slice(world, 0);
        assert_int_equal(slice->role, round == 1 ? QD_ROLE_STATIC : QD_ROLE_FREE);
        assert_int_equal(slice->restitution != NULL, round == 1);
        assert_true(slice->filter == NULL && slice->damping == NULL && slice->user_data == NULL);
        assert_int_equal(slice->id[0], 0);
        assert_near(slice->half[0].x, 2 + round, 0);
        assert_int_equal(*QD_GET(int, qd_world_ecs(world), body, health), 7);
        double sizes[2];
        assert_true(qd_world_get_body_def(world, body, &def, sizes));
        sizes[0]++;
        def.is_static = round == 0;
        def.restitution = round == 0 ? 0 : 1;
        assert_ok(qd_world_set_body(world, body, &def, NULL));
    }
    qd_world_destroy(world);
}

static void the_exact_solver_names_what_it_cannot_do(void **state) {
    static const char *const cases[][2] = {
        {"'restitution': 0.5", "restitution"}, {"'damping': 1", "damping"},
        {"'force': [1, 0]", "force"},          {"'mask': 1", "mask"},
        {"'sensor': true", "sensor"},          {"'kinematic': true", "kinematic"},
        {"'bullet': true", "bullet"},          {"'static': true, 'one_way': [1, 0]", "one_way"}};
    for (size_t i = 0; i < QD_COUNT_OF(cases); i++) {
        qd_world *world = world_of("'bodies': [" BALL "'position': [50, 50], %s}]", cases[i][0]);
        qd_error error;
        assert_int_equal(qd_world_set_solver(world, QD_SOLVER_EXACT, &error), QD_ERROR_UNSUPPORTED);
        assert_contains(error.message, cases[i][1]);
        qd_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(restitution_scales_the_approach_speed_and_keeps_momentum),
        cmocka_unit_test(a_lossy_body_bounces_lower_then_slides_without_friction),
        cmocka_unit_test(damping_forces_and_impulses_follow_their_laws),
        cmocka_unit_test(bodies_meet_only_if_each_is_in_the_others_mask),
        cmocka_unit_test(a_kinematic_body_pushes_lifts_and_is_never_pushed),
        cmocka_unit_test(a_bullet_rests_on_a_moving_lift),
        cmocka_unit_test(a_lossy_plank_tips_off_a_ledge_without_hanging),
        cmocka_unit_test(a_deep_push_goes_round_no_wall_at_the_edge),
        cmocka_unit_test(the_way_out_of_a_one_way_wall_crosses_no_other),
        cmocka_unit_test(a_one_way_wall_lets_a_body_up_and_holds_it),
        cmocka_unit_test(two_hundred_bullets_hit_at_any_speed),
        cmocka_unit_test(a_bullet_hits_the_first_thing_in_its_way),
        cmocka_unit_test(bad_values_are_refused_and_change_nothing),
        cmocka_unit_test(a_changed_body_keeps_its_identity_and_only_the_columns_it_uses),
        cmocka_unit_test(the_exact_solver_names_what_it_cannot_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
