#!/bin/sh
# Instability and trouble from outside: each ends with its status and a message, and loses no finished work.
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

a_long_step_is_unstable() {
    argon "output: {energies_every: 1, trajectory_every: 1000, trajectory_format: xyz}" \
        "run: [{name: calm, dt: 10 fs, steps: 50}, {name: wild, dt: 300 fs, steps: 2000}]"
    exits 3 froglet run case.yaml --json
    grep -E 'stage wild: .*step [0-9]+.*atom' stderr
    holds stdout '.outcome == "failed" and [.stages[].finished] == [true, false]'
    no_nan_in case.out
    [ -s case.out/final.gro ]
    good=$((50 + $(jq '.stages[1].steps' stdout)))
    grep Lattice case.out/trajectory.xyz | tail -n 1 | grep -iE "step=$good( |\$)"
    cp -a case.out first
    exits 3 froglet run case.yaml --resume
    same_results first case.out
    froglet run case.yaml --resume --set run.wild.dt=10fs --set run.wild.steps=50
    froglet run case.yaml -o whole --set run.wild.dt=10fs --set run.wild.steps=50
    same_results whole case.out
}

# two_atoms X: the second is at this x, and the first at 1.
two_atoms() {
    printf '%s\n' "[ defaults ]" "1 2" "[ atomtypes ]" "Ar 39.948 0 A 0.34 1" "[ moleculetype ]" "Ar 1" \
        "[ atoms ]" "1 Ar 1 AR AR 1 0" "[ system ]" "pair" "[ molecules ]" "Ar 2" >pair.top
    printf '%s\n' pair 2 "    1AR      AR    1   1.000   1.000   1.000" \
        "    2AR      AR    2   $1   1.000   1.000" "3 3 3" >pair.gro
    printf '%s\n' "system: {coordinates: pair.gro, topology: pair.top}" "run: {dt: 10 fs, steps: 100}" >case.yaml
}

overlap_is_unstable() {
    two_atoms "$1"
    exits 3 froglet run case.yaml
    grep -E 'atom [12] .*distance.*atom [12] .*overlap' stderr
    no_nan_in case.out
}

a_shrinking_box_stops_with_a_checkpoint() {
    argon "lj: {cutoff: 1.14}" "run: {dt: 5 fs, steps: 20000, temperature: 120 K, pressure: 5000}"
    exits 2 froglet run case.yaml
    contains stderr "cut-off"
    [ -s case.out/checkpoint ]
    no_nan_in case.out
}

a_full_disk_loses_nothing() {
    argon "output: {trajectory_every: 50, checkpoint_every: 50}" "run: {dt: 10 fs, steps: 100}"
    froglet run case.yaml -o whole
    call=1
    while rm -rf case.out && ! faulty "files $call 0" run case.yaml --quiet 2>message; do
        contains message "No space left"
        froglet run case.yaml --resume --quiet >/dev/null
        same_results whole case.out
        call=$((call + 5))
    done
    not contains message "the fault strikes"
    exits 5 faulty "files 8 0" run case.yaml -o other
    exits 5 froglet energy case.yaml --forces /dev/full
}

a_limit_on_file_size_is_no_signal() {
    argon "output: {trajectory_every: 1, trajectory_format: xyz}" "run: {dt: 10 fs, steps: 1000}"
    exits 5 sh -c 'ulimit -f 4000; exec froglet run case.yaml'
    contains stderr "trajectory.xyz: cannot be written"
}

an_unwritable_folder() {
    argon
    mkdir -m 555 locked
    exits 5 unprivileged froglet run case.yaml -o locked
    contains stderr "locked: cannot be written"
    exits 5 unprivileged froglet run case.yaml -o locked/inside
    exits 5 froglet run case.yaml -o case.yaml
}

closed_streams() {
    argon
    mkfifo pipe
    : <pipe &
    exec 3>pipe
    wait
    status=0
    froglet run case.yaml -o piped >&3 2>&3 || status=$?
    [ "$status" = 5 ]
    holds piped/summary.json '.outcome == "finished"'
    froglet run case.yaml <&- 2>&-
    same_results piped case.out
}

two_runs_in_one_folder() {
    argon "output: {energies_every: 10}" "run: {dt: 10 fs, steps: 5e9}"
    froglet run case.yaml --json >first.json &
    first=$!
    trap 'kill "$first" || :' EXIT
    until [ -s case.out/energies.csv ]; do
        kill -0 "$first"
        sleep 0.1
    done
    exits 5 froglet run case.yaml --force
    contains stderr "another run"
    exits 5 froglet run case.yaml --resume
    kill "$first"
    exits 143 wait "$first"
    holds first.json '.outcome == "interrupted"'
}

no_home() {
    argon
    env -u HOME -u XDG_CACHE_HOME froglet energy case.yaml --json >energy.json
    holds energy.json '.energies.potential < 0'
}

memory_running_out_is_reported() {
    argon "run: {dt: 10 fs, steps: 40, analyze: [rdf, msd]}"
    froglet run case.yaml -o whole
    call=1
    while rm -rf case.out; do
        status=0
        faulty "memory $call 0" run case.yaml --quiet >/dev/null 2>message || status=$?
        grep -q "the fault strikes" message || break
        case $status in
        0) same_results whole case.out ;;
        4) contains message memory ;;
        *) fail "allocation $call: status $status: $(cat message)" ;;
        esac
        call=$((call + call / 8 + 3))
    done
    [ "$call" -gt 30 ]
}

no_such_device() {
    argon
    exits 4 froglet run case.yaml --device 99
    contains stderr "froglet devices"
}

check "a long step is unstable, and the last good frame is kept" a_long_step_is_unstable
check "overlapping atoms are unstable" overlap_is_unstable 1.010
check "so are atoms in one place" overlap_is_unstable 1.000
check "a box that shrinks too far stops with a checkpoint" a_shrinking_box_stops_with_a_checkpoint
check "a full disk loses nothing" a_full_disk_loses_nothing
check "a limit on file size is an error, not a signal" a_limit_on_file_size_is_no_signal
check "an unwritable folder" an_unwritable_folder
check "a closed pipe or stream does not stop a run" closed_streams
check "a second run in one folder is refused" two_runs_in_one_folder
check "HOME is not needed" no_home
check "memory running out is reported" memory_running_out_is_reported
check "a device that is not there" no_such_device
finish
