/* The engine's part of a checkpoint.
 *
 * Force bits depend on the lists, so an exact restart needs the same ones. They are not stored, but made
 * again from what they were made from: the plan and the positions of the current search, of the next one if
 * it is ready, and of the last prune. Numbers are little-endian, field by field, in the order of this file.
 */
#include "md/engine.h"

enum { RECORD_VERSION = 2 };

/* Goes either way, so that the layout is written once. */
typedef struct {
    Bytes *out;
    ByteReader *in;
} Codec;

static void pass(Codec codec, void *data, size_t size) {
    if (codec.out)
        bytes_append(codec.out, data, size);
    else
        bytes_take(codec.in, data, size);
}

#define PASS(codec, field) pass(codec, &(field), sizeof(field))

typedef struct {
    u32 version, atom_count;
    u32 background, next_is_ready, prune_is_due, peak;
    Box mesh_box;
} Header;

static void pass_header(Codec codec, Header *header, Md *md) {
    PASS(codec, header->version);
    PASS(codec, header->atom_count);
    PASS(codec, header->background);
    PASS(codec, header->next_is_ready);
    PASS(codec, header->prune_is_due);
    PASS(codec, header->peak);
    PASS(codec, header->mesh_box);
    PASS(codec, md->box);
    PASS(codec, md->control.box_scale);
    PASS(codec, md->control.last_prune);
    PASS(codec, md->control.prunes);
    PASS(codec, md->step);
    PASS(codec, md->renewal);
    PASS(codec, md->books.work);
    PASS(codec, md->books.volume_change);
    PASS(codec, md->inner.buffer);
    PASS(codec, md->inner.travel);
    PASS(codec, md->inner.interval);
    if (header->version >= 2)
        PASS(codec, md->control.pruned_box_scale);
    else /* its lists were pruned after every change of the box */
        md->control.pruned_box_scale = md->control.box_scale;
}

static void pass_plan(Codec codec, SearchPlan *plan) {
    PASS(codec, plan->step);
    PASS(codec, plan->box_scale);
    PASS(codec, plan->peak);
    PASS(codec, plan->shrinkage);
    PASS(codec, plan->density);
    PASS(codec, plan->motion.steps);
    PASS(codec, plan->motion.sigma);
    PASS(codec, plan->motion.farthest);
    PASS(codec, plan->outer.buffer);
    PASS(codec, plan->outer.travel);
    PASS(codec, plan->outer.lifetime);
}

/* The x, y and z of each of `count` four-word items. */
static void pass_vectors(Codec codec, void *items, int count) {
    for (int i = 0; i < count; i++) pass(codec, (uint4 *)items + i, 3 * sizeof(u32));
}

static void pass_atoms(Codec codec, Atoms *atoms, int count) {
    pass_vectors(codec, atoms->positions, count);
    pass_vectors(codec, atoms->velocities, count);
    pass_vectors(codec, atoms->images, count);
}

/* ---- Saving. */

static void save_in_input_order(Md *md, const PairSearch *search, const uint4 *by_slot, Bytes *record) {
    const u32 *slot_of_atom = (const u32 *)search->words.at + search->result.layout.slot_of_atom;
    for (int i = 0; i < md->system->atom_count; i++)
        bytes_append(record, by_slot + slot_of_atom[i], 3 * sizeof(u32));
}

static void save_search(Md *md, PairSearch *search, Bytes *record) {
    pass_plan((Codec){.out = record}, &search->plan);
    save_in_input_order(md, search, search->words.at, record);
}

bool md_save(Md *md, Bytes *record, Error *err) {
    if (!md->in_stage) return fail_with(err, STATUS_INPUT, "no stage of dynamics is under way");
    if (!lists_prepare_next(md, err) || !control_read(md, err)) return false;
    Codec codec = {.out = record};
    u32 step = (u32)md->step;
    Header header = {RECORD_VERSION,
                     md->system->atom_count,
                     md->rules.background,
                     md->next_is == NEXT_READY,
                     md->control.prune_at[step & 1] == step,
                     md->control.peak,
                     md->mesh_box};
    pass_header(codec, &header, md);
    save_search(md, md->current, record);
    if (header.next_is_ready) save_search(md, md->next, record);

    uint4 *pruned_at = md->snapshot.at;
    BUFFER_READ(md->device, md->gpu.pruned_at, pruned_at, md->current->result.layout.slot_count);
    save_in_input_order(md, md->current, pruned_at, record);
    gpu_read_atoms(&md->gpu, true, &md->atoms);
    pass_atoms(codec, &md->atoms, md->system->atom_count);
    return device_ok(md->device, err) && bytes_ok(record, err);
}

/* ---- Restoring. */

static bool damaged(Error *err) {
    return fail_with(err, STATUS_INPUT,
                     "the checkpoint's engine state is damaged, or is that of another system");
}

static bool restore_search(Md *md, PairSearch *search, ByteReader *record, Error *err) {
    const SearchPlan *plan = &search->plan;
    pass_plan((Codec){.in = record}, &search->plan);
    pass_vectors((Codec){.in = record}, md->atoms.positions, md->system->atom_count);
    bool sane = plan->box_scale > 0 && plan->density > 0 && plan->outer.buffer >= 0 && plan->shrinkage >= 0 &&
                plan->outer.lifetime > 0 && plan->step <= md->step;
    return record->failed || !sane ? damaged(err) : lists_search(md, search, md->atoms.positions, err);
}

/* Runs the force kernel once at the positions and the box of the last prune, for the sake of the inner lists.
 */
static bool restore_prune(Md *md, ByteReader *record, Error *err) {
    float peak, box_scale = md->control.box_scale;
    md->control.box_scale = md->control.pruned_box_scale;
    pass_vectors((Codec){.in = record}, md->atoms.positions, md->system->atom_count);
    atoms_dress(&md->gpu, &md->atoms);
    gpu_write_atoms(&md->gpu, &md->atoms);
    control_reset(md);
    lists_bind(md);
    gpu_import(&md->gpu, (u32)md->step, true);
    bool ok = md_probe_forces(md, false, &peak, err);
    md->control.box_scale = box_scale;
    return ok;
}

static void restore_atoms(Md *md, const Header *header, ByteReader *record) {
    u32 step = (u32)md->step;
    pass_atoms((Codec){.in = record}, &md->atoms, md->system->atom_count);
    atoms_dress(&md->gpu, &md->atoms);
    gpu_write_atoms(&md->gpu, &md->atoms);
    control_reset(md);
    md->control.peak = header->peak;
    if (header->prune_is_due) md->control.prune_at[step & 1] = step;
    BUFFER_WRITE(md->device, md->gpu.control, &md->control, 1);
    lists_bind(md);
    gpu_import(&md->gpu, step, false);
}

bool md_restore(Md *md, ByteReader *record, const Dynamics *dynamics, Error *err) {
    Header header;
    md->in_stage = false;
    pass_header((Codec){.in = record}, &header, md);
    if (header.version > RECORD_VERSION)
        return fail_with(err, STATUS_INPUT,
                         "the checkpoint is from a newer froglet; resume it with that one");
    if (record->failed || header.atom_count != (u32)md->system->atom_count || md->step < 0 ||
        md->renewal < md->step ||
        !(md->control.box_scale > 0 && md->control.pruned_box_scale > 0 && box_volume(&md->box) > 0))
        return damaged(err);

    Control control = md->control;
    md->dynamics = *dynamics;
    if (!md_use_box(md, &md->box, &header.mesh_box, err)) return false;
    md->control = control;
    coupling_configure(md);
    lists_choose_rules(md);
    if (!restore_search(md, md->current, record, err) ||
        (header.next_is_ready && !restore_search(md, md->next, record, err)) ||
        !restore_prune(md, record, err))
        return false;
    restore_atoms(md, &header, record);
    if (record->failed) return damaged(err);
    md->next_is = header.next_is_ready ? NEXT_READY : NEXT_NONE;
    md->search_count = md->early_searches = 0;
    md->in_stage = true;
    if (header.background == md->rules.background) return device_ok(md->device, err);

    /* The lists were planned for another kind of device. */
    gpu_export(&md->gpu);
    return lists_repair(md, err);
}
