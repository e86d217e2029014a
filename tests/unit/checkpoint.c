/* A checkpoint reads back as it was written, and no damaged one is accepted. */
#include "formats/checkpoint.h"
#include "tests/support/test.h"

#include <string.h>
#include <zlib.h>

enum { ATOMS = 3, VERSION_OFFSET = 8, ATOM_COUNT_OFFSET = 20 };

static Bytes sample_file(Checkpoint *checkpoint) {
    *checkpoint = (Checkpoint){.fingerprint = 0xdeadbeef,
                               .trajectory_format = 1,
                               .marks = {5000000000, 6000000000, 7000000000},
                               .stages = {.at = "stages", .left = 6},
                               .engine = {.at = "an engine", .left = 9}};
    Error err = {};
    assert_ok(state_create(&checkpoint->state, ATOMS, &err), &err);
    checkpoint->state.box = box_rectangular(1, 2, 3);
    for (int i = 0; i < 3 * ATOMS; i++) {
        checkpoint->state.positions[i / 3].at[i % 3] = test_random(-9, 9);
        checkpoint->state.velocities[i / 3].at[i % 3] = test_random(-1, 1);
    }
    Bytes file = {};
    checkpoint_write(&file, checkpoint);
    assert_ok(bytes_ok(&file, &err), &err);
    return file;
}

static void assert_refused(const char *data, size_t size, const char *why) {
    Checkpoint checkpoint;
    Error err = {};
    assert_that(!checkpoint_parse(&checkpoint, "the/file", data, size, &err), "accepted %zu bytes", size);
    assert_that(err.status == STATUS_INPUT, "status %d", err.status);
    assert_contains(err.message, why);
    state_free(&checkpoint.state);
}

static void set_field(Bytes *file, size_t offset, uint32_t value) {
    memcpy(file->at + offset, &value, sizeof value);
    uint32_t sum = crc32_z(0, (const Bytef *)file->at, file->count - sizeof sum);
    memcpy(file->at + file->count - sizeof sum, &sum, sizeof sum);
}

START_TEST(reads_back_what_was_written) {
    Checkpoint written, read;
    Error err = {};
    Bytes file = sample_file(&written), again = {};
    assert_ok(checkpoint_parse(&read, "file", file.at, file.count, &err), &err);
    ck_assert_int_eq(read.marks.trajectory_size, written.marks.trajectory_size);
    ck_assert_mem_eq(read.state.velocities, written.state.velocities, ATOMS * sizeof(Vec3));
    ck_assert_mem_eq(read.engine.at, "an engine", 9);
    checkpoint_write(&again, &read);
    ck_assert_uint_eq(again.count, file.count);
    ck_assert_mem_eq(again.at, file.at, file.count);
    state_free(&written.state);
    state_free(&read.state);
    bytes_free(&file);
    bytes_free(&again);
}

START_TEST(refuses_every_cut_and_every_flipped_bit) {
    Checkpoint written;
    Bytes file = sample_file(&written);
    for (size_t size = 0; size < file.count; size++) assert_refused(file.at, size, "the/file: is damaged");
    for (size_t bit = 0; bit < 8 * file.count; bit++) {
        file.at[bit / 8] ^= 1 << bit % 8;
        assert_refused(file.at, file.count, "the/file: is damaged");
        file.at[bit / 8] ^= 1 << bit % 8;
    }
    state_free(&written.state);
    bytes_free(&file);
}

START_TEST(refuses_wrong_sizes_and_later_versions) {
    Checkpoint written;
    Bytes file = sample_file(&written);
    set_field(&file, ATOM_COUNT_OFFSET, UINT32_MAX);
    assert_refused(file.at, file.count, "do not add up");
    set_field(&file, VERSION_OFFSET, 1000);
    assert_refused(file.at, file.count, "newer release");
    state_free(&written.state);
    bytes_free(&file);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, reads_back_what_was_written);
    tcase_add_test(tests, refuses_every_cut_and_every_flipped_bit);
    tcase_add_test(tests, refuses_wrong_sizes_and_later_versions);
}
