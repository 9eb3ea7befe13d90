// From a race's rows to the report's.
#include "bench/base/build_info.h"
#include "bench/base/units.h"
#include "bench/engine/run/race.h"
#include "bench/problems/text/task.h"
#include "bench/results/caveat.h"
#include "bench/results/speedup.h"

#include <string.h>

// A predictor holds some tens of thousands of branches. A slow pass has more, however few its
// items.
enum { SMALL_BATCH_ITEMS = 1 << 15, SMALL_PASS_NS = 1000000 };
// The read floor is not quite a floor: it has noise, and the cost of its own calls.
static const double FLOOR_FACTOR = 3, FLOOR_SLACK_NS = 100;

static bool median_of(const double *values, size_t count, double *median, struct failure *failure) {
    struct estimate estimate = {0};
    bool ok = median_estimate(values, count, 0.95, &estimate, failure);
    *median = estimate.median;
    return ok;
}

// A small input is read faster on one thread than on several, and the floor is the faster.
static bool set_read_floor(const struct race *race, struct row *row, struct failure *failure) {
    bool ok = true;
    for (size_t i = 0; ok && i < race->rows.count; i++) {
        const struct row_state *floor = &race->rows.items[i];
        double median = NAN;
        if (floor->variant == NULL &&
            (floor->entry.threads == row->threads || floor->entry.threads == 1)) {
            ok = median_of(race->figures[i].ns, race->figures[i].count, &median, failure);
        }
        row->read_floor_ns = fmin(row->read_floor_ns, median);
    }
    return ok;
}

static bool beats_floor(double median_ns, double floor_ns) {
    return median_ns * FLOOR_FACTOR + FLOOR_SLACK_NS < floor_ns;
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
                          const struct row_figures *figures, const struct row *row,
                          struct buffer *detail) {
    const struct batch *batch = race->batch;
    if (beats_floor(row->median_ns, row->read_floor_ns) &&
        must_read_input(race, row->read_floor_ns)) {
        caveat_begin(CAVEAT_TOO_FAST, detail);
        buffer_printf(detail, ", being %.0f times as fast as reading it; does it remember answers?",
                      row->read_floor_ns / row->median_ns);
    }
    if (!state->variant->threaded && batch->cases < (size_t)row->threads) {
        caveat_begin(CAVEAT_IDLE_THREADS, detail);
        buffer_printf(detail, "%zu of the %d threads; raise --batch", batch->cases,
                      state->entry.threads);
    }
    if (row->kind == KIND_KERNEL && batch->items < SMALL_BATCH_ITEMS &&
        row->median_ns < (double)SMALL_PASS_NS) {
        caveat_begin(CAVEAT_LEARNT, detail);
        buffer_printf(detail, ", which flatters the time; %s",
                      race->workload->input != NULL ? "add cases" : "raise --batch");
    }
    if (race->busy_share > 0) {
        caveat_begin(CAVEAT_BUSY, detail);
        buffer_printf(detail, ": kernels waited for a CPU %.0f%% of the time",
                      100 * race->busy_share);
    }
    if (figures->verified_cases > 0) {
        caveat_begin(CAVEAT_VERIFIED_ON, detail);
        buffer_printf(detail, "%zu case%s", figures->verified_cases,
                      figures->verified_cases == 1 ? "" : "s");
    }
    if (figures->counted_isa != NULL && strcmp(figures->counted_isa, row->isa) != 0) {
        buffer_printf(detail, "%ssimulated on %s", detail->length > 0 ? CAVEAT_SEPARATOR : "",
                      figures->counted_isa);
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
    bool ok = row_set_samples(row, figures->ns, figures->count, race->batch->items, failure) &&
              median_of(figures->cpu_ns, figures->count, &row->cpu_ns, failure) &&
              set_read_floor(race, row, failure);
    write_caveats(race, state, figures, row, detail);
    return ok;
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
    ok = ok && buffer_check(&detail, failure) && report_add(report, &row, failure);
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
                  rows_set_speedups(report->rows + first, report->count - first,
                                    race->request->selection->baseline, reference, true, failure));
}
