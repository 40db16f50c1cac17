#include "base/compiler.h"
#include "support/allocator.h"
#include "support/maps.h"
#include "support/queue.h"

#include <math.h>

static const qd_search SEARCHES[] = {QD_SEARCH_ASTAR, QD_SEARCH_DIJKSTRA, QD_SEARCH_JPS};

/* Textbook Dijkstra in doubles, sharing nothing with the searcher. Gives the cost from the start to
 * each tile, row by row, which is infinite where there is no path. Free the result. */
static double *cheapest_costs(const qd_tilemap *map, const qd_path_def *def) {
    const int32_t width = qd_tilemap_width(map);
    const int32_t count = width * qd_tilemap_height(map);
    double *costs = calloc((size_t)count, sizeof *costs);
    assert_non_null(costs);
    for (int32_t i = 0; i < count; i++) {
        costs[i] = INFINITY;
    }
    qd_memory memory = {0};
    test_queue heap = {0};
    test_queue_push(&memory, &heap,
                    (test_queue_entry){0, (uint64_t)def->start.y * width + def->start.x});
    while (heap.count > 0) {
        const test_queue_entry entry = test_queue_pop(&heap);
        if (!isinf(costs[entry.value])) {
            continue;
        }
        costs[entry.value] = entry.key;
        const qd_tile tile = {(int32_t)entry.value % width, (int32_t)entry.value / width};
        for (int32_t i = 0; i < 9; i++) {
            const qd_tile next = {tile.x + i % 3 - 1, tile.y + i / 3 - 1};
            if (is_legal_move(map, tile, next, def->four_neighbours) &&
                isinf(costs[next.y * width + next.x])) {
                const double move = (i % 2 ? 1 : sqrt(2)) * qd_tilemap_cost(map, next);
                test_queue_push(
                    &memory, &heap,
                    (test_queue_entry){entry.key + move, (uint64_t)next.y * width + next.x});
            }
        }
    }
    QD_ARRAY_FREE(&memory, &heap);
    return costs;
}

static double cheapest_cost(const qd_tilemap *map, const qd_path_def *def) {
    double *costs = cheapest_costs(map, def);
    const double cost = costs[def->goal.y * qd_tilemap_width(map) + def->goal.x];
    free(costs);
    return cost;
}

static qd_path_def between(qd_tile start, qd_tile goal, qd_search search) {
    return (qd_path_def){sizeof(qd_path_def), start, goal, search};
}

static qd_path_def random_query(qd_random *random, const qd_tilemap *map) {
    const qd_tile start = random_open_tile(random, map);
    return between(start, random_open_tile(random, map), QD_SEARCH_ASTAR);
}

/* `truth` is the map as the search should find it. Returns whether there is a path. */
static bool check_every_search(qd_searcher *searcher, const qd_tilemap *truth, qd_path_def def) {
    const double expected = cheapest_cost(truth, &def);
    for (size_t i = 0; i < (def.four_neighbours || qd_tilemap_has_costs(truth) ? 3 : 4); i++) {
        def.landmarks = i == 0;
        def.search = def.landmarks ? QD_SEARCH_ASTAR : SEARCHES[i - 1];
        const qd_path *path = search_whole(searcher, &def);
        if (isinf(expected)) {
            assert_int_equal(path->state, QD_PATH_NONE);
            assert_true(def.obstacle_count > 0 || path->expanded == 0);
        } else {
            check_path(truth, &def, path);
            assert_near(path->cost, expected, qd_tilemap_has_costs(truth) ? 1e-9 * expected : 1e-9);
        }
    }
    return !isinf(expected);
}

static void lengths_equal_dijkstras_on_random_maps(void **state) {
    qd_random random = {1};
    int found = 0;
    for (int round = 0; round < 300; round++) {
        /* The large ones have scans of several words. */
        qd_tilemap *map = random_map(&random, round % 20 == 0 ? 150 : 20);
        qd_searcher *searcher = searcher_on(map);
        for (int query = 0; query < 4; query++) {
            qd_path_def def = random_query(&random, map);
            def.four_neighbours = query == 0;
            found += check_every_search(searcher, map, def);
        }
        qd_searcher_destroy(searcher);
        qd_tilemap_destroy(map);
    }
    assert_in_range(found, 600, 1150);
}

static void obstacles_block_one_search_alone(void **state) {
    qd_random random = {2};
    for (int round = 0; round < 60; round++) {
        qd_tilemap *map = random_map(&random, 14);
        qd_searcher *searcher = searcher_on(map);
        for (int query = 0; query < 6; query++) {
            qd_path_def def = random_query(&random, map);
            qd_tile obstacles[12] = {def.start, {-5, 99}};
            qd_tilemap *truth;
            assert_ok(qd_tilemap_copy(map, NULL, &truth, NULL));
            def.obstacles = obstacles;
            def.obstacle_count = query % 3 == 2 ? 0 : QD_COUNT_OF(obstacles);
            for (uint32_t i = 2; i < def.obstacle_count; i++) {
                obstacles[i] = random_tile(&random, map);
                qd_tilemap_set_blocked(truth, obstacles[i], true);
            }
            qd_tilemap_set_blocked(truth, def.start, false);
            check_every_search(searcher, truth, def);
            qd_tilemap_destroy(truth);
            qd_tilemap_set_blocked(map, random_tile(&random, map), false);
        }
        qd_searcher_destroy(searcher);
        qd_tilemap_destroy(map);
    }
}

static uint64_t count_marks(const qd_searcher *searcher, const qd_tilemap *map, qd_mark mark) {
    const int32_t width = qd_tilemap_width(map);
    uint64_t count = 0;
    for (int32_t i = 0; i < width * qd_tilemap_height(map); i++) {
        count += qd_searcher_mark(searcher, (qd_tile){i % width, i / width}) == mark;
    }
    return count;
}

static void a_budget_divides_the_work_and_changes_nothing(void **state) {
    qd_random random = {3};
    for (int round = 0; round < 60; round++) {
        qd_tilemap *map = random_map(&random, 24);
        qd_searcher *whole = searcher_on(map);
        qd_searcher *slow = searcher_on(map);
        qd_path_def def = random_query(&random, map);
        def.search = SEARCHES[round % 3];
        const qd_path *expected = search_whole(whole, &def);
        const qd_path *path = qd_searcher_path(slow);
        assert_ok(qd_searcher_begin(slow, &def, NULL));
        for (uint64_t calls = 1; path->state == QD_PATH_SEARCHING; calls++) {
            assert_true(count_marks(slow, map, QD_MARK_OPEN) > 0);
            assert_ok(qd_searcher_run(slow, 1, NULL));
            assert_int_equal(path->expanded, calls);
        }
        assert_int_equal(count_marks(slow, map, QD_MARK_CLOSED), expected->expanded);
        assert_int_equal(path->tile_count, expected->tile_count);
        assert_memory_equal(path->tiles, expected->tiles, path->tile_count * sizeof(qd_tile));
        qd_searcher_destroy(whole);
        qd_searcher_destroy(slow);
        qd_tilemap_destroy(map);
    }
}

static void manhattan_with_eight_neighbours_is_valid_but_may_be_longer(void **state) {
    qd_random random = {4};
    int longer = 0;
    for (int round = 0; round < 100; round++) {
        qd_tilemap *map = random_map(&random, 30);
        qd_searcher *searcher = searcher_on(map);
        qd_path_def def = random_query(&random, map);
        def.manhattan = true;
        const double shortest = cheapest_cost(map, &def);
        if (!isinf(shortest)) {
            check_path(map, &def, search_whole(searcher, &def));
            longer += qd_searcher_path(searcher)->length > shortest + 1e-9;
        }
        qd_searcher_destroy(searcher);
        qd_tilemap_destroy(map);
    }
    assert_true(longer > 0);
}

static void check_case(const char *rows, qd_tile start, qd_tile goal, uint32_t tiles,
                       double length) {
    qd_tilemap *map = map_of_rows(rows);
    qd_searcher *searcher = searcher_on(map);
    for (size_t i = 0; i < QD_COUNT_OF(SEARCHES); i++) {
        const qd_path_def def = between(start, goal, SEARCHES[i]);
        const qd_path *path = search_whole(searcher, &def);
        assert_int_equal(path->state, tiles > 0 ? QD_PATH_FOUND : QD_PATH_NONE);
        assert_int_equal(path->tile_count, tiles);
        assert_near(path->length, length, 1e-5);
    }
    qd_searcher_destroy(searcher);
    qd_tilemap_destroy(map);
}

static void small_cases_get_their_known_answers(void **state) {
    const char *empty = "...../...../...../...../.....";
    check_case(".#./#.#", (qd_tile){0, 0}, (qd_tile){2, 0}, 0, 0);
    check_case(empty, (qd_tile){4, 4}, (qd_tile){2, 2}, 3, 2.82843);
    check_case(empty, (qd_tile){2, 2}, (qd_tile){4, 4}, 3, 2.82843);
    check_case(empty, (qd_tile){3, 1}, (qd_tile){3, 1}, 1, 0);
}

/* Whichever search gets the first one's stamp again must not take its marks for its own. */
static void marks_are_right_when_the_stamp_wraps(void **state) {
    qd_tilemap *map = map_of_rows("..../.##./....");
    const qd_path_def across = between((qd_tile){0, 0}, (qd_tile){3, 2}, QD_SEARCH_DIJKSTRA);
    const qd_path_def idle = between((qd_tile){0, 0}, (qd_tile){0, 0}, QD_SEARCH_ASTAR);
    for (int gap = UINT16_MAX - 3; gap <= UINT16_MAX; gap++) {
        qd_searcher *searcher = searcher_on(map);
        search_whole(searcher, &across);
        for (int i = 0; i < gap; i++) {
            assert_ok(qd_searcher_begin(searcher, &idle, NULL));
        }
        assert_int_equal(qd_searcher_mark(searcher, across.goal), QD_MARK_UNSEEN);
        check_path(map, &across, search_whole(searcher, &across));
        qd_searcher_destroy(searcher);
    }
    qd_tilemap_destroy(map);
}

static void a_search_starts_again_when_the_map_changes(void **state) {
    qd_tilemap *map = map_of_rows("...../.###./.....");
    qd_searcher *searcher = searcher_on(map);
    const qd_path_def def = between((qd_tile){0, 0}, (qd_tile){4, 0}, QD_SEARCH_ASTAR);
    assert_ok(qd_searcher_begin(searcher, &def, NULL));
    assert_ok(qd_searcher_run(searcher, 3, NULL));
    qd_tilemap_set_blocked(map, (qd_tile){1, 0}, true);
    assert_ok(qd_searcher_run(searcher, QD_WHOLE_SEARCH, NULL));
    check_path(map, &def, qd_searcher_path(searcher));
    qd_tilemap_set_blocked(map, def.start, true);
    assert_ok(qd_searcher_run(searcher, QD_WHOLE_SEARCH, NULL));
    assert_int_equal(qd_searcher_path(searcher)->state, QD_PATH_NONE);
    qd_searcher_destroy(searcher);
    qd_tilemap_destroy(map);
}

static void costs_equal_dijkstras_on_random_maps(void **state) {
    qd_random random = {21};
    int found = 0;
    for (int round = 0; round < 150; round++) {
        qd_tilemap *map = random_map(&random, 40);
        qd_searcher *searcher = searcher_on(map);
        for (int query = 0; query < 4; query++) {
            scatter_costs(&random, map);
            qd_path_def def = random_query(&random, map);
            def.four_neighbours = query == 3;
            found += check_every_search(searcher, map, def);
        }
        qd_searcher_destroy(searcher);
        qd_tilemap_destroy(map);
    }
    assert_true(found > 300);
}

/* The map, with a wall wherever the unit would cover a wall or an obstacle. */
static qd_tilemap *map_seen_by(const qd_tilemap *map, const qd_path_def *def) {
    const int32_t side = (int32_t)def->unit;
    qd_tilemap *seen;
    assert_ok(qd_tilemap_copy(map, NULL, &seen, NULL));
    for (qd_tile tile = {0, 0}; tile.y < qd_tilemap_height(map); tile.y++) {
        for (tile.x = 0; tile.x < qd_tilemap_width(map); tile.x++) {
            for (int32_t i = 0; i < side * side; i++) {
                const qd_tile part = {tile.x + i % side, tile.y + i / side};
                const bool is_under_start = part.x >= def->start.x &&
                                            part.x < def->start.x + side &&
                                            part.y >= def->start.y && part.y < def->start.y + side;
                bool is_blocked = qd_tilemap_is_blocked(map, part);
                for (uint32_t k = 0; k < def->obstacle_count && !is_under_start; k++) {
                    is_blocked |= def->obstacles[k].x == part.x && def->obstacles[k].y == part.y;
                }
                if (is_blocked) {
                    qd_tilemap_set_blocked(seen, tile, true);
                }
            }
        }
    }
    return seen;
}

/* Returns whether the path fell short of the goal. */
static bool check_nearest(qd_searcher *searcher, const qd_tilemap *truth, qd_path_def def) {
    const int32_t width = qd_tilemap_width(truth);
    double *costs = cheapest_costs(truth, &def);
    double least = INFINITY;
    for (int32_t i = 0; i < width * qd_tilemap_height(truth); i++) {
        const qd_tile tile = {i % width, i / width};
        least =
            isinf(costs[i]) ? least : fmin(least, hypot(tile.x - def.goal.x, tile.y - def.goal.y));
    }
    def.nearest = true;
    const qd_path *path = search_whole(searcher, &def);
    assert_int_equal(path->state, QD_PATH_FOUND);
    const qd_tile end = path->tiles[path->tile_count - 1];
    assert_near(hypot(end.x - def.goal.x, end.y - def.goal.y), least, 1e-9);
    assert_near(path->cost, costs[end.y * width + end.x], 1e-9 * path->cost);
    def.goal = end;
    check_path(truth, &def, path);
    free(costs);
    return least > 0;
}

/* One searcher takes them in any mix, as it keeps things from one search for the next. */
static void units_and_nearest_tiles_equal_dijkstras(void **state) {
    qd_random random = {22};
    int wide = 0, short_of_goal = 0, refused = 0;
    for (int round = 0; round < 150; round++) {
        qd_tilemap *map = random_map(&random, 30);
        if (round % 2 == 0) {
            scatter_costs(&random, map);
        }
        qd_searcher *searcher = searcher_on(map);
        for (int query = 0; query < 12; query++) {
            if (query % 4 == 0) {
                qd_tilemap_set_blocked(map, random_tile(&random, map), false);
            }
            qd_tile obstacles[6];
            qd_path_def def = random_query(&random, map);
            def.unit = 1 + qd_random_below(&random, 3);
            def.obstacles = obstacles;
            while (query % 3 == 0 && def.obstacle_count < QD_COUNT_OF(obstacles)) {
                obstacles[def.obstacle_count++] = random_tile(&random, map);
            }
            qd_tilemap *truth = map_seen_by(map, &def);
            if (qd_tilemap_is_blocked(truth, def.start)) {
                qd_error error;
                assert_int_equal(qd_searcher_begin(searcher, &def, &error), QD_ERROR_ARGUMENT);
                assert_contains(error.message, "does not fit");
                refused++;
            } else {
                def.goal = random_tile(&random, map);
                def.search = SEARCHES[qd_random_below(&random, qd_tilemap_has_costs(map) ? 2 : 3)];
                short_of_goal += check_nearest(searcher, truth, def);
                if (!qd_tilemap_is_blocked(truth, def.goal)) {
                    wide += check_every_search(searcher, truth, def) && def.unit > 1;
                }
            }
            qd_tilemap_destroy(truth);
        }
        qd_searcher_destroy(searcher);
        qd_tilemap_destroy(map);
    }
    assert_true(wide > 100 && short_of_goal > 100 && refused > 100);
}

static void the_nearest_of_equals_is_on_the_near_side(void **state) {
    qd_tilemap *map = map_of_rows("...../..#../.....");
    qd_searcher *searcher = searcher_on(map);
    for (int32_t x = 0; x <= 4; x += 4) {
        qd_path_def def = between((qd_tile){x, 1}, (qd_tile){2, 1}, QD_SEARCH_ASTAR);
        def.nearest = true;
        assert_near(search_whole(searcher, &def)->length, 1, 0);
    }
    qd_searcher_destroy(searcher);
    qd_tilemap_destroy(map);
}

static void check_same_marks(void *user, qd_tile tile, qd_mark mark) {
    assert_int_equal(qd_searcher_mark(user, tile), mark);
}

static void check_same_search(qd_searcher *a, qd_searcher *b) {
    const qd_path *first = qd_searcher_path(a), *second = qd_searcher_path(b);
    assert_true(first->state == second->state && first->expanded == second->expanded);
    assert_true(first->cost == second->cost && first->smooth_length == second->smooth_length);
    qd_searcher_each_mark(a, check_same_marks, b);
    qd_searcher_each_mark(b, check_same_marks, a);
}

/* Whether it carried on or began again, it is where a new search would be after as much work. */
static void a_change_restarts_only_the_searches_that_it_can_affect(void **state) {
    qd_random random = {23};
    int kept[QD_COUNT_OF(SEARCHES)] = {0}, restarted = 0;
    for (uint32_t round = 0; round < 900; round++) {
        qd_tilemap *map = random_map(&random, 40);
        qd_path_def def = random_query(&random, map);
        def.search = SEARCHES[round % 3];
        def.unit = 1 + (round % 5 == 0);
        def.nearest = def.smooth = round % 2 == 0;
        def.landmarks = round % 21 == 0;
        const bool paints_costs = def.search != QD_SEARCH_JPS && round % 4 < 2;
        qd_searcher *searcher = searcher_on(map), *fresh = searcher_on(map);
        const qd_path *path = qd_searcher_path(searcher);
        bool can_begin = qd_searcher_begin(searcher, &def, NULL) == QD_OK;
        for (uint32_t turn = 0; turn < 12 && can_begin; turn++) {
            assert_ok(qd_searcher_run(searcher, 1 + qd_random_below(&random, 9), NULL));
            const uint64_t work = path->state == QD_PATH_SEARCHING ? path->work : 0;
            const qd_tile tile = random_tile(&random, map);
            if (paints_costs && turn % 2 == 0) {
                assert_ok(qd_tilemap_set_cost(map, tile, turn == 6 ? 0.5 : 4, NULL));
            } else {
                qd_tilemap_set_blocked(map, tile, !qd_tilemap_is_blocked(map, tile));
            }
            assert_ok(qd_searcher_run(searcher, 0, NULL));
            kept[round % 3] += work > 0 && path->work == work;
            restarted += work > 0 && path->work == 0;
            can_begin = qd_searcher_begin(fresh, &def, NULL) == QD_OK;
            if (can_begin) {
                assert_ok(qd_searcher_run(fresh, path->work, NULL));
                check_same_search(searcher, fresh);
            }
        }
        qd_searcher_destroy(searcher);
        qd_searcher_destroy(fresh);
        qd_tilemap_destroy(map);
    }
    assert_true(kept[0] > 200 && kept[1] > 200 && kept[2] > 10 && restarted > 200);
}

static void landmarks_spare_most_of_the_work_behind_a_wall(void **state) {
    qd_tilemap *map;
    assert_ok(qd_tilemap_create(60, 60, NULL, NULL, &map, NULL));
    for (int32_t y = 0; y < 59; y++) {
        qd_tilemap_set_blocked(map, (qd_tile){30, y}, true);
    }
    qd_searcher *searcher = searcher_on(map);
    qd_path_def def = between((qd_tile){25, 5}, (qd_tile){35, 5}, QD_SEARCH_ASTAR);
    const uint64_t plain = search_whole(searcher, &def)->expanded;
    def.landmarks = true;
    assert_true(search_whole(searcher, &def)->expanded < plain / 5);
    def.search = QD_SEARCH_JPS;
    assert_int_equal(qd_searcher_begin(searcher, &def, NULL), QD_ERROR_UNSUPPORTED);
    qd_searcher_destroy(searcher);
    qd_tilemap_destroy(map);
}

static void senseless_costs_and_jump_points_are_refused(void **state) {
    qd_tilemap *map = map_of_rows("...");
    qd_error error;
    const double costs[] = {0, -1, NAN, INFINITY, 1e-9, 1e9};
    for (size_t i = 0; i < QD_COUNT_OF(costs); i++) {
        assert_int_equal(qd_tilemap_set_cost(map, (qd_tile){1, 0}, costs[i], &error),
                         QD_ERROR_ARGUMENT);
        assert_contains(error.message, "a cost must be a positive number");
        assert_int_equal(qd_tilemap_set_costs(map, (double[]){2, 2, costs[i]}, &error),
                         QD_ERROR_ARGUMENT);
        assert_contains(error.message, "tile 2,0");
        assert_false(qd_tilemap_has_costs(map));
    }
    qd_searcher *searcher = searcher_on(map);
    const qd_path_def def = between((qd_tile){0, 0}, (qd_tile){2, 0}, QD_SEARCH_JPS);
    assert_ok(qd_searcher_begin(searcher, &def, NULL));
    assert_ok(qd_tilemap_set_costs(map, (double[]){1, 2, 1}, NULL));
    assert_int_equal(qd_searcher_run(searcher, 1, &error), QD_ERROR_UNSUPPORTED);
    assert_int_equal(qd_searcher_begin(searcher, &def, &error), QD_ERROR_UNSUPPORTED);
    assert_contains(error.message, "jps");
    assert_ok(qd_tilemap_set_cost(map, (qd_tile){1, 0}, 1, NULL));
    assert_near(search_whole(searcher, &def)->cost, 2, 0);
    qd_searcher_destroy(searcher);
    qd_tilemap_destroy(map);
}

static void search_all_ways_with_scarce_memory(qd_allocator allocator, void *user) {
    qd_tilemap *map;
    qd_searcher *searcher;
    assert_ok_on_retry(qd_tilemap_copy(user, &allocator, &map, NULL));
    assert_ok_on_retry(qd_searcher_create(map, &allocator, &searcher, NULL));
    qd_path_def def = between((qd_tile){0, 0}, (qd_tile){4, 2}, QD_SEARCH_ASTAR);
    def.unit = 2;
    def.nearest = def.smooth = def.landmarks = true;
    assert_ok_on_retry(qd_searcher_begin(searcher, &def, NULL));
    assert_ok_on_retry(qd_searcher_run(searcher, QD_WHOLE_SEARCH, NULL));
    assert_near(qd_searcher_path(searcher)->smooth_length, sqrt(10), 1e-12);
    qd_searcher_destroy(searcher);
    qd_tilemap_destroy(map);
}

static void search_with_scarce_memory(qd_allocator allocator, void *user) {
    const qd_tilemap *map = user;
    qd_searcher *searcher;
    assert_ok_on_retry(qd_searcher_create(map, &allocator, &searcher, NULL));
    for (size_t i = 0; i < QD_COUNT_OF(SEARCHES); i++) {
        qd_path_def def = between((qd_tile){0, 0}, (qd_tile){0, 98}, SEARCHES[i]);
        def.obstacles = &(qd_tile){50, 98};
        def.obstacle_count = 1;
        assert_ok_on_retry(qd_searcher_begin(searcher, &def, NULL));
        assert_ok_on_retry(qd_searcher_run(searcher, QD_WHOLE_SEARCH, NULL));
        check_path(map, &def, qd_searcher_path(searcher));
    }
    qd_searcher_destroy(searcher);
}

static void a_search_survives_each_failed_allocation(void **state) {
    qd_tilemap *map = winding_map();
    assert_true(fail_each_allocation(search_with_scarce_memory, map) >= 9);
    qd_tilemap_destroy(map);
    map = map_of_rows("...../...../.....");
    assert_ok(qd_tilemap_set_cost(map, (qd_tile){0, 2}, 2, NULL));
    assert_true(fail_each_allocation(search_all_ways_with_scarce_memory, map) >= 12);
    qd_tilemap_destroy(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lengths_equal_dijkstras_on_random_maps),
        cmocka_unit_test(obstacles_block_one_search_alone),
        cmocka_unit_test(a_budget_divides_the_work_and_changes_nothing),
        cmocka_unit_test(manhattan_with_eight_neighbours_is_valid_but_may_be_longer),
        cmocka_unit_test(small_cases_get_their_known_answers),
        cmocka_unit_test(marks_are_right_when_the_stamp_wraps),
        cmocka_unit_test(a_search_starts_again_when_the_map_changes),
        cmocka_unit_test(costs_equal_dijkstras_on_random_maps),
        cmocka_unit_test(units_and_nearest_tiles_equal_dijkstras),
        cmocka_unit_test(the_nearest_of_equals_is_on_the_near_side),
        cmocka_unit_test(a_change_restarts_only_the_searches_that_it_can_affect),
        cmocka_unit_test(landmarks_spare_most_of_the_work_behind_a_wall),
        cmocka_unit_test(senseless_costs_and_jump_points_are_refused),
        cmocka_unit_test(a_search_survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
