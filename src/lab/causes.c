/* The order matters. A smooth cut-off also hides missed pairs, and a shorter step also hides a rough cut-off,
 * so each cause comes before the changes that would mask it. Last goes the coupling, without which the
 * system may keep to another temperature altogether. */
#include "lab/causes.h"

#include <string.h>

/* Scatter from the time step is in the nature of leapfrog. Any other is a flaw, once it can be seen. */
constexpr double FLAW_SCATTER = 0.004;
constexpr double STEP_SCATTER = 0.05;

double drift_limit(const Lab *lab) {
    const Stage *stage = lab_stage(lab);
    for (int k = 0; k < stage->expectation_count; k++)
        if (!strcmp(stage->expectations[k].name, "drift")) return stage->expectations[k].high;
    if (lab->input->method.coulomb.method != COULOMB_NONE) return 1e-4;
    return lab->input->system.units.reduced ? 5e-5 : 2e-5;
}

static void advise(Cause *cause, const char *key, const char *advice) {
    cause->key = key;
    cause->advice = advice;
}

static Cause widen_buffers(const Lab *lab, PairListSettings *list) {
    Cause cause = {"pair_list", "pairs missed by the lists", "far larger buffers",
                   .scatter_limit = FLAW_SCATTER};
    advise(&cause, "pair_list.drift_tolerance", "lower it");
    if (list->prune_interval > 0) advise(&cause, "pair_list.prune_interval", "leave it out, or lower it");
    if (list->prune_buffer >= 0) advise(&cause, "pair_list.prune_buffer", "leave it out, or raise it");
    if (list->buffer >= 0) advise(&cause, "pair_list.buffer", "leave it out, or raise it");
    *list = AUTOMATIC_PAIR_LIST;
    list->drift_tolerance = fmax(1e-4 * drift_limit(lab), 1e-12);
    return cause;
}

static Cause shift_potentials(Method *method) {
    Cause cause = {"unshifted_cutoff", "the jump in energy at the cut-off", "shifted potentials",
                   .scatter_limit = FLAW_SCATTER};
    CoulombSettings *coulomb = &method->coulomb;
    if (method->lj.modifier == MODIFIER_NONE) {
        method->lj.modifier = MODIFIER_POTENTIAL_SHIFT;
        advise(&cause, "lj.modifier", "set it to potential-shift");
    }
    if (coulomb->method != COULOMB_NONE && coulomb->modifier == MODIFIER_NONE) {
        coulomb->modifier = MODIFIER_POTENTIAL_SHIFT;
        advise(&cause, "coulomb.modifier",
               cause.key ? "set it and lj.modifier to potential-shift" : "set it to potential-shift");
    }
    return cause;
}

static Cause smooth_lj(LjSettings *lj) {
    Cause cause = {"lj_cutoff", "the jump in the LJ force at the cut-off", "a smooth LJ cut-off",
                   .scatter_limit = FLAW_SCATTER};
    double wide_switch = 0.85 * lj->cutoff;
    if (lj->method == LJ_PME) {
        lj->tolerance /= 10;
        advise(&cause, "lj.tolerance", "lower it");
    } else if (lj->modifier == MODIFIER_POTENTIAL_SHIFT || lj->switch_radius > 0.95 * lj->cutoff) {
        if (lj->modifier == MODIFIER_POTENTIAL_SHIFT)
            advise(&cause, "lj.modifier", "set it to force-switch, or lengthen lj.cutoff");
        else
            advise(&cause, "lj.switch", "start the switch further in");
        lj->modifier = MODIFIER_FORCE_SWITCH;
        lj->switch_radius = wide_switch;
    }
    return cause;
}

static Cause smooth_coulomb(CoulombSettings *coulomb) {
    Cause cause = {"coulomb_cutoff", "the jump in the Coulomb force at the cut-off",
                   "a smooth Coulomb cut-off", .scatter_limit = FLAW_SCATTER};
    if (coulomb->method == COULOMB_PME && coulomb->split == SPLIT_GAUSSIAN && coulomb->tolerance > 1e-5) {
        coulomb->tolerance = 1e-5;
        advise(&cause, "coulomb.tolerance", "lower it to 1e-5");
    } else if (coulomb->method == COULOMB_CUTOFF) {
        coulomb->method = COULOMB_REACTION_FIELD;
        coulomb->epsilon_rf = 0;
        advise(&cause, "coulomb.method", "set it to pme or reaction-field");
    } else if (coulomb->method == COULOMB_REACTION_FIELD && coulomb->epsilon_rf != 0) {
        coulomb->epsilon_rf = 0;
        advise(&cause, "coulomb.epsilon_rf", "set it to 0, which means infinite");
    }
    return cause;
}

static bool refine_mesh(const Lab *lab, Method *method, Cause *cause, Error *err) {
    *cause = (Cause){"mesh", "the coarseness of the mesh", "a finer mesh", .scatter_limit = FLAW_SCATTER};
    const Box *box = &lab->start.box;
    Method by_default = *method;
    by_default.mesh = (MeshSettings){};
    MeshPlan plan;
    if (mesh_plan_choose(&plan, &lab->input->system, box, &by_default, &(Error){}))
        cause->default_force_error = plan.force_error;
    if (!mesh_plan_choose(&plan, &lab->input->system, box, method, err)) return false;
    if (!plan.order) return true;
    cause->force_error = plan.force_error;
    advise(cause, "mesh.spacing",
           method->mesh.spacing > 0 ? "leave it out, or lower it"
                                    : "set it to less than `froglet check` shows");
    double longest = fmax(vec_length(box->a), fmax(vec_length(box->b), vec_length(box->c)));
    double spacing = fmin(vec_length(box->a) / plan.size[0] / 1.5, method_cutoff(method) / 6);
    method->mesh = (MeshSettings){fmax(spacing, longest / MAX_MESH_EDGE), MAX(plan.order, 6)};
    return true;
}

static Cause tighten_constraints(const Lab *lab, Method *method) {
    Cause cause = {"constraints", "loose constraints", "tighter constraints", .scatter_limit = FLAW_SCATTER};
    if (lab->input->system.stars.count) advise(&cause, "system.constraint_tolerance", "lower it");
    method->constraint_tolerance = fmin(method->constraint_tolerance / 10, DEFAULT_CONSTRAINT_TOLERANCE);
    return cause;
}

static Cause uncouple(Dynamics *dynamics) {
    Cause cause = {"coupling", "the thermostat or the barostat", "no thermostat or barostat",
                   .scatter_limit = STEP_SCATTER};
    if (dynamics->thermostat) advise(&cause, dynamics->barostat ? "run.tau_p" : "run.tau_t", "raise it");
    dynamics->thermostat = dynamics->barostat = false;
    return cause;
}

static Cause halve_step(Dynamics *dynamics) {
    dynamics->dt /= 2;
    dynamics->steps *= 2;
    dynamics->sample_every *= 2;
    return (Cause){"time_step",  "the length of the time step", "half the step", "run.dt",
                   "shorten it", .scatter_limit = STEP_SCATTER};
}

bool cause_remove(const Lab *lab, int index, Variant *variant, Cause *cause, Error *err) {
    Method *method = &variant->method;
    switch (index) {
    case 0: *cause = widen_buffers(lab, &method->pair_list); break;
    case 1: *cause = shift_potentials(method); break;
    case 2: *cause = smooth_coulomb(&method->coulomb); break;
    case 3: return refine_mesh(lab, method, cause, err);
    case 4: *cause = smooth_lj(&method->lj); break;
    case 5: *cause = tighten_constraints(lab, method); break;
    case 6: *cause = halve_step(&variant->stage.dynamics); break;
    default: *cause = uncouple(&variant->stage.dynamics);
    }
    return true;
}
