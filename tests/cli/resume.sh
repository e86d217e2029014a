#!/bin/sh
# A run that is killed and resumed equals an unbroken one, byte for byte.
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# stages CHECKPOINT-INTERVAL
stages() {
    lattice=random argon "output: {energies_every: 10, trajectory_every: 40, checkpoint_every: $1}" "run:" \
        "- {name: relax, minimize: {steps: 40}}" \
        "- {name: heat, dt: 10 fs, steps: 100, temperature: [120 K, 130 K]}" \
        "- {name: measure, dt: 10 fs, steps: 130, temperature: 130 K, pressure: 500, analyze: [rdf, msd]}"
}

# killed_anywhere CHECKPOINT-INTERVAL STRIDE: dies at every STRIDE-th write, sync or rename.
killed_anywhere() {
    stages "$1"
    froglet run case.yaml -o whole
    call=1
    while rm -rf case.out && ! faulty "files $call 9" run case.yaml --quiet 2>message; do
        contains message "the fault strikes"
        froglet run case.yaml --resume --quiet >/dev/null
        same_results whole case.out
        call=$((call + $2))
    done
    [ "$call" -gt 30 ]
}

killed_while_replacing_a_checkpoint() {
    stages 33
    froglet run case.yaml -o whole
    call=12
    until [ -s case.out/checkpoint ] && ls case.out/checkpoint.partial-*; do
        call=$((call + 1))
        rm -rf case.out
        exits 137 faulty "files $call 9" run case.yaml
    done
    for file in energies.csv trajectory.xtc; do printf "half a rec" >>"case.out/$file"; done
    exits 137 faulty "files 12 9" run case.yaml --resume
    froglet run case.yaml --resume
    same_results whole case.out
}

# stops_on SIGNAL-NUMBER CALL IN-MINIMISATION
stops_on() {
    stages 0
    froglet run case.yaml -o whole
    [ ! -e whole/checkpoint ]
    exits $((128 + $1)) faulty "files $2 $1" run case.yaml --json
    holds stdout ".outcome == \"interrupted\" and (.stages[-1] | has(\"minimization\") == $3)"
    [ -s case.out/checkpoint ]
    froglet run case.yaml --resume
    same_results whole case.out
}

water_resumes() {
    printf '%s\n' "system: {molecules: {spce: 300}, density: 997}" "lj: {cutoff: 0.9}" \
        "output: {trajectory_every: 20, checkpoint_every: 27}" \
        "run: [{minimize: {steps: 30}}, {dt: 2 fs, steps: 150, temperature: 300, pressure: 1}]" >case.yaml
    froglet run case.yaml -o whole
    exits 137 faulty "files 40 9" run case.yaml
    exits 0 froglet run case.yaml --resume
    contains stderr "goes on from step"
    same_results whole case.out
}

a_finished_run_stays_as_it_is() {
    stages 80
    froglet run case.yaml --resume
    cp -a case.out whole
    froglet run case.out/input.yaml -o case.out --resume
    same_results whole case.out
    cmp whole/summary.json case.out/summary.json
}

lengthens() {
    output="output: {energies_every: 10, trajectory_every: 40}"
    argon "$output" "run: [{dt: 10 fs, steps: 250, temperature: 100}, {dt: 5 fs, steps: 50}]"
    froglet run case.yaml -o whole
    argon "$output" "run: [{dt: 10 fs, steps: 95, temperature: 100}]"
    froglet run case.yaml
    froglet run case.yaml --resume --set run.steps=160
    argon "$output" "run: [{dt: 10 fs, steps: 250, temperature: 100}, {dt: 5 fs, steps: 50}]"
    froglet run case.yaml --resume
    same_results whole case.out
}

a_minimisation_is_built_on() {
    argon "run: [{minimize: {steps: 5}}]"
    froglet run case.yaml
    argon "run: [{minimize: {steps: 5}}, {dt: 10 fs, steps: 50}]"
    froglet run case.yaml --resume
    froglet run case.yaml -o whole
    same_results whole case.out
}

lengthening_keeps_even_spacing() {
    argon
    froglet run case.yaml
    froglet run case.yaml --resume --set run.steps=6000
    awk -F, 'NR > 1 && $(NF - 1) != (NR - 2) * 10 { exit 1 } END { exit NR != 601 }' case.out/energies.csv
}

# goes_on_from STEP STEPS: the last stage in case.out went on from there to that length. Its averages cover both
# parts, and its conserved energy has no jump, as it would if the thermostat's or barostat's books were lost.
goes_on_from() {
    contains stderr "stage measure goes on from step $1"
    mean=$(awk -F, '$NF != "measure" { next }
        n++ && ($5 - conserved)^2 > 0.5^2 { exit 1 }
        { conserved = $5; sum += $2 }
        END { printf "%.10g", sum / n }' case.out/energies.csv)
    holds case.out/summary.json ".stages[-1] | .steps == $2 and (.averages.temperature.mean - $mean | fabs) < 1e-6"
}

# a_stored_checkpoint_opens FOLDER
a_stored_checkpoint_opens() {
    mkdir case.out
    cat "$1/checkpoint" >case.out/checkpoint
    cat "$1/energies.csv" >case.out/energies.csv
    exits 0 froglet run "$1/case.yaml" --resume --set run.measure.steps=120
    goes_on_from 57 120
    holds case.out/summary.json '.stages[0].minimization.potential < 0 and .stages[2].diffusion != null'
}

# Oclgrind runs the kernels as a GPU would.
on_another_device() {
    command -v oclgrind || skip "needs oclgrind"
    skip_if_sanitized
    fixture=$source_dir/tests/cli/checkpoint-1
    froglet run "$fixture/case.yaml"
    exits 0 oclgrind froglet run "$fixture/case.yaml" --resume --set run.measure.steps=61
    contains stderr "device: Oclgrind"
    goes_on_from 57 61
}

# refuses TEXT ARGUMENT...
refuses() {
    message=$1
    shift
    leaves_untouched case.out exits 2 froglet run case.yaml --resume "$@"
    contains stderr "$message"
}

changes_are_refused() {
    stages 80
    froglet run case.yaml
    refuses "have changed" --set lj.cutoff=0.9
    refuses "have changed" --set velocities.seed=2
    refuses "stage measure has changed" --set run.measure.dt=5fs
    refuses "stage heat has changed" --set run.heat.steps=200
    refuses "cannot be taken back" --set run.measure.steps=50
    refuses "trajectory_format" --set output.trajectory_format=xyz
    refuses "without an analysis" --set "run.heat.analyze=[rdf]"
}

only_the_last_stage_is_lengthened() {
    argon "run: [{name: a, dt: 10 fs, steps: 20}, {name: b, dt: 10 fs, steps: 20}]"
    froglet run case.yaml
    refuses "only the last stage" --set run.a.steps=30
    argon "run: [{name: a, dt: 10 fs, steps: 20}]"
    refuses "more stages"
}

damage_is_refused() {
    stages 80
    froglet run case.yaml
    cp case.out/checkpoint good
    printf 'damage' | dd of=case.out/checkpoint bs=1 seek=5000 conv=notrunc
    refuses "is damaged"
    : >case.out/checkpoint
    refuses "is damaged"
    rm case.out/checkpoint
    refuses "no checkpoint"
    cp good case.out/checkpoint
    truncate -s 100 case.out/trajectory.xtc
    refuses "trajectory.xtc: is missing, or shorter"
}

check "killed anywhere, with checkpoints on the output interval" killed_anywhere 80 11
check "killed anywhere, with checkpoints off it" killed_anywhere 33 9
check "killed while replacing a checkpoint, and again while resuming" killed_while_replacing_a_checkpoint
check "SIGINT in a minimisation" stops_on 2 1 true
check "SIGTERM in dynamics" stops_on 15 7 false
check "rigid water under PME and a barostat" water_resumes
check "resuming starts a new run, and leaves a finished one as it is" a_finished_run_stays_as_it_is
check "a run is lengthened by steps and by stages" lengthens
check "a stage is added after a minimisation" a_minimisation_is_built_on
check "a lengthened stage keeps its sampling interval" lengthening_keeps_even_spacing
for stored in "$source_dir"/tests/cli/checkpoint-*; do
    check "the stored $(basename "$stored") opens" a_stored_checkpoint_opens "$stored"
done
check "a run goes on on another device" on_another_device
check "changed physics is refused" changes_are_refused
check "only the last stage can be lengthened" only_the_last_stage_is_lengthened
check "damaged files are refused" damage_is_refused
finish
