/* Sites for the centres of molecules. */
#ifndef FROGLET_BUILD_LATTICE_H
#define FROGLET_BUILD_LATTICE_H

#include "base/random.h"
#include "model/box.h"

typedef enum { LATTICE_FCC, LATTICE_BCC, LATTICE_SC, LATTICE_ROCKSALT, LATTICE_RANDOM } Lattice;

typedef struct {
    Lattice lattice;
    Box box;
    double droplet_volume; /* 0: fill the box */
} Layout;

typedef ARRAY_OF(Vec3) Sites;

/* Gives at least `wanted` sites, in cells as near to cubic as the box allows. Rock salt has two sets of
 * sites, `sublattice` 0 and 1; the other lattices have just the first. */
bool lattice_sites(const Layout *layout, int sublattice, int wanted, gsl_rng *random, Sites *sites,
                   Error *err);

#endif
