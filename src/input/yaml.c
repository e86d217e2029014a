/* Between YAML and the tree. Reading follows libyaml's events, so that limits hold before memory is spent. */
#include "input/tree.h"

#include <ctype.h>
#include <string.h>
#include <yaml.h>

typedef struct {
    const char *name;
    const Node *node;
} Anchor;

typedef struct {
    Tree *tree;
    const char *origin, *text;
    size_t size;
    bool is_file;
    yaml_parser_t parser;
    yaml_event_t event;
    ARRAY_OF(Anchor) anchors;
} Reader;

static Place place_of(const Reader *reader, yaml_mark_t mark) {
    return reader->is_file ? (Place){reader->origin, (int)mark.line + 1, (int)mark.column + 1}
                           : (Place){.file = reader->origin};
}

static bool stop(Reader *reader, const char *message) {
    if (!reader->tree->broken)
        error_add(reader->tree->err, STATUS_INPUT, place_of(reader, reader->event.start_mark), "%s", message);
    reader->tree->broken = true;
    return false;
}

static bool is_indented_with_tab(const Reader *reader, size_t line) {
    const char *at = reader->text, *end = at + reader->size;
    for (; at < end && line; at++) line -= *at == '\n';
    while (at < end && *at == ' ') at++;
    return at < end && *at == '\t';
}

static void report_syntax(Reader *reader) {
    const yaml_parser_t *parser = &reader->parser;
    Error *err = reader->tree->err;
    yaml_mark_t mark = parser->problem_mark;
    if (parser->error == YAML_READER_ERROR)
        for (size_t k = 0; k < MIN(parser->problem_offset, reader->size); k++)
            mark.line += reader->text[k] == '\n';
    Place place = place_of(reader, mark);
    if (parser->error == YAML_MEMORY_ERROR)
        memory_exhausted(err);
    else if (is_indented_with_tab(reader, mark.line))
        error_add(err, STATUS_INPUT, place,
                  "this line is indented with a tab, which YAML forbids; use spaces");
    else if (parser->context)
        error_add(err, STATUS_INPUT, place, "not valid YAML: %s, %s from line %zu", parser->problem,
                  parser->context, parser->context_mark.line + 1);
    else
        error_add(err, STATUS_INPUT, place,
                  "not valid YAML: %s; check the indentation, and quote text that holds ': '",
                  parser->problem);
    reader->tree->broken = true;
}

static bool advance(Reader *reader) {
    yaml_event_delete(&reader->event);
    if (!reader->tree->broken && !yaml_parser_parse(&reader->parser, &reader->event)) report_syntax(reader);
    return !reader->tree->broken;
}

static const char *keep(Reader *reader, const yaml_char_t *text) {
    return tree_keep(reader->tree, (const char *)text, strlen((const char *)text),
                     place_of(reader, reader->event.start_mark));
}

static Node *read_node(Reader *reader, int depth);

static Node *find_exactly(const Node *mapping, const char *name) {
    Node *found = node_find(mapping, name);
    return found && !strcmp(found->name, name) ? found : nullptr;
}

/* `<<: *anchor` lends a mapping the keys that it lacks. */
static void merge(Reader *reader, Node *mapping, Node *sources) {
    FOR_ITEMS (source, sources) {
        if (source->kind != NODE_MAPPING) stop(reader, "'<<' takes a mapping, or a list of them");
        FOR_CHILDREN (child, source)
            if (!reader->tree->broken && mapping->count <= MAX_MAPPING_KEYS &&
                !find_exactly(mapping, child->name))
                node_append(mapping, child->name, tree_copy(reader->tree, child));
    }
}

static void read_mapping(Reader *reader, Node *mapping, int depth) {
    Node *merged = nullptr;
    while (advance(reader) && reader->event.type != YAML_MAPPING_END_EVENT) {
        const Node *key = read_node(reader, depth + 1);
        if (key->kind > NODE_SCALAR) stop(reader, "a key must be a plain word");
        if (!advance(reader)) return;
        Node *value = read_node(reader, depth + 1);
        value->name_place = key->place;
        if (!strcmp(key->text, "<<") && !merged)
            merged = value;
        else
            node_append(mapping, key->text, value);
        if (mapping->count > MAX_MAPPING_KEYS) break;
    }
    merge(reader, mapping, merged);
    if (mapping->count > MAX_MAPPING_KEYS) stop(reader, "a mapping has more keys than the limit of 2048");
}

static Node *read_alias(Reader *reader) {
    for (size_t k = reader->anchors.count; k-- > 0;)
        if (!strcmp(reader->anchors.at[k].name, (const char *)reader->event.data.alias.anchor))
            return tree_copy(reader->tree, reader->anchors.at[k].node);
    stop(reader, "this alias names no anchor that ends above it");
    return tree_new(reader->tree, NODE_EMPTY, (Place){});
}

/* Starts at the node's first event, and ends at its last. */
static Node *read_node(Reader *reader, int depth) {
    const yaml_event_t *event = &reader->event;
    if (event->type == YAML_ALIAS_EVENT) return read_alias(reader);
    if (depth > MAX_INPUT_DEPTH) stop(reader, "the input nests past the limit of 16 levels");
    NodeKind kind = event->type == YAML_SCALAR_EVENT           ? NODE_SCALAR
                    : event->type == YAML_SEQUENCE_START_EVENT ? NODE_LIST
                                                               : NODE_MAPPING;
    const yaml_char_t *label = kind == NODE_SCALAR ? event->data.scalar.anchor
                               : kind == NODE_LIST ? event->data.sequence_start.anchor
                                                   : event->data.mapping_start.anchor;
    Node *node = tree_new(reader->tree, kind, place_of(reader, event->start_mark));
    Anchor anchor = {label ? keep(reader, label) : nullptr, node};
    if (kind == NODE_SCALAR) {
        node->text = keep(reader, event->data.scalar.value);
        bool blank = !*node->text || !strcmp(node->text, "~") || !strcmp(node->text, "null");
        if (blank && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE) node->kind = NODE_EMPTY;
    } else if (kind == NODE_LIST) {
        while (advance(reader) && event->type != YAML_SEQUENCE_END_EVENT)
            node_append(node, "", read_node(reader, depth + 1));
    } else {
        read_mapping(reader, node, depth);
    }
    if (anchor.name && reader->anchors.count == MAX_MAPPING_KEYS)
        stop(reader, "more anchors than the limit of 2048");
    if (anchor.name && !ARRAY_PUSH(reader->anchors, anchor, reader->tree->err)) reader->tree->broken = true;
    return node;
}

Node *tree_read(Tree *tree, const char *origin, bool is_file, const char *text, size_t size) {
    Reader reader = {tree, origin, text, size, .is_file = is_file};
    Node *root = tree_new(tree, NODE_EMPTY, place_of(&reader, (yaml_mark_t){}));
    if (!yaml_parser_initialize(&reader.parser)) report_syntax(&reader);
    if (!tree->broken) yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, size);
    while (advance(&reader) && reader.event.type != YAML_STREAM_END_EVENT) {
        if (reader.event.type != YAML_DOCUMENT_START_EVENT) continue;
        yaml_mark_t start = reader.event.start_mark;
        if (!advance(&reader)) break;
        Node *document = read_node(&reader, 0);
        reader.event.start_mark = start;
        if (root->kind == NODE_EMPTY)
            root = document;
        else if (document->kind != NODE_EMPTY)
            stop(&reader, "a second document starts here; remove the '---', or make two files");
    }
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    free(reader.anchors.at);
    return root;
}

/* Escapes what YAML would take for a line break, or refuse. */
static void write_text(Bytes *out, const char *text) {
    size_t length = strlen(text);
    bool plain = length && text[length - 1] != ' ' && strcmp(text, "null") != 0 &&
                 (isalnum((unsigned char)text[0]) || text[0] == '/' ||
                  (text[0] == '-' && isdigit((unsigned char)text[1])));
    for (const char *at = text; plain && *at; at++)
        plain = isalnum((unsigned char)*at) || strchr(" _.+-/^", *at);
    if (plain) {
        bytes_append(out, text, length);
        return;
    }
    bytes_append(out, "\"", 1);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        bool high_control = at[0] == 0xC2 && at[1] >= 0x80 && at[1] <= 0xA0;
        unsigned code = (at[0] & 0xF0) == 0xE0 && at[1] && at[2]
                            ? (at[0] & 15U) << 12 | (at[1] & 63U) << 6 | (at[2] & 63U)
                            : 0;
        at += high_control;
        if (high_control || *at < ' ' || *at == 0x7F) {
            bytes_printf(out, "\\x%02X", *at);
        } else if (code == 0x2028 || code == 0x2029 || code == 0xFEFF || code >= 0xFFFE) {
            bytes_printf(out, "\\u%04X", code);
            at += 2;
        } else {
            bytes_printf(out, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
        }
    }
    bytes_append(out, "\"", 1);
}

static void write_flow(Bytes *out, const Node *node) {
    if (node->kind == NODE_SCALAR) {
        write_text(out, node->text);
        return;
    }
    bytes_printf(out, node->kind == NODE_LIST ? "[" : "{");
    FOR_CHILDREN (child, node) {
        if (node->kind == NODE_MAPPING) {
            write_text(out, child->name);
            bytes_printf(out, ": ");
        }
        write_flow(out, child);
        if (child->next) bytes_printf(out, ", ");
    }
    bytes_printf(out, node->kind == NODE_LIST ? "]" : "}");
}

/* A line for each entry of a mapping and each mapping in a list. `indent_first` is false after a dash. */
static void write_block(Bytes *out, const Node *node, int indent, bool indent_first) {
    FOR_CHILDREN (child, node) {
        bytes_printf(out, "%*s", indent_first || child != node->first ? indent : 0, "");
        if (node->kind == NODE_MAPPING) write_text(out, child->name);
        bytes_printf(out, node->kind == NODE_MAPPING ? ":" : "-");
        bool block = child->first && (child->kind == NODE_MAPPING || child->first->kind == NODE_MAPPING);
        bytes_printf(out, block && node->kind == NODE_MAPPING ? "\n" : " ");
        if (block) {
            write_block(out, child, indent + 2, node->kind == NODE_MAPPING);
        } else {
            write_flow(out, child);
            bytes_printf(out, "\n");
        }
    }
}

void tree_write(const Tree *tree, Bytes *text) {
    write_block(text, tree->root, 0, true);
}
