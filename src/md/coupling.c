/* The steps that do more than move the atoms: those that are sampled, and those after which the thermostat,
 * the barostat or the removal of drift acts. Each has a Record, which is planned and read here. */
#include "md/engine.h"

#include "base/random.h"

enum {
    LONGEST_INTERVAL = 50,
    DRIFT_INTERVAL =
        1000, /* the mesh does not quite conserve momentum, so even NVE stops the centre of mass */
};

static int64_t thermostat_interval(const Dynamics *dynamics) {
    if (!dynamics->thermostat) return DRIFT_INTERVAL;
    return (int64_t)fmax(1, fmin(round(dynamics->tau_t / dynamics->dt / 5), LONGEST_INTERVAL));
}

static int64_t barostat_interval(const Dynamics *dynamics) {
    return (int64_t)fmax(1, fmin(round(dynamics->tau_p / dynamics->dt / 20), LONGEST_INTERVAL));
}

/* The barostat's guess at the bulk modulus treats the atoms that have LJ as hard spheres. */
static void describe_bodies(const System *system, Integrator *integrator) {
    double bodies = 0, volume = 0, depth = 0;
    for (int i = 0; i < system->atom_count; i++) {
        LjPair own = system_lj(system, system->atoms[i].type, system->atoms[i].type);
        if (own.c6 <= 0 || own.c12 <= 0) continue;
        bodies++;
        volume += M_PI / 6 * pow(lj_sigma(own), 3);
        depth += own.c6 * own.c6 / (4 * own.c12);
    }
    integrator->bodies = (float)(bodies > 0 ? bodies : system->atom_count);
    integrator->body_volume = bodies > 0 ? (float)(volume / bodies) : INFINITY;
    integrator->cohesion = bodies > 0 ? (float)(depth / bodies) : 0;
}

void coupling_configure(Md *md) {
    const Dynamics *dynamics = &md->dynamics;
    double cutoff = method_cutoff(&md->method), mass = atoms_mass(md->system->atoms, md->system->atom_count);
    md->freedom = system_degrees_of_freedom(md->system);
    md->density_times_volume = system_density(md->system, 1);
    Integrator *integrator = &md->gpu.parameters.integrator;
    *integrator = (Integrator){
        .dt = (float)dynamics->dt,
        .longest_step2 = (float)pow(0.3 * cutoff, 2),
        .constraint_tolerance = (float)fmax(md->method.constraint_tolerance, 3e-7),
        .total_mass = (float)mass,
        .virial_per_volume = (float)(3 * md->corrections.virial_per_volume),
        .least_box_scale =
            (float)(cutoff * 1.000001 *
                    fmax(2 / box_width(&md->box), LEAST_BOX_HEIGHT / box_least_height(&md->box)))};
    if (dynamics->thermostat)
        integrator->thermostat_memory =
            (float)exp((double)-thermostat_interval(dynamics) * dynamics->dt / dynamics->tau_t);
    if (dynamics->barostat) {
        integrator->pressure = (float)(dynamics->pressure / md->system->units.pressure);
        integrator->barostat_rate =
            (float)((double)barostat_interval(dynamics) * dynamics->dt / dynamics->tau_p);
        describe_bodies(md->system, integrator);
    }
    md->gpu.parameters.field.exclusion_count = md->gpu.moving_exclusions;
    gpu_rebind(&md->gpu);
}

/* ---- Planning. */

static bool is_sampled(const Dynamics *dynamics, int64_t step) {
    return dynamics->sample_every > 0 && step % dynamics->sample_every == 0;
}

/* The pressure just after the barostat has acted completes the account of its work. */
static u32 duties_at(const Dynamics *dynamics, int64_t step) {
    u32 duties = is_sampled(dynamics, step) ? DUTY_ENERGY : 0;
    if (step == 0) return duties;
    if (step % thermostat_interval(dynamics) == 0)
        duties |= DUTY_COUPLE | dynamics->thermostat * DUTY_THERMOSTAT;
    if (!dynamics->barostat) return duties;
    int64_t since = step % barostat_interval(dynamics);
    return duties | (since == 0 ? DUTY_ENERGY | DUTY_COUPLE | DUTY_BAROSTAT : since == 1 ? DUTY_ENERGY : 0);
}

/* No step between `step` and the result has duties. */
static int64_t next_busy_step(const Dynamics *dynamics, int64_t step) {
    int64_t next = ROUND_UP(step, thermostat_interval(dynamics));
    if (dynamics->sample_every > 0) next = MIN(next, ROUND_UP(step, dynamics->sample_every));
    if (!dynamics->barostat) return next;
    return step % barostat_interval(dynamics) == 1 ? step
                                                   : MIN(next, ROUND_UP(step, barostat_interval(dynamics)));
}

/* The generator's whole state is a counter. So a step's noise is a function of the seed and the step, and a
 * checkpoint need hold none of it. */
static unsigned long next_integer(void *counter) {
    return random_bits(counter) >> 32;
}

static double next_uniform(void *counter) {
    return (double)(random_bits(counter) >> 11) * 0x1p-53;
}

static void draw_noise(const Md *md, int64_t step, Record *record) {
    static const gsl_rng_type split_mix = {"splitmix64", UINT32_MAX,   0,           sizeof(uint64_t),
                                           nullptr,      next_integer, next_uniform};
    uint64_t counter = md->dynamics.seed;
    counter = random_bits(&counter) ^ (uint64_t)step;
    counter = random_bits(&counter);
    gsl_rng random = {&split_mix, &counter};

    double others = md->freedom - 1;
    record->thermostat_noise = (float)gsl_ran_gaussian_ziggurat(&random, 1);
    record->barostat_noise = (float)gsl_ran_gaussian_ziggurat(&random, 1);
    record->chi_squared = others > 0 ? (float)gsl_ran_chisq(&random, others) : 0;
}

static double target_temperature(const Dynamics *dynamics, int64_t step) {
    double done = step < dynamics->steps ? (double)step / (double)dynamics->steps : 1;
    return dynamics->temperature_from + done * (dynamics->temperature_to - dynamics->temperature_from);
}

int64_t records_plan(Md *md, int64_t end) {
    const Dynamics *dynamics = &md->dynamics;
    int count = 0;
    int64_t step = next_busy_step(dynamics, md->step);
    for (; step < end && count < MOST_RECORDS; step = next_busy_step(dynamics, step + 1)) {
        Record *record = &md->records[count];
        *record = (Record){.step = (u32)step, .duties = duties_at(dynamics, step)};
        count += record->duties != 0;
        if (!(record->duties & (DUTY_THERMOSTAT | DUTY_BAROSTAT))) continue;
        record->thermal_energy = (float)(md->system->units.boltzmann * target_temperature(dynamics, step));
        draw_noise(md, step, record);
    }
    md->records[md->record_count = count] = (Record){};
    BUFFER_WRITE(md->device, md->gpu.records, md->records, (size_t)count + 1);
    return MIN(step, end);
}

u32 records_from(const Md *md, int64_t step) {
    int low = 0, high = md->record_count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (step_of(md, md->records[middle].step) < step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* ---- Reading. */

static double sum_in(const Record *record, int which) {
    return (double)record->sums[which] / record->sum_scale;
}

static Vec3 three_sums(const Record *record, int first) {
    return vec(sum_in(record, first), sum_in(record, first + 1), sum_in(record, first + 2));
}

Energies record_energies(const Md *md, const Record *record, double volume) {
    static const int components[3][3] = {{0, 3, 4}, {3, 1, 5}, {4, 5, 2}};
    Energies energies = md->in_stage ? md->gpu.rigid_exclusions : (Energies){};
    energies.terms[ENERGY_LJ] += sum_in(record, SUM_LJ);
    energies.terms[ENERGY_COULOMB] += sum_in(record, SUM_COULOMB);
    for (int term = ENERGY_BOND; term <= ENERGY_COULOMB_14; term++)
        energies.terms[term] = sum_in(record, SUM_LISTED + term - ENERGY_BOND);
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++)
            energies.virial[a][b] = -sum_in(record, SUM_VIRIAL + components[a][b]) / 2;
    corrections_add(&md->corrections, volume, &energies);
    return energies;
}

static double volume_at(const Md *md, float box_scale) {
    return box_volume(&md->box) * box_scale * box_scale * box_scale;
}

static Sample sample_of(const Md *md, const Record *record) {
    const System *system = md->system;
    Sample sample = {.step = step_of(md, record->step), .volume = volume_at(md, record->box_scale)};
    sample.energies = record_energies(md, record, sample.volume);
    sample.potential = energies_potential(&sample.energies);
    sample.density = md->density_times_volume / sample.volume;

    Vec3 kinetic =
        vec_scale(0.25, vec_add(three_sums(record, SUM_KINETIC), three_sums(record, SUM_KINETIC + 3)));
    for (int axis = 0; axis < 3; axis++) {
        double excess = kinetic.at[axis] - sample.energies.virial[axis][axis];
        sample.pressure_diagonal[axis] = 2 * excess / sample.volume * system->units.pressure;
        sample.pressure += sample.pressure_diagonal[axis] / 3;
        sample.kinetic += kinetic.at[axis];
    }
    sample.temperature = md->freedom > 0 ? 2 * sample.kinetic / (md->freedom * system->units.boltzmann) : 0;
    return sample;
}

/* The work of a change of volume is the mean of the pressures before and after it, times that change. */
static void book_half_of_volume_change(Md *md, const Sample *sample) {
    md->books.work -= sample->pressure / md->system->units.pressure * md->books.volume_change / 2;
}

static void book_rescaling(Md *md, const Record *record) {
    Vec3 twice = three_sums(record, SUM_KINETIC + 3), momentum = three_sums(record, SUM_MOMENTUM);
    double kinetic = (twice.x + twice.y + twice.z) / 2, factor = record->velocity_factor;
    double drift = vec_dot(momentum, momentum) / (2 * md->gpu.parameters.integrator.total_mass);
    md->books.work += factor * factor * (kinetic - (md->system->atom_count > 1 ? drift : 0)) - kinetic;
}

bool records_collect(Md *md, int64_t end, Samples *samples, Error *err) {
    size_t count = records_from(md, end);
    BUFFER_READ(md->device, md->gpu.records, md->records, count);
    if (!device_ok(md->device, err)) return false;
    double enthalpy =
        md->dynamics.barostat * md->dynamics.pressure / md->system->units.pressure * box_volume(&md->box);

    for (const Record *record = md->records; record < md->records + count; record++) {
        if (record->duties & DUTY_ENERGY) {
            Sample sample = sample_of(md, record);
            book_half_of_volume_change(md, &sample);
            sample.conserved = sample.potential + sample.kinetic + enthalpy - md->books.work;
            if (is_sampled(&md->dynamics, sample.step) && !ARRAY_PUSH(*samples, sample, err)) return false;

            bool scaled = record->duties & DUTY_BAROSTAT;
            md->books.volume_change = scaled ? volume_at(md, record->new_box_scale) - sample.volume : 0;
            book_half_of_volume_change(md, &sample);
        }
        if (record->duties & DUTY_COUPLE) book_rescaling(md, record);
    }
    return true;
}
