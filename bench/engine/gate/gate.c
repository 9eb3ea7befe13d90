#include "bench/engine/gate/gate.h"

#include "bench/contestants/valgrind.h"
#include "bench/engine/gate/internal.h"
#include "bench/os/machine.h"

// Workloads that are in memory together share their part of the budget. A long sweep goes in
// several such portions.
enum { PORTION_WORKLOADS = 32, PORTION_MEMORY_DIVISOR = 8, EXPLAIN_SECONDS = 7 };

struct portion {
    struct batch batches[PORTION_WORKLOADS];
    struct hash_text hashes[PORTION_WORKLOADS];
    size_t workloads;
    struct gate_row *rows;
    size_t count;
};

// Takes the rows from `portion->rows` on, as far as their workloads fit together. Once the budget
// is spent, their cases are no longer made.
static bool load_portion(const struct schedule *schedule, const struct listing *listing,
                         struct portion *portion, struct failure *failure) {
    const struct request *request = &schedule->request->common;
    uint64_t limit = request->selection->limits.memory_bytes, held = 0;
    size_t left = listing->count - (size_t)(portion->rows - listing->rows);
    for (; portion->count < left; portion->count++) {
        struct gate_row *row = &portion->rows[portion->count];
        if (row->workload == NULL || schedule_is_over(schedule)) {
            continue;
        }
        if (portion->count == 0 || row->workload != row[-1].workload) {
            if (portion->workloads == PORTION_WORKLOADS || held > limit / PORTION_MEMORY_DIVISOR) {
                break;
            }
            struct batch *batch = &portion->batches[portion->workloads];
            if (!workload_load(row->workload, &request->workload->reading, limit, request->observer,
                               batch, failure)) {
                return false;
            }
            held += batch->size;
            portion->hashes[portion->workloads++] = hash_as_text(batch_digest(batch));
        }
        row->batch = &portion->batches[portion->workloads - 1];
        gate_row_describe(row, portion->hashes[portion->workloads - 1].text);
    }
    return true;
}

static void record(const struct gate_request *request, const struct sides *sides,
                   const struct gate_row *row, const char *timestamp) {
    struct phrase cpu = machine_cpu_name();
    // A command whose figures were all left out is no row.
    bool is_whole = row->cost_count == 0 && row->sides[SIDE_HEAD].figures == NULL;
    for (size_t i = 0; i < row->cost_count + is_whole; i++) {
        struct change change = is_whole ? row->change : costs_change(row, i);
        change.metric = is_whole ? gate_first_metric(request) : change.metric;
        change.has_metric = true;
        change.row.cpu = cpu.text;
        change.row.timestamp = timestamp;
        change.base_commit = sides->commits[SIDE_BASE].text;
        change.head_commit = sides->commits[SIDE_HEAD].text;
        comparison_add(sides->comparison, &change);
    }
}

static bool measure_listing(const struct gate_request *request, struct sides *sides,
                            const struct listing *listing, struct comparison *comparison,
                            struct failure *failure) {
    struct short_text timestamp = clock_timestamp();
    // A suite's rows are sized to fit the limits.
    bool estimates = gate_chooses_workloads(request->common.workload) &&
                     contestant_is_built_in(sides->of[SIDE_BASE]);
    struct schedule schedule = {request, estimates ? sides->set.items[0] : NULL, clock_seconds,
                                .started = sides->ready_at, .sides = sides};
    schedule_count(&schedule, listing->rows, listing->count);
    double explain_seconds = EXPLAIN_SECONDS;
    bool ok = true;
    for (size_t done = 0; ok && done < listing->count;) {
        struct portion portion = {.rows = listing->rows + done};
        ok = load_portion(&schedule, listing, &portion, failure);
        if (ok) {
            ok = schedule_run(&schedule, portion.rows, portion.count, failure);
            for (size_t i = 0; failure->outcome != OUTCOME_BAD_INPUT && i < portion.count; i++) {
                record(request, sides, &portion.rows[i], timestamp.text);
            }
        }
        if (ok && request->common.selection->explain) {
            // Half of the time is kept for any later portions.
            double started = clock_seconds();
            double seconds = explain_seconds / (done + portion.count < listing->count ? 2 : 1);
            observer_progress(request->common.observer, 1, "explaining");
            ok = explain_rows(portion.rows, portion.count, request->common.selection->metric,
                              started + seconds, comparison, failure);
            explain_seconds -= clock_seconds() - started;
        }
        for (size_t i = 0; i < portion.workloads; i++) {
            batch_free(&portion.batches[i]);
        }
        done += portion.count;
    }
    return ok;
}

// `metrics` are those that one kind of sample gives.
static bool run_pass(const struct gate_request *asked, unsigned metrics, enum metric sampled,
                     struct comparison *comparison, struct failure *failure) {
    AUTO(sides) sides = {.comparison = comparison};
    AUTO(listing) listing = {0};
    struct gate_request adjusted = *asked, *request = &adjusted;
    struct workload_request workload = *asked->common.workload;
    adjusted.common.workload = &workload;
    struct selection narrowed = *asked->common.selection, *selection = &narrowed;
    narrowed.metric = sampled;
    adjusted.common.selection = selection;
    adjusted.metrics = metrics;
    bool ok = sides_prepare(request, &sides, failure);
    // Between two versions of a user's problem, the head's makes the cases.
    if (ok && sides.of[SIDE_HEAD]->catalog->problem != NULL) {
        workload.problem = sides.of[SIDE_HEAD]->catalog->problem;
    }
    const struct machine_load load = machine_load_now();
    ok = ok && listing_create(request, sides.of, &listing, failure);
    if (ok) {
        note_sides(&sides);
        ok = measure_listing(request, &sides, &listing, comparison, failure);
    }
    if (ok) {
        note_rows(&sides, listing.rows, listing.count, machine_others_share(load), comparison);
        note_unused_options(request, sides.of[SIDE_BASE]->catalog, comparison);
    }
    return ok;
}

enum metric gate_first_metric(const struct gate_request *request) {
    static const enum metric order[] = {METRIC_FIGURE, METRIC_TIME, METRIC_CPU, METRIC_MEMORY,
                                        METRIC_INSTRUCTIONS};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (request->metrics & 1U << order[i]) {
            return order[i];
        }
    }
    return request->common.selection->metric;
}

bool gate_run(const struct gate_request *asked, struct comparison *comparison,
              struct failure *failure) {
    struct build builds[SIDE_COUNT] = {0};
    struct gate_request request = *asked;
    request.builds = asked->builds != NULL ? asked->builds : builds;
    unsigned metrics = asked->only_metrics != 0 ? asked->only_metrics
                                                : asked->metrics | 1U << gate_first_metric(asked);
    unsigned counted = metrics & 1U << METRIC_INSTRUCTIONS, memory = metrics & 1U << METRIC_MEMORY;
    unsigned timed = metrics & ~(counted | memory);
    // A timed run tells a command's memory, but not a kernel's.
    if (timed != 0 && (asked->project.commands || asked->common.selection->contestant_count > 0)) {
        timed |= memory;
    }
    bool ok =
        (counted == 0 || valgrind_require("--metric instructions", failure)) &&
        (timed == 0 || run_pass(&request, timed, METRIC_TIME, comparison, failure)) &&
        ((memory & ~timed) == 0 ||
         run_pass(&request, memory, METRIC_MEMORY, comparison, failure)) &&
        (counted == 0 || run_pass(&request, counted, METRIC_INSTRUCTIONS, comparison, failure));
    build_close(&builds[SIDE_BASE]);
    build_close(&builds[SIDE_HEAD]);
    return ok;
}
