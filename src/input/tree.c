#include "input/tree.h"

#include <stdio.h>
#include <string.h>

static void give_up(Tree *tree, Place place, const char *what, int limit) {
    if (!tree->broken)
        error_add(tree->err, STATUS_INPUT, place,
                  "with its aliases expanded, the input is past the limit of %d %s", limit, what);
    tree->broken = true;
}

void *tree_allocate(Tree *tree, size_t size) {
    bool ok = !tree->broken && ARRAY_RESERVE(tree->blocks, tree->blocks.count + 1, tree->err);
    void *block = ok ? memory_allocate(1, size, tree->err) : nullptr;
    if (block) tree->blocks.at[tree->blocks.count++] = block;
    tree->broken = !block;
    return block;
}

static void count_text(Tree *tree, size_t length, Place place) {
    tree->text_size += length;
    if (tree->text_size > MAX_INPUT_BYTES) give_up(tree, place, "MB", MAX_INPUT_BYTES >> 20);
}

const char *tree_keep(Tree *tree, const char *text, size_t length, Place place) {
    count_text(tree, length, place);
    char *copy = tree_allocate(tree, length + 1);
    return copy && length ? memcpy(copy, text, length) : "";
}

Node *tree_new(Tree *tree, NodeKind kind, Place place) {
    if (++tree->node_count > MAX_INPUT_VALUES) give_up(tree, place, "values", MAX_INPUT_VALUES);
    Node *node = tree_allocate(tree, sizeof *node);
    if (!node) node = &tree->spare;
    *node = (Node){kind, "", "", place, place, .given = true, .faulty = tree->broken};
    return node;
}

static Node *copy_within(Tree *tree, const Node *node, int depth) {
    if (depth > MAX_INPUT_DEPTH) give_up(tree, node->place, "levels", MAX_INPUT_DEPTH);
    count_text(tree, strlen(node->name) + strlen(node->text), node->place);
    Node *copy = tree_new(tree, node->kind, node->place);
    copy->text = node->text;
    copy->name_place = node->name_place;
    FOR_CHILDREN (child, node)
        if (!tree->broken) node_append(copy, child->name, copy_within(tree, child, depth + 1));
    return copy;
}

Node *tree_copy(Tree *tree, const Node *node) {
    return copy_within(tree, node, 0);
}

void tree_free(Tree *tree) {
    FOR_EACH (void *, block, tree->blocks) free(*block);
    free(tree->blocks.at);
    *tree = (Tree){};
}

void node_append(Node *parent, const char *name, Node *child) {
    if (child->faulty) return; /* the spare */
    child->name = name;
    child->parent = parent;
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    parent->count++;
}

void node_remove(Node *parent, const char *name) {
    const Node *unwanted = node_find(parent, name);
    Node *child = parent->first;
    parent->first = parent->last = nullptr;
    parent->count = 0;
    for (Node *next = nullptr; child; child = next) {
        next = child->next;
        child->next = nullptr;
        if (child != unwanted) node_append(parent, child->name, child);
    }
}

Node *node_find(const Node *mapping, const char *name) {
    Node *near = nullptr;
    if (!mapping || mapping->kind != NODE_MAPPING) return nullptr;
    FOR_CHILDREN (child, mapping) {
        if (!strcmp(child->name, name)) return child;
        if (!near && !strcasecmp(child->name, name)) near = child;
    }
    return near;
}

Node *node_next_item(Node *node, const Node *item) {
    if (!node || node->kind != NODE_LIST) return item ? nullptr : node;
    return item ? item->next : node->first;
}

int node_item_count(const Node *node) {
    return !node ? 0 : node->kind == NODE_LIST ? node->count : 1;
}

NodePath node_path(const Node *node) {
    NodePath path = node->parent ? node_path(node->parent) : (NodePath){""};
    size_t length = strlen(path.text);
    if (*node->name)
        snprintf(path.text + length, sizeof path.text - length, "%s%s", length ? "." : "", node->name);
    return path;
}
