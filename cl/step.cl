/* A step as one launch for each phase, which works on every device. src/gpu/step.c queues them in order. */

#define STEP_KERNEL(name, items)                                                                             \
    kernel __attribute__((reqd_work_group_size(items, 1, 1))) void name(STEP_PARAMETERS)

/* Returns whether the step's forces are to be computed, and passes an alarm on to the update if not. */
INLINE bool forces_open(Context *c) {
    c->box_scale = c->control->box_scale;
    if (!c->control->alarm) return true;
    if (is_first_item()) atomic_or(&c->control->stop, 1);
    return false;
}

INLINE bool update_open(Context *c) {
    c->box_scale = c->control->box_scale;
    if (!c->control->stop) return true;
    if (is_first_item()) c->control->alarm = 1;
    return false;
}

/* On a CPU more work-groups are launched than there are threads. Those that start first take a copy each and
 * claim all the work; the rest have nothing to do. */
INLINE bool copy_take(Context *c, int from) {
    if (CPU_LANES) c->copy = atomic_inc(counter(c, from));
    return c->copy < c->p.copies;
}

#define NO_TURN UINT_MAX

/* Listed terms, then pair lists, a warp's turn at a time. The first `dealt` turns have been dealt out, and
 * this warp's is `turn`, if it has one; the others go to whichever warp is free. */
INLINE void short_range_forces(const Context *c, uint turn, uint dealt, bool energy) {
    uint listed = listed_turns(c);
    uint turns = listed + (c->p.layout.list_count + LISTS_A_TURN - 1) / LISTS_A_TURN;
    bool prune = prune_is_due(c);
#define NEXT_TURN() (dealt < turns ? dealt + warp_claim(c, counter(c, COUNTER_WORK)) : turns)
    if (turn == NO_TURN) turn = NEXT_TURN();
    for (; turn < listed; turn = NEXT_TURN()) listed_forces(c, turn, energy);

    each_sum sums = 0;
    for (; turn < turns; turn = NEXT_TURN()) {
        uint first = (turn - listed) * LISTS_A_TURN;
        uint end = CPU_LANES ? min(first + LISTS_A_TURN, c->p.layout.list_count) : first + 1;
        _Pragma("unroll 1") for (uint list = first; list < end; list++) {
            sums += list_forces(c, list + team_in_warp(), prune, energy);
        }
    }
    if (energy) sums_add(c->record->sums + SUM_VIRIAL, sums);
}

INLINE void short_range_launch(Context *c, bool energy) {
    if (!forces_open(c) || !copy_take(c, COUNTER_FORCE_COPIES)) return;
    if (CPU_LANES)
        short_range_forces(c, NO_TURN, 0, energy);
    else
        short_range_forces(c, grid_item() / warp_size(), get_global_size(0) / warp_size(), energy);
}

STEP_KERNEL(forces, FORCE_GROUP) {
    OPEN_CONTEXT(FORCE_GROUP, 1);
    short_range_launch(c, false);
}

STEP_KERNEL(forces_and_energies, FORCE_GROUP) {
    OPEN_CONTEXT(FORCE_GROUP, 1);
    short_range_launch(c, true);
}

STEP_KERNEL(update, UPDATE_GROUP) {
    OPEN_CONTEXT(UPDATE_GROUP, 1);
    if (update_open(c)) leapfrog(c, false);
}

STEP_KERNEL(update_and_measure, UPDATE_GROUP) {
    OPEN_CONTEXT(UPDATE_GROUP, 1);
    if (update_open(c)) leapfrog(c, true);
}

STEP_KERNEL(coupling, UPDATE_GROUP) {
    OPEN_CONTEXT(1, 1);
    if (!control->stop) couple(c);
}

INLINE uint step_duties(const Context *c) {
    return c->record->step == c->step ? c->record->duties : 0;
}

#if MESHES

STEP_KERNEL(mesh_spread, MESH_GROUP) {
    OPEN_CONTEXT(1, SCRATCH_WORDS);
    if (!forces_open(c) || !copy_take(c, COUNTER_MESH_COPIES)) return;
    if (!CPU_LANES)
        chunk_visit(c, get_group_id(0), true);
    else
        for (uint chunk; (chunk = atomic_inc(counter(c, COUNTER_CHUNKS))) < mesh_chunks(c);)
            chunk_visit(c, chunk, true);
}

STEP_KERNEL(mesh_forward, MESH_GROUP) {
    OPEN_CONTEXT(1, SCRATCH_WORDS);
    if (forces_open(c)) plane_forward(c, get_group_id(0));
}

STEP_KERNEL(mesh_solve, MESH_GROUP) {
    OPEN_CONTEXT(MESH_GROUP, SCRATCH_WORDS);
    if (forces_open(c)) slice_solve(c, get_group_id(0), step_duties(c) & DUTY_ENERGY);
}

STEP_KERNEL(mesh_backward, MESH_GROUP) {
    OPEN_CONTEXT(1, SCRATCH_WORDS);
    if (forces_open(c)) plane_backward(c, get_group_id(0));
}

STEP_KERNEL(mesh_to_floats, MESH_GROUP) {
    OPEN_CONTEXT(1, 1);
    band_to_floats(c, get_group_id(0));
}

STEP_KERNEL(mesh_solve_large, MESH_GROUP) {
    OPEN_CONTEXT(MESH_GROUP, 1);
    if (forces_open(c)) band_solve(c, get_group_id(0), step_duties(c) & DUTY_ENERGY);
}

STEP_KERNEL(mesh_gather, MESH_GROUP) {
    OPEN_CONTEXT(1, SCRATCH_WORDS);
    if (forces_open(c)) chunk_visit(c, get_group_id(0), false);
}

#endif
