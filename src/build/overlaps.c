/* Atoms nearer than 0.95 sigma repel each other through a soft harmonic potential, while springs keep each
 * molecule's bonds and angles. Gradient descent with momentum lowers this energy. Unlike r^-12 it is finite
 * everywhere, so one step size serves from the start. */
#include "build/overlaps.h"

#include "base/random.h"
#include "model/neighbours.h"

enum { MOST_ROUNDS = 2000, ROUNDS_BETWEEN_CHECKS = 50, ROUNDS_BETWEEN_SEARCHES = 10, MOST_SHAKES = 10 };
constexpr double CONTACT = 0.95; /* of sigma: LJ is 2 epsilon there */
constexpr double ENOUGH = 0.9;   /* and 6.6 epsilon here */
constexpr double MOST_STRAIN = 0.02;
constexpr double STEP = 0.12;
constexpr double MOMENTUM = 0.85;
constexpr double SKIN = 0.4;

typedef struct {
    int i, j;
    double length; /* of a spring at rest, or the sigma of a contact */
    Vec3 shift;    /* to j's image */
} Link;

typedef ARRAY_OF(Link) Links;

typedef struct {
    const System *system;
    State *state;
    Error *err;
    gsl_rng *random;
    double *sigmas, smallest, largest;
    Links springs, contacts;
    Vec3 *moves, *listed_at;
    bool ok;
    double energy, closest, strain;
} Relaxation;

/* Without dispersion, an epsilon of 1 is assumed. */
static double sigma_of(LjPair lj) {
    return lj.c6 > 0 || lj.c12 <= 0 ? lj_sigma(lj) : pow(lj.c12 / 4, 1.0 / 12);
}

double overlaps_atom_volume(const System *system) {
    double volumes[MAX_ATOM_TYPES], sum = 0;
    for (int type = 0; type < system->type_count; type++)
        volumes[type] = pow(sigma_of(system_lj(system, type, type)), 3);
    for (int i = 0; i < system->atom_count; i++) sum += volumes[system->atoms[i].type];
    return sum;
}

static void find_sigmas(Relaxation *self) {
    self->smallest = INFINITY;
    for (int k = 0; k < self->system->type_count * self->system->type_count; k++) {
        self->sigmas[k] = sigma_of(self->system->lj[k]);
        if (self->sigmas[k] > 0) self->smallest = fmin(self->smallest, self->sigmas[k]);
        self->largest = fmax(self->largest, self->sigmas[k]);
    }
}

static void add_spring(Relaxation *self, int i, int j, double length) {
    self->ok = self->ok && ARRAY_PUSH(self->springs, ((Link){i, j, .length = length}), self->err);
}

static void find_springs(Relaxation *self) {
    const Vec3 *positions = self->state->positions;
    FOR_EACH (const Term, term, self->system->terms) {
        const int *atoms = term->atoms;
        if (term->kind == TERM_BOND) add_spring(self, atoms[0], atoms[1], term->parameters[0]);
        if (term->kind != TERM_ANGLE) continue;
        double a = vec_length(vec_sub(positions[atoms[0]], positions[atoms[1]]));
        double b = vec_length(vec_sub(positions[atoms[2]], positions[atoms[1]]));
        add_spring(self, atoms[0], atoms[2],
                   sqrt(fabs(a * a + b * b - 2 * a * b * cos(term->parameters[0]))));
    }
    FOR_EACH (const Star, star, self->system->stars)
        for (int k = 0; k < star->count; k++) add_spring(self, star->centre, star->ends[k], star->lengths[k]);
    FOR_EACH (const Water, water, self->system->waters)
        for (int k = 0; k < 3; k++)
            add_spring(self, water->oxygen + k, water->oxygen + (k + 1) % 3, k == 1 ? water->hh : water->oh);
}

/* Charges without a size of their own, such as water's hydrogens, get a small one. */
static void add_contact(void *context, int i, int j, Vec3 separation) {
    Relaxation *self = context;
    const Atom *a = &self->system->atoms[i], *b = &self->system->atoms[j];
    double sigma = self->sigmas[a->type * self->system->type_count + b->type];
    if (sigma == 0 && a->charge * b->charge != 0) sigma = 0.45 * self->smallest;
    if (sigma == 0 || vec_length(separation) > CONTACT * sigma + SKIN * self->smallest) return;
    if (a->molecule == b->molecule && system_excludes(self->system, i, j)) return;
    Vec3 shift = vec_sub(vec_sub(self->state->positions[i], self->state->positions[j]), separation);
    self->ok = self->ok && ARRAY_PUSH(self->contacts, ((Link){i, j, sigma, shift}), self->err);
}

static void find_contacts(Relaxation *self) {
    Neighbours *neighbours = nullptr;
    double radius =
        fmin(CONTACT * self->largest + SKIN * self->smallest, 0.499 * box_width(&self->state->box));
    self->contacts.count = 0;
    self->ok = self->ok && neighbours_create(&neighbours, self->state, radius, self->err);
    if (self->ok) neighbours_pairs(neighbours, add_contact, self);
    neighbours_free(neighbours);
    for (int i = 0; i < self->state->atom_count; i++) self->listed_at[i] = self->state->positions[i];
}

static Vec3 span(const Relaxation *self, const Link *link) {
    return vec_sub(vec_sub(self->state->positions[link->i], self->state->positions[link->j]), link->shift);
}

/* Returns the link's present length. */
static double push(Relaxation *self, const Link *link, double rest, bool pulls) {
    Vec3 r = span(self, link);
    double length = vec_length(r), gap = rest - length;
    if (gap < 0 && !pulls) return length;
    Vec3 move = length > 0 ? vec_scale(STEP * gap / length, r) : vec(STEP * gap, 0, 0);
    self->moves[link->i] = vec_add(self->moves[link->i], move);
    self->moves[link->j] = vec_sub(self->moves[link->j], move);
    self->energy += gap * gap;
    return length;
}

static void push_all(Relaxation *self) {
    self->energy = self->strain = 0;
    self->closest = CONTACT;
    FOR_EACH (const Link, link, self->contacts) {
        double distance = push(self, link, CONTACT * link->length, false) / link->length;
        self->closest = MIN(self->closest, distance);
    }
    FOR_EACH (const Link, link, self->springs) {
        double strain = fabs(push(self, link, link->length, true) - link->length) / link->length;
        self->strain = MAX(self->strain, strain);
    }
}

/* Returns whether the contacts must be found again. */
static bool move_atoms(Relaxation *self) {
    double reach = SKIN * self->smallest / 2;
    bool stale = false;
    for (int i = 0; i < self->state->atom_count; i++) {
        Vec3 move = self->moves[i], *position = &self->state->positions[i];
        if (vec_length(move) > reach) move = vec_scale(reach / vec_length(move), move);
        *position = vec_add(*position, move);
        self->moves[i] = vec_scale(MOMENTUM, move);
        stale |= vec_length(vec_sub(*position, self->listed_at[i])) > reach;
    }
    return stale;
}

static bool is_relaxed(const Relaxation *self) {
    return self->closest >= ENOUGH && self->strain <= MOST_STRAIN;
}

/* A search costs as much as dozens of rounds, so contacts may be stale for a while, but not at the end. */
static void descend(Relaxation *self) {
    double earlier_energy = INFINITY;
    bool stale = true;
    for (int round = 0; self->ok && round <= MOST_ROUNDS; round++) {
        if (stale && round % ROUNDS_BETWEEN_SEARCHES == 0) {
            find_contacts(self);
            stale = false;
        }
        push_all(self);
        if (!stale && is_relaxed(self)) return;
        if (round % ROUNDS_BETWEEN_CHECKS == 0) {
            if (self->energy > 0.98 * earlier_energy) return;
            earlier_energy = self->energy;
        }
        stale |= move_atoms(self);
    }
}

/* The descent can end with an atom caught between others, such as in the bend of a chain. If there are few
 * such places, their atoms are thrown aside for another try. If there are many, the room is simply short. */
static bool shake(Relaxation *self) {
    size_t count = 0;
    double tight = fmax(ENOUGH, self->closest + 0.01);
    FOR_EACH (const Link, link, self->contacts)
        if (vec_length(span(self, link)) < tight * link->length) self->contacts.at[count++] = *link;
    self->contacts.count = count;
    if (count == 0 || count > 10 + (size_t)self->state->atom_count / 50) return false;
    FOR_EACH (const Link, link, self->contacts) {
        Vec3 kick = random_direction(self->random), *positions = self->state->positions;
        positions[link->i] = vec_add_scaled(positions[link->i], link->length / 2, kick);
        positions[link->j] = vec_add_scaled(positions[link->j], -link->length / 2, kick);
    }
    return true;
}

static void relax(Relaxation *self) {
    find_springs(self);
    descend(self);
    for (int k = 0; k < MOST_SHAKES && self->ok && !is_relaxed(self) && shake(self); k++) descend(self);
}

bool overlaps_remove(const System *system, State *state, gsl_rng *random, double *closest, Error *err) {
    Relaxation self = {system, state, err, random, .closest = CONTACT};
    self.ok = ALLOCATE(self.sigmas, system->type_count * system->type_count, err) &&
              ALLOCATE(self.moves, state->atom_count, err) &&
              ALLOCATE(self.listed_at, state->atom_count, err);
    if (self.ok) find_sigmas(&self);
    if (self.largest > 0) relax(&self);
    *closest = self.closest;
    free(self.sigmas), free(self.moves), free(self.listed_at), free(self.springs.at), free(self.contacts.at);
    return self.ok;
}
