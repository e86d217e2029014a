/* When the pair lists are renewed, and by what plan.
 *
 * At each renewal the device exports a snapshot of the positions. A CPU then waits for the search. A GPU does
 * not: it takes up the lists made from the snapshot before, and steps on while the host searches this one.
 * Either way the steps at which lists change are fixed beforehand, so no result depends on who was faster. */
#include "md/engine.h"

#include "search/density.h"

#include <omp.h>
#include <string.h>

/* The largest force is forgotten slowly, so that rare collisions do not each overflow. */
constexpr float PEAK_MEMORY = 0.9F;

/* Under a barostat, the range of the box's size that one mesh serves. */
constexpr double MESH_SHRINKS = 0.9;
constexpr double MESH_GROWS = 1.04;

/* Leaves four to eight times the peak below FORCE_LIMIT. */
float force_scale_for(float peak) {
    return ldexpf(FORCE_LIMIT / 8, -ilogbf(fminf(fmaxf(peak, 1e-12F), 1e19F)));
}

/* On a CPU the threads are started anew for each search (see lists_search()), so each needs more to do.
 * Beside a GPU they spin between searches, and all wait for one that has lost its core to the thread that
 * writes the output. So a host with cores to spare leaves one free. */
bool lists_create(Md *md, Error *err) {
    bool on_cpu = md->gpu.variant.cpu_lanes;
    int threads = omp_get_max_threads(), atoms_a_thread = on_cpu ? 40000 : 400;
    if (!on_cpu && threads > 4 && threads >= omp_get_num_procs()) threads--;
    md->search_threads = MIN(threads, 1 + md->system->atom_count / atoms_a_thread);
    return search_create(&md->search, md->system, md->gpu.has_lj, md->search_threads, err);
}

void lists_choose_rules(Md *md) {
    const PairListSettings *given = &md->method.pair_list;
    bool on_cpu = md->gpu.variant.cpu_lanes, charged = md->gpu.variant.coulomb != FIELD_NONE;
    BufferRules *rules = &md->rules;
    *rules = buffer_rules(md->system, &md->method, &md->plan, md->dynamics.dt);
    rules->background =
        given->background == AUTOMATIC ? !on_cpu && given->buffer == AUTOMATIC : given->background;

    /* Measured on an H200 and on two Zen 5 cores; the optimum is flat. A GPU's lists must outlast a search.
     */
    rules->lifetime = on_cpu ? 50 : md->system->atom_count < (charged ? 10000 : 50000) ? 100 : 60;
    rules->prune_cost = charged ? 1.1 : 1.8;
}

static double finite_or(double value, double otherwise) {
    return isfinite(value) ? value : otherwise;
}

/* Lists grow a little as their lifetime settles, and pinning memory takes tens of milliseconds. */
static size_t with_room(const Buffer *buffer, size_t bytes) {
    return bytes <= buffer->bytes ? bytes : bytes + bytes / 3;
}

static void reserve_lists(Md *md, PairSearch *search, size_t bytes) {
    pinned_reserve(md->device, &search->words, "the pair lists", with_room(&search->words.backing, bytes));
    buffer_reserve(md->device, &search->buffer, "the pair lists", with_room(&search->buffer, bytes));
}

bool lists_search(Md *md, PairSearch *into, const uint4 *positions, Error *err) {
    double start = omp_get_wtime(), cutoff = method_cutoff(&md->method);
    const SearchPlan *plan = &into->plan;
    double travel =
        finite_or(plan->outer.travel, plan->outer.buffer + cutoff / 2) + finite_or(md->inner.travel, 0);
    SearchRequest request = {.box = box_scaled(&md->box, plan->box_scale),
                             .density = plan->density,
                             .radius = (cutoff + plan->outer.buffer) * (1 + plan->shrinkage),
                             .reach = (cutoff + travel) * (1 + plan->shrinkage),
                             .lists_wanted = gpu_lists_wanted(&md->gpu)};
    if (!search_run(md->search, positions, &request, &into->result, err)) return false;

    size_t bytes = into->result.words * sizeof(u32);
    reserve_lists(md, into, bytes);
    if (!device_ok(md->device, err)) return false;
    search_pack(md->search, &into->result, into->words.at);
    transfer_upload(md->device, &into->buffer, into->words.at, bytes);

    /* Idle OpenMP threads spin for a while, on the very cores that the kernels need next. */
    if (md->gpu.variant.cpu_lanes && md->search_threads > 1) omp_pause_resource_all(omp_pause_soft);
    md->search_count++;
    md->search_seconds += omp_get_wtime() - start;
    return transfer_wait(md->device, err);
}

static float squared(double length) {
    return (float)fmin(length * length, 1e30);
}

static double mesh_box_scale(const Md *md) {
    return md->mesh_box.a.x / md->box.a.x;
}

void lists_bind(Md *md) {
    Gpu *gpu = &md->gpu;
    const SearchPlan *plan = &md->current->plan;
    const SearchResult *result = &md->current->result;
    bool has_mesh = variant_meshes(&gpu->variant);
    float force_scale = force_scale_for(plan->peak), slack = md->dynamics.barostat ? PRUNE_SHRINKAGE : 0;
    gpu->parameters.layout = result->layout;
    gpu->parameters.guard =
        (Guard){.prune_radius2 = squared((method_cutoff(&md->method) + md->inner.buffer) * (1 + slack)),
                .prune_travel2 = squared(md->inner.travel),
                .list_travel2 = squared(plan->outer.travel),
                .prune_interval = md->inner.interval,
                .watch_every_step = !isfinite(md->inner.travel) || md->inner.travel > plan->outer.travel / 2,
                .low_box_scale = (float)fmax(plan->box_scale / (1 + plan->shrinkage),
                                             has_mesh * MESH_SHRINKS * mesh_box_scale(md)),
                .high_box_scale = has_mesh ? (float)(MESH_GROWS * mesh_box_scale(md)) : INFINITY,
                .force_scale = force_scale,
                .sum_scale = fminf(0x1p28F, 0x1p12F * force_scale),
                .notable_force2 = PEAK_MEMORY * PEAK_MEMORY * plan->peak * plan->peak};
    gpu->search.raw = md->current->buffer;
    BUFFER_RESERVE(md->device, gpu->inner, CLUSTER * result->entries);
    BUFFER_RESERVE(md->device, gpu->inner_spans, result->layout.list_count);
    BUFFER_RESERVE(md->device, gpu->links, result->layout.bodies.end[BODY_WATER]);
    BUFFER_RESERVE(md->device, gpu->shapes, result->layout.bodies.end[BODY_WATER]);
    gpu_rebind(gpu);
}

static void take_up_lists(Md *md, int64_t step) {
    lists_bind(md);
    gpu_import(&md->gpu, (u32)step, true);
    md->renewal = step + md->current->plan.outer.lifetime;
}

/* ---- Plans. */

/* Sums in a fixed number of parts, so that threads change no bit. Each w holds a squared displacement. */
static Motion motion_in(const Md *md, const uint4 *positions, double steps) {
    enum { PARTS = 64 };
    int count = md->system->atom_count;
    double sums[PARTS], fourth = 0;
    u32 largest = 0;
#pragma omp parallel for num_threads(md->search_threads) reduction(max : largest)
    for (int part = 0; part < PARTS; part++) {
        double sum = 0;
        for (int i = count * part / PARTS; i < count * (part + 1) / PARTS; i++) {
            float square;
            memcpy(&square, &positions[i].w, sizeof square);
            sum += square * square;
            largest = MAX(largest, positions[i].w);
        }
        sums[part] = sum;
    }
    for (int part = 0; part < PARTS; part++) fourth += sums[part] / count;
    float farthest2;
    memcpy(&farthest2, &largest, sizeof farthest2);
    return (Motion){steps, pow(fourth / 15, 0.25), sqrtf(farthest2)};
}

/* One step at the present speeds, or at the thermostat's if that is hotter. */
static Motion first_motion(const Md *md) {
    const Dynamics *dynamics = &md->dynamics;
    double hottest = dynamics->thermostat ? fmax(dynamics->temperature_from, dynamics->temperature_to) : 0;
    double kt = md->system->units.boltzmann * hottest, present = 0, thermal = 0, fastest2 = 0;
    int count = md->system->atom_count;
    for (int i = 0; i < count; i++) {
        float4 v = md->atoms.velocities[i];
        double speed2 = (double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z;
        present += speed2 * speed2 / 15;
        thermal += kt * v.w * kt * v.w;
        fastest2 = fmax(fastest2, speed2);
    }
    return (Motion){1, pow(fmax(present, thermal) / count, 0.25) * dynamics->dt,
                    sqrt(fastest2) * dynamics->dt};
}

/* Completes a plan that has its step, box scale, peak and motion. `wait` is as for plan_outer_list(). */
static void finish_plan(const Md *md, SearchPlan *plan, const uint4 *positions, int wait) {
    Box box = box_scaled(&md->box, plan->box_scale);
    double room = 0.4 * (box_least_height(&box) - md->rules.cutoff);
    plan->density = local_density(positions, md->system->atom_count, &box);
    plan->outer =
        plan_outer_list(&md->rules, plan->motion, plan->density, md->rules.background ? wait : 0, room);
    if (md->rules.settings.buffer == AUTOMATIC)
        plan->outer.buffer = fmax(plan->outer.buffer, finite_or(md->inner.buffer, 0));
    if (md->dynamics.barostat) plan->shrinkage = fmin(plan->shrinkage + 0.004, 0.1);
}

static const Control *snapshot_control(const Md *md) {
    return md->snapshot.at;
}

static const uint4 *snapshot_positions(const Md *md) {
    return (const uint4 *)md->snapshot.at + CONTROL_SLOTS;
}

/* The snapshot, taken at `step` under the `old` plan, tells how far atoms move and how large forces get. */
static SearchPlan plan_from_snapshot(const Md *md, const SearchPlan *old, int64_t step, int wait) {
    const Control *control = snapshot_control(md);
    bool good = control->fault == NO_FAULT;
    float peak2;
    memcpy(&peak2, &control->peak, sizeof peak2);
    SearchPlan plan = {.step = step,
                       .box_scale = control->kept_box_scale,
                       .peak = fmaxf(good ? sqrtf(peak2) : 0, PEAK_MEMORY * old->peak),
                       .shrinkage = 2 * fmax(old->box_scale / control->kept_box_scale - 1, 0),
                       .motion = old->motion};
    if (good && step > old->step)
        plan.motion = motion_in(md, snapshot_positions(md), (double)(step - old->step));
    finish_plan(md, &plan, snapshot_positions(md), wait);
    return plan;
}

bool lists_begin(Md *md, Error *err) {
    const uint4 *positions = md->atoms.positions;
    SearchPlan *plan = &md->current->plan;
    *plan = (SearchPlan){.box_scale = 1, .motion = first_motion(md)};
    lists_choose_rules(md);
    md->inner =
        plan_inner_list(&md->rules, plan->motion, local_density(positions, md->system->atom_count, &md->box));
    finish_plan(md, plan, positions, AUTOMATIC);
    if (!lists_search(md, md->current, positions, err)) return false;
    if (md->rules.background) reserve_lists(md, md->next, md->current->result.words * sizeof(u32));

    take_up_lists(md, 0);
    if (!md_probe_forces(md, false, &plan->peak, err)) return false;
    if (!isfinite(plan->peak)) plan->peak = 1; /* the first step will report it */
    control_reset(md);
    take_up_lists(md, 0);
    return device_ok(md->device, err);
}

/* ---- Renewal. */

static void download_snapshot(Md *md) {
    transfer_after_kernels(md->device);
    transfer_download(md->device, &md->gpu.snapshot.raw, 0, md->snapshot.at,
                      (CONTROL_SLOTS + md->system->atom_count) * sizeof(uint4));
}

static bool replace_lists(Md *md, int64_t step, Error *err) {
    md->current->plan = plan_from_snapshot(md, &md->current->plan, step, AUTOMATIC);
    md->next_is = NEXT_NONE;
    if (!lists_search(md, md->current, snapshot_positions(md), err)) return false;
    take_up_lists(md, step);
    return true;
}

bool lists_repair(Md *md, Error *err) {
    download_snapshot(md);
    if (!transfer_wait(md->device, err)) return false;
    double growth = md->control.box_scale / mesh_box_scale(md);
    if (variant_meshes(&md->gpu.variant) && (growth < 1.001 * MESH_SHRINKS || growth > 0.999 * MESH_GROWS)) {
        Box box = md_box(md);
        if (!md_use_box(md, &md->box, &box, err)) return false;
        coupling_configure(md);
        lists_choose_rules(md);
    }
    control_reset(md);
    return replace_lists(md, md->step, err);
}

static void swap_searches(Md *md) {
    PairSearch *other = md->next;
    md->next = md->current;
    md->current = other;
}

static void queue_steps(Md *md, int64_t step, int64_t end) {
    Batch batch = {(u32)step, (u32)(MIN(end, md->renewal) - step), records_from(md, step)};
    gpu_steps(&md->gpu, batch, md->records);
}

static bool renew_and_wait(Md *md, int64_t step, int64_t end, bool *halted, Error *err) {
    if (!transfer_wait(md->device, err)) return false;
    *halted = is_halted(snapshot_control(md));
    if (*halted) return true;
    if (!replace_lists(md, step, err)) return false;
    queue_steps(md, step, end);
    return true;
}

bool lists_prepare_next(Md *md, Error *err) {
    if (md->next_is != NEXT_PLANNED) return true;
    device_flush(md->device);
    md->next_is = NEXT_READY;
    return lists_search(md, md->next, snapshot_positions(md), err);
}

/* Lists that were made while the device waited serve a second lifetime, which gets the overlap going. */
static bool renew_in_background(Md *md, int64_t step, int64_t end, bool *halted, Error *err) {
    SearchPlan old = md->current->plan;
    bool swaps = md->next_is == NEXT_READY;
    if (swaps) {
        swap_searches(md);
        take_up_lists(md, step);
    }
    int wait = md->current->plan.outer.lifetime;
    md->renewal = step + wait;
    queue_steps(md, step, end);

    if (!transfer_wait(md->device, err)) return false;
    *halted = is_halted(snapshot_control(md));
    if (*halted) { /* so the import did nothing */
        if (swaps) swap_searches(md);
        lists_bind(md);
        return true;
    }
    md->next->plan = plan_from_snapshot(md, &old, step, wait);
    md->next_is = NEXT_PLANNED;

    /* The search hides behind the longer run of steps: those before the pause at `end`, or those after it. */
    return 2 * (end - step) < wait || lists_prepare_next(md, err);
}

/* Also queues the steps of the new lifetime, as far as `end`. */
static bool renew(Md *md, int64_t step, int64_t end, bool *halted, Error *err) {
    gpu_export(&md->gpu);
    download_snapshot(md);
    return (md->rules.background ? renew_in_background : renew_and_wait)(md, step, end, halted, err);
}

bool lists_run(Md *md, int64_t end, Error *err) {
    queue_steps(md, md->step, end);
    if (!lists_prepare_next(md, err)) return false;
    for (bool halted = false; !halted && md->renewal < end;)
        if (!renew(md, md->renewal, end, &halted, err)) return false;
    return true;
}

bool lists_catch_up(Md *md, Error *err) {
    bool halted = false;
    return !md->in_stage || md->renewal > md->step || renew(md, md->step, md->step, &halted, err);
}
