/* A water and a star are both a small group of atoms joined by rods. Positions, velocities and forces are all
 * corrected by Newton's method on the group's Lagrange multipliers (Kraeutler, van Gunsteren and
 * Huenenberger, J. Comput. Chem. 22, 501 (2001)). */
#include "physics/constraints.h"

#include <string.h>

enum { MAX_RODS = MAX_STAR_CONSTRAINTS, MAX_MEMBERS = MAX_RODS + 1, MAX_ITERATIONS = 100 };

constexpr double CONVERGED = 1e-13;

typedef struct {
    int members, rods;
    int atoms[MAX_MEMBERS];
    double mobility[MAX_MEMBERS]; /* 1 / mass */
    int from[MAX_RODS], to[MAX_RODS];
    double length[MAX_RODS];
    Vec3 shape[MAX_MEMBERS]; /* whole, with the first member at the origin */
} Group;

static size_t group_count(const System *system) {
    return system->waters.count + system->stars.count;
}

static Group group_at(const System *system, const State *state, size_t index) {
    Group group;
    if (index < system->waters.count) {
        Water w = system->waters.at[index];
        group = (Group){.rods = 3,
                        .members = 3,
                        .atoms = {w.oxygen, w.oxygen + 1, w.oxygen + 2},
                        .from = {0, 0, 1},
                        .to = {1, 2, 2},
                        .length = {w.oh, w.oh, w.hh}};
    } else {
        const Star *star = &system->stars.at[index - system->waters.count];
        group = (Group){
            .rods = star->count, .members = star->count + 1, .atoms = {star->centre}, .to = {1, 2, 3, 4}};
        memcpy(group.atoms + 1, star->ends, sizeof star->ends);
        memcpy(group.length, star->lengths, sizeof star->lengths);
    }
    for (int m = 0; m < group.members; m++) {
        group.mobility[m] = 1 / system->atoms[group.atoms[m]].mass;
        group.shape[m] = state_separation(state, group.atoms[m], group.atoms[0]);
    }
    return group;
}

static Vec3 across_rod(const Group *group, const Vec3 *values, int rod) {
    return vec_sub(values[group->to[rod]], values[group->from[rod]]);
}

/* How far a unit push along rod `pushed` moves the ends of rod `moved` apart. */
static double rod_coupling(const Group *group, int moved, int pushed) {
    int a = group->from[moved], b = group->to[moved], c = group->from[pushed], d = group->to[pushed];
    return group->mobility[b] * ((b == d) - (b == c)) - group->mobility[a] * ((a == d) - (a == c));
}

/* Pushes the members' `values` along the rods, so that the change across each rod, dotted with its
 * `gradient`, cancels its `excess`. The matrix is nearly positive definite, so it needs no pivoting. */
static void push_along_rods(const Group *group, const Vec3 *gradient, double *excess, Vec3 *values) {
    double matrix[MAX_RODS][MAX_RODS];
    Vec3 rods[MAX_RODS];
    for (int l = 0; l < group->rods; l++) {
        rods[l] = across_rod(group, group->shape, l);
        for (int k = 0; k < group->rods; k++)
            matrix[k][l] = rod_coupling(group, k, l) * vec_dot(gradient[k], rods[l]);
    }
    for (int pivot = 0; pivot < group->rods; pivot++)
        for (int k = 0; k < group->rods; k++) {
            if (k == pivot) continue;
            double factor = matrix[k][pivot] / matrix[pivot][pivot];
            for (int l = pivot; l < group->rods; l++) matrix[k][l] -= factor * matrix[pivot][l];
            excess[k] -= factor * excess[pivot];
        }
    for (int l = 0; l < group->rods; l++) {
        int from = group->from[l], to = group->to[l];
        double push = excess[l] / matrix[l][l];
        values[from] = vec_add_scaled(values[from], push * group->mobility[from], rods[l]);
        values[to] = vec_add_scaled(values[to], -push * group->mobility[to], rods[l]);
    }
}

static bool group_fix_shape(Group *group) {
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        Vec3 gradient[MAX_RODS];
        double excess[MAX_RODS];
        bool converged = true;
        for (int rod = 0; rod < group->rods; rod++) {
            gradient[rod] = across_rod(group, group->shape, rod);
            double length = vec_length(gradient[rod]);
            excess[rod] = length * (length - group->length[rod]);
            converged &= fabs(length - group->length[rod]) <= CONVERGED * length;
        }
        if (converged) return true;
        push_along_rods(group, gradient, excess, group->shape);
    }
    return false;
}

/* Solves |r - dt v|^2 = |r|^2, that is r.v = dt v^2 / 2, for every rod r and the velocity v across it. */
static bool group_fix_rates(const Group *group, double dt, Vec3 *rates) {
    Vec3 v[MAX_MEMBERS];
    double size = 0;
    for (int m = 0; m < group->members; m++) {
        v[m] = rates[group->atoms[m]];
        size += vec_length(v[m]);
    }
    bool converged = false;
    for (int iteration = 0; iteration < MAX_ITERATIONS && !converged; iteration++) {
        Vec3 gradient[MAX_RODS];
        double excess[MAX_RODS];
        converged = true;
        for (int rod = 0; rod < group->rods; rod++) {
            Vec3 r = across_rod(group, group->shape, rod), rate = across_rod(group, v, rod);
            gradient[rod] = vec_add_scaled(r, -dt, rate);
            excess[rod] = vec_dot(vec_add_scaled(r, -dt / 2, rate), rate);
            converged &= fabs(excess[rod]) <= CONVERGED * size * group->length[rod];
        }
        if (!converged) push_along_rods(group, gradient, excess, v);
    }
    for (int m = 0; converged && m < group->members; m++) rates[group->atoms[m]] = v[m];
    return converged;
}

bool constrain_positions(const System *system, State *state, Error *err) {
    size_t count = group_count(system), failed = count;
#pragma omp parallel for reduction(min : failed) if (count > 1000)
    for (size_t index = 0; index < count; index++) {
        Group before = group_at(system, state, index), after = before;
        if (!group_fix_shape(&after)) {
            failed = MIN(failed, index);
            continue;
        }
        for (int m = 0; m < after.members; m++) {
            Vec3 *position = &state->positions[after.atoms[m]];
            *position = vec_add(*position, vec_sub(after.shape[m], before.shape[m]));
        }
    }
    if (failed == count) return true;
    int first = group_at(system, state, failed).atoms[0];
    const Atom *atom = &system->atoms[first];
    return fail_with(
        err, STATUS_INPUT,
        "atom %d (%s of %s %d) and its hydrogens cannot be brought to their constrained distances: "
        "they coincide or lie in a line; correct their coordinates",
        first + 1, atom->name, atom->residue_name, atom->residue);
}

void constrain_velocities(const System *system, State *state, double dt) {
#pragma omp parallel for if (group_count(system) > 1000)
    for (size_t index = 0; index < group_count(system); index++) {
        Group group = group_at(system, state, index);
        /* A rod that would turn a right angle in one step has no solution. Dynamics will report it. */
        if (!group_fix_rates(&group, dt, state->velocities)) group_fix_rates(&group, 0, state->velocities);
    }
}

void constrain_forces(const System *system, const State *state, Vec3 *forces) {
#pragma omp parallel for if (group_count(system) > 1000)
    for (size_t index = 0; index < group_count(system); index++) {
        Group group = group_at(system, state, index);
        for (int m = 0; m < group.members; m++) group.mobility[m] = 1;
        group_fix_rates(&group, 0, forces);
    }
}
