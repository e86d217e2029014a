#!/bin/sh
# froglet explain, bench --tune, and the analyses and report of a run.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"
# shellcheck source=tests/lab/common.sh
. "$source_dir/tests/lab/common.sh"

# A uniform fluid of 20.7 atoms per nm^3 has 43 pairs an atom within 1 nm.
counts_pairs() {
    argon
    exits 0 froglet explain argon.yaml --json
    holds stdout '.pairs | .outer > .pruned and .pruned > .in_cutoff and (.in_cutoff / 500 - 43 | fabs) < 2'
    holds stdout '.engine.clusters * 8 == .atoms + .padding and (.us_per_step.device | add) > 0'
    exits 0 froglet explain argon.yaml --set pair_list.prune_interval=0 --set pair_list.background=false
    contains stdout "none between searches"
    contains stdout "while the device waits"
}
check "explain counts the pairs at each radius" counts_pairs

draws() {
    salt 100
    exits 0 froglet explain salt.yaml -o page.html --set 'title=</script><b>x'
    contains stdout "B-splines"
    contains page.html "&#60;/script&#62;&#60;b&#62;x"
    not contains page.html "script>"
    members=$(grep -c "class='dot c1'" page.html)
    [ "$members" -ge 1 ]
    [ "$members" -le 8 ]
    contains page.html "class='dot c0'"
}
check "explain draws one cluster, and a hostile title stays text" draws

# Which settings win depends on the clock; what is printed must run in any case.
tunes() {
    argon 100
    exits 0 froglet bench argon.yaml --tune --json
    holds stdout '(.candidates | length) > 5 and .speedup >= 1 and all(.candidates[]; .us_per_step > 0)'
    jq -r .yaml stdout >>argon.yaml
    exits 0 froglet bench argon.yaml
}
check "the keys that tuning prints can be added to the input" tunes

# GROMACS and OpenMM give a peak of 2.8 near 0.37 nm, and D near 2.3e-5 cm^2/s.
matches_other_engines() {
    exits 0 froglet run "$source_dir/inputs/argon.yaml" --set run.measure.temperature=94.4 -o out --json
    holds stdout '.stages[-1] | (.diffusion - 0.0023 | fabs) < 0.0003 and .diffusion_error < 0.0001'
    sort -t, -k2,2gr out/measure.rdf.csv | head -n 1 | sed 's/.*/[&]/' >peak
    holds peak '(.[0] - 0.37 | fabs) < 0.01 and (.[1] - 2.8 | fabs) < 0.12'
    contains out/report.html "Mean-square displacement"
}
check "liquid argon has the known structure and diffusion" matches_other_engines

finish
