#include "bench/engine/gate/internal.h"
#include "bench/problems/recipe.h"

#include "bench/contestants/compile.h"
#include "bench/os/files.h"
#include "bench/stats/stats.h"

#include <stdio.h>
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

static const char *next_line(const char *line) {
    return line + strcspn(line, "\n") + 1;
}

// Sets `*all_shared` unless a side has a library of its own.
static bool note_shared_libraries(const struct sides *sides, const char *const paths[SIDE_COUNT],
                                  bool *all_shared, struct comparison *comparison,
                                  struct failure *failure) {
    struct buffer lists[SIDE_COUNT] = {{0}, {0}};
    bool ok = libraries_list_private(paths[SIDE_BASE], sides->folders[SIDE_BASE].data,
                                     &lists[SIDE_BASE], failure) &&
              libraries_list_private(paths[SIDE_HEAD], sides->folders[SIDE_HEAD].data,
                                     &lists[SIDE_HEAD], failure);
    const char *base = buffer_text(&lists[SIDE_BASE]), *head = buffer_text(&lists[SIDE_HEAD]);
    *all_shared = strcmp(base, head) == 0;
    for (const char *line = base; ok && *line != '\0'; line = next_line(line)) {
        int length = (int)strcspn(line, "\n");
        for (const char *other = head; ok && *other != '\0'; other = next_line(other)) {
            if (strncmp(line, other, (size_t)length + 1) == 0) {
                comparison_note(comparison,
                                "Both sides load %.*s, so a change in that library is not "
                                "measured. Link it statically, or give each side its own.",
                                length, line);
            }
        }
    }
    buffer_free(&lists[SIDE_BASE]);
    buffer_free(&lists[SIDE_HEAD]);
    return ok;
}

static bool note_same_code(const struct sides *sides, const char *const paths[SIDE_COUNT],
                           bool links, struct comparison *comparison, struct failure *failure) {
    bool all_shared = true;
    bool ok = !links || note_shared_libraries(sides, paths, &all_shared, comparison, failure);
    if (ok && all_shared && files_are_identical(paths[SIDE_BASE], paths[SIDE_HEAD])) {
        comparison_note(comparison, "The two sides are the same bytes. If they should differ, "
                                    "build the head again.");
    }
    return ok;
}

// Only where the sides give the same arguments to a program of the project's own, for the first
// such command. The others are likely to repeat it.
static bool note_commands(const struct sides *sides, struct comparison *comparison,
                          struct failure *failure) {
    for (size_t i = 0; i < sides->programs[SIDE_BASE].command_count; i++) {
        char programs[SIDE_COUNT][PATH_MAX];
        const char *arguments[SIDE_COUNT];
        bool are_programs = true;
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            const char *command = sides->programs[side].commands[i].source;
            int length = (int)strcspn(command, " \t");
            arguments[side] = command + length;
            snprintf(programs[side], PATH_MAX, "%s/%.*s",
                     command[0] == '/' ? "" : sides->folders[side].data, length, command);
            are_programs &= memchr(command, '/', (size_t)length) != NULL &&
                            file_is_machine_code(programs[side]);
        }
        if (are_programs && strcmp(arguments[SIDE_BASE], arguments[SIDE_HEAD]) == 0 &&
            strcmp(programs[SIDE_BASE], programs[SIDE_HEAD]) != 0) {
            return note_same_code(sides,
                                  (const char *const[]){programs[SIDE_BASE], programs[SIDE_HEAD]},
                                  true, comparison, failure);
        }
    }
    return true;
}

bool note_sides(const struct sides *sides, struct comparison *comparison, struct failure *failure) {
    const struct catalog *base = sides->of[SIDE_BASE]->catalog,
                         *head = sides->of[SIDE_HEAD]->catalog;
    if (sides->of[SIDE_BASE]->spec.kind == CONTESTANT_SHELL) {
        return note_commands(sides, comparison, failure);
    }
    const char *paths[SIDE_COUNT];
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        paths[side] = sides->paths[side].length > 0 ? sides->paths[side].data : "/proc/self/exe";
        const struct problem *problem = sides->of[side]->catalog->problem;
        paths[side] = problem != NULL ? problem->library : paths[side]; // its headers count too
    }
    bool links = sides->of[SIDE_BASE]->spec.kind == CONTESTANT_GBENCH ||
                 plugin_form_of(paths[SIDE_BASE]) == PLUGIN_LIBRARY;
    note_difference("compiler", base->compiler, head->compiler, comparison);
    note_difference("build type", base->build_type, head->build_type, comparison);
    if (head->problem != NULL && recipe_case_digest(base->problem, head->problem->default_n) !=
                                     recipe_case_digest(head->problem, head->problem->default_n)) {
        comparison_note(comparison,
                        "The generator has changed. Both sides ran on the head's cases, "
                        "which means nothing if their layout changed too.");
    }
    return note_same_code(sides, paths, links, comparison, failure);
}

// The head's total over one of `parts` equal parts of the row's samples, against the base's.
static double ratio_in_part(const struct gate_row *row, size_t part, size_t parts) {
    const struct samples *base = &row->sides[SIDE_BASE].samples;
    double totals[SIDE_COUNT] = {0};
    for (size_t i = part * base->count / parts; i < (part + 1) * base->count / parts; i++) {
        totals[SIDE_BASE] += base->costs[i];
        totals[SIDE_HEAD] += row->sides[SIDE_HEAD].samples.costs[i];
    }
    return totals[SIDE_HEAD] / totals[SIDE_BASE];
}

// Rows that were measured at about the same time share its accidents, so the unit of evidence is a
// part of the run, with the geometric mean of the rows' ratios in it.
static void note_overall_change(const struct gate_row *rows, size_t count,
                                struct comparison *comparison) {
    size_t parts = SIZE_MAX, compared = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(rows[i].change.low)) {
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
            sum += isnan(rows[i].change.low) ? 0 : log(ratio_in_part(&rows[i], part, parts));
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
        comparison_note(comparison, "%s: %s. --same-output makes that a failure.", name,
                        row->difference);
    }
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        if (row->sides[side].failed_at_once) {
            comparison_note(comparison,
                            "%s: the %s failed while both sides ran at once, but never alone: %s",
                            name, side == SIDE_BASE ? "base" : "head", row->sides[side].detail);
        }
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
}
