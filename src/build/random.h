/* GSL's Mersenne twister, in memory of our own: gsl_rng_alloc() would abort the program if it ran out. */
#ifndef FROGLET_BUILD_RANDOM_H
#define FROGLET_BUILD_RANDOM_H

#include "base/memory.h"

#include <gsl/gsl_rng.h>
#include <stdint.h>

/* The low 32 bits of the seed count. */
static inline bool random_create(gsl_rng *random, uint64_t seed, Error *err) {
    *random = (gsl_rng){.type = gsl_rng_mt19937, .state = memory_allocate(1, gsl_rng_mt19937->size, err)};
    if (random->state) gsl_rng_set(random, (uint32_t)seed);
    return random->state != NULL;
}

static inline void random_free(gsl_rng *random) {
    free(random->state);
}

#endif
