/* The `system` section, and systems that come from files. */
#include "base/files.h"
#include "build/assemble.h"
#include "formats/gro.h"
#include "formats/top.h"
#include "input/resolve.h"
#include "model/molecules.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

constexpr size_t MAX_COORDINATE_BYTES = (size_t)2 << 30;
constexpr double MOST_SKEWED_ASPECT = 1000;

static Vec3 reduce_edge(Vec3 edge, Vec3 by, int axis) {
    double tilt = edge.at[axis] / by.at[axis];
    return fabs(tilt) > 0.5001 ? vec_add_scaled(edge, -rint(tilt), by) : edge;
}

bool resolve_box(Box *box, Place place, Error *err) {
    double shortest = fmin(box->a.x, fmin(box->b.y, box->c.z)),
           longest = fmax(box->a.x, fmax(box->b.y, box->c.z));
    double tilt = fmax(fabs(box->b.x), fmax(fabs(box->c.x), fabs(box->c.y)));
    if (!(shortest >= 0.01 && fmax(longest, tilt) <= MAX_COORDINATE))
        return fail_at(err, place, "the box's edges must be within the limits of 0.01 and %d",
                       MAX_COORDINATE);
    if (tilt > 0 && longest > MOST_SKEWED_ASPECT * shortest)
        return fail_at(err, place, "a skewed box may be at most %g times as long as it is thick",
                       MOST_SKEWED_ASPECT);
    box->b = reduce_edge(box->b, box->a, 0);
    box->c = reduce_edge(reduce_edge(box->c, box->b, 1), box->a, 0);
    return true;
}

static bool read_named_file(Tree *tree, Node *path, size_t limit, Bytes *text) {
    if (access(path->text, R_OK) != 0)
        return fail_node(tree, path, "cannot read %.500s: %s", path->text, strerror(errno));
    return file_read(path->text, limit, text, tree->err);
}

static const char *const *list_texts(Tree *tree, Node *list) {
    const char **texts = tree_allocate(tree, (size_t)(node_item_count(list) + 1) * sizeof *texts),
               **end = texts;
    FOR_ITEMS (item, list)
        if (texts) *end++ = item->text;
    return texts;
}

static bool read_topology(Tree *tree, Node *section, Topology *topology) {
    Node *path = setting_given(section, "topology"),
         *rule = setting_given(node_find(tree->root, "lj"), "rule");
    TopOptions options = {list_texts(tree, setting_given(section, "include_path")),
                          list_texts(tree, setting_given(section, "defines"))};
    Bytes text = {};
    bool ok = read_named_file(tree, path, MAX_TOPOLOGY_BYTES, &text) &&
              top_parse(topology, path->text, &text, &options, tree->err);
    bytes_free(&text);
    if (ok && rule &&
        (rule->number == RULE_LORENTZ_BERTHELOT) != (topology->combination == COMBINE_LORENTZ_BERTHELOT))
        return fail_node(tree, rule, "the topology's [ defaults ] set another rule; change it there");
    return ok;
}

static bool take_labels(System *system, const Gro *gro, const char *path, bool check_names, Error *err) {
    for (int i = 0; i < system->atom_count; i++) {
        const GroLabel *label = &gro->labels[i];
        Atom *atom = &system->atoms[i];
        if (check_names && strcasecmp(label->name, atom->name) != 0)
            return fail_at(
                err, ((Place){path, label->line, 11}),
                "atom %d is named '%s' here but '%s' in the topology; check the order of [ molecules ], "
                "or, if the order is right, set system.check_names to false",
                i + 1, label->name, atom->name);
        atom->residue = label->residue;
        memcpy(atom->residue_name, label->residue_name, sizeof atom->residue_name);
    }
    return true;
}

static bool resolve_files(Tree *tree, Node *section, bool constrain_hydrogens, Input *input) {
    Error *err = tree->err;
    Node *path = setting_given(section, "coordinates");
    Bytes text = {};
    Gro gro = {};
    Topology topology = {};
    bool ok = read_named_file(tree, path, MAX_COORDINATE_BYTES, &text) &&
              gro_parse(&gro, path->text, &text, err) &&
              resolve_box(&gro.state.box, (Place){.file = path->text}, err);
    bytes_free(&text);
    Node *molecules = setting_given(section, "molecules");
    ok = (molecules ? resolve_topology(tree, molecules, &topology)
                    : read_topology(tree, section, &topology)) &&
         ok;
    if (ok && topology_atom_count(&topology) != gro.state.atom_count)
        ok = fail_node(tree, path, "%.500s has %d atoms, but %s add up to %lld", path->text,
                       gro.state.atom_count, molecules ? "system.molecules" : "the topology's [ molecules ]",
                       (long long)topology_atom_count(&topology));
    ok = ok && system_assemble(&input->system, &topology, constrain_hydrogens, err) &&
         take_labels(&input->system, &gro, path->text, setting_number(tree, section, "check_names") != 0,
                     err) &&
         molecules_make_whole(&input->system, &gro.state, err);
    input->state = gro.state;
    gro.state = (State){};
    gro_free(&gro);
    topology_free(&topology);
    return ok;
}

static bool replicate(Tree *tree, Node *copies, Input *input) {
    if (!copies) return true;
    if (node_item_count(copies) == 2)
        return fail_node(tree, copies, "expected [X, Y, Z], or one number for all");
    int counts[3] = {1, 1, 1}, axis = 0;
    FOR_ITEMS (count, copies)
        for (int later = axis++; later < 3; later++) counts[later] = (int)count->number;
    return system_replicate(&input->system, &input->state, counts, copies->place, tree->err) &&
           resolve_box(&input->state.box, copies->place, tree->err);
}

static bool refuse_keys(Tree *tree, const Node *section, const char *const *names, const char *reason) {
    bool ok = true;
    for (; *names; names++) {
        Node *node = node_find(section, *names);
        if (node) ok = fail_node(tree, node, "%s", reason);
    }
    return ok;
}

bool resolve_system(Tree *tree, Input *input) {
    Node *section = setting_given(tree->root, "system");
    if (!section || !node_is_sound(section)) return false;
    bool constrain_hydrogens = setting_number(tree, section, "constraints") == 0, ok = false;
    const char *const layout[] = {"density", "box", "lattice", "droplet", nullptr};
    if (node_find(section, "molecules")) {
        ok = refuse_keys(tree, section, (const char *[]){"topology", "include_path", "defines", nullptr},
                         "a system is either read from files or built from `molecules`");
        if (ok && node_find(section, "coordinates"))
            ok = refuse_keys(tree, section, layout,
                             "`coordinates` gives the box and the positions; remove one of the two") &&
                 resolve_files(tree, section, constrain_hydrogens, input);
        else
            ok = ok && resolve_built_system(tree, section, constrain_hydrogens, input);
    } else if (node_find(section, "coordinates") && node_find(section, "topology")) {
        const char *reason = "is for a system built from `molecules`, not one read from files";
        ok = refuse_keys(tree, section, layout, reason);
        ok = refuse_keys(tree, tree->root, (const char *[]){"atom_types", "pairs", "molecule_types", nullptr},
                         reason) &&
             ok;
        ok = resolve_files(tree, section, constrain_hydrogens, input) && ok;
    } else {
        schema_report(tree, section, "needs `molecules`, or both `coordinates` and `topology`");
    }
    input->system.units = tree->reduced ? units_reduced() : units_physical();
    return ok && replicate(tree, setting_given(section, "replicate"), input);
}
