# From nothing to water at 1 bar: relax the lattice, bring it to temperature, then let the box breathe.
# The density should settle near 1000 kg/m3, and g(r) between oxygens should peak near 0.275 nm.
title: SPC/E water
system: {molecules: {spce: 500}, density: 0.98 g/cm3}
lj: {cutoff: 0.9 nm, dispersion_correction: true}
run:
  - {name: relax, minimize: {max_force: 500}}
  - {name: nvt, dt: 2 fs, duration: 5 ps, temperature: 300 K, tau_t: 0.1 ps}
  - {name: npt, dt: 2 fs, duration: 10 ps, temperature: 300 K, pressure: 1 bar}
  - {name: measure, dt: 2 fs, duration: 20 ps, temperature: 300 K, pressure: 1 bar, analyze: [rdf]}
