#include "search/search.h"

#include "search/bodies.h"
#include "search/pair_lists.h"

#include <omp.h>
#include <string.h>

enum { MOST_SHARES = 256, MOST_THREADS = 64, SHORTEST_LIST = 8, LONGEST_LIST = 2048 };

/* The super-clusters are cut into shares that threads claim, and that are packed in order. */
typedef struct {
    PairLists lists;
    size_t first_list, first_entry, first_mask;
    char apart[64]; /* keeps two threads out of one cache line */
} Share;

struct Search {
    const System *system;
    Grid grid;
    Bodies bodies;
    int threads;
    Lister *listers[MOST_THREADS];
    int share_count;
    Share shares[MOST_SHARES];
};

size_t search_slot_bound(int atom_count) {
    return grid_slot_bound(atom_count);
}

bool search_create(Search **result, const System *system, const bool *has_lj, int threads, Error *err) {
    if (!ALLOCATE(*result, 1, err)) return false;
    Search *search = *result;
    search->system = system;
    search->threads = MIN(threads, MOST_THREADS);
    return grid_create(&search->grid, system->atom_count, has_lj, err) &&
           bodies_create(&search->bodies, system, err);
}

void search_free(Search *search) {
    if (!search) return;
    grid_free(&search->grid);
    bodies_free(&search->bodies);
    for (int k = 0; k < MOST_THREADS; k++) lister_free(search->listers[k]);
    for (int k = 0; k < MOST_SHARES; k++) pair_lists_free(&search->shares[k].lists);
    free(search);
}

/* From the entries to expect: half of the clusters whose box is within the radius of a cluster's own. */
static u32 longest_list(const Grid *grid, const SearchRequest *request) {
    double boxes = 1.65 * cbrt(CLUSTER / request->density), r = request->radius;
    double volume = boxes * boxes * (boxes + 6 * r) + M_PI * r * r * (3 * boxes + 4 * r / 3);
    double clusters = (double)grid->slot_count / CLUSTER;
    double entries = clusters * fmin(volume * request->density / CLUSTER, clusters) / 2;
    return (u32)fmax(SHORTEST_LIST, fmin(entries / request->lists_wanted, LONGEST_LIST));
}

static bool build_lists(Search *search, const ListRules *rules, int threads, Error *err) {
    for (int k = 0; k < threads; k++)
        if (!search->listers[k] && !lister_create(&search->listers[k], search->system, &search->grid, err))
            return false;

    size_t supers = search->grid.super_count;
    int shares = search->share_count = (int)MIN(DIVIDE_UP(supers, 2), MOST_SHARES), failures = 0;
#pragma omp parallel num_threads(threads) reduction(+ : failures)
    {
        Error own = {};
#pragma omp for schedule(dynamic) nowait
        for (int k = 0; k < shares; k++)
            failures += !lister_run(search->listers[omp_get_thread_num()], rules, supers * k / shares,
                                    supers * (k + 1) / shares, &search->shares[k].lists, &own);
    }
    return !failures || fail_with(err, STATUS_DEVICE,
                                  "out of memory for the pair lists; use fewer atoms or a shorter cut-off");
}

static bool has_constraints(const Search *search) {
    return search->bodies.ranges.first[BODY_ATOM] > 0;
}

static bool lay_out(Search *search, SearchResult *result, Error *err) {
    size_t lists = 0, entries = 0, masks = 0;
    u32 shifts = 0;
    for (int k = 0; k < search->share_count; k++) {
        Share *share = &search->shares[k];
        share->first_list = lists;
        share->first_entry = entries;
        share->first_mask = masks;
        lists += share->lists.lists.count;
        entries += share->lists.entries.count;
        masks += share->lists.masks.count;
        shifts |= share->lists.shifts;
    }
    const Grid *grid = &search->grid;
    size_t slot_of_atom = grid->slot_count * (sizeof(uint4) / sizeof(u32));
    BodyRanges bodies = search->bodies.ranges;
    size_t leaders = slot_of_atom + grid->atom_count;
    size_t first_list = ROUND_UP(leaders + (has_constraints(search) ? bodies.end[BODY_ATOM] : 0), 8);
    if (!has_constraints(search)) bodies.end[BODY_ATOM] = grid->slot_count;
    size_t first_entry = first_list + lists * (sizeof(PairList) / sizeof(u32));
    size_t first_mask = first_entry + entries, words = first_mask + 2 * (masks + 4); /* 4: read, not used */
    if (words > UINT32_MAX)
        return fail_with(err, STATUS_DEVICE,
                         "the pair lists would pass 16 GB; use fewer atoms or a shorter cut-off");
    *result = (SearchResult){
        {grid->slot_count, lists, slot_of_atom, first_list, first_entry, first_mask, leaders, bodies},
        words,
        entries,
        (int)grid->super_count,
        __builtin_popcount(shifts)};
    return true;
}

bool search_run(Search *search, const uint4 *positions, const SearchRequest *request, SearchResult *result,
                Error *err) {
    int threads = search->threads;
    if (!grid_sort(&search->grid, positions, &request->box, request->density, threads, err)) return false;

    /* Bounding boxes are floats, counted from the box's corner. */
    const Box *box = &request->box;
    double rounding = 1e-6 * (vec_length(box->a) + vec_length(box->b) + vec_length(box->c));
    ListRules rules = {*box, request->radius + rounding, request->reach,
                       longest_list(&search->grid, request)};
    return build_lists(search, &rules, threads, err) && lay_out(search, result, err);
}

/* Copies part `k` of `parts`. */
static void copy_part(void *to, const void *from, size_t bytes, int k, int parts) {
    size_t first = bytes * k / parts, end = bytes * (k + 1) / parts;
    if (end > first) memcpy((char *)to + first, (const char *)from + first, end - first);
}

void search_pack(const Search *search, const SearchResult *result, u32 *words) {
    const SearchLayout *layout = &result->layout;
    const Grid *grid = &search->grid;
    if (has_constraints(search)) bodies_list(&search->bodies, grid, search->threads, words + layout->leaders);
#pragma omp parallel for num_threads(search->threads) schedule(static)
    for (int k = 0; k < search->share_count; k++) {
        const Share *share = &search->shares[k];
        const PairLists *from = &share->lists;
        copy_part(words, grid->anchors, grid->slot_count * sizeof(uint4), k, search->share_count);
        copy_part(words + layout->slot_of_atom, grid->slot_of_atom, grid->atom_count * sizeof(u32), k,
                  search->share_count);
        copy_part(words + layout->entries + share->first_entry, from->entries.at,
                  from->entries.count * sizeof(u32), 0, 1);
        copy_part(words + layout->masks + 2 * share->first_mask, from->masks.at,
                  from->masks.count * sizeof(uint64_t), 0, 1);

        PairList *to = (PairList *)(words + layout->lists) + share->first_list;
        FOR_EACH (const PairList, list, from->lists) {
            *to = *list;
            to->first += share->first_entry;
            to->first_mask += share->first_mask;
            to++;
        }
    }
}
