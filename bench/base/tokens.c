#include "bench/base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct tokens tokens_of(const struct buffer *text) {
    const char *start = buffer_text(text);
    return (struct tokens){start + (strncmp(start, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0),
                           start + text->length};
}

static bool in_token(const struct tokens *tokens) {
    return tokens->next < tokens->end && !isspace((unsigned char)*tokens->next);
}

bool tokens_at_end(struct tokens *tokens) {
    while (tokens->next < tokens->end && !in_token(tokens)) {
        tokens->next++;
    }
    return tokens->next == tokens->end;
}

struct tokens tokens_next(struct tokens *tokens) {
    const char *before = tokens->next;
    if (tokens_at_end(tokens)) {
        return (struct tokens){before, before};
    }
    const char *first = tokens->next;
    while (in_token(tokens)) {
        tokens->next++;
    }
    return (struct tokens){first, tokens->next};
}

bool tokens_next_answer(struct tokens *tokens, uint64_t *answer) {
    struct tokens token = tokens_next(tokens);
    char printed[sizeof "18446744073709551615"];
    *answer = strtoull(token.next, NULL, 10);
    int length = snprintf(printed, sizeof printed, "%" PRIu64, *answer);
    return length == token.end - token.next && memcmp(printed, token.next, (size_t)length) == 0;
}

void tokens_quote(struct tokens tokens, struct buffer *out) {
    enum { SHOWN_BYTES = 60 };
    buffer_putc(out, '"');
    for (int shown = 0; shown < SHOWN_BYTES && !tokens_at_end(&tokens);) {
        buffer_puts(out, shown ? " " : "");
        for (; shown < SHOWN_BYTES && in_token(&tokens); shown++, tokens.next++) {
            if (*tokens.next) {
                buffer_putc(out, *tokens.next);
            } else {
                buffer_puts(out, "\\0");
            }
        }
    }
    buffer_puts(out, tokens_at_end(&tokens) ? "\"" : "...\"");
}
