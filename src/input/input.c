/* Loading an input, from top to bottom. */
#include "input/input.h"

#include "base/files.h"
#include "build/velocities.h"
#include "formats/text.h"
#include "input/resolve.h"

#include <string.h>

/* Text copied from a web page has spaces that do not break, which to YAML are letters. */
static void make_spaces_plain(Bytes *text) {
    char *to = text->at;
    for (const char *from = text->at; *from; from++) {
        bool unbreakable = from[0] == '\xC2' && from[1] == '\xA0';
        from += unbreakable;
        *to++ = unbreakable ? ' ' : *from;
    }
    text->count = (size_t)(to - text->at);
}

static void resolve_title(Tree *tree, Input *input) {
    const char *slash = strrchr(tree->path, '/');
    Bytes name = {};
    bytes_printf(&name, "%s", slash ? slash + 1 : tree->path);
    if (bytes_ok(&name, tree->err) && text_make_utf8(&name, tree->path, tree->err))
        input->title = memory_copy_text(setting_or(tree, tree->root, "title", name.at)->text, tree->err);
    bytes_free(&name);
}

static void resolve_velocities(Tree *tree, Node *section, Input *input) {
    const Node *given = setting_given(section, "temperature");
    bool from_file = !given && !velocities_are_zero(&input->state);
    const Stage *thermostat = nullptr;
    FOR_EACH (const Stage, stage, input->stages)
        if (!given && !from_file && !thermostat && stage->dynamics.thermostat) thermostat = stage;
    input->velocity_stage = thermostat ? (int)(thermostat - input->stages.at) : -1;

    if (!given && !thermostat) {
        input->velocity_source = from_file ? VELOCITIES_FROM_FILE : VELOCITIES_AT_REST;
        bytes_printf(&input->notices,
                     from_file ? "velocities come from the coordinate file\n" : "the atoms start at rest\n");
        return;
    }
    input->velocity_source = VELOCITIES_DRAWN;
    input->velocity_temperature = given ? given->number : thermostat->dynamics.temperature_from;
    velocities_draw(&input->system, &input->state, input->velocity_temperature, input->seed, tree->err);
    bytes_printf(&input->notices, "velocities are drawn at %s%g%s%s%s\n", tree->reduced ? "T = " : "",
                 input->velocity_temperature, tree->reduced ? "" : " K",
                 given ? "" : ", the temperature of stage ", given ? "" : thermostat->name);
}

static void make_paths_absolute(Tree *tree, Node *node) {
    char *path =
        node->kind == NODE_SCALAR && node->key->type == TYPE_PATH ? realpath(node->text, nullptr) : nullptr;
    if (path) node->text = tree_keep(tree, path, strlen(path), node->place);
    free(path);
    FOR_CHILDREN (child, node) make_paths_absolute(tree, child);
}

static void resolve(Tree *tree, Input *input) {
    int errors_before = tree->err->count;
    schema_check(tree);
    if (tree->root->kind != NODE_MAPPING || tree->broken) return;
    resolve_title(tree, input);
    bool has_system = !setting(tree, tree->root, "units")->faulty && resolve_system(tree, input);
    Node *velocities = setting(tree, tree->root, "velocities");
    if (node_is_sound(velocities)) input->seed = (uint64_t)setting_number(tree, velocities, "seed");
    resolve_method(tree, input, has_system);
    resolve_stages(tree, input);
    if (tree->err->count > errors_before) return;

    resolve_velocities(tree, velocities, input);
    schema_note_unused(tree->root, &input->notices);
    make_paths_absolute(tree, tree->root);
    tree_write(tree, &input->resolved);
    if (bytes_ok(&input->notices, tree->err)) bytes_ok(&input->resolved, tree->err);
}

bool input_parse(Input *input, const char *path, const char *text, size_t size, const char *const *overrides,
                 int override_count, Error *err) {
    *input = (Input){};
    int errors_before = err->count;
    if (size > MAX_INPUT_BYTES)
        return fail_at(err, (Place){.file = path}, "is larger than the limit of %d MB",
                       MAX_INPUT_BYTES >> 20);

    locale_t callers = text_begin_plain_locale();
    Tree tree = {.path = path, .err = err};
    Bytes clean = {};
    bytes_append(&clean, text, size);
    if (text_clean(&clean, path, err) && text_make_utf8(&clean, path, err)) {
        make_spaces_plain(&clean);
        tree.root = tree_read(&tree, path, true, clean.at, clean.count);
        for (int k = 0; k < override_count && !tree.broken; k++) tree_override(&tree, overrides[k]);
        if (!tree.broken) resolve(&tree, input);
    }
    bytes_free(&clean);
    tree_free(&tree);
    text_end_plain_locale(callers);
    return err->count == errors_before;
}

bool input_load(Input *input, const char *path, const char *const *overrides, int override_count,
                Error *err) {
    *input = (Input){};
    Bytes text = {};
    bool ok = file_read(path, MAX_INPUT_BYTES, &text, err) &&
              input_parse(input, path, text.at, text.count, overrides, override_count, err);
    bytes_free(&text);
    return ok;
}

void input_free(Input *input) {
    free(input->title);
    system_free(&input->system);
    state_free(&input->state);
    free(input->recipe.at);
    free(input->stages.at);
    bytes_free(&input->notices);
    bytes_free(&input->resolved);
    *input = (Input){};
}

int input_first_affected_stage(const Input *input, const char *override) {
    if (strncasecmp(override, "run.", 4) != 0) return 0;
    int first = -1;
    for (int k = 0; k < (int)input->stages.count; k++) {
        const Stage *stage = &input->stages.at[k];
        const char *key = override_for_stage(override + 4, stage->name, stage->minimize);
        if (key && k <= input->velocity_stage && !strncasecmp(key, "temperature", strlen("temperature")))
            return 0;
        if (key && first < 0) first = k;
    }
    return MAX(first, 0);
}
