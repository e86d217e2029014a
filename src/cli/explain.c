/* froglet explain: the same tables in the terminal and on the page. */
#include "lab/explain.h"
#include "base/files.h"
#include "cl/shared.h"
#include "cli/lab.h"
#include "report/page.h"

#include <inttypes.h>
#include <string.h>

static double percent(int64_t part, int64_t whole) {
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

static void describe_clusters(const Lab *lab, const Explanation *explanation, Table *table) {
    const MdFacts *facts = &explanation->facts;
    int64_t atoms = lab->input->system.atom_count, slots = (int64_t)CLUSTER * facts->clusters;
    table_row(table, "atoms\t%" PRId64, atoms);
    table_row(table, "clusters\t%d\tof %d atoms that lie close together", facts->clusters, CLUSTER);
    table_row(table, "super-clusters\t%d\twhich the search tests first", facts->super_clusters);
    table_row(table, "padding\t%" PRId64 "\tempty places, %.1f%% of all", slots - atoms,
              percent(slots - atoms, slots));
    table_row(table, "lists\t%d\teach of one i-cluster's neighbours", facts->lists);
    table_row(table, "shifts\t%d\tperiodic images in use", facts->shifts);
}

static void describe_pairs(const Lab *lab, const Explanation *explanation, Table *table) {
    const MdFacts *facts = &explanation->facts;
    const struct {
        const char *name;
        double radius;
        int64_t pairs;
    } rows[] = {{"in the outer list", facts->outer_radius, explanation->outer_pairs},
                {"kept by the prune", facts->inner_radius, explanation->kept_pairs},
                {"inside the cut-off", method_cutoff(&lab->input->method), explanation->pairs_in_range}};
    table->heading_rows = 1;
    table_row(table, "\twithin (%s)\tpairs\tper atom\tuseful", lab_unit(lab, MEASURE_LENGTH));
    for (size_t k = 0; k < COUNT_OF(rows); k++)
        table_row(table, "%s\t%.3f\t%" PRId64 "\t%.1f\t%.0f%%", rows[k].name, rows[k].radius, rows[k].pairs,
                  (double)rows[k].pairs / lab->input->system.atom_count,
                  percent(explanation->pairs_in_range, rows[k].pairs));
}

static void describe_schedule(const Lab *, const Explanation *explanation, Table *table) {
    const MdFacts *facts = &explanation->facts;
    table_row(table,
              "search\tevery %d steps, on the host, while the device %s; %" PRId64 " of %" PRId64
              " came early",
              facts->lifetime, facts->background ? "steps on" : "waits", explanation->early_searches,
              explanation->searches);
    if (facts->inner_radius < facts->outer_radius && explanation->prunes)
        table_row(table, "prune\tevery %.1f steps, on the device",
                  (double)explanation->timed_steps / (double)explanation->prunes);
    else
        table_row(table, "prune\tnone between searches");
    table_row(table, "this step\tnumber %" PRId64 ", %d after the search and %d after the prune",
              explanation->step, facts->steps_since_search, facts->steps_since_prune);
    table_row(table, "launches\t%s", facts->schedule);
    table_row(table, "lanes\t%d share an i-cluster", facts->lanes);
}

static void describe_mesh(const Lab *lab, const Explanation *explanation, Table *table) {
    const MeshPlan *mesh = explanation->facts.mesh;
    if (!mesh || !mesh->order) {
        table_row(table, "none: every interaction ends at the cut-off");
        return;
    }
    table_row(table, "points\t%d x %d x %d, %.3f %s apart", mesh->size[0], mesh->size[1], mesh->size[2],
              vec_length(lab->start.box.a) / mesh->size[0], lab_unit(lab, MEASURE_LENGTH));
    table_row(table, "B-splines\tof order %d: an atom touches %d points", mesh->order,
              mesh->order * mesh->order * mesh->order);
    if (mesh->coulomb.cutoff > 0 && mesh->coulomb.kind == SPLIT_PROLATE)
        table_row(table, "Coulomb split\tprolate, with bandwidth %g", mesh->coulomb.bandwidth);
    else if (mesh->coulomb.cutoff > 0)
        table_row(table, "Coulomb split\tGaussian, with beta %.4g", mesh->coulomb.beta);
    if (mesh->lj_channels)
        table_row(table, "LJ meshes\t%d, with beta %.4g", mesh->lj_channels, mesh->dispersion.beta);
    table_row(table, "force error\t%.1e, relative and estimated", mesh->force_error);
}

static void time_row(const Explanation *explanation, const char *name, int64_t calls, double seconds,
                     Table *table) {
    table_row(table, "%s\t%" PRId64 "\t%.1f\t%.1f\t%.0f%%", name, calls,
              1e6 * seconds / (double)MAX(calls, 1), 1e6 * seconds / (double)explanation->timed_steps,
              100 * seconds / explanation->seconds);
}

static void describe_time(const Lab *, const Explanation *explanation, Table *table) {
    table->heading_rows = 1;
    table_row(table, "\tcalls\tus/call\tus/step\tshare");
    FOR_EACH (const Timing, timing, explanation->timings)
        time_row(explanation, timing->name, timing->calls, timing->seconds, table);
    time_row(explanation, explanation->facts.background ? "search (host, alongside)" : "search (host)",
             explanation->searches, explanation->search_seconds, table);
    time_row(explanation, "whole step, while timed", explanation->timed_steps, explanation->seconds, table);
}

static const struct {
    const char *title;
    void (*describe)(const Lab *lab, const Explanation *explanation, Table *table);
} SECTIONS[] = {{"Clusters", describe_clusters},
                {"Pairs of atoms", describe_pairs},
                {"Schedule", describe_schedule},
                {"Mesh", describe_mesh},
                {"Time", describe_time}};

static void write_explanation(const Lab *lab, const Explanation *explanation, Bytes *text, Bytes *html) {
    page_begin(html, lab->input->title, device_info(lab->device)->name);
    bytes_printf(html, "<div class=grid>\n");
    slice_html(&explanation->slice, measure_symbol(MEASURE_LENGTH, lab->input->system.units.reduced), html);
    bytes_printf(html, "<div>\n");
    for (size_t k = 0; k < COUNT_OF(SECTIONS); k++) {
        Table table = {};
        SECTIONS[k].describe(lab, explanation, &table);
        bytes_printf(text, "%s\n", SECTIONS[k].title);
        table_text(&table, text);
        bytes_printf(text, "\n");
        page_element(html, "h2", "%s", SECTIONS[k].title);
        table_html(&table, html);
        if (SECTIONS[k].describe == describe_schedule) bytes_printf(html, "</div></div>\n");
        table_free(&table);
    }
    bytes_printf(text, "Kernel variant\n%s", explanation->facts.defines);
    page_element(html, "h2", "Kernel variant");
    page_element(html, "pre", "%s", explanation->facts.defines);
    page_end(html);
}

static json_t *explanation_json(const Lab *lab, const Explanation *explanation) {
    double per_step = 1e6 / (double)explanation->timed_steps;
    json_t *times = json_pack("{sf sf}", "step", per_step * explanation->seconds, "search",
                              per_step * explanation->search_seconds);
    json_t *kernels = json_object();
    FOR_EACH (const Timing, timing, explanation->timings)
        kernels = json_with_member(kernels, timing->name, json_number(per_step * timing->seconds));
    int atoms = lab->input->system.atom_count;
    return json_pack(
        "{so si si sI sf s{sI sI sI} so so}", "device", json_text(device_info(lab->device)->name), "atoms",
        atoms, "padding", CLUSTER * explanation->facts.clusters - atoms, "step",
        (json_int_t)explanation->step, "cutoff", method_cutoff(&lab->input->method), "pairs", "outer",
        (json_int_t)explanation->outer_pairs, "pruned", (json_int_t)explanation->kept_pairs, "in_cutoff",
        (json_int_t)explanation->pairs_in_range, "engine", facts_json(&explanation->facts), "us_per_step",
        json_with_member(times, "device", kernels));
}

/* -o names the page itself if it ends in .html, and else a folder for it. */
static bool write_page(const Options *options, const Bytes *html, Error *err) {
    const char *dot = strrchr(options->output, '.');
    bool is_file = dot && (!strcasecmp(dot, ".html") || !strcasecmp(dot, ".htm"));
    Bytes path = {};
    bytes_printf(&path, "%s%s", options->output, is_file ? "" : "/explain.html");
    bool ok = bytes_ok(&path, err) && (is_file || folder_create(options->output, err)) &&
              file_replace(path.at, html, err);
    if (ok) cli_note(options, "the page is %s", path.at);
    bytes_free(&path);
    return ok;
}

static bool explain(const Options *options, const Lab *lab, Bytes *text, json_t **json, Error *err) {
    Explanation explanation;
    Bytes html = {};
    bool ok = explain_step(lab, &explanation, err);
    if (ok) {
        write_explanation(lab, &explanation, text, &html);
        *json = explanation_json(lab, &explanation);
    }
    ok = ok && (!options->output || write_page(options, &html, err));
    bytes_free(&html);
    explanation_free(&explanation);
    return ok;
}

bool command_explain(const Options *options, Error *err) {
    if (options->output && !*options->output) return fail_with(err, STATUS_INPUT, "the page's name is empty");
    Options timed = *options;
    timed.device.timings = true;
    return cli_experiment(&timed, "explain", BRIEF_STEPS, explain, err);
}
