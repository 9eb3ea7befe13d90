#include "bench/engine/gate/gate.h"

#include "bench/contestants/valgrind.h"
#include "bench/engine/gate/explain.h"
#include "bench/engine/gate/gate_notes.h"
#include "bench/engine/gate/listing.h"
#include "bench/engine/gate/problem_sides.h"
#include "bench/engine/gate/row_options.h"
#include "bench/engine/gate/scheduler.h"
#include "bench/os/clock.h"
#include "bench/os/machine.h"

// Workloads that are in memory together share their pairs of processes and their budget. A long
// sweep goes in several such groups.
enum { GROUP_WORKLOADS = 32, GROUP_MEMORY_DIVISOR = 8 };

struct group {
    struct batch batches[GROUP_WORKLOADS];
    struct hash_text hashes[GROUP_WORKLOADS];
    size_t workloads;
    struct gate_row *rows;
    size_t count;
};

// Takes the rows from `group->rows` on, as far as their workloads fit together. Once the budget is
// spent, their cases are no longer made.
static bool load_group(const struct scheduler *scheduler, const struct listing *listing,
                       struct group *group, struct failure *failure) {
    const struct request *request = &scheduler->request->common;
    uint64_t limit = request->selection->limits.memory_bytes, held = 0;
    size_t left = listing->count - (size_t)(group->rows - listing->rows);
    for (; group->count < left; group->count++) {
        struct gate_row *row = &group->rows[group->count];
        if (row->workload == NULL || scheduler->now() >= scheduler->deadline) {
            continue;
        }
        if (group->count == 0 || row->workload != row[-1].workload) {
            if (group->workloads == GROUP_WORKLOADS || held > limit / GROUP_MEMORY_DIVISOR) {
                break;
            }
            struct batch *batch = &group->batches[group->workloads];
            if (!workload_load(row->workload, &request->workload->reading, limit, request->observer,
                               batch, failure)) {
                return false;
            }
            held += batch->size;
            group->hashes[group->workloads++] = hash_as_text(batch_digest(batch));
        }
        row->batch = &group->batches[group->workloads - 1];
        gate_row_describe(row, group->hashes[group->workloads - 1].text);
    }
    return true;
}

static bool record(const struct sides *sides, const struct group *group, const char *timestamp,
                   struct comparison *comparison, struct failure *failure) {
    struct cpu_name cpu = machine_cpu_name();
    bool ok = true;
    for (size_t i = 0; ok && i < group->count; i++) {
        struct change change = group->rows[i].change;
        change.row.cpu = cpu.text;
        change.row.timestamp = timestamp;
        change.base_commit = sides->commits[SIDE_BASE].data;
        change.head_commit = sides->commits[SIDE_HEAD].data;
        comparison_add(comparison, &change);
    }
    return ok;
}

static bool explain_slower_rows(const struct gate_request *request, const struct group *group,
                                struct comparison *comparison, struct failure *failure) {
    bool ok = true;
    for (size_t i = 0; ok && request->common.selection->explain && i < group->count; i++) {
        if (group->rows[i].change.verdict == VERDICT_SLOWER) {
            observer_progress(request->common.observer, 1, "counting instructions");
            ok = explain_row(&group->rows[i], comparison, failure);
        }
    }
    return ok;
}

static bool measure(const struct gate_request *request, const struct sides *sides,
                    const struct listing *listing, struct comparison *comparison,
                    struct failure *failure) {
    struct short_text timestamp = clock_timestamp();
    struct scheduler scheduler =
        scheduler_create(request, listing->rows, listing->count, clock_seconds, sides->ready_at);
    // A suite's rows are sized to fit the limits.
    bool estimates = gate_chooses_workloads(request->common.workload) &&
                     sides->of[SIDE_BASE]->spec.kind == CONTESTANT_BUILD;
    scheduler.estimator = estimates ? sides->set.items[0] : NULL;
    bool ok = true;
    for (size_t done = 0; ok && done < listing->count;) {
        struct group group = {.rows = listing->rows + done};
        if (load_group(&scheduler, listing, &group, failure)) {
            ok = scheduler_run(&scheduler, group.rows, group.count, failure);
            ok = record(sides, &group, timestamp.text, comparison, failure) && ok;
            ok = ok && explain_slower_rows(request, &group, comparison, failure);
        } else {
            ok = false;
        }
        for (size_t i = 0; i < group.workloads; i++) {
            batch_free(&group.batches[i]);
        }
        done += group.count;
    }
    return ok;
}

bool gate_run(const struct gate_request *asked, struct comparison *comparison,
              struct failure *failure) {
    struct sides sides = {0};
    struct listing listing = {0};
    struct gate_request adjusted = *asked, *request = &adjusted;
    struct workload_request workload = *asked->common.workload;
    adjusted.common.workload = &workload;
    const struct selection *selection = request->common.selection;
    bool counts = selection->explain || selection->metric == METRIC_INSTRUCTIONS;
    bool ok =
        (!counts ||
         valgrind_require(selection->explain ? "--explain" : "--metric instructions", failure)) &&
        sides_prepare(request, &sides, failure);
    // Between two versions of a user's problem, the head's makes the cases.
    if (ok && sides.of[SIDE_HEAD]->catalog->problem != NULL) {
        workload.problem = sides.of[SIDE_HEAD]->catalog->problem;
    }
    const struct machine_load load = machine_load_now();
    ok = ok && listing_create(request, sides.of, &listing, failure) &&
         note_sides(&sides, comparison, failure) &&
         note_other_generator(&sides, comparison, failure) &&
         measure(request, &sides, &listing, comparison, failure) &&
         note_rows(&sides, listing.rows, listing.count, machine_others_share(load), comparison,
                   failure) &&
         note_unused_options(request, sides.of[SIDE_BASE]->catalog, comparison, failure);
    if (request->head_is_broken != NULL) {
        *request->head_is_broken = sides.builds[SIDE_HEAD].is_broken;
    }
    listing_free(&listing);
    sides_free(&sides);
    return ok;
}
