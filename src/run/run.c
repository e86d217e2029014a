#include "base/files.h"
#include "prepare/startup_check.h"
#include "run/restart.h"
#include "run/runner.h"
#include "run/stage.h"
#include "run/summary.h"

#include <inttypes.h>
#include <omp.h>

double ns_per_day(double dt, int64_t steps, double seconds) {
    return steps > 0 && seconds > 0 ? dt * 1e-3 * (double)steps * 86400 / seconds : 0;
}

bool run_goes_on(Runner *run, FrogletProgress progress) {
    const FrogletObserver *observer = &run->options->observer;
    progress.reduced_units = run->input->system.units.reduced;
    if (observer->progress && !observer->progress(observer->context, &progress))
        run->result->interrupted = true;
    return !run->result->interrupted;
}

static StageResult *last_stage(const RunResult *result) {
    return result->stages.count ? &result->stages.at[result->stages.count - 1] : nullptr;
}

static bool minimization_goes_on(void *context, const Minimization *so_far) {
    Runner *run = context;
    const Stage *stage = last_stage(run->result)->stage;
    return run_goes_on(run, (FrogletProgress){.stage = stage->name,
                                              .step = so_far->steps,
                                              .steps = stage->dynamics.steps,
                                              .max_force = so_far->max_force});
}

/* With the result's state, and as many of its stages. */
static bool checkpoint_between_stages(Runner *run, size_t stage_count, Error *err) {
    Batch *batch = recorder_reserve(run->recorder);
    batch->stage_count = stage_count;
    batch->step = -1;
    run->has_checkpoint = true;
    if (!state_copy(&batch->state, &run->result->state, err)) return false;
    recorder_submit(run->recorder);
    return recorder_finish(run->recorder, err);
}

/* One that is interrupted leaves the state as it was. Resuming does it again, with the same bits. */
static bool run_minimization(Runner *run, StageResult *result, Error *err) {
    const Stage *stage = result->stage;
    MinimizeOptions options = {stage->max_force, stage->dynamics.steps, minimization_goes_on, run};
    Minimization *outcome = &result->minimization;
    State state = {};
    double started = omp_get_wtime();
    bool ok = state_copy(&state, &run->result->state, err) &&
              minimize(run->md, &run->input->system, &state, &options, outcome, err);
    result->steps = outcome->steps;
    result->seconds = omp_get_wtime() - started;
    result->finished = ok && outcome->outcome != MINIMIZE_INTERRUPTED;
    if (result->finished) ok = state_copy(&run->result->state, &state, err);
    state_free(&state);
    if (!ok) return false;

    run_log_facts(run, "at_end");
    if (!run->folder || (stage->checkpoint_every == 0 && !run->result->interrupted)) return true;
    return checkpoint_between_stages(run, run->result->stages.count - !result->finished, err);
}

static bool run_stage(Runner *run, StageResult *result, ByteReader *saved, Error *err) {
    const Stage *stage = result->stage;
    bytes_printf(&run->log, "\nstage %s\n", stage->name);
    Error failure = {};
    if (stage->minimize ? run_minimization(run, result, &failure)
                        : run_dynamics(run, result, saved, &failure))
        return run_log_flush(run, err);
    return fail_with(err, failure.status, "stage %s: %s", stage->name, failure.message);
}

static int stages_left(const Runner *run) {
    const StageResult *last = last_stage(run->result);
    int finished = (int)run->result->stages.count - (last && !last->finished);
    return run_end_stage(run->input, run->options) - run->options->first_stage - finished;
}

static bool run_remaining_stages(Runner *run, ByteReader *saved, Error *err) {
    RunResult *result = run->result;
    bool ok = true;
    while (ok && stages_left(run) && !result->interrupted) {
        StageResult *last = last_stage(result);
        if (last && !last->finished) {
            ok = run_stage(run, last, saved, err);
            continue;
        }
        if (last) analysis_finish(&last->analysis);
        const Stage *next = &run->input->stages.at[run->options->first_stage + result->stages.count];
        ok = ARRAY_PUSH(result->stages, (StageResult){.stage = next}, err) &&
             run_stage(run, last_stage(result), nullptr, err);
    }
    if (!stages_left(run)) result->interrupted = false;
    return ok;
}

/* The engine is made for the input's box, wherever the run starts, so that a run in parts chooses alike. */
static bool start_engine(Runner *run, Error *err) {
    const Input *input = run->input;
    if (!md_create(&run->md, run->device, &input->system, &input->method, &input->state.box, err))
        return false;
    if (run->options->skip_startup_check) return true;
    StartupCheck check = {};
    if (!startup_check(run->md, &input->system, &input->method, &run->result->state, &check, err))
        return false;
    bytes_printf(&run->log, "start-up check: forces on %d atoms are within %.2g of double precision\n",
                 check.atoms, check.force_error);
    return true;
}

static bool read_checkpoint(Runner *run, Bytes *file, Checkpoint *checkpoint, Error *err) {
    Path path = folder_path(run->folder, "checkpoint");
    return file_read(path.text, SIZE_MAX, file, err) &&
           checkpoint_parse(checkpoint, path.text, file->at, file->count, err) &&
           restart_load(run->input, run->options, checkpoint, path.text, run->result, err);
}

/* The first change to the folder. It comes after everything that could refuse the run. */
static bool open_outputs(Runner *run, const Checkpoint *resumed, Error *err) {
    Bytes settings = {};
    if (!(resumed ? folder_rewind(run->folder, &resumed->marks, err) : folder_clear(run->folder, err)) ||
        !run_log_flush(run, err))
        return false;
    bytes_append(&settings, run->input->resolved.at, run->input->resolved.count);
    return folder_write(run->folder, "input.yaml", &settings, err);
}

static bool judge_expectations(const RunResult *result, Error *err) {
    bool ok = true;
    FOR_EACH (const StageResult, stage, result->stages) ok = stage_meets_expectations(stage, err) && ok;
    return ok;
}

bool run_stages(Device *device, const Input *input, const RunOptions *options, RunResult *result,
                Error *err) {
    if (!input->stages.count)
        return fail_with(err, STATUS_INPUT,
                         "the input has nothing to run; add, say, `run: {dt: 2 fs, steps: 1000}`");
    Folder folder = {};
    Runner run = {.device = device, .input = input, .options = options, .result = result};
    run.folder = options->folder ? &folder : nullptr;
    run.started = run.last_checkpoint = omp_get_wtime();
    Bytes file = {};
    Checkpoint checkpoint = {};
    bool ok = false, resuming = false;

    if (run.folder && !folder_claim(&folder, options, input->trajectory_format, &resuming, err)) goto done;
    if (resuming ? !read_checkpoint(&run, &file, &checkpoint, err)
                 : !state_copy(&result->state, options->start ? options->start : &input->state, err))
        goto refused;
    state_free(&checkpoint.state);
    run.has_checkpoint = resuming;
    run_log_opening(&run, resuming);
    if (stages_left(&run) && !start_engine(&run, err)) goto refused;
    if (run.folder && !open_outputs(&run, resuming ? &checkpoint : nullptr, err)) goto refused;
    run.start_up = omp_get_wtime() - run.started;

    ok = recorder_create(&run.recorder, input, options, result, run.folder, checkpoint.marks.frames_end,
                         err) &&
         run_remaining_stages(&run, &checkpoint.engine, err) &&
         (result->interrupted || judge_expectations(result, err));
    if (run.folder) ok = run_write_results(&run, err) && ok;
    goto done;

refused:
    run_result_free(result);
done:
    recorder_free(run.recorder);
    md_free(run.md);
    folder_close(&folder);
    state_free(&checkpoint.state);
    bytes_free(&run.log);
    bytes_free(&file);
    return ok;
}

void run_result_free(RunResult *result) {
    FOR_EACH (StageResult, stage, result->stages) analysis_free(&stage->analysis);
    free(result->stages.at);
    state_free(&result->state);
    *result = (RunResult){};
}
