/* Limited-memory BFGS (Nocedal, Math. Comp. 35, 773 (1980)) along the constraints, with a limit on how far
 * any atom moves in place of a line search, so that nearly every evaluation is a step forward. GSL's
 * minimisers cannot follow constraints or recover from a failed evaluation. */
#include "prepare/minimize.h"

#include "physics/constraints.h"
#include "prepare/overlaps.h"

#include <float.h>
#include <string.h>

enum {
    MEMORY = 6,     /* past steps that shape the next */
    PATIENCE = 100, /* steps that lower neither the energy nor the largest force before giving up */
};

/* The limit on a move, in nm. Reduced units scale it by sigma, taken as 0.3 nm. */
constexpr double FIRST_LIMIT = 0.01;
constexpr double GREATEST_LIMIT = 0.03;
constexpr double LEAST_LIMIT = 1e-8;
constexpr double SIGMA = 0.3;

typedef struct {
    State state;
    Vec3 *forces;
    Energies energies;
} Point;

typedef struct {
    Vec3 *move, *force_loss;
    double curvature; /* their dot product */
} Memory;

typedef struct {
    Md *md;
    const System *system;
    int count;
    Point here, trial;
    Vec3 *direction;
    Memory memory[MEMORY]; /* newest first */
    int remembered;
    double length_unit, limit;
} Minimizer;

static double dot(const Minimizer *m, const Vec3 *a, const Vec3 *b) {
    double sum = 0;
    for (int i = 0; i < m->count; i++) sum += vec_dot(a[i], b[i]);
    return sum;
}

/* result = a + scale b */
static void combine(const Minimizer *m, Vec3 *result, const Vec3 *a, double scale, const Vec3 *b) {
    for (int i = 0; i < m->count; i++) result[i] = vec_add_scaled(a[i], scale, b[i]);
}

static int longest(const Minimizer *m, const Vec3 *values) {
    int best = 0;
    for (int i = 1; i < m->count; i++)
        if (vec_dot(values[i], values[i]) > vec_dot(values[best], values[best])) best = i;
    return best;
}

static bool evaluate(const Minimizer *m, Point *point, Error *err) {
    if (!md_evaluate(m->md, &point->state, &point->energies, point->forces, err)) return false;
    constrain_forces(m->system, &point->state, point->forces);
    return true;
}

/* The two-loop recursion: the force times the inverse Hessian that the remembered steps imply. */
static void choose_direction(Minimizer *m) {
    double shares[MEMORY] = {};
    int remembered = m->remembered;
    memcpy(m->direction, m->here.forces, (size_t)m->count * sizeof(Vec3));
    if (remembered <= 0) return;
    for (int k = 0; k < remembered; k++) {
        shares[k] = dot(m, m->memory[k].move, m->direction) / m->memory[k].curvature;
        combine(m, m->direction, m->direction, -shares[k], m->memory[k].force_loss);
    }
    double softness = m->memory[0].curvature / dot(m, m->memory[0].force_loss, m->memory[0].force_loss);
    for (int i = 0; i < m->count; i++) m->direction[i] = vec_scale(softness, m->direction[i]);
    for (int k = remembered - 1; k >= 0; k--) {
        double undone = dot(m, m->memory[k].force_loss, m->direction) / m->memory[k].curvature;
        combine(m, m->direction, m->direction, shares[k] - undone, m->memory[k].move);
    }
    constrain_forces(m->system, &m->here.state, m->direction);
}

/* Sets the trial positions, and returns the longest move. */
static double propose(Minimizer *m) {
    choose_direction(m);
    double length = vec_length(m->direction[longest(m, m->direction)]);
    double allowed = m->remembered ? fmin(length, m->limit) : m->limit;
    combine(m, m->trial.state.positions, m->here.state.positions, allowed / length, m->direction);
    return allowed;
}

static void remember(Minimizer *m) {
    Memory newest = m->memory[MEMORY - 1];
    combine(m, newest.move, m->trial.state.positions, -1, m->here.state.positions);
    combine(m, newest.force_loss, m->here.forces, -1, m->trial.forces);
    newest.curvature = dot(m, newest.move, newest.force_loss);
    if (!(newest.curvature > 0)) {
        m->remembered = 0;
        return;
    }
    memmove(m->memory + 1, m->memory, (MEMORY - 1) * sizeof(Memory));
    m->memory[0] = newest;
    m->remembered = MIN(m->remembered + 1, MEMORY);
}

/* Near a minimum, rounding and pairs that cross an unshifted cut-off hide the fall in energy. The work that
 * the forces did still shows it, and is trusted while the energy does not plainly disagree. */
static bool trial_is_better(Minimizer *m) {
    double rise = energies_potential(&m->trial.energies) - energies_potential(&m->here.energies), size = 0;
    if (rise < 0) return true;
    for (int term = 0; term < ENERGY_TERM_COUNT; term++) size += fabs(m->here.energies.terms[term]);
    double work = dot(m, m->direction, m->here.forces) + dot(m, m->direction, m->trial.forces);
    return work > 0 && rise < 100 * FLT_EPSILON * size;
}

/* A trial that breaks a constraint or makes atoms overlap is only a step too long. */
static bool take_step(Minimizer *m, Error *err) {
    double length = propose(m);
    Error trouble = {};
    bool shaped = constrain_positions(m->system, &m->trial.state, &trouble);
    bool evaluated = shaped && evaluate(m, &m->trial, &trouble);
    if (shaped && !evaluated && trouble.status != STATUS_UNSTABLE) return error_pass_on(&trouble, err);
    if (!evaluated || !trial_is_better(m)) {
        if (length < m->limit / 2 || !evaluated) m->remembered = 0;
        m->limit = length / 3;
        return true;
    }
    remember(m);
    Point left = m->here;
    m->here = m->trial;
    m->trial = left;
    m->limit = fmin(1.5 * m->limit, GREATEST_LIMIT * m->length_unit);
    return true;
}

static void describe(const Minimizer *m, Minimization *result) {
    result->energies = m->here.energies;
    result->potential = energies_potential(&m->here.energies);
    result->max_force_atom = longest(m, m->here.forces);
    result->max_force = vec_length(m->here.forces[result->max_force_atom]);
}

static bool descend(Minimizer *m, const MinimizeOptions *options, Minimization *result, Error *err) {
    describe(m, result);
    result->initial_potential = result->potential;
    Minimization record = *result;
    while (result->outcome == MINIMIZE_RUNNING) {
        if (result->max_force <= options->max_force) {
            result->outcome = MINIMIZE_CONVERGED;
        } else if (result->steps >= options->steps) {
            result->outcome = MINIMIZE_OUT_OF_STEPS;
        } else if (m->limit < LEAST_LIMIT * m->length_unit || result->steps > record.steps + PATIENCE) {
            result->outcome = MINIMIZE_STALLED;
        } else {
            if (!take_step(m, err)) return false;
            result->steps++;
            describe(m, result);
            if (result->potential < record.potential || result->max_force < record.max_force)
                record.steps = result->steps;
            record.potential = fmin(record.potential, result->potential);
            record.max_force = fmin(record.max_force, result->max_force);
            if (options->progress && !options->progress(options->context, result))
                result->outcome = MINIMIZE_INTERRUPTED;
        }
    }
    return true;
}

bool minimize(Md *md, const System *system, State *state, const MinimizeOptions *options,
              Minimization *result, Error *err) {
    *result = (Minimization){};
    size_t count = system->atom_count;
    Minimizer m = {.md = md,
                   .system = system,
                   .count = system->atom_count,
                   .here.state = *state,
                   .trial.state = *state,
                   .length_unit = system->units.reduced ? 1 / SIGMA : 1};
    m.limit = FIRST_LIMIT * m.length_unit;
    Vec3 *block, **arrays[5 + 2 * MEMORY] = {&m.here.state.positions, &m.trial.state.positions,
                                             &m.here.forces, &m.trial.forces, &m.direction};
    for (int k = 0; k < MEMORY; k++) {
        arrays[5 + 2 * k] = &m.memory[k].move;
        arrays[6 + 2 * k] = &m.memory[k].force_loss;
    }
    if (!ALLOCATE(block, COUNT_OF(arrays) * count, err)) return false;
    for (size_t k = 0; k < COUNT_OF(arrays); k++) *arrays[k] = block + k * count;

    memcpy(m.here.state.positions, state->positions, count * sizeof(Vec3));
    bool ok = overlaps_relieve(system, &m.here.state, err) && evaluate(&m, &m.here, err) &&
              descend(&m, options, result, err);
    if (ok) memcpy(state->positions, m.here.state.positions, count * sizeof(Vec3));
    free(block);
    return ok;
}
