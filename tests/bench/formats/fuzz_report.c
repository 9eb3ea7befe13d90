// Any bytes are refused with a message or read; and what was read is written as CSV and as JSON
// that both read back to the same CSV. That holds for reports and for comparisons.
#include "bench/formats/json_text.h"
#include "bench/formats/read.h"
#include "bench/formats/write.h"
#include "bench/os/files.h"
#include "bench/results/compare.h"
#include "bench/results/ranking.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "failed: %s\n", what);
        abort();
    }
}

static bool read_stored(struct stored *stored, const void *bytes, size_t size,
                        struct failure *failure) {
    int descriptor = -1;
    require(memory_file_from(bytes, size, &descriptor, failure), failure->message);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    bool read = stored_read_file(stored, path, failure);
    close(descriptor);
    return read;
}

static void require_reads_back(const struct buffer *written, const struct buffer *csv) {
    struct stored stored = {0};
    struct failure failure = {0};
    struct buffer again = {0};
    require(read_stored(&stored, written->data, written->length, &failure), failure.message);
    if (stored.comparison.count > 0) {
        comparison_write_csv(&stored.comparison, &again);
    } else {
        report_write_csv(&stored.report, 0, &again);
    }
    require(strcmp(buffer_text(&again), buffer_text(csv)) == 0, buffer_text(&again));
    buffer_free(&again);
    stored_free(&stored);
}

static void use_comparison(const struct comparison *comparison) {
    struct buffer csv = {0};
    struct buffer json = {0};
    comparison_write_csv(comparison, &csv);
    comparison_write_json(comparison, &json);
    require_reads_back(&csv, &csv);
    require_reads_back(&json, &csv);
    comparison_write_junit(comparison, &json);
    buffer_free(&json);
    buffer_free(&csv);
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
    report_drop_copies(report);
    report_renew_speedups(report, any_reference);
    comparison_free(&comparison);
    buffer_free(&json);
    buffer_free(&csv);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct stored stored = {0};
    struct failure failure = {0};
    if (!read_stored(&stored, data, size, &failure)) {
        require(failure.outcome == OUTCOME_BAD_INPUT, failure.message);
    } else if (stored.report.count > 0 && stored.comparison.count == 0) {
        use(&stored.report);
    } else if (stored.comparison.count > 0 && stored.report.count == 0) {
        use_comparison(&stored.comparison);
    }
    stored_free(&stored);
    json_decref(json_text_parse_output((const char *)data, size));
    return 0;
}
