/* The sections that say how forces are computed: lj, coulomb, mesh and pair_list. */
#include "input/resolve.h"

static void resolve_lj(Tree *tree, Node *section, LjSettings *lj) {
    lj->method = (LjMethod)setting_number(tree, section, "method");
    lj->cutoff = setting_number(tree, section, "cutoff");
    Node *modifier = setting(tree, section, "modifier");
    lj->modifier = (Modifier)modifier->number;
    Node *correction = setting(tree, section, "dispersion_correction");
    lj->dispersion_correction = correction->number != 0;

    if (lj->modifier == MODIFIER_FORCE_SWITCH || lj->modifier == MODIFIER_POTENTIAL_SWITCH) {
        Node *start = setting_or_number(tree, section, "switch", 0.8 * lj->cutoff);
        lj->switch_radius = start->number;
        if (lj->switch_radius >= lj->cutoff)
            schema_report(tree, start, "must be below the cut-off, %g", lj->cutoff);
        if (lj->method == LJ_PME) schema_report(tree, modifier, "under pme, choose potential-shift or none");
    }
    if (lj->method != LJ_PME) return;
    lj->tolerance = setting_number(tree, section, "tolerance");
    lj->grid_rule = (CombinationRule)setting_number(tree, section, "grid_rule");
    if (lj->dispersion_correction)
        schema_report(tree, correction, "pme already includes the dispersion beyond the cut-off; choose one");
}

static void resolve_coulomb(Tree *tree, Node *section, bool charged, Method *method) {
    CoulombSettings *coulomb = &method->coulomb;
    coulomb->method = (CoulombMethod)setting_or(tree, section, "method", charged ? "pme" : "none")->number;
    coulomb->cutoff = method->lj.cutoff;
    coulomb->epsilon_r = 1;
    if (coulomb->method == COULOMB_NONE) return;

    Node *cutoff =
        setting_or(tree, section, "cutoff", setting(tree, setting(tree, tree->root, "lj"), "cutoff")->text);
    if (cutoff->number < method->lj.cutoff * (1 - 1e-12))
        schema_report(tree, cutoff, "must be at least lj.cutoff, which is %g; set that too",
                      method->lj.cutoff);
    if (cutoff->number > method->lj.cutoff * (1 + 1e-12)) coulomb->cutoff = cutoff->number;
    coulomb->epsilon_r = setting_number(tree, section, "epsilon_r");
    if (coulomb->method == COULOMB_REACTION_FIELD)
        coulomb->epsilon_rf = setting_number(tree, section, "epsilon_rf");
    else
        coulomb->modifier = (Modifier)setting_number(tree, section, "modifier");
    if (coulomb->method != COULOMB_PME) return;

    Node *tolerance = node_find(section, "tolerance");
    coulomb->kernel = (EwaldKernel)setting_number(tree, section, "kernel");
    coulomb->split =
        (SplitKind)setting_or(tree, section, "split", tolerance ? "gaussian" : "prolate")->number;
    if (coulomb->split == SPLIT_GAUSSIAN)
        coulomb->tolerance = setting_number(tree, section, "tolerance");
    else if (tolerance)
        schema_report(tree, tolerance, "belongs to the Gaussian split; remove it, or set split: gaussian");
}

static void resolve_mesh(Tree *tree, Node *section, const Box *box, MeshSettings *mesh) {
    Node *spacing = setting(tree, section, "spacing");
    mesh->spacing = fmax(spacing->number, 0);
    mesh->order = (int)fmax(setting_number(tree, section, "order"), 0);
    double edge = box ? fmax(box->a.x, fmax(vec_length(box->b), vec_length(box->c))) : 0;
    if (mesh->spacing > 0 && edge > MAX_MESH_EDGE * mesh->spacing)
        schema_report(tree, spacing, "gives more points along an edge than the limit of %d; use %.3g or more",
                      MAX_MESH_EDGE, 1.005 * edge / MAX_MESH_EDGE);
}

static void resolve_pair_list(Tree *tree, Node *section, PairListSettings *list) {
    list->drift_tolerance = setting_number(tree, section, "drift_tolerance");
    list->buffer = setting_number(tree, section, "buffer");
    list->lifetime = (int)setting_number(tree, section, "lifetime");
    Node *inner = setting(tree, section, "prune_buffer");
    list->prune_buffer = inner->number;
    list->prune_interval = (int)setting_number(tree, section, "prune_interval");
    list->background = (int)setting_number(tree, section, "background");
    int lanes = (int)setting_number(tree, section, "lanes");
    list->lanes = lanes == AUTOMATIC ? AUTOMATIC : 8 << lanes;
    if (list->buffer != AUTOMATIC && list->prune_buffer > list->buffer)
        schema_report(tree, inner, "cannot be larger than the outer buffer, %g", list->buffer);
}

static void check_box(Tree *tree, const Input *input) {
    double width = box_width(&input->state.box), cutoff = method_cutoff(&input->method);
    if (width >= 2 * cutoff) {
        const char *objection = box_objection(&input->state.box, cutoff);
        if (objection) schema_report(tree, setting(tree, tree->root, "system"), "%s", objection);
        return;
    }
    Node *section = setting(tree, tree->root, cutoff > input->method.lj.cutoff ? "coulomb" : "lj");
    Node *node = setting(tree, section, "cutoff");
    if (!node->given) node->place = setting(tree, tree->root, "system")->place;
    schema_report(
        tree, node,
        "%g is more than half the box's width of %.6g; use a cut-off of at most %.4f, or a system %.3g "
        "times as large in volume (more molecules, or system.replicate)",
        cutoff, width, floor(5e3 * width) / 1e4, 1.005 * pow(2 * cutoff / width, 3));
}

void resolve_method(Tree *tree, Input *input, bool has_system) {
    Method *method = &input->method;
    bool charged = false;
    double net_charge = has_system ? system_net_charge(&input->system) : 0;
    for (int i = 0; has_system && i < input->system.atom_count; i++)
        charged |= input->system.atoms[i].charge != 0;
    Node *lj = setting(tree, tree->root, "lj"), *coulomb = setting(tree, tree->root, "coulomb");
    if (node_is_sound(lj)) resolve_lj(tree, lj, &method->lj);
    if (node_is_sound(lj) && node_is_sound(coulomb)) resolve_coulomb(tree, coulomb, charged, method);
    if (has_system && node_is_sound(lj) && node_is_sound(coulomb)) check_box(tree, input);

    if ((method->lj.method == LJ_PME || method->coulomb.method == COULOMB_PME) &&
        node_is_sound(node_find(tree->root, "mesh")))
        resolve_mesh(tree, setting(tree, tree->root, "mesh"), has_system ? &input->state.box : nullptr,
                     &method->mesh);
    Node *list = setting(tree, tree->root, "pair_list");
    if (node_is_sound(list)) resolve_pair_list(tree, list, &method->pair_list);
    method->constraint_tolerance = DEFAULT_CONSTRAINT_TOLERANCE;
    if (has_system && input->system.stars.count)
        method->constraint_tolerance =
            setting_number(tree, setting(tree, tree->root, "system"), "constraint_tolerance");

    if (method->coulomb.method == COULOMB_PME && fabs(net_charge) > 5e-3)
        bytes_printf(&input->notices, "the net charge is %+.4g; PME offsets it with a uniform background\n",
                     net_charge);
    if (method->coulomb.method == COULOMB_NONE && charged)
        bytes_printf(&input->notices, "atoms are charged, but coulomb.method is none\n");
}
