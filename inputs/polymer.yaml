# A melt of bead-spring chains. A bond or an angle without `atoms` is laid along the whole chain.
# The chain holds each bead back, so the mean-square displacement grows more slowly than time does
# (Rouse's model gives its square root). Try --set molecule_types.chain.repeat=5 for shorter chains.
title: Bead-spring polymer melt
units: lj
atom_types:
  bead: {mass: 1, sigma: 1, epsilon: 1}
molecule_types:
  chain:
    atoms: [bead]
    repeat: 25
    bonds: [{length: 0.97, k: 900}]
system: {molecules: {chain: 40}, density: 0.9}
run:
  - {name: relax, minimize: {max_force: 20}}
  - {name: settle, dt: 0.005, duration: 50, temperature: 1}
  - {name: measure, dt: 0.005, duration: 200, temperature: 1, analyze: [rdf, msd]}
