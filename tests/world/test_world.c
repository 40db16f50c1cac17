/* The world's API: edits, refusals, events and memory. */
#include "support/allocator.h"
#include "support/worlds.h"

static void assert_refused(qd_world *world, const qd_body_def *def, const char *cause) {
    qd_error error;
    assert_int_not_equal(qd_world_add_body(world, def, NULL, &error), QD_OK);
    assert_contains(error.message, cause);
    assert_int_equal(qd_world_body_count(world), 0);
}

static void senseless_bodies_are_refused_with_the_cause(void **state) {
    qd_world *world = make_square_world(100, 1);
    double radius = -2;
    qd_body_def def = qd_body_def_default();
    assert_refused(world, &def, "needs a shape");
    def.shape = qd_shape_circle();
    assert_refused(world, &def, "no geometry");
    def.geometry = (qd_geometry){&radius, 1};
    assert_refused(world, &def, "the radius is -2");
    radius = 51;
    assert_refused(world, &def, "larger than the world");
    radius = 1;
    def.mass = -1;
    assert_refused(world, &def, "the mass is -1");
    def.mass = 0;
    def.velocity.y = NAN;
    assert_refused(world, &def, "the velocity is");
    def.velocity.y = 0;
    def.spin = 1;
    assert_refused(world, &def, "does not rotate");
    def.struct_size = 0;
    assert_refused(world, &def, "struct_size");
    qd_world_destroy(world);
}

static void def_from_an_older_release_is_read_to_its_size(void **state) {
    qd_world *world = make_square_world(100, 1);
    const double radius = 2;
    const qd_body_def def = {.struct_size = offsetof(qd_body_def, mass),
                             .shape = qd_shape_circle(),
                             .geometry = {&radius, 1},
                             .mass = -1};
    assert_ok(qd_world_add_body(world, &def, NULL, NULL));
    assert_near(body_with_id(world, 0).mass, 4 * QD_PI, 1e-14);
    qd_world_destroy(world);
}

static void removed_body_is_refused_and_its_id_is_not_reused(void **state) {
    qd_world *world = make_square_world(100, 1);
    const qd_entity gone = add_circle(world, 1, (qd_vec2){5, 5}, (qd_vec2){0}, 1);
    assert_ok(qd_world_remove_body(world, gone, NULL));
    add_circle(world, 1, (qd_vec2){9, 5}, (qd_vec2){0}, 1);
    assert_int_equal(qd_world_remove_body(world, gone, NULL), QD_ERROR_HANDLE);
    assert_int_equal(qd_world_move_body(world, gone, (qd_vec2){0}, (qd_vec2){0}, NULL),
                     QD_ERROR_HANDLE);
    assert_vec2_near(body_with_id(world, 1).position, 9, 5, 0);
    qd_world_destroy(world);
}

static void moved_static_body_collides_where_it_now_is(void **state) {
    qd_world *world = make_square_world(100, 0.01);
    add_circle(world, 1, (qd_vec2){10, 50}, (qd_vec2){10, 0}, 1);
    const qd_entity wall = add_box(world, (qd_vec2){2, 9}, (qd_vec2){90, 9}, (qd_vec2){0}, STATIC);
    step_world(world, 10);
    assert_ok(qd_world_move_body(world, wall, (qd_vec2){15, 50}, (qd_vec2){0}, NULL));
    step_world(world, 40);
    assert_vec2_near(body_with_id(world, 0).velocity, -10, 0, 0);
    qd_world_destroy(world);
}

static void collisions_name_their_bodies(void **state) {
    qd_world_def def = qd_world_def_default();
    def.record_collisions = true;
    def.dt = 0.1;
    qd_world *world = make_world(&def);
    const qd_entity cue = add_circle(world, 1, (qd_vec2){50, 50}, (qd_vec2){3, 0}, 2);
    const qd_entity ball = add_circle(world, 1, (qd_vec2){52.1, 50}, (qd_vec2){0}, 2);
    add_circle(world, 1, (qd_vec2){9, 1.1}, (qd_vec2){0, -2}, 1);
    step_world(world, 1);
    uint32_t count;
    const qd_collision *hits = qd_world_collisions(world, &count);
    assert_int_equal(count, 2);
    assert_memory_equal(&hits[0].a, &cue, sizeof cue);
    assert_memory_equal(&hits[0].b, &ball, sizeof ball);
    assert_near(hits[0].impulse, 6, 1e-14);
    assert_vec2_near(hits[0].normal, 1, 0, 0);
    assert_int_equal(hits[1].b.generation, 0);
    assert_vec2_near(hits[1].normal, 0, -1, 0);
    step_world(world, 1);
    qd_world_collisions(world, &count);
    assert_int_equal(count, 0);
    qd_world_destroy(world);
}

static qd_tilemap *make_corridor(void) {
    const uint8_t blocked[] = {1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 1};
    qd_tilemap *map;
    assert_ok(qd_tilemap_create(5, 3, blocked, NULL, &map, NULL));
    return map;
}

static void painted_wall_moves_a_body_out_and_holds_it(void **state) {
    qd_tilemap *map = make_corridor();
    qd_world_def def = qd_world_def_default();
    def.size = (qd_vec2){80, 48};
    def.map = map;
    qd_world *world = make_world(&def);
    qd_tilemap_destroy(map);
    add_circle(world, 2, (qd_vec2){72, 24}, (qd_vec2){70, 31}, 1);
    assert_ok(qd_world_set_blocked(world, (qd_tile){4, 1}, true, NULL));
    for (int i = 0; i < 300; i++) {
        step_world(world, 1);
        const qd_box bounds = body_with_id(world, 0).bounds;
        assert_true(bounds.min.x > 15.99 && bounds.max.x < 64.01);
        assert_true(bounds.min.y > 15.99 && bounds.max.y < 32.01);
    }
    assert_int_equal(qd_world_body_count(world), 1);
    qd_world_destroy(world);
}

static void build_and_step(qd_allocator allocator, void *user) {
    uint64_t *expected_hash = user;
    qd_tilemap *map = make_corridor();
    qd_world_def def = qd_world_def_default();
    def.map = map;
    def.allocator = allocator;
    def.record_collisions = true;
    qd_world *world;
    assert_ok_on_retry(qd_world_create(&def, &world, NULL));
    qd_tilemap_destroy(map);
    const double corners[] = {-3, -2, 3, -2, 0, 4};
    for (int i = 0; i < 60; i++) {
        const qd_body_def body = {.struct_size = sizeof body,
                                  .shape = i % 9 == 0 ? qd_shape_polygon() : qd_shape_circle(),
                                  .geometry = {i % 9 == 0 ? corners : corners + 2, i % 9 ? 1 : 6},
                                  .position = {20 + i, 24 + i % 3},
                                  .velocity = {i, 200}};
        assert_ok_on_retry(qd_world_add_body(world, &body, NULL, NULL));
    }
    assert_ok_on_retry(qd_world_step(world, NULL));
    assert_ok(qd_world_set_blocked(world, (qd_tile){2, 0}, false, NULL));
    assert_ok_on_retry(qd_world_set_broad(world, "deduplicated", NULL));
    assert_ok_on_retry(qd_world_step(world, NULL));
    *expected_hash = *expected_hash != 0 ? *expected_hash : qd_world_hash(world);
    assert_int_equal(qd_world_hash(world), *expected_hash);
    qd_world_destroy(world);
}

static void any_allocation_may_fail_and_the_result_is_the_same(void **state) {
    uint64_t hash = 0;
    build_and_step((qd_allocator){0}, &hash);
    assert_true(fail_each_allocation(build_and_step, &hash) > 50);
}

static void steady_step_allocates_nothing(void **state) {
    const char *const algorithms[] = {"quadtree", "grid", "auto"};
    for (size_t i = 0; i < QD_COUNT_OF(algorithms); i++) {
        test_heap heap = {0};
        qd_world_def def = qd_world_def_default();
        def.allocator = test_heap_allocator(&heap);
        def.broad = algorithms[i];
        qd_world *world = make_world(&def);
        add_random_bodies(world, 2800, (qd_box){{0, 0}, def.size}, 60, 3);
        step_world(world, 20);
        const size_t allocations = heap.allocations;
        step_world(world, 200);
        assert_int_equal(heap.allocations, allocations);
        assert_int_equal(qd_world_get_stats(world)->bytes, heap.bytes);
        qd_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(senseless_bodies_are_refused_with_the_cause),
        cmocka_unit_test(def_from_an_older_release_is_read_to_its_size),
        cmocka_unit_test(removed_body_is_refused_and_its_id_is_not_reused),
        cmocka_unit_test(moved_static_body_collides_where_it_now_is),
        cmocka_unit_test(collisions_name_their_bodies),
        cmocka_unit_test(painted_wall_moves_a_body_out_and_holds_it),
        cmocka_unit_test(any_allocation_may_fail_and_the_result_is_the_same),
        cmocka_unit_test(steady_step_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
