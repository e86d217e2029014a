/* One engine at a time for a test, on the device that FROGLET_TEST_DEVICE names (auto, gpu, cpu or an index).
 */
#ifndef FROGLET_TESTS_KERNELS_ENGINE_H
#define FROGLET_TESTS_KERNELS_ENGINE_H

#include "md/md.h"
#include "tests/kernels/scene.h"

/* A new engine for the scene. It lives until the next call, or engine_close(). */
Md *engine_for(const Scene *scene);
Md *engine_current();

/* A program's last fixture. atexit() would be too late: a driver may have torn itself down by then. */
void engine_close();

void engine_evaluate(Md *md, const Scene *scene, Evaluation *result);

/* Evaluates the scene with a new engine and holds that against the reference. */
void assert_engine_agrees(const Scene *scene, double tolerance);

/* Lowers the forces until dynamics can start. */
void engine_relax(Md *md, Scene *scene, double max_force);

/* Runs a whole stage and leaves its last state in the scene. The samples live until the next call. */
const Samples *engine_run(Md *md, Scene *scene, Dynamics dynamics);

#endif
