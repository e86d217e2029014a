/* Real three-dimensional transforms through VkFFT, in place and without normalisation.
 *
 * A mesh is [z][y][x], with rows of 2 (nx/2 + 1) floats; its spectrum is [z][y][nx/2 + 1] complex numbers.
 * `meshes` of them lie one after the other. The forward transform has exp(-i k x). */
#ifndef FROGLET_DEVICE_FFT_H
#define FROGLET_DEVICE_FFT_H

#include "device/buffer.h"

typedef struct Fft Fft;

/* `size` is nx, ny, nz. The buffer must keep its handle while the transform lives. */
bool fft_create(Fft **result, Device *device, const int size[3], int meshes, Buffer *buffer, Error *err);
void fft_forward(Fft *fft);
void fft_inverse(Fft *fft);
void fft_free(Fft *fft);

#endif
