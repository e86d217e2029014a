/* A sweep's results as a table, CSV, JSON and a page. */
#ifndef FROGLET_LAB_SWEEP_RESULTS_H
#define FROGLET_LAB_SWEEP_RESULTS_H

#include "lab/sweep.h"
#include "report/table.h"

static inline bool point_has(const SweepPoint *point, int column) {
    return point->outcome != POINT_PENDING && isfinite(point->results[column].value);
}

json_t *point_json(const Sweep *sweep, size_t index);
json_t *sweep_json(const Sweep *sweep);

/* These append. */
void sweep_text(const Sweep *sweep, Bytes *text);
void sweep_csv(const Sweep *sweep, Bytes *csv);
void sweep_html(const Sweep *sweep, Bytes *html);

#endif
