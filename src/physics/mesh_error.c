/* To leading order each axis of the mesh errs by itself, so the integral over k is a sum of three over one
 * component. That takes microseconds, whatever the size of the mesh. Corners of k-space count more than
 * once, which errs on the safe side. */
#include "physics/mesh_error.h"

#include "physics/mesh_plan.h"

#include <gsl/gsl_pow_int.h>
#include <math.h>

constexpr double WAVE_STEP = 0.25; /* of k times the cut-off */

/* Charges in matter screen each other, and a liquid is hard to compress, so long waves have little amplitude:
 * their structure factor is taken as k^2 / (k^2 + kappa^2). This is kappa times the cut-off. */
constexpr double SCREENING = 20;

enum { ALIASES = 4 }; /* on each side */

static double structure_factor(double k, double cutoff) {
    return 1 / (1 + gsl_pow_2(SCREENING / (k * cutoff)));
}

void split_weights(SplitWeights *weights, const Split *split) {
    weights->step = WAVE_STEP / split->cutoff;

    /* The prolate force has a jump at the cut-off, which gives its spectrum a tail that falls only as 1/k. */
    double rc = split->cutoff,
           jump = split->kind == SPLIT_PROLATE ? 1 - gsl_pow_3(rc) * split_smooth_force(split, rc) : 0;
    weights->beyond = 4 * jump * jump / (rc * WAVE_STEP * ERROR_WAVES);

    ErrorFactors sum = {};
    for (int i = ERROR_WAVES - 1; i >= 0; i--) {
        double k = (i + 1) * weights->step, slope, transform = split_spectrum(split, k, &slope);
        if (split->kind != SPLIT_DISPERSION) transform /= k * k;
        double ring = 2 * M_PI * k * weights->step * transform * transform;
        sum.gain += ring * k * k * structure_factor(k, split->cutoff);
        sum.source += ring * k * k;
        sum.target += ring * structure_factor(k, split->cutoff);
        weights->planes[i] = sum;
    }
}

/* The B-spline's transform at an alias of the phase `theta`, over that at `theta` itself. */
static double alias_ratio(double theta, int alias, int order) {
    return gsl_pow_int(theta / (theta + 2 * M_PI * alias), order);
}

double mesh_deconvolution(int size, int order, int index) {
    if (index == 0) return 1;
    double theta = 2 * M_PI * MIN(index, size - index) / size, squares = 0;
    for (int alias = -ALIASES; alias <= ALIASES; alias++) squares += pow(alias_ratio(theta, alias, order), 2);
    return gsl_pow_int(theta / (2 * sin(theta / 2)), 2 * order) / (squares * squares);
}

static void add_axis(ErrorFactors *plane, double k, double cutoff, double spacing, int order,
                     Influence influence) {
    double theta = k * spacing, sum = 0, squares = 0, source = 0, target = 0;
    if (theta > M_PI) {
        plane->gain += 1;
        return;
    }
    for (int alias = -ALIASES; alias <= ALIASES; alias++) {
        if (alias == 0) continue;
        double ratio = alias_ratio(theta, alias, order), k_alias = k + 2 * M_PI * alias / spacing;
        sum += ratio;
        squares += ratio * ratio;
        source += ratio * ratio * structure_factor(k_alias, cutoff);
        target += ratio * ratio * (k_alias * k_alias - k * k);
    }
    double gain = 1 / gsl_pow_2(1 + (influence == INFLUENCE_LEAST_SQUARES ? squares : sum));
    plane->gain += gsl_pow_2(gain - 1) + gain * gain * squares;
    plane->source += gain * gain * (1 + squares) * source;
    plane->target += gain * gain * (1 + squares) * target;
}

void mesh_aliasing(Aliasing *aliasing, double cutoff, const double spacing[3], int order,
                   Influence influence) {
    *aliasing = (Aliasing){};
    for (int i = 0; i < ERROR_WAVES; i++)
        for (int axis = 0; axis < 3; axis++)
            add_axis(&aliasing->planes[i], (i + 0.5) * WAVE_STEP / cutoff, cutoff, spacing[axis], order,
                     influence);
}

double mesh_error(const SplitWeights *weights, const Aliasing *aliasing) {
    double sum = 0;
    for (int i = 0; i < ERROR_WAVES; i++) {
        ErrorFactors weight = weights->planes[i], share = aliasing->planes[i];
        sum += weight.gain * share.gain + weight.source * share.source + weight.target * share.target;
    }
    return weights->beyond + 2 * weights->step * sum / gsl_pow_3(2 * M_PI);
}
