#include "bench/cli/options/internal.h"

#include "bench/base/text.h"
#include "bench/engine/plan.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Reads a decimal number without a sign, and returns what follows it; NULL if there is none.
// strtod alone would also take blanks, signs, hexadecimal, "nan" and "inf".
static const char *read_decimal(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    bool decimal = end > text && (size_t)(end - text) <= strspn(text, "0123456789.eE+-");
    return decimal && text[0] != '+' && text[0] != '-' ? end : NULL;
}

// Every limit is below 2^53, so a double holds each acceptable value exactly.
static bool parse_whole(const struct value_reader *reader, const char *text, double *number) {
    const char *rest = read_decimal(text, number);
    bool is_whole = rest != NULL && *rest == '\0' && strpbrk(text, ".-") == NULL;
    if (is_whole && text[0] == '0' && isdigit((unsigned char)text[1])) {
        return refuse_value(
            reader,
            "'%s' has a leading zero; write numbers without separators, since commas make a list",
            text);
    }
    return (is_whole && *number >= reader->least && *number <= reader->most) ||
           refuse_value(reader, "expected a whole number from %.0f to %.0f, not '%s'",
                        reader->least, reader->most, text);
}

bool parse_number(const struct value_reader *reader, const char *text, double *number) {
    if (reader->is_whole) {
        return parse_whole(reader, text, number);
    }
    const char *rest = read_decimal(text, number);
    bool percent = strcmp(reader->option->value, "PERCENT") == 0;
    if (rest != NULL && (*rest == '\0' || (percent && strcmp(rest, "%") == 0)) &&
        *number >= reader->least && *number <= reader->most) {
        return true;
    }
    char hint[64] = "";
    if (rest != NULL && reader->most < 1 && *number > 1 && strpbrk(text, "eE") != NULL) {
        snprintf(hint, sizeof hint, "; did you mean %.*se-%.0f?", (int)strcspn(text, "eE"), text,
                 floor(log10(*number)));
    }
    return refuse_value(reader, "expected a number %s %.15g, not '%s'%s",
                        reader->least > 0 ? "above 0 and at most" : "from 0 to", reader->most, text,
                        hint);
}

bool parse_size(const struct value_reader *reader, const char *text, uint64_t *bytes) {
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
        return refuse_value(reader, "expected a size such as 512M or 2G, not '%s'", text);
    }
    *bytes = (uint64_t)value;
    return true;
}

struct range {
    double first, last, step; // 1 for a single number, and 0 if a range gives none
};

static bool read_range(const struct value_reader *reader, char *item, struct range *range) {
    char *dots = strstr(item, ".."), *last = item, *step = NULL;
    bool is_range = dots != NULL && dots[2] != '.';
    if (is_range) {
        *dots = '\0';
        step = dots + 2;
        last = strsep(&step, ":");
    }
    *range = (struct range){.step = is_range ? 0 : 1};
    return parse_number(reader, item, &range->first) && parse_number(reader, last, &range->last) &&
           (step == NULL || parse_number(reader, step, &range->step)) &&
           (range->first <= range->last ||
            refuse_value(reader, "the range %s..%s runs backward", item, last));
}

bool parse_span(const struct value_reader *reader, char *item, struct count_span *span) {
    struct range range;
    if (strchr(item, ':') != NULL) {
        return refuse_value(reader, "%s", "a hunt takes every size in its range, and no step");
    }
    if (!read_range(reader, item, &range)) {
        return false;
    }
    *span = (struct count_span){.least = (uint64_t)range.first, .most = (uint64_t)range.last};
    return true;
}

// NAN past its end. Without a step, a range doubles, and goes from 0 to 1.
static double range_at(struct range range, bool is_whole, int i) {
    if (i == 0) {
        return range.first;
    }
    if (range.step == 0) {
        double doubled = range.first > 0 ? ldexp(range.first, i) : ldexp(1, i - 1);
        return doubled <= range.last ? doubled : NAN;
    }
    double slack = is_whole ? 0 : 1e-9; // for the rounding of fractions
    if (i > (range.last - range.first) / range.step + slack) {
        return NAN;
    }
    // 0.1 + 2 * 0.1 must be the number that "0.3" gives, or the two would be different workloads.
    char rounded[32];
    snprintf(rounded, sizeof rounded, "%.14g", range.first + i * range.step);
    return fmin(strtod(rounded, NULL), range.last);
}

bool parse_range(const struct value_reader *reader, char *item, struct real_list *list) {
    struct range range;
    if (!read_range(reader, item, &range)) {
        return false;
    }
    if (range.step == 0 && !reader->is_whole) {
        return refuse_value(reader, "a range needs a step above 0, as in %s..%g:0.1", item,
                            range.last);
    }
    for (int i = 0; !isnan(range_at(range, reader->is_whole, i)); i++) {
        if (list->count == MAX_SWEEP_ROWS) {
            return refuse_value(reader, "too many values; a sweep is at most %s rows",
                                units_count(MAX_SWEEP_ROWS).text);
        }
        LIST_ADD(reader->arena, list, range_at(range, reader->is_whole, i));
    }
    return true;
}
