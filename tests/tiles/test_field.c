/* Flow fields against a plain Dijkstra. */
#include "base/compiler.h"
#include "geom/vec2.h"
#include "support/allocator.h"
#include "support/maps.h"

#include <quadrille/field.h>

enum {
    MOST_SIDE = 24,
    MOST_TILES = MOST_SIDE * MOST_SIDE
};

static qd_tile tile_at(const qd_tilemap *map, int32_t index) {
    return (qd_tile){index % qd_tilemap_width(map), index / qd_tilemap_width(map)};
}

static int32_t tile_count(const qd_tilemap *map) {
    return qd_tilemap_width(map) * qd_tilemap_height(map);
}

/* The unit sweeps the whole rectangle round both places. Infinity if that is no move. */
static double move_cost(const qd_tilemap *map, const qd_field_def *def, qd_tile from, qd_tile to) {
    const int32_t dx = abs(to.x - from.x), dy = abs(to.y - from.y), unit = (int32_t)def->unit;
    bool is_clear = dx <= 1 && dy <= 1 && !(def->four_neighbours && dx + dy == 2);
    for (int32_t i = 0; is_clear && i < (unit + dx) * (unit + dy); i++) {
        is_clear =
            !qd_tilemap_is_blocked(map, (qd_tile){qd_min_i32(from.x, to.x) + i % (unit + dx),
                                                  qd_min_i32(from.y, to.y) + i / (unit + dx)});
    }
    return is_clear ? sqrt(dx + dy) * qd_tilemap_cost(map, to) : INFINITY;
}

static bool fits(const qd_tilemap *map, const qd_field_def *def, qd_tile tile) {
    return move_cost(map, def, tile, tile) == 0;
}

static void dijkstra(const qd_tilemap *map, const qd_field_def *def, double *costs) {
    bool is_done[MOST_TILES] = {false};
    for (;;) {
        int32_t best = -1;
        for (int32_t i = 0; i < tile_count(map); i++) {
            best = !is_done[i] && costs[i] < (best < 0 ? INFINITY : costs[best]) ? i : best;
        }
        if (best < 0) {
            return;
        }
        is_done[best] = true;
        const qd_tile to = tile_at(map, best);
        for (int32_t i = 0; i < 9; i++) {
            const qd_tile from = {to.x + i % 3 - 1, to.y + i / 3 - 1};
            const double offer = costs[best] + move_cost(map, def, from, to);
            if (isfinite(offer)) {
                double *cost = &costs[from.y * qd_tilemap_width(map) + from.x];
                *cost = qd_min(*cost, offer);
            }
        }
    }
}

/* Regions that are cut off get a goal each, nearest first and then in reading order. */
static void solve(const qd_tilemap *map, const qd_field_def *def, double *costs) {
    for (int32_t i = 0; i < MOST_TILES; i++) {
        costs[i] = INFINITY;
    }
    for (const qd_tile *goal = def->goals; goal < def->goals + def->goal_count; goal++) {
        costs[goal->y * qd_tilemap_width(map) + goal->x] = fits(map, def, *goal) ? 0 : INFINITY;
    }
    dijkstra(map, def, costs);
    for (int32_t ring = 0; def->nearest && ring < 2 * MOST_SIDE; ring++) {
        for (int32_t i = 0; i < tile_count(map); i++) {
            const qd_tile tile = tile_at(map, i);
            if (abs(tile.x - def->goals->x) + abs(tile.y - def->goals->y) == ring &&
                isinf(costs[i]) && fits(map, def, tile)) {
                costs[i] = 0;
                dijkstra(map, def, costs);
            }
        }
    }
}

static void check_field(const qd_tilemap *map, const qd_field_def *def, const qd_field *field) {
    double costs[MOST_TILES];
    solve(map, def, costs);
    for (int32_t i = 0; i < tile_count(map); i++) {
        const qd_tile tile = tile_at(map, i), move = qd_field_direction(field, tile);
        const qd_tile next = {tile.x + move.x, tile.y + move.y};
        if (isinf(costs[i]) || costs[i] == 0) {
            assert_true(qd_field_cost(field, tile) == costs[i] && move.x == 0 && move.y == 0);
        } else {
            assert_true(move.x != 0 || move.y != 0);
            assert_near(qd_field_cost(field, tile), costs[i], costs[i] * 1e-12);
            assert_near(move_cost(map, def, tile, next) + qd_field_cost(field, next), costs[i],
                        costs[i] * 1e-12);
        }
    }
}

/* None, a few kinds of ground, or anything that a map allows. */
static void give_costs(qd_random *random, qd_tilemap *map) {
    const uint32_t kind = qd_random_below(random, 3);
    for (int32_t i = 0; kind > 0 && i < tile_count(map); i++) {
        const double cost = kind == 1 ? 0.5 * (1 + qd_random_below(random, 6))
                                      : pow(10, qd_random_between(random, -2.99, 5.99));
        assert_ok(qd_tilemap_set_cost(map, tile_at(map, i), cost, NULL));
    }
}

static qd_field_def random_def(qd_random *random, const qd_tilemap *map, qd_tile goals[3]) {
    qd_field_def def = qd_field_def_default();
    def.goals = goals;
    def.goal_count = 1 + qd_random_below(random, 3);
    def.unit = qd_random_below(random, 2) == 0 ? 1 : 2 + qd_random_below(random, 2);
    def.four_neighbours = qd_random_below(random, 3) == 0;
    def.smooth = !def.four_neighbours && qd_random_below(random, 2) == 0;
    def.nearest = qd_random_below(random, 4) == 0;
    for (uint32_t i = 0; i < def.goal_count; i++) {
        goals[i] = random_open_tile(random, map);
        goals[i] = def.nearest ? random_tile(random, map) : goals[i];
        def.nearest |= !fits(map, &def, goals[i]);
    }
    return def;
}

static qd_field *field_over(const qd_tilemap *map) {
    qd_field *field;
    assert_ok(qd_field_create(map, NULL, &field, NULL));
    return field;
}

static void make_whole(qd_field *field, const qd_field_def *def) {
    assert_ok(qd_field_begin(field, def, NULL));
    assert_ok(qd_field_run(field, QD_WHOLE_SEARCH, NULL));
    assert_false(qd_field_is_pending(field));
}

static qd_field_def def_to(const qd_tile *goal) {
    qd_field_def def = qd_field_def_default();
    def.goals = goal;
    def.goal_count = def.unit = 1;
    return def;
}

static void equals_dijkstra(void **state) {
    (void)state;
    qd_random random = {1};
    for (int trial = 0; trial < 150; trial++) {
        qd_tilemap *map = random_map(&random, MOST_SIDE);
        give_costs(&random, map);
        qd_field *field = field_over(map);
        for (int again = 0; again < 3; again++) {
            qd_tile goals[3];
            const qd_field_def def = random_def(&random, map, goals);
            make_whole(field, &def);
            check_field(map, &def, field);
            qd_tilemap_set_blocked(map, random_tile(&random, map), false);
        }
        qd_field_destroy(field);
        qd_tilemap_destroy(map);
    }
}

static void assert_same(const qd_tilemap *map, const qd_field *a, const qd_field *b) {
    for (int32_t i = 0; i < tile_count(map); i++) {
        const qd_tile tile = tile_at(map, i);
        const qd_vec2 at = {tile.x + 0.3, tile.y + 0.6}, half = {0.2, 0.2};
        const qd_vec2 gap = qd_sub(qd_field_heading(a, at, half), qd_field_heading(b, at, half));
        assert_true(qd_field_cost(a, tile) == qd_field_cost(b, tile) && qd_length(gap) == 0);
    }
}

/* It also ends on the same unit of work, and until then the field before gives the answers. */
static void budget_changes_nothing(void **state) {
    (void)state;
    qd_random random = {2};
    for (int trial = 0; trial < 100; trial++) {
        qd_tilemap *map = random_map(&random, MOST_SIDE);
        give_costs(&random, map);
        qd_field *whole = field_over(map), *parts = field_over(map);
        for (int again = 0; again < 2; again++) {
            qd_tile goals[3];
            const qd_field_def def = random_def(&random, map, goals);
            assert_ok(qd_field_begin(parts, &def, NULL));
            uint64_t work = 0;
            for (; qd_field_is_pending(parts); work++) {
                if (work % 100 == 0) {
                    assert_same(map, whole, parts);
                }
                assert_ok(qd_field_run(parts, 1, NULL));
            }
            assert_ok(qd_field_begin(whole, &def, NULL));
            assert_ok(qd_field_run(whole, work - 1, NULL));
            assert_true(qd_field_is_pending(whole));
            assert_ok(qd_field_begin(whole, &def, NULL));
            assert_ok(qd_field_run(whole, work, NULL));
            assert_false(qd_field_is_pending(whole));
            assert_same(map, whole, parts);
        }
        qd_field_destroy(whole);
        qd_field_destroy(parts);
        qd_tilemap_destroy(map);
    }
}

static void starts_again_when_the_map_changes(void **state) {
    (void)state;
    qd_tilemap *map = map_of_rows("....../....../......");
    qd_field *field = field_over(map);
    const qd_field_def def = def_to(&(qd_tile){0, 0});
    assert_ok(qd_field_begin(field, &def, NULL));
    assert_ok(qd_field_run(field, 3, NULL));
    assert_true(qd_field_is_pending(field));
    qd_tilemap_set_blocked(map, (qd_tile){1, 0}, true);
    assert_ok(qd_field_run(field, 3, NULL));
    assert_true(qd_field_is_pending(field));
    assert_ok(qd_tilemap_set_cost(map, (qd_tile){0, 1}, 5, NULL));
    assert_ok(qd_field_run(field, QD_WHOLE_SEARCH, NULL));
    check_field(map, &def, field);
    qd_field_destroy(field);
    qd_tilemap_destroy(map);
}

/* Eight moves would be up to 22 degrees off. */
static void smooth_headings_point_at_the_goal(void **state) {
    (void)state;
    qd_tilemap *map;
    assert_ok(qd_tilemap_create(90, 70, NULL, NULL, &map, NULL));
    qd_field *field = field_over(map);
    qd_field_def def = def_to(&(qd_tile){30, 40});
    def.smooth = true;
    make_whole(field, &def);
    qd_random random = {3};
    for (int i = 0; i < 2000; i++) {
        const qd_vec2 at = {qd_random_between(&random, 1, 89), qd_random_between(&random, 1, 69)};
        const qd_vec2 way = qd_sub(qd_tile_centre(*def.goals), at);
        const qd_vec2 heading = qd_field_heading(field, at, (qd_vec2){0.3, 0.3});
        if (qd_length(way) > 3) {
            assert_near(qd_length(heading), 1, 1e-12);
            assert_near(atan2(qd_cross(heading, way), qd_dot(heading, way)) * 180 / QD_PI, 0, 5);
        }
    }
    const qd_vec2 nowhere[] = {{30.2, 40.7}, {NAN, 3}, {1e300, -1e300}, {-9, 5}};
    for (size_t i = 0; i < QD_COUNT_OF(nowhere); i++) {
        assert_true(qd_length(qd_field_heading(field, nowhere[i], (qd_vec2){0, 0})) == 0);
    }
    qd_field_destroy(field);
    qd_tilemap_destroy(map);
}

static void assert_refused(qd_field *field, qd_field_def def, const char *words) {
    qd_error error;
    assert_true(qd_field_begin(field, &def, &error) != QD_OK);
    assert_contains(error.message, words);
    assert_false(qd_field_is_pending(field));
}

static void bad_defs_are_refused(void **state) {
    (void)state;
    qd_tilemap *map = map_of_rows(".../.#./...");
    qd_field *field = field_over(map);
    assert_true(isinf(qd_field_cost(field, (qd_tile){0, 0})));
    assert_refused(field, qd_field_def_default(), "at least one goal");
    assert_refused(field, def_to(&(qd_tile){3, 0}), "the goal 3,0 is off the map");
    assert_refused(field, def_to(&(qd_tile){1, 1}), "the goal 1,1 is inside a wall");
    qd_field_def def = def_to(&(qd_tile){0, 0});
    def.unit = 2;
    assert_refused(field, def, "2 by 2");
    def.unit = UINT32_MAX;
    assert_refused(field, def, "unit");
    def.unit = 0;
    def.smooth = def.four_neighbours = true;
    assert_refused(field, def, "8 neighbours");
    qd_field_destroy(field);
    qd_tilemap_destroy(map);
}

static void make_two(qd_allocator allocator, void *map) {
    qd_field *field;
    assert_ok_on_retry(qd_field_create(map, &allocator, &field, NULL));
    qd_field_def def = def_to(&(qd_tile){0, 0});
    def.smooth = def.nearest = true;
    for (def.unit = 1; def.unit <= 2; def.unit++) {
        assert_ok_on_retry(qd_field_begin(field, &def, NULL));
        assert_ok_on_retry(qd_field_run(field, QD_WHOLE_SEARCH, NULL));
        check_field(map, &def, field);
    }
    qd_field_destroy(field);
}

static void survives_each_failed_allocation(void **state) {
    (void)state;
    qd_tilemap *map = map_of_rows("......#../......#../..#...#../......#../......#..");
    assert_true(fail_each_allocation(make_two, map) > 6);
    qd_tilemap_destroy(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(equals_dijkstra),
                                       cmocka_unit_test(budget_changes_nothing),
                                       cmocka_unit_test(starts_again_when_the_map_changes),
                                       cmocka_unit_test(smooth_headings_point_at_the_goal),
                                       cmocka_unit_test(bad_defs_are_refused),
                                       cmocka_unit_test(survives_each_failed_allocation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
