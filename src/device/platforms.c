/* Finding the devices of all OpenCL platforms, and choosing one. */
#include "base/files.h"
#include "device/cache.h"
#include "device/opencl.h"
#include "device/pocl.h"

#include <CL/cl_ext.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MOST_PLATFORMS = 32, MOST_DEVICES = 64, NVIDIA_VENDOR_ID = 0x10de, VOLTA = 7 };

typedef struct {
    DeviceInfo info;
    cl_platform_id platform;
    cl_device_id id;
    double merit; /* 0 for a device that cannot compile and run kernels */
} Candidate;

typedef ARRAY_OF(Candidate) Candidates;

/* A container can see all its host's cores and be allowed the time of a few. */
static int threads_allowed() {
    int threads = omp_get_max_threads();
    Bytes limit = {};
    if (file_read("/sys/fs/cgroup/cpu.max", 4096, &limit, &(Error){})) {
        char *rest = nullptr;
        long quota = strtol(limit.at, &rest, 10), period = strtol(rest, nullptr, 10);
        if (quota > 0 && period > 0) threads = (int)MIN(threads, DIVIDE_UP(quota, period));
    }
    bytes_free(&limit);
    return threads;
}

static void set_threads(int asked) {
    int threads = asked > 0 ? asked : threads_allowed();
    omp_set_num_threads(threads);
    pocl_set_threads(threads, asked > 0);
}

/* Does nothing once `code` holds a failure. */
static void query(cl_device_id id, cl_device_info key, void *value, size_t size, cl_int *code) {
    if (*code == CL_SUCCESS) *code = clGetDeviceInfo(id, key, size, value, nullptr);
}

#define QUERY(key, variable) query(id, key, &(variable), sizeof(variable), &code)

static cl_int describe(Candidate *candidate) {
    cl_device_id id = candidate->id;
    DeviceInfo *info = &candidate->info;
    char name[1024] = "", platform[1024] = "", driver[1024] = "";
    cl_device_type type = 0;
    cl_uint units = 0, width = 0, megahertz = 0, vendor = 0, generation = 0;
    cl_ulong local = 0, global = 0, allocation = 0;
    cl_bool available = CL_FALSE, compiles = CL_FALSE, integrated = CL_FALSE;

    cl_int code =
        clGetPlatformInfo(candidate->platform, CL_PLATFORM_NAME, sizeof platform, platform, nullptr);
    QUERY(CL_DEVICE_NAME, name);
    QUERY(CL_DRIVER_VERSION, driver);
    QUERY(CL_DEVICE_TYPE, type);
    QUERY(CL_DEVICE_VENDOR_ID, vendor);
    QUERY(CL_DEVICE_MAX_COMPUTE_UNITS, units);
    QUERY(CL_DEVICE_MAX_CLOCK_FREQUENCY, megahertz);
    QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, width);
    QUERY(CL_DEVICE_MAX_WORK_GROUP_SIZE, info->max_group_size);
    QUERY(CL_DEVICE_LOCAL_MEM_SIZE, local);
    QUERY(CL_DEVICE_GLOBAL_MEM_SIZE, global);
    QUERY(CL_DEVICE_MAX_MEM_ALLOC_SIZE, allocation);
    QUERY(CL_DEVICE_AVAILABLE, available);
    QUERY(CL_DEVICE_COMPILER_AVAILABLE, compiles);
    QUERY(CL_DEVICE_HOST_UNIFIED_MEMORY, integrated);
    if (vendor == NVIDIA_VENDOR_ID && strstr(platform, "NVIDIA"))
        QUERY(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, generation);

    snprintf(info->name, sizeof info->name, "%.127s", name);
    snprintf(info->platform, sizeof info->platform, "%.127s", platform);
    snprintf(info->driver, sizeof info->driver, "%.127s", driver);
    info->is_gpu = type & CL_DEVICE_TYPE_GPU;
    info->is_cpu = type & CL_DEVICE_TYPE_CPU;
    info->has_ptx = generation >= VOLTA;
    info->compute_units = (int)units;
    info->vector_width = (int)width;
    info->local_memory = local;
    info->global_memory = global;
    info->max_allocation = allocation;

    /* A card beats an integrated GPU, which beats a CPU; among equals, more and faster units win. */
    double rank = !info->is_gpu ? 1 : integrated ? 2 : 3;
    candidate->merit = available && compiles ? rank * 1e9 + (double)units * megahertz : 0;
    return code;
}

/* A platform that fails (a driver whose card is gone, say) must not hide the others. */
static bool find_candidates(Candidates *candidates, int threads, Error *err) {
    set_threads(threads);
    cache_prepare();

    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0;
    cl_int failure = clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count);
    if (failure != CL_SUCCESS) platform_count = 0;
    for (cl_uint p = 0; p < MIN(platform_count, MOST_PLATFORMS); p++) {
        cl_device_id ids[MOST_DEVICES];
        cl_uint count = 0;
        cl_int code = clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count);
        for (cl_uint d = 0; code == CL_SUCCESS && d < MIN(count, MOST_DEVICES); d++) {
            Candidate candidate = {.platform = platforms[p], .id = ids[d]};
            code = describe(&candidate);
            if (code == CL_SUCCESS && !ARRAY_PUSH(*candidates, candidate, err)) return false;
        }
        if (code != CL_SUCCESS) failure = code;
    }
    if (candidates->count) return true;
    if (failure != CL_PLATFORM_NOT_FOUND_KHR && failure != CL_DEVICE_NOT_FOUND)
        opencl_check(failure, "list", "the devices", err);
    return fail_with(err, STATUS_DEVICE,
                     "no OpenCL %s was found; install your GPU's OpenCL driver, or the package "
                     "pocl-opencl-icd to run on the CPU",
                     platform_count ? "device" : "platform");
}

bool device_list(DeviceInfos *devices, Error *err) {
    Candidates candidates = {};
    bool ok = find_candidates(&candidates, 0, err);
    FOR_EACH (Candidate, candidate, candidates) ok = ok && ARRAY_PUSH(*devices, candidate->info, err);
    free(candidates.at);
    return ok;
}

static bool is_index(const char *choice) {
    return *choice && strspn(choice, "0123456789") == strlen(choice);
}

static bool matches(const char *choice, const DeviceInfo *info, long index) {
    if (is_index(choice)) return strtol(choice, nullptr, 10) == index;
    if (strcasecmp(choice, "gpu") == 0) return info->is_gpu;
    return strcasecmp(choice, "cpu") != 0 || info->is_cpu;
}

bool platforms_choose(Device *device, const DeviceOptions *options, Error *err) {
    const char *choice = options->choice ? options->choice : "auto";
    bool wants_cpu = strcasecmp(choice, "cpu") == 0;
    if (!is_index(choice) && !wants_cpu && strcasecmp(choice, "gpu") != 0 && strcasecmp(choice, "auto") != 0)
        return fail_with(err, STATUS_INPUT,
                         "'%s' is not a device; use auto, gpu, cpu or an index from `froglet devices`",
                         choice);

    Candidates candidates = {};
    Candidate best = {};
    bool ok = find_candidates(&candidates, options->threads, err);
    FOR_EACH (Candidate, candidate, candidates)
        if (candidate->merit > best.merit && matches(choice, &candidate->info, candidate - candidates.at))
            best = *candidate;
    free(candidates.at);
    if (!ok) return false;
    if (!best.id)
        return fail_with(err, STATUS_DEVICE,
                         "no usable OpenCL device matches '%s'; `froglet devices` lists them%s", choice,
                         wants_cpu ? ", and the package pocl-opencl-icd adds the CPU" : "");
    device->info = best.info;
    device->platform = best.platform;
    device->id = best.id;
    return true;
}
