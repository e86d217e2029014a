/* OpenCL's error codes as messages, and the device's sticky failure. */
#include "device/opencl.h"

#define NAMED(code) [-(code)] = #code

static const char *const code_names[] = {
    NAMED(CL_DEVICE_NOT_FOUND),
    NAMED(CL_DEVICE_NOT_AVAILABLE),
    NAMED(CL_COMPILER_NOT_AVAILABLE),
    NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    NAMED(CL_OUT_OF_RESOURCES),
    NAMED(CL_OUT_OF_HOST_MEMORY),
    NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
    NAMED(CL_BUILD_PROGRAM_FAILURE),
    NAMED(CL_MAP_FAILURE),
    NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAMED(CL_INVALID_VALUE),
    NAMED(CL_INVALID_DEVICE_TYPE),
    NAMED(CL_INVALID_PLATFORM),
    NAMED(CL_INVALID_DEVICE),
    NAMED(CL_INVALID_CONTEXT),
    NAMED(CL_INVALID_QUEUE_PROPERTIES),
    NAMED(CL_INVALID_COMMAND_QUEUE),
    NAMED(CL_INVALID_HOST_PTR),
    NAMED(CL_INVALID_MEM_OBJECT),
    NAMED(CL_INVALID_BINARY),
    NAMED(CL_INVALID_BUILD_OPTIONS),
    NAMED(CL_INVALID_PROGRAM),
    NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
    NAMED(CL_INVALID_KERNEL_NAME),
    NAMED(CL_INVALID_KERNEL_DEFINITION),
    NAMED(CL_INVALID_KERNEL),
    NAMED(CL_INVALID_ARG_INDEX),
    NAMED(CL_INVALID_ARG_VALUE),
    NAMED(CL_INVALID_ARG_SIZE),
    NAMED(CL_INVALID_KERNEL_ARGS),
    NAMED(CL_INVALID_WORK_DIMENSION),
    NAMED(CL_INVALID_WORK_GROUP_SIZE),
    NAMED(CL_INVALID_WORK_ITEM_SIZE),
    NAMED(CL_INVALID_EVENT_WAIT_LIST),
    NAMED(CL_INVALID_EVENT),
    NAMED(CL_INVALID_OPERATION),
    NAMED(CL_INVALID_BUFFER_SIZE),
    NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
    NAMED(CL_INVALID_PROPERTY),
};

static const char *code_name(cl_int code) {
    bool known = code < 0 && code > -(cl_int)COUNT_OF(code_names) && code_names[-code];
    return known ? code_names[-code] : "an error of the driver's own";
}

static const char *code_advice(cl_int code) {
    switch (code) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
        return "; the device ran out of memory: use fewer atoms or free some";
    case CL_OUT_OF_HOST_MEMORY: return "; the host ran out of memory: use fewer atoms or free some";
    case CL_OUT_OF_RESOURCES:
        return "; the device ran out of memory or a kernel faulted: try another --device";
    default: return "";
    }
}

bool opencl_check(cl_int code, const char *action, const char *object, Error *err) {
    return code == CL_SUCCESS || fail_with(err, STATUS_DEVICE, "OpenCL could not %s %s: %s (%d)%s", action,
                                           object, code_name(code), code, code_advice(code));
}

void device_fail(Device *device, const Error *cause) {
    pthread_mutex_lock(&device->lock);
    if (!device->failed) device->error = *cause;
    device->failed = true;
    pthread_mutex_unlock(&device->lock);
}

bool device_check(Device *device, cl_int code, const char *action, const char *object) {
    if (code == CL_SUCCESS) return true;
    Error cause = {};
    opencl_check(code, action, object, &cause);
    device_fail(device, &cause);
    return false;
}

bool device_ok(Device *device, Error *err) {
    return !device->failed ||
           fail_with(err, STATUS_DEVICE, "%s: %s", device->info.name, device->error.message);
}
