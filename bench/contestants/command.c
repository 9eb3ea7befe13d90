#include "bench/contestants/command.h"

#include "bench/base/escape.h"
#include "bench/base/locate.h"
#include "bench/contestants/tokens.h"
#include "bench/os/process.h"

#include <stdio.h>
#include <stdlib.h>

// An answer is one number; this leaves room to show what a chatty program printed instead.
enum { OUTPUT_LIMIT = 1 << 20 };

struct command {
    struct contestant contestant;
    struct buffer line; // for sh
    size_t stem_length; // for `bench solve`: where in the line the problem's name goes; else 0
    const struct batch *batch;
};

static bool command_open(struct contestant *self, struct failure *failure) {
    (void)self, (void)failure;
    return true;
}

static bool command_load(struct contestant *self, const struct batch *batch,
                         struct failure *failure) {
    struct command *command = (struct command *)self;
    command->batch = batch;
    if (command->stem_length) {
        buffer_truncate(&command->line, command->stem_length);
        buffer_puts(&command->line, batch->problem->name);
    }
    return buffer_check(&command->line, failure);
}

static bool read_answer(const struct buffer *output, uint64_t *answer, struct buffer *complaint) {
    struct tokens tokens = tokens_of(output);
    if (tokens_at_end(&tokens)) {
        buffer_puts(complaint, "printed nothing");
        return false;
    }
    struct tokens all = tokens;
    if (tokens_next_answer(&tokens, answer) && tokens_at_end(&tokens)) {
        return true;
    }
    buffer_puts(complaint, "printed ");
    tokens_quote(all, complaint);
    struct tokens digits = {all.next + 1, all.end};
    uint64_t size;
    bool negative = *all.next == '-' && tokens_next_answer(&digits, &size) && size > 0 &&
                    tokens_at_end(&digits);
    buffer_puts(complaint, negative ? ", which is negative: did a number overflow?"
                                    : ", which is not one whole number");
    return false;
}

static enum row_status judge_process(const struct process_result *result, uint64_t *answer,
                                     struct buffer *complaint) {
    if (!process_succeeded(result)) {
        process_describe(result, complaint);
        return result->end == PROCESS_TIMED_OUT ? ROW_TIMEOUT : ROW_CRASHED;
    }
    return read_answer(&result->output, answer, complaint) ? ROW_OK : ROW_WRONG;
}

// Adds the process's times to the attempt's.
static bool run_case(const struct command *command, size_t index, const struct limits *limits,
                     uint64_t *answer, struct attempt *attempt, struct failure *failure) {
    struct buffer input = {0}, complaint = {0};
    struct process_result result = {0};
    case_write(command->batch, index, &input);
    const struct process_spec spec = {
        .argv = (const char *const[]){"/bin/sh", "-c", "--", buffer_text(&command->line), NULL},
        .input = input.data,
        .input_size = input.length,
        .output_limit = OUTPUT_LIMIT,
        .large_stack = true};
    const struct process_limits allowed = {limits->seconds, limits->memory_bytes};
    bool ran = buffer_check(&input, failure) && process_run(&spec, &allowed, &result, failure);
    if (ran) {
        attempt->status = judge_process(&result, answer, &complaint);
        attempt->failed_case = attempt->status == ROW_OK ? UNKNOWN_COUNT : (int64_t)index;
        snprintf(attempt->detail, sizeof attempt->detail, "%s", buffer_text(&complaint));
        attempt->wall_ns += result.wall_ns;
        attempt->cpu_ns += result.cpu_ns;
        if ((int64_t)result.peak_memory_bytes > attempt->memory_bytes) {
            attempt->memory_bytes = (int64_t)result.peak_memory_bytes;
        }
    }
    process_result_free(&result);
    buffer_free(&input);
    buffer_free(&complaint);
    return ran;
}

static bool run_passes(const struct command *command, const struct limits *limits, uint64_t passes,
                       uint64_t *answers, struct attempt *attempt, struct failure *failure) {
    *attempt = (struct attempt){
        .status = ROW_OK, .failed_case = UNKNOWN_COUNT, .instructions = UNKNOWN_COUNT};
    size_t cases = command->batch->cases;
    for (uint64_t pass = 0; pass < passes; pass++) {
        for (size_t i = 0; i < cases; i++) {
            if (!run_case(command, i, limits, &answers[i], attempt, failure)) {
                return false;
            }
            if (attempt->status != ROW_OK) {
                return true;
            }
        }
    }
    attempt->wall_ns /= (double)passes;
    attempt->cpu_ns /= (double)passes;
    attempt->answer_hash = answers_digest(answers, cases);
    return true;
}

static bool command_answers(struct contestant *self, const struct entry *entry,
                            const struct limits *limits, uint64_t *answers, struct attempt *attempt,
                            struct failure *failure) {
    (void)entry;
    return run_passes((struct command *)self, limits, 1, answers, attempt, failure);
}

static bool command_sample(struct contestant *self, const struct entry *entry,
                           const struct limits *limits, uint64_t passes, struct attempt *attempt,
                           struct failure *failure) {
    (void)entry;
    const struct command *command = (struct command *)self;
    uint64_t *answers = calloc(command->batch->cases, sizeof *answers);
    bool ran = answers ? run_passes(command, limits, passes, answers, attempt, failure)
                       : fail_out_of_memory(failure);
    free(answers);
    return ran;
}

static void command_close(struct contestant *self) {
    ((struct command *)self)->batch = NULL;
}

static void command_destroy(struct contestant *self) {
    buffer_free(&((struct command *)self)->line);
    free(self);
}

// Takes the line.
static bool create(struct buffer *line, size_t stem_length, struct contestant **contestant,
                   struct failure *failure) {
    static const struct contestant_type type = {.open = command_open,
                                                .load = command_load,
                                                .answers = command_answers,
                                                .sample = command_sample,
                                                .close = command_close,
                                                .destroy = command_destroy};
    struct command *command = line->failed ? NULL : malloc(sizeof *command);
    if (!command) {
        buffer_free(line);
        return fail_out_of_memory(failure);
    }
    *command = (struct command){{&type, KIND_PROCESS}, *line, stem_length, NULL};
    *contestant = &command->contestant;
    return true;
}

bool command_contestant(const char *command, struct contestant **contestant,
                        struct failure *failure) {
    struct buffer line = {0};
    buffer_puts(&line, command);
    return create(&line, 0, contestant, failure);
}

bool solve_contestant(struct contestant **contestant, struct failure *failure) {
    struct buffer path = {0}, line = {0};
    bool found = locate_executable(&path, failure);
    if (found) {
        escape_shell(&line, path.data);
        buffer_puts(&line, " solve --problem ");
    }
    buffer_free(&path);
    return found && create(&line, line.length, contestant, failure);
}
