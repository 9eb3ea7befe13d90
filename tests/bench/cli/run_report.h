// For the tests of `bench run`: short runs, and the reports that they write.
#pragma once

#include "bench/formats/read.h"
#include "tests/support/program.h"

#include <string.h>

// No sample is longer than a pass, and no machine is slow enough to meet the limit.
#define BRIEFLY "--repetitions", "1", "--min-time", "0", "--time-limit", "600"
#define BRIEFLY_IN_SHELL " --repetitions 1 --min-time 0 --time-limit 600 "

// Valid until the next call.
static inline const struct report *read_report(const char *path) {
    static struct report report;
    struct failure failure = {0};
    report_free(&report);
    if (!report_read_file(&report, path, &failure)) {
        fail_msg("%s", failure.message);
    }
    return &report;
}

static inline size_t count_rows(const struct report *report, enum row_status status) {
    size_t count = 0;
    for (size_t i = 0; i < report->count; i++) {
        count += report->rows[i].status == status;
    }
    return count;
}

// The first of that variant, which must be there.
static inline const struct row *row_of(const struct report *report, const char *variant) {
    size_t i = 0;
    while (i + 1 < report->count && strcmp(report->rows[i].variant, variant) != 0) {
        i++;
    }
    assert_string_equal(report->rows[i].variant, variant);
    return &report->rows[i];
}
