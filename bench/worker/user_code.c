#include "bench/worker/internal.h"

#include "bench/problems/buffer/buffers.h"

#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

bool user_code_load(struct user_code *code, const char *path, struct failure *failure) {
    // Lazily, since a gate's base loads the head's problem too, with a library that may lack more.
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (library == NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s", dlerror());
    }
    const kr_problem *definition = dlsym(library, "kr_user_problem");
    if (definition == NULL) {
        return fail_with(
            failure, OUTCOME_BAD_INPUT,
            "it does not define kr_user_problem; copy docs/examples/prefix_sum.c of the manual");
    }
    json_auto_t *description = user_problem_describe(definition, failure);
    if (description == NULL) {
        return false;
    }
    user_problem_free(&code->user);
    user_problem_init(&code->user, description);
    code->definition = definition;
    return true;
}

static kr_recipe recipe_of(const struct user_code *code, const struct layout_buffers *entry) {
    return (kr_recipe){
        entry->n, entry->m != 0 ? entry->m : entry->n, isnan(entry->density) ? 0.5 : entry->density,
        code->user.shape_list[entry->shape].name, kr_random(entry->seed, entry->index)};
}

// Returns NULL, or the reply that says what went wrong.
static json_t *fill_case(const struct user_code *code, enum fill_step step, uint8_t *bytes,
                         struct layout_buffers *entry, struct guard_pages *pages) {
    kr_recipe recipe = recipe_of(code, entry);
    const char *misdeed = NULL;
    kr_status status = KR_OK;
    bool ran = true;
    if (step == FILL_SIZES) {
        kr_sizes sizes = code->definition->sizes(&recipe);
        entry->input_size = sizes.input;
        entry->output_size = sizes.output;
        entry->items = sizes.items;
    } else if (step == FILL_INPUTS && code->definition->generate == NULL) {
        misdeed = "kr_user_problem lacks its .generate; add one, or give --input FILE";
    } else if (step == FILL_INPUTS) {
        ran = guarded_generate(pages, code->definition, &recipe, bytes + entry->input_offset,
                               entry->input_size, &misdeed);
    } else {
        kr_case expected =
            buffers_case(bytes, entry, bytes + ((struct layout_header *)bytes)->offsets[2]);
        ran = guarded_solve(pages, code->definition->variants[0].solve, &expected, NULL, &status,
                            &misdeed);
    }
    return !ran              ? reply_with("error", "there is too little memory for a case")
           : misdeed != NULL ? reply_with("crashed", "%s", misdeed)
           : status != KR_OK ? reply_with("crashed", "returned %d, not KR_OK", (int)status)
                             : NULL;
}

json_t *user_code_fill(const struct user_code *code, enum fill_step step, int descriptor) {
    struct stat file = {0};
    fstat(descriptor, &file);
    uint8_t *bytes =
        mmap(NULL, (size_t)file.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (bytes == MAP_FAILED) {
        return reply_with("error", "cannot map the workload: %s", strerror(errno));
    }
    const struct layout_header *header = (const struct layout_header *)bytes;
    struct layout_buffers *directory = (struct layout_buffers *)(bytes + header->offsets[0]);
    struct guard_pages pages = {0};
    json_t *fault = NULL;
    for (size_t i = 0; fault == NULL && i < header->cases; i++) {
        *(volatile uint64_t *)(bytes + LAYOUT_PROGRESS_OFFSET) = i;
        fault = fill_case(code, step, bytes, &directory[i], &pages);
        watchdog_feed();
    }
    guard_pages_free(&pages);
    munmap(bytes, (size_t)file.st_size);
    return fault != NULL ? fault : json_pack("{ss}", "status", "ok");
}

// Finds by halving how many of the output's first words are acceptable in front of the rest of the
// expected ones. That is where an element first errs, if `matches` goes by elements.
static void hide_tolerated_start(const kr_problem *problem, const kr_case *expected,
                                 uint8_t *output) {
    enum { WORD = 4 };
    size_t size = expected->output_size, good = 0, bad = (size + WORD - 1) / WORD;
    uint8_t *mixed = xcheck(aligned_alloc(LAYOUT_ALIGNMENT, layout_align(size)));
    while (bad - good > 1) {
        size_t words = good + (bad - good) / 2;
        memcpy(mixed, expected->output, size);
        memcpy(mixed, output, words * WORD);
        bool accepted =
            memcmp(mixed, expected->output, size) == 0 || problem->matches(expected, mixed);
        *(accepted ? &good : &bad) = words;
    }
    memcpy(output, expected->output, good * WORD);
    free(mixed);
}

void user_code_apply_tolerance(const struct user_code *code, const struct batch *batch,
                               void *outputs, double seconds) {
    const kr_problem *problem = code->definition;
    if (problem->matches == NULL) {
        return;
    }
    guard_explain_faults(MATCHES_FAULT "\n", seconds);
    bool all_match = true;
    for (size_t i = 0; i < batch->cases; i++) {
        const struct layout_buffers *entry = buffers_at(batch, i);
        const kr_case expected =
            buffers_case(batch->bytes, entry, (void *)layout_section(batch, 2));
        uint8_t *output = (uint8_t *)outputs + entry->output_offset;
        if (memcmp(output, expected.output, entry->output_size) == 0) {
            continue;
        }
        if (problem->matches(&expected, output)) {
            memcpy(output, expected.output, entry->output_size);
        } else if (all_match) {
            all_match = false;
            hide_tolerated_start(problem, &expected, output);
        }
    }
    guard_explain_faults(NULL, 0);
}
