/* The radial distribution function: g(r) is the number of pairs at distance r over what an ideal gas of the
 * same atoms in the same box would have. Pairs that the topology excludes (bonded neighbours) do not count.
 */
#ifndef FROGLET_ANALYSIS_RDF_H
#define FROGLET_ANALYSIS_RDF_H

#include "base/bytes.h"
#include "model/state.h"
#include "model/system.h"

/* Each atom type is a kind. Past this number, the rarest types share the last kind, "other". */
enum { RDF_MAX_KINDS = 16 };

typedef struct Rdf Rdf;

/* `steps`, the length of the stage, sets how often frames are taken. rdf_free() follows a failure too. */
bool rdf_create(Rdf **rdf, const System *system, const Box *box, int64_t steps, Error *err);
int64_t rdf_frame_after(const Rdf *rdf, int64_t step);
bool rdf_add_frame(Rdf *rdf, int64_t step, const State *state, Error *err);

/* The bins that any frame has reached, and the distance at the middle of one. */
int rdf_bin_count(const Rdf *rdf);
double rdf_distance(const Rdf *rdf, int bin);

int rdf_kind_count(const Rdf *rdf);
const char *rdf_kind_name(const Rdf *rdf, int kind);

double rdf_total(const Rdf *rdf, int bin);
double rdf_partial(const Rdf *rdf, int kind_a, int kind_b, int bin);

void rdf_save(const Rdf *rdf, Bytes *record);

/* Damage sets `record->failed`. */
bool rdf_restore(Rdf **result, const System *system, ByteReader *record, Error *err);
void rdf_free(Rdf *rdf);

#endif
