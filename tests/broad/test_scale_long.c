/* Sizes that the quick tests cannot afford. */
#include "boxes.h"

#include <quadrille/index.h>
#include <quadrille/inspect.h>

/* Deep trees and many parts, moving, with a third and then nine tenths of the boxes at rest. */
static void large_frames_match_brute_force(void **state) {
    (void)state;
    enum {
        COUNT = 6000,
        FRAMES = 8,
        MOST_ALGORITHMS = 16
    };
    for (layout kind = 0; kind < LAYOUT_COUNT; kind++) {
        qd_box *boxes = random_boxes(kind, kind, COUNT);
        qd_broad *broads[MOST_ALGORITHMS];
        FOR_EACH_ALGORITHM(algorithm) {
            broads[algorithm] = broad_of(qd_broad_algorithm_name(algorithm), NULL);
        }
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            for (uint32_t i = 0; i < COUNT; i++) {
                const bool moves = frame < 2 ? i % 3 != 0 : i % 10 == 1;
                boxes[i] = qd_box_shifted(boxes[i], (qd_vec2){moves * (i % 7 - 3.0), moves});
            }
            qd_truth *truth = NULL;
            FOR_EACH_ALGORITHM(algorithm) {
                if (qd_registry_algorithm(algorithm)->info.is_quadratic) {
                    continue;
                }
                qd_broad *broad = filled(broads[algorithm], boxes, COUNT);
                if (frame == 1 || frame == FRAMES - 1) {
                    assert_ok(truth == NULL ? qd_truth_create(broad, &truth, NULL) : QD_OK);
                    qd_verdict verdict;
                    assert_ok(qd_truth_check(truth, broad, &verdict, NULL));
                    assert_true(verdict.is_right);
                }
            }
            qd_truth_destroy(truth);
        }
        FOR_EACH_ALGORITHM(algorithm) {
            qd_broad_destroy(broads[algorithm]);
        }
        free(boxes);
    }
}

static bool count_pair(void *user, const qd_index_entry *a, const qd_index_entry *b) {
    (void)a;
    (void)b;
    ++*(uint64_t *)user;
    return true;
}

static void a_hundred_million_pairs_fit_in_a_few_megabytes(void **state) {
    (void)state;
    enum {
        PILE = 14143
    };
    const qd_broad_def def = qd_broad_def_default();
    qd_index *index;
    assert_ok(qd_index_create(&def, &index, NULL));
    for (uint32_t i = 0; i < PILE; i++) {
        assert_ok(qd_index_add(index, box_at(i * 1e-5, 0, 1, 1), NULL, NULL, NULL));
    }
    uint64_t count = 0;
    assert_ok(qd_index_pairs(index, count_pair, &count, NULL));
    assert_int_equal(count, (uint64_t)PILE * (PILE - 1) / 2);

    qd_pair_iterator *iterator;
    assert_ok(qd_pair_iterator_create(index, &iterator, NULL));
    qd_index_entry a, b;
    for (uint32_t i = 0; i < 100 * PILE; i++) {
        assert_true(qd_pair_iterator_next(iterator, &a, &b));
    }
    assert_true(qd_index_get_stats(index)->bytes < 8000000);
    qd_pair_iterator_destroy(iterator);
    qd_index_destroy(index);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_frames_match_brute_force),
        cmocka_unit_test(a_hundred_million_pairs_fit_in_a_few_megabytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
