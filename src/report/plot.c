#include "report/plot.h"

#include "report/page.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 520, HEIGHT = 280, LEFT = 76, RIGHT = 506, TOP = 18, BOTTOM = 236, LETTER_WIDTH = 7 };

void plot_curve(Plot *plot, CurveStyle style, int colour, const char *name) {
    Curve curve = {.style = style, .colour = colour % PAGE_COLOURS, .first = plot->points.count};
    snprintf(curve.name, sizeof curve.name, "%s", name);
    plot->failed |= !ARRAY_PUSH(plot->curves, curve, &(Error){});
}

/* Points are kept as their logarithms where the axis is logarithmic. */
static double along(const PlotAxis *axis, double value) {
    return axis->logarithmic ? log10(value) : value;
}

void plot_range(Plot *plot, double x, double y, double low, double high) {
    PlotPoint point = {along(&plot->x, x), along(&plot->y, y), along(&plot->y, low), along(&plot->y, high)};
    if (plot->failed || !isfinite(point.x) || !isfinite(point.y)) return;
    if (!isfinite(point.low)) point.low = point.y;
    if (!isfinite(point.high)) point.high = point.y;
    plot->failed = !ARRAY_PUSH(plot->points, point, &(Error){});
    plot->curves.at[plot->curves.count - 1].count += !plot->failed;
}

/* Maps the values from `low` to `high` onto the pixels from `start` to `end`. */
typedef struct {
    double low, high, start, end;
} Scale;

static double pixel(const Scale *scale, double value) {
    return scale->start + (value - scale->low) / (scale->high - scale->low) * (scale->end - scale->start);
}

static void scale_cover(Scale *scale, double low, double high) {
    scale->low = fmin(scale->low, low);
    scale->high = fmax(scale->high, high);
}

static void scale_pad(Scale *scale, double share) {
    double span = scale->high - scale->low, size = fabs(scale->high);
    double margin = span > 1e-9 * size ? share * span : size > 0 ? 0.01 * size : 1;
    scale->low -= margin;
    scale->high += margin;
}

typedef struct {
    int count;
    double values[24];
} Ticks;

/* About five round values. A logarithmic axis that spans less than a factor of five has even ones too. */
static Ticks choose_ticks(const PlotAxis *axis, const Scale *scale) {
    Ticks ticks = {};
    double span = scale->high - scale->low;
    if (axis->logarithmic && span > 0.7) {
        static const double WITHIN_DECADE[] = {1, 2, 5};
        for (int decade = (int)floor(scale->low); decade <= scale->high; decade += (int)ceil(span / 6))
            for (int k = 0; k < (span > 2.5 ? 1 : 3); k++)
                ticks.values[ticks.count++] = WITHIN_DECADE[k] * pow(10, decade);
        return ticks;
    }
    double low = axis->logarithmic ? pow(10, scale->low) : scale->low;
    double high = axis->logarithmic ? pow(10, scale->high) : scale->high;
    double rough = (high - low) / 7, power = pow(10, floor(log10(rough)));
    double step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : 2);
    for (; ticks.count < 8; ticks.count++)
        ticks.values[ticks.count] = (ceil(low / step) + ticks.count) * step;
    return ticks;
}

static void draw_axis(Bytes *html, const PlotAxis *axis, const Scale *scale, bool upright) {
    Ticks ticks = choose_ticks(axis, scale);
    for (int k = 0; k < ticks.count; k++) {
        double value = ticks.values[k] + 0.0, place = along(axis, value), at = pixel(scale, place);
        if (!(place >= scale->low && place <= scale->high)) continue;
        if (upright)
            bytes_printf(html, "<path class=rule d='M%d %.1fH%d'/><text x=%d y=%.1f text-anchor=end>", LEFT,
                         at, RIGHT, LEFT - 6, at + 4);
        else
            bytes_printf(html, "<path class=rule d='M%.1f %dV%d'/><text x=%.1f y=%d text-anchor=middle>", at,
                         TOP, BOTTOM, at, BOTTOM + 16);
        bytes_printf(html, "%.10g</text>\n", value);
    }
    char tag[96];
    snprintf(tag, sizeof tag, "text text-anchor=middle transform='translate(%d %d)rotate(%d)'",
             upright ? 11 : (LEFT + RIGHT) / 2, upright ? (TOP + BOTTOM) / 2 : HEIGHT - 8, upright ? -90 : 0);
    if (axis->unit)
        page_element(html, tag, "%s (%s)", axis->name, axis->unit);
    else
        page_element(html, tag, "%s", axis->name);
}

static void draw_curve(Bytes *html, const Curve *curve, const PlotPoint *points, const Scale *x,
                       const Scale *y) {
    const PlotPoint *end = points + curve->count;
    bool has_band = false;
    bytes_printf(html, "<g class=c%d><polyline class='line%s' points='", curve->colour,
                 curve->style == CURVE_DASHED ? " dashed" : "");
    for (const PlotPoint *p = points; p < end; p++) {
        bytes_printf(html, "%.1f,%.1f ", pixel(x, p->x), pixel(y, p->y));
        has_band |= p->high > p->low;
    }
    bytes_printf(html, "'/>");
    if (curve->style == CURVE_POINTS || curve->count == 1) {
        for (const PlotPoint *p = points; p < end; p++)
            bytes_printf(
                html, "<circle class=dot cx='%.1f' cy='%.1f' r='3.5'/><path class=line d='M%.1f %.1fV%.1f'/>",
                pixel(x, p->x), pixel(y, p->y), pixel(x, p->x), pixel(y, p->low), pixel(y, p->high));
    } else if (has_band) {
        bytes_printf(html, "<polygon class=band points='");
        for (const PlotPoint *p = points; p < end; p++)
            bytes_printf(html, "%.1f,%.1f ", pixel(x, p->x), pixel(y, p->low));
        for (const PlotPoint *p = end; p-- > points;)
            bytes_printf(html, "%.1f,%.1f ", pixel(x, p->x), pixel(y, p->high));
        bytes_printf(html, "'/>");
    }
    bytes_printf(html, "</g>\n");
}

/* A label is left out if it would run into the one before, which ends at `*free_from`. */
static void draw_mark(Bytes *html, const char *name, double at, double *free_from) {
    bytes_printf(html, "<path class=mark d='M%.1f 4V%d'/>", at, BOTTOM);
    if (at < *free_from) return;
    char tag[48];
    snprintf(tag, sizeof tag, "text x=%.1f y=13", at + 4);
    page_element(html, tag, "%s", name);
    *free_from = at + LETTER_WIDTH * (double)strlen(name);
}

static void draw_plot(const Plot *plot, Bytes *html) {
    Scale x = {INFINITY, -INFINITY, LEFT, RIGHT}, y = {INFINITY, -INFINITY, BOTTOM, TOP};
    bool has_points = false;
    FOR_EACH (const Curve, curve, plot->curves) {
        has_points |= curve->style == CURVE_POINTS;
        for (size_t k = curve->first; k < curve->first + curve->count; k++) {
            const PlotPoint *point = &plot->points.at[k];
            scale_cover(&x, point->x, point->x);
            if (curve->style != CURVE_MARK) scale_cover(&y, point->low, point->high);
        }
    }
    if (y.low > y.high) return;
    scale_pad(&x, has_points ? 0.06 : 0);
    scale_pad(&y, 0.06);

    bytes_printf(html, "<figure>");
    page_element(html, "b", "%s", plot->title);
    if (plot->subtitle) page_element(html, "small", "%s", plot->subtitle);
    bytes_printf(html, "<svg role=img viewBox='0 0 %d %d'>\n", WIDTH, HEIGHT);
    draw_axis(html, &plot->x, &x, false);
    draw_axis(html, &plot->y, &y, true);
    double free_from = 0;
    FOR_EACH (const Curve, curve, plot->curves) {
        if (!curve->count) continue;
        const PlotPoint *points = &plot->points.at[curve->first];
        if (curve->style == CURVE_MARK)
            draw_mark(html, curve->name, pixel(&x, points->x), &free_from);
        else
            draw_curve(html, curve, points, &x, &y);
    }
    bytes_printf(html, "</svg><figcaption>");
    FOR_EACH (const Curve, curve, plot->curves)
        if (curve->style != CURVE_MARK && curve->name[0]) page_key(html, curve->colour, curve->name);
    if (plot->caption.count) page_element(html, "div", "%s", plot->caption.at);
    bytes_printf(html, "</figcaption></figure>\n");
}

void plot_finish(Plot *plot, Bytes *html) {
    html->failed |= plot->failed || plot->caption.failed;
    if (!html->failed && plot->points.count) draw_plot(plot, html);
    bytes_free(&plot->caption);
    free(plot->curves.at);
    free(plot->points.at);
    *plot = (Plot){};
}
