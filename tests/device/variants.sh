#!/bin/sh
# Clang compiles the kernels, without a warning, for devices that this machine may lack. Between them the inputs
# below take every branch that a define chooses.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

# compile_for DEVICE CLANG-OPTIONS INPUT [KEY=VALUE...]
compile_for() {
    device=$1
    target=$2
    shift 2
    "$build_dir/tests/device/print_variant" "$device" "$@" >variant.cl
    cat variant.cl >>"$scratch/defines"
    cat "$build_dir/kernels.cl" >>variant.cl
    # shellcheck disable=SC2086
    clang-22 -cl-std=CL1.2 -D__OPENCL_VERSION__=120 -O2 -S -Werror -Wno-psabi -Wno-constant-logical-operand \
        $target variant.cl
}

# compiles INPUT [KEY=VALUE...]
compiles() {
    input=$source_dir/$1
    shift
    compile_for nvidia "--target=nvptx64-nvidia-nvcl -march=sm_80 -Dasm=__asm__" "$input" "$@"
    # Clang also makes a plain function of each kernel. It may not use local memory, so it has to be dropped.
    compile_for amd "--target=amdgcn-amd-amdhsa -mcpu=gfx1030 -nogpulib -mllvm -amdgpu-internalize-symbols" \
        "$input" "$@"
    compile_for cpu "--target=x86_64-linux-gnu -march=haswell -O0" "$input" "$@"
    compile_for wide-cpu "--target=x86_64-linux-gnu -march=skylake-avx512 -O0" "$input" "$@"
    compile_for cpu "--target=aarch64-linux-gnu -O0 -emit-llvm" "$input" "$@"
}

every_define_took_two_values() {
    sort -u "$scratch/defines" | cut -d ' ' -f 2 | uniq -u >constant
    [ ! -s constant ] || fail "no input varies $(cat constant)"
}

set -f
while read -r arguments; do
    # shellcheck disable=SC2086
    check "$arguments" compiles $arguments
done <<INPUTS
inputs/argon.yaml pair_list.lanes=8
inputs/argon.yaml lj.modifier=force-switch lj.switch=0.8 pair_list.lanes=16
inputs/kob-andersen.yaml
inputs/polymer.yaml lj.modifier=potential-switch lj.switch=2
inputs/molten-salt.yaml coulomb.method=reaction-field
inputs/molten-salt.yaml lj.rule=geometric coulomb.kernel=table mesh.spacing=0.04 mesh.order=6
inputs/molten-salt.yaml lj.method=pme lj.grid_rule=lorentz-berthelot
inputs/water.yaml
inputs/water.yaml coulomb.split=gaussian coulomb.cutoff=1.1 lj.method=pme lj.dispersion_correction=false
tests/device/methanol.yaml
INPUTS
check "every define took two values" every_define_took_two_values
finish
