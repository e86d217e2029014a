/* The kernels against the double-precision sum. Each variant is one compiled program, so the table pairs up
 * the options until every one has been seen, rather than trying all their combinations. */
#include "reference/terms.h"
#include "tests/kernels/engine.h"
#include "tests/support/test.h"

constexpr double SINGLE_PRECISION = 2e-5;
constexpr double FINE_MESH = 1e-4;

static Scene scene;

typedef struct {
    Mixing mixing;
    Modifier modifier;
    CoulombMethod coulomb;
    LjMethod lj;
    CombinationRule grid_rule;
    SplitKind split;
    EwaldKernel kernel;
    MeshSettings mesh;
    double coulomb_cutoff;
} Variant;

static const Variant variants[] = {
    {MIXING_GEOMETRIC, MODIFIER_NONE, .coulomb = COULOMB_NONE},
    {MIXING_LORENTZ_BERTHELOT, MODIFIER_FORCE_SWITCH, .coulomb = COULOMB_CUTOFF},
    {MIXING_TABLE, MODIFIER_POTENTIAL_SWITCH, .coulomb = COULOMB_REACTION_FIELD},
    {MIXING_GEOMETRIC, MODIFIER_POTENTIAL_SHIFT, COULOMB_PME, .split = SPLIT_PROLATE, .mesh = {0.09, 5}},
    {MIXING_LORENTZ_BERTHELOT, MODIFIER_POTENTIAL_SHIFT, COULOMB_PME, .split = SPLIT_GAUSSIAN,
     .kernel = EWALD_TABLE, .mesh = {0.13, 7}, .coulomb_cutoff = 1.1},
    {MIXING_TABLE, MODIFIER_POTENTIAL_SHIFT, COULOMB_PME, LJ_PME, RULE_GEOMETRIC, SPLIT_GAUSSIAN,
     .mesh = {0.1, 8}},
    {MIXING_LORENTZ_BERTHELOT, MODIFIER_NONE, COULOMB_NONE, LJ_PME, RULE_LORENTZ_BERTHELOT,
     .mesh = {0.09, 6}},
};

static double begin_variant(const Variant *variant, Box box, double spacing) {
    Method method = scene_method(variant->coulomb);
    method.lj.method = variant->lj;
    method.lj.modifier = variant->modifier;
    method.lj.grid_rule = variant->grid_rule;
    method.lj.dispersion_correction = variant->lj == LJ_CUTOFF;
    method.coulomb.split = variant->split;
    method.coulomb.kernel = variant->kernel;
    method.coulomb.epsilon_r = 1.5;
    method.coulomb.epsilon_rf = 60;
    method.coulomb.cutoff = fmax(variant->coulomb_cutoff, method.lj.cutoff);
    method.mesh = variant->mesh;
    scene_begin(&scene, method, box, spacing);
    scene_mix(&scene, variant->mixing);
    return variant->mesh.order ? FINE_MESH : SINGLE_PRECISION;
}

START_TEST(every_variant_agrees_at_every_cluster_boundary) {
    static const int counts[] = {7, 8, 9, 63, 64, 65, 1000};
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        double tolerance = begin_variant(&variants[_i], box_rectangular(3.2, 3.3, 3.4), 0.32);
        scene_add_ions(&scene, counts[k]);
        assert_engine_agrees(&scene, tolerance);
    }
}

/* Its only force is the mesh's error, which the host's mesh shares. Two such ions, a cut-off apart, have an
 * energy and a force of about 40. */
START_TEST(every_variant_agrees_for_one_atom) {
    static Evaluation found, right;
    double tolerance = begin_variant(&variants[_i], box_rectangular(3.2, 3.3, 3.4), 0.32);
    scene_add_ions(&scene, 1);
    engine_evaluate(engine_for(&scene), &scene, &found);
    scene_reference(&scene, &right);
    ForceField field = {&scene.system, &scene.method, md_facts(engine_current()).mesh};
    Vec3 force = vec(0, 0, 0);
    Error err = {};
    for (int index = 0; index < channel_count(&field); index++) {
        Channel channel = channel_at(&field, index);
        assert_ok(mesh_sum(&field, &channel, &scene.state, &(int){}, 1, &force, &err), &err);
    }
    assert_close(vec_length(vec_sub(found.forces[0], force)), 0, 40 * SINGLE_PRECISION);
    assert_close(energies_potential(&found.energies), energies_potential(&right.energies), 40 * tolerance);
}

/* Molecules are broken across several boxes, and one excluded pair lies beyond the cut-off. */
START_TEST(bonded_terms_and_exclusions_agree) {
    static const int chosen[] = {2, 3, 5};
    double tolerance = begin_variant(&variants[chosen[_i]], box_rectangular(3.2, 3.3, 3.4), 0.8);
    scene_add_chains(&scene, 40);
    scene_add_waters(&scene, 24);
    scene_exclude(&scene, 0, 14 * 26);
    for (int i = 0; i < scene.system.atom_count; i++) {
        Vec3 image = vec(i % 5 - 2, i % 3 - 1, i % 2);
        scene.state.positions[i] =
            vec_add(scene.state.positions[i], box_to_cartesian(&scene.state.box, image));
    }
    assert_engine_agrees(&scene, tolerance);
}

START_TEST(triclinic_and_barely_large_enough_boxes_agree) {
    const Box boxes[] = {box_rectangular(1.8001, 1.8001, 1.8001),
                         box_dodecahedron(1.8001),
                         box_octahedron(1.8001),
                         {vec(1.9, 0, 0), vec(-0.9, 2.3, 0), vec(0.9, -1.1, 3)}};
    for (size_t k = 0; k < COUNT_OF(boxes); k++) {
        double tolerance = begin_variant(&variants[2 + _i], boxes[k], 0.33);
        scene_add_waters(&scene, 125);
        assert_engine_agrees(&scene, tolerance);
    }
}

START_TEST(a_mesh_too_large_for_the_small_transform_agrees) {
    begin_variant(&variants[3], (Box){vec(1.9, 0, 0), vec(0.4, 2, 0), vec(0.3, -0.5, 3.5)}, 0.33);
    scene.method.mesh = (MeshSettings){0.04, 4};
    scene_add_waters(&scene, 200);
    assert_engine_agrees(&scene, FINE_MESH);
    ck_assert_int_gt(md_facts(engine_current()).mesh->size[2], SMALL_MESH_EDGE);
}

START_TEST(a_gas_in_a_vast_box_agrees) {
    begin_variant(&variants[0], box_rectangular(60, 60, 60), 0.32);
    for (int k = 0; k < 100; k++) {
        Vec3 place = random_vector(30);
        scene_add_atom(&scene, 0, 0, place);
        scene_add_atom(&scene, 1, 0, vec_add(place, vec_add(vec(0.35, 0, 0), random_vector(0.05))));
    }
    assert_engine_agrees(&scene, 10 * SINGLE_PRECISION);
}

static double energy_at(Md *md, double r, Evaluation *result) {
    scene.state.positions[1] = vec_add(scene.state.positions[0], vec_scale(r, vec(0.6, 0, -0.8)));
    engine_evaluate(md, &scene, result);
    return result->energies.terms[ENERGY_LJ];
}

/* Repulsion alone and dispersion alone, so that neither hides a fault of the other. */
START_TEST(two_atoms_feel_the_slope_of_each_modified_potential) {
    static Evaluation here, beside, right;
    Method method = scene_method(COULOMB_NONE);
    method.lj.modifier = _i / 2;
    scene_begin(&scene, method, box_rectangular(3, 3, 3), 0);
    scene.system.lj[1] = scene.system.lj[SCENE_TYPES] = _i % 2 ? (LjPair){.c6 = 1} : (LjPair){.c12 = 1};
    scene_add_atom(&scene, 0, 0, vec(2.9, 1, 0.1));
    scene_add_atom(&scene, 1, 0, vec(0, 0, 0));
    Md *md = engine_for(&scene);
    int power = _i % 2 ? 6 : 12;
    for (int step = 0; step < 12; step++) {
        double r = 0.51 + 0.035 * step, h = 1e-3, size = pow(r, -power), energy = energy_at(md, r, &here);
        scene_reference(&scene, &right);
        assert_close(energy, right.energies.terms[ENERGY_LJ], SINGLE_PRECISION * size);
        assert_close(here.forces[1].x, right.forces[1].x, SINGLE_PRECISION * size * power / r);
        double slope = (energy_at(md, r + h, &beside) - energy_at(md, r - h, &beside)) / (2 * h);
        assert_close(here.forces[1].x / 0.6, -slope, 1e-3 * size * power / r);
    }
    if (method.lj.modifier != MODIFIER_NONE) assert_close(energy_at(md, 0.89999, &here), 0, 1e-3);
    assert_close(energy_at(md, 0.90001, &here), 0, 0);
}

START_TEST(rock_salt_has_madelungs_energy) {
    static Evaluation result;
    begin_variant(&variants[3], box_rectangular(3, 3, 3), 0);
    scene.method.mesh.spacing = 0.07;
    scene_add_rock_salt(&scene, 6);
    engine_evaluate(engine_for(&scene), &scene, &result);
    double f = scene.system.units.coulomb / scene.method.coulomb.epsilon_r;
    assert_close(-result.energies.terms[ENERGY_COULOMB] * 2 * 0.5 / (216 * f), 1.747565, 5e-6);
}

START_TEST(one_ion_has_wigners_energy_for_any_splitting) {
    static Evaluation result;
    begin_variant(&variants[4], box_rectangular(2.4, 2.4, 2.4), 0);
    scene.method.mesh.spacing = 0.08;
    scene.method.coulomb.tolerance = pow(10, -3 - 1.5 * _i);
    scene_add_atom(&scene, BARE_TYPE, 1, vec(0.3, 0.4, 0.5));
    engine_evaluate(engine_for(&scene), &scene, &result);
    double f = scene.system.units.coulomb / scene.method.coulomb.epsilon_r;
    assert_close(-result.energies.terms[ENERGY_COULOMB] * 2 * 2.4 / f, 2.837297, 1e-5);
}

static double scaled_potential(Md *md, double factor) {
    static Evaluation result;
    for (int axis = 0; axis < 3; axis++) scene_strain(&scene, axis, axis, factor - 1);
    engine_evaluate(md, &scene, &result);
    return energies_potential(&result.energies);
}

/* With a net charge. The virial's trace is half the energy's derivative by the logarithm of length. */
START_TEST(the_virial_is_the_energys_volume_derivative) {
    static Evaluation result;
    begin_variant(&variants[_i ? 5 : 3], box_rectangular(3.2, 3.3, 3.4), 0.32);
    scene_add_ions(&scene, 999);
    for (int i = 0; i < 20; i += 2) scene.system.atoms[i].charge = 1;
    Md *md = engine_for(&scene);
    engine_evaluate(md, &scene, &result);
    double h = 1e-3, larger = scaled_potential(md, exp(h)), smaller = scaled_potential(md, exp(-2 * h));
    double trace = result.energies.virial[0][0] + result.energies.virial[1][1] + result.energies.virial[2][2];
    assert_close((larger - smaller) / (4 * h), trace, 1e-3 * fabs(trace));
}

void add_tests(TCase *tests) {
    tcase_add_unchecked_fixture(tests, nullptr, engine_close);
    tcase_add_loop_test(tests, every_variant_agrees_at_every_cluster_boundary, 0, COUNT_OF(variants));
    tcase_add_loop_test(tests, every_variant_agrees_for_one_atom, 0, COUNT_OF(variants));
    tcase_add_loop_test(tests, bonded_terms_and_exclusions_agree, 0, 3);
    tcase_add_loop_test(tests, triclinic_and_barely_large_enough_boxes_agree, 0, 2);
    tcase_add_test(tests, a_mesh_too_large_for_the_small_transform_agrees);
    tcase_add_test(tests, a_gas_in_a_vast_box_agrees);
    tcase_add_loop_test(tests, two_atoms_feel_the_slope_of_each_modified_potential, 0, 8);
    tcase_add_test(tests, rock_salt_has_madelungs_energy);
    tcase_add_loop_test(tests, one_ion_has_wigners_energy_for_any_splitting, 0, 3);
    tcase_add_loop_test(tests, the_virial_is_the_energys_volume_derivative, 0, 2);
}
