#include "search/pair_lists.h"

#include <string.h>

enum { SHIFTS = 27, NO_SHIFT = 13 };

constexpr uint64_t ALL_PAIRS = UINT64_MAX;
constexpr uint64_t EACH_PAIR_ONCE = 0x7f3f1f0f07030100; /* j-atom n meets the i-atoms before n */

/* A super-cluster in range: for each i-cluster, a bit for each of its clusters that is. */
typedef struct {
    u32 super, first_cluster;
    u8 padded; /* the bit of its cluster with empty slots, if it has one */
    u8 near[SUPER];
} Neighbour;

typedef struct {
    u32 cluster;
    uint64_t mask;
} Masked;

struct Lister {
    const System *system;
    const Grid *grid;
    const ListRules *rules;
    PairLists *out;
    Error *err;
    double reach[3], radius[3]; /* in fractions */

    ARRAY_OF(Neighbour) neighbours;
    u32 *neighbour_of; /* for each super-cluster, its place among them; it may be stale */
    ARRAY_OF(Masked) masked;
    ARRAY_OF(u32) plain;
    u8 bit_places[256][SUPER]; /* where each byte's set bits are */
};

bool lister_create(Lister **result, const System *system, const Grid *grid, Error *err) {
    if (!ALLOCATE(*result, 1, err)) return false;
    Lister *lister = *result;
    lister->system = system;
    lister->grid = grid;
    for (int byte = 0; byte < 256; byte++)
        for (int bit = 0, count = 0; bit < SUPER; bit++)
            if (byte >> bit & 1) lister->bit_places[byte][count++] = (u8)bit;
    return ALLOCATE(lister->neighbour_of, grid_slot_bound(grid->atom_count) / CLUSTER, err);
}

void lister_free(Lister *lister) {
    if (!lister) return;
    free(lister->neighbours.at);
    free(lister->neighbour_of);
    free(lister->masked.at);
    free(lister->plain.at);
    free(lister);
}

void pair_lists_free(PairLists *lists) {
    free(lists->lists.at);
    free(lists->entries.at);
    free(lists->masks.at);
}

static inline Neighbour *find_neighbour(const Lister *lister, u32 super) {
    u32 place = lister->neighbour_of[super];
    bool current = place < lister->neighbours.count && lister->neighbours.at[place].super == super;
    return current ? &lister->neighbours.at[place] : nullptr;
}

/* ---- Which clusters are in range. */

/* Twice the gap between two intervals, or zero if they overlap. */
static inline float double_gap(float between_centres, float halves) {
    float gap = fabsf(between_centres) - halves;
    return gap + fabsf(gap);
}

/* Tests all 8 x 8 cluster boxes, the i-clusters side by side. Returns whether any pair is in range. */
static inline bool clusters_in_range(const SuperCluster *i, const SuperCluster *j, const float shift[3],
                                     float radius, u8 near[SUPER]) {
    float limit = 4 * radius * radius, total = 0;
    for (int axis = 0; axis < 3; axis++) {
        float gap =
            double_gap(j->centre[axis] + shift[axis] - i->centre[axis], i->half[axis] + j->half[axis]);
        total += gap * gap;
    }
    if (total >= limit) return false;

    int bits[SUPER] = {}, any = 0;
    for (int b = 0; b < j->clusters; b++) {
        float x = j->centres[0][b] + shift[0], y = j->centres[1][b] + shift[1],
              z = j->centres[2][b] + shift[2];
#pragma omp simd
        for (int a = 0; a < SUPER; a++) {
            float dx = double_gap(x - i->centres[0][a], i->halves[0][a] + j->halves[0][b]);
            float dy = double_gap(y - i->centres[1][a], i->halves[1][a] + j->halves[1][b]);
            float dz = double_gap(z - i->centres[2][a], i->halves[2][a] + j->halves[2][b]);
            bits[a] |= -(dx * dx + dy * dy + dz * dz < limit) & 1 << b;
        }
    }
    for (int a = 0; a < SUPER; a++) any |= near[a] = (u8)(i == j ? bits[a] >> a << a : bits[a]);
    return any;
}

/* A super-cluster found again, under another shift, is merged. */
static inline bool add_neighbour(Lister *lister, u32 index, const u8 near[SUPER]) {
    Neighbour *known = find_neighbour(lister, index);
    if (known) {
        for (int a = 0; a < SUPER; a++) known->near[a] |= near[a];
        return true;
    }
    const SuperCluster *super = &lister->grid->supers[index];
    int last = super->clusters - 1;
    Neighbour neighbour = {index, super->first_cluster, (u8)((super->atoms[last] != 0xff) << last), {}};
    memcpy(neighbour.near, near, SUPER);
    lister->neighbour_of[index] = lister->neighbours.count;
    return ARRAY_PUSH(lister->neighbours, neighbour, lister->err);
}

/* The first super-cluster from `first` on that reaches up to z. */
static inline u32 first_reaching(const SuperCluster *supers, u32 first, u32 end, double z) {
    while (first < end) {
        u32 middle = (first + end) / 2;
        if (supers[middle].high[2] < z)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static inline int shift_along(int shift, int axis) {
    return (axis == 0 ? shift : axis == 1 ? shift / 3 : shift / 9) % 3 - 1;
}

/* Whether `to` lies ahead of `from` (1) or behind it (-1), the short way round a ring; 0 if neither. */
static inline int round_the_ring(int from, int to, int size) {
    int ahead = to - from + (to < from ? size : 0);
    return ahead == 0 || 2 * ahead == size ? 0 : 2 * ahead < size ? 1 : -1;
}

/* Of two super-clusters, the one behind lists the other: along x, else along y, else along their column. So
 * each lists half of its neighbours wherever it lies in the box, and all lists are about as long. Where
 * neither is behind, the first does. */
static inline bool takes_the_pair(u32 own, u32 other, int across, const ColumnStart *column) {
    bool same_column = column->super <= own && own < column[1].super;
    int ahead =
        same_column ? round_the_ring((int)own, (int)other, (int)(column[1].super - column->super)) : across;
    return ahead ? ahead > 0 : other >= own;
}

VECTORISED static bool find_neighbours(Lister *lister, u32 index, int shift) {
    const Grid *grid = lister->grid;
    const SuperCluster *own = &grid->supers[index];
    double low[3], high[3];
    Vec3 edges;
    for (int axis = 0; axis < 3; axis++) {
        edges.at[axis] = shift_along(shift, axis);
        low[axis] = MAX(own->low[axis] - lister->radius[axis] - edges.at[axis] * BOX_SPAN, 0);
        high[axis] = MIN(own->high[axis] + lister->radius[axis] - edges.at[axis] * BOX_SPAN, BOX_SPAN - 1);
        if (low[axis] > high[axis]) return true;
    }
    Vec3 moved = box_to_cartesian(&lister->rules->box, edges);
    const float offset[] = {(float)moved.x, (float)moved.y, (float)moved.z};

    double across = (double)grid->columns[0] / BOX_SPAN, along = (double)grid->columns[1] / BOX_SPAN;
    for (int x = (int)(low[0] * across); x <= (int)(high[0] * across); x++) {
        for (int y = (int)(low[1] * along); y <= (int)(high[1] * along); y++) {
            const ColumnStart *column = &grid->starts[x * grid->columns[1] + y];
            int ahead = round_the_ring(own->column[0], x, grid->columns[0]);
            if (!ahead) ahead = round_the_ring(own->column[1], y, grid->columns[1]);
            if (ahead < 0) continue;
            u32 end = column[1].super;
            for (u32 other = first_reaching(grid->supers, column->super, end, low[2]);
                 other < end && grid->supers[other].low[2] <= high[2]; other++) {
                u8 near[SUPER];
                if (!takes_the_pair(index, other, ahead, column) ||
                    !clusters_in_range(own, &grid->supers[other], offset, (float)lister->rules->radius, near))
                    continue;
                lister->out->shifts |= 1U << shift;
                if (!add_neighbour(lister, other, near)) return false;
            }
        }
    }
    return true;
}

/* ---- Masks. They hold for every image, since no pair is within the cut-off twice. */

/* Takes pairs out of a j-cluster's mask, first moving it from the plain entries to the masked ones. */
static inline void mask_pairs(Lister *lister, int a, u32 cluster, uint64_t kept) {
    for (size_t k = 0; k < lister->masked.count; k++) {
        if (lister->masked.at[k].cluster != cluster) continue;
        lister->masked.at[k].mask &= kept;
        return;
    }
    Neighbour *neighbour = find_neighbour(lister, lister->grid->super_of_cluster[cluster]);
    u32 bit = neighbour ? 1U << (cluster - neighbour->first_cluster) : 0;
    if (!neighbour || !(neighbour->near[a] & bit)) return;
    neighbour->near[a] ^= bit;
    lister->masked.at[lister->masked.count++] = (Masked){cluster, kept};
}

static inline void mask_cluster(Lister *lister, const SuperCluster *own, int a) {
    const Grid *grid = lister->grid;
    const System *system = lister->system;
    u32 cluster = own->first_cluster + a;
    mask_pairs(lister, a, cluster, EACH_PAIR_ONCE);
    for (int i = 0; system->exclusion_start[system->atom_count] > 0 && own->atoms[a] >> i & 1; i++) {
        u32 atom = grid->anchors[cluster * CLUSTER + i].w;
        for (size_t k = system->exclusion_start[atom]; k < system->exclusion_start[atom + 1]; k++) {
            u32 slot = grid->slot_of_atom[system->excluded[k]];
            mask_pairs(lister, a, slot / CLUSTER, ~((uint64_t)1 << (slot % CLUSTER * CLUSTER + i)));
        }
    }
    FOR_EACH (Neighbour, neighbour, lister->neighbours) {
        if (!neighbour->padded) continue;
        const SuperCluster *super = &grid->supers[neighbour->super];
        int last = super->clusters - 1, empty = CLUSTER - __builtin_popcount(super->atoms[last]);
        mask_pairs(lister, a, super->first_cluster + last, ALL_PAIRS >> empty * CLUSTER);
    }
}

/* ---- The lists. */

static inline void collect_plain(Lister *lister, int a) {
    u32 *next = lister->plain.at;
    FOR_EACH (const Neighbour, neighbour, lister->neighbours) {
        u8 near = neighbour->near[a];
        u32 first = neighbour->first_cluster;
        const u8 *places = lister->bit_places[near];
#pragma omp simd
        for (int k = 0; k < SUPER; k++) next[k] = first + places[k];
        next += __builtin_popcount(near);
    }
    lister->plain.count = next - lister->plain.at;
}

/* Entries are dealt to a long list's pieces in turn, so that each gets near and far clusters alike. A list is
 * followed by spare entries, which the prune may read and whose inner room it may write. */
static inline bool write_lists(Lister *lister, PairList list) {
    PairLists *out = lister->out;
    size_t masked = lister->masked.count, count = masked + lister->plain.count;
    size_t pieces = DIVIDE_UP(count, lister->rules->longest);
    if (!ARRAY_RESERVE(out->lists, out->lists.count + pieces, lister->err) ||
        !ARRAY_RESERVE(out->entries, out->entries.count + count + 6 * pieces, lister->err) ||
        !ARRAY_RESERVE(out->masks, out->masks.count + masked, lister->err))
        return false;

    for (size_t piece = 0; piece < pieces; piece++) {
        u32 *entries = out->entries.at + out->entries.count;
        size_t length = 0, k = piece;
        list.first = out->entries.count;
        list.first_mask = out->masks.count;
        for (; k < masked; k += pieces) {
            entries[length++] = lister->masked.at[k].cluster;
            out->masks.at[out->masks.count++] = lister->masked.at[k].mask;
        }
        list.masked = length;
        if (pieces == 1) {
            memcpy(entries + length, lister->plain.at, lister->plain.count * sizeof *entries);
            length = count;
        } else {
            for (; k < count; k += pieces) entries[length++] = lister->plain.at[k - masked];
        }
        list.count = length;
        for (int spare = 0; spare < 6; spare++) entries[length + spare] = list.cluster;
        out->entries.count += ROUND_UP(length + 2, 4);
        out->lists.at[out->lists.count++] = list;
    }
    return true;
}

VECTORISED static bool list_neighbours(Lister *lister, const SuperCluster *own, int shift, bool wraps) {
    size_t most = (lister->neighbours.count + 1) * SUPER;
    if (!ARRAY_RESERVE(lister->masked, most, lister->err) || !ARRAY_RESERVE(lister->plain, most, lister->err))
        return false;
    PairList list = {.wraps = wraps};
    for (int axis = 0; axis < 3; axis++) list.shift |= (u8)((shift_along(shift, axis) & 3) << 2 * axis);

    for (int a = 0; a < own->clusters; a++) {
        lister->masked.count = 0;
        mask_cluster(lister, own, a);
        collect_plain(lister, a);
        memcpy(list.origin, own->origins[a], sizeof list.origin);
        list.cluster = own->first_cluster + a;
        list.atoms = own->atoms[a];
        list.lj_atoms = own->lj_atoms[a];
        if (!write_lists(lister, list)) return false;
    }
    lister->neighbours.count = 0;
    return true;
}

/* Atoms in a cluster lie far apart in the system's arrays. This asks for their exclusions ahead of need, in
 * two rounds, since the first says where the second's are. It saves a fifth of the search of water. */
[[gnu::always_inline]]
static inline void prefetch_exclusions(const Lister *lister, u32 index, bool second_round) {
    const System *system = lister->system;
    const Grid *grid = lister->grid;
    if (index >= grid->super_count || system->exclusion_start[system->atom_count] == 0) return;
    const uint4 *anchors = grid->anchors + (size_t)grid->supers[index].first_cluster * CLUSTER;
    for (int k = 0; k < grid->supers[index].clusters * CLUSTER && anchors[k].w != NO_ATOM; k++) {
        const size_t *start = &system->exclusion_start[anchors[k].w];
        __builtin_prefetch(second_round ? (const void *)&system->excluded[*start] : start);
        if (second_round) __builtin_prefetch(&grid->slot_of_atom[anchors[k].w]);
    }
}

/* Where all that a cluster can reach lies within half a box of its origin, the device finds the right image
 * by itself, and one list serves every shift. Otherwise each shift gets its own. */
static bool list_super(Lister *lister, u32 index) {
    const SuperCluster *own = &lister->grid->supers[index];
    prefetch_exclusions(lister, index, true);
    prefetch_exclusions(lister, index + 1, false);
    bool wraps = true;
    for (int axis = 0; axis < 3; axis++) wraps &= own->widest[axis] + lister->reach[axis] < 0.5 * BOX_SPAN;

    lister->neighbours.count = 0;
    for (int shift = 0; shift < SHIFTS; shift++) {
        if (!find_neighbours(lister, index, shift)) return false;
        if (!wraps && lister->neighbours.count && !list_neighbours(lister, own, shift, false)) return false;
    }
    return !wraps || list_neighbours(lister, own, NO_SHIFT, true);
}

bool lister_run(Lister *lister, const ListRules *rules, u32 first_super, u32 end_super, PairLists *out,
                Error *err) {
    lister->rules = rules;
    lister->out = out;
    lister->err = err;
    Vec3 heights = box_heights(&rules->box);
    for (int axis = 0; axis < 3; axis++) {
        lister->radius[axis] = rules->radius / heights.at[axis] * BOX_SPAN;
        lister->reach[axis] = rules->reach / heights.at[axis] * BOX_SPAN;
    }
    out->lists.count = out->entries.count = out->masks.count = out->shifts = 0;
    for (u32 index = first_super; index < end_super; index++)
        if (!list_super(lister, index)) return false;
    return true;
}
