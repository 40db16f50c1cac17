/* The stepped solver keeps energy under gravity, in stacks and piles. */
#include "base/random.h"
#include "geom/turn.h"
#include "support/worlds.h"

static const qd_vec2 AT_REST = {0, 0};

/* How far the change in energy since `start` would lift all the free bodies. */
static double lift_since(qd_world *world, double start) {
    double mass = 0;
    assert_ok(qd_world_gather(world, NULL));
    for (uint32_t item = world->bodies.static_count; item < world->bodies.count; item++) {
        mass += body_at(world, item).mass;
    }
    return (qd_world_energy(world) - start) / (mass * qd_length(world->def.gravity));
}

static void a_stack_at_rest_gains_nothing(void **state) {
    const double mass_ratios[] = {1, 0.5, 2};
    for (size_t variant = 0; variant < 2 * QD_COUNT_OF(mass_ratios); variant++) {
        const bool has_floor = variant % 2 == 1;
        qd_world_def def = qd_world_def_default();
        def.size = (qd_vec2){100, has_floor ? 420 : 400};
        def.gravity.y = 980;
        qd_world *world = make_world(&def);
        double mass = 256;
        for (int i = 0; i < 10; i++) {
            add_box(world, (qd_vec2){16, 16}, (qd_vec2){50, 392 - 16 * i}, AT_REST, mass);
            mass *= mass_ratios[variant / 2];
        }
        if (has_floor) {
            add_box(world, (qd_vec2){100, 20}, (qd_vec2){50, 410}, AT_REST, STATIC);
        }
        const double energy = qd_world_energy(world);
        step_world(world, 600);
        assert_near(lift_since(world, energy), 0, 1e-9);
        qd_world_destroy(world);
    }
}

/* A circle, a box or a regular polygon, up to 8 across. */
static void add_any_body(qd_world *world, qd_random *random, uint32_t kinds, qd_vec2 position,
                         double mass) {
    const double radius = qd_random_between(random, 2.5, 4);
    const uint32_t kind = qd_random_below(random, kinds);
    if (kind == 0) {
        add_circle(world, radius, position, AT_REST, mass);
    } else if (kind == 1) {
        add_box(world, (qd_vec2){2 * radius, 8}, position, AT_REST, mass);
    } else {
        qd_vec2 corners[6];
        const uint32_t sides = 3 + qd_random_below(random, 4);
        for (uint32_t i = 0; i < sides; i++) {
            corners[i] = qd_scale(qd_turn_of(2 * QD_PI * i / sides), radius);
        }
        qd_body_def def = qd_body_def_default();
        def.shape = qd_shape_polygon();
        def.geometry = (qd_geometry){(const double *)corners, 2 * sides};
        def.position = position;
        def.angle = qd_random_between(random, -3, 3);
        def.spin = qd_random_between(random, -2, 2);
        def.mass = mass;
        assert_ok(qd_world_add_body(world, &def, NULL, NULL));
    }
}

/* Rows of bodies at rest just above the world's edge, or above a floor of tiles and a peg. */
static qd_world *make_pile(uint64_t seed, qd_world_def def) {
    qd_random random = {qd_mix(seed)};
    const bool has_floor = seed % 2 == 1;
    const double pull = qd_random_between(&random, 50, 1000);
    def.gravity = (qd_vec2){seed % 4 < 2 ? 0 : qd_random_between(&random, -pull, pull), pull};
    def.size = (qd_vec2){48, has_floor ? 130 : 120};
    qd_world *world = make_world(&def);
    const uint32_t count = 12 + qd_random_below(&random, 36);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = i / 5;
        const qd_vec2 position = {4.5 + 8.1 * (i % 5), 115.9 - 8.1 * row};
        const double mass = seed % 5 < 2 ? 1 : (double)(1U << qd_random_below(&random, 7));
        add_any_body(world, &random, 1 + (uint32_t)(seed % 3), position, mass);
    }
    if (has_floor) {
        for (int tile = 0; tile < 4; tile++) {
            add_box(world, (qd_vec2){12, 10}, (qd_vec2){6 + 12 * tile, 125}, AT_REST, STATIC);
        }
        add_circle(world, 5, (qd_vec2){48, 120}, AT_REST, STATIC);
    }
    return world;
}

static void random_piles_keep_their_energy(void **state) {
    for (uint64_t seed = 0; seed < 36; seed++) {
        qd_world *world = make_pile(seed, qd_world_def_default());
        const double energy = qd_world_energy(world);
        step_world(world, 400);
        assert_true(world->progress.free_collisions > 400);
        assert_near(lift_since(world, energy), 0, 1e-9);
        qd_world_destroy(world);
    }
}

static void a_polygon_rocking_on_the_edge_gains_nothing(void **state) {
    for (int i = 1; i <= 8; i++) {
        qd_world_def def = qd_world_def_default();
        def.gravity.y = 980;
        qd_world *world = make_world(&def);
        qd_body_def square = qd_body_def_default();
        square.shape = qd_shape_polygon();
        square.geometry = (qd_geometry){(const double[]){-8, -8, 8, -8, 8, 8, -8, 8}, 8};
        square.position = (qd_vec2){400, 592};
        square.spin = 0.4 * i;
        assert_ok(qd_world_add_body(world, &square, NULL, NULL));
        const double energy = qd_world_energy(world);
        step_world(world, 1000);
        assert_near(lift_since(world, energy), 0, 1e-9);
        qd_world_destroy(world);
    }
}

/* Recording turns the fast path off. A push that is taken back must leave no record. */
static void a_pile_is_the_same_however_it_is_solved(void **state) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        qd_world_def def = qd_world_def_default();
        qd_world *fast = make_pile(seed, def);
        def.record_collisions = true;
        def.broad = "sweep";
        qd_world *general = make_pile(seed, def);
        uint64_t recorded = 0;
        for (int step = 0; step < 200; step++) {
            step_world(fast, 1);
            step_world(general, 1);
            recorded += general->collisions.count;
        }
        assert_int_equal(qd_world_hash(fast), qd_world_hash(general));
        assert_int_equal(recorded, fast->progress.collisions + fast->progress.wall_collisions);
        qd_world_destroy(fast);
        qd_world_destroy(general);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stack_at_rest_gains_nothing),
        cmocka_unit_test(random_piles_keep_their_energy),
        cmocka_unit_test(a_polygon_rocking_on_the_edge_gains_nothing),
        cmocka_unit_test(a_pile_is_the_same_however_it_is_solved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
