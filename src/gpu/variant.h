/* Which kernels a system, a method and a device need. Only what changes the shape of the code is a define.
 * Every number is an argument, so that a scan over cut-offs, sizes or temperatures compiles once. */
#ifndef FROGLET_GPU_VARIANT_H
#define FROGLET_GPU_VARIANT_H

#include "base/bytes.h"
#include "cl/shared.h"
#include "device/device.h"
#include "physics/mesh_plan.h"

#define VARIANT_DEFINES(X) /* field, define */                                                               \
    X(cpu_lanes, CPU_LANES)                                                                                  \
    X(ptx, PTX)                                                                                              \
    X(resident, RESIDENT)                                                                                    \
    X(lanes, LANES)                                                                                          \
    X(force_group, FORCE_GROUP)                                                                              \
    X(update_group, UPDATE_GROUP)                                                                            \
    X(mesh_group, MESH_GROUP)                                                                                \
    X(resident_group, RESIDENT_GROUP)                                                                        \
    X(scratch_words, SCRATCH_WORDS)                                                                          \
    X(triclinic, TRICLINIC)                                                                                  \
    X(lj_rule, LJ_RULE)                                                                                      \
    X(lj_shape, LJ_SHAPE)                                                                                    \
    X(sparse_lj, SPARSE_LJ)                                                                                  \
    X(few_types, FEW_TYPES)                                                                                  \
    X(lj_meshes, LJ_MESHES)                                                                                  \
    X(dispersion_degree, DISPERSION_DEGREE)                                                                  \
    X(coulomb, COULOMB)                                                                                      \
    X(coulomb_degree, COULOMB_DEGREE)                                                                        \
    X(coulomb_centred, COULOMB_CENTRED)                                                                      \
    X(ewald_table, EWALD_TABLE)                                                                              \
    X(twin_range, TWIN_RANGE)                                                                                \
    X(mesh_order, MESH_ORDER)                                                                                \
    X(has_terms, HAS_TERMS)                                                                                  \
    X(has_exclusions, HAS_EXCLUSIONS)                                                                        \
    X(has_free_atoms, HAS_FREE_ATOMS)                                                                        \
    X(has_waters, HAS_WATERS)                                                                                \
    X(has_stars, HAS_STARS)                                                                                  \
    X(star_ends, STAR_ENDS)

#define AS_FIELD(field, define) int field;
typedef struct {
    VARIANT_DEFINES(AS_FIELD)
} Variant;
#undef AS_FIELD

/* Needs no device: `device` may be made up. */
Variant variant_choose(const DeviceInfo *device, const System *system, const Method *method, const Box *box,
                       const MeshPlan *plan);

/* Appends the defines, as source text. */
void variant_print(const Variant *variant, Bytes *text);

static inline int variant_meshes(const Variant *variant) {
    return (variant->coulomb >= FIELD_GAUSSIAN) + variant->lj_meshes;
}

/* Whether the plain transform's planes fit local memory. */
bool variant_mesh_is_small(const Variant *variant, const MeshPlan *plan);

#endif
