#include "formats/text.h"

#include "base/memory.h"

#include <ctype.h>
#include <iconv.h>
#include <jansson.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static bool convert(Bytes *text, const char *encoding, const char *path, Error *err) {
    Bytes result = {.capacity = 3 * text->count + 1};
    if (!ALLOCATE(result.at, result.capacity, err)) return false;
    char *from = text->at, *to = result.at;
    size_t left = text->count, room = result.capacity - 1;
    iconv_t converter = iconv_open("UTF-8", encoding);
    bool opened = (intptr_t)converter != -1;
    bool ok = opened && iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    if (opened) iconv_close(converter);
    result.count = (size_t)(to - result.at);
    bytes_free(text);
    *text = result;
    return ok || fail_at(err, (Place){.file = path}, "is not text in a known encoding; save it as UTF-8");
}

bool text_clean(Bytes *text, const char *path, Error *err) {
    bytes_append(text, "", 0);
    if (!bytes_ok(text, err)) return false;
    bool wide = !strncmp(text->at, "\xFF\xFE", 2) || !strncmp(text->at, "\xFE\xFF", 2);
    if (wide && !convert(text, "UTF-16", path, err)) return false;
    if (strlen(text->at) != text->count)
        return fail_at(err, (Place){.file = path}, "is not a text file; unpack it, or save it as UTF-8");

    const char *from = text->at + (strncmp(text->at, "\xEF\xBB\xBF", 3) ? 0 : 3);
    if (from == text->at && !strchr(from, '\r')) return true;
    char *to = text->at;
    for (; *from; from++) {
        if (*from != '\r')
            *to++ = *from;
        else if (from[1] != '\n')
            *to++ = '\n';
    }
    *to = '\0';
    text->count = (size_t)(to - text->at);
    return true;
}

bool text_make_utf8(Bytes *text, const char *path, Error *err) {
    json_t *valid = json_stringn(text->at, text->count);
    bool is_utf8 = valid != nullptr;
    json_decref(valid);
    return is_utf8 || convert(text, "WINDOWS-1252", path, err);
}

char *text_next_line(char **rest) {
    char *line = *rest;
    if (!*line) return nullptr;
    char *end = strchrnul(line, '\n');
    *rest = *end ? end + 1 : end;
    while (end > line && (end[-1] == ' ' || end[-1] == '\t')) end--;
    *end = '\0';
    return line;
}

locale_t text_begin_plain_locale() {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : plain;
}

void text_end_plain_locale(locale_t callers) {
    if (callers) freelocale(uselocale(callers));
}

const char *text_scan_number(const char *text, double *number) {
    char *end = nullptr;
    *number = strtod(text, &end);
    bool decimal = end > text && strspn(text, "+-.0123456789eE") >= (size_t)(end - text);
    return decimal && isfinite(*number) ? end : nullptr;
}

bool text_to_number(const char *word, double *number) {
    const char *end = text_scan_number(word, number);
    return end && !*end;
}

bool text_to_integer(const char *word, int *integer) {
    char *end = nullptr;
    long value = strtol(word, &end, 10);
    *integer = (int)MAX(-INT_MAX, MIN(value, INT_MAX));
    return end > word && !*end;
}

char *text_put_number(char *end, double number, int decimals) {
    static const double SCALES[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
    long long digits = llround(fmin(fabs(number) * SCALES[decimals], 9e18));
    bool negative = number < 0 && digits > 0;
    for (int place = 0; digits > 0 || place <= decimals; place++, digits /= 10) {
        if (place == decimals && place > 0) *--end = '.';
        *--end = (char)('0' + digits % 10);
    }
    if (negative) *--end = '-';
    return end;
}

void text_path_beside(Bytes *result, const char *beside, const char *path) {
    const char *slash = strrchr(beside, '/');
    if (slash && path[0] != '/') bytes_append(result, beside, (size_t)(slash + 1 - beside));
    bytes_append(result, path, strlen(path));
}

enum { LONGEST_HINT = 64 };

/* Levenshtein's distance, blind to letter case. */
static int edit_distance(const char *a, const char *b) {
    int row[LONGEST_HINT + 1], length = (int)strlen(b);
    for (int j = 0; j <= LONGEST_HINT; j++) row[j] = j;
    for (; *a; a++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            int replace = diagonal + (tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replace, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

void hint_offer(Hint *hint, const char *candidate) {
    int length = (int)strnlen(hint->word, LONGEST_HINT);
    if (length == LONGEST_HINT || strlen(candidate) > LONGEST_HINT) return;
    int distance = edit_distance(hint->word, candidate);
    bool close = distance <= 1 + length / 4 || (length >= 3 && strcasestr(candidate, hint->word));
    if (!close || (hint->text[0] && distance >= hint->distance)) return;
    hint->distance = distance;
    snprintf(hint->text, sizeof hint->text, "; did you mean '%s'?", candidate);
}
