/* From spread weights to the potential: transform, multiply by the split's transform, transform back.
 *
 * E = 1/(2V) sum over k of T(k) B(k) |rho(k)|^2, where B undoes the splines' smoothing. Each term e gives
 * r (x) f = e 1 + (de/dk) k k / |k| to the virial.
 *
 * A large mesh goes through VkFFT. For a small one its six launches would be most of a step, so there the
 * transform is a plain sum in local memory, in three phases in which a work-group owns a plane. */
#if MESHES

INLINE const global float4 *mesh_axis(const Context *c, int axis) {
    return c->mesh_axes + (axis > 0 ? c->p.mesh.nx : 0) + (axis > 1 ? c->p.mesh.ny : 0);
}

/* Reads and clears a point of the integer mesh. */
INLINE float mesh_take(const Context *c, size_t point) {
    uint sum = 0;
    for (uint copy = 0; copy < (CPU_LANES ? c->p.copies : 1); copy++) {
        global int *weight = c->mesh_weights + mesh_copy_start(c, copy) + point;
        sum += *weight;
        *weight = 0;
    }
    return (float)(int)sum * (1 / c->p.mesh.weight_scale);
}

/* T(k) and its slope, by cubic Hermite interpolation. Coulomb's table holds k^2 T(k). */
INLINE float2 split_transform(const Context *c, bool coulomb, float k) {
    float place = fmin(k * c->p.mesh.transform_density, (float)(TRANSFORM_NODES - 2));
    const global float2 *nodes = c->transforms + (coulomb ? 0 : TRANSFORM_NODES) + (int)place;
    float2 low = nodes[0], high = nodes[1];
    float t = place - (float)(int)place, rise = high.x - low.x;
    float b = 3 * rise - 2 * low.y - high.y, a = low.y + high.y - 2 * rise;
    float value = low.x + t * (low.y + t * (b + t * a));
    float slope = (low.y + t * (high.y - low.y)) * c->p.mesh.transform_density;
    if (!coulomb) return (float2)(value, slope);
    float inverse_k = k > 0 ? 1 / k : 0;
    return (float2)(value, slope - 2 * value * inverse_k) * (inverse_k * inverse_k);
}

/* Returns the potential's component. Half of the spectrum is stored: a point that also stands for its mirror
 * image has `copies` of 2. */
INLINE float2 point_solve(const Context *c, Edges inverse, int channel, int3 index, float2 density,
                          float copies, bool energy, Tally *tally) {
    float4 x = mesh_axis(c, 0)[index.x], y = mesh_axis(c, 1)[index.y], z = mesh_axis(c, 2)[index.z];
    Real3 wave = along_reciprocals(inverse, all_lanes(2 * M_PI_F * (float3)(x.w, y.w, z.w)));
    float k = sqrt(element(inner_product(wave, wave), 0));
    bool coulomb = COULOMB_MESHES && channel == 0;
    float factor =
        channel_table(c, channel)[c->p.field.type_count + 1] * inverse.ax * inverse.by * inverse.cz;
    float2 influence = split_transform(c, coulomb, k) * (factor * x.z * y.z * z.z);
    if (energy) {
        float2 term = 0.5f * copies * (density.x * density.x + density.y * density.y) * influence;
        tally_virial(tally, wave, times(k > 0 ? term.y / k : 0, wave));
        UNROLL for (int axis = 0; axis < 3; axis++) tally->at[SUM_VIRIAL + axis] += term.x;
        tally->at[SUM_COULOMB] += coulomb ? term.x : 0;
        tally->at[SUM_LJ] += coulomb ? 0 : term.x;
    }
    return density * influence.x;
}

INLINE float mirror_copies(int index, int n) {
    return index == 0 || 2 * index == n ? 1 : 2;
}

/* ---- Around VkFFT, a work-group owns a band of rows within one plane. */

INLINE void band_to_floats(const Context *c, int band) {
    int words = c->p.mesh.row_pitch * c->p.mesh.band;
    for (int k = group_item(); k < words; k += group_size()) {
        size_t point = (size_t)band * words + k;
        c->mesh[point] = mesh_take(c, point);
    }
}

INLINE void band_solve(const Context *c, int band, bool energy) {
    int3 n = mesh_size(c);
    int width = c->p.mesh.row_pitch / 2, first_row = band * c->p.mesh.band, plane = first_row / n.y;
    global float2 *points = (global float2 *)c->mesh + (size_t)first_row * width;
    Edges inverse = edges_inverse(edges_over(c, 1));
    Tally tally = tally_empty();
    for (int k = group_item(); k < width * c->p.mesh.band; k += group_size()) {
        int row = quotient(k, width);
        int3 index = (int3)(k - row * width, first_row % n.y + row, plane % n.z);
        points[k] = point_solve(c, inverse, plane / n.z, index, points[k], mirror_copies(index.x, n.x),
                                energy, &tally);
    }
    if (energy) tally_report_scalar(c, SUM_VIRIAL, &tally);
}

/* ---- The plain transform. Here the halved axis is y, and the spectrum is [channel][z][kx][ky]. */

#define SHEET_WORDS ((SCRATCH_WORDS - 2 * TURN_WORDS) / 2)
#define IMAGINARY (SHEET_WORDS / 2) /* how far a sheet's imaginary parts lie behind the real ones */

/* Rows of numbers in local memory. An odd pitch keeps a column out of any one bank. */
typedef struct {
    local float *at;
    int width, pitch;
} Sheet;

INLINE Sheet sheet(const Context *c, int which, int width) {
    int pitch = CPU_LANES ? (width + VECTOR - 1) / VECTOR * VECTOR : width | 1;
    return (Sheet){(local float *)c->scratch + which * SHEET_WORDS, width, pitch};
}

/* Brings the cosines and sines of an axis into local memory, to be used after the next barrier. */
INLINE const local float2 *turns_load(const Context *c, int which, int axis, int n) {
    local float2 *turns = (local float2 *)(c->scratch + 2 * SHEET_WORDS + which * TURN_WORDS);
    for (int k = group_item(); k < n; k += group_size()) turns[k] = mesh_axis(c, axis)[k].xy;
    return turns;
}

#define FORWARD 0
#define BACKWARD 1
#define FROM_REAL 2  /* gives frequencies 0 to n/2 */
#define TO_REAL 4    /* takes them, each already times its mirror_copies() */
#define TRANSPOSED 8 /* the result is written with rows for columns */

INLINE void sheet_store(Sheet out, int row, int column, int columns, real value, int part, bool transposed) {
    if (!transposed)
        local_store(out.at + part + row * out.pitch + column, value);
    else
        for (int l = 0; l < min(VECTOR, columns - column); l++)
            out.at[part + (column + l) * out.pitch + row] = element(value, l);
}

/* Transforms each column, of n points. A lane owns frequencies k and n - k of one column, which share their
 * four products. */
INLINE void columns_transform(Sheet in, Sheet out, int n, const local float2 *turns, int how) {
    group_barrier();
    int vectors = (in.width + VECTOR - 1) / VECTOR, inputs = how & TO_REAL ? n / 2 + 1 : n;
    for (int item = group_item(); item < (n / 2 + 1) * vectors; item += group_size()) {
        int k = quotient(item, vectors), column = (item - k * vectors) * VECTOR;
        real re_cos = 0, re_sin = 0, im_cos = 0, im_sin = 0;
        _Pragma("unroll 4") for (int j = 0, angle = 0; j < inputs; j++) {
            float2 w = turns[angle];
            const local float *point = in.at + j * in.pitch + column;
            real re = local_load(point), im = how & FROM_REAL ? (real)0 : local_load(point + IMAGINARY);
            re_cos += re * w.x;
            re_sin += re * w.y;
            if (!(how & FROM_REAL)) im_cos += im * w.x, im_sin += im * w.y;
            angle += angle + k < n ? k : k - n;
        }
        if (how & BACKWARD) re_sin = -re_sin, im_sin = -im_sin;

        bool transposed = how & TRANSPOSED;
        sheet_store(out, k, column, in.width, re_cos + im_sin, 0, transposed);
        if (!(how & TO_REAL)) sheet_store(out, k, column, in.width, im_cos - re_sin, IMAGINARY, transposed);
        if (how & FROM_REAL || mirror_copies(k, n) == 1) continue;
        sheet_store(out, n - k, column, in.width, re_cos - im_sin, 0, transposed);
        if (!(how & TO_REAL))
            sheet_store(out, n - k, column, in.width, im_cos + re_sin, IMAGINARY, transposed);
    }
}

/* Runs the statement that follows for each `row` and `column`, shared among the work-group. */
#if CPU_LANES
#define FOR_POINTS(rows, width)                                                                              \
    for (int row = 0; row < (rows); row++)                                                                   \
        for (int column = 0; column < (width); column++)
#else
#define FOR_POINTS(rows, width)                                                                              \
    for (int item = group_item(), row, column;                                                               \
         row = quotient(item, width), column = item - row * (width), row < (rows); item += group_size())
#endif

INLINE void sheet_exchange(Sheet s, int rows, global float2 *spectrum, int stride, bool outwards) {
    group_barrier();
    FOR_POINTS (rows, s.width) {
        local float *point = s.at + row * s.pitch + column;
        global float2 *stored = spectrum + row * stride + column;
        if (outwards)
            *stored = (float2)(point[0], point[IMAGINARY]);
        else
            point[0] = stored->x, point[IMAGINARY] = stored->y;
    }
}

INLINE void plane_forward(const Context *c, int plane) {
    int3 n = mesh_size(c);
    int halved = n.y / 2 + 1;
    Sheet points = sheet(c, 0, n.x), between = sheet(c, 1, halved), waves = sheet(c, 0, halved);
    group_barrier();
    const local float2 *x_turns = turns_load(c, 0, 0, n.x), *y_turns = turns_load(c, 1, 1, n.y);
    FOR_POINTS (n.y, n.x) {
        points.at[row * points.pitch + column] =
            mesh_take(c, (plane * n.y + row) * c->p.mesh.row_pitch + column);
    }
    columns_transform(points, between, n.y, y_turns, FORWARD | FROM_REAL | TRANSPOSED);
    columns_transform(between, waves, n.x, x_turns, FORWARD);
    sheet_exchange(waves, n.x, c->spectrum + plane * n.x * halved, halved, true);
}

/* A slice is all z and ky, at one kx of one channel. */
INLINE void slice_solve(const Context *c, int slice, bool energy) {
    int3 n = mesh_size(c);
    int halved = n.y / 2 + 1, channel = quotient(slice, n.x), kx = slice - channel * n.x;
    global float2 *spectrum = c->spectrum + (channel * n.z * n.x + kx) * halved;
    Sheet planes = sheet(c, 0, halved), waves = sheet(c, 1, halved);
    sheet_exchange(planes, n.z, spectrum, n.x * halved, false);
    const local float2 *turns = turns_load(c, 0, 2, n.z);
    columns_transform(planes, waves, n.z, turns, FORWARD);

    group_barrier();
    Edges inverse = edges_inverse(edges_over(c, 1));
    Tally tally = tally_empty();
    FOR_POINTS (n.z, halved) {
        local float *point = waves.at + row * waves.pitch + column;
        float copies = mirror_copies(column, n.y);
        float2 potential = point_solve(c, inverse, channel, (int3)(kx, column, row),
                                       (float2)(point[0], point[IMAGINARY]), copies, energy, &tally);
        point[0] = copies * potential.x;
        point[IMAGINARY] = copies * potential.y;
    }
    if (energy) tally_report_scalar(c, SUM_VIRIAL, &tally);

    columns_transform(waves, planes, n.z, turns, BACKWARD);
    sheet_exchange(planes, n.z, spectrum, n.x * halved, true);
}

INLINE void plane_backward(const Context *c, int plane) {
    int3 n = mesh_size(c);
    int halved = n.y / 2 + 1;
    Sheet waves = sheet(c, 0, halved), between = sheet(c, 1, n.x), points = sheet(c, 0, n.x);
    sheet_exchange(waves, n.x, c->spectrum + plane * n.x * halved, halved, false);
    const local float2 *x_turns = turns_load(c, 0, 0, n.x), *y_turns = turns_load(c, 1, 1, n.y);
    columns_transform(waves, between, n.x, x_turns, BACKWARD | TRANSPOSED);
    columns_transform(between, points, n.y, y_turns, BACKWARD | TO_REAL);
    group_barrier();
    FOR_POINTS (n.y, n.x) {
        c->mesh[(plane * n.y + row) * c->p.mesh.row_pitch + column] = points.at[row * points.pitch + column];
    }
}

#endif
