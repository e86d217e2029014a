/* An i-cluster, as a team holds it while it works through one pair list. All positions become floats relative
 * to the list's origin, where they are small and therefore precise. */

typedef struct {
    float3 position[CLUSTER];
    float charge[CLUSTER];
    float2 lj[CLUSTER];

    /* A j-atom is at edges * (its fractions * multiplier + offset). */
    Edges edges;
    uint multiplier;
    uint3 offset;
} Cluster;

INLINE void cluster_load(const Context *c, const PairList *list, Cluster *cluster) {
    uint multiplier = list->wraps ? WRAP : 1;
    uint3 to_origin = -(uint3)(list->origin[0], list->origin[1], list->origin[2]) * multiplier;
    cluster->multiplier = multiplier;
    cluster->edges = list->wraps ? edges_over(c, WRAPPED_SPAN) : edges_over(c, BOX_SPAN);
    cluster->offset = to_origin + ((uint3)(list->shift, list->shift >> 2, list->shift >> 4) << BOX_BITS);

    UNROLL for (int i = 0; i < CLUSTER; i++) {
        uint slot = list->cluster * CLUSTER + i;
        uint4 atom = c->positions[slot];
        cluster->position[i] = to_length(cluster->edges, atom.xyz * multiplier + to_origin);
        cluster->charge[i] = as_float(atom.w);
        cluster->lj[i] = LJ_RULE > RULE_FLAGGED ? c->lj[slot] : (float2)(i < list->lj_atoms ? 1.0f : 0.0f);
    }
}

INLINE Real3 cluster_place(const Cluster *cluster, Quad j) {
    uint m = cluster->multiplier;
    return to_lengths(cluster->edges, j.x * m + cluster->offset.x, j.y * m + cluster->offset.y,
                      j.z * m + cluster->offset.z);
}
