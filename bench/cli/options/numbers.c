#include "bench/cli/options/internal.h"

#include "bench/base/text.h"
#include "bench/engine/plan.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char digits[] = "0123456789";

// Reads a decimal number without a sign, and returns what follows it; NULL if there is none.
// strtod alone would also take blanks, signs, hexadecimal, "nan" and "inf".
static const char *read_decimal(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    bool decimal = end > text && (size_t)(end - text) <= strspn(text, "0123456789.eE+-");
    return decimal && text[0] != '+' && text[0] != '-' ? end : NULL;
}

bool parse_count(const struct option_spec *option, const char *text, uint64_t *count,
                 struct failure *failure) {
    // Every limit is below 2^53, so a double holds each acceptable value exactly.
    double value;
    const char *rest = read_decimal(text, &value);
    bool whole = rest != NULL && *rest == '\0' && strpbrk(text, ".-") == NULL;
    if (whole && text[0] == '0' && strspn(text, digits) > 1) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "--%s: '%s' has a leading zero; write numbers without separators, since "
                         "commas make a list",
                         option->name, text);
    }
    if (!whole || value < option->least || value > option->most) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "--%s: expected a whole number from %.0f to %.0f, not '%s'", option->name,
                         option->least, option->most, text);
    }
    *count = (uint64_t)value;
    return true;
}

bool parse_real(const struct option_spec *option, const char *text, double *real,
                struct failure *failure) {
    const char *rest = read_decimal(text, real);
    bool percent = strcmp(option->value, "PERCENT") == 0;
    if (rest != NULL && (*rest == '\0' || (percent && strcmp(rest, "%") == 0)) &&
        *real >= option->least && *real <= option->most) {
        return true;
    }
    char hint[64] = "";
    if (rest != NULL && option->most < 1 && *real > 1 && strpbrk(text, "eE") != NULL) {
        snprintf(hint, sizeof hint, "; did you mean %.*se-%.0f?", (int)strcspn(text, "eE"), text,
                 floor(log10(*real)));
    }
    return fail_with(failure, OUTCOME_BAD_INPUT, "--%s: expected a number %s %.15g, not '%s'%s",
                     option->name, option->least > 0 ? "above 0 and at most" : "from 0 to",
                     option->most, text, hint);
}

bool parse_size(const struct option_spec *option, const char *text, uint64_t *bytes,
                struct failure *failure) {
    static const char prefixes[] = "KMGT";
    double value;
    const char *unit = read_decimal(text, &value);
    bool known = unit != NULL && (*unit == '\0' || strcasecmp(unit, "B") == 0);
    if (unit != NULL && !known) {
        const char *prefix = strchr(prefixes, toupper((unsigned char)*unit++));
        known = prefix != NULL &&
                (*unit == '\0' || strcasecmp(unit, "B") == 0 || strcasecmp(unit, "iB") == 0);
        value = known ? ldexp(value, 10 * (int)(prefix - prefixes + 1)) : 0;
    }
    if (!known || value < 1 || value > 0x1p60) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "--%s: expected a size such as 512M or 2G, not '%s'", option->name, text);
    }
    *bytes = (uint64_t)value;
    return true;
}

struct range_text {
    const char *first, *last;
    const char *step; // or NULL
};

static struct range_text cut_range(char *item) {
    char *dots = strstr(item, "..");
    if (dots == NULL || dots[2] == '.') {
        return (struct range_text){item, item, "1"};
    }
    *dots = '\0';
    char *step = dots + 2;
    const char *last = strsep(&step, ":");
    return (struct range_text){item, last, step};
}

static bool refuse_backward(const struct option_spec *option, struct range_text range,
                            struct failure *failure) {
    return fail_with(failure, OUTCOME_BAD_INPUT, "--%s: the range %s..%s runs backward",
                     option->name, range.first, range.last);
}

static bool refuse_too_many(const struct option_spec *option, struct failure *failure) {
    return fail_with(failure, OUTCOME_BAD_INPUT,
                     "--%s: too many values; a sweep is at most %s rows", option->name,
                     units_count(MAX_SWEEP_ROWS).text);
}

bool parse_count_span(const struct option_spec *option, char *item, struct count_span *span,
                      struct failure *failure) {
    struct range_text range = cut_range(item);
    if (range.first != range.last && range.step != NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "--%s: a hunt takes every size in its range, and no step", option->name);
    }
    return parse_count(option, range.first, &span->least, failure) &&
           parse_count(option, range.last, &span->most, failure) &&
           (span->least <= span->most || refuse_backward(option, range, failure));
}

bool parse_count_range(const struct option_spec *option, char *item, struct count_list *list,
                       struct arena **arena, struct failure *failure) {
    struct range_text range = cut_range(item);
    uint64_t first = 1, last = 1, step = 0;
    if (!parse_count(option, range.first, &first, failure) ||
        !parse_count(option, range.last, &last, failure) ||
        (range.step != NULL && !parse_count(option, range.step, &step, failure))) {
        return false;
    }
    for (uint64_t value = first; value <= last; value += step > 0 ? step : value + (value == 0)) {
        if (list->count == MAX_SWEEP_ROWS) {
            return refuse_too_many(option, failure);
        }
        LIST_ADD(arena, list, value);
    }
    return first <= last || refuse_backward(option, range, failure);
}

// 0.1 + 2 * 0.1 must be the number that "0.3" gives, or the two would be different workloads.
static double without_rounding_error(double value) {
    char text[32];
    snprintf(text, sizeof text, "%.14g", value);
    return strtod(text, NULL);
}

bool parse_real_range(const struct option_spec *option, char *item, struct real_list *list,
                      struct arena **arena, struct failure *failure) {
    struct range_text range = cut_range(item);
    double first, last, step = 0;
    if (!parse_real(option, range.first, &first, failure) ||
        !parse_real(option, range.last, &last, failure) ||
        (range.step != NULL && !parse_real(option, range.step, &step, failure))) {
        return false;
    }
    if (step == 0) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "--%s: a range needs a step above 0, as in %s..%s:0.1", option->name,
                         range.first, range.last);
    }
    double steps = floor((last - first) / step + 1e-9);
    for (size_t i = 0; (double)i <= steps; i++) {
        if (list->count == MAX_SWEEP_ROWS) {
            return refuse_too_many(option, failure);
        }
        LIST_ADD(arena, list,
                 i == 0 ? first : fmin(without_rounding_error(first + (double)i * step), last));
    }
    return first <= last || refuse_backward(option, range, failure);
}
