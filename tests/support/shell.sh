# shellcheck shell=sh
# What every command-line test shares. A test is an executable script that prints TAP:
#
#     . "$(dirname "$0")/../support/shell.sh"
#     refuses_nonsense() {
#         exits 2 froglet nonsense
#         contains stderr "unknown command"
#     }
#     check "an unknown command is refused" refuses_nonsense
#     finish
#
# Each case runs under `set -e` in an empty folder of its own. $scratch is common to a script's cases.
# `set -e` ignores a command that starts with `!` and all but the last of an && list: use `not`, and new lines.

source_dir=$(cd "$(dirname "$0")/../.." && pwd)
build_dir=${FROGLET_BUILD:-$source_dir/build}
PATH=$build_dir:$PATH
export XDG_CACHE_HOME="${XDG_CACHE_HOME:-$build_dir/cache}"

scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM
cases=0
failures=0

# check DESCRIPTION COMMAND...: one case. Its output shows only if it fails.
check() {
    description=$1
    shift
    cases=$((cases + 1))
    mkdir "$scratch/case-$cases"
    (
        set -e
        cd "$scratch/case-$cases"
        "$@"
    ) >"$scratch/log" 2>&1 </dev/null
    case $? in
    0) echo "ok $cases - $description" ;;
    77) echo "ok $cases - $description # SKIP $(tail -n 1 "$scratch/log")" ;;
    *)
        echo "not ok $cases - $description"
        sed 's/^/# /' "$scratch/log"
        failures=$((failures + 1))
        ;;
    esac
}

# The last line of a script.
finish() {
    echo "1..$cases"
    [ "$failures" -eq 0 ]
}

# skip REASON and fail REASON end the case.
skip() {
    echo "$*"
    exit 77
}

fail() {
    echo "$*" >&2
    exit 1
}

# exits STATUS COMMAND...: the command ends with that status. Its output is left in ./stdout and ./stderr.
exits() {
    wanted_status=$1
    shift
    actual_status=0
    "$@" >stdout 2>stderr || actual_status=$?
    [ "$actual_status" -eq "$wanted_status" ] ||
        fail "$*: status $actual_status, not $wanted_status: $(tail -n 20 stdout stderr)"
}

# contains FILE TEXT
contains() {
    grep -qF -e "$2" "$1" || fail "no '$2' in $1: $(head -n 40 "$1")"
}

# not COMMAND...
not() {
    if ("$@"); then fail "should have failed: $*"; fi
}

# holds FILE FILTER: the jq filter is true of the JSON in the file.
holds() {
    [ "$(jq "$2" "$1")" = true ] || fail "not true of $1: $2: $(head -c 4000 "$1")"
}

# unprivileged COMMAND...: permissions bind it, even for root.
unprivileged() {
    if [ "$(id -u)" -eq 0 ]; then setpriv --inh-caps=-all --bounding-set=-all "$@"; else "$@"; fi
}

# AddressSanitizer reserves terabytes of addresses, so it cannot start under `ulimit -v`.
skip_if_sanitized() {
    if grep -q '^CFLAGS = .*-fsanitize=' "$build_dir/Makefile"; then skip "not under a sanitizer"; fi
}
