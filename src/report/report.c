#include "report/report.h"

#include "report/page.h"
#include "report/picture.h"
#include "report/plot.h"

#include <stdio.h>

enum {
    HISTORY_POINTS = 400, /* in a plot of the whole run */
    DETAILED_STAGES = 12, /* the last ones, which get plots of their own */
    PLOTTED_KINDS = 3,    /* with more kinds of atom, only the total g(r) is drawn */
};

static const char *symbol(const Report *report, Measure measure) {
    return measure_symbol(measure, report->system->units.reduced);
}

static const Statistics *statistics_of(const ReportStage *stage) {
    return stage->analysis && statistics_count(&stage->analysis->statistics) ? &stage->analysis->statistics
                                                                             : nullptr;
}

static void estimate_cell(Bytes *html, Estimate estimate) {
    EstimateText text = estimate_text(estimate);
    page_element(html, "td", "%s%s%s", text.value, *text.error ? " ± " : "", text.error);
}

static void stage_table(const Report *report, Bytes *html) {
    bytes_printf(html, "<h2>Stages</h2>\n<table><tr><th>stage<th>steps");
    for (size_t k = 0; k < COUNT_OF(MAIN_QUANTITIES); k++)
        bytes_printf(html, "<th>%s<small>%s</small>", quantity_name(MAIN_QUANTITIES[k]),
                     symbol(report, quantity_measure(MAIN_QUANTITIES[k])));
    bytes_printf(html, "<th>drift<small>%s per atom</small><th>scatter<small>%s</small>\n",
                 symbol(report, MEASURE_DRIFT), symbol(report, MEASURE_ENERGY));
    for (const ReportStage *stage = report->stages; stage < report->stages + report->stage_count; stage++) {
        bytes_printf(html, "<tr>");
        page_element(html, "td", "%s", stage->name);
        page_element(html, "td", "%lld", (long long)stage->steps);
        const Statistics *statistics = statistics_of(stage);
        if (!statistics) {
            page_element(html, "td colspan=6 class=text", "%s",
                         stage->analysis ? "no samples" : "minimisation");
            continue;
        }
        for (size_t k = 0; k < COUNT_OF(MAIN_QUANTITIES); k++)
            estimate_cell(html, statistics_average(statistics, MAIN_QUANTITIES[k]));
        Drift drift = statistics_drift(statistics);
        page_element(html, "td", "%.1e ± %.0e", drift.drift, drift.error);
        page_element(html, "td", "%.3g", drift.scatter);
    }
    bytes_printf(html, "</table>\n");
}

/* Block means, in a band from the lowest sample to the highest. */
static void plot_series(Plot *plot, const Series *series, int limit, double start, double offset) {
    Moments parts[SERIES_BLOCKS];
    int count = series_parts(series, limit, parts);
    plot_curve(plot, CURVE_LINE, 0, "");
    for (const Moments *part = parts; part < parts + count; part++)
        plot_range(plot, start + part->t, part->y - offset, part->low - offset, part->high - offset);
}

static void history_plot(const Report *report, Quantity quantity, const char *title, Bytes *html) {
    Plot plot = {.title = title,
                 .x = {.name = "time", .unit = symbol(report, MEASURE_TIME)},
                 .y = {.name = quantity_name(quantity), .unit = symbol(report, quantity_measure(quantity))}};
    double start = 0;
    for (const ReportStage *stage = report->stages; stage < report->stages + report->stage_count; stage++) {
        const Statistics *statistics = statistics_of(stage);
        if (!statistics) continue;
        plot_curve(&plot, CURVE_MARK, 0, stage->name);
        plot_point(&plot, start, 0, 0);
        plot_series(&plot, &statistics->series[quantity], MAX(HISTORY_POINTS / report->stage_count, 1), start,
                    0);
        start += (double)stage->steps * statistics->dt;
    }
    plot_finish(&plot, html);
}

static void drift_plot(const Report *report, const char *stage, const Statistics *statistics, Bytes *html) {
    const Series *series = &statistics->series[QUANTITY_CONSERVED];
    Moments total = series_total(series);
    Drift drift = statistics_drift(statistics);
    Plot plot = {.title = "Conserved energy",
                 .subtitle = stage,
                 .x = {.name = "time in the stage", .unit = symbol(report, MEASURE_TIME)},
                 .y = {.name = "difference from the mean", .unit = symbol(report, MEASURE_ENERGY)}};
    plot_series(&plot, series, SERIES_BLOCKS, 0, total.y);
    plot_curve(&plot, CURVE_DASHED, 1, "");
    for (int side = -1; side <= 1; side += 2)
        plot_point(&plot, total.t + side * total.t, side * total.t * moments_slope(&total), 0);
    bytes_printf(&plot.caption,
                 "The fitted line drifts by %.1e ± %.0e %s per atom. The scatter about it is %.3g %s.",
                 drift.drift, drift.error, symbol(report, MEASURE_DRIFT), drift.scatter, plot.y.unit);
    plot_finish(&plot, html);
}

static void rdf_plot(const Report *report, const char *stage, const Rdf *rdf, Bytes *html) {
    Plot plot = {.title = "Radial distribution",
                 .subtitle = stage,
                 .x = {.name = "r", .unit = symbol(report, MEASURE_LENGTH)},
                 .y = {.name = "g(r)"}};
    int bins = rdf_bin_count(rdf), kinds = rdf_kind_count(rdf), peak = 0;
    if (!bins) return;
    if (kinds == 1 || kinds > PLOTTED_KINDS) kinds = 0;
    for (int a = 0, colour = 1; a < kinds; a++)
        for (int b = a; b < kinds; b++) {
            char name[2 * sizeof(AtomType) + 4];
            snprintf(name, sizeof name, "%s–%s", rdf_kind_name(rdf, a), rdf_kind_name(rdf, b));
            plot_curve(&plot, CURVE_LINE, colour++, name);
            for (int bin = 0; bin < bins; bin++)
                plot_point(&plot, rdf_distance(rdf, bin), rdf_partial(rdf, a, b, bin), 0);
        }
    plot_curve(&plot, CURVE_LINE, 0, kinds ? "all" : "");
    for (int bin = 0; bin < bins; bin++) {
        plot_point(&plot, rdf_distance(rdf, bin), rdf_total(rdf, bin), 0);
        if (rdf_total(rdf, bin) > rdf_total(rdf, peak)) peak = bin;
    }
    bytes_printf(&plot.caption, "Over all atoms, the highest peak is %.2f at %.3f %s.", rdf_total(rdf, peak),
                 rdf_distance(rdf, peak), plot.x.unit);
    plot_finish(&plot, html);
}

static void msd_plot(const Report *report, const char *stage, const Msd *msd, Bytes *html) {
    Plot plot = {.title = "Mean-square displacement",
                 .subtitle = stage,
                 .x = {.name = "lag", .unit = symbol(report, MEASURE_TIME)},
                 .y = {.name = "MSD", .unit = symbol(report, MEASURE_AREA)}};
    plot_curve(&plot, CURVE_LINE, 0, "");
    for (int lag = 0; lag < msd_lag_count(msd); lag++) {
        Estimate value = msd_value(msd, lag);
        plot_point(&plot, msd_time(msd, lag), value.value, value.error);
    }
    MsdFit fit;
    if (msd_fit(msd, &fit)) {
        plot_curve(&plot, CURVE_DASHED, 1, "");
        plot_point(&plot, fit.from, fit.intercept + 6 * fit.diffusion.value * fit.from, 0);
        plot_point(&plot, fit.to, fit.intercept + 6 * fit.diffusion.value * fit.to, 0);
        bytes_printf(
            &plot.caption,
            "The fitted line gives D = %.2e ± %.0e %s. There the MSD grows as time to the power %.2f; "
            "diffusion gives 1.",
            fit.diffusion.value, fit.diffusion.error, symbol(report, MEASURE_DIFFUSION), fit.exponent);
    }
    plot_finish(&plot, html);
}

static void stage_plots(const Report *report, const ReportStage *stage, Bytes *html) {
    if (!stage->analysis) return;
    if (statistics_of(stage)) drift_plot(report, stage->name, statistics_of(stage), html);
    if (stage->analysis->rdf) rdf_plot(report, stage->name, stage->analysis->rdf, html);
    if (stage->analysis->msd) msd_plot(report, stage->name, stage->analysis->msd, html);
}

static void time_table(const Report *report, Bytes *html) {
    const TimeSpent *end = report->times + report->time_count;
    double total = 0;
    for (const TimeSpent *time = report->times; time < end; time++) total += time->seconds;
    bytes_printf(html, "<figure><b>Where the time went</b><table>\n");
    for (const TimeSpent *time = report->times; time < end; time++) {
        if (time->seconds <= 0) continue;
        double percent = 100 * time->seconds / total;
        bytes_printf(html, "<tr>");
        page_element(html, "td", "%s", time->name);
        bytes_printf(html, "<td>%.2f s<td>%.0f%%<td><div class=bar style='width:%.0fpx'></div>\n",
                     time->seconds, percent, percent);
    }
    bytes_printf(html, "</table></figure>\n");
}

void report_html(const Report *report, Bytes *html) {
    char subtitle[512];
    snprintf(subtitle, sizeof subtitle, "%d atoms · %s · froglet %s", report->system->atom_count,
             report->device, report->version);
    page_begin(html, report->title, subtitle);
    if (report->notice && *report->notice) page_element(html, "pre class=notice", "%s", report->notice);
    stage_table(report, html);

    bytes_printf(html, "<h2>The whole run</h2>\n<div class=grid>\n");
    history_plot(report, QUANTITY_POTENTIAL, "Potential energy", html);
    history_plot(report, QUANTITY_TEMPERATURE, "Temperature", html);
    history_plot(report, QUANTITY_PRESSURE, "Pressure", html);
    history_plot(report, QUANTITY_DENSITY, "Density", html);
    if (report->last_frame && report->last_frame->atom_count)
        picture_html(report->system, report->last_frame, html);
    time_table(report, html);
    bytes_printf(html, "</div>\n");

    bytes_printf(html, "<h2>Stage by stage</h2>\n<div class=grid>\n");
    for (int k = MAX(report->stage_count - DETAILED_STAGES, 0); k < report->stage_count; k++)
        stage_plots(report, &report->stages[k], html);
    bytes_printf(html, "</div>\n<h2>Settings</h2>\n");
    page_element(html, "pre", "%s", report->settings);
    page_end(html);
}
