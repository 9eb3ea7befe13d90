// A match is the base against the head; a duel is one row of it.
#pragma once

#include "bench/contestants/contestant.h"
#include "bench/engine/request.h"
#include "bench/results/evidence.h"

enum side { SIDE_BASE, SIDE_HEAD, SIDE_COUNT };

struct pace {
    double slice_seconds; // one side runs at least this long before the other does
    double row_seconds;   // about what a row gets from each pair of processes
    bool warm_up;         // each side first runs one slice that does not count
};

struct match {
    struct contestant *sides[SIDE_COUNT];
    bool guests; // the sides are users' code, so passing the time limit is always a fault
    enum metric metric;
    struct limits limits;
    struct pace pace;
    struct verdict_rule rule;
    double (*now)(void); // in seconds
    const struct observer *observer;
    unsigned short random[3];   // for nrand48
    const struct batch *loaded; // what both sides hold
};

struct duel {
    struct change change;
    struct entry entry;
    const struct batch *batch; // NULL where the sides bring their own input
    bool one_cpu;              // it uses a single thread, so both sides can share a CPU
    double pass_ns;            // the latest estimate, for the slower side
    uint64_t answer_hash;
    struct evidence evidence;
    char detail[640]; // the row's, if it fails
};

// An inconclusive duel. The texts are borrowed.
struct duel duel_create(struct row row, struct entry entry);
// Whether more measuring could give it a verdict.
bool duel_is_open(const struct duel *duel);
size_t duels_open(const struct duel *duels, size_t count);
// Ends it without a verdict, for a reason that lies with one side.
void duel_abandon(struct duel *duel, enum row_status status, enum side side, const char *why);
void duel_free(struct duel *duel);

// Starts a fresh pair of processes. Close it whatever is returned.
bool match_open(struct match *match, struct failure *failure);
void match_close(struct match *match);

// These need an open match. A side that fails or disagrees sets the status of the duel's row.

// Compares the two sides' answers. It comes before the others.
bool duel_verify(struct match *match, struct duel *duel, struct failure *failure);
// Lets the sides take turns, and adds the result to the evidence as one pair.
bool duel_time(struct match *match, struct duel *duel, struct failure *failure);
// Counts each side's instructions, which settles the duel at once.
bool duel_count(struct match *match, struct duel *duel, struct failure *failure);
