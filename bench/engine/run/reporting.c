// From a race's rows to the report's.
#include "bench/base/build_info.h"
#include "bench/engine/measure/measure.h"
#include "bench/engine/run/race.h"
#include "bench/results/caveat.h"
#include "bench/results/ranking.h"
#include "bench/stats/stats.h"

#include <string.h>

// A predictor holds some tens of thousands of branches. A slow pass has more, however few its
// items.
enum { SMALL_BATCH_ITEMS = 1 << 15, SMALL_PASS_NS = 1000000 };
// The read floor is not quite a floor: it has noise, and the cost of its own calls.
static const double FLOOR_FACTOR = 3, FLOOR_SLACK_NS = 100;

// A small input is read faster on one thread than on several, and the floor is the faster.
static void set_read_floor(const struct race_state *race, struct row *row) {
    for (size_t i = 0; i < race->rows.count; i++) {
        const struct row_state *floor = &race->rows.items[i];
        const struct samples *samples = &floor->samples;
        if (floor->variant == NULL &&
            (floor->entry.threads == row->threads || floor->entry.threads == 1)) {
            double mean = mean_of(samples->series[SERIES_COST], samples->count);
            row->read_floor_ns = fmin(row->read_floor_ns, mean);
        }
    }
}

static bool beats_floor(double mean_ns, double floor_ns) {
    return mean_ns * FLOOR_FACTOR + FLOOR_SLACK_NS < floor_ns;
}

// A user's problem, such as a search, may need only a part of its input. Its reference shows that,
// if it was timed.
static bool must_read_input(const struct race_state *race, double floor_ns) {
    const struct catalog_item *reference = race->verifier.usual.variants[0];
    for (size_t i = 0; race->verifier.usual.is_definition && i < race->rows.count; i++) {
        if (race->rows.items[i].variant == reference && race->rows.items[i].samples.count > 0) {
            return !beats_floor(race->rows.items[i].samples.series[SERIES_COST][0], floor_ns);
        }
    }
    return !race->verifier.usual.is_definition;
}

// What a reader must know of a row's times.
static void write_caveats(const struct race_state *race, const struct row_state *state,
                          struct row *row, struct buffer *detail) {
    const struct batch *batch = race->batch;
    if (beats_floor(row->mean_ns, row->read_floor_ns) &&
        must_read_input(race, row->read_floor_ns)) {
        row_add_caveat(row, detail, CAVEAT_TOO_FAST,
                       ", being %.0f times as fast as reading it; does it remember answers?",
                       row->read_floor_ns / row->mean_ns);
    }
    if (batch != NULL && !state->variant->threaded && batch->cases < (size_t)row->threads) {
        row_add_caveat(row, detail, CAVEAT_IDLE_THREADS, "%zu of the %d threads; raise --batch",
                       batch->cases, state->entry.threads);
    }
    if (batch != NULL && row->kind == KIND_KERNEL && row->mean_ns < (double)SMALL_PASS_NS &&
        batch_distinct_items(batch, SMALL_BATCH_ITEMS) < SMALL_BATCH_ITEMS) {
        row_add_caveat(row, detail, CAVEAT_LEARNT, ", which flatters the time; %s",
                       batch->items >= SMALL_BATCH_ITEMS ? "its cases repeat"
                       : race->workload->input != NULL   ? "add cases"
                                                         : "raise --batch");
    }
    if (race->busy_share > 0) {
        row_add_caveat(row, detail, CAVEAT_BUSY, ": rows waited for a CPU %.0f%% of the time",
                       100 * race->busy_share);
    }
    if (state->verified_cases > 0) {
        row_add_caveat(row, detail, CAVEAT_VERIFIED_ON, "%zu case%s", state->verified_cases,
                       state->verified_cases == 1 ? "" : "s");
    }
    if (state->counted_isa != NULL && strcmp(state->counted_isa, row->isa) != 0) {
        row_add_caveat(row, detail, CAVEAT_SIMULATED_ON, "%s", state->counted_isa);
    }
    struct phrase range = placing_describe(state);
    if (range.text[0] != '\0') {
        row_add_caveat(row, detail, CAVEAT_PLACEMENT, "%s", range.text);
    }
}

static void set_figures(const struct race_state *race, const struct row_state *state,
                        struct row *row, struct buffer *detail) {
    const struct reference *reference = &race->verifier.usual;
    row->memory_bytes = state->memory_bytes;
    row->resident_bytes = state->resident_bytes;
    row->answer_mean = race->batch != NULL && reference->variants[0] != NULL
                           ? answers_mean(&reference->answers)
                           : NAN;
    if (state->counts.instructions > 0) {
        row->instructions = state->counts.instructions;
        row->mispredicts = state->counts.mispredicts;
        row->cache_misses = state->counts.cache_misses;
    }
    if (state->samples.count > 0 && race->request->selection->metric == METRIC_TIME) {
        size_t items = race->batch != NULL ? race->batch->items
                                           : state->contestant->spec.program->input->length;
        row_set_samples(row, state->samples.series[SERIES_COST], state->samples.count, items);
        row->cpu_ns = mean_of(state->samples.series[SERIES_CPU], state->samples.count);
        set_read_floor(race, row);
        write_caveats(race, state, row, detail);
    }
    if (race->batch == NULL) {
        row->system_ns = row->cpu_ns * state->system_ns / state->cpu_ns;
        row->user_ns = row->cpu_ns - row->system_ns;
        row->memory_bytes = state->peak_bytes > 0 ? state->peak_bytes : UNKNOWN_COUNT;
        row->resident_bytes = UNKNOWN_COUNT;
        row->output_bytes = state->output_bytes;
    }
}

static void add_row(const struct race_state *race, const struct row_state *state, struct row row,
                    struct report *report) {
    const struct contestant *contestant = state->contestant;
    const struct catalog *built =
        contestant->spec.source == NULL && contestant_is_program(contestant) ? race->build->catalog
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
    if (race->batch == NULL) {
        row.flags = contestant->spec.program->pattern;
        row.shape = contestant->spec.program->values;
    }
    AUTO(buffer) detail = {0};
    buffer_puts(&detail, state->detail);
    if (row_is_running(state)) {
        set_figures(race, state, &row, &detail);
    }
    row.detail = buffer_text(&detail);
    report_add(report, &row);
}

void race_report(const struct race_state *race, const struct row *common, struct report *report) {
    size_t first = report->count;
    for (size_t i = 0; i < race->rows.count; i++) {
        const struct row_state *state = &race->rows.items[i];
        if (state->variant != NULL && (state->is_finished || !row_is_running(state))) {
            add_row(race, state, *common, report);
        }
    }
    if (report->count > first) {
        rows_set_speedups(
            report->rows + first, report->count - first, race->request->selection->baseline,
            race->batch != NULL ? problem_reference(race->batch->problem) : race->rows.items->name,
            true);
    }
}
