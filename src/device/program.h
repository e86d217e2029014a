/* Kernels, compiled from the sources embedded in the program and cached on disk. */
#ifndef FROGLET_DEVICE_PROGRAM_H
#define FROGLET_DEVICE_PROGRAM_H

#include "device/buffer.h"

typedef struct Program Program;
typedef struct Kernel Kernel;

/* Compiles `defines` (source text) followed by the files of cl/, in the order that Makefile.am lists them. */
bool program_build(Program **program, Device *device, const char *defines, Error *err);

/* Compiles `source` alone. */
bool program_build_source(Program **result, Device *device, const char *source, Error *err);

/* The program owns its kernels. nullptr after a failure, which the calls below accept. `name` must outlive
 * the device. */
Kernel *program_kernel(Program *program, const char *name);
void program_free(Program *program);

/* Arguments stay bound until they are set again. A buffer that was never reserved is a null pointer. */
void kernel_set_value(Kernel *kernel, int index, const void *value, size_t size);
void kernel_set_buffer(Kernel *kernel, int index, const Buffer *buffer);

/* No groups is no launch. */
void kernel_launch(Kernel *kernel, size_t groups, size_t group_size);

#endif
