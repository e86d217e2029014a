/* The physics of one pair of atoms. A force here is -dV/dr over r, so that it multiplies the separation.
 *
 * Reaction field and Ewald are one formula, qq (1/r - smooth(r) - shift): the smooth part is what the mesh
 * supplies, or the field's c - k r^2. An excluded pair keeps -qq smooth(r) alone; listed.cl adds that. */

typedef struct {
    real force, energy;
} Interaction;

/* What an atom brings to the LJ rule. */
typedef struct {
    real a, b;
} LjFactors;

INLINE real polynomial(const float *terms, int degree, real u) {
    real sum = terms[degree];
    FOR_TERMS_BELOW (k, degree) sum = fused(sum, u, (real)terms[k]);
    return sum;
}

INLINE Interaction smooth_fitted(const Smooth *fit, int degree, bool centred, real r2) {
    real u = centred ? r2 - fit->centre : r2;
    return (Interaction){polynomial(fit->force, degree, u), polynomial(fit->energy, degree + 1, u)};
}

INLINE real interpolate(const global float *table, real place) {
    ints node = to_fixed(place - 0.5f);
    real low = look_up(table, as_uints(node), EWALD_TABLE_NODES);
    real high = look_up(table + 1, as_uints(node), EWALD_TABLE_NODES);
    return fused(place - to_real(node), high - low, low);
}

INLINE Interaction coulomb_smooth(const Context *c, real r2) {
    if (!EWALD_TABLE) return smooth_fitted(&c->p.field.coulomb, COULOMB_DEGREE, COULOMB_CENTRED, r2);
    real place = least(r2 * c->p.field.table_density, (real)(EWALD_TABLE_NODES - 2));
    return (Interaction){interpolate(c->ewald_table, place),
                         interpolate(c->ewald_table + EWALD_TABLE_NODES, place)};
}

INLINE Interaction dispersion_smooth(const Context *c, real r2) {
    return smooth_fitted(&c->p.field.dispersion, DISPERSION_DEGREE, true, r2);
}

/* For unit charges. */
INLINE Interaction coulomb_pair(const Context *c, real r2, real inverse_r, real inverse_r2) {
    Interaction smooth = coulomb_smooth(c, r2);
    return (Interaction){fused(inverse_r, inverse_r2, -smooth.force),
                         inverse_r - smooth.energy - c->p.field.coulomb.shift};
}

/* 6 C6, 12 C12, and the C6 that LJ-PME's mesh takes the pair to have. */
typedef struct {
    real c6, c12, grid;
} LjCoefficients;

INLINE LjCoefficients lj_combine(const Context *c, float2 i, LjFactors j) {
    const ForceField *field = &c->p.field;
    if (LJ_RULE == RULE_UNIFORM) return (LjCoefficients){field->c6, field->c12, 0};
    if (LJ_RULE == RULE_FLAGGED) return (LjCoefficients){j.a, j.b, 0}; /* the caller applies i's flag */
    if (LJ_RULE == RULE_PRODUCT) return (LjCoefficients){i.x * j.a, i.y * j.b, 0};
    if (LJ_RULE == RULE_SUM) { /* half the distance of the minimum, and the root of 12 epsilon */
        real r = i.x + j.a, r2 = r * r, r6 = r2 * r2 * r2, c6 = i.y * j.b * r6;
        return (LjCoefficients){c6, c6 * r6, 0};
    }
    const global float *rows = c->lj_table + as_uint(i.x) * 3 * field->type_pitch;
    int length = FEW_TYPES ? VECTOR : INT_MAX;
    return (LjCoefficients){look_up(rows, as_uints(j.a), length),
                            look_up(rows + field->type_pitch, as_uints(j.a), length),
                            look_up(rows + 2 * field->type_pitch, as_uints(j.a), length)};
}

INLINE Interaction lj_pair(const Context *c, LjCoefficients k, real r2, real inverse_r, real inverse_r2) {
    const ForceField *field = &c->p.field;
    real inverse_r6 = inverse_r2 * inverse_r2 * inverse_r2;

    /* The coefficients come in first, so that a pair without any stays finite however close it gets. */
    real force = fused(k.c12, inverse_r6, -k.c6) * inverse_r6 * inverse_r2;
    real repulsion = k.c12 * (1.0f / 12), attraction = k.c6 * (1.0f / 6);
    real energy = fused(repulsion, inverse_r6, -attraction) * inverse_r6 -
                  (repulsion * field->power12.shift - attraction * field->power6.shift);
    real t = most(r2 * inverse_r - field->switch_radius, (real)0);

    if (LJ_SHAPE == SHAPE_FORCE_SWITCH) {
        real a = k.c12 * field->power12.a - k.c6 * field->power6.a;
        real b = k.c12 * field->power12.b - k.c6 * field->power6.b;
        force += (a + b * t) * (t * t * inverse_r);
        energy -= (a * (1.0f / 3) + b * 0.25f * t) * (t * t * t);
    }
    if (LJ_SHAPE == SHAPE_POTENTIAL_SWITCH) {
        real x = t * field->inverse_switch_width, rest = x * (1 - x);
        real value = 1 + x * x * x * (-10 + x * (15 - 6 * x));
        real slope = -30 * field->inverse_switch_width * rest * rest;
        force = force * value - energy * slope * inverse_r;
        energy *= value;
    }
    if (LJ_MESHES) {
        Interaction smooth = dispersion_smooth(c, r2);
        force += k.grid * smooth.force;
        energy += k.grid * (smooth.energy - field->dispersion.shift);
    }
    if (!TWIN_RANGE) return (Interaction){force, energy};
    ints inside = r2 < field->lj_cutoff2;
    return (Interaction){inside ? force : (real)0, inside ? energy : (real)0};
}
