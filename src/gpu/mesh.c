/* The shape and the tables of cl/mesh_spline.cl and cl/mesh_solve.cl. */
#include "gpu/gpu.h"

enum { CPU_CHUNK = 512, POINTS_A_BAND = 2048 };

/* The box may shrink this far before the mesh is chosen again, and the wave numbers grow with it. */
constexpr double SHRINKAGE = 0.7;

static bool upload_axes(Gpu *gpu, Error *err) {
    const MeshPlan *plan = gpu->plan;
    float4 *axes;
    if (!ALLOCATE(axes, plan->size[0] + plan->size[1] + plan->size[2], err)) return false;
    size_t count = 0;
    for (int axis = 0; axis < 3; axis++) {
        for (int n = plan->size[axis], k = 0; k < n; k++)
            axes[count++] =
                (float4){(float)cos(2 * M_PI * k / n), (float)sin(2 * M_PI * k / n),
                         (float)mesh_deconvolution(n, plan->order, k), (float)(2 * k > n ? k - n : k)};
    }
    GPU_HAND_OVER(gpu, mesh_axes, axes, count);
    return true;
}

static bool upload_transforms(Gpu *gpu, const Box *box, Error *err) {
    const MeshPlan *plan = gpu->plan;
    double longest = 0;
    for (int axis = 0; axis < 3; axis++)
        longest += M_PI * plan->size[axis] * vec_length(box_reciprocal(box, axis));
    gpu->parameters.mesh.transform_density = (float)((TRANSFORM_NODES - 2) * SHRINKAGE / longest);
    double spacing = 1.0 / gpu->parameters.mesh.transform_density;

    const Split *splits[] = {gpu->variant.coulomb >= FIELD_GAUSSIAN ? &plan->coulomb : nullptr,
                             gpu->variant.lj_meshes ? &plan->dispersion : nullptr};
    float2 *nodes;
    if (!ALLOCATE(nodes, (size_t)2 * TRANSFORM_NODES, err)) return false;
    for (int which = 0; which < 2; which++) {
        for (int node = 0; splits[which] && node < TRANSFORM_NODES; node++) {
            double slope, value = split_spectrum(splits[which], node * spacing, &slope);
            nodes[which * TRANSFORM_NODES + node] = (float2){(float)value, (float)(slope * spacing)};
        }
    }
    GPU_HAND_OVER(gpu, transforms, nodes, (size_t)2 * TRANSFORM_NODES);
    return true;
}

/* Each mesh's weights are scaled to at most 1, and its factor makes up for that. */
static bool upload_channels(Gpu *gpu, Error *err) {
    const System *system = gpu->system;
    const MeshPlan *plan = gpu->plan;
    size_t pitch = system->type_count + 2, count = variant_meshes(&gpu->variant) * pitch;
    float *channels;
    if (!ALLOCATE(channels, count, err)) return false;
    float *next = channels;
    if (gpu->variant.coulomb >= FIELD_GAUSSIAN) {
        double largest = 1e-10;
        for (int i = 0; i < system->atom_count; i++) largest = fmax(largest, fabs(system->atoms[i].charge));
        float weight = gpu->parameters.mesh.charge_weight = (float)(1 / (largest * charge_factor(gpu)));
        next[pitch - 1] = (float)(1 / ((double)weight * weight));
        next += pitch;
    }
    for (int channel = 0; channel < plan->lj_channels; channel++, next += pitch) {
        double largest = 1e-15;
        for (int type = 0; type < system->type_count; type++)
            largest = fmax(largest, fabs(plan->lj_weights[type][channel]));
        for (int type = 0; type < system->type_count; type++)
            next[type] = (float)(plan->lj_weights[type][channel] / largest);
        next[pitch - 1] = (float)(-plan->lj_sign[channel] * largest * largest);
    }
    GPU_HAND_OVER(gpu, channels, channels, count);
    return true;
}

/* The integer mesh has room for 256 weights on a point, or for more where a coarse cell could hold more
 * atoms: 4096 to a cubed cut-off, which is fifty times as dense as water. */
static float weight_scale(const Gpu *gpu, const Box *box) {
    const int *size = gpu->plan->size;
    double cell = box_volume(box) / size[0] / size[1] / size[2];
    double atoms = fmin(4096 * cell / pow(method_cutoff(gpu->method), 3), gpu->system->atom_count);
    return ldexpf(1, 31 - (int)ceil(log2(fmax(atoms, 256))));
}

/* The resident kernel gives each of its work-groups the same number of chunks. */
static u32 chunk_slots(const Gpu *gpu) {
    const Variant *variant = &gpu->variant;
    if (variant->cpu_lanes) return CPU_CHUNK;
    if (!variant->resident) return variant->mesh_group;
    u32 share = (u32)ceil((gpu->parameters.atom_count * 1.03 + 64) / device_info(gpu->device)->compute_units);
    u32 rounds = DIVIDE_UP(share, (u32)variant->resident_group);
    return ROUND_UP(DIVIDE_UP(share, rounds), CLUSTER);
}

/* The most rows that divide a plane evenly, without being too much for one work-group. */
static int band_rows(const MeshShape *mesh) {
    int rows = MIN(mesh->ny, MAX(1, POINTS_A_BAND / mesh->row_pitch));
    while (mesh->ny % rows) rows--;
    return rows;
}

bool mesh_upload(Gpu *gpu, const Box *box, Error *err) {
    int meshes = variant_meshes(&gpu->variant);
    if (!meshes) return true;
    const int *size = gpu->plan->size;
    MeshShape *mesh = &gpu->parameters.mesh;
    *mesh =
        (MeshShape){.nx = size[0],
                    .ny = size[1],
                    .nz = size[2],
                    .row_pitch = 2 * (size[0] / 2 + 1),
                    .chunk = chunk_slots(gpu),
                    .crew = MIN(meshes * MAX(size[0], size[2]), device_info(gpu->device)->compute_units / 2),
                    .weight_scale = weight_scale(gpu, box)};
    mesh->band = band_rows(mesh);
    if (!upload_axes(gpu, err) || !upload_transforms(gpu, box, err) || !upload_channels(gpu, err))
        return false;

    size_t words = (size_t)meshes * mesh->row_pitch * size[1] * size[2];
    fft_free(gpu->fft);
    gpu->fft = nullptr;
    BUFFER_RESERVE(gpu->device, gpu->mesh_weights, gpu->parameters.copies * (words + MESH_SLACK));
    BUFFER_RESERVE(gpu->device, gpu->mesh, words + MESH_SLACK);
    buffer_clear(gpu->device, &gpu->mesh_weights.raw);
    if (!variant_mesh_is_small(&gpu->variant, gpu->plan))
        return fft_create(&gpu->fft, gpu->device, size, meshes, &gpu->mesh.raw, err);
    BUFFER_RESERVE(gpu->device, gpu->spectrum,
                   (size_t)meshes * size[0] * (size[1] / 2 + 1) * size[2] + MESH_SLACK);
    return true;
}
