/* A restored world is checked against one that made the same calls and was never restored. */
#include "base/random.h"
#include "support/allocator.h"
#include "support/maps.h"
#include "support/worlds.h"

#include <quadrille/agents.h>
#include <quadrille/snapshot.h>

enum {
    PATTERNS = QD_PATTERN_POOL + 1,
    EXACT = PATTERNS, /* the kinds of world before this have agents, one kind to a pattern */
    PLAIN,
    KINDS,
    MOST_HELD = 64,
    COLUMNS = 12,
    ROWS = 6
};

/* A game's own state, which it rolls back by assignment. */
typedef struct game {
    qd_world *world;
    uint32_t kind;
    qd_random random;
    qd_entity held[MOST_HELD];
    uint32_t held_count;
    uint64_t digest; /* of all that it has seen */
} game;

static const qd_vec2 PATH[] = {{20, 90}, {60, 86}, {100, 90}, {140, 86}};

static qd_component component_named(qd_world *world, const char *name, bool is_list) {
    qd_component component = qd_component_find(qd_world_ecs(world), name);
    qd_component_def def = qd_component_def_default();
    def.name = name;
    def.size = sizeof(uint32_t);
    def.is_list = is_list;
    if (component == 0) {
        assert_ok_on_retry(qd_component_register(qd_world_ecs(world), &def, &component, NULL));
    }
    return component;
}

static qd_polyline *add_path(qd_world *world, qd_entity *body) {
    qd_polyline *path;
    const qd_allocator *allocator = &qd_world_get_def(world)->allocator;
    assert_ok_on_retry(qd_polyline_create(PATH, 4, 1, allocator, &path, NULL));
    assert_ok_on_retry(qd_world_add_polyline(world, path, body, NULL));
    return path;
}

static game game_of(uint32_t kind, uint64_t seed, qd_allocator allocator) {
    qd_tilemap *map = map_of_rows(
        "............/............/............/##.######.##/............/............");
    qd_world_def def = qd_world_def_default();
    def.map = kind != PLAIN ? map : NULL;
    def.size = (qd_vec2){192, 96};
    def.solver = kind == EXACT ? QD_SOLVER_EXACT : QD_SOLVER_STEPPED;
    def.record_collisions = true;
    def.allocator = allocator;
    game made = {.kind = kind, .random = {seed}};
    assert_ok_on_retry(qd_world_create(&def, &made.world, NULL));
    qd_tilemap_destroy(map);
    qd_agents_def agents = qd_agents_def_default();
    agents.count = kind < PATTERNS ? 6 : 0;
    agents.pattern = (qd_pattern)(kind % PATTERNS);
    agents.budget = 8; /* so that searches are under way */
    assert_ok_on_retry(qd_world_set_agents(made.world, &agents, NULL));
    return made;
}

static void see(game *play, uint64_t value) {
    play->digest = qd_mix(play->digest + value);
}

static void see_entity(game *play, qd_entity entity) {
    see(play, (uint64_t)entity.index << 32 | entity.generation);
}

static void look(game *play) {
    qd_ecs *ecs = qd_world_ecs(play->world);
    see(play, qd_world_hash(play->world));
    see(play, qd_world_get_stats(play->world)->collisions);
    uint32_t count;
    const qd_collision *collisions = qd_world_collisions(play->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        see_entity(play, collisions[i].a);
        see_entity(play, collisions[i].b);
        play->digest = qd_mix_vec2(play->digest, collisions[i].point);
    }
    qd_agent_info agent;
    for (uint32_t i = 0; qd_world_get_agent(play->world, i, &agent); i++) {
        see_entity(play, agent.body);
        see(play, agent.state);
    }
    const qd_component score = qd_component_find(ecs, "score");
    const qd_component items = qd_component_find(ecs, "items");
    qd_query query = qd_query_of(&score, 1);
    for (qd_slice slice; score != 0 && qd_query_next(ecs, &query, &slice);) {
        const qd_lists lists = qd_slice_lists(&slice, items, sizeof(uint32_t));
        for (uint32_t row = 0; row < slice.count; row++) {
            see_entity(play, qd_slice_entity(&slice, row));
            see(play, QD_COLUMN(uint32_t, &slice, score)[row]);
            for (uint32_t i = 0; lists.spans != NULL && i < lists.spans[row].count; i++) {
                see(play, ((const uint32_t *)lists.elements)[lists.spans[row].offset + i]);
            }
        }
    }
}

static void add_something(game *play) {
    static const double triangle[] = {-2, -2, 3, -1, 0, 3};
    static const double radius = 2;
    qd_random *random = &play->random;
    qd_entity *entity = &play->held[play->held_count++];
    const uint32_t choice = qd_random_below(random, 8);
    qd_body_def def = qd_body_def_default();
    def.shape = choice < 2 ? qd_shape_polygon() : qd_shape_circle();
    def.geometry = choice < 2 ? (qd_geometry){triangle, 6} : (qd_geometry){&radius, 1};
    def.is_static = choice == 0 || (choice == 1 && play->kind == EXACT);
    def.position.x = qd_random_between(random, 8, 184);
    def.position.y = qd_random_between(random, 8, 40);
    def.velocity = qd_scale(qd_random_direction(random), 300);
    if (choice == 2) {
        add_path(play->world, entity);
    } else if (choice == 3) {
        assert_ok_on_retry(qd_entity_create(qd_world_ecs(play->world), NULL, 0, entity, NULL));
    } else {
        assert_ok_on_retry(qd_world_add_body(play->world, &def, entity, NULL));
    }
    see_entity(play, *entity);
}

static void edit_held(game *play, uint32_t choice) {
    qd_ecs *ecs = qd_world_ecs(play->world);
    const qd_component score = component_named(play->world, "score", false);
    const qd_component items = component_named(play->world, "items", true);
    qd_entity *entity = &play->held[qd_random_below(&play->random, play->held_count)];
    const uint32_t values[] = {qd_random_below(&play->random, 4), choice, play->held_count};
    qd_body_info info;
    if (choice == 0) {
        assert_ok_on_retry(qd_entity_add(ecs, *entity, score, NULL));
        *QD_GET(uint32_t, ecs, *entity, score) += values[0];
    } else if (choice == 1) {
        assert_ok_on_retry(qd_entity_add(ecs, *entity, items, NULL));
        assert_ok_on_retry(qd_entity_set_list(ecs, *entity, items, values, values[0], NULL));
    } else {
        assert_ok(qd_world_get_body(play->world, *entity, &info)
                      ? qd_world_remove_body(play->world, *entity, NULL)
                      : qd_entity_destroy(ecs, *entity, NULL));
        *entity = play->held[--play->held_count];
    }
}

static void play_on(game *play, uint32_t moves) {
    for (uint32_t move = 0; move < moves; move++) {
        const uint32_t choice = qd_random_below(&play->random, 12);
        if (choice < 3 && play->held_count > 0) {
            edit_held(play, choice);
        } else if (choice < 6 && play->held_count < MOST_HELD) {
            add_something(play);
        } else if (choice == 6 && play->kind != PLAIN) {
            const qd_tile tile = {(int32_t)qd_random_below(&play->random, COLUMNS), ROWS - 2};
            const qd_tilemap *map = qd_world_get_def(play->world)->map;
            assert_ok(
                qd_world_set_blocked(play->world, tile, !qd_tilemap_is_blocked(map, tile), NULL));
        } else {
            assert_ok_on_retry(qd_world_step(play->world, NULL));
        }
        look(play);
    }
}

static void assert_same_future(game *play, uint32_t moves, uint64_t digest) {
    play_on(play, moves);
    assert_int_equal(play->digest, digest);
}

static void any_snapshot_resumes_as_if_nothing_came_between(void **state) {
    for (uint32_t seed = 0; seed < 6 * KINDS; seed++) {
        game control = game_of(seed % KINDS, seed, (qd_allocator){0});
        game play = game_of(seed % KINDS, seed, (qd_allocator){0});
        qd_snapshot *start, *middle;
        const game at_start = play;
        assert_ok(qd_snapshot_create(play.world, &start, NULL));
        assert_ok(qd_snapshot_create(play.world, &middle, NULL));
        play_on(&play, 40 + seed);
        const game at_middle = play;
        assert_ok(qd_snapshot_retake(middle, play.world, NULL));
        play_on(&control, 40 + seed + 100);
        assert_same_future(&play, 100, control.digest);

        /* Another past, with other tables in another order. */
        play = at_start;
        assert_ok(qd_snapshot_restore(start, play.world, NULL));
        play.random.state = ~(uint64_t)seed;
        play_on(&play, 60);
        play = at_middle;
        assert_ok(qd_snapshot_restore(middle, play.world, NULL));
        assert_same_future(&play, 100, control.digest);
        play = at_start;
        assert_ok(qd_snapshot_restore(start, play.world, NULL));
        assert_same_future(&play, 40 + seed + 100, control.digest);

        qd_world_destroy(play.world);
        play = at_middle;
        assert_ok(qd_snapshot_create_world(middle, &play.world, NULL));
        qd_snapshot_destroy(start);
        qd_snapshot_destroy(middle);
        assert_same_future(&play, 100, control.digest);
        qd_world_destroy(play.world);
        qd_world_destroy(control.world);
    }
}

/* Refuses each allocation of a retake and a restore in turn. */
static void failure_changes_neither_world_nor_snapshot(void **state) {
    for (uint32_t kind = 0; kind < KINDS; kind++) {
        game control = game_of(kind, kind, (qd_allocator){0});
        play_on(&control, 100);
        bool has_failed = true;
        for (size_t refused = 1; has_failed; refused++) {
            test_heap heap = {0};
            game play = game_of(kind, kind, test_heap_allocator(&heap));
            const game at_start = play;
            qd_snapshot *start, *late;
            assert_ok(qd_snapshot_create(play.world, &start, NULL));
            play_on(&play, 60);
            const game at_late = play;
            assert_ok(qd_snapshot_create(play.world, &late, NULL));
            qd_world_destroy(play.world);
            play = at_start;
            assert_ok(qd_snapshot_create_world(start, &play.world, NULL));
            play_on(&play, 10);

            heap.fail_at = heap.allocations + refused;
            qd_status status = qd_snapshot_restore(late, play.world, NULL);
            if (status == QD_OK) {
                qd_world *world = play.world;
                play = at_late;
                play.world = world;
            }
            const uint32_t moves = status == QD_OK ? 40 : 90;
            status = status == QD_OK ? qd_snapshot_retake(start, play.world, NULL) : status;
            has_failed = status != QD_OK;
            assert_true(!has_failed || status == QD_ERROR_MEMORY);
            heap.fail_at = 0;
            assert_same_future(&play, moves, control.digest);
            qd_world *world = play.world;
            play = has_failed ? at_start : at_late;
            play.world = world;
            assert_ok(qd_snapshot_restore(start, world, NULL));
            assert_same_future(&play, has_failed ? 100 : 40, control.digest);
            qd_snapshot_destroy(start);
            qd_snapshot_destroy(late);
            qd_world_destroy(world);
            assert_int_equal(heap.bytes, 0);
        }
        qd_world_destroy(control.world);
    }
}

static void copy_a_world(qd_allocator allocator, void *user) {
    game play = game_of(QD_PATTERN_INTERLACED, 1, allocator);
    add_path(play.world, NULL);
    play_on(&play, 12);
    qd_snapshot *snapshot;
    qd_world *copy;
    assert_ok_on_retry(qd_snapshot_create(play.world, &snapshot, NULL));
    assert_ok_on_retry(qd_snapshot_create_world(snapshot, &copy, NULL));
    assert_int_equal(qd_world_hash(copy), qd_world_hash(play.world));
    qd_world_destroy(play.world);
    qd_snapshot_destroy(snapshot);
    qd_world_destroy(copy);
}

static void creating_survives_any_failed_allocation(void **state) {
    assert_true(fail_each_allocation(copy_a_world, NULL) > 0);
}

static void rolling_back_in_place_allocates_nothing(void **state) {
    test_heap heap = {0};
    qd_world_def def = qd_world_def_default();
    def.allocator = test_heap_allocator(&heap);
    qd_world *world = make_world(&def);
    add_random_bodies(world, 3000, (qd_box){{8, 8}, {792, 592}}, 60, 1);
    step_world(world, 2);
    qd_snapshot *snapshot;
    assert_ok(qd_snapshot_create(world, &snapshot, NULL));
    step_world(world, 3);
    size_t before = heap.allocations;
    assert_ok(qd_snapshot_retake(snapshot, world, NULL));
    assert_int_equal(heap.allocations, before);
    step_world(world, 3);
    const uint64_t hash = qd_world_hash(world);
    before = heap.allocations;
    assert_ok(qd_snapshot_restore(snapshot, world, NULL));
    assert_int_equal(heap.allocations, before);
    assert_int_equal(qd_snapshot_get_stats(snapshot)->steps, 5);
    step_world(world, 3);
    assert_int_equal(qd_world_hash(world), hash);
    qd_snapshot_destroy(snapshot);
    qd_world_destroy(world);
}

static void polylines_and_an_unchanged_map_are_shared(void **state) {
    enum {
        SIDE = 1024,
        POINTS = 20000
    };
    test_heap heap = {0};
    qd_world_def def = qd_world_def_default();
    def.allocator = test_heap_allocator(&heap);
    qd_tilemap *map;
    assert_ok(qd_tilemap_create(SIDE, SIDE, NULL, NULL, &map, NULL));
    def.map = map;
    qd_world *world = make_world(&def);
    qd_tilemap_destroy(map);
    static const qd_vec2 points[POINTS] = {{1, 1}};
    qd_polyline *path;
    qd_entity body;
    assert_ok(qd_polyline_create(points, POINTS, 1, &def.allocator, &path, NULL));
    assert_ok(qd_world_add_polyline(world, path, &body, NULL));
    assert_ok(qd_polyline_set_progress(path, 2, 7, NULL));
    qd_snapshot *first, *second;
    assert_ok(qd_snapshot_create(world, &first, NULL));
    const size_t before = heap.bytes;
    assert_ok(qd_snapshot_create(world, &second, NULL));
    assert_in_range(heap.bytes - before, 1, SIDE * SIDE / 64);
    assert_in_range(qd_snapshot_bytes(second), heap.bytes - before, SIDE * SIDE / 8);

    qd_world *other;
    assert_ok(qd_snapshot_create_world(second, &other, NULL));
    assert_ok(qd_polyline_set_progress(path, 0, 1, NULL));
    assert_ok(qd_world_remove_body(world, body, NULL));
    assert_ok(qd_snapshot_restore(first, world, NULL));
    qd_body_info own, others;
    assert_true(qd_world_get_body(world, body, &own) && qd_world_get_body(other, body, &others));
    assert_ptr_equal(own.polyline, path);
    assert_ptr_not_equal(others.polyline, path);
    uint32_t count;
    assert_ptr_equal(qd_polyline_points(others.polyline, &count), qd_polyline_points(path, &count));
    qd_vec2 live;
    qd_polyline_get_progress(path, &live.x, &live.y);
    assert_vec2_near(live, 2, 7, 0);
    qd_world_destroy(world);
    qd_snapshot_destroy(first);
    qd_snapshot_destroy(second);
    qd_world_destroy(other);
    assert_int_equal(heap.bytes, 0);
}

static qd_status stop_the_step(void *user, qd_world *world, qd_error *error) {
    return QD_INTERRUPTED;
}

static void half_a_step_can_be_undone_but_not_taken(void **state) {
    qd_world *world = make_square_world(200, 1.0 / 60);
    add_random_bodies(world, 300, (qd_box){{8, 8}, {192, 192}}, 60, 1);
    qd_snapshot *snapshot;
    assert_ok(qd_snapshot_create(world, &snapshot, NULL));
    step_world(world, 10);
    const uint64_t hash = qd_world_hash(world);
    qd_world_set_step_hook(world, stop_the_step, NULL);
    assert_int_equal(qd_world_step(world, NULL), QD_INTERRUPTED);
    qd_world_set_step_hook(world, NULL, NULL);
    assert_int_equal(qd_snapshot_retake(snapshot, world, NULL), QD_ERROR_UNSUPPORTED);
    assert_ok(qd_snapshot_restore(snapshot, world, NULL));
    step_world(world, 10);
    assert_int_equal(qd_world_hash(world), hash);
    qd_snapshot_destroy(snapshot);
    qd_world_destroy(world);
}

static void a_world_of_another_kind_is_refused(void **state) {
    qd_world *worlds[] = {make_square_world(200, 1), make_square_world(300, 1),
                          make_square_world(200, 1)};
    component_named(worlds[0], "score", false);
    component_named(worlds[2], "health", false);
    qd_snapshot *snapshot;
    qd_error error;
    assert_ok(qd_snapshot_create(worlds[0], &snapshot, NULL));
    assert_int_equal(qd_snapshot_restore(snapshot, worlds[1], &error), QD_ERROR_ARGUMENT);
    assert_contains(error.message, "another size");
    assert_int_equal(qd_snapshot_restore(snapshot, worlds[2], &error), QD_ERROR_ARGUMENT);
    assert_contains(error.message, "\"health\"");
    qd_snapshot_destroy(snapshot);
    for (size_t i = 0; i < QD_COUNT_OF(worlds); i++) {
        qd_world_destroy(worlds[i]);
    }
}

static void a_resized_world_gets_its_size_back(void **state) {
    qd_world *world = make_square_world(200, 1);
    add_circle(world, 10, (qd_vec2){150, 100}, (qd_vec2){0, 0}, 0);
    qd_snapshot *snapshot;
    assert_ok(qd_snapshot_create(world, &snapshot, NULL));
    assert_int_equal(qd_world_set_size(world, (qd_vec2){15, 200}, NULL), QD_ERROR_ARGUMENT);
    assert_int_equal(qd_world_set_size(world, (qd_vec2){NAN, 200}, NULL), QD_ERROR_ARGUMENT);
    assert_ok(qd_world_set_size(world, (qd_vec2){100, 200}, NULL));
    step_world(world, 1);
    assert_vec2_near(body_with_id(world, 0).position, 90, 100, 0);
    assert_ok(qd_snapshot_restore(snapshot, world, NULL));
    step_world(world, 1);
    assert_vec2_near(qd_world_get_def(world)->size, 200, 200, 0);
    assert_vec2_near(body_with_id(world, 0).position, 150, 100, 0);
    qd_snapshot_destroy(snapshot);
    qd_world_destroy(world);
}

/* The solver fits its index of the walls to the bodies of the step that builds it. */
static void bodies_that_were_removed_leave_no_trace(void **state) {
    qd_world_def def = qd_world_def_default();
    def.gravity.y = 30;
    qd_world *world = make_world(&def);
    add_box(world, (qd_vec2){10, 10}, (qd_vec2){700, 500}, (qd_vec2){0}, STATIC);
    const qd_entity speck = add_circle(world, 1, (qd_vec2){50, 50}, (qd_vec2){0}, 0);
    step_world(world, 1);
    assert_ok(qd_world_remove_body(world, speck, NULL));
    qd_body_def spinner = qd_body_def_default();
    spinner.shape = qd_shape_polygon();
    spinner.geometry = (qd_geometry){(double[]){0, 0, 30, 0, 0, 30}, 6};
    spinner.position = (qd_vec2){200, 100};
    spinner.velocity = (qd_vec2){31.7, 12.9};
    spinner.spin = 263;
    assert_ok(qd_world_add_body(world, &spinner, NULL, NULL));
    qd_snapshot *snapshot;
    qd_world *copy;
    assert_ok(qd_snapshot_create(world, &snapshot, NULL));
    assert_ok(qd_snapshot_create_world(snapshot, &copy, NULL));
    step_world(world, 60);
    step_world(copy, 60);
    assert_int_equal(qd_world_hash(world), qd_world_hash(copy));
    qd_snapshot_destroy(snapshot);
    qd_world_destroy(copy);
    qd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_snapshot_resumes_as_if_nothing_came_between),
        cmocka_unit_test(failure_changes_neither_world_nor_snapshot),
        cmocka_unit_test(creating_survives_any_failed_allocation),
        cmocka_unit_test(rolling_back_in_place_allocates_nothing),
        cmocka_unit_test(polylines_and_an_unchanged_map_are_shared),
        cmocka_unit_test(half_a_step_can_be_undone_but_not_taken),
        cmocka_unit_test(a_world_of_another_kind_is_refused),
        cmocka_unit_test(a_resized_world_gets_its_size_back),
        cmocka_unit_test(bodies_that_were_removed_leave_no_trace),
    };
    keep_for_thread_sanitizer("any_snapshot_*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
