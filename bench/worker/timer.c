// Loading libstdc++ and Google Benchmark takes as long as all the rest of a short `bench solve`,
// and only a worker that takes samples needs them. So their code is a module that is loaded on
// demand. It lies inside the executable, so that a copy of bench works wherever it is put.
#include "bench/worker/internal.h"

#include "bench/os/files.h"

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

timer_function *timer_load(struct failure *failure) {
    static timer_function *measure;
    if (measure != NULL) {
        return measure;
    }
    // It stays open: the loader would take another file of the same path for this module.
    int descriptor = memfd_create("kernelrace-timer", MFD_CLOEXEC);
    size_t size = (uintptr_t)timer_module_end - (uintptr_t)timer_module_start;
    // A limit on file size holds for this file too, and must not look like a kernel's crash.
    sighandler_t before = signal(SIGXFSZ, SIG_IGN);
    bool written = descriptor >= 0 && descriptor_write(descriptor, timer_module_start, size);
    signal(SIGXFSZ, before);
    char path[sizeof "/proc/self/fd/-2147483648"];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    void *module = written ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    void *symbol = module != NULL ? dlsym(module, "timer_module_measure") : NULL;
    if (symbol == NULL) {
        fail_with(failure, OUTCOME_CANNOT, "cannot load Google Benchmark: %s",
                  written ? dlerror() : strerror(errno));
        close(descriptor);
    }
    memcpy(&measure, &symbol, sizeof measure);
    return measure;
}
