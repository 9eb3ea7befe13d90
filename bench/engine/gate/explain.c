#include "bench/engine/explain.h"
#include "bench/engine/gate/internal.h"
#include "bench/os/machine.h"

#include <stdlib.h>

static const double LEAST_SECONDS = 0.5;

static struct phrase name_of(const struct gate_row *row) {
    const struct row *columns = &row->change.row;
    if (row->workload == NULL) {
        return phrase_of("%s", columns->variant);
    }
    struct phrase name =
        phrase_of("%s/%s on %s", columns->problem, columns->variant, columns->input);
    if (*columns->input == '\0') {
        phrase_add(&name, "%s, n = %lld", columns->shape, (long long)columns->n);
    }
    if (columns->threads > 1) {
        phrase_add(&name, ", %lld threads", (long long)columns->threads);
    }
    return name;
}

static bool count_side(const struct gate_row *row, struct explained_row *side,
                       struct failure *failure) {
    struct task task = row_task(side->row, row->batch);
    task.profile = &side->functions;
    return side->row->contestant->type->count(side->row->contestant, &task, &side->attempt,
                                              failure);
}

// The greatest ratio among the costs that are slower, or 0.
static double slowdown_of(const struct gate_row *row) {
    double ratio = 0;
    for (size_t i = 0; row->change.pairs > 0 && i < row->cost_count; i++) {
        struct change change = costs_change(row, i);
        bool is_slower = change.verdict == VERDICT_SLOWER && change.metric != METRIC_MEMORY;
        ratio = is_slower ? fmax(ratio, change.ratio) : ratio;
    }
    return ratio;
}

static bool explain_row(const struct gate_row *row, enum metric metric, struct effort effort,
                        struct comparison *comparison, struct failure *failure) {
    struct explained_row sides[] = {{.row = &row->sides[SIDE_BASE]},
                                    {.row = &row->sides[SIDE_HEAD]}};
    struct explained_row *base = &sides[SIDE_BASE], *head = &sides[SIDE_HEAD];
    bool counts = metric == METRIC_INSTRUCTIONS;
    bool ok = counts ? count_side(row, base, failure) && count_side(row, head, failure)
                     : explain_sample(sides, SIDE_COUNT, row->batch, effort, failure);
    const struct attempt *attempt =
        base->attempt.status != ROW_OK ? &base->attempt : &head->attempt;
    struct phrase name = name_of(row);
    if (ok && attempt->status != ROW_OK) {
        comparison_note(comparison, "%s could not be explained: %s.", name.text, attempt->detail);
    } else if (ok) {
        comparison_note(comparison, "%s: %s moved most in %s.", name.text,
                        counts                         ? "instructions"
                        : base->is_cut || head->is_cut ? "judging by the start of a run, time"
                                                       : "time",
                        explain_describe(&base->functions, &head->functions, metric).text);
        struct flame flame = {.title = name.text};
        flame.stacks = explain_moves(&base->stacks, &head->stacks, &flame.count);
        if (!counts) {
            comparison_add_flame(comparison, flame);
        }
        free(flame.stacks);
    }
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        profile_free(&sides[side].functions);
        profile_free(&sides[side].stacks);
    }
    return ok;
}

static int worst_first(const void *first, const void *second) {
    double a = slowdown_of(*(const struct gate_row *const *)first);
    double b = slowdown_of(*(const struct gate_row *const *)second);
    return (a < b) - (a > b);
}

bool explain_rows(const struct gate_row *rows, size_t count, enum metric metric, double deadline,
                  struct comparison *comparison, struct failure *failure) {
    const struct gate_row **slower = xcalloc(count, sizeof(const struct gate_row *));
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        slower[found] = &rows[i];
        found += slowdown_of(&rows[i]) > 0;
    }
    qsort(slower, found, sizeof(const struct gate_row *), worst_first);
    bool ok = true;
    for (size_t i = 0; ok && i < found; i++) {
        double left = deadline - clock_seconds();
        // Noise falls with the root of the time.
        struct effort effort = {LEAST_SECONDS + 1 / pow(slowdown_of(slower[i]) - 1, 2),
                                fmax(LEAST_SECONDS, left / (double)(found - i)), left};
        if (left > LEAST_SECONDS || metric == METRIC_INSTRUCTIONS) {
            ok = explain_row(slower[i], metric, effort, comparison, failure);
        } else {
            comparison_note(comparison, "Time ran out before every slower row was explained; "
                                        "gate the others on their own.");
        }
    }
    free(slower);
    return ok;
}
