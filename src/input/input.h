/* One input file, checked and resolved: everything that a run needs, in the system's base units. */
#ifndef FROGLET_INPUT_INPUT_H
#define FROGLET_INPUT_INPUT_H

#include "base/bytes.h"
#include "model/method.h"
#include "model/state.h"
#include "model/system.h"

enum { MAX_STAGES = 1000, MAX_EXPECTATIONS = 16 };

/* The stage passes if low <= value <= high. A bound b on the size of drift or scatter is [-b, b]. */
typedef struct {
    /* drift, scatter, diffusion, or an average: temperature, potential, kinetic, conserved, pressure, density
     * or volume */
    const char *name;
    double low, high;
} Expectation;

typedef struct {
    char name[64]; /* unique, and safe as part of a file's name; "stage1", "stage2" ... unless given */

    /* A minimisation stops at `max_force` or after dynamics.steps. The rest of its `dynamics` is zero. */
    bool minimize;
    double max_force;
    Dynamics dynamics;

    /* In steps; 0: never. Like dynamics.sample_every, the default for the trajectory depends on the stage's
     * length. checkpoint_every may be AUTOMATIC: every few minutes by the clock. */
    int64_t trajectory_every, checkpoint_every;

    bool rdf, msd; /* to expect a diffusion coefficient turns on msd */
    int expectation_count;
    Expectation expectations[MAX_EXPECTATIONS];
} Stage;

typedef enum { TRAJECTORY_XTC, TRAJECTORY_XYZ } TrajectoryFormat;
typedef enum { VELOCITIES_AT_REST, VELOCITIES_FROM_FILE, VELOCITIES_DRAWN } VelocitySource;

typedef struct {
    char *title; /* the user's text, as UTF-8; the file's name unless given */
    System system;

    /* Molecules are whole, and the box is reduced and at least twice the cut-off wide. Constraints have not
     * been applied, to positions or to velocities. */
    State state;
    ARRAY_OF(double) recipe; /* of a built state: the choices behind its positions, for the fingerprint */
    VelocitySource velocity_source;
    double velocity_temperature; /* at which they were drawn */
    int velocity_stage;          /* whose thermostat gave that temperature, or -1 */
    uint64_t seed;               /* for a thermostat that finds the atoms at rest */

    Method method;
    ARRAY_OF(Stage) stages; /* none when the file has no `run` */
    TrajectoryFormat trajectory_format;

    Bytes notices;  /* what the user should know, such as where the velocities came from; each ends a line */
    Bytes resolved; /* the input as YAML, with every default and absolute paths; it runs as it is */
} Input;

/* Each override is KEY=VALUE, as given to --set. All errors are reported together. `input` needs no setting
 * up, and input_free() follows a failure too. */
bool input_load(Input *input, const char *path, const char *const *overrides, int override_count, Error *err);

/* The same for YAML in memory. `path` names it in messages, and other paths are relative to its folder. */
bool input_parse(Input *input, const char *path, const char *text, size_t size, const char *const *overrides,
                 int override_count, Error *err);

/* Releases the contents. */
void input_free(Input *input);

/* The index of the first stage whose course depends on an override (KEY or KEY=VALUE). Earlier stages can be
 * shared between runs that differ in this key alone.
 *
 * run.NAME.KEY sets one stage. run.KEY sets every stage that can take it: run.dt passes over minimisations.
 */
int input_first_affected_stage(const Input *input, const char *override);

/* Checksums for telling whether a checkpoint belongs to this input. The first covers the system, the initial
 * state and the method. The second covers what shapes a stage's path: not its name, output, analyses or
 * expectations, and its length only if it has a ramp or minimises. */
uint32_t input_fingerprint(const Input *input);
uint32_t stage_fingerprint(const Stage *stage);

/* Appends the explanation of a key or section ("lj.cutoff", "cutoff", "lj"), or for nullptr a list of them
 * all. An unknown key fails with a suggestion. */
bool input_help(const char *key, Bytes *text, Error *err);

/* Appends the manual's input reference, in Markdown. */
void input_manual(Bytes *text);

#endif
