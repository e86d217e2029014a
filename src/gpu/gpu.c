#include "gpu/gpu.h"

#include "gpu/lj_rules.h"

#include <string.h>

enum { MOST_COPIES = 32 };

bool gpu_create(Gpu *gpu, Device *device, const System *system, const Method *method, const MeshPlan *plan,
                Error *err) {
    *gpu = (Gpu){.device = device, .system = system, .method = method, .plan = plan};
    gpu->parameters.atom_count = system->atom_count;
    gpu->parameters.slot_capacity = search_slot_bound(system->atom_count);
    if (!ALLOCATE(gpu->has_lj, system->atom_count, err)) return false;

    bool of_type[MAX_ATOM_TYPES];
    for (int type = 0; type < system->type_count; type++) of_type[type] = type_has_lj(system, plan, type);
    for (int i = 0; i < system->atom_count; i++) gpu->has_lj[i] = of_type[system->atoms[i].type];
    return true;
}

static bool compile(Gpu *gpu, Error *err) {
    program_free(gpu->program);
    gpu->program = nullptr;
    memset(gpu->kernels, 0, sizeof gpu->kernels);
    bytes_free(&gpu->defines);
    variant_print(&gpu->variant, &gpu->defines);
    return bytes_ok(&gpu->defines, err) && program_build(&gpu->program, gpu->device, gpu->defines.at, err);
}

static void reserve_slots(Gpu *gpu) {
    Device *device = gpu->device;
    Parameters *p = &gpu->parameters;
    size_t slots = p->slot_capacity;
    p->copies = gpu->variant.cpu_lanes ? MIN(device_info(device)->compute_units, MOST_COPIES) : 1;
    BUFFER_RESERVE(device, gpu->control, 1);
    BUFFER_RESERVE(device, gpu->counters, (size_t)COUNTER_COUNT * COUNTER_WORDS);
    BUFFER_RESERVE(device, gpu->records, MOST_RECORDS + 1);
    BUFFER_RESERVE(device, gpu->positions, slots);
    BUFFER_RESERVE(device, gpu->velocities, slots);
    BUFFER_RESERVE(device, gpu->forces, slots * (gpu->variant.cpu_lanes ? 4 * p->copies : 3));
    BUFFER_RESERVE(device, gpu->pruned_at, slots);
    BUFFER_RESERVE(device, gpu->snapshot, CONTROL_SLOTS + slots);
    if (gpu->variant.lj_rule > RULE_FLAGGED) BUFFER_RESERVE(device, gpu->lj, slots);
}

bool gpu_configure(Gpu *gpu, const Box *box, Error *err) {
    Variant variant = variant_choose(device_info(gpu->device), gpu->system, gpu->method, box, gpu->plan);
    bool first = !gpu->defines.count,
         changed = !gpu->program || memcmp(&variant, &gpu->variant, sizeof variant) != 0;
    gpu->variant = variant;
    if (changed && !compile(gpu, err)) return false;
    if (first) reserve_slots(gpu);
    if (first && !atoms_upload(gpu, err)) return false;
    if (!force_field_upload(gpu, err) || !listed_upload(gpu, err) || !mesh_upload(gpu, box, err))
        return false;
    gpu_rebind(gpu);
    return (!changed || gpu_try_resident(gpu, err)) && device_ok(gpu->device, err);
}

void gpu_free(Gpu *gpu) {
    if (!gpu->device) return;
    fft_free(gpu->fft);
    program_free(gpu->program);
    bytes_free(&gpu->defines);
    free(gpu->has_lj);
    gpu->search.raw = (Buffer){};
#define AS_RELEASE(type, name) buffer_free(gpu->device, &gpu->name.raw);
    STEP_BUFFERS(AS_RELEASE)
    EXCHANGE_BUFFERS(AS_RELEASE)
#undef AS_RELEASE
}

void gpu_rebind(Gpu *gpu) {
    memset(gpu->bound, 0, sizeof gpu->bound);
}

static void bind(Gpu *gpu, KernelId id) {
#define AS_NAME(name) #name,
    static const char *const names[] = {KERNEL_NAMES(AS_NAME)};
#undef AS_NAME
    if (!gpu->kernels[id]) gpu->kernels[id] = program_kernel(gpu->program, names[id]);
    Kernel *kernel = gpu->kernels[id];
    int index = 1;
    kernel_set_value(kernel, index++, &gpu->parameters, sizeof gpu->parameters);
#define AS_ARGUMENT(type, name) kernel_set_buffer(kernel, index++, &gpu->name.raw);
    STEP_BUFFERS(AS_ARGUMENT)
    if (id >= KERNEL_export_atoms) {
        EXCHANGE_BUFFERS(AS_ARGUMENT)
    }
#undef AS_ARGUMENT
    gpu->bound[id] = true;
}

void gpu_launch(Gpu *gpu, KernelId id, Batch batch, size_t groups, int group_size) {
    if (!gpu->bound[id]) bind(gpu, id);
    kernel_set_value(gpu->kernels[id], 0, &batch, sizeof batch);
    kernel_launch(gpu->kernels[id], groups, group_size);
}
