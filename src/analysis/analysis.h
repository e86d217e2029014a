/* All that is measured during one stage of dynamics. The run loop is:
 *
 *     analysis_create()
 *     at step 0 and after each md_advance(), none of which may pass analysis_frame_after():
 *         analysis_add_samples()
 *         analysis_add_frame(), at such a step
 *     analysis_finish()
 *
 * How the stage is cut into calls, and where it is saved and restored, changes no bit of the results. */
#ifndef FROGLET_ANALYSIS_ANALYSIS_H
#define FROGLET_ANALYSIS_ANALYSIS_H

#include "analysis/msd.h"
#include "analysis/rdf.h"
#include "analysis/statistics.h"
#include "model/method.h"

/* Starts from zero. A minimisation's may stay so: that can be saved, restored and freed too. */
typedef struct {
    Statistics statistics;
    Rdf *rdf; /* nullptr unless asked for */
    Msd *msd;
    bool reduced; /* the units */
} Analysis;

/* The system must outlive the analysis. `box` is the one at step 0. */
bool analysis_create(Analysis *analysis, const System *system, const Box *box, const Dynamics *dynamics,
                     bool rdf, bool msd, Error *err);

static inline void analysis_add_samples(Analysis *analysis, const Samples *samples) {
    statistics_add(&analysis->statistics, samples);
}

/* The first step after `step` (which may be -1) whose frame is wanted; INT64_MAX if there is none. It may lie
 * past the end of the stage. Safe to call while another thread adds frames. */
int64_t analysis_frame_after(const Analysis *analysis, int64_t step);

/* Reads only the positions and the box. A frame that is not wanted, or was added before, is ignored. */
bool analysis_add_frame(Analysis *analysis, int64_t step, const State *state, Error *err);

/* D from the slope of the mean-square displacement. False without `msd`, or with too few frames for a slope.
 */
bool analysis_diffusion(const Analysis *analysis, Estimate *diffusion);

/* The contents of <stage>.rdf.csv and <stage>.msd.csv, for an analysis that has them. */
void analysis_rdf_csv(const Analysis *analysis, Bytes *csv);
void analysis_msd_csv(const Analysis *analysis, Bytes *csv);

/* Drops what only further frames would need, so that a stage that is over takes little room in checkpoints.
 * Optional; leave it out for the last stage, which may yet be lengthened. */
void analysis_finish(Analysis *analysis);

/* The record carries its own version. Restoring takes the place of analysis_create(). */
void analysis_save(const Analysis *analysis, Bytes *record);
bool analysis_restore(Analysis *analysis, const System *system, ByteReader *record, Error *err);

/* Releases the contents. */
void analysis_free(Analysis *analysis);

#endif
