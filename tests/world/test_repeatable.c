/* One state hash, whatever finds the pairs and however the work is divided or interrupted. */
#include "broad/registry.h"
#include "support/worlds.h"

typedef struct outcome {
    uint64_t hash;
    uint64_t collisions;
    uint64_t events; /* a digest of the recorded collisions, in order */
    double virial;
} outcome;

/* Dense enough for long islands, with static bodies in it, and some bodies fast. */
static qd_world *make_crowd(qd_world_def def, uint32_t count) {
    const double side = sqrt(count * 90.0);
    def.size = (qd_vec2){side, side};
    def.gravity.y = 20;
    def.record_collisions = true;
    qd_world *world = make_world(&def);
    add_random_bodies(world, count, (qd_box){{0, 0}, def.size}, 150, 7);
    for (int i = 1; i < 8; i++) {
        add_box(world, (qd_vec2){side / 3, 2}, (qd_vec2){side * i / 8, side * i / 8}, (qd_vec2){0},
                STATIC);
    }
    return world;
}

static outcome run_and_destroy(qd_world *world, uint32_t steps) {
    outcome result = {0};
    for (uint32_t step = 0; step < steps; step++) {
        step_world(world, 1);
        uint32_t count;
        const qd_collision *collisions = qd_world_collisions(world, &count);
        for (uint32_t i = 0; i < count; i++) {
            result.events = qd_mix_vec2(result.events + collisions[i].a.index, collisions[i].point);
        }
    }
    result.hash = qd_world_hash(world);
    result.collisions = qd_world_get_stats(world)->collisions;
    result.virial = world->progress.virial;
    qd_world_destroy(world);
    return result;
}

static void assert_same(outcome a, outcome b) {
    assert_true(a.collisions > 100);
    assert_memory_equal(&a, &b, sizeof a);
}

static void every_broad_phase_gives_one_result(void **state) {
    for (int periodic = 0; periodic < 2; periodic++) {
        qd_world_def def = qd_world_def_default();
        def.boundary = periodic ? QD_BOUNDARY_PERIODIC : QD_BOUNDARY_WALLS;
        const outcome first = run_and_destroy(make_crowd(def, 300), 30);
        for (uint32_t i = 1; i < qd_spec_count(NULL); i++) {
            def.broad = qd_broad_algorithm_name(i);
            assert_same(first, run_and_destroy(make_crowd(def, 300), 30));
        }
    }
}

static void run_backward(void *user, qd_task_fn *task, void *context, uint32_t count) {
    while (count > 0) {
        task(context, --count);
    }
}

static void threads_and_vector_widths_give_one_result(void **state) {
    enum {
        BODIES = 17000,
        STEPS = 3
    };
    qd_world_def def = qd_world_def_default();
    def.kernels = QD_KERNELS_PORTABLE;
    const outcome first = run_and_destroy(make_crowd(def, BODIES), STEPS);

    def.kernels = QD_KERNELS_AVX2;
    def.jobs = (qd_jobs){run_backward, NULL, 7};
    assert_same(first, run_and_destroy(make_crowd(def, BODIES), STEPS));

    qd_pool *pool;
    assert_ok(qd_pool_create(3, NULL, &pool, NULL));
    def.kernels = QD_KERNELS_BEST;
    def.broad = "auto";
    def.jobs = qd_pool_jobs(pool);
    assert_same(first, run_and_destroy(make_crowd(def, BODIES), STEPS));
    qd_pool_destroy(pool);
}

static void row_order_does_not_matter(void **state) {
    const qd_world_def def = qd_world_def_default();
    qd_world *shuffled = make_crowd(def, 400);
    qd_component_def tag_def = qd_component_def_default();
    tag_def.name = "chosen";
    qd_component tag;
    assert_ok(qd_component_register(qd_world_ecs(shuffled), &tag_def, &tag, NULL));
    for (uint32_t id = 0; id < 407; id += 3) {
        uint32_t item = 0;
        assert_ok(qd_world_gather(shuffled, NULL));
        assert_true(qd_world_find_id(shuffled, id, &item));
        assert_ok(qd_entity_add(shuffled->ecs, qd_world_entity_of(shuffled, item), tag, NULL));
    }
    assert_same(run_and_destroy(make_crowd(def, 400), 30), run_and_destroy(shuffled, 30));
}

static bool is_set(void *flag) {
    return *(const bool *)flag;
}

static void abandoned_step_is_finished_by_another_broad_phase(void **state) {
    bool stop = false;
    qd_world_def def = qd_world_def_default();
    const outcome plain = run_and_destroy(make_crowd(def, 2500), 4);
    def.broad = "exhaustive";
    def.interrupt = (qd_interrupt){is_set, &stop};
    qd_world *world = make_crowd(def, 2500);
    stop = true;
    assert_int_equal(qd_world_step(world, NULL), QD_INTERRUPTED);
    assert_int_equal(qd_world_step(world, NULL), QD_INTERRUPTED);
    assert_int_equal(qd_world_get_stats(world)->steps, 0);
    stop = false;
    assert_ok(qd_world_set_broad(world, "quadtree", NULL));
    const outcome resumed = run_and_destroy(world, 4);
    assert_int_equal(resumed.hash, plain.hash);
    assert_int_equal(resumed.collisions, plain.collisions);
}

static void hash_sees_the_last_bit(void **state) {
    qd_world *world = make_square_world(100, 1);
    const qd_entity body = add_circle(world, 1, (qd_vec2){5, 5}, (qd_vec2){1, 1}, 1);
    const uint64_t before = qd_world_hash(world);
    assert_ok(
        qd_world_move_body(world, body, (qd_vec2){5, 5}, (qd_vec2){1, nextafter(1, 2)}, NULL));
    assert_int_not_equal(qd_world_hash(world), before);
    qd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_broad_phase_gives_one_result),
        cmocka_unit_test(threads_and_vector_widths_give_one_result),
        cmocka_unit_test(row_order_does_not_matter),
        cmocka_unit_test(abandoned_step_is_finished_by_another_broad_phase),
        cmocka_unit_test(hash_sees_the_last_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
