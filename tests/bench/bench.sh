#!/bin/sh
# bench.sh FROGLET MOST_ATOMS [OPTION...]: times the standard cases up to that size, as a Markdown table.
set -eu
froglet=$1
most_atoms=$2
shift 2

echo '| case | atoms | us a step | ns a day | device |'
echo '|---|--:|--:|--:|---|'
while read -r input molecule count atoms coulomb steps; do
    [ "$atoms" -le "$most_atoms" ] || continue
    result=$("$froglet" bench "$(dirname "$0")/$input.yaml" --json --quiet --set "run.timed.steps=$steps" \
        --set "system.molecules.$molecule=$count" --set "coulomb.method=$coulomb" "$@")
    printf '%s\n' "$result" | jq -r --arg case "$input, $coulomb | $atoms" \
        '"| \($case | sub(", none"; "")) | \(.us_per_step * 10 | round / 10) | \(.ns_per_day * 10 | round / 10) | \(.device) |"'
done <<CASES
argon argon   4000    4000 none           20000
argon argon  32000   32000 none            5000
argon argon 864000  864000 none            2000
water spce    1000    3000 reaction-field 10000
water spce    8000   24000 reaction-field  2000
water spce   64000  192000 reaction-field  2000
water spce    1000    3000 pme            10000
water spce    8000   24000 pme             2000
water spce   64000  192000 pme             2000
water spce  343000 1029000 pme             1000
CASES
