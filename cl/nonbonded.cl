/* Pair forces. A team owns a pair list and holds its i-cluster in registers. Each lane takes one j-atom a
 * turn, meets all eight i-atoms, and adds the j-atom's force once. The i-forces are summed at the end. */

typedef struct {
    real x[CLUSTER], y[CLUSTER], z[CLUSTER];
    real force2; /* see watch_forces() */
    Tally tally;
} ClusterSums;

typedef struct {
    Quad atom;
    LjFactors lj;
} Partners;

INLINE Partners partners_load(const Context *c, Entries entries) {
    Partners j = {gather(c->positions, entries_slots(entries)), {0, 0}};
    if (LJ_RULE > RULE_FLAGGED) gather_two(c->lj, entries_slots(entries), &j.lj.a, &j.lj.b);
    return j;
}

/* Returns the force on the j-atoms. Only the first `lj_atoms` of the i-atoms have LJ. */
INLINE Real3 partners_meet(const Context *c, const Cluster *cluster, Partners j, uints mask, int lj_atoms,
                           bool energy, ClusterSums *sums) {
    const ForceField *field = &c->p.field;
    Real3 position = cluster_place(cluster, j.atom), total = {0, 0, 0};
    if (LJ_RULE == RULE_FLAGGED) {
        ints has_lj = (j.atom.w & 1) != 0;
        j.lj = (LjFactors){has_lj ? (real)field->c6 : (real)0, has_lj ? (real)field->c12 : (real)0};
    }

    UNROLL for (int i = 0; i < CLUSTER; i++) {
        Real3 r = subtract(position, all_lanes(cluster->position[i]));
        real r2 = inner_product(r, r), inverse_r = inverse_sqrt(r2);
        bool needs_r = COULOMB != FIELD_NONE || LJ_SHAPE != SHAPE_SHIFTED;
        real inverse_r2 = needs_r ? inverse_r * inverse_r : reciprocal(r2);

        real force = 0, lj_energy = 0, coulomb_energy = 0;
        if (COULOMB != FIELD_NONE) {
            Interaction coulomb = coulomb_pair(c, r2, inverse_r, inverse_r2);
            real qq = cluster->charge[i] * as_real(j.atom.w);
            force = qq * coulomb.force;
            coulomb_energy = qq * coulomb.energy;
        }
        if (i < lj_atoms) {
            Interaction lj = lj_pair(c, lj_combine(c, cluster->lj[i], j.lj), r2, inverse_r, inverse_r2);
            real weight = LJ_RULE == RULE_FLAGGED ? cluster->lj[i].x : 1.0f;
            force = COULOMB == FIELD_NONE ? weight * lj.force : fused(weight, lj.force, force);
            lj_energy = weight * lj.energy;
        }

        /* A masked pair may be at any distance, even none: choosing, not multiplying, drops its infinity. */
#define COUNTED(value) if_interacting(value, r2, field->cutoff2, mask, 1u << i)
        force = COUNTED(force);
        sums->x[i] = fused(-force, r.x, sums->x[i]);
        sums->y[i] = fused(-force, r.y, sums->y[i]);
        sums->z[i] = fused(-force, r.z, sums->z[i]);
        total = add_times(total, force, r);
        if (energy) {
            if (i < lj_atoms) sums->tally.at[SUM_LJ] += COUNTED(lj_energy);
            if (COULOMB != FIELD_NONE) sums->tally.at[SUM_COULOMB] += COUNTED(coulomb_energy);
        }
    }
    if (energy) tally_virial(&sums->tally, position, total);
    return total;
}

INLINE Real3 watched_and_scaled(const Context *c, Real3 force, ClusterSums *sums) {
    sums->force2 = fused(force.z, force.z, fused(force.y, force.y, fused(force.x, force.x, sums->force2)));
    return times(c->p.guard.force_scale, force);
}

/* A GPU lane loads its atom one turn early and its entry two, so that it never waits for memory. */
INLINE void entries_meet(const Context *c, const Cluster *cluster, const global uint *inner, uint count,
                         int lj_atoms, bool energy, ClusterSums *sums) {
    uint k = team_lane();
    Entries entries = entries_load(inner, k, count), next = entries_load(inner, k + LANES, count);
    Partners early;
    if (!CPU_LANES) early = partners_load(c, entries);
    _Pragma("unroll 1") for (; k < count; k += LANES) {
        Partners j = CPU_LANES ? partners_load(c, entries) : early;
        if (!CPU_LANES) early = partners_load(c, next);
        Entries after_next = entries_load(inner, k + 2 * LANES, count);

        Real3 force = partners_meet(c, cluster, j, entries_bits(entries), lj_atoms, energy, sums);
        forces_add(c, entries_slots(entries), watched_and_scaled(c, force, sums));
        entries = next;
        next = after_next;
    }
}

/* An `index` past the last list stands for an empty one, since the teams of a warp must loop together. */
INLINE each_sum list_forces(const Context *c, uint index, bool energy) {
    bool exists = index < c->p.layout.list_count;
    PairList list = ((const global PairList *)(c->search + c->p.layout.lists))[exists ? index : 0];
    uint count = exists && !c->prunes ? c->inner_counts[index] : 0;
    if (!exists) list.count = list.masked = 0;
    Cluster cluster;
    cluster_load(c, &list, &cluster);
    if (c->prunes) {
        count = list_prune(c, &list, &cluster);
        if (exists && team_lane() == 0) c->inner_counts[index] = count;
    }

    ClusterSums sums;
    UNROLL for (int i = 0; i < CLUSTER; i++) sums.x[i] = sums.y[i] = sums.z[i] = 0;
    sums.force2 = 0;
    sums.tally = tally_empty();
    if (SPARSE_LJ && !warp_any(c, list.lj_atoms > CLUSTER / 2))
        entries_meet(c, &cluster, inner_entries(c, &list), count, CLUSTER / 2, energy, &sums);
    else
        entries_meet(c, &cluster, inner_entries(c, &list), count, CLUSTER, energy, &sums);

    /* Positions are relative to the origin, at the image that interacts, so the virial needs no shift terms.
     */
    UNROLL for (int i = 0; i < CLUSTER; i++) {
        if (energy)
            tally_virial(&sums.tally, all_lanes(cluster.position[i]),
                         (Real3){sums.x[i], sums.y[i], sums.z[i]});
    }
    Real3 force = {each_to_real(team_sum_each(c, sums.x)), each_to_real(team_sum_each(c, sums.y)),
                   each_to_real(team_sum_each(c, sums.z))};
    forces_add_to_cluster(c, list.cluster, watched_and_scaled(c, force, &sums));
    watch_forces(c, list.cluster * CLUSTER, sums.force2);
    return energy ? tally_round(c, &sums.tally) : (each_sum)0;
}
