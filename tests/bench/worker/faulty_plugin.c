// A surface plugin for one-cell grids, where the cell's height chooses how it misbehaves.
#include "tests/bench/worker/faults.h"

#include <kernelrace.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void hoard(void) {
    static char *volatile block;
    enum { SIZE = 256 << 20 };
    block = malloc(SIZE);
    if (block != NULL) {
        memset(block, 1, SIZE);
    }
}

static void use_a_deep_stack(void) {
    volatile char frame[32 << 20];
    for (size_t end = sizeof frame; end > 0; end -= 1 << 20) {
        frame[end - 1] = 1;
    }
}

// Keeps the frame out of the caller's.
static void (*volatile deep)(void) = use_a_deep_stack;

__attribute__((constructor)) static void on_load(void) {
    if (getenv("FAULT_ON_LOAD") != NULL) {
        abort();
    }
}

kr_status kr_user_surface(const uint8_t *heights, size_t rows, size_t cols, size_t stride,
                          uint64_t *area) {
    (void)rows, (void)cols, (void)stride;
    *area = 2 + 4 * (uint64_t)heights[0];
    switch (heights[0]) {
    case FAULT_ABORT:
        fputs("last words\n", stderr);
        abort();
    case FAULT_WRITE:
        *(volatile uint8_t *)heights = 0;
        break;
    case FAULT_HANG:
        pause(); // which any signal with a handler would end
        break;
    case FAULT_HOARD:
        hoard();
        break;
    case FAULT_EXIT:
        _exit(0);
    case FAULT_STATUS:
        return KR_NO_MEMORY;
    case FAULT_CHATTER:
        printf("%1000000s\n", "{\"status\":\"error\"}");
        fprintf(stderr, "%1000000s\n", "chatter");
        break;
    case FAULT_DEEP:
        deep();
        break;
    default:
        break;
    }
    return KR_OK;
}
