#include "bench/worker/meter.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *counted_allocate(void *state, size_t bytes) {
    struct meter *meter = state;
    uint64_t held = meter->held;
    do {
        if (bytes > meter->limit - held) {
            meter->refused = true;
            return NULL;
        }
    } while (!atomic_compare_exchange_weak(&meter->held, &held, held + bytes));
    held += bytes;

    uint64_t peak = meter->peak;
    while (peak < held && !atomic_compare_exchange_weak(&meter->peak, &peak, held)) {
    }
    void *block = malloc(bytes);
    if (block == NULL) {
        meter->held -= bytes;
    }
    return block;
}

static void counted_release(void *state, void *block, size_t bytes) {
    struct meter *meter = state;
    free(block);
    meter->held -= bytes;
}

kr_context meter_context(struct meter *meter) {
    return (kr_context){
        .allocate = counted_allocate, .release = counted_release, .state = meter, .threads = 1};
}

// Where this fails the peak is the process's highest so far, which is still an upper bound.
void resident_peak_reset(void) {
    FILE *file = fopen("/proc/self/clear_refs", "we");
    if (file != NULL) {
        fputs("5", file);
        fclose(file);
    }
}

// Not ru_maxrss, which can include the parent's memory.
int64_t resident_peak(void) {
    FILE *file = fopen("/proc/self/status", "re");
    if (file == NULL) {
        return -1;
    }
    static const char label[] = "VmHWM:";
    int64_t bytes = -1;
    char line[256];
    while (bytes < 0 && fgets(line, sizeof line, file) != NULL) {
        if (strncmp(line, label, strlen(label)) == 0) {
            bytes = strtoll(line + strlen(label), NULL, 10) * 1024;
        }
    }
    fclose(file);
    return bytes;
}
