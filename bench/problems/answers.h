// What a contestant gave for a batch: a buffer of bytes for each case. For the built-in problems
// that is one 64-bit number.
#pragma once

#include "bench/problems/problem.h"

// Starts as {0}.
struct answers {
    uint8_t *bytes;
    size_t count, size; // `size` bytes for each of `count` cases
};

// Makes room for the batch's answers, in place of any that it held.
bool answers_create(const struct batch *batch, struct answers *answers, struct failure *failure);
void answers_free(struct answers *answers);

static inline void *answers_at(const struct answers *answers, size_t index) {
    return answers->bytes + index * answers->size;
}

void answers_copy(struct answers *to, size_t to_index, const struct answers *from,
                  size_t from_index);

// The one comparison of answers.
bool answers_match(const struct answers *expected, const struct answers *given, size_t index);
// The report's answer_hash.
uint64_t answers_hash(const struct answers *answers);
double answers_mean(const struct answers *answers);
// Appends one answer as a program would print it, without a line end.
void answers_write(const struct answers *answers, size_t index, struct buffer *text);
