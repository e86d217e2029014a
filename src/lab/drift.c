#include "lab/drift.h"

enum { FIRST_STEPS = 3000, LENGTHENING = 4, SAMPLES = 300, FEWEST_STEPS = 200 };

constexpr double SURE = 3;     /* standard errors */
constexpr double LIKELY = 1.5; /* standard errors */
constexpr double SPOILED = 5;  /* times the force error of the default mesh */

static bool exceeds(Estimate estimate, double bound, double errors) {
    return fabs(estimate.value) - errors * estimate.error > bound;
}

static Estimate difference(Estimate a, Estimate b) {
    return (Estimate){a.value - b.value, hypot(a.error, b.error)};
}

/* A cause is to blame if there was too much before it was taken away, and surely far less after. */
static void judge_trial(const Diagnosis *diagnosis, const Trial *before, Trial *trial) {
    const Trial *given = diagnosis->trials;
    trial->causes_instability = before->unstable && !trial->unstable && given->unstable;
    if (before->unstable || trial->unstable) return;
    trial->share = difference(before->drift, trial->drift);
    trial->causes_drift = (given->unstable || exceeds(given->drift, diagnosis->limit, 0)) &&
                          exceeds(trial->share, 0, SURE) && exceeds(trial->share, diagnosis->limit, 0) &&
                          exceeds(before->drift, diagnosis->limit, 0) &&
                          fabs(trial->drift.value) < 0.6 * fabs(before->drift.value);
    trial->causes_scatter = before->scatter.value > trial->cause.scatter_limit * before->kinetic_spread &&
                            exceeds(difference(before->scatter, trial->scatter), 0, SURE) &&
                            trial->scatter.value < 0.5 * before->scatter.value;
}

void drift_judge(Diagnosis *diagnosis) {
    const Trial *given = diagnosis->trials, *last = &diagnosis->trials[diagnosis->trial_count - 1];
    bool blamed = false;
    for (Trial *trial = diagnosis->trials + 1; trial <= last; trial++) {
        if (diagnosis->steps >= FEWEST_STEPS) judge_trial(diagnosis, trial - 1, trial);
        const Cause *cause = &trial->cause;
        trial->spoils_forces =
            cause->default_force_error > 0 && cause->force_error > SPOILED * cause->default_force_error;
        blamed |= trial_is_blamed(trial);
    }
    bool within = !given->unstable && !exceeds(given->drift, diagnosis->limit, -LIKELY);
    bool stays = last->unstable || exceeds(last->drift, diagnosis->limit, SURE);
    diagnosis->verdict = VERDICT_TOO_SHORT;
    if (blamed)
        diagnosis->verdict = VERDICT_BLAMED;
    else if (diagnosis->steps >= FEWEST_STEPS && (within || stays))
        diagnosis->verdict = within ? VERDICT_CLEAN : VERDICT_UNEXPLAINED;
}

static bool run_trial(const Lab *lab, const Variant *variant, Trial *trial, Error *err) {
    Statistics statistics;
    Error outcome = {};
    lab_notice(lab, "running %lld steps: %s", (long long)variant->stage.dynamics.steps, trial->cause.change);
    if (!lab_run(lab, &variant->method, &variant->stage, &statistics, &outcome)) {
        trial->unstable = outcome.status == STATUS_UNSTABLE;
        return trial->unstable || error_pass_on(&outcome, err);
    }
    Drift drift = statistics_drift(&statistics);
    trial->drift = (Estimate){drift.drift, drift.error};
    trial->scatter = (Estimate){drift.scatter, drift.scatter_error};
    trial->kinetic_spread = series_scatter(&statistics.series[QUANTITY_KINETIC]);
    return true;
}

static bool run_trials(const Lab *lab, int64_t steps, Diagnosis *diagnosis, Error *err) {
    Variant variant = {lab->input->method, stage_shortened(lab_stage(lab), steps)};
    Dynamics *dynamics = &variant.stage.dynamics;
    dynamics->sample_every = dynamics->steps / SAMPLES | 1; /* odd, so as to meet lists of every age */
    *diagnosis = (Diagnosis){.steps = dynamics->steps, .limit = drift_limit(lab), .trial_count = 1};
    diagnosis->trials[0].cause = (Cause){.name = "input", .change = "as given"};
    if (!run_trial(lab, &variant, diagnosis->trials, err)) return false;
    for (int index = 0; index < CAUSE_COUNT; index++) {
        Cause cause;
        if (!cause_remove(lab, index, &variant, &cause, err)) return false;
        if (!cause.key) continue;
        Trial *trial = &diagnosis->trials[diagnosis->trial_count++];
        trial->cause = cause;
        if (!run_trial(lab, &variant, trial, err)) return false;
    }
    return true;
}

bool drift_diagnose(const Lab *lab, Diagnosis *diagnosis, Error *err) {
    int64_t longest = lab_stage(lab)->dynamics.steps;
    for (int64_t steps = FIRST_STEPS;; steps *= LENGTHENING) {
        if (!run_trials(lab, steps > longest / 2 ? longest : steps, diagnosis, err)) return false;
        drift_judge(diagnosis);
        if (diagnosis->verdict != VERDICT_TOO_SHORT || diagnosis->steps == longest) return true;
    }
}
