#!/bin/sh
# Kernels compile and run whatever state the cache is in, and a machine without OpenCL is told what to install.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

unset POCL_CACHE_DIR
export XDG_CACHE_HOME="$scratch/cache"
launch=$build_dir/tests/device/launch

cached_files() {
    find "$XDG_CACHE_HOME" -type f -size +0 "$@"
}

a_second_run_compiles_nothing() {
    "$launch"
    cached_files -printf '%p %i\n' | sort | grep . >before
    "$launch"
    cached_files -printf '%p %i\n' | sort | cmp - before
}

# survives COMMAND...: which is applied to every file in the cache
survives() {
    cached_files -exec "$@" {} +
    "$launch"
}

survives_a_read_only_cache() {
    chmod -R a-w "$XDG_CACHE_HOME"
    TMPDIR=$PWD unprivileged "$launch"
    [ -z "$(ls)" ] || fail "left behind: $(ls)"
}

no_platform_names_a_package() {
    mkdir vendors
    exits 4 env OCL_ICD_VENDORS="$PWD/vendors" "$launch"
    contains stderr pocl-opencl-icd
}

check "a second run compiles nothing" a_second_run_compiles_nothing
check "a truncated cache is mended" survives truncate -s 3000
check "an overwritten cache is mended" survives shred -x -n 1
check "an emptied cache is mended" survives truncate -s 0
check "a read-only cache is done without" survives_a_read_only_cache
check "a file where the cache should be is left alone" env XDG_CACHE_HOME="$launch" "$launch"
check "HOME is not needed" env -u HOME -u XDG_CACHE_HOME "$launch"
check "with no platform, the message names a package" no_platform_names_a_package
finish
