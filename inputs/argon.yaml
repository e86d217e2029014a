# Liquid argon, at the state that Rahman simulated in 1964.
# A crystal is melted, cooled, and then left alone. With no thermostat in the last stage, the total
# energy should hold still. Look for the first peak of g(r) near 0.37 nm, and for D near 2.4e-5 cm2/s.
title: Liquid argon
system: {molecules: {argon: 864}, density: 1.374 g/cm3}
velocities: {temperature: 94.4 K, seed: 1}
run:
  - {name: melt, dt: 10 fs, duration: 20 ps, temperature: [300 K, 94.4 K]}
  - {name: settle, dt: 10 fs, duration: 20 ps, temperature: 94.4 K}
  - {name: measure, dt: 10 fs, duration: 100 ps, analyze: [rdf, msd], expect: {drift: 2e-5}}
