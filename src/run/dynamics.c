/* The loop of one stage. This thread only steps and reads states back; the recorder does the rest. Frames
 * fall on fixed steps, and where the loop pauses otherwise changes no bit. */
#include "run/runner.h"
#include "run/stage.h"

#include <inttypes.h>
#include <omp.h>

constexpr double AUTOMATIC_CHECKPOINT_SECONDS = 120;

typedef struct {
    Runner *run;
    const StageResult *result; /* only its fixed parts may be read: the recorder writes the others */
    const Stage *stage;
    double started;    /* on the clock, as if the stage had never been paused */
    int64_t last_step; /* whose frames have been recorded */
    int64_t trajectory_every, checkpoint_every;
    Pace pace;
} Loop;

static int64_t next_analysis(const Loop *loop) {
    return analysis_frame_after(&loop->result->analysis, loop->last_step);
}

static int64_t next_frame(const Loop *loop) {
    return step_due_after(loop->last_step, loop->trajectory_every);
}

static int64_t next_checkpoint(const Loop *loop) {
    return step_due_after(MAX(loop->last_step, 0), loop->checkpoint_every);
}

static int64_t next_pause(const Loop *loop) {
    if (loop->last_step < 0) return 0;
    int64_t frame = MIN(next_analysis(loop), next_frame(loop));
    return MIN(MIN(frame, next_checkpoint(loop)), loop->stage->dynamics.steps);
}

/* The step before an instability leads only back to it, so an earlier checkpoint is the better one to keep.
 */
static bool checkpoint_is_due(const Loop *loop, int64_t step, Status status) {
    if (status == STATUS_UNSTABLE) return !loop->run->has_checkpoint;
    if (status != STATUS_OK || loop->run->result->interrupted) return true;
    if (loop->checkpoint_every == 0) return false;
    if (step == loop->stage->dynamics.steps || step == next_checkpoint(loop)) return true;
    return loop->checkpoint_every == AUTOMATIC &&
           omp_get_wtime() - loop->run->last_checkpoint > AUTOMATIC_CHECKPOINT_SECONDS;
}

/* Decides what is due at the engine's present step, and reads back what that needs. `err` holds any failure
 * of the steps before it. */
static bool fill_batch(Loop *loop, Batch *batch, Error *err) {
    Runner *run = loop->run;
    int64_t step = md_step(run->md);
    batch->stage_count = run->result->stages.count;
    batch->step = step;
    batch->seconds = omp_get_wtime() - loop->started;
    batch->to_analysis = step == next_analysis(loop);
    batch->to_trajectory = step == next_frame(loop);
    batch->to_checkpoint = run->folder && checkpoint_is_due(loop, step, err->status);
    batch->last_frame = err->count && loop->trajectory_every > 0;
    loop->last_step = step;

    if (batch->to_checkpoint) {
        run->has_checkpoint = true;
        run->last_checkpoint = omp_get_wtime();
        if (!md_save(run->md, &batch->engine, err)) return false;
    }
    if (!batch->to_analysis && !batch->to_trajectory && !batch->to_checkpoint && !batch->last_frame)
        return true;
    return (batch->state.positions || state_create(&batch->state, run->input->system.atom_count, err)) &&
           (batch->to_checkpoint ? md_read_state : md_read_positions)(run->md, &batch->state, err);
}

/* After these the engine rests at its last good step, which is worth keeping. */
static bool engine_is_readable(const Error *err) {
    return err->status == STATUS_OK || err->status == STATUS_UNSTABLE || err->status == STATUS_INPUT;
}

static void take_steps(Loop *loop, Error *err) {
    Runner *run = loop->run;
    const Dynamics *dynamics = &loop->stage->dynamics;
    for (bool more = true; more;) {
        double before = omp_get_wtime();
        Batch *batch = recorder_reserve(run->recorder);
        run->waiting += omp_get_wtime() - before;

        int64_t pause = next_pause(loop);
        bool ok =
            pause == md_step(run->md) || pace_advance(&loop->pace, run->md, pause, &batch->samples, err);
        if (!engine_is_readable(err)) return;
        FrogletProgress progress = {.stage = loop->stage->name,
                                    .step = md_step(run->md),
                                    .steps = dynamics->steps,
                                    .steps_per_second = loop->pace.steps_per_second,
                                    .dt = dynamics->dt};
        more = ok && run_goes_on(run, progress) && progress.step < dynamics->steps;
        more = fill_batch(loop, batch, err) && recorder_submit(run->recorder) && more;
    }
}

static bool begin_stage(Runner *run, StageResult *result, int index, Error *err) {
    const Stage *stage = result->stage;
    State *state = &run->result->state;
    Dynamics dynamics = stage_dynamics(run->input, index);
    result->sample_every = dynamics.sample_every;
    result->trajectory_every = stage->trajectory_every;
    Bytes notices = {};
    bool ok = stage_prepare(run->input, index, state, &notices, err);
    run_notify(run, &notices);
    return ok &&
           analysis_create(&result->analysis, &run->input->system, &state->box, &dynamics, stage->rdf,
                           stage->msd, err) &&
           md_begin(run->md, state, &dynamics, err);
}

/* Averages and frames need even spacing, and the default intervals change when a stage is lengthened. */
static bool resume_stage(Runner *run, StageResult *result, int index, ByteReader *saved, Error *err) {
    const Stage *stage = result->stage;
    Dynamics dynamics = stage_dynamics(run->input, index);
    Bytes notices = {};
    bytes_printf(&notices, "stage %s goes on from step %" PRId64 "\n", stage->name, result->steps);
    if (dynamics.sample_every != result->sample_every || stage->trajectory_every != result->trajectory_every)
        bytes_printf(&notices,
                     "stage %s keeps the intervals that it began with: energies every %" PRId64
                     " steps, frames every %" PRId64 "\n",
                     stage->name, result->sample_every, result->trajectory_every);
    run_notify(run, &notices);
    dynamics.sample_every = result->sample_every;
    return md_restore(run->md, saved, &dynamics, err) &&
           (md_step(run->md) == result->steps ||
            fail_with(err, STATUS_INPUT, "the checkpoint is damaged: its parts are from different steps"));
}

bool run_dynamics(Runner *run, StageResult *result, ByteReader *saved, Error *err) {
    const Stage *stage = result->stage;
    int index = (int)(stage - run->input->stages.at);
    if (!(saved ? resume_stage(run, result, index, saved, err) : begin_stage(run, result, index, err)))
        return false;
    bytes_printf(&run->log,
                 "  steps: %" PRId64 "\n  energies_every: %" PRId64 "\n  trajectory_every: %" PRId64 "\n",
                 stage->dynamics.steps, result->sample_every, result->trajectory_every);
    run_log_facts(run, "at_start");
    if (!run_log_flush(run, err)) return false;

    Loop loop = {.run = run,
                 .result = result,
                 .stage = stage,
                 .started = omp_get_wtime() - result->seconds,
                 .last_step = saved ? result->steps : -1,
                 .trajectory_every = run->folder ? result->trajectory_every : 0,
                 .checkpoint_every = run->folder ? stage->checkpoint_every : 0};
    take_steps(&loop, err);
    bool readable = engine_is_readable(err);
    if (recorder_finish(run->recorder, err) && readable) md_read_state(run->md, &run->result->state, err);
    if (readable) run_log_facts(run, "at_end");
    return err->count == 0;
}
