/* Interactions that are listed one by one: bonded terms, 1-4 pairs, and what excluded pairs owe to the mesh
 * or the reaction field. A work-item owns a term. The formulas are with TermKind, in src/model/system.h. */

/* A term's energy, and the forces on its atoms other than the second, which takes their opposite. */
typedef struct {
    float energy, coulomb_energy;
    float3 on_first, on_third, on_fourth;
} TermForces;

INLINE float square(float3 r) {
    return r.x * r.x + r.y * r.y + r.z * r.z;
}

INLINE void bond_forces(const Listed *term, float3 r, TermForces *f) {
    float distance = sqrt(square(r)), stretch = distance - term->parameters[0], k = term->parameters[1];
    f->energy = 0.5f * k * stretch * stretch;
    f->on_first = distance > 0 ? -k * stretch / distance * r : (float3)0;
}

INLINE void pair_14_forces(const Listed *term, float3 r, TermForces *f) {
    float inverse_r2 = 1 / square(r), inverse_r6 = inverse_r2 * inverse_r2 * inverse_r2;
    float attraction = term->parameters[0] * inverse_r6;
    float repulsion = term->parameters[1] * inverse_r6 * inverse_r6;
    f->energy = repulsion - attraction;
    f->coulomb_energy = term->parameters[2] * sqrt(inverse_r2);
    f->on_first = (12 * repulsion - 6 * attraction + f->coulomb_energy) * inverse_r2 * r;
}

/* `a` and `b` lead from the middle atom to the ends. A straight angle has no plane to bend in. */
INLINE void angle_forces(const Listed *term, float3 a, float3 b, TermForces *f) {
    float3 normal = cross(a, b);
    float area = sqrt(square(normal));
    float bend = angle_of(area, dot(a, b)) - term->parameters[0], k = term->parameters[1];
    float torque = area > 0 ? k * bend / area : 0;
    f->energy = 0.5f * k * bend * bend;
    f->on_first = torque / square(a) * cross(normal, a);
    f->on_third = torque / square(b) * cross(b, normal);
}

/* Angles are held as (cosine, sine), so that adding them is a complex product. */
INLINE float2 turn(float2 a, float2 b) {
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

/* The energy, and its derivative by phi. */
INLINE float2 dihedral_energy(const Listed *term, float2 phi) {
    if (term->kind == LISTED_RYCKAERT) {
        float value = 0, slope = 0;
        UNROLL for (int n = 5; n >= 0; n--) {
            slope = value - slope * phi.x;
            value = term->parameters[n] - value * phi.x;
        }
        return (float2)(value, slope * phi.y);
    }
    float2 phase = (float2)(term->parameters[0], -term->parameters[1]);
    float k = term->parameters[2], multiplicity = term->parameters[3];
    if (term->kind == LISTED_HARMONIC) {
        phase = turn(phase, phi);
        float twist = angle_of(phase.y, phase.x);
        return (float2)(0.5f * k * twist * twist, k * twist);
    }
    for (int n = 0; n < (int)multiplicity; n++) phase = turn(phase, phi);
    return (float2)(k * (1 + phase.x), -k * multiplicity * phase.y);
}

/* `first` and `axis` lead from the second atom to the first and the third; `last`, from the third to the
 * fourth. The derivatives are Blondel and Karplus's (1996), which stay finite at every angle. */
INLINE void dihedral_forces(const Listed *term, float3 first, float3 axis, float3 last, TermForces *f) {
    float3 m = cross(axis, first), n = cross(axis, last);
    float m2 = square(m), n2 = square(n), axis2 = square(axis), axis_length = sqrt(axis2);
    bool defined = m2 * n2 > 0;
    float2 phi = defined ? (float2)(dot(m, n), dot(m, last) * axis_length) / sqrt(m2 * n2) : (float2)(1, 0);
    float2 energy = dihedral_energy(term, phi);
    f->energy = energy.x;
    if (!defined) return;
    f->on_first = energy.y * axis_length / m2 * m;
    f->on_fourth = -energy.y * axis_length / n2 * n;
    f->on_third = -f->on_fourth - (dot(first, axis) * f->on_first + dot(last, axis) * f->on_fourth) / axis2;
}

INLINE void term_forces(const Context *c, uint index, bool energy, Tally *shared, Tally *own) {
    Listed term = c->listed[index];
    uint slots[4];
    uint4 at[4];
    UNROLL for (int k = 0; k < 4; k++) slots[k] = slot_of_atom(c, term.atoms[k]);
    UNROLL for (int k = 0; k < 4; k++) at[k] = c->positions[slots[k]];
    bool has_third = term.kind >= LISTED_ANGLE, has_fourth = term.kind > LISTED_ANGLE;
    float3 first = separation(c, at[0], at[1]);
    float3 third = has_third ? separation(c, at[2], at[1]) : (float3)0;
    float3 last = has_fourth ? separation(c, at[3], at[2]) : (float3)0;

    TermForces f = {0, 0, (float3)0, (float3)0, (float3)0};
    if (term.kind == LISTED_BOND)
        bond_forces(&term, first, &f);
    else if (term.kind == LISTED_PAIR)
        pair_14_forces(&term, first, &f);
    else if (term.kind == LISTED_ANGLE)
        angle_forces(&term, first, third, &f);
    else
        dihedral_forces(&term, first, third, last, &f);

    force_add_watched(c, slots[0], f.on_first);
    force_add_watched(c, slots[1], -f.on_first - f.on_third - f.on_fourth);
    if (has_third) force_add_watched(c, slots[2], f.on_third);
    if (has_fourth) force_add_watched(c, slots[3], f.on_fourth);
    if (!energy) return;
    tally_virial(shared, all_lanes(first), all_lanes(f.on_first));
    tally_virial(shared, all_lanes(third), all_lanes(f.on_third));
    tally_virial(shared, all_lanes(third + last), all_lanes(f.on_fourth));
    UNROLL for (uint k = 0; k < CLUSTER; k++) {
        own->at[k] += k == term.sum ? f.energy : k == term.sum + 1 ? f.coulomb_energy : 0;
    }
}

/* The fits end at the cut-off, and an excluded pair may be further apart. */
INLINE Interaction coulomb_smooth_anywhere(const Context *c, float r2) {
    const Smooth *fit = &c->p.field.coulomb;
    if (COULOMB == FIELD_REACTION || r2 < fit->cutoff2)
        return smooth_fitted(fit, COULOMB_DEGREE, COULOMB_CENTRED, r2);
    float r = sqrt(r2), x = fit->beta * r;
    if (COULOMB == FIELD_PROLATE) return (Interaction){1 / (r * r2), 1 / r};
    float value = erf(x) / r;
    return (Interaction){(value - M_2_SQRTPI_F * fit->beta * exp(-x * x)) / r2, value};
}

INLINE Interaction dispersion_smooth_anywhere(const Context *c, float r2) {
    const Smooth *fit = &c->p.field.dispersion;
    if (r2 < fit->cutoff2) return dispersion_smooth(c, r2);
    float x = fit->beta * fit->beta * r2, inverse_r6 = 1 / (r2 * r2 * r2), decay = exp(-x);
    float value = (1 - decay * (1 + x + 0.5f * x * x)) * inverse_r6;
    return (Interaction){(6 * value - decay * x * x * x * inverse_r6) / r2, value};
}

INLINE void exclusion_forces(const Context *c, uint index, bool energy, Tally *shared) {
    uint2 atoms = c->exclusions[index];
    uint i = slot_of_atom(c, atoms.x), j = slot_of_atom(c, atoms.y);
    uint4 a = c->positions[i], b = c->positions[j];
    float3 r = separation(c, a, b);
    real force = 0;
    if (COULOMB != FIELD_NONE) {
        Interaction smooth = coulomb_smooth_anywhere(c, square(r));
        float qq = as_float(a.w) * as_float(b.w);
        force -= qq * smooth.force;
        if (energy) shared->at[SUM_COULOMB] -= qq * smooth.energy;
    }
    if (LJ_MESHES) {
        Interaction smooth = dispersion_smooth_anywhere(c, square(r));
        float grid = c->lj_table[(as_uint(c->lj[i].x) * 3 + 2) * c->p.field.type_pitch + as_uint(c->lj[j].x)];
        force += grid * smooth.force;
        if (energy) shared->at[SUM_LJ] += grid * smooth.energy;
    }
    float3 f = element(force, 0) * r;
    force_add_watched(c, i, f);
    force_add_watched(c, j, -f);
    if (energy) tally_virial(shared, all_lanes(r), all_lanes(f));
}

INLINE uint listed_turns(const Context *c) {
    uint count = c->p.field.listed_count + c->p.field.exclusion_count;
    return HAS_TERMS || HAS_EXCLUSIONS ? (count + LISTED_A_TURN - 1) / LISTED_A_TURN : 0;
}

/* A warp's share of the terms, followed by the exclusions. */
INLINE void listed_forces(const Context *c, uint turn, bool energy) {
    const ForceField *field = &c->p.field;
    Tally shared = tally_empty(), own = tally_empty();
    uint end = min((turn + 1) * LISTED_A_TURN, field->listed_count + field->exclusion_count);
    for (uint k = turn * LISTED_A_TURN + warp_lane(); k < end; k += warp_size()) {
        if (HAS_TERMS && k < field->listed_count)
            term_forces(c, k, energy, &shared, &own);
        else if (HAS_EXCLUSIONS)
            exclusion_forces(c, k - field->listed_count, energy, &shared);
    }
    if (energy) tally_report_scalar(c, SUM_VIRIAL, &shared);
    if (energy && HAS_TERMS) tally_report_scalar(c, SUM_LISTED, &own);
}
