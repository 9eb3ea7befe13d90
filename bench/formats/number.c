#include "bench/formats/internal.h"

#include "bench/base/text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNIFICANT_DIGITS = 9 };

static const double LARGEST = 1e30, SMALLEST = 1e-30;
static const double LARGEST_COUNT = 0x1p53 - 1; // so that JSON's readers hold it exactly
static const double SPREADSHEETS_ROUND_FROM = 1e11;

void number_write(struct buffer *out, double value) {
    if (!isfinite(value)) {
        return;
    }
    int whole_digits = fabs(value) >= SMALLEST ? (int)floor(log10(fabs(value))) + 1 : 1;
    int decimals = whole_digits < SIGNIFICANT_DIGITS ? SIGNIFICANT_DIGITS - whole_digits : 0;
    char text[DBL_MAX_10_EXP + 8];
    size_t length = (size_t)snprintf(text, sizeof text, "%.*f", decimals, value);
    if (decimals > 0) {
        while (text[length - 1] == '0') {
            length--;
        }
        length -= text[length - 1] == '.';
    }
    buffer_append(out, text, length);
}

bool number_survives_writing(double value) {
    char text[32];
    snprintf(text, sizeof text, "%.*g", SIGNIFICANT_DIGITS, value);
    return isnan(value) || value == floor(value) || strtod(text, NULL) == value;
}

void number_write_exact(struct buffer *out, double value) {
    char text[32] = "";
    for (int digits = DBL_DIG; isfinite(value) && digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value) {
            break;
        }
    }
    buffer_puts(out, text);
}

const char *number_check_range(double *value) {
    if (*value < 0) {
        return "is negative";
    }
    if (*value < SMALLEST) {
        *value = 0;
    }
    return *value <= LARGEST ? NULL : "is too large";
}

// Whether the number is like 1,234: either a fraction or a thousand and more.
static bool may_be_grouped(const char *text, char mark) {
    size_t leading = strspn(text, DIGITS);
    return leading >= 1 && leading <= 3 && text[0] != '0' && text[leading] == mark &&
           strspn(text + leading + 1, DIGITS) == 3 && text[leading + 4] == '\0';
}

static const char NOT_A_NUMBER[] = "is not a plain number (without units or thousands separators)";
static const char MAY_BE_GROUPED[] =
    "leaves open whether a mark in this file is a decimal mark or a thousands separator; save the "
    "numbers without separators, and with a decimal point";

static bool marks_agree(struct decimal_marks *marks, const char *text) {
    for (size_t i = 0; i < 2; i++) {
        marks->seen[i] |= strchr(text, ".,"[i]) != NULL;
        marks->doubtful[i] |= may_be_grouped(text, ".,"[i]);
    }
    return !(marks->doubtful[0] && marks->seen[1]) &&
           !(marks->doubtful[1] && (marks->seen[0] || !marks->comma_expected));
}

const char *number_read_real(char *text, struct decimal_marks *marks, double *value) {
    if (text[0] == '\0' || text[strspn(text, "0123456789.,eE+-")] != '\0') {
        return NOT_A_NUMBER;
    }
    if (!marks_agree(marks, text)) {
        return MAY_BE_GROUPED;
    }
    char *comma = strchr(text, ',');
    if (comma != NULL) {
        *comma = '.';
    }
    char *end = NULL;
    *value = strtod(text, &end);
    return *end != '\0' ? NOT_A_NUMBER : number_check_range(value);
}

const char *number_read_count(char *text, int64_t *value) {
    // With both marks taken as seen, 1.234 and 1,234 are both refused.
    double real = 0;
    const char *fault =
        number_read_real(text, &(struct decimal_marks){.seen = {true, true}}, &real);
    if (fault != NULL) {
        return fault;
    }
    // R writes a million as 1e+06 and loses nothing; a spreadsheet's 1.23457E+14 has lost digits.
    const char *exponent = strpbrk(text, "eE");
    if (exponent != NULL && (exponent > text + 1 || real >= SPREADSHEETS_ROUND_FROM)) {
        return "has lost digits, as in a spreadsheet; use the original file, or import this "
               "column as text";
    }
    if (real > LARGEST_COUNT) {
        return "is too large";
    }
    *value = (int64_t)real;
    return real == floor(real) ? NULL : "is not a whole number";
}
