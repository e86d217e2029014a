/* From a checked tree to the parts of an Input. Faults collect in the tree's Error. */
#ifndef FROGLET_INPUT_RESOLVE_H
#define FROGLET_INPUT_RESOLVE_H

#include "input/input.h"
#include "input/schema.h"
#include "model/topology.h"

/* system.c: the system and its starting positions. */
bool resolve_system(Tree *tree, Input *input);

/* The reduced form of a box, which tiles space in the same way. `place` is blamed for an absurd one. */
bool resolve_box(Box *box, Place place, Error *err);

/* built.c and molecule_types.c: the same for a system that is built. */
bool resolve_built_system(Tree *tree, Node *section, bool constrain_hydrogens, Input *input);
bool resolve_vector(Tree *tree, Node *list, Vec3 *vector);
bool resolve_topology(Tree *tree, Node *molecules, Topology *topology);

/* method.c. Without a system, which failed to load, it checks what it can. */
void resolve_method(Tree *tree, Input *input, bool has_system);

/* stages.c: `run` and `output`. */
void resolve_stages(Tree *tree, Input *input);

#endif
