/* Lanes on a GPU, where each is a work-item. A team of LANES lanes shares one pair list, and a warp is one or
 * more teams that loop together. With PTX a warp is NVIDIA's and lanes talk through registers; on any other
 * GPU it is the work-group and they talk through local memory. Every vendor instruction is in this file or in
 * lanes_cpu.h, which gives the same names their meaning on a CPU. */
#if !CPU_LANES

#define VECTOR 1 /* lanes in one work-item */
#define ALIGN_STACK

/* An unrolled loop down a polynomial's terms. */
#define FOR_TERMS_BELOW(k, degree) UNROLL for (int k = degree - 1; k >= 0; k--)

/* One value for each lane. A comparison gives `ints`, to be used with & and ?: alone. */
typedef float real;
typedef int ints;
typedef uint uints;
#define as_real as_float
#define as_ints as_int
#define as_uints as_uint

/* Eight values, one with each of the team's first eight lanes. */
typedef float each;
typedef long each_sum;

/* clang-format off */
typedef struct { uint at[VECTOR]; } Slots;
typedef struct { uints x, y, z, w; } Quad;
typedef struct { real x, y, z; } Real3;
/* clang-format on */

/* ---- Arithmetic. */

#define to_real convert_float
#define to_fixed convert_int_rte
#define to_whole convert_int /* towards zero */
#define high_word(a, b) mul_hi(a, (uint)(b))
#define least fmin
#define most fmax
#define any_lane(flags) (flags) /* of this work-item */

#if PTX
/* NVIDIA's fma() keeps denormals, and so cannot absorb a neighbouring negation that does not. */
INLINE real fused(real a, real b, real c) {
    __asm__("fma.rn.ftz.f32 %0, %1, %2, %0;" : "+f"(c) : "f"(a), "f"(b));
    return c;
}

/* For data that is read once, and should not push the atoms out of the caches. */
INLINE uint load_once(const global uint *word) {
    uint value;
    __asm__ volatile("ld.global.cs.u32 %0, [%1];" : "=r"(value) : "l"(word));
    return value;
}

INLINE real inverse_sqrt(real x) {
    __asm__("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

INLINE real reciprocal(real x) {
    __asm__("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

/* `value` if the pair is within the cut-off and has its bit in the mask, else 0. Written out, because the
 * compiler's own version takes three instructions more. */
INLINE real if_interacting(real value, real r2, float cutoff2, uints mask, uint bit) {
    __asm__("{ .reg .pred p; .reg .b32 t; and.b32 t, %3, %4; setp.ne.u32 p, t, 0;"
            "setp.lt.and.f32 p, %1, %2, p; selp.f32 %0, %0, 0f00000000, p; }"
            : "+f"(value)
            : "f"(r2), "f"(cutoff2), "r"(mask), "r"(bit));
    return value;
}
#else
#define if_interacting(value, r2, cutoff2, mask, bit) ((r2) < (cutoff2) && (mask) & (bit) ? (value) : 0)
#define fused fma
#define load_once(word) (*(word))
#define inverse_sqrt rsqrt
#define reciprocal(x) (1.0f / (x))
#endif

/* ---- Who is who. */

#define group_item() ((uint)get_local_id(0))
#define group_size() ((uint)get_local_size(0))
#define warp_size() (PTX ? 32u : group_size())
#define warp_lane() (PTX ? group_item() % 32 : group_item())
#define team_lane() (group_item() % LANES)
#define team_in_warp() (warp_lane() / LANES)
#define teams_in_warp() (warp_size() / LANES)

/* Where there are few, warps are dealt to the work-groups in turn, so that they reach every compute unit. */
#define grid_item()                                                                                          \
    (group_size() < RESIDENT_GROUP                                                                           \
         ? (uint)get_global_id(0)                                                                            \
         : (group_item() / warp_size() * (uint)get_num_groups(0) + (uint)get_group_id(0)) * warp_size() +    \
               warp_lane())

#define LISTS_A_TURN teams_in_warp() /* what a warp claims at a time */
#define LISTED_A_TURN warp_size()
#define SLOTS_AN_ITEM 1u    /* in a row, in the update */
#define TILE_ROW_ITEMS 4    /* that share a row of a mesh tile */
#define I_AT_A_TIME CLUSTER /* whose positions and sums fit the registers */
#define IN_PASSES 0         /* see partners_work_ahead() */
#define PRUNE_DEPTH 4       /* loads that the prune has in flight */

#define lane_numbers() team_lane() /* within the team */
#define element_numbers() 0u       /* within the work-item */
#define element(vector, index) (vector)

/* ---- Memory. */

#define read_ahead(words, count) /* other warps fill the wait */
#define local_load(pointer) (*(pointer))
#define local_store(pointer, value) (*(pointer) = (value))

/* These move an element for each lane of the work-item, and write at most `count`, which is positive. */
#define floats_store(floats, count, values) (*(floats) = (values))
#define pairs_store(pairs, count, x, y) (*(pairs) = (float2)(x, y))

/* Clears what it reads. */
INLINE uints words_take(global int *words, int count) {
    uints values = *words;
    *words = 0;
    return values;
}

INLINE void pairs_split(const global float2 *pairs, local float *x, local float *y) {
    *x = pairs->x;
    *y = pairs->y;
}

#define load_bytes(bytes) ((uint) * (bytes)) /* one for each lane of the work-item */

/* The slots of consecutive clusters, one for each lane. `clusters` points to this work-item's. */
INLINE uints cluster_slots(const global uint *clusters, bool listed, Slots *slots) {
    return slots->at[0] = (listed ? *clusters : 0) * CLUSTER + team_lane() % CLUSTER;
}

/* For arrays of uint4, int4 or float4. */
INLINE Quad gather(const global void *array, Slots slots) {
    uint4 row = ((const global uint4 *)array)[slots.at[0]];
    return (Quad){row.x, row.y, row.z, row.w};
}

INLINE void scatter(global void *array, Slots slots, Quad values) {
    ((global uint4 *)array)[slots.at[0]] = (uint4)(values.x, values.y, values.z, values.w);
}

INLINE void gather_two(const global float2 *array, Slots slots, real *x, real *y) {
    float2 both = array[slots.at[0]];
    *x = both.x;
    *y = both.y;
}

#define look_up(table, index, length) ((void)(length), (table)[index])

/* A lane's entry of an inner list. Past the end it is one that no atom interacts with. */
typedef uint Entries;
#define entries_load(inner, k, count) ((k) < (count) ? load_once((inner) + (k)) : 0)
#define entries_bits(entries) (entries)
#define entries_slots(entries) ((Slots){{(entries) >> 8}})

/* ---- Working together. Every lane of a warp must reach these calls. */

#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define group_max atomic_max /* of a word in local memory */

#if PTX
INLINE uint warp_read(const Context *c, uint value, uint lane) {
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(lane));
    return value;
}

INLINE uint warp_swap(const Context *c, uint value, uint distance) {
    __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(distance));
    return value;
}

INLINE uint warp_vote(bool condition) {
    uint votes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                     : "=r"(votes)
                     : "r"((uint)condition));
    return votes;
}

#define warp_any(c, condition) (LANES == 32 ? (condition) : warp_vote(condition) != 0)
#define team_vote(c, condition) (warp_vote(condition) >> (team_in_warp() * LANES) & (~0u >> (32 - LANES)))
#define warp_fence() __asm__ volatile("bar.warp.sync -1;" ::: "memory")
#define add_long(sum, value) __asm__ volatile("red.global.add.u64 [%0], %1;" ::"l"(sum), "l"(value))
#define add_int(sum, value) __asm__ volatile("red.global.add.s32 [%0], %1;" ::"l"(sum), "r"(value))

/* For work-groups that wait for each other: what was written before the add is seen after the read. */
INLINE void publish_add(volatile global uint *word) {
    __asm__ volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(word) : "memory");
}

INLINE uint published(volatile global uint *word) {
    uint value;
    __asm__ volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
    return value;
}
#else
INLINE uint warp_read(const Context *c, uint value, uint lane) {
    c->exchange[group_item()] = value;
    group_barrier();
    value = c->exchange[lane];
    group_barrier();
    return value;
}

#define warp_swap(c, value, distance) warp_read(c, value, group_item() ^ (distance))

INLINE uint merge_bits(const Context *c, uint word, uint bits) {
    c->exchange[group_item()] = 0;
    group_barrier();
    if (bits) atomic_or(c->exchange + word, bits);
    group_barrier();
    bits = c->exchange[word];
    group_barrier();
    return bits;
}

#define warp_any(c, condition) merge_bits(c, 0, condition)
#define team_vote(c, condition) merge_bits(c, team_in_warp(), (uint)(condition) << team_lane())
#define warp_fence() barrier(CLK_GLOBAL_MEM_FENCE)
#define add_long add_in_global_halves
#define add_int atomic_add
#endif

/* The counter's next number, for the whole warp. */
INLINE uint warp_claim(const Context *c, volatile global uint *from) {
    return warp_read(c, warp_lane() == 0 ? atomic_inc(from) : 0, 0);
}

/* Appends the values to keep, in the order of the lanes, and returns the new count. */
INLINE uint team_append(const Context *c, global uint *list, uint count, uints values, ints keep) {
    uint votes = team_vote(c, keep);
    if (keep) list[count + popcount(votes & ((1u << team_lane()) - 1))] = values;
    return count + popcount(votes);
}

/* Makes an appended list ready for entries_load(). */
#define team_close(list, count, filler) warp_fence()

/* Sums each of eight values over the team, using them up. Every exchange halves the values that a lane holds,
 * so that it takes 7 exchanges rather than 24. */
INLINE each team_sum_each(const Context *c, real *v) {
    UNROLL for (uint held = CLUSTER / 2; held > 0; held /= 2) {
        bool upper = team_lane() & held;
        UNROLL for (uint k = 0; k < CLUSTER / 2; k++) {
            if (k >= held) continue;
            real low = v[k], high = v[k + held];
            v[k] = (upper ? high : low) + as_float(warp_swap(c, as_uint(upper ? low : high), held));
        }
    }
    UNROLL for (uint distance = CLUSTER; distance < LANES; distance *= 2) {
        v[0] += as_float(warp_swap(c, as_uint(v[0]), distance));
    }
    return v[0];
}

#define each_to_real(value) (value)
#define each_to_sum convert_long_rte

/* Every work-item of the group must reach this. Thousands of teams would queue for the same eight sums, so
 * each work-group adds up its own first. */
INLINE void sums_add(const Context *c, global long *sums, each_sum value) {
    uint item = group_item();
    if (item < CLUSTER) c->subtotals[item] = 0;
    group_barrier();
    if (team_lane() < CLUSTER && value) add_in_local_halves(c->subtotals + team_lane(), value);
    group_barrier();
    if (item < CLUSTER && c->subtotals[item]) add_long(sums + item, c->subtotals[item]);
}

/* ---- Forces, already scaled to fixed point: all x, then all y, then all z, so that a team's atomics fall in
 * few cache lines. With PTX, x and y share one 64-bit atomic, in which a negative x borrows one from y. That
 * gains up to 7% on an H200. */

INLINE global int *force_word(const Context *c, uint slot, int axis) {
    return c->forces + (PTX && axis < 2 ? 2 * slot + axis : axis * c->p.slot_capacity + slot);
}

INLINE void force_add(const Context *c, uint slot, float3 f) {
    int x = to_fixed(f.x), y = to_fixed(f.y);
    if (PTX) {
        add_long((global long *)force_word(c, slot, 0), as_long((int2)(x, y + (x >> 31))));
    } else {
        add_int(force_word(c, slot, 0), x);
        add_int(force_word(c, slot, 1), y);
    }
    add_int(force_word(c, slot, 2), to_fixed(f.z));
}

INLINE Real3 forces_read(const Context *c, Slots slots) {
    int x = *force_word(c, slots.at[0], 0), y = *force_word(c, slots.at[0], 1);
    return (Real3){x, PTX ? y - (x >> 31) : y, *force_word(c, slots.at[0], 2)};
}

INLINE void force_clear(const Context *c, uint slot) {
    UNROLL for (int axis = 0; axis < 3; axis++) * force_word(c, slot, axis) = 0;
}

INLINE void forces_add(const Context *c, Slots slots, Real3 f) {
    force_add(c, slots.at[0], (float3)(f.x, f.y, f.z));
}

/* `f` is each_to_real() of three team sums. */
INLINE void forces_add_to_cluster(const Context *c, uint cluster, Real3 f) {
    if (team_lane() < CLUSTER) force_add(c, cluster * CLUSTER + team_lane(), (float3)(f.x, f.y, f.z));
}

INLINE void forces_clear(const Context *c, Slots slots) {
    force_clear(c, slots.at[0]);
}

/* ---- The mesh. A row is the MESH_ORDER points of a spline along x, in local memory. */

#define EACH_ELEMENT(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)

INLINE void row_add(local int *row, int8 values) {
#define ADD_ELEMENT(k)                                                                                       \
    if (k < MESH_ORDER) atomic_add(row + k, values.s##k);
    EACH_ELEMENT(ADD_ELEMENT)
}

INLINE float8 row_load(const local float *row) {
    float8 values = 0;
#define LOAD_ELEMENT(k)                                                                                      \
    if (k < MESH_ORDER) values.s##k = row[k];
    EACH_ELEMENT(LOAD_ELEMENT)
    return values;
}

/* Each lane's row, times its own MESH_ORDER weights. */
INLINE real rows_dot(const float8 *rows, const real *weights) {
    real sum = 0;
#define DOT_ELEMENT(k)                                                                                       \
    if (k < MESH_ORDER) sum += rows->s##k * weights[k];
    EACH_ELEMENT(DOT_ELEMENT)
    return sum;
}

#endif
