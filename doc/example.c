/* Steps an input, and prints its potential energy and where its first atom is as it goes.
 *
 *     cc example.c $(pkg-config --cflags --libs froglet) -o example && ./example argon.yaml
 */
#include <froglet.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    Froglet *simulation = NULL;
    FrogletStatus status = froglet_load(&simulation, argc > 1 ? argv[1] : "argon.yaml", NULL);
    double *positions = status ? NULL : calloc(froglet_atom_count(simulation), sizeof(double[3]));

    for (int step = 100; positions && step <= 500; step += 100) {
        FrogletEnergies energies;
        if ((status = froglet_step(simulation, 100)) != FROGLET_OK ||
            (status = froglet_evaluate(simulation, &energies, NULL)) != FROGLET_OK ||
            (status = froglet_get_positions(simulation, positions)) != FROGLET_OK)
            break;
        printf("step %d: potential %.2f, atom 1 at %.3f %.3f %.3f\n", step, energies.potential, positions[0],
               positions[1], positions[2]);
    }

    if (status) fprintf(stderr, "%s\n", froglet_error(simulation));
    free(positions);
    froglet_free(simulation);
    return (int)status;
}
