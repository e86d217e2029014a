# Rigid SPC/E water. bench.sh sets the size and the electrostatics.
title: Water benchmark
system: {molecules: {spce: 1000}, density: 0.998 g/cm3}
lj: {cutoff: 0.9}
run:
  - {name: relax, minimize: {steps: 30}}
  - {name: melt, dt: 2 fs, steps: 500, temperature: 300 K, tau_t: 0.05 ps}
  - {name: timed, dt: 2 fs, steps: 2000}
