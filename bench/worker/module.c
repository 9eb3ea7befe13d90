#include "bench/worker/internal.h"

#include "bench/base/embed.h"
#include "bench/base/placement.h"
#include "bench/base/text.h"
#include "bench/os/files.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef void any_function(void);

// Loading libstdc++ and Google Benchmark takes as long as all the rest of a short `bench solve`.
DEFINE_EMBEDDED(timer_module, EMBED(TIMER_MODULE));
extern const struct embedded timer_module;
// Only bench itself has these, and no other program that is linked with its code.
extern const struct embedded kernels_modules[PLACEMENTS] __attribute__((weak));

// ISO C has no cast from an object pointer to a function pointer.
static any_function *as_function(void *symbol) {
    any_function *function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

// Loads a module that lies inside the executable into `*library`, unless it is there already.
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
        struct path path = path_format("/proc/self/fd/%d", descriptor);
        *library = written ? dlopen(path.text, RTLD_NOW | RTLD_LOCAL) : NULL;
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
    return (timer_function *)as_function(
        find_symbol(timer_module, &library, "timer_module_measure", "Google Benchmark", failure));
}

static any_function *plugin_function(const struct module *module, const struct problem *problem) {
    return as_function(dlsym(module->library, problem->plugin_symbol));
}

static bool solves_user_problems(const struct module *module) {
    return dlsym(module->library, "kr_user_solve") != NULL;
}

static bool load_plugin(struct module *module, const char *path, struct failure *failure) {
    struct phrase symbols = {0};
    bool found = solves_user_problems(module);
    for (size_t i = 0; i < problem_count; i++) {
        found |= plugin_function(module, problems[i]) != NULL;
        phrase_add(&symbols, "%s, ", problems[i]->plugin_symbol);
    }
    if (!found && dlsym(module->library, "kr_user_problem") != NULL) {
        return user_code_load(&module->problem, path, failure);
    }
    return found ||
           fail_with(failure, OUTCOME_BAD_INPUT,
                     "it defines none of %skr_user_solve (in C++, include <kernelrace.h> to give "
                     "them C names)",
                     symbols.text);
}

bool module_load(struct module *module, const char *kind, const char *path,
                 struct failure *failure) {
    module->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (module->library == NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s", dlerror());
    }
    if (strcmp(kind, "problem") == 0) {
        return user_code_load(&module->problem, path, failure);
    }
    if (strcmp(kind, "peer") != 0) {
        return load_plugin(module, path, failure);
    }
    module->peer = dlsym(module->library, PEER_SYMBOL);
    return module->peer != NULL ||
           fail_with(failure, OUTCOME_BAD_INPUT, "it does not define " PEER_SYMBOL);
}

void module_catalog(const struct module *module, struct catalog *catalog) {
    const kr_problem *definition = module->problem.definition;
    if (module->library == NULL) {
        catalog_of_this_build(catalog);
        catalog->placements = kernels_modules != NULL ? PLACEMENTS : 0;
    } else if (definition != NULL) {
        catalog->description = json_incref(module->problem.user.description);
        for (const kr_solver *at = definition->variants; at->name != NULL; at++) {
            catalog_add(catalog, definition->name, at->name, false);
        }
    } else if (module->peer != NULL) {
        catalog_add(catalog, module->peer->problem, module->peer->name, true);
    } else {
        for (size_t i = 0; i < problem_count; i++) {
            if (plugin_function(module, problems[i]) != NULL) {
                catalog_add(catalog, problems[i]->name, PLUGIN_VARIANT, false);
            }
        }
        if (solves_user_problems(module)) {
            catalog_add(catalog, ANY_USER_PROBLEM, PLUGIN_VARIANT, false);
        }
    }
}

// Only a sample runs in a placement.
static const kr_variant *find_variant(struct job *job, const json_t *request,
                                      struct failure *failure) {
    const struct problem *problem = job->batch->problem;
    static void *libraries[PLACEMENTS];
    const char *name = json_text_of(request, "variant");
    double placement = message_number(request, "placement", -1);
    if (strcmp(json_text_of(request, "request"), "sample") != 0 || kernels_modules == NULL ||
        !problem_is_built_in(problem) || !(placement >= 0 && placement < (double)PLACEMENTS)) {
        return problem_variant(problem, name);
    }
    const kr_variant_table *const *table =
        find_symbol(kernels_modules[(int)placement], &libraries[(int)placement],
                    path_format("placed_%s", problem->name).text, "the kernels", failure);
    if (table == NULL) {
        return NULL;
    }
    kr_context (*const *context)(int) = dlsym(libraries[(int)placement], "placed_context");
    job->context = (*context)(1);
    return kr_variant_find(*table, name);
}

static bool choose_built_in(const json_t *request, struct job *job, struct failure *failure) {
    const kr_variant *variant = find_variant(job, request, failure);
    kr_isa isa;
    if (variant == NULL || !kr_isa_from_name(json_text_of(request, "isa"), &isa)) {
        return false;
    }
    job->style = variant->threaded ? JOB_THREADED : JOB_SPREAD;
    job->solver.kernel = kr_variant_kernel(variant, isa);
    return job->solver.kernel != NULL;
}

bool module_choose(const struct module *module, const json_t *request, struct job *job,
                   struct failure *failure) {
    const char *variant = json_text_of(request, "variant");
    const struct problem *problem = job->batch->problem;
    if (strcmp(variant, READ_FLOOR_VARIANT) == 0) {
        job->style = JOB_READ_FLOOR;
        return true;
    }
    if (module->library == NULL) {
        return choose_built_in(request, job, failure);
    }
    if (module->peer != NULL) {
        job->style = JOB_PEER;
        job->module = module;
        return strcmp(module->peer->problem, problem->name) == 0;
    }
    job->style = JOB_SPREAD;
    if (module->problem.definition != NULL) {
        const kr_solver *solver = module->problem.definition->variants;
        while (solver->name != NULL && strcmp(solver->name, variant) != 0) {
            solver++;
        }
        job->solver.user_function = solver->name != NULL ? (any_function *)solver->solve : NULL;
    } else {
        job->solver.user_function = plugin_function(module, problem);
    }
    return job->solver.user_function != NULL;
}

kr_status module_prepare(struct module *module, const struct batch *batch, int threads) {
    if (module->peer_threads == threads) {
        return KR_OK;
    }
    module_forget_batch(module);
    module->grids = calloc(batch->cases, sizeof *module->grids);
    if (module->grids == NULL) {
        return KR_NO_MEMORY;
    }
    for (size_t i = 0; i < batch->cases; i++) {
        struct case_view view = batch_case(batch, i);
        module->grids[i] = (kr_grid){view.cells, view.rows, view.cols, view.cols};
    }
    kr_status status =
        module->peer->prepare(module->grids, batch->cases, threads, &module->peer_state);
    module->peer_threads = status == KR_OK ? threads : 0;
    return status;
}

void module_forget_batch(struct module *module) {
    if (module->peer_threads != 0) {
        module->peer->release(module->peer_state);
    }
    free(module->grids);
    module->grids = NULL;
    module->peer_threads = 0;
}
