// Rows and report texts for the tests of results and formats.
#pragma once

#include "bench/formats/read.h"
#include "bench/formats/write.h"
#include "tests/support/scratch.h"

#include <math.h>
#include <string.h>

#define SEEDS SOURCE_DIR "/tests/bench/formats/seeds/"

// cmocka's own comparison rounds to float, and lets NAN through.
#define assert_near(value, wanted) assert_true(fabs((value) - (wanted)) <= 1e-9 * fabs(wanted))

static inline struct row timed_row(const char *variant, double nanoseconds) {
    struct row row = row_blank();
    row.problem = "donut";
    row.variant = variant;
    row.isa = "portable";
    row.threads = 1;
    row.input_hash = "00000000000000aa";
    row.median_ns = row.ci_low_ns = row.ci_high_ns = nanoseconds;
    return row;
}

// Returns the copy, which the test may change until it adds another.
static inline struct row *add_row(struct report *report, const char *variant, double nanoseconds) {
    struct row row = timed_row(variant, nanoseconds);
    report_add(report, &row);
    return &report->rows[report->count - 1];
}

static inline struct report parse_bytes(const char *bytes, size_t size) {
    struct report report = {0};
    struct failure failure = {0};
    if (!report_read(&report, "in", bytes, size, &failure)) {
        fail_msg("%s", failure.message);
    }
    return report;
}

static inline struct report parse(const char *text) {
    return parse_bytes(text, strlen(text));
}

static inline void assert_bytes_refused(const char *bytes, size_t size, const char *reason) {
    struct report report = {0};
    struct failure failure = {0};
    assert_false(report_read(&report, "in", bytes, size, &failure));
    assert_int_equal(failure.outcome, OUTCOME_BAD_INPUT);
    assert_contains(failure.message, reason);
    report_free(&report);
}

static inline void assert_refused(const char *text, const char *reason) {
    assert_bytes_refused(text, strlen(text), reason);
}

// seeds/format1.csv as it is written back: whole, with the added columns empty at each line's end.
static inline const char *format1_written_back(void) {
    const char *written = "";
    const char *added = ",item_name,speedup_low,speedup_high,resident_bytes,mispredicts,cache_"
                        "misses,flags,answer_mean,mean_ns,user_ns,system_ns,output_bytes";
    bool quoted = false;
    const char *line = read_text(SEEDS "format1.csv");
    for (const char *at = line; *at != '\0'; at++) {
        quoted ^= *at == '"';
        if (*at == '\n' && !quoted) {
            written = format_text("%s%.*s%s\n", written, (int)(at - line), line, added);
            added = ",,,,,,,,,,,,";
            line = at + 1;
        }
    }
    return written;
}

// Both free the report. The text lasts until the test ends.
static inline const char *into_csv(struct report report) {
    struct buffer out = {0};
    report_write_csv(&report, 0, &out);
    const char *text = format_text("%s", buffer_text(&out));
    buffer_free(&out);
    report_free(&report);
    return text;
}

static inline const char *into_json(struct report report) {
    struct buffer out = {0};
    report_write_json(&report, &out);
    const char *text = format_text("%s", buffer_text(&out));
    buffer_free(&out);
    report_free(&report);
    return text;
}
