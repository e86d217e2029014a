# A drop of argon in a box that is mostly empty. Surface tension keeps it round, and atoms evaporate
# until the vapour is saturated. Open trajectory.xyz in a viewer to watch them leave and return.
title: Argon droplet
system: {molecules: {argon: 1000}, droplet: 1.4 g/cm3, box: 10 nm}
lj: {cutoff: 1.2 nm}
run:
  - {name: melt, dt: 10 fs, duration: 50 ps, temperature: [110 K, 85 K]}
  - {name: settle, dt: 10 fs, duration: 50 ps, temperature: 85 K}
  - {name: measure, dt: 10 fs, duration: 200 ps, expect: {drift: 2e-5}}
output: {trajectory_every: 5 ps, trajectory_format: xyz}
