# The run behind the checkpoint beside this file, which every later release must be able to go on from.
# A new format gets a new folder: copy this file there, and `make checkpoint-fixture FIXTURE=checkpoint-3`.
system: {molecules: {argon: 108}, density: 1.3 g/cm3, lattice: random}
lj: {cutoff: 0.75 nm}
velocities: {temperature: 120 K}
pair_list: {background: true}
output: {energies_every: 5, trajectory_every: 0}
run:
  - {name: relax, minimize: {max_force: 1, steps: 20}}
  - {name: melt, dt: 10 fs, steps: 100, temperature: [200 K, 120 K]}
  - {name: measure, dt: 10 fs, steps: 57, temperature: 120 K, pressure: 300 bar, analyze: [rdf, msd]}
