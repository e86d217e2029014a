/* Says in the user's terms why the device gave up. */
#include "md/engine.h"

typedef struct {
    int atom, other; /* -1: there is no other */
    double distance;
} Encounter;

/* The closest pair that interacts, with one of its atoms in slots `first` to `end`. */
static Encounter closest_encounter(const Md *md, const uint4 *positions, u32 first, u32 end) {
    const uint4 *anchors = md->current->words.at;
    Box box = md_box(md);
    Encounter closest = {(int)anchors[first].w, -1, INFINITY};
    for (u32 slot = first; slot < end && anchors[slot].w != NO_ATOM; slot++) {
        Vec3 own = position_of(&box, positions[slot], (int4){});
        for (u32 other = 0; other < md->current->result.layout.slot_count; other++) {
            if (other == slot || anchors[other].w == NO_ATOM) continue;
            Vec3 r = box_nearest_image(&box, vec_sub(own, position_of(&box, positions[other], (int4){})));
            int i = (int)anchors[slot].w, j = (int)anchors[other].w;
            if (vec_length(r) < closest.distance && !system_excludes(md->system, i, j))
                closest = (Encounter){i, j, vec_length(r)};
        }
    }
    return closest;
}

static void name_atom(const System *system, int index, Bytes *text) {
    const Atom *atom = &system->atoms[index];
    bytes_printf(text, "atom %d (%s in %s %d)", index + 1, atom->name, atom->residue_name, atom->residue);
}

static const char *length_unit(const Md *md) {
    return md->system->units.reduced ? "" : " nm";
}

static void describe(const Md *md, u32 fault, Encounter encounter, Bytes *text) {
    if (fault == FAULT_FORCE) bytes_printf(text, "the force on ");
    if (fault == FAULT_CONSTRAINT) bytes_printf(text, "the constraints on ");
    name_atom(md->system, encounter.atom, text);
    if (fault == FAULT_FORCE) bytes_printf(text, " is too large to sum");
    if (fault == FAULT_CONSTRAINT) bytes_printf(text, " cannot be met, as it turns too far in one step");
    if (fault == FAULT_RUNAWAY)
        bytes_printf(text, " would move more than %.2g%s in one step",
                     sqrtf(md->gpu.parameters.integrator.longest_step2), length_unit(md));
    if (encounter.other < 0) return;
    bytes_printf(text, "; it is at a distance of %.3g%s from ", encounter.distance, length_unit(md));
    name_atom(md->system, encounter.other, text);
}

static void advise(const Md *md, int64_t step, Encounter encounter, Bytes *text) {
    const SearchPlan *plan = &md->current->plan;
    if (!md->in_stage || (step < 2 && encounter.distance < 0.5 / cbrt(plan->density))) {
        bytes_printf(text, ". The likely cause is atoms that overlap: run a minimize stage first");
        return;
    }
    bool unguarded = !isfinite(plan->outer.travel) || (md->inner.interval && !isfinite(md->inner.travel));
    if (unguarded)
        bytes_printf(text, ". An atom may have outrun the pair lists, whose buffers were set by hand: "
                           "leave pair_list out");
    bytes_printf(text,
                 ". %s likely cause is too long a time step: try a dt well below %g%s, "
                 "and a minimize stage first if the start is strained",
                 unguarded ? "The other" : "The", md->dynamics.dt, md->system->units.reduced ? "" : " ps");
}

bool fault_explain(Md *md, Error *err) {
    u32 slot = md->control.fault >> 2, fault = md->control.fault & 3;
    size_t slots = md->current->result.layout.slot_count;
    uint4 *positions;
    if (!ALLOCATE(positions, slots, err)) return false;
    BUFFER_READ(md->device, md->gpu.positions, positions, slots);

    /* The pair kernel knows only the cluster. */
    u32 first = fault == FAULT_FORCE ? slot / CLUSTER * CLUSTER : slot;
    Encounter encounter =
        closest_encounter(md, positions, first, first + (fault == FAULT_FORCE ? CLUSTER : 1));
    int64_t step = step_of(md, md->control.step) - (fault != FAULT_FORCE);
    Bytes text = {};
    if (md->in_stage) bytes_printf(&text, "the simulation became unstable at step %lld: ", (long long)step);
    describe(md, fault, encounter, &text);
    advise(md, step, encounter, &text);
    if (device_ok(md->device, err) && bytes_ok(&text, err))
        error_add(err, STATUS_UNSTABLE, (Place){}, "%s", text.at);
    bytes_free(&text);
    free(positions);
    return false;
}

bool small_box_explain(const Md *md, Error *err) {
    Box box = md_box(md);
    double width = box_width(&box);
    if (box_least_height(&box) / LEAST_BOX_HEIGHT < width / 2)
        return fail_with(err, STATUS_INPUT, "at step %lld the barostat cannot go on: %s", (long long)md->step,
                         box_objection(&box, width / 2));
    const char *length = length_unit(md);
    return fail_with(err, STATUS_INPUT,
                     "at step %lld the barostat is about to shrink the box, now %.4g%s wide, below twice the "
                     "cut-off of %g%s. Use more atoms: twice as many (%d) leave room for the box to halve in "
                     "volume, and system.replicate: [2, 2, 2] for it to halve in width. A cut-off of %.3g%s "
                     "would let it shrink by a tenth",
                     (long long)md->step, width, length, method_cutoff(&md->method), length,
                     2 * md->system->atom_count, 0.45 * width, length);
}
