#include "build/molecule.h"

#include "build/assemble.h"

#include <assert.h>
#include <string.h>

/* The neighbours of atom i are ends[start[i]] up to ends[start[i + 1]]. */
typedef struct {
    size_t *start;
    int *ends;
} Graph;

static bool graph_create(Graph *graph, int atom_count, const AtomPair *pairs, size_t count, Error *err) {
    if (!ALLOCATE(graph->start, atom_count + 2, err) || !ALLOCATE(graph->ends, 2 * count, err)) return false;
    for (size_t k = 0; k < 2 * count; k++) graph->start[pairs[k / 2].atoms[k % 2] + 2]++;
    for (int i = 0; i < atom_count; i++) graph->start[i + 2] += graph->start[i + 1];
    for (size_t k = 0; k < 2 * count; k++)
        graph->ends[graph->start[pairs[k / 2].atoms[k % 2] + 1]++] = pairs[k / 2].atoms[1 - k % 2];
    return true;
}

/* A breadth-first search. `seen_by[j]` is one more than the last atom whose search reached j. */
typedef struct {
    int *found, *seen_by;
    int count;
} Search;

static void search_from(Search *search, const Graph *graph, int atom) {
    int mark = search->found[0] + 1;
    for (size_t k = graph->start[atom]; k < graph->start[atom + 1]; k++) {
        int other = graph->ends[k];
        if (search->seen_by[other] != mark) search->found[search->count++] = other;
        search->seen_by[other] = mark;
    }
}

static int compare_atoms(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static bool write_exclusions(System *system, const MoleculeType *molecule, Error *err) {
    int count = system->atom_count;
    Graph links = {}, listed = {};
    Search search = {};
    ARRAY_OF(int) excluded = {};
    bool ok = graph_create(&links, count, molecule->links.at, molecule->links.count, err) &&
              graph_create(&listed, count, molecule->exclusions.at, molecule->exclusions.count, err) &&
              ALLOCATE(search.found, count, err) && ALLOCATE(search.seen_by, count, err) &&
              ALLOCATE(system->exclusion_start, count + 1, err) && ARRAY_RESERVE(excluded, 1, err);
    for (int i = 0; ok && i < count; i++) {
        search.found[0] = i;
        search.seen_by[i] = i + 1;
        search.count = 1;
        for (int depth = 0, next = 0; depth < molecule->excluded_bonds; depth++)
            for (int end = search.count; next < end; next++) search_from(&search, &links, search.found[next]);
        search_from(&search, &listed, i);
        if (search.count - 1 > MAX_EXCLUSIONS_OF_ATOM)
            ok = fail_at(err, molecule->place, "atom %d of %s excludes more atoms than the limit of %d",
                         i + 1, molecule->name, MAX_EXCLUSIONS_OF_ATOM);
        qsort(search.found + 1, (size_t)search.count - 1, sizeof(int), compare_atoms);
        for (int k = 1; ok && k < search.count; k++) ok = ARRAY_PUSH(excluded, search.found[k], err);
        system->exclusion_start[i + 1] = excluded.count;
    }
    system->excluded = excluded.at;
    free(links.start), free(links.ends), free(listed.start), free(listed.ends);
    free(search.found), free(search.seen_by);
    return ok;
}

static bool is_hydrogen(const Atom *atom) {
    return atom->name[0] == 'H' || atom->name[0] == 'h';
}

/* Force fields list many terms whose constants are zero. */
static bool has_effect(const Term *term) {
    if (term->kind != TERM_RYCKAERT && term->kind != TERM_PAIR_14)
        return term->kind == TERM_BOND || term->parameters[1] != 0;
    for (size_t k = 0; k < COUNT_OF(term->parameters); k++)
        if (term->parameters[k] != 0) return true;
    return false;
}

typedef ARRAY_OF(Constraint) Constraints;

typedef struct {
    int constraints; /* how many it takes part in */
    int star;        /* one more than the index of the star whose centre it is */
    bool in_water;
} Role;

static bool write_stars(System *system, const MoleculeType *molecule, const Constraints *constraints,
                        Role *roles, Error *err) {
    FOR_EACH (const Constraint, bond, *constraints)
        for (int k = 0; k < 2; k++) roles[bond->atoms[k]].constraints++;
    FOR_EACH (const Constraint, bond, *constraints) {
        int a = bond->atoms[0], b = bond->atoms[1];
        bool swap = roles[a].constraints == roles[b].constraints
                        ? system->atoms[b].mass > system->atoms[a].mass
                        : roles[b].constraints > roles[a].constraints;
        int centre = swap ? b : a, end = swap ? a : b;
        if (bond->length <= 0)
            return fail_at(err, molecule->place,
                           "the constraint between atoms %d and %d of %s needs a length above 0", a + 1,
                           b + 1, molecule->name);
        if (roles[end].constraints > 1 || roles[centre].constraints > MAX_STAR_CONSTRAINTS ||
            roles[a].in_water || roles[b].in_water)
            return fail_at(
                err, molecule->place,
                "the constraint between atoms %d and %d of %s is coupled to others, which is not "
                "supported: only [ settles ], and up to %d constraints from one atom to end atoms; "
                "if it is a bond to hydrogen, set system.constraints to none",
                a + 1, b + 1, molecule->name, MAX_STAR_CONSTRAINTS);
        if (!roles[centre].star) {
            if (!ARRAY_PUSH(system->stars, (Star){.centre = centre}, err)) return false;
            roles[centre].star = (int)system->stars.count;
        }
        assert(system->stars.at);
        Star *star = &system->stars.at[roles[centre].star - 1];
        star->ends[star->count] = end;
        star->lengths[star->count++] = bond->length;
    }
    return true;
}

static bool write_waters(System *system, const MoleculeType *molecule, Role *roles, Error *err) {
    FOR_EACH (const Water, water, molecule->waters) {
        for (int i = water->oxygen; i < water->oxygen + 3; i++) {
            if (roles[i].in_water)
                return fail_at(err, molecule->place, "atom %d of %s is in two [ settles ]", i + 1,
                               molecule->name);
            roles[i].in_water = true;
        }
        if (!ARRAY_PUSH(system->waters, *water, err)) return false;
    }
    return true;
}

bool molecule_write_out(System *system, const MoleculeType *molecule, bool constrain_hydrogens, Error *err) {
    *system = (System){.atom_count = (int)molecule->atoms.count, .molecule_count = 1};
    Constraints constraints = {};
    Role *roles = nullptr;
    bool ok = ALLOCATE(system->atoms, system->atom_count, err) && ALLOCATE(roles, system->atom_count, err) &&
              write_exclusions(system, molecule, err) && write_waters(system, molecule, roles, err);
    for (int i = 0; ok && i < system->atom_count; i++) {
        system->atoms[i] = molecule->atoms.at[i];
        system->atoms[i].residue = 1;
    }
    FOR_EACH (const Constraint, bond, molecule->constraints) ok = ok && ARRAY_PUSH(constraints, *bond, err);
    FOR_EACH (const Term, term, molecule->terms) {
        if (!ok) break;
        int a = term->atoms[0], b = term->atoms[1];
        if (constrain_hydrogens && term->kind == TERM_BOND &&
            (is_hydrogen(&system->atoms[a]) || is_hydrogen(&system->atoms[b]))) {
            if (!roles[a].in_water || !roles[b].in_water)
                ok = ARRAY_PUSH(constraints, ((Constraint){{a, b}, term->parameters[0]}), err);
        } else if (has_effect(term)) {
            ok = ARRAY_PUSH(system->terms, *term, err);
        }
    }
    ok = ok && write_stars(system, molecule, &constraints, roles, err);
    free(constraints.at);
    free(roles);
    return ok;
}
