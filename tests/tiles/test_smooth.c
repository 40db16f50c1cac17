#include "support/maps.h"

#include <math.h>

/* The share of the segment that lies strictly inside the box. */
static double share_inside(qd_vec2 from, qd_vec2 to, qd_box box) {
    const double starts[] = {from.x, from.y}, spans[] = {to.x - from.x, to.y - from.y};
    const double lows[] = {box.min.x, box.min.y}, highs[] = {box.max.x, box.max.y};
    double enters = 0, leaves = 1;
    for (int axis = 0; axis < 2; axis++) {
        if (spans[axis] != 0) {
            const double a = (lows[axis] - starts[axis]) / spans[axis];
            const double b = (highs[axis] - starts[axis]) / spans[axis];
            enters = fmax(enters, fmin(a, b));
            leaves = fmin(leaves, fmax(a, b));
        } else if (starts[axis] <= lows[axis] || starts[axis] >= highs[axis]) {
            return 0;
        }
    }
    return fmax(0, leaves - enters);
}

typedef struct walked {
    double length, cost;
} walked;

/* Tries each run against every tile, the border's too. The unit must overlap no wall, and each part
 * of a run is priced by the tile that it is in. */
static walked walk(const qd_tilemap *map, const qd_tile *points, uint32_t count, double unit) {
    walked total = {0, 0};
    for (uint32_t i = 1; i < count; i++) {
        const qd_vec2 from = qd_tile_centre(points[i - 1]), to = qd_tile_centre(points[i]);
        const double length = hypot(to.x - from.x, to.y - from.y);
        total.length += length;
        for (qd_tile tile = {-1, -1}; tile.y <= qd_tilemap_height(map); tile.y++) {
            for (tile.x = -1; tile.x <= qd_tilemap_width(map); tile.x++) {
                const qd_box area = {{tile.x, tile.y}, {tile.x + 1, tile.y + 1}};
                const qd_box reach = {{tile.x + 0.5 - unit, tile.y + 0.5 - unit},
                                      {tile.x + 1.5, tile.y + 1.5}};
                assert_true(!qd_tilemap_is_blocked(map, tile) ||
                            share_inside(from, to, reach) < 1e-12);
                total.cost += share_inside(from, to, area) * length * qd_tilemap_cost(map, tile);
            }
        }
    }
    return total;
}

static void runs_keep_clear_of_walls_and_are_no_longer_or_dearer(void **state) {
    qd_random random = {31};
    int shorter[2][2] = {{0}};
    for (uint32_t round = 0; round < 200; round++) {
        qd_tilemap *map = random_map(&random, 30);
        if (round % 2 == 1) {
            scatter_costs(&random, map);
        }
        qd_searcher *searcher = searcher_on(map);
        for (uint32_t query = 0; query < 8; query++) {
            qd_path_def def = qd_path_def_default();
            def.start = random_open_tile(&random, map);
            def.goal = random_tile(&random, map);
            def.unit = 1 + query % 3;
            def.four_neighbours = query == 3;
            def.smooth = def.nearest = true;
            if (qd_searcher_begin(searcher, &def, NULL) != QD_OK) {
                continue;
            }
            const qd_path *path = search_whole(searcher, &def);
            assert_memory_equal(path->waypoints, path->tiles, sizeof(qd_tile));
            assert_memory_equal(&path->waypoints[path->waypoint_count - 1],
                                &path->tiles[path->tile_count - 1], sizeof(qd_tile));
            const walked moves = walk(map, path->tiles, path->tile_count, def.unit);
            const walked runs = walk(map, path->waypoints, path->waypoint_count, def.unit);
            assert_near(path->smooth_length, runs.length, 1e-9);
            assert_true(path->smooth_length <= path->length &&
                        runs.cost <= moves.cost * (1 + 1e-6));
            shorter[round % 2][def.unit > 1] += runs.length < moves.length - 0.01;
        }
        qd_searcher_destroy(searcher);
        qd_tilemap_destroy(map);
    }
    assert_true(shorter[0][0] > 50 && shorter[0][1] > 20 && shorter[1][0] > 20 &&
                shorter[1][1] > 5);
}

static uint32_t count_waypoints(qd_tilemap *map, qd_tile goal) {
    qd_searcher *searcher = searcher_on(map);
    qd_path_def def = qd_path_def_default();
    def.goal = goal;
    def.smooth = true;
    const uint32_t count = search_whole(searcher, &def)->waypoint_count;
    qd_searcher_destroy(searcher);
    qd_tilemap_destroy(map);
    return count;
}

static void waypoints_are_only_where_the_path_must_turn(void **state) {
    assert_int_equal(count_waypoints(map_of_rows("."), (qd_tile){0, 0}), 1);
    assert_int_equal(count_waypoints(map_of_rows("......./......./......."), (qd_tile){6, 2}), 2);
    assert_int_equal(count_waypoints(map_of_rows("..../###./###."), (qd_tile){3, 2}), 3);
    assert_int_equal(count_waypoints(map_of_rows("..#/.../#.."), (qd_tile){2, 2}), 2);
    qd_tilemap *road = map_of_rows("....");
    assert_ok(qd_tilemap_set_costs(road, (double[]){1, 3, 2, 1}, NULL));
    assert_int_equal(count_waypoints(road, (qd_tile){3, 0}), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_keep_clear_of_walls_and_are_no_longer_or_dearer),
        cmocka_unit_test(waypoints_are_only_where_the_path_must_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
