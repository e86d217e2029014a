/* Random numbers. What a seed gives must never change: stored runs go on from it. */
#ifndef FROGLET_BASE_RANDOM_H
#define FROGLET_BASE_RANDOM_H

#include "base/memory.h"
#include "base/vec.h"

#include <gsl/gsl_randist.h>
#include <stdint.h>

/* GSL's Mersenne twister, in memory of our own: gsl_rng_alloc() would abort the program if it ran out. The
 * low 32 bits of the seed count. */
static inline bool random_create(gsl_rng *random, uint64_t seed, Error *err) {
    *random = (gsl_rng){.type = gsl_rng_mt19937, .state = memory_allocate(1, gsl_rng_mt19937->size, err)};
    if (random->state) gsl_rng_set(random, (uint32_t)seed);
    return random->state != nullptr;
}

static inline void random_free(gsl_rng *random) {
    free(random->state);
}

static inline Vec3 random_direction(gsl_rng *random) {
    Vec3 direction;
    gsl_ran_dir_3d(random, &direction.x, &direction.y, &direction.z);
    return direction;
}

/* SplitMix64 (Steele, Lea and Flood 2014). Its whole state is a counter, and neighbouring counters give
 * unrelated bits. */
static inline uint64_t random_bits(uint64_t *counter) {
    uint64_t z = *counter += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

#endif
