/* What the commands that experiment on an input's last stage share. */
#ifndef FROGLET_CLI_LAB_H
#define FROGLET_CLI_LAB_H

#include "cli/cli.h"
#include "lab/lab.h"
#include "report/table.h"

/* Enough of each earlier stage for a typical state, when the numbers need not be those of a run. */
enum { BRIEF_STEPS = 1000 };

/* Appends its findings to `text`, and sets `*json` to the same. */
typedef bool Experiment(const Options *options, const Lab *lab, Bytes *text, json_t **json, Error *err);

/* Loads the input, runs at most `longest` steps of each earlier stage, does the experiment, and prints. */
bool cli_experiment(const Options *options, const char *command, int64_t longest, Experiment *experiment,
                    Error *err);

static inline const char *lab_unit(const Lab *lab, Measure measure) {
    return measure_unit(measure, lab->input->system.units.reduced);
}

#endif
