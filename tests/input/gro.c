/* Coordinate files. */
#include "formats/gro.h"
#include "tests/input/support.h"

#define ONE "title\n1\n"
#define ATOM "    7SOL     OW    1"
#define BOX "\n   2.00000   3.00000   4.00000\n"

static bool parse(Gro *gro, const char *text, Error *err) {
    Bytes copy = {};
    bytes_append(&copy, text, strlen(text));
    bool ok = gro_parse(gro, "in.gro", &copy, err);
    bytes_free(&copy);
    return ok;
}

static const char *const FORMS[] = {
    ONE ATOM "   1.250-100.5001000.125" BOX,
    ONE ATOM "   1.250-100.5001000.125  0.0000  0.0000 -0.0000" BOX,
    ONE ATOM "   1.2500000000-100.50000000001000.1250000000" BOX,
    ONE ATOM "     1.250000000000000000  -100.500000000000000000  1000.125000000000000000" BOX,
    ONE ATOM "  1.250e+00 -1.005e+02 1.000125e3" BOX,
    ONE "    7  SOLOW   *****   1.250-100.5001000.125\n2 3\t4",
    ONE ATOM "   1.250-100.5001000.125\n2 3 4 0 0 0 0 0 0\n\n\n",
    "\xEF\xBB\xBF\r\n  1 \r\n" ATOM "   1.250-100.5001000.125  \r\n2 3 4\r\n",
    "\ntitle\n\n1\n\n" ATOM "   1.250-100.5001000.125\n" BOX,
};

START_TEST(ordinary_forms_give_the_same_atom) {
    Gro gro;
    Error err = {};
    assert_ok(parse(&gro, FORMS[_i], &err), &err);
    Vec3 position = gro.state.positions[0];
    ck_assert(position.x == 1.25 && position.y == -100.5 && position.z == 1000.125);
    ck_assert(vec_length(gro.state.velocities[0]) == 0 && box_volume(&gro.state.box) == 24);
    ck_assert(gro.labels[0].residue == 7 && !strcmp(gro.labels[0].residue_name, "SOL") &&
              !strcmp(gro.labels[0].name, "OW"));
    gro_free(&gro);
}
END_TEST

START_TEST(box_numbers_may_touch_and_come_in_their_order) {
    Gro gro;
    Error err = {};
    assert_ok(
        parse(&gro,
              ONE ATOM
              "   1.000   1.000   1.000\n"
              "1000.000002000.000003000.00000   0.00000   0.00000-100.00000   0.00000 200.00000-300.00000",
              &err),
        &err);
    const Box *box = &gro.state.box;
    ck_assert(box->a.x == 1000 && box->b.y == 2000 && box->c.z == 3000);
    ck_assert(box->b.x == -100 && box->c.x == 200 && box->c.y == -300);
    gro_free(&gro);
}
END_TEST

#define XYZ "   1.000   2.000   3.000"
static const char *const FAULTS[][2] = {
    {"", "in.gro:2: expected the number of atoms"},
    {"title\n15000001\n", "limit of 15000000"},
    {"title\n1000\n" ATOM XYZ BOX, "too short for 1000 atoms"},
    {"title\n2\n" ATOM XYZ BOX, "in.gro:4: the file ends before"},
    {ONE ATOM XYZ "\n" ATOM XYZ BOX, "are there really 1 atoms?"},
    {ONE ATOM "   1,000   2,000   3,000" BOX, "decimal point"},
    {ONE ATOM "   1.000   2.000     nan" BOX, "in.gro:3:37: '     nan' is not a number"},
    {ONE "  " ATOM XYZ BOX, "in.gro:3: expected atom 1 of 1"},
    {ONE ATOM "\t1.000\t2.000\t3.000" BOX, "a tab"},
    {"title\n2\n" ATOM XYZ XYZ "\n" ATOM XYZ BOX, "only some atoms have velocities"},
    {ONE ATOM XYZ "\n2 2 2 1 0 0 0 0 0", "must be 0"},
    {ONE ATOM XYZ "\n0 0 0", "must be above 0"},
    {ONE ATOM XYZ BOX ONE ATOM XYZ BOX, "in.gro:5: text follows the box"},
};

START_TEST(a_fault_is_named_with_its_place) {
    Gro gro;
    Error err = {};
    ck_assert(!parse(&gro, FAULTS[_i][0], &err));
    assert_contains(err.message, FAULTS[_i][1]);
    gro_free(&gro);
}
END_TEST

/* With numbers that wrap past 99999, and sizes that need wider fields. */
START_TEST(what_is_written_reads_back) {
    Input input =
        load("system: {molecules: {argon: 100003}, box: [[40, 0, 0], [-5, 41, 0], [6, 7, 42]]}", nullptr);
    State *state = &input.state;
    double size = (double[]){1, 99.9999999, 999.9999999, 1e6}[_i];
    for (int i = 0; i < state->atom_count; i++)
        for (int axis = 0; axis < 3; axis++) {
            state->positions[i].at[axis] = i ? test_random(-size, size) : -size;
            state->velocities[i].at[axis] = test_random(-size, size) / 10;
        }
    Bytes text = {};
    Gro gro;
    Error err = {};
    gro_write(&text, "two\nlines", &input.system, state);
    assert_contains(text.at, "\n    0AR      Ar    0");
    assert_ok(gro_parse(&gro, "out.gro", &text, &err), &err);
    for (int i = 0; i < state->atom_count; i++) {
        assert_close(vec_length(vec_sub(gro.state.positions[i], state->positions[i])), 0, 0.87e-5);
        assert_close(vec_length(vec_sub(gro.state.velocities[i], state->velocities[i])), 0, 0.87e-6);
    }
    ck_assert(gro.state.box.b.x == -5 && gro.state.box.c.x == 6 && gro.state.box.c.y == 7 &&
              gro.state.box.c.z == 42);
    gro_free(&gro);
    bytes_free(&text);
    input_free(&input);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, ordinary_forms_give_the_same_atom, 0, COUNT_OF(FORMS));
    tcase_add_test(tests, box_numbers_may_touch_and_come_in_their_order);
    tcase_add_loop_test(tests, a_fault_is_named_with_its_place, 0, COUNT_OF(FAULTS));
    tcase_add_loop_test(tests, what_is_written_reads_back, 0, 4);
}
