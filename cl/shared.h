/* The data that the host and the kernels both compile.
 *
 * The device keeps atoms in slots, in the order of the last search. Eight slots in a row are a cluster. A
 * position is three fractions of the box's edges, with BOX_SPAN to an edge, so that it is as precise in the
 * far corner of a large box as near the origin. */
#ifndef FROGLET_CL_SHARED_H
#define FROGLET_CL_SHARED_H

#ifdef __OPENCL_C_VERSION__
typedef uchar u8;
typedef ushort u16;
typedef uint u32;
typedef long i64;
#else
#include <stdint.h>
typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef int64_t i64;
/* clang-format off */
typedef struct { u32 x, y; } uint2;
typedef struct { float x, y; } float2;
typedef struct { u32 x, y, z, w; } uint4;
typedef struct { int x, y, z, w; } int4;
typedef struct { float x, y, z, w; } float4;
/* clang-format on */
#endif

#define CLUSTER 8
#define BOX_BITS 30
#define BOX_SPAN (1U << BOX_BITS)
#define WIDEST_VECTOR 16
#define CPU_SLOTS_AN_ITEM 256U /* a CPU work-item moves this many slots, or bodies, in a row */
#define NO_ATOM 0xffffffffU    /* in a slot that only fills a cluster up */

/* Forces are summed as 32-bit integers, which gives the same bits in any order. No single contribution may
 * pass this, which leaves room for sixteen such on one atom. */
#define FORCE_LIMIT 0x1p27F

/* The values of the defines that choose a kernel variant. */
#define RULE_UNIFORM 0 /* every atom has the same LJ parameters */
#define RULE_FLAGGED 1 /* those that have any do; the lowest bit of the charge says which */
#define RULE_PRODUCT 2 /* geometric */
#define RULE_SUM 3     /* Lorentz-Berthelot */
#define RULE_TABLE 4
#define SHAPE_SHIFTED 0
#define SHAPE_FORCE_SWITCH 1
#define SHAPE_POTENTIAL_SWITCH 2
#define FIELD_NONE 0
#define FIELD_REACTION 1 /* and the plain cut-off */
#define FIELD_GAUSSIAN 2
#define FIELD_PROLATE 3

/* The j-clusters that may interact with one i-cluster: entries `first` onwards of the outer list. The first
 * `masked` of them have a mask each, from `first_mask` on: a byte for each j-atom, a bit for each i-atom. */
typedef struct __attribute__((aligned(16))) {
    u32 origin[3]; /* the centre of the i-cluster at the search */
    u32 cluster;
    u32 first, first_mask;
    u16 count, masked;
    u8 shift;    /* of the j-atoms, in edges modulo 4: two bits an axis */
    u8 wraps;    /* instead of a shift, each j-atom is taken at its image nearest to the origin */
    u8 atoms;    /* a bit for each i-slot that holds an atom */
    u8 lj_atoms; /* how many have LJ; they come first */
} PairList;
typedef char pair_list_is_32_bytes[sizeof(PairList) == 32 ? 1 : -1];

/* What the prune has kept of a list: `count` inner entries from CLUSTER * first on, each a j-atom's slot << 8
 * | its mask. A list has room for all its atoms from its own `first` on, but may start earlier. */
typedef struct __attribute__((aligned(8))) {
    u32 first, count;
} Span;

/* A body is what the update moves as one: a star of bonds to hydrogen, a water, or a free atom. Bodies are
 * numbered kind by kind, with gaps that keep two kinds out of one warp. Where no atom is constrained, each
 * slot is the body of its own number. */
#define BODY_STAR 0
#define BODY_WATER 1
#define BODY_ATOM 2
#define BODY_KINDS 3
typedef struct {
    u32 first[BODY_KINDS], end[BODY_KINDS];
} BodyRanges;

/* A search reaches the device as one block of words. It starts with an anchor (a uint4) for each slot: the
 * atom's position at the search, and its index. The other parts lie at these offsets. */
typedef struct {
    u32 slot_count, list_count;
    u32 slot_of_atom, lists, entries, masks;
    u32 leaders; /* for each body, the slot of its heavy atom */
    BodyRanges bodies;
} SearchLayout;

/* A body's links are the slots of the atoms that are constrained to its leader, and then this. */
#define LINK_NONE (-1)

/* A listed interaction. Kinds are named for their formula; `sum` says whose energy they count as. For a CPU,
 * each kind is filled up to whole vectors with terms of no strength. */
#define LISTED_BOND 0     /* r0, k */
#define LISTED_PAIR 1     /* c6, c12, qq */
#define LISTED_ANGLE 2    /* theta0, k */
#define LISTED_PERIODIC 3 /* cos phi0, sin phi0, k, n */
#define LISTED_HARMONIC 4 /* cos phi0, sin phi0, k */
#define LISTED_RYCKAERT 5 /* c0 ... c5 */
typedef struct __attribute__((aligned(16))) {
    u32 kind, sum;
    float parameters[6];
} Listed;
typedef char listed_is_32_bytes[sizeof(Listed) == 32 ? 1 : -1];

/* Sums over all atoms, in 64-bit fixed point. Kernels add to them eight at a time. */
#define SUM_VIRIAL 0 /* of r (x) f: xx, yy, zz, xy, xz, yz */
#define SUM_LJ 6
#define SUM_COULOMB 7
#define SUM_LISTED 8   /* bond, angle, proper, improper, 1-4 LJ, 1-4 Coulomb */
#define SUM_KINETIC 16 /* of m v^2: x, y, z half a step before, then x, y, z half a step after */
#define SUM_MOMENTUM 24
#define SUM_COUNT 32

#define DUTY_ENERGY 1U /* sum the energies and the virial */
#define DUTY_COUPLE 2U /* stop the centre of mass, then apply any of the next two */
#define DUTY_THERMOSTAT 4U
#define DUTY_BAROSTAT 8U

/* A step that does more than move the atoms. The host plans it, random numbers included; the device fills in
 * the sums and what follows them. */
typedef struct {
    u32 step, duties;
    float thermal_energy; /* kT to aim for */
    float thermostat_noise, chi_squared, barostat_noise;
    i64 sums[SUM_COUNT];
    float sum_scale, box_scale;
    float velocity_factor, new_box_scale;
} Record;
typedef char record_is_296_bytes[sizeof(Record) == 296 ? 1 : -1];

#define FAULT_FORCE 0U
#define FAULT_CONSTRAINT 1U
#define FAULT_RUNAWAY 2U
#define NO_FAULT 0xffffffffU

/* What the kernels tell each other and the host. Steps count modulo 2^32.
 *
 * When a list wears out or a force overflows, the device halts: queued kernels do nothing until the host has
 * put it right. The force kernels read `alarm` and write `stop`, and the update does the reverse, so that no
 * kernel reads a flag while it changes and the result never depends on when the host looks. */
typedef struct {
    u32 step;
    u32 alarm, stop;
    u32 fault;       /* slot << 2 | FAULT_..., the lowest there was */
    u32 peak;        /* the bits of the largest squared force contribution worth a note since the import */
    u32 prune_at[2]; /* indexed by the step's parity */
    u32 last_prune, prunes;
    float box_scale, pruned_box_scale;
    u32 kept_step; /* of the last export, which a fault leaves alone */
    float kept_box_scale;
    u32 stalled;   /* the resident kernel waited in vain */
    u32 meetings;  /* arrivals at its barrier, as of its last launch */
    u32 too_small; /* the barostat would have shrunk the box below twice the cut-off */
} Control;
#define CONTROL_SLOTS 4 /* a snapshot starts with a copy, as long as this many uint4 */
typedef char control_fills_its_slots[sizeof(Control) == CONTROL_SLOTS * sizeof(uint4) ? 1 : -1];

/* Counters lie a cache line apart. All but the last return to zero with each step. */
#define COUNTER_WORDS 32
#define COUNTER_WORK 0
#define COUNTER_FORCE_COPIES 1
#define COUNTER_CHUNKS 2
#define COUNTER_MESH_COPIES 3
#define COUNTER_MESH_STAGE 4
#define COUNTER_MEETINGS 5
#define COUNTER_COUNT 6

/* The steps of one launch, and the first record that is not behind them. */
typedef struct {
    u32 step, steps, record;
} Batch;

/* A lower triangle, as the edges of a box are. */
typedef struct {
    float ax, bx, by, cx, cy, cz;
} Edges;

#define FIT_TERMS 22
#define EWALD_TABLE_NODES 4096
#define TRANSFORM_NODES 2048
#define TURN_WORDS 128           /* of local memory, for the cosines and sines of one axis of a small mesh */
#define MESH_SLACK WIDEST_VECTOR /* words after a mesh, for a row that is read as a whole vector */

/* The smooth part of 1/r or 1/r^6, which pairs leave to the mesh or the reaction field: polynomials in
 * r^2 - centre for it and for its force over r. */
typedef struct {
    float centre, force[FIT_TERMS], energy[FIT_TERMS];
    float shift; /* of a pair's energy */
    float beta, cutoff2;
} Smooth;

typedef struct {
    float a, b, shift; /* see physics/modifiers.h */
} Power;

/* Charges carry the square root of the Coulomb constant. LJ coefficients are 6 C6 and 12 C12. */
typedef struct {
    float cutoff2, lj_cutoff2;
    float c6, c12; /* RULE_UNIFORM and RULE_FLAGGED */
    float switch_radius, inverse_switch_width;
    Power power6, power12;
    Smooth coulomb, dispersion;
    float table_density; /* nodes per unit of r^2 */
    u32 type_count, type_pitch;
    u32 listed_count, exclusion_count;
} ForceField;

typedef struct {
    int nx, ny, nz;
    int row_pitch;
    int band;                /* rows that a work-group owns around VkFFT */
    u32 chunk;               /* slots that share a tile */
    u32 crew;                /* work-groups of the resident kernel that transform */
    float charge_weight;     /* brings the largest charge to 1 */
    float weight_scale;      /* a weight of 1 on the integer mesh */
    float transform_density; /* nodes per unit of k */
} MeshShape;

/* Under a barostat the prune's radius is this much larger, so that the box may shrink as much before the
 * next. */
#define PRUNE_SHRINKAGE 0.001F

/* What holds for as long as one search is in use. */
typedef struct {
    float prune_radius2;
    float prune_travel2, list_travel2; /* an atom that moves this far calls for a prune, or for a search */
    u32 prune_interval;                /* 0: only on demand */
    u32 watch_every_step;              /* prunes are too rare to time the check of list_travel2 */
    float low_box_scale, high_box_scale;
    float force_scale, sum_scale;
    float notable_force2;
} Guard;

typedef struct {
    float dt, longest_step2, constraint_tolerance;
    float total_mass;
    float thermostat_memory;       /* exp(-interval / tau_t) */
    float pressure, barostat_rate; /* interval / tau_p */
    float virial_per_volume;       /* the trace, from physics/corrections.h */
    float least_box_scale;
    float bodies, body_volume, cohesion; /* for a guess at the bulk modulus */
} Integrator;

typedef struct {
    Edges box;         /* at a box_scale of 1 */
    float near_image2; /* a separation this short is the shortest of its images */
    u32 atom_count, slot_capacity;
    u32 copies; /* of the forces and the integer mesh: one for each CPU thread */
    SearchLayout layout;
    ForceField field;
    MeshShape mesh;
    Guard guard;
    Integrator integrator;
} Parameters;

/* Every kernel takes a Batch, the Parameters and these buffers. */
#define STEP_BUFFERS(X)                                                                                      \
    X(Control, control)                                                                                      \
    X(u32, counters)                                                                                         \
    X(Record, records)                                                                                       \
    X(uint4, positions)   /* w: the charge's bits */                                                         \
    X(float4, velocities) /* w: 1 / mass */                                                                  \
    X(int, forces)                                                                                           \
    X(float2, lj)     /* two factors for the rule, or the type's bits */                                     \
    X(int4, links)    /* for each star and water */                                                          \
    X(float4, shapes) /* the constrained lengths; for water, the height and half-width of the triangle */    \
    X(uint4, pruned_at)                                                                                      \
    X(u32, search)                                                                                           \
    X(u32, inner)                                                                                            \
    X(Span, inner_spans)  /* one for each list */                                                            \
    X(float, lj_table)    /* for each type, rows of 6 C6, 12 C12 and LJ-PME's G */                           \
    X(float, ewald_table) /* the smooth force at each node, then the energy */                               \
    X(Listed, listed)                                                                                        \
    X(u32, listed_slots) /* four for each Listed, then two for each excluded pair */                         \
    X(int, mesh_weights)                                                                                     \
    X(float, mesh)                                                                                           \
    X(float2, spectrum)                                                                                      \
    X(float4, mesh_axes)  /* x, y then z: cosine and sine of a turn, deconvolution, signed frequency */      \
    X(float2, transforms) /* value and slope at each node: Coulomb's, then LJ's */                           \
    X(float, channels)    /* for each mesh, a weight for each type and one for padding, then its factor */

/* Those that move atoms between slots and input order take these too. Transfers touch them while steps run,
 * so the steps' kernels must not hold them. */
#define EXCHANGE_BUFFERS(X)                                                                                  \
    X(uint4, atom_positions)                                                                                 \
    X(float4, atom_velocities)                                                                               \
    X(int4, atom_images) /* whole edges to add to the position */                                            \
    X(float2, atom_lj)                                                                                       \
    X(int4, atom_links)                                                                                      \
    X(float4, atom_shapes)                                                                                   \
    X(u32, listed_atoms)                                                                                     \
    X(uint4, snapshot) /* a Control, then positions; w: the bits of the squared distance from the anchor */

#endif
