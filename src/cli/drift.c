/* froglet drift */
#include "lab/drift.h"
#include "cli/lab.h"
#include "lab/audit.h"

#include <inttypes.h>

static void print_trials(const Lab *lab, const Diagnosis *diagnosis, Bytes *text) {
    const Stage *stage = lab_stage(lab);
    bytes_printf(
        text,
        "Variants of stage %s, each %g %s from the same state. Each keeps the changes above it, and its share is\n"
        "the drift that its own change takes away. Drift is in %s per atom, and scatter in %s.\n\n",
        stage->name, (double)diagnosis->steps * stage->dynamics.dt, lab_unit(lab, MEASURE_TIME),
        lab_unit(lab, MEASURE_DRIFT), lab_unit(lab, MEASURE_ENERGY));
    Table table = {.heading_rows = 1};
    table_row(&table, "variant\tdrift\tshare\tscatter");
    for (const Trial *trial = diagnosis->trials; trial < diagnosis->trials + diagnosis->trial_count;
         trial++) {
        bool first = trial == diagnosis->trials;
        table_cell(&table, "%s%s", first ? "" : "with ", trial->cause.change);
        table_cell(&table, trial->unstable ? "(unstable)" : "%.1e +- %.0e", trial->drift.value,
                   trial->drift.error);
        table_cell(&table, first || trial->unstable || trial[-1].unstable ? "-" : "%.1e +- %.0e",
                   trial->share.value, trial->share.error);
        table_cell(&table, trial->unstable ? "-" : "%.3g", trial->scatter.value);
        if (trial_is_blamed(trial)) table_cell(&table, "<- a cause");
        table_end_row(&table);
    }
    table_text(&table, text);
    table_free(&table);
}

static void print_ages(const Lab *lab, const char *event, const AgeTable *ages, Bytes *text) {
    double missed = 0;
    for (int k = 0; k < ages->count; k++) missed += ages->bins[k].pairs;
    if (missed == 0) return;
    Table table = {.heading_rows = 1};
    table_row(&table, "steps since the %s\taudited\tpairs it missed\terror of Pxx\tPyy\tPzz (%s)", event,
              lab_unit(lab, MEASURE_PRESSURE));
    for (const AgeBin *bin = ages->bins; bin < ages->bins + ages->count; bin++) {
        table_cell(&table, bin->last_age > bin->first_age ? "%d-%d" : "%d", bin->first_age, bin->last_age);
        table_cell(&table, "%d", bin->steps);
        table_cell(&table, "%.2f", bin->pairs);
        for (int axis = 0; axis < 3; axis++) table_cell(&table, "%.2g", bin->pressure_error[axis]);
        table_end_row(&table);
    }
    bytes_printf(text, "\n");
    table_text(&table, text);
    table_free(&table);
}

static void print_audit(const Lab *lab, const Audit *audit, Bytes *text) {
    if (!audit->steps) return;
    bytes_printf(
        text,
        "\nAt %d audited steps, each with about %.0f pairs inside the cut-off, the lists missed %" PRId64
        " in all.\n",
        audit->steps, audit->pairs_in_range, audit->missed);
    print_ages(lab, "search", &audit->search, text);
    print_ages(lab, "prune", &audit->prune, text);
}

static void print_blame(const Trial *trial, Bytes *text) {
    const Cause *cause = &trial->cause;
    if (trial->causes_instability) bytes_printf(text, "Cause of the instability: %s.\n", cause->words);
    if (trial->causes_drift) bytes_printf(text, "Cause of the drift: %s.\n", cause->words);
    if (trial->causes_scatter) bytes_printf(text, "Cause of the scatter: %s.\n", cause->words);
    if (trial->spoils_forces)
        bytes_printf(text,
                     "Cause of wrong forces, which the energy need not show: %s.\n"
                     "Their error is about %.1e, where the default mesh gives %.1e.\n",
                     cause->words, cause->force_error, cause->default_force_error);
    bytes_printf(text, "Change %s: %s.\n", cause->key, cause->advice);
}

static void print_verdict(const Lab *lab, const Diagnosis *diagnosis, const Audit *audit, Bytes *text) {
    const char *unit = lab_unit(lab, MEASURE_DRIFT);
    bytes_printf(text, "\n");
    for (int k = 0; k < diagnosis->trial_count; k++)
        if (trial_is_blamed(&diagnosis->trials[k])) print_blame(&diagnosis->trials[k], text);
    if (diagnosis->verdict == VERDICT_CLEAN)
        bytes_printf(
            text,
            "Nothing is to blame: the drift is within %g %s per atom, and no flaw dominates the scatter.\n",
            diagnosis->limit, unit);
    if (diagnosis->verdict == VERDICT_CLEAN && audit->missed && lab->input->method.pair_list.buffer >= 0)
        bytes_printf(text, "pair_list.buffer does let pairs be missed, but too few to matter here.\n");
    if (diagnosis->verdict == VERDICT_TOO_SHORT)
        bytes_printf(
            text,
            "No cause stands out, but the run is too short to tell whether, or why, the drift passes\n%g %s per atom. "
            "Lengthen it: --set run.%s.steps=%" PRId64 "\n",
            diagnosis->limit, unit, lab_stage(lab)->name, MAX(4 * diagnosis->steps, 3000));
    if (diagnosis->verdict == VERDICT_UNEXPLAINED)
        bytes_printf(
            text,
            "No variant cures it. The step may be far too long, atoms may overlap, or the system may be far from\n"
            "equilibrium: shorten run.dt, or minimise and equilibrate first.\n");
}

static json_t *ages_json(const AgeTable *ages) {
    json_t *json = json_array();
    for (const AgeBin *bin = ages->bins; bin < ages->bins + ages->count; bin++) {
        const double *error = bin->pressure_error;
        json = json_with_item(json,
                              json_pack("{s[ii] si sf s[ooo]}", "ages", bin->first_age, bin->last_age,
                                        "steps", bin->steps, "missed_pairs", bin->pairs, "pressure_error",
                                        json_number(error[0]), json_number(error[1]), json_number(error[2])));
    }
    return json;
}

static json_t *diagnosis_json(const Diagnosis *diagnosis, const Audit *audit) {
    static const char *const VERDICTS[] = {"clean", "blamed", "too short", "unexplained"};
    json_t *variants = json_array(), *causes = json_array();
    for (const Trial *trial = diagnosis->trials; trial < diagnosis->trials + diagnosis->trial_count;
         trial++) {
        const Cause *cause = &trial->cause;
        json_t *variant = json_pack("{ss ss sb}", "name", cause->name, "change", cause->change, "unstable",
                                    trial->unstable);
        if (!trial->unstable) {
            variant = json_with_member(variant, "drift", estimate_json(trial->drift));
            variant = json_with_member(variant, "scatter", estimate_json(trial->scatter));
            variant = json_with_member(variant, "kinetic_spread", json_number(trial->kinetic_spread));
            if (trial > diagnosis->trials && cause->key && !trial[-1].unstable)
                variant = json_with_member(variant, "share", estimate_json(trial->share));
        }
        variants = json_with_item(variants, variant);
        if (trial_is_blamed(trial))
            causes = json_with_item(causes, json_pack("{ss ss ss sb sb sb sb}", "name", cause->name, "key",
                                                      cause->key, "advice", cause->advice, "drift",
                                                      trial->causes_drift, "scatter", trial->causes_scatter,
                                                      "instability", trial->causes_instability, "forces",
                                                      trial->spoils_forces));
    }
    return json_pack("{ss so sI sf so s{si sf sI so so}}", "verdict", VERDICTS[diagnosis->verdict], "causes",
                     causes, "steps", (json_int_t)diagnosis->steps, "limit", diagnosis->limit, "variants",
                     variants, "audit", "steps", audit->steps, "pairs_in_range", audit->pairs_in_range,
                     "missed_pairs", (json_int_t)audit->missed, "search", ages_json(&audit->search), "prune",
                     ages_json(&audit->prune));
}

static bool diagnose(const Options *options, const Lab *lab, Bytes *text, json_t **json, Error *err) {
    Diagnosis diagnosis;
    Audit audit;
    cli_note(options, "auditing the pair lists");
    if (!audit_lists(lab, &audit, err) || !drift_diagnose(lab, &diagnosis, err)) return false;
    print_trials(lab, &diagnosis, text);
    print_audit(lab, &audit, text);
    print_verdict(lab, &diagnosis, &audit, text);
    *json = diagnosis_json(&diagnosis, &audit);
    return true;
}

bool command_drift(const Options *options, Error *err) {
    return cli_experiment(options, "drift", INT64_MAX, diagnose, err);
}
