#include "physics/buffers.h"

#include "physics/modifiers.h"

#include <gsl/gsl_cdf.h>

/* Drift per atom and unit time. Errors of charged pairs are far larger, and so are those they sit beside. */
constexpr double NEUTRAL_TOLERANCE = 1e-6;
constexpr double CHARGED_TOLERANCE = 4e-5;
constexpr double REDUCED_TOLERANCE = 4e-6;

/* Like and unlike charges err in opposite directions. This much of the sum of their sizes is left. */
constexpr double CHARGE_CANCELLATION = 0.1;

/* Of the atom pairs just beyond the outer radius, the share whose clusters' boxes are beyond it too. */
constexpr double OUTER_EXPOSURE = 0.03;

/* Collisions that a list may miss in its life, for each atom. */
constexpr double MISSED_COLLISIONS = 1e-11;

enum { LEAST_PRUNE_STEPS = 4, LEAST_GIVEN_LIFETIME = 10 };

static double coulomb_force(const Method *method, const MeshPlan *plan, double r) {
    bool ewald = method->coulomb.method == COULOMB_PME;
    double smooth = ewald ? split_smooth_force(&plan->coulomb, r) : 2 * reaction_field(&method->coulomb).k;
    return 1 / (r * r) - r * smooth;
}

BufferRules buffer_rules(const System *system, const Method *method, const MeshPlan *plan, double dt) {
    double share[MAX_ATOM_TYPES] = {}, charge = 0, c6 = 0, c12 = 0;
    for (int i = 0; i < system->atom_count; i++) {
        share[system->atoms[i].type] += 1.0 / system->atom_count;
        charge += fabs(system->atoms[i].charge) / system->atom_count;
    }
    for (int a = 0; a < system->type_count; a++) {
        for (int b = 0; b < system->type_count; b++) {
            c6 += share[a] * share[b] * fabs(system_lj(system, a, b).c6);
            c12 += share[a] * share[b] * fabs(system_lj(system, a, b).c12);
        }
    }
    double rc = method_cutoff(method), attraction = 6 * c6 / pow(rc, 7), repulsion = 12 * c12 / pow(rc, 13);
    BufferRules rules = {.settings = method->pair_list,
                         .cutoff = rc,
                         .dt = dt,
                         .tolerance = system->units.reduced ? REDUCED_TOLERANCE : NEUTRAL_TOLERANCE,
                         .force = attraction + repulsion,
                         .stiffness = (7 * attraction + 13 * repulsion) / rc,
                         .gap = c12 > 0 ? fmax(rc - pow(c12 / c6, 1.0 / 6), 0) : rc,
                         .extreme = sqrt(gsl_cdf_chisq_Qinv(1.0 / (system->atom_count + 1), 3))};

    if (method->coulomb.method != COULOMB_NONE && charge > 0) {
        double qq = CHARGE_CANCELLATION * system->units.coulomb / method->coulomb.epsilon_r * charge * charge;
        double step = 0.02 * rc, at_cutoff = coulomb_force(method, plan, (1 - 1e-9) * rc);
        rules.force += qq * fabs(at_cutoff);
        rules.stiffness += qq * fabs(coulomb_force(method, plan, rc - step) - at_cutoff) / step;
        if (!system->units.reduced) rules.tolerance = CHARGED_TOLERANCE;
    }
    if (method->pair_list.drift_tolerance != AUTOMATIC) rules.tolerance = method->pair_list.drift_tolerance;
    return rules;
}

/* A list, as the estimate sees it. */
typedef struct {
    const BufferRules *rules;
    double density; /* of the neighbours that it can miss */
    double steps;   /* between renewals */
} Exposure;

/* For a standard Gaussian u, the means of (u - t)^n where u > t, for n from 1 to 3. */
static Vec3 tail_moments(double t) {
    double bell = exp(-t * t / 2) / sqrt(2 * M_PI), tail = erfc(t / M_SQRT2) / 2;
    return vec(bell - t * tail, (t * t + 1) * tail - t * bell, (t * t + 2) * bell - t * (t * t + 3) * tail);
}

/* Each of the two lists gets half of the tolerance. */
static bool within_tolerance(const Exposure *list, double buffer, double sigma) {
    const BufferRules *rules = list->rules;
    if (sigma <= 0) return true;
    double s = M_SQRT2 * sigma, pairs = 2 * M_PI * rules->cutoff * rules->cutoff * list->density * s;
    Vec3 moments = tail_moments(buffer / s);
    double energy = pairs * (rules->force * s * moments.y / 2 + rules->stiffness * s * s * moments.z / 6);
    double collisions = pairs * tail_moments((buffer + rules->gap) / s).x;
    return energy <= rules->tolerance / 2 * list->steps * rules->dt && collisions <= MISSED_COLLISIONS;
}

enum { HALVINGS = 14 };

static double buffer_for(const Exposure *list, double sigma) {
    double low = 0, high = 12 * sigma;
    for (int n = 0; n < HALVINGS; n++) {
        double middle = (low + high) / 2;
        *(within_tolerance(list, middle, sigma) ? &high : &low) = middle;
    }
    return high;
}

static double sigma_for(const Exposure *list, double buffer) {
    double low = 0, high = buffer;
    for (int n = 0; n < HALVINGS; n++) {
        double middle = (low + high) / 2;
        *(within_tolerance(list, buffer, middle) ? &low : &high) = middle;
    }
    return low;
}

/* Half the buffer is always safe. Whatever the statistics say, no atom gets deep into an unlisted sphere. */
static double travel_for(const Exposure *list, double buffer, double margin) {
    double expected = margin * list->rules->extreme * sigma_for(list, buffer);
    return fmin(fmax(expected, buffer / 2), buffer + list->rules->cutoff / 2);
}

static double cluster_edge(double density) {
    return cbrt(8 / density);
}

/* A j-atom is listed if it is near any of eight i-atoms, so the list's surface is that of their union. */
InnerPlan plan_inner_list(const BufferRules *rules, Motion motion, double density) {
    const PairListSettings *given = &rules->settings;
    if (given->prune_interval == 0) return (InnerPlan){INFINITY, INFINITY, 0};
    double rc = rules->cutoff, reach = rc + 0.45 * cluster_edge(density);
    int interval = MAX(given->prune_interval, 0);
    Exposure list = {rules, density * fmin(reach * reach / (8 * rc * rc), 1),
                     MAX(interval, LEAST_PRUNE_STEPS)};
    if (given->prune_buffer != AUTOMATIC)
        return (InnerPlan){given->prune_buffer,
                           interval ? INFINITY : travel_for(&list, given->prune_buffer, 1), interval};

    /* A buffer b adds 3 b / reach to the forces' cost, and lasts until sigma is about b / 4.5. */
    double cheapest = sqrt(rules->prune_cost * 4.5 * motion.sigma * reach / 3);
    double buffer = interval ? buffer_for(&list, (interval - 1) * motion.sigma) : fmin(cheapest, 0.15 * rc);
    buffer = fmax(buffer, 0.02 * rc);
    if (given->buffer != AUTOMATIC) buffer = fmin(buffer, given->buffer);
    return (InnerPlan){buffer, travel_for(&list, buffer, interval ? 1.3 : 1), interval};
}

/* Displacements grow no faster than time, and shrink no slower than its root. */
static double growth(Motion motion, double steps) {
    double ratio = steps / motion.steps;
    return ratio > 1 ? ratio : sqrt(ratio);
}

static OuterPlan plan_for_lifetime(const BufferRules *rules, Motion motion, double density, int wait,
                                   int lifetime) {
    Exposure list = {rules, density * OUTER_EXPOSURE, lifetime};
    double factor = growth(motion, lifetime + (wait == AUTOMATIC ? lifetime : wait));
    double outlier = 1.4 * factor * motion.farthest;

    /* In a liquid a few atoms jump, and the tail is longer than a Gaussian's. The farthest atom tells by how
     * much, though noisily, so the two estimates of sigma meet halfway. */
    double sigma = sqrt(motion.sigma * fmax(motion.sigma, motion.farthest / rules->extreme));
    double buffer = fmax(buffer_for(&list, factor * sigma), outlier - rules->cutoff / 2);
    buffer = fmax(buffer, 0.02 * rules->cutoff);
    return (OuterPlan){buffer, fmax(travel_for(&list, buffer, 1.3), outlier), lifetime};
}

/* The longest lifetime, up to the one aimed for, whose buffer is no larger than this. */
static OuterPlan plan_within(const BufferRules *rules, Motion motion, double density, int wait, double buffer,
                             double room, int least) {
    for (int lifetime = rules->lifetime;; lifetime = MAX(least, lifetime * 7 / 8)) {
        OuterPlan plan = plan_for_lifetime(rules, motion, density, wait, lifetime);
        if (lifetime <= least || (plan.buffer <= buffer && plan.travel <= 1.2 * room)) return plan;
    }
}

OuterPlan plan_outer_list(const BufferRules *rules, Motion motion, double density, int wait, double room) {
    const PairListSettings *given = &rules->settings;
    bool by_hand = given->buffer != AUTOMATIC;
    double largest = by_hand ? given->buffer : fmax(rules->cutoff / 2, 0.6 * cluster_edge(density));

    /* While the present list still has a long way to go, a short life for the next would gain little. */
    int least = by_hand ? LEAST_GIVEN_LIFETIME : MAX(1, MIN(wait, rules->lifetime) / 2);
    OuterPlan plan =
        given->lifetime == AUTOMATIC
            ? plan_within(rules, motion, density, wait, largest, by_hand ? INFINITY : room, least)
            : plan_for_lifetime(rules, motion, density, wait, given->lifetime);
    if (by_hand) return (OuterPlan){given->buffer, INFINITY, plan.lifetime};
    plan.travel = fmin(plan.travel, room);
    plan.buffer = fmin(plan.buffer, 2 * plan.travel);
    return plan;
}
