// Decides which cases a hunt runs next. It reads no clock, and is for one thread at a time.
#pragma once

#include "bench/engine/request.h"
#include "bench/problems/hunt.h"

// The hunt ends at whichever comes first. Time never cuts the opening cases short.
struct hunt_budget {
    double seconds; // INFINITY for no limit
    uint64_t count; // over all shards; 0 for no limit
    struct shard shard;
    uint64_t least; // cases that are run however long they take
};

struct schedule {
    struct hunt_budget budget;
    uint64_t next[HUNT_STREAMS], end[HUNT_STREAMS], handed_out;
    size_t most_at_once[HUNT_STREAMS];
    double spent[HUNT_STREAMS]; // seconds, or with a count, cases
};

// `one_at_a_time` suits a contestant that starts a process for each case anyway.
struct schedule schedule_create(const struct hunt *hunt, struct hunt_budget budget,
                                bool one_at_a_time);
// False when nothing more is to run, `elapsed` seconds into the hunt.
bool schedule_next(struct schedule *schedule, double elapsed, struct hunt_range *range);
void schedule_charge(struct schedule *schedule, enum hunt_stream stream, double seconds);
double schedule_share_done(const struct schedule *schedule, double elapsed);
