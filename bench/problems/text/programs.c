// Where a task's inputs and expected answers come from: its generator, its reference, and files.
#include "bench/os/files.h"
#include "bench/os/machine.h"
#include "bench/problems/text/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Contestants may be held to a limit that a script cannot keep.
static const double LEAST_SECONDS = 10;

bool text_run(const struct text_task *task, const char *line, const struct buffer *input,
              struct process_result *result, struct failure *failure) {
    const struct process_spec spec = {.argv =
                                          (const char *const[]){"/bin/sh", "-c", "--", line, NULL},
                                      .input = input->data,
                                      .input_size = input->length,
                                      .output_limit = TASK_TEXT_LIMIT,
                                      .large_stack = true};
    const struct process_limits limits = {fmax(task->seconds, LEAST_SECONDS),
                                          machine_memory_budget()};
    return process_run(&spec, &limits, result, failure);
}

bool text_clean(const struct buffer *raw, struct buffer *clean, struct failure *failure) {
    if (!buffer_append_decoded(clean, buffer_text(raw), raw->length, failure)) {
        return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < clean->length; i++) {
        char byte = clean->data[i];
        if (byte != '\r' || clean->data[i + 1] != '\n') {
            clean->data[kept++] = (char)(byte == '\r' ? '\n' : byte);
        }
    }
    buffer_truncate(clean, kept);
    buffer_puts(clean, kept > 0 && clean->data[kept - 1] != '\n' ? "\n" : "");
    return true;
}

static bool blame(const char *culprit, const struct text_case *made,
                  const struct process_result *result, struct failure *failure) {
    struct buffer text = {0};
    if (made->path != NULL) {
        buffer_printf(&text, "%s: ", made->path);
    } else {
        buffer_printf(&text, "n = %" PRIu64 ", seed %" PRIu64 ": ", made->n, made->seed);
    }
    process_describe(result, &text);
    fail_with(failure, OUTCOME_BAD_INPUT, "the %s failed on %s%s", culprit, buffer_text(&text),
              result->end == PROCESS_TIMED_OUT ? "; use smaller cases, or raise --time-limit" : "");
    buffer_free(&text);
    return false;
}

bool text_generate(const struct text_task *task, const struct case_view *wanted,
                   struct text_case *made, struct failure *failure) {
    // Any generator can read this seed as an int, and none takes it for "no seed".
    *made =
        (struct text_case){.n = wanted->recipe.n,
                           .seed = 1 + hunt_random(wanted->recipe.seed, wanted->index) % INT32_MAX};
    struct buffer line = {0};
    for (const char *next = task->programs.generator; *next != '\0'; next++) {
        bool is_n = strncmp(next, "{n}", strlen("{n}")) == 0;
        if (is_n || strncmp(next, "{seed}", strlen("{seed}")) == 0) {
            buffer_printf(&line, "%" PRIu64, is_n ? made->n : made->seed);
            next += strcspn(next, "}");
        } else {
            buffer_putc(&line, *next);
        }
    }
    struct process_result result = {0};
    bool ok = text_run(task, line.data, &(struct buffer){0}, &result, failure) &&
              (process_succeeded(&result) || blame("generator (--gen)", made, &result, failure)) &&
              (result.output.length > 0 ||
               fail_with(failure, OUTCOME_BAD_INPUT,
                         "the generator (--gen) printed nothing for n = %" PRIu64, made->n)) &&
              text_clean(&result.output, &made->input, failure);
    process_result_free(&result);
    buffer_free(&line);
    return ok;
}

static bool read_clean(const char *path, struct buffer *text, struct failure *failure) {
    struct buffer raw = {0};
    bool ok = file_read(path, TASK_TEXT_LIMIT, &raw, failure) && text_clean(&raw, text, failure);
    buffer_free(&raw);
    return ok;
}

bool text_load(const char *path, struct text_case *made, struct failure *failure) {
    // Where there are both, NAME.out tends to be what some solution printed.
    static const char *const endings[] = {".ans", ".out"};
    const char *ending = strrchr(path, '.');
    bool ok = read_clean(path, &made->input, failure);
    made->path = path;
    for (size_t i = 0; ok && !made->has_answer && ending != NULL && strcmp(ending, ".in") == 0 &&
                       i < COUNT_OF(endings);
         i++) {
        char *name = xasprintf("%.*s%s", (int)(ending - path), path, endings[i]);
        made->has_answer = access(name, F_OK) == 0;
        ok = !made->has_answer || read_clean(name, &made->answer, failure);
        free(name);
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
    struct process_result result = {0};
    bool ok = text_run(task, task->programs.reference, &made->input, &result, failure);
    if (ok && process_succeeded(&result)) {
        buffer_free(&made->answer);
        ok = made->has_answer = text_clean(&result.output, &made->answer, failure);
    } else if (ok) {
        // A brute force is not made for large cases.
        ok = (result.end == PROCESS_TIMED_OUT && (made->has_answer || !task->needs_answers)) ||
             blame("reference (--ref)", made, &result, failure);
    }
    process_result_free(&result);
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

void text_free(struct text_case *made) {
    buffer_free(&made->input);
    buffer_free(&made->answer);
}
