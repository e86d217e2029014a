#include "formats/csv.h"

#include <stdlib.h>
#include <string.h>

static bool looks_like_formula(const char *text) {
    char *end;
    (void)strtod(text, &end);
    return *end && strchr("=+-@\t\r", *text);
}

void csv_field(Bytes *csv, const char *text) {
    const char *quote = strpbrk(text, ",\"\r\n") ? "\"" : "";
    bytes_printf(csv, "%s%s", quote, looks_like_formula(text) ? "'" : "");
    for (; *text; text++) bytes_append(csv, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    bytes_printf(csv, "%s", quote);
}
