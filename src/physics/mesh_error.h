/* How far the mesh's force between two unit sources is from the smooth part's: its error squared, averaged
 * over where the pair lies on the mesh and integrated over their separation. This is the Q of Hockney and
 * Eastwood, "Computer Simulation Using Particles", ch. 8, for forces that differentiate the B-splines. */
#ifndef FROGLET_PHYSICS_MESH_ERROR_H
#define FROGLET_PHYSICS_MESH_ERROR_H

#include "physics/split.h"

enum { ERROR_WAVES = 192 };

/* A split's squared spectrum, summed over the planes on which one component of k is (i + 1/2) `step`. */
typedef struct {
    double step;
    double potential[ERROR_WAVES], force[ERROR_WAVES];
} SplitWeights;

/* The share of each plane's weights that one axis of a mesh gets wrong. */
typedef struct {
    double potential[ERROR_WAVES], force[ERROR_WAVES];
} Aliasing;

typedef enum { INFLUENCE_LEAST_SQUARES, INFLUENCE_INTERPOLATING } Influence;

void split_weights(SplitWeights *weights, const Split *split);

/* Sums over the three axes. It serves every split with this cut-off. */
void mesh_aliasing(Aliasing *aliasing, double cutoff, const double spacing[3], int order,
                   Influence influence);

double mesh_error(const SplitWeights *weights, const Aliasing *aliasing);

#endif
