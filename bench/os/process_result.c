// How a process ended, in words.
#include "bench/os/process.h"

#include "bench/base/text.h"

#include <ctype.h>
#include <signal.h>
#include <string.h>

// Java and compilers name the cause first; Python and shells name it last.
enum { START_SHOWN = 160, END_SHOWN = 220, SEPARATORS_SHOWN = 10 };

void process_result_free(struct process_result *result) {
    buffer_free(&result->output);
    buffer_free(&result->errors);
}

bool process_succeeded(const struct process_result *result) {
    return result->end == PROCESS_EXITED && result->code == 0;
}

static void describe_signal(int number, struct buffer *text) {
    if (sigabbrev_np(number)) {
        buffer_printf(text, "SIG%s (%s)", sigabbrev_np(number), sigdescr_np(number));
    } else {
        buffer_printf(text, "signal %d", number);
    }
}

static void describe_end(const struct process_result *result, struct buffer *text) {
    switch (result->end) {
    case PROCESS_RUNNING:
        buffer_puts(text, "still running");
        break;
    case PROCESS_EXITED:
        buffer_printf(text, "exited with status %d", result->code);
        if (result->code > 128 && result->code <= 128 + SIGSYS) {
            buffer_puts(text, ", which is how a shell reports ");
            describe_signal(result->code - 128, text);
        }
        break;
    case PROCESS_SIGNALLED:
        buffer_printf(text, "%s%skilled by ", result->crashed, *result->crashed ? " was " : "");
        describe_signal(result->code, text);
        break;
    case PROCESS_TIMED_OUT:
        buffer_printf(text, "passed the time limit of %g s", result->limits.seconds);
        break;
    case PROCESS_OUT_OF_MEMORY:
        buffer_printf(text, "passed the memory limit of %s",
                      units_bytes((double)result->limits.memory_bytes).text);
        break;
    case PROCESS_FLOODED:
        buffer_printf(text, "printed more than %s of output",
                      units_bytes((double)result->output.length).text);
        break;
    }
}

static bool is_blank(char character) {
    return isspace((unsigned char)character) || character == '\0';
}

static bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

// Appends the bytes from `at` to `end` on one line, with " | " between the lines that they had.
static void append_flattened(const char *bytes, size_t at, size_t end, struct buffer *text) {
    while (at < end && (is_blank(bytes[at]) || continues_character(bytes[at]))) {
        at++;
    }
    while (end > at && (is_blank(bytes[end - 1]) || continues_character(bytes[end]))) {
        end--;
    }
    // Separators take more room than line ends, so many short lines get only a few.
    size_t spare = SEPARATORS_SHOWN;
    while (at < end) {
        size_t blanks = 0;
        while (is_blank(bytes[at + blanks])) {
            blanks++;
        }
        if (blanks == 0) {
            buffer_putc(text, bytes[at++]);
            continue;
        }
        bool marked = spare > 0 && memchr(bytes + at, '\n', blanks);
        buffer_puts(text, marked ? " | " : " ");
        spare -= marked;
        at += blanks;
    }
}

static void describe_errors(const struct buffer *errors, struct buffer *text) {
    const char *bytes = buffer_text(errors);
    size_t end = errors->length;
    while (end > 0 && is_blank(bytes[end - 1])) {
        end--;
    }
    if (end == 0) {
        return;
    }
    buffer_puts(text, "; standard error: ");
    bool is_long = end > START_SHOWN + END_SHOWN;
    if (is_long) {
        append_flattened(bytes, 0, START_SHOWN, text);
        buffer_puts(text, " ... ");
    }
    append_flattened(bytes, is_long ? end - END_SHOWN : 0, end, text);
}

void process_describe(const struct process_result *result, struct buffer *text) {
    describe_end(result, text);
    describe_errors(&result->errors, text);
}
