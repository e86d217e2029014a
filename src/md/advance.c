/* Dynamics. The host queues steps and searches far ahead of the device, then pauses to see how far it got. */
#include "md/engine.h"

/* Goes back to the last state that was exported whole. */
static bool recover_from_fault(Md *md, Samples *samples, Error *err) {
    Error cause = {};
    fault_explain(md, &cause);
    int64_t kept = step_of(md, md->control.kept_step);
    md->control.box_scale = md->control.kept_box_scale;
    if (!records_collect(md, kept, samples, err)) return false;
    md->step = kept;
    return lists_repair(md, err) && error_pass_on(&cause, err);
}

/* Waits for the device, leaves its state where md_read_state() finds it, and mends whatever halted it. */
static bool pause_steps(Md *md, Samples *samples, Error *err) {
    gpu_export(&md->gpu);
    if (!control_read(md, err)) return false;
    if (md->control.fault != NO_FAULT) return recover_from_fault(md, samples, err);

    int64_t reached = step_of(md, md->control.step);
    if (!records_collect(md, reached, samples, err)) return false;
    md->step = reached;
    if (!is_halted(&md->control)) return true;

    bool too_small = md->control.too_small;
    md->early_searches++;
    return lists_repair(md, err) && (!too_small || small_box_explain(md, err));
}

bool md_advance(Md *md, int64_t steps, Samples *samples, Error *err) {
    if (!md->in_stage) return fail_with(err, STATUS_INPUT, "no stage of dynamics is under way");
    for (int64_t end = md->step + steps; md->step < end;)
        if (!lists_run(md, records_plan(md, end), err) || !pause_steps(md, samples, err)) return false;
    return true;
}

int64_t md_convenient_steps(const Md *md, int64_t steps) {
    if (!md->rules.background) return steps;
    int64_t to_renewal = md->renewal - md->step;
    return to_renewal + ROUND_UP(MAX(steps - to_renewal, 0), md->current->plan.outer.lifetime);
}
