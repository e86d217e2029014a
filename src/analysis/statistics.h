/* What every stage reports about its energy samples: averages, the drift, and a history to plot. Every sample
 * counts, and memory does not grow with the length of the stage. */
#ifndef FROGLET_ANALYSIS_STATISTICS_H
#define FROGLET_ANALYSIS_STATISTICS_H

#include "analysis/series.h"
#include "model/energies.h"

#define QUANTITIES(X) /* constant, field of Sample and name in outputs, dimension */                         \
    X(QUANTITY_TEMPERATURE, temperature, MEASURE_TEMPERATURE)                                                \
    X(QUANTITY_POTENTIAL, potential, MEASURE_ENERGY)                                                         \
    X(QUANTITY_KINETIC, kinetic, MEASURE_ENERGY)                                                             \
    X(QUANTITY_CONSERVED, conserved, MEASURE_ENERGY)                                                         \
    X(QUANTITY_PRESSURE, pressure, MEASURE_PRESSURE)                                                         \
    X(QUANTITY_DENSITY, density, MEASURE_DENSITY)                                                            \
    X(QUANTITY_VOLUME, volume, MEASURE_VOLUME)

#define AS_CONSTANT(constant, field, measure) constant,
typedef enum { QUANTITIES(AS_CONSTANT) QUANTITY_COUNT } Quantity;
#undef AS_CONSTANT

/* The averages that a summary for people shows. */
static const Quantity MAIN_QUANTITIES[] = {QUANTITY_TEMPERATURE, QUANTITY_POTENTIAL, QUANTITY_PRESSURE,
                                           QUANTITY_DENSITY};

typedef enum {
    MEASURE_TIME,
    MEASURE_LENGTH,
    MEASURE_AREA,
    MEASURE_VOLUME,
    MEASURE_ENERGY,
    MEASURE_TEMPERATURE,
    MEASURE_PRESSURE,
    MEASURE_DENSITY,
    MEASURE_DRIFT,
    MEASURE_DIFFUSION,
} Measure;

/* In ASCII, such as "kJ/mol", or "eps" in reduced units. */
const char *measure_unit(Measure measure, bool reduced);

/* The same for a page, in UTF-8, with Greek letters and raised digits. */
const char *measure_symbol(Measure measure, bool reduced);

const char *quantity_name(Quantity quantity);
Measure quantity_measure(Quantity quantity);

/* Start with `(Statistics){.dt = dt, .atom_count = n}`. It owns no memory, and may be copied (60 kB). */
typedef struct {
    double dt;
    int atom_count;
    Series series[QUANTITY_COUNT]; /* against the time within the stage */
} Statistics;

void statistics_add(Statistics *statistics, const Samples *samples);
int64_t statistics_count(const Statistics *statistics);

/* The mean, with an error from block averages. */
Estimate statistics_average(const Statistics *statistics, Quantity quantity);

typedef struct {
    double drift, error;           /* the slope of the conserved energy, per atom and unit time */
    double scatter, scatter_error; /* the RMS about the line, for the whole system */
} Drift;

/* Any line fits two points, so it takes three samples to tell drift from scatter. */
static inline bool statistics_have_drift(const Statistics *statistics) {
    return statistics_count(statistics) >= 3;
}

/* Finite, however few the samples. */
Drift statistics_drift(const Statistics *statistics);

void statistics_save(const Statistics *statistics, Bytes *record);

/* Damage sets `record->failed`. */
void statistics_restore(Statistics *statistics, ByteReader *record);

#endif
