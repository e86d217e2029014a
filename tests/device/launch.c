/* Compiles one small kernel and runs it. Succeeds if the answer is right. */
#include "device/program.h"

#include <stdio.h>

int main() {
    Error err = {};
    Device *device = nullptr;
    Program *program = nullptr;
    BUFFER_OF(int) value = {};
    int number = 7;
    if (device_open(&device, &(DeviceOptions){}, &err) &&
        program_build_source(&program, device, "kernel void square(global int *x) { *x *= *x; }", &err)) {
        Kernel *square = program_kernel(program, "square");
        BUFFER_RESERVE(device, value, 1);
        BUFFER_WRITE(device, value, &number, 1);
        kernel_set_buffer(square, 0, &value.raw);
        kernel_launch(square, 1, 1);
        BUFFER_READ(device, value, &number, 1);
        device_ok(device, &err);
    }
    buffer_free(device, &value.raw);
    program_free(program);
    device_free(device);
    if (err.count) fprintf(stderr, "%s\n", err.message);
    return err.count ? (int)err.status : number != 49;
}
