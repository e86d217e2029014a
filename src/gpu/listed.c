/* The terms and the excluded pairs of cl/listed.cl. */
#include "gpu/gpu.h"
#include "physics/modifiers.h"

#include <string.h>

static const struct {
    u32 kind;
    EnergyTerm energy;
} LISTED_AS[TERM_KINDS] = {
    [TERM_BOND] = {LISTED_BOND, ENERGY_BOND},
    [TERM_UREY_BRADLEY] = {LISTED_BOND, ENERGY_ANGLE},
    [TERM_ANGLE] = {LISTED_ANGLE, ENERGY_ANGLE},
    [TERM_PROPER] = {LISTED_PERIODIC, ENERGY_PROPER},
    [TERM_PERIODIC_IMPROPER] = {LISTED_PERIODIC, ENERGY_IMPROPER},
    [TERM_HARMONIC_IMPROPER] = {LISTED_HARMONIC, ENERGY_IMPROPER},
    [TERM_RYCKAERT] = {LISTED_RYCKAERT, ENERGY_PROPER},
    [TERM_PAIR_14] = {LISTED_PAIR, ENERGY_LJ_14},
};

static Listed listed_of(const Term *term, double coulomb) {
    const double *p = term->parameters;
    Listed listed = {.kind = LISTED_AS[term->kind].kind, .sum = LISTED_AS[term->kind].energy - ENERGY_BOND};
    for (int k = 0; k < 6; k++) listed.parameters[k] = (float)p[k];
    if (listed.kind == LISTED_PAIR) listed.parameters[2] = (float)(coulomb * p[2]);
    if (listed.kind == LISTED_PERIODIC || listed.kind == LISTED_HARMONIC) {
        listed.parameters[0] = (float)cos(p[0]);
        listed.parameters[1] = (float)(p[2] < 0 ? -sin(p[0]) : sin(p[0]));
        listed.parameters[2] = (float)p[1];
        listed.parameters[3] = (float)fabs(p[2]);
    }
    return listed;
}

/* In order of kind, so that the lanes of a warp or of a vector take the same branch. */
static void sort_terms(Gpu *gpu, Listed *listed, u32 *atoms) {
    size_t count = 0, vector = gpu->variant.cpu_lanes ? gpu->variant.lanes : 1;
    double factor = charge_factor(gpu);
    for (int kind = TERM_KINDS - 1; kind >= 0; kind--) {
        FOR_EACH (const Term, term, gpu->system->terms) {
            if ((int)term->kind != kind) continue;
            for (int k = 0; k < 4; k++)
                atoms[4 * count + k] = term->atoms[k < term_atom_count(term->kind) ? k : 0];
            listed[count++] = listed_of(term, factor * factor);
        }
        for (; count % vector; count++) {
            listed[count] = (Listed){.kind = listed[count - 1].kind, .sum = listed[count - 1].sum};
            memcpy(atoms + 4 * count, atoms + 4 * (count - 1), 4 * sizeof *atoms);
        }
    }
    gpu->parameters.field.listed_count = count;
}

/* For each atom, the atom that it is constrained to and how far away; for a water's hydrogens, each other. */
typedef struct {
    int centre, twin;
    double to_centre, to_twin;
} Tether;

static void find_tethers(const System *system, Tether *tethers) {
    for (int i = 0; i < system->atom_count; i++) tethers[i] = (Tether){-1, -1, 0, 0};
    FOR_EACH (const Water, water, system->waters) {
        for (int h = 1; h <= 2; h++)
            tethers[water->oxygen + h] = (Tether){water->oxygen, water->oxygen + 3 - h, water->oh, water->hh};
    }
    FOR_EACH (const Star, star, system->stars) {
        for (int k = 0; k < star->count; k++)
            tethers[star->ends[k]] = (Tether){star->centre, -1, star->lengths[k], 0};
    }
}

/* Zero if the distance is free. */
static double fixed_distance(const Tether *tethers, int i, int j) {
    if (tethers[i].centre == j) return tethers[i].to_centre;
    if (tethers[j].centre == i) return tethers[j].to_centre;
    return tethers[i].twin == j ? tethers[i].to_twin : 0;
}

/* The smooth parts at the last two distances seen, which in water are all that there are. */
typedef struct {
    double r, coulomb, dispersion;
} SmoothAt;

static SmoothAt smooth_at(const Gpu *gpu, double r, SmoothAt recent[2]) {
    if (recent[0].r == r || recent[1].r == r) return recent[recent[1].r == r];
    SmoothAt at = {r, 0, gpu->variant.lj_meshes ? split_smooth(&gpu->plan->dispersion, r) : 0};
    if (gpu->variant.coulomb == FIELD_REACTION) {
        ReactionField field = reaction_field(&gpu->method->coulomb);
        at.coulomb = field.shift - field.k * r * r;
    } else if (gpu->variant.coulomb != FIELD_NONE) {
        at.coulomb = split_smooth(&gpu->plan->coulomb, r);
    }
    recent[1] = recent[0];
    return recent[0] = at;
}

static void sort_exclusions(Gpu *gpu, const Tether *tethers, uint2 *pairs) {
    const System *system = gpu->system;
    double factor = charge_factor(gpu), *terms = gpu->rigid_exclusions.terms;
    u32 rigid = gpu->all_exclusions;
    SmoothAt recent[2] = {};
    for (int i = 0; i < system->atom_count; i++) {
        for (size_t k = system->exclusion_start[i]; k < system->exclusion_start[i + 1]; k++) {
            int j = system->excluded[k];
            if (j < i) continue;
            double r = fixed_distance(tethers, i, j);
            pairs[r > 0 ? --rigid : gpu->moving_exclusions++] = (uint2){i, j};
            if (r == 0) continue;
            const Atom *a = &system->atoms[i], *b = &system->atoms[j];
            SmoothAt smooth = smooth_at(gpu, r, recent);
            terms[ENERGY_COULOMB] -= factor * factor * a->charge * b->charge * smooth.coulomb;
            terms[ENERGY_LJ] += mesh_plan_grid_c6(gpu->plan, a->type, b->type) * smooth.dispersion;
        }
    }
}

static bool list_exclusions(Gpu *gpu, uint2 *pairs, Error *err) {
    Tether *tethers;
    if (!ALLOCATE(tethers, gpu->system->atom_count, err)) return false;
    find_tethers(gpu->system, tethers);
    sort_exclusions(gpu, tethers, pairs);
    free(tethers);
    return true;
}

bool listed_upload(Gpu *gpu, Error *err) {
    const System *system = gpu->system;
    gpu->all_exclusions = gpu->variant.has_exclusions ? system->exclusion_start[system->atom_count] / 2 : 0;
    gpu->moving_exclusions = 0;
    gpu->rigid_exclusions = (Energies){};

    size_t terms = system->terms.count + (size_t)TERM_KINDS * WIDEST_VECTOR;
    size_t words = 4 * terms + 2 * ((size_t)gpu->all_exclusions + WIDEST_VECTOR);
    Listed *listed = nullptr;
    u32 *atoms = nullptr;
    bool ok = ALLOCATE(listed, terms, err) && ALLOCATE(atoms, words, err);
    if (ok) sort_terms(gpu, listed, atoms);
    if (!ok ||
        (gpu->all_exclusions &&
         !list_exclusions(gpu, (uint2 *)atoms + 2 * (size_t)gpu->parameters.field.listed_count, err))) {
        free(listed);
        free(atoms);
        return false;
    }
    GPU_HAND_OVER(gpu, listed, listed, terms);
    GPU_HAND_OVER(gpu, listed_atoms, atoms, words);
    BUFFER_RESERVE(gpu->device, gpu->listed_slots, words);
    return true;
}
