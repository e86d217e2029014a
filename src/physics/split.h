/* An Ewald split writes 1/r (or 1/r^6) as a short-ranged part for the pair kernel plus a smooth part for the
 * mesh. The smooth parts are erf(beta r)/r, the prolate Phi(r/rc)/(Phi(1) r), and (1 - g(beta r))/r^6. */
#ifndef FROGLET_PHYSICS_SPLIT_H
#define FROGLET_PHYSICS_SPLIT_H

#include "base/error.h"
#include "model/method.h"

enum { PROLATE_TERMS = 32, MAX_FIT_DEGREE = 20 };

typedef struct {
    SplitKind kind;
    double cutoff;
    double beta;                    /* Gaussian and dispersion */
    double bandwidth;               /* prolate: c */
    double legendre[PROLATE_TERMS]; /* prolate: psi in the even Legendre polynomials */
} Split;

/* `tolerance` is the share of 1/r, or of 1/r^6, that the short-ranged part still holds at the cut-off. */
Split split_gaussian(double cutoff, double tolerance);
Split split_dispersion(double cutoff, double tolerance);
Split split_prolate(double cutoff, double bandwidth);

/* The integral over all space of a Coulomb split's short-ranged part. */
double split_short_integral(const Split *split);

/* The smooth part, and its force over r, -(1/r) d/dr. Both hold from r = 0 to any distance. */
double split_smooth(const Split *split, double r);
double split_smooth_force(const Split *split, double r);

/* The smooth part's three-dimensional Fourier transform at wave number k, times k^2 for the two Coulomb
 * splits so that it stays finite at k = 0. `slope` gets that same function's derivative by k. */
double split_spectrum(const Split *split, double k, double *slope);

/* Polynomials in u = r^2 - centre for the smooth part inside the cut-off, lowest power first. The energy is
 * the force's exact integral, and equals split_smooth() at the cut-off. */
typedef struct {
    int degree;    /* of the force; the energy's is one more */
    double centre; /* 0, which saves the kernel a subtraction, wherever single precision allows */
    double force[MAX_FIT_DEGREE + 1], energy[MAX_FIT_DEGREE + 2];
} SmoothFit;

/* The fit of lowest degree whose force error, squared and integrated over the cut-off sphere, is within
 * `allowed`, or else is as small as single precision can use. Returns that integral. */
double split_fit(SmoothFit *fit, const Split *split, double allowed);

double fit_force(const SmoothFit *fit, double r);

#endif
