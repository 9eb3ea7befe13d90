// How a process ended, in words.
#include "bench/os/process.h"

#include "bench/base/text.h"

#include <ctype.h>
#include <signal.h>
#include <stdio.h>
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

static void describe_signal(int number, struct buffer *text) {
    if (sigabbrev_np(number)) {
        buffer_printf(text, "SIG%s (%s)", sigabbrev_np(number), sigdescr_np(number));
    } else {
        buffer_printf(text, "signal %d", number);
    }
}

static void describe_end(const struct process_result *result, struct buffer *text) {
    switch (result->end) {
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
    default:
        buffer_printf(text, "printed more than %s of output",
                      units_bytes((double)result->output.length).text);
        break;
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

struct process_description process_describe(const struct process_result *result) {
    struct buffer text = {0}, errors = flatten(&result->errors);
    describe_end(result, &text);
    if (errors.length > START_SHOWN + END_SHOWN) {
        buffer_printf(&text, "; standard error: %.*s ... %s", boundary(errors.data, START_SHOWN),
                      errors.data, errors.data + boundary(errors.data, errors.length - END_SHOWN));
    } else if (errors.length > 0) {
        buffer_printf(&text, "; standard error: %s", errors.data);
    }
    struct process_description description;
    snprintf(description.text, sizeof description.text, "%s", text.data);
    buffer_free(&errors);
    buffer_free(&text);
    return description;
}
