/* An OpenCL device. This folder is the only caller of OpenCL.
 *
 * Calls that enqueue work return nothing. The first failure is sticky: later calls do nothing, and
 * device_ok() reports it. */
#ifndef FROGLET_DEVICE_DEVICE_H
#define FROGLET_DEVICE_DEVICE_H

#include "base/memory.h"

typedef struct {
    char name[128], platform[128], driver[128];
    bool is_gpu, is_cpu;
    bool has_ptx; /* NVIDIA's own compiler, for Volta or later: inline PTX works */
    int compute_units;
    int vector_width; /* floats in a native vector */
    size_t max_group_size, local_memory, global_memory, max_allocation;
} DeviceInfo;

typedef ARRAY_OF(DeviceInfo) DeviceInfos;

typedef struct {
    const char *choice; /* "auto" (or nullptr), "gpu", "cpu", or an index into device_list() */
    int threads;        /* for OpenMP and PoCL; 0: all that the process may use */
    bool timings;       /* time every kernel and transfer, at some cost in speed */
} DeviceOptions;

typedef struct Device Device;

/* Every device of every platform. */
bool device_list(DeviceInfos *devices, Error *err);

bool device_open(Device **result, const DeviceOptions *options, Error *err);
const DeviceInfo *device_info(const Device *device);
bool device_ok(Device *device, Error *err);

/* Starts the queued kernels without waiting. */
void device_flush(Device *device);

/* Waits for all kernels and transfers, then is device_ok(). */
bool device_finish(Device *device, Error *err);

/* The bytes held in buffers now. */
size_t device_memory_used(const Device *device);

/* Device time by kernel name, with "upload", "download" and "fft" beside them. Empty unless asked for. */
typedef struct {
    const char *name;
    long calls;
    double seconds;
} Timing;

typedef ARRAY_OF(Timing) Timings;

/* Waits for the device. The result lives until the next call. */
const Timings *device_timings(Device *device);
void device_timings_reset(Device *device);

void device_free(Device *device);

#endif
