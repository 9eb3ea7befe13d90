// The modules that lie inside the executable, and that only a worker which takes samples loads.
#include "bench/worker/internal.h"

#include "bench/base/embed.h"
#include "bench/base/placement.h"
#include "bench/os/files.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// Loading libstdc++ and Google Benchmark takes as long as all the rest of a short `bench solve`.
DEFINE_EMBEDDED(timer_module, EMBED(TIMER_MODULE));
extern const struct embedded timer_module;
// Only bench itself has these, and no other program that is linked with its code.
extern const struct embedded kernels_modules[PLACEMENTS] __attribute__((weak));

// Loads the module into `*library`, unless it is there already.
static void *find_symbol(struct embedded module, void **library, const char *name, const char *what,
                         struct failure *failure) {
    bool written = true;
    if (*library == NULL) {
        // It stays open: the loader would take another file of the same path for this module.
        int descriptor = memfd_create(name, MFD_CLOEXEC); // by which a profiler finds it
        // A limit on file size holds for this file too, and must not look like a kernel's crash.
        sighandler_t before = signal(SIGXFSZ, SIG_IGN);
        written = descriptor >= 0 && descriptor_write(descriptor, module.bytes, module.size);
        signal(SIGXFSZ, before);
        char path[sizeof "/proc/self/fd/-2147483648"];
        snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
        *library = written ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    }
    void *symbol = *library != NULL ? dlsym(*library, name) : NULL;
    if (symbol == NULL) {
        fail_with(failure, OUTCOME_CANNOT, "cannot load %s: %s", what,
                  written ? dlerror() : strerror(errno));
    }
    return symbol;
}

timer_function *timer_load(struct failure *failure) {
    static void *library;
    void *symbol =
        find_symbol(timer_module, &library, "timer_module_measure", "Google Benchmark", failure);
    timer_function *measure;
    memcpy(&measure, &symbol, sizeof measure);
    return measure;
}

size_t kernels_placements(void) {
    return kernels_modules != NULL ? PLACEMENTS : 0;
}

const kr_variant_table *kernels_load(const struct problem *problem, size_t placement,
                                     struct failure *failure) {
    static void *libraries[PLACEMENTS];
    char name[64];
    snprintf(name, sizeof name, "placed_%s", problem->name);
    const kr_variant_table *const *table = find_symbol(
        kernels_modules[placement], &libraries[placement], name, "the kernels", failure);
    return table != NULL ? *table : NULL;
}
