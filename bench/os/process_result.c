// How a process ended, in words.
#include "bench/os/process.h"

#include <ctype.h>
#include <signal.h>
#include <string.h>

// Java and compilers name the cause first; Python and shells name it last.
enum { START_SHOWN = 160, END_SHOWN = 220 };

void process_result_free(struct process_result *result) {
    buffer_free(&result->output);
    buffer_free(&result->errors);
}

bool process_succeeded(const struct process_result *result) {
    return result->end == PROCESS_EXITED && result->code == 0;
}

static struct phrase describe_signal(int number) {
    return sigabbrev_np(number) ? phrase_of("SIG%s (%s)", sigabbrev_np(number), sigdescr_np(number))
                                : phrase_of("signal %d", number);
}

static struct phrase describe_end(const struct process_result *result) {
    switch (result->end) {
    case PROCESS_EXITED:
        return result->code > 128 && result->code <= 128 + SIGSYS
                   ? phrase_of("exited with status %d, which is how a shell reports %s",
                               result->code, describe_signal(result->code - 128).text)
                   : phrase_of("exited with status %d", result->code);
    case PROCESS_SIGNALLED:
        return phrase_of("%s%skilled by %s", result->crashed, *result->crashed ? " was " : "",
                         describe_signal(result->code).text);
    case PROCESS_TIMED_OUT:
        return phrase_of("passed the time limit of %g s", result->limits.seconds);
    case PROCESS_OUT_OF_MEMORY:
        return phrase_of("passed the memory limit of %s",
                         units_bytes((double)result->limits.memory_bytes).text);
    default:
        return phrase_of("printed more than %s of output",
                         units_bytes((double)result->output.length).text);
    }
}

// On one line, with " | " between the lines that it had.
static struct buffer flatten(const struct buffer *text) {
    struct buffer flat = {0};
    const char *gap = "";
    for (size_t i = 0; i < text->length; i++) {
        char byte = text->data[i];
        if (byte != '\0' && !isspace((unsigned char)byte)) {
            buffer_puts(&flat, flat.length > 0 ? gap : "");
            buffer_putc(&flat, byte);
            gap = "";
        } else if (byte == '\n' || *gap == '\0') {
            gap = byte == '\n' ? " | " : " ";
        }
    }
    return flat;
}

// The nearest place before `at` that is not within a UTF-8 character.
static int boundary(const char *text, size_t at) {
    while (at > 0 && (text[at] & 0xC0) == 0x80) {
        at--;
    }
    return (int)at;
}

struct phrase process_describe(const struct process_result *result) {
    struct phrase text = describe_end(result);
    AUTO(buffer) errors = flatten(&result->errors);
    if (errors.length > START_SHOWN + END_SHOWN) {
        phrase_add(&text, "; standard error: %.*s ... %s", boundary(errors.data, START_SHOWN),
                   errors.data, errors.data + boundary(errors.data, errors.length - END_SHOWN));
    } else if (errors.length > 0) {
        phrase_add(&text, "; standard error: %s", errors.data);
    }
    return text;
}
