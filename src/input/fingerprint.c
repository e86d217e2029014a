/* Checkpoints store these checksums, so what goes into them must never change for an existing input. Every
 * value enters as a double, which keeps padding and the layout of structs out of it. */
#include "input/input.h"

#include <zlib.h>

typedef struct {
    uint32_t checksum;
    size_t count;
    double waiting[1024];
} Sum;

static uint32_t finish(Sum *sum) {
    sum->checksum =
        (uint32_t)crc32_z(sum->checksum, (const Bytef *)sum->waiting, sum->count * sizeof(double));
    sum->count = 0;
    return sum->checksum;
}

/* Values enter in single precision, so that a last bit from another machine's maths library rarely counts. */
static void add(Sum *sum, const double *values, size_t count) {
    for (size_t k = 0; k < count; k++) {
        if (sum->count == COUNT_OF(sum->waiting)) finish(sum);
        sum->waiting[sum->count++] = values[k] == rint(values[k]) ? values[k] + 0.0 : (float)values[k];
    }
}

#define ADD(sum, ...)                                                                                        \
    add(sum, (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

static void add_system(Sum *sum, const System *system) {
    ADD(sum, system->units.reduced, system->atom_count, system->type_count);
    for (int i = 0; i < system->atom_count; i++) {
        const Atom *atom = &system->atoms[i];
        ADD(sum, atom->mass, atom->charge, atom->type, (double)system->exclusion_start[i + 1]);
    }
    for (size_t k = 0; k < system->exclusion_start[system->atom_count]; k++) ADD(sum, system->excluded[k]);
    for (int k = 0; k < system->type_count * system->type_count; k++)
        ADD(sum, system->lj[k].c6, system->lj[k].c12);
    FOR_EACH (const Term, term, system->terms) {
        ADD(sum, term->kind, term->atoms[0], term->atoms[1], term->atoms[2], term->atoms[3]);
        add(sum, term->parameters, COUNT_OF(term->parameters));
    }
    FOR_EACH (const Water, water, system->waters) ADD(sum, water->oxygen, water->oh, water->hh);
    FOR_EACH (const Star, star, system->stars)
        for (int k = 0; k < star->count; k++) ADD(sum, star->centre, star->ends[k], star->lengths[k]);
}

static void add_method(Sum *sum, const Method *method) {
    const LjSettings *lj = &method->lj;
    const CoulombSettings *coulomb = &method->coulomb;
    const PairListSettings *list = &method->pair_list;
    ADD(sum, lj->method, lj->modifier, lj->cutoff, lj->switch_radius, lj->dispersion_correction,
        lj->tolerance, lj->grid_rule);
    ADD(sum, coulomb->method, coulomb->modifier, coulomb->cutoff, coulomb->epsilon_r, coulomb->epsilon_rf,
        coulomb->kernel, coulomb->split, coulomb->tolerance);
    ADD(sum, method->mesh.spacing, method->mesh.order, method->constraint_tolerance);
    ADD(sum, list->drift_tolerance, list->buffer, list->prune_buffer, list->lifetime, list->prune_interval,
        list->background, list->lanes);
}

uint32_t input_fingerprint(const Input *input) {
    Sum sum = {};
    const State *state = &input->state;
    add_system(&sum, &input->system);
    add_method(&sum, &input->method);
    ADD(&sum, state->box.a.x, state->box.b.x, state->box.b.y, state->box.c.x, state->box.c.y, state->box.c.z);
    /* Built positions may differ between machines and releases, so their recipe stands in for them. */
    add(&sum, input->recipe.at, input->recipe.count);
    for (int i = 0; !input->recipe.count && i < state->atom_count; i++) {
        add(&sum, state->positions[i].at, 3);
        if (input->velocity_source == VELOCITIES_FROM_FILE) add(&sum, state->velocities[i].at, 3);
    }
    ADD(&sum, input->velocity_source, input->velocity_temperature, (double)input->seed);
    return finish(&sum);
}

uint32_t stage_fingerprint(const Stage *stage) {
    Sum sum = {};
    const Dynamics *dynamics = &stage->dynamics;
    bool length_counts = stage->minimize || dynamics->temperature_from != dynamics->temperature_to;
    ADD(&sum, stage->minimize, stage->max_force, dynamics->dt, length_counts ? (double)dynamics->steps : 0,
        (double)dynamics->seed, dynamics->thermostat, dynamics->temperature_from, dynamics->temperature_to,
        dynamics->tau_t, dynamics->barostat, dynamics->pressure, dynamics->tau_p);
    return finish(&sum);
}
