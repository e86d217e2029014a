/* Buffers, kernels, transfers and timings on a real device, and the failures that they report. */
#include "device/program.h"
#include "tests/support/test.h"

enum { GROUP = 8, COUNT = 4096, LAUNCHES = 2500 };

static const char source[] = "kernel void add(global int *values, int amount, global int *optional) {\n"
                             "    values[get_global_id(0)] += optional ? *optional : amount;\n"
                             "}\n";

static Error err;
static Device *device;
static Program *program;
static BUFFER_OF(int) values;

static void open_device() {
    err = (Error){};
    assert_ok(device_open(&device, &(DeviceOptions){.timings = true}, &err), &err);
}

static void close_device() {
    buffer_free(device, &values.raw);
    program_free(program);
    program = nullptr;
    device_free(device);
}

/* Adds 3 to each of `values`, which start as zeros. */
static Kernel *make_adder() {
    assert_ok(program_build_source(&program, device, source, &err), &err);
    BUFFER_RESERVE(device, values, COUNT);
    buffer_clear(device, &values.raw);
    Kernel *add = program_kernel(program, "add");
    kernel_set_buffer(add, 0, &values.raw);
    kernel_set_value(add, 1, &(int){3}, sizeof(int));
    kernel_set_buffer(add, 2, &(Buffer){});
    return add;
}

static void assert_device_failure(const char *part) {
    ck_assert_int_eq(err.status, STATUS_DEVICE);
    assert_contains(err.message, part);
}

START_TEST(transfers_wait_for_kernels_and_all_are_timed) {
    Kernel *add = make_adder();
    Pinned pinned = {};
    pinned_reserve(device, &pinned, "small", 1);
    pinned_reserve(device, &pinned, "large", COUNT * sizeof(int));
    assert_ok(device_finish(device, &err), &err);
    int *host = pinned.at;
    for (int i = 0; i < COUNT; i++) host[i] = i;
    transfer_upload(device, &values.raw, host, COUNT * sizeof *host);
    assert_ok(transfer_wait(device, &err), &err);

    kernel_launch(add, 0, GROUP);
    for (int i = 0; i < LAUNCHES; i++) kernel_launch(add, COUNT / GROUP, GROUP);
    transfer_after_kernels(device);
    transfer_download(device, &values.raw, sizeof *host, host, (COUNT - 1) * sizeof *host);
    assert_ok(transfer_wait(device, &err), &err);
    for (int i = 0; i < COUNT - 1; i++) assert_close(host[i], i + 1 + 3 * LAUNCHES, 0);
    pinned_free(device, &pinned);

    const Timings *timings = device_timings(device);
    ck_assert_uint_eq(timings->count, 3);
    ck_assert_str_eq(timings->at[1].name, "add");
    ck_assert_int_eq(timings->at[1].calls, LAUNCHES);
    ck_assert(timings->at[1].seconds > 0);
    device_timings_reset(device);
    ck_assert_uint_eq(device_timings(device)->count, 0);
}
END_TEST

START_TEST(buffers_only_grow_and_are_counted) {
    BUFFER_RESERVE(device, values, 0);
    ck_assert_ptr_nonnull(values.raw.handle);
    BUFFER_RESERVE(device, values, COUNT);
    Buffer grown = values.raw;
    BUFFER_RESERVE(device, values, 1);
    ck_assert(grown.bytes >= COUNT * sizeof(int) && values.raw.handle == grown.handle);
    ck_assert_uint_eq(device_memory_used(device), grown.bytes);
    buffer_free(device, &values.raw);
    ck_assert_uint_eq(device_memory_used(device), 0);
    assert_ok(device_ok(device, &err), &err);
}
END_TEST

START_TEST(the_first_failure_sticks_and_is_named) {
    Kernel *add = make_adder();
    ck_assert_ptr_null(program_kernel(program, "absent"));
    kernel_launch(add, 1, 1 << 30);
    int host = 7;
    BUFFER_READ(device, values, &host, 1);
    ck_assert_int_eq(host, 7);
    ck_assert(!device_finish(device, &err));
    assert_device_failure("kernel absent: CL_INVALID_KERNEL_NAME");
}
END_TEST

START_TEST(a_kernel_that_fails_to_build_shows_the_log) {
    ck_assert(
        !program_build_source(&program, device, "#line 7 \"cl/x.cl\"\nkernel void f() { oops(; }", &err));
    assert_device_failure("cl/x.cl:7");
}
END_TEST

START_TEST(a_buffer_past_the_largest_is_refused) {
    buffer_reserve(device, &values.raw, "the list", device_info(device)->max_allocation + 1);
    ck_assert(!device_ok(device, &err));
    assert_device_failure("out of device memory: the list needs");
}
END_TEST

/* The memory is never touched, so the system does not have to find it. */
START_TEST(buffers_past_the_memory_are_refused) {
    const DeviceInfo *info = device_info(device);
    Buffer buffers[17] = {};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_reserve(device, &buffers[i], "a share", info->global_memory / 16);
    ck_assert(!device_ok(device, &err));
    assert_device_failure("what is left");
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_free(device, &buffers[i]);
}
END_TEST

START_TEST(a_gpu_is_preferred_and_bad_choices_are_refused) {
    DeviceInfos all = {};
    assert_ok(device_list(&all, &err), &err);
    FOR_EACH (DeviceInfo, info, all) ck_assert(device_info(device)->is_gpu || !info->is_gpu);
    free(all.at);

    Device *other = nullptr;
    ck_assert(!device_open(&other, &(DeviceOptions){.choice = "999"}, &err));
    assert_device_failure("matches '999'");
    err = (Error){};
    ck_assert(!device_open(&other, &(DeviceOptions){.choice = "fastest"}, &err));
    ck_assert_int_eq(err.status, STATUS_INPUT);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, open_device, close_device);
    tcase_add_test(tests, transfers_wait_for_kernels_and_all_are_timed);
    tcase_add_test(tests, buffers_only_grow_and_are_counted);
    tcase_add_test(tests, the_first_failure_sticks_and_is_named);
    tcase_add_test(tests, a_kernel_that_fails_to_build_shows_the_log);
    tcase_add_test(tests, a_buffer_past_the_largest_is_refused);
    tcase_add_test(tests, buffers_past_the_memory_are_refused);
    tcase_add_test(tests, a_gpu_is_preferred_and_bad_choices_are_refused);
}
