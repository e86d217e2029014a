/* What a phase adds up beside the forces, and how it tells of trouble. */

/* Eight of a Record's sums, as one lane holds them. */
typedef struct {
    real at[CLUSTER];
} Tally;

INLINE Tally tally_empty(void) {
    Tally tally;
    UNROLL for (int k = 0; k < CLUSTER; k++) tally.at[k] = 0;
    return tally;
}

INLINE void tally_virial(Tally *tally, Real3 r, Real3 f) {
    tally->at[0] += r.x * f.x;
    tally->at[1] += r.y * f.y;
    tally->at[2] += r.z * f.z;
    tally->at[3] += r.x * f.y;
    tally->at[4] += r.x * f.z;
    tally->at[5] += r.y * f.z;
}

/* Rounding here, once for each piece of work, makes the total the same whoever does which piece. */
INLINE each_sum tally_round(const Context *c, Tally *tally) {
    return each_to_sum(team_sum_each(c, tally->at) * c->p.guard.sum_scale);
}

INLINE void tally_report(const Context *c, int first_sum, Tally *tally) {
    sums_add(c, c->record->sums + first_sum, tally_round(c, tally));
}

INLINE void report_fault(const Context *c, uint slot, uint fault) {
    atomic_min(&c->control->fault, slot << 2 | fault);
}

/* `force2` bounds the square of each contribution that a lane has made to the forces around its slot.
 * Integers overflow in silence, so one that is too large halts the device; the host then takes a coarser
 * scale and redoes the step. The comparisons are written so that a NaN fails them. */
INLINE void watch_forces(const Context *c, Slots slots, real force2) {
    if (!any_lane(!(force2 <= c->p.guard.notable_force2))) return;
    uint peak = 0, slot = 0;
    UNROLL for (int l = 0; l < VECTOR; l++) {
        uint bits = as_uint((float)element(force2, l)) & INT_MAX;
        if (bits > peak) peak = bits, slot = slots.at[l];
    }
    atomic_max(&c->control->peak, peak);

    float limit = FORCE_LIMIT / c->p.guard.force_scale;
    if (!(as_float(peak) <= limit * limit)) atomic_or(&c->control->stop, 1);
    if (!(as_float(peak) < INFINITY)) report_fault(c, slot, FAULT_FORCE);
}

INLINE void forces_add_watched(const Context *c, Slots slots, Real3 f) {
    forces_add(c, slots, times(c->p.guard.force_scale, f));
    watch_forces(c, slots, inner_product(f, f));
}
