/* How `drift` judges what its variants measured, and how tables and tuned keys are written. */
#include "lab/drift.h"
#include "lab/tune.h"
#include "report/table.h"
#include "tests/support/test.h"

/* Three variants, with drifts in units of the limit. A drift of NAN stands for an unstable run. */
static const struct {
    double drifts[3], error, scatters[3];
    int steps;
    Verdict verdict;
    bool blamed[3];
} CASES[] = {
    {{0.1, -0.2, 0.1}, 0.1, {1, 1, 0.25}, 1000, VERDICT_CLEAN, {}},
    {{0.1, -0.2, 0.1}, 0.1, {1, 1, 0.25}, 20, VERDICT_TOO_SHORT, {}},
    {{5, -2, 1}, 4, {1, 1, 1}, 1000, VERDICT_TOO_SHORT, {}},
    {{50, 0.1, 0}, 1, {1, 1, 1}, 1000, VERDICT_BLAMED, {0, 1, 0}},
    {{50, 45, 0}, 1, {1, 1, 1}, 1000, VERDICT_BLAMED, {0, 0, 1}},
    {{50, 20, 0}, 1, {1, 1, 1}, 1000, VERDICT_BLAMED, {0, 1, 1}},
    {{50, 49, 48}, 1, {1, 1, 1}, 1000, VERDICT_UNEXPLAINED, {}},
    {{0, 0, 0}, 0.1, {30, 1, 0.25}, 1000, VERDICT_BLAMED, {0, 1, 0}},
    {{NAN, NAN, 0}, 0.1, {0, 0, 1}, 1000, VERDICT_BLAMED, {0, 0, 1}},
    {{NAN, NAN, NAN}, 0, {}, 1000, VERDICT_UNEXPLAINED, {}},
};

START_TEST(blame_goes_where_the_numbers_point) {
    Diagnosis diagnosis = {.steps = CASES[_i].steps, .limit = 1, .trial_count = 3};
    for (int k = 0; k < 3; k++) {
        double drift = CASES[_i].drifts[k], scatter = CASES[_i].scatters[k];
        diagnosis.trials[k] = (Trial){.cause.scatter_limit = 0.02,
                                      .unstable = isnan(drift),
                                      .drift = {drift, CASES[_i].error},
                                      .scatter = {scatter, 0.05 * scatter},
                                      .kinetic_spread = 100};
    }
    drift_judge(&diagnosis);
    ck_assert_int_eq(diagnosis.verdict, CASES[_i].verdict);
    for (int k = 0; k < 3; k++) ck_assert_int_eq(trial_is_blamed(&diagnosis.trials[k]), CASES[_i].blamed[k]);
}
END_TEST

START_TEST(tuning_prints_only_what_changed) {
    Method given = {.coulomb.cutoff = 1, .pair_list = AUTOMATIC_PAIR_LIST}, best = given;
    best.coulomb.cutoff = 1.2;
    best.pair_list.lifetime = 40;
    best.pair_list.prune_interval = 0;
    Bytes yaml = {};
    tune_yaml(&given, &best, &yaml);
    ck_assert_str_eq(yaml.at, "coulomb:\n  cutoff: 1.2\npair_list:\n  lifetime: 40\n  prune_interval: 0\n");
    bytes_free(&yaml);
}
END_TEST

START_TEST(a_table_aligns_words_left_and_numbers_right) {
    Table table = {.heading_rows = 1};
    table_row(&table, "name\tn");
    table_row(&table, "a\t100\tnote");
    table_cell(&table, "bé\tta");
    table_cell(&table, "2");
    table_end_row(&table);
    Bytes text = {};
    table_text(&table, &text);
    ck_assert_str_eq(text.at, "  name     n\n  a      100  note\n  bé ta    2\n");
    bytes_free(&text);
    table_free(&table);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, blame_goes_where_the_numbers_point, 0, COUNT_OF(CASES));
    tcase_add_test(tests, tuning_prints_only_what_changed);
    tcase_add_test(tests, a_table_aligns_words_left_and_numbers_right);
}
