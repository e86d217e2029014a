#include "run/stage.h"

#include "base/random.h"
#include "build/velocities.h"
#include "physics/constraints.h"

#include <omp.h>

/* Rescaling cannot warm atoms at rest, so a ramp from zero starts at this share of its last temperature. */
constexpr double COLDEST_START = 1e-4;

constexpr double CALL_SECONDS = 0.2;
enum { MOST_GROWTH = 16 }; /* of the stride from one call to the next: a few steps are a poor measure */

static uint64_t stage_seed(const Input *input, int index) {
    uint64_t counter = input->stages.at[index].dynamics.seed;
    return random_bits(&counter);
}

Dynamics stage_dynamics(const Input *input, int index) {
    Dynamics dynamics = input->stages.at[index].dynamics;
    dynamics.seed = stage_seed(input, index);
    return dynamics;
}

StageOrigin stage_origin(const Input *input, int index) {
    StageOrigin origin = {};
    for (const Stage *stage = input->stages.at; stage < input->stages.at + index; stage++) {
        if (stage->minimize) continue;
        origin.step += stage->dynamics.steps;
        origin.time += (double)stage->dynamics.steps * stage->dynamics.dt;
    }
    return origin;
}

static bool velocities_are_as_drawn(const Input *input, const State *state) {
    if (input->velocity_source != VELOCITIES_DRAWN) return false;
    for (int i = 0; i < state->atom_count; i++)
        if (vec_length(vec_sub(state->velocities[i], input->state.velocities[i])) > 0) return false;
    return true;
}

bool stage_prepare(const Input *input, int index, State *state, Bytes *notices, Error *err) {
    const System *system = &input->system;
    const Stage *stage = &input->stages.at[index];
    double drawn_at = velocities_are_as_drawn(input, state) ? input->velocity_temperature : 0;
    double first_temperature = stage->dynamics.temperature_from > 0
                                   ? stage->dynamics.temperature_from
                                   : COLDEST_START * stage->dynamics.temperature_to;
    if (stage->dynamics.thermostat && first_temperature > 0 && velocities_are_zero(state)) {
        drawn_at = first_temperature;
        if (!velocities_draw(system, state, drawn_at, stage_seed(input, index), err)) return false;
        bytes_printf(notices, "stage %s: the atoms were at rest, so velocities were drawn at %g%s\n",
                     stage->name, drawn_at, system->units.reduced ? "" : " K");
    }
    if (!constrain_positions(system, state, err)) return false;
    velocities_stop_centre_of_mass(system, state);
    if (drawn_at > 0) {
        constrain_velocities(system, state, 0);
        velocities_rescale(system, state, drawn_at);
    }
    constrain_velocities(system, state, stage->dynamics.dt);
    return true;
}

bool pace_advance(Pace *pace, Md *md, int64_t limit, Samples *samples, Error *err) {
    int64_t stride = MAX(pace->stride, 1), steps = MIN(md_convenient_steps(md, stride), limit - md_step(md));
    double start = omp_get_wtime();
    if (!md_advance(md, steps, samples, err)) return false;
    if (steps < stride / 4) return true;

    double rate = (double)steps / fmax(omp_get_wtime() - start, 1e-9);
    pace->stride = (int64_t)ceil(fmin(rate * CALL_SECONDS, (double)stride * MOST_GROWTH));
    pace->steps_per_second = rate;
    return true;
}
