/* Verification and shrinking, on plugins with planted mistakes. */
#include "boxes.h"

#include "app/words/words.h"
#include "broad/packed.h"
#include "support/allocator.h"
#include "world/unstable.h"

typedef enum mistake {
    NO_MISTAKE,
    MISSES_TOUCHING,
    IGNORES_Y,
    REPEATS_LARGE,
    NAMES_NO_BOX,
    FORGETS_PAST_SEVEN,
    KEEPS_FIRST_FRAME,
    MISTAKE_COUNT
} mistake;

static mistake planted;

typedef struct naive {
    const qd_box *boxes;
    uint32_t count, builds;
} naive;

static void *create(void) {
    return calloc(1, sizeof(naive));
}

static bool build(void *self, const qd_box *boxes, uint32_t count) {
    naive *list = self;
    *list = (naive){boxes, count, list->builds + 1};
    return true;
}

static uint32_t times_reported(const naive *list, uint32_t a, uint32_t b) {
    const qd_box first = list->boxes[a];
    const qd_box second = list->boxes[b];
    const bool overlap = qd_box_overlaps(first, second);
    switch (planted) {
    case MISSES_TOUCHING:
        return overlap && first.max.x != second.min.x;
    case IGNORES_Y:
        return first.min.x <= second.max.x && second.min.x <= first.max.x;
    case REPEATS_LARGE:
        return overlap ? 1 + (qd_box_size(first).x > 1) : 0;
    case FORGETS_PAST_SEVEN:
        return overlap && b < 7;
    case KEEPS_FIRST_FRAME:
        return overlap && list->builds == 1;
    default:
        return overlap;
    }
}

/* It goes on when told to stop, which must do no harm. */
static void pairs(void *self, qd_pairs_fn *report, void *user) {
    const naive *list = self;
    for (uint32_t b = 0; b < list->count; b++) {
        for (uint32_t a = 0; a < b; a++) {
            report(user, (const qd_pair[]){{b, a}, {a, b}}, times_reported(list, a, b));
        }
    }
    if (planted == NAMES_NO_BOX && list->count >= 3) {
        report(user, (const qd_pair[]){{0, list->count}, {1, 1}, {UINT32_MAX, 0}}, 3);
        report(user, NULL, 1);
    }
}

static const qd_broad_plugin PLUGIN = {.struct_size = sizeof PLUGIN,
                                       .name = "naive",
                                       .create = create,
                                       .destroy = free,
                                       .build = build,
                                       .pairs = pairs};

enum {
    COUNT = 150
};

static qd_verdict verdict_on(qd_broad *broad) {
    qd_verdict verdict;
    assert_ok(qd_broad_verify(broad, &verdict, NULL));
    return verdict;
}

static void check_counts(const qd_verdict *verdict, const qd_box *boxes) {
    uint64_t counts[3] = {0};
    for (uint32_t b = 0; b < COUNT; b++) {
        for (uint32_t a = 0; a < b; a++) {
            const uint32_t times = times_reported(&(naive){boxes, COUNT, 2}, a, b);
            counts[QD_FAULT_MISSED] += times == 0 && qd_box_overlaps(boxes[a], boxes[b]);
            counts[QD_FAULT_EXTRA] += times > 0 && !qd_box_overlaps(boxes[a], boxes[b]);
            counts[QD_FAULT_REPEATED] += times > 1;
        }
    }
    assert_int_equal(verdict->true_pairs, true_pairs(boxes, COUNT).count);
    assert_int_equal(verdict->missed, counts[QD_FAULT_MISSED]);
    assert_int_equal(verdict->extra, counts[QD_FAULT_EXTRA]);
    assert_int_equal(verdict->repeated, counts[QD_FAULT_REPEATED]);
    assert_int_equal(verdict->nonsense, planted == NAMES_NO_BOX ? 4 : 0);
    for (uint32_t i = 0; i < verdict->fault_count; i++) {
        const qd_fault fault = verdict->faults[i];
        assert_true(counts[fault.kind]-- > 0);
        assert_true(qd_box_overlaps(boxes[fault.pair.a], boxes[fault.pair.b]) ==
                    (fault.kind != QD_FAULT_EXTRA));
    }
}

static void each_mistake_is_counted_and_shrunk(void **state) {
    (void)state;
    static const uint32_t least_boxes[MISTAKE_COUNT] = {COUNT, 2, 2, 2, 3, 8, COUNT};
    static const char *const words[MISTAKE_COUNT] = {"the same",     "missed", "extra", "repeated",
                                                     "out of range", "missed", "missed"};
    qd_box *boxes = random_boxes(1, LAYOUT_LATTICE, COUNT);
    for (planted = NO_MISTAKE; planted < MISTAKE_COUNT; planted++) {
        qd_broad *broad = filled(filled(broad_of("naive", &PLUGIN), boxes, COUNT), boxes, COUNT);
        const qd_verdict verdict = verdict_on(broad);
        assert_true(verdict.is_right == (planted == NO_MISTAKE));
        check_counts(&verdict, boxes);
        char sentence[QD_MESSAGE_SIZE];
        qd_text text = qd_text_over(sentence, sizeof sentence);
        qd_verdict_describe(&verdict, NULL, &text);
        assert_contains(sentence, words[planted]);

        uint32_t items[COUNT];
        uint32_t count;
        qd_shrink_outcome outcome;
        assert_ok(qd_broad_shrink(broad, items, &count, &outcome, NULL));
        assert_int_equal(count, least_boxes[planted]);
        assert_int_equal(outcome, count < COUNT ? QD_SHRUNK_MINIMAL : QD_SHRUNK_NOT_ALONE);
        qd_box kept[COUNT];
        for (uint32_t i = 0; i < count; i++) {
            kept[i] = boxes[items[i]];
        }
        assert_true(verdict_on(filled(broad, kept, count)).is_right == (planted == NO_MISTAKE));
        qd_broad_destroy(broad);
    }
    free(boxes);
}

static void a_plugin_can_be_cached_and_wrapped(void **state) {
    (void)state;
    planted = NO_MISTAKE;
    qd_box *boxes = random_boxes(2, LAYOUT_EVEN, COUNT);
    qd_broad *broad = broad_of("naive:cache=on", &PLUGIN);
    for (uint32_t frame = 0; frame < 5; frame++) {
        boxes[frame].max.x += 40;
        assert_same_tally(found_pairs(filled(broad, boxes, COUNT)), true_pairs(boxes, COUNT));
    }
    assert_true(qd_broad_cached_count(broad) > COUNT / 2);
    boxes[0] = box_at(-2, -2, 4, 4);
    boxes[1] = box_at(157, 157, 2, 2);
    qd_box32 rounded[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        rounded[i] = qd_box_round(boxes[i]);
    }
    const qd_packed_boxes packed = {rounded, COUNT, qd_bounds_in_array, boxes,
                                    0,       0,     {160, 160},         {160, 160}};
    assert_ok(qd_broad_build_packed(broad, &packed, NULL));
    const qd_verdict verdict = verdict_on(broad);
    assert_true(verdict.is_right);
    assert_true(verdict.true_pairs > true_pairs(boxes, COUNT).count);
    planted = IGNORES_Y;
    assert_true(verdict_on(broad).extra > 0);
    qd_broad_destroy(broad);
    free(boxes);
}

static void an_unfit_plugin_is_refused(void **state) {
    (void)state;
    qd_broad_plugin unfit[] = {PLUGIN, PLUGIN, PLUGIN, PLUGIN};
    unfit[0].struct_size = 0;
    unfit[1].pairs = NULL;
    unfit[2].name = "a:b";
    unfit[3].name = "Grid";
    for (size_t i = 0; i < QD_COUNT_OF(unfit); i++) {
        qd_broad_def def = qd_broad_def_default();
        def.plugin = &unfit[i];
        qd_broad *broad;
        assert_int_equal(qd_broad_create(&def, &broad, NULL), QD_ERROR_ARGUMENT);
    }
}

static void the_corners_only_test_misses_a_cross(void **state) {
    (void)state;
    const qd_box boxes[] = {box_at(0, 4, 10, 2), box_at(4, 0, 2, 10), box_at(9, 5, 3, 3)};
    qd_broad *broad = filled(broad_of(NULL, NULL), boxes, 3);
    qd_broad_set_defects(broad, QD_DEFECT_CORNERS_ONLY);
    const qd_verdict verdict = verdict_on(broad);
    assert_true(verdict.missed == 1 && verdict.true_pairs == 2 && verdict.faults[0].pair.b == 1);
    qd_broad_set_defects(broad, 0);
    assert_true(verdict_on(broad).is_right);
    qd_broad_destroy(broad);
}

/* A chain in which each box touches the next and no other, given in a scrambled order. */
static void a_large_frame_is_checked_in_sorted_order(void **state) {
    (void)state;
    enum {
        MANY = 20011
    };
    static qd_box boxes[MANY];
    for (uint32_t i = 0; i < MANY; i++) {
        boxes[i * 7919 % MANY] = box_at(i - 1e4, i % 2, 1, 1);
    }
    qd_broad *broad = filled(broad_of(NULL, NULL), boxes, MANY);
    const qd_verdict verdict = verdict_on(broad);
    assert_true(verdict.is_right && verdict.true_pairs == MANY - 1);
    qd_broad_destroy(broad);
}

static void check_with_scarce_memory(qd_allocator allocator, void *user) {
    qd_broad_def def = qd_broad_def_default();
    def.allocator = allocator;
    qd_broad *broad;
    assert_ok_on_retry(qd_broad_create(&def, &broad, NULL));
    assert_ok_on_retry(qd_broad_build(broad, user, 3, qd_bounds_in_array, NULL));
    qd_broad_set_defects(broad, QD_DEFECT_CORNERS_ONLY);
    uint32_t items[3];
    uint32_t count;
    qd_shrink_outcome outcome;
    assert_ok_on_retry(qd_broad_shrink(broad, items, &count, &outcome, NULL));
    assert_int_equal(count, 2);
    qd_diagnosis diagnosis;
    assert_ok_on_retry(qd_broad_diagnose(broad, &diagnosis, NULL));
    qd_broad_destroy(broad);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    qd_box boxes[] = {box_at(0, 4, 10, 2), box_at(20, 5, 3, 3), box_at(4, 0, 2, 10)};
    assert_true(fail_each_allocation(check_with_scarce_memory, boxes) > 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_is_counted_and_shrunk),
        cmocka_unit_test(a_plugin_can_be_cached_and_wrapped),
        cmocka_unit_test(an_unfit_plugin_is_refused),
        cmocka_unit_test(the_corners_only_test_misses_a_cross),
        cmocka_unit_test(a_large_frame_is_checked_in_sorted_order),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
