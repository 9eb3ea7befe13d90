#include "bench/engine/gate/internal.h"

#include "bench/contestants/compile.h"
#include "bench/stats/stats.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static void note_difference(const char *what, const char *base, const char *head,
                            struct comparison *comparison) {
    // A shared object, or a plugin that died while loading, has told nothing.
    if (*base != '\0' && *head != '\0' && strcmp(base, head) != 0) {
        comparison_note(comparison, "The %s differs: the base has %s, the head %s.", what, base,
                        head);
    }
}

static const char SAME_BYTES[] =
    "The two sides are the same bytes. If they should differ, build the head again.";

// Over the bytes of the files that only this side uses.
static uint64_t digest_own_files(const struct trace *trace, const struct trace *other,
                                 bool *has_code) {
    uint64_t sum = 0;
    for (struct traced_file file = {0}; trace_next_file(trace, &file);) {
        if (use_is_input(file.uses) && file.uses & USE_READ && trace_uses(other, file.path) == 0) {
            sum += file_digest(file.path, NULL);
            *has_code |= !path_is_systems(file.path) && file_is_machine_code(file.path);
        }
    }
    return sum;
}

// For two files that the user has built. Returns whether what each alone uses has the same bytes.
static bool note_shared_libraries(const struct sides *sides, const struct trace traces[SIDE_COUNT],
                                  bool *has_code) {
    const struct trace *base = &traces[SIDE_BASE], *head = &traces[SIDE_HEAD];
    bool are_same =
        digest_own_files(base, head, has_code) == digest_own_files(head, base, has_code);
    for (struct traced_file file = {0}; trace_next_file(base, &file);) {
        if (*has_code && file.uses & USE_READ && trace_uses(head, file.path) != 0 &&
            !path_is_systems(file.path) && fnmatch("lib*.so*", basename(file.path), 0) == 0 &&
            fnmatch("libbenchmark*", basename(file.path), 0) != 0 &&
            file_is_machine_code(file.path)) {
            comparison_note(sides->comparison,
                            "Both sides load %s, so a change in that library is not measured. "
                            "--build gives each side its own.",
                            file.path);
        }
    }
    return are_same;
}

void note_traces(const struct sides *sides, const struct trace traces[SIDE_COUNT]) {
    const char *base = sides->commands[SIDE_BASE].source, *head = sides->commands[SIDE_HEAD].source;
    bool has_code = false;
    if (traces[SIDE_BASE].facts.is_void || traces[SIDE_HEAD].facts.is_void) {
        comparison_note(sides->comparison,
                        "A run could not be traced, so it is not known which files the sides use, "
                        "or how each of their processes ends.");
    } else if (!sides->is_built && note_shared_libraries(sides, traces, &has_code) && has_code &&
               (base == NULL ||
                strcmp(base + strcspn(base, " "), head + strcspn(head, " ")) == 0)) {
        comparison_note(sides->comparison, SAME_BYTES);
    }
}

void note_sides(const struct sides *sides) {
    struct comparison *comparison = sides->comparison;
    const struct catalog *base = sides->of[SIDE_BASE]->catalog,
                         *head = sides->of[SIDE_HEAD]->catalog;
    if (contestant_has_own_input(sides->of[SIDE_BASE])) {
        return;
    }
    const char *paths[SIDE_COUNT];
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        paths[side] =
            sides->paths[side].text[0] != '\0' ? sides->paths[side].text : "/proc/self/exe";
        const struct problem *problem = sides->of[side]->catalog->problem;
        paths[side] = problem != NULL ? problem->library : paths[side]; // its headers count too
    }
    note_difference("compiler", base->compiler, head->compiler, comparison);
    note_difference("build type", base->build_type, head->build_type, comparison);
    if (head->problem != NULL && recipe_case_digest(base->problem, head->problem->default_n) !=
                                     recipe_case_digest(head->problem, head->problem->default_n)) {
        comparison_note(comparison,
                        "The generator has changed. Both sides ran on the head's cases, "
                        "which means nothing if their layout changed too.");
    }
    bool are_libraries = plugin_form_of(sides->paths[SIDE_BASE].text) == PLUGIN_LIBRARY;
    if ((!are_libraries || note_shared_libraries(sides, sides->traces, &(bool){0})) &&
        file_digest(paths[SIDE_BASE], NULL) == file_digest(paths[SIDE_HEAD], NULL)) {
        comparison_note(comparison, SAME_BYTES);
    }
}

// The head's total over one of `parts` equal parts of the row's samples, against the base's.
static double ratio_in_part(const struct gate_row *row, size_t part, size_t parts) {
    const struct samples *base = &row->sides[SIDE_BASE].samples;
    double totals[SIDE_COUNT] = {0};
    for (size_t i = part * base->count / parts; i < (part + 1) * base->count / parts; i++) {
        totals[SIDE_BASE] += base->series[SERIES_COST][i];
        totals[SIDE_HEAD] += row->sides[SIDE_HEAD].samples.series[SERIES_COST][i];
    }
    return totals[SIDE_HEAD] / totals[SIDE_BASE];
}

static bool has_interval(const struct gate_row *row) {
    return !isnan(row->change.low) && row->change.pairs > 0;
}

// Rows that were measured at about the same time share its accidents, so the unit of evidence is a
// part of the run, with the geometric mean of the rows' ratios in it.
static void note_overall_change(const struct gate_row *rows, size_t count,
                                struct comparison *comparison) {
    size_t parts = SIZE_MAX, compared = 0;
    for (size_t i = 0; i < count; i++) {
        if (has_interval(&rows[i])) {
            parts = MIN(parts, rows[i].sides[SIDE_BASE].samples.count);
            compared++;
        }
    }
    if (compared < 2) {
        return;
    }
    double *means = xcalloc(parts, sizeof *means);
    for (size_t part = 0; part < parts; part++) {
        double sum = 0;
        for (size_t i = 0; i < count; i++) {
            sum += has_interval(&rows[i]) ? log(ratio_in_part(&rows[i], part, parts)) : 0;
        }
        means[part] = exp(sum / (double)compared);
    }
    struct estimate overall = estimate_ratio(means, NULL, parts, INTERVAL_RISK);
    if (!isnan(overall.low)) {
        comparison_note(
            comparison, "Overall: %+.1f%% (%+.1f to %+.1f), the geometric mean of %zu rows.",
            100 * (overall.value - 1), 100 * (overall.low - 1), 100 * (overall.high - 1), compared);
    }
    free(means);
}

// Without free CPUs, a loss of parallelism is invisible. Only a program's first thread tells how
// long it waited, so other work on the machine counts too.
static bool lacked_cpus(const struct gate_row *row, double others_share) {
    const struct row_state *base = &row->sides[SIDE_BASE], *head = &row->sides[SIDE_HEAD];
    double wall_ns = base->wall_ns + head->wall_ns;
    return gate_row_uses_threads(row) && wall_ns > 0 &&
           (others_share > 1.0 / 3 || base->wait_ns + head->wait_ns > BUSY_SHARE * wall_ns);
}

static void note_row(const struct gate_row *row, struct comparison *comparison) {
    const char *name = row->change.row.variant;
    if (row->change.row.status != ROW_OK) {
        return;
    }
    if (row->difference[0] != '\0') {
        comparison_note(comparison, "%s: %s. It also varies from run to run, which is no failure.",
                        name, row->difference);
    }
    struct phrase ranges = {0};
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        struct phrase range = placing_describe(&row->sides[side]);
        if (range.text[0] != '\0') {
            phrase_add(&ranges, "%s the %s takes %s", ranges.text[0] != '\0' ? ", and" : "",
                       side == SIDE_BASE ? "base" : "head", range.text);
        }
        if (row->sides[side].failed_at_once) {
            comparison_note(comparison,
                            "%s: the %s failed while both sides ran at once, but never alone: %s",
                            name, side == SIDE_BASE ? "base" : "head", row->sides[side].detail);
        }
    }
    if (ranges.text[0] != '\0') {
        comparison_note(comparison, "%s: depending on where its code lies,%s.", name, ranges.text);
    }
}

void note_rows(const struct sides *sides, const struct gate_row *rows, size_t count,
               double others_share, struct comparison *comparison) {
    size_t mended = 0, crowded = 0;
    for (size_t i = 0; i < count; i++) {
        mended += gate_row_base_failed(&rows[i]);
        crowded += lacked_cpus(&rows[i], others_share);
        note_row(&rows[i], comparison);
    }
    if (mended > 0) {
        comparison_note(comparison,
                        "The base fails on %zu row%s where the head works, which is no failure.",
                        mended, mended == 1 ? "" : "s");
    }
    const struct contestant *base = sides->of[SIDE_BASE];
    const char *difference =
        base->type->difference != NULL ? base->type->difference(base, sides->of[SIDE_HEAD]) : NULL;
    if (difference != NULL) {
        comparison_note(comparison, "%s", difference);
    }
    if (crowded > 0) {
        comparison_note(comparison,
                        "%zu row%s with threads had to wait for CPUs, so a loss of parallelism may "
                        "not show. Use an idle machine with a CPU for each thread.",
                        crowded, crowded == 1 ? "" : "s");
    }
    note_overall_change(rows, count, comparison);
    if (base->spec.is_unmoved || sides->of[SIDE_HEAD]->spec.is_unmoved) {
        comparison_note(comparison, UNMOVED_NOTE);
    }
}
