/* The command line: one table of commands and one of options drive the parsing and --help. */
#include "cli/cli.h"
#include "formats/text.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define OPTIONS(X) /* constant, name, argument, help */                                                      \
    X(OUTPUT, "output", "DIR", "where results go (INPUT's name with .out, here)")                            \
    X(RESUME, "resume", nullptr, "go on from the checkpoint, or start if there is none")                     \
    X(FORCE, "force", nullptr, "replace the results in the output folder")                                   \
    X(SET, "set", "KEY=VALUE", "override a key: lj.cutoff=1.2, run.measure.dt=5fs")                          \
    X(DEVICE, "device", "DEVICE", "auto, gpu, cpu or an index from `froglet devices`")                       \
    X(THREADS, "threads", "N", "host threads, also those of a CPU device")                                   \
    X(FORCES, "forces", "FILE", "energy: write fx fy fz for each atom")                                      \
    X(REFERENCE, "reference", nullptr, "energy: use the plain double-precision sums")                        \
    X(TIMINGS, "timings", nullptr, "bench: time each kernel, at some cost in speed")                         \
    X(TUNE, "tune", nullptr, "bench: search for faster settings, and print them")                            \
    X(SHARD, "shard", "I/N", "sweep: take the I-th of N shares of the runs")                                 \
    X(JSON, "json", nullptr, "print one JSON document, and nothing else")                                    \
    X(QUIET, "quiet", nullptr, "show no progress and no notices")                                            \
    X(HELP, "help", nullptr, "show this help")                                                               \
    X(VERSION, "version", nullptr, "show the version")

#define AS_CONSTANT(constant, ...) OPTION_##constant,
typedef enum { OPTIONS(AS_CONSTANT) OPTION_COUNT } Option;

#define AS_ROW(constant, name, argument, help) {name, argument, help},
static const struct {
    const char *name, *argument, *help;
} OPTION_TABLE[] = {OPTIONS(AS_ROW)};

#define TAKES(constant) (1U << OPTION_##constant)
#define ALWAYS (TAKES(QUIET) | TAKES(HELP) | TAKES(VERSION))
#define SIMULATES (TAKES(SET) | TAKES(DEVICE) | TAKES(THREADS) | TAKES(JSON))

typedef struct {
    const char *name, *operands;
    int fewest, most; /* operands */
    CommandFunction *function;
    unsigned options;
    const char *help;
} Command;

static const Command COMMANDS[] = {
    {"run", "INPUT", 1, 1, command_run, SIMULATES | TAKES(OUTPUT) | TAKES(RESUME) | TAKES(FORCE),
     "run every stage and write the results"},
    {"check", "INPUT", 1, 1, command_check, SIMULATES, "validate, and print every setting as resolved"},
    {"energy", "INPUT", 1, 1, command_energy, SIMULATES | TAKES(FORCES) | TAKES(REFERENCE),
     "energies, virial and forces at the given positions"},
    {"bench", "INPUT", 1, 1, command_bench, SIMULATES | TAKES(TIMINGS) | TAKES(TUNE),
     "time the steps of the last stage"},
    {"sweep", "INPUT KEY=A,B...", 2, INT_MAX, command_sweep,
     SIMULATES | TAKES(OUTPUT) | TAKES(FORCE) | TAKES(SHARD), "run each combination of values, and tabulate"},
    {"drift", "INPUT", 1, 1, command_drift, SIMULATES, "find out why the last stage's energy drifts"},
    {"explain", "INPUT", 1, 1, command_explain, SIMULATES | TAKES(OUTPUT),
     "show what the algorithm does; with -o, draw it"},
    {"devices", "", 0, 0, command_devices, TAKES(JSON), "list the OpenCL devices"},
    {"example", "[NAME]", 0, 1, command_example, TAKES(JSON), "list the example inputs, or print one"},
    {"help", "[KEY]", 0, 1, command_help, TAKES(JSON), "list the input's keys, or explain one"},
};

static void print_option(Option option) {
    const char *argument = OPTION_TABLE[option].argument;
    char form[64];
    snprintf(form, sizeof form, "%s--%s%s%s", option == OPTION_OUTPUT ? "-o, " : "    ",
             OPTION_TABLE[option].name, argument ? "=" : "", argument ? argument : "");
    printf("  %-24s  %s\n", form, OPTION_TABLE[option].help);
}

/* All of it, or what concerns one command. */
static void print_usage(const Command *only) {
    if (only) {
        printf("Usage: froglet %s %s [OPTION]...\n  %s\n", only->name, only->operands, only->help);
    } else {
        printf("Usage: froglet COMMAND [ARGUMENT]... [OPTION]...\n"
               "Molecular dynamics on any OpenCL device, from one YAML file.\n\nCommands:\n");
        for (const Command *command = COMMANDS; command < COMMANDS + COUNT_OF(COMMANDS); command++)
            printf("  %s %-*s  %s\n", command->name, 23 - (int)strlen(command->name), command->operands,
                   command->help);
    }
    printf("\nOptions:\n");
    for (Option option = 0; option < OPTION_COUNT; option++)
        if (!only || (only->options | ALWAYS) & 1U << option) print_option(option);
    if (only) return;
    printf("\nExit status:\n"
           "  0  done\n  1  an expectation failed\n  2  bad input or usage\n"
           "  3  the simulation became unstable\n  4  device trouble, or no memory left\n"
           "  5  a file could not be written\n  128+N  stopped by signal N, after a checkpoint\n"
           "\nExamples:\n  froglet example argon > argon.yaml\n  froglet run argon.yaml\n");
}

static bool parse_threads(const char *text, int *threads, Error *err) {
    enum { MOST_THREADS = 1024 };
    char *end = nullptr;
    long count = strtol(text, &end, 10);
    if (*end || count < 1 || count > MOST_THREADS)
        return fail_with(err, STATUS_INPUT, "--threads takes a whole number from 1 to %d, not '%s'",
                         MOST_THREADS, text);
    *threads = (int)count;
    return true;
}

static bool apply_option(Options *options, Option option, const char *argument, Error *err) {
    switch (option) {
    case OPTION_SET: return ARRAY_PUSH(options->overrides, argument, err);
    case OPTION_THREADS: return parse_threads(argument, &options->device.threads, err);
    case OPTION_OUTPUT: options->output = argument; break;
    case OPTION_DEVICE: options->device.choice = argument; break;
    case OPTION_FORCES: options->forces = argument; break;
    case OPTION_SHARD: options->shard = argument; break;
    case OPTION_RESUME: options->resume = true; break;
    case OPTION_FORCE: options->force = true; break;
    case OPTION_REFERENCE: options->reference = true; break;
    case OPTION_TIMINGS: options->device.timings = true; break;
    case OPTION_TUNE: options->tune = true; break;
    case OPTION_JSON: options->json = true; break;
    case OPTION_QUIET: options->quiet = true; break;
    default: break;
    }
    return true;
}

/* `given` gains a bit for each option. The operands start with the command's name. */
static bool parse_options(int argc, char **argv, Options *options, unsigned *given, Error *err) {
    enum { FIRST_CODE = UCHAR_MAX + 1 };
    struct option table[OPTION_COUNT + 1] = {{}};
    for (Option option = 0; option < OPTION_COUNT; option++)
        table[option] = (struct option){.name = OPTION_TABLE[option].name,
                                        .has_arg = OPTION_TABLE[option].argument != nullptr,
                                        .val = FIRST_CODE + (int)option};
    for (int code; (code = getopt_long(argc, argv, ":o:h", table, nullptr)) != -1;) {
        if (code == ':') return fail_with(err, STATUS_INPUT, "%s needs a value", argv[optind - 1]);
        if (code == '?') {
            char letter[] = {'-', (char)optopt, '\0'};
            return fail_with(err, STATUS_INPUT, "unknown option '%s'; `froglet --help` lists them",
                             optopt > 0 && optopt < FIRST_CODE ? letter : argv[optind - 1]);
        }
        Option option = code == 'o' ? OPTION_OUTPUT : code == 'h' ? OPTION_HELP : (Option)(code - FIRST_CODE);
        *given |= 1U << option;
        if (!apply_option(options, option, optarg, err)) return false;
    }
    options->operands = (const char *const *)argv + optind;
    options->operand_count = argc - optind;
    return true;
}

static bool find_command(const char *name, const Command **found, Error *err) {
    Hint hint = {.word = name};
    for (*found = COMMANDS; *found < COMMANDS + COUNT_OF(COMMANDS); ++*found) {
        if (strcmp((*found)->name, name) == 0) return true;
        hint_offer(&hint, (*found)->name);
    }
    if (access(name, R_OK) == 0 && strchr(name, '.'))
        return fail_with(err, STATUS_INPUT, "unknown command '%s'; did you mean `froglet run %s`?", name,
                         name);
    return fail_with(err, STATUS_INPUT, "unknown command '%s'%s", name,
                     hint.text[0] ? hint.text : "; `froglet --help` lists them");
}

static bool usage_fits(const Command *command, const Options *options, unsigned given, Error *err) {
    for (Option option = 0; option < OPTION_COUNT; option++)
        if (given & ~(command->options | ALWAYS) & 1U << option)
            return fail_with(err, STATUS_INPUT, "'%s' does not take --%s; see `froglet %s --help`",
                             command->name, OPTION_TABLE[option].name, command->name);
    if (options->operand_count < command->fewest || options->operand_count > command->most)
        return fail_with(err, STATUS_INPUT, "too %s arguments; usage: froglet %s %s",
                         options->operand_count < command->fewest ? "few" : "many", command->name,
                         command->operands);
    return !(options->resume && options->force) ||
           fail_with(err, STATUS_INPUT, "--resume keeps results and --force replaces them; give only one");
}

/* `froglet help COMMAND` is `froglet COMMAND --help`, but `run` is a section of the input too. */
static const Command *command_asked_about(const Command *command, const Options *options) {
    const Command *subject = nullptr;
    bool asks = command->function == command_help && options->operand_count == 1 && !options->json;
    if (!asks || !find_command(options->operands[0], &subject, &(Error){})) return nullptr;
    return subject->function == command_run ? nullptr : subject;
}

static bool dispatch(int argc, char **argv, Options *options, Error *err) {
    unsigned given = 0;
    const Command *command = nullptr;
    if (!parse_options(argc, argv, options, &given, err)) return false;
    if (options->operand_count) {
        options->operand_count--;
        if (!find_command(*options->operands++, &command, err)) return false;
    }
    if (given & TAKES(HELP)) {
        print_usage(command);
        return true;
    }
    if (given & TAKES(VERSION)) {
        printf("froglet %s\n", froglet_version());
        return true;
    }
    if (!command)
        return fail_with(err, STATUS_INPUT,
                         "no command given; `froglet --help` lists them. To begin:\n"
                         "  froglet example argon > argon.yaml\n  froglet run argon.yaml");
    if (!usage_fits(command, options, given, err)) return false;
    const Command *subject = command_asked_about(command, options);
    if (subject) print_usage(subject);
    return subject || command->function(options, err);
}

/* A closed pipe or a limit on file size is to be an error that we can report, not the end of the process. A
 * closed standard stream must not leave its number to one of our files. */
static void guard_streams() {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
}

int main(int argc, char **argv) {
    Options options = {};
    Error err = {};
    guard_streams();
    dispatch(argc, argv, &options, &err);
    cli_end_progress();
    if (fflush(stdout) != 0 || ferror(stdout))
        error_add(&err, STATUS_WRITE, (Place){}, "standard output cannot be written: %s", strerror(errno));
    free(options.overrides.at);
    if (err.count) fprintf(stderr, "froglet: %s\n", err.message);
    return err.count ? (int)err.status : cli_signal() ? 128 + cli_signal() : 0;
}
