/* Sorts atoms into compact clusters. The box is cut into columns along its third edge, each column into
 * super-clusters of up to 64 atoms, and each of those, by repeated halving, into clusters of 8. */
#ifndef FROGLET_SEARCH_GRID_H
#define FROGLET_SEARCH_GRID_H

#include "base/memory.h"
#include "search/fractions.h"

enum { SUPER = 8 }; /* clusters in a super-cluster */

/* The loops over 8 boxes or 16 keys are compiled a second time for AVX2, and the processor picks. */
#if defined __x86_64__ && !defined __clang__
#define VECTORISED [[gnu::flatten, gnu::target_clones("avx2", "default")]]
#else
#define VECTORISED
#endif

typedef struct {
    float centre[3], half[3]; /* the Cartesian bounding box of it all */
    u32 low[3], high[3];      /* and its bounds in fractions; along z they never fall within a column */
    u32 widest[3];            /* the largest half-width of one cluster, in fractions */
    u32 first_cluster;
    int clusters, column[2];
    u8 atoms[SUPER], lj_atoms[SUPER]; /* as in a PairList */
    float centres[3][SUPER], halves[3][SUPER];
    u32 origins[SUPER][3];
} SuperCluster;

typedef struct {
    u32 atom, slot, super;
} ColumnStart;

typedef struct {
    int atom_count;
    const bool *has_lj; /* for each atom */

    int columns[2];
    ColumnStart *starts; /* of each column, and one more for the end */
    SuperCluster *supers;
    u32 slot_count, super_count;
    uint4 *anchors;
    u32 *slot_of_atom, *super_of_cluster;

    uint4 *binned, *spare;
    ARRAY_OF(u32) histograms;
} Grid;

/* No search of this many atoms needs more slots. */
size_t grid_slot_bound(int atom_count);

bool grid_create(Grid *grid, int atom_count, const bool *has_lj, Error *err);

/* The result is the same for any number of threads. */
bool grid_sort(Grid *grid, const uint4 *positions, const Box *box, double density, int threads, Error *err);
void grid_free(Grid *grid);

#endif
