#!/bin/sh
# What `make install` leaves under a prefix works by itself, and `make uninstall` takes it all away.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

prefix=$scratch/prefix
PATH=$prefix/bin:$PATH
unset MAKEFLAGS MFLAGS

make_under_prefix() {
    make -s -C "$build_dir" "$1" prefix="$prefix"
}

an_example_runs() {
    [ "$(command -v froglet)" = "$prefix/bin/froglet" ]
    froglet example argon >a.yaml
    cmp a.yaml "$prefix/share/doc/froglet/inputs/argon.yaml"
    froglet run a.yaml
    holds a.out/summary.json '.atoms == 864'
}

a_program_builds_on_the_library() {
    skip_if_sanitized
    flags=$(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --define-variable=prefix="$prefix" --cflags --libs froglet)
    # shellcheck disable=SC2086
    cc "$prefix/share/doc/froglet/doc/example.c" $flags -o example
    exits 0 ./example "$prefix/share/doc/froglet/inputs/argon.yaml"
    contains stdout "step 500: potential -"

    nm -g --defined-only --format=just-symbols "$prefix/lib/libfroglet.a" >names
    contains names froglet_step
    not grep -v -e '^froglet_' -e '^$' -e ':$' names
}

the_man_page_has_the_options() {
    contains "$prefix/share/man/man1/froglet.1" '\-\-resume'
}

# completes WORD... EXPECTED: the last word is being typed.
completes() {
    # shellcheck disable=SC2016
    bash -c '. "$0"; COMP_WORDS=(froglet "${@:1:$#-1}"); COMP_CWORD=$(($# - 1))
        _froglet froglet "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"; [ "${COMPREPLY[*]}" = "${!#}" ]' \
        "$prefix/share/bash-completion/completions/froglet" "$@"
}

bash_completes() {
    completes ru run
    completes --ver --version
    completes run a.yaml --re --resume
    completes run --device g gpu
    completes example arg argon
}

uninstalling_leaves_no_file() {
    make_under_prefix uninstall
    [ -z "$(find "$prefix" -type f)" ]
}

check "it installs" make_under_prefix install
check "an example runs" an_example_runs
check "a program builds on the library, which shows only its API" a_program_builds_on_the_library
check "the man page has the options" the_man_page_has_the_options
check "bash completes commands, options and examples" bash_completes
check "uninstalling leaves no file" uninstalling_leaves_no_file
finish
