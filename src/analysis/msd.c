/* An atom's path is the sum of its moves between frames, each taken in box fractions and turned into a length
 * by the box of the time. A barostat's scaling is then no move, however many boxes away the atom has
 * wandered; plain unwrapped positions would overestimate D (von Bülow, Bullerjahn and Hummer, J. Chem. Phys.
 * 153, 021101, 2020).
 *
 * Each frame is compared with a ring of earlier ones, the time origins. Errors come from the spread between
 * groups of molecules. A large system is followed through an even sample of its atoms, in fewer frames. */
#include "analysis/msd.h"

#include <string.h>

enum {
    MAX_TRACKED = 4096,
    ATOM_FRAMES = 2000000, /* atoms times frames, in a stage */
    MIN_FRAMES = 20,
    MAX_FRAMES = 200,
    MAX_LAG = MAX_FRAMES / 2,
    ORIGINS = 20,
    GROUPS = 13, /* a prime, so that species which alternate are shared out evenly */
};

/* Saved as it is. */
typedef struct {
    int64_t interval;     /* steps between frames */
    int64_t lags, frames; /* the longest lag wanted, and the frames taken */
    int64_t finished;
    double dt;
    double origins[MAX_LAG + 1];      /* that each lag has been measured from */
    double sums[MAX_LAG + 1][GROUPS]; /* of squared displacements */
} Progress;

/* The rows of `Msd.rows`, each with one vector for each atom tracked. */
enum { ROW_FRACTIONS, ROW_PATH, ROW_FIRST_ORIGIN, ROWS = ROW_FIRST_ORIGIN + ORIGINS };

struct Msd {
    const System *system;
    int tracked;
    int atoms[MAX_TRACKED], groups[MAX_TRACKED];
    double group_sizes[GROUPS];
    Progress progress;
    Vec3 *rows;
};

static Vec3 *row(const Msd *msd, int64_t index) {
    return msd->rows + index * msd->tracked;
}

static size_t rows_size(const Msd *msd) {
    return msd->progress.finished ? 0 : (size_t)ROWS * msd->tracked * sizeof *msd->rows;
}

/* One atom from each of equal runs of atoms, at a place within the run that follows no short period. */
static void choose_atoms(Msd *msd) {
    const System *system = msd->system;
    for (int64_t k = 0; k < msd->tracked; k++) {
        int64_t first = k * system->atom_count / msd->tracked,
                end = (k + 1) * system->atom_count / msd->tracked;
        int atom = msd->atoms[k] =
            (int)(first + (int64_t)(fmod((double)k * M_SQRT2, 1) * (double)(end - first)));
        msd->groups[k] = (system->molecule_count >= GROUPS ? system->atoms[atom].molecule : atom) % GROUPS;
        msd->group_sizes[msd->groups[k]]++;
    }
}

static bool msd_allocate(Msd **result, const System *system, const Progress *progress, Error *err) {
    if (!ALLOCATE(*result, 1, err)) return false;
    Msd *msd = *result;
    msd->system = system;
    msd->tracked = MIN(system->atom_count, MAX_TRACKED);
    msd->progress = *progress;
    choose_atoms(msd);
    return ALLOCATE(msd->rows, rows_size(msd) / sizeof *msd->rows, err);
}

bool msd_create(Msd **msd, const System *system, const Dynamics *dynamics, Error *err) {
    int frames = MIN(MAX(ATOM_FRAMES / system->atom_count, MIN_FRAMES), MAX_FRAMES);
    int64_t interval = MAX(DIVIDE_UP(dynamics->steps, frames), 1);
    Progress progress = {
        .interval = interval, .lags = MAX(dynamics->steps / interval / 2, 2), .dt = dynamics->dt};
    return msd_allocate(msd, system, &progress, err);
}

int64_t msd_frame_after(const Msd *msd, int64_t step) {
    return step_due_after(step, msd->progress.interval);
}

static void extend_paths(Msd *msd, const State *state) {
    Vec3 centre = atoms_mean(msd->system->atoms, state->atom_count, state->positions);
    Vec3 *fractions = row(msd, ROW_FRACTIONS), *path = row(msd, ROW_PATH);
    for (int k = 0; k < msd->tracked; k++) {
        Vec3 now = box_to_fractions(&state->box, vec_sub(state->positions[msd->atoms[k]], centre));
        path[k] = vec_add(path[k], box_to_cartesian(&state->box, vec_sub(now, fractions[k])));
        fractions[k] = now;
    }
}

static void compare_with_origin(Msd *msd, const Vec3 *origin, int64_t lag) {
    const Vec3 *path = row(msd, ROW_PATH);
    for (int k = 0; k < msd->tracked; k++) {
        Vec3 move = vec_sub(path[k], origin[k]);
        msd->progress.sums[lag][msd->groups[k]] += vec_dot(move, move);
    }
    msd->progress.origins[lag]++;
}

void msd_add_frame(Msd *msd, int64_t step, const State *state) {
    if (msd->progress.finished || step != msd->progress.frames * msd->progress.interval) return;
    extend_paths(msd, state);
    int64_t frame = msd->progress.frames++, spacing = DIVIDE_UP(msd->progress.lags, ORIGINS);
    for (int64_t lag = MIN(frame, msd->progress.lags); lag >= 0; lag--) {
        if ((frame - lag) % spacing) continue;
        Vec3 *origin = row(msd, ROW_FIRST_ORIGIN + (frame - lag) / spacing % ORIGINS);
        if (lag == 0) memcpy(origin, row(msd, ROW_PATH), msd->tracked * sizeof *origin);
        compare_with_origin(msd, origin, lag);
    }
}

void msd_finish(Msd *msd) {
    free(msd->rows);
    msd->rows = nullptr;
    msd->progress.finished = true;
}

int msd_lag_count(const Msd *msd) {
    return (int)MIN(msd->progress.frames, msd->progress.lags + 1);
}

double msd_time(const Msd *msd, int lag) {
    return (double)msd->progress.interval * lag * msd->progress.dt;
}

static double group_value(const Msd *msd, int group, int lag) {
    return msd->progress.sums[lag][group] / fmax(msd->progress.origins[lag] * msd->group_sizes[group], 1);
}

Estimate msd_value(const Msd *msd, int lag) {
    double values[GROUPS];
    for (int group = 0; group < GROUPS; group++) values[group] = group_value(msd, group, lag);
    return weighted_mean(values, msd->group_sizes, GROUPS);
}

/* Short lags are still in free flight, and long ones have few origins: fit from 10% to 50% of the longest. */
bool msd_fit(const Msd *msd, MsdFit *fit) {
    int longest = msd_lag_count(msd) - 1, first = MAX(longest / 10, 1), last = MAX(longest / 2, 2);
    if (longest < 2) return false;
    double diffusions[GROUPS], intercepts[GROUPS];
    for (int group = 0; group < GROUPS; group++) {
        Moments line = {};
        for (int lag = first; lag <= last; lag++)
            moments_add(&line, msd_time(msd, lag), group_value(msd, group, lag));
        diffusions[group] = moments_slope(&line) / 6;
        intercepts[group] = line.y - moments_slope(&line) * line.t;
    }
    double start = msd_value(msd, first).value, end = msd_value(msd, last).value;
    *fit = (MsdFit){.diffusion = weighted_mean(diffusions, msd->group_sizes, GROUPS),
                    .intercept = weighted_mean(intercepts, msd->group_sizes, GROUPS).value,
                    .from = msd_time(msd, first),
                    .to = msd_time(msd, last),
                    .exponent = start > 0 && end > 0 ? log(end / start) / log((double)last / first) : 0};
    return true;
}

void msd_save(const Msd *msd, Bytes *record) {
    bytes_append(record, &msd->progress, sizeof msd->progress);
    bytes_append(record, msd->rows, rows_size(msd));
}

bool msd_restore(Msd **msd, const System *system, ByteReader *record, Error *err) {
    Progress progress;
    bytes_take(record, &progress, sizeof progress);
    if (progress.interval < 1 || progress.frames < 0 || progress.frames >= INT64_MAX / progress.interval ||
        progress.lags < 1 || progress.lags > MAX_LAG)
        record->failed = true;
    if (record->failed) return true;
    if (!msd_allocate(msd, system, &progress, err)) return false;
    bytes_take(record, (*msd)->rows, rows_size(*msd));
    return true;
}

void msd_free(Msd *msd) {
    if (msd) free(msd->rows);
    free(msd);
}
