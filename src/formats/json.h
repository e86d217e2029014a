/* What our JSON needs beside jansson. */
#ifndef FROGLET_FORMATS_JSON_H
#define FROGLET_FORMATS_JSON_H

#include "base/bytes.h"

#include <jansson.h>

/* Both take over their arguments, and give nullptr once anything has run out of memory. */
json_t *json_with_member(json_t *object, const char *key, json_t *value);
json_t *json_with_item(json_t *array, json_t *item);

/* Appends the document, indented, and releases it. nullptr counts as memory running out. */
void json_append(Bytes *text, json_t *document);

/* Appends one "key: value" line for each member of an object, naming nested ones as "outer.inner". */
void json_append_lines(Bytes *text, const char *prefix, json_t *object);

/* Unlike json_string(), accepts text that is not UTF-8, such as a file's name: '?' takes each high byte's
 * place. */
json_t *json_text(const char *text);

/* Unlike json_real(), gives null for a value that is not finite. */
json_t *json_number(double value);

#endif
