/* The parts of the force field, each in double precision and as plainly as it can be written. */
#ifndef FROGLET_REFERENCE_TERMS_H
#define FROGLET_REFERENCE_TERMS_H

#include "model/energies.h"
#include "model/state.h"
#include "physics/mesh_plan.h"

typedef struct {
    const System *system;
    const Method *method;
    const MeshPlan *plan; /* the splits and the LJ channels */
} ForceField;

/* f, the Coulomb energy of two unit charges at unit distance. */
static inline double coulomb_factor(const ForceField *field) {
    const CoulombSettings *coulomb = &field->method->coulomb;
    return coulomb->method == COULOMB_NONE ? 0 : field->system->units.coulomb / coulomb->epsilon_r;
}

typedef struct {
    double energy;
    double force; /* over r; positive repels */
    double size;  /* the same for the sum of the magnitudes of its parts */
} PairTerm;

/* What a pair adds beside the mesh, whether or not it is within the cut-off. */
PairTerm pair_lj(const ForceField *field, int i, int j, double r, bool excluded);
PairTerm pair_coulomb(const ForceField *field, int i, int j, double r, bool excluded);

/* The positions of a term's atoms, each at the image nearest to the one before, and the first at 0. */
void term_gather(const Term *term, const State *state, Vec3 positions[4]);

/* Adds a term's energy to `energies`, and sets the forces on its atoms. */
void term_evaluate(const ForceField *field, const Term *term, const Vec3 positions[4], Energies *energies,
                   Vec3 forces[4]);

/* A smooth interaction that is summed in reciprocal space: Coulomb's, or one channel of LJ-PME. A pair's
 * energy is factor w_i w_j split_smooth(r). */
typedef struct {
    const Split *split;
    double factor;
    EnergyTerm term;
    int lj_channel;
} Channel;

int channel_count(const ForceField *field);
Channel channel_at(const ForceField *field, int index);
double channel_weight(const ForceField *field, const Channel *channel, int atom);

/* Adds a Gaussian or dispersion channel's energy, virial and forces, converged to about eleven digits. */
bool ewald_sum(const ForceField *field, const Channel *channel, const State *state, Energies *energies,
               Vec3 *forces, Error *err);

/* Adds to forces[k] what the plan's mesh gives atoms[k] in this channel. The time is linear in atoms. */
bool mesh_sum(const ForceField *field, const Channel *channel, const State *state, const int *atoms,
              int count, Vec3 *forces, Error *err);

#endif
