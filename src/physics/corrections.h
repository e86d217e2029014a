/* The energies that do not depend on where the atoms are: self terms, the background that neutralises a net
 * charge, and the dispersion correction. At volume V each is fixed + per_volume / V. */
#ifndef FROGLET_PHYSICS_CORRECTIONS_H
#define FROGLET_PHYSICS_CORRECTIONS_H

#include "model/energies.h"
#include "physics/mesh_plan.h"

typedef struct {
    double fixed[ENERGY_TERM_COUNT], per_volume[ENERGY_TERM_COUNT];
    double virial_per_volume; /* of each diagonal element */
} Corrections;

bool corrections_compute(Corrections *corrections, const System *system, const Method *method,
                         const MeshPlan *plan, Error *err);
void corrections_add(const Corrections *corrections, double volume, Energies *energies);

#endif
