/* A system that is built from `molecules`: its box, and where the molecules start. */
#include "build/assemble.h"
#include "build/overlaps.h"
#include "build/placement.h"
#include "input/resolve.h"

#include <stdio.h>

constexpr double MOST_PACKING = 8; /* of sigma^3 per volume; liquids have about 1 */

bool resolve_vector(Tree *tree, Node *list, Vec3 *vector) {
    if (node_item_count(list) != 3) return fail_node(tree, list, "expected [x, y, z]");
    int axis = 0;
    FOR_CHILDREN (number, list) {
        if (number->kind != NODE_SCALAR)
            return fail_node(tree, list, "expected three numbers, or three vectors");
        vector->at[axis++] = number->number;
    }
    return true;
}

static bool read_box(Tree *tree, Node *node, Box *box) {
    Node *first = node_next_item(node, nullptr);
    if (first->kind == NODE_SCALAR) {
        Vec3 edges = vec(first->number, first->number, first->number);
        if (node_item_count(node) > 1 && !resolve_vector(tree, node, &edges)) return false;
        *box = box_rectangular(edges.x, edges.y, edges.z);
        return true;
    }
    if (node->count != 3) return fail_node(tree, node, "expected one edge, three edges or three vectors");
    if (!resolve_vector(tree, first, &box->a) || !resolve_vector(tree, first->next, &box->b) ||
        !resolve_vector(tree, node->last, &box->c))
        return false;
    return (box->a.y == 0 && box->a.z == 0 && box->b.z == 0) ||
           fail_node(tree, node, "the first vector must lie along x, and the second in the xy plane");
}

static bool resolve_layout(Tree *tree, Node *section, const Topology *topology, Input *input,
                           Layout *layout) {
    Node *density = setting_given(section, "density"),
         *size = density ? density : setting_given(section, "box");
    if (!size) return fail_node(tree, section, "needs `density` or `box`");
    double amount = system_density(&input->system, 1), edge = density ? cbrt(amount / density->number) : 0;
    layout->box = box_rectangular(edge, edge, edge);
    if ((!density && !read_box(tree, size, &layout->box)) ||
        !resolve_box(&layout->box, size->place, tree->err))
        return false;
    if (density && !density->has_unit && !tree->reduced && density->number < 25)
        bytes_printf(&input->notices,
                     "system.density is in kg/m3, so this is a gas; for a liquid, add the unit g/cm3, "
                     "or `units: lj` if it is a number density\n");

    double volume = box_volume(&layout->box);
    Node *droplet = setting_given(section, "droplet");
    if (droplet) {
        volume = layout->droplet_volume = amount / droplet->number;
        if (volume > M_PI / 6 * pow(box_width(&layout->box), 3))
            return fail_node(tree, droplet, "the droplet is %.4g wide and does not fit; enlarge the box",
                             cbrt(6 * volume / M_PI));
    }
    if (overlaps_atom_volume(&input->system) > MOST_PACKING * volume)
        return fail_node(tree, droplet ? droplet : size,
                         "packs the atoms %.3g times as tightly as a liquid; check its unit",
                         overlaps_atom_volume(&input->system) / volume);

    char name[16];
    const char *choice = "";
    int length =
        key_choice(key_find(section->key, "lattice"), (int)placement_choose_lattice(topology), &choice);
    snprintf(name, sizeof name, "%.*s", length, choice);
    layout->lattice = (Lattice)setting_or(tree, section, "lattice", name)->number;
    return true;
}

static bool record_recipe(const Topology *topology, const Layout *layout, double seed, Input *input,
                          Error *err) {
    bool ok = ARRAY_PUSH(input->recipe, layout->lattice, err) && ARRAY_PUSH(input->recipe, seed, err) &&
              ARRAY_PUSH(input->recipe, layout->droplet_volume, err) &&
              ARRAY_PUSH(input->recipe, input->system.atom_count, err);
    FOR_EACH (const MoleculeType, molecule, topology->molecules)
        FOR_EACH (const Vec3, position, molecule->shape)
            for (int axis = 0; axis < 3; axis++)
                ok = ok && ARRAY_PUSH(input->recipe, position->at[axis], err);
    return ok;
}

bool resolve_built_system(Tree *tree, Node *section, bool constrain_hydrogens, Input *input) {
    Error *err = tree->err;
    Topology topology = {};
    Layout layout = {};
    gsl_rng random = {};
    bool is_crystal = false;
    double closest = 1, seed = setting_number(tree, section, "seed");
    bool ok = resolve_topology(tree, setting_given(section, "molecules"), &topology) &&
              system_assemble(&input->system, &topology, constrain_hydrogens, err);
    input->system.units = tree->reduced ? units_reduced() : units_physical();
    ok = ok && resolve_layout(tree, section, &topology, input, &layout) &&
         state_create(&input->state, input->system.atom_count, err) &&
         random_create(&random, ~(uint64_t)seed, err) && record_recipe(&topology, &layout, seed, input, err);
    input->state.box = layout.box;
    ok = ok && placement_fill(&topology, &layout, &random, &input->state, &is_crystal, err) &&
         (is_crystal || overlaps_remove(&input->system, &input->state, &random, &closest, err));
    if (ok && closest < 0.75)
        bytes_printf(
            &input->notices,
            "there is little room: two atoms start %.2f sigma apart; minimise first, or lower the density\n",
            closest);
    random_free(&random);
    topology_free(&topology);
    return ok;
}
