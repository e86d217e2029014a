#!/bin/sh
# Every shipped input runs, with its stages cut short. That is too short for its expectations to be judged.
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

runs() {
    status=0
    froglet run "$1" -o out --set run.steps=60 || status=$?
    [ "$status" -le 1 ]
    holds out/summary.json '.outcome == "finished" and .stages[-1].averages.temperature.mean > 0'
    no_nan_in out
}

for file in "$source_dir"/inputs/*.yaml; do check "$(basename "$file") runs" runs "$file"; done
finish
