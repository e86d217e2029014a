#!/bin/sh
# What `froglet run` writes, what it refuses to overwrite, and how it judges expectations.
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

three_stages() {
    argon "output: {energies_every: 10, trajectory_every: 50, trajectory_format: xyz}" "run:" \
        "- {name: relax, minimize: {steps: 5}}" \
        "- {name: heat, dt: 5 fs, steps: 200, temperature: [120 K, 150 K]}" \
        "- {name: measure, dt: 10 fs, steps: 300, analyze: [rdf, msd]}"
}

writes_every_file() {
    three_stages
    froglet run case.yaml --json >printed.json
    cmp printed.json case.out/summary.json
    (cd case.out && echo *) | tr ' ' '\n' | LC_ALL=C sort | xargs >names
    contains names "checkpoint energies.csv final.gro input.yaml measure.msd.csv measure.rdf.csv report.html run.log summary.json trajectory.xyz"
    holds printed.json '[.stages[].name] == ["relax", "heat", "measure"] and .stages[2].diffusion_error >= 0'
    contains case.out/run.log outer_radius
}

time_runs_on_across_stages() {
    three_stages
    froglet run case.yaml
    awk -F, 'NR == 1 { if ($1 != "time_ps") exit 1; next }
        { step = (NR - 2) * 10; time = step <= 200 ? step * 0.005 : 1 + (step - 200) * 0.01
          if ($(NF - 1) != step || ($1 - time)^2 > 1e-20) exit 1 }
        END { exit NR != 51 }' case.out/energies.csv
    [ "$(grep -c Lattice case.out/trajectory.xyz)" = 11 ] # the stages share the frame between them
}

averages_are_those_of_the_table() {
    three_stages
    froglet run case.yaml
    mean=$(awk -F, '$NF == "measure" { sum += $2; n++ } END { printf "%.10g", sum / n }' case.out/energies.csv)
    holds case.out/summary.json ".stages[2].averages.temperature.mean - $mean | fabs < 1e-6"
}

the_resolved_input_gives_the_same_run() {
    three_stages
    froglet run case.yaml -o first --threads 1
    froglet run first/input.yaml -o second --threads 2
    same_results first second
}

results_need_force() {
    three_stages
    froglet run case.yaml
    echo mine >case.out/notes.txt
    leaves_untouched case.out exits 2 froglet run case.yaml
    contains stderr --force
    leaves_untouched case.out exits 2 froglet run case.yaml --force --set lj.cutoff=-1
    argon
    froglet run case.yaml --force
    [ ! -e case.out/measure.rdf.csv ]
    [ ! -e case.out/trajectory.xyz ]
    contains case.out/notes.txt mine
}

a_users_own_input_is_safe() {
    argon
    mkdir work
    mv case.yaml work/input.yaml
    leaves_untouched work exits 2 froglet run work/input.yaml -o work
    leaves_untouched work exits 2 froglet run work/input.yaml -o work --resume
}

a_thermostat_draws_velocities() {
    printf '%s\n' "system: {molecules: {argon: 256}, density: 1.374 g/cm3}" \
        "run: {dt: 1 fs, steps: 20, temperature: 80 K}" >case.yaml
    froglet run case.yaml
    holds case.out/summary.json '.stages[0].averages.temperature.mean - 80 | fabs < 5'
}

a_ramp_from_zero_warms_up() {
    printf '%s\n' "system: {molecules: {argon: 256}, density: 1.374 g/cm3}" \
        "run: {dt: 10 fs, steps: 1000, temperature: [0, 60], tau_t: 0.1, expect: {temperature: [24, 33]}}" >case.yaml
    froglet run case.yaml
}

expectations_set_the_status() {
    argon "run: {dt: 10 fs, steps: 300, expect: {drift: 1e-2, density: [1370, 1380]}}"
    exits 0 froglet run case.yaml -o met
    argon "run:" "- {name: a, dt: 10 fs, steps: 300, expect: {scatter: 1e-9, density: [1370, 1380]}}" \
        "- {name: b, dt: 10 fs, steps: 100, expect: {temperature: [500, 600]}}"
    exits 1 froglet run case.yaml --json
    contains stderr "stage a: scatter is"
    contains stderr "stage b: temperature is"
    holds stdout '.outcome == "finished" and [.stages[].expectations[] | select(.met).name] == ["density"]'
    [ -s case.out/final.gro ]
}

nothing_measured_is_no_pass() {
    argon "output: {energies_every: 100}" "run: {dt: 10 fs, steps: 100, expect: {drift: 1}}"
    exits 1 froglet run case.yaml
    contains stderr "too few samples"
}

text_stays_text() {
    argon 'title: "a \"b\", \\ </script> Å"' "run: {dt: 10 fs, steps: 10}"
    froglet run case.yaml
    holds case.out/summary.json '.title == "a \"b\", \\ </script> Å"'
}

the_librarys_example_runs() {
    argon
    exits 0 "$build_dir/doc/example" case.yaml
    [ ! -s stderr ]
    [ "$(grep -c '^step [1-5]00: potential -1[0-9][0-9][0-9]\.' stdout)" = 5 ]
    [ "$(wc -l <stdout)" = 5 ]
    exits 2 "$build_dir/doc/example" absent.yaml
}

the_library_ignores_a_decimal_comma() {
    localedef -i de_DE -f UTF-8 ./de_DE.UTF-8 || skip "needs the locales package"
    LOCPATH=$PWD LC_ALL=de_DE.UTF-8 "$build_dir/tests/cli/library" >results
    not grep '^not ok' results
    contains results decimal_points
}

a_built_system_goes_on_from_its_last_frame() {
    argon
    froglet run case.yaml
    set -- --set system.density=null --set system.coordinates=case.out/final.gro --set velocities=null
    froglet run case.yaml "$@" --set run.steps=0 -o next
    diff case.out/final.gro next/final.gro
    froglet run next/input.yaml --set run.steps=10 -o further
    exits 2 froglet check case.yaml "$@" --set system.molecules.argon=255
    contains stderr "has 256 atoms, but system.molecules add up to 255"
    exits 2 froglet check case.yaml --set system.coordinates=case.out/final.gro
    contains stderr "remove one of the two"
}

check "a built system goes on from its final.gro" a_built_system_goes_on_from_its_last_frame
check "a run writes every file" writes_every_file
check "steps and time run on across stages" time_runs_on_across_stages
check "the averages are those of energies.csv" averages_are_those_of_the_table
check "input.yaml gives the same run, with any number of threads" the_resolved_input_gives_the_same_run
check "results are replaced only with --force" results_need_force
check "an input in the output folder is not overwritten" a_users_own_input_is_safe
check "a thermostat that finds the atoms at rest draws velocities" a_thermostat_draws_velocities
check "a ramp from 0 K warms up" a_ramp_from_zero_warms_up
check "expectations set the exit status" expectations_set_the_status
check "an expectation that could not be measured fails" nothing_measured_is_no_pass
check "a title stays text" text_stays_text
check "the library's example runs, and the library prints nothing" the_librarys_example_runs
check "the library ignores a decimal comma" the_library_ignores_a_decimal_comma
finish
