// One workload: its cases, its columns, and the options that name it.
#pragma once

#include "bench/base/observer.h"
#include "bench/problems/problem.h"
#include "bench/results/report.h"
#include "bench/worker/catalog.h"

struct workload {
    const struct problem *problem;
    struct recipe recipe; // complete, unless there is an input
    const char *input;    // a file of cases as text, or NULL for those of the recipe
};

// Whether the variant gets a row: a search gets none on the large default workload of stones.
bool workload_admits(const struct workload *workload, const struct catalog_item *variant);

// Finds at once a file that cannot be read, or a recipe that cannot fit, so that a sweep does not
// fail halfway. Unless `reading` is NULL, a regular file is also read, to find its faults as early.
bool workload_check(const struct workload *workload, const struct read_options *reading,
                    uint64_t memory_limit, struct failure *failure);
// Generates or reads the cases. The reader's remarks go to the observer.
bool workload_load(const struct workload *workload, const struct read_options *reading,
                   uint64_t memory_limit, const struct observer *observer, struct batch *batch,
                   struct failure *failure);
// What bench holds for a batch beside its cases: the answers, in several copies.
uint64_t answers_memory(uint64_t cases);

struct hash_text {
    char text[17];
};
struct hash_text hash_as_text(uint64_t hash);

// A blank row with the problem and the workload's columns set, but for input_hash. `batch` is NULL
// if the cases have not been loaded.
struct row workload_row(const struct workload *workload, const struct batch *batch);
// Appends the options that select it, such as "--problem donut --n 64 --shape maze --seed 1".
void workload_write_options(const struct workload *workload, const struct read_options *reading,
                            struct buffer *out);
// Appends the options for one case of a recipe, without its seed.
void recipe_write_options(const struct recipe *recipe, struct buffer *out);
