/* The number density that an atom sees around it. For a droplet or a slab that is the liquid's, not the
 * box's, and it is what sizes the clusters and the buffers. */
#ifndef FROGLET_SEARCH_DENSITY_H
#define FROGLET_SEARCH_DENSITY_H

#include "search/fractions.h"

/* An estimate from a fixed sample of the atoms, never below the box's mean. */
double local_density(const uint4 *positions, int atom_count, const Box *box);

#endif
