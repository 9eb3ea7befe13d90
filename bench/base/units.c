#include "bench/base/text.h"

#include "bench/base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

// Three significant digits, in the largest unit that keeps the number below 1000.
static struct short_text scaled(double value, double step, const char *const *units, size_t count) {
    struct short_text result = {"-"};
    if (!isfinite(value)) {
        return result;
    }
    size_t unit = 0;
    for (; unit + 1 < count && fabs(value) >= 999.5; unit++) {
        value /= step;
    }
    double size = fabs(value);
    int decimals = size >= 99.95 || size == 0 ? 0 : size >= 9.995 ? 1 : size >= 0.9995 ? 2 : 3;
    if (size >= 1e9) {
        snprintf(result.text, sizeof result.text, "%.2e %s", value, units[unit]);
    } else {
        snprintf(result.text, sizeof result.text, "%.*f %s", decimals, value, units[unit]);
    }
    return result;
}

struct short_text units_time(double nanoseconds) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    return scaled(nanoseconds, 1000, units, COUNT_OF(units));
}

struct short_text units_bytes(double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    if (fabs(bytes) < 1024) {
        struct short_text result;
        snprintf(result.text, sizeof result.text, "%.0f B", bytes);
        return result;
    }
    return scaled(bytes, 1024, units, COUNT_OF(units));
}

struct short_text units_count(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    struct short_text result = {""};
    char *next = result.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            *next++ = ',';
        }
        *next++ = digits[i];
    }
    return result;
}
