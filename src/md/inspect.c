/* A look inside the engine, for `explain`, `drift` and the tests. */
#include "md/engine.h"

static const char *schedule_in_words(const Gpu *gpu) {
    if (gpu->resident) return "many steps in one launch, with barriers between the phases";
    if (gpu->fft) return "one launch for each phase, with VkFFT for the mesh";
    return "one launch for each phase";
}

MdFacts md_facts(const Md *md) {
    const PairSearch *search = md->current;
    double cutoff = method_cutoff(&md->method), outer = cutoff + search->plan.outer.buffer;
    u32 step = (u32)md->step;
    bool prune_is_due = md->control.prune_at[step & 1] == step || search->plan.step == md->step;
    return (MdFacts){.mesh = &md->plan,
                     .defines = md->gpu.defines.at,
                     .schedule = schedule_in_words(&md->gpu),
                     .lanes = md->gpu.variant.lanes,
                     .background = md->in_stage && md->rules.background,
                     .drift_tolerance = md->rules.tolerance,
                     .outer_radius = outer,
                     .inner_radius = fmin(cutoff + md->inner.buffer, outer),
                     .lifetime = search->plan.outer.lifetime,
                     .steps_since_search = (int)(md->step - search->plan.step),
                     .steps_since_prune = prune_is_due ? 0 : (int)(step - md->control.last_prune),
                     .clusters = (int)(search->result.layout.slot_count / CLUSTER),
                     .super_clusters = search->result.super_clusters,
                     .lists = (int)search->result.layout.list_count,
                     .shifts = search->result.shifts,
                     .searches = md->search_count,
                     .early_searches = md->early_searches,
                     .prunes = md->control.prunes,
                     .search_seconds = md->search_seconds,
                     .force_unit = 1 / force_scale_for(search->plan.peak)};
}

/* The device's lists and positions, on the host. */
typedef struct {
    const u32 *words;
    const SearchLayout *layout;
    Box box;
    uint4 *positions;
    u32 *inner;
    Span *inner_spans;
    ListedPairVisitor *visit;
    void *context;
} Walk;

/* As cl/cluster.h places an atom; `shift` is the list's for a j-atom, and 0 for an i-atom. */
static Vec3 place_in_list(const Walk *walk, const PairList *list, u32 slot, u32 shift) {
    const u32 fractions[] = {walk->positions[slot].x, walk->positions[slot].y, walk->positions[slot].z};
    Vec3 s;
    for (int axis = 0; axis < 3; axis++) {
        u32 distance = fractions[axis] - list->origin[axis] + (shift >> 2 * axis << BOX_BITS);
        s.at[axis] = (list->wraps ? (int32_t)(4 * distance) / 4.0 : (int32_t)distance) / BOX_SPAN;
    }
    return box_to_cartesian(&walk->box, s);
}

/* The prune keeps the outer list's order, so the two can be walked side by side. */
static void walk_list(const Walk *walk, u32 index) {
    const PairList *list = (const PairList *)(walk->words + walk->layout->lists) + index;
    const uint4 *anchors = (const uint4 *)walk->words;
    const u8 *masks = (const u8 *)(walk->words + walk->layout->masks) + (size_t)list->first_mask * CLUSTER;
    Span span = walk->inner_spans[index];
    const u32 *inner = walk->inner + (size_t)span.first * CLUSTER, *end = inner + span.count;
    Vec3 own[CLUSTER];
    for (u32 i = 0; i < CLUSTER; i++) own[i] = place_in_list(walk, list, list->cluster * CLUSTER + i, 0);

    for (u32 n = 0; n < (u32)list->count * CLUSTER; n++) {
        u32 slot = walk->words[walk->layout->entries + list->first + n / CLUSTER] * CLUSTER + n % CLUSTER;
        u32 listed = list->atoms & (n / CLUSTER < list->masked ? masks[n] : 0xff);
        u32 kept = inner < end && *inner >> 8 == slot ? *inner++ & 0xff : 0;
        Vec3 other = place_in_list(walk, list, slot, list->shift);
        for (u32 i = 0; i < CLUSTER; i++) {
            if (!((listed | kept) >> i & 1)) continue;
            ListedPair pair = {(int)list->cluster, (int)anchors[list->cluster * CLUSTER + i].w,
                               (int)anchors[slot].w, vec_sub(own[i], other), kept >> i & 1};
            walk->visit(walk->context, &pair);
        }
    }
}

/* Does the prune that the present step may begin with, and puts back all else. */
static bool prune_now(Md *md, Error *err) {
    if (!lists_catch_up(md, err) || !control_read(md, err)) return false;
    Control before = md->control;
    float peak;
    if (!md_probe_forces(md, false, &peak, err)) return false;
    md->control = before;
    BUFFER_WRITE(md->device, md->gpu.control, &md->control, 1);
    lists_bind(md);
    return true;
}

bool md_visit_pairs(Md *md, ListedPairVisitor *visit, void *context, Error *err) {
    if (md->in_stage && !prune_now(md, err)) return false;
    const SearchResult *result = &md->current->result;
    Walk walk = {md->current->words.at, &result->layout, md_box(md), .visit = visit, .context = context};
    bool ok = ALLOCATE(walk.positions, result->layout.slot_count, err) &&
              ALLOCATE(walk.inner, CLUSTER * result->entries, err) &&
              ALLOCATE(walk.inner_spans, result->layout.list_count, err);
    if (ok) {
        BUFFER_READ(md->device, md->gpu.positions, walk.positions, result->layout.slot_count);
        BUFFER_READ(md->device, md->gpu.inner, walk.inner, CLUSTER * result->entries);
        BUFFER_READ(md->device, md->gpu.inner_spans, walk.inner_spans, result->layout.list_count);
        ok = device_ok(md->device, err);
    }
    for (u32 index = 0; ok && index < result->layout.list_count; index++) walk_list(&walk, index);
    free(walk.positions);
    free(walk.inner);
    free(walk.inner_spans);
    return ok;
}
