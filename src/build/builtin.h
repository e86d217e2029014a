/* The atoms and molecules that need no description in an input. */
#ifndef FROGLET_BUILD_BUILTIN_H
#define FROGLET_BUILD_BUILTIN_H

#include "model/topology.h"

/* One atom, or rigid three-site water. */
typedef struct {
    const char *name, *residue;
    ParticleType atom, hydrogen;
    double oh, angle; /* water's shape, in nm and degrees */
    bool reduced;     /* may be used with reduced units */
} Builtin;

extern const Builtin BUILTINS[];
extern const size_t BUILTIN_COUNT;

/* Makes a molecule of three atoms rigid, and gives it its shape. */
bool builtin_shape_water(const Builtin *builtin, MoleculeType *molecule, Error *err);

#endif
