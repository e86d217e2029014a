/* A slab through the system around one i-cluster, with what the lists make of each atom in it. */
#ifndef FROGLET_LAB_SLICE_H
#define FROGLET_LAB_SLICE_H

#include "md/md.h"

/* In rising order of interest. */
typedef enum {
    ROLE_UNLISTED,
    ROLE_MIRRORED, /* its own cluster's list holds the pair */
    ROLE_PRUNED,
    ROLE_BUFFER, /* kept by the prune, but outside the cut-off of every atom of the cluster */
    ROLE_INTERACTING,
    ROLE_MEMBER,
    ROLE_COUNT
} Role;

typedef struct {
    int atom;
    Vec3 position; /* of this image of it, from the middle of the bounding box */
    Role role;
} SliceAtom;

typedef struct {
    Vec3 half_box; /* the cluster's bounding box, whose height is the slab's */
    double cutoff, inner_radius, outer_radius;
    double reach; /* of the slab along x and y */
    ARRAY_OF(SliceAtom) atoms;
} Slice;

/* Takes the cluster nearest to the middle of the box, at the engine's present step. `slice` starts from zero;
 * release it with free(slice->atoms.at). It has no atoms if the lists are empty. */
bool slice_take(Slice *slice, Md *md, const System *system, double cutoff, Error *err);

/* Appends an SVG figure, for a page. */
void slice_html(const Slice *slice, const char *length_unit, Bytes *html);

#endif
