#include "base/jobs.h"
#include "base/number.h"
#include "base/os/clock.h"
#include "base/random.h"
#include "base/sort.h"
#include "base/sum.h"
#include "base/text.h"
#include "support/allocator.h"
#include "support/queue.h"
#include "support/test.h"

#include <math.h>
#include <string.h>

static void sort_through_heap(qd_allocator allocator, void *user) {
    qd_memory memory = {.allocator = allocator};
    test_queue heap = {0};
    qd_random random = {1};
    while (heap.count < 300) {
        test_queue_push(&memory, &heap,
                        (test_queue_entry){qd_random_below(&random, 20), heap.count});
    }
    test_queue_entry previous = test_queue_pop(&heap);
    while (heap.count > 0) {
        const test_queue_entry next = test_queue_pop(&heap);
        assert_true(previous.key < next.key ||
                    (previous.key == next.key && previous.value < next.value));
        previous = next;
    }
    QD_ARRAY_FREE(&memory, &heap);
    assert_int_equal(memory.bytes, 0);
}

static void heap_sorts_whichever_allocation_fails(void **state) {
    assert_true(fail_each_allocation(sort_through_heap, NULL) > 3);
}

static void count_visit(void *context, uint32_t lane) {
    ((uint32_t *)context)[lane]++;
}

static void pool_runs_each_lane_once(void **state) {
    for (uint32_t threads = 2; threads <= 5; threads += 3) {
        qd_pool *pool;
        assert_ok(qd_pool_create(threads, NULL, &pool, NULL));
        const qd_jobs jobs = qd_pool_jobs(pool);
        uint32_t visits[5] = {0};
        for (uint32_t round = 1; round <= 2000; round++) {
            qd_jobs_run(&jobs, count_visit, visits, threads);
            for (uint32_t lane = 0; lane < threads; lane++) {
                assert_int_equal(visits[lane], round);
            }
        }
        qd_pool_destroy(pool);
    }
}

static void make_pool(qd_allocator allocator, void *user) {
    qd_pool *pool;
    assert_ok_on_retry(qd_pool_create(2, &allocator, &pool, NULL));
    assert_int_equal(qd_pool_jobs(pool).lanes, 2);
    qd_pool_destroy(pool);
}

static void pool_survives_a_failed_allocation(void **state) {
    assert_true(fail_each_allocation(make_pool, NULL) > 0);
}

static void numbers_survive_text(void **state) {
    qd_random random = {2};
    for (int i = 0; i < 5000; i++) {
        const double value = ldexp(qd_random_normal(&random), i % 600 - 300);
        const qd_number_text number = qd_number_exact(value);
        double read;
        assert_true(qd_number_parse(number.text, strlen(number.text), &read));
        assert_true(read == value);
    }
    double read;
    assert_false(qd_number_parse("1,5", 3, &read));
    assert_false(qd_number_parse("0x10", 4, &read));
    assert_false(qd_number_parse("1.5.", 4, &read));
    assert_string_equal(qd_number_exact(0.1).text, "0.1");
    assert_string_equal(qd_number_grouped(1234567).text, "1,234,567");
}

static void normal_numbers_have_gaussian_moments(void **state) {
    enum {
        DRAWS = 200000
    };
    qd_random random = {3};
    double second = 0;
    double fourth = 0;
    for (int i = 0; i < DRAWS; i++) {
        const double x = qd_random_normal(&random);
        second += x * x / DRAWS;
        fourth += x * x * x * x / DRAWS;
    }
    assert_near(second, 1, 0.02);
    assert_near(fourth, 3, 0.1);
}

static void timing_picks_ranks(void **state) {
    double samples[200];
    for (int i = 0; i < 200; i++) {
        samples[i] = 200 - i;
    }
    const qd_timing timing = qd_timing_of(samples, 200);
    assert_near(timing.median, 100.5, 0);
    assert_near(timing.p99, 198, 0);
    assert_near(timing.max, 200, 0);
}

static void text_is_cut_to_fit_and_compared_by_edits(void **state) {
    char buffer[6];
    qd_text text = qd_text_over(buffer, sizeof buffer);
    qd_text_add(&text, "%d", 123);
    qd_text_add(&text, "%s", "45678");
    assert_string_equal(buffer, "12345");
    assert_int_equal(qd_text_distance("Raduis", "radius"), 1);
    assert_int_equal(qd_text_distance("kitten", "sitting"), 3);
}

static void sort_is_stable(void **state) {
    enum {
        MOST = 700
    };
    qd_random random = {4};
    for (uint32_t count = 0; count < MOST; count = 2 * count + 1) {
        qd_keyed items[2 * MOST];
        uint64_t checksum = 0;
        for (uint32_t i = 0; i < count; i++) {
            items[i] = (qd_keyed){qd_random_bits(&random) & 0x8000030000100006U, i};
            checksum += qd_mix(items[i].key + i);
        }
        qd_sort_keyed(items, items + count, count);
        for (uint32_t i = 0; i < count; i++) {
            checksum -= qd_mix(items[i].key + items[i].value);
            assert_true(i == 0 || items[i - 1].key < items[i].key ||
                        (items[i - 1].key == items[i].key && items[i - 1].value < items[i].value));
        }
        assert_int_equal(checksum, 0);
    }
}

static void sums_lose_nothing(void **state) {
    qd_random random = {5};
    qd_sum sum = {0};
    qd_sum opposite = {0};
    for (int i = 0; i < 2000; i++) {
        const double term = ldexp(qd_random_normal(&random), i - 1060);
        qd_sum_add(&sum, term);
        qd_sum_add(&opposite, -term);
    }
    qd_sum_add(&sum, -0.1);
    qd_sum_merge(&sum, &opposite);
    assert_near(qd_sum_total(&sum), -0.1, 0);
    qd_sum_add(&sum, 0.1);
    qd_sum_add(&sum, 3e200);
    assert_near(qd_sum_total(&sum), 3e200, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heap_sorts_whichever_allocation_fails),
        cmocka_unit_test(pool_runs_each_lane_once),
        cmocka_unit_test(pool_survives_a_failed_allocation),
        cmocka_unit_test(numbers_survive_text),
        cmocka_unit_test(normal_numbers_have_gaussian_moments),
        cmocka_unit_test(sort_is_stable),
        cmocka_unit_test(sums_lose_nothing),
        cmocka_unit_test(timing_picks_ranks),
        cmocka_unit_test(text_is_cut_to_fit_and_compared_by_edits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
