/* The force field of a .top file: atom types, and the tables in which bonded parameters are looked up. */
#include "formats/text.h"
#include "formats/top_reader.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { UNKNOWN_NAME = -2 };
constexpr double LARGEST_PARAMETER = 1e15;

int top_family_size(Family family) {
    return family == FAMILY_DIHEDRAL ? 4 : family == FAMILY_ANGLE ? 3 : 2;
}

static int find_name(const json_t *table, const char *name) {
    const json_t *entry = json_object_get(table, name);
    return entry ? (int)json_integer_value(entry) : UNKNOWN_NAME;
}

/* Numbers names in the order in which they first appear. */
static bool number_name(json_t *table, const char *name, int *number, Error *err) {
    *number = find_name(table, name);
    if (*number != UNKNOWN_NAME) return true;
    *number = (int)json_object_size(table);
    return json_object_set_new_nocheck(table, name, json_integer(*number)) == 0 || memory_exhausted(err);
}

bool top_find_type(const TopReader *reader, const TopLine *line, int word, int *type, Error *err) {
    *type = find_name(reader->type_indices, line->words[word]);
    if (*type != UNKNOWN_NAME) return true;
    Hint hint = {.word = line->words[word]};
    FOR_EACH (const ParticleType, known, reader->topology->types) hint_offer(&hint, known->label.name);
    return fail_at(err, line->place, "'%.60s' is not in [ atomtypes ]%s", hint.word, hint.text);
}

bool top_read_number(const TopLine *line, int word, double *number, Error *err) {
    const char *text = line->words[word];
    if (text_to_number(text, number) && fabs(*number) <= LARGEST_PARAMETER) return true;
    return fail_at(err, line->place, "'%.60s' is %s", text,
                   strchr(text, ',')                 ? "not a number; write a decimal point, not a comma"
                   : isalpha((unsigned char)text[0]) ? "neither a number nor a macro with a value"
                                                     : "not a number of size up to 1e15");
}

bool top_read_parameters(const TopLine *line, int word, Parameters *parameters, Error *err) {
    parameters->place = line->place;
    parameters->function = 1;
    if (word < line->count && !text_to_integer(line->words[word], &parameters->function))
        return fail_at(err, line->place, "expected the function's number, not '%.60s'", line->words[word]);
    parameters->count = MAX(0, line->count - word - 1);
    if (parameters->count > MOST_PARAMETERS) return fail_at(err, line->place, "too many parameters");
    for (int k = 0; k < parameters->count; k++)
        if (!top_read_number(line, word + 1 + k, &parameters->values[k], err)) return false;
    return true;
}

bool top_read_defaults(TopReader *reader, const TopLine *line, Error *err) {
    int function = 0, rule = 0;
    if (reader->topology->combination)
        return fail_at(err, line->place, "a second [ defaults ]; include just one force field");
    reader->topology->combination = COMBINE_C6_C12;
    if (line->count < 2 || !text_to_integer(line->words[1], &rule) || rule < 1 || rule > 3)
        return fail_at(err, line->place,
                       "expected the non-bonded function and a combination rule, 1, 2 or 3");
    reader->topology->combination = (Combination)rule;
    if (strcasecmp(line->words[0], "LJ") != 0 &&
        !(text_to_integer(line->words[0], &function) && function == 1))
        return fail_at(err, line->place, "non-bonded function %.20s is not supported, only 1 (Lennard-Jones)",
                       line->words[0]);
    if (line->count > 2 && !strchr("yYnN", line->words[2][0]))
        return fail_at(err, line->place, "gen-pairs must be yes or no");
    reader->generate_pairs = line->count > 2 && strchr("yY", line->words[2][0]);
    double power = 12;
    return (line->count < 4 || top_read_number(line, 3, &reader->fudge_lj, err)) &&
           (line->count < 5 || top_read_number(line, 4, &reader->fudge_qq, err)) &&
           (line->count < 6 || top_read_number(line, 5, &power, err)) &&
           (power == 12 || fail_at(err, line->place, "a repulsion power other than 12 is not supported"));
}

/* name [bonded name] [atomic number] mass charge particle sigma epsilon; the particle's letter shows which */
bool top_read_atom_type(TopReader *reader, const TopLine *line, Error *err) {
    char **words = line->words;
    int letter = 5;
    while (letter >= 3 &&
           !(letter + 2 < line->count && isalpha((unsigned char)words[letter][0]) && !words[letter][1]))
        letter--;
    if (letter < 3)
        return fail_at(err, line->place,
                       "expected a name, mass, charge, particle type (A) and two LJ parameters");

    ParticleType type = {.is_atom = strchr("aA", words[letter][0]) != nullptr};
    snprintf(type.label.name, sizeof type.label.name, "%s", words[0]);
    int element = 0, index = 0;
    bool has_element = letter > 3 && text_to_integer(words[letter - 3], &element);
    type.label.atomic_number = has_element && element > 0 && element <= 118 ? element : 0;
    const char *bonded_name = words[letter == 5 || (letter == 4 && !has_element)];
    if (!top_read_number(line, letter - 2, &type.mass, err) ||
        !top_read_number(line, letter - 1, &type.charge, err) ||
        !top_read_number(line, letter + 1, &type.sigma, err) ||
        !top_read_number(line, letter + 2, &type.epsilon, err))
        return false;
    Topology *topology = reader->topology;
    if (type.epsilon < 0 || (type.sigma < 0 && topology->combination == COMBINE_C6_C12))
        return fail_at(err, line->place, "a negative Lennard-Jones parameter cannot be combined with others");
    if (topology->types.count == MAX_PARAMETER_LINES)
        return fail_at(err, line->place, "more atom types than the limit of %d", MAX_PARAMETER_LINES);

    if (!ARRAY_RESERVE(topology->types, topology->types.count + 1, err) ||
        !number_name(reader->bonded_names, bonded_name, &type.bonded_name, err) ||
        !number_name(reader->type_indices, words[0], &index, err))
        return false;
    topology->types.at[index] = type;
    topology->types.count = json_object_size(reader->type_indices);
    return true;
}

bool top_read_pair_override(TopReader *reader, const TopLine *line, Error *err) {
    Parameters given = {};
    PairOverride pair = {};
    if (!top_read_parameters(line, 2, &given, err)) return false;
    if (given.function != 1 || given.count != 2)
        return fail_at(err, line->place,
                       "expected two atom types, function 1 and two Lennard-Jones parameters");
    pair.lj = topology_convert_lj(reader->topology, given.values[0], given.values[1]);
    return top_find_type(reader, line, 0, &pair.types[0], err) &&
           top_find_type(reader, line, 1, &pair.types[1], err) &&
           ARRAY_PUSH(reader->topology->overrides, pair, err);
}

/* A dihedral type may name two atoms: the outer ones of a harmonic improper, and otherwise the inner ones. */
bool top_read_parameter_line(TopReader *reader, const TopLine *line, Error *err) {
    bool dihedral = reader->family == FAMILY_DIHEDRAL;
    bool two_names =
        dihedral && line->count > 2 && isdigit((unsigned char)line->words[2][0]) && !line->words[2][1];
    int size = two_names ? 2 : top_family_size(reader->family);
    Parameters entry = {.names = {WILDCARD, WILDCARD, WILDCARD, WILDCARD}};
    if (line->count <= size)
        return fail_at(err, line->place, "expected %d types, a function and parameters", size);
    if (!top_read_parameters(line, size, &entry, err)) return false;

    for (int k = 0; k < size; k++) {
        int *name = &entry.names[!two_names ? k : entry.function == 2 ? 3 * k : k + 1];
        if (reader->family == FAMILY_PAIR) {
            if (!top_find_type(reader, line, k, name, err)) return false;
        } else if (!dihedral || strcmp(line->words[k], "X") != 0) {
            if (!number_name(reader->bonded_names, line->words[k], name, err)) return false;
        }
    }
    if (reader->tables[reader->family].count == MAX_PARAMETER_LINES)
        return fail_at(err, line->place, "more lines of this kind than the limit of %d", MAX_PARAMETER_LINES);
    return ARRAY_PUSH(reader->tables[reader->family], entry, err);
}

/* How many names of the entry are the wanted ones, in either direction; -1 if it does not apply. */
static int match(const Parameters *entry, const Parameters *wanted, Family family) {
    bool periodic = family == FAMILY_DIHEDRAL && (entry->function == 1 || entry->function == 9) &&
                    (wanted->function == 1 || wanted->function == 9);
    if (entry->function != wanted->function && !periodic) return -1;
    int size = top_family_size(family);
    for (int backwards = 0; backwards < 2; backwards++) {
        int k = 0, exact = 0;
        for (; k < size && (entry->names[k] == WILDCARD ||
                            entry->names[k] == wanted->names[backwards ? size - 1 - k : k]);
             k++)
            exact += entry->names[k] != WILDCARD;
        if (k == size) return exact;
    }
    return -1;
}

static bool repeats(const Parameters *entry, const Parameters *first, int count) {
    for (const Parameters *earlier = first; earlier < first + count; earlier++) {
        int k = 0;
        while (k < MOST_PARAMETERS && earlier->values[k] == entry->values[k]) k++;
        if (k == MOST_PARAMETERS) return true;
    }
    return false;
}

/* The first of the entries with fewest wildcards wins. A later line for the very same names replaces it, but
 * the lines of dihedral function 9 that follow it directly add to it. */
bool top_look_up(const TopReader *reader, const Parameters *wanted, const Parameters **first, int *count,
                 Error *err) {
    Family family = reader->family;
    const Parameters *clash = nullptr;
    int best = -1;
    *count = 0;
    FOR_EACH (const Parameters, entry, reader->tables[family]) {
        int exact = match(entry, wanted, family);
        if (exact < 0 || exact < best || (exact == best && match(entry, *first, family) < 0)) continue;
        if (exact > best || family != FAMILY_DIHEDRAL || entry->function != 9) {
            *first = entry;
            *count = 1;
            best = exact;
            clash = nullptr;
        } else if (!repeats(entry, *first, *count)) {
            if (entry != *first + *count) clash = entry;
            *count += !clash;
        }
    }
    return !clash ||
           fail_at(err, clash->place, "other parameters for these types stand at %s:%d; keep one set",
                   (*first)->place.file, (*first)->place.line);
}
