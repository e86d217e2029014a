/* The engine's life, and forces at given positions. */
#include "md/engine.h"

#include "search/density.h"

#include <string.h>

static bool check_box(const Method *method, const Box *box, Error *err) {
    double cutoff = method_cutoff(method), width = box_width(box);
    if (!(width >= 2 * cutoff * (1 - 1e-12)))
        return fail_with(err, STATUS_INPUT, "the box is %g wide, less than twice the cut-off of %g", width,
                         cutoff);
    const char *objection = box_objection(box, cutoff);
    return !objection || fail_with(err, STATUS_INPUT, "%s", objection);
}

static bool same_box(const Box *a, const Box *b, double least, double most) {
    const Vec3 *given[] = {&a->a, &a->b, &a->c}, *wanted[] = {&b->a, &b->b, &b->c};
    for (int edge = 0; edge < 3; edge++) {
        for (int axis = 0; axis < 3; axis++) {
            double value = given[edge]->at[axis], base = wanted[edge]->at[axis];
            if (base == 0 ? value != 0 : !(value / base >= least && value / base <= most)) return false;
        }
    }
    return true;
}

/* The first box keeps its mesh while that still serves, so that the choice depends on no history. */
static const Box *mesh_box_for(const Md *md, const Box *box) {
    return same_box(box, &md->first_box, 0.93, 1.025) ? &md->first_box : box;
}

bool md_use_box(Md *md, const Box *box, const Box *mesh_box, Error *err) {
    if (!same_box(mesh_box, &md->mesh_box, 1, 1)) {
        Box wanted = *mesh_box;
        md->mesh_box = (Box){};
        if (!mesh_plan_choose(&md->plan, md->system, &wanted, &md->method, err) ||
            !corrections_compute(&md->corrections, md->system, &md->method, &md->plan, err) ||
            (!md->gpu.device && !gpu_create(&md->gpu, md->device, md->system, &md->method, &md->plan, err)) ||
            !gpu_configure(&md->gpu, &wanted, err))
            return false;
        md->mesh_box = wanted;
    }
    md->box = *box;
    md->gpu.parameters.box = edges_of(box, 1);
    md->gpu.parameters.near_image2 = (float)pow(box_least_height(box) / 2, 2);
    gpu_rebind(&md->gpu);
    return true;
}

bool md_create(Md **result, Device *device, const System *system, const Method *method, const Box *box,
               Error *err) {
    Md *md = nullptr;
    *result = nullptr;
    if (!check_box(method, box, err) || !ALLOCATE(md, 1, err)) return false;
    md->device = device;
    md->system = system;
    md->method = *method;
    md->first_box = *box;
    md->current = &md->searches[0];
    md->next = &md->searches[1];
    pinned_reserve(device, &md->snapshot, "the snapshot",
                   (CONTROL_SLOTS + search_slot_bound(system->atom_count)) * sizeof(uint4));
    if (!device_ok(device, err) || !md_use_box(md, box, box, err) || !lists_create(md, err) ||
        !atoms_create(&md->atoms, device, system->atom_count, err)) {
        md_free(md);
        return false;
    }
    *result = md;
    return true;
}

void md_free(Md *md) {
    if (!md) return;
    device_finish(md->device, &(Error){});
    gpu_free(&md->gpu);
    for (size_t k = 0; k < COUNT_OF(md->searches); k++) {
        pinned_free(md->device, &md->searches[k].words);
        buffer_free(md->device, &md->searches[k].buffer);
    }
    pinned_free(md->device, &md->snapshot);
    search_free(md->search);
    pinned_free(md->device, &md->atoms.memory);
    free(md);
}

void control_reset(Md *md) {
    Control *control = &md->control;
    u32 step = (u32)md->step;
    *control = (Control){.step = step,
                         .fault = NO_FAULT,
                         .prune_at = {step - 1, step - 1},
                         .last_prune = control->last_prune,
                         .prunes = control->prunes,
                         .box_scale = control->box_scale,
                         .pruned_box_scale = control->pruned_box_scale,
                         .kept_step = step,
                         .kept_box_scale = control->box_scale};
    buffer_clear(md->device, &md->gpu.counters.raw);
    BUFFER_WRITE(md->device, md->gpu.control, control, 1);
}

bool control_read(Md *md, Error *err) {
    BUFFER_READ(md->device, md->gpu.control, &md->control, 1);
    if (!device_ok(md->device, err)) return false;
    return !md->control.stalled ||
           fail_with(
               err, STATUS_DEVICE,
               "the GPU stopped running all work-groups at once; another program may have taken part of it");
}

bool md_probe_forces(Md *md, bool energy, float *peak, Error *err) {
    md->records[0] = (Record){.step = (u32)md->step, .duties = energy ? DUTY_ENERGY : 0};
    BUFFER_WRITE(md->device, md->gpu.records, md->records, 1);
    md->gpu.parameters.guard.notable_force2 = 0;
    gpu_rebind(&md->gpu);
    gpu_forces_alone(&md->gpu, (Batch){(u32)md->step, 1, 0}, energy);
    if (!control_read(md, err)) return false;
    memcpy(peak, &md->control.peak, sizeof *peak);
    *peak = sqrtf(*peak);
    return true;
}

static bool take_state(Md *md, const State *state, Error *err) {
    md->in_stage = false;
    md->dynamics = (Dynamics){};
    md->next_is = NEXT_NONE;
    md->step = md->search_count = md->early_searches = 0;
    md->search_seconds = 0;
    md->control = (Control){.box_scale = 1, .pruned_box_scale = 1};
    for (int i = 0; i < state->atom_count; i++) {
        Vec3 s = box_to_fractions(&state->box, state->positions[i]);
        if (!(vec_dot(s, s) < 1e18 && vec_dot(state->velocities[i], state->velocities[i]) < 1e30))
            return fail_with(err, STATUS_UNSTABLE, "atom %d has a position or a velocity beyond all range",
                             i + 1);
    }
    if (!check_box(&md->method, &state->box, err) ||
        !md_use_box(md, &state->box, mesh_box_for(md, &state->box), err))
        return false;
    atoms_from_state(&md->gpu, state, &md->atoms);
    gpu_write_atoms(&md->gpu, &md->atoms);
    control_reset(md);
    return true;
}

bool md_begin(Md *md, const State *state, const Dynamics *dynamics, Error *err) {
    if (!take_state(md, state, err)) return false;
    md->dynamics = *dynamics;
    md->books = (Books){};
    coupling_configure(md);
    md->in_stage = lists_begin(md, err);
    return md->in_stage;
}

static bool read_forces(Md *md, Vec3 *forces, Error *err) {
    const uint4 *anchors = md->current->words.at;
    const float4 *by_slot = md->snapshot.at;
    u32 slots = md->current->result.layout.slot_count;
    buffer_read(md->device, &md->gpu.snapshot.raw, md->snapshot.at, slots * sizeof *by_slot);
    for (u32 slot = 0; slot < slots; slot++)
        if (anchors[slot].w != NO_ATOM)
            forces[anchors[slot].w] = vec(by_slot[slot].x, by_slot[slot].y, by_slot[slot].z);
    return device_ok(md->device, err);
}

/* The fixed-point scale follows from the forces, so the last call's is only a guess that may save a pass. */
static bool forces_at_their_scale(Md *md, Error *err) {
    SearchPlan *plan = &md->current->plan;
    for (int pass = 0; pass < 2; pass++) {
        float guess = plan->peak;
        lists_bind(md);
        if (pass == 0)
            gpu_import(&md->gpu, 0, true);
        else
            control_reset(md);
        if (!md_probe_forces(md, true, &plan->peak, err)) return false;
        if (md->control.fault != NO_FAULT) {
            plan->peak = guess;
            return fault_explain(md, err);
        }
        if (force_scale_for(plan->peak) == force_scale_for(guess)) break;
    }
    return true;
}

bool md_evaluate(Md *md, const State *state, Energies *energies, Vec3 *forces, Error *err) {
    if (!take_state(md, state, err)) return false;
    double margin = 0.01 * method_cutoff(&md->method); /* for rounding in the prune */
    md->inner = (InnerPlan){.buffer = margin};
    md->current->plan =
        (SearchPlan){.box_scale = 1,
                     .peak = md->current->plan.peak,
                     .density = local_density(md->atoms.positions, state->atom_count, &md->box),
                     .outer = {.buffer = margin}};
    md->gpu.parameters.field.exclusion_count = md->gpu.all_exclusions;
    if (!lists_search(md, md->current, md->atoms.positions, err) || !forces_at_their_scale(md, err))
        return false;

    BUFFER_READ(md->device, md->gpu.records, md->records, 1);
    md->records[0].sum_scale = md->gpu.parameters.guard.sum_scale;
    *energies = record_energies(md, &md->records[0], box_volume(&md->box));
    return forces ? read_forces(md, forces, err) : device_ok(md->device, err);
}

int64_t md_step(const Md *md) {
    return md->step;
}

static bool read_atoms(Md *md, bool velocities, State *state, Error *err) {
    gpu_read_atoms(&md->gpu, velocities, &md->atoms);
    Box box = md_box(md);
    atoms_to_state(&md->atoms, &box, velocities, md->gpu.variant.cpu_lanes ? 1 : md->search_threads, state);
    return device_ok(md->device, err);
}

bool md_read_state(Md *md, State *state, Error *err) {
    return read_atoms(md, true, state, err);
}

bool md_read_positions(Md *md, State *state, Error *err) {
    return read_atoms(md, false, state, err);
}
