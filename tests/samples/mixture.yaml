title: "A bit of everything: built"
atom_types:
  A: {mass: 14, sigma: 0.38, epsilon: 0.4}
  B: {mass: 15, sigma: 3.6 A, epsilon: 60 K, charge: 0}
pairs:
  - {types: [A, argon], sigma: 0.35, epsilon: 0.6}
molecule_types:
  chain:
    atoms: [A, B]
    repeat: 3
    bonds: {length: 0.153, k: 2e5}
    angles: [{angle: 112, k: 500}]
    dihedrals: [{atoms: [1, 2, 3, 4], k: 5, n: 3, phase: 0}]
  rod:
    atoms: [B, B]
    positions: [[0, 0, 0], [0.2, 0, 0]]
    bonds: [{atoms: [1, 2], length: 0.2, k: 1e5}]
system:
  molecules: {chain: 3, rod: 4, spce: 9, tip3p: 2, na: 1, cl: 1, argon: 2, A: 1}
  box: [[2.4, 0, 0], [0.4, 2.3, 0], [-0.5, 0.6, 2.2]]
  droplet: 700
  lattice: bcc
velocities: {temperature: 300, seed: 7}
lj: {method: pme, rule: geometric}
coulomb: {method: reaction-field, epsilon_rf: 60}
run: {steps: 1e3}
