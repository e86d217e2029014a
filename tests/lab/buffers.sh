#!/bin/sh
# The default buffers hold where estimates from the mean density and temperature are known to fail.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

# conserves DRIFT PRESSURE LINE...: the last stage drifts less than that, and missed pairs change no component of
# the pressure by more than that, at any age of either list.
conserves() {
    drift=$1
    pressure=$2
    shift 2
    printf '%s\n' "$@" >case.yaml
    exits 0 froglet run case.yaml --set "run.measure.expect.drift=$drift"
    exits 0 froglet drift case.yaml --set run.measure.steps=10 --json
    holds stdout ".audit | .steps > 100 and ([(.search + .prune)[].pressure_error[] | fabs] | max) < $pressure"
}

check "a droplet in twenty times its volume" conserves 2e-5 0.1 \
    "system: {molecules: {argon: 500}, droplet: 1.4 g/cm3, box: 7.8 nm}" "run:" \
    "- {dt: 10 fs, steps: 1500, temperature: [110, 85]}" "- {name: measure, dt: 10 fs, steps: 5000}"

check "a purely repulsive fluid" conserves 5e-5 1e-3 \
    "units: lj" "system: {molecules: {lj: 500}, density: 0.8}" "lj: {cutoff: 1.122462}" "run:" \
    "- {steps: 2000, temperature: [3, 1]}" "- {name: measure, steps: 10000}"

check "atoms of 1000 u" conserves 2e-5 0.1 \
    "atom_types: {X: {mass: 1000, sigma: 0.34, epsilon: 0.996}}" "system: {molecules: {X: 500}, box: 2.89}" "run:" \
    "- {dt: 50 fs, steps: 1500, temperature: [300, 94]}" "- {name: measure, dt: 50 fs, steps: 3000}"

check "a lattice just heated from 1 K" conserves 2e-5 0.1 \
    "system: {molecules: {argon: 500}, density: 1.374 g/cm3}" "velocities: {temperature: 1}" "run:" \
    "- {dt: 10 fs, steps: 100, temperature: 120, tau_t: 0.1}" "- {name: measure, dt: 10 fs, steps: 5000}"

finish
