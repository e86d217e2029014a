#include "analysis/statistics.h"

static const struct {
    const char *unit[2], *symbol[2]; /* physical, reduced */
} MEASURES[] = {
    [MEASURE_TIME] = {{"ps", "tau"}, {"ps", "τ"}},
    [MEASURE_LENGTH] = {{"nm", "sigma"}, {"nm", "σ"}},
    [MEASURE_AREA] = {{"nm2", "sigma2"}, {"nm²", "σ²"}},
    [MEASURE_VOLUME] = {{"nm3", "sigma3"}, {"nm³", "σ³"}},
    [MEASURE_ENERGY] = {{"kJ/mol", "eps"}, {"kJ/mol", "ε"}},
    [MEASURE_TEMPERATURE] = {{"K", "eps/k"}, {"K", "ε/k"}},
    [MEASURE_PRESSURE] = {{"bar", "eps/sigma3"}, {"bar", "ε/σ³"}},
    [MEASURE_DENSITY] = {{"kg/m3", "1/sigma3"}, {"kg/m³", "1/σ³"}},
    [MEASURE_DRIFT] = {{"kJ/mol/ps", "eps/tau"}, {"kJ/mol/ps", "ε/τ"}},
    [MEASURE_DIFFUSION] = {{"nm2/ps", "sigma2/tau"}, {"nm²/ps", "σ²/τ"}},
};

const char *measure_unit(Measure measure, bool reduced) {
    return MEASURES[measure].unit[reduced];
}

const char *measure_symbol(Measure measure, bool reduced) {
    return MEASURES[measure].symbol[reduced];
}

const char *quantity_name(Quantity quantity) {
#define AS_NAME(constant, field, measure) #field,
    static const char *const names[] = {QUANTITIES(AS_NAME)};
    return names[quantity];
}

Measure quantity_measure(Quantity quantity) {
#define AS_MEASURE(constant, field, measure) measure,
    static const Measure measures[] = {QUANTITIES(AS_MEASURE)};
    return measures[quantity];
}

void statistics_add(Statistics *statistics, const Samples *samples) {
    FOR_EACH (const Sample, sample, *samples) {
        double time = (double)sample->step * statistics->dt;
#define ADD_FIELD(constant, field, measure) series_add(&statistics->series[constant], time, sample->field);
        QUANTITIES(ADD_FIELD)
    }
}

int64_t statistics_count(const Statistics *statistics) {
    return (int64_t)series_total(&statistics->series[QUANTITY_CONSERVED]).count;
}

Estimate statistics_average(const Statistics *statistics, Quantity quantity) {
    return series_mean(&statistics->series[quantity]);
}

Drift statistics_drift(const Statistics *statistics) {
    const Series *conserved = &statistics->series[QUANTITY_CONSERVED];
    Estimate slope = series_slope(conserved);
    int atoms = MAX(statistics->atom_count, 1);
    return (Drift){slope.value / atoms, slope.error / atoms, series_scatter(conserved),
                   series_scatter_error(conserved)};
}

void statistics_save(const Statistics *statistics, Bytes *record) {
    bytes_append(record, &statistics->dt, sizeof statistics->dt);
    bytes_append(record, &statistics->atom_count, sizeof statistics->atom_count);
    for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        series_save(&statistics->series[quantity], record);
}

void statistics_restore(Statistics *statistics, ByteReader *record) {
    bytes_take(record, &statistics->dt, sizeof statistics->dt);
    bytes_take(record, &statistics->atom_count, sizeof statistics->atom_count);
    for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        series_restore(&statistics->series[quantity], record);
}
