/* Each bonded term is an energy of one coordinate: a distance, an angle or a dihedral. Its forces are the
 * energy's slope times the coordinate's gradient. The dihedral's gradient is that of Blondel and Karplus,
 * J. Comput. Chem. 17, 1132 (1996). Where a coordinate has no gradient, as in a straight chain, there is no
 * force. */
#include "reference/terms.h"

static Vec3 over_square(double scale, Vec3 v) {
    double square = vec_dot(v, v);
    return vec_scale(square > 0 ? scale / square : 0, v);
}

static double distance(const Vec3 x[2], Vec3 gradient[2]) {
    Vec3 bond = vec_sub(x[1], x[0]);
    gradient[1] = over_square(vec_length(bond), bond);
    gradient[0] = vec_scale(-1, gradient[1]);
    return vec_length(bond);
}

static double angle(const Vec3 x[3], Vec3 gradient[3]) {
    Vec3 a = vec_sub(x[0], x[1]), b = vec_sub(x[2], x[1]), normal = vec_cross(a, b);
    double sine = vec_length(normal);
    gradient[0] = over_square(sine, vec_cross(a, normal));
    gradient[2] = over_square(sine, vec_cross(normal, b));
    gradient[1] = vec_scale(-1, vec_add(gradient[0], gradient[2]));
    return atan2(sine, vec_dot(a, b));
}

static double dihedral(const Vec3 x[4], Vec3 gradient[4]) {
    Vec3 first = vec_sub(x[1], x[0]), axis = vec_sub(x[2], x[1]), last = vec_sub(x[3], x[2]);
    Vec3 m = vec_cross(first, axis), n = vec_cross(axis, last), along = over_square(1, axis);
    double length = vec_length(axis);
    gradient[0] = over_square(-length, m);
    gradient[3] = over_square(length, n);
    Vec3 lever =
        vec_add_scaled(vec_scale(vec_dot(last, along), gradient[3]), -vec_dot(first, along), gradient[0]);
    gradient[1] = vec_sub(lever, gradient[0]);
    gradient[2] = vec_scale(-1, vec_add(lever, gradient[3]));
    return atan2(length * vec_dot(first, n), vec_dot(m, n));
}

/* Each of these adds an energy and returns its slope. */

static double harmonic(double k, double offset, double *energy) {
    *energy += k / 2 * offset * offset;
    return k * offset;
}

static double periodic(const double *p, double phi, double *energy) {
    *energy += p[1] * (1 + cos(p[2] * phi - p[0]));
    return -p[1] * p[2] * sin(p[2] * phi - p[0]);
}

static double ryckaert(const double *p, double phi, double *energy) {
    double slope = 0;
    for (int n = 0; n < 6; n++) *energy += p[n] * pow(-cos(phi), n);
    for (int n = 1; n < 6; n++) slope += n * p[n] * pow(-cos(phi), n - 1) * sin(phi);
    return slope;
}

static double pair_14(const double *p, double f, double r, double *terms) {
    double dispersion = p[0] * pow(r, -6), repulsion = p[1] * pow(r, -12), coulomb = f * p[2] / r;
    terms[ENERGY_LJ_14] += repulsion - dispersion;
    terms[ENERGY_COULOMB_14] += coulomb;
    return (6 * dispersion - 12 * repulsion - coulomb) / r;
}

static double term_slope(const ForceField *field, const Term *term, double q, double *terms) {
    const double *p = term->parameters;
    switch (term->kind) {
    case TERM_BOND: return harmonic(p[1], q - p[0], &terms[ENERGY_BOND]);
    case TERM_UREY_BRADLEY:
    case TERM_ANGLE: return harmonic(p[1], q - p[0], &terms[ENERGY_ANGLE]);
    case TERM_PROPER: return periodic(p, q, &terms[ENERGY_PROPER]);
    case TERM_PERIODIC_IMPROPER: return periodic(p, q, &terms[ENERGY_IMPROPER]);
    case TERM_HARMONIC_IMPROPER:
        return harmonic(p[1], remainder(q - p[0], 2 * M_PI), &terms[ENERGY_IMPROPER]);
    case TERM_RYCKAERT: return ryckaert(p, q, &terms[ENERGY_PROPER]);
    default: return pair_14(p, coulomb_factor(field), q, terms);
    }
}

void term_gather(const Term *term, const State *state, Vec3 positions[4]) {
    positions[0] = vec(0, 0, 0);
    for (int k = 1; k < term_atom_count(term->kind); k++)
        positions[k] = vec_add(positions[k - 1], state_separation(state, term->atoms[k], term->atoms[k - 1]));
}

void term_evaluate(const ForceField *field, const Term *term, const Vec3 positions[4], Energies *energies,
                   Vec3 forces[4]) {
    int atoms = term_atom_count(term->kind);
    Vec3 gradient[4] = {};
    double coordinate = (atoms == 2 ? distance : atoms == 3 ? angle : dihedral)(positions, gradient);
    double slope = term_slope(field, term, coordinate, energies->terms);
    for (int k = 0; k < 4; k++) forces[k] = vec_scale(-slope, gradient[k]);
}
