#!/bin/sh
# Input past a limit is refused before it costs memory: each case has 400 MB of addresses.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

argon='system: {molecules: {argon: 256}, density: 1374}'

# refused TEXT [OPTION...]: in.yaml is bad input, and the message holds the text.
refused() {
    skip_if_sanitized
    text=$1
    shift
    exits 2 sh -c 'ulimit -v 400000 && exec "$@"' sh froglet check in.yaml "$@"
    contains stderr "$text"
}

solution() {
    cp "$source_dir"/tests/samples/* .
    chmod u+w ./*
    echo 'system: {coordinates: solution.gro, topology: solution.top}' >in.yaml
}

atoms() {
    echo "$argon" >in.yaml
    refused 15000000 --set system.molecules.argon=1e12
    refused "limit of 15000000" --set system.molecules.spce=6e6
    refused "limit of 15000000" --set system.replicate=10000
    solution
    sed -i 's/^  MOL  1$/MOL 15000000/' solution.top
    refused "add up to 90000006"
    sed -i '2s/.*/2000000000/' solution.gro
    refused "limit of 15000000"
}

types() {
    {
        echo 'atom_types:'
        seq -f '  T%g: {mass: 1, sigma: 0.3, epsilon: 1}' 1025
        printf 'system:\n  box: 10\n  molecules:\n'
        seq -f '    T%g: 1' 1025
    } >in.yaml
    refused "limit of 1024"
}

mesh() {
    echo "$argon" >in.yaml
    refused "limit of 1024" --set lj.method=pme --set mesh.spacing=0.001
}

stages() {
    {
        printf '%s\nrun:\n' "$argon"
        seq -f '- {steps: %g}' 1001
    } >in.yaml
    refused "at most 1000"
}

nesting() {
    head -c 1000000 /dev/zero | tr '\0' '[' >in.yaml
    refused "limit of 16 levels"
}

aliases() {
    echo 'a0: &a0 [x, x, x, x, x, x, x, x, x, x]' >in.yaml
    for level in 1 2 3 4 5 6 7 8 9; do
        below="*a$((level - 1))"
        echo "a$level: &a$level [$below, $below, $below, $below, $below, $below, $below, $below]" >>in.yaml
    done
    refused "limit of 500000 values"
}

file_sizes() {
    truncate -s 10G in.yaml
    refused "limit of 16 MB"
    solution
    truncate -s 10G solution.gro solution.top
    refused "limit of 2048 MB"
    contains stderr "limit of 512 MB"
}

includes() {
    solution
    echo '#include "solution.top"' >solution.top
    refused "limit of 32"
    echo '#include "1.itp"' >solution.top
    for level in $(seq 30); do
        printf '#include "%d.itp"\n' $((level + 1)) $((level + 1)) >"$level.itp"
    done
    : >31.itp
    refused "limit of 20000"
}

macros() {
    solution
    for level in $(seq 12); do
        below=M$((level - 1))
        echo "#define M$level $below $below $below $below $below $below $below $below"
    done >solution.top
    echo M12 >>solution.top
    refused "limit of 1 MB"
}

check "too many atoms" atoms
check "too many atom types" types
check "too fine a mesh" mesh
check "too many stages" stages
check "deep nesting" nesting
check "aliases that multiply" aliases
check "huge files" file_sizes
check "includes that nest or multiply" includes
check "macros that multiply" macros
finish
