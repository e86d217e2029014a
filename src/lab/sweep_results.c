/* Results are read along one axis, the time step if it is swept. The points that differ in that key alone
 * make a line. */
#include "lab/sweep_results.h"

#include "formats/csv.h"
#include "report/page.h"
#include "report/plot.h"

#include <string.h>

/* In the table and the plots; the CSV has them all. */
static const int SHOWN[] = {COLUMN_SCATTER,
                            COLUMN_DRIFT,
                            COLUMN_AVERAGES + QUANTITY_TEMPERATURE,
                            COLUMN_AVERAGES + QUANTITY_POTENTIAL,
                            COLUMN_AVERAGES + QUANTITY_PRESSURE,
                            COLUMN_AVERAGES + QUANTITY_DENSITY,
                            COLUMN_DIFFUSION};

typedef struct {
    int axis;
    size_t stride, length;
    bool is_time_step;
    const char *suffix; /* that every value has after its number, such as "K"; nullptr if there is no such */
} Direction;

static const char *common_suffix(const SweepAxis *axis) {
    const char *suffix = nullptr;
    FOR_EACH (const char *, value, axis->values) {
        char *end;
        if (!isfinite(strtod(*value, &end)) || end == *value) return nullptr;
        end += strspn(end, " ");
        if (suffix && strcmp(suffix, end) != 0) return nullptr;
        suffix = end;
    }
    return suffix;
}

static Direction choose_direction(const Sweep *sweep) {
    Direction best = {};
    for (int axis = 0, best_merit = -1; axis < sweep->axis_count; axis++) {
        Direction direction = {axis, sweep_stride(sweep, axis), sweep->axes[axis].values.count, false,
                               common_suffix(&sweep->axes[axis])};
        direction.is_time_step =
            direction.length > 1 && sweep->points.at[0].dt != sweep->points.at[direction.stride].dt;
        int merit = (int)direction.length + MAX_SWEEP_POINTS * (2 * direction.is_time_step +
                                                                (direction.suffix && direction.length > 1));
        if (merit > best_merit) best = direction;
        best_merit = MAX(merit, best_merit);
    }
    return best;
}

static bool starts_line(const Sweep *sweep, const Direction *direction, size_t point) {
    return sweep_choice(sweep, point, direction->axis) == 0;
}

/* The values of the other keys. Empty if there are none. */
static const char *line_name(const Sweep *sweep, const Direction *direction, size_t start, Bytes *name) {
    name->count = 0;
    bytes_append(name, "", 0);
    for (int axis = 0; axis < sweep->axis_count; axis++)
        if (axis != direction->axis)
            bytes_printf(name, "%s%s=%s", name->count ? ", " : "", sweep->axes[axis].key,
                         sweep_value(sweep, start, axis));
    return name->failed ? "" : name->at;
}

/* Fits scatter = c dt^order. The error is the larger of what the points' errors and their residuals give. */
static bool fit_order(const Sweep *sweep, const Direction *direction, size_t start, Estimate *order) {
    Moments line = {};
    double noise = 0;
    for (size_t k = 0; direction->is_time_step && k < direction->length; k++) {
        const SweepPoint *point = &sweep->points.at[start + k * direction->stride];
        Estimate scatter = point->results[COLUMN_SCATTER];
        if (!point_has(point, COLUMN_SCATTER) || scatter.value <= 0) continue;
        moments_add(&line, log(point->dt), log(scatter.value));
        noise += pow(scatter.error / scatter.value, 2);
    }
    if (line.tt <= 0) return false;
    double residual = line.count > 2 ? (line.yy - moments_slope(&line) * line.ty) / (line.count - 2) : 0;
    *order = (Estimate){moments_slope(&line), sqrt(fmax(noise / line.count, residual) / line.tt)};
    return true;
}

static void describe_orders(const Sweep *sweep, Bytes *text) {
    Direction direction = choose_direction(sweep);
    Bytes name = {};
    for (size_t start = 0; start < sweep->points.count; start++) {
        Estimate order;
        if (!starts_line(sweep, &direction, start) || !fit_order(sweep, &direction, start, &order)) continue;
        const char *others = line_name(sweep, &direction, start, &name);
        bytes_printf(text, "Order of the energy error%s%s: scatter ~ dt^%.2f +- %.2f (leapfrog's is 2).\n",
                     *others ? " with " : "", others, order.value, order.error);
    }
    bytes_free(&name);
}

json_t *sweep_json(const Sweep *sweep) {
    Direction direction = choose_direction(sweep);
    json_t *points = json_array(), *orders = json_array();
    Bytes name = {};
    for (size_t point = 0; point < sweep->points.count; point++) {
        points = json_with_item(points, point_json(sweep, point));
        Estimate order;
        if (starts_line(sweep, &direction, point) && fit_order(sweep, &direction, point, &order))
            orders = json_with_item(orders,
                                    json_with_member(estimate_json(order), "with",
                                                     json_text(line_name(sweep, &direction, point, &name))));
    }
    bytes_free(&name);
    return json_pack("{si so so}", "shared_stages", sweep->shared_stages, "points", points, "orders", orders);
}

static bool any_has(const Sweep *sweep, int column) {
    FOR_EACH (const SweepPoint, point, sweep->points)
        if (point_has(point, column)) return true;
    return false;
}

static Table make_table(const Sweep *sweep, const char *unit(Measure, bool)) {
    Table table = {.heading_rows = 2};
    bool shown[COLUMN_COUNT];
    for (int column = 0; column < COLUMN_COUNT; column++) shown[column] = any_has(sweep, column);
    for (int row = 0; row < table.heading_rows; row++) {
        for (int axis = 0; axis < sweep->axis_count; axis++)
            table_cell(&table, "%s", row ? "" : sweep->axes[axis].key);
        for (const int *column = SHOWN; column < SHOWN + COUNT_OF(SHOWN); column++)
            if (shown[*column])
                table_cell(&table, "%s",
                           row ? unit(column_measure(*column), sweep->reduced) : column_name(*column));
        table_end_row(&table);
    }
    FOR_EACH (const SweepPoint, point, sweep->points) {
        for (int axis = 0; axis < sweep->axis_count; axis++)
            table_cell(&table, "%s", sweep_value(sweep, point - sweep->points.at, axis));
        for (const int *column = SHOWN; column < SHOWN + COUNT_OF(SHOWN); column++) {
            if (!shown[*column]) continue;
            Estimate result = point->results[*column];
            if (!point_has(point, *column))
                table_cell(&table, "-");
            else if (*column == COLUMN_DRIFT)
                table_cell(&table, "%.1e +- %.0e", result.value, result.error);
            else
                table_cell(&table, "%.*g", *column < COLUMN_AVERAGES ? 3 : 5, result.value);
        }
        if (point->outcome != POINT_DONE) table_cell(&table, "%s", outcome_name(point->outcome));
        table_end_row(&table);
    }
    return table;
}

void sweep_text(const Sweep *sweep, Bytes *text) {
    Table table = make_table(sweep, measure_unit);
    table_text(&table, text);
    table_free(&table);
    bytes_printf(text, "\n");
    describe_orders(sweep, text);
}

void sweep_csv(const Sweep *sweep, Bytes *csv) {
    for (int axis = 0; axis < sweep->axis_count; axis++) {
        csv_field(csv, sweep->axes[axis].key);
        bytes_printf(csv, ",");
    }
    bytes_printf(csv, "outcome,time_step,ns_per_day");
    for (int column = 0; column < COLUMN_COUNT; column++)
        bytes_printf(csv, ",%s,%s_error", column_name(column), column_name(column));
    FOR_EACH (const SweepPoint, point, sweep->points) {
        bytes_printf(csv, "\n");
        for (int axis = 0; axis < sweep->axis_count; axis++) {
            csv_field(csv, sweep_value(sweep, point - sweep->points.at, axis));
            bytes_printf(csv, ",");
        }
        bytes_printf(csv, "%s,%.9g,", outcome_name(point->outcome), point->dt);
        if (point->ns_per_day > 0) bytes_printf(csv, "%.6g", point->ns_per_day);
        for (int column = 0; column < COLUMN_COUNT; column++) {
            Estimate result = point->results[column];
            if (point_has(point, column))
                bytes_printf(csv, ",%.9g,%.3g", result.value, result.error);
            else
                bytes_printf(csv, ",,");
        }
    }
    bytes_printf(csv, "\n");
}

static double abscissa(const Sweep *sweep, const Direction *direction, size_t point) {
    if (direction->is_time_step) return sweep->points.at[point].dt;
    if (direction->suffix) return strtod(sweep_value(sweep, point, direction->axis), nullptr);
    return sweep_choice(sweep, point, direction->axis) + 1;
}

static void plot_column(const Sweep *sweep, const Direction *direction, int column, Bytes *html) {
    const SweepAxis *axis = &sweep->axes[direction->axis];
    bool power_law = column == COLUMN_SCATTER && direction->is_time_step;
    Plot plot = {
        .title = column_name(column),
        .x = {axis->key, direction->suffix && *direction->suffix ? direction->suffix : nullptr, power_law},
        .y = {column_name(column), measure_symbol(column_measure(column), sweep->reduced),
              column == COLUMN_SCATTER}};
    if (direction->is_time_step) plot.x.unit = measure_symbol(MEASURE_TIME, sweep->reduced);
    for (size_t k = 0; k < direction->length && !direction->suffix && !direction->is_time_step; k++)
        bytes_printf(&plot.caption, "%s%zu: %s", k ? "; " : "", k + 1, axis->values.at[k]);
    Bytes name = {};
    for (size_t start = 0; start < sweep->points.count; start++) {
        if (!starts_line(sweep, direction, start)) continue;
        plot_curve(&plot, CURVE_POINTS, (int)plot.curves.count, line_name(sweep, direction, start, &name));
        for (size_t k = 0; k < direction->length; k++) {
            size_t index = start + k * direction->stride;
            const SweepPoint *point = &sweep->points.at[index];
            if (point_has(point, column))
                plot_point(&plot, abscissa(sweep, direction, index), point->results[column].value,
                           point->results[column].error);
        }
    }
    const SweepPoint *first = sweep->points.at, *last = first + (direction->length - 1) * direction->stride;
    if (power_law && point_has(first, column)) {
        plot_curve(&plot, CURVE_DASHED, PAGE_COLOURS - 1, "dt²");
        plot_point(&plot, first->dt, first->results[column].value, 0);
        plot_point(&plot, last->dt, first->results[column].value * pow(last->dt / first->dt, 2), 0);
    }
    bytes_free(&name);
    plot_finish(&plot, html);
}

void sweep_html(const Sweep *sweep, Bytes *html) {
    page_begin(html, sweep->title, "A sweep. Each row is the last stage of one run; drift is per atom.");
    Table table = make_table(sweep, measure_symbol);
    table_html(&table, html);
    table_free(&table);

    Bytes orders = {};
    describe_orders(sweep, &orders);
    if (orders.count) page_element(html, "pre", "%s", orders.at);
    bytes_free(&orders);

    Direction direction = choose_direction(sweep);
    bytes_printf(html, "<h2>Plots</h2>\n<div class=grid>\n");
    for (size_t k = 0; k < COUNT_OF(SHOWN); k++) plot_column(sweep, &direction, SHOWN[k], html);
    bytes_printf(html, "</div>\n");
    page_end(html);
}
