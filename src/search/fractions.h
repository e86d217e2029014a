/* Between the host's lengths and the device's box fractions. */
#ifndef FROGLET_SEARCH_FRACTIONS_H
#define FROGLET_SEARCH_FRACTIONS_H

#include "cl/shared.h"
#include "model/box.h"

static inline Edges edges_of(const Box *box, double scale) {
    Box s = box_scaled(box, scale);
    return (Edges){(float)s.a.x, (float)s.b.x, (float)s.b.y, (float)s.c.x, (float)s.c.y, (float)s.c.z};
}

/* The fractions of the image inside the box, and the whole edges that lead from there to `position`. */
static inline uint4 fractions_of(const Box *box, Vec3 position, int4 *image) {
    Vec3 s = box_to_fractions(box, position);
    int64_t x = llrint(s.x * BOX_SPAN), y = llrint(s.y * BOX_SPAN), z = llrint(s.z * BOX_SPAN);
    *image = (int4){(int)(x >> BOX_BITS), (int)(y >> BOX_BITS), (int)(z >> BOX_BITS), 0};
    return (uint4){x & (BOX_SPAN - 1), y & (BOX_SPAN - 1), z & (BOX_SPAN - 1), 0};
}

/* Fractions are signed: between searches an atom may leave the box on either side. */
static inline Vec3 position_of(const Box *box, uint4 fractions, int4 image) {
    Vec3 s = vec((int32_t)fractions.x, (int32_t)fractions.y, (int32_t)fractions.z);
    return box_to_cartesian(box, vec_add_scaled(vec(image.x, image.y, image.z), 1.0 / BOX_SPAN, s));
}

#endif
