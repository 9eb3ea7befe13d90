#include "bench/engine/run/run.h"

#include "bench/contestants/valgrind.h"
#include "bench/engine/measure/measure.h"
#include "bench/engine/plan.h"
#include "bench/engine/run/race.h"
#include "bench/os/machine.h"
#include "bench/os/stop.h"
#include "bench/results/key.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

// A process is started for each case, so unless --batch says otherwise only the first few are
// timed, and no more than the second number are verified.
enum { TIMED_CASES = 4, MOST_VERIFIED_CASES = 1000 };
// The default budget: for one workload, for each further one, and where --precision is the aim.
static const double FIRST_SECONDS = 10, FURTHER_SECONDS = 2, PRECISE_SECONDS = 60;
// A task's reference is timed only where a case takes less, since it may be a brute force.
static const double TIMED_REFERENCE_SECONDS = 1;

// What lasts from one race to the next.
struct series {
    const struct run *run;
    struct phrase cpu;
    struct short_text timestamp;
    double deadline;
    json_t *raced; // a set of the inputs so far
    struct report *report;
};

// Rows are told apart by their names.
static bool check_names_differ(const struct contestant_set *set, const struct problem *problem,
                               struct failure *failure) {
    for (size_t i = 0; i < set->count; i++) {
        const char *name = set->items[i]->spec.name;
        for (size_t j = 0; name != NULL && j < i; j++) {
            const struct contestant *other = set->items[j];
            if (other->spec.name != NULL
                    ? strcmp(other->spec.name, name) == 0
                    : catalog_find(other->catalog, problem ? problem->name : NULL, name) != NULL) {
                return fail_with(failure, OUTCOME_BAD_INPUT,
                                 "two contestants are called '%s'; give yours another --name",
                                 name);
            }
        }
    }
    return true;
}

static bool has_programs(const struct contestant_set *set) {
    bool found = false;
    for (size_t i = 0; i < set->count; i++) {
        found |= contestant_is_program(set->items[i]);
    }
    return found;
}

bool run_prepare(struct run *run, struct failure *failure) {
    const struct request *request = run->request;
    const struct problem *problem = request->workload->problem;
    const struct contestant_spec solve = {.kind = CONTESTANT_SOLVE,
                                          .source =
                                              problem != NULL ? problem->reference_command : NULL,
                                          .name = reference_program_name(problem)};
    struct contestant_set *set = &run->contestants;
    set->observer = request->observer;
    if (request->selection->repetitions != 0 && !isnan(request->selection->budget_seconds)) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "--repetitions and --budget cannot be used together");
    }
    if (run->project->commands) {
        static const struct problem commands = {.name = COMMANDS_PROBLEM};
        run->plan = (struct plan){xcalloc(1, sizeof(struct workload)), 1, 1};
        run->plan.workloads->problem = &commands;
        return (request->selection->metric != METRIC_INSTRUCTIONS ||
                valgrind_require("--metric instructions", failure)) &&
               commands_prepare(run, failure);
    }
    return prepare_contestants(request->selection, problem, set, failure) &&
           (!has_programs(set) ||
            (problem != NULL && !problem->has_kernels && solve.source == NULL) ||
            contestant_set_add(set, solve, failure)) &&
           check_names_differ(set, problem, failure) &&
           plan_workloads(request, set->items, set->count, &run->plan, failure);
}

void run_free(struct run *run) {
    plan_free(&run->plan);
    contestant_set_free(&run->contestants);
    buffer_free(&run->input);
    arena_free(&run->arena);
}

// `objection`, if set, is why the user's contestants are skipped.
static void list_rows(const struct contestant_set *set, enum row_kind kind, const char *objection,
                      struct race_state *race) {
    const struct selection *selection = race->request->selection;
    if (kind == KIND_PROCESS && selection->metric == METRIC_INSTRUCTIONS) {
        objection = "instructions are counted for kernels, not for processes";
    }
    // `bench solve` or a task's reference goes before the user's programs.
    for (int users = objection != NULL && kind == KIND_PROCESS; users <= 1; users++) {
        for (size_t i = 0; i < set->count; i++) {
            struct contestant *contestant = set->items[i];
            if (contestant_is_program(contestant) == (kind == KIND_PROCESS) &&
                contestant_is_users(contestant) == users) {
                row_list_select(selection, race->workload, contestant, race->batch->cases,
                                &race->rows);
            }
        }
    }
    if (objection == NULL && race->workload->problem->reference_command != NULL) {
        struct limits *limits = &race->rows.items[0].limits;
        limits->seconds = fmin(limits->seconds, TIMED_REFERENCE_SECONDS);
    }
    for (size_t i = 0; objection != NULL && i < race->rows.count; i++) {
        if (contestant_is_users(race->rows.items[i].contestant)) {
            row_set_status(&race->rows.items[i], ROW_SKIPPED, "%s", objection);
        }
    }
}

static void set_origin(const struct series *series, struct row *row) {
    row->cpu = series->cpu.text;
    row->timestamp = series->timestamp.text;
    row->command = series->run->command_line;
}

static bool run_race(struct series *series, struct race_state *race, enum row_kind kind,
                     const char *objection, struct failure *failure) {
    struct hash_text input_hash = hash_as_text(batch_digest(race->batch));
    struct row common = workload_row(race->workload, race->batch);
    common.kind = kind;
    common.input_hash = input_hash.text;
    set_origin(series, &common);
    // Different options can give the same bytes, and a report has one row for each key.
    struct phrase key = phrase_of("%s %d %s", common.input_hash, (int)kind, common.problem);
    if (json_object_get(series->raced, key.text) != NULL) {
        race_note(race, "an earlier workload had the same cases, so they do not run again");
        return true;
    }
    json_object_set_nocheck(series->raced, key.text, json_null());
    double now = clock_seconds();
    race->deadline = now + (series->deadline - now) * race->share / (1 - race->share_before);
    list_rows(&series->run->contestants, kind, objection, race);
    bool ok = race_verify(race, failure) && race_measure(race, failure);
    race_report(race, &common, series->report);
    race_free(race);
    return ok;
}

// Returns how many of the first `count` cases are within the judge's limits, and lists them in
// `indices` unless that is NULL. `objection` tells of the first that is not.
static size_t keep_within_judge(const struct batch *batch, size_t count, size_t *indices,
                                struct buffer *objection) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        AUTO(buffer) reason = {0};
        if (case_within(batch, i, &batch->problem->judge, &reason)) {
            if (indices != NULL) {
                indices[kept] = i;
            }
            kept++;
        } else if (objection->length == 0) {
            buffer_printf(objection,
                          "case %zu is outside the judge's limits (%s); --limits full runs it",
                          i + 1, buffer_text(&reason));
        }
    }
    return kept;
}

static bool race_kernels(struct series *series, struct race_state *race, struct failure *failure) {
    const struct selection *selection = race->request->selection;
    AUTO(buffer) objection = {0};
    if (selection->case_limits == LIMITS_JUDGE && selection->contestant_count > 0) {
        keep_within_judge(race->batch, race->batch->cases, NULL, &objection);
    }
    return run_race(series, race, KIND_KERNEL, objection.data, failure);
}

static bool race_programs(struct series *series, struct race_state race, struct failure *failure) {
    struct workload workload = *race.workload;
    size_t timed = race.batch->cases, verified = timed;
    if (workload.input == NULL && race.request->workload->batch == 0 && timed > TIMED_CASES) {
        workload.recipe.batch = timed = TIMED_CASES;
        verified = verified < MOST_VERIFIED_CASES ? verified : MOST_VERIFIED_CASES;
    }
    size_t *indices = xcalloc(verified, sizeof *indices), kept = 0;
    for (size_t i = 0; i < verified; i++) {
        indices[i] = i;
    }
    AUTO(buffer) objection = {0};
    if (race.request->selection->case_limits != LIMITS_FULL) {
        verified = keep_within_judge(race.batch, verified, indices, &objection);
    }
    while (kept < verified && indices[kept] < timed) {
        kept++;
    }
    race.workload = &workload;
    if (kept > 0 && kept < timed) {
        race_note(&race, phrase_of("commands skip %zu of the %zu cases: %s", timed - kept, timed,
                                   buffer_text(&objection))
                             .text);
    }
    // Rows that are all skipped still name the cases that they would have had.
    AUTO(batch) batch = {0};
    bool ok = batch_select(race.batch, indices, kept > 0 ? kept : timed, &batch, failure);
    race.whole = (struct case_choice){race.batch, indices, verified};
    race.batch = &batch;
    ok = ok && run_race(series, &race, KIND_PROCESS, kept > 0 ? NULL : objection.data, failure);
    free(indices);
    return ok;
}

static bool run_workload(struct series *series, size_t index, const struct batch *batch,
                         struct failure *failure) {
    const struct run *run = series->run;
    const struct workload *workload = &run->plan.workloads[index];
    // That workload starts with the same cases as its small companion.
    bool with_programs = has_programs(&run->contestants) && !workload->recipe.closed_forms_only;
    struct race_state race = {.request = run->request,
                              .workload = workload,
                              .batch = batch,
                              .build = run->contestants.items[0],
                              .now = clock_seconds,
                              .share_before = (double)index / (double)run->plan.count,
                              .share = (with_programs ? 0.5 : 1) / (double)run->plan.count};
    if (!workload->problem->has_kernels) {
        if (workload->problem->reference_command != NULL && batch_expected(batch) == NULL) {
            race_note(&race, "the reference ran out of time, so no answer is verified");
        }
        race.share *= 2;
        return race_programs(series, race, failure);
    }
    bool ok = race_kernels(series, &race, failure);
    race.share_before += race.share;
    return ok && (!with_programs || race_programs(series, race, failure));
}

static bool race_commands(const struct series *series, struct failure *failure) {
    const struct run *run = series->run;
    const struct name_list *inputs = &run->request->workload->inputs;
    struct race_state race = {.request = run->request,
                              .workload = run->plan.workloads,
                              .now = clock_seconds,
                              .deadline = series->deadline,
                              .share = 1};
    struct hash_text input_hash = hash_as_text(XXH3_64bits(run->input.data, run->input.length));
    struct row common = row_blank();
    common.problem = COMMANDS_PROBLEM, common.kind = KIND_PROCESS, common.batch = 1;
    common.input = inputs->count > 0 ? inputs->items[0] : "";
    common.item_name = inputs->count > 0 ? "byte" : "";
    common.input_hash = input_hash.text;
    set_origin(series, &common);
    bool ok = commands_start(run, &race, failure) && race_measure(&race, failure);
    commands_compare(run, &race);
    race_report(&race, &common, series->report);
    race_free(&race);
    return ok;
}

static double budget_seconds(const struct run *run) {
    const struct selection *selection = run->request->selection;
    double workloads = (double)run->plan.count;
    return !isnan(selection->budget_seconds) ? selection->budget_seconds
           : !isnan(selection->precision_percent)
               ? PRECISE_SECONDS * workloads
               : FIRST_SECONDS + FURTHER_SECONDS * (workloads - 1);
}

static void note_unmoved(const struct run *run) {
    for (size_t i = 0; i < run->contestants.count; i++) {
        const struct contestant_spec *spec = &run->contestants.items[i]->spec;
        if (spec->is_unmoved && spec->kind != CONTESTANT_SOLVE) {
            observer_note(run->request->observer, UNMOVED_NOTE);
            return;
        }
    }
}

bool run_measure(const struct run *run, struct run_listener listener, struct report *report,
                 struct failure *failure) {
    const struct request *request = run->request;
    struct series series = {run,
                            machine_cpu_name(),
                            clock_timestamp(),
                            clock_seconds() + budget_seconds(run),
                            json_object(),
                            report};
    bool ok = !run->project->commands || race_commands(&series, failure);
    for (size_t i = 0; ok && !run->project->commands && i < run->plan.count; i++) {
        const struct workload *workload = &run->plan.workloads[i];
        AUTO(batch) batch = {0};
        ok = stop_check(failure) &&
             workload_load(workload, &request->workload->reading,
                           request->selection->limits.memory_bytes, request->observer, &batch,
                           failure) &&
             run_workload(&series, i, &batch, failure) &&
             listener.finished(listener.state, workload, &batch, report, failure);
    }
    note_unmoved(run);
    json_decref(series.raced);
    return ok;
}

enum outcome run_outcome(const struct report *report, struct failure *failure) {
    bool measured = false;
    for (size_t i = 0; i < report->count; i++) {
        if (row_has_failed(&report->rows[i])) {
            return OUTCOME_WRONG;
        }
        measured |= row_is_measured(&report->rows[i]);
    }
    if (report_digests_differ(report)) {
        return OUTCOME_WRONG;
    }
    if (!measured) {
        fail_with(failure, OUTCOME_CANNOT, "nothing was measured: every row was skipped");
    }
    return measured ? OUTCOME_DONE : OUTCOME_CANNOT;
}
