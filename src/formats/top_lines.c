#include "formats/top_lines.h"

#include "base/files.h"
#include "formats/text.h"

#include <jansson.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_LINE = 1 << 20, MAX_MACRO_DEPTH = 16 };
static const char BLANKS[] = " \t\f\v";

typedef struct {
    Place place;
    bool holds, had_else;
} Condition;

typedef struct {
    Topology *topology;
    const TopOptions *options;
    TopLineVisitor *visit;
    void *context;
    json_t *macros; /* a hash table from names to text */
    Condition conditions[MAX_CONDITION_DEPTH];
    int condition_count, include_depth;
    size_t bytes_read;
    Bytes expanded;
    ARRAY_OF(char *) words;
} Preprocessor;

static bool read_text(Preprocessor *self, const char *path, Bytes *text, Error *err);

static bool is_active(const Preprocessor *self) {
    for (int k = 0; k < self->condition_count; k++)
        if (!self->conditions[k].holds) return false;
    return true;
}

static bool count_bytes(Preprocessor *self, size_t size, Place place, Error *err) {
    self->bytes_read += size;
    return self->bytes_read <= MAX_TOPOLOGY_BYTES ||
           fail_at(err, place, "the topology grows past the limit of %d MB", MAX_TOPOLOGY_BYTES >> 20);
}

/* The name ends at a blank or an equals sign, and the value follows. */
static bool define(Preprocessor *self, const char *text, Error *err) {
    size_t length = strcspn(text, "= \t");
    json_t *value = json_string_nocheck(text + length + (text[length] != '\0'));
    return json_object_setn_new_nocheck(self->macros, text, length, value) == 0 || memory_exhausted(err);
}

/* Appends the words of `text` to the expanded line, each followed by a blank. `*budget` bounds the work. */
static bool expand(Preprocessor *self, const char *text, int depth, size_t *budget) {
    while (*(text += strspn(text, BLANKS))) {
        size_t length = strcspn(text, BLANKS);
        if (length > *budget || depth > MAX_MACRO_DEPTH) return false;
        *budget -= length;
        const char *value = json_string_value(json_object_getn(self->macros, text, length));
        if (value && *value) {
            if (!expand(self, value, depth + 1, budget)) return false;
        } else {
            bytes_append(&self->expanded, text, length);
            bytes_append(&self->expanded, " ", 1);
        }
        text += length;
    }
    return true;
}

static bool visit_line(Preprocessor *self, const char *text, Place place, Error *err) {
    size_t budget = LONGEST_LINE;
    self->expanded.count = self->words.count = 0;
    if (!expand(self, text, 0, &budget))
        return fail_at(err, place, "the line is past the limit of 1 MB or of %d macros within macros",
                       MAX_MACRO_DEPTH);
    size_t used = LONGEST_LINE - budget, length = strlen(text);
    if (!bytes_ok(&self->expanded, err) || !count_bytes(self, used - MIN(used, length), place, err))
        return false;
    if (!self->expanded.count) return true;

    char *rest = nullptr;
    for (char *word = strtok_r(self->expanded.at, " ", &rest); word; word = strtok_r(nullptr, " ", &rest))
        if (!ARRAY_PUSH(self->words, word, err)) return false;
    return self->visit(self->context, &(TopLine){place, self->words.at, (int)self->words.count}, err);
}

static bool is_file(const Bytes *path) {
    struct stat status;
    return !path->failed && stat(path->at, &status) == 0 && S_ISREG(status.st_mode);
}

static bool is_in_folder(Bytes *path, const char *folder, size_t length, const char *name) {
    path->count = 0;
    bytes_printf(path, "%.*s/%s", (int)length, folder, name);
    return length > 0 && is_file(path);
}

static bool find_include(const Preprocessor *self, const char *name, const char *beside, Bytes *path) {
    text_path_beside(path, beside, name);
    if (is_file(path)) return true;
    for (const char *const *folder = self->options->include_path; folder && *folder; folder++)
        if (is_in_folder(path, *folder, strlen(*folder), name)) return true;
    for (const char *list = getenv("GMXLIB"); list && *list; list += strspn(list, ":")) {
        size_t length = strcspn(list, ":");
        if (is_in_folder(path, list, length, name)) return true;
        list += length;
    }
    return false;
}

static bool include(Preprocessor *self, char *argument, Place place, Error *err) {
    char *end = *argument == '"' || *argument == '<' ? strpbrk(argument + 1, "\">") : nullptr;
    if (!end) return fail_at(err, place, "#include needs a file's name in double quotes");
    *end = '\0';
    if (self->include_depth == MAX_INCLUDE_DEPTH)
        return fail_at(err, place, "includes nest past the limit of %d; does a file include itself?",
                       MAX_INCLUDE_DEPTH);
    if (self->topology->files.count > MAX_INCLUDES)
        return fail_at(err, place, "more includes than the limit of %d", MAX_INCLUDES);

    Bytes path = {}, text = {};
    self->include_depth++;
    bool ok = find_include(self, argument + 1, place.file, &path) ||
              fail_at(err, place,
                      "cannot find '%s' beside this file, in system.include_path or in GMXLIB; GROMACS keeps "
                      "its force fields in share/gromacs/top",
                      argument + 1);
    ok = ok && file_read(path.at, MAX_TOPOLOGY_BYTES, &text, err) && read_text(self, path.at, &text, err);
    self->include_depth--;
    bytes_free(&path);
    bytes_free(&text);
    return ok;
}

static bool open_condition(Preprocessor *self, bool holds, Place place, Error *err) {
    if (self->condition_count == MAX_CONDITION_DEPTH)
        return fail_at(err, place, "conditions nest past the limit of %d", MAX_CONDITION_DEPTH);
    self->conditions[self->condition_count++] = (Condition){.place = place, .holds = holds};
    return true;
}

static bool close_branch(Preprocessor *self, bool is_else, Place place, Error *err) {
    Condition *open = self->condition_count ? &self->conditions[self->condition_count - 1] : nullptr;
    if (!open || (is_else && open->had_else))
        return fail_at(err, place, "this #%s belongs to no #ifdef", is_else ? "else" : "endif");
    *open = (Condition){open->place, !open->holds, true};
    self->condition_count -= !is_else;
    return true;
}

static bool obey(Preprocessor *self, char *text, Place place, Error *err) {
    text += strspn(text, BLANKS);
    size_t length = strcspn(text, " \t\"<");
    char name[16] = "", *argument = text + length + strspn(text + length, BLANKS);
    memcpy(name, text, MIN(length, sizeof name - 1));
    size_t macro_length = strcspn(argument, BLANKS);

    if (!strcasecmp(name, "else") || !strcasecmp(name, "endif"))
        return close_branch(self, !strcasecmp(name, "else"), place, err);
    if (!strcasecmp(name, "ifdef") || !strcasecmp(name, "ifndef")) {
        if (!macro_length) return fail_at(err, place, "#%s needs a name", name);
        bool defined = json_object_getn(self->macros, argument, macro_length) != nullptr;
        return open_condition(self, defined == !strcasecmp(name, "ifdef"), place, err);
    }
    if (!is_active(self) && strcasecmp(name, "if") != 0 && strcasecmp(name, "elif") != 0) return true;
    if (!strcasecmp(name, "include")) return include(self, argument, place, err);
    if (!strcasecmp(name, "define")) return define(self, argument, err);
    if (!strcasecmp(name, "error")) return fail_at(err, place, "#error %s", argument);
    if (strcasecmp(name, "undef") != 0)
        return fail_at(err, place, "#%s is not supported; use #ifdef, #ifndef, #else and #endif", name);
    json_object_deln(self->macros, argument, macro_length);
    return true;
}

/* Joins continued lines in place, and then drops the comment, in GROMACS's order. */
static char *next_statement(char **rest, int *line_number) {
    char *line = text_next_line(rest);
    if (!line) return nullptr;
    ++*line_number;
    for (char *end = line + strlen(line); end > line && end[-1] == '\\';) {
        end[-1] = ' ';
        if ((*rest)[strspn(*rest, BLANKS)] == '#') break; /* a directive stands by itself */
        const char *more = text_next_line(rest);
        if (!more) break;
        ++*line_number;
        size_t length = strlen(more);
        memmove(end, more, length + 1);
        end += length;
    }
    *strchrnul(line, ';') = '\0';
    return line + strspn(line, BLANKS);
}

static bool read_text(Preprocessor *self, const char *path, Bytes *text, Error *err) {
    char *name = memory_copy_text(path, err);
    if (!name || !ARRAY_PUSH(self->topology->files, name, err)) {
        free(name);
        return false;
    }
    if (!text_clean(text, name, err) || !count_bytes(self, text->count, (Place){.file = name}, err))
        return false;

    char *rest = text->at;
    for (int lines_read = 0;;) {
        Place place = {.file = name, .line = lines_read + 1};
        char *line = next_statement(&rest, &lines_read);
        if (!line) return true;
        if (*line == '#' ? !obey(self, line + 1, place, err)
                         : *line && is_active(self) && !visit_line(self, line, place, err))
            return false;
    }
}

bool top_preprocess(Topology *topology, const char *path, Bytes *text, const TopOptions *options,
                    TopLineVisitor *visit, void *context, Error *err) {
    Preprocessor self = {topology, options, visit, context, .macros = json_object()};
    bool ok = true;
    for (const char *const *macro = options->defines; ok && macro && *macro; macro++)
        ok = define(&self, *macro + (strncmp(*macro, "-D", 2) ? 0 : 2), err);
    ok = ok && read_text(&self, path, text, err);
    if (ok && self.condition_count)
        ok = fail_at(err, self.conditions[self.condition_count - 1].place, "this condition has no #endif");
    json_decref(self.macros);
    bytes_free(&self.expanded);
    free(self.words.at);
    return ok;
}
