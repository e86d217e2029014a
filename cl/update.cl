/* Leapfrog: v(t + dt/2) = v(t - dt/2) + f(t) dt / m, then x(t + dt) = x(t) + v(t + dt/2) dt, with constraints
 * in between. The same pass clears the forces and watches how far atoms have moved.
 *
 * A lane owns a body. */

typedef struct {
    Slots slots;
    ints present; /* other lanes repeat a slot or have an empty one, and count for nothing */
    Quad position;
    Quad mark; /* where it was at the last prune or, in the step of a prune, at the search */
    Real3 old_velocity, velocity;
    real inverse_mass;
} Movers;

typedef struct {
    bool measured;
    Tally virial, kinetic, momentum;
} Update;

/* Only reads, so that the loads of a whole body can be in flight together. */
INLINE Movers movers_kick(const Context *c, Slots slots, ints present) {
    Quad position = gather(c->positions, slots), velocity = gather(c->velocities, slots);
    Quad mark = gather(c->prunes ? anchors(c) : c->pruned_at, slots);
    real inverse_mass = as_real(velocity.w);
    real kick = inverse_mass * (c->p.integrator.dt / c->p.guard.force_scale);
    Real3 kicked = add_times(as_real3(velocity), kick, forces_read(c, slots));
    return (Movers){slots, present, position, mark, as_real3(velocity), kicked, inverse_mass};
}

INLINE ints moved_beyond(const Context *c, Quad now, Quad then, float distance2) {
    Real3 r = short_separations(c, now, then);
    return inner_product(r, r) > distance2;
}

INLINE void request_prune(const Context *c) {
    atomic_xchg(&c->control->prune_at[(c->step + 1) & 1], c->step + 1);
}

/* The outer list matters only when it is pruned, so it is enough to check it then. */
INLINE void movers_watch(const Context *c, const Movers *m, Quad moved) {
    bool pruned = c->prunes;
    const Guard *guard = &c->p.guard;
    if (any_lane(m->present & moved_beyond(c, moved, pruned ? m->position : m->mark, guard->prune_travel2)))
        request_prune(c);
    if (!pruned && !guard->watch_every_step) return;
    Quad anchor = pruned ? m->mark : gather(anchors(c), m->slots);
    if (any_lane(m->present & moved_beyond(c, moved, anchor, guard->list_travel2)))
        atomic_or(&c->control->alarm, 1);
    if (pruned) scatter(c->pruned_at, m->slots, m->position);
}

INLINE void movers_measure(const Movers *m, Update *update) {
    real mass = m->present ? 1 / m->inverse_mass : (real)0;
    real before[3] = {m->old_velocity.x, m->old_velocity.y, m->old_velocity.z};
    real after[3] = {m->velocity.x, m->velocity.y, m->velocity.z};
    UNROLL for (int axis = 0; axis < 3; axis++) {
        update->kinetic.at[axis] += mass * before[axis] * before[axis];
        update->kinetic.at[3 + axis] += mass * after[axis] * after[axis];
        update->momentum.at[axis] += mass * after[axis];
    }
}

/* An atom that would leap stays where it is, for the host to see what it ran into. */
INLINE Real3 movers_check(const Context *c, const Movers *m, Real3 step) {
    real step2 = inner_product(step, step);
    ints leaps = !(step2 <= c->p.integrator.longest_step2);
    if (!any_lane(leaps & m->present)) return step;
    UNROLL for (int l = 0; l < VECTOR; l++) {
        if (element(leaps & m->present, l))
            report_fault(c, m->slots.at[l], isnan(element(step2, l)) ? FAULT_CONSTRAINT : FAULT_RUNAWAY);
    }
    atomic_or(&c->control->alarm, 1);
    return choose(leaps, (Real3){0, 0, 0}, step);
}

INLINE void movers_drift(const Context *c, const Movers *m, Update *update) {
    Real3 step = movers_check(c, m, times(c->p.integrator.dt, m->velocity));
    Real3 fractions = {APPLY_EDGES(edges_inverse(edges_over(c, BOX_SPAN)), step.x, step.y, step.z)};
    Quad moved = {m->position.x + as_uints(to_fixed(fractions.x)),
                  m->position.y + as_uints(to_fixed(fractions.y)),
                  m->position.z + as_uints(to_fixed(fractions.z)), m->position.w};
    movers_watch(c, m, moved);
    forces_clear(c, m->slots);
    scatter(c->positions, m->slots, moved);
    scatter(c->velocities, m->slots,
            (Quad){as_uints(m->velocity.x), as_uints(m->velocity.y), as_uints(m->velocity.z),
                   as_uints(m->inverse_mass)});
    if (update->measured) movers_measure(m, update);
}

INLINE void atoms_move(const Context *c, Slots slots, ints present, Update *update) {
    Movers atoms = movers_kick(c, slots, present);
    atoms.present &= atoms.inverse_mass > 0;
    movers_drift(c, &atoms, update);
}

/* Where a body has fewer ends, the centre stands in; it is stored last, over them. */
INLINE Movers end_kick(const Context *c, const Movers *centre, uints link) {
    ints linked = as_ints(link) >= 0;
    Slots slots;
    UNROLL for (int l = 0; l < VECTOR; l++) {
        slots.at[l] = element(linked, l) ? element(link, l) : centre->slots.at[l];
    }
    return movers_kick(c, slots, linked & centre->present);
}

INLINE void molecules_move(const Context *c, Slots bodies, Slots slots, ints present, int kind,
                           Update *update) {
    const int count = kind == BODY_WATER ? 2 : STAR_ENDS;
    const float dt = c->p.integrator.dt;
    Quad links = gather(c->links, bodies), shape = gather(c->shapes, bodies);
    uints link[4] = {links.x, links.y, links.z, links.w};
    real lengths[4] = {as_real(shape.x), as_real(shape.y), as_real(shape.z), as_real(shape.w)};

    Movers centre = movers_kick(c, slots, present), ends[4];
    Real3 old[4], free[4], corrections[4];
    real recoil[4];
    ints linked[4];
    UNROLL for (int h = 0; h < count; h++) {
        ends[h] = end_kick(c, &centre, kind == BODY_WATER ? link[h] & INT_MAX : link[h]);
        linked[h] = as_ints(link[h]) >= 0;
        old[h] = short_separations(c, ends[h].position, centre.position);
        free[h] = add_times(old[h], dt, subtract(ends[h].velocity, centre.velocity));
        recoil[h] = centre.inverse_mass / ends[h].inverse_mass;
    }

    if (kind == BODY_WATER)
        settle(old, free, lengths[0], lengths[1], recoil[0] / (1 + 2 * recoil[0]), corrections);
    else
        shake(old, free, lengths, recoil, linked, c->p.integrator.constraint_tolerance, corrections);

    UNROLL for (int h = 0; h < count; h++) {
        if (kind == BODY_STAR && !any_lane(linked[h])) continue;
        Real3 change = times(1 / dt, corrections[h]);
        ends[h].velocity = add(ends[h].velocity, change);
        centre.velocity = add_times(centre.velocity, -recoil[h], change);
        if (update->measured) {
            real mass_rate = ends[h].present ? 1 / (dt * ends[h].inverse_mass) : (real)0;
            tally_virial(&update->virial, old[h], times(mass_rate, change));
        }
        movers_drift(c, &ends[h], update);
    }
    movers_drift(c, &centre, update);
}

/* Moves a vector of bodies from number `first` on, if they are of this kind. */
INLINE void bodies_move(const Context *c, uint first, int kind, Update *update) {
    uint end = c->p.layout.bodies.end[kind];
    if (first < c->p.layout.bodies.first[kind] || first >= end) return;
    Slots bodies = slots_from(first, end), slots;
    UNROLL for (int l = 0; l < VECTOR; l++) slots.at[l] = leader_of(c, bodies.at[l]);
    ints present = first + element_numbers() < end;
    if (kind == BODY_ATOM)
        atoms_move(c, slots, present, update);
    else
        molecules_move(c, bodies, slots, present, kind, update);
}

INLINE void counters_reset(const Context *c) {
    for (int which = 0; which < COUNTER_MEETINGS; which++) *counter(c, which) = 0;
}

/* The books that one work-item keeps. */
INLINE void step_close(const Context *c, const Update *update) {
    global Control *control = c->control;
    counters_reset(c);
    control->step = c->step + 1;
    if (c->prunes) {
        control->last_prune = c->step;
        control->pruned_box_scale = c->box_scale;
        control->prunes++;
    }
    uint interval = c->p.guard.prune_interval;
    if (interval && c->step + 1 - control->last_prune >= interval) request_prune(c);
    if (update->measured) {
        c->record->sum_scale = c->p.guard.sum_scale;
        c->record->box_scale = c->box_scale;
    }
}

INLINE void leapfrog(const Context *c, bool measured) {
    Update update = {measured, tally_empty(), tally_empty(), tally_empty()};
    FOR_SHARED_OUT (body, c->p.layout.bodies.end[BODY_ATOM], VECTOR) {
        if (HAS_STARS) bodies_move(c, body, BODY_STAR, &update);
        if (HAS_WATERS) bodies_move(c, body, BODY_WATER, &update);
        if (HAS_FREE_ATOMS) bodies_move(c, body, BODY_ATOM, &update);
    }
    if (get_global_id(0) == get_global_size(0) - 1) step_close(c, &update);
    if (!measured) return;
    if (HAS_CONSTRAINTS) tally_report(c, SUM_VIRIAL, &update.virial);
    tally_report(c, SUM_KINETIC, &update.kinetic);
    if (c->duties & DUTY_COUPLE) tally_report(c, SUM_MOMENTUM, &update.momentum);
}
