// Cases whose inputs are slices of a file, each of the size that the user's sizes() gives.
#include "bench/problems/buffer/buffers.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

// Each case costs memory beside its bytes, and more would tell no more.
enum { MAX_DEFAULT_SLICES = 1 << 20 };

// NULL on failure.
static FILE *open_input(const char *path, uint64_t *size, struct failure *failure) {
    const char *name = strcmp(path, "-") == 0 ? "/dev/stdin" : path;
    struct stat facts = {0};
    // To open a pipe would wait for its writer.
    bool is_irregular = stat(name, &facts) == 0 && !S_ISREG(facts.st_mode);
    FILE *file = is_irregular ? NULL : fopen(name, "re");
    if (file == NULL) {
        fail_with(failure, OUTCOME_BAD_INPUT, "--input: cannot read %s: %s", path,
                  is_irregular ? "slices need a regular file; save the data in one"
                               : strerror(errno));
    }
    *size = (uint64_t)facts.st_size;
    return file;
}

static bool check_fits(const struct recipe *recipe, uint64_t bytes, uint64_t size,
                       struct failure *failure) {
    if (bytes == 0) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "--input: sizes() gives n = %s no input",
                         units_count(recipe->n).text);
    }
    uint64_t cases = clamp(recipe->batch, 1, UINT64_MAX);
    return bytes <= size / cases ||
           fail_with(failure, OUTCOME_BAD_INPUT,
                     "--input: %s is too short: it has %s bytes, and sizes() asks for %s × %s at "
                     "n = %s; give a longer file%s%s",
                     recipe->input, units_count(size).text, units_count(cases).text,
                     units_count(bytes).text, units_count(recipe->n).text,
                     cases > 1 ? ", or lower --batch" : "",
                     recipe->n > 1 ? ", or lower --n, or leave it out for the largest" : "");
}

// Doubles n until its input passes `room`, and then halves the gap. Leaves 1 if none fits.
static bool find_largest_n(const struct problem *problem, struct recipe *recipe, uint64_t room,
                           struct failure *failure) {
    struct case_view trial = {.recipe = *recipe};
    recipe->n = 1;
    for (uint64_t too_large = 0; too_large != recipe->n + 1;) {
        kr_sizes sizes;
        trial.recipe.n = too_large == 0 ? 2 * recipe->n : (recipe->n + too_large) / 2;
        if (trial.recipe.n > problem->accepted.max_side) {
            return fail_with(failure, OUTCOME_BAD_INPUT,
                             "--input: the input of sizes() does not grow with n; give --n");
        }
        if (!buffers_measure(problem, &trial, &sizes, failure)) {
            return false;
        }
        *(sizes.input <= room ? &recipe->n : &too_large) = trial.recipe.n;
    }
    return true;
}

bool slices_complete(const struct problem *problem, struct recipe *recipe,
                     struct failure *failure) {
    uint64_t size;
    kr_sizes sizes;
    FILE *file = open_input(recipe->input, &size, failure);
    if (file == NULL) {
        return false;
    }
    fclose(file);
    recipe->batch += recipe->n == 0 && recipe->batch == 0;
    bool ok = (recipe->n != 0 || find_largest_n(problem, recipe, size / recipe->batch, failure)) &&
              buffers_measure(problem, &(struct case_view){.recipe = *recipe}, &sizes, failure) &&
              check_fits(recipe, sizes.input, size, failure);
    if (ok && recipe->batch == 0) {
        recipe->batch = clamp(size / sizes.input, 1, MAX_DEFAULT_SLICES);
    }
    return ok;
}

bool slices_read(struct batch_builder *builder, const struct case_view *cases,
                 const struct layout_buffers *directory, struct failure *failure) {
    uint64_t size, offset = 0;
    FILE *file = open_input(cases->recipe.input, &size, failure);
    if (file == NULL) {
        return false;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < builder->header.cases; i++) {
        const struct recipe one = {.n = cases[i].recipe.n, .input = cases->recipe.input};
        uint64_t bytes = directory[i].input_size;
        ok = check_fits(&one, bytes, size, failure);
        if (ok && cases[i].index == 0) {
            offset = (cases[i].recipe.seed - 1) % (size / bytes) * bytes;
        }
        offset = offset + bytes <= size ? offset : 0; // where sizes differ from case to case
        ok = ok && ((fseeko(file, (off_t)offset, SEEK_SET) == 0 &&
                     fread(builder->bytes + directory[i].input_offset, bytes, 1, file) == 1) ||
                    fail_with(failure, OUTCOME_CANNOT, "--input: cannot read %s: %s", one.input,
                              feof(file) ? "it has shrunk" : strerror(errno)));
        offset += bytes;
    }
    fclose(file);
    return ok;
}
