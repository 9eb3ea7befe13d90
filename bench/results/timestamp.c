#include "bench/results/timestamp.h"

#include "bench/base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

// The seconds that a text may stand for, from `start` to just before `end`.
struct period {
    time_t start, end;
};

static bool read_period(const char *text, struct period *period) {
    static const char *const marks[] = {"", "-/.", "-/.", "T ", ":", ":"};
    int parts[COUNT_OF(marks)] = {0, 1, 1};
    size_t count = 0;
    for (; count < COUNT_OF(marks); count++) {
        const char *digits = text + (count > 0);
        if (count > 0 && (*text == '\0' || strchr(marks[count], *text) == NULL)) {
            break;
        }
        size_t length = strspn(digits, "0123456789");
        if (count == 0 ? length != 4 : length < 1 || length > 2) {
            return false;
        }
        parts[count] = (int)strtol(digits, NULL, 10);
        text = digits + length;
    }
    text += count == COUNT_OF(marks) && *text == '.' ? strspn(text, ".0123456789") : 0;
    struct tm zone = {0};
    const char *rest =
        *text == '\0' || strcmp(text, " UTC") == 0 ? "" : strptime(text, "%z", &zone);
    if (rest == NULL || *rest != '\0') {
        return false;
    }
    time_t *ends[] = {&period->start, &period->end};
    for (size_t i = 0; i < COUNT_OF(ends); i++, parts[count - 1]++) {
        *ends[i] = timegm(&(struct tm){.tm_year = parts[0] - 1900,
                                       .tm_mon = parts[1] - 1,
                                       .tm_mday = parts[2],
                                       .tm_hour = parts[3],
                                       .tm_min = parts[4],
                                       .tm_sec = parts[5]}) -
                   zone.tm_gmtoff;
    }
    return true;
}

bool timestamps_order(const char *first, const char *second, int *order) {
    struct period a;
    struct period b;
    if (!read_period(first, &a) || !read_period(second, &b)) {
        return false;
    }
    *order = (a.start >= b.end) - (b.start >= a.end);
    return *order != 0 || (a.end - a.start == 1 && b.end - b.start == 1);
}
