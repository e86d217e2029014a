#!/bin/sh
# The README's input is valid, and the manual's links lead somewhere.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

the_readme_input_is_valid() {
    sed -n '/^...yaml$/,/^...$/p' "$source_dir/README" | sed '1d;$d' >water.yaml
    froglet check water.yaml
}

links_lead_to_files() {
    for page in "$source_dir/README" "$source_dir"/doc/*.md; do
        for target in $(grep -oE '\]\([^#:)]+[#)]' "$page" | tr -d ']()#'); do
            [ -e "$(dirname "$page")/$target" ] || fail "$page links to $target"
        done
    done
}

every_page_is_in_the_readme() {
    for page in "$source_dir"/doc/*.md; do contains "$source_dir/README" "(doc/${page##*/})"; done
}

check "the README's input is valid" the_readme_input_is_valid
check "links lead to files" links_lead_to_files
check "every page is in the README" every_page_is_in_the_readme
finish
