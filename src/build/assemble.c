#include "build/assemble.h"

#include "build/molecule.h"

typedef struct {
    const System *system;
    int64_t copies;
} Part;

static bool make_room(System *whole, const Part *parts, size_t count, Place place, Error *err) {
    double atoms = 0, exclusions = 0, terms = 0, waters = 0, stars = 0;
    for (const Part *part = parts; part < parts + count; part++) {
        const System *piece = part->system;
        atoms += (double)part->copies * piece->atom_count;
        exclusions += (double)part->copies * (double)piece->exclusion_start[piece->atom_count];
        terms += (double)part->copies * (double)piece->terms.count;
        waters += (double)part->copies * (double)piece->waters.count;
        stars += (double)part->copies * (double)piece->stars.count;
    }
    if (atoms > MAX_ATOMS)
        return fail_at(err, place, "%.0f atoms are more than the limit of %d", atoms, MAX_ATOMS);
    if (exclusions > MAX_EXCLUSIONS || terms > MAX_TERMS)
        return fail_at(err, place, "the system is past the limit of %d exclusions or of %d bonded terms",
                       MAX_EXCLUSIONS, MAX_TERMS);
    return ALLOCATE(whole->atoms, (size_t)atoms, err) &&
           ALLOCATE(whole->exclusion_start, (size_t)atoms + 1, err) &&
           ALLOCATE(whole->excluded, (size_t)exclusions, err) &&
           ARRAY_RESERVE(whole->terms, (size_t)terms, err) &&
           ARRAY_RESERVE(whole->waters, (size_t)waters, err) &&
           ARRAY_RESERVE(whole->stars, (size_t)stars, err);
}

static void append(System *whole, const System *piece) {
    int first = whole->atom_count, residues = first ? whole->atoms[first - 1].residue % 100000 : 0;
    size_t excluded = whole->exclusion_start[first];
    for (int i = 0; i < piece->atom_count; i++) {
        Atom *atom = &whole->atoms[first + i];
        *atom = piece->atoms[i];
        atom->molecule += whole->molecule_count;
        atom->residue += residues;
        whole->exclusion_start[first + i + 1] = excluded + piece->exclusion_start[i + 1];
    }
    for (size_t k = 0; k < piece->exclusion_start[piece->atom_count]; k++)
        whole->excluded[excluded + k] = first + piece->excluded[k];
    FOR_EACH (const Term, term, piece->terms) {
        Term *copy = &whole->terms.at[whole->terms.count++];
        *copy = *term;
        for (int k = term_atom_count(term->kind); k-- > 0;) copy->atoms[k] += first;
    }
    FOR_EACH (const Water, water, piece->waters)
        whole->waters.at[whole->waters.count++] = (Water){first + water->oxygen, water->oh, water->hh};
    FOR_EACH (const Star, star, piece->stars) {
        Star *copy = &whole->stars.at[whole->stars.count++];
        *copy = *star;
        copy->centre += first;
        for (int k = 0; k < star->count; k++) copy->ends[k] += first;
    }
    whole->atom_count += piece->atom_count;
    whole->molecule_count += piece->molecule_count;
}

static bool join(System *whole, const Part *parts, size_t count, Place place, Error *err) {
    if (!make_room(whole, parts, count, place, err)) return false;
    for (const Part *part = parts; part < parts + count; part++)
        for (int64_t copy = 0; copy < part->copies; copy++) append(whole, part->system);
    return true;
}

/* Keeps the types in use, in order of appearance. `numbers` maps the topology's to the system's, plus one. */
static bool write_types(System *system, const Topology *topology, int *numbers, Place place, Error *err) {
    int used[MAX_ATOM_TYPES], count = 0;
    for (Atom *atom = system->atoms; atom < system->atoms + system->atom_count; atom++) {
        if (!numbers[atom->type]) {
            if (count == MAX_ATOM_TYPES)
                return fail_at(err, place, "the system uses more atom types than the limit of %d",
                               MAX_ATOM_TYPES);
            used[count] = atom->type;
            numbers[atom->type] = ++count;
        }
        atom->type = numbers[atom->type] - 1;
    }
    system->type_count = count;
    if (!ALLOCATE(system->types, count, err) || !ALLOCATE(system->lj, count * count, err)) return false;
    for (int a = 0; a < count; a++) {
        system->types[a] = topology->types.at[used[a]].label;
        for (int b = 0; b < count; b++)
            system->lj[a * count + b] = topology_combine_lj(topology, used[a], used[b]);
    }
    FOR_EACH (const PairOverride, pair, topology->overrides) {
        int a = numbers[pair->types[0]] - 1, b = numbers[pair->types[1]] - 1;
        if (a >= 0 && b >= 0) system->lj[a * count + b] = system->lj[b * count + a] = pair->lj;
    }
    return true;
}

bool system_assemble(System *system, const Topology *topology, bool constrain_hydrogens, Error *err) {
    *system = (System){};
    Place place = {.file = topology->molecules.at[topology->blocks.at[0].type].place.file};
    System *pieces = nullptr;
    Part *parts = nullptr;
    int *numbers = nullptr;
    bool ok = ALLOCATE(pieces, topology->molecules.count, err) &&
              ALLOCATE(parts, topology->blocks.count, err) && ALLOCATE(numbers, topology->types.count, err);
    for (size_t k = 0; ok && k < topology->blocks.count; k++) {
        MoleculeBlock block = topology->blocks.at[k];
        parts[k] = (Part){&pieces[block.type], block.count};
        if (!pieces[block.type].atoms)
            ok = molecule_write_out(&pieces[block.type], &topology->molecules.at[block.type],
                                    constrain_hydrogens, err);
    }
    ok = ok && join(system, parts, topology->blocks.count, place, err) &&
         write_types(system, topology, numbers, place, err);
    for (size_t k = 0; pieces && k < topology->molecules.count; k++) system_free(&pieces[k]);
    free(pieces);
    free(parts);
    free(numbers);
    return ok;
}

/* Copies of a molecule that is bonded to its own periodic image would have to be joined to each other. */
static bool check_finite_molecules(const System *system, const State *state, Place place, Error *err) {
    FOR_EACH (const Term, term, system->terms) {
        if (term->kind != TERM_BOND) continue;
        Vec3 bond = vec_sub(state->positions[term->atoms[0]], state->positions[term->atoms[1]]);
        if (vec_length(bond) > 1.001 * vec_length(box_nearest_image(&state->box, bond)) + 1e-6)
            return fail_at(
                err, place,
                "atoms %d and %d bond a molecule to its own periodic image, so it cannot be replicated",
                term->atoms[0] + 1, term->atoms[1] + 1);
    }
    return true;
}

bool system_replicate(System *system, State *state, const int copies[3], Place place, Error *err) {
    Part part = {system, (int64_t)copies[0] * copies[1] * copies[2]};
    if (part.copies == 1) return true;
    System whole = {.units = system->units, .type_count = system->type_count};
    State large = {};
    if (!check_finite_molecules(system, state, place, err) || !join(&whole, &part, 1, place, err) ||
        !state_create(&large, whole.atom_count, err)) {
        system_free(&whole);
        state_free(&large);
        return false;
    }

    const Box *box = &state->box;
    large.box =
        (Box){vec_scale(copies[0], box->a), vec_scale(copies[1], box->b), vec_scale(copies[2], box->c)};
    for (int copy = 0, atom = 0; copy < part.copies; copy++) {
        int x = copy / copies[2] / copies[1], y = copy / copies[2] % copies[1], z = copy % copies[2];
        Vec3 shift = box_to_cartesian(box, vec(x, y, z));
        for (int i = 0; i < state->atom_count; i++, atom++) {
            large.positions[atom] = vec_add(state->positions[i], shift);
            large.velocities[atom] = state->velocities[i];
        }
    }
    whole.types = system->types;
    whole.lj = system->lj;
    system->types = nullptr;
    system->lj = nullptr;
    system_free(system);
    state_free(state);
    *system = whole;
    *state = large;
    return true;
}
