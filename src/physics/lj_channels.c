/* Writes LJ-PME's grid coefficients as few products as possible, since each needs a mesh. The geometric rule
 * is one product. Lorentz-Berthelot's (sigma_a + sigma_b)^6 is seven, G = W K W^T with binomials in K; its
 * eigenvectors need no more than there are different sizes of atom. */
#include "physics/mesh_plan.h"

#include <gsl/gsl_eigen.h>
#include <gsl/gsl_linalg.h>

enum { POWERS = MAX_LJ_CHANNELS };

constexpr double NEGLIGIBLE_EIGENVALUE = 1e-8; /* of the largest: below single precision */

/* The eigenvalues, largest first, and eigenvectors of R K R^T. R is the upper triangle of `qr`. */
static void diagonalise(const gsl_matrix *qr, gsl_vector *values, gsl_matrix *vectors) {
    static const double binomial[POWERS] = {1, 6, 15, 20, 15, 6, 1};
    double product[POWERS][POWERS] = {{}};
    for (int a = 0; a < POWERS; a++)
        for (int b = 0; b < POWERS; b++)
            for (int n = a; 6 - n >= b; n++)
                product[a][b] += gsl_matrix_get(qr, a, n) * binomial[n] / 64 * gsl_matrix_get(qr, b, 6 - n);
    gsl_matrix_view view = gsl_matrix_view_array((double *)product, POWERS, POWERS);
    gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc(POWERS);
    gsl_eigen_symmv(&view.matrix, values, vectors, workspace);
    gsl_eigen_symmv_free(workspace);
    gsl_eigen_symmv_sort(values, vectors, GSL_EIGEN_SORT_ABS_DESC);
}

static void lorentz_berthelot_channels(MeshPlan *plan, const System *system) {
    size_t rows = MAX(system->type_count, POWERS);
    double w[MAX_ATOM_TYPES][POWERS] = {{}}, tau[POWERS], values[POWERS], vectors[POWERS][POWERS], unit = 0;
    for (int type = 0; type < system->type_count; type++) {
        LjPair like = system_lj(system, type, type);
        if (like.c6 == 0) continue;
        double sigma = lj_sigma(like);
        if (unit == 0) unit = sigma;
        for (int n = 0; n < POWERS; n++) w[type][n] = sqrt(like.c6) * pow(sigma / unit, n - 3);
    }
    gsl_matrix_view qr = gsl_matrix_view_array((double *)w, rows, POWERS),
                    vectors_view = gsl_matrix_view_array((double *)vectors, POWERS, POWERS);
    gsl_vector_view tau_view = gsl_vector_view_array(tau, POWERS),
                    values_view = gsl_vector_view_array(values, POWERS);
    gsl_linalg_QR_decomp(&qr.matrix, &tau_view.vector);
    diagonalise(&qr.matrix, &values_view.vector, &vectors_view.matrix);

    for (int c = 0; c < POWERS && fabs(values[c]) >= NEGLIGIBLE_EIGENVALUE * fabs(values[0]); c++) {
        for (int n = 0; n < POWERS; n++) plan->lj_weights[n][c] = sqrt(fabs(values[c])) * vectors[n][c];
        gsl_vector_view channel =
            gsl_vector_view_array_with_stride((double *)plan->lj_weights + c, POWERS, rows);
        gsl_linalg_QR_Qvec(&qr.matrix, &tau_view.vector, &channel.vector);
        plan->lj_sign[c] = values[c] < 0 ? -1 : 1;
        plan->lj_channels = c + 1;
        if (values[0] == 0) break;
    }
}

bool mesh_plan_lj_channels(MeshPlan *plan, const System *system, CombinationRule rule, Error *err) {
    for (int type = 0; type < system->type_count; type++) {
        LjPair like = system_lj(system, type, type);
        if (like.c6 < 0)
            return fail_with(err, STATUS_INPUT,
                             "lj.method: pme cannot take the negative C6 of atom type %s; use cutoff",
                             system->types[type].name);
        if (rule == RULE_LORENTZ_BERTHELOT && like.c6 > 0 && like.c12 <= 0)
            return fail_with(
                err, STATUS_INPUT,
                "lj.grid_rule: atom type %s has no repulsion, so no sigma to combine; use geometric",
                system->types[type].name);
    }
    if (rule == RULE_LORENTZ_BERTHELOT) {
        lorentz_berthelot_channels(plan, system);
        return true;
    }
    plan->lj_channels = 1;
    plan->lj_sign[0] = 1;
    for (int type = 0; type < system->type_count; type++)
        plan->lj_weights[type][0] = sqrt(system_lj(system, type, type).c6);
    return true;
}

double mesh_plan_grid_c6(const MeshPlan *plan, int type_a, int type_b) {
    double sum = 0;
    for (int c = 0; c < plan->lj_channels; c++)
        sum += plan->lj_sign[c] * plan->lj_weights[type_a][c] * plan->lj_weights[type_b][c];
    return sum;
}
