/* A step as one launch for each phase, which works on every device. src/gpu/step.c queues them in order. */

#define STEP_KERNEL(name, items)                                                                             \
    kernel __attribute__((reqd_work_group_size(items, 1, 1))) void name(STEP_PARAMETERS)

INLINE void step_open(Context *c) {
    uint planned = c->record->step, duties = c->record->duties;
    c->duties = planned == c->step ? duties : 0;
    c->prunes = c->control->prune_at[c->step & 1] == c->step;
    c->box_scale = c->control->box_scale;
}

/* Returns whether the step's forces are to be computed, and passes an alarm on to the update if not. */
INLINE bool forces_open(Context *c) {
    step_open(c);
    if (!c->control->alarm) return true;
    if (is_first_item()) atomic_or(&c->control->stop, 1);
    return false;
}

INLINE bool update_may_run(const Context *c) {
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

/* Short-ranged work comes in turns, each enough for a warp: first the listed terms, then the pair lists.
 *
 * Most turns are dealt out in rounds, a run of them to each work-group, since lists in a row read the same
 * j-atoms and then find them in its cache. The rest go to whichever warp is free, which evens out the load.
 */
typedef struct {
    uint turns, round, dealt;
} Deal;

INLINE uint turn_count(const Context *c) {
    return listed_turns(c) + (c->p.layout.list_count + LISTS_A_TURN - 1) / LISTS_A_TURN;
}

INLINE uint turn_claim(const Context *c, Deal deal) {
    return deal.dealt < deal.turns ? deal.dealt + warp_claim(c, counter(c, COUNTER_WORK)) : deal.turns;
}

INLINE uint turn_after(const Context *c, Deal deal, uint turn) {
    return turn + deal.round < deal.dealt ? turn + deal.round : turn_claim(c, deal);
}

/* The first `latecomers` work-groups are dealt nothing. */
INLINE void short_range_forces(const Context *c, uint latecomers, bool energy) {
    uint listed = listed_turns(c), turns = turn_count(c);
    uint groups = get_num_groups(0) - latecomers, group = get_group_id(0) - latecomers;
    uint warp = group_item() / warp_size(),
         run = min(group_size() / warp_size(), (turns + groups - 1) / max(groups, 1u));
    Deal deal = {turns, run * groups, run * groups * max(1u, turns * 3 / 4 / max(run * groups, 1u))};

    uint turn = group < groups && warp < run ? group * run + warp : turn_claim(c, deal);
    each_sum sums = 0, listed_sums = 0;
    for (; turn < listed; turn = turn_after(c, deal, turn))
        listed_forces(c, turn, energy, &sums, &listed_sums);
    for (; turn < turns; turn = turn_after(c, deal, turn)) {
        uint first = (turn - listed) * LISTS_A_TURN;
        uint end = CPU_LANES ? min(first + LISTS_A_TURN, c->p.layout.list_count) : first + 1;
        _Pragma("unroll 1") for (uint list = first, room = UINT_MAX; list < end; list++) {
            sums += list_forces(c, list + team_in_warp(), &room, energy);
        }
    }
    if (energy) sums_add(c, c->record->sums + SUM_VIRIAL, sums);
    if (energy && HAS_TERMS) sums_add(c, c->record->sums + SUM_LISTED, listed_sums);
}

INLINE void short_range_launch(Context *c, bool energy) {
    if (!forces_open(c) || !copy_take(c, COUNTER_FORCE_COPIES)) return;
    short_range_forces(c, CPU_LANES ? get_num_groups(0) : 0, energy);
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
    step_open(c);
    if (update_may_run(c)) leapfrog(c, false);
}

STEP_KERNEL(update_and_measure, UPDATE_GROUP) {
    OPEN_CONTEXT(UPDATE_GROUP, 1);
    step_open(c);
    if (update_may_run(c)) leapfrog(c, true);
}

STEP_KERNEL(coupling, UPDATE_GROUP) {
    OPEN_CONTEXT(1, 1);
    if (!control->stop) couple(c);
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
    if (forces_open(c)) slice_solve(c, get_group_id(0), c->duties & DUTY_ENERGY);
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
    if (forces_open(c)) band_solve(c, get_group_id(0), c->duties & DUTY_ENERGY);
}

STEP_KERNEL(mesh_gather, MESH_GROUP) {
    OPEN_CONTEXT(1, SCRATCH_WORDS);
    if (forces_open(c)) chunk_visit(c, get_group_id(0), false);
}

#endif
