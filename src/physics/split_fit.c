/* Fits the smooth part's force over r by a truncated Legendre series in r^2. The error of such a series has
 * no mean, so its integral, the energy, is exact both at the cut-off and at r = 0. */
#include "physics/split.h"

#include <float.h>
#include <gsl/gsl_integration.h>
#include <gsl/gsl_poly.h>
#include <gsl/gsl_sf_legendre.h>
#include <math.h>

enum { NODES = 32, TERMS = MAX_FIT_DEGREE + 1 };

/* Gauss-Legendre nodes in y = 2 (r / cutoff)^2 - 1. */
typedef struct {
    double weight, r, residual;
    double legendre[TERMS];
} Node;

static void place_nodes(Node nodes[NODES], const Split *split) {
    gsl_integration_glfixed_table *rule = gsl_integration_glfixed_table_alloc(NODES); /* a built-in table */
    for (int k = 0; k < NODES; k++) {
        double y;
        gsl_integration_glfixed_point(-1, 1, k, &y, &nodes[k].weight, rule);
        nodes[k].r = split->cutoff * sqrt((y + 1) / 2);
        nodes[k].residual = split_smooth_force(split, nodes[k].r);
        gsl_sf_legendre_Pl_array(MAX_FIT_DEGREE, y, nodes[k].legendre);
    }
    gsl_integration_glfixed_table_free(rule);
}

/* Takes one Legendre polynomial out of the residual, and returns its coefficient. */
static double project_out(Node nodes[NODES], int degree) {
    double coefficient = 0;
    for (int k = 0; k < NODES; k++)
        coefficient += (degree + 0.5) * nodes[k].weight * nodes[k].residual * nodes[k].legendre[degree];
    for (int k = 0; k < NODES; k++) nodes[k].residual -= coefficient * nodes[k].legendre[degree];
    return coefficient;
}

/* The residual force squared, integrated over the cut-off sphere. */
static double residual_error(const Node nodes[NODES], double cutoff) {
    double sum = 0;
    for (int k = 0; k < NODES; k++) sum += nodes[k].weight * pow(nodes[k].r, 3) * pow(nodes[k].residual, 2);
    return M_PI * cutoff * cutoff * sum;
}

/* Rewrites the series in powers of r^2 - centre, by the Legendre polynomials' recurrence. */
static void expand_force(SmoothFit *fit, const double series[TERMS], double cutoff) {
    double scale = 2 / (cutoff * cutoff), offset = scale * fit->centre - 1;
    double p[TERMS + 1][TERMS + 1] = {{1}};
    for (int n = 0; n < fit->degree; n++)
        for (int k = 0; k <= n + 1; k++) {
            double times_y = offset * p[n][k] + (k ? scale * p[n][k - 1] : 0);
            p[n + 1][k] = ((2 * n + 1) * times_y - (n ? n * p[n - 1][k] : 0)) / (n + 1);
        }
    for (int k = 0; k <= fit->degree; k++) {
        fit->force[k] = 0;
        for (int n = k; n <= fit->degree; n++) fit->force[k] += series[n] * p[n][k];
    }
}

/* What single precision adds to residual_error() when the centre is 0. */
static double rounding_error(const SmoothFit *fit, double cutoff) {
    double size = 0;
    for (int k = 0; k <= fit->degree; k++) size += fabs(fit->force[k]) * pow(cutoff, 2 * k);
    return pow(FLT_EPSILON * size / 4, 2) * pow(cutoff, 5);
}

static void integrate_energy(SmoothFit *fit, const Split *split) {
    fit->energy[0] = split_smooth(split, split->cutoff);
    for (int k = 1; k <= fit->degree + 1; k++) {
        fit->energy[k] = -fit->force[k - 1] / (2 * k);
        fit->energy[0] -= fit->energy[k] * pow(split->cutoff * split->cutoff - fit->centre, k);
    }
}

double split_fit(SmoothFit *fit, const Split *split, double allowed) {
    Node nodes[NODES];
    place_nodes(nodes, split);
    allowed = fmax(allowed, 4 * FLT_EPSILON * FLT_EPSILON * residual_error(nodes, split->cutoff));

    double series[TERMS] = {project_out(nodes, 0)};
    *fit = (SmoothFit){};
    do {
        fit->degree++;
        series[fit->degree] = project_out(nodes, fit->degree);
    } while (fit->degree < MAX_FIT_DEGREE && residual_error(nodes, split->cutoff) > allowed);

    expand_force(fit, series, split->cutoff);
    if (rounding_error(fit, split->cutoff) > allowed / 4) {
        fit->centre = split->cutoff * split->cutoff / 2;
        expand_force(fit, series, split->cutoff);
    }
    integrate_energy(fit, split);
    return residual_error(nodes, split->cutoff);
}

double fit_force(const SmoothFit *fit, double r) {
    return gsl_poly_eval(fit->force, fit->degree + 1, r * r - fit->centre);
}
