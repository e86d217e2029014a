#!/bin/sh
# The labs' commands run, and the tour names functions that exist.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

# With so few steps an expectation may fail, but nothing else may.
runs_the_labs() {
    cat >labs.sh <<'END'
froglet() {
    [ "$1" = example ] || set -- "$@" --set run.steps=200
    command froglet "$@" || [ $? -eq 1 ]
}
END
    grep -E '^(froglet|    --)' "$source_dir/doc/labs.md" >>labs.sh
    sh -e labs.sh
    ls step/sweep.html modifiers/sweep.csv lists.html buffers/sweep.csv coulomb/sweep.csv argon.out/report.html
}
check "every command in the labs runs, when shortened" runs_the_labs

tour_is_current() {
    grep -o '\[.[a-z_]*.\](\.\./[^)]*)' "$source_dir/doc/tour.md" | tr -d '[`)' | sed 's|\](\.\.| |' >links
    [ "$(wc -l <links)" -gt 20 ]
    while read -r name file; do
        grep -qw "$name" "$source_dir$file" || fail "doc/tour.md points to $name, which $file does not have"
    done <links
}
check "every function in the tour is in its file" tour_is_current

finish
