/* Between atoms and the mesh: spreading with B-splines, and gathering forces with their derivatives (Essmann
 * et al. 1995). Coulomb has one mesh and LJ-PME up to seven; they differ only in each atom's weight.
 *
 * A work-group owns a chunk of slots, and a work-item an atom. Slots in a row are close in space, so their
 * splines fit a small tile of the mesh, which is kept in local memory: 125 atomics an atom become about ten.
 */

#define COULOMB_MESHES (COULOMB >= FIELD_GAUSSIAN)
#define MESHES (COULOMB_MESHES + LJ_MESHES)

#if MESHES

#define TILE_WORDS (SCRATCH_WORDS - MESH_SLACK - 8) /* the last words hold its bounds */

INLINE int3 mesh_size(const Context *c) {
    return (int3)(c->p.mesh.nx, c->p.mesh.ny, c->p.mesh.nz);
}

INLINE const global float *channel_table(const Context *c, int channel) {
    return c->channels + channel * (c->p.field.type_count + 2);
}

/* Atoms in consecutive slots, one for each lane. */
typedef struct {
    Slots slots;
    ints present;
    Quad position;
} Run;

#define FOR_RUNS(slot, first, end)                                                                           \
    for (uint slot = (first) + group_item() * VECTOR; slot < (end); slot += group_size() * VECTOR)

INLINE Run run_load(const Context *c, uint first, uint end) {
    Slots slots = slots_from(first, end);
    return (Run){slots, first + element_numbers() < end, gather(c->positions, slots)};
}

INLINE real run_weights(const Context *c, const Run *run, int channel) {
    real weight = as_real(run->position.w) * c->p.mesh.charge_weight, type, unused;
    if (LJ_MESHES && channel >= COULOMB_MESHES) {
        gather_two(c->lj, run->slots, &type, &unused);
        weight = look_up(channel_table(c, channel), as_uints(type), INT_MAX);
    }
    return run->present ? weight : (real)0;
}

typedef struct {
    real weights[MESH_ORDER], slopes[MESH_ORDER];
} Spline;

/* The weights of the points from the atom's cell upwards, by the recursion over orders. The cell is the high
 * word of fraction times size, and the place within it the low word. */
INLINE Spline spline_at(uints fraction, int size) {
    real t = 1 - to_real(as_ints(fraction * (WRAP * size) >> 8)) * 0x1p-24f;
    Spline spline;
    real *w = spline.weights;
    w[0] = 1;
    UNROLL for (int order = 2; order <= MESH_ORDER; order++) {
        UNROLL for (int k = MESH_ORDER - 1; k >= 0; k--) {
            if (k >= order) continue;
            real own = k < order - 1 ? w[k] : (real)0, before = k > 0 ? w[k - 1] : (real)0;
            spline.slopes[k] = before - own;
            w[k] = ((t + k) * own + ((order - k) - t) * before) * (1.0f / (order - 1));
        }
    }
    return spline;
}

typedef struct {
    uint first, end; /* slots */
    int3 corner;     /* its first point on the mesh, give or take a period */
    int3 size;
} Tile;

/* How many cells an atom is past `origin`: from `least`, to a period more. */
INLINE ints cells_past(uints fraction, int n, int origin, int least) {
    ints cells = as_ints(high_word(fraction * WRAP, n)) - origin;
    return cells + (cells < least ? (ints)n : cells >= least + n ? (ints)-n : (ints)0);
}

/* The tile for as many of the slots as fit one, found by halving. */
INLINE Tile tile_fit(const Context *c, uint first, uint end) {
    int3 n = mesh_size(c);
    uint4 lead = c->positions[first] * WRAP;
    int3 home = (int3)((int)mul_hi(lead.x, (uint)n.x), (int)mul_hi(lead.y, (uint)n.y),
                       (int)mul_hi(lead.z, (uint)n.z));
    local int *bounds = c->scratch + SCRATCH_WORDS - 6;
    for (;; end -= (end - first) / 2) {
        ints extremes[6] = {(ints)0, (ints)0, (ints)0, (ints)0, (ints)0, (ints)0};
        FOR_RUNS (slot, first, end) {
            Quad at = run_load(c, slot, end).position;
            ints cells[3] = {cells_past(at.x, n.x, home.x, -n.x / 2), cells_past(at.y, n.y, home.y, -n.y / 2),
                             cells_past(at.z, n.z, home.z, -n.z / 2)};
            UNROLL for (int k = 0; k < 6; k++) {
                ints reach = k < 3 ? -cells[k] : cells[k - 3];
                extremes[k] = reach > extremes[k] ? reach : extremes[k];
            }
        }
        group_barrier();
        for (uint k = group_item(); k < 6; k += group_size()) bounds[k] = 0;
        group_barrier();
        if (group_item() < end - first) {
            UNROLL for (int k = 0; k < 6; k++) group_max(bounds + k, extremes[k]);
        }
        group_barrier();
        int3 below = (int3)(bounds[0], bounds[1], bounds[2]);
        int3 size = (int3)(bounds[3], bounds[4], bounds[5]) + below + MESH_ORDER;
        if (size.x * size.y * size.z <= TILE_WORDS) return (Tile){first, end, home - below, size};
    }
}

/* Where in the tile each atom's splines begin. */
INLINE ints tile_places(const Context *c, const Tile *tile, Quad at) {
    int3 n = mesh_size(c);
    ints x = cells_past(at.x, n.x, tile->corner.x, 0), y = cells_past(at.y, n.y, tile->corner.y, 0);
    return (cells_past(at.z, n.z, tile->corner.z, 0) * tile->size.y + y) * tile->size.x + x;
}

/* For a place from -n to 3n - 1. */
INLINE int around(int place, int n) {
    place += place < 0 ? n : place >= n ? -n : 0;
    return place >= n ? place - n : place;
}

/* For small numbers, and far cheaper than a division of integers. */
INLINE int quotient(int a, int b) {
    return (int)(((float)a + 0.5f) * (1.0f / (float)b));
}

INLINE size_t mesh_words(const Context *c) {
    return (size_t)c->p.mesh.row_pitch * c->p.mesh.ny * c->p.mesh.nz;
}

INLINE size_t mesh_copy_start(const Context *c, uint copy) {
    return copy * (MESHES * mesh_words(c) + MESH_SLACK);
}

#if CPU_LANES
/* A vector at a time, up to where the mesh wraps around. What runs over the end is zero, or is overwritten.
 */
INLINE void row_exchange(local int *words, global int *weights, const global float *potential, int corner,
                         int width, int n, bool outwards) {
    for (int x = 0, count; x < width; x += count) {
        int point = around(corner + x, n);
        count = least(least(width - x, n - point), VECTOR);
        uints values = as_ints(element_numbers()) < count ? as_uints(local_load(words + x)) : (uints)0;
        if (outwards)
            *(global loose_uints *)(weights + point) += values;
        else
            local_store(words + x, *(const global loose_real *)(potential + point));
    }
}
#else
/* Reads several points before it needs the first, so as to wait for memory only once. */
INLINE void row_exchange(local int *words, global int *weights, const global float *potential, int corner,
                         int width, int n, bool outwards) {
    for (int first = group_item() % TILE_ROW_ITEMS; first < width; first += TILE_ROW_ITEMS * TILE_ROW_ITEMS) {
        int values[TILE_ROW_ITEMS];
        UNROLL for (int k = 0, x = first; k < TILE_ROW_ITEMS; k++, x += TILE_ROW_ITEMS) {
            values[k] = x >= width ? 0 : outwards ? words[x] : as_int(potential[around(corner + x, n)]);
        }
        UNROLL for (int k = 0, x = first; k < TILE_ROW_ITEMS; k++, x += TILE_ROW_ITEMS) {
            if (!outwards && x < width) words[x] = values[k];
            if (outwards && values[k]) add_int(weights + around(corner + x, n), values[k]);
        }
    }
}
#endif

/* Adds the tile to the integer mesh, or fills it from the potential. On a CPU, the rows are often in another
 * core's cache. */
INLINE void tile_exchange(const Context *c, const Tile *tile, int channel, bool outwards) {
    int3 n = mesh_size(c), corner = tile->corner;
    global int *weights = c->mesh_weights + mesh_copy_start(c, c->copy) + channel * mesh_words(c);
    const global float *potential = c->mesh + channel * mesh_words(c);
    const global float *mesh = outwards ? (const global float *)weights : potential;
    int next_plane = n.y * c->p.mesh.row_pitch + around(corner.x, n.x);
    for (int row = group_item() / TILE_ROW_ITEMS; row < tile->size.y * tile->size.z;
         row += group_size() / TILE_ROW_ITEMS) {
        int z = quotient(row, tile->size.y), y = row - z * tile->size.y;
        int start = (around(corner.z + z, n.z) * n.y + around(corner.y + y, n.y)) * c->p.mesh.row_pitch;
        local int *words = c->scratch + row * tile->size.x;
        read_ahead(mesh + start + next_plane, 32);
        row_exchange(words, weights + start, potential + start, corner.x, tile->size.x, n.x, outwards);
    }
}

/* Adding 1.5 * 2^23 leaves a float's nearest integer in its low bits. */
#define ROUNDER 12582912.0f

/* Splines are worked out for all lanes at once. Then each atom's turn comes, with x along a vector. */
#define OF_ATOM(values, atom) ((const float *)&(values))[atom]

INLINE float8 row_of_atom(const real *values, int atom) {
#define POINT(k) (k < MESH_ORDER ? OF_ATOM(values[k % MESH_ORDER], atom) : 0)
    return (float8)(POINT(0), POINT(1), POINT(2), POINT(3), POINT(4), POINT(5), POINT(6), POINT(7));
}

INLINE void run_spread(const Context *c, const Tile *tile, Quad at, real weight) {
    int3 n = mesh_size(c);
    Spline sx = spline_at(at.x, n.x), sy = spline_at(at.y, n.y), sz = spline_at(at.z, n.z);
    UNROLL for (int z = 0; z < MESH_ORDER; z++) sz.weights[z] *= weight * c->p.mesh.weight_scale;
    ints places = tile_places(c, tile, at);

    _Pragma("unroll 1") for (int atom = 0; atom < VECTOR; atom++) {
        float8 row = row_of_atom(sx.weights, atom);
        local int *corner = c->scratch + ((const int *)&places)[atom];
        UNROLL for (int z = 0; z < MESH_ORDER; z++) {
            float8 layer = row * OF_ATOM(sz.weights[z], atom);
            UNROLL for (int y = 0; y < MESH_ORDER; y++) {
                int8 values = as_int8(layer * OF_ATOM(sy.weights[y], atom) + ROUNDER) - as_int(ROUNDER);
                row_add(corner + (z * tile->size.y + y) * tile->size.x, values);
            }
        }
    }
}

/* The gradient of the interpolated potential, by each atom's three fractions. */
INLINE Real3 run_gather(const Context *c, const Tile *tile, Quad at) {
    int3 n = mesh_size(c);
    Spline sx = spline_at(at.x, n.x), sy = spline_at(at.y, n.y), sz = spline_at(at.z, n.z);
    ints places = tile_places(c, tile, at);

    float8 plain[VECTOR], by_y[VECTOR], by_z[VECTOR];
    _Pragma("unroll 1") for (int atom = 0; atom < VECTOR; atom++) {
        const local float *corner = (const local float *)c->scratch + ((const int *)&places)[atom];
        plain[atom] = by_y[atom] = by_z[atom] = 0;
        UNROLL for (int z = 0; z < MESH_ORDER; z++) {
            float8 layer = 0, layer_by_y = 0;
            UNROLL for (int y = 0; y < MESH_ORDER; y++) {
                float8 row = row_load(corner + (z * tile->size.y + y) * tile->size.x);
                layer += row * OF_ATOM(sy.weights[y], atom);
                layer_by_y += row * OF_ATOM(sy.slopes[y], atom);
            }
            plain[atom] += layer * OF_ATOM(sz.weights[z], atom);
            by_y[atom] += layer_by_y * OF_ATOM(sz.weights[z], atom);
            by_z[atom] += layer * OF_ATOM(sz.slopes[z], atom);
        }
    }
    return (Real3){rows_dot(plain, sx.slopes) * n.x, rows_dot(by_y, sx.weights) * n.y,
                   rows_dot(by_z, sx.weights) * n.z};
}

/* Turns multiples of the reciprocal vectors into a vector. */
INLINE Real3 along_reciprocals(Edges inverse, Real3 v) {
    if (!TRICLINIC) return (Real3){v.x * inverse.ax, v.y * inverse.by, v.z * inverse.cz};
    return (Real3){v.x * inverse.ax, v.x * inverse.bx + v.y * inverse.by,
                   v.x * inverse.cx + v.y * inverse.cy + v.z * inverse.cz};
}

INLINE void tile_spread(const Context *c, const Tile *tile, int channel) {
    int words = tile->size.x * tile->size.y * tile->size.z;
    for (int k = group_item(); k < words; k += group_size()) c->scratch[k] = 0;
    group_barrier();
    FOR_RUNS (slot, tile->first, tile->end) {
        Run run = run_load(c, slot, tile->end);
        real weight = run_weights(c, &run, channel);
        if (any_lane(weight != 0)) run_spread(c, tile, run.position, weight);
    }
    group_barrier();
    tile_exchange(c, tile, channel, true);
}

INLINE void tile_gather(const Context *c, const Tile *tile, int channel) {
    Edges inverse = edges_inverse(edges_over(c, 1));
    tile_exchange(c, tile, channel, false);
    group_barrier();
    FOR_RUNS (slot, tile->first, tile->end) {
        Run run = run_load(c, slot, tile->end);
        real weight = run_weights(c, &run, channel);
        if (!any_lane(weight != 0)) continue;
        Real3 gradient = along_reciprocals(inverse, run_gather(c, tile, run.position));
        forces_add_watched(c, run.slots, times(-weight, gradient));
    }
}

INLINE uint mesh_chunks(const Context *c) {
    return (c->p.layout.slot_count + c->p.mesh.chunk - 1) / c->p.mesh.chunk;
}

INLINE void chunk_visit(const Context *c, uint chunk, bool spread) {
    uint first = chunk * c->p.mesh.chunk, end = min(first + c->p.mesh.chunk, c->p.layout.slot_count);
    while (first < end) {
        Tile tile = tile_fit(c, first, end);
        _Pragma("unroll 1") for (int channel = 0; channel < MESHES; channel++) {
            if (channel > 0) group_barrier();
            if (spread)
                tile_spread(c, &tile, channel);
            else
                tile_gather(c, &tile, channel);
        }
        first = tile.end;
    }
}

#endif
