#include "bench/problems/answers.h"

#include "bench/problems/kind.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <xxhash.h>

static bool are_numbers(const struct batch *batch) {
    return batch->problem->kind->answer_place == NULL;
}

size_t answers_size(const struct batch *batch) {
    if (are_numbers(batch)) {
        return batch->cases * sizeof(uint64_t);
    }
    struct answer_place last = batch->problem->kind->answer_place(batch, batch->cases - 1);
    return layout_align(last.offset + last.size + 1);
}

size_t answers_written_size(const struct batch *batch) {
    return are_numbers(batch) ? batch->cases * batch->problem->answer_size : answers_size(batch);
}

void answers_widen(const struct batch *batch, const void *written, void *bytes) {
    if (answers_written_size(batch) == answers_size(batch)) {
        memmove(bytes, written, answers_size(batch));
        return;
    }
    for (size_t i = 0; i < batch->cases; i++) {
        ((uint64_t *)bytes)[i] = ((const uint8_t *)written)[i];
    }
}

bool answers_create(const struct batch *batch, struct answers *answers, struct failure *failure) {
    size_t size = answers_size(batch);
    answers_free(answers);
    *answers = (struct answers){calloc(size, 1), batch->cases, size, .problem = batch->problem};
    bool made = answers->bytes != NULL;
    if (!are_numbers(batch)) {
        answers->places = calloc(batch->cases, sizeof *answers->places);
        made = made && answers->places != NULL;
        for (size_t i = 0; made && i < batch->cases; i++) {
            answers->places[i] = batch->problem->kind->answer_place(batch, i);
        }
    }
    return made || fail_out_of_memory(failure);
}

void answers_free(struct answers *answers) {
    free(answers->bytes);
    free(answers->places);
    *answers = (struct answers){0};
}

bool answers_set(struct answers *answers, size_t index, const void *bytes, size_t size,
                 struct failure *failure) {
    if (answers->places != NULL) {
        struct answer_place *place = &answers->places[index];
        if (size > place->size) {
            uint8_t *grown = realloc(answers->bytes, answers->size + size);
            if (grown == NULL) {
                return fail_out_of_memory(failure);
            }
            answers->bytes = grown;
            place->offset = answers->size;
            answers->size += size;
        }
        place->size = size;
    }
    memcpy(answers_at(answers, index), bytes, size);
    return true;
}

bool answers_copy(struct answers *to, size_t to_index, const struct answers *from,
                  size_t from_index, struct failure *failure) {
    return answers_set(to, to_index, answers_at(from, from_index),
                       answers_place(from, from_index).size, failure);
}

bool answers_match(const struct answers *expected, const struct answers *given, size_t index) {
    size_t size = answers_place(expected, index).size;
    return size == answers_place(given, index).size &&
           memcmp(answers_at(expected, index), answers_at(given, index), size) == 0;
}

size_t answers_first_difference(const struct answers *expected, const struct answers *given,
                                size_t index) {
    const uint8_t *one = answers_at(expected, index), *other = answers_at(given, index);
    size_t size = MIN(answers_place(expected, index).size, answers_place(given, index).size),
           byte = 0;
    while (byte < size && one[byte] == other[byte]) {
        byte++;
    }
    return byte;
}

uint64_t answers_digest(const uint64_t *numbers, size_t count) {
    return XXH3_64bits(numbers, count * sizeof *numbers);
}

uint64_t answers_hash(const struct answers *answers) {
    if (answers->places == NULL) {
        return answers_digest(answers_at(answers, 0), answers->count);
    }
    uint64_t chain[2] = {0};
    for (size_t i = 0; i < answers->count; i++) {
        chain[1] = XXH3_64bits(answers_at(answers, i), answers->places[i].size);
        chain[0] = answers_digest(chain, 2);
    }
    return chain[0];
}

static uint64_t number_at(const struct answers *answers, size_t index) {
    return *(const uint64_t *)answers_at(answers, index);
}

double answers_mean(const struct answers *answers) {
    double sum = 0;
    for (size_t i = 0; answers->places == NULL && i < answers->count; i++) {
        sum += (double)number_at(answers, i);
    }
    return answers->places == NULL ? sum / (double)answers->count : NAN;
}

void answers_write(const struct answers *answers, size_t index, struct buffer *text) {
    if (answers->places == NULL) {
        buffer_printf(text, "%" PRIu64, number_at(answers, index));
    } else {
        buffer_append(text, answers_at(answers, index), answers->places[index].size);
    }
}

void answers_describe(const struct answers *answers, size_t index, size_t byte,
                      struct buffer *text) {
    if (answers->places == NULL) {
        answers_write(answers, index, text);
    } else {
        answers->problem->kind->describe_answer(answers_at(answers, index),
                                                answers->places[index].size, byte, text);
    }
}
