// For tests of the gate on the programs of behaviours.cpp.
#pragma once

#include "tests/support/program.h"

#define OLD FIXTURE_DIR "/behaviours-old"
#define NEW FIXTURE_DIR "/behaviours-new"

// For a benchmark that really computes, where the length of its samples is not what is tested.
#define BRIEFLY "--min-time 0.002 "

enum exit_code { PASSES = 0, SLOWER = 1, BROKEN = 3, UNDECIDED = 4 };

static inline struct ran expect(enum exit_code expected, const char *script) {
    struct ran ran = run_shell(script);
    if (ran.exit_code != (int)expected) {
        fail_msg("exit %d, not %d, from %s\n%s%s", ran.exit_code, expected, script, ran.err,
                 ran.out);
    }
    return ran;
}

// The CSV is on standard output, and the table on standard error.
static inline struct ran gate(enum exit_code expected, const char *behaviour, const char *options) {
    return expect(expected,
                  format_text("BEHAVIOUR=%s bench gate --csv - --gbench '" OLD "' '" NEW "' %s",
                              behaviour, options));
}

static inline void assert_rows(struct ran ran, size_t slower, size_t same) {
    assert_int_equal(count_occurrences(ran.out, ",slower,"), slower);
    assert_int_equal(count_occurrences(ran.out, ",same,"), same);
    assert_int_equal(count_occurrences(ran.out, ",kernel,"), slower + same);
}
