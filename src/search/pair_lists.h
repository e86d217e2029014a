/* The outer pair lists of a sorted grid. Of two clusters whose bounding boxes come within the radius, one
 * lists the other, so that each pair appears once. */
#ifndef FROGLET_SEARCH_PAIR_LISTS_H
#define FROGLET_SEARCH_PAIR_LISTS_H

#include "model/system.h"
#include "search/grid.h"

typedef struct {
    Box box;
    double radius;
    double reach; /* the cut-off, plus as far as an atom may move while the lists are in use */
    u32 longest;  /* a list with more entries is split */
} ListRules;

/* The lists of a run of super-clusters. Their offsets count from the start of these arrays. */
typedef struct {
    ARRAY_OF(PairList) lists;
    ARRAY_OF(u32) entries;
    ARRAY_OF(uint64_t) masks;
    u32 shifts; /* a bit for each of the 27 that brought a pair */
} PairLists;

/* One thread's working memory. */
typedef struct Lister Lister;

bool lister_create(Lister **result, const System *system, const Grid *grid, Error *err);
bool lister_run(Lister *lister, const ListRules *rules, u32 first_super, u32 end_super, PairLists *out,
                Error *err);
void lister_free(Lister *lister);
void pair_lists_free(PairLists *lists);

#endif
