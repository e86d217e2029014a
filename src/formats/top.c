/* The sections of a .top file, and which function reads each. */
#include "formats/text.h"
#include "formats/top_reader.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MOST_ERRORS = 25, MOST_FAULT_BYTES = 2000 };

struct TopSection {
    const char *name;
    TopLineReader *read; /* nullptr: not supported */
    bool in_molecule;
    Family family;
};

static bool skip_line(TopReader *, const TopLine *, Error *) {
    return true;
}

static bool read_molecule_type(TopReader *reader, const TopLine *line, Error *err) {
    Topology *topology = reader->topology;
    MoleculeType molecule = {.place = line->place};
    if (topology->molecules.count == MAX_MOLECULE_TYPES)
        return fail_at(err, line->place, "more molecule types than the limit of %d", MAX_MOLECULE_TYPES);
    snprintf(molecule.name, sizeof molecule.name, "%s", line->words[0]);
    bool ok = (line->count == 2 && text_to_integer(line->words[1], &molecule.excluded_bonds) &&
               molecule.excluded_bonds >= 0 && molecule.excluded_bonds <= MAX_EXCLUDED_BONDS) ||
              fail_at(err, line->place, "expected a name, and nrexcl from 0 to %d", MAX_EXCLUDED_BONDS);
    FOR_EACH (const MoleculeType, other, topology->molecules)
        if (ok && !strcmp(other->name, molecule.name))
            ok = fail_at(err, line->place, "%s is already defined at %s:%d", other->name, other->place.file,
                         other->place.line);
    return ARRAY_PUSH(reader->faults, (Bytes){}, err) && ARRAY_PUSH(topology->molecules, molecule, err) && ok;
}

/* A name in other letter case serves if it fits just one molecule type. */
static bool find_molecule_type(const Topology *topology, const TopLine *line, int *type, Error *err) {
    Hint hint = {.word = line->words[0]};
    int near = 0;
    FOR_EACH (const MoleculeType, molecule, topology->molecules) {
        if (strncasecmp(molecule->name, hint.word, sizeof molecule->name - 1) != 0) continue;
        *type = (int)(molecule - topology->molecules.at);
        if (!strcmp(molecule->name, hint.word)) return true;
        near++;
    }
    if (near == 1) return true;
    FOR_EACH (const MoleculeType, molecule, topology->molecules) hint_offer(&hint, molecule->name);
    return fail_at(err, line->place, "no [ moleculetype ] is named '%.60s'%s", hint.word, hint.text);
}

static bool read_block(TopReader *reader, const TopLine *line, Error *err) {
    MoleculeBlock block = {};
    if (line->count != 2 || !text_to_integer(line->words[1], &block.count) || block.count < 0)
        return fail_at(err, line->place, "expected a molecule's name and how many there are");
    if (block.count > MAX_ATOMS)
        return fail_at(err, line->place, "more atoms than the limit of %d", MAX_ATOMS);
    if (!find_molecule_type(reader->topology, line, &block.type, err)) return false;
    if (!block.count) return true;
    if (!reader->topology->molecules.at[block.type].atoms.count)
        return fail_at(err, line->place, "%s has no [ atoms ]", line->words[0]);
    return ARRAY_PUSH(reader->topology->blocks, block, err);
}

static const TopSection SECTIONS[] = {
    {"defaults", .read = top_read_defaults},
    {"atomtypes", .read = top_read_atom_type},
    {"nonbond_params", .read = top_read_pair_override},
    {"bondtypes", top_read_parameter_line, false, FAMILY_BOND},
    {"constrainttypes", top_read_parameter_line, false, FAMILY_CONSTRAINT},
    {"pairtypes", top_read_parameter_line, false, FAMILY_PAIR},
    {"angletypes", top_read_parameter_line, false, FAMILY_ANGLE},
    {"dihedraltypes", top_read_parameter_line, false, FAMILY_DIHEDRAL},
    {"cmaptypes", .read = skip_line},
    {"implicit_genborn_params", .read = skip_line},
    {"implicit_surface_params", .read = skip_line},
    {"moleculetype", .read = read_molecule_type},
    {"atoms", top_read_atom, .in_molecule = true},
    {"bonds", top_read_interaction, true, FAMILY_BOND},
    {"constraints", top_read_interaction, true, FAMILY_CONSTRAINT},
    {"pairs", top_read_interaction, true, FAMILY_PAIR},
    {"angles", top_read_interaction, true, FAMILY_ANGLE},
    {"dihedrals", top_read_interaction, true, FAMILY_DIHEDRAL},
    {"settles", top_read_settle, .in_molecule = true},
    {"exclusions", top_read_exclusion, .in_molecule = true},
    {"system", .read = skip_line},
    {"molecules", .read = read_block},
    {"intermolecular_interactions", .read = nullptr},
#define UNSUPPORTED(name) {name, .in_molecule = true}
    UNSUPPORTED("cmap"),
    UNSUPPORTED("pairs_nb"),
    UNSUPPORTED("virtual_sites1"),
    UNSUPPORTED("virtual_sites2"),
    UNSUPPORTED("virtual_sites3"),
    UNSUPPORTED("virtual_sites4"),
    UNSUPPORTED("virtual_sitesn"),
    UNSUPPORTED("dummies1"),
    UNSUPPORTED("dummies2"),
    UNSUPPORTED("dummies3"),
    UNSUPPORTED("dummies4"),
    UNSUPPORTED("dummiesn"),
    UNSUPPORTED("position_restraints"),
    UNSUPPORTED("distance_restraints"),
    UNSUPPORTED("dihedral_restraints"),
    UNSUPPORTED("orientation_restraints"),
    UNSUPPORTED("angle_restraints"),
    UNSUPPORTED("angle_restraints_z"),
    UNSUPPORTED("polarization"),
    UNSUPPORTED("thole_polarization"),
    UNSUPPORTED("water_polarization"),
};
static const TopSection PASSED_OVER = {"", .read = skip_line};

/* Letter case, hyphens and underscores do not count. */
static bool is_named(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "-_");
        b += strspn(b, "-_");
        if (tolower((unsigned char)*a) != (unsigned char)*b) return false;
        if (!*a) return true;
    }
}

static bool open_section(TopReader *reader, const TopLine *line, Error *err) {
    char text[64] = "";
    for (int k = 0; k < line->count; k++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s", line->words[k]);
    char *end = strchr(text, ']');
    if (!end || end[1])
        return fail_at(err, line->place, "expected a section's name in brackets, alone on its line");
    *end = '\0';

    Hint hint = {.word = text + 1};
    const TopSection *section = SECTIONS;
    for (; section < SECTIONS + COUNT_OF(SECTIONS) && !is_named(hint.word, section->name); section++)
        hint_offer(&hint, section->name);
    if (section == SECTIONS + COUNT_OF(SECTIONS))
        return fail_at(err, line->place, "unknown section [ %s ]%s", hint.word, hint.text);
    if (section != SECTIONS && !reader->topology->combination)
        return fail_at(err, line->place,
                       "[ defaults ] must come first; include a force field above this line");
    if (section->in_molecule && !reader->topology->molecules.count)
        return fail_at(err, line->place, "[ %s ] must follow a [ moleculetype ]", section->name);
    if (!section->read && !section->in_molecule)
        return fail_at(err, line->place, "[ %s ] is not supported", section->name);
    reader->section = section;
    reader->family = section->family;
    return true;
}

/* A fault in a molecule type waits until we know whether the system uses it. */
static bool read_molecule_line(TopReader *reader, const TopLine *line, Error *err) {
    Bytes *faults = &reader->faults.at[reader->faults.count - 1];
    if (faults->count > MOST_FAULT_BYTES) return true;
    Error fault;
    fault.count = 0; /* clearing it all would take longer than reading the line */
    fault.message[0] = '\0';
    if (!reader->section->read) {
        error_add(&fault, STATUS_INPUT, line->place, "[ %s ] is not supported", reader->section->name);
        reader->section = &PASSED_OVER;
    } else if (reader->section->read(reader, line, &fault)) {
        return true;
    }
    if (fault.status != STATUS_INPUT) return error_pass_on(&fault, err);
    bytes_printf(faults, "%s%s", faults->count ? "\n" : "", fault.message);
    return bytes_ok(faults, err);
}

/* Text before the first section is a comment. After a faulty line the reading goes on, to report the rest. */
static bool read_line(void *context, const TopLine *line, Error *err) {
    TopReader *reader = context;
    if (line->words[0][0] == '[') return open_section(reader, line, err);
    if (reader->section->in_molecule) return read_molecule_line(reader, line, err);
    return reader->section->read(reader, line, err) ||
           (err->status == STATUS_INPUT && err->count < MOST_ERRORS);
}

bool top_parse(Topology *topology, const char *path, Bytes *text, const TopOptions *options, Error *err) {
    *topology = (Topology){};
    TopReader reader = {.topology = topology,
                        .section = &PASSED_OVER,
                        .fudge_lj = 1,
                        .fudge_qq = 1,
                        .type_indices = json_object(),
                        .bonded_names = json_object()};
    int errors_before = err->count;
    bool complete = top_preprocess(topology, path, text, options, read_line, &reader, err);
    FOR_EACH (const MoleculeBlock, block, topology->blocks) {
        Bytes *faults = &reader.faults.at[block->type];
        if (faults->count) error_add(err, STATUS_INPUT, (Place){}, "%s", faults->at);
        faults->count = 0;
    }
    if (complete && err->count == errors_before && !topology->blocks.count)
        error_add(err, STATUS_INPUT, (Place){.file = path}, "lists no [ molecules ]");

    json_decref(reader.type_indices);
    json_decref(reader.bonded_names);
    for (int family = 0; family < FAMILIES; family++) free(reader.tables[family].at);
    FOR_EACH (Bytes, faults, reader.faults) bytes_free(faults);
    free(reader.faults.at);
    return err->count == errors_before;
}
