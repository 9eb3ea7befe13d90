#include "bench/engine/gate/gate_notes.h"

#include "bench/contestants/gbench.h"
#include "bench/contestants/plugin.h"
#include "bench/engine/measure.h"
#include "bench/os/libraries.h"
#include "bench/stats/stats.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

static bool note_difference(const char *what, const char *base, const char *head,
                            struct comparison *comparison, struct failure *failure) {
    // A shared object, or a plugin that died while loading, has told nothing.
    return *base == '\0' || *head == '\0' || strcmp(base, head) == 0 ||
           (comparison_note(comparison, "The %s differs: the base has %s, the head %s.", what, base,
                            head),
            true);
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
            ok = strncmp(line, other, (size_t)length + 1) != 0 ||
                 (comparison_note(comparison,
                                  "Both sides load %.*s, so a change in that library is not "
                                  "measured. Link it statically, or give each side its own.",
                                  length, line),
                  true);
        }
    }
    buffer_free(&lists[SIDE_BASE]);
    buffer_free(&lists[SIDE_HEAD]);
    return ok;
}

static bool note_same_code(const struct sides *sides, const char *const paths[SIDE_COUNT],
                           bool links, struct comparison *comparison, struct failure *failure) {
    bool all_shared = true;
    return (!links || note_shared_libraries(sides, paths, &all_shared, comparison, failure)) &&
           (!all_shared || !files_are_identical(paths[SIDE_BASE], paths[SIDE_HEAD]) ||
            (comparison_note(comparison,
                             "The two sides are the same bytes. If they should differ, build the "
                             "head again."),
             true));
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
    return note_difference("compiler", base->compiler, head->compiler, comparison, failure) &&
           note_difference("build type", base->build_type, head->build_type, comparison, failure) &&
           note_same_code(sides, paths, links, comparison, failure);
}

static bool is_compared(const struct gate_row *row) {
    return !isnan(row->change.low) && row->evidence.count > 0;
}

// Rows that were measured in the same round share its accidents, so the round is the unit of
// evidence: each gives the mean over the rows of their log ratios. A row with more pairs than the
// others enters with the median of a run of them, so that all its pairs count.
static bool note_overall_change(const struct gate_row *rows, size_t count,
                                struct comparison *comparison, struct failure *failure) {
    enum { MOST_ROUNDS = 64, LONGEST_RUN = 255 };
    double means[MOST_ROUNDS] = {0}, run[LONGEST_RUN];
    size_t rounds = MOST_ROUNDS, compared = 0;
    for (size_t i = 0; i < count; i++) {
        rounds = is_compared(&rows[i]) ? MIN(rounds, rows[i].evidence.count) : rounds;
        compared += is_compared(&rows[i]);
    }
    for (size_t i = 0; i < count; i++) {
        const struct evidence *evidence = &rows[i].evidence;
        for (size_t round = 0; is_compared(&rows[i]) && round < rounds; round++) {
            size_t first = round * evidence->count / rounds;
            size_t length = MIN((round + 1) * evidence->count / rounds - first, LONGEST_RUN);
            memcpy(run, evidence->log_ratios + first, length * sizeof *run);
            means[round] += median_of(run, length);
        }
    }
    for (size_t round = 0; round < rounds; round++) {
        means[round] = exp(means[round] / (double)(compared + (compared == 0)));
    }
    struct estimate sum = estimate_ratio(means, NULL, rounds, INTERVAL_RISK);
    return compared < 2 || isnan(sum.low) ||
           (comparison_note(
                comparison, "Overall: %+.1f%% (%+.1f to %+.1f), the geometric mean of %zu rows.",
                100 * (sum.value - 1), 100 * (sum.low - 1), 100 * (sum.high - 1), compared),
            true);
}

// Threads that have no CPUs to themselves gain nothing, and then neither does losing them show.
// Only a program's first thread tells how long it waited, so other work on the machine counts too.
static bool note_crowded_threads(const struct gate_row *rows, size_t count, double others_share,
                                 struct comparison *comparison, struct failure *failure) {
    const bool is_busy = others_share > 1.0 / 3;
    size_t crowded = 0;
    for (size_t i = 0; i < count; i++) {
        crowded += gate_row_uses_threads(&rows[i]) && rows[i].wall_ns > 0 &&
                   (is_busy || rows[i].wait_ns > BUSY_SHARE * rows[i].wall_ns);
    }
    return crowded == 0 ||
           (comparison_note(comparison,
                            "%zu row%s with threads had to wait for CPUs, so a loss of parallelism "
                            "may not show. Use an idle machine with a CPU for each thread.",
                            crowded, crowded == 1 ? "" : "s"),
            true);
}

bool note_rows(const struct sides *sides, const struct gate_row *rows, size_t count,
               double others_share, struct comparison *comparison, struct failure *failure) {
    size_t mended = 0;
    bool interfered = false;
    for (size_t i = 0; i < count; i++) {
        interfered |= rows[i].met_interference;
        mended += gate_row_base_failed(&rows[i]);
        if (rows[i].difference[0] != '\0' && rows[i].change.row.status == ROW_OK &&
            !(comparison_note(comparison, "%s: %s. --same-output makes that a failure.",
                              rows[i].change.row.variant, rows[i].difference),
              true)) {
            return false;
        }
    }
    return (mended == 0 ||
            (comparison_note(
                 comparison,
                 "The base fails on %zu row%s where the head works, which is no failure.", mended,
                 mended == 1 ? "" : "s"),
             true)) &&
           (!interfered ||
            (comparison_note(comparison,
                             "Some benchmarks failed only while others ran, as over a shared file, "
                             "so one pair ran at a time from then on."),
             true)) &&
           (sides->of[SIDE_BASE]->spec.kind != CONTESTANT_GBENCH ||
            gbench_note_versions(sides->of[SIDE_BASE], sides->of[SIDE_HEAD], comparison,
                                 failure)) &&
           note_crowded_threads(rows, count, others_share, comparison, failure) &&
           note_overall_change(rows, count, comparison, failure);
}
