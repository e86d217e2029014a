/* What happens when a run outgrows its plans: lists, the force scale, the mesh, and a 32-bit step count. */
#include "md/engine.h"
#include "model/neighbours.h"
#include "tests/kernels/engine.h"
#include "tests/support/test.h"

static Error err;
static Scene scene;
static Samples samples;

static void finish() {
    free(samples.at);
    engine_close();
}

static Method fluid_method(bool background) {
    Method method = scene_method(COULOMB_NONE);
    method.lj.modifier = MODIFIER_FORCE_SWITCH;
    method.pair_list.background = background;
    return method;
}

static Md *begin_fluid(bool background) {
    scene_begin(&scene, fluid_method(background), box_rectangular(2.7, 2.7, 2.7), 0.33);
    scene_add_ions(&scene, 512);
    samples.count = 0;
    return engine_for(&scene);
}

static void count_listed(void *count, const ListedPair *pair) {
    *(long *)count += pair->kept && vec_length(pair->separation) < 0.85;
}

static void count_present(void *count, int, int, Vec3) {
    ++*(long *)count;
}

/* The lists may miss a pair that has only just come within the cut-off of 0.9 nm, but no closer one. */
static void assert_no_close_pair_missed(Md *md) {
    long listed = 0, present = 0;
    Neighbours *neighbours = nullptr;
    assert_ok(md_visit_pairs(md, count_listed, &listed, &err) && md_read_state(md, &scene.state, &err), &err);
    assert_ok(neighbours_create(&neighbours, &scene.state, 0.85, &err), &err);
    neighbours_pairs(neighbours, count_present, &present);
    neighbours_free(neighbours);
    ck_assert_int_eq(listed, present);
}

static void assert_energy_is_conserved(double share) {
    const Sample *last = &samples.at[samples.count - 1];
    assert_close(last->conserved, samples.at[0].conserved, share * last->kinetic);
}

/* At rest, the plan is for the smallest buffer and the longest lifetime. */
START_TEST(a_start_from_rest_calls_for_early_searches) {
    Md *md = begin_fluid(_i);
    assert_ok(md_begin(md, &scene.state, &(Dynamics){.dt = 0.004, .sample_every = 1}, &err), &err);
    for (int round = 0; round < 15; round++) {
        assert_ok(md_advance(md, 19, &samples, &err), &err);
        assert_no_close_pair_missed(md);
    }
    ck_assert_int_gt(md_facts(md).early_searches, 0);
    assert_energy_is_conserved(5e-3);
}

/* The step is too short for atoms to move, so only the box can bring pairs into range. */
START_TEST(the_prune_follows_a_shrinking_box_but_not_a_trembling_one) {
    Md *md = begin_fluid(_i);
    Dynamics dynamics = {.dt = 1e-6, .barostat = true, .pressure = 1e5, .tau_p = 1e-5};
    assert_ok(md_begin(md, &scene.state, &dynamics, &err), &err);
    for (int step = 0; step < 50; step++) {
        assert_ok(md_advance(md, 1, &samples, &err), &err);
        assert_no_close_pair_missed(md);
    }
    ck_assert(scene.state.box.a.x < 2.4);

    dynamics.pressure *= 2;
    dynamics.tau_p = 1;
    assert_ok(md_begin(md, &scene.state, &dynamics, &err) && md_advance(md, 400, &samples, &err), &err);
    MdFacts facts = md_facts(md);
    ck_assert_int_le(facts.prunes, facts.searches);
}

/* Out of range there is no force at all, so the collision overflows any scale chosen before it. */
START_TEST(a_collision_rescales_the_forces_and_loses_no_step) {
    scene_begin(&scene, fluid_method(_i), box_rectangular(9, 9, 9), 0);
    samples.count = 0;
    scene_add_atom(&scene, 0, 0, vec(3, 1, 1));
    scene_add_atom(&scene, 0, 0, vec(6, 1, 1));
    scene.state.velocities[0].x = 3;
    scene.state.velocities[1].x = -3;
    Md *md = engine_for(&scene);
    assert_ok(md_begin(md, &scene.state, &(Dynamics){.dt = 0.0005, .sample_every = 1}, &err), &err);
    double unit = md_facts(md).force_unit;
    assert_ok(md_advance(md, 1600, &samples, &err) && md_read_state(md, &scene.state, &err), &err);

    ck_assert(md_facts(md).force_unit > 1e6 * unit);
    ck_assert_int_eq(samples.count, 1600);
    assert_close(scene.state.velocities[0].x, -3, 1e-3);
    assert_energy_is_conserved(1e-3);
}

START_TEST(the_step_count_passes_two_to_the_32) {
    const int64_t far =
        (INT64_C(1) << 32) - 95; /* no multiple of 1000, which stops the centre of mass, is near */
    double potential[2];
    for (int late = 0; late < 2; late++) {
        test_seed(1);
        begin_fluid(_i);
        scene_heat(&scene, 200, 0);
        Md *md = engine_current();
        assert_ok(md_begin(md, &scene.state, &(Dynamics){.dt = 0.004, .sample_every = 1}, &err), &err);
        md->step = md->current->plan.step = late * far;
        md->renewal += md->step;
        control_reset(md);
        gpu_import(&md->gpu, (u32)md->step, true);

        assert_ok(md_advance(md, 300, &samples, &err), &err);
        ck_assert(md_step(md) == late * far + 300 && samples.at[299].step == late * far + 299);
        potential[late] = samples.at[299].potential;
    }
    assert_close(potential[1], potential[0], 0);
}

START_TEST(the_mesh_follows_a_growing_box) {
    scene_begin(&scene, scene_method(COULOMB_PME), box_rectangular(2, 2, 2), 0.33);
    scene.method.pair_list.background = _i;
    scene_add_ions(&scene, 64);
    scene_heat(&scene, 3000, 0);
    Md *md = engine_for(&scene);
    int points = md_facts(md).mesh->size[0];
    Dynamics dynamics = {.dt = 0.001,
                         .steps = 1500,
                         .sample_every = 10,
                         .thermostat = true,
                         .barostat = true,
                         .temperature_from = 3000,
                         .temperature_to = 3000,
                         .tau_t = 0.1,
                         .pressure = 100,
                         .tau_p = 0.5};
    const Samples *run = engine_run(md, &scene, dynamics);
    ck_assert(scene.state.box.a.x > 2.6);
    ck_assert_int_gt(md_facts(md).mesh->size[0], points);
    assert_close(run->at[run->count - 1].conserved, run->at[0].conserved, 0.02 * run->at[0].kinetic);
}

void add_tests(TCase *tests) {
    tcase_add_unchecked_fixture(tests, nullptr, finish);
    tcase_add_loop_test(tests, a_start_from_rest_calls_for_early_searches, 0, 2);
    tcase_add_loop_test(tests, the_prune_follows_a_shrinking_box_but_not_a_trembling_one, 0, 2);
    tcase_add_loop_test(tests, a_collision_rescales_the_forces_and_loses_no_step, 0, 2);
    tcase_add_loop_test(tests, the_step_count_passes_two_to_the_32, 0, 2);
    tcase_add_loop_test(tests, the_mesh_follows_a_growing_box, 0, 2);
}
