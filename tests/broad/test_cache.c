/* The stationary cache and periodic space, under every algorithm. */
#include "boxes.h"

#include "broad/packed.h"

#include <quadrille/inspect.h>

enum {
    COUNT = 400
};

static void move_some(qd_random *random, qd_box *boxes, layout kind, uint32_t first,
                      uint32_t moves) {
    for (uint32_t i = 0; i < moves; i++) {
        boxes[first + qd_random_below(random, COUNT - first)] = random_box(random, kind, COUNT);
    }
}

static void noticed_boxes_keep_the_right_pairs(void **state) {
    (void)state;
    qd_random random = {1};
    FOR_EACH_ALGORITHM(algorithm) {
        for (layout kind = algorithm % 2; kind < LAYOUT_COUNT; kind += 2) {
            qd_broad *broad = broad_of(spec_of(algorithm, 9, QD_CACHE_ON).text, NULL);
            qd_box *boxes = random_boxes(algorithm, kind, COUNT);
            uint32_t most_cached = 0;
            for (uint32_t frame = 0; frame < 9; frame++) {
                const uint32_t count = COUNT - qd_random_below(&random, 30);
                move_some(&random, boxes, kind, 0, frame == 5 ? COUNT : 20);
                assert_same_tally(found_pairs(filled(broad, boxes, count)),
                                  true_pairs(boxes, count));
                most_cached = qd_max_u32(most_cached, qd_broad_cached_count(broad));
            }
            assert_true(most_cached > COUNT / 2);
            free(boxes);
            qd_broad_destroy(broad);
        }
    }
}

/* Returns in how many of the last ten frames the cache was on. */
static uint32_t frames_cached(const char *algorithm, qd_box *boxes, uint32_t first,
                              uint32_t moves) {
    qd_random random = {2};
    qd_broad *broad = broad_of(algorithm, NULL);
    uint32_t frames = 0;
    for (uint32_t frame = 0; frame < 70; frame++) {
        move_some(&random, boxes, LAYOUT_EVEN, first, moves);
        frames += qd_broad_cached_count(filled(broad, boxes, COUNT)) > 0 && frame >= 60;
    }
    assert_same_tally(found_pairs(broad), true_pairs(boxes, COUNT));
    qd_broad_destroy(broad);
    return frames;
}

static void the_cache_is_on_only_where_it_pays(void **state) {
    (void)state;
    qd_box *boxes = random_boxes(1, LAYOUT_EVEN, COUNT);
    assert_int_equal(frames_cached("quadtree", boxes, COUNT * 9 / 10, COUNT), 10);
    assert_int_equal(frames_cached("quadtree:cache=off", boxes, COUNT * 9 / 10, COUNT), 0);
    assert_int_equal(frames_cached("quadtree", boxes, COUNT / 10, 4 * COUNT), 0);
    /* Most boxes rest in each frame, but never the same ones for long. */
    assert_int_equal(frames_cached("quadtree", boxes, 0, COUNT / 5), 0);
    for (uint32_t i = 0; i < COUNT; i++) {
        boxes[i] = box_at(0, 0, 1, 1);
    }
    assert_int_equal(frames_cached("quadtree", boxes, 0, 0), 0); /* too many pairs to keep */
    free(boxes);
}

static void a_steady_frame_is_spared_tests_and_allocations(void **state) {
    (void)state;
    qd_box *boxes = random_boxes(1, LAYOUT_EVEN, COUNT);
    FOR_EACH_ALGORITHM(algorithm) {
        qd_broad *broad = broad_of(qd_broad_algorithm_name(algorithm), NULL);
        qd_broad_stats stats[20];
        for (uint32_t frame = 0; frame < 20; frame++) {
            for (uint32_t i = 0; i < COUNT / 20; i++) {
                boxes[i] = qd_box_shifted(boxes[i], (qd_vec2){frame % 2 == 0 ? 1 : -1, 0});
            }
            found_pairs(filled(broad, boxes, COUNT));
            stats[frame] = *qd_broad_get_stats(broad);
        }
        assert_true(stats[19].tests * 3 < stats[0].tests);
        assert_int_equal(stats[19].allocations, stats[15].allocations);
        qd_broad_destroy(broad);
    }
    free(boxes);
}

static bool meet_in_period(qd_box a, qd_box b, qd_vec2 period) {
    for (int row = -1; row <= 1; row++) {
        for (int column = -1; column <= 1; column++) {
            if (qd_box_overlaps(a,
                                qd_box_shifted(b, (qd_vec2){column * period.x, row * period.y}))) {
                return true;
            }
        }
    }
    return false;
}

static void check_packed(qd_broad *broad, const qd_packed_boxes *packed) {
    const qd_box *boxes = packed->items;
    assert_ok(qd_broad_build_packed(broad, packed, NULL));
    tally expected = {0};
    for (uint32_t b = packed->static_count; b < packed->count; b++) {
        for (uint32_t a = 0; a < b; a++) {
            if (meet_in_period(boxes[a], boxes[b], packed->period)) {
                tally_add(&expected, a, b);
            }
        }
    }
    assert_same_tally(found_pairs(broad), expected);
    qd_verdict verdict;
    assert_ok(qd_broad_verify(broad, &verdict, NULL));
    assert_true(verdict.is_right);
    assert_int_equal(verdict.true_pairs, expected.count);

    const qd_box corner = box_at(-3, -3, 7, 7);
    tally found = expected = (tally){0};
    for (uint32_t i = 0; i < packed->count; i++) {
        if (meet_in_period(boxes[i], corner, packed->period)) {
            tally_item(&expected, i);
        }
    }
    qd_broad_query_box(broad, corner, tally_item, &found);
    assert_same_tally(found, expected);
}

/* In sixteenths, so that shifting is exact, and many touch across the edge. */
static qd_box box_in_period(qd_random *random, qd_vec2 period) {
    const qd_vec2 centre = {qd_random_below(random, (uint32_t)period.x + 1),
                            qd_random_below(random, (uint32_t)period.y + 1)};
    const double reach = qd_random_below(random, 20) == 0 ? 140 : 24;
    return qd_box_around(centre, (qd_vec2){qd_random_below(random, (uint32_t)reach / 8) / 2.0,
                                           qd_random_below(random, (uint32_t)reach) / 16.0});
}

/* Up to a whole period long, along one axis or both. */
static qd_box long_box_in_period(qd_random *random, qd_vec2 period) {
    const qd_box box = box_in_period(random, period);
    const uint32_t axes = 1 + qd_random_below(random, 3);
    const qd_vec2 half = {axes & 1 ? qd_random_below(random, (uint32_t)period.x + 1) / 2.0 : 1,
                          axes & 2 ? qd_random_below(random, (uint32_t)period.y + 1) / 2.0 : 1};
    return qd_box_around(qd_box_centre(box), half);
}

static void static_boxes_and_wrapping_give_the_right_pairs(void **state) {
    (void)state;
    enum {
        FEW = 130
    };
    static const uint32_t static_counts[] = {0, 10, 90, 90, 90, FEW};
    const qd_vec2 size = {48, 36};
    qd_random random = {3};
    qd_box boxes[FEW];
    qd_box32 rounded[FEW];
    FOR_EACH_ALGORITHM(algorithm) {
        const qd_cache_mode cache = algorithm % 3 == 0 ? QD_CACHE_AUTO : QD_CACHE_ON;
        qd_broad *broad = broad_of(spec_of(algorithm, 6, cache).text, NULL);
        qd_packed_boxes packed = {rounded, FEW, qd_bounds_in_array, boxes, 0, 0, {0, 0}, {0, 0}};
        for (uint32_t frame = 0; frame < 2 * QD_COUNT_OF(static_counts); frame++) {
            const uint32_t round = frame % QD_COUNT_OF(static_counts);
            const bool keeps_static = round == 3;
            packed.period = frame == round ? size : (qd_vec2){0, 0};
            packed.static_count = static_counts[round];
            packed.static_version += !keeps_static;
            for (uint32_t i = keeps_static ? packed.static_count : 0; i < FEW; i++) {
                const bool is_long = i < packed.static_count && i % 3 == 0;
                boxes[i] = (is_long ? long_box_in_period : box_in_period)(&random, size);
                rounded[i] = qd_box_round(boxes[i]);
            }
            check_packed(broad, &packed);
            if (cache == QD_CACHE_ON) {
                assert_int_equal(qd_broad_cached_count(broad), packed.static_count);
            }
        }
        qd_broad_destroy(broad);
    }
}

static void static_boxes_that_keep_changing_are_not_cached(void **state) {
    (void)state;
    static qd_box32 rounded[100];
    qd_packed_boxes packed = {rounded, 100, qd_bounds_in_array32, rounded, 90, 0, {0, 0}, {0, 0}};
    qd_broad *broad = broad_of(NULL, NULL);
    for (uint32_t frame = 0; frame < 20; frame++) {
        packed.static_version = qd_min_u32(frame / 2, 5);
        assert_ok(qd_broad_build_packed(broad, &packed, NULL));
        assert_int_equal(qd_broad_cached_count(broad), frame < 2 || frame >= 15 ? 90 : 0);
    }
    qd_broad_destroy(broad);
}

static void rounding_loses_no_pair_across_the_edge(void **state) {
    (void)state;
    qd_random random = {4};
    qd_broad *broad = broad_of(NULL, NULL);
    for (uint32_t trial = 0; trial < 500; trial++) {
        const double period = qd_random_between(&random, 10, 1e4);
        const double edge = qd_random_between(&random, -1, 1);
        const qd_box boxes[] = {{{edge, 1}, {2, 2}}, {{period - 2, 1}, {edge + period, 2}}};
        const qd_box32 rounded[] = {qd_box_round(boxes[0]), qd_box_round(boxes[1])};
        const qd_packed_boxes packed = {rounded, 2, qd_bounds_in_array, boxes,
                                        0,       0, {period, 10},       {0, 0}};
        assert_ok(qd_broad_build_packed(broad, &packed, NULL));
        assert_int_equal(found_pairs(broad).count, 1);
    }
    qd_broad_destroy(broad);
}

static void the_plain_packed_path_keeps_nothing_for_each_box(void **state) {
    (void)state;
    static qd_box32 rounded[100000];
    const qd_packed_boxes packed = {.boxes = rounded,
                                    .count = QD_COUNT_OF(rounded),
                                    .bounds = qd_bounds_in_array32,
                                    .items = rounded};
    qd_broad *broad = broad_of("deduplicated", NULL);
    assert_ok(qd_broad_build_packed(broad, &packed, NULL));
    assert_true(qd_broad_get_stats(broad)->bytes < 2000);
    qd_broad_destroy(broad);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noticed_boxes_keep_the_right_pairs),
        cmocka_unit_test(the_cache_is_on_only_where_it_pays),
        cmocka_unit_test(a_steady_frame_is_spared_tests_and_allocations),
        cmocka_unit_test(static_boxes_and_wrapping_give_the_right_pairs),
        cmocka_unit_test(static_boxes_that_keep_changing_are_not_cached),
        cmocka_unit_test(rounding_loses_no_pair_across_the_edge),
        cmocka_unit_test(the_plain_packed_path_keeps_nothing_for_each_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
