#include "tests/kernels/scene.h"

#include "build/velocities.h"
#include "physics/constraints.h"
#include "reference/reference.h"
#include "tests/support/test.h"

#include <string.h>

static struct {
    Atom atoms[SCENE_ATOMS];
    AtomType types[SCENE_TYPES];
    LjPair lj[SCENE_TYPES * SCENE_TYPES];
    size_t exclusion_start[SCENE_ATOMS + 1];
    int excluded[32 * SCENE_ATOMS];
    Term terms[2 * SCENE_ATOMS];
    Water waters[SCENE_ATOMS];
    Star stars[SCENE_ATOMS];
    Vec3 positions[SCENE_ATOMS], velocities[SCENE_ATOMS];
} room;

Method scene_method(CoulombMethod coulomb) {
    return (Method){.lj = {.cutoff = 0.9, .switch_radius = 0.6, .tolerance = 1e-3},
                    .coulomb = {.method = coulomb, .cutoff = 0.9, .epsilon_r = 1, .tolerance = 1e-5},
                    .pair_list = AUTOMATIC_PAIR_LIST,
                    .constraint_tolerance = DEFAULT_CONSTRAINT_TOLERANCE};
}

void scene_begin(Scene *scene, Method method, Box box, double spacing) {
    memset(&room, 0, sizeof room);
    *scene = (Scene){.system = {.units = units_physical(),
                                .type_count = SCENE_TYPES,
                                .atoms = room.atoms,
                                .types = room.types,
                                .lj = room.lj,
                                .exclusion_start = room.exclusion_start,
                                .excluded = room.excluded,
                                .terms.at = room.terms,
                                .waters.at = room.waters,
                                .stars.at = room.stars},
                     .state = {.box = box, .positions = room.positions, .velocities = room.velocities},
                     .method = method,
                     .spacing = spacing};
    scene_mix(scene, MIXING_GEOMETRIC);
}

void scene_mix(Scene *scene, Mixing mixing) {
    static const double sigma[SCENE_TYPES] = {0.3166, 0.27, 0.3, 0},
                        epsilon[SCENE_TYPES] = {0.65, 0.9, 0.4, 0};
    for (int a = 0; a < SCENE_TYPES; a++)
        for (int b = 0; b < SCENE_TYPES; b++) {
            double size = mixing == MIXING_GEOMETRIC ? sqrt(sigma[a] * sigma[b]) : (sigma[a] + sigma[b]) / 2;
            double depth = sqrt(epsilon[a] * epsilon[b]) * (mixing == MIXING_TABLE && a + b == 1 ? 1.5 : 1);
            scene->system.lj[a * SCENE_TYPES + b] =
                (LjPair){4 * depth * pow(size, 6), 4 * depth * pow(size, 12)};
        }
}

Box box_dodecahedron(double width) {
    return (Box){vec(width, 0, 0), vec(0, width, 0), vec(width / 2, width / 2, width / sqrt(2))};
}

Box box_octahedron(double width) {
    return (Box){vec(width, 0, 0), vec_scale(width / 3, vec(1, 2 * sqrt(2), 0)),
                 vec_scale(width / 3, vec(-1, sqrt(2), sqrt(6)))};
}

Vec3 random_vector(double size) {
    Vec3 v;
    for (int axis = 0; axis < 3; axis++) v.at[axis] = test_random(-size, size);
    return v;
}

static Vec3 random_direction() {
    Vec3 v = random_vector(1);
    return vec_scale(1 / vec_length(v), v);
}

/* Sites are numbered by cubic shells around the corner. */
static Vec3 take_site(Scene *scene) {
    const Box *box = &scene->state.box;
    const Vec3 edges[] = {box->a, box->b, box->c};
    for (;;) {
        int number = scene->next_site++, shell = (int)cbrt(number + 0.5),
            rest = number - shell * shell * shell;
        assert_that(shell < 64, "the box is full");
        int top = (shell + 1) * (shell + 1), side = shell * (shell + 1);
        Vec3 site = rest < top ? vec(rest % (shell + 1), floor(rest / (shell + 1.0)), shell)
                    : rest < top + side
                        ? vec((rest - top) % (shell + 1), shell, floor((rest - top) / (shell + 1.0)))
                        : vec(shell, (rest - top - side) % shell, floor((double)(rest - top - side) / shell));
        bool inside = true;
        for (int axis = 0; axis < 3; axis++) {
            double sites = floor(vec_length(edges[axis]) / scene->spacing + 1e-9);
            inside &= site.at[axis] < sites;
            site.at[axis] = (site.at[axis] - 0.6) / sites;
        }
        if (inside) return vec_add(box_to_cartesian(box, site), random_vector(0.02));
    }
}

static void append_atom(Scene *scene, int type, double charge, Vec3 position) {
    static const double masses[SCENE_TYPES] = {16, 23, 12, 1.008};
    System *system = &scene->system;
    int i = system->atom_count++;
    assert_that(i < SCENE_ATOMS, "the scene is full");
    system->atoms[i] =
        (Atom){masses[type], charge, type, system->molecule_count, system->molecule_count + 1, "X", "MOL"};
    system->exclusion_start[i + 1] = system->exclusion_start[i];
    scene->state.positions[scene->state.atom_count++] = position;
}

static void end_molecule(Scene *scene, int first) {
    for (int i = first; i < scene->system.atom_count; i++)
        for (int j = first; j < i; j++) scene_exclude(scene, i, j);
    scene->system.molecule_count++;
}

void scene_add_atom(Scene *scene, int type, double charge, Vec3 position) {
    append_atom(scene, type, charge, position);
    scene->system.molecule_count++;
}

static void insert_exclusion(System *system, int i, int j) {
    size_t at = system->exclusion_start[i], total = system->exclusion_start[system->atom_count];
    assert_that(total < COUNT_OF(room.excluded), "too many exclusions");
    while (at < system->exclusion_start[i + 1] && system->excluded[at] < j) at++;
    memmove(system->excluded + at + 1, system->excluded + at, (total - at) * sizeof(int));
    system->excluded[at] = j;
    for (int later = i + 1; later <= system->atom_count; later++) system->exclusion_start[later]++;
}

void scene_exclude(Scene *scene, int i, int j) {
    if (i == j || system_excludes(&scene->system, i, j)) return;
    insert_exclusion(&scene->system, i, j);
    insert_exclusion(&scene->system, j, i);
}

void scene_add_ions(Scene *scene, int count) {
    for (int k = 0; k < count; k++)
        scene_add_atom(scene, k % BARE_TYPE, k % 2 ? -0.5 : 0.5, take_site(scene));
}

void scene_add_waters(Scene *scene, int count) {
    const double oh = 0.1, hh = 0.1633;
    for (int k = 0; k < count; k++) {
        int first = scene->system.atom_count;
        Vec3 oxygen = take_site(scene), axis = random_direction(), side = vec_cross(axis, random_direction());
        Vec3 middle = vec_add_scaled(oxygen, sqrt(oh * oh - hh * hh / 4), axis);
        append_atom(scene, 0, -0.8476, oxygen);
        for (int sign = -1; sign <= 1; sign += 2)
            append_atom(scene, BARE_TYPE, 0.4238,
                        vec_add_scaled(middle, sign * hh / 2 / vec_length(side), side));
        scene->system.waters.at[scene->system.waters.count++] = (Water){first, oh, hh};
        end_molecule(scene, first);
    }
}

/* The term's atoms count from `first`. */
static void add_term(System *system, int first, Term term) {
    for (int k = 0; k < term_atom_count(term.kind); k++) term.atoms[k] += first;
    system->terms.at[system->terms.count++] = term;
}

static void add_hydrogens(Scene *scene, int first, int carbon) {
    System *system = &scene->system;
    Star star = {first + carbon, carbon + 1, {}, {}};
    int neighbour = carbon ? carbon - 1 : 1;
    Vec3 centre = scene->state.positions[first + carbon];
    Vec3 bond = vec_sub(centre, scene->state.positions[first + neighbour]);
    Vec3 u = vec_cross(bond, random_direction()), v = vec_cross(bond, u);
    for (int k = 0; k < star.count; k++) {
        star.ends[k] = system->atom_count;
        star.lengths[k] = 0.1 + 0.003 * k;
        Vec3 arm =
            vec_add_scaled(vec_scale(cos(1.5 * k) / vec_length(u), u), sin(1.5 * k) / vec_length(v), v);
        arm = vec_add_scaled(arm, 0.35 / vec_length(bond), bond);
        append_atom(scene, BARE_TYPE, 0.06, vec_add_scaled(centre, star.lengths[k] / vec_length(arm), arm));
        add_term(system, first, (Term){TERM_ANGLE, {star.ends[k] - first, carbon, neighbour}, {1.91, 300}});
        if (k)
            add_term(
                system, first,
                (Term){TERM_ANGLE, {star.ends[k] - first, carbon, star.ends[k - 1] - first}, {1.4, 200}});
    }
    system->stars.at[system->stars.count++] = star;
}

void scene_add_chains(Scene *scene, int count) {
    static const Term backbone[] = {{TERM_BOND, {0, 1}, {0.15, 1e5}},
                                    {TERM_BOND, {1, 2}, {0.15, 1e5}},
                                    {TERM_BOND, {3, 2}, {0.155, 2e5}},
                                    {TERM_ANGLE, {0, 1, 2}, {1.9, 400}},
                                    {TERM_ANGLE, {1, 2, 3}, {2, 500}},
                                    {TERM_UREY_BRADLEY, {0, 2}, {0.25, 1e4}},
                                    {TERM_PROPER, {0, 1, 2, 3}, {0.4, 5, 3}},
                                    {TERM_PERIODIC_IMPROPER, {3, 2, 1, 0}, {M_PI, 4, 2}},
                                    {TERM_HARMONIC_IMPROPER, {0, 1, 2, 3}, {2.8, 10}},
                                    {TERM_RYCKAERT, {0, 1, 2, 3}, {9, 12, -13, -3, 26, -31}},
                                    {TERM_PAIR_14, {0, 3}, {1e-3, 1e-6, 0.02}}};
    for (int k = 0; k < count; k++) {
        int first = scene->system.atom_count;
        double twist = test_random(1, 2 * M_PI - 1);
        Vec3 site = take_site(scene);
        const Vec3 carbons[] = {vec(-0.125, 0.14, 0), vec(-0.075, 0, 0), vec(0.075, 0, 0),
                                vec(0.13, 0.14 * cos(twist), 0.14 * sin(twist))};
        for (int c = 0; c < 4; c++)
            append_atom(scene, 2, -0.06 * (4 - c), vec_add(site, vec_add(carbons[c], random_vector(0.003))));
        for (int c = 0; c < 4; c++) add_hydrogens(scene, first, c);
        for (size_t t = 0; t < COUNT_OF(backbone); t++) add_term(&scene->system, first, backbone[t]);
        end_molecule(scene, first);
    }
}

void scene_begin_solution(Scene *scene) {
    scene_begin(scene, scene_method(COULOMB_PME), box_dodecahedron(2.5), 0.8);
    scene_add_chains(scene, 8);
    scene->spacing = 0.33;
    scene->next_site = 125;
    scene_add_waters(scene, 200);
}

void scene_add_rock_salt(Scene *scene, int per_edge) {
    for (int x = 0; x < per_edge; x++)
        for (int y = 0; y < per_edge; y++)
            for (int z = 0; z < per_edge; z++)
                scene_add_atom(scene, BARE_TYPE, (x + y + z) % 2 ? 1 : -1,
                               box_to_cartesian(&scene->state.box, vec_scale(1.0 / per_edge, vec(x, y, z))));
}

void scene_strain(Scene *scene, int a, int b, double amount) {
    State *state = &scene->state;
    Vec3 *edges[] = {&state->box.a, &state->box.b, &state->box.c};
    for (int axis = 0; axis < 3; axis++) edges[axis]->at[a] += amount * edges[axis]->at[b];
    for (int i = 0; i < state->atom_count; i++)
        state->positions[i].at[a] += amount * state->positions[i].at[b];
}

void scene_heat(Scene *scene, double temperature, double dt) {
    Error err = {};
    assert_ok(velocities_draw(&scene->system, &scene->state, temperature, 1, &err), &err);
    constrain_velocities(&scene->system, &scene->state, dt);
}

static void assert_distance(const State *state, int i, int j, double length, double tolerance) {
    double r = vec_length(state_separation(state, i, j));
    assert_that(fabs(r / length - 1) <= tolerance, "atoms %d and %d are %.12g apart, not %g", i, j, r,
                length);
}

void assert_constrained(const Scene *scene, double tolerance) {
    FOR_EACH (const Water, water, scene->system.waters)
        for (int k = 0; k < 3; k++)
            assert_distance(&scene->state, water->oxygen + k, water->oxygen + (k + 1) % 3,
                            k == 1 ? water->hh : water->oh, tolerance);
    FOR_EACH (const Star, star, scene->system.stars)
        for (int k = 0; k < star->count; k++)
            assert_distance(&scene->state, star->centre, star->ends[k], star->lengths[k], tolerance);
}

void scene_reference(const Scene *scene, Evaluation *result) {
    Error err = {};
    assert_ok(reference_evaluate(&scene->system, &scene->method, &scene->state, &result->energies,
                                 result->forces, &err),
              &err);
}

static double force_distance(const Scene *scene, const Evaluation *a, const Evaluation *b) {
    double sum = 0;
    for (int i = 0; i < scene->system.atom_count; i++)
        sum += pow(vec_length(vec_sub(a->forces[i], b->forces[i])), 2);
    return sqrt(sum / scene->system.atom_count);
}

void assert_agree(const Scene *scene, const Evaluation *found, const Evaluation *right, double tolerance) {
    int atoms = scene->system.atom_count;
    static const Evaluation nothing;
    double force = force_distance(scene, right, &nothing),
           error = force_distance(scene, found, right) / force;
    assert_that(error <= tolerance, "%d atoms: the force error is %g, over %g", atoms, error, tolerance);

    /* A term may cancel to nothing, so its size is at least the work of the forces over 0.1 nm. */
    double size = 0.1 * atoms * force + fabs(energies_potential(&right->energies));
    for (int term = 0; term < ENERGY_TERM_COUNT; term++) {
        double a = found->energies.terms[term], b = right->energies.terms[term];
        assert_that(fabs(a - b) <= tolerance * (size + fabs(b)), "%d atoms: %s is %.9g, not %.9g", atoms,
                    energy_term_name(term), a, b);
    }
    for (int k = 0; k < 9; k++) {
        double a = found->energies.virial[k / 3][k % 3], b = right->energies.virial[k / 3][k % 3];
        assert_that(fabs(a - b) <= 3 * tolerance * size, "%d atoms: virial[%d][%d] is %.9g, not %.9g", atoms,
                    k / 3, k % 3, a, b);
    }
}
