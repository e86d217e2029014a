/* GROMACS's .gro coordinate files. */
#ifndef FROGLET_FORMATS_GRO_H
#define FROGLET_FORMATS_GRO_H

#include "base/bytes.h"
#include "model/state.h"
#include "model/system.h"

enum { MAX_COORDINATE = 1000000 }; /* also of a box vector and a velocity */

typedef struct {
    int line, residue;
    char residue_name[6], name[6];
} GroLabel;

typedef struct {
    State state; /* at rest if the file has no velocities */
    GroLabel *labels;
} Gro;

/* Reads a file of one frame, in any precision. `text` is changed. gro_free() follows a failure too. */
bool gro_parse(Gro *gro, const char *path, Bytes *text, Error *err);
void gro_free(Gro *gro);

/* Appends positions and velocities as they are, with enough decimals to go on from. */
void gro_write(Bytes *text, const char *title, const System *system, const State *state);

#endif
