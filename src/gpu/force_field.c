/* The constants and tables of cl/pair.h. */
#include "gpu/gpu.h"
#include "gpu/lj_rules.h"
#include "physics/modifiers.h"

double charge_factor(const Gpu *gpu) {
    const CoulombSettings *coulomb = &gpu->method->coulomb;
    return coulomb->method == COULOMB_NONE ? 0 : sqrt(gpu->system->units.coulomb / coulomb->epsilon_r);
}

static Power power_of(const LjSettings *lj, int power) {
    PowerModifier modifier = lj_power_modifier(lj, power);
    return (Power){(float)modifier.a, (float)modifier.b, (float)modifier.shift};
}

static Smooth smooth_of(const Split *split, const SmoothFit *fit, double shift) {
    static_assert(FIT_TERMS >= MAX_FIT_DEGREE + 2, "a fit must fit");
    Smooth smooth = {.centre = (float)fit->centre,
                     .shift = (float)shift,
                     .beta = (float)split->beta,
                     .cutoff2 = (float)(split->cutoff * split->cutoff)};
    for (int k = 0; k <= fit->degree; k++) smooth.force[k] = (float)fit->force[k];
    for (int k = 0; k <= fit->degree + 1; k++) smooth.energy[k] = (float)fit->energy[k];
    return smooth;
}

static Smooth coulomb_smooth(const CoulombSettings *coulomb, const MeshPlan *plan) {
    if (coulomb->method != COULOMB_PME) {
        ReactionField field = reaction_field(coulomb);
        return (Smooth){.force = {(float)(2 * field.k)}, .energy = {(float)field.shift, (float)-field.k}};
    }
    double at_cutoff = 1 / coulomb->cutoff - split_smooth(&plan->coulomb, coulomb->cutoff);
    return smooth_of(&plan->coulomb, &plan->coulomb_fit, coulomb->modifier == MODIFIER_NONE ? 0 : at_cutoff);
}

/* Padding has a type of its own, after the others, with no LJ at all. */
static bool upload_lj_table(Gpu *gpu, Error *err) {
    const System *system = gpu->system;
    size_t pitch = gpu->parameters.field.type_pitch, count = 3 * pitch * (system->type_count + 1);
    float *table;
    if (!ALLOCATE(table, count, err)) return false;
    for (int a = 0; a < system->type_count; a++) {
        float *rows = table + 3 * pitch * a;
        for (int b = 0; b < system->type_count; b++) {
            rows[b] = (float)(6 * system_lj(system, a, b).c6);
            rows[pitch + b] = (float)(12 * system_lj(system, a, b).c12);
            rows[2 * pitch + b] = (float)mesh_plan_grid_c6(gpu->plan, a, b);
        }
    }
    GPU_HAND_OVER(gpu, lj_table, table, count);
    return true;
}

/* The nodes are even in r^2, in which the smooth part is smooth too. */
static bool upload_ewald_table(Gpu *gpu, Error *err) {
    ForceField *field = &gpu->parameters.field;
    field->table_density = (EWALD_TABLE_NODES - 3) / field->cutoff2;
    float *table;
    if (!ALLOCATE(table, (size_t)2 * EWALD_TABLE_NODES, err)) return false;
    for (int node = 0; node < EWALD_TABLE_NODES; node++) {
        double r = fmin(sqrt(node / (double)field->table_density), (1 - 1e-12) * gpu->method->coulomb.cutoff);
        table[node] = (float)split_smooth_force(&gpu->plan->coulomb, r);
        table[EWALD_TABLE_NODES + node] = (float)split_smooth(&gpu->plan->coulomb, r);
    }
    GPU_HAND_OVER(gpu, ewald_table, table, (size_t)2 * EWALD_TABLE_NODES);
    return true;
}

bool force_field_upload(Gpu *gpu, Error *err) {
    const LjSettings *lj = &gpu->method->lj;
    const MeshPlan *plan = gpu->plan;
    double cutoff = method_cutoff(gpu->method);
    LjPair only = lj_only_pair(gpu->system);
    ForceField *field = &gpu->parameters.field;
    *field = (ForceField){.cutoff2 = (float)(cutoff * cutoff),
                          .lj_cutoff2 = (float)(lj->cutoff * lj->cutoff),
                          .c6 = (float)(6 * only.c6),
                          .c12 = (float)(12 * only.c12),
                          .power6 = power_of(lj, 6),
                          .power12 = power_of(lj, 12),
                          .type_count = gpu->system->type_count,
                          .type_pitch = ROUND_UP(gpu->system->type_count + 1, 16)};
    if (gpu->variant.lj_shape != SHAPE_SHIFTED) {
        field->switch_radius = (float)lj->switch_radius;
        field->inverse_switch_width = (float)(1 / (lj->cutoff - lj->switch_radius));
    }
    if (gpu->variant.coulomb != FIELD_NONE) field->coulomb = coulomb_smooth(&gpu->method->coulomb, plan);
    if (gpu->variant.lj_meshes) {
        double shift = lj->modifier == MODIFIER_NONE ? 0 : split_smooth(&plan->dispersion, lj->cutoff);
        field->dispersion = smooth_of(&plan->dispersion, &plan->dispersion_fit, shift);
    }
    return (gpu->variant.lj_rule != RULE_TABLE || upload_lj_table(gpu, err)) &&
           (!gpu->variant.ewald_table || upload_ewald_table(gpu, err));
}
