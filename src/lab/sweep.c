#include "lab/sweep.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <zlib.h>

static const char *trimmed(char *text) {
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);) *--end = '\0';
    return text + strspn(text, " \t");
}

/* Cuts off the first value. A comma inside brackets, braces or quotes belongs to it. nullptr after the last.
 */
static char *cut_value(char *values) {
    int depth = 0;
    bool quoted = false;
    for (char *c = values; *c; c++) {
        quoted ^= *c == '"';
        if (quoted) continue;
        depth += (*c == '[' || *c == '{') - (*c == ']' || *c == '}');
        if (*c != ',' || depth > 0) continue;
        *c = '\0';
        return c + 1;
    }
    return nullptr;
}

static bool parse_axis(SweepAxis *axis, const char *argument, Error *err) {
    axis->text = memory_copy_text(argument, err);
    if (!axis->text) return false;
    char *rest = strchr(axis->text, '=');
    if (!rest)
        return fail_with(err, STATUS_INPUT, "'%s' is not KEY=A,B,C, such as run.dt=5fs,10fs,20fs", argument);
    *rest++ = '\0';
    axis->key = trimmed(axis->text);
    while (rest) {
        char *first = rest;
        rest = cut_value(first);
        const char *value = trimmed(first);
        if (!*value)
            return fail_with(err, STATUS_INPUT, "'%s' has an empty value; put one between each two commas",
                             argument);
        FOR_EACH (const char *, earlier, axis->values)
            if (!strcmp(*earlier, value))
                return fail_with(err, STATUS_INPUT, "'%s' has %s twice (a decimal mark is a point)", argument,
                                 value);
        if (!ARRAY_PUSH(axis->values, value, err)) return false;
    }
    return true;
}

static bool parse_axes(Sweep *sweep, const char *const *arguments, int count, Error *err) {
    if (count > MAX_SWEEP_KEYS)
        return fail_with(err, STATUS_INPUT, "a sweep takes at most %d keys", MAX_SWEEP_KEYS);
    size_t points = 1;
    for (int k = 0; k < count; k++) {
        SweepAxis *axis = &sweep->axes[sweep->axis_count++];
        if (!parse_axis(axis, arguments[k], err)) return false;
        for (const SweepAxis *earlier = sweep->axes; earlier < axis; earlier++)
            if (!strcasecmp(earlier->key, axis->key))
                return fail_with(err, STATUS_INPUT, "%s is swept twice; give all its values together",
                                 axis->key);
        points *= axis->values.count;
        if (points > MAX_SWEEP_POINTS)
            return fail_with(err, STATUS_INPUT, "a sweep has at most %d runs; use fewer values",
                             MAX_SWEEP_POINTS);
    }
    if (!ALLOCATE(sweep->points.at, points, err)) return false;
    sweep->points.count = points;
    return true;
}

size_t sweep_stride(const Sweep *sweep, int axis) {
    size_t stride = 1;
    while (++axis < sweep->axis_count) stride *= sweep->axes[axis].values.count;
    return stride;
}

int sweep_choice(const Sweep *sweep, size_t point, int axis) {
    return (int)(point / sweep_stride(sweep, axis) % sweep->axes[axis].values.count);
}

/* input_free() follows a failure too. */
static bool load_point(const Sweep *sweep, size_t point, Input *input, Error *err) {
    *input = (Input){};
    Bytes settings[MAX_SWEEP_KEYS] = {{}};
    const char **overrides = nullptr;
    int count = sweep->override_count;
    bool ok = ALLOCATE(overrides, count + sweep->axis_count, err);
    for (int k = 0; ok && k < count; k++) overrides[k] = sweep->overrides[k];
    for (int axis = 0; ok && axis < sweep->axis_count; axis++) {
        bytes_printf(&settings[axis], "%s=%s", sweep->axes[axis].key, sweep_value(sweep, point, axis));
        overrides[count++] = settings[axis].at;
        ok = bytes_ok(&settings[axis], err);
    }
    ok = ok && input_load(input, sweep->path, overrides, count, err);
    for (int axis = 0; axis < sweep->axis_count; axis++) bytes_free(&settings[axis]);
    free(overrides);
    return ok;
}

static uint32_t results_fingerprint(const Input *input) {
    uLong sum = input_fingerprint(input);
    FOR_EACH (const Stage, stage, input->stages) {
        int64_t facts[] = {stage_fingerprint(stage), stage->dynamics.steps, stage->dynamics.sample_every,
                           stage->rdf, stage->msd};
        sum = crc32(sum, (const Bytef *)facts, sizeof facts);
        for (const Expectation *e = stage->expectations; e < stage->expectations + stage->expectation_count;
             e++) {
            sum = crc32(sum, (const Bytef *)e->name, strlen(e->name));
            sum = crc32(sum, (const Bytef *)(const double[]){e->low, e->high}, 2 * sizeof(double));
        }
    }
    return (uint32_t)sum;
}

static bool is_mine(const Sweep *sweep, size_t point) {
    return (int)(point % sweep->shard_count) == sweep->shard - 1;
}

static bool describe_point(Sweep *sweep, size_t index, const Input *input, Error *err) {
    int last = (int)input->stages.count - 1;
    if (last < 0)
        return fail_at(err, (Place){.file = sweep->path},
                       "a sweep needs `run`, such as {dt: 2 fs, steps: 1000}");
    sweep->points.at[index] =
        (SweepPoint){.fingerprint = results_fingerprint(input), .dt = input->stages.at[last].dynamics.dt};
    sweep->shared_stages = index ? MIN(sweep->shared_stages, last) : last;
    for (int axis = 0; axis < sweep->axis_count; axis++) {
        int first = input_first_affected_stage(input, sweep->axes[axis].key);
        sweep->shared_stages = MIN(sweep->shared_stages, first);
    }
    if (index) return true;
    sweep->reduced = input->system.units.reduced;
    sweep->title = memory_copy_text(input->title, err);
    return sweep->title != nullptr;
}

bool sweep_plan(Sweep *sweep, const char *const *arguments, int count, Error *err) {
    bool ok = parse_axes(sweep, arguments, count, err);
    for (size_t point = 0; ok && point < sweep->points.count; point++) {
        Input input;
        ok = load_point(sweep, point, &input, err) && describe_point(sweep, point, &input, err) &&
             (sweep->force || point_load(sweep, point, err));
        input_free(&input);
    }
    return ok;
}

static bool is_work(const Sweep *sweep, size_t point) {
    return is_mine(sweep, point) && sweep->points.at[point].outcome == POINT_PENDING;
}

bool sweep_has_work(const Sweep *sweep) {
    for (size_t point = 0; point < sweep->points.count; point++)
        if (is_work(sweep, point)) return true;
    return false;
}

static void gather(SweepPoint *point, const StageResult *last) {
    const Statistics *statistics = &last->analysis.statistics;
    point->ns_per_day = stage_ns_per_day(last);
    if (last->stage->minimize)
        point->results[COLUMN_AVERAGES + QUANTITY_POTENTIAL] = (Estimate){last->minimization.potential, 0};
    if (!statistics_count(statistics)) return;
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        point->results[COLUMN_AVERAGES + quantity] = statistics_average(statistics, quantity);
    analysis_diffusion(&last->analysis, &point->results[COLUMN_DIFFUSION]);
    if (!statistics_have_drift(statistics)) return;
    Drift drift = statistics_drift(statistics);
    point->results[COLUMN_DRIFT] = (Estimate){drift.drift, drift.error};
    point->results[COLUMN_SCATTER] = (Estimate){drift.scatter, drift.scatter_error};
}

typedef struct {
    Sweep *sweep;
    Lab lab; /* with the state after the shared stages */
    bool interrupted;
} Sweeper;

/* Shards do not wait for each other: each runs the shared stages itself, to the same bits, without files. */
static bool run_shared(Sweeper *sweeper, const Input *input, Error *err) {
    const Sweep *sweep = sweeper->sweep;
    Bytes folder = {};
    bytes_printf(&folder, "%s/shared", sweep->folder);
    lab_notice(&sweeper->lab, "running the stages before %s once, for all",
               input->stages.at[sweep->shared_stages].name);
    RunOptions options = {.end_stage = sweep->shared_stages,
                          .folder = sweep->shard_count > 1 ? nullptr : folder.at,
                          .resume = !sweep->force,
                          .force = sweep->force,
                          .observer = sweeper->lab.observer};
    RunResult result = {};
    bool ok = bytes_ok(&folder, err) && run_stages(sweeper->lab.device, input, &options, &result, err) &&
              state_copy(&sweeper->lab.start, &result.state, err);
    sweeper->interrupted = result.interrupted;
    run_result_free(&result);
    bytes_free(&folder);
    return ok;
}

/* A run locks its folder. */
static bool is_running(const char *folder) {
    int descriptor = open(folder, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    bool locked = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(descriptor);
    return locked;
}

static bool run_point(Sweeper *sweeper, size_t index, const Input *input, const char *folder, Error *err) {
    Sweep *sweep = sweeper->sweep;
    SweepPoint *point = &sweep->points.at[index];
    lab_notice(&sweeper->lab, "run %zu of %zu: %s", index + 1, sweep->points.count, folder);
    RunOptions options = {.first_stage = sweep->shared_stages,
                          .start = sweep->shared_stages ? &sweeper->lab.start : nullptr,
                          .folder = folder,
                          .resume = !sweep->force,
                          .force = sweep->force,
                          .observer = sweeper->lab.observer};
    RunResult result = {};
    Error failure = {};
    bool ran = run_stages(sweeper->lab.device, input, &options, &result, &failure);
    bool ended = failure.status == STATUS_UNSTABLE || failure.status == STATUS_EXPECTATION;
    sweeper->interrupted = result.interrupted;
    if (ended) lab_notice(&sweeper->lab, "%s", failure.message);
    if (ended || (ran && !result.interrupted)) {
        point->outcome = ran                                 ? POINT_DONE
                         : failure.status == STATUS_UNSTABLE ? POINT_UNSTABLE
                                                             : POINT_UNEXPECTED;
        for (int column = 0; column < COLUMN_COUNT; column++) point->results[column] = (Estimate){NAN, NAN};
        if (point->outcome != POINT_UNSTABLE) gather(point, &result.stages.at[result.stages.count - 1]);
    }
    run_result_free(&result);
    return ran || ended ? point_save(sweep, index, err) : error_pass_on(&failure, err);
}

bool sweep_run(Sweep *sweep, Device *device, FrogletObserver observer, Error *err) {
    Sweeper sweeper = {.sweep = sweep, .lab = {.device = device, .observer = observer}};
    bool ok = true;
    for (size_t point = 0; ok && !sweeper.interrupted && point < sweep->points.count; point++) {
        /* Another process may have finished it since the plan was made. */
        ok = sweep->force || point_load(sweep, point, err);
        if (!ok || !is_work(sweep, point)) continue;
        Input input = {};
        Bytes folder = {};
        sweep_point_folder(sweep, point, &folder);
        ok = bytes_ok(&folder, err);
        if (ok && is_running(folder.at))
            lab_notice(&sweeper.lab, "%s is being run by another process, and stays pending", folder.at);
        else
            ok =
                ok && load_point(sweep, point, &input, err) &&
                (!sweep->shared_stages || sweeper.lab.start.positions || run_shared(&sweeper, &input, err)) &&
                (sweeper.interrupted || run_point(&sweeper, point, &input, folder.at, err));
        bytes_free(&folder);
        input_free(&input);
    }
    lab_free(&sweeper.lab);
    return ok;
}

void sweep_free(Sweep *sweep) {
    for (int axis = 0; axis < sweep->axis_count; axis++) {
        free(sweep->axes[axis].text);
        free(sweep->axes[axis].values.at);
    }
    free(sweep->points.at);
    free(sweep->title);
}
