#include "run/recorder.h"

#include "formats/xtc.h"
#include "formats/xyz.h"
#include "model/molecules.h"
#include "run/restart.h"
#include "run/stage.h"
#include "run/worker.h"

#include <inttypes.h>

struct Recorder {
    const Input *input;
    const RunOptions *options;
    RunResult *result;
    Folder *folder;
    Worker *worker;
    Batch batches[WORKER_SLOTS];

    int64_t frames_end;
    uint32_t fingerprint; /* 0 until the first checkpoint needs it */
    Bytes text;
};

static void append_column_name(Bytes *csv, const char *name, Measure measure, bool reduced) {
    bytes_printf(csv, "%s_%s,", name, measure_unit(measure, reduced));
}

static void append_energies_header(Bytes *csv, bool reduced) {
    static const char *const pressures[] = {"pressure_xx", "pressure_yy", "pressure_zz"};
    append_column_name(csv, "time", MEASURE_TIME, reduced);
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        append_column_name(csv, quantity_name(quantity), quantity_measure(quantity), reduced);
    for (int axis = 0; axis < 3; axis++) append_column_name(csv, pressures[axis], MEASURE_PRESSURE, reduced);
    for (EnergyTerm term = 0; term < ENERGY_TERM_COUNT; term++)
        append_column_name(csv, energy_term_name(term), MEASURE_ENERGY, reduced);
    bytes_printf(csv, "step,stage\n");
}

static void append_energies_row(Bytes *csv, const Sample *sample, const Stage *stage, StageOrigin origin) {
    bytes_printf(csv, "%.14g,", origin.time + (double)sample->step * stage->dynamics.dt);
#define AS_CELL(constant, field, measure) bytes_printf(csv, "%.11g,", sample->field);
    QUANTITIES(AS_CELL)
#undef AS_CELL
    for (int axis = 0; axis < 3; axis++) bytes_printf(csv, "%.8g,", sample->pressure_diagonal[axis]);
    for (int term = 0; term < ENERGY_TERM_COUNT; term++)
        bytes_printf(csv, "%.11g,", sample->energies.terms[term]);
    bytes_printf(csv, "%" PRId64 ",%s\n", origin.step + sample->step, stage->name);
}

static StageOrigin origin_of(const Recorder *recorder, const Stage *stage) {
    return stage_origin(recorder->input, (int)(stage - recorder->input->stages.at));
}

/* The last line of defence: the engine stops before this can happen. */
static bool samples_are_finite(const Samples *samples, Error *err) {
    FOR_EACH (const Sample, sample, *samples)
        if (!isfinite(sample->conserved + sample->potential + sample->temperature + sample->pressure))
            return fail_with(err, STATUS_UNSTABLE,
                             "step %" PRId64
                             ": the energy is not finite; try a shorter dt, or minimise first",
                             sample->step);
    return true;
}

static bool write_energies(Recorder *recorder, const Stage *stage, const Samples *samples, Error *err) {
    GrowingFile *file = &recorder->folder->energies;
    StageOrigin origin = origin_of(recorder, stage);
    if (!file->size) append_energies_header(&recorder->text, recorder->input->system.units.reduced);
    FOR_EACH (const Sample, sample, *samples) append_energies_row(&recorder->text, sample, stage, origin);
    return growing_append(file, &recorder->text, err);
}

/* The engine keeps molecules whole. Wrapping them spoils the batch's state, so a copy goes to a checkpoint.
 */
static bool write_frame(Recorder *recorder, const Stage *stage, Batch *batch, Error *err) {
    StageOrigin origin = origin_of(recorder, stage);
    int64_t step = origin.step + batch->step;
    double time = origin.time + (double)batch->step * stage->dynamics.dt;
    if (step < recorder->frames_end) return true; /* the stage before this one ended with the same frame */
    recorder->frames_end = step + 1;

    const System *system = &recorder->input->system;
    State copy = {}, *frame = batch->to_checkpoint ? &copy : &batch->state;
    bool ok = frame != &copy || state_copy(&copy, &batch->state, err);
    if (ok) molecules_wrap(system, frame);
    ok = ok && (recorder->input->trajectory_format == TRAJECTORY_XTC
                    ? xtc_append_frame(&recorder->text, frame, step, time, err)
                    : xyz_append_frame(&recorder->text, system, frame, step, time, err));
    state_free(&copy);
    return ok && growing_append(&recorder->folder->trajectory, &recorder->text, err);
}

static bool write_checkpoint(Recorder *recorder, const Batch *batch, Error *err) {
    Folder *folder = recorder->folder;
    if (!growing_sync(&folder->energies, err) || !growing_sync(&folder->trajectory, err)) return false;
    if (!recorder->fingerprint)
        recorder->fingerprint = restart_fingerprint(recorder->input, recorder->options);

    Bytes stages = {}, file = {};
    restart_save_stages(recorder->result->stages.at, batch->stage_count, &stages);
    Checkpoint checkpoint = {.fingerprint = recorder->fingerprint,
                             .trajectory_format = recorder->input->trajectory_format,
                             .marks = {folder->energies.size, folder->trajectory.size, recorder->frames_end},
                             .state = batch->state,
                             .stages = {.at = stages.at, .left = stages.count},
                             .engine = {.at = batch->engine.at, .left = batch->engine.count}};
    checkpoint_write(&file, &checkpoint);
    file.failed |= stages.failed || batch->engine.failed;
    bytes_free(&stages);
    return folder_write(folder, "checkpoint", &file, err);
}

static bool record_dynamics(Recorder *recorder, StageResult *result, Batch *batch, Error *err) {
    const Stage *stage = result->stage;
    if (!samples_are_finite(&batch->samples, err)) return false;
    analysis_add_samples(&result->analysis, &batch->samples);
    if (batch->to_analysis && !analysis_add_frame(&result->analysis, batch->step, &batch->state, err))
        return false;
    result->steps = batch->step;
    result->seconds = batch->seconds;
    result->finished = batch->step == stage->dynamics.steps;
    if (!recorder->folder) return true;

    return write_energies(recorder, stage, &batch->samples, err) &&
           (!batch->to_trajectory || write_frame(recorder, stage, batch, err)) &&
           (!batch->to_checkpoint || write_checkpoint(recorder, batch, err)) &&
           (!batch->last_frame || write_frame(recorder, stage, batch, err));
}

static bool record_batch(void *context, int slot, Error *err) {
    Recorder *recorder = context;
    Batch *batch = &recorder->batches[slot];
    if (batch->step < 0) return write_checkpoint(recorder, batch, err);
    return record_dynamics(recorder, &recorder->result->stages.at[batch->stage_count - 1], batch, err);
}

bool recorder_create(Recorder **recorder, const Input *input, const RunOptions *options, RunResult *result,
                     Folder *folder, int64_t frames_end, Error *err) {
    if (!ALLOCATE(*recorder, 1, err)) return false;
    **recorder = (Recorder){
        .input = input, .options = options, .result = result, .folder = folder, .frames_end = frames_end};
    return worker_create(&(*recorder)->worker, record_batch, *recorder, err);
}

Batch *recorder_reserve(Recorder *recorder) {
    Batch *batch = &recorder->batches[worker_reserve(recorder->worker)];
    bytes_free(&batch->engine);
    *batch = (Batch){.samples = batch->samples, .state = batch->state};
    batch->samples.count = 0;
    return batch;
}

bool recorder_submit(Recorder *recorder) {
    return worker_submit(recorder->worker);
}

bool recorder_finish(Recorder *recorder, Error *err) {
    return worker_finish(recorder->worker, err);
}

void recorder_free(Recorder *recorder) {
    if (!recorder) return;
    worker_free(recorder->worker);
    for (Batch *batch = recorder->batches; batch < recorder->batches + WORKER_SLOTS; batch++) {
        free(batch->samples.at);
        state_free(&batch->state);
        bytes_free(&batch->engine);
    }
    bytes_free(&recorder->text);
    free(recorder);
}
