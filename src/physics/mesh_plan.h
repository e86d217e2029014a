/* Chooses the Ewald splits, the mesh and the fits of the pair terms. It depends on no device. */
#ifndef FROGLET_PHYSICS_MESH_PLAN_H
#define FROGLET_PHYSICS_MESH_PLAN_H

#include "model/box.h"
#include "model/system.h"
#include "physics/split.h"

enum {
    SMALL_MESH_EDGE = 64, /* up to here any size will do; if an edge is longer, all factor into 2, 3, 5, 7 */
    MAX_LJ_CHANNELS = 7,
};

/* Coulomb and LJ share one mesh size and order. Without PME everything is zero. */
typedef struct {
    int size[3], order;
    Split coulomb, dispersion;
    SmoothFit coulomb_fit, dispersion_fit;
    double force_error; /* estimated RMS, relative to the force between two atoms at the mean spacing */

    /* LJ-PME's grid coefficient of a pair of types is a sum over channels, each with a mesh of its own:
     * G_ab = sum of lj_sign[c] lj_weights[a][c] lj_weights[b][c]. */
    int lj_channels;
    double lj_sign[MAX_LJ_CHANNELS];
    double lj_weights[MAX_ATOM_TYPES][MAX_LJ_CHANNELS];
} MeshPlan;

bool mesh_plan_choose(MeshPlan *plan, const System *system, const Box *box, const Method *method, Error *err);

/* Fills in the LJ channels alone. */
bool mesh_plan_lj_channels(MeshPlan *plan, const System *system, CombinationRule rule, Error *err);

/* G_ab */
double mesh_plan_grid_c6(const MeshPlan *plan, int type_a, int type_b);

/* Undoes the B-spline's smoothing for frequency `index` (0 to size - 1) of one axis. With rho the plain DFT
 * of the spread mesh and B the product of this over the axes, E = 1/(2V) sum of transform(k) B |rho|^2. */
double mesh_deconvolution(int size, int order, int index);

#endif
