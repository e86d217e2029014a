#!/bin/sh
# The thermostat and the barostat against exact results of statistical mechanics.
# shellcheck source=tests/physics/common.sh
. "$(dirname "$0")/common.sh"

# With n degrees of freedom, the kinetic energy has mean n kT / 2 and relative variance 2 / n. So few atoms
# would show a miscount of n.
canonical_kinetic_energy() {
    simulate <<END
units: lj
system: {molecules: {lj: 108}, density: 0.7}
run:
  - {name: melt, dt: 0.003, duration: 30, temperature: 2}
  - {name: measure, dt: 0.003, duration: 3000, temperature: 2, tau_t: 0.1}
output: {energies_every: 50, trajectory_every: 0}
END
    agrees "kinetic energy over n kT / 2, less 1" "$(moment kinetic 321 1)" "0 0" 0.002
    agrees "its relative variance" "$(moment kinetic 321 2)" "$(jq -n '2 / 321') 0" 0.0002
}

# A free spring holds (kT / 2) (1 + 3 s) / (1 + s), where s = kT / (k length^2). The gas is thin enough for
# that, and hot enough for collisions to reach the springs, which start cold.
equipartition() {
    simulate <<END
units: lj
atom_types: {bead: {mass: 1, sigma: 1, epsilon: 1}}
molecule_types: {dimer: {atoms: [bead, bead], bonds: [{length: 1, k: 400}]}}
system: {molecules: {dimer: 200}, density: 0.05}
run:
  - {name: relax, minimize: {max_force: 5}}
  - {name: settle, dt: 0.003, duration: 300, temperature: 4}
  - {name: measure, dt: 0.003, duration: 2000, temperature: 4}
output: {energies_every: 100, trajectory_every: 0}
END
    agrees "bond energy over its share, less 1" "$(moment bond "$(jq -n '200 * 2 * 1.03 / 1.01')" 1)" "0 0" 0.01
}

# For n free atoms whose centre of mass is at rest, the volume has mean n kT / p and relative variance 1 / n.
ideal_gas_volume() {
    simulate <<END
units: lj
atom_types: {ghost: {mass: 1, sigma: 1, epsilon: 0}}
system: {molecules: {ghost: 64}, density: 0.02}
run:
  - {name: settle, dt: 0.01, duration: 100, temperature: 1, tau_t: 0.1, pressure: 0.02, tau_p: 0.04}
  - {name: measure, dt: 0.01, duration: 10000, temperature: 1, tau_t: 0.1, pressure: 0.02, tau_p: 0.04}
output: {energies_every: 100, trajectory_every: 0}
END
    agrees "volume over n kT / p, less 1" "$(moment volume 3200 1)" "0 0" 0.005
    agrees "its relative variance" "$(moment volume 3200 2)" "$(jq -n '1 / 64') 0" 0.001
}

check "the kinetic energy is canonical" canonical_kinetic_energy
check "flexible diatomics reach equipartition" equipartition
check "an ideal gas has the right volume and fluctuations" ideal_gas_volume
finish
