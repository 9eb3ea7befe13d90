#include "bench/problems/answers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool answers_create(const struct batch *batch, struct answers *answers, struct failure *failure) {
    answers_free(answers);
    *answers =
        (struct answers){calloc(batch->cases, sizeof(uint64_t)), batch->cases, sizeof(uint64_t)};
    return answers->bytes != NULL || fail_out_of_memory(failure);
}

void answers_free(struct answers *answers) {
    free(answers->bytes);
    *answers = (struct answers){0};
}

void answers_copy(struct answers *to, size_t to_index, const struct answers *from,
                  size_t from_index) {
    memcpy(answers_at(to, to_index), answers_at(from, from_index), from->size);
}

bool answers_match(const struct answers *expected, const struct answers *given, size_t index) {
    return memcmp(answers_at(expected, index), answers_at(given, index), expected->size) == 0;
}

uint64_t answers_hash(const struct answers *answers) {
    return answers_digest(answers_at(answers, 0), answers->count);
}

static uint64_t number_at(const struct answers *answers, size_t index) {
    return *(const uint64_t *)answers_at(answers, index);
}

double answers_mean(const struct answers *answers) {
    double sum = 0;
    for (size_t i = 0; i < answers->count; i++) {
        sum += (double)number_at(answers, i);
    }
    return sum / (double)answers->count;
}

void answers_write(const struct answers *answers, size_t index, struct buffer *text) {
    buffer_printf(text, "%" PRIu64, number_at(answers, index));
}
