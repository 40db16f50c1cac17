/* Events: what they say, and that they are the same however a world is run. */
#include "base/text.h"
#include "support/allocator.h"
#include "support/scene.h"
#include "support/worlds.h"

#include <quadrille/events.h>
#include <quadrille/snapshot.h>

#include <stdio.h>

enum {
    MOST_IDS = 400,
    STEPS = 20
};

/* Every kind of body, crowded together. */
static qd_world *make_game(bool is_periodic, int bodies, qd_allocator allocator) {
    char text[1800];
    snprintf(
        text, sizeof text,
        "{'size': [%d, 200], 'gravity': [0, 40], 'boundary': '%s', 'restitution': 0.8, 'bodies': ["
        "{'shape': 'circle', 'radius': 30, 'position': [60, 60], 'static': true, 'sensor': true},"
        "{'shape': 'box', 'size': [80, 3], 'position': [120, 150], 'static': true, 'one_way': [0, "
        "-1]},"
        "{'shape': 'box', 'size': [4, 50], 'position': [150, 60], 'static': true, 'mask': 1},"
        "{'shape': 'box', 'size': [30, 6], 'position': [30, 120], 'velocity': [40, -10], "
        "'kinematic': true}],"
        "'scatter': [{'shape': 'circle', 'count': %d, 'radius': [2, 4], 'speed': [0, 150], "
        "'layers': 1},"
        "{'shape': 'box', 'count': %d, 'size': [4, 8], 'speed': [0, 150], 'layers': 2, 'mask': 5},"
        "{'shape': 'polygon', 'count': 6, 'radius': 5, 'speed': 80, 'spin': [-3, 3], 'damping': "
        "0.3, 'user_data': 'ffffffffffffffff'},"
        "{'shape': 'circle', 'count': 4, 'radius': 8, 'speed': 90, 'sensor': true, 'force': [0, "
        "-900]},"
        "{'shape': 'circle', 'count': 8, 'radius': 1, 'speed': 3000, 'bullet': true, 'layers': "
        "4}]}",
        qd_max_u32(200, (uint32_t)bodies), is_periodic ? "periodic" : "walls", bodies / 2,
        bodies / 2);
    qd_world *world = NULL;
    if (test_scene_parse(text, allocator, &world, NULL) == QD_OK) {
        qd_world_record_events(world, true);
    }
    return world;
}

static uint64_t digest_events(const qd_world *world, uint64_t digest) {
    uint32_t count;
    const qd_contact_event *events = qd_world_events(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        const qd_contact_event *event = &events[i];
        digest = qd_mix(digest + qd_pack(event->id_a, event->id_b));
        digest = qd_mix_vec2(qd_mix_vec2(digest + event->is_sensor, event->point), event->normal);
        digest = qd_mix_vec2(digest, (qd_vec2){event->impulse, event->kind});
        digest = qd_mix_vec2(digest, (qd_vec2){event->fraction, 0});
    }
    return digest;
}

/* Each step, one of the bodies that were hit dies, and another is born. */
static void kill_and_spawn(qd_world *world) {
    uint32_t count;
    const qd_contact_event *events = qd_world_events(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (events[i].kind == QD_EVENT_BEGIN) {
            assert_ok(qd_world_remove_body(world, events[i].b, NULL));
            break;
        }
    }
    add_circle(world, 3, (qd_vec2){40 + qd_world_next_id(world) % 40, 60}, (qd_vec2){20, 30}, 0);
}

static uint64_t play(qd_world *world, int steps) {
    uint64_t digest = 0;
    for (int step = 0; step < steps; step++) {
        step_world(world, 1);
        digest = digest_events(world, digest);
        kill_and_spawn(world);
    }
    return digest + qd_world_hash(world);
}

static void a_sensor_reports_when_a_body_comes_and_goes(void **state) {
    qd_world *world = test_scene(
        "{'size': [1000, 200], 'dt': 0.25, 'bodies': ["
        "{'shape': 'circle', 'radius': 10, 'position': [100, 50], 'static': true, 'sensor': true},"
        "{'shape': 'circle', 'radius': 5, 'position': [50, 50], 'velocity': [8, 0]},"
        "{'shape': 'circle', 'radius': 1, 'position': [100, 20], 'velocity': [0, 300], 'bullet': "
        "true, 'restitution': 0}]}");
    qd_world_record_events(world, true);
    char text[200];
    qd_text log = qd_text_over(text, sizeof text);
    for (int step = 1; step <= 40; step++) {
        step_world(world, 1);
        uint32_t count;
        const qd_contact_event *events = qd_world_events(world, &count);
        for (uint32_t i = 0; i < count && events[i].is_sensor; i++) {
            qd_text_add(&log, "%d %s %u; ", step,
                        events[i].kind == QD_EVENT_BEGIN ? "begin" : "end", events[i].id_b);
            if (step == 18) {
                assert_vec2_near(events[i].normal, -1, 0, 1e-12);
                assert_vec2_near(events[i].point, 90.5, 50, 0.51);
            }
        }
    }
    assert_string_equal(text, "1 begin 2; 2 end 2; 18 begin 1; 33 end 1; ");
    assert_vec2_near(body_with_id(world, 1).position, 130, 50, 0);
    qd_world_destroy(world);
}

static void hits_add_up_to_the_change_in_momentum(void **state) {
    qd_world *world =
        test_scene("{'size': [90, 90], 'restitution': 0.7, 'scatter': [{'shape': 'circle', "
                   "'count': 60, 'radius': 3, 'speed': 200},"
                   "{'shape': 'circle', 'count': 4, 'radius': 1, 'speed': 2000, 'bullet': true}]}");
    qd_world_record_events(world, true);
    qd_vec2 momentum[64];
    for (uint32_t id = 0; id < QD_COUNT_OF(momentum); id++) {
        momentum[id] = qd_scale(body_with_id(world, id).velocity, body_with_id(world, id).mass);
    }
    for (int step = 0; step < 60; step++) {
        step_world(world, 1);
        uint32_t count;
        const qd_contact_event *events = qd_world_events(world, &count);
        for (const qd_contact_event *hit = events; count > 0; hit++, count--) {
            momentum[hit->id_a] = qd_add_scaled(momentum[hit->id_a], hit->normal, -hit->impulse);
            if (hit->id_b != QD_EDGE_ID) {
                momentum[hit->id_b] = qd_add_scaled(momentum[hit->id_b], hit->normal, hit->impulse);
            }
        }
    }
    assert_true(qd_world_get_stats(world)->collisions > 200);
    for (uint32_t id = 0; id < QD_COUNT_OF(momentum); id++) {
        const qd_body_info body = body_with_id(world, id);
        assert_vec2_near(momentum[id], body.velocity.x * body.mass, body.velocity.y * body.mass,
                         1e-7);
    }
    qd_world_destroy(world);
}

/* Returns how many more pairs touch than before. */
static int follow_touches(const qd_world *world, bool (*is_touching)[MOST_IDS]) {
    int change = 0;
    uint32_t count;
    const qd_contact_event *events = qd_world_events(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        const qd_contact_event *event = &events[i];
        assert_true(event->id_a < event->id_b);
        assert_true(i == 0 || event[-1].fraction < event->fraction ||
                    (event[-1].fraction == event->fraction &&
                     qd_pack(event[-1].id_a, event[-1].id_b) <= qd_pack(event->id_a, event->id_b)));
        assert_near(qd_length(event->normal), 1, 1e-9);
        assert_int_equal(event->impulse > 0, event->kind == QD_EVENT_HIT);
        assert_false(event->is_sensor && event->kind == QD_EVENT_HIT);
        if (event->id_b != QD_EDGE_ID) {
            assert_int_equal(is_touching[event->id_a][event->id_b], event->kind != QD_EVENT_BEGIN);
            is_touching[event->id_a][event->id_b] = event->kind != QD_EVENT_END;
            change += (event->kind == QD_EVENT_BEGIN) - (event->kind == QD_EVENT_END);
        }
    }
    return change;
}

/* A bullet of radius 1 goes right from 100, 100, by 1,000 in a step. */
static qd_world *shoot_among(const char *bodies, const char *bullet) {
    char text[600];
    snprintf(text, sizeof text,
             "{'size': [2000, 200], 'dt': 1, 'bodies': [%s, {'shape': 'circle', 'radius': 1, "
             "'position': [100, 100], 'velocity': [1000, 0], 'bullet': true%s}]}",
             bodies, bullet);
    qd_world *world = test_scene(text);
    qd_world_record_events(world, true);
    step_world(world, 1);
    return world;
}

/* The bullet, whose id is `count`, begins to touch the others from the last to the first. */
static void check_meetings(qd_world *world, uint32_t count, const double *fractions) {
    uint32_t all, met = 0;
    const qd_contact_event *events = qd_world_events(world, &all);
    for (uint32_t i = 0; i < all; i++) {
        met += events[i].kind == QD_EVENT_BEGIN;
        assert_true(events[i].id_a == count - met && events[i].id_b == count);
        assert_near(events[i].fraction, met >= 1 && met <= count ? fractions[met - 1] : NAN, 1e-4);
    }
    assert_int_equal(met, count);
    qd_world_destroy(world);
}

#define BALL_AT(x, more) "{'shape': 'circle', 'radius': 9, 'position': [" #x ", 100]" more "}"

static void a_bullets_events_come_in_the_order_of_its_flight(void **state) {
    /* Through a sensor, off a wall, and back into what stood behind the gun. */
    check_meetings(shoot_among(BALL_AT(40, "") "," BALL_AT(410, ", 'static': true") "," BALL_AT(
                                   210, ", 'static': true, 'sensor': true"),
                               ""),
                   3, (double[]){0.1, 0.3, 0.65});
    /* One that pierces tells which bodies were before the wall. */
    check_meetings(
        shoot_among(BALL_AT(610, "") "," BALL_AT(410, ", 'static': true") "," BALL_AT(210, ""),
                    ", 'sensor': true"),
        3, (double[]){0.1, 0.3, 0.5});
}

static void a_bullet_touches_the_body_that_it_starts_in(void **state) {
    const char *const bodies[] = {BALL_AT(97, ""),
                                  BALL_AT(103, ""),
                                  BALL_AT(97, ", 'static': true"),
                                  BALL_AT(97, ", 'kinematic': true"),
                                  BALL_AT(97, ", 'sensor': true"),
                                  BALL_AT(97, ", 'sensor': true, 'static': true")};
    for (size_t i = 0; i < QD_COUNT_OF(bodies); i++) {
        check_meetings(shoot_among(bodies[i], ""), 1, (double[]){0});
    }
}

static void every_begin_gets_its_end(void **state) {
    static bool is_touching[MOST_IDS][MOST_IDS];
    qd_world *world = make_game(false, 200, (qd_allocator){0});
    int touching = 0;
    for (int step = 0; step < 100; step++) {
        step_world(world, 1);
        touching += follow_touches(world, is_touching);
        kill_and_spawn(world);
    }
    assert_true(touching > 10);
    while (qd_world_body_count(world) > 0) {
        assert_ok(qd_world_gather(world, NULL));
        assert_ok(qd_world_remove_body(world, qd_world_entity_of(world, 0), NULL));
    }
    step_world(world, 1);
    assert_int_equal(touching + follow_touches(world, is_touching), 0);
    qd_world_destroy(world);
}

static qd_world *saved_and_loaded(qd_world *world) {
    static char text[200000];
    FILE *stream = tmpfile();
    assert_non_null(stream);
    assert_ok(qd_scene_write(world, "", true, stream, NULL));
    assert_int_equal(fseek(stream, 0, SEEK_SET), 0);
    text[fread(text, 1, sizeof text - 1, stream)] = '\0';
    fclose(stream);
    assert_contains(text, "\"version\": 2");
    assert_contains(text, "\"user_data\": \"ffffffffffffffff\"");
    qd_world *loaded = test_scene(text);
    qd_world_record_events(loaded, true);
    return loaded;
}

static void rollback_and_saving_repeat_the_events(void **state) {
    qd_world *world = make_game(false, 200, (qd_allocator){0});
    play(world, STEPS);
    qd_snapshot *snapshot;
    assert_ok(qd_snapshot_create(world, &snapshot, NULL));
    qd_world *copies[] = {saved_and_loaded(world), NULL, world};
    assert_ok(qd_snapshot_create_world(snapshot, &copies[1], NULL));
    const uint64_t expected = play(world, STEPS);
    assert_ok(qd_world_set_gravity(world, (qd_vec2){9, 9}, NULL));
    assert_ok(qd_snapshot_restore(snapshot, world, NULL));
    for (size_t i = 0; i < QD_COUNT_OF(copies); i++) {
        assert_int_equal(play(copies[i], STEPS), expected);
        qd_world_destroy(copies[i]);
    }
    qd_snapshot_destroy(snapshot);
}

/* The same bodies in a world with other settings. With `is_split`, no table holds enough of them
 * for the fast path to matter. */
static uint64_t play_with(qd_world *model, qd_world_def def, bool is_split, int steps) {
    qd_world *world = make_world(&def);
    qd_world_record_events(world, true);
    qd_component tags[7];
    for (size_t i = 0; i < QD_COUNT_OF(tags); i++) {
        const char name[] = {(char)('a' + i), '\0'};
        qd_component_def tag = qd_component_def_default();
        tag.name = name;
        assert_ok(qd_component_register(qd_world_ecs(world), &tag, &tags[i], NULL));
    }
    for (uint32_t item = 0; item < qd_world_item_count(model); item++) {
        double sizes[2];
        qd_body_def body = qd_body_def_default();
        qd_entity added;
        assert_true(qd_world_get_body_def(model, qd_world_entity_of(model, item), &body, sizes));
        assert_ok(qd_world_add_body(world, &body, &added, NULL));
        if (is_split) {
            assert_ok(
                qd_entity_add(qd_world_ecs(world), added, tags[item % QD_COUNT_OF(tags)], NULL));
        }
    }
    const uint64_t digest = play(world, steps);
    qd_world_destroy(world);
    return digest;
}

static void every_broad_phase_and_layout_gives_the_same_events(void **state) {
    for (int periodic = 0; periodic < 2; periodic++) {
        qd_world *model = make_game(periodic, 200, (qd_allocator){0});
        qd_world_def def = *qd_world_get_def(model);
        const uint64_t expected = play_with(model, def, true, STEPS);
        for (uint32_t i = 0; qd_broad_algorithm_name(i) != NULL; i++) {
            def.broad = qd_broad_algorithm_name(i);
            def.record_collisions = i % 2 == 0;
            assert_int_equal(play_with(model, def, false, STEPS), expected);
        }
        qd_world_destroy(model);
    }
}

static void threads_and_vector_widths_give_the_same_events(void **state) {
    qd_world *model = make_game(false, 10000, (qd_allocator){0});
    qd_world_def def = *qd_world_get_def(model);
    def.broad = "auto";
    const uint64_t expected = play_with(model, def, false, 4);
    qd_pool *pool;
    assert_ok(qd_pool_create(3, NULL, &pool, NULL));
    def.jobs = qd_pool_jobs(pool);
    for (def.kernels = QD_KERNELS_BEST; def.kernels <= QD_KERNELS_PORTABLE; def.kernels++) {
        assert_int_equal(play_with(model, def, false, 4), expected);
    }
    qd_pool_destroy(pool);
    qd_world_destroy(model);
}

static void step_without_memory(qd_allocator allocator, void *user) {
    qd_world *world = make_game(false, 20, allocator);
    for (int step = 0; world != NULL && step < 3; step++) {
        assert_ok_on_retry(qd_world_step(world, NULL));
    }
    assert_true(world == NULL || qd_world_hash(world) == *(const uint64_t *)user);
    qd_world_destroy(world);
}

static void neither_events_nor_failed_allocations_change_the_motion(void **state) {
    qd_world *world = make_game(false, 20, (qd_allocator){0});
    qd_world_record_events(world, false);
    step_world(world, 3);
    uint64_t hash = qd_world_hash(world);
    qd_world_destroy(world);
    assert_true(fail_each_allocation(step_without_memory, &hash) > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sensor_reports_when_a_body_comes_and_goes),
        cmocka_unit_test(hits_add_up_to_the_change_in_momentum),
        cmocka_unit_test(a_bullets_events_come_in_the_order_of_its_flight),
        cmocka_unit_test(a_bullet_touches_the_body_that_it_starts_in),
        cmocka_unit_test(every_begin_gets_its_end),
        cmocka_unit_test(rollback_and_saving_repeat_the_events),
        cmocka_unit_test(every_broad_phase_and_layout_gives_the_same_events),
        cmocka_unit_test(threads_and_vector_widths_give_the_same_events),
        cmocka_unit_test(neither_events_nor_failed_allocations_change_the_motion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
