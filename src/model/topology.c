#include "model/topology.h"

LjPair topology_convert_lj(const Topology *topology, double sigma, double epsilon) {
    if (topology->combination == COMBINE_C6_C12) return (LjPair){sigma, epsilon};
    double sixth = pow(sigma, 6);
    return (LjPair){sigma < 0 ? 0 : 4 * epsilon * sixth, 4 * epsilon * sixth * sixth};
}

LjPair topology_combine_lj(const Topology *topology, int type_a, int type_b) {
    const ParticleType *a = &topology->types.at[type_a], *b = &topology->types.at[type_b];
    double sigma = topology->combination == COMBINE_LORENTZ_BERTHELOT ? (fabs(a->sigma) + fabs(b->sigma)) / 2
                                                                      : sqrt(fabs(a->sigma * b->sigma));
    return topology_convert_lj(topology, a->sigma < 0 || b->sigma < 0 ? -sigma : sigma,
                               sqrt(a->epsilon * b->epsilon));
}

int64_t topology_atom_count(const Topology *topology) {
    int64_t count = 0;
    FOR_EACH (const MoleculeBlock, block, topology->blocks)
        if (count < INT64_MAX / 2)
            count += block->count * (int64_t)topology->molecules.at[block->type].atoms.count;
    return count;
}

void topology_free(Topology *topology) {
    FOR_EACH (MoleculeType, molecule, topology->molecules) {
        free(molecule->atoms.at);
        free(molecule->terms.at);
        free(molecule->waters.at);
        free(molecule->constraints.at);
        free(molecule->links.at);
        free(molecule->exclusions.at);
        free(molecule->shape.at);
    }
    FOR_EACH (char *, file, topology->files) free(*file);
    free(topology->types.at);
    free(topology->overrides.at);
    free(topology->molecules.at);
    free(topology->blocks.at);
    free(topology->files.at);
    *topology = (Topology){};
}
