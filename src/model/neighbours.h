/* A plain cell list in double precision, for host code that needs the atoms near an atom. The engine's own
 * pair search does not use it. Cost and memory are linear in atoms, however empty the box. */
#ifndef FROGLET_MODEL_NEIGHBOURS_H
#define FROGLET_MODEL_NEIGHBOURS_H

#include "model/state.h"

typedef struct Neighbours Neighbours;

/* `separation` points from the j-atom's image to the i-atom. */
typedef void NeighbourVisitor(void *context, int i, int j, Vec3 separation);

/* `radius` is at most half of box_width(), so that only a pair's nearest image can be in range. */
bool neighbours_create(Neighbours **neighbours, const State *state, double radius, Error *err);

/* Visits every other atom within the radius of atom i. Threads may call this side by side. */
void neighbours_of(const Neighbours *neighbours, int i, NeighbourVisitor *visit, void *context);

/* Visits every pair within the radius once. */
void neighbours_pairs(const Neighbours *neighbours, NeighbourVisitor *visit, void *context);

void neighbours_free(Neighbours *neighbours);

#endif
