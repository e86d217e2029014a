/* The topology of a built system, from atom_types, pairs, molecule_types and the built-in molecules. */
#include "build/builtin.h"
#include "formats/text.h"
#include "input/resolve.h"

#include <stdio.h>
#include <string.h>

enum { MAX_CHAIN_ATOMS = 100000, MAX_CHAIN_TERMS = 2000000 };

/* The types are the user's, and then two for each built-in molecule. */
static int builtin_type(const Topology *topology, const Builtin *builtin) {
    return (int)(topology->types.count - 2 * BUILTIN_COUNT) + 2 * (int)(builtin - BUILTINS);
}

static bool check_name(Tree *tree, Node *node) {
    size_t length = strspn(node->name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-*");
    return (length && length < 32 && !node->name[length]) ||
           fail_node(tree, node, "a name has up to 31 letters, digits, '_', '+', '-' and '*'");
}

static bool add_types(Tree *tree, Topology *topology) {
    Node *section = setting_given(tree->root, "atom_types");
    for (Node *node = section ? section->first : nullptr; node; node = node->next) {
        ParticleType type = {.mass = setting_number(tree, node, "mass"),
                             .charge = setting_number(tree, node, "charge"),
                             .sigma = setting_number(tree, node, "sigma"),
                             .epsilon = setting_number(tree, node, "epsilon")};
        check_name(tree, node);
        snprintf(type.label.name, sizeof type.label.name, "%s", node->name);
        if (!ARRAY_PUSH(topology->types, type, tree->err)) return false;
    }
    for (const Builtin *builtin = BUILTINS; builtin < BUILTINS + BUILTIN_COUNT; builtin++)
        if (!ARRAY_PUSH(topology->types, builtin->atom, tree->err) ||
            !ARRAY_PUSH(topology->types, builtin->hydrogen, tree->err))
            return false;
    return true;
}

/* Among the first `count` types; an exact name comes first. -1 if there is none. */
static int find_type(const Topology *topology, const char *name, size_t count) {
    for (int exact = 1; exact >= 0; exact--)
        for (size_t k = 0; *name && k < count; k++)
            if (!(exact ? strcmp : strcasecmp)(topology->types.at[k].label.name, name)) return (int)k;
    return -1;
}

static int find_own_type(const Topology *topology, const char *name) {
    return find_type(topology, name, (size_t)builtin_type(topology, BUILTINS));
}

static bool check_units(Tree *tree, Node *node, const Builtin *builtin) {
    return !tree->reduced || builtin->reduced ||
           fail_node(tree, node, "%s is in physical units; with `units: lj`, use lj or your own atom_types",
                     builtin->name);
}

static bool resolve_type(Tree *tree, const Topology *topology, Node *name, int *type) {
    *type = find_own_type(topology, name->text);
    if (*type >= 0) return true;
    *type = find_type(topology, name->text, topology->types.count);
    for (const Builtin *builtin = BUILTINS; builtin < BUILTINS + BUILTIN_COUNT; builtin++) {
        int first = builtin_type(topology, builtin);
        if (builtin->oh == 0 && !strcasecmp(builtin->name, name->text)) *type = first;
        if (*type == first || *type == first + 1) return check_units(tree, name, builtin);
    }
    Hint hint = {.word = name->text};
    FOR_EACH (const ParticleType, known, topology->types)
        if (*known->label.name) hint_offer(&hint, known->label.name);
    return fail_node(tree, name, "'%.60s' is not in atom_types%s", name->text, hint.text);
}

static bool add_overrides(Tree *tree, Topology *topology) {
    FOR_ITEMS (node, setting_given(tree->root, "pairs")) {
        Node *types = setting_given(node, "types");
        PairOverride pair = {.lj = topology_convert_lj(topology, setting_number(tree, node, "sigma"),
                                                       setting_number(tree, node, "epsilon"))};
        if (resolve_type(tree, topology, types->first, &pair.types[0]) &&
            resolve_type(tree, topology, types->last, &pair.types[1]) &&
            !ARRAY_PUSH(topology->overrides, pair, tree->err))
            return false;
    }
    return true;
}

static bool add_atom(const Topology *topology, MoleculeType *molecule, int type, const char *residue,
                     Error *err) {
    const ParticleType *particle = &topology->types.at[type];
    Atom atom = {.mass = particle->mass, .charge = particle->charge, .type = type};
    memcpy(atom.name, particle->label.name, sizeof atom.name - 1);
    memcpy(atom.residue_name, residue, strnlen(residue, sizeof atom.residue_name - 1));
    return ARRAY_PUSH(molecule->atoms, atom, err);
}

static bool add_term(Tree *tree, Node *node, MoleculeType *molecule, Term term) {
    if (molecule->terms.count == MAX_CHAIN_TERMS)
        return fail_node(tree, node, "the molecule has more terms than the limit of %d", MAX_CHAIN_TERMS);
    return ARRAY_PUSH(molecule->terms, term, tree->err) &&
           (term.kind != TERM_BOND ||
            ARRAY_PUSH(molecule->links, ((AtomPair){{term.atoms[0], term.atoms[1]}}), tree->err));
}

/* Without `atoms`, the term is laid along the whole chain. */
static bool add_terms(Tree *tree, Node *node, MoleculeType *molecule, TermKind kind) {
    const char *rest = kind == TERM_BOND ? "length" : kind == TERM_ANGLE ? "angle" : "phase";
    Term term = {kind, .parameters = {setting_number(tree, node, rest) * (kind == TERM_BOND ? 1 : M_PI / 180),
                                      setting_number(tree, node, "k"),
                                      kind == TERM_PROPER ? setting_number(tree, node, "n") : 0}};
    int size = term_atom_count(kind), count = 0, atom_count = (int)molecule->atoms.count;
    Node *atoms = setting_given(node, "atoms");
    FOR_ITEMS (atom, atoms) {
        if (atom->number > atom_count)
            return fail_node(tree, atom, "the molecule has only %d atoms", atom_count);
        for (int k = 0; k < count; k++)
            if (term.atoms[k] == atom->number - 1) return fail_node(tree, atom, "this atom appears twice");
        term.atoms[count++] = (int)atom->number - 1;
    }
    if (atoms) return add_term(tree, node, molecule, term);
    for (int first = 0; first + size <= atom_count; first++) {
        for (int k = 0; k < size; k++) term.atoms[k] = first + k;
        if (!add_term(tree, node, molecule, term)) return false;
    }
    return true;
}

static bool add_shape(Tree *tree, Node *positions, MoleculeType *molecule) {
    if (positions && node_item_count(positions) != (int)molecule->atoms.count)
        return fail_node(tree, positions, "expected [x, y, z] for each of the %zu atoms",
                         molecule->atoms.count);
    FOR_ITEMS (item, positions) {
        Vec3 position;
        if (!resolve_vector(tree, item, &position) || !ARRAY_PUSH(molecule->shape, position, tree->err))
            return false;
    }
    return true;
}

static bool describe_own(Tree *tree, Node *node, const Topology *topology, MoleculeType *molecule) {
    Node *atoms = setting_given(node, "atoms"), *repeat = setting(tree, node, "repeat");
    molecule->place = node->name_place;
    if (repeat->number * node_item_count(atoms) > MAX_CHAIN_ATOMS)
        return fail_node(tree, repeat, "the molecule has more atoms than the limit of %d", MAX_CHAIN_ATOMS);
    for (int k = 0; k < (int)repeat->number; k++)
        FOR_ITEMS (name, atoms) {
            int type = 0;
            if (!resolve_type(tree, topology, name, &type) ||
                !add_atom(topology, molecule, type, node->name, tree->err))
                return false;
        }

    static const struct {
        const char *key;
        TermKind kind;
    } LISTS[] = {{"bonds", TERM_BOND}, {"angles", TERM_ANGLE}, {"dihedrals", TERM_PROPER}};
    int reach = 1;
    for (int k = 0; k < (int)COUNT_OF(LISTS); k++)
        FOR_ITEMS (item, setting_given(node, LISTS[k].key)) {
            if (!add_terms(tree, item, molecule, LISTS[k].kind)) return false;
            reach = k + 1;
        }
    molecule->excluded_bonds = (int)setting_or_number(tree, node, "exclude", reach)->number;
    return check_name(tree, node) && add_shape(tree, setting_given(node, "positions"), molecule);
}

static bool describe_builtin(const Builtin *builtin, const Topology *topology, MoleculeType *molecule,
                             Error *err) {
    for (int i = 0; i < (builtin->oh > 0 ? 3 : 1); i++)
        if (!add_atom(topology, molecule, builtin_type(topology, builtin) + (i > 0), builtin->residue, err))
            return false;
    return builtin->oh == 0 || builtin_shape_water(builtin, molecule, err);
}

/* The user's names come before those built in. */
static bool describe(Tree *tree, Node *count, const Topology *topology, MoleculeType *molecule) {
    Node *section = node_find(tree->root, "molecule_types"), *own = node_find(section, count->name);
    if (own) return describe_own(tree, own, topology, molecule);
    int type = find_own_type(topology, count->name);
    if (type >= 0) return add_atom(topology, molecule, type, count->name, tree->err);

    Hint hint = {.word = !strcasecmp(count->name, "water") ? "spce" : count->name};
    for (const Builtin *builtin = BUILTINS; builtin < BUILTINS + BUILTIN_COUNT; builtin++) {
        if (!strcasecmp(builtin->name, count->name))
            return check_units(tree, count, builtin) &&
                   describe_builtin(builtin, topology, molecule, tree->err);
        hint_offer(&hint, builtin->name);
    }
    for (type = 0; type < builtin_type(topology, BUILTINS); type++)
        hint_offer(&hint, topology->types.at[type].label.name);
    for (own = section ? section->first : nullptr; own; own = own->next) hint_offer(&hint, own->name);
    count->place = count->name_place;
    return fail_node(tree, count, "no such molecule is built in, or in atom_types or molecule_types%s",
                     hint.text);
}

bool resolve_topology(Tree *tree, Node *molecules, Topology *topology) {
    static const char *const NEEDED[] = {"atom_types", "pairs", "molecule_types", "lj"};
    for (size_t k = 0; k < COUNT_OF(NEEDED); k++)
        if (!node_is_sound(node_find(tree->root, NEEDED[k]))) return false;

    int errors_before = tree->err->count;
    bool geometric = setting_number(tree, setting(tree, tree->root, "lj"), "rule") == RULE_GEOMETRIC;
    *topology = (Topology){.combination = geometric ? COMBINE_GEOMETRIC : COMBINE_LORENTZ_BERTHELOT};
    if (!add_types(tree, topology) || !add_overrides(tree, topology)) return false;
    FOR_CHILDREN (count, molecules) {
        MoleculeBlock block = {(int)topology->molecules.count, (int)count->number};
        if (!ARRAY_PUSH(topology->molecules, (MoleculeType){.place = count->place}, tree->err)) return false;
        MoleculeType *molecule = &topology->molecules.at[block.type];
        snprintf(molecule->name, sizeof molecule->name, "%s", count->name);
        if (describe(tree, count, topology, molecule) && block.count &&
            !ARRAY_PUSH(topology->blocks, block, tree->err))
            return false;
        if (topology_atom_count(topology) > MAX_ATOMS)
            return fail_node(tree, molecules, "more atoms than the limit of %d", MAX_ATOMS);
    }
    if (tree->err->count > errors_before) return false;
    return topology->blocks.count || fail_node(tree, molecules, "needs at least one molecule");
}
