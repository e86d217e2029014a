#!/bin/sh
# froglet sweep
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"
# shellcheck source=tests/lab/common.sh
. "$source_dir/tests/lab/common.sh"

shows_second_order() {
    argon
    exits 0 froglet sweep argon.yaml run.measure.dt=5fs,10fs,20fs --set run.measure.duration=10ps --json
    holds stdout '.shared_stages == 1 and (.orders[0].value - 2 | fabs) < 0.3'
    holds stdout '[.points[].scatter.value] | all(.[1] / .[0], .[2] / .[1]; . > 2.7 and . < 5.5)'
    [ "$(wc -l <argon.sweep/sweep.csv)" -eq 4 ]
    contains argon.sweep/sweep.html "<svg"
}
check "the scatter grows about fourfold as the step doubles" shows_second_order

equals_a_run() {
    argon 100
    exits 0 froglet sweep argon.yaml run.measure.dt=5fs,8fs 'run.measure.temperature=[90,100],80'
    exits 0 froglet run argon.yaml --set run.measure.dt=8fs --set run.measure.temperature=80
    cmp argon.out/final.gro argon.sweep/run.measure.dt=8fs,run.measure.temperature=80/final.gro
    contains argon.sweep/sweep.csv '5fs,"[90,100]",done'
}
check "a point after shared stages is the same as a whole run" equals_a_run

gathers_shards() {
    argon 100
    set -- argon.yaml run.measure.dt=2fs,4fs,6fs
    exits 0 froglet sweep "$@" -o whole
    exits 0 froglet sweep "$@" --shard 1/2 --json
    holds stdout '[.points[].outcome] == ["done", "pending", "done"]'
    mkdir argon.sweep/run.measure.dt=4fs
    exits 0 flock argon.sweep/run.measure.dt=4fs froglet sweep "$@"
    contains argon.sweep/sweep.csv "4fs,pending"
    exits 0 froglet sweep "$@" --shard 2/2
    exits 0 froglet sweep "$@" --device 99 # gathering needs none
    cut -d, -f1-3,5- whole/sweep.csv >expected
    cut -d, -f1-3,5- argon.sweep/sweep.csv | cmp - expected
}
check "shards, once gathered, give the table of one call" gathers_shards

keeps_results() {
    argon 100
    exits 0 froglet sweep argon.yaml run.measure.dt=2fs
    cp argon.sweep/sweep.csv before
    exits 2 froglet sweep argon.yaml run.measure.dt=2fs --set run.melt.steps=500
    contains stderr "--force"
    cmp before argon.sweep/sweep.csv
    exits 0 froglet sweep argon.yaml run.measure.dt=2fs,4fs
    not contains stderr "run 1 of 2"
    exits 0 froglet sweep argon.yaml run.measure.dt=2fs --set run.melt.steps=500 --force
}
check "finished runs are reused, and replaced only by force" keeps_results

# Only the checksum of the input is taken from this release.
reads_format_1() {
    argon 20
    exits 0 froglet sweep argon.yaml run.measure.dt=2fs
    record=argon.sweep/run.measure.dt=2fs/point.json
    fingerprint=$(jq .fingerprint $record)
    cat >$record <<END
{"settings": {"run.measure.dt": "2fs"}, "outcome": "done", "dt": 0.002, "ns_per_day": 5914.5,
 "scatter": {"value": 0.125, "error": 0.005}, "format": 1, "fingerprint": $fingerprint}
END
    exits 0 froglet sweep argon.yaml run.measure.dt=2fs
    contains argon.sweep/sweep.csv "2fs,done,0.002,5914.5,,,0.125,0.005,"
    echo '{"format": 1' >$record
    exits 2 froglet sweep argon.yaml run.measure.dt=2fs
    contains stderr "damaged"
}
check "a point's record in the first format is read, and a damaged one refused" reads_format_1

survives_failures() {
    argon 200
    exits 3 froglet sweep argon.yaml run.measure.dt=500fs,5fs --json
    holds stdout '[.points[].outcome] == ["unstable", "done"]'
    exits 1 froglet sweep argon.yaml run.measure.expect.scatter=1e-9,1e3 --json
    holds stdout '[.points[].outcome] == ["unexpected", "done"]'
}
check "a run that fails does not stop the others" survives_failures

refuses_mistakes() {
    argon
    for mistake in run.dt run.dt= run.dt=1fs,,2fs run.dt=0,001,0,002 run.dt=1fs,soon lj.cutof=1,2 lj.cutoff=1,9; do
        exits 2 froglet sweep argon.yaml "$mistake"
    done
    for shard in 0/2 3/2 1 1/2x; do exits 2 froglet sweep argon.yaml run.dt=1fs --shard "$shard"; done
    exits 2 froglet sweep argon.yaml run.dt=1fs run.dt=2fs
    exits 2 froglet sweep argon.yaml "velocities.seed=$(seq -s, 200)" "run.steps=$(seq -s, 200)"
    not test -e argon.sweep
}
check "mistakes are refused before anything runs" refuses_mistakes

keeps_text_as_text() {
    argon 20
    exits 0 froglet sweep argon.yaml 'title=</script><b>x,=1+1,../../out'
    contains argon.sweep/sweep.csv "'=1+1,"
    not grep -r '</script>' --include='*.html' argon.sweep
    [ "$(find argon.sweep -name point.json | wc -l)" -eq 3 ]
}
check "hostile values stay text in names, tables and pages" keeps_text_as_text

finish
