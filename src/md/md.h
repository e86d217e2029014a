/* The engine: forces and leapfrog dynamics for one system, one method and one device. */
#ifndef FROGLET_MD_MD_H
#define FROGLET_MD_MD_H

#include "base/bytes.h"
#include "device/device.h"
#include "model/energies.h"
#include "model/state.h"
#include "physics/mesh_plan.h"

typedef struct Md Md;

/* Compiles the kernels. The system and the device must outlive the engine; the method is copied. The mesh is
 * chosen for `box`, and again whenever the box has changed much. */
bool md_create(Md **result, Device *device, const System *system, const Method *method, const Box *box,
               Error *err);
void md_free(Md *md);

/* Energies, virial and (unless nullptr) forces at exactly these positions, through the kernels that dynamics
 * uses. Forces too large to sum are STATUS_UNSTABLE. Ends any stage under way. */
bool md_evaluate(Md *md, const State *state, Energies *energies, Vec3 *forces, Error *err);

/* Starts a stage at its step 0. The state must satisfy the constraints. What follows depends on the
 * arguments alone, not on what the engine did before. */
bool md_begin(Md *md, const State *state, const Dynamics *dynamics, Error *err);

/* Takes `steps` more steps, and appends the samples of the steps taken (the one for step n appears once step
 * n + 1 is reached). How a stage is cut into calls changes no bit, but each call drains the device's queue,
 * so make them last 50 ms or more.
 *
 * After STATUS_UNSTABLE, or STATUS_INPUT for a box that is about to be too small, the engine rests at the
 * last good step: md_step(), md_read_state() and md_save() still work. */
bool md_advance(Md *md, int64_t steps, Samples *samples, Error *err);

/* A number of steps, at least `steps`, after which a pause should cost least: where a GPU has nothing queued
 * and the host no search to do. */
int64_t md_convenient_steps(const Md *md, int64_t steps);

int64_t md_step(const Md *md);

/* Fill a state of the right size. The second leaves its velocities alone, so the device waits less. */
bool md_read_state(Md *md, State *state, Error *err);
bool md_read_positions(Md *md, State *state, Error *err);

/* Appends all that is needed to go on bit for bit. md_restore() takes the place of md_begin(), on any device;
 * `dynamics` is the saved stage's, though it may be longer if it has no ramp. */
bool md_save(Md *md, Bytes *record, Error *err);
bool md_restore(Md *md, ByteReader *record, const Dynamics *dynamics, Error *err);

/* What the engine has chosen, and what it has done since the stage began. */
typedef struct {
    const MeshPlan *mesh;
    const char *defines;  /* the kernel variant, as source text */
    const char *schedule; /* how a step is launched, in words */
    int lanes;
    bool background;
    double drift_tolerance;
    double outer_radius, inner_radius; /* equal without pruning */
    int lifetime;                      /* of the list in use, in steps */
    int steps_since_search, steps_since_prune;
    int clusters, super_clusters, lists, shifts;
    int64_t searches, early_searches, prunes;
    double search_seconds; /* on the host */
    double force_unit;     /* of the fixed-point forces */
} MdFacts;

/* Valid after md_begin(), md_restore() or md_evaluate(). The pointers live until the engine's next call. */
MdFacts md_facts(const Md *md);

/* One pair of atoms in the outer list. Excluded pairs and padding are not visited. */
typedef struct {
    int cluster; /* of the i-atom */
    int i, j;
    Vec3 separation; /* from the listed image of j to i, now */
    bool kept;       /* by the prune: the force kernel computes it */
} ListedPair;

typedef void ListedPairVisitor(void *context, const ListedPair *pair);

/* Walks the lists, read back from the device, that give the forces at the present step. It changes no bit of
 * the run. md_facts() then describes these same lists. */
bool md_visit_pairs(Md *md, ListedPairVisitor *visit, void *context, Error *err);

#endif
