/* Polygons and polylines, through the world. */
#include "geom/turn.h"
#include "support/allocator.h"
#include "support/test.h"
#include "world/body.h"
#include "world/polylines.h"

static const double TRIANGLE[] = {-6, -4, 6, -4, 0, 8};
static const double SQUARE[] = {-5, -5, 5, -5, 5, 5, -5, 5};
static const double ROD[] = {-12, -1, 12, -1, 12, 1, -12, 1};
static const double FIVE_AND_TEN[] = {5, 10};
static const double TEN_BY_TEN[] = {10, 10};

enum {
    KIND_SQUARE,
    KIND_CIRCLE,
    KIND_BOX,
    KIND_TRIANGLE,
    KIND_ROD,
    KINDS
};

static qd_body_def body_of(uint32_t kind, qd_vec2 position, qd_vec2 velocity) {
    const qd_geometry geometries[] = {
        {SQUARE, 8}, {FIVE_AND_TEN, 1}, {TEN_BY_TEN, 2}, {TRIANGLE, 6}, {ROD, 8}};
    qd_body_def def = qd_body_def_default();
    def.shape = kind == KIND_CIRCLE ? qd_shape_circle()
                : kind == KIND_BOX  ? qd_shape_box()
                                    : qd_shape_polygon();
    def.geometry = geometries[kind];
    def.position = position;
    def.velocity = velocity;
    return def;
}

static qd_world *make_world(qd_vec2 size, qd_kernels kernels) {
    qd_world_def def = qd_world_def_default();
    def.size = size;
    def.kernels = kernels;
    qd_world *world;
    assert_ok(qd_world_create(&def, &world, NULL));
    return world;
}

static void add(qd_world *world, qd_body_def def) {
    assert_ok(qd_world_add_body(world, &def, NULL, NULL));
}

/* A straight wall in `pieces` segments. */
static void add_wall(qd_world *world, qd_vec2 from, qd_vec2 to, uint32_t pieces, double radius) {
    qd_vec2 points[201];
    for (uint32_t i = 0; i <= pieces; i++) {
        points[i] = qd_add_scaled(from, qd_sub(to, from), (double)i / pieces);
    }
    qd_polyline *polyline;
    assert_ok(qd_polyline_create(points, pieces + 1, radius, NULL, &polyline, NULL));
    assert_ok(qd_world_add_polyline(world, polyline, NULL, NULL));
}

static void run(qd_world *world, uint32_t steps) {
    for (uint32_t i = 0; i < steps; i++) {
        assert_ok(qd_world_step(world, NULL));
    }
}

static qd_body_ref find(qd_world *world, uint32_t id) {
    uint32_t item = 0;
    assert_ok(qd_world_gather(world, NULL));
    assert_true(qd_world_find_id(world, id, &item));
    return qd_world_item(world, item);
}

static qd_body_info body_with_id(qd_world *world, uint32_t id) {
    const qd_body_ref body = find(world, id);
    qd_body_info info;
    assert_true(
        qd_world_get_body(world, qd_world_entity_of(world, body.slice->first + body.row), &info));
    return info;
}

static double inertia_of(qd_world *world, uint32_t id) {
    const qd_body_ref body = find(world, id);
    return body.slice->inertia != NULL ? body.slice->inertia[body.row] : 0;
}

/* Every kind of body, on a lattice between x = 0 and 180. */
static uint32_t add_crowd(qd_world *world, double top_speed) {
    qd_random random = {9};
    const uint32_t side = 6;
    for (uint32_t i = 0; i < side * side; i++) {
        const uint32_t row = i / side;
        const qd_vec2 position = {15 + 30.0 * (i % side), 15 + 30.0 * row};
        const double speed = qd_random_between(&random, 0, top_speed);
        qd_body_def def =
            body_of(i % KINDS, position, qd_scale(qd_random_direction(&random), speed));
        def.spin = def.shape->rotates ? qd_random_between(&random, -4, 4) : 0;
        add(world, def);
    }
    return side * side;
}

static double energy_of(qd_world *world, uint32_t count) {
    double energy = 0;
    for (uint32_t id = 0; id < count; id++) {
        const qd_body_info body = body_with_id(world, id);
        energy += body.mass * qd_dot(body.velocity, body.velocity) / 2 +
                  inertia_of(world, id) * body.spin * body.spin / 2;
    }
    return energy;
}

static void energy_is_kept_with_rotation(void **state) {
    qd_world *world = make_world((qd_vec2){240, 180}, QD_KERNELS_BEST);
    const uint32_t count = add_crowd(world, 120);
    add_wall(world, (qd_vec2){190, 20}, (qd_vec2){230, 80}, 5, 2);
    qd_body_def rock = body_of(KIND_TRIANGLE, (qd_vec2){210, 130}, (qd_vec2){0, 0});
    rock.is_static = true;
    add(world, rock);
    const double energy = energy_of(world, count);
    run(world, 10000);
    assert_true(qd_world_get_stats(world)->collisions > 3000);
    assert_near(energy_of(world, count) / energy, 1, 1e-10);
    assert_near(qd_world_energy(world) / energy, 1, 1e-10);
    qd_world_destroy(world);
}

static void a_tumbling_polygon_keeps_its_energy_under_gravity(void **state) {
    qd_world_def def = qd_world_def_default();
    def.size = (qd_vec2){200, 200};
    def.gravity.y = 100;
    for (uint32_t round = 0; round < 4; round++) {
        qd_world *world;
        assert_ok(qd_world_create(&def, &world, NULL));
        qd_body_def body =
            body_of(round % 2 ? KIND_ROD : KIND_TRIANGLE, (qd_vec2){90, 170}, (qd_vec2){0, 0});
        body.spin = 1.5;
        add(world, body);
        if (round >= 2) {
            add_wall(world, (qd_vec2){0, 195}, (qd_vec2){200, 195}, 20, 1);
        }
        const double energy = qd_world_energy(world);
        const double fall = body_with_id(world, 0).mass * def.gravity.y * 20;
        run(world, 10000);
        assert_near(qd_world_energy(world), energy, 1e-6 * fall);
        qd_world_destroy(world);
    }
}

/* On a floor of many segments, it neither slows nor hops nor turns. */
static void a_resting_body_glides_over_joints(void **state) {
    qd_world_def def = qd_world_def_default();
    def.gravity.y = 100;
    for (uint32_t kind = KIND_SQUARE; kind <= KIND_BOX; kind++) {
        qd_world *world;
        assert_ok(qd_world_create(&def, &world, NULL));
        add(world, body_of(kind, (qd_vec2){20, 93}, (qd_vec2){50, 0}));
        add_wall(world, (qd_vec2){0, 100}, (qd_vec2){700, 100}, 200, 2);
        run(world, 600);
        assert_near(body_with_id(world, 0).position.x, 520, 1e-6);
        assert_near(body_with_id(world, 0).position.y, 93, 1e-6);
        assert_near(body_with_id(world, 0).angle, 0, 1e-6);
        qd_world_destroy(world);
    }
}

static void vector_width_does_not_change_the_motion(void **state) {
    uint64_t hashes[2];
    for (uint32_t i = 0; i < 2; i++) {
        qd_world *world =
            make_world((qd_vec2){180, 180}, i ? QD_KERNELS_PORTABLE : QD_KERNELS_BEST);
        add_crowd(world, 120);
        run(world, 300);
        hashes[i] = qd_world_hash(world);
        qd_world_destroy(world);
    }
    assert_true(hashes[0] == hashes[1]);
}

/* Linear in x and y, and angular about the origin, of two bodies that are at `places` and move as
 * in `motions`. */
static void momenta_of(qd_world *world, const qd_body_info places[2], const qd_body_info motions[2],
                       double momenta[3]) {
    momenta[0] = momenta[1] = momenta[2] = 0;
    for (uint32_t i = 0; i < 2; i++) {
        const qd_vec2 linear = qd_scale(motions[i].velocity, motions[i].mass);
        momenta[0] += linear.x;
        momenta[1] += linear.y;
        momenta[2] += qd_cross(places[i].position, linear) + inertia_of(world, i) * motions[i].spin;
    }
}

static void run_to_first_collision(qd_world *world) {
    for (uint32_t step = 0; qd_world_get_stats(world)->collisions == 0; step++) {
        assert_true(step < 100);
        run(world, 1);
    }
}

/* A box is held at its angle, which takes a torque from outside, so it keeps the linear kind only.
 */
static void a_collision_keeps_both_kinds_of_momentum(void **state) {
    for (uint32_t round = 0; round < 8 * KINDS; round++) {
        const uint32_t kind = round % KINDS;
        qd_world *world = make_world((qd_vec2){800, 600}, QD_KERNELS_BEST);
        qd_body_def triangle = body_of(KIND_TRIANGLE, (qd_vec2){370, 302}, (qd_vec2){50, 0});
        triangle.angle = round;
        triangle.spin = 1.5;
        add(world, triangle);
        add(world, body_of(kind, (qd_vec2){400, 300}, (qd_vec2){-10, 2}));
        double before[3];
        double after[3];
        const qd_body_info start[] = {body_with_id(world, 0), body_with_id(world, 1)};
        run_to_first_collision(world);
        const qd_body_info end[] = {body_with_id(world, 0), body_with_id(world, 1)};
        momenta_of(world, end, start, before);
        momenta_of(world, end, end, after);
        assert_true(body_with_id(world, 0).spin != triangle.spin);
        for (uint32_t i = 0; i < (kind == KIND_BOX ? 2U : 3U); i++) {
            assert_near(after[i], before[i], 1e-13 * fabs(before[i]));
        }
        qd_world_destroy(world);
    }
}

static void a_blow_on_the_end_of_a_rod_is_as_the_book_says(void **state) {
    qd_world *world = make_world((qd_vec2){800, 600}, QD_KERNELS_BEST);
    qd_body_def rod = body_of(KIND_ROD, (qd_vec2){400, 300}, (qd_vec2){0, 0});
    qd_body_def ball = body_of(KIND_CIRCLE, (qd_vec2){410, 290}, (qd_vec2){0, 50});
    rod.mass = 3;
    ball.mass = 1;
    add(world, rod);
    add(world, ball);
    run(world, 6);
    const double inertia = 3 * (24 * 24 + 2 * 2) / 12.0;
    const double impulse = 2 * 50 / (1 + 1 / 3.0 + 10 * 10 / inertia);
    assert_near(body_with_id(world, 0).spin, impulse * 10 / inertia, 1e-12);
    assert_near(body_with_id(world, 0).velocity.y, impulse / 3, 1e-12);
    assert_near(body_with_id(world, 1).velocity.y, 50 - impulse, 1e-12);
    qd_world_destroy(world);
}

static void a_square_that_lands_flat_does_not_spin(void **state) {
    for (uint32_t floor = 0; floor < 3; floor++) {
        qd_world *world = make_world((qd_vec2){100, 100}, QD_KERNELS_BEST);
        add(world, body_of(KIND_SQUARE, (qd_vec2){50, 70}, (qd_vec2){0, 47}));
        if (floor == 1) {
            add(world, body_of(KIND_BOX, (qd_vec2){50, 85}, (qd_vec2){0, 0}));
        } else if (floor == 2) {
            add_wall(world, (qd_vec2){0, 90}, (qd_vec2){100, 90}, 1, 1);
        }
        run(world, 60);
        assert_near(body_with_id(world, 0).spin, 0, 1e-12);
        assert_near(body_with_id(world, 0).velocity.y, -47, 1e-12);
        qd_world_destroy(world);
    }
}

/* Whatever lands on a floor of many segments must leave as it would from a floor of one. */
static void joints_give_no_kick(void **state) {
    qd_random random = {4};
    for (uint32_t round = 0; round < 40 * KINDS; round++) {
        const double slope = round % 2 ? 0 : qd_random_between(&random, -30, 30);
        const double speed = round % 3 ? 60 : 400;
        const qd_vec2 velocity = {speed * qd_random_between(&random, -1, 1), speed};
        qd_body_def def = body_of(round % KINDS, (qd_vec2){200, 170}, velocity);
        def.angle = def.shape->rotates && round % 4 == 0 ? round : 0;
        const double radius = qd_random_below(&random, 2);
        qd_body_info ends[2];
        for (uint32_t i = 0; i < 2; i++) {
            qd_world *world = make_world((qd_vec2){400, 400}, QD_KERNELS_BEST);
            add(world, def);
            add_wall(world, (qd_vec2){100, 200 - slope}, (qd_vec2){300, 200 + slope}, i ? 200 : 1,
                     radius);
            run_to_first_collision(world);
            ends[i] = body_with_id(world, 0);
            qd_world_destroy(world);
        }
        assert_near(ends[1].velocity.x, ends[0].velocity.x, 1e-6);
        assert_near(ends[1].velocity.y, ends[0].velocity.y, 1e-6);
        assert_near(ends[1].spin, ends[0].spin, 1e-6);
    }
}

/* On a gentle curve of short segments, the push is along the curve's normal at the point touched.
 */
static void a_curve_pushes_along_its_normal(void **state) {
    qd_random random = {6};
    for (uint32_t round = 0; round < 60 * KINDS; round++) {
        const double bend = round % 2 ? 300 : -300; /* a hill or a bowl, of this radius */
        const qd_vec2 centre = {400, 300 + bend};
        qd_vec2 points[401];
        for (uint32_t i = 0; i < QD_COUNT_OF(points); i++) {
            points[i] = qd_add_scaled(centre, qd_turn_of(QD_PI / 2 + (i - 200.0) / 1000), -bend);
        }
        qd_world_def def = qd_world_def_default();
        def.record_collisions = true;
        qd_world *world;
        qd_polyline *curve;
        assert_ok(qd_world_create(&def, &world, NULL));
        assert_ok(qd_polyline_create(points, QD_COUNT_OF(points), 0, NULL, &curve, NULL));
        assert_ok(qd_world_add_polyline(world, curve, NULL, NULL));
        qd_body_def body =
            body_of(round % KINDS, (qd_vec2){qd_random_between(&random, 380, 420), 280},
                    (qd_vec2){qd_random_between(&random, -20, 20), 50});
        body.angle = body.shape->rotates ? round : 0;
        add(world, body);
        run_to_first_collision(world);
        uint32_t count;
        const qd_collision *hit = qd_world_collisions(world, &count);
        assert_near(qd_cross(hit->normal, qd_sub(hit->point, centre)) / bend, 0, 2e-3);
        qd_world_destroy(world);
    }
}

static void nothing_passes_through_a_thin_polyline(void **state) {
    for (uint32_t round = 0; round < 4; round++) {
        qd_world *world = make_world((qd_vec2){400, 180}, QD_KERNELS_BEST);
        const uint32_t count = add_crowd(world, round % 2 ? 6000 : 200);
        add_wall(world, (qd_vec2){190, 0}, (qd_vec2){190, 180}, round / 2 ? 60 : 1, 0);
        run(world, 500);
        for (uint32_t id = 0; id < count; id++) {
            assert_true(body_with_id(world, id).position.x < 190);
        }
        qd_world_destroy(world);
    }
}

static void only_the_live_part_is_a_wall(void **state) {
    qd_world *world = make_world((qd_vec2){200, 200}, QD_KERNELS_BEST);
    add(world, body_of(KIND_CIRCLE, (qd_vec2){50, 80}, (qd_vec2){0, 60}));
    add(world, body_of(KIND_CIRCLE, (qd_vec2){150, 80}, (qd_vec2){0, 60}));
    qd_polyline *wall;
    assert_ok(qd_polyline_create((qd_vec2[]){{0, 100}, {200, 100}}, 2, 1, NULL, &wall, NULL));
    assert_ok(qd_world_add_polyline(world, wall, NULL, NULL));
    assert_int_equal(qd_world_add_polyline(world, wall, NULL, NULL), QD_ERROR_ARGUMENT);
    run(world, 1);
    assert_ok(qd_polyline_set_progress(wall, 0, 0.5, NULL));
    run(world, 40);
    assert_near(body_with_id(world, 0).velocity.y, -60, 1e-12);
    assert_near(body_with_id(world, 1).velocity.y, 60, 0);
    qd_world_destroy(world);
}

static void cycle_and_remove(qd_allocator allocator, void *user) {
    qd_world_def def = qd_world_def_default();
    def.allocator = allocator;
    qd_world *world;
    assert_ok_on_retry(qd_world_create(&def, &world, NULL));
    const qd_polyline_recipe recipe = {{{{0, 0}, {800, 600}}, 2, 1000}, 8 * def.dt};
    qd_polyline *polylines[2];
    qd_entity bodies[2];
    for (uint32_t i = 0; i < 2; i++) {
        assert_ok_on_retry(qd_spiral_polyline(&recipe.spiral, 1, &allocator, &polylines[i], NULL));
        assert_ok_on_retry(qd_polylines_add(world, polylines[i], &recipe, qd_world_next_id(world),
                                            &bodies[i], NULL));
    }
    assert_ok_on_retry(qd_world_remove_body(world, bodies[0], NULL));
    assert_true(qd_polylines_recipe_of(world, polylines[1]).cycle == recipe.cycle);
    double shortest = INFINITY;
    double longest = 0;
    for (uint32_t step = 0; step < 8; step++) {
        double start;
        double end;
        assert_ok_on_retry(qd_world_step(world, NULL));
        qd_polyline_get_progress(polylines[1], &start, &end);
        shortest = qd_min(shortest, end - start);
        longest = qd_max(longest, end - start);
    }
    assert_near(shortest, 250, 1);
    assert_near(longest, 1000, 1e-9);
    qd_world_destroy(world);
}

static void paths_cycle_and_are_freed_whichever_allocation_fails(void **state) {
    assert_true(fail_each_allocation(cycle_and_remove, NULL) > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(energy_is_kept_with_rotation),
        cmocka_unit_test(a_tumbling_polygon_keeps_its_energy_under_gravity),
        cmocka_unit_test(a_resting_body_glides_over_joints),
        cmocka_unit_test(vector_width_does_not_change_the_motion),
        cmocka_unit_test(a_collision_keeps_both_kinds_of_momentum),
        cmocka_unit_test(a_blow_on_the_end_of_a_rod_is_as_the_book_says),
        cmocka_unit_test(a_square_that_lands_flat_does_not_spin),
        cmocka_unit_test(joints_give_no_kick),
        cmocka_unit_test(a_curve_pushes_along_its_normal),
        cmocka_unit_test(nothing_passes_through_a_thin_polyline),
        cmocka_unit_test(only_the_live_part_is_a_wall),
        cmocka_unit_test(paths_cycle_and_are_freed_whichever_allocation_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
