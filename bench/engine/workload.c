#include "bench/engine/workload.h"

#include "bench/base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool workload_admits(const struct workload *workload, const struct catalog_item *variant) {
    return !workload->recipe.closed_forms_only || variant->closed_form;
}

// Four copies: the expected answers, a contestant's, the file that carries them, and the worker's.
uint64_t answers_memory(uint64_t cases) {
    return cases * 4 * sizeof(uint64_t);
}

static bool fits(uint64_t cases, double input_size, uint64_t memory_limit,
                 struct failure *failure) {
    double needed = input_size + (double)answers_memory(cases);
    return needed < (double)memory_limit ||
           fail_with(failure, OUTCOME_CANNOT,
                     "a batch of %s with its answers needs at least %s, and --memory-limit is %s; "
                     "lower --n or --batch",
                     units_count(cases).text, units_bytes(needed).text,
                     units_bytes((double)memory_limit).text);
}

bool workload_check(const struct workload *workload, const struct read_options *reading,
                    uint64_t memory_limit, struct failure *failure) {
    const struct recipe *recipe = &workload->recipe;
    const char *input = workload->input;
    if (input == NULL) {
        return memory_limit == 0 ||
               fits(recipe->batch, recipe_input_bytes(workload->problem, recipe), memory_limit,
                    failure);
    }
    if (strcmp(input, "-") == 0) {
        return true;
    }
    struct stat file;
    if (access(input, R_OK) != 0 || stat(input, &file) != 0) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "--input: cannot read %s: %s", input,
                         strerror(errno));
    }
    AUTO(batch) batch = {0};
    return reading == NULL || !S_ISREG(file.st_mode) ||
           workload_load(workload, reading, memory_limit, NULL, &batch, failure);
}

bool workload_load(const struct workload *workload, const struct read_options *reading,
                   uint64_t memory_limit, const struct observer *observer, struct batch *batch,
                   struct failure *failure) {
    bool made = workload->input != NULL ? batch_read(workload->problem, workload->input, reading,
                                                     memory_limit, batch, observer, failure)
                                        : batch_generate(workload->problem, &workload->recipe,
                                                         memory_limit, batch, failure);
    if (made && !fits(batch->cases, (double)batch->size, memory_limit, failure)) {
        batch_free(batch);
        return false;
    }
    return made;
}

struct hash_text hash_as_text(uint64_t hash) {
    struct hash_text text;
    snprintf(text.text, sizeof text.text, "%016" PRIx64, hash);
    return text;
}

// A file's cases have an n and an m if they all tell the same.
static void set_sides(struct row *row, const struct batch *batch) {
    struct case_size first = case_size(batch, 0);
    bool same = first.n != 0;
    for (size_t i = 1; same && i < batch->cases; i++) {
        struct case_size size = case_size(batch, i);
        same = size.n == first.n && size.m == first.m;
    }
    if (same) {
        row->n = (int64_t)first.n;
        row->m = (int64_t)first.m;
    }
}

struct row workload_row(const struct workload *workload, const struct batch *batch) {
    const struct recipe *recipe = &workload->recipe;
    struct row row = row_blank();
    row.problem = workload->problem->name;
    row.item_name = workload->problem->item_name;
    row.batch = batch != NULL             ? (int64_t)batch->cases
                : workload->input == NULL ? (int64_t)recipe->batch
                                          : UNKNOWN_COUNT;
    if (workload->input != NULL) {
        row.input = workload->input;
        if (batch != NULL) {
            set_sides(&row, batch);
        }
        return row;
    }
    row.input = recipe->input != NULL ? recipe->input : "";
    row.shape = recipe->shape;
    row.n = (int64_t)recipe->n;
    row.m = recipe->m != 0 ? (int64_t)recipe->m : UNKNOWN_COUNT;
    row.density = recipe->density;
    row.seed = recipe->input != NULL ? UNKNOWN_COUNT : (int64_t)recipe->seed;
    return row;
}

void recipe_write_options(const struct recipe *recipe, struct buffer *out) {
    escape_option(out, "--input", recipe->input);
    buffer_printf(out, " --n %" PRIu64, recipe->n);
    if (recipe->m != 0 && recipe->m != recipe->n) {
        buffer_printf(out, " --m %" PRIu64, recipe->m);
    }
    escape_option(out, "--shape", recipe->shape);
    if (!isnan(recipe->density)) {
        char text[32]; // 15 digits give back what a user typed, and 17 any double
        snprintf(text, sizeof text, "%.15g", recipe->density);
        buffer_printf(out, " --density %.*g", strtod(text, NULL) == recipe->density ? 15 : 17,
                      recipe->density);
    }
}

void workload_write_options(const struct workload *workload, const struct read_options *reading,
                            struct buffer *out) {
    const struct recipe *recipe = &workload->recipe;
    AUTO(buffer) problem = {0};
    problem_append_options(workload->problem, true, &problem);
    buffer_puts(out, buffer_text(&problem) + (problem.length > 0));
    if (workload->input != NULL) {
        escape_option(out, "--input", workload->input);
        if (reading->header != HEADER_DETECT) {
            buffer_puts(out, reading->header == HEADER_PRESENT ? " --header" : " --no-header");
        }
        static const char *const columns[] = {[COLUMNS_DETECT] = "",
                                              [COLUMNS_LABELLED] = " --row-labels",
                                              [COLUMNS_PLAIN] = " --no-row-labels",
                                              [COLUMNS_XYZ] = " --xyz"};
        buffer_puts(out, columns[reading->columns]);
        if (reading->land != 0 && workload->problem->has_land) {
            buffer_printf(out, " --land %d", reading->land);
        }
        return;
    }
    struct recipe shown = *recipe;
    shown.shape = workload->problem->has_kernels ? recipe->shape : NULL;
    recipe_write_options(&shown, out);
    buffer_printf(out, " --batch %" PRIu64 " --seed %" PRIu64, recipe->batch, recipe->seed);
}
