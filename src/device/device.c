/* A device's context and its two in-order queues: one for kernels, and one for transfers beside them. */
#include "device/opencl.h"

static bool create_queues(Device *device, Error *err) {
    cl_int code = CL_SUCCESS;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)device->platform,
                                                0};
    device->context = clCreateContext(properties, 1, &device->id, nullptr, nullptr, &code);

    cl_command_queue_properties profiling = device->timed ? CL_QUEUE_PROFILING_ENABLE : 0;
    if (code == CL_SUCCESS)
        device->kernels = clCreateCommandQueue(device->context, device->id, profiling, &code);
    if (code == CL_SUCCESS)
        device->transfers = clCreateCommandQueue(device->context, device->id, profiling, &code);
    return opencl_check(code, "open", device->info.name, err);
}

bool device_open(Device **result, const DeviceOptions *options, Error *err) {
    *result = nullptr;
    Device *device = nullptr;
    if (!ALLOCATE(device, 1, err)) return false;
    pthread_mutex_init(&device->lock, nullptr);
    device->timed = options->timings;
    if (!platforms_choose(device, options, err) || !create_queues(device, err)) {
        device_free(device);
        return false;
    }
    *result = device;
    return true;
}

const DeviceInfo *device_info(const Device *device) {
    return &device->info;
}

size_t device_memory_used(const Device *device) {
    return device->memory_used;
}

void device_flush(Device *device) {
    if (!device->failed) device_check(device, clFlush(device->kernels), "start", "the kernels");
}

/* Waits even after a failure: the caller may be about to free memory that a transfer is using. */
bool device_finish(Device *device, Error *err) {
    device_check(device, clFinish(device->kernels), "finish", "the kernels");
    device_check(device, clFinish(device->transfers), "finish", "the transfers");
    return device_ok(device, err);
}

void device_free(Device *device) {
    if (!device) return;
    if (device->transfers) device_finish(device, &(Error){});
    timings_free(device);
    if (device->transfers) clReleaseCommandQueue(device->transfers);
    if (device->kernels) clReleaseCommandQueue(device->kernels);
    if (device->context) clReleaseContext(device->context);
    pthread_mutex_destroy(&device->lock);
    free(device);
}
