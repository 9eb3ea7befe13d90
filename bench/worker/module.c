#include "bench/worker/internal.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

typedef void any_function(void);

static any_function *plugin_function(const struct module *module, const struct problem *problem) {
    // ISO C has no cast from an object pointer to a function pointer.
    union {
        void *object;
        any_function *function;
    } symbol = {.object = dlsym(module->library, problem->plugin_symbol)};
    return symbol.function;
}

static bool solves_user_problems(const struct module *module) {
    return dlsym(module->library, "kr_user_solve") != NULL;
}

static bool load_plugin(struct module *module, const char *path, struct failure *failure) {
    struct buffer symbols = {0};
    bool found = solves_user_problems(module);
    for (size_t i = 0; i < problem_count; i++) {
        found |= plugin_function(module, problems[i]) != NULL;
        buffer_printf(&symbols, "%s%s", i == 0 ? "" : ", ", problems[i]->plugin_symbol);
    }
    if (!found && dlsym(module->library, "kr_user_problem") != NULL) {
        found = user_code_load(&module->problem, path, failure);
    } else if (!found) {
        fail_with(failure, OUTCOME_BAD_INPUT,
                  "it defines none of %s, kr_user_solve (in C++, include <kernelrace.h> to give "
                  "them C names)",
                  buffer_text(&symbols));
    }
    buffer_free(&symbols);
    return found;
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
        catalog->placements = kernels_placements();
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

static bool choose_built_in(const struct module *module, const char *name, const char *isa_name,
                            struct job *job) {
    const kr_variant *variant = module->placed != NULL ? kr_variant_find(module->placed, name)
                                                       : problem_variant(job->batch->problem, name);
    kr_isa isa;
    if (variant == NULL || !kr_isa_from_name(isa_name, &isa)) {
        return false;
    }
    job->style = variant->threaded ? JOB_THREADED : JOB_SPREAD;
    job->solver.kernel = kr_variant_kernel(variant, isa);
    return job->solver.kernel != NULL;
}

bool module_choose(const struct module *module, const char *variant, const char *isa,
                   struct job *job) {
    const struct problem *problem = job->batch->problem;
    if (strcmp(variant, READ_FLOOR_VARIANT) == 0) {
        job->style = JOB_READ_FLOOR;
        return true;
    }
    if (module->library == NULL) {
        return choose_built_in(module, variant, isa, job);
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
