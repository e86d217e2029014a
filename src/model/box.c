#include "model/box.h"

#include <stddef.h>

Box box_rectangular(double x, double y, double z) {
    return (Box){vec(x, 0, 0), vec(0, y, 0), vec(0, 0, z)};
}

Box box_scaled(const Box *box, double factor) {
    return (Box){vec_scale(factor, box->a), vec_scale(factor, box->b), vec_scale(factor, box->c)};
}

double box_volume(const Box *box) {
    return box->a.x * box->b.y * box->c.z;
}

Vec3 box_reciprocal(const Box *box, int axis) {
    const Vec3 edges[] = {box->a, box->b, box->c};
    return vec_scale(1 / box_volume(box), vec_cross(edges[(axis + 1) % 3], edges[(axis + 2) % 3]));
}

Vec3 box_heights(const Box *box) {
    Vec3 heights;
    for (int axis = 0; axis < 3; axis++) heights.at[axis] = 1 / vec_length(box_reciprocal(box, axis));
    return heights;
}

double box_least_height(const Box *box) {
    Vec3 heights = box_heights(box);
    return fmin(heights.x, fmin(heights.y, heights.z));
}

const char *box_objection(const Box *box, double cutoff) {
    if (box_least_height(box) < LEAST_BOX_HEIGHT * cutoff)
        return "the box is too skewed for the cut-off; describe the same lattice by its shortest vectors, by "
               "subtracting whole edges from the second and the third";
    if (fmax(vec_length(box->a), fmax(vec_length(box->b), vec_length(box->c))) > 2000 * cutoff)
        return "an edge of the box is more than 2000 cut-offs long, which would make positions too coarse; "
               "use a smaller box";
    return nullptr;
}

/* Tries every image of `r` that could be shorter than `best`, layer by layer in z and then in y. */
static Vec3 shortest_image(const Box *box, Vec3 r, Vec3 best, bool skip_zero) {
    double reach = vec_length(best), shortest = vec_dot(best, best);
    for (long k = lround(ceil((-reach - r.z) / box->c.z)); r.z + (double)k * box->c.z <= reach; k++) {
        Vec3 layer = vec_add_scaled(r, (double)k, box->c);
        for (long j = lround(ceil((-reach - layer.y) / box->b.y)); layer.y + (double)j * box->b.y <= reach;
             j++) {
            Vec3 image = vec_add_scaled(layer, (double)j, box->b);
            image.x -= box->a.x * rint(image.x / box->a.x);
            if ((skip_zero && j == 0 && k == 0) || vec_dot(image, image) >= shortest) continue;
            best = image;
            shortest = vec_dot(image, image);
            reach = sqrt(shortest);
        }
    }
    return best;
}

double box_width(const Box *box) {
    Vec3 edge = vec_length(box->b) < box->a.x ? box->b : box->a;
    if (vec_length(box->c) < vec_length(edge)) edge = box->c;
    return vec_length(shortest_image(box, vec(0, 0, 0), edge, true));
}

Vec3 box_nearest_image(const Box *box, Vec3 r) {
    r = vec_add_scaled(r, -rint(r.z / box->c.z), box->c);
    r = vec_add_scaled(r, -rint(r.y / box->b.y), box->b);
    r = vec_add_scaled(r, -rint(r.x / box->a.x), box->a);

    double safe = 0.5 * fmin(box->a.x, fmin(box->b.y, box->c.z));
    return box_is_skewed(box) && vec_dot(r, r) > safe * safe ? shortest_image(box, r, r, false) : r;
}
