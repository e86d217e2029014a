/* An exact count of the pairs inside the cut-off that the force kernel leaves out, by the age of the lists.
 */
#ifndef FROGLET_LAB_AUDIT_H
#define FROGLET_LAB_AUDIT_H

#include "lab/lab.h"

enum { AGE_BINS = 8 };

/* Means over the audited steps at which a list was from `first_age` to `last_age` steps old. */
typedef struct {
    int first_age, last_age, steps;
    double pairs;
    double pressure_error[3]; /* xx, yy and zz: what the engine computes, less the truth */
} AgeBin;

typedef struct {
    int count;
    AgeBin bins[AGE_BINS];
} AgeTable;

typedef struct {
    int steps;             /* audited; fewer than planned if the run became unstable */
    double pairs_in_range; /* at a mean step */
    int64_t missed;        /* at all those steps together */
    AgeTable search;       /* pairs that the outer list lacks, by the steps since the search */
    AgeTable prune;        /* pairs that the prune dropped, by the steps since it */
} Audit;

/* Audits steps scattered over the first lifetimes of the last stage. */
bool audit_lists(const Lab *lab, Audit *audit, Error *err);

#endif
