/* The device's Fourier transforms against the defining sum. */
#include "device/fft.h"
#include "tests/support/test.h"

#include <complex.h>
#include <math.h>

static const struct {
    int size[3], meshes;
} cases[] = {{{12, 10, 14}, 3}, {{15, 6, 9}, 1}};

static double complex plain_transform(const float *mesh, const int size[3], int row, int kx, int ky, int kz) {
    double complex sum = 0;
    for (int z = 0; z < size[2]; z++)
        for (int y = 0; y < size[1]; y++)
            for (int x = 0; x < size[0]; x++) {
                double turns = (double)kx * x / size[0] + (double)ky * y / size[1] + (double)kz * z / size[2];
                sum += mesh[(z * size[1] + y) * row + x] * cexp(-2 * M_PI * I * turns);
            }
    return sum;
}

START_TEST(forward_is_the_plain_sum_and_inverse_undoes_it) {
    const int *size = cases[_i].size, meshes = cases[_i].meshes;
    int row = 2 * (size[0] / 2 + 1), floats = row * size[1] * size[2], points = size[0] * size[1] * size[2];
    Error err = {};
    Device *device = nullptr;
    Fft *fft = nullptr;
    BUFFER_OF(float) buffer = {};
    float *given = nullptr, *result = nullptr;
    assert_ok(ALLOCATE(given, floats * meshes, &err) && ALLOCATE(result, floats * meshes, &err), &err);
    for (int i = 0; i < floats * meshes; i++) given[i] = (float)test_random(-1, 1);

    assert_ok(device_open(&device, &(DeviceOptions){}, &err), &err);
    BUFFER_RESERVE(device, buffer, floats * meshes);
    assert_ok(fft_create(&fft, device, size, meshes, &buffer.raw, &err), &err);
    BUFFER_WRITE(device, buffer, given, floats * meshes);
    fft_forward(fft);
    BUFFER_READ(device, buffer, result, floats * meshes);
    assert_ok(device_ok(device, &err), &err);
    for (int i = 0; i < floats * meshes; i += 2) {
        int rows = i % floats / row;
        double complex expected = plain_transform(given + i / floats * floats, size, row, i % row / 2,
                                                  rows % size[1], rows / size[1]);
        assert_close(cabs(result[i] + I * result[i + 1] - expected), 0, 1e-5 * sqrt(points));
    }

    fft_inverse(fft);
    BUFFER_READ(device, buffer, result, floats * meshes);
    assert_ok(device_ok(device, &err), &err);
    for (int i = 0; i < floats * meshes; i++)
        if (i % row < size[0]) assert_close(result[i] / (double)points, given[i], 1e-5);

    fft_free(fft);
    buffer_free(device, &buffer.raw);
    device_free(device);
    free(given);
    free(result);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, forward_is_the_plain_sum_and_inverse_undoes_it, 0, COUNT_OF(cases));
}
