/* The thermostat and the barostat, after the update of a step that has measured what they need. Every
 * work-item draws the same conclusion from the step's Record, then applies it to the bodies that it owns. */

INLINE float sum_of(const Context *c, int which) {
    return (float)c->record->sums[which] / c->p.guard.sum_scale;
}

INLINE float3 three_sums(const Context *c, int first) {
    return (float3)(sum_of(c, first), sum_of(c, first + 1), sum_of(c, first + 2));
}

INLINE float trace(const Context *c, int first) {
    float3 diagonal = three_sums(c, first);
    return diagonal.x + diagonal.y + diagonal.z;
}

/* Stochastic velocity rescaling (Bussi, Donadio and Parrinello 2007, equation A7), exact over any interval.
 */
INLINE float thermostat_factor(const Context *c, float kinetic) {
    const global Record *record = c->record;
    if (!(kinetic > 0)) return 1;
    float memory = c->p.integrator.thermostat_memory;
    float fresh = (1 - memory) * 0.5f * record->thermal_energy / kinetic;
    float along = sqrt(memory) + record->thermostat_noise * sqrt(fresh);
    return sqrt(along * along + fresh * record->chi_squared);
}

/* A guess from hard spheres (Carnahan and Starling) that holds from a gas to a liquid. It sets only how fast
 * the volume relaxes, not where to, and it errs on the stiff side, which is the stable one. */
INLINE float compressibility(const Context *c, float volume) {
    const Integrator *p = &c->p.integrator;
    float kt = c->record->thermal_energy, density = p->bodies / volume;
    float x = fmin(density * p->body_volume, 0.4f), free2 = (1 - x) * (1 - x);
    float stiffness = (1 + x * (4 + x * (4 + x * (x - 4)))) / (free2 * free2);
    return 1 / (density * (kt + (kt + p->cohesion) * (stiffness - 1)) + fabs(p->pressure));
}

#define LARGEST_STRAIN 0.02f

/* Stochastic cell rescaling (Bernetti and Bussi 2020): the change of ln V. A compressibility that depends on
 * the volume adds a drift, without which the ensemble would be wrong. */
INLINE float barostat_strain(const Context *c, float box_scale) {
    const Integrator *p = &c->p.integrator;
    float volume = c->p.box.ax * c->p.box.by * c->p.box.cz * box_scale * box_scale * box_scale;
    float twice_kinetic = 0.5f * (trace(c, SUM_KINETIC) + trace(c, SUM_KINETIC + 3));
    float pressure =
        (twice_kinetic + trace(c, SUM_VIRIAL) - 2 * p->virial_per_volume / volume) / (3 * volume);

    float beta = compressibility(c, volume), thermal_pressure = c->record->thermal_energy / volume;
    float slope = (compressibility(c, volume * 1.01f) - compressibility(c, volume / 1.01f)) / 0.0199f;
    float strain = p->barostat_rate * (beta * (pressure - p->pressure) + thermal_pressure * slope) +
                   sqrt(2 * p->barostat_rate * beta * thermal_pressure) * c->record->barostat_noise;
    float largest = fmax(LARGEST_STRAIN, 6 * sqrt(2 * p->barostat_rate * beta * thermal_pressure));
    return clamp(strain, -largest, largest);
}

typedef struct {
    float3 drift; /* of the centre of mass */
    float velocity_factor;
    float squeeze; /* the old box over the new, less 1 */
} Coupling;

/* Positions are fractions, so they follow the box by themselves. A body keeps its size and its spin: only its
 * centre follows, and only the centre's velocity scales against the box. */
INLINE void body_couple(const Context *c, uint body, Coupling coupling) {
    uint leader = leader_of(c, body);
    if (HAS_CONSTRAINTS ? leader == NO_ATOM : c->velocities[leader].w == 0) return;
    int4 links =
        HAS_CONSTRAINTS && body < c->p.layout.bodies.end[BODY_WATER] ? c->links[body] : (int4)LINK_NONE;
    int slots[5] = {leader, links.x, links.y, links.z, links.w};
    float4 velocities[5];
    float3 arms[5], centre = 0, motion = 0;
    float total = 0;
    UNROLL for (int k = 0; k < 5; k++) {
        if (slots[k] < 0) continue;
        velocities[k] = c->velocities[slots[k]];
        if (coupling.squeeze == 0) continue;
        int3 arm = as_int3((c->positions[slots[k]].xyz - c->positions[leader].xyz) * WRAP);
        arms[k] = (float3)(arm.x, arm.y, arm.z) * (1.0f / WRAP);
        float mass = 1 / velocities[k].w;
        total += mass;
        centre += mass * arms[k];
        motion += mass * (velocities[k].xyz - coupling.drift);
    }
    float3 change =
        coupling.squeeze == 0 ? -coupling.drift : coupling.squeeze / total * motion - coupling.drift;
    UNROLL for (int k = 0; k < 5; k++) {
        if (slots[k] < 0) continue;
        float3 velocity = coupling.velocity_factor * (velocities[k].xyz + change);
        c->velocities[slots[k]] = (float4)(velocity, velocities[k].w);
        if (coupling.squeeze == 0 || links.x < 0) continue;
        float3 pull = coupling.squeeze * (arms[k] - centre / total);
        c->positions[slots[k]] += as_uint4(convert_int4_rte((float4)(pull, 0)));
    }
}

INLINE void couple(const Context *c) {
    global Record *record = c->record;
    const Guard *guard = &c->p.guard;
    float3 momentum = c->p.atom_count > 1 ? three_sums(c, SUM_MOMENTUM) : (float3)0;
    Coupling coupling = {momentum / c->p.integrator.total_mass, 1, 0};
    float kinetic = 0.5f * (trace(c, SUM_KINETIC + 3) - dot(momentum, coupling.drift));
    if (record->duties & DUTY_THERMOSTAT) coupling.velocity_factor = thermostat_factor(c, kinetic);

    float old_scale = record->box_scale, new_scale = old_scale;
    if (record->duties & DUTY_BAROSTAT) new_scale *= exp(barostat_strain(c, old_scale) / 3);
    bool too_small = new_scale != old_scale && new_scale < c->p.integrator.least_box_scale;
    if (too_small) new_scale = old_scale;
    coupling.squeeze = (old_scale - new_scale) / new_scale;

    FOR_SHARED_OUT (body, c->p.layout.bodies.end[BODY_ATOM], 1) body_couple(c, body, coupling);

    if (!is_first_item()) return;
    record->velocity_factor = coupling.velocity_factor;
    if (!(record->duties & DUTY_BAROSTAT)) return;
    record->new_box_scale = c->control->box_scale = new_scale;
    if (new_scale * (1 + PRUNE_SHRINKAGE) < c->control->pruned_box_scale) request_prune(c);
    if (too_small) c->control->too_small = 1;
    if (too_small || new_scale < guard->low_box_scale || new_scale > guard->high_box_scale)
        c->control->alarm = 1;
}
