/* The cluster pair search (Pall and Hess 2013), on the host's cores. Its cost is linear in atoms, and its
 * result depends on the positions and the request alone. */
#ifndef FROGLET_SEARCH_SEARCH_H
#define FROGLET_SEARCH_SEARCH_H

#include "model/system.h"
#include "search/fractions.h"

typedef struct Search Search;

typedef struct {
    Box box;
    double density; /* local_density() */
    double radius;
    double reach;     /* the cut-off, plus as far as an atom may move while the lists are in use */
    int lists_wanted; /* to fill the device; long lists are split to get about this many */
} SearchRequest;

typedef struct {
    SearchLayout layout;
    size_t words;   /* of the whole block */
    size_t entries; /* outer ones, spares included */
    int super_clusters, shifts;
} SearchResult;

/* No search of this many atoms needs more slots. */
size_t search_slot_bound(int atom_count);

/* The system and `has_lj`, one for each atom, must outlive the search. */
bool search_create(Search **result, const System *system, const bool *has_lj, int threads, Error *err);
void search_free(Search *search);

bool search_run(Search *search, const uint4 *positions, const SearchRequest *request, SearchResult *result,
                Error *err);

/* Writes the block that the device reads. */
void search_pack(const Search *search, const SearchResult *result, u32 *words);

#endif
