#include "build/builtin.h"

#include <string.h>

#define ATOM(name, element, m, q, s, e) {{name, element}, .mass = m, .charge = q, .sigma = s, .epsilon = e}

/* The ions are those of Smith and Dang, J. Chem. Phys. 100, 3757 (1994). */
const Builtin BUILTINS[] = {
    {"argon", "AR", .atom = ATOM("Ar", 18, 39.948, 0, 0.3405, 0.996073)},
    {"lj", "LJ", ATOM("LJ", 0, 1, 0, 1, 1), .reduced = true},
    {"spce", "SOL", ATOM("OW", 8, 15.9994, -0.8476, 0.316557, 0.650194), ATOM("HW", 1, 1.008, 0.4238, 0, 0),
     .oh = 0.1, .angle = 109.47},
    {"tip3p", "SOL", ATOM("OT", 8, 15.9994, -0.834, 0.315061, 0.636386), ATOM("HT", 1, 1.008, 0.417, 0, 0),
     .oh = 0.09572, .angle = 104.52},
    {"na", "NA", .atom = ATOM("Na", 11, 22.98977, 1, 0.235, 0.54392)},
    {"cl", "CL", .atom = ATOM("Cl", 17, 35.453, -1, 0.44, 0.4184)},
};
const size_t BUILTIN_COUNT = COUNT_OF(BUILTINS);

bool builtin_shape_water(const Builtin *builtin, MoleculeType *molecule, Error *err) {
    static const char NAMES[3][sizeof molecule->atoms.at->name] = {"OW", "HW1", "HW2"};
    double half = builtin->angle * M_PI / 360, x = builtin->oh * sin(half), y = builtin->oh * cos(half);
    const Vec3 shape[] = {vec(0, 0, 0), vec(x, y, 0), vec(-x, y, 0)};
    for (int i = 0; i < 3; i++) {
        memcpy(molecule->atoms.at[i].name, NAMES[i], sizeof NAMES[i]);
        if (!ARRAY_PUSH(molecule->shape, shape[i], err) ||
            !ARRAY_PUSH(molecule->exclusions, ((AtomPair){{i, (i + 1) % 3}}), err))
            return false;
    }
    return ARRAY_PUSH(molecule->waters, ((Water){0, builtin->oh, 2 * x}), err);
}
