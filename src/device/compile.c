/* From OpenCL C to a built program, by way of the cache. */
#include "device/cache.h"
#include "device/opencl.h"

#include <string.h>

/* Returns the program if it builds; if not, releases it and reports the compiler's log. */
static cl_program build(Device *device, cl_program program, const char *options, Error *err) {
    cl_int code = clBuildProgram(program, 1, &device->id, options, nullptr, nullptr);
    if (opencl_check(code, "build the kernels for", device->info.name, err)) return program;

    size_t size = 0;
    char *log = nullptr;
    if (clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size) == CL_SUCCESS &&
        ALLOCATE(log, size + 1, err) &&
        clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, nullptr) == CL_SUCCESS)
        error_add(err, STATUS_DEVICE, (Place){},
                  "try another --device or a newer driver; the compiler said:\n%s", log);
    free(log);
    clReleaseProgram(program);
    return nullptr;
}

static cl_program build_source(Device *device, const char *source, const char *options, Error *err) {
    cl_int code = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, nullptr, &code);
    return opencl_check(code, "load", "the kernels", err) ? build(device, program, options, err) : nullptr;
}

/* nullptr if there is no binary, or if the driver will not have it. */
static cl_program load_binary(Device *device, const Bytes *key, const char *options) {
    Bytes binary = {};
    cl_program program = nullptr;
    if (cache_load(key, &binary)) {
        const unsigned char *start = (const unsigned char *)binary.at;
        program = clCreateProgramWithBinary(device->context, 1, &device->id, &binary.count, &start, nullptr,
                                            nullptr);
    }
    bytes_free(&binary);
    return program ? build(device, program, options, &(Error){}) : nullptr;
}

static void store_binary(const Bytes *key, cl_program program) {
    size_t size = 0;
    unsigned char *binary = nullptr;
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr) == CL_SUCCESS &&
        size && ALLOCATE(binary, size, &(Error){}) &&
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, nullptr) == CL_SUCCESS)
        cache_store(key, binary, size);
    free(binary);
}

cl_program compile_source(Device *device, const char *source, const char *options, Error *err) {
    const DeviceInfo *info = &device->info;
    /* PoCL keeps a cache of its own and compiles a kernel only when it is launched. Asking it for a binary
     * would compile them all, and those that are launched twice. */
    if (strcmp(info->platform, "Portable Computing Language") == 0)
        return build_source(device, source, options, err);

    Bytes key = {};
    bytes_printf(&key, "%s\n%s\n%s\n%s\n%s", info->platform, info->name, info->driver, options, source);
    cl_program program = key.failed ? nullptr : load_binary(device, &key, options);
    if (!program) {
        program = build_source(device, source, options, err);
        if (program && !key.failed) store_binary(&key, program);
    }
    bytes_free(&key);
    return program;
}
