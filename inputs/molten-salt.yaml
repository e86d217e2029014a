# Molten sodium chloride: a liquid that charges hold together, so the long-ranged sum (PME) matters.
# In g(r), unlike ions make the first shell and like ions the second: the charges alternate.
# Try --set coulomb.method=cutoff to see what a plain cut-off does to the energy.
title: Molten NaCl
system: {molecules: {na: 256, cl: 256}, density: 1.3 g/cm3, lattice: rocksalt}
run:
  - {name: melt, dt: 4 fs, duration: 10 ps, temperature: [3000 K, 1500 K], tau_t: 0.1 ps}
  - {name: settle, dt: 4 fs, duration: 10 ps, temperature: 1500 K}
  - {name: measure, dt: 4 fs, duration: 40 ps, analyze: [rdf, msd]}
