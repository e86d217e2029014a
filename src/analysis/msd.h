/* The mean-square displacement of atoms from the centre of mass, and Einstein's relation MSD = 6 D t. */
#ifndef FROGLET_ANALYSIS_MSD_H
#define FROGLET_ANALYSIS_MSD_H

#include "analysis/series.h"
#include "model/method.h"
#include "model/state.h"
#include "model/system.h"

typedef struct Msd Msd;

/* Lags go up to half of the stage. msd_free() follows a failure too. */
bool msd_create(Msd **msd, const System *system, const Dynamics *dynamics, Error *err);

int64_t msd_frame_after(const Msd *msd, int64_t step);
void msd_add_frame(Msd *msd, int64_t step, const State *state);

/* Forgets the positions, and keeps the results. */
void msd_finish(Msd *msd);

/* The lags measured so far, lag 0 among them. */
int msd_lag_count(const Msd *msd);
double msd_time(const Msd *msd, int lag);
Estimate msd_value(const Msd *msd, int lag);

/* The line MSD = intercept + 6 D t, fitted from time `from` to time `to`. */
typedef struct {
    Estimate diffusion;
    double intercept, from, to;
    double exponent; /* of t over that range: 1 for diffusion, 2 for free flight, 0 in a solid */
} MsdFit;

/* False with fewer than two lags beside 0. */
bool msd_fit(const Msd *msd, MsdFit *fit);

void msd_save(const Msd *msd, Bytes *record);

/* Damage sets `record->failed`. */
bool msd_restore(Msd **msd, const System *system, ByteReader *record, Error *err);
void msd_free(Msd *msd);

#endif
