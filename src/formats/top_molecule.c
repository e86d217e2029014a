/* The sections of a [ moleculetype ]. Parameters of a second, perturbed state are left aside, as GROMACS does
 * without free-energy settings. */
#include "formats/text.h"
#include "formats/top_reader.h"

#include <stdio.h>
#include <string.h>

enum { MAX_MULTIPLICITY = 12 };

typedef struct {
    Family family;
    int function;
    const char *name;
    bool supported;
    int count; /* of parameters */
    TermKind kind;
    bool links; /* counts as a chemical bond for exclusions */
} Function;

static const Function FUNCTIONS[] = {
    {FAMILY_BOND, 1, "harmonic bond", true, 2, TERM_BOND, true},
    {FAMILY_BOND, 2, .name = "GROMOS-96 bond"},
    {FAMILY_BOND, 3, .name = "Morse bond"},
    {FAMILY_BOND, 4, .name = "cubic bond"},
    {FAMILY_BOND, 5, "connection", true, 0, TERM_BOND, true},
    {FAMILY_BOND, 6, "harmonic potential", true, 2, TERM_BOND, false},
    {FAMILY_BOND, 7, .name = "FENE bond"},
    {FAMILY_BOND, 8, .name = "tabulated bond"},
    {FAMILY_BOND, 9, .name = "tabulated bond"},
    {FAMILY_BOND, 10, .name = "restraint"},
    {FAMILY_CONSTRAINT, 1, "constraint", true, 1, TERM_BOND, true},
    {FAMILY_CONSTRAINT, 2, "constraint", true, 1, TERM_BOND, false},
    {FAMILY_PAIR, 1, "1-4 pair", true, 2, TERM_PAIR_14, false},
    {FAMILY_PAIR, 2, "1-4 pair with charges", true, 5, TERM_PAIR_14, false},
    {FAMILY_ANGLE, 1, "harmonic angle", true, 2, TERM_ANGLE, false},
    {FAMILY_ANGLE, 2, .name = "GROMOS-96 angle"},
    {FAMILY_ANGLE, 3, .name = "bond-bond cross term"},
    {FAMILY_ANGLE, 4, .name = "bond-angle cross term"},
    {FAMILY_ANGLE, 5, "Urey-Bradley angle", true, 4, TERM_ANGLE, false},
    {FAMILY_ANGLE, 6, .name = "quartic angle"},
    {FAMILY_ANGLE, 8, .name = "tabulated angle"},
    {FAMILY_ANGLE, 9, .name = "linear angle"},
    {FAMILY_ANGLE, 10, .name = "restricted bending"},
    {FAMILY_DIHEDRAL, 1, "proper dihedral", true, 3, TERM_PROPER, false},
    {FAMILY_DIHEDRAL, 2, "harmonic improper", true, 2, TERM_HARMONIC_IMPROPER, false},
    {FAMILY_DIHEDRAL, 3, "Ryckaert-Bellemans dihedral", true, 6, TERM_RYCKAERT, false},
    {FAMILY_DIHEDRAL, 4, "periodic improper", true, 3, TERM_PERIODIC_IMPROPER, false},
    {FAMILY_DIHEDRAL, 5, .name = "Fourier dihedral"},
    {FAMILY_DIHEDRAL, 8, .name = "tabulated dihedral"},
    {FAMILY_DIHEDRAL, 9, "proper dihedral", true, 3, TERM_PROPER, false},
    {FAMILY_DIHEDRAL, 10, .name = "restricted dihedral"},
    {FAMILY_DIHEDRAL, 11, .name = "combined bending and torsion"},
};

static MoleculeType *latest(const TopReader *reader) {
    return &reader->topology->molecules.at[reader->topology->molecules.count - 1];
}

/* number type residue-number residue name charge-group [charge [mass]]. A faulty atom is still counted, so
 * that it causes one error alone. */
bool top_read_atom(TopReader *reader, const TopLine *line, Error *err) {
    MoleculeType *molecule = latest(reader);
    if (molecule->atoms.count == MAX_ATOMS)
        return fail_at(err, line->place, "more atoms than the limit of %d", MAX_ATOMS);
    if (!ARRAY_PUSH(molecule->atoms, (Atom){.type = -1}, err)) return false;
    Atom *atom = &molecule->atoms.at[molecule->atoms.count - 1];
    int number = 0;
    if (line->count < 6)
        return fail_at(err, line->place,
                       "expected a number, type, residue number, residue, name and charge group");
    if (!text_to_integer(line->words[0], &number) || number != (int)molecule->atoms.count)
        return fail_at(err, line->place, "expected atom %zu: atoms are numbered in order",
                       molecule->atoms.count);
    if (!top_find_type(reader, line, 1, &atom->type, err)) return false;

    const ParticleType *type = &reader->topology->types.at[atom->type];
    atom->charge = type->charge;
    atom->mass = type->mass;
    snprintf(atom->residue_name, sizeof atom->residue_name, "%s", line->words[3]);
    snprintf(atom->name, sizeof atom->name, "%s", line->words[4]);
    if ((line->count > 6 && !top_read_number(line, 6, &atom->charge, err)) ||
        (line->count > 7 && !top_read_number(line, 7, &atom->mass, err)))
        return false;
    return (type->is_atom && atom->mass >= 1e-6) ||
           fail_at(err, line->place, "%s is a virtual site or has no mass, which is not supported",
                   atom->name);
}

static bool read_atom_number(const MoleculeType *molecule, const TopLine *line, int word, int *atom,
                             Error *err) {
    if (!text_to_integer(line->words[word], atom) || *atom < 1 || *atom > (int)molecule->atoms.count)
        return fail_at(err, line->place, "'%.60s' is not one of the %zu atoms of %s", line->words[word],
                       molecule->atoms.count, molecule->name);
    --*atom;
    return true;
}

static bool add_pair(TopReader *reader, Term term, const Parameters *given, Error *err) {
    MoleculeType *molecule = latest(reader);
    const Topology *topology = reader->topology;
    const Atom *a = &molecule->atoms.at[term.atoms[0]], *b = &molecule->atoms.at[term.atoms[1]];
    const double *values = given->values + (given->function == 2 ? 3 : 0);
    LjPair lj = topology_convert_lj(topology, values[0], values[1]);
    if (!given->count) {
        lj = topology_combine_lj(topology, a->type, b->type);
        FOR_EACH (const PairOverride, pair, topology->overrides)
            if ((pair->types[0] == a->type && pair->types[1] == b->type) ||
                (pair->types[1] == a->type && pair->types[0] == b->type))
                lj = pair->lj;
        lj = (LjPair){reader->fudge_lj * lj.c6, reader->fudge_lj * lj.c12};
    }
    term.parameters[0] = lj.c6;
    term.parameters[1] = lj.c12;
    term.parameters[2] = given->function == 2 ? given->values[0] * given->values[1] * given->values[2]
                                              : reader->fudge_qq * a->charge * b->charge;
    return ARRAY_PUSH(molecule->terms, term, err);
}

static bool add_term(TopReader *reader, const Function *function, Term term, const Parameters *given,
                     Error *err) {
    MoleculeType *molecule = latest(reader);
    const double *values = given->values;
    int both_states = function->count == 3 ? 5 : 2 * function->count; /* they share a multiplicity */
    if (given->count != function->count && given->count != both_states && given->count != 2 * function->count)
        return fail_at(err, given->place, "a %s needs %d parameters, not %d", function->name, function->count,
                       given->count);
    if (function->family == FAMILY_PAIR) return add_pair(reader, term, given, err);
    if (function->family == FAMILY_CONSTRAINT)
        return ARRAY_PUSH(molecule->constraints, ((Constraint){{term.atoms[0], term.atoms[1]}, values[0]}),
                          err);

    memcpy(term.parameters, values, (size_t)(term.kind == TERM_ANGLE ? 2 : function->count) * sizeof *values);
    if (term.kind != TERM_BOND && term.kind != TERM_RYCKAERT) term.parameters[0] *= M_PI / 180;
    if (function->count == 3 &&
        (values[2] != rint(values[2]) || values[2] < 0 || values[2] > MAX_MULTIPLICITY))
        return fail_at(err, given->place, "the multiplicity must be a whole number from 0 to %d",
                       MAX_MULTIPLICITY);
    Term spring = {TERM_UREY_BRADLEY, {term.atoms[0], term.atoms[2]}, {values[2], values[3]}};
    return ARRAY_PUSH(molecule->terms, term, err) &&
           (function->count != 4 || ARRAY_PUSH(molecule->terms, spring, err));
}

static bool add_terms_by_type(TopReader *reader, const Function *function, Term term, Parameters *wanted,
                              Error *err) {
    const MoleculeType *molecule = latest(reader);
    char names[4 * 34] = "";
    int size = top_family_size(reader->family), count = 0;
    for (int k = 0; k < size; k++) {
        int type = molecule->atoms.at[term.atoms[k]].type;
        if (type < 0) return true; /* reported with the atom */
        wanted->names[k] =
            reader->family == FAMILY_PAIR ? type : reader->topology->types.at[type].bonded_name;
    }
    const Parameters *first = nullptr;
    if (!top_look_up(reader, wanted, &first, &count, err)) return false;
    for (int k = 0; k < count; k++)
        if (!add_term(reader, function, term, first + k, err)) return false;
    if (count) return true;
    if (reader->family == FAMILY_PAIR && wanted->function == 1 && reader->generate_pairs)
        return add_pair(reader, term, wanted, err);

    for (int k = 0; k < size; k++)
        snprintf(names + strlen(names), sizeof names - strlen(names), " %s",
                 reader->topology->types.at[molecule->atoms.at[term.atoms[k]].type].label.name);
    return fail_at(err, wanted->place,
                   "the force field has no %s for the types%s; give parameters on this line", function->name,
                   names);
}

bool top_read_interaction(TopReader *reader, const TopLine *line, Error *err) {
    MoleculeType *molecule = latest(reader);
    int size = top_family_size(reader->family);
    Term term = {};
    Parameters given = {};
    if (line->count < size) return fail_at(err, line->place, "expected the numbers of %d atoms", size);
    for (int k = 0; k < size; k++) {
        if (!read_atom_number(molecule, line, k, &term.atoms[k], err)) return false;
        for (int earlier = 0; earlier < k; earlier++)
            if (term.atoms[earlier] == term.atoms[k])
                return fail_at(err, line->place, "atom %d appears twice", term.atoms[k] + 1);
    }
    if (!top_read_parameters(line, size, &given, err)) return false;

    const Function *function = nullptr;
    for (size_t k = 0; k < COUNT_OF(FUNCTIONS); k++)
        if (FUNCTIONS[k].family == reader->family && FUNCTIONS[k].function == given.function)
            function = &FUNCTIONS[k];
    if (!function || !function->supported)
        return fail_at(err, line->place, "function %d (%s) is not supported", given.function,
                       function ? function->name : "unknown");
    if (function->links && !ARRAY_PUSH(molecule->links, ((AtomPair){{term.atoms[0], term.atoms[1]}}), err))
        return false;
    if (!function->count) return true;
    term.kind = function->kind;
    return given.count ? add_term(reader, function, term, &given, err)
                       : add_terms_by_type(reader, function, term, &given, err);
}

bool top_read_settle(TopReader *reader, const TopLine *line, Error *err) {
    MoleculeType *molecule = latest(reader);
    Parameters given = {};
    int oxygen = 0;
    if (!read_atom_number(molecule, line, 0, &oxygen, err) || !top_read_parameters(line, 1, &given, err))
        return false;
    Water water = {oxygen, given.values[0], given.values[1]};
    if (given.function != 1 || given.count != 2 || water.hh <= 0 || water.hh >= 2 * water.oh)
        return fail_at(err, line->place,
                       "expected the oxygen, function 1, and O-H and H-H lengths of a triangle");
    if (oxygen + 2 >= (int)molecule->atoms.count ||
        molecule->atoms.at[oxygen + 1].mass != molecule->atoms.at[oxygen + 2].mass)
        return fail_at(err, line->place, "two hydrogens of equal mass must follow atom %d", oxygen + 1);
    return ARRAY_PUSH(molecule->waters, water, err);
}

bool top_read_exclusion(TopReader *reader, const TopLine *line, Error *err) {
    MoleculeType *molecule = latest(reader);
    AtomPair pair = {};
    if (!read_atom_number(molecule, line, 0, &pair.atoms[0], err)) return false;
    for (int k = 1; k < line->count; k++)
        if (!read_atom_number(molecule, line, k, &pair.atoms[1], err) ||
            !ARRAY_PUSH(molecule->exclusions, pair, err))
            return false;
    return true;
}
