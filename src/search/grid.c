#include "search/grid.h"

#include <string.h>

enum {
    SUPER_ATOMS = SUPER * CLUSTER,
    FRACTION = BOX_SPAN - 1,
    Z_GRAIN = BOX_BITS - 16, /* columns are sorted on the top 16 bits of z */
};

/* Enough for a droplet in a box of a few hundred times its volume, yet each column pads at most 7 slots. */
static int most_columns(int atom_count) {
    return (int)fmin(atom_count / 16.0, 32 * pow((double)atom_count / SUPER_ATOMS, 2.0 / 3)) + 16;
}

size_t grid_slot_bound(int atom_count) {
    return ROUND_UP((size_t)atom_count + (CLUSTER - 1) * (size_t)most_columns(atom_count), SUPER_ATOMS);
}

bool grid_create(Grid *grid, int atom_count, const bool *has_lj, Error *err) {
    *grid = (Grid){.atom_count = atom_count, .has_lj = has_lj};
    size_t slots = grid_slot_bound(atom_count), columns = most_columns(atom_count);
    return ALLOCATE(grid->starts, columns + 1, err) &&
           ALLOCATE(grid->supers, atom_count / SUPER_ATOMS + columns, err) &&
           ALLOCATE(grid->anchors, slots, err) && ALLOCATE(grid->slot_of_atom, atom_count, err) &&
           ALLOCATE(grid->super_of_cluster, slots / CLUSTER, err) &&
           ALLOCATE(grid->binned, atom_count, err) && ALLOCATE(grid->spare, atom_count, err);
}

void grid_free(Grid *grid) {
    free(grid->starts);
    free(grid->supers);
    free(grid->anchors);
    free(grid->slot_of_atom);
    free(grid->super_of_cluster);
    free(grid->binned);
    free(grid->spare);
    free(grid->histograms.at);
}

/* As wide as a cube that holds one super-cluster. */
static void choose_columns(Grid *grid, const Box *box, double density) {
    double edge = cbrt(SUPER_ATOMS / density), most = most_columns(grid->atom_count);
    edge = fmax(edge, sqrt(box->a.x * box->b.y / most));
    grid->columns[0] = (int)fmin(fmax(round(box->a.x / edge), 1), most);
    grid->columns[1] = (int)fmin(fmax(round(box->b.y / edge), 1), floor(most / grid->columns[0]));
}

static inline u32 column_of(const Grid *grid, uint4 position) {
    u32 x = (uint64_t)(position.x & FRACTION) * grid->columns[0] >> BOX_BITS;
    u32 y = (uint64_t)(position.y & FRACTION) * grid->columns[1] >> BOX_BITS;
    return x * grid->columns[1] + y;
}

/* Turns each part's counts into the places where it writes, and lays out the slots and super-clusters. */
static void lay_out_columns(Grid *grid, int columns, int parts, size_t pitch) {
    ColumnStart next = {};
    for (int column = 0; column < columns; column++) {
        grid->starts[column] = next;
        for (int part = 0; part < parts; part++) {
            u32 *entry = &grid->histograms.at[part * pitch + column], count = *entry;
            *entry = next.atom;
            next.atom += count;
        }
        u32 atoms = next.atom - grid->starts[column].atom;
        next.slot += ROUND_UP(atoms, CLUSTER);
        next.super += DIVIDE_UP(atoms, SUPER_ATOMS);
    }
    grid->starts[columns] = next;
    grid->slot_count = next.slot;
    grid->super_count = next.super;
}

/* A counting sort. It is stable, so cutting the atoms into parts changes nothing. */
static bool bin_atoms(Grid *grid, const uint4 *positions, int parts, Error *err) {
    int columns = grid->columns[0] * grid->columns[1], share = DIVIDE_UP(grid->atom_count, parts);
    size_t pitch = ROUND_UP(columns, 16);
    if (!ARRAY_RESERVE(grid->histograms, parts * pitch, err)) return false;
#pragma omp parallel num_threads(parts)
    {
#pragma omp for schedule(static)
        for (int part = 0; part < parts; part++) {
            u32 *counts = memset(grid->histograms.at + part * pitch, 0, pitch * sizeof(u32));
            for (int i = part * share, end = MIN(i + share, grid->atom_count); i < end; i++)
                counts[column_of(grid, positions[i])]++;
        }
#pragma omp single
        lay_out_columns(grid, columns, parts, pitch);
#pragma omp for schedule(static) nowait
        for (int part = 0; part < parts; part++) {
            u32 *places = grid->histograms.at + part * pitch;
            for (int i = part * share, end = MIN(i + share, grid->atom_count); i < end; i++) {
                uint4 p = positions[i];
                grid->binned[places[column_of(grid, p)]++] =
                    (uint4){p.x & FRACTION, p.y & FRACTION, p.z & FRACTION, i};
            }
        }
    }
    return true;
}

/* One pass of a radix sort, on the byte of z at `shift`. */
static void sort_by_byte(const uint4 *from, uint4 *to, u32 count, int shift) {
    u32 places[256] = {};
    for (u32 k = 0; k < count; k++) places[from[k].z >> shift & 0xff]++;
    for (u32 byte = 0, sum = 0; byte < 256; byte++) {
        u32 size = places[byte];
        places[byte] = sum;
        sum += size;
    }
    for (u32 k = 0; k < count; k++) to[places[from[k].z >> shift & 0xff]++] = from[k];
}

/* A position and a spare coordinate, so that one instruction takes all three. */
typedef struct {
    alignas(16) float at[4];
} Point;

static inline void bounds_of(const Point *points, const u8 *order, int count, Point *low, Point *high) {
    Point least = points[order[0]], most = least;
    for (int k = 1; k < count; k++) {
        const float *point = points[order[k]].at;
#pragma omp simd
        for (int axis = 0; axis < 4; axis++) {
            least.at[axis] = MIN(least.at[axis], point[axis]);
            most.at[axis] = MAX(most.at[axis], point[axis]);
        }
    }
    *low = least;
    *high = most;
}

typedef int16_t Shorts [[gnu::vector_size(32)]];

/* Orders up to 64 points along their longest extent. Each one's rank is the number of smaller keys: more
 * comparisons than a sort makes, but sixteen at a time and with no branch. */
static inline void order_lengthwise(const Point *points, u8 *order, int count) {
    Point low, high;
    bounds_of(points, order, count, &low, &high);
    int axis = high.at[1] - low.at[1] > high.at[0] - low.at[0];
    if (high.at[2] - low.at[2] > high.at[axis] - low.at[axis]) axis = 2;

    float scale = 510 / (high.at[axis] - low.at[axis] + 1e-20F);
    int16_t keys[SUPER_ATOMS] = {}, ranks[SUPER_ATOMS];
    for (int k = 0; k < count; k++)
        keys[k] = (int16_t)((int)((points[order[k]].at[axis] - low.at[axis]) * scale) << 6 | order[k]);
    for (int first = 0; first < count; first += 32) {
        Shorts these, those, below_these = {}, below_those = {};
        memcpy(&these, keys + first, sizeof these);
        memcpy(&those, keys + first + 16, sizeof those);
        for (int other = 0; other < count; other++) {
            below_these -= these > keys[other];
            below_those -= those > keys[other];
        }
        memcpy(ranks + first, &below_these, sizeof these);
        memcpy(ranks + first + 16, &below_those, sizeof those);
    }
    for (int k = 0; k < count; k++) order[ranks[k]] = keys[k] & (SUPER_ATOMS - 1);
}

/* Halves the points, then each half, until the pieces are clusters. Only the last may be short. */
static inline void order_in_clusters(const Point *points, u8 *order, int count) {
    int clusters = DIVIDE_UP(count, CLUSTER);
    for (int pieces = 1; pieces < clusters; pieces *= 2) {
        for (int piece = 0; piece < pieces; piece++) {
            int first = clusters * piece / pieces * CLUSTER;
            int end = MIN(clusters * (piece + 1) / pieces * CLUSTER, count);
            if (end - first > CLUSTER) order_lengthwise(points, order + first, end - first);
        }
    }
}

/* Atoms with LJ go first, so that the kernel can leave it out for the rest. Padding sits on the first atom.
 */
static inline void fill_slots(Grid *grid, SuperCluster *super, int k, const uint4 *atoms, const u8 *order,
                              int count) {
    u32 first = (super->first_cluster + k) * CLUSTER;
    bool has_lj[CLUSTER];
    int with = 0;
    for (int n = 0; n < count; n++) with += has_lj[n] = grid->has_lj[atoms[order[n]].w];
    super->atoms[k] = (u8)((1 << count) - 1);
    super->lj_atoms[k] = (u8)with;

    for (int n = 0, ahead = 0; n < count; n++) {
        u32 slot = first + (has_lj[n] ? ahead : with + n - ahead);
        ahead += has_lj[n];
        grid->anchors[slot] = atoms[order[n]];
        grid->slot_of_atom[atoms[order[n]].w] = slot;
    }
    uint4 lead = grid->anchors[first];
    for (int n = count; n < CLUSTER; n++) grid->anchors[first + n] = (uint4){lead.x, lead.y, lead.z, NO_ATOM};
}

static inline void bound_in_fractions(SuperCluster *super, int k, const uint4 *slots) {
    int low[4], high[4], next[4];
    memcpy(low, slots, sizeof low);
    memcpy(high, slots, sizeof high);
    for (int n = 1; n < CLUSTER; n++) {
        memcpy(next, slots + n, sizeof next);
#pragma omp simd
        for (int axis = 0; axis < 4; axis++) {
            low[axis] = MIN(low[axis], next[axis]);
            high[axis] = MAX(high[axis], next[axis]);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        u32 half = (u32)(high[axis] - low[axis] + 1) / 2;
        super->origins[k][axis] = low[axis] + half;
        super->widest[axis] = MAX(super->widest[axis], half);
        super->low[axis] = MIN(super->low[axis], (u32)low[axis]);
        super->high[axis] = MAX(super->high[axis], (u32)high[axis]);
    }
}

VECTORISED static void build_super(Grid *grid, u32 index, u32 first_cluster, const uint4 *atoms, int count,
                                   const Edges *edges) {
    Point points[SUPER_ATOMS] = {}, low, high;
    u8 order[SUPER_ATOMS] = {};
    for (int n = 0; n < count; n++) {
        __builtin_prefetch(&grid->slot_of_atom[atoms[n].w], 1);
        float u = (float)(int)atoms[n].x, v = (float)(int)atoms[n].y, w = (float)(int)atoms[n].z;
        points[n] = (Point){
            {u * edges->ax + v * edges->bx + w * edges->cx, v * edges->by + w * edges->cy, w * edges->cz}};
        order[n] = (u8)n;
    }
    order_in_clusters(points, order, count);

    SuperCluster *super = &grid->supers[index];
    *super = (SuperCluster){.low = {FRACTION, FRACTION, FRACTION},
                            .first_cluster = first_cluster,
                            .clusters = DIVIDE_UP(count, CLUSTER)};
    for (int k = 0; k < super->clusters; k++) {
        const u8 *members = order + (size_t)k * CLUSTER;
        int size = MIN(CLUSTER, count - k * CLUSTER);
        fill_slots(grid, super, k, atoms, members, size);
        bound_in_fractions(super, k, grid->anchors + (size_t)(first_cluster + k) * CLUSTER);
        bounds_of(points, members, size, &low, &high);
        for (int axis = 0; axis < 3; axis++) {
            super->centres[axis][k] = (high.at[axis] + low.at[axis]) / 2;
            super->halves[axis][k] = (high.at[axis] - low.at[axis]) / 2;
        }
        grid->super_of_cluster[first_cluster + k] = index;
    }
    bounds_of(points, order, count, &low, &high);
    for (int axis = 0; axis < 3; axis++) {
        super->centre[axis] = (high.at[axis] + low.at[axis]) / 2;
        super->half[axis] = (high.at[axis] - low.at[axis]) / 2;
    }
    super->low[2] = super->low[2] >> Z_GRAIN << Z_GRAIN;
    super->high[2] |= (1U << Z_GRAIN) - 1;
}

/* The column's clusters are shared evenly, since a super-cluster of one or two would be a flat one. */
static void build_column(Grid *grid, int column, const Edges *edges) {
    ColumnStart start = grid->starts[column], end = grid->starts[column + 1];
    u32 count = end.atom - start.atom, supers = end.super - start.super;
    if (count == 0) return;
    uint4 *atoms = grid->binned + start.atom;
    sort_by_byte(atoms, grid->spare + start.atom, count, Z_GRAIN);
    sort_by_byte(grid->spare + start.atom, atoms, count, Z_GRAIN + 8);

    size_t clusters = DIVIDE_UP(count, CLUSTER);
    for (u32 k = 0; k < supers; k++) {
        u32 first = clusters * k / supers * CLUSTER, last = MIN(clusters * (k + 1) / supers * CLUSTER, count);
        build_super(grid, start.super + k, (start.slot + first) / CLUSTER, atoms + first, (int)(last - first),
                    edges);
        grid->supers[start.super + k].column[0] = column / grid->columns[1];
        grid->supers[start.super + k].column[1] = column % grid->columns[1];
    }
}

bool grid_sort(Grid *grid, const uint4 *positions, const Box *box, double density, int threads, Error *err) {
    choose_columns(grid, box, density);
    if (!bin_atoms(grid, positions, threads, err)) return false;

    Edges edges = edges_of(box, 1.0 / BOX_SPAN);
    int columns = grid->columns[0] * grid->columns[1];
#pragma omp parallel for num_threads(threads) schedule(dynamic, 1 + columns / 256)
    for (int column = 0; column < columns; column++) build_column(grid, column, &edges);
    return true;
}
