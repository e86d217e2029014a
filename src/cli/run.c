/* froglet run. The closing summary for people is drawn from summary.json, so the two cannot disagree. */
#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

static double number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static const char *text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static void print_estimate(const Options *options, const char *name, double value, double error,
                           const char *unit) {
    EstimateText text = estimate_text((Estimate){value, error});
    cli_print(options, "  %-14s %12s %2s %-9s %s\n", name, text.value, *text.error ? "+-" : "", text.error,
              unit);
}

static void print_minimization(const Options *options, const json_t *stage, bool reduced) {
    const json_t *outcome = json_object_get(stage, "minimization");
    cli_print(options, "%s: minimisation, %s after %.0f steps, %.3g s\n", text(stage, "name"),
              text(outcome, "outcome"), number(stage, "steps"), number(stage, "seconds"));
    cli_print(options, "  %-14s %12.6g from %.6g %s\n  %-14s %12.6g\n", "potential",
              number(outcome, "potential"), number(outcome, "initial_potential"),
              measure_unit(MEASURE_ENERGY, reduced), "max_force", number(outcome, "max_force"));
}

static void print_dynamics(const Options *options, const json_t *stage, bool reduced) {
    double steps = number(stage, "steps"), seconds = number(stage, "seconds");
    double speed = reduced && seconds > 0 ? steps / seconds : number(stage, "ns_per_day");
    cli_print(options, "%s: %s, %.0f steps, %g %s%s, in %.3g s (%.*f %s)\n", text(stage, "name"),
              text(stage, "ensemble"), steps, steps * number(stage, "dt"),
              measure_unit(MEASURE_TIME, reduced),
              json_is_true(json_object_get(stage, "finished")) ? "" : " so far", seconds,
              speed < 10 ? 2 : speed < 100, speed, reduced ? "steps/s" : "ns/day");
    for (size_t i = 0; i < COUNT_OF(MAIN_QUANTITIES); i++) {
        Quantity quantity = MAIN_QUANTITIES[i];
        const json_t *average = json_object_get(json_object_get(stage, "averages"), quantity_name(quantity));
        if (average)
            print_estimate(options, quantity_name(quantity), number(average, "mean"),
                           number(average, "error"), measure_unit(quantity_measure(quantity), reduced));
    }
    if (json_is_number(json_object_get(stage, "drift"))) {
        print_estimate(options, "drift per atom", number(stage, "drift"), number(stage, "drift_error"),
                       measure_unit(MEASURE_DRIFT, reduced));
        print_estimate(options, "scatter", number(stage, "scatter"), 0,
                       measure_unit(MEASURE_ENERGY, reduced));
    }
    if (json_object_get(stage, "diffusion"))
        print_estimate(options, "diffusion", number(stage, "diffusion"), number(stage, "diffusion_error"),
                       measure_unit(MEASURE_DIFFUSION, reduced));

    const json_t *expectations = json_object_get(stage, "expectations");
    for (size_t i = 0; i < json_array_size(expectations); i++) {
        const json_t *expectation = json_array_get(expectations, i);
        cli_print(options, "  expected %s from %g to %g: %s\n", text(expectation, "name"),
                  number(expectation, "low"), number(expectation, "high"),
                  json_is_true(json_object_get(expectation, "met")) ? "met" : "NOT MET");
    }
}

static void print_summary(const Options *options, const Froglet *simulation, const char *folder) {
    if (options->json) fputs(froglet_summary(simulation), stdout);
    json_t *summary = json_loads(froglet_summary(simulation), 0, nullptr);
    if (!summary) return;
    const json_t *stages = json_object_get(summary, "stages");
    for (size_t i = 0; i < json_array_size(stages); i++) {
        const json_t *stage = json_array_get(stages, i);
        cli_print(options, "\n");
        (json_object_get(stage, "minimization") ? print_minimization : print_dynamics)(
            options, stage, froglet_has_reduced_units(simulation));
    }
    if (strcmp(text(summary, "outcome"), "finished") == 0)
        cli_print(options, "\nThe results are in %s; report.html shows them.\n", folder);
    if (strcmp(text(summary, "outcome"), "interrupted") == 0)
        cli_print(options, "\nInterrupted, with a checkpoint in %s; add --resume to go on.\n", folder);
    json_decref(summary);
}

bool command_run(const Options *options, Error *err) {
    const char *folder = cli_output_path(options, ".out");
    unsigned flags = (options->resume ? FROGLET_RESUME : 0) | (options->force ? FROGLET_FORCE : 0);
    Froglet *simulation = nullptr;
    bool ok = cli_open(options, cli_observer(options), &simulation, err) &&
              cli_succeeded(simulation, froglet_run(simulation, folder, flags), err);
    cli_end_progress();
    if (simulation && froglet_summary(simulation)) print_summary(options, simulation, folder);
    froglet_free(simulation);
    return ok;
}
