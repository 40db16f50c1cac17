#include "base/compiler.h"
#include "geom/vec2.h"
#include "io/choices.h"
#include "support/allocator.h"
#include "support/maps.h"
#include "tiles/crowd_state.h"

/* The last two tiles are walled off. */
static const char ROOMS[] = "......#.......#...../......#.......#...../..............#.##../"
                            "......#............./###.#####.######.###/......#.......#...../"
                            "......#..##...#..#../..............#...../......#...........##/"
                            "......#.......#..#..";
static const double STRIDE = 0.3;

/* A crowd on a map of its own. */
typedef struct scene {
    qd_tilemap *map;
    qd_crowd *crowd;
} scene;

static qd_agents_def def_for(uint32_t count, uint32_t pattern, uint32_t search, uint32_t budget) {
    return (qd_agents_def){.struct_size = sizeof(qd_agents_def),
                           .count = count,
                           .pattern = (qd_pattern)pattern,
                           .search = (qd_search)search,
                           .workers = 3,
                           .budget = budget};
}

static scene make_scene(qd_tilemap *map, qd_agents_def def) {
    scene made = {map, NULL};
    assert_ok(qd_crowd_create(map, &def, 7, NULL, (qd_interrupt){0}, &made.crowd, NULL));
    return made;
}

static void destroy_scene(scene doomed) {
    qd_crowd_destroy(doomed.crowd);
    qd_tilemap_destroy(doomed.map);
}

static void step(qd_crowd *crowd, int steps) {
    for (int i = 0; i < steps; i++) {
        assert_ok_on_retry(qd_crowd_step(crowd, STRIDE, NULL));
        qd_crowd_end_step(crowd);
    }
}

static void paint(scene target, qd_tile tile, bool blocked) {
    qd_crowd_map_will_change(target.crowd);
    qd_tilemap_set_blocked(target.map, tile, blocked);
    qd_crowd_map_did_change(target.crowd);
}

static uint64_t digest(const qd_crowd *crowd) {
    qd_memory memory = {0};
    qd_u32_array words = {0};
    assert_true(qd_crowd_export(crowd, &memory, &words));
    uint64_t hash = 0;
    for (uint32_t i = 0; i < words.count; i++) {
        hash = qd_mix(hash + words.items[i] + 1);
    }
    QD_ARRAY_FREE(&memory, &words);
    return hash;
}

/* Replaces the scene with what its exported words make. */
static void reload(scene *target) {
    qd_memory memory = {0};
    qd_u32_array words = {0};
    qd_tilemap *map;
    assert_true(qd_crowd_export(target->crowd, &memory, &words));
    assert_ok(qd_tilemap_copy(target->map, NULL, &map, NULL));
    const scene loaded = make_scene(map, target->crowd->def);
    assert_ok(qd_crowd_import(loaded.crowd, words.items, words.count, NULL));
    QD_ARRAY_FREE(&memory, &words);
    destroy_scene(*target);
    *target = loaded;
}

/* Now and then paints, sends an agent elsewhere, or switches. */
static void meddle(scene target, qd_random *random) {
    const uint32_t choice = qd_random_below(random, 100);
    const qd_tile tile = random_open_tile(random, target.map);
    if (choice < 5) {
        paint(target, tile, true);
    } else if (choice < 20) {
        paint(target, random_tile(random, target.map), false);
    } else if (choice < 25) {
        assert_ok(qd_crowd_send(target.crowd, choice % target.crowd->def.count, tile, NULL));
    } else if (choice == 25) {
        qd_agents_def def = target.crowd->def;
        def.pattern = (qd_pattern)qd_random_below(random, qd_patterns.count);
        def.search = (qd_search)qd_random_below(random, qd_searches.count);
        assert_ok(qd_crowd_switch(target.crowd, &def, NULL));
    }
}

static void agents_walk_shortest_paths_at_their_speed(void **state) {
    for (uint32_t kind = 0; kind < qd_patterns.count * qd_searches.count; kind++) {
        const scene town = make_scene(map_of_rows(ROOMS), def_for(6, kind % 4, kind % 3, 0));
        qd_searcher *searcher;
        assert_ok(qd_searcher_create(town.map, NULL, &searcher, NULL));
        const qd_agent *agent = &town.crowd->agents[0];
        int walked = 0, trips = 0;
        for (int i = 0; i < 400; i++) {
            const qd_vec2 before = qd_route_position(&agent->route);
            step(town.crowd, 1);
            qd_crowd_wait(town.crowd);
            assert_true(qd_length(qd_sub(qd_route_position(&agent->route), before)) <
                        STRIDE + 1e-9);
            walked += qd_timeline_at(&town.crowd->timeline, 0, 0) == QD_AGENT_WALKING;
            if (agent->state == QD_AGENT_AT_GOAL && walked > 0) {
                const qd_path_def def = {sizeof def, agent->origin, agent->goal,
                                         QD_SEARCH_DIJKSTRA};
                assert_true(qd_tile_equals(agent->route.tile, agent->goal));
                assert_near(walked - 0.5, search_whole(searcher, &def)->length / STRIDE,
                            0.5 + 1e-9);
                walked = 0;
                trips++;
            }
        }
        assert_true(trips >= 2 && town.crowd->stats.arrived >= 12);
        qd_searcher_destroy(searcher);
        destroy_scene(town);
    }
}

static void agents_never_stand_in_a_painted_wall(void **state) {
    for (uint32_t pattern = 0; pattern < qd_patterns.count; pattern++) {
        const scene town = make_scene(map_of_rows(ROOMS), def_for(30, pattern, 0, 0));
        qd_random random = {pattern};
        for (int i = 0; i < 400; i++) {
            meddle(town, &random);
            assert_ok(qd_crowd_step(town.crowd, STRIDE, NULL));
            for (const qd_agent *agent = town.crowd->agents; agent < town.crowd->agents + 30;
                 agent++) {
                const qd_vec2 at = qd_route_position(&agent->route);
                assert_false(
                    qd_tilemap_is_blocked(town.map, (qd_tile){(int32_t)at.x, (int32_t)at.y}));
            }
            qd_crowd_end_step(town.crowd);
        }
        assert_true(town.crowd->stats.arrived > 30);
        destroy_scene(town);
    }
}

/* One run is left alone. The other is watched, and often rebuilt from its words. */
static void a_run_repeats_however_it_is_watched_or_reloaded(void **state) {
    for (uint32_t kind = 0; kind < 8; kind++) {
        const qd_agents_def def = def_for(20, kind % 4, kind % 3, kind < 4 ? 0 : 23);
        const scene plain = make_scene(map_of_rows(ROOMS), def);
        scene other = make_scene(map_of_rows(ROOMS), def);
        qd_random randoms[] = {{kind}, {kind}};
        for (uint32_t i = 0; i < 200; i++) {
            meddle(plain, &randoms[0]);
            meddle(other, &randoms[1]);
            if (i % 7 == 0) {
                reload(&other);
            }
            step(plain.crowd, 1);
            step(other.crowd, 1);
            const qd_searcher *watched;
            assert_ok(qd_crowd_watch(other.crowd, i / 10, i % 10, &watched, NULL));
        }
        assert_int_equal(digest(plain.crowd), digest(other.crowd));
        assert_true(plain.crowd->stats.searches > 10);
        destroy_scene(plain);
        destroy_scene(other);
    }
}

/* The door at 3,3 is the only way between the two ends. */
static void a_search_outlasts_paint_that_it_has_not_met(void **state) {
    scene hall = make_scene(map_of_rows("......./......./......./###.###/......./......."),
                            def_for(1, QD_PATTERN_INTERLACED, QD_SEARCH_DIJKSTRA, 1));
    qd_route_stand(&hall.crowd->agents[0].route, (qd_tile){0, 0});
    hall.crowd->agents[0].origin = (qd_tile){0, 0};
    assert_ok(qd_crowd_send(hall.crowd, 0, (qd_tile){0, 5}, NULL));
    step(hall.crowd, 3);
    paint(hall, (qd_tile){6, 0}, true);
    step(hall.crowd, 1);
    assert_int_equal(qd_dispatch_task(hall.crowd->dispatch, 0).work, 4);
    paint(hall, (qd_tile){2, 0}, true);
    step(hall.crowd, 1);
    assert_int_equal(qd_dispatch_task(hall.crowd->dispatch, 0).work, 1);

    /* Cut off, saved, and joined again before the next step. */
    paint(hall, (qd_tile){3, 3}, true);
    reload(&hall);
    paint(hall, (qd_tile){3, 3}, false);
    step(hall.crowd, 1);
    assert_int_equal(qd_dispatch_task(hall.crowd->dispatch, 0).work, 2);
    paint(hall, (qd_tile){3, 3}, true);
    step(hall.crowd, 1);
    assert_int_equal(hall.crowd->agents[0].state, QD_AGENT_UNREACHABLE);
    destroy_scene(hall);
}

static void a_walled_off_goal_holds_up_nobody(void **state) {
    for (uint32_t pattern = 0; pattern < qd_patterns.count; pattern++) {
        const scene town = make_scene(map_of_rows(ROOMS), def_for(4, pattern, 0, 5));
        for (uint32_t agent = 0; agent < 4; agent++) {
            assert_ok(qd_crowd_send(town.crowd, agent, (qd_tile){agent == 0 ? 19 : 0, 9}, NULL));
        }
        assert_int_equal(town.crowd->agents[0].state, QD_AGENT_UNREACHABLE);
        while (town.crowd->stats.searches < 3) {
            step(town.crowd, 1);
            assert_true(town.crowd->timeline.recorded < 60);
        }
        destroy_scene(town);
    }
}

static void a_path_too_long_to_hold_is_walked_in_parts(void **state) {
    const scene town = make_scene(map_of_rows(ROOMS), def_for(1, QD_PATTERN_BLOCKING, 0, 0));
    const qd_agents_def def = town.crowd->def;
    town.crowd->leg_capacity = 1;
    assert_ok(qd_crowd_switch(town.crowd, &def, NULL));
    assert_ok(qd_crowd_send(town.crowd, 0, (qd_tile){19, 0}, NULL));
    for (int i = 0; i < 200 && town.crowd->stats.arrived == 0; i++) {
        step(town.crowd, 1);
    }
    assert_true(qd_tile_equals(town.crowd->agents[0].route.tile, (qd_tile){19, 0}));
    assert_true(town.crowd->stats.searches > 2);
    destroy_scene(town);
}

static void the_timeline_tells_the_patterns_apart(void **state) {
    char row[QD_TIMELINE_STEPS + 1];
    for (uint32_t pattern = QD_PATTERN_INTERLACED; pattern <= QD_PATTERN_BLOCKING; pattern++) {
        const scene town =
            make_scene(map_of_rows(ROOMS), def_for(3, pattern, QD_SEARCH_DIJKSTRA, 4));
        const qd_u32_array *queue = &town.crowd->queue;
        qd_budget_order_queue(&town.crowd->queue, town.crowd->agents, town.crowd->sort_scratch);
        const uint32_t last_served = queue->items[queue->count - 1];
        step(town.crowd, 300);
        assert_int_equal(qd_timeline_text(&town.crowd->timeline, last_served, 300, 300, row), 1);
        assert_contains(row, "PG");
        assert_int_equal(strncmp(row, pattern == QD_PATTERN_BLOCKING ? "SP" : "..", 2), 0);
        assert_int_equal(strstr(row, "SS") == NULL, pattern == QD_PATTERN_BLOCKING);
        step(town.crowd, QD_TIMELINE_STEPS);
        assert_int_equal(qd_timeline_text(&town.crowd->timeline, 0, QD_TIMELINE_STEPS, 64, row),
                         QD_TIMELINE_STEPS / 64);
        assert_int_equal(strlen(row), 64);
        assert_contains(row, "S");
        destroy_scene(town);
    }
}

static void a_rush_is_spread_out_with_short_trips_first(void **state) {
    qd_tilemap *map;
    assert_ok(qd_tilemap_create(100, 100, NULL, NULL, &map, NULL));
    const scene town = make_scene(map, def_for(1000, QD_PATTERN_INTERLACED, QD_SEARCH_ASTAR, 0));
    step(town.crowd, 30);
    assert_in_range(town.crowd->stats.searches, 200, 800);
    uint64_t largest_served = 0, least_waiting = UINT64_MAX;
    for (const qd_agent *agent = town.crowd->agents; agent < town.crowd->agents + 1000; agent++) {
        const uint64_t size = qd_budget_estimate(agent);
        if (agent->state == QD_AGENT_WALKING && size > largest_served) {
            largest_served = size;
        } else if (agent->state == QD_AGENT_WAITING && agent->waited == 30 &&
                   size < least_waiting) {
            least_waiting = size;
        }
    }
    assert_in_range(least_waiting, largest_served, 2 * largest_served);
    destroy_scene(town);
}

static void a_search_is_watched_tile_by_tile_and_backward(void **state) {
    for (uint32_t search = 0; search < qd_searches.count; search++) {
        const scene town = make_scene(map_of_rows(ROOMS), def_for(1, 0, search, 0));
        assert_ok(qd_crowd_send(town.crowd, 0, (qd_tile){19, 0}, NULL));
        static const uint64_t counts[] = {0, 1, 2, 4, 3};
        const qd_searcher *watched;
        for (size_t i = 0; i < QD_COUNT_OF(counts); i++) {
            assert_ok(qd_crowd_watch(town.crowd, 0, counts[i], &watched, NULL));
            assert_int_equal(qd_searcher_path(watched)->expanded, counts[i]);
        }
        assert_ok(qd_crowd_watch(town.crowd, 0, QD_WHOLE_SEARCH, &watched, NULL));
        assert_int_equal(qd_searcher_path(watched)->state, QD_PATH_FOUND);
        destroy_scene(town);
    }
}

static bool is_set(void *flag) {
    return *(bool *)flag;
}

static void an_interrupted_blocking_step_leaves_no_trace(void **state) {
    const qd_agents_def def = def_for(600, QD_PATTERN_BLOCKING, QD_SEARCH_DIJKSTRA, 0);
    const scene town = make_scene(map_of_rows(ROOMS), def);
    bool wants_stop = true;
    qd_crowd *crowd;
    assert_ok(qd_crowd_create(town.map, &def, 7, NULL, (qd_interrupt){is_set, &wants_stop}, &crowd,
                              NULL));
    assert_int_equal(qd_crowd_step(crowd, STRIDE, NULL), QD_INTERRUPTED);
    assert_int_equal(crowd->queue.count, town.crowd->queue.count);
    for (uint32_t i = 0; i < def.count; i++) {
        assert_int_equal(crowd->agents[i].state, town.crowd->agents[i].state);
    }
    wants_stop = false;
    step(crowd, 3);
    step(town.crowd, 3);
    assert_int_equal(digest(crowd), digest(town.crowd));
    qd_crowd_destroy(crowd);
    destroy_scene(town);
}

static void damaged_words_are_refused_or_harmless(void **state) {
    const scene town = make_scene(map_of_rows(ROOMS), def_for(5, 0, QD_SEARCH_DIJKSTRA, 20));
    step(town.crowd, 9);
    qd_memory memory = {0};
    qd_u32_array words = {0};
    assert_true(qd_crowd_export(town.crowd, &memory, &words));
    uint32_t refused = 0;
    for (uint32_t i = 0; i < 4 * words.count; i++) {
        const uint32_t flip = 1U << (i % 4 * i % 32);
        const scene loaded = make_scene(map_of_rows(ROOMS), town.crowd->def);
        words.items[i / 4] ^= flip;
        if (qd_crowd_import(loaded.crowd, words.items, words.count, NULL) == QD_OK) {
            step(loaded.crowd, 80);
        } else {
            refused++;
        }
        words.items[i / 4] ^= flip;
        destroy_scene(loaded);
    }
    assert_in_range(refused, words.count / 2, (size_t)3 * words.count);
    QD_ARRAY_FREE(&memory, &words);
    destroy_scene(town);
}

static void run_with_scarce_memory(qd_allocator allocator, void *user) {
    const scene *reference = user;
    qd_crowd *crowd;
    assert_ok_on_retry(qd_crowd_create(reference->map, &reference->crowd->def, 7, &allocator,
                                       (qd_interrupt){0}, &crowd, NULL));
    step(crowd, 20);
    assert_ok_on_retry(qd_crowd_step(crowd, STRIDE, NULL));
    assert_int_equal(digest(crowd), digest(reference->crowd));
    qd_crowd_destroy(crowd);
}

static void a_failed_allocation_does_not_change_the_run(void **state) {
    for (uint32_t pattern = QD_PATTERN_INTERLACED; pattern <= QD_PATTERN_POOL; pattern += 3) {
        const scene town = make_scene(winding_map(), def_for(40, pattern, QD_SEARCH_JPS, 300));
        step(town.crowd, 20);
        assert_ok(qd_crowd_step(town.crowd, STRIDE, NULL));
        assert_true(fail_each_allocation(run_with_scarce_memory, (void *)&town) > 12);
        destroy_scene(town);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agents_walk_shortest_paths_at_their_speed),
        cmocka_unit_test(agents_never_stand_in_a_painted_wall),
        cmocka_unit_test(a_run_repeats_however_it_is_watched_or_reloaded),
        cmocka_unit_test(a_search_outlasts_paint_that_it_has_not_met),
        cmocka_unit_test(a_walled_off_goal_holds_up_nobody),
        cmocka_unit_test(a_path_too_long_to_hold_is_walked_in_parts),
        cmocka_unit_test(the_timeline_tells_the_patterns_apart),
        cmocka_unit_test(a_rush_is_spread_out_with_short_trips_first),
        cmocka_unit_test(a_search_is_watched_tile_by_tile_and_backward),
        cmocka_unit_test(an_interrupted_blocking_step_leaves_no_trace),
        cmocka_unit_test(damaged_words_are_refused_or_harmless),
        cmocka_unit_test(a_failed_allocation_does_not_change_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
