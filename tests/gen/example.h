// Checks what the reader makes of a text, on both paths and in chunks of several sizes.
#pragma once

#include "tests/gen/transcript.h"
#include "tests/support/test.h"

// With advice, `expected` is only a part of the transcript, and the advice is another.
static inline void check_reading(struct text_format format, const char *bytes, size_t size,
                                 const char *expected, const char *advice) {
    for (size_t chunk = 1; chunk <= 7; chunk += 3) {
        char *got = transcribe_every_way((struct arriving_text){bytes, size, chunk}, format);
        assert_non_null(got);
        if (advice == NULL) {
            assert_string_equal(got, expected);
        } else {
            assert_contains(got, expected);
            assert_contains(got, advice);
        }
        free(got);
    }
}

static inline void accepts(uint32_t max_value, const char *text, const char *expected) {
    check_reading((struct text_format){.max_value = max_value}, text, strlen(text), expected, NULL);
}

static inline void refuses(uint32_t max_value, const char *text, const char *error,
                           const char *advice) {
    check_reading((struct text_format){.max_value = max_value}, text, strlen(text), error, advice);
}
