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

/* For people: the value has as many digits as reach the error's second. A negligible error is left empty. */
typedef struct {
    char value[32], error[32];
} EstimateText;

EstimateText estimate_text(Estimate estimate);

/* Some points (t, y): their means, their sums of products about the means, and the range of y. */
typedef struct {
    double count, t, y, tt, ty, yy, low, high;
} Moments;

void moments_add(Moments *moments, double t, double y);

/* Of the least-squares line, which passes through the means. */
double moments_slope(const Moments *moments);

/* Starts from zero. */
typedef struct {
    int block_count;
    Moments blocks[SERIES_BLOCKS]; /* all but the last hold the same number of samples */
} Series;

void series_add(Series *series, double t, double y);
Moments series_total(const Series *series);

/* Gathers the blocks into at most `limit` consecutive parts of about equal length, and returns how many. */
int series_parts(const Series *series, int limit, Moments *parts);

Estimate series_mean(const Series *series);

/* Of the least-squares line. The error allows for noise that adds up, as a conserved energy's does. */
Estimate series_slope(const Series *series);

/* The RMS about that line. */
double series_scatter(const Series *series);
double series_scatter_error(const Series *series);

/* The mean of `count` independent values, each of which stands for `weights[k]` samples. */
Estimate weighted_mean(const double *values, const double *weights, int count);

void series_save(const Series *series, Bytes *record);
void series_restore(Series *series, ByteReader *record);

#endif
