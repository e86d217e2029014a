/* What the tests of reading share. */
#ifndef FROGLET_TESTS_INPUT_SUPPORT_H
#define FROGLET_TESTS_INPUT_SUPPORT_H

#include "base/files.h"
#include "input/input.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <string.h>

#define ARGON "system: {molecules: {argon: 256}, density: 1.374 g/cm3}\n"

/* `overrides` ends with nullptr, or is nullptr. */
static inline bool try_load(Input *input, const char *text, const char *const *overrides, Error *err) {
    int count = 0;
    while (overrides && overrides[count]) count++;
    return input_parse(input, test_path("in.yaml"), text, strlen(text), overrides, count, err);
}

#define SET(...) ((const char *const[]){__VA_ARGS__, nullptr})

static inline Input load(const char *text, const char *const *overrides) {
    Input input;
    Error err = {};
    assert_that(try_load(&input, text, overrides, &err), "%s\n%s", text, err.message);
    return input;
}

static inline Error refusal(const char *text, const char *const *overrides) {
    Input input;
    Error err = {};
    assert_that(!try_load(&input, text, overrides, &err), "should be refused: %.500s", text);
    assert_that(err.status == STATUS_INPUT, "status %d: %s", err.status, err.message);
    input_free(&input);
    return err;
}

#define assert_refused(text, overrides, part)                                                                \
    do {                                                                                                     \
        Error refused = refusal(text, overrides);                                                            \
        assert_contains(refused.message, part);                                                              \
    } while (0)

static inline uint32_t fingerprint_of(const char *text, const char *const *overrides) {
    Input input = load(text, overrides);
    uint32_t sum = input_fingerprint(&input);
    FOR_EACH (const Stage, stage, input.stages)
        sum += stage_fingerprint(stage) + (uint32_t)stage->dynamics.steps;
    input_free(&input);
    return sum;
}

static inline Bytes project_file(const char *folder, const char *name) {
    const char *source = getenv("FROGLET_SOURCE");
    char path[4096];
    snprintf(path, sizeof path, "%s/%s/%s", source ? source : "..", folder, name);
    Bytes text = {};
    Error err = {};
    assert_ok(file_read(path, 1 << 20, &text, &err), &err);
    return text;
}

/* Copies a sample to the test's folder, with every `old` replaced unless it is nullptr. */
static inline void copy_sample(const char *name, const char *old, const char *new) {
    Bytes text = project_file("tests/samples", name), copy = {};
    const char *rest = text.at;
    assert_that(!old || strstr(rest, old), "no '%s' in %s", old, name);
    for (const char *found; old && (found = strstr(rest, old)); rest = found + strlen(old))
        bytes_printf(&copy, "%.*s%s", (int)(found - rest), rest, new);
    bytes_printf(&copy, "%s", rest);
    test_file(name, copy.at);
    bytes_free(&text);
    bytes_free(&copy);
}

#define SOLUTION "system: {coordinates: solution.gro, topology: solution.top}\n"

static inline void copy_solution() {
    copy_sample("solution.gro", nullptr, nullptr);
    copy_sample("solution.top", nullptr, nullptr);
    copy_sample("field.itp", nullptr, nullptr);
}

#endif
