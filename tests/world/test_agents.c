#include "support/allocator.h"
#include "support/maps.h"
#include "support/scene.h"
#include "support/worlds.h"
#include "world/agents.h"

#include <quadrille/snapshot.h>

enum {
    AGENTS = 12
};

/* Its map has tiles of 16, and a wall across the middle with two doors. */
static qd_world_def def_with_map(qd_tilemap **map) {
    *map = map_of_rows(
        "............/............/............/##.######.##/............/............");
    qd_world_def def = qd_world_def_default();
    def.map = *map;
    def.size = (qd_vec2){192, 96};
    return def;
}

static qd_agents_def agents_for(qd_pattern pattern) {
    qd_agents_def def = qd_agents_def_default();
    def.count = AGENTS;
    def.pattern = pattern;
    return def;
}

static qd_world *make_town(qd_pattern pattern) {
    qd_tilemap *map;
    const qd_world_def def = def_with_map(&map);
    qd_world *world = make_world(&def);
    qd_tilemap_destroy(map);
    const qd_agents_def agents = agents_for(pattern);
    assert_ok(qd_world_set_agents(world, &agents, NULL));
    return world;
}

static void bodies_bounce_off_agents_and_neither_gains(void **state) {
    qd_world *empty = make_town(QD_PATTERN_INTERLACED);
    qd_world *world = make_town(QD_PATTERN_INTERLACED);
    const qd_agents_def none = qd_agents_def_default();
    qd_world *control = make_town(QD_PATTERN_INTERLACED);
    assert_ok(qd_world_set_agents(control, &none, NULL));
    add_random_bodies(world, 30, (qd_box){{8, 8}, {184, 40}}, 60, 1);
    add_random_bodies(control, 30, (qd_box){{8, 8}, {184, 40}}, 60, 1);
    const double energy = qd_world_energy(world);
    step_world(world, 600);
    step_world(empty, 600);
    step_world(control, 600);
    assert_near(qd_world_energy(world) / energy, 1, 1e-12);
    assert_true(body_with_id(world, 0).position.x != body_with_id(control, 0).position.x);
    qd_agent_info among_bodies, alone;
    for (uint32_t agent = 0; qd_world_get_agent(world, agent, &among_bodies); agent++) {
        assert_true(qd_world_get_agent(empty, agent, &alone));
        assert_vec2_near(among_bodies.position, alone.position.x, alone.position.y, 0);
        assert_vec2_near(body_with_id(world, QD_FIRST_AGENT_ID + agent).position, alone.position.x,
                         alone.position.y, 0);
    }
    assert_true(qd_world_get_agents_stats(world)->arrived > AGENTS);
    qd_world_destroy(empty);
    qd_world_destroy(world);
    qd_world_destroy(control);
}

static qd_agent_info step_until_it_stops(qd_world *world, uint32_t agent) {
    qd_agent_info info = {0};
    for (int step = 0; step < 600 && info.state < QD_AGENT_AT_GOAL; step++) {
        step_world(world, 1);
        assert_true(qd_world_get_agent(world, agent, &info));
    }
    return info;
}

static void an_agent_takes_the_other_door_until_both_are_shut(void **state) {
    qd_world *world = make_town(QD_PATTERN_POOL);
    assert_ok(qd_world_send_agent(world, 0, (qd_tile){0, 0}, NULL));
    assert_vec2_near(step_until_it_stops(world, 0).position, 8, 8, 0);
    for (int32_t door = 2; door <= 9; door += 7) {
        assert_ok(qd_world_send_agent(world, 0, (qd_tile){0, door == 2 ? 5 : 0}, NULL));
        step_world(world, 30);
        assert_ok(qd_world_set_blocked(world, (qd_tile){door, 3}, true, NULL));
        assert_int_equal(step_until_it_stops(world, 0).state,
                         door == 2 ? QD_AGENT_AT_GOAL : QD_AGENT_UNREACHABLE);
    }
    qd_world_destroy(world);
}

static void saved_agents_resume_with_the_same_hash(void **state) {
    for (uint32_t pattern = 0; pattern <= QD_PATTERN_POOL; pattern++) {
        qd_world *world = make_town((qd_pattern)pattern);
        qd_world *resumed = make_town(QD_PATTERN_BLOCKING);
        step_world(world, 5);
        qd_memory memory = {0};
        qd_u32_array words = {0};
        qd_world_state saved;
        assert_ok(qd_world_get_state(world, &memory, &words, &saved, NULL));
        saved.word_count--;
        assert_int_equal(qd_world_set_state(resumed, &saved, NULL), QD_ERROR_INPUT);
        saved.word_count++;
        assert_ok(qd_world_set_state(resumed, &saved, NULL));
        assert_int_equal(qd_world_hash(resumed), qd_world_hash(world));
        const uint64_t allocations = qd_world_get_stats(world)->allocations;
        step_world(world, 300);
        step_world(resumed, 300);
        assert_int_equal(qd_world_hash(resumed), qd_world_hash(world));
        assert_in_range(qd_world_get_stats(world)->allocations, allocations, allocations + 4);
        QD_ARRAY_FREE(&memory, &words);
        qd_world_destroy(world);
        qd_world_destroy(resumed);
    }
}

static void an_agent_leaves_a_door_that_becomes_dear(void **state) {
    qd_world *world = make_town(QD_PATTERN_INTERLACED);
    assert_ok(qd_world_send_agent(world, 0, (qd_tile){0, 0}, NULL));
    step_until_it_stops(world, 0);
    assert_ok(qd_world_send_agent(world, 0, (qd_tile){0, 5}, NULL));
    step_world(world, 25);
    qd_agent_info info;
    assert_true(qd_world_get_agent(world, 0, &info) && info.state == QD_AGENT_WALKING);
    assert_ok(qd_world_set_cost(world, (qd_tile){2, 3}, 50, NULL));
    double farthest = 0;
    for (int step = 0; step < 600 && info.state != QD_AGENT_AT_GOAL; step++) {
        step_world(world, 1);
        assert_true(qd_world_get_agent(world, 0, &info));
        farthest = qd_max(farthest, info.position.x);
    }
    assert_vec2_near(info.position, 8, 88, 0);
    assert_near(farthest, 9.5 * 16, 0);

    qd_error error;
    qd_agents_def jumpers = agents_for(QD_PATTERN_INTERLACED);
    jumpers.search = QD_SEARCH_JPS;
    assert_int_equal(qd_world_set_agents(world, &jumpers, &error), QD_ERROR_UNSUPPORTED);
    assert_contains(error.message, "jps");
    assert_ok(qd_world_set_cost(world, (qd_tile){2, 3}, 1, NULL));
    assert_ok(qd_world_set_agents(world, &jumpers, NULL));
    assert_int_equal(qd_world_set_cost(world, (qd_tile){2, 3}, 2, NULL), QD_ERROR_UNSUPPORTED);
    assert_false(qd_tilemap_has_costs(qd_world_get_def(world)->map));
    qd_world_destroy(world);
}

static void paint_and_step(qd_world *world, uint64_t seed) {
    static const double costs[] = {1, 0.7, 3, 20};
    qd_random random = {seed};
    const qd_tile tile = random_tile(&random, qd_world_get_def(world)->map);
    step_world(world, 2);
    assert_ok(seed % 3 == 0
                  ? qd_world_set_blocked(world, tile, seed % 2 == 0, NULL)
                  : qd_world_set_cost(world, tile, costs[qd_random_below(&random, 4)], NULL));
}

static qd_world *saved_and_loaded(qd_world *world) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_non_null(stream);
    assert_ok(qd_scene_write(world, NULL, false, stream, NULL));
    assert_int_equal(fclose(stream), 0);
    qd_world_destroy(world);
    world = test_scene(text);
    free(text);
    return world;
}

/* Each of these may stop an agent or change its pace, which a save works out from its route. */
static void a_save_straight_after_an_order_has_the_same_hash(void **state) {
    for (uint32_t order = 0; order < 3; order++) {
        qd_agents_def def = agents_for(QD_PATTERN_POOL);
        def.speed = 240; /* a quarter of a tile a step, so they are often on a tile's centre */
        qd_world *world = make_town(def.pattern);
        assert_ok(qd_world_set_agents(world, &def, NULL));
        qd_random random = {order};
        for (uint32_t turn = 0; turn < 60; turn++) {
            step_world(world, 3);
            const qd_tile tile = {(int32_t)qd_random_below(&random, 12), turn % 2 == 0 ? 2 : 4};
            def.speed = turn % 2 == 0 ? 480 : 240;
            assert_ok(order == 0   ? qd_world_set_cost(world, tile, 2 + turn, NULL)
                      : order == 1 ? qd_world_send_agent(world, turn % AGENTS, tile, NULL)
                                   : qd_world_set_agents(world, &def, NULL));
            const uint64_t hash = qd_world_hash(world);
            world = saved_and_loaded(world);
            assert_int_equal(qd_world_hash(world), hash);
        }
        qd_world_destroy(world);
    }
}

/* One run is left alone. The other is often taken ahead and put back, or saved and loaded. */
static void painted_costs_outlast_snapshots_and_saves(void **state) {
    for (uint32_t kind = 0; kind < 4; kind++) {
        qd_agents_def def = agents_for(kind % 2 == 0 ? QD_PATTERN_INTERLACED : QD_PATTERN_POOL);
        def.landmarks = kind >= 2;
        def.budget = 2;
        qd_world *plain = make_town(def.pattern), *other = make_town(def.pattern);
        assert_ok(qd_world_set_agents(plain, &def, NULL));
        assert_ok(qd_world_set_agents(other, &def, NULL));
        for (uint64_t turn = 0; turn < 120; turn++) {
            if (turn % 5 == 0) {
                qd_snapshot *snapshot;
                assert_ok(qd_snapshot_create(other, &snapshot, NULL));
                paint_and_step(other, 1000 + turn);
                assert_ok(qd_snapshot_restore(snapshot, other, NULL));
                qd_snapshot_destroy(snapshot);
            } else if (turn % 5 == 2) {
                other = saved_and_loaded(other);
            }
            paint_and_step(plain, turn);
            paint_and_step(other, turn);
            assert_int_equal(qd_world_hash(other), qd_world_hash(plain));
        }
        assert_true(qd_tilemap_has_costs(qd_world_get_def(other)->map));
        assert_true(qd_world_get_agents_stats(other)->searches > AGENTS / 2);
        qd_world_destroy(plain);
        qd_world_destroy(other);
    }
}

static void check_refusal(qd_world *world, qd_agents_def def, const char *reason) {
    qd_error error;
    const uint64_t hash = qd_world_hash(world);
    assert_true(qd_world_set_agents(world, &def, &error) != QD_OK);
    assert_contains(error.message, reason);
    assert_int_equal(qd_world_hash(world), hash);
}

static void senseless_agents_are_refused(void **state) {
    const size_t size = sizeof(qd_agents_def);
    qd_world *world = make_square_world(100, 1);
    check_refusal(world, (qd_agents_def){size, 1}, "tile map");
    qd_world_destroy(world);
    world = make_town(QD_PATTERN_OFFLOADED);
    check_refusal(world, (qd_agents_def){size, QD_MAX_AGENTS + 1}, "limit of 100,000");
    check_refusal(world, (qd_agents_def){size, AGENTS, .speed = NAN}, "speed");
    check_refusal(world, (qd_agents_def){size, AGENTS, .radius = 9}, "half a tile");
    check_refusal(world,
                  (qd_agents_def){size, AGENTS, .search = QD_SEARCH_JPS, .four_neighbours = true},
                  "8 neighbours");
    assert_int_equal(qd_world_send_agent(world, AGENTS, (qd_tile){0, 0}, NULL), QD_ERROR_ARGUMENT);
    assert_int_equal(qd_world_send_agent(world, 0, (qd_tile){0, 3}, NULL), QD_ERROR_ARGUMENT);
    for (int32_t tile = 0; tile < 12 * 6; tile++) {
        assert_ok(qd_world_set_blocked(world, (qd_tile){tile % 12, tile / 12}, true, NULL));
    }
    step_world(world, 100);
    check_refusal(world, (qd_agents_def){size, 1}, "nowhere to stand");
    qd_world_destroy(world);
}

static void populate_with_scarce_memory(qd_allocator allocator, void *user) {
    qd_world_def def = *(const qd_world_def *)user;
    def.allocator = allocator;
    qd_world *world;
    assert_ok_on_retry(qd_world_create(&def, &world, NULL));
    for (uint32_t round = 0; round < 3; round++) {
        qd_agents_def agents = agents_for(round == 1 ? QD_PATTERN_POOL : QD_PATTERN_BLOCKING);
        agents.count += round / 2;
        assert_ok_on_retry(qd_world_set_agents(world, &agents, NULL));
        assert_ok_on_retry(qd_world_step(world, NULL));
        assert_int_equal(world->bodies.count - world->bodies.static_count, agents.count);
    }
    qd_world_destroy(world);
}

static void agents_survive_each_failed_allocation(void **state) {
    qd_tilemap *map;
    qd_world_def def = def_with_map(&map);
    assert_true(fail_each_allocation(populate_with_scarce_memory, &def) > 40);
    qd_tilemap_destroy(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_bounce_off_agents_and_neither_gains),
        cmocka_unit_test(an_agent_takes_the_other_door_until_both_are_shut),
        cmocka_unit_test(saved_agents_resume_with_the_same_hash),
        cmocka_unit_test(an_agent_leaves_a_door_that_becomes_dear),
        cmocka_unit_test(painted_costs_outlast_snapshots_and_saves),
        cmocka_unit_test(a_save_straight_after_an_order_has_the_same_hash),
        cmocka_unit_test(senseless_agents_are_refused),
        cmocka_unit_test(agents_survive_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
