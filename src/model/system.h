/* What is simulated: every atom and every interaction, written out one by one. It never changes in a run.
 * Units are nm, ps, kJ/mol, u, e and radians, or reduced units throughout. Atoms count from 0. */
#ifndef FROGLET_MODEL_SYSTEM_H
#define FROGLET_MODEL_SYSTEM_H

#include "base/memory.h"
#include "base/vec.h"

#include <stdint.h>

enum {
    MAX_ATOMS = 15000000,  /* a pair-list entry has 24 bits for an atom, padding included */
    MAX_ATOM_TYPES = 1024, /* in use */
    MAX_STAR_CONSTRAINTS = 4,
};

typedef struct {
    char name[32];
    int atomic_number; /* 0 when unknown */
} AtomType;

/* V = c12 / r^12 - c6 / r^6 */
typedef struct {
    double c6, c12;
} LjPair;

typedef struct {
    double mass, charge;
    int type;
    int molecule; /* counts up from 0; a molecule's atoms are consecutive */
    int residue;  /* as written to a .gro file */
    char name[6], residue_name[6];
} Atom;

/* Each kind's energy, and the order of its parameters. Dihedrals follow IUPAC: cis is 0. */
typedef enum {
    TERM_BOND,              /* r0, k:        k/2 (r - r0)^2 */
    TERM_UREY_BRADLEY,      /* r0, k:        the same between an angle's two ends; counts as angle energy */
    TERM_ANGLE,             /* theta0, k:    k/2 (theta - theta0)^2 */
    TERM_PROPER,            /* phi0, k, n:   k (1 + cos(n phi - phi0)) */
    TERM_PERIODIC_IMPROPER, /* phi0, k, n:   the same; counts as improper energy */
    TERM_HARMONIC_IMPROPER, /* phi0, k:      k/2 (phi - phi0)^2, the difference taken within +-pi */
    TERM_RYCKAERT,          /* c0 ... c5:    sum of cn cos(phi - pi)^n; counts as proper energy */
    TERM_PAIR_14,           /* c6, c12, qq:  c12/r^12 - c6/r^6 + f qq/r, with the fudge factors included */
    TERM_KINDS
} TermKind;

typedef struct {
    TermKind kind;
    int atoms[4]; /* those that the kind does not use are 0 */
    double parameters[6];
} Term;

/* Rigid three-site water: atoms oxygen, oxygen + 1 and oxygen + 2. The hydrogens weigh the same. */
typedef struct {
    int oxygen;
    double oh, hh;
} Water;

/* Bonds of fixed length from one atom to its hydrogens. No atom is in two stars, or in a star and a Water. */
typedef struct {
    int centre, count;
    int ends[MAX_STAR_CONSTRAINTS];
    double lengths[MAX_STAR_CONSTRAINTS];
} Star;

constexpr double BOLTZMANN = 8.314462618e-3; /* kJ/mol/K, CODATA 2018 */

/* The constants that differ between physical and reduced units. In reduced units all are 1. */
typedef struct {
    bool reduced;
    double boltzmann; /* kJ/mol/K */
    double coulomb;   /* 1 / (4 pi epsilon_0), in kJ/mol nm / e^2 */
    double pressure;  /* bar in one kJ/mol/nm^3 */
} Units;

typedef struct {
    Units units;
    int atom_count, type_count, molecule_count;
    Atom *atoms;
    AtomType *types; /* only those in use */
    LjPair *lj;      /* type_count x type_count, symmetric */

    /* Atom i excludes excluded[exclusion_start[i]] up to excluded[exclusion_start[i + 1]]: ascending, without
     * i itself, and each pair from both sides. */
    size_t *exclusion_start;
    int *excluded;

    ARRAY_OF(Term) terms;
    ARRAY_OF(Water) waters;
    ARRAY_OF(Star) stars;
} System;

Units units_physical();
Units units_reduced();

static inline LjPair system_lj(const System *system, int type_a, int type_b) {
    return system->lj[type_a * system->type_count + type_b];
}

/* Where the energy crosses zero; 0 for a pair that lacks either term. */
static inline double lj_sigma(LjPair lj) {
    return lj.c6 > 0 && lj.c12 > 0 ? pow(lj.c12 / lj.c6, 1.0 / 6) : 0;
}

double atoms_mass(const Atom *atoms, int count);

/* The mean of one vector for each atom, weighted by mass: the centre of mass, or its velocity. */
Vec3 atoms_mean(const Atom *atoms, int count, const Vec3 *values);

int term_atom_count(TermKind kind);
bool system_excludes(const System *system, int i, int j);

/* Three an atom, less the constraints and, for more than one atom, the centre of mass. */
double system_degrees_of_freedom(const System *system);

double system_net_charge(const System *system);

/* In kg/m^3, or atoms per volume in reduced units. */
double system_density(const System *system, double volume);

/* Releases the contents. */
void system_free(System *system);

#endif
