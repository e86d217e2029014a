#include "build/lattice.h"

typedef struct {
    int count;
    double at[4][3];
} Basis;

static const Basis BASES[] = {
    [LATTICE_FCC] = {4, {{0, 0, 0}, {0, 0.5, 0.5}, {0.5, 0, 0.5}, {0.5, 0.5, 0}}},
    [LATTICE_BCC] = {2, {{0, 0, 0}, {0.5, 0.5, 0.5}}},
    [LATTICE_SC] = {1, {{0, 0, 0}}},
};

/* Cuts the longest side of the cell until there are enough cells. */
static void count_cells(const Box *box, int wanted, int cells[3]) {
    const double edges[] = {box->a.x, vec_length(box->b), vec_length(box->c)};
    cells[0] = cells[1] = cells[2] = 1;
    while ((int64_t)cells[0] * cells[1] * cells[2] < wanted) {
        int longest = 0;
        for (int axis = 1; axis < 3; axis++)
            if (edges[axis] / cells[axis] > edges[longest] / cells[longest]) longest = axis;
        cells[longest]++;
    }
}

static bool fill(const Box *box, const int cells[3], const Basis *basis, int sublattice, Sites *sites,
                 Error *err) {
    int total = cells[0] * cells[1] * cells[2];
    if (!ARRAY_RESERVE(*sites, (size_t)total * (size_t)basis->count, err)) return false;
    for (int cell = 0; cell < total; cell++) {
        const int index[] = {cell / cells[2] / cells[1], cell / cells[2] % cells[1], cell % cells[2]};
        for (int k = 0; k < basis->count; k++) {
            Vec3 s;
            for (int axis = 0; axis < 3; axis++)
                s.at[axis] =
                    (index[axis] + 0.25 + fmod(basis->at[k][axis] + 0.5 * sublattice, 1)) / cells[axis];
            sites->at[sites->count++] = box_to_cartesian(box, s);
        }
    }
    return true;
}

/* By distance from the origin. Ties go by position, so that the order does not depend on qsort(). */
static int compare_distances(const void *first, const void *second) {
    const Vec3 *a = first, *b = second;
    double difference = vec_dot(*a, *a) - vec_dot(*b, *b);
    for (int axis = 0; axis < 3 && difference == 0; axis++) difference = a->at[axis] - b->at[axis];
    return (difference > 0) - (difference < 0);
}

static double ball_radius(double volume) {
    return cbrt(3 * volume / (4 * M_PI));
}

/* The sites nearest to the middle of a cube that is a little larger than the ball. */
static bool fill_ball(const Layout *layout, const Basis *basis, int sublattice, int wanted, Sites *sites,
                      Error *err) {
    double cell = cbrt(layout->droplet_volume * basis->count / wanted);
    int n = 2 * (int)ceil(ball_radius(layout->droplet_volume) / cell) + 2;
    Box cube = box_rectangular(n * cell, n * cell, n * cell);
    if (!fill(&cube, (int[]){n, n, n}, basis, sublattice, sites, err)) return false;
    FOR_EACH (Vec3, site, *sites) *site = vec_add_scaled(*site, -n * cell / 2, vec(1, 1, 1));
    qsort(sites->at, sites->count, sizeof(Vec3), compare_distances);
    sites->count = (size_t)wanted;
    return true;
}

static bool scatter(const Layout *layout, int wanted, gsl_rng *random, Sites *sites, Error *err) {
    if (!ARRAY_RESERVE(*sites, wanted, err)) return false;
    while (sites->count < (size_t)wanted) {
        Vec3 s;
        for (int axis = 0; axis < 3; axis++) s.at[axis] = gsl_rng_uniform(random);
        Vec3 centred = vec_sub(vec_scale(2, s), vec(1, 1, 1));
        if (layout->droplet_volume == 0)
            sites->at[sites->count++] = box_to_cartesian(&layout->box, s);
        else if (vec_length(centred) < 1)
            sites->at[sites->count++] = vec_scale(ball_radius(layout->droplet_volume), centred);
    }
    return true;
}

bool lattice_sites(const Layout *layout, int sublattice, int wanted, gsl_rng *random, Sites *sites,
                   Error *err) {
    const Basis *basis = &BASES[layout->lattice < LATTICE_ROCKSALT ? layout->lattice : LATTICE_FCC];
    sites->count = 0;
    if (layout->lattice == LATTICE_RANDOM) {
        if (!scatter(layout, wanted, random, sites, err)) return false;
    } else if (layout->droplet_volume > 0) {
        if (!fill_ball(layout, basis, sublattice, wanted, sites, err)) return false;
    } else {
        int cells[3];
        count_cells(&layout->box, DIVIDE_UP(wanted, basis->count), cells);
        return fill(&layout->box, cells, basis, sublattice, sites, err);
    }
    Vec3 middle = box_to_cartesian(&layout->box, vec(0.5, 0.5, 0.5));
    FOR_EACH (Vec3, site, *sites)
        if (layout->droplet_volume > 0) *site = vec_add(*site, middle);
    return true;
}
