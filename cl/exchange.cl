/* Moving the atoms between input order and the slots of a search. A work-item owns one slot, or on a CPU a
 * run of them. */

#define EXCHANGE_KERNEL(name)                                                                                \
    kernel __attribute__((reqd_work_group_size(UPDATE_GROUP, 1, 1))) void name(                              \
        STEP_PARAMETERS EXCHANGE_BUFFERS(AS_PARAMETER))

#define FOR_OWN_SLOTS(slot, stride)                                                                          \
    for (uint slot = get_global_id(0) * SLOTS_AN_ITEM,                                                       \
              end = min(slot + SLOTS_AN_ITEM, c->p.layout.slot_count);                                       \
         slot < end; slot += stride)

/* Writes the state in input order, and a snapshot for the next search. After a fault the last good state
 * stays where it is, and the snapshot is of that. */
EXCHANGE_KERNEL(export_atoms) {
    OPEN_CONTEXT(1, 1);
    c->box_scale = control->box_scale;
    bool good = control->fault == NO_FAULT;
    if (is_first_item()) {
        if (good) control->kept_step = control->step, control->kept_box_scale = c->box_scale;
        *(global Control *)snapshot = *control;
    }
    FOR_OWN_SLOTS (slot, 1) {
        uint4 anchor = anchors(c)[slot], position = positions[slot];
        if (anchor.w == NO_ATOM) continue;
        if (!good) {
            snapshot[CONTROL_SLOTS + anchor.w] = atom_positions[anchor.w];
            continue;
        }
        float3 travel = to_length(edges_over(c, WRAPPED_SPAN), (position.xyz - anchor.xyz) * WRAP);
        atom_positions[anchor.w] = position;
        atom_velocities[anchor.w] = velocities[slot];
        snapshot[CONTROL_SLOTS + anchor.w] = (uint4)(position.xyz, as_uint(dot(travel, travel)));
    }
}

INLINE int link_to_slot(const Context *c, int link) {
    return link < 0 ? link : (int)slot_of_atom(c, link);
}

INLINE void constraints_import(const Context *c, const global int4 *links, const global float4 *shapes) {
    if (!HAS_CONSTRAINTS) return;
    FOR_SHARED_OUT (body, c->p.layout.bodies.end[BODY_WATER], 1) {
        uint leader = leader_of(c, body);
        if (leader == NO_ATOM) continue;
        uint atom = anchors(c)[leader].w;
        int4 to = links[atom];
        c->links[body] = (int4)(link_to_slot(c, to.x), link_to_slot(c, to.y), link_to_slot(c, to.z),
                                link_to_slot(c, to.w));
        c->shapes[body] = shapes[atom];
    }
}

/* A CPU reads the last excluded pairs as a whole vector. */
INLINE void listed_import(const Context *c, const global uint *atoms) {
    if (!HAS_TERMS && !HAS_EXCLUSIONS) return;
    uint count = 4 * c->p.field.listed_count + 2 * (c->p.field.exclusion_count + VECTOR - 1);
    FOR_SHARED_OUT (k, count, 1) c->listed_slots[k] = slot_of_atom(c, atoms[k]);
}

/* Puts each atom in its slot, at the image nearest to its anchor, as the lists' shifts expect. A
 * `batch.steps` of 0 leaves the last prune in force, for a restart. A halted device keeps its old order. */
EXCHANGE_KERNEL(import_atoms) {
    OPEN_CONTEXT(1, 1);
    if (control->alarm | control->stop) return;
    if (is_first_item()) {
        counters_reset(c);
        if (batch.steps) control->prune_at[batch.step & 1] = batch.step, control->peak = 0;
    }
    constraints_import(c, atom_links, atom_shapes);
    listed_import(c, listed_atoms);
    FOR_OWN_SLOTS (slot, 1) {
        uint4 anchor = anchors(c)[slot];
        uint atom = anchor.w;
        bool empty = atom == NO_ATOM;
        uint4 position = (uint4)(anchor.xyz, 0);
        if (!empty) {
            uint4 given = atom_positions[atom];
            position = (uint4)(anchor.xyz + as_uint3(as_int3((given.xyz - anchor.xyz) * WRAP) >> 2), given.w);
            int3 crossed = as_int3(given.xyz - position.xyz) >> BOX_BITS;
            if (crossed.x | crossed.y | crossed.z) {
                atom_images[atom] += (int4)(crossed, 0);
                atom_positions[atom] = position;
            }
        }
        positions[slot] = position;
        velocities[slot] = empty ? (float4)0 : atom_velocities[atom];
        if (batch.steps) pruned_at[slot] = position;
        force_clear(c, slot);
        if (LJ_RULE > RULE_FLAGGED) lj[slot] = atom_lj[empty ? c->p.atom_count : atom];
    }
}

/* Takes the place of the update: moves the forces into the snapshot, slot by slot, as floats. */
EXCHANGE_KERNEL(export_forces) {
    OPEN_CONTEXT(1, 1);
    if (is_first_item()) counters_reset(c);
    FOR_OWN_SLOTS (first, VECTOR) {
        Slots slots = slots_from(first, end);
        Real3 f = times(1 / c->p.guard.force_scale, forces_read(c, slots));
        forces_clear(c, slots);
        scatter(snapshot, slots, (Quad){as_uints(f.x), as_uints(f.y), as_uints(f.z), 0});
    }
}
