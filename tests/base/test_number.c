/* The quick paths must agree with the C library to the last digit and bit. */
#include "base/number.h"
#include "base/random.h"
#include "support/test.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    TRIALS = 60000
};

static void check_parse(const char *text) {
    const double expected = strtod(text, NULL);
    double value;
    assert_true(qd_number_parse(text, strlen(text), &value));
    assert_memory_equal(&value, &expected, sizeof value);
}

static void check_write(double value) {
    char expected[40];
    int digits = 15;
    do {
        snprintf(expected, sizeof expected, "%.*g", digits++, value);
    } while (strtod(expected, NULL) != value);
    const qd_number_text written = qd_number_exact(value);
    assert_string_equal(written.text, expected);
    check_parse(expected);
}

static void writing_matches_printf(void **state) {
    qd_random random = {1};
    for (int i = 0; i < TRIALS; i++) {
        const double value = ldexp(qd_random_between(&random, -1, 1), i % 70 - 12);
        check_write(i % 3 == 0 ? round(value * 100) / 100 : i % 3 == 1 ? (float)value : value);
    }
    for (int power = -12; power < 60; power++) {
        const double edges[] = {ldexp(1, power), pow(10, floor(power / 3.0))};
        for (int i = 0; i < 2; i++) {
            check_write(nextafter(edges[i], 0));
            check_write(edges[i]);
            check_write(nextafter(edges[i], INFINITY));
        }
    }
}

static void reading_matches_strtod(void **state) {
    qd_random random = {2};
    for (int i = 0; i < TRIALS; i++) {
        char text[32] = {0};
        const uint32_t length = 2 + qd_random_below(&random, 21);
        for (uint32_t place = 0; place < length; place++) {
            text[place] = (char)('0' + qd_random_below(&random, 10));
        }
        text[qd_random_below(&random, length + 2)] = '.';
        check_parse(text);
    }
    check_parse("9007199254740993");
    check_parse("9007199254740993.001");
    check_parse("-0");
    const char *const wrong[] = {"", "-", ".", "1.2.3", "1-2", "0x10", " 1"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        double value;
        assert_false(qd_number_parse(wrong[i], strlen(wrong[i]), &value));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(writing_matches_printf),
                                       cmocka_unit_test(reading_matches_strtod)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
