// Answers as a judge reads them: white space of any kind parts tokens, and means nothing else.
#pragma once

#include "bench/base/buffer.h"

#include <stdint.h>

// What is left of a borrowed text.
struct tokens {
    const char *next, *end;
};

// Leaves out a UTF-8 byte-order mark.
struct tokens tokens_of(const struct buffer *text);
bool tokens_at_end(struct tokens *tokens);
// The next token alone, which is empty at the end.
struct tokens tokens_next(struct tokens *tokens);
// False unless the next token is a 64-bit number as printf writes it: "7", not "07" or "7.0".
bool tokens_next_answer(struct tokens *tokens, uint64_t *answer);
// Appends the first few, on one line between quotes.
void tokens_quote(struct tokens tokens, struct buffer *out);
