#include "build/velocities.h"

#include "base/random.h"

#include <gsl/gsl_randist.h>

static void scale_to(const System *system, State *state, double temperature, double degrees_of_freedom) {
    double twice_kinetic = 0;
    for (int i = 0; i < state->atom_count; i++)
        twice_kinetic += system->atoms[i].mass * vec_dot(state->velocities[i], state->velocities[i]);
    if (twice_kinetic == 0) return;

    double factor = sqrt(degrees_of_freedom * system->units.boltzmann * temperature / twice_kinetic);
    for (int i = 0; i < state->atom_count; i++)
        state->velocities[i] = vec_scale(factor, state->velocities[i]);
}

bool velocities_draw(const System *system, State *state, double temperature, uint64_t seed, Error *err) {
    gsl_rng random;
    if (!random_create(&random, seed, err)) return false;
    for (int i = 0; i < state->atom_count; i++) {
        double spread = 1 / sqrt(system->atoms[i].mass);
        for (int axis = 0; axis < 3; axis++)
            state->velocities[i].at[axis] = gsl_ran_gaussian_ziggurat(&random, spread);
    }
    random_free(&random);

    velocities_stop_centre_of_mass(system, state);
    scale_to(system, state, temperature, 3.0 * MAX(state->atom_count - 1, 1));
    return true;
}

void velocities_rescale(const System *system, State *state, double temperature) {
    scale_to(system, state, temperature, system_degrees_of_freedom(system));
}

/* A lone atom keeps its motion, as system_degrees_of_freedom() assumes. */
void velocities_stop_centre_of_mass(const System *system, State *state) {
    if (state->atom_count < 2) return;
    Vec3 drift = atoms_mean(system->atoms, state->atom_count, state->velocities);
    for (int i = 0; i < state->atom_count; i++) state->velocities[i] = vec_sub(state->velocities[i], drift);
}

bool velocities_are_zero(const State *state) {
    for (int i = 0; i < state->atom_count; i++)
        if (vec_dot(state->velocities[i], state->velocities[i]) > 0) return false;
    return true;
}
