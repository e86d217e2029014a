/* A sweep's points on disk. A folder is named for its values, so a later sweep with more values, or one on
 * another machine, finds it again. */
#include "lab/sweep_results.h"

#include "base/files.h"
#include "run/summary.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { POINT_FORMAT = 1, LONGEST_NAME = 200, LARGEST_RECORD = 1 << 20 };

const char *column_name(int column) {
    static const char *const NAMES[] = {"drift", "scatter", "diffusion"};
    return column < COLUMN_AVERAGES ? NAMES[column] : quantity_name(column - COLUMN_AVERAGES);
}

Measure column_measure(int column) {
    static const Measure MEASURES[] = {MEASURE_DRIFT, MEASURE_ENERGY, MEASURE_DIFFUSION};
    return column < COLUMN_AVERAGES ? MEASURES[column] : quantity_measure(column - COLUMN_AVERAGES);
}

const char *outcome_name(PointOutcome outcome) {
    static const char *const NAMES[] = {"pending", "done", "unexpected", "unstable"};
    return NAMES[outcome];
}

static void append_encoded(Bytes *name, const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        bytes_printf(name, (*c < 128 && isalnum(*c)) || strchr("._+-", *c) ? "%c" : "%%%02X", *c);
}

void sweep_point_folder(const Sweep *sweep, size_t point, Bytes *path) {
    Bytes name = {};
    for (int axis = 0; axis < sweep->axis_count; axis++) {
        bytes_printf(&name, "%s", axis ? "," : "");
        append_encoded(&name, sweep->axes[axis].key);
        bytes_printf(&name, "=");
        append_encoded(&name, sweep_value(sweep, point, axis));
    }
    path->failed |= name.failed;
    if (!name.failed) bytes_printf(path, "%s/%.*s", sweep->folder, LONGEST_NAME, name.at);
    if (name.count > LONGEST_NAME) bytes_printf(path, "-%08lx", crc32(0, (const Bytef *)name.at, name.count));
    bytes_free(&name);
}

static Bytes record_path(const Sweep *sweep, size_t point) {
    Bytes path = {};
    sweep_point_folder(sweep, point, &path);
    bytes_printf(&path, "/point.json");
    return path;
}

json_t *point_json(const Sweep *sweep, size_t index) {
    const SweepPoint *point = &sweep->points.at[index];
    json_t *settings = json_object();
    for (int axis = 0; axis < sweep->axis_count; axis++)
        settings =
            json_with_member(settings, sweep->axes[axis].key, json_text(sweep_value(sweep, index, axis)));
    json_t *json = json_pack("{so ss sf sf}", "settings", settings, "outcome", outcome_name(point->outcome),
                             "dt", point->dt, "ns_per_day", point->ns_per_day);
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (point_has(point, column))
            json = json_with_member(json, column_name(column), estimate_json(point->results[column]));
    return json;
}

bool point_save(const Sweep *sweep, size_t point, Error *err) {
    Bytes path = record_path(sweep, point), text = {};
    json_t *json = json_with_member(point_json(sweep, point), "format", json_integer(POINT_FORMAT));
    json_append(&text,
                json_with_member(json, "fingerprint", json_integer(sweep->points.at[point].fingerprint)));
    bool ok = bytes_ok(&path, err) && file_replace(path.at, &text, err);
    bytes_free(&path);
    bytes_free(&text);
    return ok;
}

static bool read_record(SweepPoint *point, json_t *json, Place place, Error *err) {
    int format = 0;
    json_int_t fingerprint = 0;
    const char *outcome = "";
    if (json_unpack(json, "{si sI ss sF}", "format", &format, "fingerprint", &fingerprint, "outcome",
                    &outcome, "ns_per_day", &point->ns_per_day) != 0 ||
        format > POINT_FORMAT)
        return fail_at(err, place, "is damaged, or from a later froglet; --force runs the sweep again");
    if (fingerprint != point->fingerprint)
        return fail_at(err, place,
                       "holds the results of other settings; use another -o, or --force to replace them");
    for (PointOutcome known = 0; known < POINT_OUTCOMES; known++)
        if (!strcmp(outcome, outcome_name(known))) point->outcome = known;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        Estimate *result = &point->results[column];
        if (json_unpack(json, "{s{sF sF}}", column_name(column), "value", &result->value, "error",
                        &result->error) != 0)
            *result = (Estimate){NAN, NAN};
    }
    return true;
}

bool point_load(Sweep *sweep, size_t point, Error *err) {
    Bytes path = record_path(sweep, point), text = {};
    bool ok = bytes_ok(&path, err) &&
              (access(path.at, F_OK) != 0 || file_read(path.at, LARGEST_RECORD, &text, err));
    if (ok && text.at) {
        json_t *json = json_loads(text.at, 0, nullptr);
        ok = read_record(&sweep->points.at[point], json, (Place){.file = path.at}, err);
        json_decref(json);
    }
    bytes_free(&path);
    bytes_free(&text);
    return ok;
}
