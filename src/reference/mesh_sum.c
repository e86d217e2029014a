/* Smooth particle-mesh Ewald (Essmann et al., J. Chem. Phys. 103, 8577 (1995)) on the host, with the
 * engine's mesh and so with its errors. It checks the mesh kernels on systems too large for a direct sum. */
#include "reference/terms.h"

#include <complex.h>
#include <gsl/gsl_fft_complex.h>

enum { SPECTRUM_STEPS = 4096 };

typedef struct {
    const int *size;
    int order;
    const Box *box;
    size_t points, stride[3];
    double complex *values;
} Mesh;

/* An atom's B-spline along one axis. */
typedef struct {
    size_t offset[MAX_MESH_ORDER];
    double value[MAX_MESH_ORDER], slope[MAX_MESH_ORDER];
} Spline;

static void place_splines(const Mesh *mesh, Vec3 position, Spline splines[3]) {
    Vec3 fractions = box_to_fractions(mesh->box, position);
    for (int axis = 0; axis < 3; axis++) {
        int size = mesh->size[axis];
        double u = (fractions.at[axis] - floor(fractions.at[axis])) * size, past = u - floor(u);
        Spline *spline = &splines[axis];
        *spline = (Spline){.value = {1}};
        for (int order = 2; order <= mesh->order; order++) {
            double norm = 1.0 / (order - 1);
            for (int k = order - 1; k >= 0; k--) {
                double here = spline->value[k], before = k ? spline->value[k - 1] : 0;
                spline->slope[k] = (here - before) * size;
                spline->value[k] = ((past + k) * here + (order - past - k) * before) * norm;
            }
        }
        for (int k = 0, point = (int)u % size; k < mesh->order; k++, point = (point ? point : size) - 1)
            spline->offset[k] = point * mesh->stride[axis];
    }
}

static void spread(const Mesh *mesh, Vec3 position, double weight) {
    Spline s[3];
    place_splines(mesh, position, s);
    for (int a = 0; a < mesh->order; a++)
        for (int b = 0; b < mesh->order; b++) {
            double complex *row = mesh->values + s[0].offset[a] + s[1].offset[b];
            double share = weight * s[0].value[a] * s[1].value[b];
            for (int c = 0; c < mesh->order; c++) row[s[2].offset[c]] += share * s[2].value[c];
        }
}

static Vec3 gather_gradient(const Mesh *mesh, Vec3 position) {
    Spline s[3];
    place_splines(mesh, position, s);
    Vec3 by_fraction = vec(0, 0, 0), gradient = by_fraction;
    for (int a = 0; a < mesh->order; a++)
        for (int b = 0; b < mesh->order; b++)
            for (int c = 0; c < mesh->order; c++) {
                double potential = creal(mesh->values[s[0].offset[a] + s[1].offset[b] + s[2].offset[c]]);
                by_fraction.x += potential * s[0].slope[a] * s[1].value[b] * s[2].value[c];
                by_fraction.y += potential * s[0].value[a] * s[1].slope[b] * s[2].value[c];
                by_fraction.z += potential * s[0].value[a] * s[1].value[b] * s[2].slope[c];
            }
    for (int axis = 0; axis < 3; axis++)
        gradient = vec_add_scaled(gradient, by_fraction.at[axis], box_reciprocal(mesh->box, axis));
    return gradient;
}

static void transform(const Mesh *mesh, gsl_fft_direction direction) {
    for (int axis = 0; axis < 3; axis++) {
        size_t size = mesh->size[axis], stride = mesh->stride[axis];
        gsl_fft_complex_wavetable *table = gsl_fft_complex_wavetable_alloc(size);
#pragma omp parallel if (mesh->points > 100000)
        {
            gsl_fft_complex_workspace *workspace = gsl_fft_complex_workspace_alloc(size);
#pragma omp for
            for (size_t line = 0; line < mesh->points / size; line++) {
                double complex *start = mesh->values + line / stride * stride * size + line % stride;
                gsl_fft_complex_transform((double *)start, stride, size, table, workspace, direction);
            }
            gsl_fft_complex_workspace_free(workspace);
        }
        gsl_fft_complex_wavetable_free(table);
    }
}

/* Turns the sources' transform into the potential's. */
static void solve(const Mesh *mesh, const Channel *channel) {
    Vec3 waves[3][MAX_MESH_EDGE];
    double deconvolution[3][MAX_MESH_EDGE], spectrum[SPECTRUM_STEPS + 2], step = 0, slope;
    for (int axis = 0; axis < 3; axis++) {
        int size = mesh->size[axis];
        Vec3 unit = vec_scale(2 * M_PI, box_reciprocal(mesh->box, axis));
        step += vec_length(unit) * size / 2 / SPECTRUM_STEPS;
        for (int n = 0; n < size; n++) {
            waves[axis][n] = vec_scale(2 * n > size ? n - size : n, unit);
            deconvolution[axis][n] = mesh_deconvolution(size, mesh->order, n);
        }
    }
    double scale = channel->factor / box_volume(mesh->box);
    for (int n = 0; n < SPECTRUM_STEPS + 2; n++)
        spectrum[n] = scale * split_spectrum(channel->split, n * step, &slope);

    double complex *value = mesh->values;
    for (int a = 0; a < mesh->size[0]; a++)
        for (int b = 0; b < mesh->size[1]; b++)
            for (int c = 0; c < mesh->size[2]; c++) {
                double k = vec_length(vec_add(vec_add(waves[0][a], waves[1][b]), waves[2][c]));
                int n = (int)(k / step);
                double influence = spectrum[n] + (k / step - n) * (spectrum[n + 1] - spectrum[n]);
                if (channel->term == ENERGY_COULOMB) influence = k > 0 ? influence / (k * k) : 0;
                *value++ *= influence * deconvolution[0][a] * deconvolution[1][b] * deconvolution[2][c];
            }
}

bool mesh_sum(const ForceField *field, const Channel *channel, const State *state, const int *atoms,
              int count, Vec3 *forces, Error *err) {
    const int *size = field->plan->size;
    size_t plane = (size_t)size[1] * size[2];
    Mesh mesh = {size, field->plan->order, &state->box, size[0] * plane, {plane, size[2], 1}, nullptr};
    if (!ALLOCATE(mesh.values, mesh.points, err)) return false;
    for (int i = 0; i < state->atom_count; i++) {
        double weight = channel_weight(field, channel, i);
        if (weight != 0) spread(&mesh, state->positions[i], weight);
    }
    transform(&mesh, gsl_fft_forward);
    solve(&mesh, channel);
    transform(&mesh, gsl_fft_backward);
    for (int k = 0; k < count; k++)
        forces[k] = vec_add_scaled(forces[k], -channel_weight(field, channel, atoms[k]),
                                   gather_gradient(&mesh, state->positions[atoms[k]]));
    free(mesh.values);
    return true;
}
