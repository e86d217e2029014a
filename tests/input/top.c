/* Topologies, through the sample solution and small changes to it. */
#include "tests/input/support.h"

constexpr double DEGREE = M_PI / 180;

/* The nth term of a kind that starts with these atoms, which count from 1. */
static const double *parameters(const System *system, TermKind kind, int a, int b, int nth) {
    FOR_EACH (const Term, term, system->terms)
        if (term->kind == kind && term->atoms[0] == a - 1 && term->atoms[1] == b - 1 && nth-- == 0)
            return term->parameters;
    return nullptr;
}

#define assert_term(system, kind, a, b, nth, ...)                                                            \
    do {                                                                                                     \
        const double *found = parameters(system, kind, a, b, nth), expected[6] = {__VA_ARGS__};              \
        assert_that(found, "the term is missing");                                                           \
        for (int k = 0; k < 6; k++) assert_close(found[k], expected[k], 1e-12 * fabs(expected[k]));          \
    } while (0)

#define LJ(sigma, epsilon) 4 * (epsilon) * pow(sigma, 6), 4 * (epsilon) * pow(sigma, 12)

START_TEST(terms_take_their_parameters_from_the_line_or_the_types) {
    copy_solution();
    Input input = load(SOLUTION, SET("system.constraints=none"));
    const System *system = &input.system;
    assert_term(system, TERM_BOND, 1, 2, 0, 0.109, 284000);
    assert_term(system, TERM_BOND, 4, 5, 0, 0.143, 250000);
    assert_term(system, TERM_ANGLE, 3, 1, 0, 110 * DEGREE, 290);
    assert_term(system, TERM_UREY_BRADLEY, 3, 4, 0, 0.218, 18800);
    assert_term(system, TERM_PROPER, 2, 1, 0, 0, 1.05, 1); /* not the wildcard that comes first */
    assert_term(system, TERM_PROPER, 2, 1, 1, M_PI, 0.4, 2);
    ck_assert(!parameters(system, TERM_PROPER, 2, 1, 2));
    assert_term(system, TERM_PROPER, 3, 1, 0, 30 * DEGREE, 2.5, 2);
    assert_term(system, TERM_RYCKAERT, 1, 4, 0, 1, 2, 0.5, -3.5);
    assert_term(system, TERM_HARMONIC_IMPROPER, 4, 1, 0, 35 * DEGREE, 300);
    assert_term(system, TERM_PERIODIC_IMPROPER, 2, 3, 0, M_PI, 4.6, 2);
    assert_term(system, TERM_PAIR_14, 2, 5, 0, LJ(0.25, 0.5 * sqrt(0.05 * 0.7)), 0.75 * 0.1 * -0.5);
    assert_term(system, TERM_PAIR_14, 3, 5, 0, LJ(0.25, 0.1), 0.75 * 0.1 * -0.5);
    ck_assert(system->stars.count == 0 && system->waters.count == 2 && system->waters.at[1].oxygen == 9);
    input_free(&input);

    copy_sample("solution.top", "  1  6\n", "  2  6\n");
    copy_sample("field.itp", "H  C  C  O", "H  C  C  C");
    input = load(SOLUTION, nullptr);
    assert_term(&input.system, TERM_PAIR_14, 2, 6, 0, LJ(0.18, 0.02), 0.75 * 0.1 * 0.25);
    assert_term(&input.system, TERM_PROPER, 2, 1, 0, 0, 0.65, 3);
    input_free(&input);
}
END_TEST

START_TEST(atoms_exclusions_and_constraints_are_written_out) {
    copy_solution();
    Input input = load(SOLUTION, nullptr);
    const System *system = &input.system;
    ck_assert(system->type_count == 6 && system->molecule_count == 3 && system->atoms[11].molecule == 2);
    ck_assert(system->atoms[4].charge == -0.5 && system->atoms[4].mass == 15.999 &&
              system->atoms[9].residue == 3);
    ck_assert_int_eq(system->types[system->atoms[4].type].atomic_number, 8);
    ck_assert(system_excludes(system, 0, 5) && !system_excludes(system, 1, 5));
    ck_assert(system_excludes(system, 11, 10) && !system_excludes(system, 8, 9));
    ck_assert(system->stars.count == 2 && !parameters(system, TERM_BOND, 1, 2, 0));
    ck_assert(system->stars.at[0].centre == 0 && system->stars.at[0].count == 2);
    ck_assert(system->stars.at[1].centre == 4 && system->stars.at[1].lengths[0] == 0.096);
    assert_close(vec_length(vec_sub(input.state.positions[10], input.state.positions[9])), 0.096, 1e-12);
    input_free(&input);
}
END_TEST

START_TEST(each_combination_rule_holds) {
    const LjPair mixed[] = {{sqrt(0.34 * 0.3), sqrt(0.4 * 0.7)},
                            {LJ(0.32, sqrt(0.4 * 0.7))},
                            {LJ(sqrt(0.34 * 0.3), sqrt(0.4 * 0.7))}};
    const LjPair overridden[] = {{0.33, 0.55}, {LJ(0.33, 0.55)}, {LJ(0.33, 0.55)}};
    copy_solution();
    copy_sample("field.itp", "2     yes", (const char *[]){"1 yes", "2 yes", "3 yes"}[_i]);
    Input input = load(SOLUTION, nullptr);
    const Atom *atoms = input.system.atoms;
    LjPair lj = system_lj(&input.system, atoms[0].type, atoms[4].type);
    assert_close(lj.c6 / mixed[_i].c6, 1, 1e-12);
    assert_close(lj.c12 / mixed[_i].c12, 1, 1e-12);
    assert_close(system_lj(&input.system, atoms[6].type, atoms[0].type).c12 / overridden[_i].c12, 1, 1e-12);
    input_free(&input);
}
END_TEST

START_TEST(defines_and_search_paths_reach_the_preprocessor) {
    copy_solution();
    Input input = load(SOLUTION, SET("system.defines=[-DFLEXIBLE]"));
    ck_assert(input.system.waters.count == 0 && input.system.stars.count == 4);
    input_free(&input);
    assert_refused(SOLUTION, SET("system.defines=POSRES"),
                   "solution.top:46: [ position_restraints ] is not supported");

    copy_sample("field.itp", "#define TWIST 30.0 2.5 2", "");
    input = load(SOLUTION, SET("system.defines=TWIST=10 20 1"));
    assert_term(&input.system, TERM_PROPER, 3, 1, 0, 10 * DEGREE, 20, 1);
    input_free(&input);

    copy_solution();
    Error err = {};
    assert_ok(folder_create(test_path("library"), &err), &err);
    ck_assert_int_eq(rename(test_path("field.itp"), test_path("library/field.itp")), 0);
    assert_refused(SOLUTION, nullptr, "solution.top:2: cannot find 'field.itp'");
    uint32_t sum = fingerprint_of(SOLUTION, SET("system.include_path=[none, library]"));
    setenv("GMXLIB", test_path("library"), 1);
    ck_assert_uint_eq(fingerprint_of(SOLUTION, nullptr), sum);
    unsetenv("GMXLIB");
}
END_TEST

typedef struct {
    const char *file, *old, *new, *message;
} Change;

static const Change HARMLESS[] = {
    {"solution.top", "\n", "\r\n", ""},
    {"solution.top", "\n", " \t\n", ""},
    {"solution.top", "; One", "\xEF\xBB\xBF; \xC5ne", ""},
    {"solution.top", "  ", "\t", ""},
    {"solution.top", "[ atoms ]", "[Atoms]", ""},
    {"solution.top", "two waters.", "two waters \\", ""},
    {"solution.top", "  MOL  1\n", "mol 1\nSITE 0\nSOL 0\n", ""},
    {"solution.top", "#ifdef POSRES",
     "#define POSRES\n#undef POSRES\n# ifdef POSRES\n#ifndef A\n#include \"none\"\n#endif", ""},
    {"field.itp", "C  C  1  0.153  224000", "C C 1 0.2 1\nC C 1 0.153 224000 0.2 1", ""},
    {"field.itp", "  C  O        3",
     "O C C H 9 0 1.05 1\n[ cmaptypes ]\nC C C C C 1 2 2\\\n1 2 3 4\n[ dihedraltypes ]\nC O 3", ""},
};

START_TEST(ordinary_forms_read_like_the_plain_one) {
    copy_solution();
    uint32_t plain = fingerprint_of(SOLUTION, nullptr);
    copy_sample(HARMLESS[_i].file, HARMLESS[_i].old, HARMLESS[_i].new);
    ck_assert_uint_eq(fingerprint_of(SOLUTION, nullptr), plain);
}
END_TEST

static const Change FAULTS[] = {
    {"solution.top", "  MOL  1\n", "SITE 2\n", "[ virtual_sites2 ] is not supported"},
    {"solution.top", "  MOL  1\n", "SITE 2\n", "M is a virtual site"},
    {"solution.top", "[ pairs ]", "[ cmap ]", "solution.top:25: [ cmap ] is not supported"},
    {"solution.top", "[ pairs ]", "[ pair ]",
     "solution.top:24: unknown section [ pair ]; did you mean 'pairs'?"},
    {"solution.top", "[ system ]", "[ intermolecular_interactions ]", "is not supported"},
    {"solution.top", "1  3  1\n", "1  3  3\n", "solution.top:19: function 3 (Morse bond) is not supported"},
    {"solution.top", "1  3  1\n", "1  7  1\n", "'7' is not one of the 6 atoms of MOL"},
    {"solution.top", "1  3  1\n", "1  1  1\n", "appears twice"},
    {"solution.top", "1  3  1\n", "2  3  1\n", "no harmonic bond for the types H H"},
    {"solution.top", "[ pairs ]", "3 4 1\n[ pairs ]", "coupled to others"},
    {"solution.top", "0.143  250000", "0,143 1", "not a comma"},
    {"solution.top", "0.143  250000", "0.143", "needs 2 parameters"},
    {"solution.top", "0.143  250000", "0.143 250 000", "needs 2 parameters, not 3"},
    {"solution.top", "TWIST", "TWISTED", "neither a number nor a macro"},
    {"solution.top", "  3       H ", "4 H", "atoms are numbered in order"},
    {"solution.top", "4       C2", "4 c2", "'c2' is not in [ atomtypes ]; did you mean 'C2'?"},
    {"solution.top", "0.09572  0.15139", "0.1 0.2", "triangle"},
    {"solution.top", "#ifdef POSRES", "#if POSRES", "#if is not supported"},
    {"solution.top", "#ifdef POSRES", "#ifdef A\n#ifdef POSRES",
     "solution.top:44: this condition has no #endif"},
    {"solution.top", "#ifdef POSRES", "", "belongs to no #ifdef"},
    {"solution.top", "#include \"field.itp\"", "", "[ defaults ] must come first"},
    {"solution.top", "  MOL  1\n", "MOLE 1\n", "did you mean 'MOL'?"},
    {"solution.top", "  MOL  1\n", "MOL 2\n", "has 12 atoms, but the topology's [ molecules ] add up to 18"},
    {"solution.top", "  MOL  1\n  SOL  2", "SOL 2\nMOL 1",
     "solution.gro:3:11: atom 1 is named 'C1' here but 'OW'"},
    {"field.itp", "  1         2 ", "2 2 ", "non-bonded function 2 is not supported"},
    {"field.itp", "yes", "no", "no 1-4 pair for the types H O"},
    {"field.itp", "  C  H        2", "H C C O 9 0 7 4\nC H 2", "other parameters for these types"},
    {"field.itp", "TWIST 30.0", "TWIST TWIST", "macros within macros"},
    {"field.itp", "[ defaults ]", "#include \"field.itp\"", "does a file include itself?"},
};

START_TEST(a_fault_is_named_with_its_place) {
    copy_solution();
    copy_sample(FAULTS[_i].file, FAULTS[_i].old, FAULTS[_i].new);
    assert_refused(SOLUTION, nullptr, FAULTS[_i].message);
}
END_TEST

void add_tests(TCase *tests) {
    unsetenv("GMXLIB");
    tcase_add_test(tests, terms_take_their_parameters_from_the_line_or_the_types);
    tcase_add_test(tests, atoms_exclusions_and_constraints_are_written_out);
    tcase_add_loop_test(tests, each_combination_rule_holds, 0, 3);
    tcase_add_test(tests, defines_and_search_paths_reach_the_preprocessor);
    tcase_add_loop_test(tests, ordinary_forms_read_like_the_plain_one, 0, COUNT_OF(HARMLESS));
    tcase_add_loop_test(tests, a_fault_is_named_with_its_place, 0, COUNT_OF(FAULTS));
}
