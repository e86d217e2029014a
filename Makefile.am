AM_CPPFLAGS = -I$(srcdir)/src -I$(srcdir) --embed-dir=. -D_GNU_SOURCE $(DEPS_CFLAGS) $(CHECK_CFLAGS)
AM_CFLAGS = -std=c23 -Wall -Wextra -fno-math-errno -pthread $(OPENMP_CFLAGS)
FROGLET_LIBS = libfroglet.a $(DEPS_LIBS) -lm
EXTRA_DIST =
CLEANFILES =

# The kernels' sources, in the order in which they are compiled.
KERNELS = cl/shared.h cl/context.h cl/lanes_cpu.h cl/lanes_gpu.h cl/geometry.h cl/tally.h cl/pair.h cl/cluster.h
KERNELS += cl/prune.cl cl/nonbonded.cl cl/listed.cl cl/mesh_spline.cl cl/mesh_solve.cl
KERNELS += cl/constraints.cl cl/update.cl cl/couple.cl cl/exchange.cl cl/step.cl cl/resident.cl

# The folders, in the order in which they may include each other.
noinst_LIBRARIES = libfroglet.a
libfroglet_a_SOURCES = src/froglet.h

libfroglet_a_SOURCES += src/base/bytes.c src/base/bytes.h src/base/error.c src/base/error.h
libfroglet_a_SOURCES += src/base/files.c src/base/files.h src/base/memory.c src/base/memory.h src/base/random.h
libfroglet_a_SOURCES += src/base/vec.h

libfroglet_a_SOURCES += src/model/box.c src/model/box.h src/model/energies.h src/model/method.h
libfroglet_a_SOURCES += src/model/molecules.c src/model/molecules.h src/model/neighbours.c src/model/neighbours.h
libfroglet_a_SOURCES += src/model/state.c src/model/state.h src/model/system.c src/model/system.h
libfroglet_a_SOURCES += src/model/topology.c src/model/topology.h

libfroglet_a_SOURCES += src/formats/checkpoint.c src/formats/checkpoint.h src/formats/csv.c src/formats/csv.h
libfroglet_a_SOURCES += src/formats/frame.h src/formats/gro.c src/formats/gro.h src/formats/json.c src/formats/json.h
libfroglet_a_SOURCES += src/formats/text.c src/formats/text.h src/formats/top.c src/formats/top.h
libfroglet_a_SOURCES += src/formats/top_lines.c src/formats/top_lines.h src/formats/top_molecule.c
libfroglet_a_SOURCES += src/formats/top_reader.h src/formats/top_types.c src/formats/xtc.c src/formats/xtc.h
libfroglet_a_SOURCES += src/formats/xyz.c src/formats/xyz.h

libfroglet_a_SOURCES += src/physics/buffers.c src/physics/buffers.h
libfroglet_a_SOURCES += src/physics/constraints.c src/physics/constraints.h
libfroglet_a_SOURCES += src/physics/corrections.c src/physics/corrections.h src/physics/lj_channels.c
libfroglet_a_SOURCES += src/physics/mesh_error.c src/physics/mesh_error.h
libfroglet_a_SOURCES += src/physics/mesh_plan.c src/physics/mesh_plan.h
libfroglet_a_SOURCES += src/physics/modifiers.c src/physics/modifiers.h src/physics/split.c src/physics/split.h
libfroglet_a_SOURCES += src/physics/split_fit.c

libfroglet_a_SOURCES += src/build/assemble.c src/build/assemble.h src/build/builtin.c src/build/builtin.h
libfroglet_a_SOURCES += src/build/lattice.c src/build/lattice.h src/build/molecule.c src/build/molecule.h
libfroglet_a_SOURCES += src/build/overlaps.c src/build/overlaps.h src/build/placement.c src/build/placement.h
libfroglet_a_SOURCES += src/build/velocities.c src/build/velocities.h

libfroglet_a_SOURCES += src/input/built.c src/input/fingerprint.c src/input/help.c
libfroglet_a_SOURCES += src/input/input.c src/input/input.h src/input/keys.c src/input/keys.h src/input/method.c
libfroglet_a_SOURCES += src/input/molecule_types.c src/input/overrides.c src/input/resolve.h
libfroglet_a_SOURCES += src/input/schema.c src/input/schema.h src/input/stages.c src/input/system.c
libfroglet_a_SOURCES += src/input/tree.c src/input/tree.h src/input/units.c src/input/units.h src/input/yaml.c

libfroglet_a_SOURCES += src/reference/bonded.c src/reference/ewald_sum.c src/reference/mesh_sum.c
libfroglet_a_SOURCES += src/reference/pairs.c src/reference/reference.c src/reference/reference.h
libfroglet_a_SOURCES += src/reference/terms.h

libfroglet_a_SOURCES += src/search/density.c src/search/density.h src/search/fractions.h
libfroglet_a_SOURCES += src/search/grid.c src/search/grid.h src/search/pair_lists.c src/search/pair_lists.h
libfroglet_a_SOURCES += src/search/bodies.c src/search/bodies.h
libfroglet_a_SOURCES += src/search/search.c src/search/search.h

include src/device/device.am

libfroglet_a_SOURCES += src/gpu/atoms.c src/gpu/force_field.c src/gpu/gpu.c src/gpu/gpu.h src/gpu/listed.c
libfroglet_a_SOURCES += src/gpu/lj_rules.c src/gpu/lj_rules.h src/gpu/mesh.c src/gpu/step.c
libfroglet_a_SOURCES += src/gpu/variant.c src/gpu/variant.h

libfroglet_a_SOURCES += src/md/advance.c src/md/coupling.c src/md/engine.h src/md/fault.c src/md/inspect.c
libfroglet_a_SOURCES += src/md/lists.c src/md/md.c src/md/md.h src/md/record.c

libfroglet_a_SOURCES += src/prepare/minimize.c src/prepare/minimize.h src/prepare/overlaps.c src/prepare/overlaps.h
libfroglet_a_SOURCES += src/prepare/startup_check.c src/prepare/startup_check.h

libfroglet_a_SOURCES += src/analysis/analysis.c src/analysis/analysis.h src/analysis/msd.c src/analysis/msd.h
libfroglet_a_SOURCES += src/analysis/rdf.c src/analysis/rdf.h src/analysis/series.c src/analysis/series.h
libfroglet_a_SOURCES += src/analysis/statistics.c src/analysis/statistics.h

libfroglet_a_SOURCES += src/report/page.c src/report/page.h src/report/picture.c src/report/picture.h
libfroglet_a_SOURCES += src/report/plot.c src/report/plot.h src/report/report.c src/report/report.h
libfroglet_a_SOURCES += src/report/table.c src/report/table.h

libfroglet_a_SOURCES += src/run/dynamics.c src/run/folder.c src/run/folder.h src/run/recorder.c src/run/recorder.h
libfroglet_a_SOURCES += src/run/restart.c src/run/restart.h src/run/results.c src/run/run.c src/run/run.h
libfroglet_a_SOURCES += src/run/runner.h src/run/stage.c src/run/stage.h src/run/summary.c src/run/summary.h
libfroglet_a_SOURCES += src/run/worker.c src/run/worker.h

libfroglet_a_SOURCES += src/api/froglet.c

libfroglet_a_SOURCES += src/lab/audit.c src/lab/audit.h src/lab/causes.c src/lab/causes.h
libfroglet_a_SOURCES += src/lab/drift.c src/lab/drift.h src/lab/explain.c src/lab/explain.h
libfroglet_a_SOURCES += src/lab/lab.c src/lab/lab.h src/lab/slice.c src/lab/slice.h src/lab/sweep.c src/lab/sweep.h
libfroglet_a_SOURCES += src/lab/sweep_point.c src/lab/sweep_results.c src/lab/sweep_results.h
libfroglet_a_SOURCES += src/lab/tune.c src/lab/tune.h

include tests/support/tests.am

# A C test is built from the .c file of its name.
SHELL_TESTS =
check_PROGRAMS =
check_PROGRAMS += tests/unit/base tests/unit/box tests/unit/cache tests/unit/checkpoint tests/unit/device
check_PROGRAMS += tests/unit/fft tests/unit/physics tests/unit/reference tests/unit/trajectory tests/kernels/dynamics
check_PROGRAMS += tests/kernels/forces tests/kernels/lists tests/kernels/prepare tests/kernels/races
check_PROGRAMS += tests/kernels/guards tests/unit/search tests/lab/analysis tests/lab/verdict

SHELL_TESTS += tests/device/faults.sh tests/formats/readers.sh tests/lab/buffers.sh tests/lab/drift.sh
SHELL_TESTS += tests/lab/explain.sh tests/lab/manual.sh tests/lab/sweep.sh tests/project/layers.sh
SHELL_TESTS += tests/project/manual.sh

RACE_TESTS += tests/kernels/races
LONG_TESTS += tests/physics/drift.sh tests/physics/ensembles.sh tests/physics/published.sh
TEST_TOOLS += tests/device/launch tests/device/print_variant tests/formats/write_frames
tests_support_libsupport_a_SOURCES += tests/kernels/engine.c tests/kernels/engine.h tests/kernels/scene.c
tests_support_libsupport_a_SOURCES += tests/kernels/scene.h
EXTRA_DIST += tests/device/methanol.yaml tests/device/variants.sh tests/formats/read_frames.py tests/lab/common.sh
EXTRA_DIST += tests/physics/common.sh

include tests/input/input.am
include src/cli/cli.am
include src/install.am
