/* The Gaussian and dispersion splits are those of Essmann et al., J. Chem. Phys. 103, 8577 (1995). The
 * prolate split is that of Liang, Lu, Barnett, Greengard and Jiang, "Ewald summation with prolates": of all
 * functions that end at the cut-off, the prolate psi has the least weight at wave numbers above c / rc. */
#include "physics/split.h"

#include <gsl/gsl_linalg.h>
#include <gsl/gsl_sf_bessel.h>
#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sf_legendre.h>
#include <math.h>

enum { PROLATE_DEGREE = 2 * PROLATE_TERMS };

/* Both Gaussian splits write the smooth part of r^-2n as P(n, beta^2 r^2) / r^2n, where P is the regularised
 * incomplete gamma function and n is 1/2 or 3. */
static double half_power(const Split *split) {
    return split->kind == SPLIT_DISPERSION ? 3 : 0.5;
}

static double gamma_over_power(double n, double beta, double r) {
    double x = beta * beta * r * r;
    if (x < 1e-8) return pow(beta, 2 * n) * (1 - x * n / (n + 1)) / tgamma(n + 1);
    return (x < 100 ? gsl_sf_gamma_inc_P(n, x) : 1) / pow(r, 2 * n);
}

static Split split_from_tolerance(SplitKind kind, double cutoff, double tolerance) {
    Split split = {.kind = kind, .cutoff = cutoff};
    double low = 0, high = 10;
    for (int halving = 0; halving < 56; halving++) {
        double x = (low + high) / 2;
        *(gsl_sf_gamma_inc_Q(half_power(&split), x * x) > tolerance ? &low : &high) = x;
    }
    split.beta = high / cutoff;
    return split;
}

Split split_gaussian(double cutoff, double tolerance) {
    return split_from_tolerance(SPLIT_GAUSSIAN, cutoff, tolerance);
}

Split split_dispersion(double cutoff, double tolerance) {
    return split_from_tolerance(SPLIT_DISPERSION, cutoff, tolerance);
}

/* psi is the lowest eigenfunction of -d/dx (1 - x^2) d/dx + c^2 x^2, which is tridiagonal in the normalised
 * even Legendre polynomials. Its eigenvalue is near c - 3/4, so inverse iteration from just below that finds
 * it in a few turns. It is scaled so that its integral from 0 to 1, the first coefficient, is 1. */
Split split_prolate(double cutoff, double bandwidth) {
    double diagonal[PROLATE_TERMS], beside[PROLATE_TERMS], psi[PROLATE_TERMS] = {1}, next[PROLATE_TERMS];
    double c2 = bandwidth * bandwidth;
    for (int term = 0; term < PROLATE_TERMS; term++) {
        double n = 2 * term;
        diagonal[term] =
            n * (n + 1) + c2 * (2 * n * (n + 1) - 1) / ((2 * n - 1) * (2 * n + 3)) - (bandwidth - 1.5);
        beside[term] = c2 * (n + 1) * (n + 2) / ((2 * n + 3) * sqrt((2 * n + 1) * (2 * n + 5)));
    }
    gsl_vector_view d = gsl_vector_view_array(diagonal, PROLATE_TERMS),
                    e = gsl_vector_view_array(beside, PROLATE_TERMS - 1),
                    from = gsl_vector_view_array(psi, PROLATE_TERMS),
                    to = gsl_vector_view_array(next, PROLATE_TERMS);
    for (int turn = 0; turn < 14; turn++) {
        gsl_linalg_solve_symm_tridiag(&d.vector, &e.vector, &from.vector, &to.vector);
        for (int term = 0; term < PROLATE_TERMS; term++) psi[term] = next[term] / next[0];
    }
    Split split = {.kind = SPLIT_PROLATE, .cutoff = cutoff, .bandwidth = bandwidth};
    for (int term = 0; term < PROLATE_TERMS; term++) split.legendre[term] = psi[term] * sqrt(4 * term + 1);
    return split;
}

typedef struct {
    double integral, value, slope;
} Prolate;

/* psi, its integral from 0 and its derivative, for x from 0 to 1. */
static Prolate prolate_at(const Split *split, double x) {
    double p[PROLATE_DEGREE], p_slope = 0;
    gsl_sf_legendre_Pl_array(PROLATE_DEGREE - 1, x, p);
    Prolate psi = {.integral = x, .value = 1};
    for (int n = 2; n < PROLATE_DEGREE; n += 2) {
        double coefficient = split->legendre[n / 2];
        p_slope += (2 * n - 1) * p[n - 1];
        psi.integral += coefficient * (p[n + 1] - p[n - 1]) / (2 * n + 1);
        psi.value += coefficient * p[n];
        psi.slope += coefficient * p_slope;
    }
    return psi;
}

double split_short_integral(const Split *split) {
    if (split->kind == SPLIT_GAUSSIAN) return M_PI / (split->beta * split->beta);
    double second_moment = 1.0 / 3 + 2 * split->legendre[1] / 15;
    return 2 * M_PI * split->cutoff * split->cutoff * second_moment;
}

double split_smooth(const Split *split, double r) {
    if (split->kind != SPLIT_PROLATE) return gamma_over_power(half_power(split), split->beta, r);
    if (r > split->cutoff) return 1 / r;
    Prolate psi = prolate_at(split, r / split->cutoff);
    return r > 0 ? psi.integral / r : psi.value / split->cutoff;
}

double split_smooth_force(const Split *split, double r) {
    if (split->kind != SPLIT_PROLATE)
        return 2 * half_power(split) * gamma_over_power(half_power(split) + 1, split->beta, r);
    if (r > split->cutoff) return 1 / (r * r * r);

    /* The two terms cancel as r goes to 0; below this radius the force is constant to seven digits. */
    double x = fmax(r / split->cutoff, 1e-4);
    Prolate psi = prolate_at(split, x);
    return (psi.integral - x * psi.value) / pow(x * split->cutoff, 3);
}

/* The integral of psi(x) cos(w x) from 0 to 1, and its derivative. Up to the bandwidth it is psi again. */
static double prolate_transform(const Split *split, double w, double *slope) {
    if (w <= split->bandwidth) {
        Prolate psi = prolate_at(split, w / split->bandwidth);
        double peak = prolate_at(split, 0).value;
        *slope = psi.slope / (peak * split->bandwidth);
        return psi.value / peak;
    }
    double bessel[PROLATE_DEGREE], sum = 0;
    gsl_sf_bessel_jl_steed_array(PROLATE_DEGREE - 1, w, bessel);
    *slope = 0;
    for (int n = 0; n < PROLATE_DEGREE; n += 2) {
        double coefficient = (n % 4 ? -1 : 1) * split->legendre[n / 2];
        sum += coefficient * bessel[n];
        *slope += coefficient * (n * bessel[n] / w - bessel[n + 1]);
    }
    return sum;
}

double split_spectrum(const Split *split, double k, double *slope) {
    if (split->kind == SPLIT_PROLATE) {
        double transform = prolate_transform(split, k * split->cutoff, slope);
        *slope *= 4 * M_PI * split->cutoff;
        return 4 * M_PI * transform;
    }
    double beta = split->beta, b = k / (2 * beta), gaussian = exp(-b * b);
    if (split->kind == SPLIT_GAUSSIAN) {
        *slope = -4 * M_PI * gaussian * b / beta;
        return 4 * M_PI * gaussian;
    }
    double scale = pow(M_PI, 1.5) * beta * beta * beta / 3, tail = sqrt(M_PI) * b * erfc(b) - gaussian;
    *slope = scale * 3 * b * tail / beta;
    return scale * (gaussian + 2 * b * b * tail);
}
