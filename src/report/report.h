/* report.html: one page about a run, with no script and nothing to fetch. Its size does not grow with the
 * length of the run or the number of atoms. */
#ifndef FROGLET_REPORT_REPORT_H
#define FROGLET_REPORT_REPORT_H

#include "analysis/analysis.h"

typedef struct {
    const char *name;
    int64_t steps;            /* taken */
    double seconds;           /* on the clock */
    const Analysis *analysis; /* nullptr for a minimisation */
} ReportStage;

/* A share of the time on the clock, such as "steps", "output" or "analysis". */
typedef struct {
    const char *name;
    double seconds;
} TimeSpent;

/* Any text may be a user's; it is escaped here. */
typedef struct {
    const char *title, *device, *version;
    const char *settings; /* the resolved input, as YAML */
    const char *notice;   /* nullptr, or lines to show first: why the run stopped, expectations that failed */
    const System *system;
    const State *last_frame; /* with its molecules wrapped into the box */
    const ReportStage *stages;
    int stage_count;
    const TimeSpent *times;
    int time_count;
} Report;

/* Appends the page. */
void report_html(const Report *report, Bytes *html);

#endif
