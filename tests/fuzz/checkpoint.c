/* The checksum is made right, so that damage reaches the readers behind it. A sound checkpoint starts
 * the corpus. */
#include "base/files.h"
#include "run/restart.h"
#include "tests/fuzz/fuzz.h"

#include <zlib.h>

static const char INPUT[] = "system: {molecules: {argon: 2, na: 1}, box: 0.8}\nlj: {cutoff: 0.3}\n"
                            "run: [{minimize: {}}, {steps: 40, analyze: [rdf, msd]}]\n";
static Input input;

static void write_sound_checkpoint(Error *err) {
    StageResult stages[] = {{.stage = &input.stages.at[0]}, {.stage = &input.stages.at[1], .steps = 40}};
    Analysis *analysis = &stages[1].analysis;
    require(analysis_create(analysis, &input.system, &input.state.box, &stages[1].stage->dynamics, true, true,
                            err),
            "the analysis starts", err);
    for (int64_t step = 0; step <= 40; step++) {
        if (step % 10 == 0)
            analysis_add_samples(analysis, &(Samples){&(Sample){.step = step, .volume = 8}, 1, 1});
        require(analysis_add_frame(analysis, step, &input.state, err), "frames are added", err);
    }
    Bytes record = {}, file = {};
    restart_save_stages(stages, COUNT_OF(stages), &record);
    checkpoint_write(&file, &(Checkpoint){.fingerprint = restart_fingerprint(&input, &(RunOptions){}),
                                          .state = input.state,
                                          .stages = {.at = record.at, .left = record.count}});
    file.count -= sizeof(uint32_t);
    require(file_replace("corpus/sound", &file, err), "the corpus is there", err);
    analysis_free(analysis);
    bytes_free(&record);
    bytes_free(&file);
}

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerInitialize(int *, char ***) {
    Error err = {};
    require(input_parse(&input, "fuzz.yaml", INPUT, sizeof INPUT - 1, nullptr, 0, &err), "the input loads",
            &err);
    write_sound_checkpoint(&err);
    return 0;
}

/* What a resumed run goes on to do with a restored analysis. */
static void use(Analysis *analysis, Error *err) {
    Bytes text = {};
    analysis_add_frame(analysis, MIN(analysis_frame_after(analysis, 40), 1000), &input.state, err);
    analysis_diffusion(analysis, &(Estimate){});
    if (analysis->rdf) analysis_rdf_csv(analysis, &text);
    if (analysis->msd) analysis_msd_csv(analysis, &text);
    analysis_save(analysis, &text);
    bytes_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Bytes file = {};
    uint32_t sum = (uint32_t)crc32_z(0, data, size);
    bytes_append(&file, data, size);
    bytes_append(&file, &sum, sizeof sum);

    Checkpoint checkpoint;
    RunResult result = {};
    Error err = {};
    bool ok = checkpoint_parse(&checkpoint, "checkpoint", file.at, file.count, &err) &&
              restart_load(&input, &(RunOptions){}, &checkpoint, "checkpoint", &result, &err);
    require(ok == !err.message[0], "a failure has a message", &err);
    FOR_EACH (StageResult, stage, result.stages) {
        if (ok && !stage->stage->minimize) use(&stage->analysis, &err);
        analysis_free(&stage->analysis);
    }
    free(result.stages.at);
    state_free(&result.state);
    state_free(&checkpoint.state);
    bytes_free(&file);
    return 0;
}
