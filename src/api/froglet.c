/* The public API. Each call works in the C locale, whatever the caller's, so that a decimal point stays one.
 */
#include "froglet.h"

#include "formats/text.h"
#include "model/molecules.h"
#include "prepare/startup_check.h"
#include "reference/reference.h"
#include "run/stage.h"
#include "run/summary.h"

#include <string.h>

static_assert((int)FROGLET_WRITE == (int)STATUS_WRITE, "the two sets of statuses are the same");
static_assert((int)ENERGY_TERM_COUNT <= (int)FROGLET_MAX_TERMS, "every term has room");

struct Froglet {
    Input input;
    FrogletObserver observer;
    Device *device; /* nullptr for the reference sums */
    Md *md;         /* made when first needed */
    bool loaded, checked;

    State state; /* while a stage is under way, the engine has a newer one */
    bool under_way;
    int stage; /* the one that steps belong to, or -1 */
    Dynamics dynamics;
    uint64_t beginnings;

    Bytes summary;
    Error error;
    locale_t callers_locale;
};

/* Every call that can fail is leave(simulation, enter(simulation) && ...). */
static bool enter(Froglet *simulation) {
    simulation->callers_locale = text_begin_plain_locale();
    simulation->error.status = STATUS_OK;
    simulation->error.count = 0;
    simulation->error.message[0] = '\0';
    return simulation->loaded || fail_with(&simulation->error, STATUS_INPUT, "the simulation failed to load");
}

static FrogletStatus leave(Froglet *simulation, bool ok) {
    text_end_plain_locale(simulation->callers_locale);
    return ok ? FROGLET_OK : (FrogletStatus)simulation->error.status;
}

const char *froglet_version() {
    return PACKAGE_VERSION;
}

static bool load(Froglet *simulation, const char *path, const FrogletOptions *options, Error *err) {
    Input *input = &simulation->input;
    if (!input_load(input, path, options->overrides, options->override_count, err)) return false;
    DeviceOptions device = {.choice = options->device, .threads = options->threads};
    if (!options->reference && !device_open(&simulation->device, &device, err)) return false;

    Bytes notices = {};
    bytes_append(&notices, input->notices.at, input->notices.count);
    if (simulation->device) bytes_printf(&notices, "device: %s\n", device_info(simulation->device)->name);
    observer_notify(&simulation->observer, &notices);

    simulation->stage = -1;
    for (int index = (int)input->stages.count - 1; index >= 0; index--)
        if (!input->stages.at[index].minimize) simulation->stage = index;
    return state_copy(&simulation->state, &input->state, err);
}

FrogletStatus froglet_load(Froglet **simulation, const char *path, const FrogletOptions *options) {
    static const FrogletOptions defaults = {};
    if (!options) options = &defaults;
    Froglet *created = *simulation = calloc(1, sizeof *created);
    if (!created) return FROGLET_DEVICE;
    created->observer = options->observer;
    created->callers_locale = text_begin_plain_locale();
    created->loaded = load(created, path, options, &created->error);
    return leave(created, created->loaded);
}

void froglet_free(Froglet *simulation) {
    if (!simulation) return;
    md_free(simulation->md);
    device_free(simulation->device);
    state_free(&simulation->state);
    input_free(&simulation->input);
    bytes_free(&simulation->summary);
    free(simulation);
}

const char *froglet_error(const Froglet *simulation) {
    return simulation ? simulation->error.message : "the host ran out of memory";
}

int froglet_atom_count(const Froglet *simulation) {
    return simulation->state.atom_count;
}

bool froglet_has_reduced_units(const Froglet *simulation) {
    return simulation->input.system.units.reduced;
}

static bool need_device(Froglet *simulation) {
    return simulation->device || fail_with(&simulation->error, STATUS_INPUT,
                                           "the reference sums take no steps; load without `reference`");
}

static bool need_engine(Froglet *simulation) {
    const Input *input = &simulation->input;
    return simulation->md ||
           (need_device(simulation) && md_create(&simulation->md, simulation->device, &input->system,
                                                 &input->method, &input->state.box, &simulation->error));
}

static bool refresh_state(Froglet *simulation) {
    return !simulation->under_way || md_read_state(simulation->md, &simulation->state, &simulation->error);
}

static bool end_stage(Froglet *simulation) {
    if (!refresh_state(simulation)) return false;
    simulation->under_way = false;
    return true;
}

static bool begin_stage(Froglet *simulation, int index) {
    const Input *input = &simulation->input;
    Error *err = &simulation->error;
    if (index < 0) return fail_with(err, STATUS_INPUT, "the input has no stage of dynamics to take steps of");
    if (!end_stage(simulation) || !need_engine(simulation)) return false;
    simulation->checked = simulation->checked || startup_check(simulation->md, &input->system, &input->method,
                                                               &simulation->state, &(StartupCheck){}, err);
    if (!simulation->checked) return false;

    simulation->stage = index;
    simulation->dynamics = stage_dynamics(input, index);
    simulation->dynamics.seed += simulation->beginnings++; /* a thermostat must not repeat its noise */
    Bytes notices = {};
    simulation->under_way = stage_prepare(input, index, &simulation->state, &notices, err) &&
                            md_begin(simulation->md, &simulation->state, &simulation->dynamics, err);
    observer_notify(&simulation->observer, &notices);
    return simulation->under_way;
}

static bool begin_named_stage(Froglet *simulation, const char *name) {
    const Input *input = &simulation->input;
    FOR_EACH (const Stage, stage, input->stages)
        if (!stage->minimize && strcmp(stage->name, name) == 0)
            return begin_stage(simulation, (int)(stage - input->stages.at));
    return fail_with(&simulation->error, STATUS_INPUT, "the input has no stage of dynamics named '%s'", name);
}

FrogletStatus froglet_begin(Froglet *simulation, const char *stage) {
    return leave(simulation, enter(simulation) && begin_named_stage(simulation, stage));
}

static bool step(Froglet *simulation, int64_t steps) {
    enum { MOST_AT_ONCE = 100000 }; /* bounds the samples, which nobody reads */
    if (steps < 0) return fail_with(&simulation->error, STATUS_INPUT, "the number of steps is negative");
    bool ok = simulation->under_way || begin_stage(simulation, simulation->stage);
    Samples samples = {};
    for (; ok && steps > 0; steps -= MOST_AT_ONCE, samples.count = 0)
        ok = md_advance(simulation->md, MIN(steps, MOST_AT_ONCE), &samples, &simulation->error);
    free(samples.at);
    return ok;
}

FrogletStatus froglet_step(Froglet *simulation, int64_t steps) {
    return leave(simulation, enter(simulation) && step(simulation, steps));
}

static FrogletStatus get(Froglet *simulation, double *to, const void *from, size_t vectors) {
    bool ok = enter(simulation) && refresh_state(simulation);
    if (ok) memcpy(to, from, vectors * sizeof(Vec3));
    return leave(simulation, ok);
}

FrogletStatus froglet_get_positions(Froglet *simulation, double *positions) {
    return get(simulation, positions, simulation->state.positions, simulation->state.atom_count);
}

FrogletStatus froglet_get_velocities(Froglet *simulation, double *velocities) {
    return get(simulation, velocities, simulation->state.velocities, simulation->state.atom_count);
}

FrogletStatus froglet_get_box(Froglet *simulation, double box[9]) {
    return get(simulation, box, &simulation->state.box, 3);
}

static bool set_positions(Froglet *simulation, const double *positions) {
    State *state = &simulation->state;
    for (int i = 0; i < 3 * state->atom_count; i++)
        if (!(fabs(positions[i]) < 1e6))
            return fail_with(&simulation->error, STATUS_INPUT,
                             "atom %d has the coordinate %g; each must be finite and within 1e6", i / 3 + 1,
                             positions[i]);
    if (!end_stage(simulation)) return false;
    memcpy(state->positions, positions, state->atom_count * sizeof(Vec3));
    return molecules_make_whole(&simulation->input.system, state, &simulation->error);
}

FrogletStatus froglet_set_positions(Froglet *simulation, const double *positions) {
    return leave(simulation, enter(simulation) && set_positions(simulation, positions));
}

/* An evaluation ends the engine's stage, so that is saved before and restored after. */
static bool evaluate(Froglet *simulation, Energies *energies, Vec3 *forces) {
    const Input *input = &simulation->input;
    Error *err = &simulation->error;
    if (!simulation->device)
        return reference_evaluate(&input->system, &input->method, &simulation->state, energies, forces, err);
    if (!simulation->under_way)
        return need_engine(simulation) &&
               md_evaluate(simulation->md, &simulation->state, energies, forces, err);

    Bytes saved = {};
    bool ok = md_save(simulation->md, &saved, err) && bytes_ok(&saved, err) && end_stage(simulation) &&
              md_evaluate(simulation->md, &simulation->state, energies, forces, err) &&
              md_restore(simulation->md, &(ByteReader){.at = saved.at, .left = saved.count},
                         &simulation->dynamics, err);
    if (ok) simulation->under_way = true;
    bytes_free(&saved);
    return ok;
}

FrogletStatus froglet_evaluate(Froglet *simulation, FrogletEnergies *energies, double *forces) {
    Energies found = {};
    bool ok = enter(simulation) && evaluate(simulation, &found, (Vec3 *)forces);
    if (ok && energies) {
        *energies =
            (FrogletEnergies){.potential = energies_potential(&found), .term_count = ENERGY_TERM_COUNT};
        memcpy(energies->virial, found.virial, sizeof found.virial);
        for (EnergyTerm term = 0; term < ENERGY_TERM_COUNT; term++) {
            energies->terms[term].name = energy_term_name(term);
            energies->terms[term].value = found.terms[term];
        }
    }
    return leave(simulation, ok);
}

static bool run(Froglet *simulation, const char *folder, unsigned flags) {
    Error *err = &simulation->error;
    if (!need_device(simulation) || !end_stage(simulation)) return false;
    md_free(simulation->md); /* the run makes its own, and the device may not hold two */
    simulation->md = nullptr;
    bytes_free(&simulation->summary);

    RunOptions options = {.folder = folder,
                          .resume = flags & FROGLET_RESUME,
                          .force = flags & FROGLET_FORCE,
                          .observer = simulation->observer};
    RunResult result = {};
    bool ok = run_stages(simulation->device, &simulation->input, &options, &result, err);
    if (result.stages.count) {
        const char *device = device_info(simulation->device)->name;
        json_append(&simulation->summary, summary_json(&simulation->input, device, &result, err));
        ok = bytes_ok(&simulation->summary, err) && state_copy(&simulation->state, &result.state, err) && ok;
    }
    run_result_free(&result);
    return ok;
}

FrogletStatus froglet_run(Froglet *simulation, const char *folder, unsigned flags) {
    return leave(simulation, enter(simulation) && run(simulation, folder, flags));
}

const char *froglet_summary(const Froglet *simulation) {
    return simulation->summary.failed ? nullptr : simulation->summary.at;
}
