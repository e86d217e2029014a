/* The bodies that the update moves, kind by kind and in the order of their slots. Lanes side by side then do
 * the same work, on atoms that lie close in memory. */
#ifndef FROGLET_SEARCH_BODIES_H
#define FROGLET_SEARCH_BODIES_H

#include "model/system.h"
#include "search/grid.h"

typedef struct {
    u8 *kind_led; /* for each atom; BODY_KINDS if another atom leads its body */
    BodyRanges ranges;
} Bodies;

bool bodies_create(Bodies *bodies, const System *system, Error *err);
void bodies_free(Bodies *bodies);

/* Writes the slot of each body's leader, and NO_ATOM in the gaps. The result is the same for any number of
 * threads. */
void bodies_list(const Bodies *bodies, const Grid *grid, int threads, u32 *leaders);

#endif
