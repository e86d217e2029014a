/* The minimiser and the start-up check. */
#include "prepare/minimize.h"
#include "prepare/startup_check.h"
#include "tests/kernels/engine.h"
#include "tests/support/test.h"

static Error err;
static Scene scene;
static Minimization result;

static void run_minimizer(double max_force, int steps) {
    MinimizeOptions options = {.max_force = max_force, .steps = steps};
    assert_ok(minimize(engine_for(&scene), &scene.system, &scene.state, &options, &result, &err), &err);
}

/* Wales and Doye, J. Phys. Chem. A 101, 5111 (1997): -44.326801 epsilon. */
START_TEST(thirteen_atoms_relax_to_the_icosahedron) {
    Method method = scene_method(COULOMB_NONE);
    method.lj.modifier = MODIFIER_NONE;
    scene_begin(&scene, method, box_rectangular(3.2, 3.3, 3.4), 0);
    scene_add_atom(&scene, 0, 0, vec(0, 0, 0));
    for (int k = 0; k < 12; k++) {
        Vec3 corner = random_vector(0.04);
        corner.at[k % 3] += k / 3 % 2 ? 0.18 : -0.18;
        corner.at[(k + 1) % 3] += k / 6 ? 0.29 : -0.29;
        scene_add_atom(&scene, 0, 0, corner);
    }
    run_minimizer(0.01, 100);
    ck_assert_int_eq(result.outcome, MINIMIZE_CONVERGED);
    assert_close(result.potential / 0.65, -44.326801, 1e-4);
}

START_TEST(molecules_thrown_on_each_other_are_minimised) {
    scene_begin_solution(&scene);
    FOR_EACH (const Water, water, scene.system.waters) {
        Vec3 *x = &scene.state.positions[water->oxygen],
             place = water->oxygen % 10 ? random_vector(5) : scene.state.positions[0];
        for (int k = 2; k >= 0; k--) x[k] = vec_add(place, vec_sub(x[k], x[0]));
    }
    Md *md = engine_for(&scene);
    assert_ok(startup_check(md, &scene.system, &scene.method, &scene.state, &(StartupCheck){}, &err), &err);
    run_minimizer(200, 500);
    ck_assert_int_eq(result.outcome, MINIMIZE_CONVERGED);
    assert_constrained(&scene, 1e-9);
    assert_that(result.potential < -30 * 200, "the energy is %g", result.potential);
}

START_TEST(an_impossible_force_ends_by_itself) {
    scene_begin(&scene, scene_method(COULOMB_NONE), box_rectangular(3.2, 3.3, 3.4), 0.32);
    scene_add_ions(&scene, 64);
    run_minimizer(0, 3);
    ck_assert(result.outcome == MINIMIZE_OUT_OF_STEPS && result.steps == 3);
    run_minimizer(0, 100000);
    ck_assert(result.outcome == MINIMIZE_STALLED || result.max_force == 0);
    assert_that(result.steps < 3000 && result.max_force < 1, "%g after %d steps", result.max_force,
                (int)result.steps);
}

static bool check_start(Md *md, const Method *method) {
    StartupCheck check;
    err = (Error){};
    return startup_check(md, &scene.system, method, &scene.state, &check, &err) && check.atoms > 0;
}

/* The lattice has no forces, and pairs exactly at the cut-off. */
START_TEST(the_check_passes_a_perfect_lattice) {
    scene_begin(&scene, scene_method(_i ? COULOMB_PME : COULOMB_CUTOFF), box_rectangular(2.4, 2.4, 2.4), 0);
    scene_add_rock_salt(&scene, 8);
    assert_ok(check_start(engine_for(&scene), &scene.method), &err);
}

START_TEST(the_check_passes_a_coarse_mesh_in_a_skewed_box) {
    scene_begin_solution(&scene);
    scene.method.mesh = (MeshSettings){0.42, 4};
    assert_ok(check_start(engine_for(&scene), &scene.method), &err);
}

/* The engine and the check are told different things, as if the device computed wrongly. */
START_TEST(the_check_notices_wrong_pairs_terms_and_meshes) {
    scene_begin_solution(&scene);
    Md *md = engine_for(&scene);
    engine_relax(md, &scene, 2000);
    assert_ok(check_start(md, &scene.method), &err);

    Scene told = scene;
    if (_i == 0) told.method.coulomb.epsilon_r = 1.02;
    if (_i == 1) told.system.terms.count = 0;
    if (_i == 2) ((MeshPlan *)md_facts(md).mesh)->size[0] /= 2;
    ck_assert(!startup_check(md, &told.system, &told.method, &told.state, &(StartupCheck){}, &err));
    ck_assert_int_eq(err.status, STATUS_DEVICE);
}

void add_tests(TCase *tests) {
    tcase_add_unchecked_fixture(tests, nullptr, engine_close);
    tcase_add_test(tests, thirteen_atoms_relax_to_the_icosahedron);
    tcase_add_test(tests, molecules_thrown_on_each_other_are_minimised);
    tcase_add_test(tests, an_impossible_force_ends_by_itself);
    tcase_add_loop_test(tests, the_check_passes_a_perfect_lattice, 0, 2);
    tcase_add_test(tests, the_check_passes_a_coarse_mesh_in_a_skewed_box);
    tcase_add_loop_test(tests, the_check_notices_wrong_pairs_terms_and_meshes, 0, 3);
}
