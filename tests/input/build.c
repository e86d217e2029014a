/* The builder, replication and starting velocities. */
#include "reference/reference.h"
#include "tests/input/support.h"

static double distance(const State *state, int i, int j) {
    return vec_length(state_separation(state, i, j));
}

/* In units of each pair's sigma. */
static double closest_pair(const Input *input) {
    const System *system = &input->system;
    double closest = INFINITY;
    for (int i = 0; i < system->atom_count; i++)
        for (int j = 0; j < i; j++) {
            LjPair lj = system_lj(system, system->atoms[i].type, system->atoms[j].type);
            if (lj.c6 > 0 && !system_excludes(system, i, j))
                closest = fmin(closest, distance(&input->state, i, j) / lj_sigma(lj));
        }
    return closest;
}

static Energies energies_of(const Input *input) {
    Energies energies;
    Error err = {};
    assert_ok(reference_evaluate(&input->system, &input->method, &input->state, &energies, nullptr, &err),
              &err);
    return energies;
}

START_TEST(full_lattices_are_perfect) {
    const struct {
        const char *lattice, *count;
        double nearest;
        int neighbours;
    } lattice[] = {{"system.lattice=fcc", "system.molecules.lj=256", 2 * M_SQRT1_2, 12},
                   {"system.lattice=bcc", "system.molecules.lj=128", sqrt(3), 8},
                   {"system.lattice=sc", "system.molecules.lj=512", 1, 6}};
    Input input = load("{units: lj, system: {box: 8}}", SET(lattice[_i].lattice, lattice[_i].count));
    for (int i = 0; i < input.state.atom_count; i++) {
        int neighbours = 0;
        for (int j = 0; j < input.state.atom_count; j++) {
            double excess = distance(&input.state, i, j) - lattice[_i].nearest;
            assert_that(i == j || excess > -1e-9, "atoms %d and %d are too close", i, j);
            neighbours += fabs(excess) < 1e-9;
        }
        assert_that(neighbours == lattice[_i].neighbours, "atom %d has %d neighbours", i, neighbours);
    }
    input_free(&input);
}
END_TEST

START_TEST(a_salt_starts_with_the_madelung_energy) {
    Input input = load("{system: {molecules: {cl: 108, na: 108}, box: 1.68}, lj: {cutoff: 0.8},"
                       " coulomb: {tolerance: 1e-9, modifier: none}}",
                       nullptr);
    assert_close(energies_of(&input).terms[ENERGY_COULOMB] / (138.935457644 * 108 / 0.28), -1.747565, 1e-6);
    input_free(&input);
}
END_TEST

#define CHAINS                                                                                               \
    "atom_types: {C: {mass: 14, sigma: 0.39, epsilon: 0.4}}\nlj: {cutoff: 0.5}\n"                            \
    "molecule_types:\n  chain: {atoms: C, repeat: 12, bonds: {length: 0.154, k: 2e5}, angles: {angle: 114, k: 500}}\n"

START_TEST(any_mix_has_its_density_its_shapes_and_no_overlaps) {
    static const char *const LATTICES[] = {"fcc", "bcc", "sc", "rocksalt", "random"};
    test_seed((uint32_t)_i + 1);
    char text[1000];
    int waters = (int)test_random(50, 150), chains = _i % 2 ? (int)test_random(1, 12) : 0,
        ions = (int)test_random(0, 9);
    snprintf(text, sizeof text,
             CHAINS "system: {molecules: {chain: %d, spce: %d, na: %d, cl: %d, argon: 7},"
                    " density: 900, lattice: %s, seed: %d}",
             chains, waters, ions, ions + 1, LATTICES[_i % 5], _i);
    Input input = load(text, nullptr);
    const State *state = &input.state;
    ck_assert_int_eq(state->atom_count, 12 * chains + 3 * waters + 2 * ions + 8);
    assert_close(system_density(&input.system, box_volume(&state->box)), 900, 1e-9);
    assert_that(closest_pair(&input) > 0.85, "%g sigma in %s", closest_pair(&input), text);
    FOR_EACH (const Water, water, input.system.waters) {
        assert_close(distance(state, water->oxygen, water->oxygen + 2), 0.1, 0.005);
        assert_close(distance(state, water->oxygen + 1, water->oxygen + 2), 0.1633, 0.008);
    }
    FOR_EACH (const Term, term, input.system.terms) {
        Vec3 span = vec_sub(state->positions[term->atoms[0]],
                            state->positions[term->atoms[term->kind == TERM_BOND ? 1 : 2]]);
        assert_close(vec_length(span) / (term->kind == TERM_BOND ? 0.154 : 0.2583), 1, 0.05);
    }
    ck_assert_uint_eq(input.system.terms.count, 21 * (size_t)chains);
    input_free(&input);
}
END_TEST

START_TEST(a_droplet_is_a_ball_in_the_middle) {
    Input input = load("{units: lj, system: {molecules: {lj: 500}, droplet: 0.8, box: 30}}",
                       SET(_i ? "system.lattice=random" : "system.lattice=fcc"));
    double radius = cbrt(3 * 500 / 0.8 / (4 * M_PI)), sum = 0;
    for (int i = 0; i < 500; i++)
        sum += pow(vec_length(vec_sub(input.state.positions[i], vec(15, 15, 15))), 2);
    assert_close(sqrt(sum / 500) / radius, sqrt(0.6), 0.04);
    ck_assert(closest_pair(&input) >= 0.9);
    input_free(&input);
}
END_TEST

START_TEST(pairs_replace_the_rule) {
    Input input = load(
        "units: lj\natom_types: {A: {mass: 1, sigma: 1, epsilon: 1}, B: {mass: 2, sigma: 2, epsilon: 4}}\n"
        "pairs: [{types: [B, lj], sigma: 1, epsilon: 3}]\nsystem: {molecules: {A: 1, B: 1, lj: 1}, box: 9}",
        SET(_i ? "lj.rule=geometric" : "pairs.1.epsilon=3"));
    assert_close(system_lj(&input.system, 0, 1).c6, 8 * (_i ? 8 : pow(1.5, 6)), 1e-10);
    assert_close(system_lj(&input.system, 2, 1).c12, 12, 1e-12);
    input_free(&input);
}
END_TEST

START_TEST(copies_multiply_every_energy) {
    copy_solution();
    copy_sample("solution.gro", "2.50000   2.40000   2.30000", "2.5 2.4 2.3 0 0 1.9 0 -0.7 3.0");
    Input one = load(SOLUTION, SET("coulomb.method=reaction-field"));
    Input many = load(SOLUTION, SET("coulomb.method=reaction-field", "system.replicate=[2, 1, 3]"));
    Energies single = energies_of(&one), sixfold = energies_of(&many);
    for (int term = 0; term < ENERGY_TERM_COUNT; term++)
        assert_close(sixfold.terms[term], 6 * single.terms[term], 1e-7);
    assert_close(box_volume(&many.state.box), 6 * 2.5 * 2.4 * 2.3, 1e-10);
    ck_assert(fabs(many.state.box.c.y) <= many.state.box.b.y / 2 && fabs(one.state.box.b.x) <= 1.25);
    ck_assert(many.system.molecule_count == 18 && many.system.atoms[71].residue == 18);
    ck_assert(many.system.stars.at[11].ends[0] == 65 && many.system.waters.at[11].oxygen == 69);
    input_free(&one);
    input_free(&many);
}
END_TEST

START_TEST(velocities_are_maxwell_at_the_temperature) {
    Input input = load(
        "{system: {molecules: {argon: 4000, na: 4000}, box: 20}, velocities: {temperature: 120}}", nullptr);
    double second[2] = {}, fourth = 0, unit = input.system.units.boltzmann * 120;
    Vec3 momentum = vec(0, 0, 0);
    for (int i = 0; i < 8000; i++) {
        Vec3 velocity = input.state.velocities[i];
        double mass = input.system.atoms[i].mass;
        momentum = vec_add_scaled(momentum, mass, velocity);
        second[i / 4000] += mass * vec_dot(velocity, velocity) / unit;
        fourth += pow(mass * velocity.x * velocity.x / unit, 2);
    }
    assert_close(vec_length(momentum), 0, 1e-8);
    assert_close(second[0] + second[1], 3 * 7999, 1e-6);
    assert_close(second[0] / second[1], 1, 0.06);
    assert_close(fourth / 8000, 3, 0.35);
    input_free(&input);
}
END_TEST

#define TOY(rest) "{system: {molecules: {m: 1}, box: 3}, molecule_types: {m: {atoms: [Ar, argon]" rest "}}}"
static const char *const FAULTS[][2] = {
    {"system: {molecules: {water: 1}, box: 3}", "did you mean 'spce'?"},
    {"system: {molecules: {argon: 0}, box: 3}", "at least one molecule"},
    {"system: {molecules: {argon: 1}}", "needs `density` or `box`"},
    {"system: {molecules: {argon: 1}, box: [3, 3]}", "expected [x, y, z]"},
    {"system: {molecules: {argon: 1}, box: [[3, 1, 0], [0, 3, 0], [0, 0, 3]]}", "must lie along x"},
    {"system: {molecules: {argon: 1}, box: -3}", "the box's edges"},
    {"system: {molecules: {spce: 1000}, density: 1000 g/cm3}", "times as tightly as a liquid"},
    {"system: {molecules: {argon: 1000}, droplet: 1400, box: 4}", "does not fit"},
    {"system: {molecules: {argon: 1}, box: 3, replicate: [2, 2]}", "expected [X, Y, Z]"},
    {"{units: lj, system: {molecules: {argon: 1}, box: 9}}", "in physical units"},
    {ARGON "atom_types: {A: {mass: 1, sigma: 1}}", "'atom_types.epsilon' is missing"},
    {ARGON "pairs: {types: [Ar, Xe], sigma: 1, epsilon: 1}", "'Xe' is not in atom_types"},
    {TOY(""), "atom 2 of m has no bond to an earlier atom"},
    {TOY(", positions: [[0, 0, 0]]"), "for each of the 2 atoms"},
    {TOY(", bonds: {atoms: [1, 3], length: 1, k: 1}"), "only 2 atoms"},
};

START_TEST(a_fault_is_named) {
    assert_refused(FAULTS[_i][0], nullptr, FAULTS[_i][1]);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, full_lattices_are_perfect, 0, 3);
    tcase_add_test(tests, a_salt_starts_with_the_madelung_energy);
    tcase_add_loop_test(tests, any_mix_has_its_density_its_shapes_and_no_overlaps, 0, 20);
    tcase_add_loop_test(tests, a_droplet_is_a_ball_in_the_middle, 0, 2);
    tcase_add_loop_test(tests, pairs_replace_the_rule, 0, 2);
    tcase_add_test(tests, copies_multiply_every_energy);
    tcase_add_test(tests, velocities_are_maxwell_at_the_temperature);
    tcase_add_loop_test(tests, a_fault_is_named, 0, COUNT_OF(FAULTS));
}
