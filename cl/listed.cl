/* Interactions that are listed one by one: bonded terms, 1-4 pairs, and what excluded pairs owe to the mesh
 * or the reaction field. A lane owns a term. The formulas are with TermKind, in src/model/system.h. */

/* A Listed for each lane. Those of one work-item are all of one kind. */
typedef struct {
    uint kind, sum;
    real parameters[6];
} Terms;

/* A term's energy, and the forces on its atoms other than the second, which takes their opposite. */
typedef struct {
    real energy, coulomb_energy;
    Real3 on_first, on_third, on_fourth;
} TermForces;

INLINE void bond_forces(const Terms *term, Real3 r, TermForces *f) {
    real r2 = inner_product(r, r), inverse_r = inverse_sqrt_or_zero(r2);
    real stretch = r2 * inverse_r - term->parameters[0], k = term->parameters[1];
    f->energy = 0.5f * k * stretch * stretch;
    f->on_first = times(-k * stretch * inverse_r, r);
}

INLINE void pair_14_forces(const Terms *term, Real3 r, TermForces *f) {
    real inverse_r = inverse_sqrt(inner_product(r, r)), inverse_r2 = inverse_r * inverse_r;
    real inverse_r6 = inverse_r2 * inverse_r2 * inverse_r2;
    real attraction = term->parameters[0] * inverse_r6;
    real repulsion = term->parameters[1] * inverse_r6 * inverse_r6;
    f->energy = repulsion - attraction;
    f->coulomb_energy = term->parameters[2] * inverse_r;
    f->on_first = times((12 * repulsion - 6 * attraction + f->coulomb_energy) * inverse_r2, r);
}

/* atan2(y, x), at a fraction of the library's cost. Symmetry brings the tangent within tan(pi/8), where this
 * least-squares fit is good to a float's last bit. */
INLINE real angle_of(real y, real x) {
    real across = most(y, -y), along = most(x, -x), high = most(across, along), low = least(across, along);
    ints from_diagonal = low > (M_SQRT2_F - 1) * high;
    real t = (from_diagonal ? low - high : low) / most(from_diagonal ? low + high : high, (real)FLT_MIN);
    real u = t * t;
    real angle = t + t * u * (-0.33332935f + u * (0.19977239f + u * (-0.13873029f + u * 0.08039567f)));
    angle = from_diagonal ? angle + M_PI_4_F : angle;
    angle = across > along ? M_PI_2_F - angle : angle;
    angle = x < 0 ? M_PI_F - angle : angle;
    return y < 0 ? -angle : angle;
}

/* `a` and `b` lead from the middle atom to the ends. */
INLINE void angle_forces(const Terms *term, Real3 a, Real3 b, TermForces *f) {
    Real3 normal = cross_product(a, b);
    real area2 = inner_product(normal, normal), inverse_area = inverse_sqrt_or_zero(area2);
    real bend = angle_of(area2 * inverse_area, inner_product(a, b)) - term->parameters[0];
    real k = term->parameters[1], torque = k * bend * inverse_area;
    f->energy = 0.5f * k * bend * bend;
    f->on_first = times(torque / inner_product(a, a), cross_product(normal, a));
    f->on_third = times(torque / inner_product(b, b), cross_product(b, normal));
}

/* Adding angles that are held like this is a complex product. */
typedef struct {
    real cosine, sine;
} Angle;

INLINE Angle angle_sum(Angle a, Angle b) {
    return (Angle){a.cosine * b.cosine - a.sine * b.sine, a.cosine * b.sine + a.sine * b.cosine};
}

/* Returns the derivative of the energy by phi. */
INLINE real dihedral_slope(const Terms *term, Angle phi, real *energy) {
    if (term->kind == LISTED_RYCKAERT) {
        real value = 0, slope = 0;
        UNROLL for (int n = 5; n >= 0; n--) {
            slope = value - slope * phi.cosine;
            value = term->parameters[n] - value * phi.cosine;
        }
        *energy = value;
        return slope * phi.sine;
    }
    Angle phase = {term->parameters[0], -term->parameters[1]};
    real k = term->parameters[2], multiplicity = term->parameters[3];
    if (term->kind == LISTED_HARMONIC) {
        phase = angle_sum(phase, phi);
        real twist = angle_of(phase.sine, phase.cosine);
        *energy = 0.5f * k * twist * twist;
        return k * twist;
    }
    for (real left = multiplicity; any_lane(left >= 1); left -= 1) {
        Angle further = angle_sum(phase, phi);
        phase = (Angle){left >= 1 ? further.cosine : phase.cosine, left >= 1 ? further.sine : phase.sine};
    }
    *energy = k * (1 + phase.cosine);
    return -k * multiplicity * phase.sine;
}

/* `first` and `axis` lead from the second atom to the first and the third; `last`, from the third to the
 * fourth. The derivatives are Blondel and Karplus's (1996), which stay finite at every angle. */
INLINE void dihedral_forces(const Terms *term, Real3 first, Real3 axis, Real3 last, TermForces *f) {
    Real3 m = cross_product(axis, first), n = cross_product(axis, last);
    real over_m = inverse_sqrt_or_zero(inner_product(m, m)),
         over_n = inverse_sqrt_or_zero(inner_product(n, n));
    real axis2 = inner_product(axis, axis), over_axis = inverse_sqrt_or_zero(axis2);
    real axis_length = axis2 * over_axis, over_both = over_m * over_n;
    Angle phi = {over_both > 0 ? inner_product(m, n) * over_both : (real)1,
                 inner_product(m, last) * axis_length * over_both};
    real torque = dihedral_slope(term, phi, &f->energy) * (over_both > 0 ? axis_length : (real)0);
    f->on_first = times(torque * over_m * over_m, m);
    f->on_fourth = times(-torque * over_n * over_n, n);
    real first_along = inner_product(first, axis) * over_axis * over_axis;
    real last_along = inner_product(last, axis) * over_axis * over_axis;
    f->on_third = add_times(times(-1 - last_along, f->on_fourth), -first_along, f->on_first);
}

/* One for each lane, `pitch` words apart. A CPU has no registers to keep them in, so they are read at each
 * use. */
INLINE Slots slots_load(const global uint *first, uint pitch) {
    Slots slots;
    UNROLL for (uint l = 0; l < VECTOR; l++) slots.at[l] = first[l * pitch];
    return slots;
}

INLINE Terms terms_load(const global Listed *listed) {
    Slots rows = slots_at(2 * as_ints(element_numbers()));
    Quad head = gather(listed, rows), tail = gather(listed->parameters + 2, rows);
    return (Terms){listed->kind,
                   listed->sum,
                   {as_real(head.z), as_real(head.w), as_real(tail.x), as_real(tail.y), as_real(tail.z),
                    as_real(tail.w)}};
}

INLINE void term_forces(const Context *c, uint index, bool energy, Tally *shared, Tally *own) {
    const global uint *slots = c->listed_slots + 4 * index;
    read_ahead(slots + 4 * 4 * VECTOR, 4 * VECTOR);
    read_ahead(c->listed + index + 4 * VECTOR, 8 * VECTOR);
    Terms term = terms_load(c->listed + index);
    Quad at[4];
    UNROLL for (int k = 0; k < 4; k++) at[k] = gather(c->positions, slots_load(slots + k, 4));
    bool has_third = term.kind >= LISTED_ANGLE, has_fourth = term.kind > LISTED_ANGLE;
    const Real3 none = {0, 0, 0};
    Real3 first = separations(c, at[0], at[1]);
    Real3 third = has_third ? separations(c, at[2], at[1]) : none;
    Real3 last = has_fourth ? separations(c, at[3], at[2]) : none;

    TermForces f = {0, 0, none, none, none};
    if (term.kind == LISTED_BOND)
        bond_forces(&term, first, &f);
    else if (term.kind == LISTED_PAIR)
        pair_14_forces(&term, first, &f);
    else if (term.kind == LISTED_ANGLE)
        angle_forces(&term, first, third, &f);
    else
        dihedral_forces(&term, first, third, last, &f);

    forces_add_watched(c, slots_load(slots, 4), f.on_first);
    forces_add_watched(c, slots_load(slots + 1, 4), times(-1, add(f.on_first, add(f.on_third, f.on_fourth))));
    if (has_third) forces_add_watched(c, slots_load(slots + 2, 4), f.on_third);
    if (has_fourth) forces_add_watched(c, slots_load(slots + 3, 4), f.on_fourth);
    if (!energy) return;
    tally_virial(shared, first, f.on_first);
    tally_virial(shared, third, f.on_third);
    tally_virial(shared, add(third, last), f.on_fourth);
    UNROLL for (uint k = 0; k < CLUSTER; k++) {
        own->at[k] += k == term.sum ? f.energy : k == term.sum + 1 ? f.coulomb_energy : (real)0;
    }
}

INLINE Interaction interaction_if(ints condition, Interaction then, Interaction otherwise) {
    return (Interaction){condition ? then.force : otherwise.force,
                         condition ? then.energy : otherwise.energy};
}

/* The fits end at the cut-off, and an excluded pair may be further apart. */
INLINE Interaction coulomb_smooth_anywhere(const Context *c, real r2) {
    const Smooth *fit = &c->p.field.coulomb;
    Interaction fitted = smooth_fitted(fit, COULOMB_DEGREE, COULOMB_CENTRED, r2);
    ints beyond = r2 >= fit->cutoff2;
    if (COULOMB == FIELD_REACTION || !any_lane(beyond)) return fitted;
    real r = sqrt(r2), x = fit->beta * r;
    if (COULOMB == FIELD_PROLATE) return interaction_if(beyond, (Interaction){1 / (r * r2), 1 / r}, fitted);
    real value = erf(x) / r;
    return interaction_if(beyond, (Interaction){(value - M_2_SQRTPI_F * fit->beta * exp(-x * x)) / r2, value},
                          fitted);
}

INLINE Interaction dispersion_smooth_anywhere(const Context *c, real r2) {
    const Smooth *fit = &c->p.field.dispersion;
    Interaction fitted = dispersion_smooth(c, r2);
    ints beyond = r2 >= fit->cutoff2;
    if (!any_lane(beyond)) return fitted;
    real x = fit->beta * fit->beta * r2, inverse_r6 = 1 / (r2 * r2 * r2), decay = exp(-x);
    real value = (1 - decay * (1 + x + 0.5f * x * x)) * inverse_r6;
    return interaction_if(beyond, (Interaction){(6 * value - decay * x * x * x * inverse_r6) / r2, value},
                          fitted);
}

/* The C6 that LJ-PME's mesh takes each lane's pair to have. */
INLINE real grid_coefficients(const Context *c, Slots i, Slots j) {
    real type_i, type_j, unused;
    gather_two(c->lj, i, &type_i, &unused);
    gather_two(c->lj, j, &type_j, &unused);
    return look_up(c->lj_table, (as_uints(type_i) * 3 + 2) * c->p.field.type_pitch + as_uints(type_j),
                   INT_MAX);
}

INLINE void exclusion_forces(const Context *c, uint index, bool energy, Tally *shared) {
    const global uint *slots = c->listed_slots + 4 * c->p.field.listed_count + 2 * index;
    ints present = index + element_numbers() < c->p.field.exclusion_count;
    Slots i = slots_load(slots, 2), j = slots_load(slots + 1, 2);
    Quad a = gather(c->positions, i), b = gather(c->positions, j);
    Real3 r = separations(c, a, b);
    real force = 0;
    if (COULOMB != FIELD_NONE) {
        Interaction smooth = coulomb_smooth_anywhere(c, inner_product(r, r));
        real qq = present ? as_real(a.w) * as_real(b.w) : (real)0;
        force -= qq * smooth.force;
        if (energy) shared->at[SUM_COULOMB] -= qq * smooth.energy;
    }
    if (LJ_MESHES) {
        Interaction smooth = dispersion_smooth_anywhere(c, inner_product(r, r));
        real grid = present ? grid_coefficients(c, i, j) : (real)0;
        force += grid * smooth.force;
        if (energy) shared->at[SUM_LJ] += grid * smooth.energy;
    }
    forces_add_watched(c, i, times(force, r));
    forces_add_watched(c, slots_load(slots + 1, 2), times(-force, r));
    if (energy) tally_virial(shared, r, times(force, r));
}

INLINE uint listed_turns(const Context *c) {
    uint count = c->p.field.listed_count + c->p.field.exclusion_count;
    return HAS_TERMS || HAS_EXCLUSIONS ? (count + LISTED_A_TURN - 1) / LISTED_A_TURN : 0;
}

/* A warp's share of the terms, followed by the exclusions. */
INLINE void listed_forces(const Context *c, uint turn, bool energy, each_sum *sums, each_sum *listed_sums) {
    const ForceField *field = &c->p.field;
    Tally shared = tally_empty(), own = tally_empty();
    uint end = min((turn + 1) * LISTED_A_TURN, field->listed_count + field->exclusion_count);
    for (uint k = turn * LISTED_A_TURN + warp_lane(); k < end; k += warp_size() * VECTOR) {
        if (HAS_TERMS && k < field->listed_count)
            term_forces(c, k, energy, &shared, &own);
        else if (HAS_EXCLUSIONS)
            exclusion_forces(c, k - field->listed_count, energy, &shared);
    }
    if (energy) *sums += tally_round(c, &shared);
    if (energy && HAS_TERMS) *listed_sums += tally_round(c, &own);
}
