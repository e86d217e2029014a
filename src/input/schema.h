/* Checks a tree against the key table, and hands out its settings. */
#ifndef FROGLET_INPUT_SCHEMA_H
#define FROGLET_INPUT_SCHEMA_H

#include "input/keys.h"

/* Gives each node its key and number, and reports all that does not fit. A node that does not is `faulty`. */
void schema_check(Tree *tree);

/* The user's value, or nullptr. To ask for a setting marks it as used. */
Node *setting_given(Node *section, const char *name);

/* The user's value, or else the default, which joins the tree. A section's default is empty. */
Node *setting(Tree *tree, Node *section, const char *name);
double setting_number(Tree *tree, Node *section, const char *name);

/* The same with a default that depends on other settings. */
Node *setting_or(Tree *tree, Node *section, const char *name, const char *text);
Node *setting_or_number(Tree *tree, Node *section, const char *name, double number);

/* Reports a fault in a node's value, after the node's path, unless it has been reported already. False. */
#define fail_node(tree, node, ...) (schema_report(tree, node, __VA_ARGS__), error_result())
[[gnu::format(printf, 3, 4)]]
void schema_report(Tree *tree, Node *node, const char *format, ...);

/* Whether neither the node nor anything in it is faulty. nullptr is sound. */
bool node_is_sound(const Node *node);

/* Appends a line for each value that the user gave and nothing asked for. */
void schema_note_unused(const Node *node, Bytes *notices);

#endif
