/* The input file: values and units, defaults, errors, --set, the resolved form and the manual. */
#include "input/keys.h"
#include "tests/input/support.h"

#include <locale.h>

#define STAGES                                                                                               \
    ARGON "run:\n- {name: relax, minimize: {}}\n- {name: warm, duration: 2, temperature: [50, 90]}\n"        \
          "- {name: measure, steps: 1e6, expect: {drift: 2e-5, diffusion: [1e-5 cm^2/s, 3e-9 m2/s]}}\n"

START_TEST(defaults_follow_from_the_system) {
    Input argon = load(ARGON, nullptr),
          water = load("system: {molecules: {spce: 300}, density: 1000}", nullptr);
    Input reduced =
        load("{units: lj, system: {molecules: {lj: 500}, density: 0.5}, run: {duration: 1 tau}}", nullptr);
    ck_assert(argon.method.coulomb.method == COULOMB_NONE && argon.method.lj.cutoff == 1);
    ck_assert(argon.velocity_source == VELOCITIES_AT_REST && argon.stages.count == 0);
    ck_assert(water.method.coulomb.method == COULOMB_PME && water.method.coulomb.split == SPLIT_PROLATE);
    ck_assert(water.method.mesh.order == 0 && water.method.pair_list.buffer == AUTOMATIC);
    ck_assert(water.method.constraint_tolerance == DEFAULT_CONSTRAINT_TOLERANCE);
    ck_assert(reduced.system.units.reduced && reduced.method.lj.cutoff == 2.5);
    ck_assert_int_eq(reduced.stages.at[0].dynamics.steps, 200);
    assert_close(reduced.state.box.a.x, 10, 1e-12);
    input_free(&argon);
    input_free(&water);
    input_free(&reduced);
}
END_TEST

START_TEST(every_setting_reaches_its_field) {
    copy_solution();
    Bytes text = project_file("tests/samples", "solution.yaml");
    Input input = load(text.at, nullptr);
    const Method *method = &input.method;
    ck_assert(method->lj.cutoff == 0.9 && method->lj.modifier == MODIFIER_FORCE_SWITCH &&
              method->lj.switch_radius == 0.7);
    ck_assert(method->coulomb.cutoff == 1.05 && method->coulomb.split == SPLIT_GAUSSIAN &&
              method->coulomb.tolerance == 1e-5);
    ck_assert(method->mesh.spacing == 0.1 && method->mesh.order == 5);
    ck_assert(method->pair_list.buffer == 0.1 && method->pair_list.lifetime == 10);
    ck_assert(method->pair_list.background == 0 && method->pair_list.lanes == 16);
    ck_assert(input.velocity_source == VELOCITIES_FROM_FILE && input.trajectory_format == TRAJECTORY_XYZ);

    const Stage *relax = &input.stages.at[0], *measure = &input.stages.at[2];
    ck_assert(relax->minimize && relax->dynamics.steps == 50);
    assert_close(relax->max_force, 418.4, 1e-10);
    ck_assert_str_eq(measure->name, "measure");
    ck_assert(measure->dynamics.dt == 0.002 && measure->dynamics.steps == 500 && measure->rdf &&
              !measure->msd);
    ck_assert(measure->dynamics.temperature_from == 100 && measure->dynamics.pressure == 1.01325);
    assert_close(measure->dynamics.temperature_to, 298.15, 1e-12);
    ck_assert(measure->dynamics.sample_every == 10 && measure->trajectory_every == 100);
    ck_assert(measure->expectations[0].high == 1000 && measure->expectations[1].low == -1e-3);
    input_free(&input);
    bytes_free(&text);
}
END_TEST

START_TEST(stages_get_samples_and_velocities) {
    Input input = load(STAGES, nullptr);
    const Stage *measure = &input.stages.at[2];
    ck_assert(input.velocity_source == VELOCITIES_DRAWN && input.velocity_temperature == 50);
    ck_assert(measure->msd && !measure->dynamics.thermostat && measure->dynamics.steps == 1000000);
    assert_close(measure->expectations[1].low, 1e-3, 1e-15);
    assert_close(measure->expectations[1].high, 3e-3, 1e-15);
    input_free(&input);
    for (int trial = 0; trial < 50; trial++) {
        char steps[40];
        snprintf(steps, sizeof steps, "run.steps=%.0f", exp(test_random(0, 25)));
        input = load(ARGON, SET(steps));
        Dynamics dynamics = input.stages.at[0].dynamics;
        ck_assert(dynamics.sample_every == 10 ||
                  (dynamics.sample_every > 10 && dynamics.steps / dynamics.sample_every >= 200));
        input_free(&input);
    }
}
END_TEST

static const char *const SAME_AS_PLAIN[] = {
    "\xEF\xBB\xBF" ARGON "lj:\r\n  cutoff: 0.9\r\n  modifier: force-switch\r\n\r\n",
    ARGON "lj:\r  cutoff: 900 pm\r  modifier: force-switch",
    ARGON "LJ: {Cutoff: 9A, modifier: Force_Switch}",
    ARGON "lj: {cutoff: 9 \u00C5, modifier: FORCE-SWITCH}",
    ARGON "lj: {cutoff: 9 \u212B, modifier: force switch}",
    ARGON "lj: {cutoff: 9 A\u030A, modifier: 'force-switch'}",
    ARGON "lj: {cutoff: 9 \xC5, modifier: force-switch} # Latin-1",
    ARGON "lj:\u00A0{cutoff: .9\u00A0NM, modifier: force-switch}",
    "---\n" ARGON "lj: {<<: {cutoff: 5, modifier: force-switch}, cutoff: 9e-1}\nmesh:\ntitle:\n...\n---\n",
    "{\"system\": {\"molecules\": {\"Argon\": 256}, \"density\": 1374},\n\t\"lj\": {\"cutoff\": 0.9, \"modifier\": \"force-switch\"}}",
};

START_TEST(ordinary_forms_read_like_the_plain_one) {
    ck_assert_uint_eq(fingerprint_of(SAME_AS_PLAIN[_i], nullptr),
                      fingerprint_of(ARGON "lj: {cutoff: 0.9, modifier: force-switch}", nullptr));
}
END_TEST

START_TEST(utf16_reads) {
    Bytes wide = {};
    bytes_append(&wide, "\xFF\xFE", 2);
    for (const char *at = ARGON; *at; at++) bytes_append(&wide, (char[]){*at, 0}, 2);
    Input input;
    Error err = {};
    assert_ok(input_parse(&input, "in.yaml", wide.at, wide.count, nullptr, 0, &err), &err);
    ck_assert_int_eq(input.system.atom_count, 256);
    input_free(&input);
    bytes_free(&wide);
}
END_TEST

static const struct {
    const char *text, *message;
} FAULTS[] = {
    {"", "in.yaml:1:1: 'system' is missing"},
    {ARGON "lj:\n  cutof: 1", "in.yaml:3:3: unknown key 'lj.cutof'; did you mean 'cutoff'?"},
    {ARGON "dt: 1", "did you mean 'run.dt'?"},
    {ARGON "lj: {cutoff: 1, cutoff: 0.9}", "in.yaml:2:17: 'lj.cutoff' is repeated"},
    {ARGON "lj: {cutoff: 1 ps}", "in.yaml:2:14: lj.cutoff: '1 ps' is not in a unit that fits; use one of nm"},
    {ARGON "lj: {cutoff: [1]}", "expected a single value"},
    {ARGON "lj: {cutoff: nan}", "expected a number"},
    {ARGON "lj: {cutoff: -1}", "out of range"},
    {ARGON "lj: {cutoff: 1.2}", "use a cut-off of at most 1.1560"},
    {ARGON "lj: {modifier: forceswitch}", "did you mean 'force-switch'?"},
    {ARGON "lj: {modifier: force-switch, switch: 1}", "must be below the cut-off"},
    {ARGON "lj: {method: pme, modifier: force-switch}", "under pme"},
    {ARGON "lj: {method: pme}\nmesh: {spacing: 0.001}", "limit of 1024"},
    {ARGON "coulomb: {method: pme, cutoff: 0.9}", "at least lj.cutoff"},
    {ARGON "coulomb: {method: pme, split: prolate, tolerance: 1e-5}", "belongs to the Gaussian split"},
    {ARGON "run:\n  dt: 0,002\n  steps: 1", "write a decimal point"},
    {ARGON "run: {dt: 0,002, steps: 1}", "write a decimal point"},
    {ARGON "run:\n\tsteps: 1", "in.yaml:3:1: this line is indented with a tab"},
    {ARGON "---\n" ARGON, "in.yaml:2:1: a second document"},
    {ARGON "run: {steps: 1.5}", "expected a whole number"},
    {ARGON "run: {steps: 1, duration: 1}", "not both"},
    {ARGON "run: {dt: 1}", "needs `steps` or `duration`"},
    {ARGON "run: {steps: 1, pressure: 1}", "needs a thermostat"},
    {ARGON "run: {minimize: {}, dt: 1}", "a minimisation takes only"},
    {ARGON "run: {name: ../x, steps: 1}", "names files"},
    {ARGON "run: [{name: a, steps: 1}, {name: A, steps: 1}]", "an earlier stage"},
    {ARGON "run: {steps: 1, expect: {pressure: 1}}", "expected a list of 2"},
    {ARGON "run: {steps: 1, expect: {pressure: [2, 1]}}", "lower bound"},
    {ARGON "run: {steps: 1}\noutput: {energies_every: 0.5}", "or a time with its unit"},
    {ARGON "run: *stages", "names no anchor"},
    {ARGON "run: &a [*a]", "names no anchor"},
    {ARGON "units: lj", "takes bare numbers"},
    {"system: {coordinates: none.gro, topology: none.top}", "in.yaml:1:23: system.coordinates: cannot read"},
    {"system: {molecules: {argon: 1}, box: 3, topology: a.top}", "either read from files or built"},
};

START_TEST(a_fault_is_named_with_its_place) {
    assert_refused(FAULTS[_i].text, nullptr, FAULTS[_i].message);
}
END_TEST

START_TEST(all_faults_are_reported_together) {
    Error err = refusal("system: {molecules: {argonn: 10}, box: 3}\ncoulomb: {metod: pme}\n"
                        "run: [{steps: x}, {steps: 1, pressure: 1}]\noutput: {trajectory_format: dcd}",
                        nullptr);
    assert_that(err.count == 5, "%s", err.message);
}
END_TEST

START_TEST(what_has_no_effect_or_is_rounded_is_noted) {
    Input input = load(ARGON "lj: {switch: 0.5}\nrun: {name: NO, dt: 3 fs, duration: 1}", nullptr);
    assert_contains(input.notices.at, "lj.switch has no effect");
    assert_contains(input.notices.at, "in stage NO, and is taken as 333");
    input_free(&input);
}
END_TEST

START_TEST(overrides_act_like_edits) {
    ck_assert_uint_eq(
        fingerprint_of(ARGON, SET("system.molecules.argon=500", "system.box=[3, 3, 4]", "lj.cutoff=12A")),
        fingerprint_of("{system: {molecules: {argon: 500}, box: [3, 3, 4]}, lj: {cutoff: 1.2}}", nullptr));
    Input input = load(STAGES, SET("run.dt=5fs", "run.measure.dt=10 fs", "run.warm.steps=7",
                                   "run.minimize.steps=3", "run.warm.temperature=null", "title=a: b"));
    const Stage *stages = input.stages.at;
    ck_assert(stages[0].dynamics.dt == 0 && stages[1].dynamics.dt == 0.005 && stages[2].dynamics.dt == 0.01);
    ck_assert(stages[0].dynamics.steps == 3 && stages[1].dynamics.steps == 7 &&
              !stages[1].dynamics.thermostat);
    ck_assert_str_eq(input.title, "a: b");
    input_free(&input);

    assert_refused(STAGES, SET("lj.cutof=1"), "--set lj.cutof=1: unknown key 'lj.cutof'; did you mean");
    assert_refused(STAGES "lj: {cutoff: 1}", SET("lj.cutoff=x"),
                   "--set lj.cutoff=x: lj.cutoff: expected a number");
    assert_refused(STAGES, SET("run.cool.dt=1"), "no stage has this name");
    assert_refused(STAGES, SET("run.dtt=1"), "did you mean 'dt'?");
    assert_refused(STAGES, SET("lj.cutoff"), "KEY=VALUE");
    assert_refused(STAGES, SET("lj.cutoff.x=1"), "no keys within it");
}
END_TEST

START_TEST(an_override_affects_the_stages_from_its_first) {
    Input input = load(STAGES, nullptr);
    ck_assert_int_eq(input_first_affected_stage(&input, "run.measure.dt=1"), 2);
    ck_assert_int_eq(input_first_affected_stage(&input, "run.measure.temperature"), 2);
    ck_assert_int_eq(input_first_affected_stage(&input, "run.dt"), 1);
    ck_assert_int_eq(input_first_affected_stage(&input, "run.warm.temperature=1"),
                     0); /* through the velocities */
    ck_assert_int_eq(input_first_affected_stage(&input, "lj.cutoff"), 0);
    input_free(&input);
}
END_TEST

static const char *const EXAMPLES[][2] = {
    {"tests/samples", "solution.yaml"}, {"tests/samples", "mixture.yaml"}, {"inputs", "argon.yaml"},
    {"inputs", "water.yaml"},           {"inputs", "molten-salt.yaml"},    {"inputs", "kob-andersen.yaml"},
    {"inputs", "droplet.yaml"},         {"inputs", "polymer.yaml"},        {"inputs", "melting.yaml"},
};

START_TEST(the_resolved_input_means_the_same_from_anywhere) {
    copy_solution();
    Bytes text = project_file(EXAMPLES[_i][0], EXAMPLES[_i][1]);
    Input input = load(text.at, SET("title=\"<b>\\ \t#: é\u2028\uFFFE\n")), again;
    Error err = {};
    assert_ok(input_parse(&again, "/elsewhere/input.yaml", input.resolved.at, input.resolved.count, nullptr,
                          0, &err),
              &err);
    ck_assert_str_eq(again.resolved.at, input.resolved.at);
    ck_assert_str_eq(again.title, input.title);
    ck_assert_uint_eq(input_fingerprint(&again), input_fingerprint(&input));
    ck_assert(!strstr(again.notices.at, "no effect"));
    input_free(&input);
    input_free(&again);
    bytes_free(&text);
}
END_TEST

START_TEST(fingerprints_see_physics_alone) {
    const char *const physics[] = {"system.density=1300", "system.lattice=bcc",   "lj.cutoff=0.9",
                                   "velocities.seed=2",   "pair_list.buffer=0.1", "run.warm.tau_t=1",
                                   "run.measure.dt=1fs"};
    for (size_t k = 0; k < COUNT_OF(physics); k++)
        ck_assert_uint_ne(fingerprint_of(STAGES, SET(physics[k])), fingerprint_of(STAGES, nullptr));
    ck_assert_uint_eq(fingerprint_of(STAGES, SET("title=x", "run.analyze=rdf", "output.trajectory_every=3")),
                      fingerprint_of(STAGES, nullptr));

    Input input = load(STAGES, nullptr), longer = load(STAGES, SET("run.steps=2e6"));
    ck_assert_uint_ne(stage_fingerprint(&input.stages.at[1]), stage_fingerprint(&longer.stages.at[1]));
    ck_assert_uint_eq(stage_fingerprint(&input.stages.at[2]), stage_fingerprint(&longer.stages.at[2]));
    input_free(&input);
    input_free(&longer);
}
END_TEST

START_TEST(help_explains_every_key) {
    Error err = {};
    FOR_KEYS (key) {
        Bytes text = {};
        assert_ok(input_help(key->path, &text, &err), &err);
        assert_contains(text.at, key->path);
        bytes_free(&text);
    }
    Bytes text = {};
    assert_ok(input_help("cutoff", &text, &err), &err);
    assert_contains(text.at, "coulomb.cutoff");
    assert_contains(text.at, "1.0 (2.5 in reduced units)");
    ck_assert(!input_help("lj.cutof", &text, &err));
    assert_contains(err.message, "did you mean 'lj.cutoff'?");
    bytes_free(&text);
}
END_TEST

START_TEST(the_manual_is_current) {
    Bytes stored = project_file("doc", "input.md"), made = {};
    input_manual(&made);
    assert_that(!strcmp(stored.at, made.at), "doc/input.md is out of date: run `make update-input-manual`");
    bytes_free(&stored);
    bytes_free(&made);
}
END_TEST

void add_tests(TCase *tests) {
    setlocale(LC_ALL, ""); /* files.sh runs these tests again with a decimal comma */
    tcase_add_test(tests, defaults_follow_from_the_system);
    tcase_add_test(tests, every_setting_reaches_its_field);
    tcase_add_test(tests, stages_get_samples_and_velocities);
    tcase_add_loop_test(tests, ordinary_forms_read_like_the_plain_one, 0, COUNT_OF(SAME_AS_PLAIN));
    tcase_add_test(tests, utf16_reads);
    tcase_add_loop_test(tests, a_fault_is_named_with_its_place, 0, COUNT_OF(FAULTS));
    tcase_add_test(tests, all_faults_are_reported_together);
    tcase_add_test(tests, what_has_no_effect_or_is_rounded_is_noted);
    tcase_add_test(tests, overrides_act_like_edits);
    tcase_add_test(tests, an_override_affects_the_stages_from_its_first);
    tcase_add_loop_test(tests, the_resolved_input_means_the_same_from_anywhere, 0, COUNT_OF(EXAMPLES));
    tcase_add_test(tests, fingerprints_see_physics_alone);
    tcase_add_test(tests, help_explains_every_key);
    tcase_add_test(tests, the_manual_is_current);
}
