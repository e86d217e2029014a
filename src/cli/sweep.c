/* froglet sweep */
#include "base/files.h"
#include "cli/cli.h"
#include "lab/sweep_results.h"

static bool parse_shard(const char *text, Sweep *sweep, Error *err) {
    char *end = nullptr;
    long shard = strtol(text, &end, 10), count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end || shard < 1 || shard > count || count > MAX_SWEEP_POINTS)
        return fail_with(err, STATUS_INPUT, "--shard takes I/N with I from 1 to N, such as 1/4, not '%s'",
                         text);
    sweep->shard = (int)shard;
    sweep->shard_count = (int)count;
    return true;
}

static bool write_result(const Sweep *sweep, const char *name, void make(const Sweep *, Bytes *),
                         Error *err) {
    Bytes path = {}, contents = {};
    bytes_printf(&path, "%s/%s", sweep->folder, name);
    make(sweep, &contents);
    bool ok = bytes_ok(&path, err) && file_replace(path.at, &contents, err);
    bytes_free(&path);
    bytes_free(&contents);
    return ok;
}

/* A shard leaves the files that cover the whole sweep to the call that gathers. */
static bool report_results(const Options *options, const Sweep *sweep, Error *err) {
    bool whole = sweep->shard_count == 1;
    if (whole && !(folder_create(sweep->folder, err) && write_result(sweep, "sweep.csv", sweep_csv, err) &&
                   write_result(sweep, "sweep.html", sweep_html, err)))
        return false;
    Bytes text = {};
    sweep_text(sweep, &text);
    if (whole)
        bytes_printf(&text, "The table is in %s/sweep.csv, and plots are in sweep.html beside it.\n",
                     sweep->folder);
    else
        bytes_printf(&text, "When the shards are done, the same command without --shard gathers them.\n");
    bool ok = bytes_ok(&text, err) && cli_print_json(options, sweep_json(sweep), err);
    if (ok) cli_print(options, "%s", text.at);
    bytes_free(&text);
    return ok;
}

static bool judge_outcomes(const Sweep *sweep, Error *err) {
    int counts[POINT_OUTCOMES] = {};
    for (size_t point = sweep->shard - 1; point < sweep->points.count; point += sweep->shard_count)
        counts[sweep->points.at[point].outcome]++;
    if (counts[POINT_UNSTABLE])
        return fail_with(err, STATUS_UNSTABLE, "%d of the runs became unstable; each one's run.log says how",
                         counts[POINT_UNSTABLE]);
    return !counts[POINT_UNEXPECTED] ||
           fail_with(err, STATUS_EXPECTATION,
                     "%d of the runs missed an expectation; each one's run.log says which",
                     counts[POINT_UNEXPECTED]);
}

static bool run_missing(const Options *options, Sweep *sweep, Error *err) {
    if (!sweep_has_work(sweep)) return true;
    Device *device = nullptr;
    bool ok = cli_open_device(options, &device, err) && sweep_run(sweep, device, cli_observer(options), err);
    device_free(device);
    return ok;
}

bool command_sweep(const Options *options, Error *err) {
    Sweep sweep = {.path = options->operands[0],
                   .folder = cli_output_path(options, ".sweep"),
                   .overrides = options->overrides.at,
                   .override_count = (int)options->overrides.count,
                   .force = options->force};
    if (!*sweep.folder) return fail_with(err, STATUS_INPUT, "the output folder's name is empty");
    bool ok = parse_shard(options->shard ? options->shard : "1/1", &sweep, err) &&
              sweep_plan(&sweep, options->operands + 1, options->operand_count - 1, err) &&
              run_missing(options, &sweep, err) && report_results(options, &sweep, err) &&
              (cli_signal() || judge_outcomes(&sweep, err));
    sweep_free(&sweep);
    return ok;
}
