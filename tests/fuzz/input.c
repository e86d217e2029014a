/* The first line may hold an override, after "#". What loads must load the same once resolved. */
#include "input/input.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (may_leave_folder(data, size)) return -1;
    const char *text = (const char *)data, *end = size && text[0] == '#' ? memchr(text, '\n', size) : nullptr;
    char override[100] = "";
    if (end) snprintf(override, sizeof override, "%.*s", (int)(end - text - 1), text + 1);

    Input input, again = {};
    Error err = {};
    bool ok = input_parse(&input, "fuzz.yaml", text, size, (const char *[]){override},
                          strchr(override, '=') != nullptr, &err);
    require(ok == !err.message[0], "a failure has a message", &err);
    if (ok) {
        for (int i = 0; i < input.state.atom_count; i++)
            require(isfinite(vec_length(input.state.positions[i]) + vec_length(input.state.velocities[i])),
                    "positions and velocities are finite", &err);
        require(input_parse(&again, "again.yaml", input.resolved.at, input.resolved.count, nullptr, 0, &err),
                "the resolved input loads", &err);
        require(input_fingerprint(&input) == input_fingerprint(&again) &&
                    input.stages.count == again.stages.count && !strcmp(input.title, again.title),
                "the resolved input means the same", &err);
        input_first_affected_stage(&input, override);
    }
    input_free(&input);
    input_free(&again);
    return 0;
}
