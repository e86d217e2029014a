/* The search on the host. That its lists hold each pair once is tested with the kernels. */
#include "search/search.h"
#include "search/density.h"
#include "tests/support/test.h"

#include <string.h>

enum { ATOMS = 6000 };
static const double DENSITY = 30;

static Error err;
static uint4 positions[ATOMS];
static bool has_lj[ATOMS];
static size_t exclusion_start[ATOMS + 1];
static int excluded[ATOMS];
static System system_of_pairs = {
    .atom_count = ATOMS, .exclusion_start = exclusion_start, .excluded = excluded};

/* A cube of fluid across the corner of a box that is `room` times as wide. Atoms exclude each other in twos.
 */
static Box scatter_atoms(double room) {
    double edge = cbrt(ATOMS / DENSITY);
    Box box = box_rectangular(room * edge, room * edge, room * edge);
    for (int i = 0; i < ATOMS; i++) {
        Vec3 place = vec(test_random(-0.5, 0.5), test_random(-0.5, 0.5), test_random(-0.5, 0.5));
        positions[i] = fractions_of(&box, vec_scale(edge, place), &(int4){0});
        has_lj[i] = i % 3 == 0;
        exclusion_start[i + 1] = i + 1;
        excluded[i] = i ^ 1;
    }
    return box;
}

static u32 *search_block(const Box *box, int threads, SearchResult *result) {
    Search *search = NULL;
    SearchRequest request = {*box, local_density(positions, ATOMS, box), 1.1, 1.3, 500};
    u32 *words = NULL;
    assert_ok(search_create(&search, &system_of_pairs, has_lj, threads, &err), &err);
    assert_ok(search_run(search, positions, &request, result, &err) && ALLOCATE(words, result->words, &err),
              &err);
    search_pack(search, result, words);
    search_free(search);
    return words;
}

START_TEST(threads_change_no_word) {
    Box box = scatter_atoms(1 + _i);
    SearchResult one, many;
    u32 *alone = search_block(&box, 1, &one), *together = search_block(&box, 3 + _i, &many);
    assert_that(one.words == many.words && memcmp(alone, together, one.words * sizeof *alone) == 0,
                "the blocks differ");
    free(alone);
    free(together);
}

START_TEST(every_atom_has_one_slot_and_those_with_lj_come_first) {
    Box box = scatter_atoms(1 + 3 * _i);
    SearchResult result;
    u32 *words = search_block(&box, 1, &result);
    const uint4 *anchors = (const uint4 *)words;
    ck_assert_uint_le(result.layout.slot_count, search_slot_bound(ATOMS));
    int atoms = 0;
    for (u32 slot = 0; slot < result.layout.slot_count; slot++) {
        u32 atom = anchors[slot].w, before = slot % CLUSTER ? anchors[slot - 1].w : 0;
        if (atom == NO_ATOM) continue;
        atoms++;
        assert_that(words[result.layout.slot_of_atom + atom] == slot, "atom %u is lost", atom);
        assert_that(before != NO_ATOM && has_lj[before] >= has_lj[atom], "slot %u is out of order", slot);
    }
    ck_assert_int_eq(atoms, ATOMS);
    free(words);
}

START_TEST(empty_space_does_not_lower_the_density_or_lengthen_the_lists) {
    SearchResult full, sparse;
    Box box = scatter_atoms(1);
    free(search_block(&box, 1, &full));
    box = scatter_atoms(_i);
    free(search_block(&box, 1, &sparse));
    assert_close(local_density(positions, ATOMS, &box) / DENSITY, 1, 0.5);
    ck_assert_uint_le(sparse.entries, 2 * full.entries);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, threads_change_no_word, 0, 3);
    tcase_add_loop_test(tests, every_atom_has_one_slot_and_those_with_lj_come_first, 0, 3);
    tcase_add_loop_test(tests, empty_space_does_not_lower_the_density_or_lengthen_the_lists, 2, 9);
}
