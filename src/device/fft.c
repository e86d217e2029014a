/* VkFFT is a header that writes and launches its own kernels. Four of the calls that it makes are diverted
 * below, so that its kernels are cached, timed and reported like ours, and so that it leaves the process
 * alone: left to itself it prints compiler logs and changes the global locale. */
#include "device/fft.h"

#include "device/opencl.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

/* What the present call into VkFFT works for. */
static thread_local struct {
    Device *device;
    Error *err;
} caller;

/* VkFFT's barriers order local memory alone, though a work-group overwrites the global memory that it read.
 */
static const char stronger_barriers[] =
    "#define barrier(flags) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)\n";

/* Swaps a program that only has its source for one that is built. */
static cl_int build_through_cache(cl_program *program) {
    size_t size = 0, start = sizeof stronger_barriers - 1;
    char *source = nullptr;
    cl_program built = nullptr;
    if (clGetProgramInfo(*program, CL_PROGRAM_SOURCE, 0, nullptr, &size) == CL_SUCCESS &&
        ALLOCATE(source, start + size + 1, caller.err) &&
        clGetProgramInfo(*program, CL_PROGRAM_SOURCE, size, source + start, nullptr) == CL_SUCCESS) {
        memcpy(source, stronger_barriers, start);
        built = compile_source(caller.device, source, "-w", caller.err);
    }
    free(source);
    if (!built) return CL_BUILD_PROGRAM_FAILURE;
    clReleaseProgram(*program);
    *program = built;
    return CL_SUCCESS;
}

static cl_int launch_timed(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                           const size_t *items, const size_t *group_size) {
    cl_event event = nullptr;
    cl_int code = clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group_size, 0, nullptr,
                                         EVENT_IF_TIMED(caller.device, event));
    if (device_check(caller.device, code, "launch", "a Fourier transform"))
        timings_add(caller.device, "fft", event);
    return code;
}

static char *leave_locale() {
    return nullptr;
}

#define clBuildProgram(program, ...) build_through_cache(&(program))
#define clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group_size, ...)                    \
    launch_timed(queue, kernel, dimensions, offset, items, group_size)
#undef printf
#define printf(...) ((void)0)
#define setlocale(category, name) leave_locale()

#define VKFFT_BACKEND 3 /* OpenCL */
#ifndef __clang__
#pragma GCC push_options
#pragma GCC optimize("O0") /* 30,000 lines that only write text are not worth optimising */
#endif
#include <vkFFT.h>
#ifndef __clang__
#pragma GCC pop_options
#endif

struct Fft {
    Device *device;
    cl_mem mesh; /* VkFFT keeps pointers to these two */
    uint64_t mesh_bytes;
    VkFFTApplication plan;
};

/* VkFFT prints numbers into its kernels, so for the time being this thread needs a decimal point. */
static bool make_plan(Fft *fft, VkFFTConfiguration configuration, Error *err) {
    caller.device = fft->device;
    caller.err = err;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), previous = uselocale(plain);
    VkFFTResult result = initializeVkFFT(&fft->plan, configuration);
    uselocale(previous);
    freelocale(plain);
    caller.err = nullptr;
    return result == VKFFT_SUCCESS ||
           fail_with(err, STATUS_DEVICE,
                     "%s: VkFFT could not plan a %d x %d x %d transform (error %d); try another mesh.spacing",
                     fft->device->info.name, (int)configuration.size[0], (int)configuration.size[1],
                     (int)configuration.size[2], (int)result);
}

bool fft_create(Fft **result, Device *device, const int size[3], int meshes, Buffer *buffer, Error *err) {
    *result = nullptr;
    Fft *fft = nullptr;
    if (!device_ok(device, err) || !ALLOCATE(fft, 1, err)) return false;
    fft->device = device;
    fft->mesh = buffer->handle;
    fft->mesh_bytes = sizeof(float) * 2 * (size[0] / 2 + 1) * size[1] * size[2] * meshes;

    VkFFTConfiguration configuration = {
        .FFTdim = 3,
        .size = {size[0], size[1], size[2]},
        .numberBatches = meshes,
        .performR2C = 1,
        .platform = &device->platform,
        .device = &device->id,
        .context = &device->context,
        .buffer = &fft->mesh,
        .bufferSize = &fft->mesh_bytes,
    };
    if (!make_plan(fft, configuration, err)) {
        free(fft); /* VkFFT has released its part */
        return false;
    }
    *result = fft;
    return true;
}

static void transform(Fft *fft, int exponent_sign) {
    if (!fft || fft->device->failed) return;
    caller.device = fft->device;
    VkFFTLaunchParams launch = {.commandQueue = &fft->device->kernels};
    VkFFTResult result = VkFFTAppend(&fft->plan, exponent_sign, &launch);
    if (result == VKFFT_SUCCESS) return;
    Error cause = {};
    error_add(&cause, STATUS_DEVICE, (Place){}, "VkFFT could not start a transform (error %d)", (int)result);
    device_fail(fft->device, &cause);
}

void fft_forward(Fft *fft) {
    transform(fft, -1);
}

void fft_inverse(Fft *fft) {
    transform(fft, 1);
}

void fft_free(Fft *fft) {
    if (!fft) return;
    deleteVkFFT(&fft->plan);
    free(fft);
}
