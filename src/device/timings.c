/* Device time by name, from the events of OpenCL's profiling. */
#include "device/opencl.h"

#include <string.h>

/* Reading an event waits for it, so they are read in batches, well after they were queued. */
enum { BATCH = 1024 };

static cl_int read_seconds(cl_event event, double *seconds) {
    cl_ulong start = 0, end = 0;
    cl_int code = clWaitForEvents(1, &event);
    if (code == CL_SUCCESS)
        code = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr);
    if (code == CL_SUCCESS)
        code = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr);
    *seconds = 1e-9 * (double)(end - start);
    return code;
}

static bool add_call(Timings *timings, const char *name, double seconds, Error *err) {
    FOR_EACH (Timing, timing, *timings) {
        if (strcmp(timing->name, name) != 0) continue;
        timing->calls++;
        timing->seconds += seconds;
        return true;
    }
    return ARRAY_PUSH(*timings, ((Timing){name, 1, seconds}), err);
}

/* Reads and releases all but the newest `kept` events. */
static void collect(Device *device, size_t kept) {
    Error err = {};
    pthread_mutex_lock(&device->lock);
    TimedCommand *commands = device->commands.at;
    size_t read = device->commands.count - MIN(kept, device->commands.count);
    for (size_t i = 0; i < read; i++) {
        double seconds = 0;
        if (!err.count &&
            opencl_check(read_seconds(commands[i].event, &seconds), "time", commands[i].name, &err))
            add_call(&device->timings, commands[i].name, seconds, &err);
        clReleaseEvent(commands[i].event);
    }
    device->commands.count -= read;
    if (read) memmove(commands, commands + read, device->commands.count * sizeof *commands);
    pthread_mutex_unlock(&device->lock);
    if (err.count) device_fail(device, &err);
}

static void keep(Device *device, TimedCommand command) {
    Error err = {};
    pthread_mutex_lock(&device->lock);
    bool ok = ARRAY_PUSH(device->commands, command, &err), full = device->commands.count >= 2 * (size_t)BATCH;
    pthread_mutex_unlock(&device->lock);
    if (!ok) device_fail(device, &err);
    if (full) collect(device, BATCH);
}

void timings_add(Device *device, const char *name, cl_event event) {
    if (event) keep(device, (TimedCommand){name, event});
}

const Timings *device_timings(Device *device) {
    collect(device, 0);
    return &device->timings;
}

void device_timings_reset(Device *device) {
    collect(device, 0);
    device->timings.count = 0;
}

void timings_free(Device *device) {
    collect(device, 0);
    free(device->commands.at);
    free(device->timings.at);
}
