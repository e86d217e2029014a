/* What every C test shares. A test program defines add_tests(); main() runs them in order, in one process (so
 * that they can share a device and its compiled kernels), and prints TAP. */
#ifndef FROGLET_TESTS_SUPPORT_TEST_H
#define FROGLET_TESTS_SUPPORT_TEST_H

#include "base/error.h"

#include <check.h>
#include <stdint.h>

/* Call tcase_add_test() or tcase_add_loop_test() for each test. */
void add_tests(TCase *tests);

[[noreturn, gnu::format(printf, 3, 4)]]
void test_fail(const char *file, int line, const char *format, ...);

/* Check's own assertions cost a system call even when they hold. These suit loops over many atoms. */
#define assert_that(condition, ...) ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, __VA_ARGS__))

/* The call is true; if not, the failure shows the message of the Error that `err` points to. */
#define assert_ok(call, err) assert_that(call, "%s: %s", #call, (err)->message)

/* |actual - expected| <= tolerance. A NaN or an infinity on either side fails. */
#define assert_close(actual, expected, tolerance)                                                            \
    test_close(actual, expected, tolerance, #actual, __FILE__, __LINE__)
void test_close(double actual, double expected, double tolerance, const char *text, const char *file,
                int line);

#define assert_contains(text, part) test_contains(text, part, __FILE__, __LINE__)
void test_contains(const char *text, const char *part, const char *file, int line);

/* Uniform in [low, high). Every test starts from the same seed; a loop test can choose its own. */
double test_random(double low, double high);
void test_seed(uint32_t seed);

/* A path in a folder that goes when the program ends. The string lives as long. */
const char *test_path(const char *name);

/* Writes `text` to test_path(name) and returns that path. */
const char *test_file(const char *name, const char *text);

#endif
