#!/bin/sh
# Folders depend one way: each includes only those above it in the table of doc/architecture.md.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

# Prints FOLDER INCLUDED-FOLDER FILE for every #include "folder/..." under src.
includes() {
    (cd "$source_dir/src" && grep -r '^#include ".*/' -- */) | sed -E 's|^(([^/]*)/[^:]*):#include "([^/]*)/.*|\2 \3 \1|'
}

folders_include_only_those_above() {
    sed -n 's/^| .src\/\([a-z]*\)\/. |.*/\1/p' "$source_dir/doc/architecture.md" >order
    includes | grep . >found
    awk 'NR == FNR { rank[$1] = NR; next }
        $2 != "cl" && !($1 in rank && $2 in rank && rank[$2] <= rank[$1]) { print $3 " includes " $2; bad = 1 }
        END { exit bad }' order found
}

only_the_device_layer_calls_opencl() {
    not grep -rE --exclude-dir=device '#include (<CL/|"device/opencl)' "$source_dir/src"
}

the_reference_shares_nothing_with_the_kernels() {
    includes >found
    not grep '^reference cl ' found
}

check "each folder includes only those above it" folders_include_only_those_above
check "only src/device calls OpenCL" only_the_device_layer_calls_opencl
check "the reference shares no code with the kernels" the_reference_shares_nothing_with_the_kernels
finish
