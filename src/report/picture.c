/* A parallel projection from a little above and to the right, painted from the back to the front. */
#include "report/picture.h"

#include "analysis/statistics.h"
#include "report/page.h"

#include <gsl/gsl_sort.h>

enum { MAX_DRAWN = 3000, SIZE = 520, MARGIN = 16 };

typedef struct {
    Vec3 centre;
    double scale; /* pixels in a unit of length */
} Camera;

/* x and y in pixels; z grows towards the eye. The system's z axis points up. */
static Vec3 project(const Camera *camera, Vec3 position) {
    const double turn = 0.35, tilt = 0.3;
    Vec3 r = vec_scale(camera->scale, vec_sub(position, camera->centre));
    double across = r.x * cos(turn) + r.y * sin(turn), towards = r.x * sin(turn) - r.y * cos(turn);
    return vec(across, towards * sin(tilt) - r.z * cos(tilt), towards * cos(tilt) + r.z * sin(tilt));
}

static Vec3 box_corner(const Box *box, int corner) {
    return box_to_cartesian(box, vec(corner & 1, corner >> 1 & 1, corner >> 2));
}

/* Zooms out as far as it takes to show this position. */
static void camera_cover(Camera *camera, Vec3 position) {
    Vec3 at = project(&(Camera){camera->centre, 1}, position);
    camera->scale = fmin(camera->scale, (SIZE / 2.0 - MARGIN) / fmax(fabs(at.x), fabs(at.y)));
}

static void draw_box(Bytes *html, const Camera *camera, const Box *box) {
    bytes_printf(html, "<path class=edge d='");
    for (int corner = 0; corner < 8; corner++)
        for (int bit = 1; bit < 8; bit *= 2) {
            if (corner & bit) continue;
            Vec3 from = project(camera, box_corner(box, corner)),
                 to = project(camera, box_corner(box, corner | bit));
            bytes_printf(html, "M%.0f %.0fL%.0f %.0f", from.x, from.y, to.x, to.y);
        }
    bytes_printf(html, "'/>\n");
}

/* Somewhat under half of sigma, so that one can see between the atoms. */
static double atom_radius(const System *system, int type) {
    double sigma = lj_sigma(system_lj(system, type, type));
    if (sigma > 0) return 0.35 * sigma;
    return system->units.reduced ? 0.35 : 0.06;
}

/* Fills `chosen` with the `count` atoms in a cube around `centre`. `distances` is room for every atom. */
static void choose_atoms(const State *state, Vec3 centre, double *distances, size_t *chosen, int count) {
    for (int i = 0; i < state->atom_count; i++) {
        Vec3 r = vec_sub(state->positions[i], centre);
        distances[i] = fmax(fabs(r.x), fmax(fabs(r.y), fabs(r.z)));
    }
    gsl_sort_smallest_index(chosen, count, distances, 1, state->atom_count);
}

static void draw_atoms(Bytes *html, const Camera *camera, const System *system, const State *state,
                       const size_t *chosen, int count) {
    double depths[MAX_DRAWN];
    size_t order[MAX_DRAWN];
    for (int k = 0; k < count; k++) depths[k] = project(camera, state->positions[chosen[k]]).z;
    gsl_sort_index(order, depths, 1, count);
    for (int colour = 0; colour < PAGE_COLOURS; colour++)
        bytes_printf(
            html,
            "<radialGradient id=ball%d class=c%d cx=.38 cy=.34 r=.9><stop stop-color='#fff'/>"
            "<stop offset=.4 stop-color='currentColor'/><stop offset=1 stop-color='#000'/></radialGradient>\n",
            colour, colour);
    for (int k = 0; k < count; k++) {
        size_t atom = chosen[order[k]];
        int type = system->atoms[atom].type;
        Vec3 at = project(camera, state->positions[atom]);
        bytes_printf(html, "<circle fill='url(#ball%d)' cx='%.0f' cy='%.0f' r='%.1f'/>\n",
                     type % PAGE_COLOURS, at.x, at.y, fmax(1, camera->scale * atom_radius(system, type)));
    }
}

static void draw_figure(Bytes *html, const System *system, const State *state, double *distances) {
    const Box *box = &state->box;
    int count = MIN(state->atom_count, MAX_DRAWN);
    bool whole = count == state->atom_count;
    size_t chosen[MAX_DRAWN];
    Camera camera = {box_to_cartesian(box, vec(0.5, 0.5, 0.5)), INFINITY};
    choose_atoms(state, camera.centre, distances, chosen, 1);
    if (!whole) camera.centre = state->positions[chosen[0]];
    choose_atoms(state, camera.centre, distances, chosen, count);
    for (int k = 0; k < count; k++) camera_cover(&camera, state->positions[chosen[k]]);
    for (int corner = 0; whole && corner < 8; corner++) camera_cover(&camera, box_corner(box, corner));

    bytes_printf(html, "<figure><b>Last frame</b><svg role=img viewBox='%d %d %d %d'>\n", -SIZE / 2,
                 -SIZE / 2, SIZE, SIZE);
    if (whole) draw_box(html, &camera, box);
    draw_atoms(html, &camera, system, state, chosen, count);
    bytes_printf(html, "</svg><figcaption>");
    for (int type = 0; type < system->type_count && system->type_count <= PAGE_COLOURS; type++)
        page_key(html, type, system->types[type].name);
    bytes_printf(html, "<div>The box's edges are %.4g, %.4g and %.4g %s.", vec_length(box->a),
                 vec_length(box->b), vec_length(box->c),
                 measure_symbol(MEASURE_LENGTH, system->units.reduced));
    if (!whole) bytes_printf(html, " Shown: %d of the %d atoms, from the middle.", count, state->atom_count);
    bytes_printf(html, "</div></figcaption></figure>\n");
}

void picture_html(const System *system, const State *state, Bytes *html) {
    double *distances = nullptr;
    if (ALLOCATE(distances, state->atom_count, &(Error){}))
        draw_figure(html, system, state, distances);
    else
        html->failed = true;
    free(distances);
}
