/* run.log, and the files that a run writes when it ends. */
#include "formats/gro.h"
#include "model/molecules.h"
#include "report/report.h"
#include "run/runner.h"
#include "run/stage.h"
#include "run/summary.h"

#include <omp.h>
#include <string.h>
#include <time.h>

void observer_notify(const FrogletObserver *observer, Bytes *lines) {
    char *rest = lines->at;
    for (char *line = strsep(&rest, "\n"); line && observer->notice; line = strsep(&rest, "\n"))
        if (*line) observer->notice(observer->context, line);
    bytes_free(lines);
}

void run_notify(Runner *run, Bytes *lines) {
    bytes_append(&run->log, lines->at, lines->count);
    observer_notify(&run->options->observer, lines);
}

void run_log_opening(Runner *run, bool resuming) {
    const Input *input = run->input;
    const DeviceInfo *device = device_info(run->device);
    char date[32];
    struct tm parts;
    strftime(date, sizeof date, "%F %T %z", localtime_r(&(time_t){time(nullptr)}, &parts));
    bytes_printf(&run->log, "%sfroglet %s, %s %s\n", resuming ? "\n" : "", PACKAGE_VERSION,
                 resuming ? "resumed" : "started", date);
    bytes_printf(&run->log, "device: %s (%s, driver %s)\n", device->name, device->platform, device->driver);
    bytes_printf(&run->log, "atoms: %d\ndegrees of freedom: %.0f\n", input->system.atom_count,
                 system_degrees_of_freedom(&input->system));
    bytes_append(&run->log, input->notices.at, input->notices.count);
    bytes_printf(&run->log, "\n%s\n", input->resolved.at);
}

void run_log_facts(Runner *run, const char *heading) {
    char prefix[32];
    snprintf(prefix, sizeof prefix, "  %s.", heading);
    MdFacts facts = md_facts(run->md);
    if (!run->logged_variant) bytes_printf(&run->log, "  the kernel variant is\n%s", facts.defines);
    run->logged_variant = true;
    json_t *json = facts_json(&facts);
    json_object_del(json, "defines");
    json_append_lines(&run->log, prefix, json);
    json_decref(json);
}

bool run_log_flush(Runner *run, Error *err) {
    return !run->folder || growing_append(&run->folder->log, &run->log, err);
}

static bool write_table(const Runner *run, const StageResult *result, const char *kind,
                        void (*tabulate)(const Analysis *, Bytes *), Error *err) {
    char name[sizeof result->stage->name + 16];
    snprintf(name, sizeof name, "%s.%s.csv", result->stage->name, kind);
    Bytes csv = {};
    tabulate(&result->analysis, &csv);
    return folder_write(run->folder, name, &csv, err);
}

static bool write_analyses(const Runner *run, Error *err) {
    FOR_EACH (const StageResult, result, run->result->stages) {
        if (result->analysis.rdf && !write_table(run, result, "rdf", analysis_rdf_csv, err)) return false;
        if (result->analysis.msd && !write_table(run, result, "msd", analysis_msd_csv, err)) return false;
    }
    return true;
}

static bool write_report(const Runner *run, const State *frame, Error *err) {
    const RunResult *result = run->result;
    ReportStage *stages = nullptr;
    if (!ALLOCATE(stages, result->stages.count, err)) return false;
    double minimizing = 0, stepping = 0;
    for (size_t i = 0; i < result->stages.count; i++) {
        const StageResult *stage = &result->stages.at[i];
        bool minimizes = stage->stage->minimize;
        stages[i] = (ReportStage){stage->stage->name, stage->steps, stage->seconds,
                                  minimizes ? nullptr : &stage->analysis};
        *(minimizes ? &minimizing : &stepping) += stage->seconds;
    }
    TimeSpent times[] = {{"start-up", run->start_up},
                         {"minimisation", minimizing},
                         {"steps", fmax(stepping - run->waiting, 0)},
                         {"waiting for output and analysis", run->waiting}};
    const char *interruption =
        result->interrupted ? "The run was interrupted; --resume goes on with it." : nullptr;
    Report report = {.title = run->input->title,
                     .device = device_info(run->device)->name,
                     .version = PACKAGE_VERSION,
                     .settings = run->input->resolved.at,
                     .notice = err->count ? err->message : interruption,
                     .system = &run->input->system,
                     .last_frame = frame,
                     .stages = stages,
                     .stage_count = (int)result->stages.count,
                     .times = times,
                     .time_count = COUNT_OF(times)};
    Bytes html = {};
    report_html(&report, &html);
    free(stages);
    return folder_write(run->folder, "report.html", &html, err);
}

static bool write_final_frame(const Runner *run, const State *frame, Error *err) {
    Bytes text = {};
    gro_write(&text, run->input->title, &run->input->system, frame);
    return folder_write(run->folder, "final.gro", &text, err);
}

static bool write_summary(Runner *run, Error *err) {
    json_t *summary = summary_json(run->input, device_info(run->device)->name, run->result, err);
    Bytes text = {};
    bytes_printf(&run->log, "\n%s after %.3g s\n%s%s", json_string_value(json_object_get(summary, "outcome")),
                 omp_get_wtime() - run->started, err->message, err->count ? "\n" : "");
    json_append(&text, summary);
    return folder_write(run->folder, "summary.json", &text, err) && run_log_flush(run, err);
}

bool run_write_results(Runner *run, Error *err) {
    /* After these there may be no checkpoint yet, and a final.gro would keep --resume from starting afresh.
     */
    if (err->status == STATUS_WRITE || err->status == STATUS_DEVICE) {
        Error outcome = *err; /* the same trouble is not worth a second message */
        return write_summary(run, &outcome);
    }

    State frame = {};
    bool ok = state_copy(&frame, &run->result->state, err);
    if (ok) molecules_wrap(&run->input->system, &frame);
    ok = ok && write_analyses(run, err) && write_report(run, &frame, err) && write_summary(run, err) &&
         write_final_frame(run, &frame, err);
    state_free(&frame);

    /* A lost file matters more to a script than an expectation that failed. */
    if (!ok && err->status == STATUS_EXPECTATION) err->status = STATUS_WRITE;
    return ok;
}
