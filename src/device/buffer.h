/* Device memory, and pinned host memory to copy it to and from. Both start from zero and only grow. */
#ifndef FROGLET_DEVICE_BUFFER_H
#define FROGLET_DEVICE_BUFFER_H

#include "device/device.h"

typedef struct {
    void *handle; /* a cl_mem */
    size_t bytes;
} Buffer;

/* `element` is never read: it lets the macros below check types and count bytes. */
#define BUFFER_OF(T)                                                                                         \
    union {                                                                                                  \
        Buffer raw;                                                                                          \
        T *element;                                                                                          \
    }
#define BUFFER_BYTES(buffer, host, count) ((count) * sizeof *(1 ? (buffer).element : (host)))

/* Makes room for at least `bytes`, which may be 0; `name` is for messages. Growing loses the contents and
 * changes the handle. Queued kernels keep the old memory for as long as they need it. */
void buffer_reserve(Device *device, Buffer *buffer, const char *name, size_t bytes);
void buffer_free(Device *device, Buffer *buffer);

/* These three take their turn among the kernels. Reading and writing wait until they are done. */
void buffer_clear(Device *device, Buffer *buffer);
void buffer_write(Device *device, Buffer *buffer, const void *host, size_t bytes);
void buffer_read(Device *device, const Buffer *buffer, void *host, size_t bytes);

#define BUFFER_RESERVE(device, buffer, count)                                                                \
    buffer_reserve(device, &(buffer).raw, #buffer, (count) * sizeof *(buffer).element)
#define BUFFER_WRITE(device, buffer, host, count)                                                            \
    buffer_write(device, &(buffer).raw, host, BUFFER_BYTES(buffer, host, count))
#define BUFFER_READ(device, buffer, host, count)                                                             \
    buffer_read(device, &(buffer).raw, host, BUFFER_BYTES(buffer, host, count))

typedef struct {
    void *at; /* nullptr after a failure */
    Buffer backing;
} Pinned;

/* Growing loses the contents. */
void pinned_reserve(Device *device, Pinned *pinned, const char *name, size_t bytes);
void pinned_free(Device *device, Pinned *pinned);

/* Transfers run in order on a queue of their own, beside the kernels, and return at once. */
void transfer_upload(Device *device, Buffer *buffer, const void *host, size_t bytes);
void transfer_download(Device *device, const Buffer *buffer, size_t offset, void *host, size_t bytes);

/* Later transfers wait for the kernels that are queued now. */
void transfer_after_kernels(Device *device);

/* Starts the queued kernels, waits for the transfers alone, then is device_ok(). */
bool transfer_wait(Device *device, Error *err);

#endif
