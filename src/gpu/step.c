/* Launches the kernels of cl/step.cl, cl/resident.cl and cl/exchange.cl. */
#include "gpu/gpu.h"

enum {
    ITEMS_A_UNIT = 512,  /* of the force kernel, which needs many registers */
    LONGEST_BATCH = 250, /* keeps a launch well short of a display driver's watchdog */
};

static int compute_units(const Gpu *gpu) {
    return device_info(gpu->device)->compute_units;
}

/* PoCL reports its threads as compute units, so on a CPU nothing that changes bits may depend on them. */
int gpu_lists_wanted(const Gpu *gpu) {
    if (gpu->variant.cpu_lanes) return 1;
    return compute_units(gpu) * ITEMS_A_UNIT / gpu->variant.lanes / 2;
}

/* On a CPU, work-groups claim their work. PoCL deals them out in runs, so it takes a few for each thread. */
static size_t claiming_groups(const Gpu *gpu) {
    return 4 * (size_t)gpu->parameters.copies;
}

static size_t groups_for(const Gpu *gpu, u32 count) {
    return DIVIDE_UP(count, gpu->variant.cpu_lanes ? CPU_SLOTS_AN_ITEM : (u32)gpu->variant.update_group);
}

static void launch_by_slot(Gpu *gpu, KernelId id, Batch batch) {
    gpu_launch(gpu, id, batch, groups_for(gpu, gpu->parameters.layout.slot_count), gpu->variant.update_group);
}

/* These loop over the bodies. A GPU gets few enough work-groups that their sums do not queue for the Record.
 */
static void launch_update(Gpu *gpu, KernelId id, Batch batch) {
    size_t groups = groups_for(gpu, gpu->parameters.layout.bodies.end[BODY_ATOM]),
           most = (size_t)compute_units(gpu) * 2 * ITEMS_A_UNIT / gpu->variant.update_group;
    gpu_launch(gpu, id, batch, gpu->variant.cpu_lanes ? groups : MIN(groups, most),
               gpu->variant.update_group);
}

static void short_range_forces(Gpu *gpu, Batch batch, bool energy) {
    const Variant *variant = &gpu->variant;
    size_t groups = variant->cpu_lanes ? claiming_groups(gpu)
                                       : (size_t)compute_units(gpu) * ITEMS_A_UNIT / variant->force_group;
    gpu_launch(gpu, energy ? KERNEL_forces_and_energies : KERNEL_forces, batch, groups, variant->force_group);
}

static void mesh_forces(Gpu *gpu, Batch batch) {
    const MeshShape *mesh = &gpu->parameters.mesh;
    size_t meshes = variant_meshes(&gpu->variant),
           chunks = DIVIDE_UP(gpu->parameters.layout.slot_count, mesh->chunk);
    int items = gpu->variant.mesh_group;
    gpu_launch(gpu, KERNEL_mesh_spread, batch, gpu->variant.cpu_lanes ? claiming_groups(gpu) : chunks, items);
    if (gpu->fft) {
        gpu_launch(gpu, KERNEL_mesh_to_floats, batch, meshes * mesh->nz * mesh->ny / mesh->band, items);
        fft_forward(gpu->fft);
        gpu_launch(gpu, KERNEL_mesh_solve_large, batch, meshes * mesh->nz * mesh->ny / mesh->band, items);
        fft_inverse(gpu->fft);
    } else {
        gpu_launch(gpu, KERNEL_mesh_forward, batch, meshes * mesh->nz, items);
        gpu_launch(gpu, KERNEL_mesh_solve, batch, meshes * mesh->nx, items);
        gpu_launch(gpu, KERNEL_mesh_backward, batch, meshes * mesh->nz, items);
    }
    gpu_launch(gpu, KERNEL_mesh_gather, batch, chunks, items);
}

static void compute_forces(Gpu *gpu, Batch batch, bool energy) {
    short_range_forces(gpu, batch, energy);
    if (variant_meshes(&gpu->variant)) mesh_forces(gpu, batch);
}

/* One step of the simulation. The force kernel prunes first if the last update asked for it. */
static void step(Gpu *gpu, Batch batch, u32 duties) {
    compute_forces(gpu, batch, duties & DUTY_ENERGY);
    launch_update(gpu, duties ? KERNEL_update_and_measure : KERNEL_update, batch);
    if (duties & DUTY_COUPLE) launch_update(gpu, KERNEL_coupling, batch);
}

static void resident_steps(Gpu *gpu, Batch batch) {
    gpu_launch(gpu, KERNEL_resident_steps, batch, compute_units(gpu), gpu->variant.resident_group);
}

void gpu_steps(Gpu *gpu, Batch batch, const Record *records) {
    while (batch.steps > 0) {
        Batch part = {batch.step, gpu->resident ? MIN(batch.steps, LONGEST_BATCH) : 1, batch.record};
        const Record *next = &records[batch.record];
        if (gpu->resident)
            resident_steps(gpu, part);
        else
            step(gpu, part, next->step == batch.step ? next->duties : 0);

        while (records[batch.record].duties && records[batch.record].step - part.step < part.steps)
            batch.record++;
        batch.step += part.steps;
        batch.steps -= part.steps;
    }
}

bool gpu_try_resident(Gpu *gpu, Error *err) {
    gpu->resident = false;
    if (!gpu->variant.resident) return true;
    Control control = {};
    BUFFER_WRITE(gpu->device, gpu->control, &control, 1);
    buffer_clear(gpu->device, &gpu->counters.raw);
    resident_steps(gpu, (Batch){});
    BUFFER_READ(gpu->device, gpu->control, &control, 1);
    gpu->resident = !control.stalled;
    return device_ok(gpu->device, err);
}

void gpu_forces_alone(Gpu *gpu, Batch batch, bool energy) {
    compute_forces(gpu, batch, energy);
    launch_by_slot(gpu, KERNEL_export_forces, batch);
}

void gpu_export(Gpu *gpu) {
    launch_by_slot(gpu, KERNEL_export_atoms, (Batch){});
}

void gpu_import(Gpu *gpu, u32 step, bool prune) {
    launch_by_slot(gpu, KERNEL_import_atoms, (Batch){step, prune, 0});
}
