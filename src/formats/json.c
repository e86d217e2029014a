#include "formats/json.h"

#include <math.h>
#include <string.h>

json_t *json_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_text(const char *text) {
    json_t *string = json_string(text);
    char *plain = string ? nullptr : strdup(text);
    if (!plain) return string;
    for (char *c = plain; *c; c++)
        if (*c & 0x80) *c = '?';
    string = json_string(plain);
    free(plain);
    return string;
}

static int append_piece(const char *piece, size_t size, void *text) {
    bytes_append(text, piece, size);
    return 0;
}

void json_append(Bytes *text, json_t *document) {
    if (json_dump_callback(document, append_piece, text, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) != 0)
        text->failed = true;
    bytes_printf(text, "\n");
    json_decref(document);
}

void json_append_lines(Bytes *text, const char *prefix, json_t *object) {
    const char *key = nullptr;
    json_t *value = nullptr;
    json_object_foreach(object, key, value) {
        if (json_is_object(value)) {
            char longer[128];
            snprintf(longer, sizeof longer, "%s%s.", prefix, key);
            json_append_lines(text, longer, value);
        } else if (!json_is_null(value)) {
            bytes_printf(text, "%s%s: ", prefix, key);
            json_dump_callback(value, append_piece, text, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
            bytes_printf(text, "\n");
        }
    }
}

json_t *json_with_member(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0) return object;
    json_decref(object);
    return nullptr;
}

json_t *json_with_item(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0) return array;
    json_decref(array);
    return nullptr;
}
