#include "base/compiler.h"
#include "support/allocator.h"
#include "support/maps.h"
#include "support/queue.h"

#include <math.h>

static const qd_search SEARCHES[] = {QD_SEARCH_ASTAR, QD_SEARCH_DIJKSTRA, QD_SEARCH_JPS};

/* Textbook Dijkstra in doubles, sharing nothing with the searcher. Infinite if there is no path. */
static double shortest_length(const qd_tilemap *map, const qd_path_def *def) {
    const int32_t width = qd_tilemap_width(map);
    qd_memory memory = {0};
    test_queue heap = {0};
    bool *is_done = qd_allocate(&memory, (size_t)width, (size_t)qd_tilemap_height(map));
    double length = INFINITY;
    test_queue_push(&memory, &heap,
                    (test_queue_entry){0, (uint64_t)def->start.y * width + def->start.x});
    while (heap.count > 0 && isinf(length)) {
        const test_queue_entry entry = test_queue_pop(&heap);
        const qd_tile tile = {(int32_t)entry.value % width, (int32_t)entry.value / width};
        length = tile.x == def->goal.x && tile.y == def->goal.y ? entry.key : length;
        for (int32_t i = 0; i < 9 && !is_done[entry.value]; i++) {
            const qd_tile next = {tile.x + i % 3 - 1, tile.y + i / 3 - 1};
            if (is_legal_move(map, tile, next, def->four_neighbours) &&
                !is_done[next.y * width + next.x]) {
                test_queue_push(&memory, &heap,
                                (test_queue_entry){entry.key + (i % 2 ? 1 : sqrt(2)),
                                                   (uint64_t)next.y * width + next.x});
            }
        }
        is_done[entry.value] = true;
    }
    QD_ARRAY_FREE(&memory, &heap);
    qd_free(&memory, is_done);
    return length;
}

static qd_searcher *searcher_on(const qd_tilemap *map) {
    qd_searcher *searcher;
    assert_ok(qd_searcher_create(map, NULL, &searcher, NULL));
    return searcher;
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
    const double expected = shortest_length(truth, &def);
    for (size_t i = 0; i < (def.four_neighbours ? 2 : 3); i++) {
        def.search = SEARCHES[i];
        const qd_path *path = search_whole(searcher, &def);
        if (isinf(expected)) {
            assert_int_equal(path->state, QD_PATH_NONE);
            assert_true(def.obstacle_count > 0 || path->expanded == 0);
        } else {
            check_path(truth, &def, path);
            assert_near(path->length, expected, 1e-9);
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
        const double shortest = shortest_length(map, &def);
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
        cmocka_unit_test(a_search_survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
