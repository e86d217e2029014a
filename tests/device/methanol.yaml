# For variants.sh: constrained hydrogens, every kind of atom, and a triclinic box. The numbers are made up.
atom_types:
  C: {mass: 12, sigma: 0.35, epsilon: 0.3, charge: 0.1}
  O: {mass: 16, sigma: 0.3, epsilon: 0.7, charge: -0.5}
  H: {mass: 1, sigma: 0.1, epsilon: 0.1, charge: 0.1}
molecule_types:
  methanol:
    atoms: [C, H, H, H, O, H]
    bonds:
      - {atoms: [1, 2], length: 0.11, k: 3e5}
      - {atoms: [1, 3], length: 0.11, k: 3e5}
      - {atoms: [1, 4], length: 0.11, k: 3e5}
      - {atoms: [1, 5], length: 0.14, k: 3e5}
      - {atoms: [5, 6], length: 0.1, k: 3e5}
system:
  molecules: {methanol: 20, spce: 20, argon: 20}
  box: [[3, 0, 0], [0, 3, 0], [1.5, 1.5, 2.2]]
