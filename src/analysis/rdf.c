/* Each frame counts the neighbours of some atoms of each kind, the centres: all of them in a small system,
 * and an even sample in a large one, which also needs fewer frames. The ideal gas is counted frame by frame,
 * in that frame's box and out to half of its width, so the volume may change. Far shells hold many
 * more pairs than near ones, so most frames leave them out. */
#include "analysis/rdf.h"

#include "model/method.h"
#include "model/neighbours.h"

#include <string.h>

enum {
    MAX_BINS = 2000,
    CENTRES_PER_STAGE = 25000, /* 1 to 2% of noise at a liquid's first peak */
    CENTRES_PER_FRAME = 5000,
    MIN_FRAMES = 5,
    MAX_FRAMES = 50,
    SHORTEST_INTERVAL = 100, /* steps; frames that are nearer tell little more */
    FULL_RANGE_EVERY = 5,    /* frames; the others reach half as far, at an eighth of the cost */
    LONGEST_INTERVAL = 2000, /* steps; a long stage takes more frames */
    CHUNKS = 16,             /* of the centres, for threads */
};

typedef struct {
    int64_t interval, frames, bins;
    double bin_width;
} Progress;

struct Rdf {
    const System *system;
    Progress progress;
    int kind_count;
    int kind_of_type[MAX_ATOM_TYPES];
    int atoms[RDF_MAX_KINDS];
    const char *names[RDF_MAX_KINDS];
    double *found; /* [centre's kind][neighbour's kind][bin] */
    double
        *density; /* [centre's kind][bin]: the sum of centres / volume over the frames that reach the bin */
};

static size_t row_size(const Rdf *rdf) {
    return (size_t)rdf->kind_count * rdf->progress.bins;
}

static void assign_kinds(Rdf *rdf) {
    const System *system = rdf->system;
    int atoms[MAX_ATOM_TYPES] = {};
    for (int i = 0; i < system->atom_count; i++) atoms[system->atoms[i].type]++;
    rdf->kind_count = MIN(system->type_count, RDF_MAX_KINDS);
    for (int type = 0, next = 0; type < system->type_count; type++) {
        int commoner = 0;
        for (int other = 0; other < system->type_count; other++)
            commoner += atoms[other] > atoms[type] || (atoms[other] == atoms[type] && other < type);
        bool pooled = system->type_count > RDF_MAX_KINDS && commoner >= RDF_MAX_KINDS - 1;
        int kind = rdf->kind_of_type[type] = pooled ? RDF_MAX_KINDS - 1 : next++;
        rdf->names[kind] = pooled ? "other" : system->types[type].name;
        rdf->atoms[kind] += atoms[type];
    }
}

static bool rdf_allocate(Rdf **result, const System *system, Progress progress, Error *err) {
    if (!ALLOCATE(*result, 1, err)) return false;
    Rdf *rdf = *result;
    rdf->system = system;
    rdf->progress = progress;
    assign_kinds(rdf);
    return ALLOCATE(rdf->found, rdf->kind_count * row_size(rdf), err) &&
           ALLOCATE(rdf->density, row_size(rdf), err);
}

/* Four shells of the largest atoms. */
static double wanted_range(const System *system) {
    double range = system->units.reduced ? 4.5 : 1.5;
    for (int type = 0; type < system->type_count; type++)
        range = fmax(range, 4 * lj_sigma(system_lj(system, type, type)));
    return range;
}

bool rdf_create(Rdf **rdf, const System *system, const Box *box, int64_t steps, Error *err) {
    int frames = MIN(MAX(DIVIDE_UP(CENTRES_PER_STAGE, system->atom_count), MIN_FRAMES), MAX_FRAMES);
    double width = system->units.reduced ? 0.01 : 0.005;
    double range = fmin(wanted_range(system), box_width(box) / 2);
    int64_t interval = MAX(steps / frames, MIN(steps / MIN_FRAMES, SHORTEST_INTERVAL));
    Progress progress = {.interval = MIN(MAX(interval, 1), LONGEST_INTERVAL),
                         .bins = (int64_t)fmin(ceil(range / width), MAX_BINS),
                         .bin_width = width};
    return rdf_allocate(rdf, system, progress, err);
}

int64_t rdf_frame_after(const Rdf *rdf, int64_t step) {
    return step_due_after(MAX(step, 0), rdf->progress.interval);
}

typedef struct {
    const Rdf *rdf;
    double *row; /* [neighbour's kind][bin] */
} Tally;

static void tally_pair(void *context, int i, int j, Vec3 separation) {
    const Tally *tally = context;
    const Rdf *rdf = tally->rdf;
    const Atom *atoms = rdf->system->atoms;
    if (atoms[i].molecule == atoms[j].molecule && system_excludes(rdf->system, i, j)) return;
    int64_t bin = (int64_t)(vec_length(separation) / rdf->progress.bin_width);
    if (bin < rdf->progress.bins) tally->row[rdf->kind_of_type[atoms[j].type] * rdf->progress.bins + bin]++;
}

/* Every n-th atom of the kind, starting one further on in each frame. */
static int choose_centres(const Rdf *rdf, int kind, int *centres) {
    int stride = DIVIDE_UP(rdf->atoms[kind], CENTRES_PER_FRAME / rdf->kind_count), count = 0;
    int64_t seen = rdf->progress.frames;
    for (int i = 0; i < rdf->system->atom_count; i++)
        if (rdf->kind_of_type[rdf->system->atoms[i].type] == kind && seen++ % stride == 0)
            centres[count++] = i;
    return count;
}

/* Returns the number of centres. `rows` is room for CHUNKS rows. */
static int count_neighbours(Rdf *rdf, const Neighbours *neighbours, int kind, double *rows) {
    int centres[CENTRES_PER_FRAME], count = choose_centres(rdf, kind, centres);
    size_t size = row_size(rdf);
    memset(rows, 0, CHUNKS * size * sizeof *rows);
#pragma omp parallel for
    for (int chunk = 0; chunk < CHUNKS; chunk++)
        for (int k = chunk; k < count; k += CHUNKS)
            neighbours_of(neighbours, centres[k], tally_pair, &(Tally){rdf, rows + chunk * size});
    for (int chunk = 0; chunk < CHUNKS; chunk++)
        for (size_t k = 0; k < size; k++) rdf->found[kind * size + k] += rows[chunk * size + k];
    return count;
}

bool rdf_add_frame(Rdf *rdf, int64_t step, const State *state, Error *err) {
    Progress *progress = &rdf->progress;
    if (step != (progress->frames + 1) * progress->interval) return true;
    int bins = (int)fmin((double)progress->bins, box_width(&state->box) / 2 / progress->bin_width);
    if (progress->frames % FULL_RANGE_EVERY)
        bins = MIN(bins, (int)(wanted_range(rdf->system) / 2 / progress->bin_width));
    Neighbours *neighbours = nullptr;
    double *rows = nullptr;
    bool ok = ALLOCATE(rows, CHUNKS * row_size(rdf), err) &&
              neighbours_create(&neighbours, state, bins * progress->bin_width, err);
    for (int kind = 0; ok && kind < rdf->kind_count; kind++) {
        double density = count_neighbours(rdf, neighbours, kind, rows) / box_volume(&state->box);
        for (int bin = 0; bin < bins; bin++) rdf->density[kind * progress->bins + bin] += density;
    }
    progress->frames += ok;
    neighbours_free(neighbours);
    free(rows);
    return ok;
}

int rdf_bin_count(const Rdf *rdf) {
    int count = 0;
    while (count < rdf->progress.bins && rdf->density[count] > 0) count++;
    return count;
}

double rdf_distance(const Rdf *rdf, int bin) {
    return (bin + 0.5) * rdf->progress.bin_width;
}

int rdf_kind_count(const Rdf *rdf) {
    return rdf->kind_count;
}

const char *rdf_kind_name(const Rdf *rdf, int kind) {
    return rdf->names[kind];
}

/* How many atoms of kind b can be the neighbour of one of kind a. */
static double partners(const Rdf *rdf, int a, int b) {
    return rdf->atoms[b] - (a == b);
}

double rdf_partial(const Rdf *rdf, int kind_a, int kind_b, int bin) {
    int64_t bins = rdf->progress.bins;
    double shell = 4 * M_PI / 3 * (pow(bin + 1, 3) - pow(bin, 3)) * pow(rdf->progress.bin_width, 3);
    double found = rdf->found[kind_a * row_size(rdf) + kind_b * bins + bin] +
                   rdf->found[kind_b * row_size(rdf) + kind_a * bins + bin];
    double ideal = shell * (rdf->density[kind_a * bins + bin] * partners(rdf, kind_a, kind_b) +
                            rdf->density[kind_b * bins + bin] * partners(rdf, kind_b, kind_a));
    return ideal > 0 ? found / ideal : 0;
}

double rdf_total(const Rdf *rdf, int bin) {
    double sum = 0, atoms = rdf->system->atom_count;
    for (int a = 0; a < rdf->kind_count; a++)
        for (int b = 0; b < rdf->kind_count; b++)
            sum += rdf->atoms[a] * partners(rdf, a, b) * rdf_partial(rdf, a, b, bin);
    return atoms > 1 ? sum / (atoms * (atoms - 1)) : 0;
}

void rdf_save(const Rdf *rdf, Bytes *record) {
    bytes_append(record, &rdf->progress, sizeof rdf->progress);
    bytes_append(record, rdf->found, rdf->kind_count * row_size(rdf) * sizeof *rdf->found);
    bytes_append(record, rdf->density, row_size(rdf) * sizeof *rdf->density);
}

bool rdf_restore(Rdf **result, const System *system, ByteReader *record, Error *err) {
    Progress progress;
    bytes_take(record, &progress, sizeof progress);
    if (progress.interval < 1 || progress.frames < 0 || progress.frames >= INT64_MAX / progress.interval ||
        progress.bins < 1 || progress.bins > MAX_BINS || !(progress.bin_width > 0))
        record->failed = true;
    if (record->failed) return true;
    if (!rdf_allocate(result, system, progress, err)) return false;
    Rdf *rdf = *result;
    bytes_take(record, rdf->found, rdf->kind_count * row_size(rdf) * sizeof *rdf->found);
    bytes_take(record, rdf->density, row_size(rdf) * sizeof *rdf->density);
    return true;
}

void rdf_free(Rdf *rdf) {
    if (!rdf) return;
    free(rdf->found);
    free(rdf->density);
    free(rdf);
}
