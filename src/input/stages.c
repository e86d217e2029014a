/* The `run` and `output` sections. */
#include "input/resolve.h"

#include <stdio.h>
#include <string.h>

constexpr double MOST_STEPS = 1e15;

/* The largest of 1, 2, 5, 10, 20 ... that is not above `limit`, or else 1. */
static int64_t round_interval(int64_t limit) {
    int64_t decade = 1;
    while (10 * decade <= limit) decade *= 10;
    return decade * (5 * decade <= limit ? 5 : 2 * decade <= limit ? 2 : 1);
}

/* A time above zero lasts at least one step. */
static int64_t count_steps(Tree *tree, Node *time, const Stage *stage, Bytes *notices) {
    double exact = time->number / stage->dynamics.dt, steps = fmax(rint(exact), exact > 0);
    if (steps > MOST_STEPS) return fail_node(tree, time, "takes more steps than the limit of %g", MOST_STEPS);
    if (fabs(steps - exact) > 1e-9 * exact)
        bytes_printf(notices, "%s is not a whole number of steps in stage %s, and is taken as %.0f\n",
                     node_path(time).text, stage->name, steps);
    return (int64_t)steps;
}

static int64_t resolve_interval(Tree *tree, const char *name, const Stage *stage, int64_t automatic,
                                Bytes *notices) {
    Node *node = setting(tree, setting(tree, tree->root, "output"), name);
    if (node->number == AUTOMATIC) return automatic;
    return node->has_unit ? count_steps(tree, node, stage, notices) : (int64_t)node->number;
}

static void resolve_name(Tree *tree, Node *node, Input *input, Stage *stage) {
    snprintf(stage->name, sizeof stage->name, "stage%d", (int)(stage - input->stages.at) + 1);
    Node *name = setting_or(tree, node, "name", stage->name);
    size_t length = strspn(name->text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    if (!length || name->text[length] || length >= sizeof stage->name)
        schema_report(tree, name, "'%.70s' names files, so use up to 63 letters, digits, '_' and '-'",
                      name->text);
    snprintf(stage->name, sizeof stage->name, "%s", name->text);
    for (const Stage *earlier = input->stages.at; earlier < stage; earlier++)
        if (!strcasecmp(earlier->name, stage->name))
            schema_report(tree, name, "an earlier stage is named %s too", stage->name);
}

static void resolve_minimization(Tree *tree, Node *node, Node *minimize, Stage *stage) {
    FOR_CHILDREN (child, node)
        if (child != minimize && strcmp(child->name, "name") != 0)
            schema_report(tree, child,
                          "a minimisation takes only `name` and `minimize: {max_force, steps}`; give "
                          "dynamics a stage of its own");
    stage->minimize = true;
    stage->max_force = setting_number(tree, minimize, "max_force");
    stage->dynamics.steps = (int64_t)setting_number(tree, minimize, "steps");
}

static void resolve_ensemble(Tree *tree, Node *node, Dynamics *dynamics) {
    Node *temperature = setting_given(node, "temperature"), *pressure = setting_given(node, "pressure");
    if (temperature) {
        dynamics->thermostat = true;
        dynamics->temperature_from = node_next_item(temperature, nullptr)->number;
        FOR_ITEMS (end, temperature) dynamics->temperature_to = end->number;
        dynamics->tau_t = setting_number(tree, node, "tau_t");
    }
    if (pressure) {
        if (!temperature)
            schema_report(tree, pressure, "the barostat needs a thermostat; give the stage a temperature");
        dynamics->barostat = true;
        dynamics->pressure = pressure->number;
        dynamics->tau_p = setting_number(tree, node, "tau_p");
    }
}

static void resolve_expectations(Tree *tree, Node *expect, Stage *stage) {
    FOR_CHILDREN (bounds, expect) {
        bounds->used = true;
        Expectation *expectation = &stage->expectations[stage->expectation_count++];
        *expectation = bounds->first
                           ? (Expectation){bounds->name, bounds->first->number, bounds->last->number}
                           : (Expectation){bounds->name, -bounds->number, bounds->number};
        if (expectation->low > expectation->high)
            schema_report(tree, bounds, "the lower bound must come first");
        if (!strcmp(bounds->name, "diffusion"))
            stage->msd = true;
        else if (!stage->dynamics.sample_every)
            schema_report(tree, bounds, "needs energy samples, but output.energies_every is 0");
    }
}

static void resolve_dynamics(Tree *tree, Node *node, Stage *stage, Bytes *notices) {
    Dynamics *dynamics = &stage->dynamics;
    Node *dt = setting(tree, node, "dt");
    dynamics->dt = dt->number;
    if (!tree->reduced && !dt->has_unit && dt->number >= 0.5)
        bytes_printf(notices,
                     "run.dt is in ps, so stage %s takes steps of %g fs; for femtoseconds, add the unit fs\n",
                     stage->name, 1000 * dt->number);
    Node *steps = setting_given(node, "steps"), *duration = setting_given(node, "duration");
    if (!steps && !duration) schema_report(tree, node, "stage %s needs `steps` or `duration`", stage->name);
    dynamics->steps = steps      ? (int64_t)steps->number
                      : duration ? count_steps(tree, duration, stage, notices)
                                 : 0;
    resolve_ensemble(tree, node, dynamics);
    FOR_ITEMS (analysis, setting_given(node, "analyze"))
        *(analysis->number == 0 ? &stage->rdf : &stage->msd) = true;

    if (!node_is_sound(node_find(tree->root, "output"))) return;
    int64_t samples = MAX(10, MIN(1000, round_interval(dynamics->steps / 200)));
    int64_t frames = MAX(500, round_interval(dynamics->steps / 100));
    dynamics->sample_every = resolve_interval(tree, "energies_every", stage, samples, notices);
    stage->trajectory_every = resolve_interval(tree, "trajectory_every", stage, frames, notices);
    stage->checkpoint_every = resolve_interval(tree, "checkpoint_every", stage, AUTOMATIC, notices);
    Node *expect = setting_given(node, "expect");
    if (expect) resolve_expectations(tree, expect, stage);
}

void resolve_stages(Tree *tree, Input *input) {
    Node *run = setting_given(tree->root, "run");
    FOR_ITEMS (node, run) {
        if (run->count > MAX_STAGES || !ARRAY_PUSH(input->stages, (Stage){}, tree->err)) return;
        if (!node_is_sound(node)) continue;
        Stage *stage = &input->stages.at[input->stages.count - 1];
        resolve_name(tree, node, input, stage);
        Node *minimize = setting_given(node, "minimize");
        if (minimize) {
            resolve_minimization(tree, node, minimize, stage);
            if (node_is_sound(node_find(tree->root, "output")) &&
                setting_number(tree, setting(tree, tree->root, "output"), "checkpoint_every") != 0)
                stage->checkpoint_every = AUTOMATIC; /* when it ends */
        } else {
            resolve_dynamics(tree, node, stage, &input->notices);
            stage->dynamics.seed = input->seed + ((uint64_t)input->stages.count << 32);
        }
    }
    if (run && node_is_sound(node_find(tree->root, "output")))
        input->trajectory_format =
            (TrajectoryFormat)setting_number(tree, setting(tree, tree->root, "output"), "trajectory_format");
}
