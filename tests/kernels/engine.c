#include "tests/kernels/engine.h"

#include "prepare/minimize.h"
#include "tests/support/test.h"

static Device *device;
static Md *engine;
static Samples samples;

void engine_close() {
    md_free(engine);
    device_free(device);
    free(samples.at);
}

Md *engine_for(const Scene *scene) {
    Error err = {};
    if (!device)
        assert_ok(device_open(&device, &(DeviceOptions){.choice = getenv("FROGLET_TEST_DEVICE")}, &err),
                  &err);
    md_free(engine);
    engine = nullptr;
    assert_ok(md_create(&engine, device, &scene->system, &scene->method, &scene->state.box, &err), &err);
    return engine;
}

Md *engine_current() {
    return engine;
}

void engine_evaluate(Md *md, const Scene *scene, Evaluation *result) {
    Error err = {};
    assert_ok(md_evaluate(md, &scene->state, &result->energies, result->forces, &err), &err);
}

void assert_engine_agrees(const Scene *scene, double tolerance) {
    static Evaluation found, right;
    engine_evaluate(engine_for(scene), scene, &found);
    scene_reference(scene, &right);
    assert_agree(scene, &found, &right, tolerance);
}

void engine_relax(Md *md, Scene *scene, double max_force) {
    Error err = {};
    Minimization result;
    assert_ok(minimize(md, &scene->system, &scene->state,
                       &(MinimizeOptions){.max_force = max_force, .steps = 1000}, &result, &err),
              &err);
    assert_that(result.outcome == MINIMIZE_CONVERGED, "the largest force is still %g after %d steps",
                result.max_force, (int)result.steps);
}

const Samples *engine_run(Md *md, Scene *scene, Dynamics dynamics) {
    Error err = {};
    samples.count = 0;
    assert_ok(md_begin(md, &scene->state, &dynamics, &err), &err);
    assert_ok(md_advance(md, dynamics.steps, &samples, &err), &err);
    assert_ok(md_read_state(md, &scene->state, &err), &err);
    return &samples;
}
