/* From a topology, which describes each kind of molecule once, to a system, which lists every atom. */
#ifndef FROGLET_BUILD_ASSEMBLE_H
#define FROGLET_BUILD_ASSEMBLE_H

#include "model/state.h"
#include "model/topology.h"

enum { MAX_EXCLUSIONS = 500000000, MAX_EXCLUSIONS_OF_ATOM = 2000, MAX_TERMS = 100000000 };

/* A hydrogen is an atom whose name starts with H. Each molecule is one residue. The caller sets the units,
 * and frees the system after a failure too. */
bool system_assemble(System *system, const Topology *topology, bool constrain_hydrogens, Error *err);

/* Repeats the system along each edge of the box. Molecules must be whole. `place` is blamed for a failure. */
bool system_replicate(System *system, State *state, const int copies[3], Place place, Error *err);

#endif
