/* The quadtree, the grid and auto, straight through their tables, on layouts chosen to break them:
 * brute force's answers, in bounded work and memory, from every instruction set and lane count. */
#include "base/os/cpu.h"
#include "base/random.h"
#include "base/sort.h"
#include "broad/kernels/kernels.h"
#include "broad/registry.h"
#include "support/allocator.h"
#include "support/test.h"

#include <string.h>

static const qd_algorithm *const ALGORITHMS[] = {&qd_algorithm_quadtree, &qd_algorithm_grid,
                                                 &qd_algorithm_auto};

typedef enum layout {
    UNIFORM,
    LATTICE,
    MIXED_SIZES,
    STACKED_LINES,
    FAR_OUTLIERS,
    SPARSE_CLUSTERS,
    DENSE_SPECK,
    POINTS,
    FAR_FROM_ORIGIN,
    LONG_THIN, /* from here on, most tests find a pair or nearly */
    PILES,
    LAYOUT_COUNT
} layout;

enum {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    MOST_BOXES = 4200, /* just enough for two lanes */
#else
    MOST_BOXES = 40000,
#endif
    SETTLING_BUILDS = 130
};

static qd_box32 boxes[MOST_BOXES];

static qd_box box_in(layout kind, uint32_t i, uint32_t count, qd_random *random) {
    const double side = 12 * sqrt(count);
    qd_vec2 at = {qd_random_between(random, -side, 0), qd_random_between(random, 0, side)};
    qd_vec2 half = {qd_random_between(random, 2, 4), qd_random_between(random, 2, 4)};
    qd_random cluster = {i % 7};
    switch (kind) {
    case LATTICE:
        return qd_box_around((qd_vec2){8 * floor(at.x / 8), 8 * floor(at.y / 8)}, (qd_vec2){4, 4});
    case MIXED_SIZES:
        return qd_box_around(at, qd_scale(half, i % 500 == 0 ? 100 : 0.1));
    case STACKED_LINES:
        return qd_box_around((qd_vec2){0, at.y}, (qd_vec2){side, 0.001});
    case FAR_OUTLIERS:
        at = i == 1 ? (qd_vec2){1e23, 1e23} : i == 2 ? (qd_vec2){-1e300, 0} : at;
        return qd_box_around(at, i == 3 ? (qd_vec2){1e30, 1e30} : half);
    case SPARSE_CLUSTERS:
        at = qd_add(qd_scale(at, 0.4), qd_scale(qd_random_direction(&cluster), 1e7));
        return qd_box_around(at, half);
    case DENSE_SPECK:
        return i % 5 == 0 ? qd_box_around(qd_scale(at, 1e-6), qd_scale(half, 1e-6))
                          : qd_box_around(at, half);
    case POINTS:
        return qd_box_of_point((qd_vec2){floor(at.x / 8), floor(at.y / 8)});
    case FAR_FROM_ORIGIN:
        return qd_box_around(qd_add(at, (qd_vec2){1e8, -1e8}), half);
    case LONG_THIN:
        return qd_box_around(at, i % 2 == 0 ? (qd_vec2){50, 0.5} : (qd_vec2){0.5, 50});
    case PILES:
        return qd_box_around((qd_vec2){i % 3 * 100.0, 0}, i % 3 == 0 ? (qd_vec2){0, 0} : half);
    default:
        return qd_box_around(at, half);
    }
}

static qd_build_input lay_out(layout kind, uint32_t count) {
    qd_random random = {count};
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = qd_box_round(box_in(kind, i, count, &random));
    }
    return (qd_build_input){.boxes = boxes, .count = count};
}

/* Of a set in which order does not matter, but a missing or repeated member does. */
typedef struct digest {
    uint64_t count, sum;
} digest;

static void digest_pair(digest *set, uint32_t a, uint32_t b) {
    set->count++;
    set->sum += qd_mix(qd_pack(qd_min_u32(a, b), qd_max_u32(a, b)));
}

static void assert_same_set(digest a, digest b) {
    assert_int_equal(a.count, b.count);
    assert_int_equal(a.sum, b.sum);
}

static bool digest_batch(qd_sink *sink) {
    for (uint32_t i = 0; i < sink->count; i++) {
        digest_pair(sink->owner, sink->pairs[i].a, sink->pairs[i].b);
    }
    sink->count = 0;
    return true;
}

static bool digest_item(void *user, uint32_t item) {
    digest_pair(user, item, item);
    return true;
}

static digest brute_force(uint32_t count) {
    digest pairs = {0};
    for (uint32_t a = 0; a < count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            if (qd_box32_overlaps(boxes[a], boxes[b])) {
                digest_pair(&pairs, a, b);
            }
        }
    }
    return pairs;
}

typedef struct subject {
    const qd_algorithm *algorithm;
    void *self;
    qd_memory memory;
    uint64_t tests;
} subject;

static void subject_open(subject *made, const qd_algorithm *algorithm, qd_algorithm_setup setup) {
    setup.memory = &made->memory;
    setup.kernels = qd_cpu_kernels(setup.kernels);
    for (uint32_t i = 0; i < algorithm->info.parameter_count; i++) {
        setup.parameters[i] =
            setup.parameters[i] > 0 ? setup.parameters[i] : algorithm->info.parameters[i].usual;
    }
    made->algorithm = algorithm;
    made->self = qd_algorithm_create(algorithm, &setup);
}

static void subject_close(subject *open) {
    qd_algorithm_destroy(open->algorithm, open->self);
    assert_int_equal(atomic_load(&open->memory.bytes), 0);
}

static digest find_pairs(subject *open, qd_build_input input, const qd_observer *observer) {
    assert_ok(open->algorithm->build(open->self, &input));
    digest found = {0};
    qd_sink sink = {.flush = digest_batch, .owner = &found, .observer = observer};
    for (uint32_t part = 0; part < open->algorithm->part_count(open->self); part++) {
        assert_true(open->algorithm->pairs(open->self, part, &sink));
    }
    digest_batch(&sink);
    open->tests = sink.tests;
    return found;
}

static void check_queries(const subject *open, uint32_t count) {
    for (uint32_t i = 0; i < 12; i++) {
        const qd_box32 some = boxes[i * 37 % count];
        const qd_box32 corner = {some.max_x, some.max_y, some.max_x, some.max_y};
        const qd_box32 box = i % 3 == 0 ? corner : qd_box32_union(some, boxes[i % 3 == 1 ? i : 0]);
        digest found = {0};
        digest expected = {0};
        assert_true(
            open->algorithm->query(open->self, &(qd_box_query){box, digest_item, &found, NULL}));
        for (uint32_t item = 0; item < count; item++) {
            if (qd_box32_overlaps(box, boxes[item])) {
                digest_item(&expected, item);
            }
        }
        assert_same_set(found, expected);
    }
}

static void every_instruction_set_agrees_with_brute_force(void **state) {
    (void)state;
    static const uint32_t counts[] = {1, 2, 17, 130, 1500};
    static const double first_parameters[] = {0, 1, 5000};
    for (uint32_t run = 0; run < LAYOUT_COUNT * QD_COUNT_OF(counts); run++) {
        const qd_build_input input = lay_out(run % LAYOUT_COUNT, counts[run / LAYOUT_COUNT]);
        const digest expected = brute_force(input.count);
        for (uint32_t choice = 0; choice < 3 * QD_COUNT_OF(ALGORITHMS); choice++) {
            uint64_t tests = 0;
            for (qd_kernels kernels = QD_KERNELS_PORTABLE; kernels <= QD_KERNELS_AVX512;
                 kernels++) {
                subject open = {0};
                subject_open(&open, ALGORITHMS[choice / 3],
                             (qd_algorithm_setup){.kernels = kernels,
                                                  .parameters = {first_parameters[choice % 3]}});
                assert_same_set(find_pairs(&open, input, NULL), expected);
                assert_true(kernels == QD_KERNELS_PORTABLE || open.tests == tests);
                tests = open.tests;
                check_queries(&open, input.count);
                subject_close(&open);
            }
        }
    }
}

/* Most drift a little. Some jump, swell or trade numbers, and in one build all jump. */
static void disturb(uint32_t count, uint32_t build, qd_random *random) {
    for (uint32_t i = 0; i < count; i++) {
        const double reach = build == 5 || qd_random_below(random, 200) == 0 ? 300 : 1;
        const qd_vec2 shift = qd_scale(qd_random_direction(random), reach);
        const qd_box box = qd_box_shifted(qd_box32_widen(boxes[i]), shift);
        boxes[i] = qd_box_round(qd_box_grown(box, qd_random_below(random, 2000) == 0 ? 40 : 0));
    }
    const qd_box32 first = boxes[build];
    boxes[build] = boxes[count - 1 - build];
    boxes[count - 1 - build] = first;
}

/* The portable grid sorts afresh each time, and the others start from their last order. */
static void a_grid_that_keeps_its_order_agrees_on_any_lanes(void **state) {
    (void)state;
    const uint32_t count = 4199;
    qd_pool *pool;
    assert_ok(qd_pool_create(2, NULL, &pool, NULL));
    for (layout kind = 0; kind < PILES; kind++) {
        const qd_build_input input = lay_out(kind, count);
        subject grids[3] = {0};
        for (uint32_t i = 0; i < QD_COUNT_OF(grids); i++) {
            const qd_jobs jobs = (i + kind) % 2 == 0 ? (qd_jobs){0} : qd_pool_jobs(pool);
            subject_open(&grids[i], &qd_algorithm_grid,
                         (qd_algorithm_setup){.jobs = jobs, .kernels = QD_KERNELS_PORTABLE + i});
        }
        qd_random random = {kind};
        for (uint32_t build = 0; build < 7; build++) {
            const digest expected = find_pairs(&grids[0], input, NULL);
            for (uint32_t i = 1; i < QD_COUNT_OF(grids); i++) {
                assert_same_set(find_pairs(&grids[i], input, NULL), expected);
                assert_int_equal(grids[i].tests, grids[0].tests);
            }
            check_queries(&grids[1 + build % 2], count);
            disturb(count, build, &random);
        }
        for (uint32_t i = 0; i < QD_COUNT_OF(grids); i++) {
            subject_close(&grids[i]);
        }
    }
    qd_pool_destroy(pool);
}

static void large_layouts_take_bounded_work_and_memory_on_any_lanes(void **state) {
    (void)state;
    qd_pool *pool;
    assert_ok(qd_pool_create(5, NULL, &pool, NULL));
    for (layout kind = 0; kind < PILES; kind++) {
        const qd_build_input input = lay_out(kind, MOST_BOXES);
        digest first = {0};
        for (uint32_t choice = 0; choice < 2 * QD_COUNT_OF(ALGORITHMS); choice++) {
            subject open = {0};
            const qd_jobs jobs = choice % 2 == 0 ? (qd_jobs){0} : qd_pool_jobs(pool);
            subject_open(&open, ALGORITHMS[choice / 2], (qd_algorithm_setup){.jobs = jobs});
            const digest found = find_pairs(&open, input, NULL);
            first = choice == 0 ? found : first;
            assert_same_set(found, first);
            assert_in_range(open.tests, found.count, 100 * (uint64_t)MOST_BOXES + 50 * found.count);
            assert_in_range(atomic_load(&open.memory.bytes), 1, 80 * MOST_BOXES + 65536);
            check_queries(&open, input.count);
            subject_close(&open);
        }
    }
    qd_pool_destroy(pool);
}

/* One of a few values at any scale, so that edges often coincide. */
static float odd_edge(qd_random *random, uint32_t scales) {
    static const float SCALES[] = {1, 1e-3F, 1e6F, 1e-44F, 1e35F, 1e-25F, 1e18F};
    const float step = (float)qd_random_below(random, 41) - 20;
    return (qd_random_below(random, 2) != 0 ? -step : step) *
           SCALES[qd_random_below(random, scales)];
}

static void one_instance_follows_any_sequence_of_odd_boxes(void **state) {
    (void)state;
    for (uint32_t run = 0; run < 2 * QD_COUNT_OF(ALGORITHMS); run++) {
        subject open = {0};
        subject_open(&open, ALGORITHMS[run / 2], (qd_algorithm_setup){.parameters = {run % 2 * 3}});
        qd_random random = {run};
        for (uint32_t build = 0; build < 60; build++) {
            const uint32_t count = 12 + qd_random_below(&random, 600);
            const uint32_t scales = 1 + qd_random_below(&random, 7);
            for (uint32_t i = 0; i < count; i++) {
                const qd_box32 point = {odd_edge(&random, scales), odd_edge(&random, scales), 0, 0};
                const float size = build % 3 == 0 ? 0 : fabsf(odd_edge(&random, scales)) / 8;
                boxes[i] = (qd_box32){point.min_x, point.min_y, point.min_x + size,
                                      point.min_y + (build % 2 == 0 ? size : 0)};
            }
            assert_same_set(
                find_pairs(&open, (qd_build_input){.boxes = boxes, .count = count}, NULL),
                brute_force(count));
            check_queries(&open, count);
        }
        subject_close(&open);
    }
}

typedef struct watch {
    uint64_t tests;
    uint32_t entered;
    digest overlapping;
    bool housed[MOST_BOXES];
} watch;

static void watch_entered(void *user, const qd_cell32 *cell) {
    (void)cell;
    ((watch *)user)->entered++;
}

static void watch_tested(void *user, uint32_t item, const uint32_t *others, uint32_t count) {
    watch *seen = user;
    seen->tests += count;
    for (uint32_t i = 0; i < count; i++) {
        seen->overlapping.count += qd_box32_overlaps(boxes[item], boxes[others[i]]);
    }
}

static bool watch_cell(void *user, const qd_cell32 *cell) {
    for (uint32_t i = 0; i < cell->load; i++) {
        assert_true(qd_box32_overlaps(cell->box, boxes[cell->items[i]]));
        ((watch *)user)->housed[cell->items[i]] = true;
    }
    return true;
}

static void observers_and_cells_show_the_real_work(void **state) {
    (void)state;
    for (uint32_t run = 0; run < LAYOUT_COUNT * QD_COUNT_OF(ALGORITHMS); run++) {
        const qd_build_input input = lay_out(run % LAYOUT_COUNT, 900);
        subject open = {0};
        subject_open(&open, ALGORITHMS[run / LAYOUT_COUNT], (qd_algorithm_setup){0});
        watch seen = {0};
        const digest found =
            find_pairs(&open, input, &(qd_observer){watch_entered, watch_tested, &seen});
        assert_int_equal(seen.tests, open.tests);
        assert_true(seen.entered > 0 && seen.overlapping.count >= found.count);
        open.algorithm->cells(open.self, QD_EVERYWHERE, watch_cell, &seen);
        assert_null(memchr(seen.housed, false, input.count));
        subject_close(&open);
    }
}

static void rebuilding_moving_boxes_allocates_nothing(void **state) {
    (void)state;
    for (uint32_t i = 0; i < QD_COUNT_OF(ALGORITHMS); i++) {
        const qd_build_input input = lay_out(UNIFORM, 3000);
        subject open = {0};
        subject_open(&open, ALGORITHMS[i], (qd_algorithm_setup){0});
        find_pairs(&open, input, NULL);
        const size_t allocations = atomic_load(&open.memory.allocations);
        qd_random random = {1};
        for (uint32_t step = 0; step < 100; step++) {
            for (uint32_t item = 0; item < input.count; item++) {
                boxes[item] = qd_box_round(box_in(UNIFORM, item, input.count, &random));
            }
            find_pairs(&open, input, NULL);
        }
        assert_int_equal(atomic_load(&open.memory.allocations), allocations);
        subject_close(&open);
    }
}

/* Builds the same boxes many times, and says what the algorithm then made of them. */
static qd_summary settle_on(subject *open, qd_build_input input) {
    const digest expected = brute_force(input.count);
    for (uint32_t build = 0; build < SETTLING_BUILDS; build++) {
        assert_ok(open->algorithm->build(open->self, &input));
    }
    assert_same_set(find_pairs(open, input, NULL), expected);
    qd_summary summary = qd_summary_default();
    open->algorithm->summarise(open->self, &summary);
    return summary;
}

static void auto_picks_again_as_the_boxes_change(void **state) {
    (void)state;
    subject open = {0};
    subject_open(&open, &qd_algorithm_auto, (qd_algorithm_setup){0});
    assert_string_equal(settle_on(&open, lay_out(UNIFORM, 100)).chosen->name, "quadtree");
    const qd_summary grid = settle_on(&open, lay_out(UNIFORM, 3000));
    assert_true(grid.chosen == &qd_algorithm_grid.info && isfinite(grid.cell_size));

    /* A column of specks is all in one slice of one cell. */
    const qd_build_input input = lay_out(UNIFORM, 4000);
    for (uint32_t i = 0; i < input.count; i += 3) {
        boxes[i] = (qd_box32){0, (float)i * 1e-3F, 1e-4F, (float)i * 1e-3F};
    }
    assert_string_equal(settle_on(&open, input).chosen->name, "quadtree");
    assert_string_equal(settle_on(&open, lay_out(UNIFORM, 4000)).chosen->name, "grid");
    assert_string_equal(settle_on(&open, lay_out(PILES, 1000)).chosen->name, "grid");
    subject_close(&open);
}

static void build_with_scarce_memory(qd_allocator allocator, void *user) {
    subject open = {.memory.allocator = allocator};
    subject_open(&open, ALGORITHMS[*(const uint32_t *)user], (qd_algorithm_setup){0});
    if (open.self == NULL) {
        return;
    }
    for (uint32_t count = 50; count < 2000; count *= 30) {
        const qd_build_input input = lay_out(UNIFORM, count);
        assert_ok_on_retry(open.algorithm->build(open.self, &input));
        check_queries(&open, count);
    }
    subject_close(&open);
}

static void a_failed_build_can_be_tried_again(void **state) {
    (void)state;
    for (uint32_t i = 0; i < QD_COUNT_OF(ALGORITHMS); i++) {
        assert_true(fail_each_allocation(build_with_scarce_memory, &i) > 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_agrees_with_brute_force),
        cmocka_unit_test(large_layouts_take_bounded_work_and_memory_on_any_lanes),
        cmocka_unit_test(a_grid_that_keeps_its_order_agrees_on_any_lanes),
        cmocka_unit_test(one_instance_follows_any_sequence_of_odd_boxes),
        cmocka_unit_test(observers_and_cells_show_the_real_work),
        cmocka_unit_test(rebuilding_moving_boxes_allocates_nothing),
        cmocka_unit_test(auto_picks_again_as_the_boxes_change),
        cmocka_unit_test(a_failed_build_can_be_tried_again),
    };
    keep_for_thread_sanitizer("*lanes");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
