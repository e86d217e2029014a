/* --set KEY=VALUE. The change is made to the tree before it is checked, so it is checked like the file. */
#include "formats/text.h"
#include "input/keys.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    Tree *tree;
    Place place;
    const Node *value; /* nullptr removes the key */
} Override;

/* Returns what follows the first part of a dotted key if that part is `name`, and otherwise nullptr. */
static const char *after_part(const char *key, const char *name) {
    size_t length = strcspn(key, ".=");
    if (length != strlen(name) || strncasecmp(key, name, length) != 0) return nullptr;
    return key + length + (key[length] == '.');
}

/* Whether a dotted key leads through the table, from a section to a value or to the key's end. */
static bool is_key_of(const Key *section, const char *key) {
    if (!*key || *key == '=') return true;
    FOR_KEYS (known) {
        const char *rest = key_is_in(known, section) ? after_part(key, key_name(known)) : nullptr;
        if (rest) return is_key_of(known, rest);
    }
    return false;
}

const char *override_for_stage(const char *key, const char *stage_name, bool minimizes) {
    size_t length = strcspn(key, ".=");
    if (key[length] == '.' && !is_key_of(key_find(nullptr, "run"), key)) return after_part(key, stage_name);
    return minimizes == (after_part(key, "minimize") != nullptr) ? key : nullptr;
}

static void set_within(const Override *override, Node *node, const Key *section, bool names_next,
                       const char *key);

static void set_in_stages(const Override *override, Node *run, const char *key) {
    int number = 0, matches = 0;
    Bytes names = {};
    FOR_ITEMS (stage, run) {
        char fallback[32];
        snprintf(fallback, sizeof fallback, "stage%d", ++number);
        const Node *name = node_find(stage, "name");
        bool minimizes = node_find(stage, "minimize") || (!stage->count && after_part(key, "minimize"));
        const char *rest = override_for_stage(key, name ? name->text : fallback, minimizes);
        if (rest) set_within(override, stage, key_find(nullptr, "run"), false, rest);
        matches += rest != nullptr;
        if (number <= 10)
            bytes_printf(&names, "%s%.40s", number > 1 ? ", " : " (", name ? name->text : fallback);
    }
    if (!matches)
        error_add(
            override->tree->err, STATUS_INPUT, override->place,
            "no stage has this name or takes this key; write run.KEY, or run.NAME.KEY for one stage%s%s",
            names.at ? names.at : "", names.at ? ")" : "");
    bytes_free(&names);
}

static void set_in_list(const Override *override, Node *list, const Key *section, const char *key) {
    char *rest = nullptr;
    long position = strtol(key, &rest, 10);
    FOR_ITEMS (item, list)
        if (--position == 0 && *rest == '.') {
            set_within(override, item, section, false, rest + 1);
            return;
        }
    error_add(override->tree->err, STATUS_INPUT, override->place,
              "choose an item of the list, as in %s.1.KEY", section->path);
}

/* `names_next`: the mapping's keys are the user's names, rather than keys of `section`. */
static void set_within(const Override *override, Node *node, const Key *section, bool names_next,
                       const char *key) {
    Tree *tree = override->tree;
    if (node->kind == NODE_EMPTY) node->kind = NODE_MAPPING;
    size_t length = strcspn(key, ".=");
    const char *name = tree_keep(tree, key, length, override->place);
    const Key *known = names_next ? section : key_find(section, name);
    if (node->kind != NODE_MAPPING || tree->broken) return; /* the check will report it */

    Node *child = node_find(node, name);
    if (key[length] == '=' || !known) {
        if (override->value && !names_next && known && known->rival) node_remove(node, known->rival);
        if (!override->value && known) {
            node_remove(node, name);
            return;
        }
        Node *value =
            override->value ? tree_copy(tree, override->value) : tree_new(tree, NODE_EMPTY, override->place);
        if (!child) {
            node_append(node, name, value);
            return;
        }
        value->name = child->name;
        value->parent = node;
        value->next = child->next;
        *child = *value;
        FOR_CHILDREN (item, child) item->parent = child;
        return;
    }

    bool named = !names_next && known->shape == SHAPE_NAMED;
    if (known->type != TYPE_SECTION && !named) {
        error_add(tree->err, STATUS_INPUT, override->place, "%s takes a value, and has no keys within it",
                  known->path);
        return;
    }
    if (!child) node_append(node, name, child = tree_new(tree, NODE_MAPPING, override->place));
    key += length + 1;
    if (!strcmp(known->path, "run"))
        set_in_stages(override, child, key);
    else if (known->shape == SHAPE_LIST && (child->kind == NODE_LIST || strspn(key, "0123456789")))
        set_in_list(override, child, known, key);
    else
        set_within(override, child, known, named, key);
}

void tree_override(Tree *tree, const char *override) {
    Bytes text = {};
    bytes_printf(&text, "--set %s", override);
    bool ok = bytes_ok(&text, tree->err) && text_make_utf8(&text, "--set", tree->err);
    const char *origin = ok ? tree_keep(tree, text.at, text.count, (Place){}) : "";
    bytes_free(&text);
    if (!*origin) return;

    Override change = {tree, {.file = origin}, nullptr};
    const char *key = origin + strlen("--set "), *value = strchr(key, '=');
    if (!value) {
        error_add(tree->err, STATUS_INPUT, change.place, "expected KEY=VALUE, such as lj.cutoff=1.2");
        return;
    }
    value += 1 + strspn(value + 1, " ");
    if (*value == '[' || *value == '{') {
        change.value = tree_read(tree, origin, false, value, strlen(value));
    } else if (strcmp(value, "null") != 0) {
        Node *scalar = tree_new(tree, *value ? NODE_SCALAR : NODE_EMPTY, change.place);
        scalar->text = value;
        change.value = scalar;
    }
    set_within(&change, tree->root, nullptr, false, key);
}
