/* froglet bench: the last stage's steps, in the loop that `run` uses, from where the stages before it end. */
#include "cli/cli.h"
#include "prepare/startup_check.h"
#include "run/stage.h"
#include "run/summary.h"

#include <sys/resource.h>

typedef struct {
    Input input;
    Device *device;
    Md *md;
    Dynamics dynamics;
    int64_t warm_up_steps, steps;
    double start_up_seconds, seconds;
    Samples samples;
} Bench;

static bool begin_last_stage(const Options *options, Bench *bench, Error *err) {
    const Input *input = &bench->input;
    int last = (int)input->stages.count - 1;
    bench->dynamics = stage_dynamics(input, last);
    bench->steps = bench->dynamics.steps;
    bench->warm_up_steps = bench->steps / 4;
    bench->dynamics.steps += bench->warm_up_steps;
    if (!bench->steps)
        return fail_at(err, (Place){.file = options->operands[0]}, "the last stage has no steps to time");

    RunOptions earlier = {.end_stage = last, .skip_startup_check = true, .observer = cli_notices(options)};
    RunResult before = {0};
    Bytes notices = {0};
    if (last) cli_note(options, "running the stages before %s", input->stages.at[last].name);
    bool ok =
        (last ? run_stages(bench->device, input, &earlier, &before, err)
              : state_copy(&before.state, &input->state, err)) &&
        stage_prepare(input, last, &before.state, &notices, err) &&
        md_create(&bench->md, bench->device, &input->system, &input->method, &input->state.box, err) &&
        startup_check(bench->md, &input->system, &input->method, &before.state, &(StartupCheck){0}, err) &&
        md_begin(bench->md, &before.state, &bench->dynamics, err);
    observer_notify(&earlier.observer, &notices);
    run_result_free(&before);
    return ok;
}

static bool advance_to(Bench *bench, Pace *pace, int64_t step, Error *err) {
    bench->samples.count = 0;
    while (md_step(bench->md) < step)
        if (!pace_advance(pace, bench->md, step, &bench->samples, err)) return false;
    return true;
}

static bool time_steps(Bench *bench, Error *err) {
    Pace pace = {0};
    if (!advance_to(bench, &pace, bench->warm_up_steps, err)) return false;
    device_timings_reset(bench->device);
    double start = clock_seconds();
    bool ok = advance_to(bench, &pace, bench->dynamics.steps, err);
    bench->seconds = clock_seconds() - start;
    return ok;
}

static json_t *print_timings(const Options *options, const Bench *bench) {
    json_t *json = json_object();
    cli_print(options, "\n%-28s %10s %12s %12s\n", "on the device", "calls", "us/call", "us/step");
    const Timings *timings = device_timings(bench->device);
    FOR_EACH (const Timing, timing, *timings) {
        if (!timing->calls) continue;
        double per_call = 1e6 * timing->seconds / (double)timing->calls;
        double per_step = 1e6 * timing->seconds / (double)bench->steps;
        cli_print(options, "%-28s %10ld %12.2f %12.2f\n", timing->name, timing->calls, per_call, per_step);
        json = json_with_member(json, timing->name,
                                json_pack("{sI sf sf}", "calls", (json_int_t)timing->calls, "us_per_call",
                                          per_call, "us_per_step", per_step));
    }
    return json;
}

static json_t *results_json(const Bench *bench) {
    int atoms = bench->input.system.atom_count;
    Statistics statistics = {.dt = bench->dynamics.dt, .atom_count = atoms};
    statistics_add(&statistics, &bench->samples);
    Drift drift = statistics_drift(&statistics);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return json_pack("{so so so so so so so si sI sI so so sI sI}", "ns_per_day",
                     json_number(ns_per_day(bench->dynamics.dt, bench->steps, bench->seconds)), "us_per_step",
                     json_number(1e6 * bench->seconds / (double)bench->steps), "drift",
                     json_number(drift.drift), "drift_error", json_number(drift.error), "scatter",
                     json_number(drift.scatter), "temperature",
                     json_number(statistics_average(&statistics, QUANTITY_TEMPERATURE).value), "device",
                     json_text(device_info(bench->device)->name), "atoms", atoms, "steps",
                     (json_int_t)bench->steps, "warm_up_steps", (json_int_t)bench->warm_up_steps, "seconds",
                     json_number(bench->seconds), "start_up_seconds", json_number(bench->start_up_seconds),
                     "device_memory_bytes", (json_int_t)device_memory_used(bench->device),
                     "host_peak_memory_bytes", (json_int_t)usage.ru_maxrss * 1024);
}

static bool print_results(const Options *options, const Bench *bench, Error *err) {
    MdFacts facts = md_facts(bench->md);
    json_t *json = results_json(bench), *engine = facts_json(&facts);
    json_t *defines = json_incref(json_object_get(engine, "defines")); /* too long for a table */
    json_object_del(engine, "defines");
    json_object_update_new(json, engine);
    Bytes table = {0};
    json_append_lines(&table, "", json);
    cli_print(options, "%s", table.at ? table.at : "");
    bytes_free(&table);

    json = json_with_member(json, "defines", defines);
    if (options->device.timings) json = json_with_member(json, "timings", print_timings(options, bench));
    return cli_print_json(options, json, err);
}

bool command_bench(const Options *options, Error *err) {
    if (options->tune) return command_tune(options, err);
    Bench bench = {0};
    double start = clock_seconds();
    bool ok = cli_load(options, &bench.input, err) &&
              cli_require_dynamics(options, &bench.input, "bench", err) &&
              cli_open_device(options, &bench.device, err) && begin_last_stage(options, &bench, err);
    bench.start_up_seconds = clock_seconds() - start;
    ok = ok && time_steps(&bench, err) && print_results(options, &bench, err);
    free(bench.samples.at);
    md_free(bench.md);
    device_free(bench.device);
    input_free(&bench.input);
    return ok;
}
