// The processes that one contest is run in. Each contest gets fresh ones.
#pragma once

#include "bench/engine/run/contest.h"
#include "bench/engine/run/lineup.h"

// Starts with the first three set.
struct field {
    const struct lineup *lineup;
    struct contest *contest;
    const char *objection; // if set, the guests are skipped for this reason
    struct contestant **outsiders;
    size_t count, capacity;
};

// Enters the racers of one kind in the contest.
bool field_enter(struct field *field, enum row_kind kind, struct failure *failure);
void field_free(struct field *field);
