#include "bench/engine/explain.h"

#include "bench/os/machine.h"
#include "bench/stats/stats.h"

#include <stdlib.h>
#include <string.h>

enum { FUNCTIONS_SHOWN = 4, LONGEST_NAME = 100 };
// A smaller move than this share of the largest may be noise.
static const double LEAST_SHARE = 0.1, TURN_SECONDS = 0.1;

// A turn is at least one pass.
static double turn_ns(const struct explained_row *row) {
    return fmax(row->pass_ns, TURN_SECONDS * 1e9);
}

static bool take_turn(struct explained_row *row, const struct batch *batch, double seconds_left,
                      struct failure *failure) {
    struct contestant *contestant = row->row->contestant;
    bool is_command = contestant->type->starts_each_pass;
    AUTO(trace) trace = {.kind = is_command ? TRACE_TIME : TRACE_TIMED_LOOPS};
    struct task task = row_task(row->row, batch);
    task.trace = &trace;
    task.seconds = TURN_SECONDS;
    task.seconds_left = fmax(seconds_left, 1e-3);
    task.limits.seconds = 0;
    task.warms_up = false;
    uint64_t passes = is_command ? 1 : (uint64_t)ceil(TURN_SECONDS * 1e9 / row->pass_ns);
    contestant_close(contestant);
    bool ok = contestant->type->sample(contestant, &task, passes, &row->attempt, failure);
    contestant_close(contestant);
    if (row->attempt.status == ROW_TIMEOUT) {
        row->is_cut |= row->stacks.count == 0;
        row->attempt.status = ROW_OK;
    }
    profile_add_samples(&trace, &row->stacks, &row->functions);
    if (trace.facts.is_void) {
        attempt_set_status(&row->attempt, ROW_SKIPPED, "%s",
                           stack_load_library() ? "ptrace is not allowed here"
                                                : "libdw is not installed");
    }
    return ok;
}

bool explain_sample(struct explained_row *rows, size_t count, const struct batch *batch,
                    struct effort effort, struct failure *failure) {
    double ends = clock_seconds() + fmin(effort.usual, effort.most);
    double deadline = clock_seconds() + effort.most;
    for (struct explained_row *row = rows; row < rows + count; row++) {
        const struct samples *samples = &row->row->samples;
        row->pass_ns = mean_of(samples->series[SERIES_COST], samples->count);
    }
    bool ok = true;
    for (bool goes_on = true; goes_on;) {
        double started = clock_seconds(), sampled_ns = 0, least_ns = INFINITY;
        for (size_t i = 0; i < count && ok; i++) {
            // Passes that are cut short are cut at the same point of their work.
            double share = i + 1 < count ? 1 / (1 + turn_ns(&rows[1]) / turn_ns(&rows[0])) : 1;
            ok = take_turn(&rows[i], batch, share * (deadline - clock_seconds()), failure);
            least_ns = fmin(least_ns, rows[i].stacks.total);
            sampled_ns += rows[i].stacks.total;
            goes_on &= ok && rows[i].attempt.status == ROW_OK;
        }
        double now = clock_seconds();
        goes_on &= least_ns == 0 ? now < deadline
                                 : sampled_ns < 1e9 * effort.wanted && 2 * now - started < ends;
    }
    for (struct explained_row *row = rows; row < rows + count; row++) {
        if (row->attempt.status == ROW_OK && row->stacks.total == 0) {
            row->attempt = (struct attempt){
                ROW_SKIPPED,
                .detail =
                    "no timed code was seen; a benchmark needs its symbols, and a short set-up"};
        }
        profile_divide(&row->functions, row->functions.total / row->pass_ns);
        profile_divide(&row->stacks, row->stacks.total / row->pass_ns);
    }
    return ok;
}

struct move *explain_moves(const struct profile *base, const struct profile *head, size_t *count) {
    struct move *moves = xcalloc(base->count + head->count + 1, sizeof *moves);
    *count = 0;
    for (size_t i = 0, j = 0; i < base->count || j < head->count; ++*count) {
        int order = i == base->count   ? 1
                    : j == head->count ? -1
                                       : strcmp(base->functions[i].name, head->functions[j].name);
        moves[*count].name = order <= 0 ? base->functions[i].name : head->functions[j].name;
        moves[*count].base = order <= 0 ? base->functions[i++].cost : 0;
        moves[*count].head = order >= 0 ? head->functions[j++].cost : 0;
    }
    return moves;
}

static int by_growth(const void *first, const void *second) {
    const struct move *a = first, *b = second;
    return (a->head - a->base < b->head - b->base) - (a->head - a->base > b->head - b->base);
}

struct phrase explain_describe(const struct profile *base, const struct profile *head,
                               enum metric metric) {
    struct phrase text = {0};
    size_t count;
    struct move *moves = explain_moves(base != NULL ? base : &(struct profile){0}, head, &count);
    qsort(moves, count, sizeof *moves, by_growth);
    for (size_t i = 0; i < count; i++) {
        struct move move = moves[i];
        double size = fabs(move.head - move.base);
        if ((move.head > move.base ? i >= FUNCTIONS_SHOWN : i + 1 < count) ||
            size < LEAST_SHARE * (moves[0].head - moves[0].base)) {
            continue;
        }
        phrase_add(&text, "%s%.*s%s ", i > 0 ? "; " : "", LONGEST_NAME, move.name,
                   strlen(move.name) > LONGEST_NAME ? "..." : "");
        if (base == NULL) {
            phrase_add(&text, "%.0f%%", 100 * move.head / head->total);
            continue;
        }
        struct short_text amount =
            metric == METRIC_INSTRUCTIONS ? units_count((uint64_t)llround(size)) : units_time(size);
        phrase_add(&text, "%c%s", move.head > move.base ? '+' : '-', amount.text);
        if (move.base == 0 || move.head == 0) {
            phrase_add(&text, move.base == 0 ? " (new)" : " (gone)");
        } else {
            phrase_add(&text, " (%+.1f%%)", 100 * (move.head / move.base - 1));
        }
    }
    free(moves);
    return text;
}
