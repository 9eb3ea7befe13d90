#include "bench/problems/kind.h"
#include "bench/problems/text/task.h"
#include "gen/text/decode.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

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

static bool fail_to_hold(size_t size, struct failure *failure) {
    return fail_with(failure, OUTCOME_CANNOT, "out of memory for %s of answers",
                     units_bytes((double)size).text);
}

bool answers_create(const struct batch *batch, struct answers *answers, struct failure *failure) {
    size_t size = answers_size(batch);
    answers_free(answers);
    *answers = (struct answers){calloc(size, 1), batch->cases, size, .problem = batch->problem};
    if (!are_numbers(batch)) {
        answers->places = xcalloc(batch->cases, sizeof *answers->places);
        for (size_t i = 0; i < batch->cases; i++) {
            answers->places[i] = batch->problem->kind->answer_place(batch, i);
        }
    }
    return answers->bytes != NULL || fail_to_hold(size, failure);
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
                return fail_to_hold(answers->size + size, failure);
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

void answers_write_line(const struct answers *answers, size_t index, struct buffer *text) {
    if (answers->places == NULL) {
        buffer_printf(text, "%" PRIu64 "\n", number_at(answers, index));
    } else {
        buffer_append(text, answers_at(answers, index), answers->places[index].size);
    }
}

struct phrase answers_describe(const struct answers *answers, size_t index, size_t byte) {
    return answers->places == NULL
               ? phrase_of("%" PRIu64, number_at(answers, index))
               : answers->problem->kind->describe_answer(answers_at(answers, index),
                                                         answers->places[index].size, byte);
}

bool answers_read_output(const struct batch *batch, size_t index, const struct buffer *output,
                         struct answers *answers, struct buffer *complaint,
                         struct failure *failure) {
    if (!are_numbers(batch)) {
        return batch->problem->kind->judge(batch, index, output, answers, complaint, failure);
    }
    struct tokens all = tokens_of(output), rest = all;
    if (tokens_at_end(&all)) {
        buffer_puts(complaint, "printed nothing");
    } else if (!tokens_next_answer(&rest, answers_at(answers, index)) || !tokens_at_end(&rest)) {
        buffer_printf(complaint, "printed %s, which is not one whole number from 0 up",
                      tokens_quote(all).text);
    }
    return true;
}

bool answers_audit(const struct batch *batch, const struct answers *truth, struct buffer *file,
                   size_t *index, struct buffer *complaint, struct failure *failure) {
    *index = 0;
    if (!are_numbers(batch)) {
        struct answers claimed = {0};
        AUTO(buffer) fault = {0};
        stored_text_clean(file);
        bool ok = answers_create(batch, &claimed, failure) &&
                  answers_read_output(batch, 0, file, &claimed, &fault, failure);
        buffer_printf(complaint, "%s%s", fault.length > 0 ? "its writer " : "",
                      buffer_text(&fault));
        answers_free(&claimed);
        return ok;
    }
    AUTO(buffer) text = {0};
    bool is_whole = buffer_append_decoded(&text, buffer_text(file), file->length);
    buffer_puts(&text, is_whole ? "" : REPLACEMENT_CHARACTER);
    for (struct tokens tokens = tokens_of(&text); *index < truth->count; ++*index) {
        struct tokens claim = tokens;
        uint64_t claimed, right = number_at(truth, *index);
        if (!tokens_next_answer(&tokens, &claimed) || claimed != right ||
            (*index + 1 == truth->count && !tokens_at_end(&tokens))) {
            buffer_printf(complaint, "it says %s, but the answer is %" PRIu64,
                          tokens_quote(claim).text, right);
            break;
        }
    }
    return true;
}
