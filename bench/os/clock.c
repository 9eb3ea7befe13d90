#include "bench/os/machine.h"

#include <sys/resource.h>
#include <time.h>

uint64_t clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

double clock_seconds(void) {
    return (double)clock_ns() / 1e9;
}

double clock_cpu_seconds(int who) {
    struct rusage usage = {0};
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

struct short_text clock_timestamp(void) {
    struct short_text timestamp = {""};
    strftime(timestamp.text, sizeof timestamp.text, "%Y-%m-%dT%H:%M:%SZ",
             gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    return timestamp;
}
