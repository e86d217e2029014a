/* Line plots as SVG figures inside a page. All text is plain, and escaped here. */
#ifndef FROGLET_REPORT_PLOT_H
#define FROGLET_REPORT_PLOT_H

#include "base/bytes.h"
#include "base/memory.h"

typedef enum {
    CURVE_LINE, /* with a band from low to high */
    CURVE_DASHED,
    CURVE_POINTS, /* joined, with bars from low to high */
    CURVE_MARK,   /* an upright line at the first point's x, labelled with the curve's name */
} CurveStyle;

typedef struct {
    double x, y, low, high;
} PlotPoint;

typedef struct {
    char name[96]; /* may be empty */
    CurveStyle style;
    int colour;
    size_t first, count; /* of Plot.points */
} Curve;

typedef struct {
    const char *name, *unit; /* the unit may be nullptr */
    bool logarithmic;
} PlotAxis;

/* Start with the title and the axes, and the rest zero. */
typedef struct {
    const char *title, *subtitle; /* the second may be nullptr */
    PlotAxis x, y;
    Bytes caption;
    ARRAY_OF(Curve) curves;
    ARRAY_OF(PlotPoint) points;
    bool failed; /* memory ran out */
} Plot;

/* Starts a curve; the points that follow are its own. */
void plot_curve(Plot *plot, CurveStyle style, int colour, const char *name);

/* A point that is not finite, or not positive on a logarithmic axis, is left out. */
void plot_range(Plot *plot, double x, double y, double low, double high);

static inline void plot_point(Plot *plot, double x, double y, double error) {
    plot_range(plot, x, y, y - error, y + error);
}

/* Appends the figure, unless it has no points, and releases the plot's contents. */
void plot_finish(Plot *plot, Bytes *html);

#endif
