/* The inner loops for circles, boxes and polygons give the same bits as the general code. */
#include "base/random.h"
#include "geom/turn.h"
#include "support/worlds.h"

enum {
    BODIES = 600,
    TAGS = 5, /* make tables of too few rows for any fast path to matter */
    STEPS = 40
};

typedef struct setting {
    qd_boundary boundary;
    double area_per_body, speed;
    bool has_wall;
    double margin; /* the bodies start this far from the origin, where floats are coarse */
} setting;

static qd_world *make_gas(setting wanted, qd_world_def def) {
    const double side = sqrt(BODIES * wanted.area_per_body);
    def.size = (qd_vec2){wanted.margin + side, wanted.margin + side};
    def.boundary = wanted.boundary;
    qd_world *world = make_world(&def);
    add_random_bodies(world, BODIES, (qd_box){{wanted.margin, wanted.margin}, def.size},
                      wanted.speed, 3);
    const qd_vec2 middle = {wanted.margin + side / 2, wanted.margin + side / 2};
    add_circle(world, 2, middle, (qd_vec2){0, -0.0}, 1);
    add_circle(world, 2, middle, (qd_vec2){-0.0, 200}, 3);
    if (wanted.has_wall) {
        add_box(world, (qd_vec2){side / 3, 2}, middle, (qd_vec2){0}, STATIC);
    }
    return world;
}

static void scatter_over_tables(qd_world *world) {
    for (uint32_t bit = 0; bit < TAGS; bit++) {
        static const char *const names[TAGS] = {"a", "b", "c", "d", "e"};
        qd_component_def def = qd_component_def_default();
        def.name = names[bit];
        qd_component tag;
        assert_ok(qd_component_register(world->ecs, &def, &tag, NULL));
        for (uint32_t id = 0; id < BODIES; id++) {
            uint32_t item = 0;
            assert_ok(qd_world_gather(world, NULL));
            assert_true(qd_world_find_id(world, id, &item));
            if ((id >> bit & 1) != 0) {
                assert_ok(qd_entity_add(world->ecs, qd_world_entity_of(world, item), tag, NULL));
            }
        }
    }
}

static void fast_and_general_code_agree(void **state) {
    static const setting settings[] = {
        {QD_BOUNDARY_WALLS, 160, 60, false, 0},     {QD_BOUNDARY_WALLS, 50, 300, false, 0},
        {QD_BOUNDARY_WALLS, 160, 300, true, 0},     {QD_BOUNDARY_WALLS, 100, 60, false, 1e6},
        {QD_BOUNDARY_PERIODIC, 100, 100, false, 0}, {QD_BOUNDARY_PERIODIC, 100, 300, true, 0}};
    for (size_t i = 0; i < QD_COUNT_OF(settings); i++) {
        qd_world_def def = qd_world_def_default();
        def.record_collisions = true;
        qd_world *general = make_gas(settings[i], def);
        scatter_over_tables(general);
        step_world(general, STEPS);
        assert_true(general->progress.collisions > BODIES / 2);
        for (def.kernels = QD_KERNELS_BEST; def.kernels <= QD_KERNELS_PORTABLE; def.kernels++) {
            def.record_collisions = false;
            qd_world *fast = make_gas(settings[i], def);
            step_world(fast, STEPS);
            assert_int_equal(qd_world_hash(fast), qd_world_hash(general));
            assert_int_equal(fast->progress.collisions, general->progress.collisions);
            assert_int_equal(fast->progress.wall_collisions, general->progress.wall_collisions);
            assert_near(fast->progress.virial, general->progress.virial, 0);
            qd_world_destroy(fast);
        }
        qd_world_destroy(general);
    }
}

/* Up to ten corners, on an ellipse. Every fifth is a square that starts edge to edge with the next.
 */
static uint64_t hash_of_polygons(const qd_shape *shape, qd_world_def def, double scale) {
    def.size = (qd_vec2){240 * scale, 240 * scale};
    qd_world *world = make_world(&def);
    qd_random random = {7};
    for (uint32_t i = 0; i < 400; i++) {
        const bool is_square = i % 20 < 4;
        const uint32_t corners = is_square ? 4 : 3 + qd_random_below(&random, 8);
        const qd_vec2 radii = {qd_random_between(&random, 1, 9), qd_random_between(&random, 4, 9)};
        double values[20] = {-6, -6, 6, -6, 6, 6, -6, 6};
        for (size_t j = 0; j < corners; j++) {
            const qd_vec2 round = qd_multiply(qd_turn_of(2 * QD_PI * (double)j / corners), radii);
            values[2 * j] = (is_square ? values[2 * j] : round.x) * scale;
            values[2 * j + 1] = (is_square ? values[2 * j + 1] : round.y) * scale;
        }
        const uint32_t row = i / 20;
        qd_body_def body = qd_body_def_default();
        body.shape = shape;
        body.geometry = (qd_geometry){values, 2 * corners};
        body.position = qd_scale((qd_vec2){10 + i % 20 * 12 % 220, 10 + row * 11}, scale);
        body.velocity = qd_scale(qd_random_direction(&random), is_square ? 0 : 60 * scale);
        body.spin = is_square ? 0 : qd_random_between(&random, -4, 4);
        body.mass = 1;
        assert_ok(qd_world_add_body(world, &body, NULL, NULL));
    }
    step_world(world, 20);
    assert_true(world->progress.collisions > 400);
    const uint64_t hash = world->progress.collisions;
    uint64_t sum = 0;
    for (uint32_t item = 0; item < world->bodies.count; item++) {
        const qd_body_ref body = qd_bodies_at(&world->bodies, item);
        sum += qd_mix_vec2(qd_mix_vec2(hash, body.slice->position[body.row]),
                           body.slice->velocity[body.row]);
    }
    qd_world_destroy(world);
    return sum;
}

/* A copy of the polygon's table is a shape of the user's own, which only the general code takes. */
static void sifting_polygons_keeps_the_same_contacts(void **state) {
    qd_shape copy = *qd_shape_polygon();
    copy.name = "copy";
    static const double scales[] = {1, 1e-9, 1e12};
    for (size_t i = 0; i < 2 * QD_COUNT_OF(scales); i++) {
        qd_world_def def = qd_world_def_default();
        def.boundary = i % 2 == 0 ? QD_BOUNDARY_WALLS : QD_BOUNDARY_PERIODIC;
        const uint64_t expected = hash_of_polygons(&copy, def, scales[i / 2]);
        for (def.kernels = QD_KERNELS_BEST; def.kernels <= QD_KERNELS_PORTABLE; def.kernels++) {
            assert_int_equal(hash_of_polygons(qd_shape_polygon(), def, scales[i / 2]), expected);
        }
    }
}

static void lanes_share_a_gas_without_changing_it(void **state) {
    qd_pool *pool;
    assert_ok(qd_pool_create(3, NULL, &pool, NULL));
    uint64_t hashes[2];
    for (size_t i = 0; i < QD_COUNT_OF(hashes); i++) {
        qd_world_def def = qd_world_def_default();
        def.size = (qd_vec2){1500, 1500};
        def.broad = "auto";
        def.jobs = i == 0 ? (qd_jobs){0} : qd_pool_jobs(pool);
        qd_world *world = make_world(&def);
        add_random_bodies(world, 14000, (qd_box){{0, 0}, def.size}, 60, 5);
        step_world(world, 12);
        hashes[i] = qd_world_hash(world);
        qd_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
    qd_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fast_and_general_code_agree),
        cmocka_unit_test(sifting_polygons_keeps_the_same_contacts),
        cmocka_unit_test(lanes_share_a_gas_without_changing_it),
    };
    keep_for_thread_sanitizer("lanes_*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
