#include "base/random.h"
#include "geom/turn.h"
#include "physics/stepped/spin.h"
#include "support/test.h"

static void turns_match_the_maths_library(void **state) {
    qd_random random = {1};
    for (uint32_t i = 0; i < 200000; i++) {
        const double angle = qd_random_between(&random, -1, 1) * (i % 2 ? 7 : 1e6);
        assert_near(qd_turn_of(angle).x, cos(angle), 3e-16);
        assert_near(qd_turn_of(angle).y, sin(angle), 3e-16);
        assert_near(qd_turn_of(qd_angle_wrapped(angle)).y, sin(angle), 1e-15);
    }
    assert_true(qd_turn_of(0).x == 1 && qd_turn_of(0).y == 0);
}

static void wrapping_twice_changes_nothing(void **state) {
    const double angles[] = {0, 1, QD_PI, -QD_PI, 3 * QD_PI, -3.2, 1e17, -1e60};
    for (size_t i = 0; i < QD_COUNT_OF(angles); i++) {
        const double once = qd_angle_wrapped(angles[i]);
        assert_true(fabs(once) <= QD_PI && qd_angle_wrapped(once) == once);
    }
}

static void every_vector_width_gives_the_same_bits(void **state) {
    enum {
        COUNT = 203
    };
    for (qd_kernels kernels = QD_KERNELS_PORTABLE; kernels <= QD_KERNELS_AVX512; kernels++) {
        double angle[COUNT] = {0};
        double spin[COUNT];
        qd_vec2 turn[COUNT] = {{0, 0}};
        for (uint32_t i = 0; i < COUNT; i++) {
            spin[i] = i - 90.5;
        }
        const qd_body_slice slice = {.count = COUNT, .angle = angle, .spin = spin, .turn = turn};
        qd_spin_advance(&slice, (qd_range){1, COUNT - 1}, 0.3, kernels);
        for (uint32_t i = 1; i < COUNT - 1; i++) {
            const qd_vec2 expected = qd_turn_of(qd_angle_wrapped(spin[i] * 0.3));
            assert_memory_equal(&turn[i], &expected, sizeof expected);
            assert_near(angle[i], remainder(spin[i] * 0.3, 2 * QD_PI), 1e-14);
        }
        assert_true(angle[0] == 0 && angle[COUNT - 1] == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turns_match_the_maths_library),
        cmocka_unit_test(wrapping_twice_changes_nothing),
        cmocka_unit_test(every_vector_width_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
