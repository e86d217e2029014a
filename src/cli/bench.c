/* froglet bench: the last stage's steps, in the loop that `run` uses, from where the stages before it end. */
#include "cli/lab.h"
#include "report/table.h"

#include <omp.h>
#include <sys/resource.h>

static double command_started;

typedef struct {
    const Lab *lab;
    Md *md;
    int64_t warm_up_steps, steps;
    double start_up_seconds, seconds;
    Samples samples;
} Bench;

static bool advance_to(Bench *bench, Pace *pace, int64_t step, Error *err) {
    bench->samples.count = 0;
    while (md_step(bench->md) < step)
        if (!pace_advance(pace, bench->md, step, &bench->samples, err)) return false;
    return true;
}

static bool time_steps(Bench *bench, Error *err) {
    Pace pace = {};
    bench->start_up_seconds = omp_get_wtime() - command_started;
    if (!advance_to(bench, &pace, bench->warm_up_steps, err)) return false;
    device_timings_reset(bench->lab->device);
    double start = omp_get_wtime();
    bool ok = advance_to(bench, &pace, bench->warm_up_steps + bench->steps, err);
    bench->seconds = omp_get_wtime() - start;
    return ok;
}

static json_t *report_timings(const Bench *bench, Bytes *text) {
    json_t *json = json_object();
    Table table = {.heading_rows = 1};
    table_row(&table, "on the device\tcalls\tus/call\tus/step");
    const Timings *timings = device_timings(bench->lab->device);
    FOR_EACH (const Timing, timing, *timings) {
        if (!timing->calls) continue;
        double per_call = 1e6 * timing->seconds / (double)timing->calls;
        double per_step = 1e6 * timing->seconds / (double)bench->steps;
        table_row(&table, "%s\t%ld\t%.2f\t%.2f", timing->name, timing->calls, per_call, per_step);
        json = json_with_member(json, timing->name,
                                json_pack("{sI sf sf}", "calls", (json_int_t)timing->calls, "us_per_call",
                                          per_call, "us_per_step", per_step));
    }
    bytes_printf(text, "\n");
    table_text(&table, text);
    table_free(&table);
    return json;
}

static json_t *results_json(const Bench *bench) {
    const Lab *lab = bench->lab;
    Statistics statistics = {.dt = lab_stage(lab)->dynamics.dt, .atom_count = lab->input->system.atom_count};
    statistics_add(&statistics, &bench->samples);
    Drift drift = statistics_drift(&statistics);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);

    json_t *json = json_object();
#define RESULT(key, value) json = json_with_member(json, key, value)
    RESULT("ns_per_day", json_number(ns_per_day(statistics.dt, bench->steps, bench->seconds)));
    RESULT("us_per_step", json_number(1e6 * bench->seconds / (double)bench->steps));
    RESULT("drift", json_number(drift.drift));
    RESULT("drift_error", json_number(drift.error));
    RESULT("scatter", json_number(drift.scatter));
    RESULT("temperature", json_number(statistics_average(&statistics, QUANTITY_TEMPERATURE).value));
    RESULT("device", json_text(device_info(lab->device)->name));
    RESULT("atoms", json_integer(statistics.atom_count));
    RESULT("steps", json_integer(bench->steps));
    RESULT("warm_up_steps", json_integer(bench->warm_up_steps));
    RESULT("seconds", json_number(bench->seconds));
    RESULT("start_up_seconds", json_number(bench->start_up_seconds));
    RESULT("device_memory_bytes", json_integer((json_int_t)device_memory_used(lab->device)));
    RESULT("host_peak_memory_bytes", json_integer(usage.ru_maxrss * 1024));
#undef RESULT
    return json;
}

static json_t *report(const Bench *bench, bool timings, Bytes *text) {
    MdFacts facts = md_facts(bench->md);
    json_t *json = results_json(bench);
    json_object_update_new(json, facts_json(&facts));
    json_object_del(json, "defines"); /* too long for people */
    json_append_lines(text, "", json);
    json = json_with_member(json, "defines", json_text(facts.defines));
    return timings ? json_with_member(json, "timings", report_timings(bench, text)) : json;
}

static bool benchmark(const Options *options, const Lab *lab, Bytes *text, json_t **json, Error *err) {
    int64_t steps = lab_stage(lab)->dynamics.steps;
    if (!steps)
        return fail_at(err, (Place){.file = options->operands[0]}, "the last stage has no steps to time");
    Bench bench = {.lab = lab, .warm_up_steps = steps / 4, .steps = steps};
    bool ok = lab_begin(lab, &lab->input->method, &bench.md, err) && time_steps(&bench, err);
    if (ok) *json = report(&bench, options->device.timings, text);
    free(bench.samples.at);
    md_free(bench.md);
    return ok;
}

bool command_bench(const Options *options, Error *err) {
    command_started = omp_get_wtime();
    return options->tune ? command_tune(options, err)
                         : cli_experiment(options, "bench", INT64_MAX, benchmark, err);
}
