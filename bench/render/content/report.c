// A whole report: its titles, its closing lines and the order of its parts. Also that of `check`.
#include "bench/render/content/content.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct phrase race_title(const struct race *race) {
    const struct point *point = race->points;
    struct phrase title = phrase_workload(point->best), swept = {0};
    if (race->is_sweep) {
        title = phrase_of("%s", point->best->problem);
        const enum dimension telling[] = {DIMENSION_INPUT, DIMENSION_SHAPE,   DIMENSION_N,
                                          DIMENSION_M,     DIMENSION_DENSITY, DIMENSION_THREADS};
        for (size_t i = 0; i < COUNT_OF(telling); i++) {
            bool is_shared = telling[i] != DIMENSION_M || point->best->m != point->best->n;
            for (size_t j = 1; is_shared && j < race->count; j++) {
                is_shared = point_order(point, &race->points[j], telling[i]) == 0;
            }
            phrase_join(&title, is_shared ? point_place(point, telling[i]).text : "");
        }
        for (enum dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
            if (race_sweeps(race, dimension)) {
                phrase_add(&swept, "%s%s", swept.text[0] != '\0' ? ", " : "sweep over ",
                           DIMENSIONS[dimension].name);
            }
        }
        phrase_join(&title, swept.text);
    } else {
        bool has_one_count = race->count == 1 && point->best->kind == KIND_KERNEL;
        phrase_join(&title, has_one_count ? point_place(point, DIMENSION_THREADS).text : "");
        phrase_join(&title,
                    race->varies[DIMENSION_SEED] ? point_place(point, DIMENSION_SEED).text : "");
        phrase_join(&title, race->varies[DIMENSION_RUN] ? point->best->timestamp : "");
    }
    phrase_join(&title, point->best->kind == KIND_PROCESS && !row_is_command(point->best)
                            ? "whole processes"
                            : "");
    return title.text[0] != '\0' ? title : phrase_of("Benchmarks");
}

void say_if_busy(const struct document *document, const struct report *report) {
    for (size_t i = 0; i < report->count; i++) {
        if (row_has_caveat(&report->rows[i], CAVEAT_BUSY)) {
            say(document, TONE_DOUBT,
                "Warning: the machine was busy, so the times are less sure, above all on several "
                "threads. Stop other programs and run again.");
            return;
        }
    }
}

void say_agreement(const struct document *document, const struct report *report) {
    static const struct {
        enum row_status status;
        const char *words;
    } kinds[] = {{ROW_WRONG, "wrong"},         {ROW_CRASHED, "crashed"},
                 {ROW_TIMEOUT, "out of time"}, {ROW_UNVERIFIED, "unverified"},
                 {ROW_OK, "verified"},         {ROW_SKIPPED, "skipped"}};
    int64_t rows[COUNT_OF(kinds)] = {0}, least = INT64_MAX, most = 0;
    size_t command_rows = 0;
    for (size_t i = 0; i < report->count; i++) {
        const struct row *row = &report->rows[i];
        command_rows += row_is_command(row);
        rows[row->status]++;
        // A command starts once for each case, so it sees fewer of them than a kernel does.
        if (row->kind == KIND_PROCESS && row->status == ROW_OK && row_is_users(row)) {
            const char *caveat = row_find_caveat(row, CAVEAT_VERIFIED_ON);
            int64_t cases =
                caveat != NULL ? strtoll(caveat + strcspn(caveat, DIGITS), NULL, 10) : row->batch;
            least = MIN(least, cases);
            most = MAX(most, cases);
        }
    }
    if (command_rows > 0 && rows[ROW_OK] + rows[ROW_UNVERIFIED] == (int64_t)command_rows &&
        command_rows == report->count) {
        say(document, rows[ROW_UNVERIFIED] > 0 ? TONE_PLAIN : TONE_GOOD, "%s",
            rows[ROW_UNVERIFIED] > 0
                ? "The outputs differ: ? marks those that are not the first command's."
            : command_rows > 1 ? "All commands print the same."
                               : "The command ran without failing.");
        return;
    }
    enum tone tone = TONE_GOOD;
    const char *verdict = "All answers agree";
    if (rows[ROW_WRONG] > 0) {
        tone = TONE_BAD, verdict = "The answers DISAGREE";
    } else if (report_digests_differ(report)) {
        tone = TONE_BAD, verdict = "The answers DISAGREE between rows with the same input";
    } else if (rows[ROW_CRASHED] + rows[ROW_TIMEOUT] > 0) {
        tone = TONE_BAD, verdict = "Not every contestant answered";
    } else if (rows[ROW_OK] == 0) {
        tone = TONE_DOUBT, verdict = "No answer was verified";
    } else if (rows[ROW_UNVERIFIED] > 0) {
        tone = TONE_DOUBT, verdict = "Not every answer was verified";
    }
    struct phrase counts = {0}, commands = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (rows[kinds[i].status] > 0) {
            phrase_add(&counts, "%s%s %s", counts.text[0] != '\0' ? ", " : "",
                       phrase_count(rows[kinds[i].status], "row").text, kinds[i].words);
        }
    }
    if (least > 0 && most > 0) {
        commands = phrase_of(" Commands were verified on %s%s; bench check also tries edge cases.",
                             most > least ? "at least " : "", phrase_count(least, "case").text);
    }
    say(document, tone, "%s: %s.%s", verdict, report->count > 0 ? counts.text : "no rows",
        commands.text);
}

void write_report(const struct document *document, const struct report *report) {
    struct races races;
    races_build(report, &races);
    for (const struct race *race = races.items; race < races.items + races.shown; race++) {
        const struct row *setting = race->points->setting;
        document_heading(document, race_title(race).text);
        if (race == races.items || row_order(race[-1].points->setting, setting, BY_SETTING) != 0) {
            say(document, TONE_FAINT, "%s", row_setting(setting).text);
        }
        (race->is_sweep ? write_sweep_table : write_ranking_table)(document, race);
        document_gap(document);
        say_findings(document, race, 0);
        say_efficiency(document, race);
        write_simulations(document, race);
        document_gap(document);
        say_remarks(document, race);
    }
    document_gap(document);
    say_cut(document, races.shown, races.count, "tables");
    say_if_busy(document, report);
    say_agreement(document, report);
    arena_free(&races.arena);
}

void write_grades(const struct document *document, const struct gradebook *book) {
    bool has_problems = false;
    for (size_t i = 1; i < book->count; i++) {
        has_problems |= strcmp(book->grades[i].problem, book->grades[0].problem) != 0;
    }
    struct table table = {0};
    for (size_t i = 0; i < book->count; i++) {
        const struct grade *grade = &book->grades[i];
        enum tone tone = grade->status == ROW_OK   ? TONE_GOOD
                         : grade_has_failed(grade) ? TONE_BAD
                                                   : TONE_DOUBT;
        table_begin_line(&table, "contestant", TONE_PLAIN, grade->contestant);
        table_text(&table, "problem", TONE_PLAIN, has_problems ? grade->problem : "");
        table_text(&table, "verdict", tone, grade_verdict(grade));
        table_figure(
            &table, "cases", TONE_PLAIN,
            phrase_of("%s/%s", units_count(grade->passed).text, units_count(grade->cases).text)
                .text);
        table_figure(&table, "slowest case", TONE_PLAIN, units_time(grade->slowest_ns).text);
        table_figure(&table, "peak memory", TONE_PLAIN,
                     units_bytes(count_value(grade->memory_bytes)).text);
    }
    table_finish(&table, document);
}
