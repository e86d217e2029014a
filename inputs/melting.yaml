# A Lennard-Jones crystal, heated at constant pressure until it melts. In report.html, the density
# drops and the energy jumps at one moment of the ramp. A perfect crystal has no surface to melt from,
# so this comes well above the true melting point. Compare g(r) before and after.
title: Melting a Lennard-Jones crystal
units: lj
system: {molecules: {lj: 864}, density: 1.035, lattice: fcc}
lj: {dispersion_correction: true}
run:
  - {name: solid, duration: 20, temperature: 0.5, pressure: 1, tau_p: 0.5, analyze: [rdf]}
  - {name: heat, duration: 200, temperature: [0.5, 1.1], pressure: 1, tau_p: 0.5}
  - {name: liquid, duration: 20, temperature: 1.1, pressure: 1, tau_p: 0.5, analyze: [rdf]}
