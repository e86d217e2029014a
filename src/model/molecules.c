/* Atoms are joined into ever larger rigid groups, with a union-find forest in which each atom keeps the shift
 * that places it beside its parent. The shortest links come first: bonds and constraints, then exclusions,
 * and last the mere fact of following another atom in the molecule. */
#include "model/molecules.h"

typedef struct {
    int parent;
    Vec3 shift; /* a sum of box edges, on top of the parent's */
} Link;

typedef struct {
    const State *state;
    Link *links;
} Forest;

/* Finds the first atom of the group, and the atom's shift from it. Halves the path on the way. */
static int find_root(Link *links, int atom, Vec3 *shift) {
    *shift = vec(0, 0, 0);
    for (; links[atom].parent != atom; atom = links[atom].parent) {
        Link above = links[links[atom].parent];
        links[atom] = (Link){above.parent, vec_add(links[atom].shift, above.shift)};
        *shift = vec_add(*shift, links[atom].shift);
    }
    return atom;
}

static void join(Forest *forest, int i, int j) {
    Vec3 shift_i, shift_j;
    int root_i = find_root(forest->links, i, &shift_i), root_j = find_root(forest->links, j, &shift_j);
    if (root_i == root_j) return;

    Vec3 separation = vec_sub(forest->state->positions[j], forest->state->positions[i]);
    Vec3 jump = vec_sub(box_nearest_image(&forest->state->box, separation), separation);
    Vec3 shift = vec_add(jump, vec_sub(shift_i, shift_j));
    if (root_i < root_j)
        forest->links[root_j] = (Link){root_i, shift};
    else
        forest->links[root_i] = (Link){root_j, vec_scale(-1, shift)};
}

bool molecules_make_whole(const System *system, State *state, Error *err) {
    Forest forest = {.state = state};
    if (!ALLOCATE(forest.links, state->atom_count, err)) return false;
    for (int i = 0; i < state->atom_count; i++) forest.links[i].parent = i;

    FOR_EACH (const Term, term, system->terms)
        if (term->kind == TERM_BOND) join(&forest, term->atoms[0], term->atoms[1]);
    FOR_EACH (const Star, star, system->stars)
        for (int k = 0; k < star->count; k++) join(&forest, star->centre, star->ends[k]);
    FOR_EACH (const Water, water, system->waters)
        for (int k = 1; k <= 2; k++) join(&forest, water->oxygen, water->oxygen + k);
    for (int i = 0; i < state->atom_count; i++)
        for (size_t k = system->exclusion_start[i]; k < system->exclusion_start[i + 1]; k++)
            join(&forest, i, system->excluded[k]);
    for (int i = 1; i < state->atom_count; i++)
        if (system->atoms[i].molecule == system->atoms[i - 1].molecule) join(&forest, i - 1, i);

    for (int i = 0; i < state->atom_count; i++) {
        Vec3 shift;
        find_root(forest.links, i, &shift);
        state->positions[i] = vec_add(state->positions[i], shift);
    }
    free(forest.links);
    return true;
}

/* floor(), without the care for huge numbers that takes a third of the wrapping's time. */
static double whole_edges(double fraction) {
    int64_t nearest = llrint(fraction);
    return (double)(nearest - ((double)nearest > fraction));
}

void molecules_wrap(const System *system, State *state) {
    for (int first = 0, end = 0; first < state->atom_count; first = end) {
        Vec3 sum = vec(0, 0, 0);
        for (; end < state->atom_count && system->atoms[end].molecule == system->atoms[first].molecule; end++)
            sum = vec_add(sum, state->positions[end]);
        Vec3 centre = box_to_fractions(&state->box, vec_scale(1.0 / (end - first), sum));
        Vec3 shift = box_to_cartesian(
            &state->box, vec(whole_edges(centre.x), whole_edges(centre.y), whole_edges(centre.z)));
        for (int i = first; i < end; i++) state->positions[i] = vec_sub(state->positions[i], shift);
    }
}
