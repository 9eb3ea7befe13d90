#include "bench/results/caveat.h"

#include <stdlib.h>
#include <string.h>

// Stored reports hold these, so they never change.
static const char *const openings[] = {
    [CAVEAT_TOO_FAST] = "it cannot have read its input",
    [CAVEAT_IDLE_THREADS] = "there are cases for only ",
    [CAVEAT_LEARNT] = "the branch predictor can learn so small a batch",
    [CAVEAT_BUSY] = "the machine was busy",
    [CAVEAT_VERIFIED_ON] = "its answers were verified on ",
    [CAVEAT_SIMULATED_ON] = "simulated on ",
    [CAVEAT_PLACEMENT] = "its time depends on where its code lies: ",
};

void row_add_caveat(struct row *row, struct buffer *detail, enum caveat caveat, const char *format,
                    ...) {
    va_list arguments;
    va_start(arguments, format);
    char *rest = xvasprintf(format, arguments);
    va_end(arguments);
    buffer_printf(detail, "%s%s%s", detail->length > 0 ? CAVEAT_SEPARATOR : "", openings[caveat],
                  rest);
    free(rest);
    row->caveats |= 1U << caveat;
    row->detail = detail->data;
}

const char *row_find_caveat(const struct row *row, enum caveat caveat) {
    return strstr(row->detail, openings[caveat]);
}

void row_restore_caveats(struct row *row) {
    for (unsigned caveat = 0; row_is_measured(row) && caveat < COUNT_OF(openings); caveat++) {
        row->caveats |= (unsigned)(row_find_caveat(row, caveat) != NULL) << caveat;
    }
}
