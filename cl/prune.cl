/* Dynamic pruning: from a list's j-clusters, keep the j-atoms that are within the inner radius of any i-atom.
 * A team owns the list, and each lane one j-atom a turn.
 *
 * A restart rebuilds the inner lists with another kernel and must get the same ones, so every sum here is an
 * explicit fused(), which leaves the compiler no choice. */

#define CLUSTERS_A_TURN (LANES / CLUSTER)

typedef struct {
    uints entry; /* as the inner list would hold it */
    Quad atom;
} Candidates;

/* The atoms of the next PRUNE_DEPTH turns, from j-cluster `k` on. Past the list's end their masks are empty.
 */
INLINE void candidates_load(const Context *c, const PairList *list, uint k, Candidates *candidates) {
    const global uint *outer = c->search + (c->p.layout.entries + list->first + k + team_lane() / CLUSTER);
    ints left = as_ints(list->count - k - lane_numbers() / CLUSTER);
    UNROLL for (int n = 0; n < PRUNE_DEPTH; n++) {
        Slots slots;
        ints listed = left > n * CLUSTERS_A_TURN;
        uints slot = cluster_slots(outer + n * CLUSTERS_A_TURN, any_lane(listed), &slots);
        candidates[n] =
            (Candidates){slot << 8 | (listed ? (uints)list->atoms : (uints)0), gather(c->positions, slots)};
    }
    if (k >= list->masked) return;

    const global uchar *masks =
        (const global uchar *)(c->search + c->p.layout.masks + 2 * (list->first_mask + k));
    UNROLL for (int n = 0; n < PRUNE_DEPTH; n++) {
        ints masked = left - (list->count - list->masked) > n * CLUSTERS_A_TURN;
        if (any_lane(masked))
            candidates[n].entry &= masked ? load_bytes(masks + team_lane() + n * LANES) | ~0xffu : (uints)~0u;
    }
}

/* Returns the number of inner entries. */
INLINE uint list_prune(const Context *c, const PairList *list, const Cluster *cluster, global uint *inner) {
    /* |i - j|^2 = |j|^2 - 2 (i.j - |i|^2 / 2) takes three multiply-adds a pair; differences take six. */
    float start[CLUSTER];
    UNROLL for (int i = 0; i < CLUSTER; i++) {
        float3 r = cluster->position[i];
        start[i] = -0.5f * fused(r.z, r.z, fused(r.y, r.y, r.x * r.x));
    }

    uint kept = 0;
    for (uint k = 0; warp_any(c, k < list->count); k += PRUNE_DEPTH * CLUSTERS_A_TURN) {
        Candidates candidates[PRUNE_DEPTH];
        candidates_load(c, list, k, candidates);
        UNROLL for (uint n = 0; n < PRUNE_DEPTH; n++) {
            Real3 j = cluster_place(cluster, candidates[n].atom);
            real best;
            UNROLL for (int i = 0; i < CLUSTER; i++) {
                Real3 r = all_lanes(cluster->position[i]);
                real closeness = fused(r.z, j.z, fused(r.y, j.y, fused(r.x, j.x, (real)start[i])));
                best = i == 0 ? closeness : most(best, closeness);
            }
            ints near = fused((real)-2, best, inner_product(j, j)) < c->p.guard.prune_radius2;
            uints entry = candidates[n].entry;
            kept = team_append(c, inner, kept, entry, near & ((entry & 0xff) != 0));
        }
    }
    team_close(inner, kept, list->cluster * CLUSTER << 8);
    return kept;
}
