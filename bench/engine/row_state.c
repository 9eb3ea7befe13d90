#include "bench/engine/row_state.h"

#include "bench/base/memory.h"
#include "bench/os/machine.h"
#include "bench/os/trace.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

void samples_add(struct samples *samples, const double *costs, size_t width, double passes) {
    samples->series = samples->width > 0 ? samples->series : xcalloc(width, sizeof(double *));
    samples->width = width;
    for (size_t i = 0; i < width; i++) {
        samples->series[i] =
            xcheck(reallocarray(samples->series[i], samples->count + 1, sizeof *costs));
        samples->series[i][samples->count] = costs[i];
    }
    samples->count++;
    samples->passes += passes;
}

void samples_drop(struct samples *samples, size_t count) {
    samples->count -= count;
    for (size_t i = 0; i < samples->width; i++) {
        memmove(samples->series[i], samples->series[i] + count, samples->count * sizeof(double));
    }
}

void samples_free(struct samples *samples) {
    for (size_t i = 0; i < samples->width; i++) {
        free(samples->series[i]);
    }
    free(samples->series);
    *samples = (struct samples){0};
}

struct row_state row_create(struct contestant *contestant, const struct catalog_item *variant,
                            struct limits limits) {
    const char *name = variant != NULL ? variant->name : READ_FLOOR_VARIANT;
    bool has_isa = variant != NULL && contestant_is_built_in(contestant);
    return (struct row_state){
        .contestant = contestant,
        .variant = variant,
        .name = contestant->spec.name != NULL ? contestant->spec.name : name,
        .entry = {name, has_isa ? kr_isa_name(catalog_best_isa(variant)) : "", 1},
        .limits = limits,
        .may_vary = contestant_is_users(contestant),
        .may_time_out = !contestant_is_users(contestant),
        .may_run_out = !contestant_is_users(contestant),
        .failed_case = UNKNOWN_COUNT,
        .memory_bytes = UNKNOWN_COUNT,
        .resident_bytes = UNKNOWN_COUNT};
}

// Resident memory includes the input, and a built-in variant's working memory does not.
struct task row_task(const struct row_state *row, const struct batch *batch) {
    struct task task = {.batch = batch,
                        .entry = row->entry,
                        .limits = row->limits,
                        .placement = row->placement,
                        .warms_up = row->warms_up};
    const double grace_seconds = 0.1;
    task.seconds_left =
        row->deadline > 0 ? fmax(row->deadline - clock_seconds(), 0) + grace_seconds : 0;
    uint64_t *memory = &task.limits.memory_bytes;
    if (batch != NULL && contestant_is_built_in(row->contestant) && *memory > 0) {
        uint64_t held = batch->size + answers_memory(batch->cases);
        *memory = *memory > held ? *memory - held : 1;
    }
    return task;
}

bool row_is_running(const struct row_state *row) {
    return row->status == ROW_OK || row->status == ROW_UNVERIFIED;
}

void row_set_status(struct row_state *row, enum row_status status, const char *format, ...) {
    char detail[sizeof row->detail]; // an argument may be the row's own detail
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    memcpy(row->detail, detail, sizeof detail);
    row->status = status;
}

bool row_is_late(const struct row_state *row) {
    return row->deadline > 0 && clock_seconds() >= row->deadline;
}

void row_cut_off(struct row_state *row) {
    row->is_cut_off = true;
    row_set_status(row, ROW_SKIPPED, "the budget ended");
}

bool row_accept(struct row_state *row, const struct attempt *attempt) {
    row->runs_alone |= attempt->needs_real_time;
    row->uses_threads |= attempt->used_threads;
    row->slowest_ns = fmax(row->slowest_ns, attempt->slowest_ns);
    row->peak_bytes = MAX(row->peak_bytes, attempt->memory_bytes);
    enum row_status status = attempt->status;
    if (status == ROW_OK) {
        row->cpu_ns += attempt->cpu_ns;
        row->system_ns += attempt->system_ns;
        row->output_bytes = attempt->output_bytes;
        row->output_varies |= row->output != NULL && attempt->answer_hash != row->answer_hash;
        return true;
    }
    if (status == ROW_TIMEOUT && row_is_late(row)) {
        row_cut_off(row);
        return false;
    }
    if (attempt->out_of_memory) {
        status = row->may_run_out ? ROW_SKIPPED : ROW_CRASHED;
    } else if (status == ROW_TIMEOUT && row->may_time_out) {
        status = ROW_SKIPPED;
    }
    row->failed_case = status == ROW_SKIPPED ? UNKNOWN_COUNT : attempt->failed_case;
    row_set_status(row, status, "%s", attempt->detail);
    return false;
}

bool row_run_once(struct row_state *row, struct trace *trace, struct failure *failure) {
    struct task task = row_task(row, NULL);
    struct attempt attempt;
    for (task.trace = trace;; task.trace = NULL) {
        if (!row->contestant->type->answers(row->contestant, &task, NULL, &attempt, failure)) {
            return false;
        }
        if (task.trace == NULL || !trace->facts.is_void) {
            break;
        }
    }
    if (row_accept(row, &attempt)) {
        row->answer_hash = attempt.answer_hash;
        row->output = attempt.output;
        row->printed = attempt.figures;
        row->resident_bytes = attempt.resident_bytes;
        row->pass_ns = attempt.wall_ns;
    }
    return true;
}

void row_list_add(struct row_list *list, const struct row_state *row) {
    list->items = array_grow(list->items, &list->capacity, list->count + 1, sizeof *row);
    list->items[list->count++] = *row;
}

bool variant_is_selected(const struct selection *selection, const char *name) {
    for (size_t i = 0; i < selection->variants.count; i++) {
        // A user's name, such as "tile[4]", need not match itself as a glob.
        const char *glob = selection->variants.items[i];
        if (fnmatch(glob, name, 0) == 0 || strcmp(glob, name) == 0) {
            return true;
        }
    }
    return selection->variants.count == 0 ||
           (selection->baseline != NULL && strcmp(selection->baseline, name) == 0);
}

// A variant without vector kernels runs as `portable`, whatever --isa says.
static bool wants_isa(const struct name_list *isas, const struct catalog_item *variant,
                      kr_isa isa) {
    bool is_best = isa == catalog_best_isa(variant);
    if (!variant->vector || isas->count == 0) {
        return is_best;
    }
    return name_list_has(isas, "all") || name_list_has(isas, kr_isa_name(isa)) ||
           (is_best && name_list_has(isas, "auto"));
}

// Reading it takes several files, and a sweep asks for every workload.
static uint64_t all_threads(void) {
    static _Atomic int threads;
    if (threads == 0) {
        threads = machine_threads();
    }
    return (uint64_t)threads;
}

static void add_thread_counts(const struct selection *selection, struct row_state row, size_t cases,
                              struct row_list *list) {
    uint64_t usual[] = {1, all_threads()};
    bool spreads = contestant_is_built_in(row.contestant) && cases >= usual[1];
    struct count_list threads = selection->threads;
    if (selection->metric == METRIC_INSTRUCTIONS || contestant_is_program(row.contestant)) {
        threads = (struct count_list){usual, 1};
    } else if (threads.count == 0) {
        threads = (struct count_list){usual, spreads || row.variant->threaded ? 2 : 1};
    }
    for (size_t i = 0; i < threads.count; i++) {
        size_t first = 0;
        while (first < i && threads.items[first] != threads.items[i]) {
            first++;
        }
        row.entry.threads = (int)threads.items[i];
        row.uses_threads = row.entry.threads > 1;
        if (first == i) {
            row_list_add(list, &row);
        }
    }
}

void row_list_select(const struct selection *selection, const struct workload *workload,
                     struct contestant *contestant, size_t cases, struct row_list *list) {
    const struct catalog *catalog = contestant->catalog;
    bool is_build = contestant_is_built_in(contestant);
    for (size_t i = 0; i < catalog->count; i++) {
        const struct catalog_item *variant = &catalog->items[i];
        if (!catalog_item_solves(variant, workload->problem->name) ||
            ((is_build || contestant->spec.kind == CONTESTANT_PROBLEM) &&
             !(variant_is_selected(selection, variant->name) &&
               workload_admits(workload, variant)))) {
            continue;
        }
        for (kr_isa isa = 0; isa < KR_ISA_COUNT; isa++) {
            if (!wants_isa(&selection->isas, variant, isa)) {
                continue;
            }
            struct row_state row = row_create(contestant, variant, selection->limits);
            row.entry.isa = is_build ? kr_isa_name(isa) : "";
            if (!variant->runs[isa]) {
                row_set_status(&row, ROW_SKIPPED, "%sthis CPU does not run %s",
                               selection->metric == METRIC_INSTRUCTIONS ? "Valgrind on " : "",
                               row.entry.isa);
            }
            add_thread_counts(selection, row, cases, list);
        }
    }
}
