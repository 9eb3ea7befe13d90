// What a contestant gave for a batch: a buffer of bytes for each case. For the built-in problems
// that is one 64-bit number.
#pragma once

#include "bench/problems/problem.h"

struct answer_place {
    size_t offset, size;
};

// Starts as {0}.
struct answers {
    uint8_t *bytes;
    size_t count, size;          // of the cases, and of all the bytes
    struct answer_place *places; // for each case; NULL if the answers are numbers, side by side
    const struct problem *problem;
};

// The bytes that a batch's answers start with, gaps included: a multiple of 8.
size_t answers_size(const struct batch *batch);
// The bytes of the array that batch_solve fills.
size_t answers_written_size(const struct batch *batch);
// Converts that array to the bytes of a struct answers.
void answers_widen(const struct batch *batch, const void *written, void *bytes);

// Makes room for the batch's answers, in place of any that it held.
bool answers_create(const struct batch *batch, struct answers *answers, struct failure *failure);
void answers_free(struct answers *answers);

static inline bool answers_are_numbers(const struct answers *answers) {
    return answers->places == NULL;
}

static inline struct answer_place answers_place(const struct answers *answers, size_t index) {
    return answers->places != NULL
               ? answers->places[index]
               : (struct answer_place){index * sizeof(uint64_t), sizeof(uint64_t)};
}

static inline void *answers_at(const struct answers *answers, size_t index) {
    return answers->bytes + answers_place(answers, index).offset;
}

// An answer that is no number may change its size, which can move all the bytes.
bool answers_set(struct answers *answers, size_t index, const void *bytes, size_t size,
                 struct failure *failure);
bool answers_copy(struct answers *to, size_t to_index, const struct answers *from,
                  size_t from_index, struct failure *failure);

// The one comparison of answers.
bool answers_match(const struct answers *expected, const struct answers *given, size_t index);
// The byte at which two answers that do not match first differ.
size_t answers_first_difference(const struct answers *expected, const struct answers *given,
                                size_t index);
// The report's answer_hash, and that of some numbers.
uint64_t answers_hash(const struct answers *answers);
uint64_t answers_digest(const uint64_t *numbers, size_t count);
// NAN unless they are numbers.
double answers_mean(const struct answers *answers);
// Appends one answer as a program would print it.
void answers_write_line(const struct answers *answers, size_t index, struct buffer *text);
// A few words for one answer: the number, or what a longer one holds at `byte`.
struct phrase answers_describe(const struct answers *answers, size_t index, size_t byte);

// Records what a program printed as its answer to a case, and appends to `complaint` if that is
// plainly wrong. A number is left for answers_match to judge. A text that is right is recorded as
// the expected one, so that all right answers are equal. A checker that fails is OUTCOME_BAD_INPUT.
bool answers_read_output(const struct batch *batch, size_t index, const struct buffer *output,
                         struct answers *answers, struct buffer *complaint,
                         struct failure *failure);
// Appends to `complaint` if a file of answers is wrong, and sets the index of the first such case.
// It may change `file`.
bool answers_audit(const struct batch *batch, const struct answers *truth, struct buffer *file,
                   size_t *index, struct buffer *complaint, struct failure *failure);
