#include "bench/os/machine.h"

#include <time.h>

uint64_t clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

double clock_seconds(void) {
    return (double)clock_ns() / 1e9;
}

struct short_text clock_timestamp(void) {
    struct short_text timestamp = {""};
    struct tm now;
    if (gmtime_r(&(time_t){time(NULL)}, &now) != NULL) {
        strftime(timestamp.text, sizeof timestamp.text, "%Y-%m-%dT%H:%M:%SZ", &now);
    }
    return timestamp;
}
