#include "bench/base/text.h"

#include "bench/base/buffer.h"

#include <ctype.h>
#include <stdint.h>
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
    struct buffer text = {0};
    if (option != NULL) {
        buffer_printf(&text, "%s: ", option);
    }
    buffer_printf(&text, "unknown %s '%.200s'; ", kind, typed);
    const char *nearest = suggest_nearest(typed, candidates, count);
    if (nearest != NULL) {
        buffer_printf(&text, "did you mean '%s'?", nearest);
    }
    for (size_t i = 0; nearest == NULL && i < count; i++) {
        buffer_printf(&text, "%s%s", i > 0 ? ", " : "choose from ", candidates[i]);
    }
    fail_with(failure, OUTCOME_BAD_INPUT, "%s", buffer_text(&text));
    buffer_free(&text);
    return false;
}
