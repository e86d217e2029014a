#!/bin/sh
# Averages against published ones, and GROMACS's. doc/validation.md names the sources.
# shellcheck source=tests/physics/common.sh
. "$(dirname "$0")/common.sh"

# lennard_jones TEMPERATURE DENSITY "ENERGY ERROR" "PRESSURE ERROR"
lennard_jones() {
    simulate <<END
units: lj
system: {molecules: {lj: 500}, density: $2}
lj: {cutoff: 3, modifier: none, dispersion_correction: true}
run:
  - {name: melt, dt: 0.004, duration: 40, temperature: [3, $1], tau_t: 0.2}
  - {name: settle, dt: 0.004, duration: 40, temperature: $1, tau_t: 0.2}
  - {name: measure, dt: 0.004, duration: 2000, temperature: $1, tau_t: 0.2}
output: {energies_every: 25, trajectory_every: 0}
END
    agrees "U/N at T $1, density $2" "$(average potential 500)" "$3" 0.001
    agrees "p at T $1, density $2" "$(average pressure)" "$4" 0.006
}

# The same for NIST's values. Their tail correction includes the repulsion, and their centre of mass
# moves and so adds to the pressure. Both parts are taken off.
nist_lennard_jones() {
    tail=$(jq -n "8 / 9 * 4 * (1 | atan) * $2 / pow(3; 9)")
    lennard_jones "$1" "$2" "$(jq -n "${3% *} - $tail") ${3#* }" "$(jq -n "${4% *} - 4 * $2 * $tail - $1 * $2 / 500") ${4#* }"
}

# water SIZE COUPLING DURATION
water() {
    simulate <<END
system: {molecules: {spce: 512}, $1}
lj: {cutoff: 1.0, modifier: none, dispersion_correction: true}
run:
  - {name: relax, minimize: {max_force: 500}}
  - {name: melt, dt: 2 fs, duration: 4 ps, temperature: 350 K, tau_t: 0.1 ps}
  - {name: settle, dt: 2 fs, duration: 30 ps, $2}
  - {name: measure, dt: 2 fs, duration: $3, $2}
output: {energies_every: 50, trajectory_every: 0}
END
}

water_density() {
    water "density: 998" "temperature: 300 K, pressure: 1 bar, tau_p: 1 ps" "600 ps"
    agrees "SPC/E density" "$(average density)" "998.1 2.9" 1.5
}

water_energy() {
    water "box: 2.48587" "temperature: 298 K" "1000 ps"
    agrees "SPC/E energy" "$(average potential 512)" "-46.82 0.02" 0.03
}

check "NIST's LJ fluid at density 0.776" nist_lennard_jones 0.9 0.776 "-5.4689 0.0004" "0.241 0.003"
check "NIST's LJ fluid at density 0.820" nist_lennard_jones 0.9 0.820 "-5.7456 0.0008" "0.824 0.003"
check "GROMACS's LJ fluid at density 0.776" lennard_jones 0.851 0.776 "-5.5123 0.0006" "-0.001 0.004"
check "GROMACS's LJ fluid at density 0.820" lennard_jones 0.852 0.820 "-5.7944 0.0008" "0.547 0.005"
check "GROMACS's LJ fluid at density 0.860" lennard_jones 0.849 0.860 "-6.0303 0.0006" "1.261 0.004"
check "the density of SPC/E water" water_density
check "the energy of SPC/E water" water_energy
finish
