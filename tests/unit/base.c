/* Bytes, errors and files. */
#include "base/files.h"
#include "tests/support/test.h"

START_TEST(bytes_grow_and_stay_terminated) {
    Bytes bytes = {};
    for (int i = 0; i < 1000; i++) bytes_printf(&bytes, "%04d", i);
    bytes_append(&bytes, "end", 3);
    ck_assert_uint_eq(bytes.count, 4003);
    ck_assert_str_eq(bytes.at + 3992, "09980999end");
    bytes_free(&bytes);
}
END_TEST

START_TEST(reading_past_the_end_gives_zeros_and_fails) {
    ByteReader reader = {.at = "abc", .left = 3};
    int32_t value = 7;
    bytes_take(&reader, &value, sizeof value);
    ck_assert(reader.failed);
    ck_assert_int_eq(value, 0);
}
END_TEST

START_TEST(errors_collect_and_the_first_sets_the_status) {
    Error err = {};
    error_add(&err, STATUS_INPUT, (Place){"a.yaml", 3, 5}, "no key %s", "x");
    error_add(&err, STATUS_WRITE, (Place){}, "full");
    ck_assert_int_eq(err.status, STATUS_INPUT);
    ck_assert_str_eq(err.message, "a.yaml:3:5: no key x\nfull");
}
END_TEST

START_TEST(a_replaced_file_reads_back_within_its_limit) {
    Error err = {};
    Bytes written = {}, read = {};
    const char *path = test_file("file", "old");
    bytes_printf(&written, "new contents");
    assert_ok(file_replace(path, &written, &err) && file_read(path, written.count, &read, &err), &err);
    ck_assert_str_eq(read.at, written.at);
    ck_assert(!file_read(path, written.count - 1, &read, &err));
    assert_contains(err.message, "larger than the limit");
    bytes_free(&written);
    bytes_free(&read);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, bytes_grow_and_stay_terminated);
    tcase_add_test(tests, reading_past_the_end_gives_zeros_and_fails);
    tcase_add_test(tests, errors_collect_and_the_first_sets_the_status);
    tcase_add_test(tests, a_replaced_file_reads_back_within_its_limit);
}
