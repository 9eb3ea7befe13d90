// Where a task's inputs and expected answers come from: its generator, its reference, and files.
#include "bench/os/files.h"
#include "bench/os/machine.h"
#include "bench/problems/text/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

// Contestants may be held to a limit that a script cannot keep.
static const double LEAST_SECONDS = 10;

bool text_run(const struct text_task *task, const char *line, const struct buffer *input,
              struct process_result *result, struct failure *failure) {
    const struct process_spec spec = {.argv = WORDS("/bin/sh", "-c", "--", line),
                                      .input = input->data,
                                      .input_size = input->length,
                                      .output_limit = TASK_TEXT_LIMIT,
                                      .large_stack = true};
    const struct process_limits limits = {fmax(task->seconds, LEAST_SECONDS),
                                          machine_memory_budget()};
    return process_run(&spec, &limits, result, failure);
}

bool is_plain_text(const void *bytes, size_t size) {
    for (const uint8_t *at = bytes; size > 0; at++, size--) {
        if (*at < ' ' && !isspace(*at)) {
            return false;
        }
    }
    return true;
}

struct path stored_sibling(const char *path, const char *ending) {
    const char *dot = strrchr(basename(path), '.');
    struct path sibling =
        path_format("%.*s%s", dot != NULL ? (int)(dot - path) : INT_MAX, path, ending);
    return access(sibling.text, F_OK) == 0 ? sibling : (struct path){""};
}

void stored_text_clean(struct buffer *file) {
    if (!is_plain_text(file->data, file->length)) {
        return;
    }
    bool has_line_feeds = strchr(buffer_text(file), '\n') != NULL;
    size_t kept = 0;
    for (const char *at = tokens_of(file).next; *at != '\0'; at++) {
        if (at[0] != '\r' || at[1] != '\n') {
            file->data[kept++] = (char)(*at == '\r' && !has_line_feeds ? '\n' : *at);
        }
    }
    buffer_truncate(file, kept);
}

static void take_output(struct process_result *result, struct buffer *to) {
    buffer_free(to);
    *to = result->output;
    result->output = (struct buffer){0};
}

static bool blame(const char *culprit, const struct text_case *made,
                  const struct process_result *result, struct failure *failure) {
    struct case_view view = text_view(made);
    return fail_with(
        failure, OUTCOME_BAD_INPUT, "the %s failed on %s: %s%s", culprit,
        made->path != NULL ? made->path : text_describe(&view).text, process_describe(result).text,
        result->end == PROCESS_TIMED_OUT ? "; use smaller cases, or raise --time-limit" : "");
}

bool text_generate(const struct text_task *task, const struct case_view *wanted,
                   struct text_case *made, struct failure *failure) {
    // Any generator can read this seed as an int, and none takes it for "no seed".
    *made =
        (struct text_case){.n = wanted->recipe.n,
                           .seed = 1 + hunt_random(wanted->recipe.seed, wanted->index) % INT32_MAX};
    AUTO(buffer) line = {0};
    for (const char *next = task->programs.generator; *next != '\0'; next++) {
        bool is_n = strncmp(next, "{n}", strlen("{n}")) == 0;
        if (is_n || strncmp(next, "{seed}", strlen("{seed}")) == 0) {
            buffer_printf(&line, "%" PRIu64, is_n ? made->n : made->seed);
            next += strcspn(next, "}");
        } else {
            buffer_putc(&line, *next);
        }
    }
    AUTO(process_result) result = {0};
    bool ok = text_run(task, line.data, &(struct buffer){0}, &result, failure) &&
              (process_succeeded(&result) || blame("generator (--gen)", made, &result, failure)) &&
              (result.output.length > 0 ||
               fail_with(failure, OUTCOME_BAD_INPUT,
                         "the generator (--gen) printed nothing for n = %" PRIu64, made->n));
    take_output(&result, &made->input);
    return ok;
}

bool text_load(const char *path, struct text_case *made, struct failure *failure) {
    bool is_stored = fnmatch("*.in", path, 0) == 0;
    // Where there are both, NAME.out tends to be what some solution printed.
    struct path answer = stored_sibling(path, ".ans");
    answer = answer.text[0] != '\0' ? answer : stored_sibling(path, ".out");
    *made = (struct text_case){.path = path, .has_answer = is_stored && answer.text[0] != '\0'};
    bool ok =
        file_read(path, TASK_TEXT_LIMIT, &made->input, failure) &&
        (!made->has_answer || file_read(answer.text, TASK_TEXT_LIMIT, &made->answer, failure));
    // A failure that bench has saved must replay with the very bytes that failed.
    if (is_stored && fnmatch("task-????????????????*", basename(path), 0) != 0) {
        stored_text_clean(&made->input);
        stored_text_clean(&made->answer);
    }
    return ok;
}

bool text_answer(const struct text_task *task, struct text_case *made, struct failure *failure) {
    if (task->programs.reference == NULL) {
        made->has_answer |= task->programs.checker != NULL; // which may do without
        return made->has_answer || !task->needs_answers ||
               fail_with(failure, OUTCOME_BAD_INPUT,
                         "%s has no .ans or .out; add one, or give --ref",
                         made->path != NULL ? made->path : "the case");
    }
    AUTO(process_result) result = {0};
    bool ok = text_run(task, task->programs.reference, &made->input, &result, failure);
    if (ok && process_succeeded(&result)) {
        take_output(&result, &made->answer);
        made->has_answer = true;
    } else if (ok) {
        // A brute force is not made for large cases.
        ok = (result.end == PROCESS_TIMED_OUT && (made->has_answer || !task->needs_answers)) ||
             blame("reference (--ref)", made, &result, failure);
    }
    return ok;
}

struct case_view text_view(const struct text_case *made) {
    return (struct case_view){
        .recipe = {.n = made->n, .seed = made->seed},
        .bytes = (const uint8_t *)buffer_text(&made->input),
        .size = made->input.length,
        .answer = made->has_answer ? (const uint8_t *)buffer_text(&made->answer) : NULL,
        .answer_size = made->answer.length};
}

void text_case_free(struct text_case *made) {
    buffer_free(&made->input);
    buffer_free(&made->answer);
}
