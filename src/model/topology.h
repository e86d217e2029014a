/* A system as people describe it: atom types, kinds of molecule, and how many there are of each. The .top
 * reader and the builder both make one; build/assemble.h writes it out as a System. */
#ifndef FROGLET_MODEL_TOPOLOGY_H
#define FROGLET_MODEL_TOPOLOGY_H

#include "base/vec.h"
#include "model/system.h"

enum { MAX_MOLECULE_TYPES = 10000, MAX_EXCLUDED_BONDS = 10 };

/* The numbers are those of a .top file. Under the first, "sigma" and "epsilon" stand for C6 and C12. */
typedef enum { COMBINE_UNKNOWN, COMBINE_C6_C12, COMBINE_LORENTZ_BERTHELOT, COMBINE_GEOMETRIC } Combination;

typedef struct {
    AtomType label;
    double mass, charge, sigma, epsilon;
    int bonded_name; /* .top files: under which bonded parameters are looked up */
    bool is_atom;    /* not a virtual site or a shell */
} ParticleType;

/* Replaces the combination rule for one pair of types. The last one counts. */
typedef struct {
    int types[2];
    LjPair lj;
} PairOverride;

typedef struct {
    int atoms[2];
} AtomPair;

typedef struct {
    int atoms[2];
    double length;
} Constraint;

/* Atoms count from 0 within the molecule. Their `type` is an index into the topology's types. */
typedef struct {
    char name[64];
    Place place;
    ARRAY_OF(Atom) atoms;
    ARRAY_OF(Term) terms;
    ARRAY_OF(Water) waters;
    ARRAY_OF(Constraint) constraints;
    ARRAY_OF(AtomPair) links; /* the chemical bonds, along which `excluded_bonds` counts */
    ARRAY_OF(AtomPair) exclusions;
    int excluded_bonds;
    ARRAY_OF(Vec3) shape; /* the builder's positions; none for a chain that it grows at random */
} MoleculeType;

typedef struct {
    int type, count;
} MoleculeBlock;

typedef struct {
    Combination combination;
    ARRAY_OF(ParticleType) types;
    ARRAY_OF(PairOverride) overrides;
    ARRAY_OF(MoleculeType) molecules;
    ARRAY_OF(MoleculeBlock) blocks;
    ARRAY_OF(char *) files; /* the names that places point to */
} Topology;

/* As in GROMACS, a negative sigma means repulsion alone. */
LjPair topology_convert_lj(const Topology *topology, double sigma, double epsilon);

/* By the combination rule, without the overrides. */
LjPair topology_combine_lj(const Topology *topology, int type_a, int type_b);

int64_t topology_atom_count(const Topology *topology);

/* Releases the contents. */
void topology_free(Topology *topology);

#endif
