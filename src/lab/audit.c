/* Two walks over the pairs inside the cut-off, one through an independent cell list and one through the
 * engine's lists. Each atom's partners are counted up in the first and down in the second. A missing pair
 * joins two atoms whose counts are left over, so a second pair of walks among such atoms alone gives the
 * missing forces, and nothing the size of a pair list is stored. */
#include "lab/audit.h"

#include "model/neighbours.h"
#include "reference/terms.h"

#include <string.h>

enum { MOST_AUDITED = 160, FEWEST_AUDITED = 16, AUDITED_ATOMS = 160000, LIFETIMES = 4 };

typedef struct {
    int age;
    int64_t pairs;
    Vec3 work; /* the sum of r_x f_x, r_y f_y and r_z f_z over those pairs */
} Missed;

typedef struct {
    ForceField field;
    double cutoff;
    State state;
    int *unmatched; /* for each atom */
    bool weighing;  /* the second pair of walks */
    int64_t in_range;
    Missed search, prune;
} Walk;

/* Both walks must agree on a pair at the very edge, so that one is measured again, in one way. */
static bool is_in_range(const Walk *walk, int i, int j, Vec3 separation) {
    double r = vec_length(separation);
    if (fabs(r / walk->cutoff - 1) < 1e-4)
        r = vec_length(state_separation(&walk->state, MIN(i, j), MAX(i, j)));
    return r < (1 - 1e-7) * walk->cutoff;
}

static void add_work(const Walk *walk, Missed *missed, int i, int j, Vec3 r, int sign) {
    double distance = vec_length(r), force = pair_coulomb(&walk->field, i, j, distance, false).force;
    if (distance < walk->field.method->lj.cutoff) force += pair_lj(&walk->field, i, j, distance, false).force;
    missed->work = vec_add_scaled(missed->work, sign * force, vec(r.x * r.x, r.y * r.y, r.z * r.z));
}

static void match_pair(Walk *walk, int i, int j, Vec3 separation, int sign) {
    if (!walk->weighing) {
        walk->unmatched[i] += sign;
        walk->unmatched[j] += sign;
        walk->search.pairs += sign;
        walk->in_range += sign > 0;
    } else if (walk->unmatched[i] && walk->unmatched[j]) {
        add_work(walk, &walk->search, i, j, separation, sign);
    }
}

static void visit_true_pair(void *context, int i, int j, Vec3 separation) {
    Walk *walk = context;
    if (is_in_range(walk, i, j, separation) && !system_excludes(walk->field.system, i, j))
        match_pair(walk, i, j, separation, 1);
}

static void visit_listed_pair(void *context, const ListedPair *pair) {
    Walk *walk = context;
    if (!is_in_range(walk, pair->i, pair->j, pair->separation)) return;
    match_pair(walk, pair->i, pair->j, pair->separation, -1);
    if (pair->kept || walk->weighing) return;
    walk->prune.pairs++;
    add_work(walk, &walk->prune, pair->i, pair->j, pair->separation, 1);
}

static bool walk_both(Walk *walk, Md *md, const Neighbours *neighbours, Error *err) {
    neighbours_pairs(neighbours, visit_true_pair, walk);
    return md_visit_pairs(md, visit_listed_pair, walk, err);
}

static bool audit_step(Walk *walk, Md *md, Error *err) {
    memset(walk->unmatched, 0, walk->field.system->atom_count * sizeof *walk->unmatched);
    walk->search = walk->prune = (Missed){};
    walk->weighing = false;
    MeshPlan plan = *md_facts(md).mesh;
    walk->field.plan = &plan;
    Neighbours *neighbours = nullptr;
    bool ok = md_read_state(md, &walk->state, err) &&
              neighbours_create(&neighbours, &walk->state, walk->cutoff, err) &&
              walk_both(walk, md, neighbours, err);
    walk->weighing = true;
    ok = ok && (!walk->search.pairs || walk_both(walk, md, neighbours, err));
    neighbours_free(neighbours);
    walk->field.plan = nullptr;

    MdFacts facts = md_facts(md);
    walk->search.age = facts.steps_since_search;
    walk->prune.age = facts.steps_since_prune;
    return ok;
}

static AgeTable tabulate(const Missed *steps, int count, double pressure_per_work) {
    int youngest = INT32_MAX, oldest = 0;
    for (int k = 0; k < count; k++) {
        youngest = MIN(youngest, steps[k].age);
        oldest = MAX(oldest, steps[k].age);
    }
    AgeTable table = {};
    for (int first = youngest, width = (oldest - youngest) / AGE_BINS + 1; first <= oldest; first += width) {
        AgeBin bin = {.first_age = first, .last_age = MIN(first + width - 1, oldest)};
        Vec3 work = vec(0, 0, 0);
        for (const Missed *step = steps; step < steps + count; step++) {
            if (step->age < bin.first_age || step->age > bin.last_age) continue;
            bin.steps++;
            bin.pairs += (double)step->pairs;
            work = vec_sub(work, step->work);
        }
        if (!bin.steps) continue;
        bin.pairs /= bin.steps;
        for (int axis = 0; axis < 3; axis++)
            bin.pressure_error[axis] = pressure_per_work * work.at[axis] / bin.steps;
        table.bins[table.count++] = bin;
    }
    return table;
}

static bool audit_steps(Walk *walk, Md *md, Audit *audit, Error *err) {
    Missed search[MOST_AUDITED] = {{}}, prune[MOST_AUDITED] = {{}};
    int planned = MIN(MAX(AUDITED_ATOMS / walk->field.system->atom_count, FEWEST_AUDITED), MOST_AUDITED);
    double longest_gap = fmax(4, 2.0 * LIFETIMES * md_facts(md).lifetime / planned);
    for (; audit->steps < planned; audit->steps++) {
        /* Uneven gaps keep out of step with both lists. */
        Error outcome = {};
        if (!lab_advance(md, 1 + (int)(longest_gap * fmod(audit->steps * audit->steps * M_SQRT2, 1)),
                         &outcome)) {
            if (outcome.status == STATUS_UNSTABLE) break;
            return error_pass_on(&outcome, err);
        }
        if (!audit_step(walk, md, err)) return false;
        search[audit->steps] = walk->search;
        prune[audit->steps] = walk->prune;
        audit->missed += walk->search.pairs + walk->prune.pairs;
    }
    if (!audit->steps) return true;
    double pressure_per_work = walk->field.system->units.pressure / box_volume(&walk->state.box);
    audit->pairs_in_range = (double)walk->in_range / audit->steps;
    audit->search = tabulate(search, audit->steps, pressure_per_work);
    audit->prune = tabulate(prune, audit->steps, pressure_per_work);
    return true;
}

bool audit_lists(const Lab *lab, Audit *audit, Error *err) {
    *audit = (Audit){};
    const System *system = &lab->input->system;
    const Method *method = &lab->input->method;
    Walk walk = {.field = {system, method, nullptr}, .cutoff = method_cutoff(method)};
    Md *md = nullptr;
    bool ok = ALLOCATE(walk.unmatched, system->atom_count, err) &&
              state_create(&walk.state, system->atom_count, err) && lab_begin(lab, method, &md, err);
    ok = ok && audit_steps(&walk, md, audit, err);
    md_free(md);
    state_free(&walk.state);
    free(walk.unmatched);
    return ok;
}
