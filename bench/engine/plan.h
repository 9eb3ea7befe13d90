// From what was asked for to what will run: the workloads, and the entries for each.
#pragma once

#include "bench/contestants/contestant.h"
#include "bench/engine/request.h"
#include "bench/worker/offer.h"

enum { MAX_SWEEP_ROWS = 100000 };

struct workload {
    const struct problem *problem;
    struct recipe recipe; // complete, unless there is an input
    const char *input;    // the file, or NULL for generated cases
};

struct plan {
    struct workload *workloads;
    size_t count, capacity;
};

// Multiplies the lists out, drops repeats, refuses a sweep past MAX_SWEEP_ROWS, and keeps the
// shard's part, which may be empty. A shard of {0} is the whole. A workload on which nothing of the
// selection would run is left out.
bool plan_workloads(const struct workload_request *request, const struct selection *selection,
                    struct shard shard, struct plan *plan, struct failure *failure);
// Whether the piece of work at `index`, from 0, falls to this shard.
bool shard_holds(struct shard shard, uint64_t index);
void plan_free(struct plan *plan);

// Whether the variant gets a row on this workload. A name that this build lacks does.
bool workload_admits(const struct workload *workload, const char *variant);

// Finds at once a file that cannot be read, or a recipe that cannot fit, so that a sweep does not
// fail halfway. plan_workloads calls it.
bool workload_check(const struct workload *workload, uint64_t memory_limit,
                    struct failure *failure);
// Reads an input that is a regular file, just to find its faults as early.
bool workload_try_file(const struct workload *workload, const struct read_options *reading,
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

// A blank row with the problem and the workload's columns set, but for input_hash.
struct row workload_row(const struct workload *workload, const struct batch *batch);
// Appends the options that select it, such as "--problem donut --n 64 --shape maze --seed 1".
void workload_write_options(const struct workload *workload, const struct read_options *reading,
                            struct buffer *out);

struct planned_entry {
    struct entry entry; // its texts are static or the offer's
    bool threaded;
    bool runs; // false: the worker cannot run this instruction set, so the row is `skipped`
};

// Starts as {0}.
struct entry_list {
    struct planned_entry *items;
    size_t count, capacity;
};

// Appends the offered variants that the selection names, on its instruction sets and threads.
// Unless --threads says otherwise, a variant that spreads cases is left off thread counts above
// `cases`. Counting instructions takes one thread.
bool plan_entries(const struct selection *selection, const struct problem *problem,
                  const struct offer *offer, size_t cases, struct entry_list *entries,
                  struct failure *failure);
// Appends the entries of a plugin's or a peer's variant, which --variant and --isa do not select.
// A plugin takes one thread unless told.
bool plan_outsider(const struct selection *selection, const struct offered_variant *variant,
                   struct entry_list *entries, struct failure *failure);
void entry_list_free(struct entry_list *entries);
