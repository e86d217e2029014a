#include "cli/lab.h"

bool cli_experiment(const Options *options, const char *command, int64_t longest, Experiment *experiment,
                    Error *err) {
    Input input;
    Device *device = nullptr;
    Lab lab = {};
    Bytes text = {};
    json_t *json = nullptr;
    bool ok = cli_load(options, &input, err) && cli_require_dynamics(options, &input, command, err) &&
              cli_open_device(options, &device, err) &&
              lab_create(&lab, device, &input, cli_notices(options), longest, err) &&
              experiment(options, &lab, &text, &json, err) && bytes_ok(&text, err) &&
              cli_print_json(options, json_incref(json), err);
    if (ok) cli_print(options, "%s", text.at);
    json_decref(json);
    bytes_free(&text);
    lab_free(&lab);
    device_free(device);
    input_free(&input);
    return ok;
}
