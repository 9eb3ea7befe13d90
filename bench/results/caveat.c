#include "bench/results/caveat.h"

#include <string.h>

// Stored reports hold these, so they never change.
static const char *const openings[] = {
    [CAVEAT_TOO_FAST] = "it cannot have read its input",
    [CAVEAT_IDLE_THREADS] = "there are cases for only ",
    [CAVEAT_LEARNT] = "the branch predictor can learn so small a batch",
    [CAVEAT_BUSY] = "the machine was busy",
    [CAVEAT_VERIFIED_ON] = "its answers were verified on ",
};

void caveat_begin(enum caveat caveat, struct buffer *detail) {
    buffer_printf(detail, "%s%s", detail->length > 0 ? CAVEAT_SEPARATOR : "", openings[caveat]);
}

const char *caveat_find(const struct row *row, enum caveat caveat) {
    const char *found = row_is_measured(row) ? strstr(row->detail, openings[caveat]) : NULL;
    return found != NULL ? found + strlen(openings[caveat]) : NULL;
}
