/* The splits, the mesh plan, the host's constraints and cell list, and the parting of overlaps. */
#include "model/neighbours.h"
#include "physics/constraints.h"
#include "prepare/overlaps.h"
#include "reference/terms.h"
#include "tests/kernels/scene.h"
#include "tests/support/test.h"

#include <string.h>

static Error err;
static Scene scene;
static MeshPlan plan;

static Split some_split(int index) {
    const Split splits[] = {split_gaussian(0.9, 1e-5), split_dispersion(0.9, 1e-3), split_prolate(0.9, 6),
                            split_prolate(0.9, 18)};
    return splits[index];
}

static bool choose_plan() {
    err = (Error){};
    return mesh_plan_choose(&plan, &scene.system, &scene.state.box, &scene.method, &err);
}

START_TEST(a_splits_force_and_slope_are_derivatives) {
    Split split = some_split(_i);
    double h = 1e-5, slope, unused;
    for (int trial = 0; trial < 100; trial++) {
        double r = test_random(0.01, 2), k = test_random(0.1, 60);
        assert_close(split_smooth_force(&split, r) * r,
                     (split_smooth(&split, r - h) - split_smooth(&split, r + h)) / (2 * h),
                     1e-7 * split_smooth(&split, 0));
        split_spectrum(&split, k, &slope);
        assert_close(slope,
                     (split_spectrum(&split, k + h, &unused) - split_spectrum(&split, k - h, &unused)) /
                         (2 * h),
                     1e-7);
    }
    assert_close(split_smooth_force(&split, 0) / split_smooth_force(&split, 2e-4), 1, 1e-5);
}

/* A Coulomb split's short-ranged part is what can be integrated, and the transform of 1/r is 4 pi / k^2. */
START_TEST(a_splits_spectrum_is_its_fourier_transform) {
    Split split = some_split(_i);
    bool coulomb = split.kind != SPLIT_DISPERSION;
    double dr = coulomb ? 1e-4 : 2e-3, slope;
    for (int trial = 0; trial < 4; trial++) {
        double k = 0.01 + 5.5 * trial, integral = 0;
        for (int step = 0; step < 18000; step++) {
            double r = (step + 0.5) * dr, smooth = split_smooth(&split, r);
            integral += 4 * M_PI * r * sin(k * r) / k * (coulomb ? 1 / r - smooth : smooth) * dr;
        }
        assert_close(split_spectrum(&split, k, &slope), coulomb ? 4 * M_PI - k * k * integral : integral,
                     coulomb ? 1e-5 : 2e-4);
        if (coulomb && trial == 0) assert_close(split_short_integral(&split), integral, 1e-5);
    }
}

START_TEST(a_fit_keeps_its_promise) {
    Split split = some_split(_i);
    SmoothFit fit;
    double allowed = 1e-9 * pow(split_smooth_force(&split, 0), 2),
           promised = split_fit(&fit, &split, allowed), error = 0;
    for (int step = 0; step < 900; step++) {
        double r = (step + 0.5) * 1e-3;
        error += 4 * M_PI * pow(r * r * (fit_force(&fit, r) - split_smooth_force(&split, r)), 2) * 1e-3;
    }
    assert_that(promised <= allowed, "%g is over %g", promised, allowed);
    assert_close(error, promised, 0.01 * promised);
    double at_zero = 0;
    for (int k = 0; k <= fit.degree + 1; k++) at_zero += fit.energy[k] * pow(-fit.centre, k);
    assert_close(at_zero / split_smooth(&split, 0), 1, 1e-9);
}

START_TEST(lj_channels_give_the_grid_rule) {
    Mixing mixing = _i ? MIXING_LORENTZ_BERTHELOT : MIXING_GEOMETRIC;
    scene_begin(&scene, scene_method(COULOMB_NONE), box_rectangular(3, 3, 3), 0.32);
    scene_mix(&scene, mixing);
    plan = (MeshPlan){};
    assert_ok(mesh_plan_lj_channels(&plan, &scene.system, _i ? RULE_LORENTZ_BERTHELOT : RULE_GEOMETRIC, &err),
              &err);
    ck_assert_int_eq(plan.lj_channels, _i ? 3 : 1);
    for (int a = 0; a < SCENE_TYPES; a++)
        for (int b = 0; b < SCENE_TYPES; b++)
            assert_close(mesh_plan_grid_c6(&plan, a, b), system_lj(&scene.system, a, b).c6, 1e-12);
}

/* The mesh's error alone: the RMS difference from a direct sum of the same split, or from a far finer mesh.
 */
static double measure_mesh_error() {
    static Vec3 forces[2][SCENE_ATOMS];
    static int atoms[SCENE_ATOMS];
    memset(forces, 0, sizeof forces);
    int count = scene.system.atom_count;
    for (int i = 0; i < count; i++) atoms[i] = i;
    assert_ok(choose_plan(), &err);
    ForceField field = {&scene.system, &scene.method, &plan};
    Channel channel = channel_at(&field, 0);
    assert_ok(mesh_sum(&field, &channel, &scene.state, atoms, count, forces[0], &err), &err);
    if (channel.split->kind == SPLIT_PROLATE) {
        plan.order = 8;
        plan.size[0] = plan.size[1] = plan.size[2] = 64;
        assert_ok(mesh_sum(&field, &channel, &scene.state, atoms, count, forces[1], &err), &err);
    } else {
        assert_ok(ewald_sum(&field, &channel, &scene.state, &(Energies){}, forces[1], &err), &err);
    }
    double sum = 0;
    for (int i = 0; i < count; i++) sum += pow(vec_length(vec_sub(forces[0][i], forces[1][i])), 2);
    return sqrt(sum / count);
}

START_TEST(the_chosen_mesh_is_as_accurate_as_the_customary_one) {
    scene_begin(&scene, scene_method(COULOMB_PME),
                _i % 2 ? box_octahedron(2.8) : box_rectangular(2.8, 2.8, 2.8), 0.31);
    scene_add_waters(&scene, 512);
    for (int i = 0; i < scene.system.atom_count; i += 3) {
        Vec3 move = random_vector(10); /* the estimate is for fluids: it knows no Bragg peaks */
        for (int k = i; k < i + 3; k++) scene.state.positions[k] = vec_add(scene.state.positions[k], move);
    }
    scene.method.coulomb.split = _i / 2 ? SPLIT_GAUSSIAN : SPLIT_PROLATE;
    double chosen = measure_mesh_error();
    assert_ok(choose_plan(), &err);
    ck_assert_int_lt(plan.size[0], 24);
    scene.method.coulomb.split = SPLIT_GAUSSIAN;
    scene.method.mesh = (MeshSettings){0.12, 4};
    double customary = measure_mesh_error();
    assert_that(chosen <= 1.2 * customary && chosen > customary / 3, "%g against %g", chosen, customary);
}

START_TEST(a_users_mesh_is_obeyed_or_refused_by_name) {
    scene_begin(&scene, scene_method(COULOMB_PME), box_rectangular(2.2, 3.1, 6.7), 0.32);
    scene_add_ions(&scene, 10);
    scene.method.mesh = (MeshSettings){0.2, 7};
    assert_ok(choose_plan(), &err);
    ck_assert(plan.order == 7 && plan.size[0] == 11 && plan.size[1] == 16 && plan.size[2] == 34);
    scene.method.mesh.spacing = 0.1;
    assert_ok(choose_plan(), &err);
    ck_assert(plan.size[0] == 24 && plan.size[1] == 32 && plan.size[2] == 70);

    scene.method.mesh.spacing = 0.5;
    ck_assert(!choose_plan());
    assert_contains(err.message, "mesh.order");
    scene.method.mesh.spacing = 1e-30;
    ck_assert(!choose_plan());
    assert_contains(err.message, "mesh.spacing");
    scene.method.mesh.spacing = 0;
    scene.method.coulomb.split = SPLIT_GAUSSIAN;
    scene.method.coulomb.tolerance = 2;
    ck_assert(!choose_plan());
    assert_contains(err.message, "coulomb.tolerance");
}

static void begin_molecules() {
    scene_begin(&scene, scene_method(COULOMB_PME), box_dodecahedron(3.3), 0.8);
    scene_add_chains(&scene, 20);
    scene_add_waters(&scene, 20);
}

static Vec3 mass_weighted_sum(const Vec3 *values) {
    Vec3 sum = vec(0, 0, 0);
    for (int i = 0; i < scene.system.atom_count; i++)
        sum = vec_add_scaled(sum, scene.system.atoms[i].mass, values[i]);
    return sum;
}

START_TEST(constraints_mend_broken_molecules_in_place) {
    static Vec3 before[SCENE_ATOMS];
    begin_molecules();
    Vec3 *x = scene.state.positions;
    for (int i = 0; i < scene.system.atom_count; i++)
        before[i] = x[i] = vec_add_scaled(vec_add(x[i], random_vector(0.02)), i % 3 - 1, scene.state.box.c);
    assert_ok(constrain_positions(&scene.system, &scene.state, &err), &err);
    assert_constrained(&scene, 1e-11);
    assert_close(vec_length(vec_sub(mass_weighted_sum(x), mass_weighted_sum(before))), 0, 1e-9);
    for (int i = 0; i < scene.system.atom_count; i++)
        assert_close(vec_length(vec_sub(x[i], before[i])), 0, 0.07);

    int oxygen = scene.system.waters.at[0].oxygen;
    x[oxygen + 1] = x[oxygen];
    err = (Error){};
    ck_assert(!constrain_positions(&scene.system, &scene.state, &err));
    assert_contains(err.message, "atom 281 ");
}

START_TEST(constrained_velocities_lead_back_to_a_constrained_state) {
    begin_molecules();
    scene_heat(&scene, 300, 0.002);
    assert_close(vec_length(mass_weighted_sum(scene.state.velocities)), 0, 1e-9);
    for (int i = 0; i < scene.system.atom_count; i++)
        scene.state.positions[i] =
            vec_add_scaled(scene.state.positions[i], -0.002, scene.state.velocities[i]);
    assert_constrained(&scene, 1e-11);
}

START_TEST(constrained_forces_are_an_orthogonal_projection) {
    static Vec3 forces[SCENE_ATOMS], whole[SCENE_ATOMS];
    begin_molecules();
    for (int i = 0; i < scene.system.atom_count; i++) whole[i] = forces[i] = random_vector(1);
    constrain_forces(&scene.system, &scene.state, forces);
    double overlap = 0;
    for (int i = 0; i < scene.system.atom_count; i++) {
        overlap += vec_dot(forces[i], vec_sub(whole[i], forces[i]));
        scene.state.positions[i] = vec_add_scaled(scene.state.positions[i], 1e-6, forces[i]);
    }
    assert_close(overlap, 0, 1e-9);
    assert_constrained(&scene, 1e-9);
}

static void count_pair(void *count, int i, int j, Vec3 separation) {
    Vec3 right = state_separation(&scene.state, i, j);
    assert_close(vec_length(vec_sub(separation, right)), 0, 1e-9);
    *(int *)count += !system_excludes(&scene.system, i, j);
}

static int pairs_within(double radius) {
    Neighbours *neighbours;
    int count = 0;
    assert_ok(neighbours_create(&neighbours, &scene.state, radius, &err), &err);
    neighbours_pairs(neighbours, count_pair, &count);
    neighbours_free(neighbours);
    return count;
}

START_TEST(the_cell_list_finds_every_pair_once) {
    test_seed(_i + 1);
    Box box = _i % 2 ? box_octahedron(2) : box_rectangular(2, 3, 9);
    scene_begin(&scene, scene_method(COULOMB_NONE), box, 0);
    double radius = test_random(0.3, 1);
    int count = 0;
    for (int i = 0; i < 300; i++) {
        Vec3 position = random_vector(20);
        for (int j = 0; j < i; j++)
            count +=
                vec_length(box_nearest_image(&box, vec_sub(position, scene.state.positions[j]))) < radius;
        scene_add_atom(&scene, 0, 0, position);
    }
    ck_assert_int_eq(pairs_within(radius), count);
}

START_TEST(molecules_on_top_of_each_other_are_parted) {
    scene_begin(&scene, scene_method(COULOMB_PME), box_rectangular(2, 2, 2), 0.31);
    scene_add_waters(&scene, 216);
    for (int i = 3; i < 30; i++) scene.state.positions[i] = scene.state.positions[i % 3];
    assert_ok(overlaps_relieve(&scene.system, &scene.state, &err), &err);
    assert_constrained(&scene, 1e-11);
    for (int i = 0; i < 30; i += 3)
        for (int j = i + 3; j < 648; j++) {
            double r = vec_length(state_separation(&scene.state, i, j));
            assert_that(r > (j % 3 ? 0.1 : 0.18), "atoms %d and %d are %g apart", i, j, r);
        }
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_splits_force_and_slope_are_derivatives, 0, 4);
    tcase_add_loop_test(tests, a_splits_spectrum_is_its_fourier_transform, 0, 4);
    tcase_add_loop_test(tests, a_fit_keeps_its_promise, 0, 4);
    tcase_add_loop_test(tests, lj_channels_give_the_grid_rule, 0, 2);
    tcase_add_loop_test(tests, the_chosen_mesh_is_as_accurate_as_the_customary_one, 0, 4);
    tcase_add_test(tests, a_users_mesh_is_obeyed_or_refused_by_name);
    tcase_add_test(tests, constraints_mend_broken_molecules_in_place);
    tcase_add_test(tests, constrained_velocities_lead_back_to_a_constrained_state);
    tcase_add_test(tests, constrained_forces_are_an_orthogonal_projection);
    tcase_add_loop_test(tests, the_cell_list_finds_every_pair_once, 0, 8);
    tcase_add_test(tests, molecules_on_top_of_each_other_are_parted);
}
