/* Every algorithm against plain loops: known cases, then random ones. */
#include "boxes.h"

#include "broad/packed.h"
#include "support/allocator.h"

#include <quadrille/inspect.h>

/* Returns the most tests that any algorithm but the two brute-force ones made. */
static uint64_t expect_pairs(const qd_box *boxes, uint32_t count, uint64_t pairs) {
    assert_int_equal(true_pairs(boxes, count).count, pairs);
    uint64_t most = 0;
    FOR_EACH_ALGORITHM(algorithm) {
        qd_broad *broad = broad_of(spec_of(algorithm, 4, QD_CACHE_AUTO).text, NULL);
        assert_same_tally(found_pairs(filled(broad, boxes, count)), true_pairs(boxes, count));
        const qd_broad_stats *stats = qd_broad_get_stats(broad);
        assert_int_equal(stats->pairs, pairs);
        if (!qd_registry_algorithm(algorithm)->info.is_quadratic && stats->tests > most) {
            most = stats->tests;
        }
        qd_broad_destroy(broad);
    }
    return most;
}

static void small_known_cases(void **state) {
    (void)state;
    expect_pairs(NULL, 0, 0);
    expect_pairs((qd_box[]){box_at(1, 1, 1, 1)}, 1, 0);
    expect_pairs((qd_box[]){box_at(-900, -900, 9, 9), box_at(-895, -895, 9, 9)}, 2, 1);
    expect_pairs((qd_box[]){box_at(10, 10, 5, 5), box_at(15, 15, 15, 15)}, 2, 1);
    expect_pairs((qd_box[]){box_at(0, 0, 16777216, 1), box_at(16777217, 0, 1, 1)}, 2, 0);
    expect_pairs((qd_box[]){box_at(0, 4, 10, 2), box_at(4, 0, 2, 10)}, 2, 1);
    expect_pairs((qd_box[]){{{-DBL_MAX, -DBL_MAX}, {DBL_MAX, DBL_MAX}}, box_at(DBL_MAX, 0, 0, 0)},
                 2, 1);
}

static bool note_depth(void *user, const qd_cell *region) {
    uint32_t *deepest = user;
    *deepest = qd_max_u32(*deepest, region->depth);
    return true;
}

static void boxes_on_one_spot(void **state) {
    (void)state;
    qd_box boxes[100];
    for (uint32_t i = 0; i < 100; i++) {
        boxes[i] = box_at(50, 50, 700, 500);
    }
    assert_true(expect_pairs(boxes, 100, 4950) <= 4950 * 3 / 2);
    for (uint32_t i = 0; i < 5; i++) {
        boxes[i] = box_at(3, 7, 0, 0);
    }
    expect_pairs(boxes, 5, 10);
    FOR_EACH_ALGORITHM(algorithm) {
        qd_broad *broad =
            filled(broad_of(spec_of(algorithm, 4, QD_CACHE_AUTO).text, NULL), boxes, 5);
        uint32_t deepest = 0;
        qd_broad_cells(broad, QD_BOX_EVERYWHERE, note_depth, &deepest);
        assert_true(deepest <= 32);
        qd_broad_destroy(broad);
    }
}

static uint64_t tests_on(const char *algorithm, const qd_box *boxes, uint32_t count) {
    qd_broad *broad = filled(broad_of(algorithm, NULL), boxes, count);
    assert_same_tally(found_pairs(broad), true_pairs(boxes, count));
    const uint64_t tests = qd_broad_get_stats(broad)->tests;
    qd_broad_destroy(broad);
    return tests;
}

static void distance_from_zero_costs_nothing(void **state) {
    (void)state;
    enum {
        COUNT = 1200
    };
    qd_box *near = random_boxes(1, LAYOUT_EVEN, COUNT);
    qd_box *far = random_boxes(1, LAYOUT_FAR, COUNT);
    near[COUNT] = box_at(1e23, 1e23, 5, 5);
    FOR_EACH_ALGORITHM(algorithm) {
        const char *name = qd_broad_algorithm_name(algorithm);
        const uint64_t usual = tests_on(name, near, COUNT);
        assert_in_range(tests_on(name, near, COUNT + 1), 1, usual * 5 / 4 + 2 * (uint64_t)COUNT);
        assert_in_range(tests_on(name, far, COUNT), 1, usual * 5 / 4 + 2 * (uint64_t)COUNT);
    }
    free(near);
    free(far);
}

static void bad_boxes_are_refused_by_index(void **state) {
    (void)state;
    const qd_box bad[] = {box_at(NAN, 0, 1, 1), box_at(0, 0, 1, INFINITY), box_at(0, 0, -1, 1)};
    qd_broad *broad = broad_of(NULL, NULL);
    for (size_t i = 0; i < QD_COUNT_OF(bad); i++) {
        const qd_box boxes[] = {box_at(0, 0, 2, 2), box_at(1, 1, 2, 2), bad[i]};
        qd_error error;
        assert_int_equal(qd_broad_build(broad, boxes, 3, qd_bounds_in_array, &error),
                         QD_ERROR_ARGUMENT);
        assert_contains(error.message, "box 2,");
        assert_int_equal(found_pairs(broad).count, 0);
        assert_int_equal(found_pairs(filled(broad, boxes, 2)).count, 1);
    }
    qd_broad_destroy(broad);
}

static void check_query(const qd_broad *broad, const qd_box *boxes, uint32_t count, qd_box area) {
    tally expected = {0};
    tally found = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (qd_box_overlaps(boxes[i], area)) {
            tally_item(&expected, i);
        }
    }
    qd_broad_query_box(broad, area, tally_item, &found);
    assert_same_tally(found, expected);
}

static void points_on_cuts_and_edges_are_found_once(void **state) {
    (void)state;
    qd_box boxes[26] = {box_at(0, 100, 25, 0)};
    for (uint32_t i = 0; i < 25; i++) {
        boxes[i + 1] = box_at(i % 5 * 25, floor(i / 5.0) * 25, 0, 0);
    }
    FOR_EACH_ALGORITHM(algorithm) {
        qd_broad *broad =
            filled(broad_of(spec_of(algorithm, 1, QD_CACHE_AUTO).text, NULL), boxes, 26);
        for (uint32_t i = 0; i < 26; i++) {
            check_query(broad, boxes, 26, boxes[i]);
            check_query(broad, boxes, 26, qd_box_grown(boxes[i], 25));
        }
        check_query(broad, boxes, 26, box_at(10, 100, 5, 5));
        check_query(broad, boxes, 26, QD_BOX_EVERYWHERE);
        qd_broad_destroy(broad);
    }
}

/* One broad phase goes through every layout, so that what it kept from the last is wrong. */
static void random_frames_match_plain_loops(void **state) {
    (void)state;
    static const double leaves[] = {0, 1, 7};
    static const qd_kernels kernels[] = {QD_KERNELS_BEST, QD_KERNELS_PORTABLE, QD_KERNELS_AVX2};
    qd_random random = {5};
    FOR_EACH_ALGORITHM(algorithm) {
        for (size_t variant = 0; variant < QD_COUNT_OF(leaves); variant++) {
            const qd_spec_text spec = spec_of(algorithm, leaves[variant], QD_CACHE_AUTO);
            qd_broad_def def = qd_broad_def_default();
            def.algorithm = spec.text;
            def.kernels = kernels[variant];
            qd_broad *broad;
            assert_ok(qd_broad_create(&def, &broad, NULL));
            for (layout kind = 0; kind < LAYOUT_COUNT; kind++) {
                const uint32_t count = 1 + qd_random_below(&random, variant == 0 ? 700 : 250);
                qd_box *boxes = random_boxes(qd_random_bits(&random), kind, count);
                for (uint32_t frame = 0; frame < 2; frame++) {
                    assert_same_tally(found_pairs(filled(broad, boxes, count)),
                                      true_pairs(boxes, count));
                    for (uint32_t i = 0; i < count; i += 9) {
                        check_query(broad, boxes, count, random_box(&random, kind, count));
                    }
                    for (uint32_t i = 0; i < count; i += 2) {
                        boxes[i] = qd_box_shifted(boxes[i], (qd_vec2){1, i % 3 - 1.0});
                    }
                }
                free(boxes);
            }
            qd_broad_destroy(broad);
        }
    }
}

static bool tally_candidates(void *user, uint32_t lane, const qd_pair *pairs, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        tally_add((tally *)user + lane, pairs[i].a, pairs[i].b);
    }
    return true;
}

static void threads_find_the_same_pairs(void **state) {
    (void)state;
    enum {
        COUNT = 6500,
        LANES = 3
    };
    qd_pool *pool;
    assert_ok(qd_pool_create(LANES, NULL, &pool, NULL));
    qd_box *boxes = random_boxes(2, LAYOUT_LATTICE, COUNT);
    const tally expected = true_pairs(boxes, COUNT);
    FOR_EACH_ALGORITHM(algorithm) {
        const uint32_t count = qd_registry_algorithm(algorithm)->info.is_quadratic ? 800 : COUNT;
        qd_broad_def def = qd_broad_def_default();
        def.algorithm = qd_broad_algorithm_name(algorithm);
        def.jobs = qd_pool_jobs(pool);
        qd_broad *broad;
        assert_ok(qd_broad_create(&def, &broad, NULL));
        tally lanes[LANES] = {{0}};
        assert_ok(qd_broad_candidates(filled(broad, boxes, count), tally_candidates, lanes, NULL));
        const tally sum = {lanes[0].count + lanes[1].count + lanes[2].count,
                           lanes[0].sum + lanes[1].sum + lanes[2].sum};
        assert_same_tally(sum, count == COUNT ? expected : true_pairs(boxes, count));
        assert_same_tally(found_pairs(broad), sum);
        qd_broad_destroy(broad);
    }
    free(boxes);
    qd_pool_destroy(pool);
}

static bool stop_at_once(void *user, const qd_pair *pairs, uint32_t count) {
    (void)pairs;
    (void)count;
    ++*(uint32_t *)user;
    return false;
}

static bool is_raised(void *user) {
    return *(const bool *)user;
}

static void work_can_be_stopped(void **state) {
    (void)state;
    enum {
        COUNT = 3000
    };
    qd_box *boxes = random_boxes(3, LAYOUT_EVEN, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        boxes[i].min = (qd_vec2){0, 0};
    }
    FOR_EACH_ALGORITHM(algorithm) {
        bool raised = false;
        qd_broad_def def = qd_broad_def_default();
        def.algorithm = qd_broad_algorithm_name(algorithm);
        def.interrupt = (qd_interrupt){is_raised, &raised};
        qd_broad *broad;
        assert_ok(qd_broad_create(&def, &broad, NULL));
        uint32_t calls = 0;
        assert_ok(qd_broad_pairs(filled(broad, boxes, COUNT), stop_at_once, &calls, NULL));
        assert_int_equal(calls, 1);
        raised = true;
        assert_int_equal(qd_broad_pairs(broad, stop_at_once, &calls, NULL), QD_INTERRUPTED);
        assert_true(qd_broad_get_stats(broad)->tests < COUNT * COUNT / 20);
        raised = false;
        assert_int_equal(found_pairs(filled(broad, boxes, 50)).count, 50 * 49 / 2);
        qd_broad_destroy(broad);
    }
    free(boxes);
}

static void use_with_scarce_memory(qd_allocator allocator, void *user) {
    enum {
        COUNT = 60
    };
    qd_broad_def def = qd_broad_def_default();
    def.algorithm = user;
    def.allocator = allocator;
    qd_broad *broad;
    assert_ok_on_retry(qd_broad_create(&def, &broad, NULL));
    qd_box *boxes = random_boxes(4, LAYOUT_EVEN, COUNT);
    for (uint32_t frame = 0; frame < 5; frame++) {
        const uint32_t count = frame == 0 ? COUNT / 2 : COUNT;
        boxes[frame].max.x += 30;
        assert_ok_on_retry(qd_broad_build(broad, boxes, count, qd_bounds_in_array, NULL));
        assert_same_tally(found_pairs(broad), true_pairs(boxes, count));
    }
    free(boxes);
    qd_broad_destroy(broad);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    FOR_EACH_ALGORITHM(algorithm) {
        qd_spec_text spec = spec_of(algorithm, 12, QD_CACHE_ON);
        assert_true(fail_each_allocation(use_with_scarce_memory, spec.text) > 5);
    }
}

static void specs_read_back_and_mistakes_are_named(void **state) {
    (void)state;
    qd_spec spec;
    assert_ok(qd_spec_parse(" QuadTree : depth = 5, leaf=1e1,cache=off", NULL, &spec, NULL));
    assert_string_equal(qd_spec_format(&spec).text, "quadtree:leaf=10,depth=5,cache=off");
    static const char *const mistakes[][2] = {
        {"quadtre", "did you mean \"quadtree\""},     {"", "the choices are quadtree"},
        {"bvh:laef=3", "did you mean \"leaf\""},      {"bvh:leaf", "leaf=VALUE"},
        {"bvh:leaf=2.5", "a whole number from 1"},    {"grid:cell=nan", "must be a number"},
        {"sweep:cell=3", "not a parameter of sweep"}, {"grid:cache=yes", "auto, off, on"}};
    for (size_t i = 0; i < QD_COUNT_OF(mistakes); i++) {
        qd_error error;
        assert_int_equal(qd_spec_parse(mistakes[i][0], NULL, &spec, &error), QD_ERROR_ARGUMENT);
        assert_contains(error.message, mistakes[i][1]);
    }
    assert_null(qd_broad_algorithm_name(qd_spec_count(NULL)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_known_cases),
        cmocka_unit_test(boxes_on_one_spot),
        cmocka_unit_test(distance_from_zero_costs_nothing),
        cmocka_unit_test(bad_boxes_are_refused_by_index),
        cmocka_unit_test(points_on_cuts_and_edges_are_found_once),
        cmocka_unit_test(random_frames_match_plain_loops),
        cmocka_unit_test(threads_find_the_same_pairs),
        cmocka_unit_test(work_can_be_stopped),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(specs_read_back_and_mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
