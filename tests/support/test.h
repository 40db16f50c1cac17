/* cmocka, and the checks that it lacks. */
#ifndef QD_TESTS_SUPPORT_TEST_H
#define QD_TESTS_SUPPORT_TEST_H

#include <quadrille/base.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

/* A failed assertion does not return, which the static analyser cannot see through cmocka. */
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_non_null
#define assert_true(condition) ((condition) ? (void)0 : abort())
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#endif

#define assert_ok(call) assert_true((call) == QD_OK)

/* cmocka's own compares in float. NaN fails. */
#define assert_near(actual, expected, tolerance)                                                   \
    check_near((actual), (expected), (tolerance), __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *file, int line);

#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

/* The path of one of the public maps, valid until the next call. Skips the test, saying so, if the
 * file is absent. */
const char *public_data_or_skip(const char *relative_path);

/* The thread sanitizer is slow, so it runs only the tests that match: those that start threads. */
static inline void keep_for_thread_sanitizer(const char *pattern) {
#ifdef __SANITIZE_THREAD__
    cmocka_set_test_filter(pattern);
#else
    (void)pattern;
#endif
}

#endif
