/* The periodic box, against a plain search over images in random triclinic boxes. */
#include "model/box.h"
#include "tests/support/test.h"

enum { BOXES = 200, REACH = 7 };

static Vec3 random_vec(double low, double high) {
    Vec3 v;
    for (int axis = 0; axis < 3; axis++) v.at[axis] = test_random(low, high);
    return v;
}

static Box random_box() {
    Vec3 edges = random_vec(2, 4), tilts = random_vec(-2, 2);
    return (Box){vec(edges.x, 0, 0), vec(tilts.x, edges.y, 0), vec(tilts.y, tilts.z, edges.z)};
}

/* The least length among the images of `r`, leaving out a length of zero. */
static double least_length(const Box *box, Vec3 r) {
    double least = INFINITY;
    for (int i = -REACH; i <= REACH; i++)
        for (int j = -REACH; j <= REACH; j++)
            for (int k = -REACH; k <= REACH; k++) {
                double length = vec_length(vec_add(r, box_to_cartesian(box, vec(i, j, k))));
                if (length > 0) least = fmin(least, length);
            }
    return least;
}

START_TEST(the_nearest_image_is_an_image_and_the_shortest) {
    for (int trial = 0; trial < BOXES; trial++) {
        Box box = random_box();
        Vec3 r = box_to_cartesian(&box, random_vec(-2, 2)), nearest = box_nearest_image(&box, r);
        assert_close(vec_length(nearest), least_length(&box, r), 1e-12);
        Vec3 shift = box_to_fractions(&box, vec_sub(nearest, r));
        for (int axis = 0; axis < 3; axis++) assert_close(shift.at[axis], rint(shift.at[axis]), 1e-12);
    }
}
END_TEST

START_TEST(the_width_is_the_shortest_lattice_vector) {
    for (int trial = 0; trial < BOXES; trial++) {
        Box box = random_box();
        assert_close(box_width(&box), least_length(&box, vec(0, 0, 0)), 1e-12);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_nearest_image_is_an_image_and_the_shortest);
    tcase_add_test(tests, the_width_is_the_shortest_lattice_vector);
}
