# A Lennard-Jones liquid, cut off at 2.5 sigma. bench.sh sets the size.
title: Argon benchmark
system: {molecules: {argon: 4000}, density: 1.374 g/cm3}
velocities: {temperature: 300 K}
lj: {cutoff: 0.85}
run:
  - {name: melt, dt: 10 fs, steps: 1000, temperature: [300 K, 90 K], tau_t: 0.1 ps}
  - {name: timed, dt: 10 fs, steps: 2000}
