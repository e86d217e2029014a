#include "device/buffer.h"

#include "device/opencl.h"

enum { GRAIN = 256 }; /* of sizes: OpenCL has no empty buffers, and clearing goes by words */

constexpr double MEGABYTE = 1e6;

static void refuse(Device *device, const char *name, size_t bytes, const char *limit, size_t limit_bytes) {
    Error cause = {};
    error_add(&cause, STATUS_DEVICE, (Place){},
              "out of device memory: %s needs %.0f MB, and %s %.0f MB; use fewer atoms or another --device",
              name, (double)bytes / MEGABYTE, limit, (double)limit_bytes / MEGABYTE);
    device_fail(device, &cause);
}

/* A buffer that has grown once will again, so it then gets an eighth to spare. */
static void allocate(Device *device, Buffer *buffer, const char *name, size_t bytes, size_t old_bytes,
                     cl_mem_flags flags) {
    size_t most = device->info.max_allocation / GRAIN * GRAIN;
    if (bytes > most) {
        refuse(device, name, bytes, "the largest buffer allowed is", most);
        return;
    }
    size_t size = MIN(ROUND_UP(MAX(old_bytes ? bytes + bytes / 8 : bytes, 1), GRAIN), most);
    cl_int code = CL_SUCCESS;
    buffer->handle = clCreateBuffer(device->context, CL_MEM_READ_WRITE | flags, size, nullptr, &code);
    if (device_check(device, code, "allocate", name)) buffer->bytes = size;
}

static bool needs_room(const Device *device, const Buffer *buffer, size_t bytes) {
    return !device->failed && (!buffer->handle || bytes > buffer->bytes);
}

static void release(Device *device, Buffer *buffer) {
    if (buffer->handle) device_check(device, clReleaseMemObject(buffer->handle), "release", "a buffer");
    *buffer = (Buffer){};
}

void buffer_reserve(Device *device, Buffer *buffer, const char *name, size_t bytes) {
    if (!needs_room(device, buffer, bytes)) return;
    size_t old_bytes = buffer->bytes;
    buffer_free(device, buffer);

    size_t total = device->info.global_memory, left = total - MIN(total, device->memory_used);
    if (bytes > left) {
        refuse(device, name, bytes, "what is left is", left);
        return;
    }
    /* Without the flag PoCL allocates at first use, and aborts if it cannot. */
    allocate(device, buffer, name, bytes, old_bytes, device->info.is_cpu ? CL_MEM_ALLOC_HOST_PTR : 0);
    device->memory_used += buffer->bytes;
}

void buffer_free(Device *device, Buffer *buffer) {
    if (!buffer->handle) return;
    device->memory_used -= buffer->bytes;
    release(device, buffer);
}

void buffer_clear(Device *device, Buffer *buffer) {
    if (device->failed || !buffer->handle) return;
    const cl_uint zero = 0;
    cl_int code = clEnqueueFillBuffer(device->kernels, buffer->handle, &zero, sizeof zero, 0, buffer->bytes,
                                      0, nullptr, nullptr);
    device_check(device, code, "clear", "a buffer");
}

/* Copies on the kernels' queue block; those on the other are started and left to run. */
static void upload(Device *device, cl_command_queue queue, Buffer *buffer, const void *host, size_t bytes) {
    if (device->failed || !bytes) return;
    cl_event event = nullptr;
    cl_bool blocks = queue == device->kernels;
    cl_int code = clEnqueueWriteBuffer(queue, buffer->handle, blocks, 0, bytes, host, 0, nullptr,
                                       EVENT_IF_TIMED(device, event));
    if (code == CL_SUCCESS && !blocks) code = clFlush(queue);
    if (device_check(device, code, "write to", "a buffer")) timings_add(device, "upload", event);
}

static void download(Device *device, cl_command_queue queue, const Buffer *buffer, size_t offset, void *host,
                     size_t bytes) {
    if (device->failed || !bytes) return;
    cl_event event = nullptr;
    cl_bool blocks = queue == device->kernels;
    cl_int code = clEnqueueReadBuffer(queue, buffer->handle, blocks, offset, bytes, host, 0, nullptr,
                                      EVENT_IF_TIMED(device, event));
    if (code == CL_SUCCESS && !blocks) code = clFlush(queue);
    if (device_check(device, code, "read from", "a buffer")) timings_add(device, "download", event);
}

void buffer_write(Device *device, Buffer *buffer, const void *host, size_t bytes) {
    upload(device, device->kernels, buffer, host, bytes);
}

void buffer_read(Device *device, const Buffer *buffer, void *host, size_t bytes) {
    download(device, device->kernels, buffer, 0, host, bytes);
}

void transfer_upload(Device *device, Buffer *buffer, const void *host, size_t bytes) {
    upload(device, device->transfers, buffer, host, bytes);
}

void transfer_download(Device *device, const Buffer *buffer, size_t offset, void *host, size_t bytes) {
    download(device, device->transfers, buffer, offset, host, bytes);
}

void transfer_after_kernels(Device *device) {
    if (device->failed) return;
    cl_event marker = nullptr;
    cl_int code = clEnqueueMarkerWithWaitList(device->kernels, 0, nullptr, &marker);
    /* One queue may wait for another's event only once that queue has been flushed. */
    if (code == CL_SUCCESS) code = clFlush(device->kernels);
    if (code == CL_SUCCESS) code = clEnqueueBarrierWithWaitList(device->transfers, 1, &marker, nullptr);
    if (marker) clReleaseEvent(marker);
    device_check(device, code, "order", "the transfers after the kernels");
}

bool transfer_wait(Device *device, Error *err) {
    device_flush(device);
    device_check(device, clFinish(device->transfers), "finish", "the transfers");
    return device_ok(device, err);
}

void pinned_reserve(Device *device, Pinned *pinned, const char *name, size_t bytes) {
    if (pinned->at && bytes <= pinned->backing.bytes) return;
    size_t old_bytes = pinned->backing.bytes;
    pinned_free(device, pinned);
    if (!device->failed) allocate(device, &pinned->backing, name, bytes, old_bytes, CL_MEM_ALLOC_HOST_PTR);
    if (device->failed) return;

    cl_int code = CL_SUCCESS;
    pinned->at =
        clEnqueueMapBuffer(device->transfers, pinned->backing.handle, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                           pinned->backing.bytes, 0, nullptr, nullptr, &code);
    device_check(device, code, "pin", name);
}

/* The queue is in order, so transfers that use the memory end before it is unmapped. */
void pinned_free(Device *device, Pinned *pinned) {
    if (pinned->at) {
        cl_int code = clEnqueueUnmapMemObject(device->transfers, pinned->backing.handle, pinned->at, 0,
                                              nullptr, nullptr);
        if (code == CL_SUCCESS) code = clFinish(device->transfers);
        device_check(device, code, "unpin", "host memory");
    }
    pinned->at = nullptr;
    release(device, &pinned->backing);
}
