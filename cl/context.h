/* What every device function is handed. All of them are inlined into the kernels, so the Context dissolves:
 * its numbers are read straight from the kernel's arguments. */

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")

#define AS_POINTER(type, name) global type *name;
typedef struct {
    Parameters p;
    STEP_BUFFERS(AS_POINTER)
    local uint *exchange;  /* a word for each work-item, where lanes cannot talk directly */
    local long *subtotals; /* eight sums over the work-group */
    local int *scratch;    /* SCRATCH_WORDS, for the mesh */
    uint copy;             /* on a CPU, the forces or the mesh that this thread alone adds to */

    /* Of the step at hand. */
    uint step;
    global Record *record;
    float box_scale;
    uint duties;
    bool prunes;
} Context;

#define AS_PARAMETER(type, name) , global type *name
#define AS_ARGUMENT(type, name) , name
#define STEP_PARAMETERS Batch batch, Parameters parameters STEP_BUFFERS(AS_PARAMETER)

/* Declares `c` in a kernel that takes STEP_PARAMETERS. */
#define OPEN_CONTEXT(items, scratch_words)                                                                   \
    ALIGN_STACK;                                                                                             \
    local uint exchange[PTX ? 1 : items];                                                                    \
    local long subtotals[CLUSTER];                                                                           \
    local int scratch[scratch_words] __attribute__((aligned(64)));                                           \
    Context context = {                                                                                      \
        parameters STEP_BUFFERS(AS_ARGUMENT), exchange, subtotals, scratch, .step = batch.step,              \
        .record = records + batch.record};                                                                   \
    Context *const c = &context

INLINE volatile global uint *counter(const Context *c, int which) {
    return c->counters + which * COUNTER_WORDS;
}

INLINE const global uint4 *anchors(const Context *c) {
    return (const global uint4 *)c->search;
}

INLINE uint slot_of_atom(const Context *c, uint atom) {
    return c->search[c->p.layout.slot_of_atom + atom];
}

#define HAS_CONSTRAINTS (HAS_WATERS || HAS_STARS)

/* NO_ATOM in the gaps between the kinds of body. */
INLINE uint leader_of(const Context *c, uint body) {
    return HAS_CONSTRAINTS ? c->search[c->p.layout.leaders + body] : body;
}

INLINE bool is_first_item(void) {
    return get_global_id(0) == 0;
}

/* OpenCL 1.2 has no 64-bit atomics: add the halves, and carry. */
#define DEFINE_ADD_IN_HALVES(space)                                                                          \
    INLINE void add_in_##space##_halves(space long *sum, long value) {                                       \
        volatile space uint *halves = (volatile space uint *)sum;                                            \
        uint low = (uint)value, before = atomic_add(halves, low);                                            \
        atomic_add(halves + 1, (uint)(value >> 32) + (before + low < low));                                  \
    }
DEFINE_ADD_IN_HALVES(global)
DEFINE_ADD_IN_HALVES(local)
