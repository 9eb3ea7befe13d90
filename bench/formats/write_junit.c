// JUnit's XML, as CI systems show it: a case for each row of a comparison, or for each grade.
#include "bench/formats/write.h"

#include "bench/base/text.h"
#include "bench/formats/internal.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum junit_result { JUNIT_PASS, JUNIT_FAILURE, JUNIT_ERROR, JUNIT_SKIPPED };

struct junit_case {
    const char *suite;
    struct buffer name;
    struct buffer message; // one line on top, and any detail below
    enum junit_result result;
    double seconds;
};

static void write_attribute(const char *name, const char *value, struct buffer *out) {
    buffer_printf(out, " %s=\"", name);
    escape_xml(out, value);
    buffer_putc(out, '"');
}

// Ends the opening tag.
static void write_totals(const struct junit_case *cases, size_t count, struct buffer *out) {
    size_t results[JUNIT_SKIPPED + 1] = {0};
    double seconds = 0;
    for (size_t i = 0; i < count; i++) {
        results[cases[i].result]++;
        seconds += cases[i].seconds;
    }
    buffer_printf(
        out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
        count, results[JUNIT_FAILURE], results[JUNIT_ERROR], results[JUNIT_SKIPPED], seconds);
}

static void write_case(const struct junit_case *item, struct buffer *out) {
    static const char *const tags[] = {[JUNIT_PASS] = "system-out",
                                       [JUNIT_FAILURE] = "failure",
                                       [JUNIT_ERROR] = "error",
                                       [JUNIT_SKIPPED] = "skipped"};
    const char *message = buffer_text(&item->message);
    buffer_puts(out, "    <testcase");
    write_attribute("classname", item->suite, out);
    write_attribute("name", buffer_text(&item->name), out);
    buffer_printf(out, " time=\"%.3f\"><%s", item->seconds, tags[item->result]);
    if (item->result != JUNIT_PASS) {
        write_attribute("message", phrase_of("%.*s", (int)strcspn(message, "\n"), message).text,
                        out);
    }
    buffer_putc(out, '>');
    escape_xml(out, message);
    buffer_printf(out, "</%s></testcase>\n", tags[item->result]);
}

// Neighbouring cases with the same `suite` form one suite.
static void write_and_free(struct junit_case *cases, size_t count, struct buffer *out) {
    buffer_puts(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"kernelrace\"");
    write_totals(cases, count, out);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(cases[end].suite, cases[first].suite) == 0) {
            end++;
        }
        buffer_puts(out, "  <testsuite");
        write_attribute("name", cases[first].suite, out);
        write_totals(cases + first, end - first, out);
        for (size_t i = first; i < end; i++) {
            write_case(&cases[i], out);
            buffer_free(&cases[i].name);
            buffer_free(&cases[i].message);
        }
        buffer_puts(out, "  </testsuite>\n");
    }
    buffer_puts(out, "</testsuites>\n");
    free(cases);
}

// A row is judged as a comparison of its own would be, so that both follow one set of rules.
static enum junit_result result_of(const struct comparison *comparison, size_t index) {
    struct comparison alone = *comparison;
    alone.changes += index;
    alone.count = 1;
    const struct change *change = alone.changes;
    switch (comparison_outcome(&alone, NULL, 0)) {
    case OUTCOME_DONE:
        return JUNIT_PASS;
    case OUTCOME_REGRESSION:
        return JUNIT_FAILURE;
    case OUTCOME_WRONG:
        return change->row.status == ROW_WRONG ? JUNIT_FAILURE : JUNIT_ERROR;
    default:
        return comparison->strict && !change->allowed && change->verdict != VERDICT_NEW
                   ? JUNIT_ERROR
                   : JUNIT_SKIPPED;
    }
}

static void describe(const struct comparison *comparison, const struct change *change,
                     struct buffer *text) {
    const struct row *row = &change->row;
    buffer_puts(text, change_word(comparison, change));
    buffer_puts(text, change->allowed ? ", allowed" : "");
    if (isfinite(change->ratio)) {
        buffer_printf(text, ": %+.1f%%", 100 * (change->ratio - 1));
        if (isfinite(change->low) && isfinite(change->high)) {
            buffer_printf(text, " (%+.1f%% to %+.1f%%)", 100 * (change->low - 1),
                          100 * (change->high - 1));
        }
        buffer_printf(text, " against a threshold of %g%%", change_threshold(comparison, change));
    }
    buffer_printf(text, "%s%s", row->detail[0] != '\0' ? "\n" : "", row->detail);
}

void comparison_write_junit(const struct comparison *comparison, struct buffer *out) {
    size_t count = comparison->count;
    struct junit_case *cases = xcalloc(count + 1, sizeof *cases);
    bool by_commit = comparison_newest_commit(comparison) > 0;
    bool any_fails = false;
    for (size_t i = 0; i < count; i++) {
        const struct change *change = &comparison->changes[i];
        cases[i].suite = by_commit                        ? change->head_commit
                         : change->row.problem[0] != '\0' ? change->row.problem
                                                          : "benchmarks";
        cases[i].result = result_of(comparison, i);
        row_write_key(&change->row, &cases[i].name);
        if (change->has_metric && change->metric < METRIC_FIGURE) {
            buffer_printf(&cases[i].name, "/%s", metric_name(change->metric));
        }
        describe(comparison, change, &cases[i].message);
        any_fails |= cases[i].result == JUNIT_FAILURE || cases[i].result == JUNIT_ERROR;
    }
    // A comparison can fail without a failing row, as when nothing could be decided.
    char reason[512];
    if (comparison_outcome(comparison, reason, sizeof reason) != OUTCOME_DONE && !any_fails) {
        cases[count] = (struct junit_case){.suite = "comparison", .result = JUNIT_ERROR};
        buffer_puts(&cases[count].name, "verdict");
        buffer_puts(&cases[count++].message, reason);
    }
    write_and_free(cases, count, out);
}

void gradebook_write_junit(const struct gradebook *book, struct buffer *out) {
    struct junit_case *cases = xcalloc(book->count, sizeof *cases);
    for (size_t i = 0; i < book->count; i++) {
        const struct grade *grade = &book->grades[i];
        cases[i].suite = grade->problem;
        cases[i].result = grade_has_failed(grade)           ? JUNIT_FAILURE
                          : grade->status == ROW_UNVERIFIED ? JUNIT_ERROR
                          : grade->status == ROW_SKIPPED    ? JUNIT_SKIPPED
                                                            : JUNIT_PASS;
        cases[i].seconds = fmax(grade->slowest_ns / 1e9, 0);
        buffer_puts(&cases[i].name, grade->contestant);
        buffer_printf(&cases[i].message, "%s: passed %" PRIu64 " of %" PRIu64 " cases\n%s%s%s",
                      grade_verdict(grade), grade->passed, grade->cases, grade->failed_case,
                      grade->failed_case[0] != '\0' ? ": " : "", grade->detail);
    }
    write_and_free(cases, book->count, out);
}
