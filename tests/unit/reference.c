/* The double-precision sum against exact answers and its own derivatives. tests/kernels holds the engine
 * against it. */
#include "reference/reference.h"
#include "tests/kernels/scene.h"
#include "tests/support/test.h"

static Scene scene;
static Evaluation result, moved;

static double potential() {
    scene_reference(&scene, &moved);
    return energies_potential(&moved.energies);
}

enum { METHODS = 6 };

/* Continuous potentials only, since a pair that crosses a jump changes the energy without a force. The box
 * is charged, and one excluded pair lies beyond the cut-off. */
static void begin_method(int index) {
    Method method = scene_method(index < 2 ? COULOMB_CUTOFF + index : COULOMB_PME);
    method.coulomb.epsilon_r = 2;
    method.coulomb.epsilon_rf = 50;
    method.coulomb.split = index % 2 ? SPLIT_GAUSSIAN : SPLIT_PROLATE;
    method.lj.modifier = index == 1   ? MODIFIER_FORCE_SWITCH
                         : index == 2 ? MODIFIER_POTENTIAL_SWITCH
                                      : MODIFIER_POTENTIAL_SHIFT;
    method.lj.dispersion_correction = index < 4;
    method.lj.method = index >= 4 ? LJ_PME : LJ_CUTOFF;
    method.lj.grid_rule = index == 4 ? RULE_GEOMETRIC : RULE_LORENTZ_BERTHELOT;
    scene_begin(&scene, method, box_octahedron(2.4), 0.8);
    scene_mix(&scene, MIXING_TABLE);
    scene_add_chains(&scene, 2);
    scene_add_ions(&scene, 9);
    scene_exclude(&scene, 0, scene.system.atom_count - 1);
    scene_reference(&scene, &result);
}

START_TEST(forces_are_the_energys_gradient) {
    begin_method(_i);
    double h = 1e-6;
    for (int i = 0; i < scene.system.atom_count; i += i < 6 ? 1 : 10) {
        Vec3 start = scene.state.positions[i], direction = random_vector(1);
        scene.state.positions[i] = vec_add_scaled(start, -h, direction);
        double before = potential();
        scene.state.positions[i] = vec_add_scaled(start, h, direction);
        assert_close(vec_dot(result.forces[i], direction), (before - potential()) / (2 * h), 1e-3);
        scene.state.positions[i] = start;
    }
}

/* Only the elements on and above the diagonal keep the box a lower triangle. */
START_TEST(the_virial_is_the_energys_strain_derivative) {
    begin_method(_i);
    double h = 1e-6;
    for (int a = 0; a < 3; a++)
        for (int b = a; b < 3; b++) {
            scene_strain(&scene, a, b, h);
            double stretched = potential();
            scene_strain(&scene, a, b, a == b ? -2 * h / (1 + h) : -2 * h);
            assert_close(result.energies.virial[a][b], (stretched - potential()) / (4 * h), 1e-4);
            assert_close(result.energies.virial[a][b], result.energies.virial[b][a], 1e-8);
            scene_strain(&scene, a, b, a == b ? h / (1 - h) : h);
        }
}

START_TEST(rock_salt_has_madelungs_energy) {
    scene_begin(&scene, scene_method(COULOMB_PME), box_rectangular(2, 2, 2), 0);
    scene_add_rock_salt(&scene, 4);
    assert_close(-potential() * 2 * 0.5 / (64 * scene.system.units.coulomb), 1.747564594633182, 1e-9);
}

START_TEST(one_ion_has_wigners_energy) {
    scene_begin(&scene, scene_method(COULOMB_PME), box_rectangular(2, 2, 2), 0);
    scene.method.coulomb.split = SPLIT_GAUSSIAN;
    scene.method.coulomb.tolerance = pow(10, -3 - 2 * _i);
    scene_add_atom(&scene, BARE_TYPE, 1, vec(0.3, 0.4, 0.5));
    assert_close(-potential() * 2 * 2 / scene.system.units.coulomb, 2.837297, 1e-6);
}

/* The lattice sum of r^-6 for fcc is 14.45392 (Jones and Ingham, 1925). */
START_TEST(lj_pme_gives_the_lattice_sum_of_dispersion) {
    scene_begin(&scene, scene_method(COULOMB_NONE), box_rectangular(2, 2, 2), 0);
    scene.method.lj = (LjSettings){LJ_PME, MODIFIER_NONE, 0.95, .tolerance = 1e-7};
    scene.system.lj[0] = (LjPair){.c6 = 1};
    scene.method.lj.grid_rule = RULE_GEOMETRIC;
    for (int k = 0; k < 64; k++) {
        int x = k % 4, y = k / 4 % 4, z = k / 16;
        if ((x + y + z) % 2) scene_add_atom(&scene, 0, 0, vec_scale(0.5, vec(x, y, z)));
    }
    assert_close(-2 * potential() / 32 * pow(0.5, 3), 14.45392, 1e-5);
}

START_TEST(atoms_in_one_place_are_named) {
    scene_begin(&scene, scene_method(COULOMB_NONE), box_rectangular(2, 2, 2), 0.32);
    scene_add_ions(&scene, 5);
    scene.state.positions[4] = scene.state.positions[1];
    Error err = {};
    ck_assert(
        !reference_evaluate(&scene.system, &scene.method, &scene.state, &result.energies, nullptr, &err));
    ck_assert_int_eq(err.status, STATUS_UNSTABLE);
    assert_contains(err.message, "atoms 2 and 5");
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, forces_are_the_energys_gradient, 0, METHODS);
    tcase_add_loop_test(tests, the_virial_is_the_energys_strain_derivative, 0, METHODS);
    tcase_add_test(tests, rock_salt_has_madelungs_energy);
    tcase_add_loop_test(tests, one_ion_has_wigners_energy, 0, 3);
    tcase_add_test(tests, lj_pme_gives_the_lattice_sum_of_dispersion);
    tcase_add_test(tests, atoms_in_one_place_are_named);
}
