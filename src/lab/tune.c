/* One setting at a time, each starting from the best so far. Buffers are never set by hand: they follow from
 * the drift tolerance for each lifetime and way of pruning, and so stay guarded. A longer Coulomb cut-off
 * takes the coarsest mesh whose estimated force error is no larger than the input's. */
#include "lab/tune.h"

#include <omp.h>
#include <stdio.h>
#include <string.h>

enum { WINDOWS = 3, FEWEST_LIFETIMES = 2 };
constexpr double WINDOW_SECONDS = 0.2;
constexpr double WORTHWHILE = 1.03; /* a smaller gain may be the clock's noise */

/* The fastest of a few windows, each a whole number of list lifetimes. */
static bool time_steps(Md *md, double *seconds_per_step, Error *err) {
    int lifetime = MAX(md_facts(md).lifetime, 1);
    int64_t steps = FEWEST_LIFETIMES * lifetime;
    *seconds_per_step = INFINITY;
    if (!lab_advance(md, lifetime, err)) return false;
    for (int window = 0; window < WINDOWS;) {
        double start = omp_get_wtime();
        if (!lab_advance(md, steps, err)) return false;
        double seconds = omp_get_wtime() - start;
        *seconds_per_step = fmin(*seconds_per_step, seconds / (double)steps);
        if (seconds < WINDOW_SECONDS / 2)
            steps *= (int64_t)fmin(ceil(WINDOW_SECONDS / seconds), 16);
        else
            window++;
    }
    return true;
}

static bool time_candidate(const Lab *lab, Candidate *candidate, Error *err) {
    Md *md = nullptr;
    bool ok =
        lab_begin(lab, &candidate->method, &md, err) && time_steps(md, &candidate->seconds_per_step, err);
    if (ok) {
        MdFacts facts = md_facts(md);
        candidate->outer_buffer = facts.outer_radius - method_cutoff(&candidate->method);
        candidate->inner_buffer = facts.inner_radius - method_cutoff(&candidate->method);
        candidate->lifetime = facts.lifetime;
    }
    md_free(md);
    return ok;
}

static Candidate best_so_far(const Tuning *tuning) {
    return tuning->candidates.at[tuning->best];
}

/* Settings that the engine refuses for this system are passed over. */
static bool try_candidate(const Lab *lab, Tuning *tuning, Candidate candidate, Error *err) {
    lab_notice(lab, "timing %s", candidate.change);
    Error outcome = {};
    bool first = !tuning->candidates.count;
    if (!time_candidate(lab, &candidate, &outcome))
        return (!first && outcome.status == STATUS_INPUT) || error_pass_on(&outcome, err);
    candidate.adopted =
        !first && WORTHWHILE * candidate.seconds_per_step < best_so_far(tuning).seconds_per_step;
    if (candidate.adopted) tuning->best = tuning->candidates.count;
    return ARRAY_PUSH(tuning->candidates, candidate, err);
}

static bool try_lanes(const Lab *lab, Tuning *tuning, Error *err) {
    for (int lanes = 8; lanes <= 32 && device_info(lab->device)->is_gpu; lanes *= 2) {
        Candidate candidate = best_so_far(tuning);
        candidate.method.pair_list.lanes = lanes;
        snprintf(candidate.change, sizeof candidate.change, "%d lanes", lanes);
        if (!try_candidate(lab, tuning, candidate, err)) return false;
    }
    return true;
}

/* With a buffer set by hand, a list's age sets the accuracy, and so must stay. */
static bool try_lists(const Lab *lab, Tuning *tuning, Error *err) {
    static const double LIFETIME_FACTORS[] = {0.5, 0.7, 1.4, 2, 3};
    static const int PRUNE_INTERVALS[] = {0, 4, 8, 16};
    Candidate start = best_so_far(tuning);
    if (start.method.pair_list.buffer >= 0 || start.method.pair_list.prune_buffer >= 0) return true;
    for (size_t k = 0; k < COUNT_OF(LIFETIME_FACTORS); k++) {
        Candidate candidate = start;
        int lifetime = candidate.method.pair_list.lifetime = (int)ceil(LIFETIME_FACTORS[k] * start.lifetime);
        snprintf(candidate.change, sizeof candidate.change, "a search every %d steps", lifetime);
        if (lifetime <= MAX_LIST_LIFETIME && !try_candidate(lab, tuning, candidate, err)) return false;
    }
    for (size_t k = 0; k < COUNT_OF(PRUNE_INTERVALS); k++) {
        Candidate candidate = best_so_far(tuning);
        int interval = candidate.method.pair_list.prune_interval = PRUNE_INTERVALS[k];
        snprintf(candidate.change, sizeof candidate.change,
                 interval ? "a prune every %d steps" : "no pruning", interval);
        if (interval < candidate.lifetime && !try_candidate(lab, tuning, candidate, err)) return false;
    }
    return true;
}

/* Sets the widest spacing that keeps the force error; leaves 0 if none does. */
static void match_accuracy(const Lab *lab, Method *method, double force_error) {
    double fine = 0, low = method_cutoff(method) / 30, high = method_cutoff(method);
    for (int halving = 0; halving < 10; halving++) {
        MeshPlan plan;
        double spacing = method->mesh.spacing = round(1e4 * sqrt(low * high)) / 1e4;
        bool possible = mesh_plan_choose(&plan, &lab->input->system, &lab->start.box, method, &(Error){});
        if (possible && plan.force_error <= force_error)
            fine = low = spacing;
        else
            high = spacing;
    }
    method->mesh.spacing = fine;
}

/* A longer cut-off moves work from the mesh to the pairs; a higher order, from the FFT to the spreading. */
static bool try_meshes(const Lab *lab, Tuning *tuning, Error *err) {
    static const struct {
        double stretch;
        int order; /* 0: the best so far */
    } CHOICES[] = {{1, 4}, {1, 5}, {1, 6}, {1.1, 0}, {1.2, 0}, {1.35, 0}};
    const Method *given = &lab->input->method;
    MeshPlan plan;
    if (!mesh_plan_choose(&plan, &lab->input->system, &lab->start.box, given, err)) return false;
    for (size_t k = 0; k < COUNT_OF(CHOICES) && plan.order; k++) {
        Candidate candidate = best_so_far(tuning);
        Method *method = &candidate.method;
        if (CHOICES[k].order == plan.order) continue;
        if (CHOICES[k].stretch > 1) {
            method->coulomb.cutoff = round(100 * CHOICES[k].stretch * given->coulomb.cutoff) / 100;
            if (given->coulomb.method != COULOMB_PME ||
                2.05 * method->coulomb.cutoff > box_width(&lab->start.box))
                break;
        }
        if (CHOICES[k].order || !method->mesh.order)
            method->mesh.order = CHOICES[k].order ? CHOICES[k].order : plan.order;
        match_accuracy(lab, method, plan.force_error);
        snprintf(candidate.change, sizeof candidate.change, "cut-off %g, order %d, spacing %g",
                 method_cutoff(method), method->mesh.order, method->mesh.spacing);
        if (method->mesh.spacing > 0 && !try_candidate(lab, tuning, candidate, err)) return false;
    }
    return true;
}

/* The winner of many noisy timings has had luck, so it must win once more. */
static bool confirm(const Lab *lab, Tuning *tuning, Error *err) {
    Candidate given = tuning->candidates.at[0], best = best_so_far(tuning);
    tuning->speedup = 1;
    if (!tuning->best) return true;
    if (!time_candidate(lab, &given, err) || !time_candidate(lab, &best, err)) return false;
    double speedup = given.seconds_per_step / best.seconds_per_step;
    if (speedup > WORTHWHILE)
        tuning->speedup = speedup;
    else
        tuning->best = 0;
    return true;
}

bool tune_search(const Lab *lab, Tuning *tuning, Error *err) {
    return try_candidate(lab, tuning, (Candidate){.change = "as given", .method = lab->input->method}, err) &&
           try_lanes(lab, tuning, err) && try_meshes(lab, tuning, err) && try_lists(lab, tuning, err) &&
           confirm(lab, tuning, err);
}

void tune_yaml(const Method *given, const Method *best, Bytes *yaml) {
    const struct {
        const char *section, *key;
        double given, best;
    } keys[] = {
#define KEY(section, key) {#section, #key, given->section.key, best->section.key}
        KEY(coulomb, cutoff),  KEY(mesh, spacing),       KEY(mesh, order),
        KEY(pair_list, lanes), KEY(pair_list, lifetime), KEY(pair_list, prune_interval),
    };
    const char *section = "";
    for (size_t k = 0; k < COUNT_OF(keys); k++) {
        if (keys[k].best == keys[k].given) continue;
        if (strcmp(section, keys[k].section) != 0) bytes_printf(yaml, "%s:\n", section = keys[k].section);
        bytes_printf(yaml, "  %s: %g\n", keys[k].key, keys[k].best);
    }
}
