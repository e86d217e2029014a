/* The accuracy to match is that of the customary mesh: a Gaussian split, order 4, and 0.12 nm rounded up to
 * a size that GROMACS would take. Both sides of the comparison come from one estimate (mesh_error.h), so that
 * most of what it ignores about the system cancels. */
#include "physics/mesh_plan.h"

#include "physics/mesh_error.h"

constexpr double CUSTOMARY_SPACING = 0.12; /* nm; in reduced units, this share of the cut-off */
constexpr double CUSTOMARY_TOLERANCE = 1e-5;
constexpr double CUSTOMARY_LJ_TOLERANCE = 1e-3;
constexpr double LEAST_BANDWIDTH = 6;
constexpr double BANDWIDTH_STEP = 0.25;

/* Shares of the customary mesh's squared error. They add up to less than 1 because the estimate flatters
 * order 5 against order 4, and most so with the Gaussian split: see the measurements in doc/validation.md. */
constexpr double MESH_SHARE = 0.55;
constexpr double FIT_SHARE = 0.12;
constexpr double GAUSSIAN_MARGIN = 0.6;

enum { CUSTOMARY_ORDER = 4, USUAL_ORDER = 5, BANDWIDTHS = 49 };

/* One of the two long-ranged interactions, with the splits that it may take. */
typedef struct {
    double strength; /* the mean over atoms of f q^2, or of G_ii */
    int count, best;
    Split splits[BANDWIDTHS];
    SplitWeights weights[BANDWIDTHS];
} Interaction;

typedef struct {
    Interaction coulomb, dispersion;
    double edges[3];
} Planner;

static void offer_split(Interaction *interaction, Split split) {
    interaction->splits[interaction->count] = split;
    split_weights(&interaction->weights[interaction->count++], &split);
}

static void offer_splits(Planner *planner, const Method *method) {
    const CoulombSettings *coulomb = &method->coulomb;
    if (method->lj.method == LJ_PME)
        offer_split(&planner->dispersion, split_dispersion(method->lj.cutoff, method->lj.tolerance));
    if (coulomb->method != COULOMB_PME) return;
    if (coulomb->split == SPLIT_GAUSSIAN)
        offer_split(&planner->coulomb, split_gaussian(coulomb->cutoff, coulomb->tolerance));
    else
        for (int k = 0; k < BANDWIDTHS; k++)
            offer_split(&planner->coulomb,
                        split_prolate(coulomb->cutoff, LEAST_BANDWIDTH + k * BANDWIDTH_STEP));
}

static void measure_strengths(Planner *planner, const MeshPlan *plan, const System *system,
                              const Method *method) {
    double charges = 0, c6 = 0;
    for (int i = 0; i < system->atom_count; i++) {
        const Atom *atom = &system->atoms[i];
        charges += atom->charge * atom->charge;
        c6 += mesh_plan_grid_c6(plan, atom->type, atom->type);
    }
    if (method->coulomb.method == COULOMB_PME)
        planner->coulomb.strength =
            system->units.coulomb / method->coulomb.epsilon_r * charges / system->atom_count;
    planner->dispersion.strength = c6 / system->atom_count;
}

/* Picks the split that suits this mesh best, and returns its mean squared force error at unit density. */
static double interaction_error(Interaction *interaction, const double spacing[3], int order,
                                Influence influence) {
    if (interaction->count == 0) return 0;
    Aliasing aliasing;
    mesh_aliasing(&aliasing, interaction->splits[0].cutoff, spacing, order, influence);
    double least = INFINITY;
    for (int k = 0; k < interaction->count; k++) {
        double error = mesh_error(&interaction->weights[k], &aliasing);
        if (error >= least) continue;
        least = error;
        interaction->best = k;
    }
    return interaction->strength * interaction->strength * least;
}

static double planner_error(Planner *planner, const int size[3], int order, Influence influence) {
    double spacing[3];
    for (int axis = 0; axis < 3; axis++) spacing[axis] = planner->edges[axis] / size[axis];
    return interaction_error(&planner->coulomb, spacing, order, influence) +
           interaction_error(&planner->dispersion, spacing, order, influence);
}

/* Sizes past the limit all count as just past it, so that no box can overflow an int. */
static int points_along(double edge, double spacing) {
    return (int)fmin(ceil(edge / spacing - 1e-6), 64 * MAX_MESH_EDGE);
}

static int customary_size(int least) {
    static const int small[] = {6, 8, 10, 12, 14, 16, 20, 24, 25, 28, 32, 36, 40, 42, 44};
    static const int doubled[] = {48, 52, 56, 60, 64, 72, 80, 84};
    for (size_t k = 0; k < COUNT_OF(small); k++)
        if (small[k] >= least) return small[k];
    for (int factor = 1;; factor *= 2)
        for (size_t k = 0; k < COUNT_OF(doubled); k++)
            if (factor * doubled[k] >= least) return factor * doubled[k];
}

/* A tolerance looser than usual makes the customary mesh more accurate, and is matched too. A tighter one
 * makes it less so, which is no reason to follow. */
static double customary_error(Planner *planner, const System *system, const Method *method) {
    Method customary = *method;
    bool gaussian = method->coulomb.split == SPLIT_GAUSSIAN;
    customary.coulomb.split = SPLIT_GAUSSIAN;
    customary.coulomb.tolerance = fmax(gaussian ? method->coulomb.tolerance : 0, CUSTOMARY_TOLERANCE);
    customary.lj.tolerance = fmax(method->lj.tolerance, CUSTOMARY_LJ_TOLERANCE);
    offer_splits(planner, &customary);

    double spacing = CUSTOMARY_SPACING * (system->units.reduced ? method_cutoff(method) : 1);
    int size[3];
    for (int axis = 0; axis < 3; axis++)
        size[axis] = customary_size(points_along(planner->edges[axis], spacing));
    double error = planner_error(planner, size, CUSTOMARY_ORDER, INFLUENCE_INTERPOLATING);
    planner->coulomb.count = planner->dispersion.count = 0;
    return gaussian && method->coulomb.method == COULOMB_PME ? GAUSSIAN_MARGIN * error : error;
}

static bool has_small_factors(int n) {
    for (int factor = 2; factor <= 7; factor++)
        while (n % factor == 0) n /= factor;
    return n == 1;
}

static int longest_edge(const int size[3]) {
    return MAX(size[0], MAX(size[1], size[2]));
}

static void size_mesh(int size[3], const double edges[3], double spacing, int least) {
    for (int axis = 0; axis < 3; axis++) size[axis] = MAX(points_along(edges[axis], spacing), least);
    if (longest_edge(size) <= SMALL_MESH_EDGE) return;
    for (int axis = 0; axis < 3; axis++)
        while (!has_small_factors(size[axis])) size[axis]++;
}

static void choose_size(MeshPlan *plan, Planner *planner, double cutoff, double allowed) {
    double fine = cutoff / 100, coarse = cutoff;
    for (int halving = 0; halving < 14; halving++) {
        double spacing = sqrt(fine * coarse);
        size_mesh(plan->size, planner->edges, spacing, plan->order);
        *(planner_error(planner, plan->size, plan->order, INFLUENCE_LEAST_SQUARES) <= allowed ? &fine
                                                                                              : &coarse) =
            spacing;
    }
    size_mesh(plan->size, planner->edges, fine, plan->order);
}

static bool choose_mesh(MeshPlan *plan, Planner *planner, const Method *method, double allowed, Error *err) {
    const MeshSettings *mesh = &method->mesh;
    const double *edges = planner->edges;
    plan->order = mesh->order ? mesh->order : USUAL_ORDER;
    if (mesh->spacing == 0) {
        choose_size(plan, planner, method_cutoff(method), allowed);
    } else {
        size_mesh(plan->size, edges, mesh->spacing, mesh->order ? 1 : MIN_MESH_ORDER);
        int shortest = MIN(plan->size[0], MIN(plan->size[1], plan->size[2]));
        if (shortest < mesh->order)
            return fail_with(
                err, STATUS_INPUT,
                "mesh.order: %d is more than the %d points that mesh.spacing %g puts along an edge; "
                "use a spacing of %.3g or less",
                mesh->order, shortest, mesh->spacing, fmin(edges[0], fmin(edges[1], edges[2])) / mesh->order);
        if (!mesh->order && (shortest < USUAL_ORDER || planner_error(planner, plan->size, MIN_MESH_ORDER,
                                                                     INFLUENCE_LEAST_SQUARES) <= allowed))
            plan->order = MIN_MESH_ORDER;
    }
    if (longest_edge(plan->size) <= MAX_MESH_EDGE) return true;
    return fail_with(
        err, STATUS_INPUT,
        "mesh.spacing: this box would need more than %d mesh points along an edge; use a spacing "
        "of %.3g or more, with a cut-off long enough for it",
        MAX_MESH_EDGE, 1.01 * fmax(edges[0], fmax(edges[1], edges[2])) / MAX_MESH_EDGE);
}

/* Adopts the best split and fits its pair term. Returns what the fit adds to the squared error. */
static double adopt_split(Split *split, SmoothFit *fit, const Interaction *interaction, double allowed) {
    if (interaction->count == 0) return 0;
    double square = interaction->strength * interaction->strength;
    *split = interaction->splits[interaction->best];
    return square * split_fit(fit, split, square > 0 ? allowed / square : INFINITY);
}

static bool settings_are_possible(const Method *method, Error *err) {
    const CoulombSettings *coulomb = &method->coulomb;
    int order = method->mesh.order;
    if (order && (order < MIN_MESH_ORDER || order > MAX_MESH_ORDER))
        return fail_with(err, STATUS_INPUT, "mesh.order: %d is not between %d and %d", order, MIN_MESH_ORDER,
                         MAX_MESH_ORDER);
    if (coulomb->method == COULOMB_PME && coulomb->split == SPLIT_GAUSSIAN &&
        !(coulomb->tolerance > 0 && coulomb->tolerance < 1))
        return fail_with(err, STATUS_INPUT, "coulomb.tolerance: %g is not between 0 and 1; %g is usual",
                         coulomb->tolerance, CUSTOMARY_TOLERANCE);
    if (method->lj.method == LJ_PME && !(method->lj.tolerance > 0 && method->lj.tolerance < 1))
        return fail_with(err, STATUS_INPUT, "lj.tolerance: %g is not between 0 and 1; %g is usual",
                         method->lj.tolerance, CUSTOMARY_LJ_TOLERANCE);
    return true;
}

static double relative_error(const Planner *planner, double squared_error, double density) {
    double spacing = cbrt(1 / density);
    double force = hypot(planner->coulomb.strength / pow(spacing, 2),
                         6 * planner->dispersion.strength / pow(spacing, 7));
    return force > 0 ? sqrt(squared_error * density) / force : 0;
}

bool mesh_plan_choose(MeshPlan *plan, const System *system, const Box *box, const Method *method,
                      Error *err) {
    *plan = (MeshPlan){};
    if (method->coulomb.method != COULOMB_PME && method->lj.method != LJ_PME) return true;
    if (!settings_are_possible(method, err)) return false;
    if (method->lj.method == LJ_PME && !mesh_plan_lj_channels(plan, system, method->lj.grid_rule, err))
        return false;

    Planner *planner;
    if (!ALLOCATE(planner, 1, err)) return false;
    const Vec3 edges[] = {box->a, box->b, box->c};
    for (int axis = 0; axis < 3; axis++) planner->edges[axis] = vec_length(edges[axis]);
    measure_strengths(planner, plan, system, method);
    double allowed = customary_error(planner, system, method);
    offer_splits(planner, method);

    /* The estimate takes the axes as perpendicular, which flatters a coarse mesh more than a fine one. */
    double squareness = pow(box_volume(box) / (planner->edges[0] * planner->edges[1] * planner->edges[2]), 2);
    bool ok = choose_mesh(plan, planner, method, MESH_SHARE * squareness * allowed, err);
    if (ok) {
        double error = planner_error(planner, plan->size, plan->order, INFLUENCE_LEAST_SQUARES);
        double for_fit = FIT_SHARE * (method->mesh.spacing ? fmin(error, allowed) : allowed);
        error += adopt_split(&plan->coulomb, &plan->coulomb_fit, &planner->coulomb, for_fit);
        error += adopt_split(&plan->dispersion, &plan->dispersion_fit, &planner->dispersion, for_fit);
        plan->force_error = relative_error(planner, error, system->atom_count / box_volume(box));
    }
    free(planner);
    return ok;
}
