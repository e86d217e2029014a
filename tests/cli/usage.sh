#!/bin/sh
# The command line: bad usage, what each command prints, and that --json prints nothing else.
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# refused TEXT ARGUMENT...
refused() {
    message=$1
    shift
    argon
    exits 2 froglet "$@"
    contains stderr "$message"
    [ ! -s stdout ] || fail "printed: $(cat stdout)"
    [ ! -e case.out ] || fail "made a folder"
}

help_and_version() {
    exits 0 froglet --help
    for word in run energy check bench sweep drift explain devices example --resume; do contains stdout " $word"; done
    exits 0 froglet energy --help
    contains stdout --forces
    not contains stdout --resume
    froglet --version | grep -E '^froglet [0-9]+\.[0-9]+'
    exits 0 froglet help lj.cutoff
    contains stdout cutoff
    froglet help run.measure.dt | grep '^run.dt$'
    froglet help rdf | grep '^run.analyze$'
    froglet help sweep | grep -e --shard
    exits 2 froglet swep
    contains stderr "did you mean 'sweep'"
}

a_bare_step_of_picoseconds_is_noticed() {
    argon
    exits 0 froglet check case.yaml --set run.dt=2
    contains stderr "steps of 2000 fs"
    exits 0 froglet check case.yaml --set run.dt=0.002
    not contains stderr "add the unit"
}

# one_document FILTER ARGUMENT...
one_document() {
    filter=$1
    shift
    argon
    exits 0 froglet "$@" --json
    [ "$(jq -s length stdout)" = 1 ]
    holds stdout "$filter"
}

check_needs_no_device_and_prints_an_input() {
    argon
    mkdir vendors
    OCL_ICD_VENDORS=$PWD/vendors froglet check case.yaml --set lj.cutoff=0.9 >resolved.yaml
    contains resolved.yaml 0.9
    froglet check resolved.yaml | diff resolved.yaml -
}

energy_agrees_with_the_reference() {
    argon
    froglet energy case.yaml --json --forces device.txt >device.json
    froglet energy case.yaml --json --forces reference.txt --reference >reference.json
    jq -s '.[0].energies.potential / .[1].energies.potential - 1 | fabs' device.json reference.json >error
    holds error '. < 1e-5'
    awk 'NF != 3 { exit 1 } END { exit NR != 256 }' device.txt
}

quiet_is_quiet() {
    argon
    exits 0 froglet run case.yaml --quiet
    [ ! -s stderr ] || fail "said: $(cat stderr)"
}

bench_writes_no_files() {
    argon "run: [{minimize: {steps: 3}}, {dt: 10 fs, steps: 100}]"
    froglet bench case.yaml --timings | grep us_per_step
    [ "$(ls)" = case.yaml ]
}

examples_are_the_shipped_inputs() {
    froglet example >list
    for file in "$source_dir"/inputs/*.yaml; do
        contains list "$(basename "$file" .yaml) "
        froglet example "$(basename "$file" .yaml)" | cmp - "$file"
    done
}

check "no command" refused "no command"
check "an unknown command" refused "unknown command 'walk'" walk
check "an input in place of a command" refused "froglet run case.yaml" case.yaml
check "an unknown option" refused "'--fast'" run case.yaml --fast
check "an unknown letter" refused "'-x'" run case.yaml -xo out
check "another command's option" refused "does not take --forces" run case.yaml --forces f.txt
check "an option without its value" refused "--device needs a value" run case.yaml --device
check "a bad thread count" refused "not 'two'" run case.yaml --threads two
check "a bad device" refused "'abacus'" run case.yaml --device abacus
check "no input" refused "too few" run
check "two inputs" refused "too many" run case.yaml case.yaml
check "a missing input" refused "absent.yaml" run absent.yaml --json
check "a bad override" refused "cutof" run case.yaml --set lj.cutof=1
check "--resume with --force" refused "only one" run case.yaml --resume --force
check "an empty folder name" refused "empty" run case.yaml -o ""
check "an unknown example" refused " argon" example neon
check "help and version" help_and_version
check "a bare dt of picoseconds gets a notice" a_bare_step_of_picoseconds_is_noticed
check "run --json" one_document '.atoms == 256 and .stages[0].steps == 100' run case.yaml
check "energy --json" one_document '.energies.lj < 0 and (.virial | flatten | length) == 9' energy case.yaml
check "check --json" one_document '.atoms == 256 and .stages[0].dt == 0.01' check case.yaml
check "bench --json" one_document '(.ns_per_day * .us_per_step / 864000 - 1 | fabs) < 1e-9 and .lifetime > 0 and
    .device_memory_bytes > 0 and .host_peak_memory_bytes > 0 and (.timings | length) > 0' bench case.yaml --timings
check "devices --json" one_document '.devices[0].compute_units > 0' devices
check "example --json" one_document 'any(.examples[]; .name == "argon")' example
check "help --json" one_document '.help | contains("cutoff")' help lj
check "check needs no device, and prints an input" check_needs_no_device_and_prints_an_input
check "energy agrees with its reference" energy_agrees_with_the_reference
check "--quiet says nothing" quiet_is_quiet
check "bench writes no files" bench_writes_no_files
check "the examples are the shipped inputs" examples_are_the_shipped_inputs
finish
