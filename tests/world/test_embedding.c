/* What a program that embeds a world reads from it, and the mistakes that it may make. */
#include "support/maps.h"
#include "support/worlds.h"

#include <quadrille/agents.h>

static qd_entity add_triangle(qd_world *world, qd_vec2 position, double angle) {
    const double corners[] = {-3, -2, 3, -2, 0, 4};
    qd_body_def def = qd_body_def_default();
    def.shape = qd_shape_polygon();
    def.geometry = (qd_geometry){corners, QD_COUNT_OF(corners)};
    def.position = position;
    def.angle = angle;
    qd_entity body;
    assert_ok(qd_world_add_body(world, &def, &body, NULL));
    return body;
}

static qd_polyline *make_line(void) {
    qd_polyline *line;
    assert_ok(qd_polyline_create((qd_vec2[]){{10, 20}, {30, 20}}, 2, 1, NULL, &line, NULL));
    return line;
}

static void bodies_can_be_read_for_drawing(void **state) {
    qd_world *world = make_square_world(100, 1);
    const qd_entity triangle = add_triangle(world, (qd_vec2){50, 60}, QD_PI / 2);
    const qd_entity box = add_box(world, (qd_vec2){8, 2}, (qd_vec2){9, 9}, (qd_vec2){0}, STATIC);
    qd_polyline *line = make_line();
    qd_entity wall;
    assert_ok(qd_world_add_polyline(world, line, &wall, NULL));
    assert_int_equal(qd_world_body_count(world), 3);
    assert_vec2_near(qd_world_get_def(world)->size, 100, 100, 0);

    qd_body_info info;
    qd_vec2 points[QD_MAX_OUTLINE];
    assert_true(qd_world_get_body(world, triangle, &info));
    assert_true(info.shape == qd_shape_polygon() && !info.is_static);
    assert_near(info.angle, QD_PI / 2, 0);
    assert_near(info.mass, 18, 1e-12);
    assert_vec2_near(info.bounds.min, 46, 57, 1e-12);
    assert_int_equal(qd_world_body_outline(world, triangle, points), 3);
    assert_vec2_near(points[2], 46, 60, 1e-12);

    assert_true(qd_world_get_body(world, box, &info) && info.is_static);
    assert_int_equal(qd_world_body_outline(world, box, points), 4);
    assert_vec2_near(points[2], 13, 10, 0);

    assert_true(qd_world_get_body(world, wall, &info) && info.polyline == line);
    assert_vec2_near(info.bounds.max, 31, 21, 0);
    assert_int_equal(qd_world_body_outline(world, wall, points), 0);

    qd_entity own;
    assert_ok(qd_entity_create(qd_world_ecs(world), NULL, 0, &own, NULL));
    assert_ok(qd_world_remove_body(world, box, NULL));
    assert_false(qd_world_get_body(world, own, &info) || qd_world_get_body(world, box, &info));
    qd_world_destroy(world);
}

static void agent_names_its_body_and_the_map_shows_edits(void **state) {
    qd_tilemap *map = map_of_rows("..../....");
    qd_world_def def = qd_world_def_default();
    def.map = map;
    qd_world *world = make_world(&def);
    qd_tilemap_destroy(map);
    qd_agents_def agents = qd_agents_def_default();
    agents.count = 2;
    assert_ok(qd_world_set_agents(world, &agents, NULL));
    assert_ok(qd_world_set_blocked(world, (qd_tile){3, 1}, true, NULL));
    step_world(world, 9);
    assert_true(qd_tilemap_is_blocked(qd_world_get_def(world)->map, (qd_tile){3, 1}));
    for (uint32_t i = 0; i < agents.count; i++) {
        qd_agent_info agent;
        qd_body_info body;
        assert_true(qd_world_get_agent(world, i, &agent));
        assert_true(qd_world_get_body(world, agent.body, &body));
        assert_vec2_near(body.position, agent.position.x, agent.position.y, 0);
    }
    qd_world_destroy(world);
}

static void empty_world_steps_under_either_solver(void **state) {
    qd_world *world = make_square_world(100, 1);
    step_world(world, 2);
    assert_ok(qd_world_set_solver(world, QD_SOLVER_EXACT, NULL));
    step_world(world, 2);
    assert_int_equal(qd_world_get_stats(world)->steps, 4);
    qd_world_destroy(world);
}

/* The first call leaves a step half done, so the second tries the other way into a step. */
static void spoil_and_mend(qd_world *world, qd_entity body, qd_component component, double value) {
    QD_GET(qd_vec2, qd_world_ecs(world), body, component)->y = value;
    for (int attempt = 0; attempt < 2; attempt++) {
        qd_error error;
        assert_int_equal(qd_world_step(world, &error), QD_ERROR_ARGUMENT);
        assert_contains(error.message, "body 0 is at");
    }
    assert_ok(qd_world_move_body(world, body, (qd_vec2){400, 300}, (qd_vec2){500, 1}, NULL));
    step_world(world, 1);
}

static void motion_that_is_not_finite_is_refused_until_mended(void **state) {
    const double values[] = {NAN, -NAN, INFINITY, -INFINITY};
    for (uint32_t setting = 0; setting < 16; setting++) {
        qd_world_def def = qd_world_def_default();
        def.broad = qd_broad_algorithm_name(setting % 9);
        def.boundary = setting & 1 ? QD_BOUNDARY_PERIODIC : QD_BOUNDARY_WALLS;
        def.gravity.y = setting & 2;
        def.kernels = setting & 4 ? QD_KERNELS_PORTABLE : QD_KERNELS_BEST;
        qd_world *world = make_world(&def);
        const qd_entity body = add_circle(world, 2, (qd_vec2){400, 300}, (qd_vec2){500, 1}, 1);
        add_random_bodies(world, 100, (qd_box){{50, 50}, {350, 550}}, 9, setting);
        if (setting & 8) {
            add_box(world, (qd_vec2){9, 9}, (qd_vec2){700, 9}, (qd_vec2){0}, STATIC);
        }
        for (size_t i = 0; i < QD_COUNT_OF(values); i++) {
            spoil_and_mend(world, body, qd_world_components(world)->position, values[i]);
            spoil_and_mend(world, body, qd_world_components(world)->velocity, values[i]);
        }
        assert_true(isfinite(qd_world_energy(world)));
        qd_world_destroy(world);
    }
}

static void worlds_own_components_cannot_be_given_or_taken(void **state) {
    qd_world *world = make_square_world(100, 1);
    qd_ecs *ecs = qd_world_ecs(world);
    const qd_entity triangle = add_triangle(world, (qd_vec2){50, 50}, 0);
    const qd_entity ball = add_circle(world, 1, (qd_vec2){9, 9}, (qd_vec2){0}, 1);
    const qd_component spin = qd_component_find(ecs, "qd_spin");
    qd_error error;
    qd_entity own;
    assert_int_equal(qd_entity_remove(ecs, triangle, spin, &error), QD_ERROR_ARGUMENT);
    assert_contains(error.message, "\"qd_spin\" is one of the world's own");
    assert_int_equal(qd_entity_destroy(ecs, ball, NULL), QD_ERROR_ARGUMENT);
    assert_int_equal(qd_entity_add(ecs, ball, spin, NULL), QD_ERROR_ARGUMENT);
    assert_int_equal(qd_entity_create(ecs, &spin, 1, &own, NULL), QD_ERROR_ARGUMENT);
    assert_int_equal(
        qd_entity_set_list(ecs, triangle, qd_component_find(ecs, "qd_geometry"), NULL, 0, NULL),
        QD_ERROR_ARGUMENT);
    step_world(world, 1);
    qd_world_destroy(world);
}

static void polyline_has_one_owner(void **state) {
    qd_world *first = make_square_world(100, 1);
    qd_world *second = make_square_world(100, 1);
    qd_polyline *line = make_line();
    assert_ok(qd_world_add_polyline(first, line, NULL, NULL));
    assert_int_equal(qd_world_add_polyline(second, line, NULL, NULL), QD_ERROR_ARGUMENT);
    qd_world_destroy(first);
    qd_world_destroy(second);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the table's signature
static qd_status refuse_silently(double *values, uint32_t count, qd_error *error) {
    return QD_ERROR_ARGUMENT;
}

static void shape_that_refuses_without_a_reason_gets_one(void **state) {
    qd_world *world = make_square_world(100, 1);
    qd_shape shape = *qd_shape_circle();
    shape.prepare = refuse_silently;
    qd_body_def def = qd_body_def_default();
    def.shape = &shape;
    def.geometry = (qd_geometry){(double[]){1}, 1};
    qd_error error = {0};
    assert_int_equal(qd_world_add_body(world, &def, NULL, &error), QD_ERROR_ARGUMENT);
    assert_int_equal(error.status, QD_ERROR_ARGUMENT);
    assert_contains(error.message, "make no circle");
    qd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_can_be_read_for_drawing),
        cmocka_unit_test(agent_names_its_body_and_the_map_shows_edits),
        cmocka_unit_test(empty_world_steps_under_either_solver),
        cmocka_unit_test(motion_that_is_not_finite_is_refused_until_mended),
        cmocka_unit_test(worlds_own_components_cannot_be_given_or_taken),
        cmocka_unit_test(polyline_has_one_owner),
        cmocka_unit_test(shape_that_refuses_without_a_reason_gets_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
