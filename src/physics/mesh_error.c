/* To leading order each axis of the mesh errs by itself, so the integral over k is a sum of three over one
 * component. That takes microseconds, whatever the size of the mesh. Corners of k-space count more than
 * once, which errs on the safe side. */
#include "physics/mesh_error.h"

#include "physics/mesh_plan.h"

#include <gsl/gsl_pow_int.h>
#include <math.h>

static const double WAVE_STEP = 0.25; /* of k times the cut-off */

/* Charges in matter screen each other, so long waves have little amplitude: their structure factor is taken
 * as k^2 / (k^2 + kappa^2). This is kappa times the cut-off. */
static const double SCREENING = 10;

enum { ALIASES = 4 }; /* on each side */

void split_weights(SplitWeights *weights, const Split *split) {
    weights->step = WAVE_STEP / split->cutoff;
    double potential = 0, force = 0, kappa = SCREENING / split->cutoff, slope;
    for (int i = ERROR_WAVES - 1; i >= 0; i--) {
        double k = (i + 1) * weights->step, power = pow(split_spectrum(split, k, &slope), 2);
        if (split->kind != SPLIT_DISPERSION) power /= k * k * (k * k + kappa * kappa);
        double ring = 2 * M_PI * k * weights->step * power;
        weights->potential[i] = potential += ring;
        weights->force[i] = force += ring * k * k;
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

static void add_axis(Aliasing *aliasing, int wave, double k, double spacing, int order, Influence influence) {
    double theta = k * spacing, sum = 0, squares = 0, steeper = 0;
    if (theta > M_PI) {
        aliasing->force[wave] += 1;
        return;
    }
    for (int alias = -ALIASES; alias <= ALIASES; alias++) {
        if (alias == 0) continue;
        double ratio = alias_ratio(theta, alias, order), k_alias = k + 2 * M_PI * alias / spacing;
        sum += ratio;
        squares += ratio * ratio;
        steeper += ratio * ratio * (k_alias * k_alias - k * k);
    }
    double gain = gsl_pow_int(1 + (influence == INFLUENCE_LEAST_SQUARES ? squares : sum), -2);
    aliasing->force[wave] += (gain - 1) * (gain - 1) + gain * gain * squares * (2 + squares);
    aliasing->potential[wave] += gain * gain * (1 + squares) * steeper;
}

void mesh_aliasing(Aliasing *aliasing, double cutoff, const double spacing[3], int order,
                   Influence influence) {
    *aliasing = (Aliasing){0};
    for (int wave = 0; wave < ERROR_WAVES; wave++)
        for (int axis = 0; axis < 3; axis++)
            add_axis(aliasing, wave, (wave + 0.5) * WAVE_STEP / cutoff, spacing[axis], order, influence);
}

double mesh_error(const SplitWeights *weights, const Aliasing *aliasing) {
    double sum = 0;
    for (int wave = 0; wave < ERROR_WAVES; wave++)
        sum += weights->potential[wave] * aliasing->potential[wave] +
               weights->force[wave] * aliasing->force[wave];
    return 2 * weights->step * sum / pow(2 * M_PI, 3);
}
