/* Blocks merge by the update formulas of Chan, Golub and LeVeque (1983), which keep their precision when the
 * mean is far larger than the spread. */
#include "analysis/series.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>

/* Errors come from so many parts. They are too small if a part is shorter than the correlation time. */
enum { ERROR_PARTS = 10, SPECTRUM_PARTS = 40 };

EstimateText estimate_text(Estimate estimate) {
    EstimateText text = {};
    double value = estimate.value, error = estimate.error;
    bool exact = error <= 1e-7 * fabs(value);
    int decimals = exact ? 0 : (int)fmax(0, 1 - floor(log10(error)));
    if (exact) {
        snprintf(text.value, sizeof text.value, "%.6g", value);
    } else if (decimals <= 5 && error < 1e9) {
        snprintf(text.value, sizeof text.value, "%.*f", decimals, value);
        snprintf(text.error, sizeof text.error, "%.*f", decimals, error);
    } else {
        snprintf(text.value, sizeof text.value, "%.*e", fabs(value) > 100 * error ? 4 : 2, value);
        snprintf(text.error, sizeof text.error, "%.1e", error);
    }
    return text;
}

static void moments_merge(Moments *a, const Moments *b) {
    if (a->count == 0) {
        *a = *b;
        return;
    }
    double share = b->count / (a->count + b->count), weight = a->count * share;
    double dt = b->t - a->t, dy = b->y - a->y;
    a->count += b->count;
    a->t += share * dt;
    a->y += share * dy;
    a->tt += b->tt + weight * dt * dt;
    a->ty += b->ty + weight * dt * dy;
    a->yy += b->yy + weight * dy * dy;
    a->low = fmin(a->low, b->low);
    a->high = fmax(a->high, b->high);
}

void moments_add(Moments *moments, double t, double y) {
    moments_merge(moments, &(Moments){.count = 1, .t = t, .y = y, .low = y, .high = y});
}

double moments_slope(const Moments *moments) {
    return moments->tt > 0 ? moments->ty / moments->tt : 0;
}

static void halve_blocks(Series *series) {
    series->block_count /= 2;
    for (int k = 0; k < series->block_count; k++) {
        series->blocks[k] = series->blocks[2 * k];
        moments_merge(&series->blocks[k], &series->blocks[2 * k + 1]);
    }
}

void series_add(Series *series, double t, double y) {
    if (!series->block_count || series->blocks[series->block_count - 1].count == series->blocks[0].count) {
        if (series->block_count == SERIES_BLOCKS) halve_blocks(series);
        series->blocks[series->block_count++] = (Moments){};
    }
    moments_add(&series->blocks[series->block_count - 1], t, y);
}

int series_parts(const Series *series, int limit, Moments *parts) {
    int count = MIN(limit, series->block_count);
    for (int k = 0; k < count; k++) parts[k] = (Moments){};
    for (int k = 0; k < series->block_count; k++)
        moments_merge(&parts[k * count / series->block_count], &series->blocks[k]);
    return count;
}

Moments series_total(const Series *series) {
    Moments total = {};
    series_parts(series, 1, &total);
    return total;
}

Estimate weighted_mean(const double *values, const double *weights, int count) {
    Moments total = {};
    int used = 0;
    for (int k = 0; k < count; k++) {
        if (weights[k] <= 0) continue;
        moments_merge(&total, &(Moments){.count = weights[k], .y = values[k]});
        used++;
    }
    return (Estimate){total.y, used > 1 ? sqrt(total.yy / total.count / (used - 1)) : 0};
}

Estimate series_mean(const Series *series) {
    Moments parts[ERROR_PARTS];
    double means[ERROR_PARTS], counts[ERROR_PARTS];
    int count = series_parts(series, ERROR_PARTS, parts);
    for (int k = 0; k < count; k++) {
        means[k] = parts[k].y;
        counts[k] = parts[k].count;
    }
    return weighted_mean(means, counts, count);
}

/* The power that a random walk of unit steps has in cosine number k of `count` values. */
static double walk_power(int k, int count) {
    return 0.25 / pow(sin(M_PI * k / (2 * count)), 2);
}

/* The noise is jitter, with the same power in every cosine, plus a walk. Given the powers from cosine 2 on,
 * this is the power to expect in cosine 1: the mean over all mixtures, each weighted by its likelihood. */
static double slowest_power(const double *powers, int count) {
    double largest = 0, expected = 0, weights = 0;
    for (int k = 2; k < count; k++) largest = fmax(largest, powers[k]);
    if (largest == 0) return 0;
    for (int doubling = -12; doubling <= 10; doubling++) {
        double walk = ldexp(1, doubling), jitter = 0, determinant = 1;
        for (int k = 2; k < count; k++) {
            double shape = 1 + walk * walk_power(k, count);
            jitter += powers[k] / largest / shape / (count - 2);
            determinant *= shape;
        }
        double weight = pow(jitter, -(count - 2) / 2.0) / sqrt(determinant);
        expected += weight * jitter * (1 + walk * walk_power(1, count));
        weights += weight;
    }
    return largest * expected / weights;
}

/* A line is 99% cosine 1, so the noise in that cosine is the slope's error. */
Estimate series_slope(const Series *series) {
    Moments total = series_total(series), parts[SPECTRUM_PARTS];
    Estimate slope = {moments_slope(&total), 0};
    int count = series_parts(series, SPECTRUM_PARTS, parts);
    if (count < 3 || total.tt <= 0) return slope;

    double powers[SPECTRUM_PARTS] = {};
    for (int k = 2; k < count; k++) {
        double sum = 0;
        for (int n = 0; n < count; n++)
            sum += (parts[n].y - total.y - slope.value * (parts[n].t - total.t)) *
                   cos(M_PI * k * (n + 0.5) / count);
        powers[k] = 2 * sum * sum / count;
    }
    slope.error = sqrt(slowest_power(powers, count) / count * total.count / total.tt);
    return slope;
}

double series_scatter(const Series *series) {
    Moments total = series_total(series);
    return total.count < 3 ? 0 : sqrt(fmax(0, total.yy - moments_slope(&total) * total.ty) / total.count);
}

/* The parts' spread cannot show how much a slow wander differs from run to run. A random walk's mean square
 * about its line varies by 63% of itself, so the share that the parts' means carry is given that error too.
 */
double series_scatter_error(const Series *series) {
    const double wander_error = 0.63;
    Moments total = series_total(series), parts[ERROR_PARTS];
    double slope = moments_slope(&total), squares[ERROR_PARTS], counts[ERROR_PARTS], wander = 0;
    int count = series_parts(series, ERROR_PARTS, parts);
    for (int k = 0; k < count; k++) {
        const Moments *part = &parts[k];
        double offset = part->y - total.y - slope * (part->t - total.t);
        squares[k] =
            offset * offset + (part->yy - 2 * slope * part->ty + slope * slope * part->tt) / part->count;
        counts[k] = part->count;
        wander += offset * offset * part->count / total.count;
    }
    Estimate square = weighted_mean(squares, counts, count);
    return square.value > 0 ? hypot(square.error, wander_error * wander) / (2 * sqrt(square.value)) : 0;
}

void series_save(const Series *series, Bytes *record) {
    bytes_append(record, &series->block_count, sizeof series->block_count);
    bytes_append(record, series->blocks, series->block_count * sizeof *series->blocks);
}

void series_restore(Series *series, ByteReader *record) {
    bytes_take(record, &series->block_count, sizeof series->block_count);
    if (series->block_count < 0 || series->block_count > SERIES_BLOCKS) {
        record->failed = true;
        series->block_count = 0;
    }
    bytes_take(record, series->blocks, series->block_count * sizeof *series->blocks);
}
