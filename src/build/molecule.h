/* One molecule as a system of its own: exclusions written out, and constraints grouped into stars. */
#ifndef FROGLET_BUILD_MOLECULE_H
#define FROGLET_BUILD_MOLECULE_H

#include "model/topology.h"

/* Atoms keep the topology's type numbers, and the system gets no table of types. */
bool molecule_write_out(System *system, const MoleculeType *molecule, bool constrain_hydrogens, Error *err);

#endif
