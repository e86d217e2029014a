/* How forces are computed and how a stage moves the atoms, in the system's units. */
#ifndef FROGLET_MODEL_METHOD_H
#define FROGLET_MODEL_METHOD_H

#include <stdint.h>

typedef enum { LJ_CUTOFF, LJ_PME } LjMethod;
typedef enum {
    MODIFIER_POTENTIAL_SHIFT,
    MODIFIER_NONE,
    MODIFIER_FORCE_SWITCH,
    MODIFIER_POTENTIAL_SWITCH
} Modifier;
typedef enum { RULE_LORENTZ_BERTHELOT, RULE_GEOMETRIC } CombinationRule;
typedef enum { COULOMB_NONE, COULOMB_CUTOFF, COULOMB_REACTION_FIELD, COULOMB_PME } CoulombMethod;
typedef enum { EWALD_ANALYTIC, EWALD_TABLE } EwaldKernel;
typedef enum {
    SPLIT_PROLATE,
    SPLIT_GAUSSIAN,
    SPLIT_DISPERSION /* LJ-PME's; not a user's choice */
} SplitKind;

enum { MIN_MESH_ORDER = 4, MAX_MESH_ORDER = 8, MAX_MESH_EDGE = 1024, MAX_LIST_LIFETIME = 1000 };

/* For a setting whose zero means something: the engine chooses. */
#define AUTOMATIC (-1)

typedef struct {
    LjMethod method;
    Modifier modifier; /* no switch under LJ_PME */
    double cutoff, switch_radius;
    bool dispersion_correction; /* not under LJ_PME */
    double tolerance;           /* LJ_PME: g(cutoff) */
    CombinationRule grid_rule;
} LjSettings;

typedef struct {
    CoulombMethod method;
    Modifier modifier;            /* potential shift or none */
    double cutoff;                /* at least LJ's */
    double epsilon_r, epsilon_rf; /* an epsilon_rf of 0 is infinite */
    EwaldKernel kernel;
    SplitKind split;
    double tolerance; /* the Gaussian split's erfc(beta cutoff) */
} CoulombSettings;

typedef struct {
    double spacing; /* an upper bound; 0: chosen for accuracy */
    int order;      /* 0: chosen for cost */
} MeshSettings;

/* Each may be AUTOMATIC. */
typedef struct {
    double drift_tolerance;      /* energy per atom and unit time */
    double buffer, prune_buffer; /* one that is given is used as it is, unguarded */
    int lifetime;                /* steps between searches */
    int prune_interval;          /* 0: no pruning */
    int background;              /* 1: search while the device steps; 0: the device waits */
    int lanes;                   /* GPU lanes that share a cluster: 8, 16 or 32 */
} PairListSettings;

typedef struct {
    LjSettings lj;
    CoulombSettings coulomb;
    MeshSettings mesh;
    PairListSettings pair_list;
    double constraint_tolerance; /* relative error of a constrained bond to hydrogen; water is exact */
} Method;

constexpr double DEFAULT_CONSTRAINT_TOLERANCE = 1e-6;
#define AUTOMATIC_PAIR_LIST                                                                                  \
    ((PairListSettings){AUTOMATIC, AUTOMATIC, AUTOMATIC, AUTOMATIC, AUTOMATIC, AUTOMATIC, AUTOMATIC})

/* The longer of the cut-offs in use. */
static inline double method_cutoff(const Method *method) {
    bool longer = method->coulomb.method != COULOMB_NONE && method->coulomb.cutoff > method->lj.cutoff;
    return longer ? method->coulomb.cutoff : method->lj.cutoff;
}

/* One stage of leapfrog dynamics. */
typedef struct {
    double dt;
    int64_t steps;             /* the length of a temperature ramp; nothing else depends on it */
    int64_t sample_every;      /* energies at steps 0, n, 2n ...; 0: never */
    uint64_t seed;             /* of the thermostat's and the barostat's noise */
    bool thermostat, barostat; /* a barostat needs a thermostat */
    double temperature_from, temperature_to, tau_t;
    double pressure, tau_p;
} Dynamics;

/* The first of the steps 0, every, 2 every ... that follows `step`; INT64_MAX if `every` is 0, for never. */
static inline int64_t step_due_after(int64_t step, int64_t every) {
    return every <= 0 ? INT64_MAX : step < 0 ? 0 : (step / every + 1) * every;
}

#endif
