#include "lab/explain.h"

#include <omp.h>

enum { FEWEST_TIMED_STEPS = 200 };

static int longest_first(const void *a, const void *b) {
    const Timing *first = a, *second = b;
    return (first->seconds < second->seconds) - (first->seconds > second->seconds);
}

/* The first steps are left out: they load the kernels and settle the lists' sizes. */
static bool time_steps(const Lab *lab, Explanation *explanation, Error *err) {
    Md *md = explanation->md;
    int lifetime = MAX(md_facts(md).lifetime, 1);
    explanation->timed_steps = MAX(ROUND_UP(FEWEST_TIMED_STEPS, lifetime), 2 * lifetime);
    if (!lab_advance(md, lifetime + lifetime / 2, err)) return false;

    MdFacts before = md_facts(md);
    device_timings_reset(lab->device);
    double start = omp_get_wtime();
    if (!lab_advance(md, explanation->timed_steps, err)) return false;
    explanation->seconds = omp_get_wtime() - start;

    MdFacts after = md_facts(md);
    explanation->searches = after.searches - before.searches;
    explanation->early_searches = after.early_searches - before.early_searches;
    explanation->prunes = after.prunes - before.prunes;
    explanation->search_seconds = after.search_seconds - before.search_seconds;
    const Timings *timings = device_timings(lab->device);
    FOR_EACH (const Timing, timing, *timings)
        if (timing->calls && !ARRAY_PUSH(explanation->timings, *timing, err)) return false;
    if (explanation->timings.count)
        qsort(explanation->timings.at, explanation->timings.count, sizeof(Timing), longest_first);
    return true;
}

typedef struct {
    Explanation *explanation;
    double cutoff;
} Census;

static void count_pair(void *context, const ListedPair *pair) {
    const Census *census = context;
    census->explanation->outer_pairs++;
    census->explanation->kept_pairs += pair->kept;
    census->explanation->pairs_in_range += pair->kept && vec_length(pair->separation) < census->cutoff;
}

bool explain_step(const Lab *lab, Explanation *explanation, Error *err) {
    *explanation = (Explanation){};
    Census census = {explanation, method_cutoff(&lab->input->method)};
    if (!lab_begin(lab, &lab->input->method, &explanation->md, err) || !time_steps(lab, explanation, err) ||
        !md_visit_pairs(explanation->md, count_pair, &census, err) ||
        !slice_take(&explanation->slice, explanation->md, &lab->input->system, census.cutoff, err))
        return false;
    explanation->facts = md_facts(explanation->md);
    explanation->step = md_step(explanation->md);
    return true;
}

void explanation_free(Explanation *explanation) {
    md_free(explanation->md);
    free(explanation->timings.at);
    free(explanation->slice.atoms.at);
}
