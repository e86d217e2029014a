/* Energy minimisation on the host, with forces from the engine. It keeps the constraints and pulls
 * overlapping atoms apart. */
#ifndef FROGLET_PREPARE_MINIMIZE_H
#define FROGLET_PREPARE_MINIMIZE_H

#include "md/md.h"

typedef enum {
    MINIMIZE_RUNNING,
    MINIMIZE_CONVERGED,
    MINIMIZE_OUT_OF_STEPS,
    MINIMIZE_STALLED, /* single precision finds no lower energy */
    MINIMIZE_INTERRUPTED,
} MinimizeOutcome;

typedef struct {
    MinimizeOutcome outcome;
    int64_t steps; /* force evaluations after the first */
    double initial_potential, potential;
    Energies energies;
    double max_force; /* on any atom, less what the constraints bear */
    int max_force_atom;
} Minimization;

/* Called after each step. Returning false stops the minimiser. */
typedef bool MinimizeProgress(void *context, const Minimization *so_far);

typedef struct {
    double max_force;
    int64_t steps;
    MinimizeProgress *progress; /* or nullptr */
    void *context;
} MinimizeOptions;

/* Leaves the best positions found in `state`, whose velocities it does not touch. Every outcome is a
 * success. The same arguments give the same bits. */
bool minimize(Md *md, const System *system, State *state, const MinimizeOptions *options,
              Minimization *result, Error *err);

#endif
