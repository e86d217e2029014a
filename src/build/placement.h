/* Starting positions for a built system. */
#ifndef FROGLET_BUILD_PLACEMENT_H
#define FROGLET_BUILD_PLACEMENT_H

#include "build/lattice.h"
#include "model/state.h"
#include "model/topology.h"

/* Rock salt for a salt of single ions, random sites if a molecule is long, and otherwise fcc. */
Lattice placement_choose_lattice(const Topology *topology);

/* Deals the molecules out over the sites at random, each turned at random. On rock salt, charge decides the
 * sublattice, and neutral kinds take turns. Atoms may overlap, unless the result `is_crystal`: one kind of
 * atom on nearly every site of each sublattice. */
bool placement_fill(const Topology *topology, const Layout *layout, gsl_rng *random, State *state,
                    bool *is_crystal, Error *err);

#endif
