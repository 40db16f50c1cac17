/* Reading a world through its public header, against what was put in and against brute force. */
#include "base/random.h"
#include "geom/box.h"
#include "support/test.h"

#include <quadrille/measure.h>
#include <quadrille/world.h>

enum {
    BODIES = 90,
    SIDE = 200
};

static const double TRIANGLE[] = {-3, -2, 3, -2, 0, 4};

static qd_world *make_world(qd_boundary boundary) {
    qd_world_def def = qd_world_def_default();
    def.size = (qd_vec2){SIDE, SIDE};
    def.boundary = boundary;
    qd_world *world;
    assert_ok(qd_world_create(&def, &world, NULL));
    return world;
}

/* Circles, boxes and triangles in turn, of which every seventh is static. */
static qd_world *make_mix(qd_entity entities[BODIES]) {
    qd_world *world = make_world(QD_BOUNDARY_WALLS);
    const qd_shape *const shapes[] = {qd_shape_circle(), qd_shape_box(), qd_shape_polygon()};
    qd_random random = {5};
    for (uint32_t id = 0; id < BODIES; id++) {
        const double sizes[] = {qd_random_between(&random, 3, 6), 5};
        qd_body_def def = qd_body_def_default();
        def.shape = shapes[id % 3];
        def.geometry = id % 3 == 2 ? (qd_geometry){TRIANGLE, 6} : (qd_geometry){sizes, 1 + id % 3};
        def.position.x = qd_random_between(&random, 10, SIDE - 10);
        def.position.y = qd_random_between(&random, 10, SIDE - 10);
        def.velocity = qd_scale(qd_random_direction(&random), 60);
        def.spin = def.shape->rotates ? 2 : 0;
        def.mass = 1 + id;
        def.is_static = id % 7 == 0;
        assert_int_equal(qd_world_next_id(world), id);
        assert_ok(qd_world_add_body(world, &def, &entities[id], NULL));
    }
    return world;
}

static void slices_hold_every_body_once(void **state) {
    qd_entity entities[BODIES];
    qd_world *world = make_mix(entities);
    assert_ok(qd_world_step(world, NULL));
    assert_ok(qd_world_remove_body(world, entities[BODIES - 1], NULL));
    assert_ok(qd_world_gather(world, NULL));
    uint32_t item = 0;
    uint32_t found;
    for (uint32_t i = 0; qd_world_slice(world, i) != NULL; i++) {
        const qd_body_slice *slice = qd_world_slice(world, i);
        assert_int_equal(slice->first, item);
        for (uint32_t row = 0; row < slice->count; row++, item++) {
            const uint32_t id = slice->id[row];
            qd_body_info info;
            assert_true(qd_world_get_body(world, entities[id], &info));
            assert_true(slice->mass[row] == 1 + id && slice->position[row].x == info.position.x);
            assert_int_equal(slice->role, id % 7 == 0 ? QD_ROLE_STATIC : QD_ROLE_FREE);
            assert_ptr_equal(qd_world_shape(world, slice->shape[row]), info.shape);
            assert_true(qd_world_item(world, item).slice == slice);
            assert_int_equal(qd_world_item(world, item).row, row);
            assert_int_equal(qd_world_entity_of(world, item).index, entities[id].index);
            assert_true(qd_world_find_id(world, id, &found) && found == item);
        }
    }
    assert_int_equal(item, BODIES - 1);
    assert_int_equal(qd_world_item_count(world), item);
    assert_false(qd_world_find_id(world, BODIES - 1, &found));
    assert_null(qd_world_shape(world, QD_MAX_SHAPES));
    uint32_t order[BODIES];
    assert_ok(qd_world_order_by_id(world, order, NULL));
    for (uint32_t id = 0; id < item; id++) {
        assert_int_equal(qd_world_id_of(world, order[id]), id);
    }
    qd_world_destroy(world);
}

static void defs_read_back_make_the_same_bodies(void **state) {
    qd_entity entities[BODIES];
    qd_world *world = make_mix(entities);
    qd_world *copy = make_world(QD_BOUNDARY_WALLS);
    assert_ok(qd_world_step(world, NULL));
    double sizes[2];
    qd_body_def def = qd_body_def_default();
    for (uint32_t id = 0; id < BODIES; id++) {
        assert_true(qd_world_get_body_def(world, entities[id], &def, sizes));
        assert_ok(qd_world_add_body(copy, &def, NULL, NULL));
    }
    assert_ok(qd_world_step(world, NULL));
    assert_ok(qd_world_step(copy, NULL));
    assert_int_equal(qd_world_hash(copy), qd_world_hash(world));
    assert_false(qd_world_get_body_def(world, (qd_entity){0}, &def, sizes));

    /* A shorter struct is not written past its end. */
    def = (qd_body_def){.struct_size = offsetof(qd_body_def, mass), .mass = -1};
    assert_true(qd_world_get_body_def(world, entities[1], &def, sizes));
    assert_true(def.shape == qd_shape_box() && def.mass == -1);
    assert_int_equal(qd_world_measure(world, NULL, &(qd_measurements){0}, NULL), QD_ERROR_ARGUMENT);
    qd_world_destroy(copy);
    qd_world_destroy(world);
}

static uint64_t overlaps_in(const qd_world *world) {
    uint64_t count = 0;
    for (uint32_t a = 0; a < qd_world_item_count(world); a++) {
        for (uint32_t b = 0; b < a; b++) {
            count += qd_world_item(world, a).slice->role != QD_ROLE_STATIC &&
                     qd_box_overlaps(qd_world_item_box(world, a), qd_world_item_box(world, b));
        }
    }
    return count;
}

static qd_status check_pairs(void *answer, qd_world *world, qd_error *error) {
    assert_true(overlaps_in(world) > 0);
    assert_int_equal(qd_broad_get_stats(qd_world_broad(world))->pairs, overlaps_in(world));
    return *(qd_status *)answer;
}

static void the_hook_sees_the_pairs_and_can_halt_a_step(void **state) {
    qd_entity entities[BODIES];
    qd_world *plain = make_mix(entities);
    qd_world *world = make_mix(entities);
    qd_status answer = QD_INTERRUPTED;
    qd_world_set_step_hook(world, check_pairs, &answer);
    assert_int_equal(qd_world_step(world, NULL), QD_INTERRUPTED);
    assert_true(qd_world_is_mid_step(world));
    answer = QD_OK;
    for (int step = 0; step < 3; step++) {
        assert_ok(qd_world_step(world, NULL));
        assert_ok(qd_world_build_broad(world, NULL));
        assert_ok(qd_world_step(plain, NULL));
    }
    assert_false(qd_world_is_mid_step(world));
    assert_int_equal(qd_world_hash(world), qd_world_hash(plain));
    assert_string_equal(qd_phase_name(QD_PHASE_PAIRS), "pairs");
    assert_null(qd_phase_name(QD_PHASE_COUNT));
    assert_true(qd_world_phase_ms(world, QD_PHASE_COUNT) == 0);
    qd_world_destroy(plain);
    qd_world_destroy(world);
}

static qd_entity add_disk(qd_world *world, double radius, qd_vec2 position) {
    qd_body_def def = qd_body_def_default();
    def.shape = qd_shape_circle();
    def.geometry = (qd_geometry){&radius, 1};
    def.position = position;
    qd_entity body;
    assert_ok(qd_world_add_body(world, &def, &body, NULL));
    return body;
}

static bool note_item(void *found, uint32_t item) {
    *(uint32_t *)found = item;
    return true;
}

static void the_broad_phase_can_be_built_between_steps(void **state) {
    qd_world *world = make_world(QD_BOUNDARY_WALLS);
    const qd_entity body = add_disk(world, 2, (qd_vec2){20, 20});
    assert_ok(qd_world_step(world, NULL));
    assert_ok(qd_world_move_body(world, body, (qd_vec2){90, 90}, (qd_vec2){0, 0}, NULL));
    assert_ok(qd_world_build_broad(world, NULL));
    uint32_t found = UINT32_MAX;
    qd_broad_query_box(qd_world_broad(world), (qd_box){{89, 89}, {91, 91}}, note_item, &found);
    assert_int_equal(found, 0);
    qd_world_destroy(world);
}

static int64_t picked(const qd_world *world, double x, double y, double reach) {
    uint32_t item;
    return qd_world_pick(world, (qd_vec2){x, y}, reach, &item)
               ? (int64_t)qd_world_id_of(world, item)
               : -1;
}

static void picking_takes_the_nearest_then_the_smallest(void **state) {
    qd_world *world = make_world(QD_BOUNDARY_PERIODIC);
    add_disk(world, 20, (qd_vec2){100, 100});
    add_disk(world, 2, (qd_vec2){105, 100});
    add_disk(world, 5, (qd_vec2){1, 50});
    assert_ok(qd_world_gather(world, NULL));
    assert_int_equal(picked(world, 105, 101, 0), 1);
    assert_int_equal(picked(world, 109, 100, 5), 0);
    assert_int_equal(picked(world, 119, 119, 5), -1); /* in its box, 6.9 from the circle */
    assert_int_equal(picked(world, 119, 119, 7), 0);
    assert_int_equal(picked(world, SIDE - 1, 50, 0), 2);
    assert_int_equal(picked(world, NAN, 50, 10), -1);
    qd_world_destroy(world);
}

static void overlap_is_measured_across_a_periodic_edge(void **state) {
    qd_world *world = make_world(QD_BOUNDARY_PERIODIC);
    add_disk(world, 4, (qd_vec2){1, 50});
    add_disk(world, 3, (qd_vec2){SIDE - 2, 54});
    add_disk(world, 3, (qd_vec2){7, 56});
    assert_ok(qd_world_gather(world, NULL));
    assert_near(qd_world_overlap_depth(world, 0, 1), 4 + 3 - 5, 1e-12);
    assert_near(qd_world_overlap_depth(world, 0, 2), 0, 0);
    qd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slices_hold_every_body_once),
        cmocka_unit_test(defs_read_back_make_the_same_bodies),
        cmocka_unit_test(the_hook_sees_the_pairs_and_can_halt_a_step),
        cmocka_unit_test(the_broad_phase_can_be_built_between_steps),
        cmocka_unit_test(picking_takes_the_nearest_then_the_smallest),
        cmocka_unit_test(overlap_is_measured_across_a_periodic_edge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
