/* print_variant DEVICE INPUT [KEY=VALUE...]: the defines that the input gets on a device that is not here. */
#include "gpu/variant.h"
#include "input/input.h"

#include <stdio.h>
#include <string.h>

static const DeviceInfo devices[] = {
    {"nvidia", .is_gpu = true, .has_ptx = true, .compute_units = 132, .max_group_size = 1024,
     .local_memory = 48 << 10},
    {"amd", .is_gpu = true, .compute_units = 60, .max_group_size = 256, .local_memory = 64 << 10},
    {"cpu", .is_cpu = true, .compute_units = 8, .vector_width = 8, .max_group_size = 4096,
     .local_memory = 256 << 10},
    {"wide-cpu", .is_cpu = true, .compute_units = 8, .vector_width = 16, .max_group_size = 4096,
     .local_memory = 256 << 10},
};

int main(int argc, char **argv) {
    const DeviceInfo *device = nullptr;
    for (size_t i = 0; argc >= 3 && i < COUNT_OF(devices); i++)
        if (strcmp(argv[1], devices[i].name) == 0) device = &devices[i];
    if (!device) return EXIT_FAILURE;

    Error err = {};
    Input input = {};
    MeshPlan plan = {};
    Bytes defines = {};
    if (input_load(&input, argv[2], (const char *const *)argv + 3, argc - 3, &err) &&
        mesh_plan_choose(&plan, &input.system, &input.state.box, &input.method, &err)) {
        Variant variant = variant_choose(device, &input.system, &input.method, &input.state.box, &plan);
        variant_print(&variant, &defines);
        if (bytes_ok(&defines, &err)) fputs(defines.at, stdout);
    }
    if (err.count) fprintf(stderr, "%s\n", err.message);
    bytes_free(&defines);
    input_free(&input);
    return (int)err.status;
}
