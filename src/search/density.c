#include "search/density.h"

#include "base/memory.h"

enum { SAMPLES = 1024, TABLE_BITS = 11, SAMPLES_A_CELL = 8, MOST_CELLS = 1024, ROUNDS = 4 };

constexpr double GOLDEN_RATIO = 0.6180339887498949;

/* Cells that hold a sample are kept in a hash table, so that empty space costs nothing. */
static double pairs_in_one_cell(const uint4 *samples, int count, const u32 cells[3]) {
    u32 keys[1 << TABLE_BITS];
    u16 filled[1 << TABLE_BITS] = {};
    double pairs = 0;
    for (int n = 0; n < count; n++) {
        const u32 fractions[] = {samples[n].x, samples[n].y, samples[n].z};
        u32 key = 0;
        for (int axis = 0; axis < 3; axis++)
            key = key * MOST_CELLS + (u32)((uint64_t)(fractions[axis] % BOX_SPAN) * cells[axis] >> BOX_BITS);
        u32 place = key * 2654435761U >> (32 - TABLE_BITS);
        while (filled[place] && keys[place] != key) place = (place + 1) % (1 << TABLE_BITS);
        keys[place] = key;
        pairs += filled[place]++;
    }
    return pairs;
}

/* The chance that two atoms share a cell gives the density. Cells too large blur a droplet's edge, so they
 * shrink until the estimate stops growing. */
double local_density(const uint4 *positions, int atom_count, const Box *box) {
    double volume = box_volume(box), density = atom_count / volume;
    int count = MIN(atom_count, SAMPLES);
    if (count < 8 * SAMPLES_A_CELL) return density;
    uint4 samples[SAMPLES];
    for (int n = 0; n < count; n++) {
        double jitter = n * GOLDEN_RATIO - (int)(n * GOLDEN_RATIO);
        samples[n] = positions[MIN((int)((n + jitter) * atom_count / count), atom_count - 1)];
    }

    const double edges[] = {box->a.x, box->b.y, box->c.z};
    for (int round = 0; round < ROUNDS; round++) {
        double side = cbrt((double)SAMPLES_A_CELL * atom_count / count / density), cell_volume = volume;
        u32 cells[3];
        for (int axis = 0; axis < 3; axis++) {
            cells[axis] = (u32)fmin(ceil(edges[axis] / side), MOST_CELLS);
            cell_volume /= cells[axis];
        }
        double chance = 2 * pairs_in_one_cell(samples, count, cells) / count / (count - 1);
        double estimate = chance * atom_count / cell_volume;
        if (estimate < 1.4 * density) break;
        density = estimate;
    }
    return density;
}
