/* The reciprocal half of an Ewald sum, wave by wave: E = 1/(2V) sum over k of transform(k) |S(k)|^2, with
 * S(k) the sum over atoms of w exp(i k.r). */
#include "reference/terms.h"

#include <complex.h>

constexpr double LAST_WAVE = 10.2; /* k / beta, at which exp(-k^2 / 4 beta^2) is 5e-12 */

int channel_count(const ForceField *field) {
    return field->plan->lj_channels + (field->method->coulomb.method == COULOMB_PME);
}

Channel channel_at(const ForceField *field, int index) {
    const MeshPlan *plan = field->plan;
    if (index < plan->lj_channels)
        return (Channel){&plan->dispersion, -plan->lj_sign[index], ENERGY_LJ, index};
    return (Channel){&plan->coulomb, coulomb_factor(field), ENERGY_COULOMB, 0};
}

double channel_weight(const ForceField *field, const Channel *channel, int atom) {
    const Atom *source = &field->system->atoms[atom];
    return channel->term == ENERGY_LJ ? field->plan->lj_weights[source->type][channel->lj_channel]
                                      : source->charge;
}

/* The channel's Fourier transform, which is 0 for a Coulomb channel at k = 0, and its derivative. */
static double channel_transform(const Channel *channel, double k, double *slope) {
    double transform = channel->factor * split_spectrum(channel->split, k, slope);
    *slope *= channel->factor;
    if (channel->term == ENERGY_LJ) return transform;
    if (k == 0) return 0;
    *slope = (*slope - 2 * transform / k) / (k * k);
    return transform / (k * k);
}

typedef struct {
    const Channel *channel;
    int atom_count;
    double volume;
    double complex *waves, *steps; /* each atom's term of S(k), and what the next k multiplies it by */
    Energies *energies;
    Vec3 *forces;
} Sum;

/* `copies` is 2 for a wave that also stands for -k. */
static void add_wave(const Sum *sum, Vec3 k, double copies) {
    double complex structure = 0;
    for (int i = 0; i < sum->atom_count; i++) structure += sum->waves[i];
    double length = vec_length(k), slope, transform = channel_transform(sum->channel, length, &slope);
    double intensity = copies * creal(structure * conj(structure)) / (2 * sum->volume);

    sum->energies->terms[sum->channel->term] += transform * intensity;
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++)
            sum->energies->virial[a][b] -=
                intensity / 2 *
                ((a == b) * transform + (length > 0 ? slope * k.at[a] * k.at[b] / length : 0));
    Vec3 push = vec_scale(copies * transform / sum->volume, k);
    for (int i = 0; i < sum->atom_count; i++) {
        sum->forces[i] = vec_add_scaled(sum->forces[i], cimag(sum->waves[i] * conj(structure)), push);
        sum->waves[i] *= sum->steps[i];
    }
}

/* Adds the waves start + n step that lie within `reach`. */
static void add_row(const Sum *sum, const ForceField *field, const State *state, Vec3 start, Vec3 step,
                    double reach, double copies) {
    double middle = -vec_dot(start, step) / vec_dot(step, step);
    Vec3 nearest = vec_add_scaled(start, middle, step);
    double half_square = (reach * reach - vec_dot(nearest, nearest)) / vec_dot(step, step);
    if (half_square < 0) return;
    int first = (int)ceil(middle - sqrt(half_square)), last = (int)floor(middle + sqrt(half_square));
    Vec3 k = vec_add_scaled(start, first, step);
    for (int i = 0; i < sum->atom_count; i++)
        sum->waves[i] = channel_weight(field, sum->channel, i) * cexp(I * vec_dot(k, state->positions[i]));
    for (int n = first; n <= last; n++) add_wave(sum, vec_add_scaled(start, n, step), copies);
}

bool ewald_sum(const ForceField *field, const Channel *channel, const State *state, Energies *energies,
               Vec3 *forces, Error *err) {
    const Box *box = &state->box;
    Sum sum = {channel, state->atom_count, box_volume(box), .energies = energies, .forces = forces};
    if (!ALLOCATE(sum.waves, 2 * (size_t)sum.atom_count, err)) return false;
    sum.steps = sum.waves + sum.atom_count;

    Vec3 unit[3];
    for (int axis = 0; axis < 3; axis++) unit[axis] = vec_scale(2 * M_PI, box_reciprocal(box, axis));
    for (int i = 0; i < sum.atom_count; i++) sum.steps[i] = cexp(I * vec_dot(unit[2], state->positions[i]));
    double reach = LAST_WAVE * channel->split->beta;
    int last_a = (int)(reach * vec_length(box->a) / (2 * M_PI)),
        last_b = (int)(reach * vec_length(box->b) / (2 * M_PI));
    for (int a = 0; a <= last_a; a++)
        for (int b = -last_b; b <= last_b; b++)
            add_row(&sum, field, state, vec_add_scaled(vec_scale(a, unit[0]), b, unit[1]), unit[2], reach,
                    a ? 2 : 1);
    free(sum.waves);
    return true;
}
