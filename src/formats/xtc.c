/* A frame is big-endian 32-bit words: 1995, atoms, step, time, the box by rows, and atoms again. Up to nine
 * atoms follow as floats. More are rounded to integers and compressed: the precision, the lowest and the
 * highest coordinates, the bits in a short step, a count of bytes, and a stream of groups padded to a word.
 *
 * A group is one atom in full, then a bit that says whether the count of short steps differs from the last
 * group's, that count if so, and the steps. If there are any, the group's first two atoms change places, so
 * that a water goes hydrogen, oxygen, hydrogen. The format lets a group change the size of a short step; this
 * writer takes the best size for the frame and keeps it. */
#include "formats/xtc.h"

#include "base/memory.h"
#include "formats/frame.h"

#include <byteswap.h>
#include <endian.h>
#include <string.h>

enum {
    MAGIC = 1995,
    PRECISION = 1000,
    MOST_UNCOMPRESSED = 9,
    MOST_STEPS = 8,
    WIDEST_PACKED = 0xffffff, /* the coordinates of a wider frame are written one by one */
    FEWEST_STEP_BITS = 9,
    WIDEST_STEP = 8192,
    MOST_BYTES_PER_ATOM = 13,
};

/* The range of each component of a short step, from FEWEST_STEP_BITS up: about 2^(bits/3). Readers share
 * these very numbers, the irregular 5060 included. */
static const int32_t step_ranges[] = {8,    10,   12,   16,   20,   25,   32,   40,   50,         64,  80,
                                      101,  128,  161,  203,  256,  322,  406,  512,  645,        812, 1024,
                                      1290, 1625, 2048, 2580, 3250, 4096, 5060, 6501, WIDEST_STEP};

/* Unrolled, so that a Point stays in registers. */
#define FOR_AXES(axis) _Pragma("GCC unroll 3") for (int axis = 0; axis < 3; axis++)

typedef struct {
    int32_t at[3];
} Point;

/* Three numbers, each below its range, written as one number in mixed radix. */
typedef struct {
    uint32_t ranges[3];
    int bits;
} Packing;

typedef struct {
    unsigned char *at;
    size_t count;
    uint64_t pending; /* its lowest `pending_bits` are yet to be stored */
    int pending_bits;
} BitStream;

static void put_word(Bytes *out, uint32_t word) {
    word = htobe32(word);
    bytes_append(out, &word, sizeof word);
}

static void put_float(Bytes *out, double value) {
    float single = (float)value;
    uint32_t word = 0;
    memcpy(&word, &single, sizeof word);
    put_word(out, word);
}

static void put_vector(Bytes *out, Vec3 r) {
    FOR_AXES (axis) put_float(out, r.at[axis]);
}

/* Takes 1 to 56 bits, the highest first. The eight bytes that it stores end in zeros, or are overwritten. */
static void put_bits(BitStream *stream, uint64_t value, int bits) {
    stream->pending = stream->pending << bits | value;
    stream->pending_bits += bits;
    uint64_t bytes = htobe64(stream->pending << (64 - stream->pending_bits));
    memcpy(stream->at + stream->count, &bytes, sizeof bytes);
    stream->count += stream->pending_bits / 8;
    stream->pending_bits %= 8;
}

static int bit_length(__uint128_t number) {
    int bits = 0;
    for (; number; number >>= 1) bits++;
    return bits;
}

/* The lowest byte goes first. */
static inline void put_packed(BitStream *stream, const Packing *packing, Point digits) {
    __uint128_t number = 0;
    FOR_AXES (axis) number = number * packing->ranges[axis] + (uint32_t)digits.at[axis];
    int left = packing->bits;
    for (; left > 32; left -= 32, number >>= 32) put_bits(stream, bswap_32((uint32_t)number), 32);
    int whole = (left - 1) / 8 * 8;
    uint64_t rest = (uint64_t)number, reversed = (uint64_t)bswap_32((uint32_t)rest) >> (32 - whole);
    put_bits(stream, reversed << (left - whole) | rest >> whole, left);
}

static void put_in_full(BitStream *stream, const Packing *full, Point point) {
    if ((full->ranges[0] | full->ranges[1] | full->ranges[2]) <= WIDEST_PACKED) {
        put_packed(stream, full, point);
        return;
    }
    FOR_AXES (axis) put_bits(stream, point.at[axis], bit_length(full->ranges[axis]));
}

static inline void put_step(BitStream *stream, const Packing *step, Point from, Point to) {
    FOR_AXES (axis) to.at[axis] += (int32_t)step->ranges[axis] / 2 - from.at[axis];
    put_packed(stream, step, to);
}

static inline int32_t largest_difference(Point a, Point b) {
    return MAX(abs(a.at[0] - b.at[0]), MAX(abs(a.at[1] - b.at[1]), abs(a.at[2] - b.at[2])));
}

static bool is_short(int32_t difference, uint32_t range) {
    return difference < (int32_t)range / 2;
}

/* Wider steps reach more atoms, and save fewer bits on each. */
static Packing choose_step(const Point *points, int count, int full_bits) {
    int with_gap[WIDEST_STEP / 2 + 1] = {};
    for (int i = 2; i < count; i++) {
        int32_t gap =
            MIN(largest_difference(points[i], points[i - 1]), largest_difference(points[i], points[i - 2]));
        with_gap[MIN(gap, WIDEST_STEP / 2)]++;
    }
    int best = 0;
    int64_t reached = 0, most_saved = 0;
    for (int size = 0, gap = 0; size < (int)COUNT_OF(step_ranges); size++) {
        while (is_short(gap, step_ranges[size])) reached += with_gap[gap++];
        int64_t saved = reached * (full_bits - FEWEST_STEP_BITS - size);
        if (saved <= most_saved) continue;
        most_saved = saved;
        best = size;
    }
    return (Packing){{step_ranges[best], step_ranges[best], step_ranges[best]}, FEWEST_STEP_BITS + best};
}

/* A group's atoms go in the order 1, 0, 2, 3, ... */
static int in_order(int place) {
    return place < 2 ? 1 - place : place;
}

static int count_steps(const Point *group, int atoms_left, const Packing *step) {
    int steps = 0;
    while (steps < MIN(MOST_STEPS, atoms_left - 1) &&
           is_short(largest_difference(group[in_order(steps)], group[in_order(steps + 1)]), step->ranges[0]))
        steps++;
    return steps;
}

static void put_groups(BitStream *stream, const Point *points, int count, const Packing *full,
                       const Packing *step) {
    for (int first = 0, last_steps = -1; first < count; first += last_steps + 1) {
        const Point *group = points + first;
        int steps = count_steps(group, count - first, step);
        put_in_full(stream, full, group[steps ? 1 : 0]);
        put_bits(stream, steps != last_steps, 1);
        if (steps != last_steps) put_bits(stream, 3 * steps + 1, 5); /* + 1: the steps keep their size */
        for (int s = 0; s < steps; s++) put_step(stream, step, group[in_order(s)], group[in_order(s + 1)]);
        last_steps = steps;
    }
    stream->count += stream->pending_bits > 0;
}

/* Fills `points` with the rounded positions, counted from the lowest on each axis. */
static Packing round_positions(const State *state, Point *points, Point *lowest) {
    Point low = {{INT32_MAX, INT32_MAX, INT32_MAX}};
    for (int i = 0; i < state->atom_count; i++)
        FOR_AXES (axis) {
            points[i].at[axis] = (int32_t)lrint(PRECISION * state->positions[i].at[axis]);
            low.at[axis] = MIN(low.at[axis], points[i].at[axis]);
        }
    Packing full = {};
    for (int i = 0; i < state->atom_count; i++)
        FOR_AXES (axis) {
            points[i].at[axis] -= low.at[axis];
            full.ranges[axis] = MAX(full.ranges[axis], (uint32_t)points[i].at[axis] + 1);
        }
    full.bits = bit_length((__uint128_t)full.ranges[0] * full.ranges[1] * full.ranges[2]);
    *lowest = low;
    return full;
}

static void put_compressed(Bytes *out, const State *state, Point *points, BitStream *stream) {
    Point lowest;
    Packing full = round_positions(state, points, &lowest);
    Packing step = choose_step(points, state->atom_count, full.bits);
    put_groups(stream, points, state->atom_count, &full, &step);

    put_float(out, PRECISION);
    FOR_AXES (axis) put_word(out, lowest.at[axis]);
    FOR_AXES (axis) put_word(out, lowest.at[axis] + full.ranges[axis] - 1);
    put_word(out, step.bits);
    put_word(out, stream->count);
    bytes_append(out, stream->at, ROUND_UP(stream->count, 4));
}

static void put_header(Bytes *out, const State *state, int64_t step, double time) {
    put_word(out, MAGIC);
    put_word(out, state->atom_count);
    put_word(out, step & INT32_MAX);
    put_float(out, time);
    put_vector(out, state->box.a);
    put_vector(out, state->box.b);
    put_vector(out, state->box.c);
    put_word(out, state->atom_count);
}

bool xtc_append_frame(Bytes *out, const State *state, int64_t step, double time, Error *err) {
    size_t count = state->atom_count;
    Point *points = nullptr;
    BitStream stream = {};
    bool ok = frame_check(state, err) && ALLOCATE(points, count, err) &&
              ALLOCATE(stream.at, MOST_BYTES_PER_ATOM * count + 8, err);
    if (ok) {
        put_header(out, state, step, time);
        if (count > MOST_UNCOMPRESSED)
            put_compressed(out, state, points, &stream);
        else
            for (size_t i = 0; i < count; i++) put_vector(out, state->positions[i]);
    }
    free(points);
    free(stream.at);
    return ok && bytes_ok(out, err);
}
