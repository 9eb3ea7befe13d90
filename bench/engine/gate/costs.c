// The costs that one row's runs are judged by: time, CPU time, memory, or the figures that a
// command prints. Each becomes a change of its own.
#include "bench/engine/gate/internal.h"

#include <stdlib.h>
#include <string.h>

static bool is_chosen_cost(const struct gate_request *request, const char *name) {
    bool found = request->only_count == 0;
    for (size_t i = 0; i < request->only_count; i++) {
        found |= strcmp(request->only[i].variant, name) == 0;
    }
    return found;
}

// `verdict` is inconclusive for a cost that both sides have, which is judged on that series.
static void add_cost(const struct gate_request *request, struct gate_row *row, const char *name,
                     enum metric metric, enum verdict verdict, size_t series) {
    struct change change = row->change;
    change.row.variant = name;
    change.allowed |= row_matches_any(&change.row, request->allowed.items, request->allowed.count);
    apply_own_threshold(request, &change);
    change.has_metric = true;
    change.metric = metric;
    change.verdict = verdict;
    row->costs = xcheck(reallocarray(row->costs, row->cost_count + 1, sizeof change));
    row->costs[row->cost_count++] = change;
    if (verdict == VERDICT_INCONCLUSIVE) {
        row->judgements = xcheck(
            reallocarray(row->judgements, row->judgement_count + 1, sizeof *row->judgements));
        row->judgements[row->judgement_count++] = (struct judgement){
            series, change.has_threshold ? change.threshold_percent : request->threshold_percent,
            .is_allowed = change.allowed};
    }
}

static void add_figure(const struct gate_request *request, struct gate_row *row,
                       const struct figure *figure, enum verdict verdict) {
    const char *command = row->change.row.variant;
    bool stands_alone = request->common.selection->contestant_count <= 1;
    const char *name = figure->name[0] == '\0' || figure->name[0] == '#'
                           ? arena_printf(&row->names, "%s%s", command, figure->name)
                       : stands_alone ? arena_text(&row->names, figure->name)
                                      : arena_printf(&row->names, "%s: %s", command, figure->name);
    enum metric metric = request->project.higher_is_better ? METRIC_FIGURE_RATE
                         : strcmp(figure->unit, "ns") == 0 ? METRIC_FIGURE_TIME
                                                           : METRIC_FIGURE;
    if (is_chosen_cost(request, name)) {
        add_cost(request, row, name, metric, verdict, SERIES_FIGURES + row->figures.count);
        if (verdict == VERDICT_INCONCLUSIVE) {
            figures_add(&row->figures, *figure);
        }
    }
}

static void add_figures(const struct gate_request *request, struct gate_row *row) {
    const struct figures *base = row->sides[SIDE_BASE].printed,
                         *head = row->sides[SIDE_HEAD].printed;
    for (const struct figure *it = base->items; it < base->items + base->count; it++) {
        add_figure(request, row, it,
                   figures_find(head, it->name) ? VERDICT_INCONCLUSIVE : VERDICT_MISSING);
    }
    for (const struct figure *it = head->items; it < head->items + head->count; it++) {
        if (figures_find(base, it->name) == NULL) {
            add_figure(request, row, it, VERDICT_NEW);
        }
    }
    for (struct row_state *side = row->sides; side < row->sides + SIDE_COUNT; side++) {
        side->figures = &row->figures;
        side->may_vary = false; // its own loop has met any slow path
    }
}

void costs_list(const struct gate_request *request, struct gate_row *row) {
    const char *name = row->change.row.variant;
    enum metric first = request->common.selection->metric;
    unsigned metrics = request->metrics != 0 ? request->metrics : 1U << first;
    if (metrics & 1U << METRIC_FIGURE) {
        add_figures(request, row);
    }
    static const struct {
        enum metric metric;
        size_t series;
    } others[] = {{METRIC_TIME, SERIES_COST},
                  {METRIC_CPU, SERIES_CPU},
                  {METRIC_MEMORY, SERIES_MEMORY},
                  {METRIC_INSTRUCTIONS, SERIES_COST}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (metrics & 1U << others[i].metric &&
            (request->project.figure == NULL || is_chosen_cost(request, name))) {
            add_cost(request, row, name, others[i].metric, VERDICT_INCONCLUSIVE,
                     others[i].metric == first ? SERIES_COST : others[i].series);
        }
    }
}

static double mean_in(const struct row_state *side, size_t series) {
    return mean_of(side->samples.series[series], side->samples.count);
}

void costs_take_result(const struct gate_row *row, const struct judgement *judgement,
                       enum metric metric, struct change *change) {
    struct estimate ratio = judgement->ratio;
    change->base = mean_in(&row->sides[SIDE_BASE], judgement->series);
    change->head = change->base * ratio.value;
    if (metric == METRIC_FIGURE_RATE) {
        change->base = 1 / change->base;
        change->head = 1 / change->head;
    }
    if (metric == METRIC_MEMORY) {
        change->base = round(change->base);
        change->head = round(change->head);
    }
    change->ratio = ratio.value;
    change->low = ratio.low;
    change->high = ratio.high;
    change->pairs = (int64_t)row->sides[SIDE_BASE].samples.count;
    change->verdict = judgement->verdict;
    change->row.detail = change->row.status == ROW_OK ? judgement->doubt : change->row.detail;
}

// A kernel's memory is known from its first pass.
static void take_other_costs(const struct gate_row *row, struct change *change) {
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const struct row_state *side = &row->sides[i];
        change->cpu_ns[i] = mean_in(side, SERIES_CPU);
        change->memory_bytes[i] = round(row->workload != NULL ? (double)side->memory_bytes
                                                              : mean_in(side, SERIES_MEMORY));
    }
}

struct change costs_change(const struct gate_row *row, size_t index) {
    const struct change *cost = &row->costs[index];
    struct change change = row->change;
    change.row.variant = cost->row.variant;
    change.allowed = cost->allowed;
    change.has_threshold = cost->has_threshold;
    change.threshold_percent = cost->threshold_percent;
    change.has_metric = true;
    change.metric = cost->metric;
    if (cost->verdict != VERDICT_INCONCLUSIVE) {
        change = *cost;
        change.pairs = UNKNOWN_COUNT;
        change.is_lost = cost->verdict == VERDICT_MISSING;
        change.row.status = change.is_lost ? ROW_SKIPPED : ROW_OK;
        change.row.detail = change.is_lost ? "the head does not print this figure" : "";
        return change;
    }
    const struct judgement *judgement = row->judgements;
    for (size_t i = 0; i < index; i++) {
        judgement += row->costs[i].verdict == VERDICT_INCONCLUSIVE;
    }
    if (change.pairs > 0) {
        costs_take_result(row, judgement, change.metric, &change);
    }
    // The CPU time of a program that times itself is what it was told to spend.
    if (change.pairs > 0 && change.metric < METRIC_FIGURE) {
        take_other_costs(row, &change);
    }
    return change;
}

void costs_free(struct gate_row *row) {
    samples_free(&row->sides[SIDE_BASE].samples);
    samples_free(&row->sides[SIDE_HEAD].samples);
    figures_free(&row->figures);
    arena_free(&row->names);
    free(row->costs);
    free(row->judgements);
}
