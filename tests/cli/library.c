/* The public API, and the run layer under it. */
#include "base/files.h"
#include "froglet.h"
#include "run/run.h"
#include "tests/support/test.h"

#include <locale.h>
#include <string.h>

enum { ATOMS = 256, VALUES = 3 * ATOMS };

#define ARGON "system: {molecules: {argon: 256}, density: 1.374 g/cm3}\nvelocities: {temperature: 120 K}\n"
#define assert_done(call) assert_that((call) == FROGLET_OK, "%s: %s", #call, froglet_error(simulation))

static Froglet *load(bool reference) {
    const char *path =
        test_file("argon.yaml", ARGON "run: {name: warm, dt: 10 fs, steps: 100, temperature: 120}");
    Froglet *simulation = nullptr;
    assert_done(froglet_load(&simulation, path, &(FrogletOptions){.reference = reference}));
    ck_assert_int_eq(froglet_atom_count(simulation), ATOMS);
    return simulation;
}

START_TEST(steps_are_those_of_a_run_however_they_are_watched) {
    static double watched[VALUES], whole[VALUES];
    Froglet *simulation = load(false);
    for (int part = 0; part < 4; part++) {
        assert_done(froglet_step(simulation, 25));
        assert_done(froglet_evaluate(simulation, nullptr, watched));
        assert_done(froglet_get_positions(simulation, watched));
    }
    assert_done(froglet_run(simulation, nullptr, 0));
    assert_done(froglet_get_positions(simulation, whole));
    ck_assert_mem_eq(watched, whole, sizeof whole);
    assert_contains(froglet_summary(simulation), "\"finished\"");
    froglet_free(simulation);
}

START_TEST(forces_are_the_slope_of_the_energy_at_positions_that_were_set) {
    static double positions[VALUES], forces[VALUES], exact[VALUES];
    Froglet *simulation = load(false);
    assert_done(froglet_step(simulation, 50));
    assert_done(froglet_get_positions(simulation, positions));
    positions[0] += 0.02;
    assert_done(froglet_set_positions(simulation, positions));
    assert_done(froglet_evaluate(simulation, nullptr, forces));
    assert_done(froglet_step(simulation, 1));
    froglet_free(simulation);

    simulation = load(true);
    FrogletEnergies energies[2];
    for (int side = 0; side < 2; side++) {
        positions[0] += side ? 2e-7 : -1e-7;
        assert_done(froglet_set_positions(simulation, positions));
        assert_done(froglet_evaluate(simulation, &energies[side], exact));
    }
    assert_close(forces[0], (energies[0].potential - energies[1].potential) / 2e-7, 0.02);
    for (int i = 0; i < VALUES; i++) assert_close(forces[i], exact[i], 0.02);
    froglet_free(simulation);
}

START_TEST(failures_are_statuses_with_messages) {
    static double positions[VALUES];
    Froglet *simulation = nullptr;
    ck_assert_int_eq(froglet_load(&simulation, test_path("absent.yaml"), nullptr), FROGLET_INPUT);
    assert_contains(froglet_error(simulation), "absent.yaml");
    ck_assert_int_eq(froglet_step(simulation, 1), FROGLET_INPUT);
    froglet_free(simulation);

    simulation = load(false);
    ck_assert_int_eq(froglet_begin(simulation, "cold"), FROGLET_INPUT);
    assert_done(froglet_get_positions(simulation, positions));
    ck_assert_str_eq(froglet_error(simulation), "");
    double kept = positions[4];
    positions[4] = NAN;
    ck_assert_int_eq(froglet_set_positions(simulation, positions), FROGLET_INPUT);
    assert_contains(froglet_error(simulation), "atom 2");

    positions[4] = kept;
    static double overlapping[VALUES];
    memcpy(overlapping, positions, sizeof positions);
    memcpy(overlapping, positions + 3, 3 * sizeof *positions);
    assert_done(froglet_set_positions(simulation, overlapping));
    ck_assert_int_eq(froglet_step(simulation, 10), FROGLET_UNSTABLE);
    assert_done(froglet_set_positions(simulation, positions));
    assert_done(froglet_step(simulation, 10));
    froglet_free(simulation);
}

/* run.sh repeats these tests in a locale with a decimal comma. */
START_TEST(files_have_decimal_points_in_any_locale) {
    Bytes csv = {};
    Error err = {};
    setlocale(LC_NUMERIC, "");
    char callers_point = *localeconv()->decimal_point;
    Froglet *simulation = load(false);
    assert_done(froglet_run(simulation, test_path("results"), 0));
    ck_assert_int_eq(*localeconv()->decimal_point, callers_point);
    setlocale(LC_NUMERIC, "C");
    assert_contains(froglet_summary(simulation), "\"dt\": 0.01,");
    assert_ok(file_read(test_path("results/energies.csv"), SIZE_MAX, &csv, &err), &err);
    assert_contains(csv.at, "\n0.1,");
    bytes_free(&csv);
    froglet_free(simulation);
}

static void run(const char *text, const RunOptions *options, State *end) {
    Input input;
    Device *device = nullptr;
    RunResult result = {};
    Error err = {};
    assert_ok(input_parse(&input, "input.yaml", text, strlen(text), nullptr, 0, &err) &&
                  device_open(&device, &(DeviceOptions){}, &err) &&
                  run_stages(device, &input, options, &result, &err) && state_copy(end, &result.state, &err),
              &err);
    run_result_free(&result);
    device_free(device);
    input_free(&input);
}

START_TEST(a_run_in_two_parts_is_a_run_in_one) {
    const char *text =
        ARGON "run: [{dt: 10 fs, steps: 70, temperature: 120, pressure: 900}, {dt: 5 fs, steps: 70}]";
    State whole = {}, middle = {}, parts = {};
    run(text, &(RunOptions){}, &whole);
    run(text, &(RunOptions){.end_stage = 1}, &middle);
    run(text, &(RunOptions){.first_stage = 1, .start = &middle}, &parts);
    ck_assert_mem_eq(whole.positions, parts.positions, ATOMS * sizeof(Vec3));
    state_free(&whole);
    state_free(&middle);
    state_free(&parts);
}

START_TEST(steps_count_past_32_bits) {
    State end = {};
    Bytes csv = {};
    Error err = {};
    run(ARGON "run: [{dt: 10 fs, steps: 5e9}, {name: late, dt: 10 fs, steps: 20}]",
        &(RunOptions){.first_stage = 1, .folder = test_path("late")}, &end);
    assert_ok(file_read(test_path("late/energies.csv"), SIZE_MAX, &csv, &err), &err);
    assert_contains(csv.at, "\n50000000.1,");
    assert_contains(csv.at, ",5000000010,late\n");
    state_free(&end);
    bytes_free(&csv);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, steps_are_those_of_a_run_however_they_are_watched);
    tcase_add_test(tests, forces_are_the_slope_of_the_energy_at_positions_that_were_set);
    tcase_add_test(tests, failures_are_statuses_with_messages);
    tcase_add_test(tests, files_have_decimal_points_in_any_locale);
    tcase_add_test(tests, a_run_in_two_parts_is_a_run_in_one);
    tcase_add_test(tests, steps_count_past_32_bits);
}
