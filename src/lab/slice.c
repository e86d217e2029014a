#include "lab/slice.h"

#include "report/page.h"

enum { MAX_SLICE_ATOMS = 20000, SIZE = 600 };

typedef struct {
    Slice *slice;
    State state;
    int *clusters; /* of each atom, counted from 1; 0 if it is in no listed pair as the i-atom */
    int cluster;
    Vec3 centre;
} Survey;

static void note_cluster(void *context, const ListedPair *pair) {
    const Survey *survey = context;
    survey->clusters[pair->i] = pair->cluster + 1;
}

static Vec3 from_centre(const Survey *survey, int atom) {
    return box_nearest_image(&survey->state.box, vec_sub(survey->state.positions[atom], survey->centre));
}

static void choose_cluster(Survey *survey) {
    int nearest = 0;
    double least = INFINITY;
    survey->centre = box_to_cartesian(&survey->state.box, vec(0.5, 0.5, 0.5));
    for (int i = 0; i < survey->state.atom_count; i++) {
        double distance = vec_length(from_centre(survey, i));
        if (!survey->clusters[i] || distance >= least) continue;
        least = distance;
        nearest = i;
    }
    survey->cluster = survey->clusters[nearest];
    survey->centre = survey->state.positions[nearest];
}

static void bound_cluster(Survey *survey) {
    Vec3 low = vec(0, 0, 0), high = low;
    for (int i = 0; i < survey->state.atom_count; i++) {
        if (survey->clusters[i] != survey->cluster) continue;
        Vec3 r = from_centre(survey, i);
        for (int axis = 0; axis < 3; axis++) {
            low.at[axis] = fmin(low.at[axis], r.at[axis]);
            high.at[axis] = fmax(high.at[axis], r.at[axis]);
        }
    }
    Slice *slice = survey->slice;
    survey->centre = vec_add_scaled(survey->centre, 0.5, vec_add(low, high));
    slice->half_box = vec_scale(0.5, vec_sub(high, low));
    slice->reach = fmax(slice->half_box.x, slice->half_box.y) + 1.35 * slice->outer_radius;
}

static bool is_in_slab(const Slice *slice, Vec3 r) {
    double half_height = fmax(slice->half_box.z, 0.1 * slice->cutoff) * (1 + 1e-6);
    return fabs(r.x) < slice->reach && fabs(r.y) < slice->reach && fabs(r.z) <= half_height;
}

/* A small box shows several images of an atom. */
static bool collect_atoms(const Survey *survey, Error *err) {
    Slice *slice = survey->slice;
    for (int i = 0; i < survey->state.atom_count; i++) {
        Vec3 nearest = from_centre(survey, i);
        for (int image = 0; image < 125 && vec_length(nearest) < 2 * slice->reach; image++) {
            int a = image % 5 - 2, b = image / 5 % 5 - 2, c = image / 25 - 2;
            Vec3 r = vec_add(nearest, box_to_cartesian(&survey->state.box, vec(a, b, c)));
            bool member = survey->clusters[i] == survey->cluster && !a && !b && !c;
            if (!member && (!is_in_slab(slice, r) || slice->atoms.count >= MAX_SLICE_ATOMS)) continue;
            if (!ARRAY_PUSH(slice->atoms, ((SliceAtom){i, r, member ? ROLE_MEMBER : ROLE_UNLISTED}), err))
                return false;
        }
    }
    return true;
}

static void promote(const Slice *slice, int atom, Vec3 position, Role role) {
    if (!is_in_slab(slice, position)) return;
    FOR_EACH (SliceAtom, drawn, slice->atoms)
        if (drawn->atom == atom && vec_length(vec_sub(drawn->position, position)) < slice->cutoff)
            drawn->role = MAX(drawn->role, role);
}

static void note_role(void *context, const ListedPair *pair) {
    const Survey *survey = context;
    if (survey->clusters[pair->i] == survey->cluster) {
        Role role = !pair->kept                                            ? ROLE_PRUNED
                    : vec_length(pair->separation) < survey->slice->cutoff ? ROLE_INTERACTING
                                                                           : ROLE_BUFFER;
        promote(survey->slice, pair->j, vec_sub(from_centre(survey, pair->i), pair->separation), role);
    } else if (survey->clusters[pair->j] == survey->cluster) {
        promote(survey->slice, pair->i, vec_add(from_centre(survey, pair->j), pair->separation),
                ROLE_MIRRORED);
    }
}

bool slice_take(Slice *slice, Md *md, const System *system, double cutoff, Error *err) {
    Survey survey = {.slice = slice};
    bool ok = state_create(&survey.state, system->atom_count, err) &&
              ALLOCATE(survey.clusters, system->atom_count, err) && md_read_state(md, &survey.state, err) &&
              md_visit_pairs(md, note_cluster, &survey, err);
    if (ok) choose_cluster(&survey);
    if (survey.cluster) {
        MdFacts facts = md_facts(md);
        *slice =
            (Slice){.cutoff = cutoff, .inner_radius = facts.inner_radius, .outer_radius = facts.outer_radius};
        bound_cluster(&survey);
        ok = collect_atoms(&survey, err) && md_visit_pairs(md, note_role, &survey, err);
    }
    free(survey.clusters);
    state_free(&survey.state);
    return ok;
}

static const struct {
    int colour;
    const char *name;
} ROLES[ROLE_COUNT] = {
    [ROLE_UNLISTED] = {7, "in no list with it"},
    [ROLE_MIRRORED] = {5, "paired with it in their own cluster's list"},
    [ROLE_PRUNED] = {4, "in its outer list, pruned away"},
    [ROLE_BUFFER] = {2, "kept by the prune, outside the cut-off"},
    [ROLE_INTERACTING] = {0, "inside the cut-off"},
    [ROLE_MEMBER] = {1, "the i-cluster"},
};

/* All that lies within `radius` of an atom of the cluster. */
static void draw_region(const Slice *slice, double scale, double radius, Role role, Bytes *html) {
    bytes_printf(html, "<g class='band c%d'>", ROLES[role].colour);
    FOR_EACH (const SliceAtom, atom, slice->atoms)
        if (atom->role == ROLE_MEMBER)
            bytes_printf(html, "<circle cx='%.1f' cy='%.1f' r='%.1f'/>", scale * atom->position.x,
                         -scale * atom->position.y, scale * radius);
    bytes_printf(html, "</g>\n");
}

/* All that lies within `radius` of the bounding box. */
static void draw_rounded_box(const Slice *slice, double scale, double radius, const char *style, Role role,
                             Bytes *html) {
    double x = scale * (slice->half_box.x + radius), y = scale * (slice->half_box.y + radius);
    bytes_printf(html, "<rect class='%s c%d' x='%.1f' y='%.1f' width='%.1f' height='%.1f' rx='%.1f'/>\n",
                 style, ROLES[role].colour, -x, -y, 2 * x, 2 * y, scale * radius);
}

void slice_html(const Slice *slice, const char *length_unit, Bytes *html) {
    if (!slice->atoms.count) return;
    double scale = SIZE / 2.0 / slice->reach, dot = fmin(7, SIZE / 4.0 / sqrt((double)slice->atoms.count));
    bytes_printf(html, "<figure><b>One cluster and its neighbours</b><svg role=img viewBox='%d %d %d %d'>\n",
                 -SIZE / 2, -SIZE / 2, SIZE, SIZE);
    draw_rounded_box(slice, scale, slice->outer_radius, "line dashed", ROLE_PRUNED, html);
    draw_region(slice, scale, slice->inner_radius, ROLE_BUFFER, html);
    draw_region(slice, scale, slice->cutoff, ROLE_INTERACTING, html);
    draw_rounded_box(slice, scale, 0, "line", ROLE_MEMBER, html);
    for (Role role = 0; role < ROLE_COUNT; role++)
        FOR_EACH (const SliceAtom, atom, slice->atoms)
            if (atom->role == role)
                bytes_printf(html, "<circle class='dot c%d' cx='%.1f' cy='%.1f' r='%.1f'/>\n",
                             ROLES[role].colour, scale * atom->position.x, -scale * atom->position.y,
                             role <= ROLE_MIRRORED ? 0.6 * dot : dot);
    bytes_printf(html, "</svg><figcaption>");
    for (int role = ROLE_COUNT - 1; role >= 0; role--) page_key(html, ROLES[role].colour, ROLES[role].name);
    page_element(
        html, "div",
        "A slab %.2g %s wide and as thick as the cluster, seen from above. The small rectangle is the cluster's "
        "bounding box, and the dashed line the outer radius around it, %.3f %s. The shaded regions are the inner "
        "radius, %.3f %s, and the cut-off, %.3f %s, around its atoms. Each pair is listed once, so about half of "
        "the neighbours are in other clusters' lists.",
        2 * slice->reach, length_unit, slice->outer_radius, length_unit, slice->inner_radius, length_unit,
        slice->cutoff, length_unit);
    bytes_printf(html, "</figcaption></figure>\n");
}
