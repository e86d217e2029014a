# shellcheck shell=sh
# What the long tests share. They run on the device that FROGLET_TEST_DEVICE names, and print what they
# measured as TAP comments.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"
exec 3>&1

# simulate: runs the input on standard input, into ./out.
simulate() {
    cat >case.yaml
    exits 0 froglet run case.yaml -o out --device "${FROGLET_TEST_DEVICE:-auto}"
}

# average QUANTITY [DIVISOR]: its mean and error in the last stage.
average() {
    jq -r ".stages[-1].averages.$1 | [.mean, .error] | map(. / ${2:-1}) | join(\" \")" out/summary.json
}

# moment COLUMN CENTRE POWER: the mean of (value / CENTRE - 1)^POWER in the stage "measure", and its error
# from 20 blocks.
moment() {
    awk -F, -v name="$1_" -v centre="$2" -v power="$3" '
        NR == 1 { for (k = NF; k > 0; k--) if (index($k, name) == 1) column = k }
        $NF == "measure" { value[count++] = ($column / centre - 1) ^ power }
        END {
            size = int(count / 20)
            for (k = 0; k < 20 * size; k++) block[int(k / size)] += value[k] / size
            for (k = 0; k < 20; k++) { mean += block[k] / 20; square += block[k] ^ 2 / 20 }
            print mean, sqrt((square - mean ^ 2) / 19)
        }' out/energies.csv
}

# agrees WHAT "MEAN ERROR" "EXPECTED ERROR" LARGEST_ERROR: within three combined standard errors. The limit on
# our own error keeps a noisy run from passing.
agrees() {
    echo "# $1: ${2% *} +- ${2#* }, expected ${3% *} +- ${3#* }" >&3
    echo "$2 $3 $4" | awk '{ exit !(NF == 5 && ($1 - $3) ^ 2 <= 9 * ($2 ^ 2 + $4 ^ 2) && $2 <= $5) }' ||
        fail "$1 disagrees, or its error is over $4"
}
