// Loading libstdc++ and Google Benchmark takes as long as all the rest of a short `bench solve`,
// and only a worker that takes samples needs them. So their code is a module that is loaded on
// demand. It lies inside the executable, so that a copy of bench works wherever it is put.
#include "bench/worker/timer.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

__asm__(".pushsection .rodata\n"
        "timer_module_start: .incbin \"" TIMER_MODULE "\"\n"
        "timer_module_end:\n"
        ".popsection");
extern const char timer_module_start[] __attribute__((visibility("hidden")));
extern const char timer_module_end[] __attribute__((visibility("hidden")));

static timer_function *measure;

static bool write_module(int descriptor) {
    for (const char *at = timer_module_start; at != timer_module_end;) {
        ssize_t count = write(descriptor, at, (uintptr_t)timer_module_end - (uintptr_t)at);
        if (count <= 0) {
            return false;
        }
        at += count;
    }
    return true;
}

const char *timer_load(void) {
    static char error[512];
    if (measure != NULL) {
        return NULL;
    }
    // It stays open: the loader would take another file of the same path for this module.
    int descriptor = memfd_create("kernelrace-timer", MFD_CLOEXEC);
    // A limit on file size holds for this file too, and must not look like a kernel's crash.
    sighandler_t before = signal(SIGXFSZ, SIG_IGN);
    bool written = descriptor >= 0 && write_module(descriptor);
    signal(SIGXFSZ, before);
    char path[sizeof "/proc/self/fd/-2147483648"];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    void *module = written ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    void *symbol = module != NULL ? dlsym(module, "timer_module_measure") : NULL;
    if (symbol == NULL) {
        snprintf(error, sizeof error, "cannot load Google Benchmark: %s",
                 written ? dlerror() : strerror(errno));
        close(descriptor);
        return error;
    }
    memcpy(&measure, &symbol, sizeof measure);
    return NULL;
}

bool timer_measure(const struct timed_work *work, uint64_t passes, struct timing *timing) {
    return timer_load() == NULL && measure(work, passes, timing);
}
