/* How far the mesh's force between two unit sources is from the smooth part's: its error squared, averaged
 * over where the pair lies on the mesh and integrated over their separation. This is the Q of Hockney and
 * Eastwood, "Computer Simulation Using Particles", ch. 8, for forces that differentiate the B-splines. */
#ifndef FROGLET_PHYSICS_MESH_ERROR_H
#define FROGLET_PHYSICS_MESH_ERROR_H

#include "physics/split.h"

enum { ERROR_WAVES = 192 };

/* For each plane on which one component of k is fixed, a factor of each of the three kinds of error. */
typedef struct {
    double gain;   /* a wave acts with the wrong strength */
    double source; /* the mesh takes a short wave in the charges for this long one */
    double target; /* this wave acts on the atoms as a shorter one too */
} ErrorFactors;

/* A split's squared spectrum, summed over each plane. The planes lie `step` apart. */
typedef struct {
    double step;
    double beyond; /* the error of all waves past the last plane, which count as lost */
    ErrorFactors planes[ERROR_WAVES];
} SplitWeights;

/* The share of those weights that a mesh gets wrong. */
typedef struct {
    ErrorFactors planes[ERROR_WAVES];
} Aliasing;

typedef enum { INFLUENCE_LEAST_SQUARES, INFLUENCE_INTERPOLATING } Influence;

void split_weights(SplitWeights *weights, const Split *split);

/* Sums over the three axes. It serves every split with this cut-off. */
void mesh_aliasing(Aliasing *aliasing, double cutoff, const double spacing[3], int order,
                   Influence influence);

double mesh_error(const SplitWeights *weights, const Aliasing *aliasing);

#endif
