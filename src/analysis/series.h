/* A quantity sampled at equal intervals, kept as a bounded number of blocks that merge in pairs as it grows.
 * The mean and the least-squares line are those of all the samples. What too few samples leave undefined is
 * 0. */
#ifndef FROGLET_ANALYSIS_SERIES_H
#define FROGLET_ANALYSIS_SERIES_H

#include "base/bytes.h"

#include <stdint.h>

enum { SERIES_BLOCKS = 128 };

typedef struct {
    double value, error; /* one standard error */
} Estimate;

/* Some points (t, y): their means, their sums of products about the means, and the range of y. */
typedef struct {
    double count, t, y, tt, ty, yy, low, high;
} Moments;

/* Starts from zero. */
typedef struct {
    int block_count;
    Moments blocks[SERIES_BLOCKS]; /* all but the last hold the same number of samples */
} Series;

void series_add(Series *series, double t, double y);
Moments series_total(const Series *series);

Estimate series_mean(const Series *series);

/* The line passes through the means of series_total(). */
Estimate series_slope(const Series *series);

/* The RMS about that line. */
double series_scatter(const Series *series);

void series_save(const Series *series, Bytes *record);
void series_restore(Series *series, ByteReader *record);

#endif
