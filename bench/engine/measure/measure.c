// Which group is sampled next.
#include "bench/engine/measure/internal.h"

#include <stdlib.h>
#include <sys/param.h>

static void restart(const struct measurement *measurement, struct group *group) {
    bool has_loop = false;
    for (size_t i = 0; i < group->count; i++) {
        struct row_state *row = group->rows[i];
        samples_free(&row->samples);
        has_loop |= row->may_vary && !row->contestant->type->starts_each_pass;
    }
    group->length = LENGTH_SHORT;
    group->is_on_trial = has_loop && measurement->metric == METRIC_TIME;
    for (size_t i = 0; i < group->judgement_count; i++) {
        group->judgements[i].suspected_at = 0;
    }
}

static void keep_sample(struct row_state *row, const struct sample *sample, double first_memory) {
    size_t figures = row->figures != NULL ? row->figures->count : 0;
    double *costs = xcalloc(SERIES_FIGURES + figures, sizeof *costs);
    bool is_alike = fabs(sample->memory_bytes - first_memory) <= MEMORY_SLACK_BYTES;
    costs[SERIES_COST] = sample->cost;
    costs[SERIES_CPU] = sample->cpu_ns;
    costs[SERIES_MEMORY] = is_alike ? first_memory : sample->memory_bytes;
    for (size_t i = 0; i < figures; i++) {
        costs[SERIES_FIGURES + i] =
            figures_find(sample->figures, row->figures->items[i].name)->value;
    }
    samples_add(&row->samples, costs, SERIES_FIGURES + figures, sample->passes);
    free(costs);
}

static void keep_samples(const struct measurement *measurement, struct group *group,
                         const struct sample *samples) {
    for (size_t i = 0; i < group->count; i++) {
        struct row_state *row = group->rows[i];
        keep_sample(row, &samples[i], samples[0].memory_bytes);
        // It stays that of the usual pass, so that a long sample still reaches the slow one.
        if (group->length == LENGTH_SHORT && measurement->metric == METRIC_TIME) {
            revise_pass_time(row, samples[i].cost);
        }
    }
    group->kept++;
    if (group->is_on_trial) {
        sample_length_choose(&measurement->pace, group);
    }
}

// Removes the rows that have failed. Returns whether all the rows have finished their sample.
static bool close_rows(struct group *group) {
    size_t kept = 0;
    bool is_whole = true;
    for (size_t i = 0; i < group->count; i++) {
        struct row_state *row = group->rows[i];
        contestant_close(row->contestant);
        is_whole &= row_is_running(row);
        group->rows[kept] = row;
        kept += row_is_running(row) || row->is_cut_off;
    }
    group->count = kept;
    return is_whole;
}

static bool sample_group(const struct measurement *measurement, struct group *group,
                         struct failure *failure) {
    double started = measurement->budget.now();
    enum cpu_sharing sharing = group_sharing(group);
    double seconds = sample_length_seconds(&measurement->pace, group, group->length);
    struct sample *samples = xcalloc(group->count, sizeof *samples);
    turn_order_next(&group->order, group->count);
    bool ok = placing_set(group, group->kept % group->placements, failure) &&
              sampler_take(measurement, group, seconds, samples, failure);
    // All else, such as a count or a verification, is done on the code as it was built.
    ok = placing_set(group, 0, ok ? failure : &(struct failure){0}) && ok;
    if (close_rows(group) && ok) {
        if (group_sharing(group) == sharing) {
            keep_samples(measurement, group, samples);
        } else {
            restart(measurement, group);
        }
        // An interval takes time in proportion to its samples.
        size_t round = group_round(group);
        if (group_samples(group) % (round * (1 + group_samples(group) / round / 64)) == 0) {
            stop_rule_judge(measurement, group);
        }
    }
    free(samples);
    group->turns++;
    group->seconds += measurement->budget.now() - started;
    stop_rule_plan(measurement, group);
    return ok;
}

// Groups alternate, so that drift hits them alike.
static struct group *next_group(double now, struct group *groups, size_t count) {
    enum gate_state gate = GATE_BLANK;
    for (const struct group *group = groups; group < groups + count; group++) {
        gate = MAX(gate, group->gate);
    }
    struct group *next = NULL;
    for (struct group *group = groups; group < groups + count; group++) {
        group->is_finished |= now >= group->sampled_until[gate];
        if (!group->is_finished && (next == NULL || group->weighted_turns < next->weighted_turns)) {
            next = group;
        }
    }
    return next;
}

static void show_progress(const struct measurement *measurement, double started,
                          const struct group *groups, size_t count, const struct group *next) {
    const struct budget *budget = &measurement->budget;
    double finished = 0, sampled = 0;
    for (const struct group *group = groups; group < groups + count; group++) {
        double least = fmax((double)group->goal.least_samples, LEAST_SAMPLES);
        finished += group->is_finished;
        sampled += fmin(1, (double)group_samples(group) / least);
    }
    double elapsed = (budget->now() - started) / fmax(budget->ends - started, 1e-9);
    double done = fmax(finished, fmin(sampled, elapsed * (double)count)) / (double)count;
    struct phrase activity =
        phrase_of("measuring %s%s", next->rows[0]->name, next->count > 2 ? " and others" : "");
    observer_progress(measurement->observer, measurement->share_before + done * measurement->share,
                      activity.text);
}

// Like building, linking is outside the budget.
static void postpone(struct budget *budget, struct group *groups, size_t count, double seconds) {
    budget->ends += seconds;
    budget->overtime_ends += seconds;
    for (struct group *group = groups; group < groups + count; group++) {
        for (size_t i = 0; i < group->count; i++) {
            group->rows[i]->deadline += group->rows[i]->deadline > 0 ? seconds : 0;
        }
    }
}

bool measure(const struct measurement *asked, struct group *groups, size_t count,
             struct failure *failure) {
    struct measurement adjusted = *asked, *measurement = &adjusted;
    double before = measurement->budget.now();
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        ok = ok && placing_prepare(measurement, &groups[i], failure);
        restart(measurement, &groups[i]);
        stop_rule_judge(measurement, &groups[i]);
    }
    double started = measurement->budget.now();
    postpone(&measurement->budget, groups, count, started - before);
    for (size_t i = 0; i < count; i++) {
        stop_rule_plan(measurement, &groups[i]);
    }
    for (struct group *next;
         ok && (next = next_group(asked->budget.now(), groups, count)) != NULL;) {
        if (measurement->observer != NULL) {
            show_progress(measurement, started, groups, count, next);
        }
        ok = sample_group(measurement, next, failure);
    }
    for (size_t i = 0; i < count; i++) {
        stop_rule_judge(measurement, &groups[i]);
        turn_order_free(&groups[i].order);
    }
    return ok;
}
