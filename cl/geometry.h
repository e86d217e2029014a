/* Vectors for each lane, and the way between box fractions and lengths. */

/* clang-format off */
INLINE Real3 add(Real3 a, Real3 b) { return (Real3){a.x + b.x, a.y + b.y, a.z + b.z}; }
INLINE Real3 subtract(Real3 a, Real3 b) { return (Real3){a.x - b.x, a.y - b.y, a.z - b.z}; }
INLINE Real3 times(real s, Real3 a) { return (Real3){s * a.x, s * a.y, s * a.z}; }
INLINE real inner_product(Real3 a, Real3 b) { return fused(a.z, b.z, fused(a.y, b.y, a.x * b.x)); }
INLINE Real3 all_lanes(float3 a) { return (Real3){a.x, a.y, a.z}; }
INLINE Real3 as_real3(Quad q) { return (Real3){as_real(q.x), as_real(q.y), as_real(q.z)}; }
INLINE Real3 choose(ints is_a, Real3 a, Real3 b) { return (Real3){is_a ? a.x : b.x, is_a ? a.y : b.y, is_a ? a.z : b.z}; }
/* clang-format on */

/* Runs the statement that follows for every `stride`-th `k` below `count`, shared among all work-items. */
#define FOR_SHARED_OUT(k, count, stride)                                                                     \
    for (uint first = grid_item() * SLOTS_AN_ITEM; first < (count);                                          \
         first += (uint)get_global_size(0) * SLOTS_AN_ITEM)                                                  \
        for (uint k = first; k < min(first + SLOTS_AN_ITEM, count); k += (stride))

/* Consecutive slots, one for each lane of the work-item. Lanes past the end repeat the last. */
INLINE Slots slots_from(uint first, uint end) {
    Slots slots;
    UNROLL for (uint l = 0; l < VECTOR; l++) slots.at[l] = l == 0 ? first : min(first + l, end - 1);
    return slots;
}

INLINE Slots slots_at(ints indices) {
    Slots slots;
    UNROLL for (uint l = 0; l < VECTOR; l++) slots.at[l] = element(indices, l);
    return slots;
}

/* A vector of no length then has no direction either, rather than an infinite one. */
INLINE real inverse_sqrt_or_zero(real x) {
    return x >= FLT_MIN ? inverse_sqrt(x) : (real)0;
}

/* a + s b */
INLINE Real3 add_times(Real3 a, real s, Real3 b) {
    return (Real3){fused(s, b.x, a.x), fused(s, b.y, a.y), fused(s, b.z, a.z)};
}

INLINE Real3 cross_product(Real3 a, Real3 b) {
    return (Real3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* The present box, over the `span` of integers that stands for an edge. */
INLINE Edges edges_over(const Context *c, float span) {
    float s = c->box_scale * (1.0f / span);
    Edges box = c->p.box;
    return (Edges){s * box.ax, s * box.bx, s * box.by, s * box.cx, s * box.cy, s * box.cz};
}

/* The inverse matrix: its ax, bx and cx turn a length into a fraction of a; by and cy, of b; cz, of c. */
INLINE Edges edges_inverse(Edges e) {
    float x = 1.0f / e.ax, y = 1.0f / e.by, z = 1.0f / e.cz;
    return (Edges){x, -e.bx * x * y, y, (e.bx * e.cy * y - e.cx) * x * z, -e.cy * y * z, z};
}

/* The matrix times (u, v, w), as a list of three. */
#define APPLY_EDGES(e, u, v, w)                                                                              \
    TRICLINIC ? fused(w, (e).cx, fused(v, (e).bx, (u) * (e).ax)) : (u) * (e).ax,                             \
        TRICLINIC ? fused(w, (e).cy, (v) * (e).by) : (v) * (e).by, (w) * (e).cz

INLINE Real3 to_lengths(Edges e, uints x, uints y, uints z) {
    real u = to_real(as_ints(x)), v = to_real(as_ints(y)), w = to_real(as_ints(z));
    return (Real3){APPLY_EDGES(e, u, v, w)};
}

INLINE float3 to_length(Edges e, uint3 fractions) {
    float u = (int)fractions.x, v = (int)fractions.y, w = (int)fractions.z;
    return (float3)(APPLY_EDGES(e, u, v, w));
}

/* Four times a difference wraps around with the integers, to within half an edge. */
#define WRAP 4u
#define WRAPPED_SPAN 0x1p32f

INLINE Real3 short_separations(const Context *c, Quad a, Quad b) {
    return to_lengths(edges_over(c, WRAPPED_SPAN), (a.x - b.x) * WRAP, (a.y - b.y) * WRAP,
                      (a.z - b.z) * WRAP);
}

/* From the nearest image of b to a, however far apart they are. */
INLINE Real3 separations(const Context *c, Quad a, Quad b) {
    Real3 r = short_separations(c, a, b), nearest = r;
    if (TRICLINIC && any_lane(inner_product(r, r) > c->p.near_image2 * c->box_scale * c->box_scale)) {
        _Pragma("unroll 1") for (uint n = 0; n < 27; n++) {
            Real3 image =
                add(r, all_lanes(to_length(edges_over(c, 1), (uint3)(n % 3, n / 3 % 3, n / 9) - 1)));
            nearest = choose(inner_product(image, image) < inner_product(nearest, nearest), image, nearest);
        }
    }
    return nearest;
}
