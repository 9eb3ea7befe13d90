// From a race's rows to the report's.
#include "bench/base/build_info.h"
#include "bench/base/units.h"
#include "bench/engine/run/race.h"
#include "bench/problems/text/task.h"
#include "bench/results/caveat.h"
#include "bench/results/speedup.h"
#include "bench/stats/stats.h"

#include <string.h>

// A predictor holds some tens of thousands of branches. A slow pass has more, however few its
// items.
enum { SMALL_BATCH_ITEMS = 1 << 15, SMALL_PASS_NS = 1000000 };
// The read floor is not quite a floor: it has noise, and the cost of its own calls.
static const double FLOOR_FACTOR = 3, FLOOR_SLACK_NS = 100;

// A small input is read faster on one thread than on several, and the floor is the faster.
static void set_read_floor(const struct race *race, struct row *row) {
    for (size_t i = 0; i < race->rows.count; i++) {
        const struct row_state *floor = &race->rows.items[i];
        const struct row_figures *figures = &race->figures[i];
        if (floor->variant == NULL &&
            (floor->entry.threads == row->threads || floor->entry.threads == 1)) {
            double mean = estimate_ratio(figures->ns, NULL, figures->count, INTERVAL_RISK).value;
            row->read_floor_ns = fmin(row->read_floor_ns, mean);
        }
    }
}

static bool beats_floor(double mean_ns, double floor_ns) {
    return mean_ns * FLOOR_FACTOR + FLOOR_SLACK_NS < floor_ns;
}

// A user's problem, such as a search, may need only a part of its input. Its reference shows that,
// if it was timed.
static bool must_read_input(const struct race *race, double floor_ns) {
    const struct catalog_item *reference = race->verifier.usual.variants[0];
    for (size_t i = 0; race->verifier.usual.is_definition && i < race->rows.count; i++) {
        if (race->rows.items[i].variant == reference && race->figures[i].count > 0) {
            return !beats_floor(race->figures[i].ns[0], floor_ns);
        }
    }
    return !race->verifier.usual.is_definition;
}

// What a reader must know of a row's times.
static void write_caveats(const struct race *race, const struct row_state *state,
                          const struct row_figures *figures, struct row *row,
                          struct buffer *detail) {
    const struct batch *batch = race->batch;
    if (beats_floor(row->mean_ns, row->read_floor_ns) &&
        must_read_input(race, row->read_floor_ns)) {
        row_add_caveat(row, detail, CAVEAT_TOO_FAST,
                       ", being %.0f times as fast as reading it; does it remember answers?",
                       row->read_floor_ns / row->mean_ns);
    }
    if (!state->variant->threaded && batch->cases < (size_t)row->threads) {
        row_add_caveat(row, detail, CAVEAT_IDLE_THREADS, "%zu of the %d threads; raise --batch",
                       batch->cases, state->entry.threads);
    }
    if (row->kind == KIND_KERNEL && batch->items < SMALL_BATCH_ITEMS &&
        row->mean_ns < (double)SMALL_PASS_NS) {
        row_add_caveat(row, detail, CAVEAT_LEARNT, ", which flatters the time; %s",
                       race->workload->input != NULL ? "add cases" : "raise --batch");
    }
    if (race->busy_share > 0) {
        row_add_caveat(row, detail, CAVEAT_BUSY, ": kernels waited for a CPU %.0f%% of the time",
                       100 * race->busy_share);
    }
    if (figures->verified_cases > 0) {
        row->verified_cases = (int64_t)figures->verified_cases;
        row_add_caveat(row, detail, CAVEAT_VERIFIED_ON, "%zu case%s", figures->verified_cases,
                       figures->verified_cases == 1 ? "" : "s");
    }
    if (figures->counted_isa != NULL && strcmp(figures->counted_isa, row->isa) != 0) {
        row_add_caveat(row, detail, CAVEAT_SIMULATED_ON, "%s", figures->counted_isa);
    }
}

static bool set_figures(const struct race *race, size_t index, struct row *row,
                        struct buffer *detail, struct failure *failure) {
    const struct row_state *state = &race->rows.items[index];
    const struct row_figures *figures = &race->figures[index];
    const struct reference *reference = &race->verifier.usual;
    row->memory_bytes = state->memory_bytes;
    row->resident_bytes = state->resident_bytes;
    row->answer_mean = reference->variants[0] != NULL ? answers_mean(&reference->answers) : NAN;
    if (figures->counts.instructions > 0) {
        row->instructions = figures->counts.instructions;
        row->mispredicts = figures->counts.mispredicts;
        row->cache_misses = figures->counts.cache_misses;
    }
    if (figures->count == 0) {
        return true;
    }
    row_set_samples(row, figures->ns, figures->count, race->batch->items);
    row->cpu_ns = estimate_ratio(figures->cpu_ns, NULL, figures->count, INTERVAL_RISK).value;
    set_read_floor(race, row);
    write_caveats(race, state, figures, row, detail);
    return true;
}

static bool add_row(const struct race *race, size_t index, struct row row, struct report *report,
                    struct failure *failure) {
    const struct row_state *state = &race->rows.items[index];
    const struct contestant *contestant = state->contestant;
    const struct catalog *built =
        contestant->spec.kind == CONTESTANT_SOLVE && contestant->spec.source == NULL
            ? race->build->catalog
            : contestant->catalog;
    struct hash_text answer_hash = hash_as_text(state->answer_hash);
    row.variant = state->name;
    row.isa = state->entry.isa;
    row.threads = state->entry.threads;
    row.status = state->status;
    // Within a tolerance, the digest would depend on how the reference was compiled.
    row.answer_hash =
        state->has_answered && !race->batch->problem->has_tolerance ? answer_hash.text : "";
    row.compiler = built->compiler;
    row.flags = built->flags;
    row.build_type = built->build_type;
    row.commit = build_info.commit;
    struct buffer detail = {0};
    buffer_puts(&detail, state->detail);
    bool ok = !row_is_running(state) || set_figures(race, index, &row, &detail, failure);
    row.detail = buffer_text(&detail);
    ok = ok && buffer_check(&detail, failure) && (report_add(report, &row), true);
    buffer_free(&detail);
    return ok;
}

bool race_report(const struct race *race, const struct row *common, struct report *report,
                 struct failure *failure) {
    size_t first = report->count;
    bool ok = true;
    for (size_t i = 0; ok && race->figures != NULL && i < race->rows.count; i++) {
        const struct row_state *state = &race->rows.items[i];
        // After a stop signal, a row counts if it has enough samples for an interval.
        bool is_finished = !row_is_running(state) || race->figures[i].is_finished ||
                           race->figures[i].count >= LEAST_SAMPLES;
        ok = state->variant == NULL || !is_finished || add_row(race, i, *common, report, failure);
    }
    const char *reference = task_of(race->batch->problem) != NULL
                                ? TASK_REFERENCE_NAME
                                : catalog_find(race->build->catalog, common->problem, NULL)->name;
    return ok && (report->count == first ||
                  (rows_set_speedups(report->rows + first, report->count - first,
                                     race->request->selection->baseline, reference, true),
                   true));
}
