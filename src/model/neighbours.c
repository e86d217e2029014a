/* The box is cut into cells at least one radius high, and the cells are hashed into as many buckets as there
 * are atoms, so that empty space costs nothing. */
#include "model/neighbours.h"

#include "base/memory.h"

#include <stdint.h>

enum { MAX_CELLS_PER_EDGE = 1 << 20 };

typedef struct {
    Vec3 position; /* inside the box */
    int64_t cell;
    int atom;
} Entry;

struct Neighbours {
    Box box;
    double radius;
    int atom_count;
    int cells[3];
    int reach[3]; /* in cells; more than 1 only where a skewed box is thinner than the radius */
    Entry *entries;
    int *entry_of_atom;
    int *bucket_start;
};

static int bucket_of(const Neighbours *n, int64_t cell) {
    return (int)(cell % MAX(n->atom_count, 1));
}

static int64_t cell_number(const Neighbours *n, const int cell[3]) {
    return ((int64_t)cell[2] * n->cells[1] + cell[1]) * n->cells[0] + cell[0];
}

static Entry place_atom(const Neighbours *n, const State *state, int atom) {
    Vec3 fractions = box_to_fractions(&n->box, state->positions[atom]);
    int cell[3];
    for (int axis = 0; axis < 3; axis++) {
        fractions.at[axis] -= floor(fractions.at[axis]);
        cell[axis] = (int)fmin(fractions.at[axis] * n->cells[axis], n->cells[axis] - 1);
    }
    return (Entry){box_to_cartesian(&n->box, fractions), cell_number(n, cell), atom};
}

static void sort_into_buckets(Neighbours *n, const State *state) {
    for (int i = 0; i < n->atom_count; i++) n->bucket_start[bucket_of(n, place_atom(n, state, i).cell)]++;
    for (int b = 1; b <= n->atom_count; b++) n->bucket_start[b] += n->bucket_start[b - 1];
    for (int i = n->atom_count - 1; i >= 0; i--) {
        Entry entry = place_atom(n, state, i);
        n->entry_of_atom[i] = --n->bucket_start[bucket_of(n, entry.cell)];
        n->entries[n->entry_of_atom[i]] = entry;
    }
}

bool neighbours_create(Neighbours **neighbours, const State *state, double radius, Error *err) {
    if (!ALLOCATE(*neighbours, 1, err)) return false;
    Neighbours *n = *neighbours;
    *n = (Neighbours){.box = state->box, .radius = radius, .atom_count = state->atom_count};
    Vec3 heights = box_heights(&n->box);
    for (int axis = 0; axis < 3; axis++) {
        n->cells[axis] = (int)fmax(1, fmin(heights.at[axis] / radius, MAX_CELLS_PER_EDGE));
        n->reach[axis] = (int)fmax(1, ceil(radius / heights.at[axis]));
    }
    if (!ALLOCATE(n->entries, n->atom_count, err) || !ALLOCATE(n->entry_of_atom, n->atom_count, err) ||
        !ALLOCATE(n->bucket_start, n->atom_count + 1, err)) {
        neighbours_free(n);
        *neighbours = nullptr;
        return false;
    }
    sort_into_buckets(n, state);
    return true;
}

typedef struct {
    const Entry *centre;
    int first_atom;
    NeighbourVisitor *visit;
    void *context;
} Query;

/* `cell` may lie outside the box, and then stands for a periodic image. */
static void visit_cell(const Neighbours *n, const Query *query, const int cell[3]) {
    int inside[3];
    Vec3 image;
    for (int axis = 0; axis < 3; axis++) {
        image.at[axis] = floor((double)cell[axis] / n->cells[axis]);
        inside[axis] = cell[axis] - (int)image.at[axis] * n->cells[axis];
    }
    Vec3 centre = vec_sub(query->centre->position, box_to_cartesian(&n->box, image));
    int64_t number = cell_number(n, inside);
    int bucket = bucket_of(n, number);
    for (int k = n->bucket_start[bucket]; k < n->bucket_start[bucket + 1]; k++) {
        const Entry *other = &n->entries[k];
        if (other->cell != number || other->atom < query->first_atom || other == query->centre) continue;
        Vec3 separation = vec_sub(centre, other->position);
        if (vec_dot(separation, separation) < n->radius * n->radius)
            query->visit(query->context, query->centre->atom, other->atom, separation);
    }
}

static void visit_around(const Neighbours *n, const Query *query) {
    int64_t number = query->centre->cell, row = number / n->cells[0];
    int x = (int)(number % n->cells[0]), y = (int)(row % n->cells[1]), z = (int)(row / n->cells[1]);
    for (int dz = -n->reach[2]; dz <= n->reach[2]; dz++)
        for (int dy = -n->reach[1]; dy <= n->reach[1]; dy++)
            for (int dx = -n->reach[0]; dx <= n->reach[0]; dx++)
                visit_cell(n, query, (const int[]){x + dx, y + dy, z + dz});
}

void neighbours_of(const Neighbours *neighbours, int i, NeighbourVisitor *visit, void *context) {
    visit_around(neighbours, &(Query){&neighbours->entries[neighbours->entry_of_atom[i]], 0, visit, context});
}

void neighbours_pairs(const Neighbours *neighbours, NeighbourVisitor *visit, void *context) {
    for (int k = 0; k < neighbours->atom_count; k++) {
        const Entry *entry = &neighbours->entries[k];
        visit_around(neighbours, &(Query){entry, entry->atom + 1, visit, context});
    }
}

void neighbours_free(Neighbours *neighbours) {
    if (!neighbours) return;
    free(neighbours->entries);
    free(neighbours->entry_of_atom);
    free(neighbours->bucket_start);
    free(neighbours);
}
