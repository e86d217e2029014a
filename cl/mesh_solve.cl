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

/* Reads and clears points of the integer mesh: one for each lane, but at most `count`. */
INLINE real mesh_take(const Context *c, size_t point, int count) {
    uints sum = 0;
    for (uint copy = 0; copy < (CPU_LANES ? c->p.copies : 1); copy++)
        sum += words_take(c->mesh_weights + mesh_copy_start(c, copy) + point, count);
    return to_real(as_ints(sum)) * (1 / c->p.mesh.weight_scale);
}

/* Runs the statement that follows for each `row` and `column`, shared among the work-group. A CPU takes a
 * vector of columns at a time. */
#if CPU_LANES
#define FOR_VECTORS(rows, width)                                                                             \
    for (int row = 0; row < (rows); row++)                                                                   \
        for (int column = 0; column < (width); column += VECTOR)
#else
#define FOR_VECTORS(rows, width)                                                                             \
    for (int item = group_item(), row, column;                                                               \
         row = quotient(item, width), column = item - row * (width), row < (rows); item += group_size())
#endif

/* Returns T(k), by cubic Hermite interpolation, and gives its slope. Coulomb's table holds k^2 T(k). */
INLINE real split_transform(const Context *c, bool coulomb, real k, real inverse_k, real *slope) {
    real place = least(k * c->p.mesh.transform_density, (real)(TRANSFORM_NODES - 2));
    ints node = to_whole(place);
    const global float2 *nodes = c->transforms + (coulomb ? 0 : TRANSFORM_NODES);
    real low, low_slope, high, high_slope;
    gather_two(nodes, slots_at(node), &low, &low_slope);
    gather_two(nodes + 1, slots_at(node), &high, &high_slope);
    real t = place - to_real(node), rise = high - low;
    real b = 3 * rise - 2 * low_slope - high_slope, a = low_slope + high_slope - 2 * rise;
    real value = low + t * (low_slope + t * (b + t * a));
    *slope = (low_slope + t * (high_slope - low_slope)) * c->p.mesh.transform_density;
    if (!coulomb) return value;
    *slope = (*slope - 2 * value * inverse_k) * (inverse_k * inverse_k);
    return value * (inverse_k * inverse_k);
}

/* Points of the spectrum in a row along its halved axis, one for each lane. Half of the spectrum is stored:
 * a point that also stands for its mirror image has `copies` of 2, and a lane past the row's end has 0. */
typedef struct {
    Real3 frequencies;
    real deconvolution, copies;
} Waves;

INLINE Waves waves_from(const Context *c, int3 first, int halved_axis, int n) {
    int index[3] = {first.x, first.y, first.z};
    real frequencies[3], deconvolution = 1;
    UNROLL for (int axis = 0; axis < 3; axis++) {
        Quad point = gather(mesh_axis(c, axis),
                            axis == halved_axis ? slots_from(index[axis], n / 2 + 1) : slots_at(index[axis]));
        deconvolution *= as_real(point.z);
        frequencies[axis] = as_real(point.w);
    }
    ints twice = 2 * (index[halved_axis] + as_ints(element_numbers()));
    real copies = twice > n ? (real)0 : ((twice == 0) | (twice == n)) ? (real)1 : (real)2;
    return (Waves){{frequencies[0], frequencies[1], frequencies[2]}, deconvolution, copies};
}

/* Returns the factor that turns the density's component, `re` and `im`, into the potential's. */
INLINE real waves_solve(const Context *c, Edges inverse, int channel, const Waves *waves, real re, real im,
                        bool energy, Tally *tally) {
    Real3 wave = along_reciprocals(inverse, times(2 * M_PI_F, waves->frequencies));
    real k2 = inner_product(wave, wave), inverse_k = inverse_sqrt_or_zero(k2), slope;
    bool coulomb = COULOMB_MESHES && channel == 0;
    real transform = split_transform(c, coulomb, k2 * inverse_k, inverse_k, &slope);
    real factor = channel_table(c, channel)[c->p.field.type_count + 1] * inverse.ax * inverse.by *
                  inverse.cz * waves->deconvolution;
    if (energy) {
        real weight = waves->copies > 0 ? 0.5f * waves->copies * (re * re + im * im) * factor : (real)0;
        real term = weight * transform;
        tally_virial(tally, wave, times(weight * slope * inverse_k, wave));
        UNROLL for (int axis = 0; axis < 3; axis++) tally->at[SUM_VIRIAL + axis] += term;
        tally->at[SUM_COULOMB] += coulomb ? term : (real)0;
        tally->at[SUM_LJ] += coulomb ? (real)0 : term;
    }
    return factor * transform;
}

/* ---- Around VkFFT, a work-group owns a band of rows within one plane. */

INLINE void band_to_floats(const Context *c, int band) {
    int words = c->p.mesh.row_pitch * c->p.mesh.band;
    for (int k = group_item() * VECTOR; k < words; k += group_size() * VECTOR) {
        size_t point = (size_t)band * words + k;
        floats_store(c->mesh + point, words - k, mesh_take(c, point, words - k));
    }
}

INLINE void band_solve(const Context *c, int band, bool energy) {
    int3 n = mesh_size(c);
    int width = c->p.mesh.row_pitch / 2, first_row = band * c->p.mesh.band, plane = first_row / n.y;
    global float2 *points = (global float2 *)c->mesh + (size_t)first_row * width;
    Edges inverse = edges_inverse(edges_over(c, 1));
    Tally tally = tally_empty();
    FOR_VECTORS (c->p.mesh.band, width) {
        Waves waves = waves_from(c, (int3)(column, first_row % n.y + row, plane % n.z), 0, n.x);
        global float2 *run = points + row * width + column;
        real re, im;
        gather_two(run, slots_from(0, width - column), &re, &im);
        real factor = waves_solve(c, inverse, plane / n.z, &waves, re, im, energy, &tally);
        UNROLL for (int l = 0; l < VECTOR; l++) {
            if (l == 0 || column + l < width) run[l] *= element(factor, l);
        }
    }
    if (energy) tally_report(c, SUM_VIRIAL, &tally);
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
#define TO_REAL 4    /* takes them, each already times its `copies` */
#define TRANSPOSED 8 /* the result is written with rows for columns */

INLINE void sheet_store(Sheet out, int row, int column, int columns, real value, int part, bool transposed) {
    if (!transposed)
        local_store(out.at + part + row * out.pitch + column, value);
    else
        for (int l = 0; l < min(VECTOR, columns - column); l++)
            out.at[part + (column + l) * out.pitch + row] = element(value, l);
}

/* Transforms each column, of n points. A lane owns frequencies k and n - k of one column. These share their
 * four products, and so do points j and n - j. */
INLINE void columns_transform(Sheet in, Sheet out, int n, const local float2 *turns, int how) {
    group_barrier();
    int vectors = (in.width + VECTOR - 1) / VECTOR;
    for (int item = group_item(); item < (n / 2 + 1) * vectors; item += group_size()) {
        int k = quotient(item, vectors), column = (item - k * vectors) * VECTOR;
#define RE(j) local_load(in.at + (j) * in.pitch + column)
#define IM(j) (how & FROM_REAL ? (real)0 : local_load(in.at + IMAGINARY + (j) * in.pitch + column))
        float middle = n % 2 ? 0 : k % 2 ? -1 : 1;
        real re_cos = RE(0) + middle * RE(n / 2), im_cos = IM(0) + middle * IM(n / 2), re_sin = 0, im_sin = 0;
        _Pragma("unroll 4") for (int j = 1, angle = k; 2 * j < n; j++) {
            float2 w = turns[angle];
            real re = RE(j), im = IM(j);
            re_cos += (how & TO_REAL ? re : re + RE(n - j)) * w.x;
            re_sin += (how & TO_REAL ? re : re - RE(n - j)) * w.y;
            if (!(how & FROM_REAL)) {
                im_cos += (how & TO_REAL ? im : im + IM(n - j)) * w.x;
                im_sin += (how & TO_REAL ? im : im - IM(n - j)) * w.y;
            }
            angle += angle + k < n ? k : k - n;
        }
        if (how & BACKWARD) re_sin = -re_sin, im_sin = -im_sin;

        bool transposed = how & TRANSPOSED;
        sheet_store(out, k, column, in.width, re_cos + im_sin, 0, transposed);
        if (!(how & TO_REAL)) sheet_store(out, k, column, in.width, im_cos - re_sin, IMAGINARY, transposed);
        if (how & FROM_REAL || k == 0 || 2 * k == n) continue;
        sheet_store(out, n - k, column, in.width, re_cos - im_sin, 0, transposed);
        if (!(how & TO_REAL))
            sheet_store(out, n - k, column, in.width, im_cos + re_sin, IMAGINARY, transposed);
    }
}

INLINE void sheet_exchange(Sheet s, int rows, global float2 *spectrum, int stride, bool outwards) {
    group_barrier();
    FOR_VECTORS (rows, s.width) {
        local float *point = s.at + row * s.pitch + column;
        global float2 *stored = spectrum + row * stride + column;
        if (outwards)
            pairs_store(stored, s.width - column, local_load(point), local_load(point + IMAGINARY));
        else
            pairs_split(stored, point, point + IMAGINARY);
    }
}

INLINE void plane_forward(const Context *c, int plane) {
    int3 n = mesh_size(c);
    int halved = n.y / 2 + 1;
    Sheet points = sheet(c, 0, n.x), between = sheet(c, 1, halved), waves = sheet(c, 0, halved);
    group_barrier();
    const local float2 *x_turns = turns_load(c, 0, 0, n.x), *y_turns = turns_load(c, 1, 1, n.y);
    FOR_VECTORS (n.y, n.x) {
        real weights = mesh_take(c, (plane * n.y + row) * c->p.mesh.row_pitch + column, n.x - column);
        local_store(points.at + (row * points.pitch + column), weights);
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
    Sheet planes = sheet(c, 0, halved), spectra = sheet(c, 1, halved);
    sheet_exchange(planes, n.z, spectrum, n.x * halved, false);
    const local float2 *turns = turns_load(c, 0, 2, n.z);
    columns_transform(planes, spectra, n.z, turns, FORWARD);

    group_barrier();
    Edges inverse = edges_inverse(edges_over(c, 1));
    Tally tally = tally_empty();
    FOR_VECTORS (n.z, halved) {
        local float *point = spectra.at + row * spectra.pitch + column;
        real re = local_load(point), im = local_load(point + IMAGINARY);
        Waves waves = waves_from(c, (int3)(kx, column, row), 1, n.y);
        real factor = waves.copies * waves_solve(c, inverse, channel, &waves, re, im, energy, &tally);
        local_store(point, factor * re);
        local_store(point + IMAGINARY, factor * im);
    }
    if (energy) tally_report(c, SUM_VIRIAL, &tally);

    columns_transform(spectra, planes, n.z, turns, BACKWARD);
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
    FOR_VECTORS (n.y, n.x) {
        real potential = local_load(points.at + (row * points.pitch + column));
        floats_store(c->mesh + ((plane * n.y + row) * c->p.mesh.row_pitch + column), n.x - column, potential);
    }
}

#endif
