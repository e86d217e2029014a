/* Starting velocities from the Maxwell-Boltzmann distribution. */
#ifndef FROGLET_BUILD_VELOCITIES_H
#define FROGLET_BUILD_VELOCITIES_H

#include "model/state.h"
#include "model/system.h"

/* Draws velocities that depend on the seed alone and stops the centre of mass. Their temperature is exactly
 * the one given, counting every atom as free; applying the constraints leaves it close to that. */
bool velocities_draw(const System *system, State *state, double temperature, uint64_t seed, Error *err);

/* Scales velocities that satisfy the constraints to exactly this temperature. Atoms at rest stay so. */
void velocities_rescale(const System *system, State *state, double temperature);

void velocities_stop_centre_of_mass(const System *system, State *state);
bool velocities_are_zero(const State *state);

#endif
