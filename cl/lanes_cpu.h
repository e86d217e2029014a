/* Lanes on a CPU. A work-group is one work-item, and its lanes are the elements of a vector of 8 or 16. Each
 * thread adds to a copy of the forces and of the mesh that is its own, so that nothing needs an atomic.
 *
 * lanes_gpu.h has the same names and says what each means. */
#if CPU_LANES

#define VECTOR LANES
#define PASTE_(a, b, c) a##b##c
#define PASTE(a, b, c) PASTE_(a, b, c)
#define WIDE(name) PASTE(name, VECTOR, )

/* Without one such variable LLVM leaves the stack unaligned, and spilled vectors straddle cache lines. */
#define ALIGN_STACK volatile int aligner __attribute__((aligned(64))) = 0

/* The bounds are literal because PoCL unrolls before it inlines, when `degree` is not yet known. */
#define FOR_TERMS_BELOW(k, degree) UNROLL for (int k = FIT_TERMS - 2; k >= 0; k--) if (k < degree)

typedef WIDE(float) real;
typedef WIDE(int) ints;
typedef WIDE(uint) uints;
typedef float8 each;
typedef long8 each_sum;
#define as_real WIDE(as_float)
#define as_ints WIDE(as_int)
#define as_uints WIDE(as_uint)

/* clang-format off */
typedef struct { uint at[VECTOR]; } Slots;
typedef struct { uints x, y, z, w; } Quad;
typedef struct { real x, y, z; } Real3;
/* clang-format on */

/* ---- Arithmetic. Operators and the compiler's built-ins, because PoCL's library splits wide vectors. */

#define fused(a, b, c) ((a) * (b) + (c))
#define to_real(value) __builtin_convertvector(value, real)
#define to_whole(value) __builtin_convertvector(value, ints)
#define high_word(a, b)                                                                                      \
    __builtin_convertvector(__builtin_convertvector(a, WIDE(ulong)) * (uint)(b) >> 32, uints)
#define least(a, b) ((a) < (b) ? (a) : (b))
#define most(a, b) ((a) > (b) ? (a) : (b))

#if VECTOR == 16 && defined __AVX512DQ__
#define AVX512 1
#define OPAQUE(vector) __asm__("" : "+v"(vector))
#define rough_inverse_sqrt(x) __builtin_ia32_rsqrt14ps512_mask(x, (real)0, 0xffff)
#define to_fixed(x) __builtin_ia32_cvtps2dq512_mask(x, (ints)0, 0xffff, 4)
#define lane_bits(flags) __builtin_ia32_cvtd2mask512(flags)
#define any_lane(flags) (lane_bits(flags) != 0)
#define permute(row, index) __builtin_ia32_permvarsf512(row, as_ints(index))
#elif VECTOR == 8 && defined __AVX2__
#define AVX2 1
#define OPAQUE(vector) __asm__("" : "+x"(vector))
#define rough_inverse_sqrt(x) __builtin_ia32_rsqrtps256(x)
#define to_fixed(x) __builtin_ia32_cvtps2dq256(x)
#define lane_bits(flags) __builtin_ia32_movmskps256(as_real(flags))
#define any_lane(flags) (lane_bits(flags) != 0)
#define permute(row, index) __builtin_ia32_permvarsf256(row, as_ints(index))
#else
#define OPAQUE(vector)
#define rough_inverse_sqrt(x) rsqrt(x)
#define to_fixed(x) PASTE(convert_int, VECTOR, _rte)(x)
#define any_lane(flags) any(flags)
#define permute(row, index) shuffle(row, index)
#endif

INLINE real inverse_sqrt(real x) {
    real y = rough_inverse_sqrt(x);
    return (-0.5f * y) * fused(x * y, y, -3.0f);
}

INLINE real reciprocal(real x) {
#ifdef AVX512
    real y = __builtin_ia32_rcp14ps512_mask(x, (real)0, 0xffff);
    return y * fused(-x, y, 2.0f);
#else
    return 1 / x; /* the divider is otherwise idle, and keeps up with eight lanes */
#endif
}

INLINE real if_interacting(real value, real r2, float cutoff2, uints mask, uint bit) {
    return ((r2 < cutoff2) & ((mask & bit) != 0)) ? value : (real)0;
}

/* ---- Who is who. */

#define team_lane() 0u
#define team_in_warp() 0u
#define teams_in_warp() 1u
#define warp_lane() 0u
#define warp_size() 1u
#define group_item() 0u
#define group_size() 1u
#define grid_item() ((uint)get_group_id(0))
#define LISTS_A_TURN 16u
#define LISTED_A_TURN 512u
#define SLOTS_AN_ITEM CPU_SLOTS_AN_ITEM
#define TILE_ROW_ITEMS 1
#define PRUNE_DEPTH 1
#define IN_PASSES (VECTOR == 8)
#define I_AT_A_TIME (VECTOR / 8 * 2)

#if VECTOR == 16
#define lane_numbers() ((uints)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#else
#define lane_numbers() ((uints)(0, 1, 2, 3, 4, 5, 6, 7))
#endif
#define element_numbers() lane_numbers()
#define element(vector, index) ((vector)[index])

/* ---- Memory. */

typedef real loose_real __attribute__((aligned(4)));
typedef uints loose_uints __attribute__((aligned(4)));
typedef WIDE(uchar) loose_bytes __attribute__((aligned(1)));
typedef int8 loose_int8 __attribute__((aligned(4)));
typedef float8 loose_float8 __attribute__((aligned(4)));

/* Asks for words that will soon be read. They need not exist. */
INLINE void read_ahead(const global void *words, uint count) {
    for (uint k = 0; k < count; k += 16) __builtin_prefetch((const global uint *)words + k, 0, 2);
}

#define local_load(pointer) (*(const local loose_real *)(pointer))
#define local_store(pointer, value) (*(local loose_real *)(pointer) = (value))

/* What lies past `count` may be another thread's: it can be read and ignored, but not written. */
INLINE void floats_store(global float *floats, int count, real values) {
    if (count >= VECTOR)
        *(global loose_real *)floats = values;
    else
        for (int l = 0; l < count; l++) floats[l] = values[l];
}

INLINE uints words_take(global int *words, int count) {
    uints values = *(const global loose_uints *)words;
    floats_store((global float *)words, count, 0);
    return values;
}

INLINE void pairs_store(global float2 *pairs, int count, real x, real y) {
    real low, high;
    low.even = x.lo, high.even = x.hi;
    low.odd = y.lo, high.odd = y.hi;
    floats_store((global float *)pairs, 2 * count, low);
    floats_store((global float *)pairs + VECTOR, 2 * count - VECTOR, high);
}

INLINE void pairs_split(const global float2 *pairs, local float *x, local float *y) {
    real low = ((const global loose_real *)pairs)[0], high = ((const global loose_real *)pairs)[1];
    local_store(x, (real)(low.even, high.even));
    local_store(y, (real)(low.odd, high.odd));
}

INLINE uints cluster_slots(const global uint *clusters, bool listed, Slots *slots) {
    UNROLL for (int l = 0; l < VECTOR; l++) slots->at[l] = clusters[l / CLUSTER] * CLUSTER + l % CLUSTER;
#if VECTOR == 16
    return (uints)((uint8)clusters[0], (uint8)clusters[1]) * CLUSTER + lane_numbers() % CLUSTER;
#else
    return clusters[0] * CLUSTER + lane_numbers();
#endif
}

INLINE uints load_bytes(const global uchar *bytes) {
    return __builtin_convertvector(*(const global loose_bytes *)bytes, uints);
}

#if VECTOR == 16
#define PICK(a, b, p, q, r, s)                                                                               \
    __builtin_shufflevector(a, b, p, q, r, s, p + 4, q + 4, r + 4, s + 4, p + 8, q + 8, r + 8, s + 8,        \
                            p + 12, q + 12, r + 12, s + 12)
#define QUARTETS(row, k) ((uints)(row[k], row[k + 4], row[k + 8], row[k + 12]))
#else
#define PICK(a, b, p, q, r, s) __builtin_shufflevector(a, b, p, q, r, s, p + 4, q + 4, r + 4, s + 4)
#define QUARTETS(row, k) ((uints)(row[k], row[k + 4]))
#endif

/* Transposes each block of four by four. */
INLINE Quad transpose(Quad in) {
    uints a = PICK(in.x, in.y, 0, VECTOR, 1, VECTOR + 1), b = PICK(in.x, in.y, 2, VECTOR + 2, 3, VECTOR + 3);
    uints c = PICK(in.z, in.w, 0, VECTOR, 1, VECTOR + 1), d = PICK(in.z, in.w, 2, VECTOR + 2, 3, VECTOR + 3);
    return (Quad){PICK(a, c, 0, 1, VECTOR, VECTOR + 1), PICK(a, c, 2, 3, VECTOR + 2, VECTOR + 3),
                  PICK(b, d, 0, 1, VECTOR, VECTOR + 1), PICK(b, d, 2, 3, VECTOR + 2, VECTOR + 3)};
}

INLINE Quad from_rows(const uint4 *rows) {
    return transpose((Quad){QUARTETS(rows, 0), QUARTETS(rows, 1), QUARTETS(rows, 2), QUARTETS(rows, 3)});
}

/* The compiler would merge these shuffles with those of row_of(), into three times as many. */
INLINE Quad to_rows(Quad values) {
    Quad turned = transpose(values);
    OPAQUE(turned.x);
    OPAQUE(turned.y);
    OPAQUE(turned.z);
    OPAQUE(turned.w);
    return turned;
}

INLINE uint4 row_of(const Quad *turned, int lane) {
    uints v = lane % 4 == 0 ? turned->x : lane % 4 == 1 ? turned->y : lane % 4 == 2 ? turned->z : turned->w;
    int k = lane / 4 * 4;
    return (uint4)(v[k], v[k + 1], v[k + 2], v[k + 3]);
}

INLINE Quad gather(const global void *array, Slots slots) {
    uint4 rows[VECTOR];
    UNROLL for (int l = 0; l < VECTOR; l++) rows[l] = ((const global uint4 *)array)[slots.at[l]];
    return from_rows(rows);
}

INLINE void scatter(global void *array, Slots slots, Quad values) {
    Quad turned = to_rows(values);
    UNROLL for (int l = 0; l < VECTOR; l++)((global uint4 *)array)[slots.at[l]] = row_of(&turned, l);
}

INLINE void gather_two(const global float2 *array, Slots slots, real *x, real *y) {
    uint4 rows[VECTOR];
    UNROLL for (int l = 0; l < VECTOR; l++) rows[l] = (uint4)(as_uint2(array[slots.at[l]]), 0, 0);
    Quad both = from_rows(rows);
    *x = as_real(both.x);
    *y = as_real(both.y);
}

INLINE real look_up(const global float *table, uints index, int length) {
    if (length <= VECTOR) return permute(*(const global loose_real *)table, index);
    real values;
    UNROLL for (int l = 0; l < VECTOR; l++) values[l] = table[index[l]];
    return values;
}

/* Entries stay in memory, from where each index is one load; `volatile` keeps the compiler from taking them
 * out of a vector instead, which is slower. The prune fills the last vector up. */
typedef const global uint *Entries;
#define entries_bits(entries) (*(const global loose_uints *)(entries))

INLINE Slots entries_slots(Entries entries) {
    Slots slots;
    UNROLL for (int l = 0; l < VECTOR; l++) slots.at[l] = ((const volatile global uint *)entries)[l] >> 8;
    return slots;
}

/* ---- Working together. */

#define group_barrier()
#define warp_any(c, condition) (condition)
#define warp_claim(c, from) atomic_inc(from)

INLINE void group_max(local int *shared, ints values) {
    UNROLL for (int l = 0; l < VECTOR; l++) *shared = most(*shared, values[l]);
}

/* For each set of eight flags, the numbers of those that are up: four bits each, with the lowest first. */
#define KEPT_1(higher) higher, (higher) << 4
#define KEPT_2(higher) KEPT_1(higher), KEPT_1((higher) << 4 | 1)
#define KEPT_3(higher) KEPT_2(higher), KEPT_2((higher) << 4 | 2)
#define KEPT_4(higher) KEPT_3(higher), KEPT_3((higher) << 4 | 3)
#define KEPT_5(higher) KEPT_4(higher), KEPT_4((higher) << 4 | 4)
#define KEPT_6(higher) KEPT_5(higher), KEPT_5((higher) << 4 | 5)
#define KEPT_7(higher) KEPT_6(higher), KEPT_6((higher) << 4 | 6)
constant uint KEPT_LANES[256] = {KEPT_7(0u), KEPT_7(7u)};

INLINE uint team_append(const Context *c, global uint *list, uint count, uints values, ints keep) {
#ifdef AVX512
    ushort bits = lane_bits(keep);
    *(global loose_uints *)(list + count) =
        as_uints(__builtin_ia32_compresssi512_mask(as_ints(values), as_ints(values), bits));
    return count + __builtin_popcount(bits);
#elif defined AVX2
    uint bits = lane_bits(keep);
    uints kept_lanes = (uints)KEPT_LANES[bits] >> 4 * lane_numbers();
    *(global loose_real *)(list + count) = permute(as_real(values), kept_lanes);
    return count + __builtin_popcount(bits);
#else
    UNROLL for (int l = 0; l < VECTOR; l++) {
        list[count] = values[l];
        count -= keep[l];
    }
    return count;
#endif
}

INLINE void team_close(global uint *list, uint count, uint filler) {
    *(global loose_uints *)(list + count) = (uints)filler;
}

INLINE real add_neighbours(real a, real b) {
    return (real)(a.even, b.even) + (real)(a.odd, b.odd);
}

INLINE each team_sum_each(const Context *c, real *v) {
    real sums = add_neighbours(add_neighbours(add_neighbours(v[0], v[1]), add_neighbours(v[2], v[3])),
                               add_neighbours(add_neighbours(v[4], v[5]), add_neighbours(v[6], v[7])));
#if VECTOR == 16
    return sums.even + sums.odd;
#else
    return sums;
#endif
}

#define each_to_sum(value) convert_long8_rte(value)

INLINE void sums_add(const Context *c, global long *sums, each_sum values) {
    for (int k = 0; k < CLUSTER; k++)
        if (values[k]) add_in_global_halves(sums + k, values[k]);
}

/* ---- Forces: x, y, z and a spare word for each slot. */

/* Call it once for a vector: after each store the compiler would work the address out again. */
INLINE global uint4 *force_copy(const Context *c, uint copy) {
    return (global uint4 *)c->forces + (size_t)copy * c->p.slot_capacity;
}

INLINE Quad forces_to_rows(Real3 f) {
    uints z = as_uints(to_fixed(f.z));
    return to_rows((Quad){as_uints(to_fixed(f.x)), as_uints(to_fixed(f.y)), z, z});
}

INLINE void forces_add(const Context *c, Slots slots, Real3 f) {
    Quad turned = forces_to_rows(f);
    global uint4 *forces = force_copy(c, c->copy);
    UNROLL for (int l = 0; l < VECTOR; l++) forces[slots.at[l]] += row_of(&turned, l);
}

INLINE real each_to_real(each value) {
#if VECTOR == 16
    return (real)(value, (each)0);
#else
    return value;
#endif
}

INLINE void forces_add_to_cluster(const Context *c, uint cluster, Real3 f) {
    Quad turned = forces_to_rows(f);
    global uint4 *forces = force_copy(c, c->copy) + cluster * CLUSTER;
    UNROLL for (int l = 0; l < CLUSTER; l++) forces[l] += row_of(&turned, l);
}

INLINE Real3 forces_read(const Context *c, Slots slots) {
    uint4 rows[VECTOR];
    UNROLL for (int l = 0; l < VECTOR; l++) rows[l] = 0;
    for (uint copy = 0; copy < c->p.copies; copy++) {
        UNROLL for (int l = 0; l < VECTOR; l++) rows[l] += force_copy(c, copy)[slots.at[l]];
    }
    Quad f = from_rows(rows);
    return (Real3){to_real(as_ints(f.x)), to_real(as_ints(f.y)), to_real(as_ints(f.z))};
}

INLINE void forces_clear(const Context *c, Slots slots) {
    for (uint copy = 0; copy < c->p.copies; copy++) {
        global uint4 *forces = force_copy(c, copy);
        UNROLL for (int l = 0; l < VECTOR; l++) forces[slots.at[l]] = 0;
    }
}

INLINE void force_clear(const Context *c, uint slot) {
    for (uint copy = 0; copy < c->p.copies; copy++) force_copy(c, copy)[slot] = 0;
}

/* ---- The mesh. A row of a spline is one vector, whose elements past the order count for nothing. */

#define row_add(row, values) (*(local loose_int8 *)(row) += (values))
#define row_load(row) (*(const local loose_float8 *)(row))

INLINE real rows_dot(const float8 *rows, const real *weights) {
    uint4 low[VECTOR], high[VECTOR];
    UNROLL for (int l = 0; l < VECTOR; l++) low[l] = as_uint4(rows[l].lo), high[l] = as_uint4(rows[l].hi);
    Quad a = from_rows(low), b = from_rows(high);
    uints points[8] = {a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w};
    real sum = 0;
    UNROLL for (int k = 0; k < MESH_ORDER; k++) sum += as_real(points[k]) * weights[k];
    return sum;
}

#endif
