/* The cache of compiled kernels gives back what was stored under the same key, or nothing. */
#include "device/cache.h"
#include "base/files.h"
#include "tests/support/test.h"

#include <glob.h>
#include <stdlib.h>

START_TEST(any_change_to_an_entry_or_its_key_is_a_miss) {
    setenv("XDG_CACHE_HOME", test_path("cache"), true);
    cache_prepare();
    Bytes key = {}, value = {}, entry = {};
    bytes_printf(&key, "device, driver and source");
    ck_assert(!cache_load(&key, &value));
    cache_store(&key, "bin\0ary", 7);

    glob_t found;
    Error err = {};
    ck_assert_int_eq(glob(test_path("cache/froglet/*.bin"), 0, nullptr, &found), 0);
    const char *path = found.gl_pathv[0];
    assert_ok(file_read(path, 1000, &entry, &err), &err);
    for (size_t i = 0; i < entry.count; i++) {
        assert_ok(file_replace(path, &(Bytes){.at = entry.at, .count = i}, &err), &err);
        ck_assert(!cache_load(&key, &value));
        entry.at[i] ^= 1;
        assert_ok(file_replace(path, &entry, &err), &err);
        ck_assert(!cache_load(&key, &value));
        entry.at[i] ^= 1;
    }

    assert_ok(file_replace(path, &entry, &err), &err);
    ck_assert(cache_load(&key, &value) && value.count == 7);
    ck_assert_mem_eq(value.at, "bin\0ary", 7);
    bytes_printf(&key, ", changed");
    ck_assert(!cache_load(&key, &value));
    globfree(&found);
    bytes_free(&key);
    bytes_free(&value);
    bytes_free(&entry);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, any_change_to_an_entry_or_its_key_is_a_miss);
}
