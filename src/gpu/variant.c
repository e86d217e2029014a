#include "gpu/variant.h"

#include "gpu/lj_rules.h"

/* Narrow teams waste fewer lanes at the end of a short list, but need more lists to fill the device. */
static int gpu_lanes(const DeviceInfo *device, const System *system, const Method *method, const Box *box) {
    if (method->pair_list.lanes != AUTOMATIC) return method->pair_list.lanes;
    double neighbours = system->atom_count / box_volume(box) * 4 * M_PI / 3 * pow(method_cutoff(method), 3);
    double clusters_a_unit = (double)system->atom_count / CLUSTER / device->compute_units;
    if (neighbours > 150) return 32;
    return clusters_a_unit > 200 ? 8 : clusters_a_unit > 15 ? 16 : 32;
}

static void choose_for_device(Variant *variant, const DeviceInfo *device) {
    variant->cpu_lanes = device->is_cpu && !device->is_gpu;
    if (variant->cpu_lanes) {
        variant->lanes = device->vector_width >= 16 ? 16 : 8;
        variant->force_group = variant->update_group = variant->mesh_group = 1;
        variant->scratch_words = (int)MIN(device->local_memory / sizeof(int) - 64, 12800);
        return;
    }
    int most = (int)device->max_group_size;
    variant->ptx = device->has_ptx;
    variant->force_group = MIN(variant->ptx ? 512 : 64, most);
    variant->update_group = MIN(variant->ptx ? 128 : 64, most);
    variant->mesh_group = MIN(256, most);
    variant->resident_group = 512;
    variant->scratch_words = (int)MIN(device->local_memory / sizeof(int) - 576, 8960);
}

static void choose_lj(Variant *variant, const System *system, const Method *method, const MeshPlan *plan) {
    Modifier modifier = method->lj.modifier;
    variant->lj_meshes = plan->lj_channels;
    variant->lj_rule = variant->lj_meshes ? RULE_TABLE : lj_rule_of(system);
    variant->lj_shape = modifier == MODIFIER_FORCE_SWITCH       ? SHAPE_FORCE_SWITCH
                        : modifier == MODIFIER_POTENTIAL_SWITCH ? SHAPE_POTENTIAL_SWITCH
                                                                : SHAPE_SHIFTED;
    variant->few_types =
        variant->cpu_lanes && variant->lj_rule == RULE_TABLE && system->type_count < variant->lanes;
    variant->dispersion_degree = variant->lj_meshes ? plan->dispersion_fit.degree : 0;

    bool of_type[MAX_ATOM_TYPES];
    for (int type = 0; type < system->type_count; type++) of_type[type] = type_has_lj(system, plan, type);
    int with_lj = 0, ghosts = 0;
    for (int i = 0; i < system->atom_count; i++) {
        const Atom *atom = &system->atoms[i];
        with_lj += of_type[atom->type];
        ghosts += !of_type[atom->type] && (variant->coulomb == FIELD_NONE || atom->charge == 0);
    }
    /* That rule works out an LJ term before it drops it, which would overflow as a ghost passes through. */
    if (variant->lj_rule == RULE_FLAGGED && ghosts) variant->lj_rule = RULE_PRODUCT;
    variant->sparse_lj = with_lj < 0.75 * system->atom_count;
}

static void choose_coulomb(Variant *variant, const Method *method, const MeshPlan *plan) {
    if (method->coulomb.method == COULOMB_NONE) return;
    variant->coulomb = FIELD_REACTION;
    variant->twin_range = method->coulomb.cutoff > method->lj.cutoff;
    if (method->coulomb.method != COULOMB_PME) return;
    variant->coulomb = plan->coulomb.kind == SPLIT_PROLATE ? FIELD_PROLATE : FIELD_GAUSSIAN;
    variant->coulomb_degree = plan->coulomb_fit.degree;
    variant->coulomb_centred = plan->coulomb_fit.centre != 0;
    variant->ewald_table = method->coulomb.kernel == EWALD_TABLE;
}

static void choose_topology(Variant *variant, const System *system) {
    size_t constrained = 3 * system->waters.count;
    variant->star_ends = 1;
    FOR_EACH (const Star, star, system->stars) {
        constrained += 1 + star->count;
        variant->star_ends = MAX(variant->star_ends, star->count);
    }
    variant->has_terms = system->terms.count > 0;
    variant->has_exclusions = system->exclusion_start[system->atom_count] > 0 &&
                              (variant->coulomb != FIELD_NONE || variant->lj_meshes);
    variant->has_free_atoms = constrained < (size_t)system->atom_count;
    variant->has_waters = system->waters.count > 0;
    variant->has_stars = system->stars.count > 0;
}

/* Two sheets of complex numbers; see cl/mesh_solve.cl. */
bool variant_mesh_is_small(const Variant *variant, const MeshPlan *plan) {
    int longest = MAX(plan->size[0], MAX(plan->size[1], plan->size[2])), halved = longest / 2 + 1;
    int pitch = variant->cpu_lanes ? ROUND_UP(halved, variant->lanes) : halved | 1;
    return longest <= SMALL_MESH_EDGE && 4 * (longest + 2) * pitch + 2 * TURN_WORDS <= variant->scratch_words;
}

Variant variant_choose(const DeviceInfo *device, const System *system, const Method *method, const Box *box,
                       const MeshPlan *plan) {
    Variant variant = {.triclinic = box_is_skewed(box), .mesh_order = plan->order};
    choose_for_device(&variant, device);
    if (!variant.cpu_lanes) variant.lanes = gpu_lanes(device, system, method, box);
    choose_coulomb(&variant, method, plan);
    choose_lj(&variant, system, method, plan);
    choose_topology(&variant, system);
    variant.resident = variant.ptx && variant_mesh_is_small(&variant, plan) &&
                       system->atom_count < 2500 * device->compute_units;
    return variant;
}

void variant_print(const Variant *variant, Bytes *text) {
#define AS_DEFINE(field, define) bytes_printf(text, "#define " #define " %d\n", variant->field);
    VARIANT_DEFINES(AS_DEFINE)
#undef AS_DEFINE
}
