/* What a force evaluation and a step of dynamics report. */
#ifndef FROGLET_MODEL_ENERGIES_H
#define FROGLET_MODEL_ENERGIES_H

#include "base/memory.h"

#include <stdint.h>

#define ENERGY_TERMS(X) /* constant, name in outputs */                                                      \
    X(ENERGY_LJ, "lj")                                                                                       \
    X(ENERGY_COULOMB, "coulomb")                                                                             \
    X(ENERGY_BOND, "bond")                                                                                   \
    X(ENERGY_ANGLE, "angle")                                                                                 \
    X(ENERGY_PROPER, "proper_dihedral")                                                                      \
    X(ENERGY_IMPROPER, "improper_dihedral")                                                                  \
    X(ENERGY_LJ_14, "lj_14")                                                                                 \
    X(ENERGY_COULOMB_14, "coulomb_14")                                                                       \
    X(ENERGY_DISPERSION_CORRECTION, "dispersion_correction")

#define AS_CONSTANT(constant, name) constant,
typedef enum { ENERGY_TERMS(AS_CONSTANT) ENERGY_TERM_COUNT } EnergyTerm;
#undef AS_CONSTANT

typedef struct {
    double terms[ENERGY_TERM_COUNT];
    double virial[3][3]; /* -1/2 sum of r (x) f */
} Energies;

static inline const char *energy_term_name(EnergyTerm term) {
#define AS_NAME(constant, name) name,
    static const char *const names[] = {ENERGY_TERMS(AS_NAME)};
#undef AS_NAME
    return names[term];
}

static inline double energies_potential(const Energies *energies) {
    double sum = 0;
    for (int term = 0; term < ENERGY_TERM_COUNT; term++) sum += energies->terms[term];
    return sum;
}

typedef struct {
    int64_t step;      /* within the stage */
    Energies energies; /* here the virial includes the constraints' */
    double potential;
    double kinetic;   /* the mean of the two half-step energies */
    double conserved; /* potential + kinetic + P V, less what the thermostat and the barostat put in */
    double temperature, volume, density;
    double pressure, pressure_diagonal[3];
} Sample;

typedef ARRAY_OF(Sample) Samples;

#endif
