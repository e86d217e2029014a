#include "search/bodies.h"

#include <string.h>

enum { WIDEST_WARP = 32, MOST_PARTS = 64 };

bool bodies_create(Bodies *bodies, const System *system, Error *err) {
    if (!ALLOCATE(bodies->kind_led, system->atom_count, err)) return false;
    u8 *led = memset(bodies->kind_led, BODY_ATOM, system->atom_count);
    FOR_EACH (const Water, water, system->waters) {
        led[water->oxygen] = BODY_WATER;
        led[water->oxygen + 1] = led[water->oxygen + 2] = BODY_KINDS;
    }
    FOR_EACH (const Star, star, system->stars) {
        led[star->centre] = BODY_STAR;
        for (int k = 0; k < star->count; k++) led[star->ends[k]] = BODY_KINDS;
    }

    u32 counts[BODY_KINDS + 1] = {}, next = 0;
    for (int i = 0; i < system->atom_count; i++) counts[led[i]]++;
    for (int kind = 0; kind < BODY_KINDS; kind++) {
        bodies->ranges.first[kind] = ROUND_UP(next, WIDEST_WARP);
        bodies->ranges.end[kind] = next = bodies->ranges.first[kind] + counts[kind];
    }
    return true;
}

void bodies_free(Bodies *bodies) {
    free(bodies->kind_led);
}

/* For each kind, a count of bodies or a place in the list. */
typedef struct {
    u32 at[BODY_KINDS + 1];
} Places;

/* Goes through one part of the slots, and returns the places after it. Without `leaders` it only counts. */
static Places list_part(const Bodies *bodies, const Grid *grid, size_t part, int parts, Places next,
                        u32 *leaders) {
    u32 end = grid->slot_count * (part + 1) / parts, unused;
    for (u32 slot = grid->slot_count * part / parts; slot < end; slot++) {
        u32 atom = grid->anchors[slot].w, kind = atom == NO_ATOM ? BODY_KINDS : bodies->kind_led[atom];
        u32 place = next.at[kind]++;
        *(leaders && kind < BODY_KINDS ? leaders + place : &unused) = slot;
    }
    return next;
}

void bodies_list(const Bodies *bodies, const Grid *grid, int threads, u32 *leaders) {
    const BodyRanges *ranges = &bodies->ranges;
    int parts = MIN(threads, MOST_PARTS);
    Places counts[MOST_PARTS];
#pragma omp parallel num_threads(threads)
    {
#pragma omp for schedule(static)
        for (int part = 0; part < parts - 1; part++)
            counts[part] = list_part(bodies, grid, part, parts, (Places){}, nullptr);
#pragma omp for schedule(static) nowait
        for (int part = 0; part < parts; part++) {
            Places start = {};
            for (int kind = 0; kind < BODY_KINDS; kind++) {
                start.at[kind] = ranges->first[kind];
                for (int before = 0; before < part; before++) start.at[kind] += counts[before].at[kind];
            }
            list_part(bodies, grid, part, parts, start, leaders);
        }
    }
    for (int kind = 1; kind < BODY_KINDS; kind++)
        for (u32 gap = ranges->end[kind - 1]; gap < ranges->first[kind]; gap++) leaders[gap] = NO_ATOM;
}
