/* The inside of the engine, shared by the files of this folder. */
#ifndef FROGLET_MD_ENGINE_H
#define FROGLET_MD_ENGINE_H

#include "gpu/gpu.h"
#include "md/md.h"
#include "physics/buffers.h"
#include "physics/corrections.h"

/* With the positions, all that a search and its guards depend on. */
typedef struct {
    int64_t step; /* of those positions */
    float box_scale;
    float peak;       /* the largest force contribution to expect */
    double shrinkage; /* of the box, that the radius allows for */
    double density;
    Motion motion;
    OuterPlan outer;
} SearchPlan;

typedef struct {
    SearchPlan plan;
    SearchResult result;
    Pinned words;
    Buffer buffer;
} PairSearch;

/* What the thermostat and the barostat have done, for the conserved quantity. */
typedef struct {
    double work;
    double volume_change; /* of the last step, while the second half of its work is still to be counted */
} Books;

struct Md {
    Device *device;
    const System *system;
    Method method;
    Box first_box, mesh_box; /* md_create()'s, and the one that the plan is for */
    MeshPlan plan;
    Corrections corrections;
    Gpu gpu;

    /* The stage. The box now is `box` times control.box_scale. */
    bool in_stage;
    Dynamics dynamics;
    Box box;
    int64_t step;
    Control control; /* as of the last pause */
    Books books;
    double freedom, density_times_volume; /* each takes a pass over the atoms */
    Record records[MOST_RECORDS + 1];     /* those on the device, then one with no duties */
    int record_count;

    /* The pair lists. */
    BufferRules rules;
    InnerPlan inner;
    Search *search;
    int search_threads;
    PairSearch searches[2], *current, *next;
    enum { NEXT_NONE, NEXT_PLANNED, NEXT_READY } next_is; /* a planned search still needs the snapshot */
    int64_t renewal; /* the step at which the current lists have had their lifetime */
    Pinned snapshot;
    Atoms atoms;

    int64_t search_count, early_searches;
    double search_seconds;
};

static inline Box md_box(const Md *md) {
    return box_scaled(&md->box, md->control.box_scale);
}

static inline bool is_halted(const Control *control) {
    return control->alarm || control->stop;
}

/* The device counts steps modulo 2^32, and is never behind the host. */
static inline int64_t step_of(const Md *md, u32 device_step) {
    return md->step + (u32)(device_step - (u32)md->step);
}

/* ---- md.c */

/* Chooses the mesh for `mesh_box`, and makes `box` the one whose scale is 1. */
bool md_use_box(Md *md, const Box *box, const Box *mesh_box, Error *err);

/* Sets the device's Control for the present step, with no flag raised. */
void control_reset(Md *md);
bool control_read(Md *md, Error *err);

/* Runs the force kernels without moving the atoms, and returns the largest contribution through `peak`. */
bool md_probe_forces(Md *md, bool energy, float *peak, Error *err);

/* ---- lists.c */

bool lists_create(Md *md, Error *err);

/* Searches on `positions` by into->plan, and sends the lists to the device. */
bool lists_search(Md *md, PairSearch *into, const uint4 *positions, Error *err);

/* Points the kernels at the current lists and their guards. */
void lists_bind(Md *md);

/* The rules for the stage's time step. */
void lists_choose_rules(Md *md);

/* Plans and makes the first lists of a stage, from md->atoms. */
bool lists_begin(Md *md, Error *err);

/* Queues the steps up to `end`, with the searches that fall due. Stops queueing if the device has halted. */
bool lists_run(Md *md, int64_t end, Error *err);

/* Does the search that has been put off, if there is one. */
bool lists_prepare_next(Md *md, Error *err);

/* Replaces the lists at once, from the last export, and clears the halt. */
bool lists_repair(Md *md, Error *err);

/* Renews the lists if that is due at the present step, as the next md_advance() would. */
bool lists_catch_up(Md *md, Error *err);

float force_scale_for(float peak);

/* ---- coupling.c */

void coupling_configure(Md *md);

/* Plans as many records as the device holds, up to `end`, and returns the step that they last until. */
int64_t records_plan(Md *md, int64_t end);

/* The first record at or after a step of the present plan. */
u32 records_from(const Md *md, int64_t step);

/* Reads the records of the steps before `end` into the books and the samples. */
bool records_collect(Md *md, int64_t end, Samples *samples, Error *err);

/* The energies and the virial in a record's sums, with the corrections. */
Energies record_energies(const Md *md, const Record *record, double volume);

/* ---- fault.c. Both are always false. */

bool fault_explain(Md *md, Error *err);
bool small_box_explain(const Md *md, Error *err);

#endif
