/* A frame is the count of atoms, a line of key=value pairs that gives the box and names the columns, and a
 * line for each atom: its element (X when unknown), position and type. */
#include "formats/xyz.h"

#include "formats/frame.h"
#include "formats/text.h"

#include <inttypes.h>
#include <string.h>

enum { ANGSTROMS_PER_NM = 10, POSITION_DECIMALS = 5, HEADER_DECIMALS = 6 };

/* Two characters for each atomic number, from 0. */
static const char symbols[] =
    "X H HeLiBeB C N O F NeNaMgAlSiP S ClArK CaScTiV CrMnFeCoNiCuZnGaGeAsSeBrKrRbSrY ZrNbMoTcRuRhPdAgCdInSn"
    "SbTeI XeCsBaLaCePrNdPmSmEuGdTbDyHoErTmYbLuHfTaW ReOsIrPtAuHgTlPbBiPoAtRnFrRaAcThPaU NpPuAmCmBkCfEsFm";

static void put_number(Bytes *out, const char *before, double value, int decimals) {
    char text[NUMBER_ROOM], *end = text + sizeof text, *start = text_put_number(end, value, decimals);
    bytes_append(out, before, strlen(before));
    bytes_append(out, start, end - start);
}

static void put_vector(Bytes *out, const char *before, Vec3 r, int decimals) {
    for (int axis = 0; axis < 3; axis++) put_number(out, axis ? " " : before, r.at[axis], decimals);
}

static void put_atom(Bytes *out, const AtomType *type, Vec3 position) {
    bool known = type->atomic_number > 0 && type->atomic_number < (int)sizeof symbols / 2;
    bytes_append(out, symbols + (known ? 2 * type->atomic_number : 0), 2);
    put_vector(out, " ", position, POSITION_DECIMALS);

    /* Readers split the line at blanks, so the name has to be one word of plain ASCII. */
    char word[sizeof type->name + 2] = " _";
    size_t length = strnlen(type->name, sizeof type->name);
    for (size_t i = 0; i < length; i++)
        word[1 + i] = type->name[i] > ' ' && type->name[i] <= '~' ? type->name[i] : '_';
    word[1 + MAX(length, 1)] = '\n';
    bytes_append(out, word, 2 + MAX(length, 1));
}

bool xyz_append_frame(Bytes *out, const System *system, const State *state, int64_t step, double time,
                      Error *err) {
    if (!frame_check(state, err)) return false;
    double scale = system->units.reduced ? 1 : ANGSTROMS_PER_NM;
    Box box = box_scaled(&state->box, scale);
    bytes_printf(out, "%d\n", state->atom_count);
    put_vector(out, "Lattice=\"", box.a, HEADER_DECIMALS);
    put_vector(out, " ", box.b, HEADER_DECIMALS);
    put_vector(out, " ", box.c, HEADER_DECIMALS);
    put_number(out, "\" Properties=species:S:1:pos:R:3:type:S:1 Time=", time, HEADER_DECIMALS);
    bytes_printf(out, " Step=%" PRId64 " pbc=\"T T T\"\n", step);
    for (int i = 0; i < state->atom_count; i++)
        put_atom(out, &system->types[system->atoms[i].type], vec_scale(scale, state->positions[i]));
    return bytes_ok(out, err);
}
