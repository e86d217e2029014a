/* Small random systems for tests, put together without the input layer. Molecules sit on a jittered lattice
 * that fills from a corner of the box outwards, so that even a few of them meet across its faces. */
#ifndef FROGLET_TESTS_KERNELS_SCENE_H
#define FROGLET_TESTS_KERNELS_SCENE_H

#include "model/energies.h"
#include "model/method.h"
#include "model/state.h"
#include "model/system.h"

enum { SCENE_ATOMS = 2048, SCENE_TYPES = 4, BARE_TYPE = SCENE_TYPES - 1 /* has no LJ */ };

typedef enum { MIXING_GEOMETRIC, MIXING_LORENTZ_BERTHELOT, MIXING_TABLE } Mixing;

typedef struct {
    System system;
    State state;
    Method method;
    double spacing;
    int next_site;
} Scene;

typedef struct {
    Energies energies;
    Vec3 forces[SCENE_ATOMS];
} Evaluation;

/* Shifted LJ to 0.9 nm. Under PME, the default split and mesh. */
Method scene_method(CoulombMethod coulomb);

/* Empties the scene. Its memory is static, so there is one at a time. */
void scene_begin(Scene *scene, Method method, Box box, double spacing);
void scene_mix(Scene *scene, Mixing mixing);

void scene_add_atom(Scene *scene, int type, double charge, Vec3 position);
void scene_exclude(Scene *scene, int i, int j);

/* Atoms of all types but the bare one, with charges of alternating sign. They need a spacing of 0.32 nm. */
void scene_add_ions(Scene *scene, int count);

/* SPC/E, which needs 0.31 nm. */
void scene_add_waters(Scene *scene, int count);

/* Four heavy atoms with one to four constrained hydrogens, and every kind of term. They need 0.8 nm. */
void scene_add_chains(Scene *scene, int count);

/* Everything at once, not yet relaxed: chains in water, with PME, in a triclinic box. */
void scene_begin_solution(Scene *scene);

/* Unit charges without LJ that fill the box, an even number along each edge. */
void scene_add_rock_salt(Scene *scene, int per_edge);

/* Adds `amount` times coordinate b to coordinate a, for the atoms and the box. */
void scene_strain(Scene *scene, int a, int b, double amount);

/* Maxwell velocities that satisfy the constraints. */
void scene_heat(Scene *scene, double temperature, double dt);

Box box_dodecahedron(double width);
Box box_octahedron(double width);
Vec3 random_vector(double size);

/* Every constrained distance is right within this relative error. */
void assert_constrained(const Scene *scene, double tolerance);

void scene_reference(const Scene *scene, Evaluation *result);

/* Forces agree within `tolerance`, and energies and the virial within as much of their natural size. */
void assert_agree(const Scene *scene, const Evaluation *found, const Evaluation *right, double tolerance);

#endif
