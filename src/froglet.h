/* libfroglet: molecular dynamics on any OpenCL device, from one YAML file.
 *
 * No function prints or exits. One that can fail returns a status, and froglet_error() says why. Numbers are
 * in the input's base units: nm, ps, kJ/mol, K and bar, or reduced units. An array of vectors holds x, y and
 * z for each atom in turn, in input order. Use a simulation from one thread at a time. */
#ifndef FROGLET_H
#define FROGLET_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Froglet Froglet;

/* The program exits with these same numbers. */
typedef enum {
    FROGLET_OK = 0,
    FROGLET_EXPECTATION = 1, /* a stage's `expect` does not hold */
    FROGLET_INPUT = 2,       /* bad input, or a bad argument */
    FROGLET_UNSTABLE = 3,
    FROGLET_DEVICE = 4, /* also memory running out */
    FROGLET_WRITE = 5
} FrogletStatus;

typedef struct {
    const char *stage; /* its name */
    int64_t step, steps;
    double steps_per_second; /* 0 until known */
    double dt;               /* 0 in a minimisation */
    double max_force;        /* in a minimisation */
    bool reduced_units;
} FrogletProgress;

/* Either function may be NULL. Both are called on the caller's thread. */
typedef struct {
    /* Several times a second during a run. Returning false interrupts it, with a checkpoint if it has a
     * folder. */
    bool (*progress)(void *context, const FrogletProgress *progress);
    /* One line that the user should see. */
    void (*notice)(void *context, const char *line);
    void *context;
} FrogletObserver;

/* Zero gives each default. */
typedef struct {
    const char *device;           /* "auto", "gpu", "cpu", or an index from `froglet devices` */
    int threads;                  /* for the search, and for a CPU device */
    const char *const *overrides; /* each KEY=VALUE, as for --set */
    int override_count;
    bool reference; /* open no device: froglet_evaluate() uses the plain double-precision sums */
    FrogletObserver observer;
} FrogletOptions;

const char *froglet_version(void);

/* Reads the input and opens the device. `options` may be NULL. Even after a failure `*simulation` is set, for
 * froglet_error() and froglet_free(); it is NULL only if memory ran out. */
FrogletStatus froglet_load(Froglet **simulation, const char *path, const FrogletOptions *options);

/* Accepts NULL. */
void froglet_free(Froglet *simulation);

/* Why the last call failed, in one or more lines; "" if it did not. */
const char *froglet_error(const Froglet *simulation);

int froglet_atom_count(const Froglet *simulation);
bool froglet_has_reduced_units(const Froglet *simulation);

/* Starts the named stage of dynamics from the present positions and velocities. */
FrogletStatus froglet_begin(Froglet *simulation, const char *stage);

/* Takes steps of the stage last begun, or else of the input's first stage of dynamics; the stage's own length
 * is no limit. After FROGLET_UNSTABLE the atoms rest at the last good step. */
FrogletStatus froglet_step(Froglet *simulation, int64_t steps);

/* Positions are not wrapped into the box. Velocities are half a step behind them. The box is its three edges.
 */
FrogletStatus froglet_get_positions(Froglet *simulation, double *positions);
FrogletStatus froglet_get_velocities(Froglet *simulation, double *velocities);
FrogletStatus froglet_get_box(Froglet *simulation, double box[9]);

/* The next step starts its stage again from here, with constraints applied and the velocities kept. */
FrogletStatus froglet_set_positions(Froglet *simulation, const double *positions);

enum { FROGLET_MAX_TERMS = 16 };

typedef struct {
    double potential;
    double virial[3][3]; /* -1/2 sum of r (x) f, without constraint forces */
    int term_count;
    struct {
        const char *name; /* "lj", "coulomb", "bond" ... */
        double value;
    } terms[FROGLET_MAX_TERMS];
} FrogletEnergies;

/* At exactly the present positions. Either result may be NULL. It changes no bit of the steps that follow. */
FrogletStatus froglet_evaluate(Froglet *simulation, FrogletEnergies *energies, double *forces);

enum { FROGLET_RESUME = 1, FROGLET_FORCE = 2 };

/* Runs every stage from the input's own state, as `froglet run` does, and leaves the atoms where they end.
 * With a NULL folder it writes no files. An interruption is FROGLET_OK. */
FrogletStatus froglet_run(Froglet *simulation, const char *folder, unsigned flags);

/* The text of summary.json for the last froglet_run(), even one that failed; NULL if no stage began. */
const char *froglet_summary(const Froglet *simulation);

#ifdef __cplusplus
}
#endif

#endif
