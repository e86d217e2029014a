#include "cli/cli.h"

#include "run/summary.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void cli_print(const Options *options, const char *format, ...) {
    if (options->json) return;
    cli_end_progress();
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

bool cli_print_json(const Options *options, json_t *document, Error *err) {
    Bytes text = {};
    json_append(&text, document);
    bool ok = bytes_ok(&text, err);
    cli_end_progress();
    if (ok && options->json) fputs(text.at, stdout);
    bytes_free(&text);
    return ok;
}

void cli_note(const Options *options, const char *format, ...) {
    if (options->quiet) return;
    cli_end_progress();
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

static void show_notice(void *options, const char *line) {
    cli_note(options, "%s", line);
}

FrogletObserver cli_notices(const Options *options) {
    return (FrogletObserver){.notice = show_notice, .context = (void *)options};
}

bool cli_load(const Options *options, Input *input, Error *err) {
    if (!input_load(input, options->operands[0], options->overrides.at, (int)options->overrides.count, err))
        return false;
    if (input->notices.count) cli_note(options, "%.*s", (int)input->notices.count - 1, input->notices.at);
    return true;
}

bool cli_open_device(const Options *options, Device **device, Error *err) {
    if (!device_open(device, &options->device, err)) return false;
    cli_note(options, "device: %s", device_info(*device)->name);
    return true;
}

bool cli_open(const Options *options, FrogletObserver observer, Froglet **simulation, Error *err) {
    FrogletOptions settings = {.device = options->device.choice,
                               .threads = options->device.threads,
                               .overrides = options->overrides.at,
                               .override_count = (int)options->overrides.count,
                               .reference = options->reference,
                               .observer = observer};
    FrogletStatus status = froglet_load(simulation, options->operands[0], &settings);
    return cli_succeeded(*simulation, status, err);
}

bool cli_succeeded(const Froglet *simulation, FrogletStatus status, Error *err) {
    return status == FROGLET_OK || fail_with(err, (Status)status, "%s", froglet_error(simulation));
}

bool cli_require_dynamics(const Options *options, const Input *input, const char *command, Error *err) {
    return (input->stages.count && !input->stages.at[input->stages.count - 1].minimize) ||
           fail_at(err, (Place){.file = options->operands[0]},
                   "'%s' needs `run` to end with a stage of dynamics, such as {dt: 2 fs, steps: 1000}",
                   command);
}

const char *cli_output_path(const Options *options, const char *suffix) {
    static char path[PATH_MAX];
    if (options->output) return options->output;
    const char *slash = strrchr(options->operands[0], '/'), *name = slash ? slash + 1 : options->operands[0];
    const char *dot = strrchr(name, '.');
    snprintf(path, sizeof path, "%.*s%s", (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)),
             name, suffix);
    return path;
}
