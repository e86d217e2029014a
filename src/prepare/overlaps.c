/* Treats atoms as soft spheres well inside their LJ size, and moves each overlapping pair apart by a share
 * of its overlap until none is left. Atoms without LJ, such as water's hydrogens, get a small core too, since
 * nothing else keeps them from falling onto an opposite charge. */
#include "prepare/overlaps.h"

#include "model/neighbours.h"
#include "physics/constraints.h"

enum { MAX_SWEEPS = 200 };

constexpr double CORE = 0.6;       /* of sigma: here the repulsion is about 1800 epsilon */
constexpr double BARE_CORE = 0.35; /* of the larger like-pair sigma, for charges with no LJ between them */
constexpr double AIM = 1.15;       /* of the core: pushing a little past it ends the sweeps sooner */

typedef struct {
    const System *system;
    double *sigma; /* by pair of types; 0 without repulsion */
    Vec3 *moves;
    int *pushes;
    bool found;
} Sweep;

/* Where dispersion is absent or feeble, the size is that at which the repulsion is one unit of energy. */
static double pair_sigma(LjPair pair) {
    if (pair.c12 <= 0) return 0;
    return pow(pair.c12 / fmax(pair.c6, sqrt(pair.c12)), 1.0 / 6);
}

static double core_distance(const Sweep *sweep, int i, int j) {
    const Atom *a = &sweep->system->atoms[i], *b = &sweep->system->atoms[j];
    int types = sweep->system->type_count;
    double sigma = sweep->sigma[a->type * types + b->type];
    if (sigma > 0 || a->charge * b->charge == 0) return CORE * sigma;
    return BARE_CORE * fmax(sweep->sigma[a->type * (types + 1)], sweep->sigma[b->type * (types + 1)]);
}

static void push_apart(void *context, int i, int j, Vec3 separation) {
    Sweep *sweep = context;
    double r = vec_length(separation), core = core_distance(sweep, i, j);
    if (r >= AIM * core || system_excludes(sweep->system, i, j)) return;
    sweep->found |= r < core;

    /* A slant that depends on the pair parts atoms that coincide, and breaks any symmetry that traps them. */
    Vec3 slant = vec(sin(1.0 + i + 2.0 * j), sin(2.0 + 3.0 * i + 5.0 * j), cos(7.0 * i + 11.0 * j));
    Vec3 direction = vec_add_scaled(separation, 0.05 * core, slant);
    Vec3 move = vec_scale((AIM * core - r) / (2 * vec_length(direction)), direction);
    sweep->moves[i] = vec_add(sweep->moves[i], move);
    sweep->moves[j] = vec_sub(sweep->moves[j], move);
    sweep->pushes[i]++;
    sweep->pushes[j]++;
}

static void move_together(Sweep *sweep, int first, const int *others, int count) {
    for (int k = 0; k < count; k++) {
        sweep->moves[first] = vec_add(sweep->moves[first], sweep->moves[others[k]]);
        sweep->pushes[first] += sweep->pushes[others[k]];
    }
    for (int k = 0; k < count; k++) {
        sweep->moves[others[k]] = sweep->moves[first];
        sweep->pushes[others[k]] = sweep->pushes[first];
    }
}

/* Constrained groups move without turning, so they keep their shape. */
static void apply_moves(Sweep *sweep, State *state) {
    FOR_EACH (const Water, water, sweep->system->waters)
        move_together(sweep, water->oxygen, (const int[]){water->oxygen + 1, water->oxygen + 2}, 2);
    FOR_EACH (const Star, star, sweep->system->stars)
        move_together(sweep, star->centre, star->ends, star->count);
    for (int i = 0; i < state->atom_count; i++) {
        if (sweep->pushes[i])
            state->positions[i] =
                vec_add_scaled(state->positions[i], 1 / sqrt(sweep->pushes[i]), sweep->moves[i]);
        sweep->moves[i] = vec(0, 0, 0);
        sweep->pushes[i] = 0;
    }
}

bool overlaps_relieve(const System *system, State *state, Error *err) {
    int type_pairs = system->type_count * system->type_count;
    Sweep sweep = {.system = system};
    bool ok = ALLOCATE(sweep.sigma, type_pairs, err) && ALLOCATE(sweep.moves, system->atom_count, err) &&
              ALLOCATE(sweep.pushes, system->atom_count, err) && constrain_positions(system, state, err);
    double radius = 0;
    for (int k = 0; ok && k < type_pairs; k++) {
        sweep.sigma[k] = pair_sigma(system->lj[k]);
        radius = fmax(radius, fmin(AIM * CORE * sweep.sigma[k], box_width(&state->box) / 2));
    }
    for (int turn = 0; ok && radius > 0 && turn < MAX_SWEEPS; turn++) {
        Neighbours *neighbours;
        if (!(ok = neighbours_create(&neighbours, state, radius, err))) break;
        sweep.found = false;
        neighbours_pairs(neighbours, push_apart, &sweep);
        neighbours_free(neighbours);
        if (!sweep.found) break;
        apply_moves(&sweep, state);
    }
    free(sweep.sigma);
    free(sweep.moves);
    free(sweep.pushes);
    return ok;
}
