#include "bench/render/content/agreement.h"

#include "bench/render/races/contestant.h"
#include "bench/results/caveat.h"
#include "bench/results/key.h"

#include <ctype.h>
#include <sys/param.h>

static void add_count(struct phrase *text, int64_t count, const char *what) {
    if (count > 0) {
        phrase_add(text, "%s%s %s", text->text[0] != '\0' ? ", " : "",
                   phrase_count(count, "row").text, what);
    }
}

// The timed cases, unless the row tells of more.
static int64_t cases_verified(const struct row *row) {
    const char *digits = caveat_find(row, CAVEAT_VERIFIED_ON);
    if (digits == NULL) {
        return row->batch;
    }
    int64_t cases = 0;
    for (; (isdigit((unsigned char)*digits) || *digits == ',') && cases < INT32_MAX; digits++) {
        cases = *digits == ',' ? cases : 10 * cases + (*digits - '0');
    }
    return cases;
}

// A command starts once for each case, so it sees fewer of them than a kernel does.
static struct phrase commands_verified(const struct report *report) {
    int64_t least = INT64_MAX, most = 0;
    for (size_t i = 0; i < report->count; i++) {
        const struct row *row = &report->rows[i];
        if (row->kind == KIND_PROCESS && row->status == ROW_OK && row_is_users(row)) {
            least = MIN(least, cases_verified(row));
            most = MAX(most, cases_verified(row));
        }
    }
    if (least == INT64_MAX || least <= 0) {
        return (struct phrase){0};
    }
    return phrase_of(" Commands were verified on %s%s; bench check also tries edge cases.",
                     most > least ? "at least " : "", phrase_count(least, "case").text);
}

void say_agreement(const struct document *document, const struct report *report) {
    int64_t rows_by_status[ROW_UNVERIFIED + 1] = {0};
    for (size_t i = 0; i < report->count; i++) {
        rows_by_status[report->rows[i].status]++;
    }
    enum tone tone = TONE_GOOD;
    const char *verdict = "All answers agree";
    if (rows_by_status[ROW_WRONG] > 0) {
        tone = TONE_BAD, verdict = "The answers DISAGREE";
    } else if (report_digests_differ(report)) {
        tone = TONE_BAD, verdict = "The answers DISAGREE between rows with the same input";
    } else if (rows_by_status[ROW_CRASHED] + rows_by_status[ROW_TIMEOUT] > 0) {
        tone = TONE_BAD, verdict = "Not every contestant answered";
    } else if (rows_by_status[ROW_OK] == 0) {
        tone = TONE_DOUBT, verdict = "No answer was verified";
    } else if (rows_by_status[ROW_UNVERIFIED] > 0) {
        tone = TONE_DOUBT, verdict = "Not every answer was verified";
    }
    struct phrase counts = {0};
    add_count(&counts, rows_by_status[ROW_WRONG], "wrong");
    add_count(&counts, rows_by_status[ROW_CRASHED], "crashed");
    add_count(&counts, rows_by_status[ROW_TIMEOUT], "out of time");
    add_count(&counts, rows_by_status[ROW_UNVERIFIED], "unverified");
    add_count(&counts, rows_by_status[ROW_OK], "verified");
    add_count(&counts, rows_by_status[ROW_SKIPPED], "skipped");
    document_say(document, tone,
                 phrase_of("%s: %s.%s", verdict, report->count > 0 ? counts.text : "no rows",
                           commands_verified(report).text)
                     .text);
}
