/* Between atoms and the mesh: spreading with B-splines, and gathering forces with their derivatives (Essmann
 * et al. 1995). Coulomb has one mesh and LJ-PME up to seven; they differ only in each atom's weight.
 *
 * A work-group owns a chunk of slots, and a work-item an atom. Slots in a row are close in space, so their
 * splines fit a small tile of the mesh, which is kept in local memory: 125 atomics an atom become about ten.
 */

#define COULOMB_MESHES (COULOMB >= FIELD_GAUSSIAN)
#define MESHES (COULOMB_MESHES + LJ_MESHES)

#if MESHES

#define TILE_WORDS (SCRATCH_WORDS - 16) /* then slack for a row read as a whole vector, and the bounds */

INLINE int3 mesh_size(const Context *c) {
    return (int3)(c->p.mesh.nx, c->p.mesh.ny, c->p.mesh.nz);
}

INLINE const global float *channel_table(const Context *c, int channel) {
    return c->channels + channel * (c->p.field.type_count + 2);
}

INLINE float channel_weight(const Context *c, int channel, uint slot, uint4 atom) {
    if (!LJ_MESHES || (COULOMB_MESHES && channel == 0)) return as_float(atom.w) * c->p.mesh.charge_weight;
    return channel_table(c, channel)[as_uint(c->lj[slot].x)];
}

/* The cell is the high word of fraction times size, and the place within it the low word. */
INLINE int3 mesh_cell(const Context *c, uint4 atom) {
    int3 n = mesh_size(c);
    return (int3)((int)((ulong)(atom.x * WRAP) * (uint)n.x >> 32),
                  (int)((ulong)(atom.y * WRAP) * (uint)n.y >> 32),
                  (int)((ulong)(atom.z * WRAP) * (uint)n.z >> 32));
}

typedef struct {
    float8 weights, slopes;
} Spline;

/* The weights of the points from the atom's cell upwards, by the recursion over orders. */
INLINE Spline spline_at(uint fraction, int size) {
    float t = 1 - (float)(fraction * WRAP * (uint)size >> 8) * 0x1p-24f;
    float8 x = t + (float8)(0, 1, 2, 3, 4, 5, 6, 7);
    Spline spline = {(float8)(t, 1 - t, 0, 0, 0, 0, 0, 0), (float8)0};
    UNROLL for (int order = 3; order <= MESH_ORDER; order++) {
        float8 before = (float8)(0, spline.weights.s0123, spline.weights.s456);
        spline.slopes = before - spline.weights;
        spline.weights = (x * spline.weights + ((float)order - x) * before) * (1.0f / (order - 1));
    }
    return spline;
}

INLINE float nth(float8 v, int k) {
    float4 four = k < 4 ? v.lo : v.hi;
    float2 two = k & 2 ? four.hi : four.lo;
    return k & 1 ? two.y : two.x;
}

typedef struct {
    uint first, count; /* slots */
    int3 home;         /* the first slot's cell */
    int3 low, size;    /* relative to it */
} Tile;

INLINE int within_half(int distance, int n) {
    return distance + (2 * distance < -n ? n : 2 * distance >= n ? -n : 0);
}

INLINE int3 tile_cell(const Context *c, const Tile *tile, uint4 atom) {
    int3 d = mesh_cell(c, atom) - tile->home, n = mesh_size(c);
    return (int3)(within_half(d.x, n.x), within_half(d.y, n.y), within_half(d.z, n.z));
}

/* The tile for as many of the slots as fit one, found by halving. */
INLINE Tile tile_fit(const Context *c, uint first, uint end) {
    Tile tile = {first, end - first, mesh_cell(c, c->positions[first]), (int3)0, (int3)0};
    local int *bounds = c->scratch + SCRATCH_WORDS - 6;
    for (;; tile.count = (tile.count + 1) / 2) {
        int3 low = 0, high = 0;
        for (uint k = group_item(); k < tile.count; k += group_size()) {
            int3 cell = tile_cell(c, &tile, c->positions[first + k]);
            low = cell < low ? cell : low;
            high = cell > high ? cell : high;
        }
        group_barrier();
        if (group_item() < 6) bounds[group_item()] = 0;
        group_barrier();
        int extremes[6] = {-low.x, -low.y, -low.z, high.x, high.y, high.z};
        if (group_item() < tile.count) {
            UNROLL for (int k = 0; k < 6; k++) group_max(bounds + k, extremes[k]);
        }
        group_barrier();
        tile.low = -(int3)(bounds[0], bounds[1], bounds[2]);
        tile.size = (int3)(bounds[3], bounds[4], bounds[5]) - tile.low + MESH_ORDER;
        if (tile.size.x * tile.size.y * tile.size.z <= TILE_WORDS) return tile;
    }
}

INLINE int tile_index(const Context *c, const Tile *tile, uint4 atom) {
    int3 cell = tile_cell(c, tile, atom) - tile->low;
    return (cell.z * tile->size.y + cell.y) * tile->size.x + cell.x;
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

/* A GPU reads several points before it needs the first, so as to wait for memory only once. */
INLINE void row_exchange(local int *words, global int *weights, const global float *potential, int corner,
                         int width, int n, bool outwards) {
    for (int first = group_item() % TILE_ROW_ITEMS; first < width; first += TILE_ROW_ITEMS * TILE_ROW_ITEMS) {
        int values[TILE_ROW_ITEMS];
        UNROLL for (int k = 0, x = first; k < TILE_ROW_ITEMS; k++, x += TILE_ROW_ITEMS) {
            values[k] = x >= width ? 0 : outwards ? words[x] : as_int(potential[around(corner + x, n)]);
        }
        UNROLL for (int k = 0, x = first; k < TILE_ROW_ITEMS; k++, x += TILE_ROW_ITEMS) {
            if (!outwards && x < width) words[x] = values[k];
            if (outwards && (CPU_LANES || values[k])) mesh_add(weights + around(corner + x, n), values[k]);
        }
    }
}

/* Adds the tile to the integer mesh, or fills it from the potential. */
INLINE void tile_exchange(const Context *c, const Tile *tile, int channel, bool outwards) {
    int3 n = mesh_size(c), corner = tile->home + tile->low;
    global int *weights = c->mesh_weights + (c->copy * MESHES + channel) * mesh_words(c);
    const global float *potential = c->mesh + channel * mesh_words(c);
    for (int row = group_item() / TILE_ROW_ITEMS; row < tile->size.y * tile->size.z;
         row += group_size() / TILE_ROW_ITEMS) {
        int z = quotient(row, tile->size.y), y = row - z * tile->size.y;
        int start = (around(corner.z + z, n.z) * n.y + around(corner.y + y, n.y)) * c->p.mesh.row_pitch;
        local int *words = c->scratch + row * tile->size.x;
        row_exchange(words, weights + start, potential + start, corner.x, tile->size.x, n.x, outwards);
    }
}

/* Adding 1.5 * 2^23 leaves a float's nearest integer in its low bits. */
#define ROUNDER 12582912.0f

INLINE void atom_spread(const Context *c, const Tile *tile, uint4 atom, float weight) {
    int3 n = mesh_size(c);
    float8 wx = spline_at(atom.x, n.x).weights * (weight * c->p.mesh.weight_scale);
    float8 wy = spline_at(atom.y, n.y).weights, wz = spline_at(atom.z, n.z).weights;
    local int *corner = c->scratch + tile_index(c, tile, atom);
    UNROLL for (int z = 0; z < MESH_ORDER; z++) {
        float8 layer = wx * nth(wz, z);
        UNROLL for (int y = 0; y < MESH_ORDER; y++) {
            int8 values = as_int8(layer * nth(wy, y) + ROUNDER) - as_int(ROUNDER);
            row_add(corner + (z * tile->size.y + y) * tile->size.x, values);
        }
    }
}

INLINE float row_dot(float8 a, float8 b) {
    float sum = 0;
    UNROLL for (int k = 0; k < MESH_ORDER; k++) sum += nth(a * b, k);
    return sum;
}

/* The gradient of the interpolated potential, by the atom's three fractions. */
INLINE float3 atom_gather(const Context *c, const Tile *tile, uint4 atom) {
    int3 n = mesh_size(c);
    Spline sx = spline_at(atom.x, n.x), sy = spline_at(atom.y, n.y), sz = spline_at(atom.z, n.z);
    const local float *corner = (const local float *)c->scratch + tile_index(c, tile, atom);
    float8 plain = 0, by_y = 0, by_z = 0;
    UNROLL for (int z = 0; z < MESH_ORDER; z++) {
        float8 layer = 0, layer_by_y = 0;
        UNROLL for (int y = 0; y < MESH_ORDER; y++) {
            float8 row = row_load(corner + (z * tile->size.y + y) * tile->size.x);
            layer += row * nth(sy.weights, y);
            layer_by_y += row * nth(sy.slopes, y);
        }
        plain += layer * nth(sz.weights, z);
        by_y += layer_by_y * nth(sz.weights, z);
        by_z += layer * nth(sz.slopes, z);
    }
    return (float3)(row_dot(plain, sx.slopes) * n.x, row_dot(by_y, sx.weights) * n.y,
                    row_dot(by_z, sx.weights) * n.z);
}

/* Turns multiples of the reciprocal vectors into a vector. */
INLINE float3 along_reciprocals(Edges inverse, float3 v) {
    if (!TRICLINIC) return v * (float3)(inverse.ax, inverse.by, inverse.cz);
    return (float3)(v.x * inverse.ax, v.x * inverse.bx + v.y * inverse.by,
                    v.x * inverse.cx + v.y * inverse.cy + v.z * inverse.cz);
}

INLINE void tile_spread(const Context *c, const Tile *tile, int channel) {
    int words = tile->size.x * tile->size.y * tile->size.z;
    for (int k = group_item(); k < words; k += group_size()) c->scratch[k] = 0;
    group_barrier();
    for (uint slot = tile->first + group_item(); slot < tile->first + tile->count; slot += group_size()) {
        uint4 atom = c->positions[slot];
        float weight = channel_weight(c, channel, slot, atom);
        if (weight != 0) atom_spread(c, tile, atom, weight);
    }
    group_barrier();
    tile_exchange(c, tile, channel, true);
}

INLINE void tile_gather(const Context *c, const Tile *tile, int channel) {
    Edges inverse = edges_inverse(edges_over(c, 1));
    tile_exchange(c, tile, channel, false);
    group_barrier();
    for (uint slot = tile->first + group_item(); slot < tile->first + tile->count; slot += group_size()) {
        uint4 atom = c->positions[slot];
        float weight = channel_weight(c, channel, slot, atom);
        if (weight != 0)
            force_add_watched(c, slot, -weight * along_reciprocals(inverse, atom_gather(c, tile, atom)));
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
        first += tile.count;
    }
}

#endif
