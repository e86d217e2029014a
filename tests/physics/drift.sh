#!/bin/sh
# Energy conservation with default settings, in kJ/mol/ps per atom.
# shellcheck source=tests/physics/common.sh
. "$(dirname "$0")/common.sh"

drift_is_within() {
    echo "# drift: $(jq '.stages[-1].drift' out/summary.json), limit $1" >&3
    holds out/summary.json ".stages[-1].drift | fabs <= $1"
}

argon() {
    simulate <<END
system: {molecules: {argon: 4000}, density: 1.374 g/cm3}
lj: {cutoff: 0.85}
run:
  - {name: melt, dt: 10 fs, duration: 20 ps, temperature: [300 K, 90 K], tau_t: 0.1 ps}
  - {name: measure, dt: 10 fs, duration: 100 ps}
END
    drift_is_within 2e-5
}

# water METHOD DURATION
water() {
    simulate <<END
system: {molecules: {spce: 1000}, density: 0.998 g/cm3}
lj: {cutoff: 0.9}
coulomb: {method: $1}
run:
  - {name: relax, minimize: {max_force: 500}}
  - {name: melt, dt: 2 fs, duration: 6 ps, temperature: 300 K, tau_t: 0.1 ps}
  - {name: measure, dt: 2 fs, duration: $2}
END
    drift_is_within 1e-4
}

check "argon over 100 ps" argon
check "reaction-field water over 30 ps" water reaction-field 30
check "PME water over 100 ps" water pme 100
finish
