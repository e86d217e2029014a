# shellcheck shell=sh
# Small inputs for the tests of sweep, drift, explain and tuning.

# argon [STEPS]: writes argon.yaml, a liquid whose last stage is called measure.
argon() {
    cat >argon.yaml <<END
system: {molecules: {argon: 500}, density: 1.374 g/cm3}
run:
  - {name: melt, dt: 10 fs, steps: 600, temperature: [200 K, 94 K], tau_t: 0.1 ps}
  - {name: measure, dt: 10 fs, steps: ${1:-2000}}
END
}

# salt [STEPS]: the same for salt.yaml, with PME.
salt() {
    cat >salt.yaml <<END
system: {molecules: {na: 108, cl: 108}, density: 1.3 g/cm3}
run:
  - {name: melt, dt: 4 fs, steps: 600, temperature: [3000 K, 1500 K], tau_t: 0.05 ps}
  - {name: measure, dt: 2 fs, steps: ${1:-2000}}
END
}
