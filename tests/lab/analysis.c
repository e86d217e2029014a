/* The statistics and the analyses, on signals and motions whose answers are known. */
#include "analysis/analysis.h"
#include "formats/csv.h"
#include "report/plot.h"
#include "report/report.h"
#include "tests/support/test.h"

#include <gsl/gsl_fit.h>
#include <string.h>

static Error err;

/* Mean 0, variance 1. */
static double noise() {
    return test_random(-sqrt(3), sqrt(3));
}

START_TEST(a_series_fits_every_sample) {
    test_seed(_i + 1);
    enum { LONGEST = 3000 };
    static double t[LONGEST], y[LONGEST];
    int count = (int)exp(test_random(log(3), log(LONGEST)));
    Series series = {};
    for (int k = 0; k < count; k++) {
        t[k] = 0.1 * k;
        y[k] = -1e7 + 0.02 * t[k] + noise();
        series_add(&series, t[k], y[k]);
    }
    double intercept, slope, unused, residuals;
    gsl_fit_linear(t, 1, y, 1, count, &intercept, &slope, &unused, &unused, &unused, &residuals);
    assert_close(series_slope(&series).value, slope, 1e-7);
    assert_close(series_scatter(&series), sqrt(residuals / count), 1e-7);
    assert_close(series_mean(&series).value, intercept + slope * 0.1 * (count - 1) / 2, 1e-6);
}
END_TEST

/* Over many series, the RMS of the stated errors is the RMS of the true ones. */
/* Two random walks of the same kind often scatter very differently. That must not look like a finding. */
START_TEST(a_wandering_scatter_has_a_wide_error) {
    enum { PAIRS = 1000, SAMPLES = 300 };
    test_seed(1);
    int findings = 0;
    for (int pair = 0; pair < PAIRS; pair++) {
        Estimate scatters[2];
        for (int side = 0; side < 2; side++) {
            Series series = {};
            double y = 0;
            for (int k = 0; k < SAMPLES; k++) series_add(&series, k, y += noise());
            scatters[side] = (Estimate){series_scatter(&series), series_scatter_error(&series)};
        }
        findings +=
            fabs(scatters[0].value - scatters[1].value) > 3 * hypot(scatters[0].error, scatters[1].error);
    }
    ck_assert_int_le(findings, PAIRS / 200);
}

START_TEST(error_bars_are_honest) {
    double true_squares[3] = {}, stated_squares[3] = {};
    for (int trial = 0; trial < 400; trial++) {
        Series correlated = {}, walk = {};
        double memory = 0, position = 0;
        for (int k = 0; k < 1000; k++) {
            series_add(&correlated, k, memory = 0.8 * memory + noise());
            series_add(&walk, k, position += noise());
        }
        Estimate estimates[] = {series_mean(&correlated), series_slope(&walk), series_slope(&correlated)};
        for (int k = 0; k < 3; k++) {
            true_squares[k] += pow(estimates[k].value, 2);
            stated_squares[k] += pow(estimates[k].error, 2);
        }
    }
    assert_close(sqrt(stated_squares[0] / true_squares[0]), 1, 0.15);
    assert_close(sqrt(stated_squares[1] / true_squares[1]), 1, 0.15);

    /* Jitter can never rule out a slight walk, so its slope's error is on the safe side. */
    double excess = sqrt(stated_squares[2] / true_squares[2]);
    assert_that(excess > 1 && excess < 4, "the error is %g times the true one", excess);
}
END_TEST

typedef struct {
    System system;
    State state;
} Gas;

/* Atoms take the types in turn, and lie anywhere in a skewed box. */
static Gas gas_create(int atom_count, int type_count, double edge) {
    Gas gas = {.system = {units_physical(), atom_count, type_count, atom_count, .atoms = nullptr}};
    System *system = &gas.system;
    assert_ok(ALLOCATE(system->atoms, atom_count, &err) && ALLOCATE(system->types, type_count, &err) &&
                  ALLOCATE(system->lj, type_count * type_count, &err) &&
                  ALLOCATE(system->exclusion_start, atom_count + 1, &err) &&
                  state_create(&gas.state, atom_count, &err),
              &err);
    for (int type = 0; type < type_count; type++) system->types[type].name[0] = (char)('A' + type);
    gas.state.box = (Box){vec(edge, 0, 0), vec(0.2 * edge, edge, 0), vec(0, -0.3 * edge, edge)};
    for (int i = 0; i < atom_count; i++) {
        system->atoms[i] = (Atom){.mass = 1 + i % type_count, .type = i % type_count, .molecule = i};
        gas.state.positions[i] =
            box_to_cartesian(&gas.state.box, vec(test_random(0, 1), test_random(0, 1), test_random(0, 1)));
    }
    return gas;
}

static void gas_free(Gas *gas) {
    system_free(&gas->system);
    state_free(&gas->state);
}

static void gas_scale(Gas *gas, double factor) {
    gas->state.box = box_scaled(&gas->state.box, factor);
    for (int i = 0; i < gas->state.atom_count; i++)
        gas->state.positions[i] = vec_scale(factor, gas->state.positions[i]);
}

static void reload(Analysis *analysis, const System *system) {
    Bytes record = {};
    analysis_save(analysis, &record);
    analysis_free(analysis);
    assert_ok(analysis_restore(analysis, system, &(ByteReader){record.at, record.count, false}, &err), &err);
    bytes_free(&record);
}

/* Brownian motion with this D in a wind, while the box breathes by 5%. */
static Analysis wander(Gas *gas, double diffusion, bool rdf, bool restarts) {
    Dynamics dynamics = {.dt = 0.01, .steps = 2000};
    Analysis analysis;
    assert_ok(analysis_create(&analysis, &gas->system, &gas->state.box, &dynamics, rdf, true, &err), &err);
    double size = 1;
    for (int64_t step = -1, next; (next = analysis_frame_after(&analysis, step)) <= dynamics.steps;
         step = next) {
        double spread = sqrt(2 * diffusion * (double)(next - step) * dynamics.dt),
               wanted = test_random(0.95, 1.05);
        for (int i = 0; i < gas->state.atom_count; i++)
            gas->state.positions[i] =
                vec_add_scaled(gas->state.positions[i], spread, vec(noise() + 1, noise(), noise()));
        gas_scale(gas, wanted / size);
        size = wanted;
        assert_ok(analysis_add_frame(&analysis, next, &gas->state, &err), &err);
        if (restarts && next % 170 == 0) reload(&analysis, &gas->system);
    }
    return analysis;
}

START_TEST(an_ideal_gas_has_g_of_one_in_a_breathing_box) {
    static const struct {
        int atoms, types;
        double edge;
    } CASES[] = {{300, 1, 2.5}, {600, 2, 4}, {500, 20, 4}, {20000, 2, 16}};
    Gas gas = gas_create(CASES[_i].atoms, CASES[_i].types, CASES[_i].edge);
    Analysis analysis = wander(&gas, 1, true, false);
    int bins = rdf_bin_count(analysis.rdf), last_kind = rdf_kind_count(analysis.rdf) - 1;
    assert_that(bins > 200, "only %d bins", bins);
    double total = 0, partial = 0;
    for (int bin = bins - 50; bin < bins; bin++) {
        total += rdf_total(analysis.rdf, bin) / 50;
        partial += rdf_partial(analysis.rdf, 0, last_kind, bin) / 50;
    }
    assert_close(total, 1, 0.01);
    assert_close(partial, 1, 0.03);
    analysis_free(&analysis);
    gas_free(&gas);
}
END_TEST

/* Rock salt: an ion has 6 unlike neighbours at a, and 12 like ones at a sqrt(2). */
START_TEST(g_counts_a_crystals_neighbours) {
    Gas gas = gas_create(512, 2, 1);
    const double a = 0.2812, density = 256 / pow(8 * a, 3);
    gas.state.box = box_rectangular(8 * a, 8 * a, 8 * a);
    for (int i = 0; i < 512; i++) {
        int x = i % 8, y = i / 8 % 8, z = i / 64;
        gas.state.positions[i] = vec_scale(a, vec(x + (y + z) % 2, y, z));
    }
    Rdf *rdf;
    assert_ok(rdf_create(&rdf, &gas.system, &gas.state.box, 1, &err) &&
                  rdf_add_frame(rdf, 1, &gas.state, &err),
              &err);
    double like = 0, unlike = 0;
    for (int bin = 0; rdf_distance(rdf, bin) < 1.5 * a; bin++) {
        double shell = 4 * M_PI * pow(rdf_distance(rdf, bin), 2) * 2 * rdf_distance(rdf, 0);
        like += rdf_partial(rdf, 0, 0, bin) * shell * density * 255 / 256;
        unlike += rdf_partial(rdf, 0, 1, bin) * shell * density;
    }
    assert_close(unlike, 6, 1e-3);
    assert_close(like, 12, 1e-3);
    rdf_free(rdf);
    gas_free(&gas);
}
END_TEST

/* Far from the origin, a breathing box moves atoms much more than diffusion does. */
START_TEST(brownian_motion_gives_its_d_under_a_barostat) {
    Gas gas = gas_create(_i ? 30000 : 1000, 2, 4);
    for (int i = 0; i < gas.state.atom_count; i++) gas.state.positions[i].x += 4 * (i % 100);
    Analysis analysis = wander(&gas, 0.002, false, false);
    Estimate diffusion;
    assert_that(analysis_diffusion(&analysis, &diffusion), "no D");
    assert_close(diffusion.value, 0.002, 3 * diffusion.error);
    assert_that(diffusion.error < 0.03 * 0.002, "an error of %g", diffusion.error);
    analysis_free(&analysis);
    gas_free(&gas);
}
END_TEST

START_TEST(restarts_change_no_bit) {
    Bytes records[2] = {{}};
    for (int restarts = 0; restarts < 2; restarts++) {
        test_seed(5);
        Gas gas = gas_create(100, 2, 3);
        Analysis analysis = wander(&gas, 0.01, true, restarts);
        analysis_finish(&analysis);
        if (restarts) reload(&analysis, &gas.system);
        analysis_save(&analysis, &records[restarts]);
        analysis_free(&analysis);

        Error cut = {};
        ByteReader short_record = {records[restarts].at, records[restarts].count - 1, false};
        assert_that(!analysis_restore(&analysis, &gas.system, &short_record, &cut), "a cut record was read");
        analysis_free(&analysis);
        gas_free(&gas);
    }
    assert_that(records[0].count == records[1].count &&
                    !memcmp(records[0].at, records[1].at, records[0].count),
                "the records differ");
    bytes_free(&records[0]);
    bytes_free(&records[1]);
}
END_TEST

START_TEST(a_report_is_small_and_keeps_text_as_text) {
    const char *hostile = "</script><script>'\"&";
    Gas gas = gas_create(_i ? 20000 : 1, 1, 16);
    memcpy(gas.system.types[0].name, hostile, strlen(hostile));
    Analysis analysis = wander(&gas, 0.01, true, false);
    for (int k = 0; k < (_i ? 100000 : 1); k++) {
        Sample sample = {.step = k, .potential = noise(), .conserved = 1e6 + noise(), .density = 1000};
        analysis_add_samples(&analysis, &(Samples){&sample, 1, 1});
    }
    ReportStage stages[] = {{hostile, 10, 1, nullptr}, {hostile, 100000, 1, &analysis}};
    Report report = {hostile,    hostile,
                     hostile,    hostile,
                     hostile,    &gas.system,
                     &gas.state, stages,
                     2,          &(TimeSpent){hostile, 1},
                     1};
    Bytes html = {};
    report_html(&report, &html);
    assert_ok(bytes_ok(&html, &err), &err);
    assert_contains(html.at, "<h1>&#60;/script&#62;");
    static const char *const NEVER[] = {"script>", "http", "nan", "inf"};
    for (size_t k = 0; k < COUNT_OF(NEVER); k++)
        assert_that(!strstr(html.at, NEVER[k]), "found %s", NEVER[k]);
    assert_that(html.count < 300000, "%zu bytes", html.count);
    bytes_free(&html);
    analysis_free(&analysis);
    gas_free(&gas);
}
END_TEST

START_TEST(a_plot_of_any_range_has_numbers_on_its_axes) {
    for (int trial = 0; trial < 500; trial++) {
        Plot plot = {.title = "", .x = {.name = "x", .logarithmic = trial % 2}, .y = {.name = "y"}};
        double low = pow(10, test_random(-20, 20)), high = low * (1 + pow(10, test_random(-12, 12)));
        plot_curve(&plot, CURVE_POINTS, 0, "");
        plot_point(&plot, low, -low, 0);
        plot_point(&plot, high, -high, 0);
        plot_point(&plot, high, NAN, 0);
        Bytes html = {};
        plot_finish(&plot, &html);
        assert_contains(html.at, "text-anchor=end>");
        assert_contains(html.at, "text-anchor=middle>");
        assert_that(!strstr(html.at, "nan") && !strstr(html.at, "inf"), "%s", html.at);
        bytes_free(&html);
    }
}
END_TEST

START_TEST(text_stays_text_in_csv) {
    static const char *const CASES[][2] = {
        {"5 fs", "5 fs"}, {"-1.5", "-1.5"}, {"", ""}, {"=1+1", "'=1+1"}, {"a,\"b\"", "\"a,\"\"b\"\"\""}};
    for (size_t k = 0; k < COUNT_OF(CASES); k++) {
        Bytes csv = {};
        csv_field(&csv, CASES[k][0]);
        ck_assert_str_eq(csv.at, CASES[k][1]);
        bytes_free(&csv);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_series_fits_every_sample, 0, 8);
    tcase_add_test(tests, error_bars_are_honest);
    tcase_add_test(tests, a_wandering_scatter_has_a_wide_error);
    tcase_add_loop_test(tests, an_ideal_gas_has_g_of_one_in_a_breathing_box, 0, 4);
    tcase_add_test(tests, g_counts_a_crystals_neighbours);
    tcase_add_loop_test(tests, brownian_motion_gives_its_d_under_a_barostat, 0, 2);
    tcase_add_test(tests, restarts_change_no_bit);
    tcase_add_loop_test(tests, a_report_is_small_and_keeps_text_as_text, 0, 2);
    tcase_add_test(tests, a_plot_of_any_range_has_numbers_on_its_axes);
    tcase_add_test(tests, text_stays_text_in_csv);
}
