#include "device/program.h"

#include "device/opencl.h"

/* The files of cl/, each after a #line that names it. */
static const unsigned char kernel_sources[] = {
#embed "kernels.cl" suffix(, 0)
};

struct Kernel {
    Device *device;
    cl_kernel handle;
    const char *name;
};

struct Program {
    Device *device;
    cl_program handle;
    ARRAY_OF(Kernel *) kernels;
};

bool program_build_source(Program **result, Device *device, const char *source, Error *err) {
    *result = nullptr;
    Program *program = nullptr;
    if (!device_ok(device, err) || !ALLOCATE(program, 1, err)) return false;
    program->device = device;
    program->handle = compile_source(device, source, "-cl-std=CL1.2 -cl-denorms-are-zero -w", err);
    if (!program->handle) {
        free(program);
        return false;
    }
    *result = program;
    return true;
}

bool program_build(Program **program, Device *device, const char *defines, Error *err) {
    *program = nullptr;
    Bytes source = {};
    bytes_printf(&source, "%s\n%s", defines, (const char *)kernel_sources);
    bool ok = bytes_ok(&source, err) && program_build_source(program, device, source.at, err);
    bytes_free(&source);
    return ok;
}

Kernel *program_kernel(Program *program, const char *name) {
    if (!program || program->device->failed) return nullptr;
    Device *device = program->device;
    Error err = {};
    Kernel *kernel = nullptr;
    if (!ALLOCATE(kernel, 1, &err) || !ARRAY_PUSH(program->kernels, kernel, &err)) {
        free(kernel);
        device_fail(device, &err);
        return nullptr;
    }
    cl_int code = CL_SUCCESS;
    *kernel = (Kernel){device, clCreateKernel(program->handle, name, &code), name};
    return device_check(device, code, "find the kernel", name) ? kernel : nullptr;
}

void program_free(Program *program) {
    if (!program) return;
    FOR_EACH (Kernel *, kernel, program->kernels) {
        if ((*kernel)->handle) clReleaseKernel((*kernel)->handle);
        free(*kernel);
    }
    free(program->kernels.at);
    clReleaseProgram(program->handle);
    free(program);
}

void kernel_set_value(Kernel *kernel, int index, const void *value, size_t size) {
    if (!kernel || kernel->device->failed) return;
    cl_int code = clSetKernelArg(kernel->handle, (cl_uint)index, size, value);
    device_check(kernel->device, code, "set an argument of", kernel->name);
}

void kernel_set_buffer(Kernel *kernel, int index, const Buffer *buffer) {
    cl_mem handle = buffer->handle;
    kernel_set_value(kernel, index, &handle, sizeof handle);
}

void kernel_launch(Kernel *kernel, size_t groups, size_t group_size) {
    if (!kernel || !groups || kernel->device->failed) return;
    Device *device = kernel->device;
    size_t items = groups * group_size;
    cl_event event = nullptr;
    cl_int code = clEnqueueNDRangeKernel(device->kernels, kernel->handle, 1, nullptr, &items, &group_size, 0,
                                         nullptr, EVENT_IF_TIMED(device, event));
    if (device_check(device, code, "launch", kernel->name)) timings_add(device, kernel->name, event);
}
