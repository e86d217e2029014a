/* Rigid waters and bonds to hydrogen on the host, in double precision, for preparing a state. Dynamics
 * constrains on the device. Molecules may be broken across the box; every atom stays in its own image. */
#ifndef FROGLET_PHYSICS_CONSTRAINTS_H
#define FROGLET_PHYSICS_CONSTRAINTS_H

#include "model/state.h"
#include "model/system.h"

/* Moves atoms as little as their masses allow until every constrained distance is right. A group whose shape
 * is beyond repair is STATUS_INPUT. */
bool constrain_positions(const System *system, State *state, Error *err);

/* Makes the velocities those of a leapfrog step that led to these positions: a step `dt` back also satisfies
 * the constraints. With a `dt` of 0, no constrained distance is changing. Momentum is kept. */
void constrain_velocities(const System *system, State *state, double dt);

/* Takes out of `forces` whatever the constraints would bear, leaving the gradient along them. */
void constrain_forces(const System *system, const State *state, Vec3 *forces);

#endif
