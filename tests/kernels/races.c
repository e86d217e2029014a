/* Every kernel at least once, on a system small enough for Oclgrind to interpret. */
#include "tests/kernels/engine.h"
#include "tests/support/test.h"

START_TEST(a_few_steps_of_everything) {
    static Scene scene;
    Method method = scene_method(_i ? COULOMB_PME : COULOMB_REACTION_FIELD);
    method.pair_list.lifetime = 3;
    method.pair_list.prune_interval = 2;
    Box box = _i == 2 ? box_rectangular(1.9, 1.9, 16) : box_octahedron(1.9); /* the long one needs VkFFT */
    scene_begin(&scene, method, box, 0.8);
    scene_add_chains(&scene, 2);
    scene_add_waters(&scene, 4);
    scene_add_ions(&scene, 2);
    assert_engine_agrees(&scene, 1e-3);

    scene_heat(&scene, 300, 0.001);
    Dynamics dynamics = {.dt = 0.001,
                         .steps = 12,
                         .sample_every = 5,
                         .thermostat = true,
                         .barostat = true,
                         .temperature_from = 300,
                         .temperature_to = 300,
                         .tau_t = 0.1,
                         .pressure = 1,
                         .tau_p = 1};
    const Samples *samples = engine_run(engine_current(), &scene, dynamics);
    assert_close(samples->at[2].conserved, samples->at[0].conserved, 0.05 * samples->at[0].kinetic);
    assert_constrained(&scene, 1e-5);
}

void add_tests(TCase *tests) {
    tcase_add_unchecked_fixture(tests, nullptr, engine_close);
    tcase_add_loop_test(tests, a_few_steps_of_everything, 0, 3);
}
