/* The search on the host. That its lists hold each pair once is tested with the kernels. */
#include "search/search.h"
#include "search/density.h"
#include "tests/support/test.h"

#include <string.h>

enum { ATOMS = 6000 };
constexpr double DENSITY = 30;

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
        positions[i] = fractions_of(&box, vec_scale(edge, place), &(int4){});
        has_lj[i] = i % 3 == 0;
        exclusion_start[i + 1] = i + 1;
        excluded[i] = i ^ 1;
    }
    return box;
}

static u32 *search_block(const System *system, const Box *box, int threads, SearchResult *result) {
    Search *search = nullptr;
    SearchRequest request = {*box, local_density(positions, ATOMS, box), 1.1, 1.3, 500};
    u32 *words = nullptr;
    assert_ok(search_create(&search, system, has_lj, threads, &err), &err);
    assert_ok(search_run(search, positions, &request, result, &err) && ALLOCATE(words, result->words, &err),
              &err);
    search_pack(search, result, words);
    search_free(search);
    return words;
}

/* The same atoms as stars, waters and free atoms in a random order. Notes the kind of body that each leads.
 */
static System system_of_bodies(u8 *kind_led) {
    static Water waters[ATOMS];
    static Star stars[ATOMS];
    System system = system_of_pairs;
    system.waters.at = waters;
    system.stars.at = stars;
    memset(kind_led, BODY_KINDS, ATOMS);
    for (int i = 0; i < ATOMS;) {
        kind_led[i] = i + 3 > ATOMS ? BODY_ATOM : (int)test_random(0, BODY_KINDS);
        if (kind_led[i] == BODY_WATER) waters[system.waters.count++] = (Water){.oxygen = i};
        if (kind_led[i] == BODY_STAR)
            stars[system.stars.count++] = (Star){.centre = i, .count = 2, .ends = {i + 1, i + 2}};
        i += kind_led[i] == BODY_ATOM ? 1 : 3;
    }
    return system;
}

START_TEST(threads_change_no_word) {
    Box box = scatter_atoms(1 + _i);
    System system = _i % 2 ? system_of_bodies((u8[ATOMS]){}) : system_of_pairs;
    SearchResult one, many;
    u32 *alone = search_block(&system, &box, 1, &one), *together = search_block(&system, &box, 3 + _i, &many);
    assert_that(one.words == many.words && memcmp(alone, together, one.words * sizeof *alone) == 0,
                "the blocks differ");
    free(alone);
    free(together);
}

START_TEST(every_atom_has_one_slot_and_those_with_lj_come_first) {
    Box box = scatter_atoms(1 + 3 * _i);
    SearchResult result;
    u32 *words = search_block(&system_of_pairs, &box, 1, &result);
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

START_TEST(each_body_is_listed_once_among_its_kind_in_the_order_of_slots) {
    test_seed(_i);
    Box box = scatter_atoms(1);
    u8 kind_led[ATOMS];
    System system = system_of_bodies(kind_led);
    SearchResult result;
    u32 *words = search_block(&system, &box, _i, &result), body = 0;
    const uint4 *anchors = (const uint4 *)words;
    const u32 *leaders = words + result.layout.leaders;
    for (int kind = 0; kind < BODY_KINDS; kind++) {
        for (; body < result.layout.bodies.first[kind]; body++)
            assert_that(leaders[body] == NO_ATOM, "the gap at body %u is not empty", body);
        for (u32 slot = 0; slot < result.layout.slot_count; slot++) {
            if (anchors[slot].w == NO_ATOM || kind_led[anchors[slot].w] != kind) continue;
            assert_that(leaders[body] == slot, "body %u is not led from slot %u", body, slot);
            body++;
        }
        ck_assert_uint_eq(body, result.layout.bodies.end[kind]);
    }
    free(words);
}

/* Were each pair listed by its earlier cluster, the first quarter would have several times the last's work.
 */
START_TEST(the_first_and_last_clusters_list_as_many_neighbours) {
    test_seed(_i);
    Box box = scatter_atoms(1);
    SearchResult result;
    u32 *words = search_block(&system_of_pairs, &box, 1, &result);
    const PairList *lists = (const PairList *)(words + result.layout.lists);
    double neighbours[4] = {};
    for (u32 k = 0; k < result.layout.list_count; k++)
        neighbours[4 * CLUSTER * lists[k].cluster / result.layout.slot_count] += lists[k].count;
    assert_close(neighbours[0] / neighbours[3], 1, 0.25);
    free(words);
}

START_TEST(empty_space_does_not_lower_the_density_or_lengthen_the_lists) {
    SearchResult full, sparse;
    Box box = scatter_atoms(1);
    free(search_block(&system_of_pairs, &box, 1, &full));
    box = scatter_atoms(_i);
    free(search_block(&system_of_pairs, &box, 1, &sparse));
    assert_close(local_density(positions, ATOMS, &box) / DENSITY, 1, 0.5);
    ck_assert_uint_le(sparse.entries, 2 * full.entries);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, threads_change_no_word, 0, 4);
    tcase_add_loop_test(tests, every_atom_has_one_slot_and_those_with_lj_come_first, 0, 3);
    tcase_add_loop_test(tests, each_body_is_listed_once_among_its_kind_in_the_order_of_slots, 1, 5);
    tcase_add_loop_test(tests, the_first_and_last_clusters_list_as_many_neighbours, 1, 4);
    tcase_add_loop_test(tests, empty_space_does_not_lower_the_density_or_lengthen_the_lists, 2, 9);
}
