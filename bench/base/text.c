// Near misses, tokens and units.
#include "bench/base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

enum { LONGEST_NAME = 48 };

static bool alike(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// The insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
static size_t edit_distance(const char *a, const char *b) {
    size_t a_length = strlen(a), b_length = strlen(b);
    if (a_length > LONGEST_NAME || b_length > LONGEST_NAME) {
        return SIZE_MAX;
    }
    size_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
                best = MIN(best, edits[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1])) {
                best = MIN(best, edits[i - 2][j - 2] + 1);
            }
            edits[i][j] = best;
        }
    }
    return edits[a_length][b_length];
}

const char *suggest_nearest(const char *typed, const char *const *candidates, size_t count) {
    size_t length = strlen(typed);
    const char *nearest = NULL;
    size_t nearest_distance = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(typed, candidates[i]);
        bool abbreviates = length >= 2 && strncasecmp(typed, candidates[i], length) == 0;
        if (abbreviates) {
            distance = MIN(distance, 2);
        }
        if ((abbreviates || distance <= (length + 1) / 3) && distance < nearest_distance) {
            nearest = candidates[i];
            nearest_distance = distance;
        }
    }
    return nearest;
}

bool fail_unknown_name(struct failure *failure, const char *option, const char *kind,
                       const char *typed, const char *const *candidates, size_t count) {
    const char *nearest = suggest_nearest(typed, candidates, count);
    struct phrase advice = nearest ? phrase_of("did you mean '%s'?", nearest) : (struct phrase){0};
    for (size_t i = 0; nearest == NULL && i < count; i++) {
        phrase_add(&advice, "%s%s", i > 0 ? ", " : "choose from ", candidates[i]);
    }
    return fail_with(failure, OUTCOME_BAD_INPUT, "%s%sunknown %s '%.200s'; %s",
                     option ? option : "", option ? ": " : "", kind, typed, advice.text);
}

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

struct phrase tokens_quote(struct tokens tokens) {
    enum { SHOWN_BYTES = 60 };
    struct phrase quoted = {"\""};
    for (int shown = 0; shown < SHOWN_BYTES && !tokens_at_end(&tokens);) {
        phrase_add(&quoted, "%s", shown ? " " : "");
        for (; shown < SHOWN_BYTES && in_token(&tokens); shown++, tokens.next++) {
            phrase_add(&quoted, "%s", *tokens.next ? (char[]){*tokens.next, '\0'} : "\\0");
        }
    }
    return phrase_of("%s%s\"", quoted.text, tokens_at_end(&tokens) ? "" : "...");
}

// Three significant digits, in the largest unit that keeps the number below 1000.
static struct short_text scaled(double value, double step, const char *const *units, size_t count) {
    struct short_text result = {"-"};
    if (!isfinite(value)) {
        return result;
    }
    size_t unit = 0;
    for (; unit + 1 < count && fabs(value) >= 999.5; unit++) {
        value /= step;
    }
    double size = fabs(value);
    int decimals = size >= 99.95 || size == 0 ? 0 : size >= 9.995 ? 1 : size >= 0.9995 ? 2 : 3;
    snprintf(result.text, sizeof result.text, size >= 1e9 ? "%.*e %s" : "%.*f %s",
             size >= 1e9 ? 2 : decimals, value, units[unit]);
    return result;
}

struct short_text units_time(double nanoseconds) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    return scaled(nanoseconds, 1000, units, COUNT_OF(units));
}

struct short_text units_bytes(double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    if (fabs(bytes) < 1024) {
        struct short_text result;
        snprintf(result.text, sizeof result.text, "%.0f B", bytes);
        return result;
    }
    return scaled(bytes, 1024, units, COUNT_OF(units));
}

struct short_text units_count(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    struct short_text result = {""};
    char *next = result.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            *next++ = ',';
        }
        *next++ = digits[i];
    }
    return result;
}

__attribute__((format(printf, 2, 0))) static void add_list(struct phrase *phrase,
                                                           const char *format, va_list arguments) {
    static const char ellipsis[] = "…";
    size_t used = strlen(phrase->text), room = sizeof phrase->text - used;
    if (vsnprintf(phrase->text + used, room, format, arguments) >= (int)room) {
        size_t end = sizeof phrase->text - sizeof ellipsis;
        while (end > 0 && ((unsigned char)phrase->text[end] & 0xC0) == 0x80) {
            end--;
        }
        memcpy(phrase->text + end, ellipsis, sizeof ellipsis);
    }
}

struct phrase phrase_of(const char *format, ...) {
    struct phrase phrase = {0};
    va_list arguments;
    va_start(arguments, format);
    add_list(&phrase, format, arguments);
    va_end(arguments);
    return phrase;
}

void phrase_add(struct phrase *phrase, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_list(phrase, format, arguments);
    va_end(arguments);
}
