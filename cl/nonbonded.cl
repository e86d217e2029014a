/* Pair forces. A team owns a pair list and holds its i-cluster in registers. Each lane takes one j-atom a
 * turn, meets all eight i-atoms, and adds the j-atom's force once. The i-forces are summed at the end. */

typedef struct {
    real x[CLUSTER], y[CLUSTER], z[CLUSTER];
    real force2; /* see watch_forces() */
    Tally tally;
} ClusterSums;

/* J-atoms, one for each lane: as they are stored, and as the pair loop wants them. */
typedef struct {
    Quad atom;
    LjFactors lj;
} Stored;

/* From one i-atom to each j-atom. Plain LJ has no use for 1/r, and takes 1/r^2 as the inverse. */
#define NEEDS_R (COULOMB != FIELD_NONE || LJ_SHAPE != SHAPE_SHIFTED)
typedef struct {
    real r2, inverse;
} Distances;

typedef struct {
    Real3 position, force;
    real charge;
    LjFactors lj;
    uints mask;
    Distances distances[IN_PASSES ? CLUSTER : 1];
    real strengths[IN_PASSES ? CLUSTER : 1];
} Partners;

INLINE Stored stored_load(const Context *c, Entries entries) {
    Stored j = {gather(c->positions, entries_slots(entries)), {0, 0}};
    if (LJ_RULE > RULE_FLAGGED) gather_two(c->lj, entries_slots(entries), &j.lj.a, &j.lj.b);
    return j;
}

INLINE void partners_open(const Context *c, const Cluster *cluster, Stored stored, uints mask, Partners *j) {
    ints has_lj = (stored.atom.w & 1) != 0;
    LjFactors flagged = {has_lj ? (real)c->p.field.c6 : (real)0, has_lj ? (real)c->p.field.c12 : (real)0};
    j->position = cluster_place(cluster, stored.atom);
    j->mask = mask;
    if (COULOMB != FIELD_NONE) j->charge = as_real(stored.atom.w);
    if (LJ_RULE != RULE_UNIFORM) j->lj = LJ_RULE == RULE_FLAGGED ? flagged : stored.lj;
}

INLINE Distances pairs_distance(const Cluster *cluster, int i, const Partners *j) {
    Real3 r = subtract(j->position, all_lanes(cluster->position[i]));
    real r2 = inner_product(r, r);
    return (Distances){r2, NEEDS_R ? inverse_sqrt(r2) : reciprocal(r2)};
}

/* Returns the force over r between one i-atom and each j-atom, and adds up their energies. */
INLINE real pairs_strength(const Context *c, const Cluster *cluster, int i, bool has_lj, const Partners *j,
                           Distances distances, bool energy, ClusterSums *sums) {
    real r2 = distances.r2, inverse_r = distances.inverse;
    real inverse_r2 = NEEDS_R ? inverse_r * inverse_r : distances.inverse;

    real force = 0, lj_energy = 0, coulomb_energy = 0;
    if (COULOMB != FIELD_NONE) {
        Interaction coulomb = coulomb_pair(c, r2, inverse_r, inverse_r2);
        real qq = cluster->charge[i] * j->charge;
        force = qq * coulomb.force;
        coulomb_energy = qq * coulomb.energy;
    }
    if (has_lj) {
        Interaction lj = lj_pair(c, lj_combine(c, cluster->lj[i], j->lj), r2, inverse_r, inverse_r2);
        real weight = LJ_RULE == RULE_FLAGGED ? cluster->lj[i].x : 1.0f;
        force = COULOMB == FIELD_NONE ? weight * lj.force : fused(weight, lj.force, force);
        lj_energy = weight * lj.energy;
    }

    /* A masked pair may be at any distance, even none: choosing, not multiplying, drops its infinity. */
#define COUNTED(value) if_interacting(value, r2, c->p.field.cutoff2, j->mask, 1u << i)
    force = COUNTED(force);
    if (energy && has_lj) sums->tally.at[SUM_LJ] += COUNTED(lj_energy);
    if (energy && COULOMB != FIELD_NONE) sums->tally.at[SUM_COULOMB] += COUNTED(coulomb_energy);
    return force;
}

/* Adds the forces between one i-atom and the j-atoms to its sums, and to `on_j`. */
INLINE void pairs_push(const Cluster *cluster, int i, const Partners *j, real strength, Real3 *on_j,
                       ClusterSums *sums) {
    Real3 r = subtract(j->position, all_lanes(cluster->position[i]));
    sums->x[i] = fused(-strength, r.x, sums->x[i]);
    sums->y[i] = fused(-strength, r.y, sums->y[i]);
    sums->z[i] = fused(-strength, r.z, sums->z[i]);
    *on_j = add_times(*on_j, strength, r);
}

/* A pair is one long chain of operations, each of which waits for the last. Eight lanes of a CPU cannot keep
 * enough such chains in flight, so there the chain is cut in three, and a pass of its own does each part. */
INLINE void partners_work_ahead(const Context *c, const Cluster *cluster, Partners *block, uint turns,
                                int lj_atoms, bool energy, ClusterSums *sums) {
    _Pragma("unroll 1") for (Partners *j = block; j < block + turns; j++) {
        UNROLL for (int i = 0; i < CLUSTER; i++) j->distances[i] = pairs_distance(cluster, i, j);
    }
    _Pragma("unroll 1") for (Partners *j = block; j < block + turns; j++) {
        UNROLL for (int i = 0; i < CLUSTER; i++) {
            j->strengths[i] = pairs_strength(c, cluster, i, i < lj_atoms, j, j->distances[i], energy, sums);
        }
    }
}

/* Meets `turns` turns of j-atoms with as many i-atoms at a time as the registers hold. Only the first
 * `lj_atoms` of those have LJ. */
INLINE void partners_meet(const Context *c, const Cluster *cluster, Partners *block, uint turns, int lj_atoms,
                          bool energy, ClusterSums *sums) {
    if (IN_PASSES) partners_work_ahead(c, cluster, block, turns, lj_atoms, energy, sums);
    UNROLL for (int first = 0; first < CLUSTER; first += I_AT_A_TIME) {
        _Pragma("unroll 1") for (uint turn = 0; turn < turns; turn++) {
            Partners *j = block + turn;
            Real3 on_j = first == 0 ? (Real3){0, 0, 0} : j->force;
            UNROLL for (int i = first; i < first + I_AT_A_TIME; i++) {
                real strength = IN_PASSES ? j->strengths[i]
                                          : pairs_strength(c, cluster, i, i < lj_atoms, j,
                                                           pairs_distance(cluster, i, j), energy, sums);
                pairs_push(cluster, i, j, strength, &on_j, sums);
            }
            j->force = on_j;
        }
    }
}

INLINE Real3 watched_and_scaled(const Context *c, Real3 force, ClusterSums *sums) {
    sums->force2 = fused(force.z, force.z, fused(force.y, force.y, fused(force.x, force.x, sums->force2)));
    return times(c->p.guard.force_scale, force);
}

INLINE void partners_close(const Context *c, const Partners *j, Entries entries, bool energy,
                           ClusterSums *sums) {
    if (energy) tally_virial(&sums->tally, j->position, j->force);
    forces_add(c, entries_slots(entries), watched_and_scaled(c, j->force, sums));
}

#if CPU_LANES
/* A CPU loads a block of turns, meets it, then adds its forces: three short loops, whose turns it can
 * overlap. */
#define BLOCK_TURNS 16u

INLINE void entries_meet(const Context *c, const Cluster *cluster, const global uint *inner, uint count,
                         int lj_atoms, bool energy, ClusterSums *sums) {
    Partners block[BLOCK_TURNS];
    for (uint k = 0; k < count; k += BLOCK_TURNS * LANES) {
        uint turns = least((count - k + LANES - 1) / LANES, BLOCK_TURNS);
        _Pragma("unroll 1") for (uint turn = 0; turn < turns; turn++) {
            Entries entries = inner + k + turn * LANES;
            read_ahead(entries + 2 * BLOCK_TURNS * LANES, LANES);
            partners_open(c, cluster, stored_load(c, entries), entries_bits(entries), block + turn);
        }
        partners_meet(c, cluster, block, turns, lj_atoms, energy, sums);
        _Pragma("unroll 1") for (uint turn = 0; turn < turns; turn++) {
            partners_close(c, block + turn, inner + k + turn * LANES, energy, sums);
        }
    }
}
#else
/* A GPU lane loads its atom one turn early and its entry two, so that it never waits for memory. */
INLINE void entries_meet(const Context *c, const Cluster *cluster, const global uint *inner, uint count,
                         int lj_atoms, bool energy, ClusterSums *sums) {
    uint k = team_lane();
    Entries entries = entries_load(inner, k, count), next = entries_load(inner, k + LANES, count);
    Stored early = stored_load(c, entries);
    _Pragma("unroll 1") for (; k < count; k += LANES) {
        Partners j;
        partners_open(c, cluster, early, entries_bits(entries), &j);
        early = stored_load(c, next);
        Entries after_next = entries_load(inner, k + 2 * LANES, count);

        partners_meet(c, cluster, &j, 1, lj_atoms, energy, sums);
        partners_close(c, &j, entries, energy, sums);
        entries = next;
        next = after_next;
    }
}
#endif

/* An `index` past the last list stands for an empty one, since the teams of a warp must loop together.
 *
 * The lists that one team prunes in a row are packed together, so that a CPU reads them as one stream. `room`
 * is where the one before ended. */
INLINE each_sum list_forces(const Context *c, uint index, uint *room, bool energy) {
    bool exists = index < c->p.layout.list_count;
    PairList list = ((const global PairList *)(c->search + c->p.layout.lists))[exists ? index : 0];
    Span span = exists && !c->prunes ? c->inner_spans[index] : (Span){min(list.first, *room), 0};
    global uint *inner = c->inner + (size_t)span.first * CLUSTER;
    if (!exists) list.count = list.masked = 0;
    Cluster cluster;
    cluster_load(c, &list, &cluster);
    if (c->prunes) {
        span.count = list_prune(c, &list, &cluster, inner);
        if (exists && team_lane() == 0) c->inner_spans[index] = span;
        *room = span.first + (span.count + LANES - 1) / LANES * CLUSTERS_A_TURN;
    }

    ClusterSums sums;
    UNROLL for (int i = 0; i < CLUSTER; i++) sums.x[i] = sums.y[i] = sums.z[i] = 0;
    sums.force2 = 0;
    sums.tally = tally_empty();
    if (SPARSE_LJ && !warp_any(c, list.lj_atoms > CLUSTER / 2))
        entries_meet(c, &cluster, inner, span.count, CLUSTER / 2, energy, &sums);
    else
        entries_meet(c, &cluster, inner, span.count, CLUSTER, energy, &sums);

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
    watch_forces(c, slots_at(list.cluster * CLUSTER), sums.force2);
    return energy ? tally_round(c, &sums.tally) : (each_sum)0;
}
