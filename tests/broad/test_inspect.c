/* What inspection says must agree with what the search really did. */
#include "app/words/words.h"
#include "boxes.h"

enum {
    COUNT = 300
};

typedef struct record {
    uint64_t tests, overlaps;
    uint32_t steps, splits;
    uint64_t in_focus, focus_tests;
    uint32_t focus;
} record;

static void record_step(void *user, const qd_work_step *step) {
    record *seen = user;
    assert_int_equal(step->number, seen->steps++);
    assert_true(!step->is_split || seen->tests == 0);
    seen->tests += step->tests;
    seen->overlaps += step->overlaps;
    seen->focus_tests += step->number == seen->focus ? step->tests : 0;
}

static void record_test(void *user, qd_pair pair, bool overlaps) {
    (void)pair;
    (void)overlaps;
    ((record *)user)->in_focus++;
}

static void the_replay_and_heat_map_account_for_every_test(void **state) {
    (void)state;
    qd_box *boxes = random_boxes(1, LAYOUT_FAR, COUNT);
    FOR_EACH_ALGORITHM(algorithm) {
        qd_broad *broad =
            filled(broad_of(spec_of(algorithm, 16, QD_CACHE_OFF).text, NULL), boxes, COUNT);
        const uint64_t pairs = found_pairs(broad).count;
        const qd_broad_stats before = *qd_broad_get_stats(broad);
        uint32_t steps;
        assert_ok(qd_broad_replay(broad, &(qd_work_visitor){0}, &steps, NULL));
        record seen = {.focus = steps - 1};
        const qd_work_visitor visitor = {record_step, record_test, seen.focus, &seen};
        assert_ok(qd_broad_replay(broad, &visitor, &steps, NULL));
        assert_int_equal(seen.steps, steps);
        assert_int_equal(seen.tests, before.tests);
        assert_true(seen.overlaps >= pairs && seen.in_focus == seen.focus_tests &&
                    seen.in_focus > 0);

        float wasted[2];
        qd_heat_map map = {qd_box_grown(boxes[0], 400), 2, 1, wasted, 0};
        assert_ok(qd_broad_heat_map(broad, &map, NULL));
        assert_int_equal(wasted[0] + wasted[1], seen.tests - seen.overlaps);
        assert_memory_equal(qd_broad_get_stats(broad), &before, sizeof before);
        qd_broad_destroy(broad);
    }
    free(boxes);
}

typedef struct around {
    qd_box box;
    uint32_t cells;
    bool marks[COUNT];
} around;

static bool expect_cell_nearby(void *user, const qd_cell *cell) {
    around *self = user;
    assert_true(qd_box_overlaps(qd_box_grown(cell->box, 0.01), self->box));
    self->cells++;
    return true;
}

static bool mark(void *user, uint32_t item) {
    ((around *)user)->marks[item] = true;
    return true;
}

static void check_sentences(qd_broad *broad, const qd_box *boxes, uint32_t item) {
    around tested = {.box = boxes[item]};
    assert_ok(qd_broad_tested_against(broad, item, mark, &tested, NULL));
    for (uint32_t other = 0; other < COUNT; other++) {
        const bool overlaps = qd_box_overlaps(boxes[item], boxes[other]);
        if (other == item ||
            !(qd_box_overlaps(qd_box_grown(boxes[item], 8), boxes[other]) || other == 200)) {
            continue;
        }
        assert_true(tested.marks[other] || !overlaps);
        char sentence[QD_MESSAGE_SIZE];
        qd_text text = qd_text_over(sentence, sizeof sentence);
        assert_ok(qd_pair_describe(broad, (qd_pair){item, other}, NULL, false, &text, NULL));
        assert_contains(sentence, tested.marks[other] ? "were tested" : "were not tested");
        assert_contains(sentence, overlaps ? "they overlap." : "they do not overlap");
    }
}

/* With the cache on, so that moving boxes meet stationary ones. */
static void cells_and_sentences_follow_the_real_search(void **state) {
    (void)state;
    qd_box *boxes = random_boxes(2, LAYOUT_FAR, COUNT);
    FOR_EACH_ALGORITHM(algorithm) {
        qd_broad *broad = broad_of(spec_of(algorithm, 16, QD_CACHE_ON).text, NULL);
        for (uint32_t frame = 0; frame < 4; frame++) {
            for (uint32_t i = 0; i < COUNT / 2; i++) {
                boxes[i].max.x += frame % 2 == 0 ? 1 : -1;
            }
            filled(broad, boxes, COUNT);
        }
        assert_int_equal(qd_broad_cached_count(broad), COUNT / 2);
        check_sentences(broad, boxes, algorithm);
        const bool has_cells = qd_registry_algorithm(algorithm)->cells != NULL;
        for (uint32_t item = 0; item < COUNT; item += 7) {
            around homes = {.box = boxes[item]};
            qd_broad_cells_of(broad, item, expect_cell_nearby, &homes);
            assert_true((homes.cells > 0) == has_cells);
        }
        around path = {.box = QD_BOX_EVERYWHERE};
        qd_probe probe = {mark, expect_cell_nearby, &path, 0};
        assert_true(qd_broad_probe_ray(broad, &(qd_probe_ray){boxes[5].min, {1, 0.3}, 50}, &probe));
        assert_true(path.marks[5] && (path.cells > 0) == has_cells && probe.tests > 0);
        qd_broad_destroy(broad);
    }
    free(boxes);
}

enum {
    CROWD = 2000
};

/* The latest diagnosis, in words. */
static char said[8 * QD_MESSAGE_SIZE];

static qd_diagnosis diagnosis_of(const char *algorithm, const qd_box *boxes) {
    qd_broad *broad = filled(broad_of(algorithm, NULL), boxes, CROWD);
    qd_diagnosis diagnosis;
    assert_ok(qd_broad_diagnose(broad, &diagnosis, NULL));
    qd_text text = qd_text_over(said, sizeof said);
    qd_diagnosis_describe(broad, &diagnosis, NULL, &text);
    qd_broad_destroy(broad);
    return diagnosis;
}

static void a_healthy_scene_raises_no_alarm(void **state) {
    (void)state;
    for (layout kind = LAYOUT_EVEN; kind <= LAYOUT_CLUSTERED; kind++) {
        qd_box *boxes = random_boxes(3, kind, CROWD);
        FOR_EACH_ALGORITHM(algorithm) {
            if (!qd_registry_algorithm(algorithm)->info.is_quadratic) {
                assert_int_equal(
                    diagnosis_of(qd_broad_algorithm_name(algorithm), boxes).finding_count, 0);
            }
        }
        free(boxes);
    }
}

static void planted_causes_are_named(void **state) {
    (void)state;
    qd_box *boxes = random_boxes(4, LAYOUT_EVEN, CROWD);
    assert_int_equal(diagnosis_of("deduplicated", boxes).cause, QD_CAUSE_BRUTE_FORCE);
    assert_int_equal(diagnosis_of("grid:cell=400", boxes).findings[0].cause, QD_CAUSE_PARAMETER);
    assert_contains(said, "too large");
    assert_int_equal(diagnosis_of("grid:cell=0.2", boxes).findings[0].cause, QD_CAUSE_PARAMETER);
    assert_contains(said, "too small");
    assert_int_equal(diagnosis_of("quadtree:depth=1", boxes).cause, QD_CAUSE_PARAMETER);

    boxes[17] = box_at(1e9, -1e9, 5, 5);
    qd_diagnosis found = diagnosis_of("quadtree:depth=3", boxes);
    assert_true(found.cause == QD_CAUSE_OUTLIER && found.findings[0].worst[0] == 17);
    found = diagnosis_of("bvh", boxes);
    assert_true(found.cause == QD_CAUSE_NONE && found.findings[0].cause == QD_CAUSE_OUTLIER);

    for (uint32_t i = 0; i < 150; i++) {
        boxes[i] = i % 2 == 0 ? box_at(0, i * 3.8, 580, 1) : box_at(i * 3.8, 0, 1, 580);
    }
    found = diagnosis_of("quadtree", boxes);
    assert_true(found.cause == QD_CAUSE_LONG_BOXES && found.findings[0].worst[4] < 150);
    assert_int_equal(found.findings[0].boxes, 150);
    assert_contains(said, "150 long");

    for (uint32_t i = 0; i < 400; i++) {
        boxes[i] = box_at(100 + i * 1e-3, 200, 5, 5);
    }
    found = diagnosis_of("quadtree", boxes);
    assert_true(found.cause == QD_CAUSE_PILE && found.finding_count == 1);

    for (uint32_t i = 0; i < CROWD; i++) {
        boxes[i] = box_at(i % 2 * 1e14 + i * 7, 0, 5, 5);
    }
    assert_int_equal(diagnosis_of("quadtree", boxes).findings[0].cause, QD_CAUSE_ROUNDING);
    assert_contains(said, "floats");
    free(boxes);
}

static void the_grid_says_when_it_overrules_a_cell_size(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"grid:cell=20", "cells 20 wide in"},
        {"grid:cell=1e-6", "since cells 1e-06 wide would take too much memory"},
        {"auto", "grid: cells "}};
    qd_box *boxes = random_boxes(5, LAYOUT_EVEN, CROWD);
    for (size_t i = 0; i < QD_COUNT_OF(cases); i++) {
        qd_broad *broad = filled(broad_of(cases[i][0], NULL), boxes, CROWD);
        qd_text text = qd_text_over(said, sizeof said);
        qd_broad_describe(broad, &text);
        assert_contains(said, cases[i][1]);
        qd_broad_destroy(broad);
    }
    free(boxes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_replay_and_heat_map_account_for_every_test),
        cmocka_unit_test(cells_and_sentences_follow_the_real_search),
        cmocka_unit_test(a_healthy_scene_raises_no_alarm),
        cmocka_unit_test(planted_causes_are_named),
        cmocka_unit_test(the_grid_says_when_it_overrules_a_cell_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
