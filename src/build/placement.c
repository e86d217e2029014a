#include "build/placement.h"

#include "base/random.h"

enum { LONGEST_ON_LATTICE = 4 };

/* How an atom of a growing molecule hangs on an earlier one. */
typedef struct {
    int parent;
    double length, angle; /* an angle of 0: any that does not fold the chain back */
} Joint;

typedef struct {
    const MoleculeType *molecule;
    Joint *joints;
    int sublattice, left, next_atom;
} Species;

static double net_charge(const MoleculeType *molecule) {
    double charge = 0;
    FOR_EACH (const Atom, atom, molecule->atoms) charge += atom->charge;
    return fabs(charge) < 1e-6 ? 0 : charge;
}

Lattice placement_choose_lattice(const Topology *topology) {
    int balance = 0;
    bool all_ions = true;
    FOR_EACH (const MoleculeBlock, block, topology->blocks) {
        const MoleculeType *molecule = &topology->molecules.at[block->type];
        if (molecule->atoms.count > LONGEST_ON_LATTICE) return LATTICE_RANDOM;
        all_ions &= molecule->atoms.count == 1 && net_charge(molecule) != 0;
        balance += net_charge(molecule) > 0 ? block->count : -block->count;
    }
    return all_ions && balance == 0 ? LATTICE_ROCKSALT : LATTICE_FCC;
}

static bool find_joints(Species *species, Error *err) {
    const MoleculeType *molecule = species->molecule;
    if (!ALLOCATE(species->joints, molecule->atoms.count, err)) return false;
    Joint *joints = species->joints;
    FOR_EACH (const Term, term, molecule->terms) {
        int early = MIN(term->atoms[0], term->atoms[1]), late = MAX(term->atoms[0], term->atoms[1]);
        if (term->kind == TERM_BOND && early >= joints[late].parent)
            joints[late] = (Joint){early, term->parameters[0], 0};
    }
    FOR_EACH (const Term, term, molecule->terms) {
        int early = MIN(term->atoms[0], term->atoms[2]), late = MAX(term->atoms[0], term->atoms[2]);
        if (term->kind == TERM_ANGLE && joints[late].parent == term->atoms[1] &&
            joints[term->atoms[1]].parent == early)
            joints[late].angle = term->parameters[0];
    }
    for (int i = 1; !molecule->shape.count && i < (int)molecule->atoms.count; i++)
        if (joints[i].length == 0)
            return fail_at(err, molecule->place,
                           "atom %d of %s has no bond to an earlier atom; add one, or give `positions`",
                           i + 1, molecule->name);
    return true;
}

static Vec3 random_normal(gsl_rng *random, Vec3 axis) {
    Vec3 normal;
    do normal = vec_cross(axis, random_direction(random));
    while (vec_length(normal) < 0.1);
    return vec_scale(1 / vec_length(normal), normal);
}

static void grow(const Species *species, gsl_rng *random, Vec3 *positions) {
    positions[0] = vec(0, 0, 0);
    for (size_t i = 1; i < species->molecule->atoms.count; i++) {
        Joint joint = species->joints[i], before = species->joints[joint.parent];
        Vec3 direction = random_direction(random);
        if (joint.parent > 0) {
            Vec3 back =
                vec_scale(1 / before.length, vec_sub(positions[before.parent], positions[joint.parent]));
            back = vec_scale(1 / vec_length(back), back);
            double cosine = joint.angle > 0 ? cos(joint.angle) : gsl_ran_flat(random, -1, 0.4);
            direction = vec_add_scaled(vec_scale(cosine, back), sqrt(1 - cosine * cosine),
                                       random_normal(random, back));
        }
        positions[i] = vec_add_scaled(positions[joint.parent], joint.length, direction);
    }
}

static void turn(const MoleculeType *molecule, gsl_rng *random, Vec3 *positions) {
    Vec3 x = random_direction(random), y = random_normal(random, x), z = vec_cross(x, y);
    for (size_t i = 0; i < molecule->shape.count; i++) {
        Vec3 r = molecule->shape.at[i];
        positions[i] = vec(vec_dot(x, r), vec_dot(y, r), vec_dot(z, r));
    }
}

static void place_molecule(Species *species, Vec3 site, gsl_rng *random, State *state) {
    const MoleculeType *molecule = species->molecule;
    Vec3 *positions = state->positions + species->next_atom;
    if (molecule->shape.count)
        turn(molecule, random, positions);
    else
        grow(species, random, positions);
    Vec3 shift = vec_sub(site, atoms_mean(molecule->atoms.at, (int)molecule->atoms.count, positions));
    for (size_t i = 0; i < molecule->atoms.count; i++) positions[i] = vec_add(positions[i], shift);
    species->next_atom += (int)molecule->atoms.count;
    species->left--;
}

/* Each site in turn draws from what is left, vacancies included. So neighbours in space stay near in memory.
 */
static void deal(Species *all, size_t count, int sublattice, const Sites *sites, gsl_rng *random,
                 State *state) {
    for (size_t site = 0; site < sites->count; site++) {
        long draw = (long)gsl_rng_uniform_int(random, sites->count - site);
        for (Species *species = all; species < all + count && draw >= 0; species++) {
            if (species->sublattice != sublattice) continue;
            draw -= species->left;
            if (draw < 0) place_molecule(species, sites->at[site], random, state);
        }
    }
}

bool placement_fill(const Topology *topology, const Layout *layout, gsl_rng *random, State *state,
                    bool *is_crystal, Error *err) {
    size_t count = topology->blocks.count;
    int sublattices = layout->lattice == LATTICE_ROCKSALT ? 2 : 1, molecules[2] = {};
    Species *all = nullptr;
    Sites sites = {};
    bool ok = ALLOCATE(all, count, err);
    for (int k = 0, atom = 0; ok && k < (int)count; k++) {
        MoleculeBlock block = topology->blocks.at[k];
        const MoleculeType *molecule = &topology->molecules.at[block.type];
        double charge = net_charge(molecule);
        all[k] =
            (Species){molecule, nullptr, (charge == 0 ? k : charge < 0) % sublattices, block.count, atom};
        molecules[all[k].sublattice] += block.count;
        atom += block.count * (int)molecule->atoms.count;
        ok = find_joints(&all[k], err);
    }
    for (int sublattice = 0; ok && sublattice < sublattices; sublattice++) {
        ok = lattice_sites(layout, sublattice, MAX(molecules[0], molecules[1]), random, &sites, err);
        if (ok) deal(all, count, sublattice, &sites, random, state);
    }
    *is_crystal = layout->lattice != LATTICE_RANDOM && count == (size_t)sublattices &&
                  state->atom_count == molecules[0] + molecules[1] &&
                  state->atom_count > 0.95 * (double)(count * sites.count);
    for (size_t k = 0; all && k < count; k++) free(all[k].joints);
    free(all);
    free(sites.at);
    return ok;
}
