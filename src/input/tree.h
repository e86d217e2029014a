/* An input file as a tree. It is read from YAML, changed by --set, checked against the key table, completed
 * with the defaults that come into use, and at last written out again. */
#ifndef FROGLET_INPUT_TREE_H
#define FROGLET_INPUT_TREE_H

#include "base/bytes.h"
#include "base/memory.h"

enum {
    MAX_INPUT_BYTES = 16 << 20, /* of the file, and of its text once aliases are expanded */
    MAX_INPUT_VALUES = 500000,  /* once aliases are expanded */
    MAX_INPUT_DEPTH = 16,
    MAX_MAPPING_KEYS = 2048,
};

typedef enum { NODE_EMPTY, NODE_SCALAR, NODE_LIST, NODE_MAPPING } NodeKind;

typedef struct Key Key;
typedef struct Node Node;

struct Node {
    NodeKind kind;
    const char *name, *text; /* its key in a mapping, and a scalar's value; otherwise empty */
    Place name_place, place;
    Node *parent, *first, *last, *next;
    int count;

    /* From the check against the key table. */
    const Key *key;
    double number; /* in base units; the index of a choice; 1 for true; AUTOMATIC for `auto` */
    bool has_unit, faulty;
    bool given, used; /* by the user, and by the program */
};

/* Failures collect in `err`. When a node cannot be made, the functions below return `spare`, an empty one. */
typedef struct {
    const char *path;
    Error *err;
    Node *root, spare;
    bool reduced, broken;
    size_t node_count, text_size;
    ARRAY_OF(void *) blocks;
} Tree;

#define FOR_CHILDREN(child, node) for (Node *child = (node)->first; child; child = child->next)

/* Zeroed memory, or a copy of a text, that lives as long as the tree. They are nullptr and "" after a
 * failure.
 */
void *tree_allocate(Tree *tree, size_t size);
const char *tree_keep(Tree *tree, const char *text, size_t length, Place place);

Node *tree_new(Tree *tree, NodeKind kind, Place place);
Node *tree_copy(Tree *tree, const Node *node);
void tree_free(Tree *tree);

/* `name` is "" in a list, and must live as long as the tree. */
void node_append(Node *parent, const char *name, Node *child);
void node_remove(Node *parent, const char *name);

/* Blind to letter case unless a name fits exactly. nullptr if there is none. */
Node *node_find(const Node *mapping, const char *name);

/* The items of a list. Anything else stands for a list of itself alone, and nullptr for an empty one. */
#define FOR_ITEMS(item, node)                                                                                \
    for (Node *item = node_next_item(node, nullptr); item; item = node_next_item(node, item))
Node *node_next_item(Node *node, const Node *item);
int node_item_count(const Node *node);

/* Such as "lj.cutoff". */
typedef struct {
    char text[160];
} NodePath;
NodePath node_path(const Node *node);

/* yaml.c. `origin` is a file's name, or, unless `is_file`, a text that stands for every place. */
Node *tree_read(Tree *tree, const char *origin, bool is_file, const char *text, size_t size);
void tree_write(const Tree *tree, Bytes *text);

/* overrides.c. Applies KEY=VALUE. */
void tree_override(Tree *tree, const char *override);

/* Whether an override's key, less "run.", concerns this stage. If so, returns the part within the stage. */
const char *override_for_stage(const char *key, const char *stage_name, bool minimizes);

#endif
