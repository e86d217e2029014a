# shellcheck shell=sh
# What the tests of the program share. Nearly all use one small system, so that one kernel variant serves.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

# The systems are too small to gain from more, and the cores may be shared.
export OMP_NUM_THREADS=1

# argon [LINE...]: writes case.yaml, with the lines given or else one short stage. $lattice may name one.
argon() {
    [ $# -gt 0 ] || set -- "run: {name: only, dt: 10 fs, steps: 100}"
    printf '%s\n' "system: {molecules: {argon: 256}, density: 1.374 g/cm3${lattice:+, lattice: $lattice}}" \
        "velocities: {temperature: 120 K}" "$@" >case.yaml
}

# faulty FAULT ARGUMENT...: the program, with the fault that tests/cli/faulty.c describes.
faulty() {
    fault=$1
    shift
    FAULT=$fault "$build_dir/tests/cli/faulty" "$@"
}

# same_results FOLDER FOLDER: they agree byte for byte, but for what depends on the clock.
same_results() {
    diff -r -x run.log -x checkpoint -x summary.json -x report.html "$1" "$2"
    for folder in "$1" "$2"; do
        jq 'del(.stages[].seconds, .stages[].ns_per_day)' "$folder/summary.json" >"$(basename "$folder").json"
    done
    diff "$(basename "$1").json" "$(basename "$2").json"
}

# leaves_untouched FOLDER COMMAND...
leaves_untouched() {
    untouched=$1
    shift
    rm -rf before
    cp -a "$untouched" before
    "$@"
    diff -r before "$untouched"
}

no_nan_in() {
    not grep -rIiwE 'nan|inf' "$1"
}
