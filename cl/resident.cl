/* Many whole steps in one launch. A launch costs about 6 us, which is more than a small system's whole step;
 * a barrier across work-groups costs about one. The phases are the ones that step.cl launches.
 *
 * There is one work-group for each compute unit, and all must run at once. OpenCL does not promise that, so
 * the host tries it first with no steps, and every wait is bounded. */
#if RESIDENT

#define MOST_POLLS (1u << 22) /* a few seconds */

INLINE void group_announce(const Context *c, int which) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (group_item() == 0) publish_add(counter(c, which));
}

INLINE void group_await(const Context *c, int which, uint count) {
    if (group_item() == 0) {
        volatile global Control *control = c->control;
        for (uint polls = 1; (int)(published(counter(c, which)) - count) < 0; polls++) {
            if (polls % 1024 || (polls < MOST_POLLS && !control->stalled)) continue;
            control->stalled = control->stop = control->alarm = 1;
            break;
        }
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
}

/* Waits until every work-group has come this far. */
INLINE void all_meet(const Context *c, uint *arrivals) {
    group_announce(c, COUNTER_MEETINGS);
    *arrivals += get_num_groups(0);
    group_await(c, COUNTER_MEETINGS, *arrivals);
}

#if MESHES
#define FOR_SHARE(k, count, sharers) for (uint k = get_group_id(0); k < (count); k += (sharers))

/* A small mesh cannot keep the device busy. So a crew of work-groups transforms it while the others start on
 * the pairs, and joins them when it is done. */
INLINE void crew_solve(const Context *c, bool energy) {
    uint crew = c->p.mesh.crew, spread = get_num_groups(0);
    group_await(c, COUNTER_MESH_STAGE, spread);
    FOR_SHARE (plane, MESHES * c->p.mesh.nz, crew) plane_forward(c, plane);
    group_announce(c, COUNTER_MESH_STAGE);

    group_await(c, COUNTER_MESH_STAGE, spread + crew);
    FOR_SHARE (slice, MESHES * c->p.mesh.nx, crew) slice_solve(c, slice, energy);
    group_announce(c, COUNTER_MESH_STAGE);

    group_await(c, COUNTER_MESH_STAGE, spread + 2 * crew);
    FOR_SHARE (plane, MESHES * c->p.mesh.nz, crew) plane_backward(c, plane);
    group_announce(c, COUNTER_MESH_STAGE);
}
#endif

INLINE void all_forces(const Context *c, bool energy) {
    uint groups = get_num_groups(0), crew = MESHES ? c->p.mesh.crew : 0, group = get_group_id(0);
#if MESHES
    FOR_SHARE (chunk, mesh_chunks(c), groups) chunk_visit(c, chunk, true);
    group_announce(c, COUNTER_MESH_STAGE);
    if (group < crew) crew_solve(c, energy);
#endif
    /* Where the pairs take far longer than the mesh, the crew has time for its share of them. */
    uint latecomers = turn_count(c) < 4 * groups * (RESIDENT_GROUP / warp_size()) ? crew : 0;
    if (energy)
        short_range_forces(c, latecomers, true);
    else
        short_range_forces(c, latecomers, false);
#if MESHES
    group_await(c, COUNTER_MESH_STAGE, groups + 3 * crew);
    FOR_SHARE (chunk, mesh_chunks(c), groups) chunk_visit(c, chunk, false);
#endif
}

STEP_KERNEL(resident_steps, RESIDENT_GROUP) {
    OPEN_CONTEXT(1, MESHES ? SCRATCH_WORDS : 1);
    uint arrivals = control->meetings;
    all_meet(c, &arrivals);
    for (; c->step != batch.step + batch.steps; c->step++) {
        if (!forces_open(c)) break;
        uint duties = c->duties;
        all_forces(c, duties & DUTY_ENERGY);
        all_meet(c, &arrivals);

        if (!update_may_run(c)) break;
        if (duties)
            leapfrog(c, true);
        else
            leapfrog(c, false);
        all_meet(c, &arrivals);

        /* The next forces depend on the box, but not on the velocities. */
        if (duties & DUTY_COUPLE) couple(c);
        if (duties & DUTY_BAROSTAT) all_meet(c, &arrivals);
        if (duties) c->record++;
    }
    if (is_first_item()) control->meetings = arrivals;
}

#endif
