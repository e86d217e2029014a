title: A small solution
system:
  coordinates: solution.gro
  topology: solution.top
  replicate: [1, 2, 1]
lj:
  cutoff: 9 Å
  modifier: force-switch
  switch: 0.7
coulomb: {method: pme, cutoff: 1.05 nm, tolerance: 1e-5}
mesh: {spacing: 0.1, order: 5}
pair_list: {buffer: 0.1, lifetime: 10, background: false, lanes: 16}
run:
  - {name: relax, minimize: {max_force: 10 kcal/mol/Å, steps: 50}}
  - &warm {name: warm, dt: 2 fs, duration: 1 ps, temperature: [100 K, 25 °C], pressure: 1 atm}
  - {<<: *warm, name: measure, analyze: [rdf], expect: {density: [0, 1 g/cm3], drift: 1e-3}}
output: {energies_every: 20 fs, trajectory_every: 100, trajectory_format: xyz}
