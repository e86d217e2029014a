#!/bin/sh
# froglet drift names each cause that is planted, and no other.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"
# shellcheck source=tests/lab/common.sh
. "$source_dir/tests/lab/common.sh"

# blames SYSTEM KEY OPTION...
blames() {
    system=$1
    key=$2
    shift 2
    "$system"
    exits 0 froglet drift "$system.yaml" --json "$@"
    holds stdout ".verdict == \"blamed\" and [.causes[].key] == [\"$key\"]"
}

# The missed pairs attract, so without them the pressure is too high, the more so the older the list.
blames_the_buffer() {
    blames argon pair_list.buffer --set pair_list.buffer=0 --set pair_list.lifetime=40 --set run.measure.steps=12000
    holds stdout '.audit.missed_pairs > 0'
    holds stdout '.audit.search | last.missed_pairs > first.missed_pairs and (last.pressure_error | min) > 0'
}
check "no buffer" blames_the_buffer
check "an unshifted cut-off" blames argon lj.modifier --set lj.modifier=none
check "a long step" blames argon run.dt --set run.measure.dt=50fs
check "a coarse mesh" blames salt mesh.spacing --set mesh.spacing=0.4 --set run.measure.steps=600

blames_nothing() {
    argon 12000
    exits 0 froglet drift argon.yaml --json
    holds stdout '.verdict == "clean" and .causes == []'
    holds stdout '.audit | .pairs_in_range > 5000 and .missed_pairs / .steps < 1e-4 * .pairs_in_range'
    holds stdout '.variants | (first.drift.value - last.drift.value - ([.[1:][].share.value] | add) | fabs) < 1e-12'
}
check "a clean input" blames_nothing

admits_ignorance() {
    argon 50
    exits 0 froglet drift argon.yaml
    contains stdout "too short to tell"
    salt 600
    exits 0 froglet drift salt.yaml --json
    holds stdout '.verdict == "too short" and .causes == []'
}
check "a short run is too short to tell" admits_ignorance

finish
