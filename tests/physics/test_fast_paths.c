/* The inner loops for circles and boxes give the same bits as the general code. */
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
        cmocka_unit_test(lanes_share_a_gas_without_changing_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
