#include "lab/lab.h"

#include "prepare/startup_check.h"

#include <stdarg.h>
#include <stdio.h>

Stage stage_shortened(const Stage *stage, int64_t steps) {
    Stage part = *stage;
    part.rdf = part.msd = false;
    part.expectation_count = 0;
    Dynamics *dynamics = &part.dynamics;
    if (stage->minimize || steps >= dynamics->steps) return part;
    double left_out = 1 - (double)steps / (double)dynamics->steps;
    dynamics->temperature_to -= left_out * (dynamics->temperature_to - dynamics->temperature_from);
    dynamics->steps = steps;
    return part;
}

bool lab_create(Lab *lab, Device *device, const Input *input, FrogletObserver observer, int64_t longest,
                Error *err) {
    *lab = (Lab){.device = device, .input = input, .observer = observer};
    if (input->stages.count == 1) return state_copy(&lab->start, &input->state, err);

    lab_notice(lab, "running the stages before %s", lab_stage(lab)->name);
    Input before = *input;
    before.stages.count--;
    if (!ALLOCATE(before.stages.at, before.stages.count, err)) return false;
    for (size_t k = 0; k < before.stages.count; k++) {
        before.stages.at[k] = stage_shortened(&input->stages.at[k], longest);
        before.stages.at[k].dynamics.temperature_to = input->stages.at[k].dynamics.temperature_to;
    }
    RunResult result = {};
    bool ok = run_stages(device, &before, &(RunOptions){.observer = observer}, &result, err) &&
              state_copy(&lab->start, &result.state, err);
    run_result_free(&result);
    free(before.stages.at);
    return ok;
}

void lab_free(Lab *lab) {
    state_free(&lab->start);
}

bool lab_run(const Lab *lab, const Method *method, const Stage *stage, Statistics *statistics, Error *err) {
    Stage only = *stage;
    Input variant = *lab->input;
    variant.method = *method;
    variant.stages.at = &only;
    variant.stages.count = 1;
    variant.notices = (Bytes){};
    RunResult result = {};
    RunOptions options = {.start = &lab->start, .skip_startup_check = true};
    bool ok = run_stages(lab->device, &variant, &options, &result, err);
    *statistics = result.stages.count ? result.stages.at[0].analysis.statistics : (Statistics){};
    run_result_free(&result);
    return ok;
}

bool lab_begin(const Lab *lab, const Method *method, Md **md, Error *err) {
    int last = (int)lab->input->stages.count - 1;
    Dynamics dynamics = stage_dynamics(lab->input, last);
    State state = {};
    Bytes notices = {};
    bool ok = state_copy(&state, &lab->start, err) &&
              stage_prepare(lab->input, last, &state, &notices, err) &&
              md_create(md, lab->device, &lab->input->system, method, &state.box, err) &&
              (method != &lab->input->method ||
               startup_check(*md, &lab->input->system, method, &state, &(StartupCheck){}, err)) &&
              md_begin(*md, &state, &dynamics, err);
    bytes_free(&notices);
    state_free(&state);
    return ok;
}

bool lab_advance(Md *md, int64_t steps, Error *err) {
    Samples samples = {};
    bool ok = md_advance(md, steps, &samples, err);
    free(samples.at);
    return ok;
}

void lab_notice(const Lab *lab, const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (lab->observer.notice) lab->observer.notice(lab->observer.context, line);
}
