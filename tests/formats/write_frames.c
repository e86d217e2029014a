/* write_frames ATOMS EDGE: writes frames.xtc and frames.xyz, and the same frames in full to frames.txt.
 * The box is triclinic and grows. Each frame is a chain that is cut at random, with bonds of its own length,
 * so that XTC's groups and short steps come in every size. */
#include "base/files.h"
#include "formats/xtc.h"
#include "formats/xyz.h"

#include <stdio.h>

enum { FRAMES = 40, FEW_FRAMES = 3, MANY_ATOMS = 10000, ELEMENTS = 101 };

static Vec3 random_vector(double size) {
    return vec_scale(size, vec(2 * drand48() - 1, 2 * drand48() - 1, 2 * drand48() - 1));
}

static void scatter(State *state, double edge, double bond) {
    state->box = (Box){vec(edge, 0, 0), vec(edge / 4, edge, 0), vec(-edge / 3, edge / 5, 0.9 * edge)};
    for (int i = 0; i < state->atom_count; i++)
        state->positions[i] = i == 0 || drand48() < 0.2
                                  ? random_vector(edge)
                                  : vec_add(state->positions[i - 1], random_vector(bond));
}

static void print_row(Bytes *text, Vec3 r) {
    bytes_printf(text, "%.17g %.17g %.17g\n", r.x, r.y, r.z);
}

static void print_frame(Bytes *text, const State *state, int step, double time) {
    print_row(text, vec(state->atom_count, step, time));
    print_row(text, state->box.a);
    print_row(text, state->box.b);
    print_row(text, state->box.c);
    for (int i = 0; i < state->atom_count; i++) print_row(text, state->positions[i]);
}

int main(int argc, char **argv) {
    if (argc != 3) return EXIT_FAILURE;
    int count = (int)strtol(argv[1], nullptr, 10), frames = count < MANY_ATOMS ? FRAMES : FEW_FRAMES;
    double edge = strtod(argv[2], nullptr);
    AtomType types[ELEMENTS];
    for (int t = 0; t < ELEMENTS; t++) types[t] = (AtomType){"a type", t};

    Error err = {};
    System system = {.atom_count = count, .types = types};
    State state = {};
    Bytes xtc = {}, xyz = {}, text = {};
    bool ok = state_create(&state, count, &err) && ALLOCATE(system.atoms, count, &err);
    for (int i = 0; ok && i < count; i++) system.atoms[i].type = i % ELEMENTS;
    for (int frame = 0; ok && frame < frames; frame++) {
        int step = 250 * frame;
        double time = 0.002 * step;
        scatter(&state, edge * (1 + 0.001 * frame), 0.002 * pow(2500, (double)frame / frames));
        print_frame(&text, &state, step, time);
        ok = xtc_append_frame(&xtc, &state, step, time, &err) &&
             xyz_append_frame(&xyz, &system, &state, step, time, &err);
    }
    ok = ok && file_replace("frames.xtc", &xtc, &err) && file_replace("frames.xyz", &xyz, &err) &&
         file_replace("frames.txt", &text, &err);
    if (!ok) fprintf(stderr, "%s\n", err.message);
    bytes_free(&xtc);
    bytes_free(&xyz);
    bytes_free(&text);
    state_free(&state);
    free(system.atoms);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
