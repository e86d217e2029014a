/* Searches by timing for faster settings that are as accurate as the input's. */
#ifndef FROGLET_LAB_TUNE_H
#define FROGLET_LAB_TUNE_H

#include "lab/lab.h"

typedef struct {
    char change[64]; /* from the best settings before it */
    Method method;
    double seconds_per_step;
    double outer_buffer, inner_buffer;
    int lifetime;
    bool adopted;
} Candidate;

typedef struct {
    ARRAY_OF(Candidate) candidates; /* the first is the input as given */
    size_t best;
    double speedup; /* of the best over the first, timed again after the search */
} Tuning;

/* `tuning` starts from zero; release it with free(tuning->candidates.at). */
bool tune_search(const Lab *lab, Tuning *tuning, Error *err);

/* Appends the keys in which `best` differs from `given`, as YAML. */
void tune_yaml(const Method *given, const Method *best, Bytes *yaml);

#endif
