/* Each sampled atom's force is summed again on the host, along with how far a correct device may be from it.
 * That allowance grows with the magnitudes of the parts rather than with their sum, which a perfect lattice
 * makes zero. The host uses the engine's own mesh, so even a coarse one can be held tightly. */
#include "prepare/startup_check.h"

#include "model/neighbours.h"
#include "reference/terms.h"

#include <float.h>

enum { SAMPLE_ATOMS = 64 };

constexpr double ROUNDING = 3e-5;      /* of a force, generously */
constexpr double MESH_ROUNDING = 2e-3; /* it is a difference of potentials that a whole transform made */
constexpr double STEEPEST_POWER = 14;  /* r^-12 makes the force over r fall as r^-14 */

typedef struct {
    Vec3 force;
    double size, allowance;
    int parts;
} Expected;

typedef struct {
    ForceField field;
    const State *state;
    double blur;       /* how far single precision may misplace an atom */
    double force_unit; /* of the device's fixed point */
    int count, stride; /* the sample is atoms 0, stride, 2 stride ... */
    Expected expected[SAMPLE_ATOMS];
} Audit;

/* Not a multiple of a small molecule's size, so that the sample holds all its kinds of atom. */
static int sample_stride(int atom_count) {
    int stride = DIVIDE_UP(atom_count, SAMPLE_ATOMS);
    while (stride % 2 == 0 || stride % 3 == 0 || stride % 5 == 0) stride++;
    return stride;
}

static Expected *expected_of(Audit *audit, int atom) {
    return atom % audit->stride ? nullptr : &audit->expected[atom / audit->stride];
}

static void expect(Expected *expected, Vec3 force, double size, double doubt) {
    expected->force = vec_add(expected->force, force);
    expected->size += size;
    expected->allowance += ROUNDING * size + doubt;
    expected->parts++;
}

/* A pair at the cut-off may fall on either side. `misfit` is what the kernel's polynomial adds to the force
 * over r. An excluded pair, which has no cut-off, may be computed with or without it. */
static void expect_pair_term(Audit *audit, int i, Vec3 separation, PairTerm term, double cutoff,
                             double misfit) {
    double r = vec_length(separation), doubt = term.size * STEEPEST_POWER * audit->blur;
    if (r > cutoff + audit->blur) return;
    if (r > cutoff - audit->blur) doubt += (fabs(term.force) + fabs(misfit)) * r;
    if (isinf(cutoff)) doubt += fabs(misfit) * r;
    expect(expected_of(audit, i), vec_scale(term.force + misfit, separation), term.size * r, doubt);
}

static double fit_error(const Split *split, const SmoothFit *fit, double r) {
    return r < split->cutoff * (1 + ROUNDING) ? fit_force(fit, r) - split_smooth_force(split, r) : 0;
}

static void expect_pair(Audit *audit, int i, int j, Vec3 separation, bool excluded) {
    const ForceField *field = &audit->field;
    const MeshPlan *plan = field->plan;
    const Atom *a = &field->system->atoms[i], *b = &field->system->atoms[j];
    const Method *method = field->method;
    double r = vec_length(separation), grid_c6 = mesh_plan_grid_c6(plan, a->type, b->type);
    double fitted_qq =
        method->coulomb.kernel == EWALD_TABLE ? 0 : coulomb_factor(field) * a->charge * b->charge;
    expect_pair_term(audit, i, separation, pair_lj(field, i, j, r, excluded),
                     excluded ? INFINITY : method->lj.cutoff,
                     grid_c6 * fit_error(&plan->dispersion, &plan->dispersion_fit, r));
    expect_pair_term(audit, i, separation, pair_coulomb(field, i, j, r, excluded),
                     excluded ? INFINITY : method->coulomb.cutoff,
                     -fitted_qq * fit_error(&plan->coulomb, &plan->coulomb_fit, r));
}

static void visit_neighbour(void *context, int i, int j, Vec3 separation) {
    Audit *audit = context;
    if (!system_excludes(audit->field.system, i, j)) expect_pair(audit, i, j, separation, false);
}

static bool expect_pairs(Audit *audit, Error *err) {
    const System *system = audit->field.system;
    const State *state = audit->state;
    Neighbours *neighbours;
    if (!neighbours_create(&neighbours, state, method_cutoff(audit->field.method) + audit->blur, err))
        return false;
    for (int i = 0; i < system->atom_count; i += audit->stride) {
        neighbours_of(neighbours, i, visit_neighbour, audit);
        for (size_t k = system->exclusion_start[i]; k < system->exclusion_start[i + 1]; k++) {
            int j = system->excluded[k];
            expect_pair(audit, i, j, state_separation(state, i, j), true);
        }
    }
    neighbours_free(neighbours);
    return true;
}

/* A stiff term, or a dihedral in a straight chain, magnifies the blur. Moving its atoms shows by how much. */
static void expect_term(Audit *audit, const Term *term, int member, Expected *expected) {
    Vec3 positions[4], forces[4], blurred[4];
    Energies unused = {};
    term_gather(term, audit->state, positions);
    term_evaluate(&audit->field, term, positions, &unused, forces);
    double doubt = 0;
    for (int k = 0; k < term_atom_count(term->kind); k++)
        for (int axis = 0; axis < 3; axis++) {
            positions[k].at[axis] += audit->blur;
            term_evaluate(&audit->field, term, positions, &unused, blurred);
            positions[k].at[axis] -= audit->blur;
            doubt += vec_length(vec_sub(blurred[member], forces[member]));
        }
    expect(expected, forces[member], vec_length(forces[member]), doubt);
}

static void expect_terms(Audit *audit) {
    FOR_EACH (const Term, term, audit->field.system->terms)
        for (int member = 0; member < term_atom_count(term->kind); member++) {
            Expected *expected = expected_of(audit, term->atoms[member]);
            if (expected) expect_term(audit, term, member, expected);
        }
}

static bool expect_mesh(Audit *audit, Channel channel, Error *err) {
    int atoms[SAMPLE_ATOMS];
    Vec3 forces[SAMPLE_ATOMS] = {};
    for (int k = 0; k < audit->count; k++) atoms[k] = k * audit->stride;
    if (!mesh_sum(&audit->field, &channel, audit->state, atoms, audit->count, forces, err)) return false;

    /* The rounding is that of the strongest source's field, even for an atom that feels no force. */
    double strongest = 0, half = channel.split->cutoff / 2;
    for (int i = 0; i < audit->state->atom_count; i++)
        strongest = fmax(strongest, fabs(channel_weight(&audit->field, &channel, i)));
    double field = channel.factor * strongest * half * split_smooth_force(channel.split, half);

    /* In a skewed box the shortest wave along an edge has two equally good aliases, and the device may take
     * the other. They differ by a part of the mesh's own error. */
    double doubt = MESH_ROUNDING + box_is_skewed(&audit->state->box) * 3 * audit->field.plan->force_error;
    for (int k = 0; k < audit->count; k++) {
        double size = vec_length(forces[k]) + fabs(field * channel_weight(&audit->field, &channel, atoms[k]));
        expect(&audit->expected[k], forces[k], size, doubt * size);
    }
    return true;
}

static bool compare(const Audit *audit, const Vec3 *forces, StartupCheck *result, Error *err) {
    double errors = 0, sizes = 0;
    for (int k = 0; k < audit->count; k++) {
        const Expected *expected = &audit->expected[k];
        if (!isfinite(expected->allowance)) continue;
        Vec3 found = forces[k * audit->stride], right = expected->force;
        double error = vec_length(vec_sub(found, right));
        double fixed_point = 3 * audit->force_unit * sqrt(expected->parts + 1); /* each part is rounded */
        if (!(error <= expected->allowance + fixed_point))
            return fail_with(
                err, STATUS_DEVICE,
                "the device computes wrong forces: (%.6g, %.6g, %.6g) on atom %d, where double precision "
                "gives (%.6g, %.6g, %.6g). Try another device (`froglet devices`) or a newer OpenCL driver",
                found.x, found.y, found.z, k * audit->stride + 1, right.x, right.y, right.z);
        result->atoms++;
        errors += error * error;
        sizes += expected->size * expected->size;
    }
    result->force_error = sizes > 0 ? sqrt(errors / sizes) : 0;
    return true;
}

static bool audit_forces(const Md *md, const System *system, const Method *method, const State *state,
                         const Vec3 *forces, StartupCheck *result, Error *err) {
    MdFacts facts = md_facts(md);
    const Box *box = &state->box;
    Audit audit = {.field = {system, method, facts.mesh},
                   .state = state,
                   .force_unit = facts.force_unit,
                   .blur = FLT_EPSILON * (vec_length(box->a) + vec_length(box->b) + vec_length(box->c)),
                   .stride = sample_stride(system->atom_count)};
    audit.count = DIVIDE_UP(system->atom_count, audit.stride);
    if (!expect_pairs(&audit, err)) return false;
    expect_terms(&audit);
    for (int index = 0; index < channel_count(&audit.field); index++)
        if (!expect_mesh(&audit, channel_at(&audit.field, index), err)) return false;
    return compare(&audit, forces, result, err);
}

bool startup_check(Md *md, const System *system, const Method *method, const State *state,
                   StartupCheck *result, Error *err) {
    *result = (StartupCheck){};
    Vec3 *forces;
    if (!ALLOCATE(forces, system->atom_count, err)) return false;
    Energies energies;
    Error trouble = {};
    bool ok = md_evaluate(md, state, &energies, forces, &trouble)
                  ? audit_forces(md, system, method, state, forces, result, err)
                  : trouble.status == STATUS_UNSTABLE || error_pass_on(&trouble, err);
    free(forces);
    return ok;
}
