// The steps of `bench check`.
#pragma once

#include "bench/engine/check/check.h"
#include "bench/os/files.h"

// Frees `to` first, and leaves `from` empty.
void counterexample_move(struct counterexample *from, struct counterexample *to);
void counterexample_free(struct counterexample *counterexample);
void passed_add(struct passed *total, const struct passed *part);

// The processes with which one thread checks a target.
struct examiner {
    const struct check_target *target;
    struct contestant *contestant, *build;
    uint64_t memory_bytes; // the contestant's limit, if that is lower than its rows'
};

struct examiner examiner_create(const struct check_target *target, uint64_t memory_bytes);
void examiner_free(struct examiner *examiner);
// For the expected answers of a batch, which it borrows.
struct verifier examiner_verifier(const struct examiner *examiner, const struct batch *batch);

// Runs the verifier's batch in a fresh process, so that the same batch will fail again. Stops at
// the first failure and puts it in `found`, which is empty. With none, it adds the cases to
// `passed`.
bool examine(const struct examiner *examiner, struct verifier *verifier,
             struct counterexample *found, struct passed *passed, struct failure *failure);
// The same, with a verifier of its own.
bool examine_batch(const struct examiner *examiner, const struct batch *batch,
                   struct counterexample *found, struct passed *passed, struct failure *failure);

// The hunt ends at whichever comes first. Time never cuts the opening cases short.
struct hunt_budget {
    double seconds; // INFINITY for no limit
    uint64_t count; // over all shards; 0 for no limit
    struct shard shard;
    uint64_t least; // cases that are run however long they take
};

// Decides which cases a hunt runs next. It reads no clock, and is for one thread at a time.
struct hunt_schedule {
    struct hunt_budget budget;
    uint64_t next[HUNT_STREAMS], end[HUNT_STREAMS], handed_out;
    size_t most_at_once[HUNT_STREAMS];
    double spent[HUNT_STREAMS]; // seconds, or with a count, cases
};

// `one_at_a_time` suits a contestant that starts a process for each case anyway.
struct hunt_schedule schedule_create(const struct hunt *hunt, struct hunt_budget budget,
                                     bool one_at_a_time);
// False when nothing more is to run, `elapsed` seconds into the hunt.
bool schedule_next(struct hunt_schedule *schedule, double elapsed, struct hunt_range *range);
void schedule_charge(struct hunt_schedule *schedule, enum hunt_stream stream, double seconds);

// Hunts on every CPU. Always free what was found, which is valid even after a stop signal.
bool hunt_run(const struct check_target *target, struct hunt_budget budget,
              struct hunt_result *result, struct failure *failure);

// Reduces the counterexample: first to as few cases as fail together, and then the case itself.
// Starts no run after `seconds`, which count from when it has failed again. Whatever is returned,
// the counterexample still fails.
bool reduce(const struct check_target *target, double seconds, struct check_failure *reduced,
            struct failure *failure);

// Lists the NAME.in of the request's problem and shard. A file that only looks like a case is
// OUTCOME_BAD_INPUT, and any other gets a note.
bool case_folder_list(const struct request *request, const char *folder, struct file_list *cases,
                      struct failure *failure);

// Checks against the true answers, whatever the answer files say. `path` ends in ".in".
bool stored_case_check(const struct examiner *examiner, const char *path,
                       const struct read_options *reading, struct stored_result *result,
                       struct failure *failure);

// Saves it in `folder` under a name made from its contents, and never in place of another file.
// Returns the path of its NAME.in, or "".
struct path stored_case_save(const struct counterexample *counterexample, const char *folder,
                             struct failure *failure);
