// Any bytes are refused with a message or read; and what was read is written as CSV and as JSON
// that both read back to the same CSV.
#include "bench/formats/read.h"
#include "bench/formats/write.h"
#include "bench/results/compare.h"
#include "bench/results/merge.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "failed: %s\n", what);
        abort();
    }
}

static void require_reads_back(const struct buffer *written, const struct buffer *csv) {
    struct report report = {0};
    struct failure failure = {0};
    struct buffer again = {0};
    require(report_read(&report, "written", written->data, written->length, &failure),
            failure.message);
    report_write_csv(&report, 0, &again);
    require(strcmp(buffer_text(&again), buffer_text(csv)) == 0, buffer_text(&again));
    buffer_free(&again);
    report_free(&report);
}

static const char *any_reference(const char *problem) {
    return problem;
}

static void use(struct report *report) {
    struct buffer csv = {0};
    struct buffer json = {0};
    report_write_csv(report, 0, &csv);
    report_write_json(report, &json);
    require_reads_back(&csv, &csv);
    require_reads_back(&json, &csv);

    struct failure failure = {0};
    struct comparison comparison = {.base_name = "a", .head_name = "b", .threshold_percent = 50};
    if (compare_reports(report, report, &comparison, &failure)) {
        require(comparison_outcome(&comparison, NULL, 0) != OUTCOME_REGRESSION,
                "a report is slower than itself");
        comparison_write_csv(&comparison, &csv);
    }
    size_t dropped = 0;
    require(report_drop_copies(report, &dropped, &failure) &&
                report_renew_speedups(report, any_reference, &failure),
            failure.message);
    comparison_free(&comparison);
    buffer_free(&json);
    buffer_free(&csv);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct report report = {0};
    struct failure failure = {0};
    if (report_read(&report, "fuzz", (const char *)data, size, &failure)) {
        use(&report);
    } else {
        require(failure.outcome == OUTCOME_BAD_INPUT, failure.message);
    }
    report_free(&report);
    return 0;
}
