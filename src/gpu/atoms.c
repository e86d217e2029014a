/* The atoms in input order, from which cl/exchange.cl fills the slots. */
#include "gpu/gpu.h"
#include "gpu/lj_rules.h"

#include <string.h>

static bool upload_lj(Gpu *gpu, Error *err) {
    const System *system = gpu->system;
    float2 of_type[MAX_ATOM_TYPES], *lj;
    if (!ALLOCATE(lj, system->atom_count + 1, err)) return false;
    for (int type = 0; type < system->type_count; type++)
        of_type[type] = lj_factors(system, gpu->variant.lj_rule, type);
    for (int i = 0; i < system->atom_count; i++) lj[i] = of_type[system->atoms[i].type];
    lj[system->atom_count] = lj_factors(system, gpu->variant.lj_rule, system->type_count); /* for padding */
    GPU_HAND_OVER(gpu, atom_lj, lj, (size_t)system->atom_count + 1);
    return true;
}

static void link_bodies(const System *system, int4 *links, float4 *shapes) {
    FOR_EACH (const Water, water, system->waters) {
        int oxygen = water->oxygen;
        double half_width = water->hh / 2, height = sqrt(water->oh * water->oh - half_width * half_width);
        links[oxygen] = (int4){oxygen + 1, oxygen + 2, LINK_NONE, LINK_NONE};
        shapes[oxygen] = (float4){(float)height, (float)half_width, 0, 0};
    }
    FOR_EACH (const Star, star, system->stars) {
        int ends[MAX_STAR_CONSTRAINTS] = {LINK_NONE, LINK_NONE, LINK_NONE, LINK_NONE};
        float lengths[MAX_STAR_CONSTRAINTS] = {};
        for (int k = 0; k < star->count; k++) {
            ends[k] = star->ends[k];
            lengths[k] = (float)star->lengths[k];
        }
        links[star->centre] = (int4){ends[0], ends[1], ends[2], ends[3]};
        shapes[star->centre] = (float4){lengths[0], lengths[1], lengths[2], lengths[3]};
    }
}

static bool upload_constraints(Gpu *gpu, Error *err) {
    size_t count = gpu->system->atom_count;
    int4 *links = nullptr;
    float4 *shapes = nullptr;
    if (!ALLOCATE(links, count, err) || !ALLOCATE(shapes, count, err)) {
        free(links);
        return false;
    }
    link_bodies(gpu->system, links, shapes);
    GPU_HAND_OVER(gpu, atom_links, links, count);
    GPU_HAND_OVER(gpu, atom_shapes, shapes, count);
    return true;
}

bool atoms_upload(Gpu *gpu, Error *err) {
    size_t count = gpu->system->atom_count;
    BUFFER_RESERVE(gpu->device, gpu->atom_positions, count);
    BUFFER_RESERVE(gpu->device, gpu->atom_velocities, count);
    BUFFER_RESERVE(gpu->device, gpu->atom_images, count);
    return (gpu->variant.lj_rule <= RULE_FLAGGED || upload_lj(gpu, err)) &&
           (!(gpu->variant.has_waters || gpu->variant.has_stars) || upload_constraints(gpu, err));
}

bool atoms_create(Atoms *atoms, Device *device, int count, Error *err) {
    pinned_reserve(device, &atoms->memory, "the atoms",
                   count * (sizeof(uint4) + sizeof(float4) + sizeof(int4)));
    if (!device_ok(device, err)) return false;
    atoms->positions = atoms->memory.at;
    atoms->velocities = (float4 *)(atoms->positions + count);
    atoms->images = (int4 *)(atoms->velocities + count);
    return true;
}

void atoms_dress(const Gpu *gpu, Atoms *atoms) {
    double factor = charge_factor(gpu);
    for (int i = 0; i < gpu->system->atom_count; i++) {
        float charge = (float)(factor * gpu->system->atoms[i].charge);
        u32 *bits = memcpy(&atoms->positions[i].w, &charge, sizeof charge);
        if (gpu->variant.lj_rule == RULE_FLAGGED) *bits = (*bits & ~1U) | gpu->has_lj[i];
        atoms->velocities[i].w = (float)(1 / gpu->system->atoms[i].mass);
    }
}

void atoms_from_state(const Gpu *gpu, const State *state, Atoms *atoms) {
    for (int i = 0; i < state->atom_count; i++) {
        Vec3 v = state->velocities[i];
        atoms->positions[i] = fractions_of(&state->box, state->positions[i], &atoms->images[i]);
        atoms->velocities[i] = (float4){(float)v.x, (float)v.y, (float)v.z, 0};
    }
    atoms_dress(gpu, atoms);
}

void atoms_to_state(const Atoms *atoms, const Box *box, bool velocities, int threads, State *state) {
    state->box = *box;
#pragma omp parallel for num_threads(threads)
    for (int i = 0; i < state->atom_count; i++) {
        const float4 *v = &atoms->velocities[i];
        state->positions[i] = position_of(box, atoms->positions[i], atoms->images[i]);
        if (velocities) state->velocities[i] = vec(v->x, v->y, v->z);
    }
}

void gpu_write_atoms(Gpu *gpu, const Atoms *atoms) {
    size_t count = gpu->system->atom_count;
    BUFFER_WRITE(gpu->device, gpu->atom_positions, atoms->positions, count);
    BUFFER_WRITE(gpu->device, gpu->atom_velocities, atoms->velocities, count);
    BUFFER_WRITE(gpu->device, gpu->atom_images, atoms->images, count);
}

void gpu_read_atoms(Gpu *gpu, bool velocities, Atoms *atoms) {
    size_t count = gpu->system->atom_count;
    BUFFER_READ(gpu->device, gpu->atom_positions, atoms->positions, count);
    if (velocities) BUFFER_READ(gpu->device, gpu->atom_velocities, atoms->velocities, count);
    BUFFER_READ(gpu->device, gpu->atom_images, atoms->images, count);
}
