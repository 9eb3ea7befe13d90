// The closing lines of a report.
#include "bench/render/content/content.h"

#include <sys/param.h>

void say_if_busy(const struct document *document, const struct report *report) {
    bool is_busy = false, has_threads = false;
    for (size_t i = 0; i < report->count; i++) {
        is_busy |= row_has_caveat(&report->rows[i], CAVEAT_BUSY);
        has_threads |= report->rows[i].threads > 1;
    }
    if (is_busy) {
        say(document, TONE_DOUBT,
            "Warning: the machine was busy, so the times are less sure%s. Stop other programs and "
            "run again.",
            has_threads ? ", above all on several threads, and no parallel efficiency is given"
                        : "");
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
            int64_t cases =
                row_has_caveat(row, CAVEAT_VERIFIED_ON) ? row->verified_cases : row->batch;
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
