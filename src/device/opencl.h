/* What the files of this folder share. Nothing outside it includes this. */
#ifndef FROGLET_DEVICE_OPENCL_H
#define FROGLET_DEVICE_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120

#include "base/bytes.h"
#include "device/device.h"

#include <CL/cl.h>
#include <pthread.h>
#include <stdatomic.h>

/* A command whose time has not been read yet. */
typedef struct {
    const char *name;
    cl_event event;
} TimedCommand;

struct Device {
    DeviceInfo info;
    cl_platform_id platform;
    cl_device_id id;
    cl_context context;
    cl_command_queue kernels, transfers;
    bool timed;
    atomic_bool failed;
    atomic_size_t memory_used;

    pthread_mutex_t lock; /* for all below: a search in the background may upload its own lists */
    Error error;
    ARRAY_OF(TimedCommand) commands;
    Timings timings;
};

/* Fills in the info, platform and id. */
bool platforms_choose(Device *device, const DeviceOptions *options, Error *err);

/* Makes `cause` the sticky failure, unless there is one already. */
void device_fail(Device *device, const Error *cause);

/* True for CL_SUCCESS. Any other code is a failure, reported as "could not <action> <object>". */
bool opencl_check(cl_int code, const char *action, const char *object, Error *err);
bool device_check(Device *device, cl_int code, const char *action, const char *object);

/* The last argument of an enqueue: a command has an event only when timings are on. */
#define EVENT_IF_TIMED(device, event) ((device)->timed ? &(event) : nullptr)

/* Takes over the event, if any, and in time adds it to the timing called `name`. */
void timings_add(Device *device, const char *name, cl_event event);
void timings_free(Device *device);

/* Builds `source`, or loads the result of an earlier build. nullptr on failure. */
cl_program compile_source(Device *device, const char *source, const char *options, Error *err);

#endif
