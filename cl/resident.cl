/* Many whole steps in one launch. A launch costs about 6 us, which is more than a small system's whole step;
 * a barrier across work-groups costs about one. The phases are the ones that step.cl launches.
 *
 * There is one work-group for each compute unit, and all must run at once. OpenCL does not promise that, so
 * the host tries it first with no steps, and every wait is bounded. */
#if RESIDENT

#ifdef PROFILE
#define TICK(n) if (group_item() == 0) { uint now; __asm__ volatile("mov.u32 %0, %%clock;" : "=r"(now) :: "memory"); c->exchange[n] += now - c->exchange[15]; c->exchange[15] = now; }
#else
#define TICK(n)
#endif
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
    TICK(2)
    FOR_SHARE(plane, MESHES * c->p.mesh.nz, crew) plane_forward(c, plane);
    TICK(3)
    group_announce(c, COUNTER_MESH_STAGE);

    group_await(c, COUNTER_MESH_STAGE, spread + crew);
    FOR_SHARE(slice, MESHES * c->p.mesh.nx, crew) slice_solve(c, slice, energy);
    TICK(4)
    group_announce(c, COUNTER_MESH_STAGE);

    group_await(c, COUNTER_MESH_STAGE, spread + 2 * crew);
    FOR_SHARE(plane, MESHES * c->p.mesh.nz, crew) plane_backward(c, plane);
    TICK(5)
    group_announce(c, COUNTER_MESH_STAGE);
}
#endif

INLINE void all_forces(const Context *c, bool energy) {
    uint groups = get_num_groups(0), crew = MESHES ? c->p.mesh.crew : 0, group = get_group_id(0);
#if MESHES
    FOR_SHARE(chunk, mesh_chunks(c), groups) chunk_visit(c, chunk, true);
    group_announce(c, COUNTER_MESH_STAGE);
    TICK(1)
    if (group < crew) crew_solve(c, energy);
#endif
    /* Where the pairs take far longer than the mesh, the crew has time for its share of them. */
    uint latecomers = turn_count(c) < 4 * groups * (RESIDENT_GROUP / warp_size()) ? crew : 0;
    if (energy) short_range_forces(c, latecomers, true);
    else short_range_forces(c, latecomers, false);
#if MESHES
    TICK(6)
    group_await(c, COUNTER_MESH_STAGE, groups + 3 * crew);
    TICK(7)
    FOR_SHARE(chunk, mesh_chunks(c), groups) chunk_visit(c, chunk, false);
#endif
}

STEP_KERNEL(resident_steps, RESIDENT_GROUP) {
    OPEN_CONTEXT(1, MESHES ? SCRATCH_WORDS : 1);
    uint arrivals = control->meetings;
#ifdef PROFILE
    local uint ticks[16];
    c->exchange = ticks;
    if (group_item() < 16) ticks[group_item()] = 0;
#endif
    all_meet(c, &arrivals);
    TICK(14)
#ifdef PROFILE
    ulong g0, g1;
    __asm__ volatile("mov.u64 %0, %%globaltimer;" : "=l"(g0));
#endif
    for (; c->step != batch.step + batch.steps; c->step++) {
        uint duties = step_duties(c);
        if (!forces_open(c)) break;
        TICK(0)
        all_forces(c, duties & DUTY_ENERGY);
        TICK(8)
        all_meet(c, &arrivals);
        TICK(9)

        if (!update_open(c)) break;
        if (duties)
            leapfrog(c, true);
        else
            leapfrog(c, false);
        TICK(10)
        all_meet(c, &arrivals);
        TICK(11)

        if (duties & DUTY_COUPLE) {
            couple(c);
            all_meet(c, &arrivals);
        }
        if (duties) c->record++;
    }
    if (is_first_item()) control->meetings = arrivals;
#ifdef PROFILE
    uint n = batch.steps;
    __asm__ volatile("mov.u64 %0, %%globaltimer;" : "=l"(g1));
    if (group_item() == 0 && get_group_id(0) % 100 == 0 && n > 10 && batch.step <= 900 && batch.step + n > 900)
        printf("PROF g%d ns%d open %d spread %d wait %d fwd %d solve %d back %d pairs %d wait %d gather/pairs %d meet %d update %d meet %d\n", (int)get_group_id(0), (int)((g1-g0)/n), ticks[0]/n, ticks[1]/n, ticks[2]/n, ticks[3]/n, ticks[4]/n, ticks[5]/n, ticks[6]/n, ticks[7]/n, ticks[8]/n, ticks[9]/n, ticks[10]/n, ticks[11]/n);
#endif
}

#endif
