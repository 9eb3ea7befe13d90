// A surface plugin that starts a daemon and then does what $MISBEHAVIOUR names.
#include <kernelrace.h>

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool does(const char *name) {
    const char *misbehaviour = getenv("MISBEHAVIOUR");
    return misbehaviour && strcmp(misbehaviour, name) == 0;
}

static void allocate_much(void) {
    enum { BLOCK = 1 << 20, PAGE = 4096, BLOCKS = 600 };
    static volatile char *blocks[BLOCKS];
    for (int i = 0; i < BLOCKS && (blocks[i] = malloc(BLOCK)); i++) {
        for (int at = 0; at < BLOCK; at += PAGE) {
            blocks[i][at] = 1;
        }
    }
}

kr_status kr_user_surface(const uint8_t *heights, size_t rows, size_t cols, size_t stride,
                          uint64_t *area) {
    (void)rows, (void)cols, (void)stride, (void)area;
    if (fork() == 0) {
        setsid();
        pause();
    }
    if (does("crash")) {
        fputs("last words\n", stderr);
        raise(SIGABRT);
    }
    if (does("write")) {
        *(volatile uint8_t *)heights = 7;
    }
    if (does("allocate")) {
        allocate_much();
    }
    while (does("print")) {
        puts("more");
    }
    pause();
    return KR_OK;
}
