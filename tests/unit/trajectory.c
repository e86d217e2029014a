/* What the trajectory writers promise besides being readable, which tests/formats/readers.sh shows. */
#include "formats/xtc.h"
#include "formats/xyz.h"
#include "tests/support/test.h"

enum { ATOMS = 3000 };

static Vec3 positions[ATOMS];
static Atom atoms[ATOMS];
static State state = {.atom_count = ATOMS, .positions = positions};
static System mixture = {.atoms = atoms, .types = &(AtomType){"A", 0}};

static Vec3 random_vector(double size) {
    return vec(test_random(-size, size), test_random(-size, size), test_random(-size, size));
}

/* In a box of 4 nm an oxygen takes 36 bits and a flag, and a hydrogen 0.1 nm from it takes 23. */
START_TEST(water_takes_three_and_a_half_bytes_an_atom) {
    for (int i = 0; i < ATOMS; i++) {
        Vec3 r = random_vector(1.9);
        positions[i] = i % 3 ? vec_add_scaled(positions[i - i % 3], 0.099 / vec_length(r), r) : r;
    }
    Bytes out = {};
    Error err = {};
    assert_ok(xtc_append_frame(&out, &state, 0, 0, &err), &err);
    ck_assert_uint_le(out.count, 3.5 * ATOMS);
    bytes_free(&out);
}
END_TEST

START_TEST(a_lost_atom_is_refused_and_nothing_is_written) {
    const double lost[] = {NAN, -INFINITY, 5.1e5};
    positions[6] = vec(0, 0, 0);
    positions[6].at[_i] = lost[_i];
    Bytes out = {};
    Error err = {};
    ck_assert(!xtc_append_frame(&out, &state, 0, 0, &err));
    ck_assert(!xyz_append_frame(&out, &mixture, &state, 0, 0, &err));
    ck_assert_int_eq(err.status, STATUS_UNSTABLE);
    assert_contains(err.message, "atom 7");
    ck_assert_uint_eq(out.count, 0);
}
END_TEST

START_TEST(a_step_past_31_bits_and_reduced_lengths_are_written) {
    State one = {
        .atom_count = 1, .box = box_rectangular(2, 3, 4), .positions = &(Vec3){.at = {1.5, -0.25, 0}}};
    System reduced = mixture;
    reduced.units = units_reduced();
    Bytes xtc = {}, xyz = {};
    Error err = {};
    int64_t step = (INT64_C(1) << 31) + 5;
    assert_ok(xtc_append_frame(&xtc, &one, step, 0, &err), &err);
    ck_assert_mem_eq(xtc.at + 8, "\0\0\0\5", 4);
    assert_ok(xyz_append_frame(&xyz, &reduced, &one, step, 0, &err), &err);
    assert_contains(xyz.at, "Step=2147483653");
    assert_contains(xyz.at, "\nX  1.50000 -0.25000 0.00000 A\n");
    bytes_free(&xtc);
    bytes_free(&xyz);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, water_takes_three_and_a_half_bytes_an_atom);
    tcase_add_loop_test(tests, a_lost_atom_is_refused_and_nothing_is_written, 0, 3);
    tcase_add_test(tests, a_step_past_31_bits_and_reduced_lengths_are_written);
}
