/* froglet bench --tune */
#include "lab/tune.h"
#include "cli/lab.h"

static json_t *print_candidates(const Lab *lab, const Tuning *tuning, Bytes *text) {
    json_t *json = json_array();
    Table table = {.heading_rows = 1};
    table_row(&table, "setting\tus/step\tlifetime\touter buffer\tinner buffer");
    FOR_EACH (const Candidate, candidate, tuning->candidates) {
        table_cell(&table, "%s", candidate->change);
        table_cell(&table, "%.1f", 1e6 * candidate->seconds_per_step);
        table_cell(&table, "%d", candidate->lifetime);
        table_cell(&table, "%.3f %s", candidate->outer_buffer, lab_unit(lab, MEASURE_LENGTH));
        table_cell(&table, "%.3f %s", candidate->inner_buffer, lab_unit(lab, MEASURE_LENGTH));
        if (candidate->adopted) table_cell(&table, "best so far");
        table_end_row(&table);
        json = json_with_item(json, json_pack("{ss sf si sf sf}", "setting", candidate->change, "us_per_step",
                                              1e6 * candidate->seconds_per_step, "lifetime",
                                              candidate->lifetime, "outer_buffer", candidate->outer_buffer,
                                              "inner_buffer", candidate->inner_buffer));
    }
    table_text(&table, text);
    table_free(&table);
    return json;
}

static bool tune(const Options *, const Lab *lab, Bytes *text, json_t **json, Error *err) {
    Tuning tuning = {};
    Bytes yaml = {};
    bool ok = tune_search(lab, &tuning, err);
    if (ok) tune_yaml(&lab->input->method, &tuning.candidates.at[tuning.best].method, &yaml);
    ok = ok && bytes_ok(&yaml, err);
    if (ok) {
        *json = json_pack("{so sf ss so}", "device", json_text(device_info(lab->device)->name), "speedup",
                          tuning.speedup, "yaml", yaml.count ? yaml.at : "", "candidates",
                          print_candidates(lab, &tuning, text));
        if (yaml.count)
            bytes_printf(text, "\n# %.2f times as fast on this device. Merge these keys into the input:\n%s",
                         tuning.speedup, yaml.at);
        else
            bytes_printf(text, "\n# Nothing is reliably faster on this device than the input as it is.\n");
    }
    bytes_free(&yaml);
    free(tuning.candidates.at);
    return ok;
}

bool command_tune(const Options *options, Error *err) {
    if (options->device.timings)
        return fail_with(err, STATUS_INPUT, "--timings slows the steps that --tune compares; give only one");
    return cli_experiment(options, "bench", BRIEF_STEPS, tune, err);
}
