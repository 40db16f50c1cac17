/* Steered bodies on a map. */
#include "io/scenes/scene.h"
#include "support/allocator.h"
#include "support/maps.h"
#include "support/scene.h"
#include "support/worlds.h"

#include <quadrille/snapshot.h>

static const double TILE = 10, SPEED = 40;

static qd_world *world_on(const qd_tilemap *map, double tile_height, qd_allocator allocator) {
    qd_world_def def = qd_world_def_default();
    def.map = map;
    def.tile_size = TILE;
    def.tile_height = tile_height;
    def.size = (qd_vec2){TILE * qd_tilemap_width(map), tile_height * qd_tilemap_height(map)};
    def.allocator = allocator;
    qd_world *world;
    assert_ok_on_retry(qd_world_create(&def, &world, NULL));
    return world;
}

static qd_world *world_of_rows(const char *rows) {
    qd_tilemap *map = map_of_rows(rows);
    qd_world *world = world_on(map, TILE, (qd_allocator){0});
    qd_tilemap_destroy(map);
    return world;
}

static qd_entity add_walker(qd_world *world, bool is_box, double half, qd_vec2 from, qd_vec2 to) {
    const double sizes[] = {is_box ? 2 * half : half, 2 * half};
    qd_body_def def = qd_body_def_default();
    def.shape = is_box ? qd_shape_box() : qd_shape_circle();
    def.geometry = (qd_geometry){sizes, is_box ? 2 : 1};
    def.position = from;
    def.steer = (qd_steer){to, SPEED};
    qd_entity body;
    assert_ok_on_retry(qd_world_add_body(world, &def, &body, NULL));
    return body;
}

static qd_vec2 place_of(const qd_world *world, qd_entity body) {
    qd_body_info info;
    assert_true(qd_world_get_body(world, body, &info));
    return info.position;
}

/* The length that it walked, in which it must come within a tenth of a tile. */
static double walk(qd_world *world, qd_entity body, qd_vec2 to, double seconds) {
    double length = 0;
    for (qd_vec2 at = place_of(world, body); qd_length(qd_sub(at, to)) > TILE / 10;) {
        step_world(world, 1);
        length += qd_length(qd_sub(place_of(world, body), at));
        at = place_of(world, body);
        if (qd_world_get_stats(world)->time > seconds) {
            fail_msg("at %g, %g and not %g, %g", at.x, at.y, to.x, to.y);
        }
    }
    return length;
}

/* Circles and boxes of any size, on square and oblong tiles, in about the time that the way takes.
 */
static void every_body_arrives(void **state) {
    (void)state;
    qd_random random = {1};
    for (int trial = 0, walked = 0; walked < 300; trial++) {
        qd_tilemap *map = random_map(&random, 20);
        const qd_tile goal = random_open_tile(&random, map), start = random_open_tile(&random, map);
        qd_field_def def = qd_field_def_default();
        def.goals = &goal;
        def.goal_count = 1;
        def.unit = 1 + qd_random_below(&random, 3);
        qd_field *field;
        assert_ok(qd_field_create(map, NULL, &field, NULL));
        (void)qd_field_begin(field, &def, NULL);
        assert_ok(qd_field_run(field, QD_WHOLE_SEARCH, NULL));
        const double cost = qd_field_cost(field, start), middle = def.unit / 2.0;
        if (cost > 3 && isfinite(cost)) {
            const qd_vec2 tile = {TILE, trial % 5 == 0 ? 1.3 * TILE : TILE};
            const qd_vec2 to = qd_multiply(tile, (qd_vec2){goal.x + middle, goal.y + middle});
            qd_world *world = world_on(map, tile.y, (qd_allocator){0});
            const qd_entity body = add_walker(
                world, trial % 2 == 0, TILE * (middle - qd_random_between(&random, 0.02, 0.45)),
                qd_multiply(tile, (qd_vec2){start.x + middle, start.y + middle}), to);
            walk(world, body, to, 0.5 + 1.4 * cost * tile.y / SPEED);
            qd_world_destroy(world);
            walked++;
        }
        qd_field_destroy(field);
        qd_tilemap_destroy(map);
    }
}

/* By eight moves it would be 8% longer. */
static void open_ground_is_crossed_in_a_straight_line(void **state) {
    (void)state;
    qd_tilemap *map;
    assert_ok(qd_tilemap_create(60, 30, NULL, NULL, &map, NULL));
    qd_world *world = world_on(map, TILE, (qd_allocator){0});
    const qd_vec2 from = {12, 17}, to = {571, 248};
    const double length = walk(world, add_walker(world, false, 3, from, to), to, 20);
    assert_near(length / qd_length(qd_sub(to, from)), 1, 0.003);
    qd_world_destroy(world);
    qd_tilemap_destroy(map);
}

static void dear_ground_is_walked_round(void **state) {
    (void)state;
    qd_tilemap *map = map_of_rows("........./........./........./........./.........");
    for (int32_t y = 0; y < 4; y++) {
        assert_ok(qd_tilemap_set_cost(map, (qd_tile){4, y}, 50, NULL));
    }
    qd_world *world = world_on(map, TILE, (qd_allocator){0});
    qd_tilemap_destroy(map);
    const qd_vec2 to = {85, 5};
    assert_true(walk(world, add_walker(world, false, 2, (qd_vec2){5, 5}, to), to, 5) > 100);
    qd_world_destroy(world);
}

static void a_goal_out_of_reach_is_approached(void **state) {
    (void)state;
    const qd_vec2 goals[] = {{65, 5}, {55, 5}, {1e6, 5}}; /* cut off, in a wall, off the map */
    for (size_t i = 0; i < QD_COUNT_OF(goals); i++) {
        qd_world *world = world_of_rows("..#..#./..#..#./.....#.");
        const qd_entity body = add_walker(world, false, 3, (qd_vec2){5, 5}, goals[i]);
        step_world(world, 300);
        assert_near(place_of(world, body).x, 47, 1); /* against the wall, on tile 4,0 */
        assert_near(place_of(world, body).y, 5, TILE / 2);
        qd_world_destroy(world);
    }
}

static void goals_past_the_limit_are_walked_straight_at(void **state) {
    (void)state;
    enum {
        COUNT = QD_MAX_WORLD_FIELDS + 4
    };
    qd_tilemap *map;
    assert_ok(qd_tilemap_create(3, 3 * COUNT, NULL, NULL, &map, NULL));
    for (int32_t i = 0; i < COUNT; i++) {
        qd_tilemap_set_blocked(map, (qd_tile){1, 3 * i + 1}, true);
    }
    qd_world *world = world_on(map, TILE, (qd_allocator){0});
    qd_entity bodies[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const double y = (3 * (i * 7 % COUNT) + 1.5) * TILE;
        bodies[i] = add_walker(world, false, 2, (qd_vec2){5, y}, (qd_vec2){25, y});
    }
    step_world(world, 180);
    for (int i = 0; i < COUNT; i++) {
        assert_near(place_of(world, bodies[i]).x, i < QD_MAX_WORLD_FIELDS ? 25 : 8, 1);
    }
    qd_world_destroy(world);
    qd_tilemap_destroy(map);
}

/* Large enough that a field takes several steps, with bodies of two sizes bound for two goals. */
static qd_world *chase_world(qd_allocator allocator, int32_t side, uint32_t count) {
    qd_tilemap *map;
    assert_ok(qd_tilemap_create(side, side, NULL, NULL, &map, NULL));
    for (int32_t i = 0; i < side - 4; i++) {
        qd_tilemap_set_blocked(map, (qd_tile){side / 2, i}, true);
    }
    qd_world *world = world_on(map, TILE, allocator);
    qd_tilemap_destroy(map);
    qd_random random = {5};
    for (uint32_t i = 0; i < count; i++) {
        const qd_vec2 at = {qd_random_between(&random, 10, 4 * side),
                            qd_random_between(&random, 10, 9 * side)};
        add_walker(world, false, i % 3 == 0 ? 7 : 3, at, (qd_vec2){side * 9, 15});
    }
    return world;
}

/* The goal jumps about, one body has another for a while, and the map is edited. */
static void chase(qd_world *world, uint64_t until) {
    for (uint64_t step; (step = qd_world_get_stats(world)->steps) < until;) {
        qd_random random = {step / 3};
        const qd_tile tile = random_tile(&random, qd_world_get_def(world)->map);
        assert_ok(
            qd_world_steer_all(world, UINT32_MAX, qd_scale(qd_tile_centre(tile), TILE), NULL));
        uint32_t item;
        assert_ok_on_retry(qd_world_gather(world, NULL));
        if (step % 20 > 8 && qd_world_find_id(world, 1, &item)) {
            assert_ok(qd_world_set_steer(world, qd_world_entity_of(world, item),
                                         (qd_steer){{15, 15}, SPEED}, NULL));
        }
        if (step % 11 == 10) {
            assert_ok(qd_world_set_blocked(
                world, (qd_tile){qd_tilemap_width(qd_world_get_def(world)->map) / 2, tile.y}, false,
                NULL));
        }
        assert_ok_on_retry(qd_world_step(world, NULL));
    }
}

static qd_world *saved_and_opened(qd_world *world) {
    FILE *file = tmpfile();
    assert_non_null(file);
    assert_ok(qd_scene_write(world, NULL, false, file, NULL));
    const size_t size = (size_t)ftell(file);
    char *text = calloc(size + 1, 1);
    assert_non_null(text);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    assert_int_equal(fread(text, 1, size, file), size);
    qd_world *opened = test_scene(text);
    free(text);
    fclose(file);
    return opened;
}

static void snapshots_and_saves_repeat_exactly(void **state) {
    (void)state;
    enum {
        END = 45
    };
    qd_world *world = chase_world((qd_allocator){0}, 72, 30);
    qd_snapshot *snapshots[END / 4];
    uint32_t half_made = 0;
    for (size_t i = 0; i < QD_COUNT_OF(snapshots); i++) {
        chase(world, 4 * i + 1);
        half_made += qd_world_flow_plans(world)->of[0].work > 0;
        assert_ok(qd_snapshot_create(world, &snapshots[i], NULL));
    }
    assert_true(half_made > 3);
    chase(world, END);
    const uint64_t hash = qd_world_hash(world);
    for (size_t i = 0; i < QD_COUNT_OF(snapshots); i++) {
        assert_ok(qd_snapshot_restore(snapshots[i], world, NULL));
        const qd_field *field;
        assert_ok(qd_world_flow_field(world, i % 2, &field, NULL)); /* looking changes nothing */
        qd_world *both[] = {saved_and_opened(world), world};
        for (size_t j = 0; j < QD_COUNT_OF(both); j++) {
            chase(both[j], END);
            assert_true(qd_world_hash(both[j]) == hash);
        }
        qd_world_destroy(both[0]);
        qd_snapshot_destroy(snapshots[i]);
    }
    qd_world_destroy(world);
}

static void chase_briefly(qd_allocator allocator, void *user) {
    uint64_t *hash = user;
    qd_world *world = chase_world(allocator, 12, 3);
    chase(world, 14);
    assert_true(*hash == 0 || qd_world_hash(world) == *hash);
    *hash = qd_world_hash(world);
    qd_world_destroy(world);
}

static void a_failed_allocation_changes_nothing(void **state) {
    (void)state;
    uint64_t hash = 0;
    chase_briefly((qd_allocator){0}, &hash);
    fail_each_allocation(chase_briefly, &hash);
}

static void bad_saved_fields_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{'size': [9, 9], 'state': {'fields': [{'goal': [0, 0]}]}}", "need a tile map"},
        {"{'map': {'rows': ['..']}, 'state': {'fields': [{}]}}", "goal"},
        {"{'map': {'rows': ['..']}, 'state': {'fields': [{'goal': [0, 0], 'pending': [2, 0]}]}}",
         "2,0 is off the map"}};
    for (size_t i = 0; i < QD_COUNT_OF(cases); i++) {
        qd_world *world;
        qd_error error;
        assert_true(test_scene_parse(cases[i][0], (qd_allocator){0}, &world, &error) != QD_OK);
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_body_arrives),
        cmocka_unit_test(open_ground_is_crossed_in_a_straight_line),
        cmocka_unit_test(dear_ground_is_walked_round),
        cmocka_unit_test(a_goal_out_of_reach_is_approached),
        cmocka_unit_test(goals_past_the_limit_are_walked_straight_at),
        cmocka_unit_test(snapshots_and_saves_repeat_exactly),
        cmocka_unit_test(a_failed_allocation_changes_nothing),
        cmocka_unit_test(bad_saved_fields_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
