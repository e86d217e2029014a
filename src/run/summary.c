#include "run/summary.h"

#include <string.h>

enum { SUMMARY_FORMAT = 1 };

static json_t *split_json(const Split *split) {
    if (split->cutoff == 0) return json_null();
    if (split->kind == SPLIT_PROLATE)
        return json_pack("{ss so}", "split", "prolate", "bandwidth", json_number(split->bandwidth));
    return json_pack("{ss so}", "split", "gaussian", "beta", json_number(split->beta));
}

json_t *mesh_json(const MeshPlan *mesh) {
    if (!mesh || !mesh->order) return json_null();
    return json_pack("{s[iii] si so so so}", "size", mesh->size[0], mesh->size[1], mesh->size[2], "order",
                     mesh->order, "coulomb", split_json(&mesh->coulomb), "lj", split_json(&mesh->dispersion),
                     "force_error", json_number(mesh->force_error));
}

json_t *facts_json(const MdFacts *facts) {
    json_t *json = json_with_member(json_object(), "mesh", mesh_json(facts->mesh));
#define FACT(make, field) json = json_with_member(json, #field, make(facts->field))
    FACT(json_text, defines);
    FACT(json_text, schedule);
    FACT(json_integer, lanes);
    FACT(json_boolean, background);
    FACT(json_number, drift_tolerance);
    FACT(json_number, outer_radius);
    FACT(json_number, inner_radius);
    FACT(json_integer, lifetime);
    FACT(json_integer, steps_since_search);
    FACT(json_integer, steps_since_prune);
    FACT(json_integer, clusters);
    FACT(json_integer, super_clusters);
    FACT(json_integer, lists);
    FACT(json_integer, shifts);
    FACT(json_integer, searches);
    FACT(json_integer, early_searches);
    FACT(json_integer, prunes);
    FACT(json_number, search_seconds);
    FACT(json_number, force_unit);
#undef FACT
    return json;
}

/* The value of drift, scatter, diffusion or an average, by name. False if the stage did not measure it. */
static bool stage_measurement(const StageResult *result, const char *name, double *value) {
    const Statistics *statistics = &result->analysis.statistics;
    if (strcmp(name, "diffusion") == 0) {
        Estimate diffusion = {};
        bool measured = analysis_diffusion(&result->analysis, &diffusion);
        *value = diffusion.value;
        return measured;
    }
    if (strcmp(name, "drift") == 0 || strcmp(name, "scatter") == 0) {
        Drift drift = statistics_drift(statistics);
        *value = strcmp(name, "drift") == 0 ? drift.drift : drift.scatter;
        return statistics_have_drift(statistics);
    }
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        if (strcmp(name, quantity_name(quantity)) == 0) {
            *value = statistics_average(statistics, quantity).value;
            return statistics_count(statistics) > 0;
        }
    return false;
}

static bool expectation_holds(const StageResult *result, const Expectation *expectation, Error *err) {
    double value = 0;
    if (!stage_measurement(result, expectation->name, &value))
        return fail_with(err, STATUS_EXPECTATION,
                         "stage %s: too few samples to measure the %s that it expects; make it longer",
                         result->stage->name, expectation->name);
    return (value >= expectation->low && value <= expectation->high) ||
           fail_with(err, STATUS_EXPECTATION, "stage %s: %s is %.6g, but was expected between %g and %g",
                     result->stage->name, expectation->name, value, expectation->low, expectation->high);
}

bool stage_meets_expectations(const StageResult *result, Error *err) {
    bool ok = true;
    for (int i = 0; result->finished && i < result->stage->expectation_count; i++)
        ok = expectation_holds(result, &result->stage->expectations[i], err) && ok;
    return ok;
}

static json_t *measurement_json(const StageResult *result, const char *name) {
    double value = 0;
    return stage_measurement(result, name, &value) ? json_number(value) : json_null();
}

static json_t *expectations_json(const StageResult *result) {
    json_t *list = json_array();
    for (int i = 0; result->finished && i < result->stage->expectation_count; i++) {
        const Expectation *e = &result->stage->expectations[i];
        list = json_with_item(list, json_pack("{ss so so so sb}", "name", e->name, "value",
                                              measurement_json(result, e->name), "low", json_number(e->low),
                                              "high", json_number(e->high), "met",
                                              expectation_holds(result, e, &(Error){})));
    }
    return list;
}

static json_t *averages_json(const Statistics *statistics) {
    json_t *averages = json_object();
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT && statistics_count(statistics); quantity++) {
        Estimate average = statistics_average(statistics, quantity);
        averages = json_with_member(
            averages, quantity_name(quantity),
            json_pack("{so so}", "mean", json_number(average.value), "error", json_number(average.error)));
    }
    return averages;
}

static json_t *with_minimization(json_t *json, const Minimization *minimization) {
    static const char *const outcomes[] = {[MINIMIZE_RUNNING] = "running",
                                           [MINIMIZE_CONVERGED] = "converged",
                                           [MINIMIZE_OUT_OF_STEPS] = "out of steps",
                                           [MINIMIZE_STALLED] = "stalled",
                                           [MINIMIZE_INTERRUPTED] = "interrupted"};
    return json_with_member(json, "minimization",
                            json_pack("{ss so so so}", "outcome", outcomes[minimization->outcome],
                                      "initial_potential", json_number(minimization->initial_potential),
                                      "potential", json_number(minimization->potential), "max_force",
                                      json_number(minimization->max_force)));
}

static json_t *with_dynamics(json_t *json, const StageResult *result) {
    const Statistics *statistics = &result->analysis.statistics;
    const Dynamics *dynamics = &result->stage->dynamics;
    const char *ensemble = dynamics->barostat ? "NPT" : dynamics->thermostat ? "NVT" : "NVE";
    Drift drift = statistics_drift(statistics);
    json = json_with_member(json, "ensemble", json_string(ensemble));
    json = json_with_member(json, "dt", json_number(dynamics->dt));
    json = json_with_member(json, "ns_per_day", json_number(stage_ns_per_day(result)));
    json = json_with_member(json, "samples", json_integer(statistics_count(statistics)));
    json = json_with_member(json, "drift", measurement_json(result, "drift"));
    json = json_with_member(json, "drift_error",
                            statistics_have_drift(statistics) ? json_number(drift.error) : json_null());
    json = json_with_member(json, "scatter", measurement_json(result, "scatter"));
    Estimate diffusion = {};
    if (analysis_diffusion(&result->analysis, &diffusion)) {
        json = json_with_member(json, "diffusion", json_number(diffusion.value));
        json = json_with_member(json, "diffusion_error", json_number(diffusion.error));
    }
    json = json_with_member(json, "averages", averages_json(statistics));
    return json_with_member(json, "expectations", expectations_json(result));
}

static json_t *stage_json(const StageResult *result) {
    json_t *json =
        json_pack("{so sb sI so}", "name", json_text(result->stage->name), "finished", result->finished,
                  "steps", (json_int_t)result->steps, "seconds", json_number(result->seconds));
    return result->stage->minimize ? with_minimization(json, &result->minimization)
                                   : with_dynamics(json, result);
}

json_t *summary_json(const Input *input, const char *device, const RunResult *result, const Error *outcome) {
    json_t *stages = json_array();
    FOR_EACH (const StageResult, stage, result->stages) stages = json_with_item(stages, stage_json(stage));
    const char *ending = outcome->status > STATUS_EXPECTATION ? "failed"
                         : result->interrupted                ? "interrupted"
                                                              : "finished";
    return json_pack("{si ss so si so ss ss so so}", "format", SUMMARY_FORMAT, "version", PACKAGE_VERSION,
                     "title", json_text(input->title), "atoms", input->system.atom_count, "device",
                     json_text(device), "units", input->system.units.reduced ? "lj" : "physical", "outcome",
                     ending, "error", outcome->count ? json_text(outcome->message) : json_null(), "stages",
                     stages);
}
