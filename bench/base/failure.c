#include "bench/base/failure.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum outcome outcome_graver(enum outcome first, enum outcome second) {
    static const int gravity[] = {[OUTCOME_DONE] = 0,
                                  [OUTCOME_CANNOT] = 1,
                                  [OUTCOME_REGRESSION] = 2,
                                  [OUTCOME_WRONG] = 3,
                                  [OUTCOME_BAD_INPUT] = 4};
    return gravity[second] > gravity[first] ? second : first;
}

bool fail_with(struct failure *failure, enum outcome outcome, const char *format, ...) {
    if (outcome_graver(failure->outcome, outcome) != failure->outcome) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(failure->message, sizeof failure->message, format, arguments);
        va_end(arguments);
        failure->outcome = outcome;
    }
    return false;
}

bool fail_with_errno(struct failure *failure, const char *format, ...) {
    int cause = errno;
    char action[sizeof failure->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(action, sizeof action, format, arguments);
    va_end(arguments);
    return fail_with(failure, OUTCOME_CANNOT, "%s: %s", action, strerror(cause));
}
