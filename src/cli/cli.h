/* What the program's commands share. To add one, declare it here and give it a row in main.c's table. */
#ifndef FROGLET_CLI_CLI_H
#define FROGLET_CLI_CLI_H

#include "run/run.h"

#include <jansson.h>

/* The command line. A command is given only the options that its row in the table allows. */
typedef struct {
    const char *const *operands; /* after the command's name: INPUT, and whatever follows it */
    int operand_count;
    ARRAY_OF(const char *) overrides; /* --set */
    DeviceOptions device;             /* --device, --threads, --timings */
    const char *output;               /* -o */
    const char *forces, *shard;
    bool json, quiet, resume, force, reference, tune;
} Options;

/* main() prints the Error of a command that fails, and exits with its status. */
typedef bool CommandFunction(const Options *options, Error *err);

CommandFunction command_run, command_energy, command_check, command_bench;
CommandFunction command_devices, command_example, command_help;
CommandFunction command_sweep, command_drift, command_explain;
CommandFunction command_tune; /* bench --tune */

/* Loads operands[0] with the overrides, and shows its notices. input_free() follows a failure too. */
bool cli_load(const Options *options, Input *input, Error *err);

/* Opens the device that was asked for, and says which it is. */
bool cli_open_device(const Options *options, Device **device, Error *err);

/* Does both of those through the public API. froglet_free() follows a failure too. */
bool cli_open(const Options *options, FrogletObserver observer, Froglet **simulation, Error *err);

/* Turns the status of a call to the public API into our own kind of result. */
bool cli_succeeded(const Froglet *simulation, FrogletStatus status, Error *err);

/* Fails unless the input's last stage is one of dynamics. `command` names the one that needs it so. */
bool cli_require_dynamics(const Options *options, const Input *input, const char *command, Error *err);

/* -o, or else the input's name with `suffix` in place of its extension, in the working folder. The string
 * lives until the next call. */
const char *cli_output_path(const Options *options, const char *suffix);

/* A result for people, on standard output; nothing under --json. main() checks that it was written. */
[[gnu::format(printf, 2, 3)]]
void cli_print(const Options *options, const char *format, ...);

/* The result under --json; otherwise nothing. Releases the document; nullptr counts as memory running out. */
bool cli_print_json(const Options *options, json_t *document, Error *err);

/* One line of progress on standard error; nothing under --quiet. */
[[gnu::format(printf, 2, 3)]]
void cli_note(const Options *options, const char *format, ...);

/* Shows a run's notices. */
FrogletObserver cli_notices(const Options *options);

/* Shows them and a progress bar. From this call on, SIGINT and SIGTERM interrupt the run instead
 * of ending the program: when RunResult.interrupted, return true, and main() exits with 128 + the signal. */
FrogletObserver cli_observer(const Options *options);

/* Takes the progress bar off the terminal, so that something else can be printed. */
void cli_end_progress();

/* The signal that has asked the program to stop, or 0. */
int cli_signal();

#endif
