/* The pruned list holds each pair in range exactly once, and no excluded pair at all. */
#include "tests/kernels/engine.h"
#include "tests/support/test.h"

#include <string.h>

static Scene scene;
static unsigned char seen[SCENE_ATOMS][SCENE_ATOMS];

static Vec3 nearest_separation(int i, int j) {
    return state_separation(&scene.state, i, j);
}

static void count_pair(void *, const ListedPair *pair) {
    if (!pair->kept || vec_length(pair->separation) >= scene.method.lj.cutoff) return;
    assert_close(vec_length(vec_sub(pair->separation, nearest_separation(pair->i, pair->j))), 0, 1e-4);
    seen[MAX(pair->i, pair->j)][MIN(pair->i, pair->j)]++;
}

/* A pair less than `depth` inside the cut-off may be missing. */
static void assert_each_pair_once(Md *md, double depth) {
    Error err = {};
    memset(seen, 0, sizeof seen);
    assert_ok(md_visit_pairs(md, count_pair, nullptr, &err), &err);
    for (int i = 0; i < scene.system.atom_count; i++)
        for (int j = 0; j <= i; j++) {
            double r = vec_length(nearest_separation(i, j));
            int most = i != j && !system_excludes(&scene.system, i, j),
                least = most && r < scene.method.lj.cutoff - depth;
            assert_that(seen[i][j] >= least && seen[i][j] <= most,
                        "atoms %d and %d, %g apart, are listed %d times", i, j, r, seen[i][j]);
        }
}

/* With any skew that the engine accepts, and in every other trial barely wide enough. */
static Box random_box(int trial) {
    Vec3 edges = vec_add(vec(4, 4, 4), random_vector(2.5)), skew = random_vector(trial % 3 ? 0.5 : 0);
    Box box = {vec(edges.x, 0, 0), vec(skew.x * edges.x, edges.y, 0),
               vec(skew.y * edges.x, skew.z * edges.y, edges.z)};
    box = box_scaled(&box, (trial % 2 ? 1.80001 : test_random(1.9, 7)) / box_width(&box));
    Vec3 heights = box_heights(&box);
    return fmin(heights.x, fmin(heights.y, heights.z)) > 1.04 ? box : random_box(trial);
}

/* Atoms lie anywhere, in the whole box or in a clump, with so weak a potential that none is too close. */
START_TEST(random_boxes_and_exclusions) {
    static Evaluation result;
    test_seed(_i + 1);
    scene_begin(&scene, scene_method(COULOMB_NONE), random_box(_i), 0);
    for (int k = 0; k < SCENE_TYPES * SCENE_TYPES; k++) scene.system.lj[k] = (LjPair){1e-20, 1e-32};
    int count = (int)exp(test_random(1, log(1200)));
    for (int i = 0; i < count; i++) scene_add_atom(&scene, 0, 0, random_vector(_i % 5 ? 30 : 1));
    for (int k = 0; k < 3 * count; k++) {
        int i = (int)test_random(0, count), j = k % 3 ? (int)test_random(0, count) : 0;
        scene_exclude(&scene, i, j);
    }
    Md *md = engine_for(&scene);
    engine_evaluate(md, &scene, &result);
    assert_each_pair_once(md, 1e-5);
}

/* The buffers allow a rare miss just inside the cut-off, where it costs next to no energy. */
START_TEST(lists_stay_complete_as_they_age) {
    Method method = scene_method(COULOMB_NONE);
    method.pair_list.background = _i;
    scene_begin(&scene, method, box_dodecahedron(3), 0.33);
    scene_add_ions(&scene, 600);
    scene_heat(&scene, 300, 0);
    Md *md = engine_for(&scene);
    Error err = {};
    Samples samples = {};
    assert_ok(md_begin(md, &scene.state, &(Dynamics){.dt = 0.005}, &err), &err);
    for (int turn = 0; turn < 20; turn++) {
        assert_ok(md_advance(md, 13, &samples, &err), &err);
        assert_ok(md_read_state(md, &scene.state, &err), &err);
        assert_each_pair_once(md, 0.02);
    }
    ck_assert_int_gt(md_facts(md).searches, 1);
    free(samples.at);
}

void add_tests(TCase *tests) {
    tcase_add_unchecked_fixture(tests, nullptr, engine_close);
    tcase_add_loop_test(tests, random_boxes_and_exclusions, 0, 40);
    tcase_add_loop_test(tests, lists_stay_complete_as_they_age, 0, 2);
}
