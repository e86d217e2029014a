#include "input/schema.h"

#include "formats/text.h"
#include "model/method.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void schema_report(Tree *tree, Node *node, const char *format, ...) {
    if (node->faulty) return;
    node->faulty = true;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    NodePath path = node_path(node);
    error_add(tree->err, STATUS_INPUT, node->place, "%s%s%s", path.text, *path.text ? ": " : "", message);
}

static bool check_unit(Tree *tree, Node *node, const char *unit) {
    Dimension dimension = node->key->dimension;
    if (unit_convert(dimension, tree->reduced, unit, &node->number)) return true;
    if (*unit == ',')
        return fail_node(tree, node, "'%.60s' holds a comma; write a decimal point, and a list in [brackets]",
                         node->text);
    if (dimension == UNITLESS) return fail_node(tree, node, "'%.60s' is not a plain number", node->text);
    if (tree->reduced)
        return fail_node(tree, node, "'%.60s' has a unit, but `units: lj` takes bare numbers", node->text);
    Bytes units = {};
    unit_list(dimension, &units);
    schema_report(tree, node, "'%.60s' is not in a unit that fits; use one of %s", node->text,
                  units.at ? units.at : "");
    bytes_free(&units);
    return false;
}

static bool check_number(Tree *tree, Node *node) {
    const Key *key = node->key;
    const char *unit = text_scan_number(node->text, &node->number);
    if (!unit) return fail_node(tree, node, "expected a number, not '%.60s'", node->text);
    node->has_unit = unit[strspn(unit, " ")] != '\0';
    if (!check_unit(tree, node, unit)) return false;

    bool whole = key->type == TYPE_INTEGER || (key->type == TYPE_INTERVAL && !node->has_unit);
    if (whole && node->number != rint(node->number))
        return fail_node(tree, node, "expected a whole number%s, not '%.60s'",
                         key->type == TYPE_INTERVAL ? " of steps, or a time with its unit" : "", node->text);
    const char *base = whole ? "" : unit_base(key->dimension, tree->reduced);
    return (node->number >= key->low && node->number <= key->high) ||
           fail_node(tree, node, "%.60s is out of range; the limits are %.10g and %.10g%s%s", node->text,
                     key->low, key->high, *base ? " " : "", base);
}

static bool check_flag(Tree *tree, Node *node) {
    static const char *const WORDS[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t k = 0; k < COUNT_OF(WORDS); k++) {
        if (strcasecmp(node->text, WORDS[k]) != 0) continue;
        node->text = WORDS[k % 2];
        node->number = (double)(k % 2);
        return true;
    }
    return fail_node(tree, node, "expected true or false, not '%.60s'", node->text);
}

static bool check_choice(Tree *tree, Node *node) {
    char word[64], name[64];
    snprintf(word, sizeof word, "%s", node->text);
    for (char *at = word; (at = strpbrk(at, "_ "));) *at = '-';
    Hint hint = {.word = word};
    const char *choice = nullptr;
    for (int k = 0, length; (length = key_choice(node->key, k, &choice)); k++) {
        snprintf(name, sizeof name, "%.*s", length, choice);
        hint_offer(&hint, name);
        if (strcasecmp(word, name) != 0) continue;
        node->number = k;
        node->text = tree_keep(tree, name, (size_t)length, node->place);
        return true;
    }
    return fail_node(tree, node, "'%.60s' is not one of %s%s", node->text, node->key->choices, hint.text);
}

/* A path is kept as seen from the working folder. */
static bool check_path(Tree *tree, Node *node) {
    Bytes path = {};
    text_path_beside(&path, tree->path, node->text);
    if (bytes_ok(&path, tree->err)) node->text = tree_keep(tree, path.at, path.count, node->place);
    bytes_free(&path);
    return true;
}

static bool check_scalar(Tree *tree, Node *node) {
    const Key *key = node->key;
    if (node->kind == NODE_EMPTY && !strcmp(key->path, "title")) node->kind = NODE_SCALAR;
    if (node->kind == NODE_EMPTY) return fail_node(tree, node, "needs a value");
    if (node->kind != NODE_SCALAR)
        return fail_node(tree, node, "expected a single value, not a %s",
                         node->kind == NODE_LIST ? "list" : "mapping");
    if (key->preset && !strcmp(key->preset, "auto") && !strcasecmp(node->text, "auto")) {
        node->number = AUTOMATIC;
        return true;
    }
    switch (key->type) {
    case TYPE_TEXT: return true;
    case TYPE_PATH: return check_path(tree, node);
    case TYPE_FLAG: return check_flag(tree, node);
    case TYPE_CHOICE: return check_choice(tree, node);
    default: return check_number(tree, node);
    }
}

static void report_unknown(Tree *tree, const Node *section, Node *node) {
    Hint hint = {.word = node->name};
    FOR_KEYS (key)
        if (key_is_in(key, section->key)) hint_offer(&hint, key_name(key));
    FOR_KEYS (key)
        if (!hint.text[0] && !strcasecmp(key_name(key), node->name))
            snprintf(hint.text, sizeof hint.text, "; did you mean '%s'?", key->path);
    if (strchr(node->name, ':') || strchr(node->name, '='))
        snprintf(hint.text, sizeof hint.text, "; a colon and a space go between a key and its value");
    if (isdigit((unsigned char)node->name[0]) && node->kind == NODE_EMPTY)
        snprintf(hint.text, sizeof hint.text, "; a comma ends the value before it, so write a decimal point");
    if (!hint.text[0])
        snprintf(hint.text, sizeof hint.text, "; `froglet help%s%s` lists the keys", section->key ? " " : "",
                 section->key ? section->key->path : "");
    error_add(tree->err, STATUS_INPUT, node->name_place, "unknown key '%s'%s", node_path(node).text,
              hint.text);
    node->faulty = true;
}

static bool check_mapping(Tree *tree, Node *node, const char *example) {
    if (node->kind == NODE_EMPTY) node->kind = NODE_MAPPING;
    return node->kind == NODE_MAPPING ||
           fail_node(tree, node, "expected a mapping, such as {%s: ...}", example);
}

static bool check_unique(Tree *tree, const Node *mapping, Node *child) {
    const Node *first = node_find(mapping, child->name);
    if (first == child) return true;
    child->faulty = true;
    return fail_at(tree->err, child->name_place, "'%s' is repeated, after line %d; keep one",
                   node_path(child).text, first->name_place.line);
}

static void check_entry(Tree *tree, Node *node);

static void check_section(Tree *tree, Node *node) {
    if (!check_mapping(tree, node, node->key ? key_name(node->key + 1) : "system")) return;
    bool misspelt = false;
    FOR_CHILDREN (child, node) {
        child->key = key_find(node->key, child->name);
        if (!child->key) {
            report_unknown(tree, node, child);
            misspelt = true;
            continue;
        }
        child->name = key_name(child->key);
        if (!check_unique(tree, node, child)) continue;
        check_entry(tree, child);
        const Node *rival = child->key->rival ? node_find(node, child->key->rival) : nullptr;
        if (rival && rival->key)
            schema_report(tree, child, "give either this or '%s', not both", rival->name);
    }
    FOR_KEYS (key) {
        if (!key->required || !key_is_in(key, node->key) || node_find(node, key_name(key))) continue;
        if (!misspelt) error_add(tree->err, STATUS_INPUT, node->place, "'%s' is missing", key->path);
        node->faulty = true;
    }
}

static void check_value(Tree *tree, Node *node, const Key *key) {
    node->key = key;
    if (key->type == TYPE_SECTION)
        check_section(tree, node);
    else
        check_scalar(tree, node);
}

static void check_entry(Tree *tree, Node *node) {
    const Key *key = node->key;
    if (key->shape == SHAPE_NAMED) {
        if (!check_mapping(tree, node, "NAME")) return;
        FOR_CHILDREN (child, node)
            if (check_unique(tree, node, child)) check_value(tree, child, key);
        return;
    }
    if (key->shape == SHAPE_ONE) {
        check_value(tree, node, key);
        return;
    }
    if (node->kind == NODE_EMPTY && !key->fewest) node->kind = NODE_LIST;
    FOR_ITEMS (item, node) {
        item->key = key;
        if (key->shape != SHAPE_VECTORS)
            check_value(tree, item, key);
        else
            FOR_ITEMS (component, item) check_value(tree, component, key);
    }
    int count = node_item_count(node);
    if (count < key->fewest || (key->most && count > key->most))
        schema_report(tree, node, "expected a list of %s%d, not %d",
                      key->fewest == key->most ? ""
                      : count < key->fewest    ? "at least "
                                               : "at most ",
                      count < key->fewest ? key->fewest : key->most, count);
}

void schema_check(Tree *tree) {
    const Node *units = node_find(tree->root, "units");
    tree->reduced = units && !strcasecmp(units->text, "lj");
    check_section(tree, tree->root);
}

Node *setting_given(Node *section, const char *name) {
    Node *node = node_find(section, name);
    if (node) node->used = true;
    return node;
}

Node *setting_or(Tree *tree, Node *section, const char *name, const char *text) {
    Node *node = setting_given(section, name);
    if (node) return node;
    const Key *key = key_find(section->key, name);
    node = tree_new(tree, text ? NODE_SCALAR : NODE_MAPPING, section->place);
    if (text) node->text = tree_keep(tree, text, strlen(text), section->place);
    if (tree->broken) return tree_new(tree, NODE_EMPTY, section->place);
    node->key = key;
    node->given = false;
    node_append(section, key_name(key), node);
    if (text) check_scalar(tree, node);
    return node;
}

Node *setting_or_number(Tree *tree, Node *section, const char *name, double number) {
    char text[32];
    snprintf(text, sizeof text, "%.12g", number);
    return setting_or(tree, section, name, text);
}

Node *setting(Tree *tree, Node *section, const char *name) {
    const Key *key = key_find(section->key, name);
    return setting_or(tree, section, name,
                      !key                            ? nullptr
                      : tree->reduced && key->reduced ? key->reduced
                                                      : key->preset);
}

double setting_number(Tree *tree, Node *section, const char *name) {
    return setting(tree, section, name)->number;
}

bool node_is_sound(const Node *node) {
    if (!node) return true;
    FOR_CHILDREN (child, node)
        if (!node_is_sound(child)) return false;
    return !node->faulty;
}

void schema_note_unused(const Node *node, Bytes *notices) {
    FOR_CHILDREN (child, node) {
        if (!child->key) continue;
        if (child->key->type == TYPE_SECTION)
            schema_note_unused(child, notices);
        else if (child->given && !child->used && child->number != AUTOMATIC)
            bytes_printf(notices, "%s has no effect with these settings\n", node_path(child).text);
    }
}
