/* Constraints, in the geometry of one molecule. Each function takes the constrained bonds as they were and as
 * the free step would leave them, and gives each hydrogen's correction. Corrections lie along the old bonds,
 * which is what keeps leapfrog symplectic; the heavy atom takes the opposite momentum. */

/* A further Newton step, since an error here would be the same in every step. */
INLINE real exact_inverse_sqrt(real x) {
    real y = inverse_sqrt(x);
    return fused(0.5f * y, fused(-x * y, y, (real)1), y);
}

INLINE real exact_sqrt(real x) {
    real y = inverse_sqrt(x), root = x * y;
    return fused(0.5f * y, fused(-root, root, x), root);
}

INLINE Real3 unit(Real3 r) {
    return times(exact_inverse_sqrt(inner_product(r, r)), r);
}

/* SETTLE (Miyamoto and Kollman 1992): the rigid triangle that has the free step's centre of mass, heights
 * above the old plane, and angular momentum about its normal. Bonds lead from the oxygen. `share` is a
 * hydrogen's part of the mass. A water that has turned too far gets NaN. */
INLINE void settle(const Real3 *old, const Real3 *free, real height, real half_width, real share,
                   Real3 *corrections) {
    Real3 oxygen = times(-share, add(free[0], free[1]));
    Real3 z = unit(cross_product(old[0], old[1])), x = unit(cross_product(oxygen, z)),
          y = cross_product(z, x);
    real old_x[2], old_y[2], free_x[2], free_y[2];
    UNROLL for (int h = 0; h < 2; h++) {
        Real3 hydrogen = add(oxygen, free[h]);
        old_x[h] = inner_product(old[h], x), old_y[h] = inner_product(old[h], y);
        free_x[h] = inner_product(hydrogen, x), free_y[h] = inner_product(hydrogen, y);
    }

    /* Tilt by phi about x and by psi about y, to reach those heights. */
    real above = 2 * share * height, below = height - above;
    real sin_phi = inner_product(oxygen, z) * reciprocal(above), cos_phi = exact_sqrt(1 - sin_phi * sin_phi);
    real sin_psi = inner_product(subtract(free[0], free[1]), z) * reciprocal(2 * half_width * cos_phi);
    real across = half_width * exact_sqrt(1 - sin_psi * sin_psi), lean = half_width * sin_psi * sin_phi;
    real tilted_x[2] = {-across, across}, tilted_y[2] = {-below * cos_phi - lean, -below * cos_phi + lean};

    /* Turn by theta about z, so that the corrections exert no torque: alpha sin + beta cos = gamma. */
    real alpha = 0, beta = 0, gamma = 0;
    UNROLL for (int h = 0; h < 2; h++) {
        alpha += old_x[h] * tilted_x[h] + old_y[h] * tilted_y[h];
        beta += old_x[h] * tilted_y[h] - old_y[h] * tilted_x[h];
        gamma += old_x[h] * free_y[h] - old_y[h] * free_x[h];
    }
    real norm2 = alpha * alpha + beta * beta;
    real sin_theta = (alpha * gamma - beta * exact_sqrt(norm2 - gamma * gamma)) * reciprocal(norm2);
    real cos_theta = exact_sqrt(1 - sin_theta * sin_theta);

    UNROLL for (int h = 0; h < 2; h++) {
        real dx = tilted_x[h] * cos_theta - free_x[h] - tilted_y[h] * sin_theta;
        real dy = tilted_y[h] * cos_theta - free_y[h] + tilted_x[h] * sin_theta;
        corrections[h] = add_times(times(dx, x), dy, y);
    }
}

#define MAX_SHAKE_SWEEPS 200

/* SHAKE (Ryckaert, Ciccotti and Berendsen 1977) for the bonds from one atom to its hydrogens. `recoil` is a
 * hydrogen's mass over that atom's. A lane that does not converge gets NaN. */
INLINE void shake(const Real3 *old, const Real3 *free, const real *lengths, const real *recoil,
                  const ints *present, float tolerance, Real3 *corrections) {
    real pull[STAR_ENDS];
    UNROLL for (int h = 0; h < STAR_ENDS; h++) pull[h] = 0;
    Real3 centre = {0, 0, 0};
    ints unsettled;
    int sweeps = 0;
    do {
        unsettled = 0;
        UNROLL for (int h = 0; h < STAR_ENDS; h++) {
            if (!any_lane(present[h])) continue;
            Real3 bond = add_times(subtract(free[h], centre), pull[h], old[h]);
            real wanted = lengths[h] * lengths[h], error = wanted - inner_product(bond, bond);
            real change = error * reciprocal(2 * (1 + recoil[h]) * inner_product(bond, old[h]));
            change = present[h] ? change : (real)0;
            pull[h] += change;
            centre = add_times(centre, -recoil[h] * change, old[h]);
            unsettled |= present[h] & !(most(error, -error) <= 2 * tolerance * wanted);
        }
    } while (any_lane(unsettled) && ++sweeps < MAX_SHAKE_SWEEPS);
    UNROLL for (int h = 0; h < STAR_ENDS; h++) corrections[h] =
        times(unsettled ? (real)NAN : pull[h], old[h]);
}
