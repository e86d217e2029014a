/* Three-vectors in double precision. */
#ifndef FROGLET_BASE_VEC_H
#define FROGLET_BASE_VEC_H

#include <math.h>

typedef union {
    struct {
        double x, y, z;
    };
    double at[3];
} Vec3;

static inline Vec3 vec(double x, double y, double z) {
    return (Vec3){.at = {x, y, z}};
}

static inline Vec3 vec_add(Vec3 a, Vec3 b) {
    return vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vec3 vec_sub(Vec3 a, Vec3 b) {
    return vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vec3 vec_scale(double s, Vec3 a) {
    return vec(s * a.x, s * a.y, s * a.z);
}

/* a + s b */
static inline Vec3 vec_add_scaled(Vec3 a, double s, Vec3 b) {
    return vec_add(a, vec_scale(s, b));
}

static inline double vec_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec_cross(Vec3 a, Vec3 b) {
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double vec_length(Vec3 a) {
    return sqrt(vec_dot(a, a));
}

#endif
