/* The commands that need no input: devices, example and help. */
#include "cli/cli.h"
#include "run/summary.h"

#include <string.h>
#include <strings.h>

/* The files of inputs/, embedded when the program is built. */
static const struct {
    const char *name;
    const unsigned char *text;
} EXAMPLES[] = {
#include "examples.inc"
    {nullptr, nullptr}};

bool command_devices(const Options *options, Error *err) {
    DeviceInfos devices = {};
    bool ok = device_list(&devices, err);
    json_t *list = json_array();
    FOR_EACH (const DeviceInfo, device, devices) {
        int index = (int)(device - devices.at);
        const char *kind = device->is_gpu ? "gpu" : device->is_cpu ? "cpu" : "other";
        cli_print(options, "%d  %s  %s\n        %d compute units, %.1f GB; %s, driver %s\n", index, kind,
                  device->name, device->compute_units, (double)device->global_memory / 1e9, device->platform,
                  device->driver);
        list = json_with_item(
            list, json_pack("{si ss so so so si sI}", "index", index, "kind", kind, "name",
                            json_text(device->name), "platform", json_text(device->platform), "driver",
                            json_text(device->driver), "compute_units", device->compute_units, "memory_bytes",
                            (json_int_t)device->global_memory));
    }
    free(devices.at);
    if (ok) return cli_print_json(options, json_pack("{so}", "devices", list), err);
    json_decref(list);
    return false;
}

static bool list_examples(const Options *options, Error *err) {
    json_t *list = json_array();
    for (size_t i = 0; EXAMPLES[i].name; i++) {
        const char *key = strstr((const char *)EXAMPLES[i].text, "title: ");
        const char *title = key ? key + strlen("title: ") : "";
        int length = (int)strcspn(title, "\n");
        cli_print(options, "%-16s %.*s\n", EXAMPLES[i].name, length, title);
        list = json_with_item(list, json_pack("{ss ss#}", "name", EXAMPLES[i].name, "title", title, length));
    }
    return cli_print_json(options, json_pack("{so}", "examples", list), err);
}

bool command_example(const Options *options, Error *err) {
    if (!options->operand_count) return list_examples(options, err);
    const char *wanted = options->operands[0];
    Bytes names = {};
    for (size_t i = 0; EXAMPLES[i].name; i++) {
        const char *name = EXAMPLES[i].name, *text = (const char *)EXAMPLES[i].text;
        size_t length = strlen(name);
        if (strncasecmp(wanted, name, length) == 0 &&
            (!wanted[length] || strcmp(wanted + length, ".yaml") == 0)) {
            bytes_free(&names);
            cli_print(options, "%s", text);
            return cli_print_json(options, json_pack("{ss ss}", "name", name, "text", text), err);
        }
        bytes_printf(&names, " %s", name);
    }
    error_add(err, STATUS_INPUT, (Place){}, "there is no example '%s'; there are:%s", wanted,
              names.at ? names.at : "");
    bytes_free(&names);
    return false;
}

bool command_help(const Options *options, Error *err) {
    Bytes text = {};
    bool ok = input_help(options->operand_count ? options->operands[0] : nullptr, &text, err) &&
              bytes_ok(&text, err);
    if (ok) cli_print(options, "%s", text.at);
    if (ok && !options->operand_count) cli_print(options, "`froglet --help` lists the commands.\n");
    ok = ok && cli_print_json(options, json_pack("{so}", "help", json_text(text.at)), err);
    bytes_free(&text);
    return ok;
}
