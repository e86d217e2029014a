# The glass former of Kob and Andersen (1995). Unlike atoms attract so strongly
# that the mixture does not crystallise. As it cools, diffusion falls about sixtyfold:
# atoms rattle in cages of neighbours long before they escape. Compare the stages `warm` and `cold`.
title: Kob-Andersen mixture
units: lj
atom_types:
  A: {mass: 1, sigma: 1.0, epsilon: 1.0}
  B: {mass: 1, sigma: 0.88, epsilon: 0.5}
pairs:
  - {types: [A, B], sigma: 0.8, epsilon: 1.5}
system: {molecules: {A: 800, B: 200}, density: 1.2}
run:
  - {name: melt, dt: 0.004, duration: 20, temperature: [4, 2]}
  - {name: warm, dt: 0.004, duration: 40, temperature: 2, analyze: [msd]}
  - {name: cool, dt: 0.005, duration: 100, temperature: [2, 0.55]}
  - {name: cold, dt: 0.005, duration: 200, temperature: 0.55, analyze: [rdf, msd]}
