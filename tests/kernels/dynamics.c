/* Laws of the integrator and the constraints, and the promise of the same bits every time. */
#include "analysis/statistics.h"
#include "tests/kernels/engine.h"
#include "tests/support/test.h"

#include <omp.h>
#include <string.h>

static Error err;
static Scene scene;

static Md *begin_solution(double dt) {
    scene_begin_solution(&scene);
    Md *md = engine_for(&scene);
    engine_relax(md, &scene, 300);
    scene_heat(&scene, 300, dt);
    return md;
}

static Drift drift_of(const Samples *samples, double dt) {
    static Statistics statistics;
    statistics = (Statistics){.dt = dt, .atom_count = scene.system.atom_count};
    statistics_add(&statistics, samples);
    return statistics_drift(&statistics);
}

/* Leapfrog turns a harmonic oscillator by acos(1 - (w dt)^2 / 2) a step. */
START_TEST(a_bond_follows_leapfrogs_exact_solution) {
    scene_begin(&scene, scene_method(COULOMB_NONE), box_rectangular(2, 2, 2), 0);
    scene_add_atom(&scene, 0, 0, vec(-0.05, 1, 1));
    scene_add_atom(&scene, 0, 0, vec(0.07, 1, 1));
    scene_exclude(&scene, 0, 1);
    scene.system.terms.at[scene.system.terms.count++] = (Term){TERM_BOND, {0, 1}, {0.1, 8e4}};
    double dt = 0.002, turn = acos(1 - 8e4 / 8 * dt * dt / 2);
    scene.state.velocities[1].x = 0.01 * (1 - cos(turn)) / dt;
    scene.state.velocities[0].x = -scene.state.velocities[1].x;
    engine_run(engine_for(&scene), &scene, (Dynamics){.dt = dt, .steps = 200});
    assert_close(scene.state.positions[1].x - scene.state.positions[0].x, 0.1 + 0.02 * cos(200 * turn), 2e-6);
}

START_TEST(the_energy_error_grows_as_the_square_of_the_step) {
    static Scene start;
    static Vec3 positions[SCENE_ATOMS], velocities[SCENE_ATOMS];
    Method method = scene_method(COULOMB_NONE);
    method.lj.modifier = MODIFIER_FORCE_SWITCH;
    scene_begin(&scene, method, box_rectangular(2.7, 2.7, 2.7), 0.33);
    scene_add_ions(&scene, 512);
    scene_heat(&scene, 200, 0);
    Md *md = engine_for(&scene);
    engine_run(md, &scene, (Dynamics){.dt = 0.005, .steps = 400});

    double scatter[3];
    for (int k = 0; k < 3; k++) {
        start = scene;
        start.state.positions = memcpy(positions, scene.state.positions, sizeof positions);
        start.state.velocities = memcpy(velocities, scene.state.velocities, sizeof velocities);
        Dynamics dynamics = {.dt = 0.002 * (1 << k), .steps = 2000 >> k, .sample_every = 4 >> k};
        scatter[k] = drift_of(engine_run(md, &start, dynamics), dynamics.dt).scatter;
    }
    assert_close(scatter[1] / scatter[0], 4, 0.8);
    assert_close(scatter[2] / scatter[1], 4, 0.8);
}

static Dynamics ensemble(int index, int64_t steps) {
    return (Dynamics){.dt = 0.001,
                      .steps = steps,
                      .sample_every = 10,
                      .seed = 7,
                      .thermostat = index > 0,
                      .barostat = index > 1,
                      .temperature_from = 300,
                      .temperature_to = 350,
                      .tau_t = 0.1,
                      .pressure = 1,
                      .tau_p = 2};
}

START_TEST(each_ensemble_keeps_its_conserved_energy_and_the_constraints) {
    Md *md = begin_solution(0.001);
    const Samples *samples = engine_run(md, &scene, ensemble(_i, 1000));
    assert_constrained(&scene, 1e-5);
    ck_assert_int_eq(samples->count, 100);
    double exchanged = 0, lost = 0;
    FOR_EACH (const Sample, sample, *samples) {
        exchanged = fmax(exchanged, fabs(sample->potential - samples->at[0].potential));
        lost = fmax(lost, fabs(sample->conserved - samples->at[0].conserved));
    }
    assert_that(lost < 0.01 * exchanged, "%g lost while %g was exchanged", lost, exchanged);

    Vec3 momentum = vec(0, 0, 0);
    for (int i = 0; i < scene.system.atom_count; i++)
        momentum = vec_add_scaled(momentum, scene.system.atoms[i].mass, scene.state.velocities[i]);
    assert_close(vec_length(momentum) / scene.system.atom_count, 0, 0.01);
}

/* By the virial theorem a lone molecule at rest exerts no pressure, however it spins and shakes: the
 * constraints' virial must cancel the kinetic energy. */
START_TEST(a_spinning_molecule_exerts_no_pressure) {
    scene_begin(&scene, scene_method(COULOMB_REACTION_FIELD), box_rectangular(2.5, 2.5, 2.5), 0.8);
    (_i ? scene_add_chains : scene_add_waters)(&scene, 1);
    scene_heat(&scene, 300, 0.0005);
    const Samples *samples =
        engine_run(engine_for(&scene), &scene, (Dynamics){.dt = 0.0005, .steps = 20000, .sample_every = 3});
    double pressure = 0, ideal = 0;
    FOR_EACH (const Sample, sample, *samples) {
        pressure += sample->pressure;
        ideal += scene.system.units.pressure * 2 * sample->kinetic / (3 * sample->volume);
    }
    assert_close(pressure / ideal, 0, _i ? 0.02 : 1e-3);
}

typedef struct {
    Samples samples;
    State state;
} Outcome;

enum { STEPS = 300 };

static void advance(Md *md, int64_t steps, Outcome *outcome) {
    assert_ok(md_advance(md, steps, &outcome->samples, &err), &err);
    assert_ok(state_copy(&outcome->state, &scene.state, &err) && md_read_state(md, &outcome->state, &err),
              &err);
}

static void outcome_free(Outcome *outcome) {
    free(outcome->samples.at);
    state_free(&outcome->state);
}

static void assert_same_bits(const Outcome *a, const Outcome *b) {
    size_t bytes = scene.system.atom_count * sizeof(Vec3);
    ck_assert_int_eq(a->samples.count, b->samples.count);
    ck_assert_mem_eq(a->samples.at, b->samples.at, a->samples.count * sizeof(Sample));
    ck_assert_mem_eq(a->state.positions, b->state.positions, bytes);
    ck_assert_mem_eq(a->state.velocities, b->state.velocities, bytes);
}

static void ignore_pair(void *, const ListedPair *) {
}

START_TEST(cuts_threads_and_restarts_change_no_bit) {
    begin_solution(0.001);
    scene.method.pair_list.background = _i / 3;
    Md *md = engine_for(&scene);
    Dynamics dynamics = ensemble(_i % 3, STEPS);
    dynamics.dt = 0.002;
    Outcome whole = {}, cut = {}, restarted = {};
    assert_ok(md_begin(md, &scene.state, &dynamics, &err), &err);
    advance(md, STEPS, &whole);

    int threads = omp_get_max_threads();
    omp_set_num_threads(threads + 1);
    assert_ok(md_begin(md, &scene.state, &dynamics, &err), &err);
    while (md_step(md) < STEPS) {
        int64_t steps = (int64_t)test_random(0, 12);
        advance(md, MIN(steps, STEPS - md_step(md)), &cut);
        if (steps == 3) assert_ok(md_visit_pairs(md, ignore_pair, nullptr, &err), &err);
    }
    omp_set_num_threads(threads);
    assert_same_bits(&whole, &cut);

    assert_ok(md_begin(md, &scene.state, &dynamics, &err), &err);
    for (int64_t steps = 0; md_step(md) < STEPS; steps += 17) {
        advance(md, MIN(steps, STEPS - md_step(md)), &restarted);
        Bytes record = {};
        assert_ok(md_save(md, &record, &err), &err);
        md = engine_for(&scene);
        assert_ok(md_restore(md, &(ByteReader){record.at, record.count, false}, &dynamics, &err), &err);
        free(record.at);
    }
    assert_same_bits(&whole, &restarted);
    outcome_free(&whole);
    outcome_free(&cut);
    outcome_free(&restarted);
}

START_TEST(a_record_that_is_cut_short_or_too_new_is_refused) {
    begin_solution(0.001);
    scene.method.pair_list.background = true;
    Md *md = engine_for(&scene);
    Dynamics dynamics = ensemble(2, STEPS);
    Outcome outcome = {};
    Bytes record = {};
    assert_ok(md_begin(md, &scene.state, &dynamics, &err), &err);
    advance(md, 60, &outcome);
    assert_ok(md_save(md, &record, &err), &err);
    for (size_t lost = 1; lost <= record.count; lost += (size_t)test_random(1, (double)record.count / 20)) {
        Error refusal = {};
        ck_assert(!md_restore(md, &(ByteReader){record.at, record.count - lost, false}, &dynamics, &refusal));
        assert_that(strstr(refusal.message, "is damaged"), "%s", refusal.message);
    }
    assert_ok(md_restore(md, &(ByteReader){record.at, record.count, false}, &dynamics, &err), &err);

    Error refusal = {};
    record.at[0]++;
    ck_assert(!md_restore(md, &(ByteReader){record.at, record.count, false}, &dynamics, &refusal));
    assert_that(strstr(refusal.message, "a newer froglet"), "%s", refusal.message);
    bytes_free(&record);
    outcome_free(&outcome);
}

void add_tests(TCase *tests) {
    tcase_add_unchecked_fixture(tests, nullptr, engine_close);
    tcase_add_test(tests, a_bond_follows_leapfrogs_exact_solution);
    tcase_add_test(tests, the_energy_error_grows_as_the_square_of_the_step);
    tcase_add_loop_test(tests, each_ensemble_keeps_its_conserved_energy_and_the_constraints, 0, 3);
    tcase_add_loop_test(tests, a_spinning_molecule_exerts_no_pressure, 0, 2);
    tcase_add_loop_test(tests, cuts_threads_and_restarts_change_no_bit, 0, 6);
    tcase_add_test(tests, a_record_that_is_cut_short_or_too_new_is_refused);
}
