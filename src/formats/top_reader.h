/* What the parts of the .top reader share. Each section has one function, which reads one line. */
#ifndef FROGLET_FORMATS_TOP_READER_H
#define FROGLET_FORMATS_TOP_READER_H

#include "formats/top_lines.h"

#include <jansson.h>

enum { MOST_PARAMETERS = 12, WILDCARD = -1 };

/* The interactions whose parameters can be looked up by type. */
typedef enum { FAMILY_BOND, FAMILY_CONSTRAINT, FAMILY_PAIR, FAMILY_ANGLE, FAMILY_DIHEDRAL, FAMILIES } Family;

/* A line of [ bondtypes ] or the like, or the numbers on an interaction's own line. */
typedef struct {
    int names[4]; /* bonded names; atom types for pairs */
    int function, count;
    double values[MOST_PARAMETERS];
    Place place;
} Parameters;

typedef struct TopSection TopSection;

typedef struct {
    Topology *topology;
    const TopSection *section;
    Family family; /* of the section */
    bool generate_pairs;
    double fudge_lj, fudge_qq;
    json_t *type_indices, *bonded_names; /* hash tables from names to numbers */
    ARRAY_OF(Parameters) tables[FAMILIES];
    ARRAY_OF(Bytes) faults; /* of each molecule type; they count only if the system uses it */
} TopReader;

typedef bool TopLineReader(TopReader *reader, const TopLine *line, Error *err);

/* top_types.c: the force field. */
TopLineReader top_read_defaults, top_read_atom_type, top_read_pair_override, top_read_parameter_line;
int top_family_size(Family family);
bool top_find_type(const TopReader *reader, const TopLine *line, int word, int *type, Error *err);
bool top_read_number(const TopLine *line, int word, double *number, Error *err);

/* Reads the function, which is 1 if left out, from the given word, and the numbers after it. */
bool top_read_parameters(const TopLine *line, int word, Parameters *parameters, Error *err);

/* Finds the lines of the section's table for these names and function: `*count` of them from `*first`. */
bool top_look_up(const TopReader *reader, const Parameters *wanted, const Parameters **first, int *count,
                 Error *err);

/* top_molecule.c: the sections of the latest molecule type. */
TopLineReader top_read_atom, top_read_interaction, top_read_settle, top_read_exclusion;

#endif
