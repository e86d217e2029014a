#include "tests/support/test.h"

#include "base/files.h"
#include "base/memory.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static char folder[PATH_MAX];
static ARRAY_OF(char *) paths;

void test_fail(const char *file, int line, const char *format, ...) {
    char message[2000]; /* Check refuses much longer ones */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    ck_abort_msg("%s:%d: %s", file, line, message);
    abort();
}

void test_close(double actual, double expected, double tolerance, const char *text, const char *file,
                int line) {
    double difference = fabs(actual - expected);
    if (isfinite(difference) && difference <= tolerance) return;
    test_fail(file, line, "%s is %.17g, not %.17g: off by %.3g, beyond %.3g", text, actual, expected,
              difference, tolerance);
}

void test_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part)) test_fail(file, line, "no '%s' in '%s'", part, text ? text : "NULL");
}

double test_random(double low, double high) {
    return low + (high - low) * drand48();
}

void test_seed(uint32_t seed) {
    srand48(seed);
}

static void reset_seed() {
    test_seed(1);
}

const char *test_path(const char *name) {
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/froglet-test-XXXXXX", parent ? parent : "/tmp");
        assert_that(mkdtemp(folder), "cannot create %s: %s", folder, strerror(errno));
    }
    Bytes path = {};
    Error err = {};
    bytes_printf(&path, "%s/%s", folder, name);
    assert_ok(bytes_ok(&path, &err) && ARRAY_PUSH(paths, path.at, &err), &err);
    return path.at;
}

const char *test_file(const char *name, const char *text) {
    const char *path = test_path(name);
    FILE *file = fopen(path, "wb");
    assert_that(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
    return path;
}

int main() {
    TCase *tests = tcase_create("tests");
    tcase_add_checked_fixture(tests, reset_seed, nullptr);
    add_tests(tests);
    Suite *suite = suite_create(program_invocation_short_name);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_set_tap(runner, "-");
    srunner_run_all(runner, CK_SILENT);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);

    if (*folder) folder_remove(folder);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
