/* What is read can be written, and then reads the same. */
#include "formats/gro.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static void write_and_read(const Gro *gro, Error *err) {
    System system = {};
    Gro again = {};
    Bytes text = {};
    require(ALLOCATE(system.atoms, gro->state.atom_count, err), "there is memory", err);
    for (int i = 0; i < gro->state.atom_count; i++) {
        system.atoms[i].residue = gro->labels[i].residue;
        memcpy(system.atoms[i].name, gro->labels[i].name, sizeof system.atoms[i].name);
    }
    State state = gro->state;
    state.box = box_rectangular(1, 2, 3);
    gro_write(&text, "title", &system, &state);
    require(gro_parse(&again, "again.gro", &text, err), "what was written reads", err);
    for (int i = 0; i < state.atom_count; i++)
        require(vec_length(vec_sub(again.state.positions[i], state.positions[i])) < 1e-5 &&
                    vec_length(vec_sub(again.state.velocities[i], state.velocities[i])) < 1e-6,
                "numbers survive", err);
    system_free(&system);
    gro_free(&again);
    bytes_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Bytes text = {};
    Gro gro;
    Error err = {};
    bytes_append(&text, data, size);
    bool ok = gro_parse(&gro, "fuzz.gro", &text, &err);
    require(ok == !err.message[0], "a failure has a message", &err);
    if (ok) write_and_read(&gro, &err);
    gro_free(&gro);
    bytes_free(&text);
    return 0;
}
