#include "run/restart.h"

#include <inttypes.h>
#include <zlib.h>

/* In the checkpoint, each stage's analysis follows this. */
typedef struct {
    uint32_t fingerprint, minimize_outcome;
    int64_t steps, sample_every, trajectory_every;
    double seconds;
    double initial_potential, potential, max_force; /* of a minimisation */
} SavedStage;

static_assert(sizeof(SavedStage) == 64, "a saved stage has no padding");

#define REMEDY "; undo the change, or run afresh with another -o or with --force"

uint32_t restart_fingerprint(const Input *input, const RunOptions *options) {
    uLong sum = input_fingerprint(input);
    const State *start = options->start;
    if (start) {
        sum = crc32_z(sum, (const Bytef *)&start->box, sizeof start->box);
        sum = crc32_z(sum, (const Bytef *)start->positions, start->atom_count * sizeof(Vec3));
        sum = crc32_z(sum, (const Bytef *)start->velocities, start->atom_count * sizeof(Vec3));
    }
    return (uint32_t)sum + (uint32_t)options->first_stage;
}

void restart_save_stages(const StageResult *stages, size_t count, Bytes *record) {
    for (const StageResult *result = stages; result < stages + count; result++) {
        const Minimization *minimization = &result->minimization;
        SavedStage saved = {.fingerprint = stage_fingerprint(result->stage),
                            .minimize_outcome = minimization->outcome,
                            .steps = result->steps,
                            .sample_every = result->sample_every,
                            .trajectory_every = result->trajectory_every,
                            .seconds = result->seconds,
                            .initial_potential = minimization->initial_potential,
                            .potential = minimization->potential,
                            .max_force = minimization->max_force};
        bytes_append(record, &saved, sizeof saved);
        analysis_save(&result->analysis, record);
    }
}

static bool load_stage(const Input *input, ByteReader *record, Place place, StageResult *result, Error *err) {
    const Stage *stage = result->stage;
    SavedStage saved;
    bytes_take(record, &saved, sizeof saved);
    if (record->failed || saved.steps < 0 || saved.sample_every < 0 || saved.trajectory_every < 0 ||
        saved.minimize_outcome > MINIMIZE_STALLED)
        return fail_at(err, place, "is damaged: the record of stage %s makes no sense", stage->name);
    if (saved.fingerprint != stage_fingerprint(stage))
        return fail_at(err, place,
                       "stage %s has changed since it began: its time step, its coupling, or the length of a "
                       "ramp or minimisation" REMEDY,
                       stage->name);

    result->finished = stage->minimize || saved.steps == stage->dynamics.steps;
    result->steps = saved.steps;
    result->seconds = saved.seconds;
    result->sample_every = saved.sample_every;
    result->trajectory_every = saved.trajectory_every;
    result->minimization = (Minimization){.outcome = (MinimizeOutcome)saved.minimize_outcome,
                                          .steps = saved.steps,
                                          .initial_potential = saved.initial_potential,
                                          .potential = saved.potential,
                                          .max_force = saved.max_force};
    if (!analysis_restore(&result->analysis, &input->system, record, err)) return false;
    if ((stage->rdf && !result->analysis.rdf) || (stage->msd && !result->analysis.msd))
        return fail_at(err, place, "stage %s began without an analysis that it now asks for" REMEDY,
                       stage->name);
    return true;
}

static bool length_fits(const StageResult *result, bool may_go_on, Place place, Error *err) {
    const Stage *stage = result->stage;
    if (result->finished || (may_go_on && result->steps < stage->dynamics.steps)) return true;
    return fail_at(err, place, "stage %s took %" PRId64 " steps, and now has %" PRId64 ", but %s" REMEDY,
                   stage->name, result->steps, stage->dynamics.steps,
                   result->steps > stage->dynamics.steps ? "steps cannot be taken back"
                                                         : "only the last stage begun can be lengthened");
}

bool restart_load(const Input *input, const RunOptions *options, const Checkpoint *checkpoint,
                  const char *path, RunResult *result, Error *err) {
    Place place = {.file = path};
    if (checkpoint->fingerprint != restart_fingerprint(input, options) ||
        checkpoint->state.atom_count != input->system.atom_count)
        return fail_at(err, place,
                       "the system, its starting state or the force settings have changed since this "
                       "checkpoint" REMEDY);
    if (checkpoint->trajectory_format != input->trajectory_format)
        return fail_at(err, place, "output.trajectory_format has changed since this checkpoint" REMEDY);

    ByteReader record = checkpoint->stages;
    for (int index = options->first_stage; record.left; index++) {
        if (index >= run_end_stage(input, options))
            return fail_at(err, place, "holds more stages than the input now has" REMEDY);
        if (!ARRAY_PUSH(result->stages, (StageResult){.stage = &input->stages.at[index]}, err)) return false;
        StageResult *stage = &result->stages.at[result->stages.count - 1];
        if (!load_stage(input, &record, place, stage, err) ||
            !length_fits(stage, !record.left && checkpoint->engine.left, place, err))
            return false;
    }
    return state_copy(&result->state, &checkpoint->state, err);
}
