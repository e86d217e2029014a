#include "input/keys.h"

#include "input/input.h"
#include "model/topology.h"

#include <string.h>

#define SECTION(where, help) .path = where, TYPE_SECTION, help
#define NUMBER(where, dimension, low, high, help) .path = where, TYPE_NUMBER, help, dimension, low, high
#define INTEGER(where, low, high, help) .path = where, TYPE_INTEGER, help, UNITLESS, low, high
#define INTERVAL(where, help) .path = where, TYPE_INTERVAL, help, TIME, 0, 1e15
#define FLAG(where, help) .path = where, TYPE_FLAG, help
#define CHOICE(where, list, help) .path = where, TYPE_CHOICE, help, .choices = list
#define TEXT(where, help) .path = where, TYPE_TEXT, help
#define PATH(where, help) .path = where, TYPE_PATH, help
#define LIST(at_least, at_most) .shape = SHAPE_LIST, .fewest = at_least, .most = at_most
#define RANGE(path, dimension, help)                                                                         \
    NUMBER(path, dimension, -1e30, 1e30, "[low, high] for " help "."), LIST(2, 2)
#define TERM_ATOMS(path, n)                                                                                  \
    INTEGER(path, 1, MAX_ATOMS, "The atoms, counted from 1."), LIST(n, n),                                   \
        .otherwise = "every " #n " atoms in a row"

/* clang-format off */
const Key KEYS[] = {
    {TEXT("title", "A name for reports and files."), .otherwise = "the file's name"},
    {CHOICE("units", "physical, lj", "With `lj`, every input and output is in reduced units: Boltzmann's and Coulomb's "
            "constants are 1, density counts atoms, and the only unit to write is `tau`."), .preset = "physical"},

    {SECTION("system", "What is simulated: either `coordinates` and `topology`, or `molecules` to build it from."),
     .required = true},
    {PATH("system.coordinates", "A GROMACS .gro file. With `molecules`, it takes the place of `density` or `box`, so "
          "that a built system can go on from its final.gro.")},
    {PATH("system.topology", "A GROMACS .top file.")},
    {PATH("system.include_path", "Folders in which `#include` looks, after the including file's own and before "
          "those in `GMXLIB`."), LIST(0, 0)},
    {TEXT("system.defines", "Macros for the topology, each NAME or NAME=VALUE."), LIST(0, 0)},
    {FLAG("system.check_names", "Whether atom names must agree between the two files."), .preset = "true"},
    {INTEGER("system.molecules", 0, MAX_ATOMS, "How many there are of each molecule. Built in: `argon`, `lj`, `spce`, "
             "`tip3p`, `na` and `cl`. A name from `atom_types` is a molecule of one atom."), .shape = SHAPE_NAMED},
    {NUMBER("system.density", DENSITY, 1e-9, 1e6, "Sets the size of a cubic box."), .rival = "box"},
    {NUMBER("system.box", LENGTH, -1e5, 1e5, "One edge, three edges, or three vectors of which the first lies along x "
            "and the second in the xy plane."), .shape = SHAPE_VECTORS, .fewest = 1, .most = 3, .rival = "density"},
    {CHOICE("system.lattice", "fcc, bcc, sc, rocksalt, random", "Where the molecules start. Spare sites stay empty."),
     .otherwise = "rocksalt for a salt, random with long molecules, else fcc"},
    {NUMBER("system.droplet", DENSITY, 1e-9, 1e6, "Gathers the molecules into a ball of this density, in the middle "
            "of the box.")},
    {INTEGER("system.seed", 0, UINT32_MAX, "For the builder's random choices."), .preset = "1"},
    {CHOICE("system.constraints", "h-bonds, none", "`h-bonds` fixes the length of bonds to atoms whose name starts "
            "with H. Three-site water stays rigid either way."), .preset = "h-bonds"},
    {NUMBER("system.constraint_tolerance", UNITLESS, 1e-9, 1e-2, "The relative error allowed in the length of a "
            "constrained bond. Rigid water is exact."), .preset = "1e-6"},
    {INTEGER("system.replicate", 1, 10000, "Copies along each edge of the box: [X, Y, Z], or one number for all."),
     LIST(1, 3)},

    {SECTION("atom_types", "Atoms for a built system, each under its name."), .shape = SHAPE_NAMED},
    {NUMBER("atom_types.mass", MASS, 1e-6, 1e9, "The atom's mass."), .required = true},
    {NUMBER("atom_types.sigma", LENGTH, 0, 1e3, "Where the Lennard-Jones potential is zero."), .required = true},
    {NUMBER("atom_types.epsilon", ENERGY, 0, 1e6, "The depth of the Lennard-Jones well."), .required = true},
    {NUMBER("atom_types.charge", CHARGE, -1e3, 1e3, "The atom's charge."), .preset = "0"},

    {SECTION("pairs", "Lennard-Jones parameters that replace the combination rule in a built system."), LIST(0, 0)},
    {TEXT("pairs.types", "The two atom types."), LIST(2, 2), .required = true},
    {NUMBER("pairs.sigma", LENGTH, 0, 1e3, "Where their potential is zero."), .required = true},
    {NUMBER("pairs.epsilon", ENERGY, 0, 1e6, "The depth of their well."), .required = true},

    {SECTION("molecule_types", "Chains and toy molecules for a built system, each under its name."),
     .shape = SHAPE_NAMED},
    {TEXT("molecule_types.atoms", "The type of each atom."), LIST(1, 0), .required = true},
    {INTEGER("molecule_types.repeat", 1, 100000, "How many times `atoms` repeats along the chain."), .preset = "1"},
    {NUMBER("molecule_types.positions", LENGTH, -1e5, 1e5, "[x, y, z] for each atom."), .shape = SHAPE_VECTORS,
     .otherwise = "each molecule grows at random along its bonds"},
    {INTEGER("molecule_types.exclude", 0, MAX_EXCLUDED_BONDS, "Atoms up to this many bonds apart feel no "
             "Lennard-Jones or Coulomb force from each other."), .otherwise = "3 with dihedrals, 2 with angles, else 1"},
    {SECTION("molecule_types.bonds", "Springs, with energy k/2 (r - length)^2."), LIST(0, 0)},
    {TERM_ATOMS("molecule_types.bonds.atoms", 2)},
    {NUMBER("molecule_types.bonds.length", LENGTH, 1e-3, 1e3, "The length at rest."), .required = true},
    {NUMBER("molecule_types.bonds.k", STIFFNESS, 0, 1e9, "The stiffness."), .required = true},
    {SECTION("molecule_types.angles", "Bends, with energy k/2 (theta - angle)^2."), LIST(0, 0)},
    {TERM_ATOMS("molecule_types.angles.atoms", 3)},
    {NUMBER("molecule_types.angles.angle", ANGLE, 0, 180, "The angle at rest."), .required = true},
    {NUMBER("molecule_types.angles.k", ANGULAR_STIFFNESS, 0, 1e9, "The stiffness."), .required = true},
    {SECTION("molecule_types.dihedrals", "Twists, with energy k (1 + cos(n phi - phase)); phi is 0 for cis."),
     LIST(0, 0)},
    {TERM_ATOMS("molecule_types.dihedrals.atoms", 4)},
    {NUMBER("molecule_types.dihedrals.phase", ANGLE, -360, 360, "The phase."), .preset = "0"},
    {NUMBER("molecule_types.dihedrals.k", ENERGY, -1e6, 1e6, "Half the barrier's height."), .required = true},
    {INTEGER("molecule_types.dihedrals.n", 0, 12, "The number of minima in a full turn."), .required = true},

    {SECTION("velocities", "How the atoms move at the start.")},
    {NUMBER("velocities.temperature", TEMPERATURE, 0, 1e6, "Draws Maxwell-Boltzmann velocities."),
     .otherwise = "the file's velocities, else the first thermostat's temperature, else at rest"},
    {INTEGER("velocities.seed", 0, UINT32_MAX, "For the velocities, the thermostat and the barostat."), .preset = "1"},

    {SECTION("lj", "The Lennard-Jones interaction.")},
    {CHOICE("lj.method", "cutoff, pme", "`pme` adds the dispersion beyond the cut-off on a mesh."), .preset = "cutoff"},
    {NUMBER("lj.cutoff", LENGTH, 0.05, 1e3, "The range of the pair sum: at most half the box."),
     .preset = "1.0", .reduced = "2.5"},
    {CHOICE("lj.modifier", "potential-shift, none, force-switch, potential-switch", "How the interaction goes to zero "
            "at the cut-off. A shift removes the jump in energy; a switch removes that in the force too."),
     .preset = "potential-shift"},
    {NUMBER("lj.switch", LENGTH, 0, 1e3, "Where a switch begins."), .otherwise = "0.8 of the cut-off"},
    {CHOICE("lj.rule", "lorentz-berthelot, geometric", "The mean that gives sigma for unlike atoms: arithmetic or "
            "geometric. A topology file has its own rule."), .preset = "lorentz-berthelot"},
    {FLAG("lj.dispersion_correction", "Adds the energy and pressure of the dispersion that the cut-off leaves out, as "
          "in a uniform fluid."), .preset = "false"},
    {NUMBER("lj.tolerance", UNITLESS, 1e-10, 0.1, "For `pme`: the share of the dispersion that the pair sum still "
            "holds at the cut-off."), .preset = "1e-3"},
    {CHOICE("lj.grid_rule", "lorentz-berthelot, geometric", "For `pme`: the combination rule on the mesh. "
            "`lorentz-berthelot` takes up to seven meshes."), .preset = "geometric"},

    {SECTION("coulomb", "The electrostatic interaction.")},
    {CHOICE("coulomb.method", "none, cutoff, reaction-field, pme", "`pme` is the full periodic sum. `reaction-field` "
            "puts a dielectric beyond the cut-off. `cutoff` puts nothing there, and is for teaching only."),
     .otherwise = "pme if anything is charged, else none"},
    {NUMBER("coulomb.cutoff", LENGTH, 0.05, 1e3, "The range of the pair sum: at least `lj.cutoff`."),
     .otherwise = "lj.cutoff"},
    {CHOICE("coulomb.modifier", "potential-shift, none", "Whether a pair's energy is shifted to zero at the cut-off."),
     .preset = "potential-shift"},
    {NUMBER("coulomb.epsilon_r", UNITLESS, 1e-3, 1e6, "The relative permittivity."), .preset = "1"},
    {NUMBER("coulomb.epsilon_rf", UNITLESS, 0, 1e9, "For `reaction-field`: the permittivity beyond the cut-off; 0 is "
            "infinite."), .preset = "0"},
    {CHOICE("coulomb.kernel", "analytic, table", "For `pme`: whether the pair term is a fitted polynomial or is "
            "looked up."), .preset = "analytic"},
    {CHOICE("coulomb.split", "prolate, gaussian", "For `pme`: how 1/r is divided between pairs and mesh. `prolate` "
            "needs fewer mesh points for the same accuracy."), .otherwise = "gaussian with a tolerance, else prolate"},
    {NUMBER("coulomb.tolerance", UNITLESS, 1e-10, 0.1, "For the Gaussian split: erfc(beta cutoff)."), .preset = "1e-5"},

    {SECTION("mesh", "The mesh of PME. Left out, it is the cheapest that is as accurate as GROMACS's default.")},
    {NUMBER("mesh.spacing", LENGTH, 1e-3, 1e3, "The largest distance between mesh points."), .preset = "auto"},
    {INTEGER("mesh.order", MIN_MESH_ORDER, MAX_MESH_ORDER, "The number of points along each axis over which an atom "
             "is spread."), .preset = "auto"},

    {SECTION("pair_list", "The host searches for an outer list of pairs, and the device prunes it to an inner one.")},
    {NUMBER("pair_list.drift_tolerance", DRIFT, 1e-15, 1e3, "The energy drift per atom that missed pairs may cause. "
            "It sets the buffers."), .preset = "auto"},
    {NUMBER("pair_list.buffer", LENGTH, 0, 1e3, "How far the outer list reaches past the cut-off. A given buffer is "
            "used as it is, even if pairs are missed."), .preset = "auto"},
    {INTEGER("pair_list.lifetime", 1, MAX_LIST_LIFETIME, "Steps between searches."), .preset = "auto"},
    {NUMBER("pair_list.prune_buffer", LENGTH, 0, 1e3, "How far the inner list reaches past the cut-off."),
     .preset = "auto"},
    {INTEGER("pair_list.prune_interval", 0, MAX_LIST_LIFETIME, "Steps between prunes; 0 turns pruning off."),
     .preset = "auto"},
    {FLAG("pair_list.background", "Whether the host searches while the device keeps stepping."), .preset = "auto"},
    {CHOICE("pair_list.lanes", "8, 16, 32", "How many lanes of a GPU share a cluster of atoms."), .preset = "auto"},

    {SECTION("run", "One stage, or a list of them. With neither `temperature` nor `minimize`, a stage conserves energy."),
     LIST(0, MAX_STAGES)},
    {TEXT("run.name", "Names the stage's results: letters, digits, `_` and `-`."), .otherwise = "stage1, stage2 ..."},
    {NUMBER("run.dt", TIME, 1e-9, 1e3, "The time step."), .preset = "0.002", .reduced = "0.005"},
    {INTEGER("run.steps", 0, 1e15, "The stage's length in steps."), .rival = "duration"},
    {NUMBER("run.duration", TIME, 0, 1e15, "The stage's length in time."), .rival = "steps"},
    {NUMBER("run.temperature", TEMPERATURE, 0, 1e6, "Turns on the thermostat (stochastic velocity rescaling). "
            "[from, to] is a linear ramp."), LIST(1, 2)},
    {NUMBER("run.tau_t", TIME, 1e-6, 1e9, "The thermostat's relaxation time."), .preset = "0.5"},
    {NUMBER("run.pressure", PRESSURE, -1e7, 1e7, "Turns on the barostat (stochastic cell rescaling). It needs a "
            "`temperature`.")},
    {NUMBER("run.tau_p", TIME, 1e-6, 1e9, "The barostat's relaxation time."), .preset = "2"},
    {SECTION("run.minimize", "Makes the stage an energy minimisation; `minimize: {}` takes the defaults.")},
    {NUMBER("run.minimize.max_force", FORCE, 0, 1e15, "Stops once no atom feels a larger force."),
     .preset = "100", .reduced = "1"},
    {INTEGER("run.minimize.steps", 0, 1e15, "Stops after this many steps, which is not an error."), .preset = "1000"},
    {CHOICE("run.analyze", "rdf, msd", "Pair distributions g(r), and mean-square displacement with the diffusion "
            "coefficient."), LIST(0, 0)},
    {SECTION("run.expect", "Makes the stage a test: if a result is out of bounds, the exit status is 1.")},
    {NUMBER("run.expect.drift", DRIFT, 0, 1e30, "The largest size of the conserved energy's slope, per atom.")},
    {NUMBER("run.expect.scatter", ENERGY, 0, 1e30, "The largest RMS of the conserved energy about its trend.")},
    {RANGE("run.expect.temperature", TEMPERATURE, "the mean temperature")},
    {RANGE("run.expect.potential", ENERGY, "the whole system's mean potential energy")},
    {RANGE("run.expect.kinetic", ENERGY, "the mean kinetic energy")},
    {RANGE("run.expect.conserved", ENERGY, "the mean conserved energy")},
    {RANGE("run.expect.pressure", PRESSURE, "the mean pressure")},
    {RANGE("run.expect.density", DENSITY, "the mean density")},
    {RANGE("run.expect.volume", VOLUME, "the mean volume")},
    {RANGE("run.expect.diffusion", DIFFUSION, "the diffusion coefficient")},

    {SECTION("output", "How often results are written; 0 is never.")},
    {INTERVAL("output.energies_every", "`auto` gives a stage 200 samples or more, from 10 to 1000 steps apart."),
     .preset = "auto"},
    {INTERVAL("output.trajectory_every", "`auto` gives a stage about 100 frames, at least 500 steps apart."),
     .preset = "auto"},
    {INTERVAL("output.checkpoint_every", "`auto` is every two minutes by the clock."), .preset = "auto"},
    {CHOICE("output.trajectory_format", "xtc, xyz", "Compressed XTC, or extended XYZ text."), .preset = "xtc"},
};
/* clang-format on */
const size_t KEY_COUNT = COUNT_OF(KEYS);

const char *key_name(const Key *key) {
    const char *dot = strrchr(key->path, '.');
    return dot ? dot + 1 : key->path;
}

bool key_is_in(const Key *key, const Key *section) {
    size_t length = (size_t)(key_name(key) - key->path);
    return section ? length == strlen(section->path) + 1 && !strncmp(key->path, section->path, length - 1)
                   : !length;
}

const Key *key_find(const Key *section, const char *name) {
    FOR_KEYS (key)
        if (key_is_in(key, section) && !strcasecmp(key_name(key), name)) return key;
    return nullptr;
}

int key_choice(const Key *key, int index, const char **choice) {
    *choice = key->choices;
    for (; index > 0; index--) {
        *choice += strcspn(*choice, ",");
        *choice += strspn(*choice, ", ");
    }
    return (int)strcspn(*choice, ",");
}
