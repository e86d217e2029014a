/* `help KEY` and the manual's reference page, both from the key table. */
#include "build/builtin.h"
#include "formats/text.h"
#include "input/input.h"
#include "input/keys.h"

#include <string.h>

enum { HELP_WIDTH = 78 };

static const char INTRODUCTION[] =
    "A bare number is in nm, ps, K, bar, kJ/mol, u, e, kg/m3 or degrees. A unit may follow it, with or without a "
    "space. Paths are relative to the input file. `--set lj.cutoff=1.2` changes a key, and the value `null` "
    "removes it. `--set run.dt=5fs` changes every stage that takes the key, and `--set run.NAME.dt=5fs` one stage.";

static void describe_value(const Key *key, Bytes *text) {
    static const char *const TYPES[] = {
        "section",       "number", "whole number", "steps, or a time with its unit",
        "true or false", "",       "text",         "path"};
    bytes_printf(text, "%s", key->type == TYPE_CHOICE ? key->choices : TYPES[key->type]);
    locale_t callers = text_begin_plain_locale();
    if ((key->type == TYPE_NUMBER || key->type == TYPE_INTEGER) && key->high < 1e30)
        bytes_printf(text, " from %.10g to %.10g", key->low, key->high);
    text_end_plain_locale(callers);
    if (key->type == TYPE_NUMBER && key->dimension != UNITLESS) {
        bytes_printf(text,
                     key->high < 1e30 ? " %s (units: " : " in %s (units: ", unit_base(key->dimension, false));
        unit_list(key->dimension, text);
        bytes_printf(text, ")");
    }
    if (key->shape == SHAPE_NAMED)
        bytes_printf(text, "; one for each name");
    else if (key->shape != SHAPE_ONE)
        bytes_printf(text, key->fewest > 1 ? "; a list of %d" : "; one, or a list", key->fewest);
}

static void describe_default(const Key *key, Bytes *text) {
    bytes_printf(text, "%s",
                 key->required    ? "required"
                 : key->preset    ? key->preset
                 : key->otherwise ? key->otherwise
                                  : "");
    if (key->reduced) bytes_printf(text, " (%s in reduced units)", key->reduced);
    if (key->rival) bytes_printf(text, "give this or %s", key->rival);
}

static void append_wrapped(Bytes *text, const char *words, int indent) {
    for (size_t column = 0; *words; words += strspn(words, " ")) {
        size_t length = strcspn(words, " ");
        if (column && column + 1 + length > HELP_WIDTH) {
            bytes_printf(text, "\n");
            column = 0;
        }
        int gap = column ? 1 : indent;
        bytes_printf(text, "%*s%.*s", gap, "", (int)length, words);
        column += (size_t)gap + length;
        words += length;
    }
    bytes_printf(text, "\n");
}

static void append_fact(Bytes *text, const char *label, void describe(const Key *, Bytes *), const Key *key) {
    Bytes line = {};
    bytes_printf(&line, "%s: ", label);
    size_t start = line.count;
    describe(key, &line);
    if (line.count > start) append_wrapped(text, line.at, 4);
    text->failed |= line.failed;
    bytes_free(&line);
}

static void explain(const Key *key, Bytes *text) {
    bytes_printf(text, "%s%s\n", text->count ? "\n" : "", key->path);
    append_wrapped(text, key->help, 4);
    if (key->type != TYPE_SECTION) {
        append_fact(text, "Value", describe_value, key);
        append_fact(text, "Default", describe_default, key);
    }
    FOR_KEYS (inner)
        if (key_is_in(inner, key)) explain(inner, text);
}

static void list_keys(Bytes *text) {
    append_wrapped(text, INTRODUCTION, 0);
    bytes_printf(text, "\n");
    FOR_KEYS (key) {
        if (!key_is_in(key, nullptr) && key->type != TYPE_SECTION) continue;
        Bytes names = {};
        FOR_KEYS (inner)
            if (key_is_in(inner, key)) bytes_printf(&names, "%s%s", names.count ? ", " : "", key_name(inner));
        bytes_printf(text, "%s\n", key->path);
        if (names.count) append_wrapped(text, names.at, 4);
        bytes_free(&names);
    }
    bytes_printf(text, "\n`froglet help KEY` explains a key or a section.\n");
}

static bool offers_choice(const Key *key, const char *word) {
    const char *choice = nullptr;
    for (int index = 0, length; key->choices && (length = key_choice(key, index, &choice)) > 0; index++)
        if ((int)strlen(word) == length && !strncasecmp(choice, word, (size_t)length)) return true;
    return false;
}

/* The ways in which a word may mean a key, the most exact first. */
enum { BY_PATH, BY_NAME, BY_STAGE, BY_CHOICE, WAYS };

static bool means(const char *word, const Key *key, int way) {
    if (way == BY_CHOICE) return offers_choice(key, word);
    if (way != BY_STAGE) return !strcasecmp(word, way == BY_PATH ? key->path : key_name(key));
    size_t start = strlen("run.");
    const char *after_stage = strncasecmp(word, "run.", start) ? nullptr : strchr(word + start, '.');
    return after_stage && !strncmp(key->path, "run.", start) &&
           !strcasecmp(after_stage + 1, key->path + start);
}

bool input_help(const char *key, Bytes *text, Error *err) {
    if (!key) {
        list_keys(text);
        return bytes_ok(text, err);
    }
    size_t start = text->count;
    for (int way = 0; way < WAYS && text->count == start; way++)
        FOR_KEYS (known)
            if (means(key, known, way)) explain(known, text);
    Hint hint = {.word = key};
    FOR_KEYS (known) {
        hint_offer(&hint, known->path);
        hint_offer(&hint, key_name(known));
    }
    return bytes_ok(text, err) &&
           (text->count > start || fail_with(err, STATUS_INPUT, "there is no key '%.100s'%s", key,
                                             hint.text[0] ? hint.text : "; `froglet help` lists them"));
}

static void append_row(const Key *key, Bytes *text) {
    bytes_printf(text, "| `%s` | %s | ", key->path, key->help);
    describe_value(key, text);
    bytes_printf(text, " | ");
    describe_default(key, text);
    bytes_printf(text, " |\n");
}

static void append_builtins(Bytes *text) {
    bytes_printf(
        text,
        "\n## Built-in molecules\n\n"
        "Water is rigid. The ions are those of Smith and Dang, J. Chem. Phys. 100, 3757 (1994). The atom\n"
        "types may be named in `pairs` and `molecule_types`.\n\n"
        "| molecule | atom type | mass (u) | charge (e) | sigma (nm) | epsilon (kJ/mol) |\n"
        "|---|---|---|---|---|---|\n");
    locale_t callers = text_begin_plain_locale();
    for (const Builtin *builtin = BUILTINS; builtin < BUILTINS + BUILTIN_COUNT; builtin++)
        for (int k = 0; k < (builtin->oh > 0 ? 2 : 1); k++) {
            const ParticleType *type = k ? &builtin->hydrogen : &builtin->atom;
            bytes_printf(text, "| `%s` | `%s` | %.8g | %g | %g | %g |\n", builtin->name, type->label.name,
                         type->mass, type->charge, type->sigma, type->epsilon);
        }
    text_end_plain_locale(callers);
}

void input_manual(Bytes *text) {
    static const char HEAD[] = "| key | meaning | value | default |\n|---|---|---|---|\n";
    bytes_printf(
        text,
        "<!-- Made from src/input/keys.c by `make update-input-manual`. -->\n# The input file\n\n"
        "An input is one YAML (or JSON) file; `inputs/` has examples. `froglet help KEY` prints an entry of\n"
        "this page, and `froglet check INPUT` prints every setting as resolved.\n\n");
    append_wrapped(text, INTRODUCTION, 0);
    bytes_printf(text, "\n%s", HEAD);
    FOR_KEYS (key) {
        if (key->type != TYPE_SECTION || !key_is_in(key, nullptr)) {
            append_row(key, text);
            continue;
        }
        bytes_printf(text, "\n## %s\n\n", key->path);
        append_wrapped(text, key->help, 0);
        bytes_printf(text, "\n%s", HEAD);
    }
    append_builtins(text);
}
