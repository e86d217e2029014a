/* The periodic box. Its edges form a lower triangle: a lies along x, and b in the xy plane. */
#ifndef FROGLET_MODEL_BOX_H
#define FROGLET_MODEL_BOX_H

#include "base/vec.h"

typedef struct {
    Vec3 a, b, c;
} Box;

static inline Vec3 box_to_cartesian(const Box *box, Vec3 s) {
    return vec(s.x * box->a.x + s.y * box->b.x + s.z * box->c.x, s.y * box->b.y + s.z * box->c.y,
               s.z * box->c.z);
}

/* The multiples of a, b and c that make up `r`. */
static inline Vec3 box_to_fractions(const Box *box, Vec3 r) {
    double z = r.z / box->c.z, y = (r.y - z * box->c.y) / box->b.y;
    return vec((r.x - y * box->b.x - z * box->c.x) / box->a.x, y, z);
}

static inline bool box_is_skewed(const Box *box) {
    return box->b.x != 0 || box->c.x != 0 || box->c.y != 0;
}

Box box_rectangular(double x, double y, double z);
Box box_scaled(const Box *box, double factor);
double box_volume(const Box *box);

/* The reciprocal vector of an edge: its dot product with a position is that position's fraction. */
Vec3 box_reciprocal(const Box *box, int axis);

/* The distances between opposite faces. */
Vec3 box_heights(const Box *box);

double box_least_height(const Box *box);

/* The pair lists know only the 27 nearest images, which takes faces this many cut-offs apart. */
constexpr double LEAST_BOX_HEIGHT = 1.15;

/* Why a box that is wide enough still cannot be used with this cut-off, and what to do; or nullptr if it can.
 */
const char *box_objection(const Box *box, double cutoff);

/* The distance from a point to its nearest periodic image, which must be at least twice the cut-off. */
double box_width(const Box *box);

/* The shortest of all periodic images of the separation `r`. */
Vec3 box_nearest_image(const Box *box, Vec3 r);

#endif
