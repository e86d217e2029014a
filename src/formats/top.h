/* GROMACS's .top topologies, as the "File formats" and "Topologies" chapters of its manual describe them. */
#ifndef FROGLET_FORMATS_TOP_H
#define FROGLET_FORMATS_TOP_H

#include "base/bytes.h"
#include "model/topology.h"

enum {
    MAX_TOPOLOGY_BYTES = 1 << 29, /* with its includes, and after macros are expanded */
    MAX_INCLUDE_DEPTH = 32,
    MAX_INCLUDES = 20000,
    MAX_CONDITION_DEPTH = 64,
    MAX_PARAMETER_LINES = 200000, /* in each of the sections that are looked up by type */
};

/* Both lists end with nullptr, or are nullptr. */
typedef struct {
    const char *const *include_path; /* searched after the including file's folder, and before GMXLIB */
    const char *const *defines;      /* NAME or NAME=VALUE */
} TopOptions;

/* What froglet lacks is refused, unless it is in a molecule type that the system does not use. `text` is the
 * contents of `path`, and is changed. topology_free() follows a failure too. */
bool top_parse(Topology *topology, const char *path, Bytes *text, const TopOptions *options, Error *err);

#endif
