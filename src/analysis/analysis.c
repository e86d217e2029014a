#include "analysis/analysis.h"

#include "formats/csv.h"

#include <stdio.h>

/* Covers the layouts in this folder, and so the constants that size them. */
enum { RECORD_VERSION = 1 };

typedef struct {
    uint32_t version, has_rdf, has_msd;
} RecordHeader;

bool analysis_create(Analysis *analysis, const System *system, const Box *box, const Dynamics *dynamics,
                     bool rdf, bool msd, Error *err) {
    *analysis = (Analysis){.statistics = {.dt = dynamics->dt, .atom_count = system->atom_count},
                           .reduced = system->units.reduced};
    return (!rdf || rdf_create(&analysis->rdf, system, box, dynamics->steps, err)) &&
           (!msd || msd_create(&analysis->msd, system, dynamics, err));
}

int64_t analysis_frame_after(const Analysis *analysis, int64_t step) {
    int64_t rdf = analysis->rdf ? rdf_frame_after(analysis->rdf, step) : INT64_MAX;
    int64_t msd = analysis->msd ? msd_frame_after(analysis->msd, step) : INT64_MAX;
    return MIN(rdf, msd);
}

bool analysis_add_frame(Analysis *analysis, int64_t step, const State *state, Error *err) {
    if (analysis->msd) msd_add_frame(analysis->msd, step, state);
    return !analysis->rdf || rdf_add_frame(analysis->rdf, step, state, err);
}

bool analysis_diffusion(const Analysis *analysis, Estimate *diffusion) {
    MsdFit fit;
    if (!analysis->msd || !msd_fit(analysis->msd, &fit)) return false;
    *diffusion = fit.diffusion;
    return true;
}

void analysis_rdf_csv(const Analysis *analysis, Bytes *csv) {
    const Rdf *rdf = analysis->rdf;
    int kinds = rdf_kind_count(rdf) > 1 ? rdf_kind_count(rdf) : 0;
    bytes_printf(csv, "r,g");
    for (int a = 0; a < kinds; a++)
        for (int b = a; b < kinds; b++) {
            char name[2 * sizeof(AtomType) + 4];
            snprintf(name, sizeof name, "g_%s_%s", rdf_kind_name(rdf, a), rdf_kind_name(rdf, b));
            bytes_printf(csv, ",");
            csv_field(csv, name);
        }
    for (int bin = 0, bins = rdf_bin_count(rdf); bin < bins; bin++) {
        bytes_printf(csv, "\n%.6g,%.6g", rdf_distance(rdf, bin), rdf_total(rdf, bin));
        for (int a = 0; a < kinds; a++)
            for (int b = a; b < kinds; b++) bytes_printf(csv, ",%.6g", rdf_partial(rdf, a, b, bin));
    }
    bytes_printf(csv, "\n");
}

void analysis_msd_csv(const Analysis *analysis, Bytes *csv) {
    const Msd *msd = analysis->msd;
    const char *area = measure_unit(MEASURE_AREA, analysis->reduced);
    bytes_printf(csv, "time_%s,msd_%s,error_%s\n", measure_unit(MEASURE_TIME, analysis->reduced), area, area);
    for (int lag = 0; lag < msd_lag_count(msd); lag++) {
        Estimate value = msd_value(msd, lag);
        bytes_printf(csv, "%.9g,%.6g,%.3g\n", msd_time(msd, lag), value.value, value.error);
    }
}

void analysis_finish(Analysis *analysis) {
    if (analysis->msd) msd_finish(analysis->msd);
}

void analysis_save(const Analysis *analysis, Bytes *record) {
    RecordHeader header = {RECORD_VERSION, analysis->rdf != nullptr, analysis->msd != nullptr};
    bytes_append(record, &header, sizeof header);
    statistics_save(&analysis->statistics, record);
    if (analysis->rdf) rdf_save(analysis->rdf, record);
    if (analysis->msd) msd_save(analysis->msd, record);
}

bool analysis_restore(Analysis *analysis, const System *system, ByteReader *record, Error *err) {
    *analysis = (Analysis){.reduced = system->units.reduced};
    RecordHeader header;
    bytes_take(record, &header, sizeof header);
    if (header.version > RECORD_VERSION)
        return fail_with(err, STATUS_INPUT,
                         "the checkpoint's averages were saved by a later froglet; use that one");
    statistics_restore(&analysis->statistics, record);
    if (header.has_rdf && !rdf_restore(&analysis->rdf, system, record, err)) return false;
    if (header.has_msd && !msd_restore(&analysis->msd, system, record, err)) return false;
    return !record->failed || fail_with(err, STATUS_INPUT, "the checkpoint's averages are damaged");
}

void analysis_free(Analysis *analysis) {
    rdf_free(analysis->rdf);
    msd_free(analysis->msd);
    *analysis = (Analysis){};
}
