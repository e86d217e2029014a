/* A system on a device: its kernels, their buffers and their arguments. Nothing here decides when things
 * happen; src/md does. Calls that queue work report failure through device_ok(). */
#ifndef FROGLET_GPU_GPU_H
#define FROGLET_GPU_GPU_H

#include "device/fft.h"
#include "device/program.h"
#include "gpu/variant.h"
#include "model/energies.h"
#include "model/state.h"
#include "search/search.h"

#define KERNEL_NAMES(X)                                                                                      \
    X(forces)                                                                                                \
    X(forces_and_energies)                                                                                   \
    X(mesh_spread)                                                                                           \
    X(mesh_forward)                                                                                          \
    X(mesh_solve)                                                                                            \
    X(mesh_backward)                                                                                         \
    X(mesh_to_floats)                                                                                        \
    X(mesh_solve_large)                                                                                      \
    X(mesh_gather)                                                                                           \
    X(update)                                                                                                \
    X(update_and_measure)                                                                                    \
    X(coupling)                                                                                              \
    X(resident_steps)                                                                                        \
    X(export_atoms) /* this one and those below take the exchange buffers too */                             \
    X(import_atoms)                                                                                          \
    X(export_forces)

#define AS_CONSTANT(name) KERNEL_##name,
typedef enum { KERNEL_NAMES(AS_CONSTANT) KERNEL_COUNT } KernelId;
#undef AS_CONSTANT

enum { MOST_RECORDS = 1024 };

typedef struct {
    Device *device;
    const System *system;
    const Method *method;
    const MeshPlan *plan;

    Variant variant;
    Bytes defines;
    Program *program;
    Kernel *kernels[KERNEL_COUNT];
    bool bound[KERNEL_COUNT]; /* to the present parameters and buffers */
    bool resident;            /* the resident kernel is there, and has been seen to work */
    Fft *fft;                 /* for a mesh that is not small */

    Parameters parameters;
#define AS_BUFFER(type, name) BUFFER_OF(type) name;
    STEP_BUFFERS(AS_BUFFER) /* `search` is on loan from a PairSearch */
    EXCHANGE_BUFFERS(AS_BUFFER)
#undef AS_BUFFER

    bool *has_lj; /* for each atom */

    /* Excluded pairs at a constrained distance come last. Their force lies along the constraint, which would
     * take it away again, so dynamics leaves them out and adds their constant energy instead. */
    u32 all_exclusions, moving_exclusions;
    Energies rigid_exclusions;
} Gpu;

/* ---- gpu.c. The system, the method and the plan must outlive the Gpu. */

bool gpu_create(Gpu *gpu, Device *device, const System *system, const Method *method, const MeshPlan *plan,
                Error *err);

/* Follows a new plan, made for `box`. Compiles only if the variant has changed. */
bool gpu_configure(Gpu *gpu, const Box *box, Error *err);
void gpu_free(Gpu *gpu);

/* Call after any change to the parameters or to a buffer's size. */
void gpu_rebind(Gpu *gpu);
void gpu_launch(Gpu *gpu, KernelId id, Batch batch, size_t groups, int group_size);

/* Reserves and fills a buffer, then frees the host's array. */
#define GPU_HAND_OVER(gpu, buffer, host, count)                                                              \
    (BUFFER_RESERVE((gpu)->device, (gpu)->buffer, count),                                                    \
     BUFFER_WRITE((gpu)->device, (gpu)->buffer, host, count), free(host))

/* ---- force_field.c, listed.c, mesh.c and atoms.c each upload what their kernels read. */

bool force_field_upload(Gpu *gpu, Error *err);
bool listed_upload(Gpu *gpu, Error *err);
bool mesh_upload(Gpu *gpu, const Box *box, Error *err);
bool atoms_upload(Gpu *gpu, Error *err);

/* The square root of the Coulomb constant, which the device's charges carry. */
double charge_factor(const Gpu *gpu);

/* ---- atoms.c: the state in input order, as the device holds it. */

typedef struct {
    uint4 *positions;
    float4 *velocities;
    int4 *images;
    Pinned memory; /* of all three */
} Atoms;

bool atoms_create(Atoms *atoms, Device *device, int count, Error *err);
void atoms_from_state(const Gpu *gpu, const State *state, Atoms *atoms);

/* Fills in the charges and masses, which ride along in each w. */
void atoms_dress(const Gpu *gpu, Atoms *atoms);
void gpu_write_atoms(Gpu *gpu, const Atoms *atoms);

/* Both take the positions, and the velocities if asked. */
void gpu_read_atoms(Gpu *gpu, bool velocities, Atoms *atoms);
void atoms_to_state(const Atoms *atoms, const Box *box, bool velocities, int threads, State *state);

/* ---- step.c */

/* The pair lists that would keep the device busy. */
int gpu_lists_wanted(const Gpu *gpu);

/* Sees whether the resident kernel's work-groups do all run at once. */
bool gpu_try_resident(Gpu *gpu, Error *err);

/* Queues the batch's steps. `records` is the host's copy of the device's. */
void gpu_steps(Gpu *gpu, Batch batch, const Record *records);

/* Queues one step's forces, and their move into the snapshot. */
void gpu_forces_alone(Gpu *gpu, Batch batch, bool energy);

void gpu_export(Gpu *gpu);
void gpu_import(Gpu *gpu, u32 step, bool prune);

#endif
