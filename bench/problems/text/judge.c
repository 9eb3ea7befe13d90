// Whether an output is right: by token, within a tolerance, or as the checker says.
#include "bench/os/files.h"
#include "bench/problems/text/text.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// testlib's exit status for a fault of the checker or of the expected answer, and the first of
// those with which a shell reports a program that did not start or was killed.
enum { CHECKER_FAILED = 3, SHELL_STATUSES = 126 };
enum { KATTIS_ACCEPTS = 42, KATTIS_REJECTS = 43, CHECKER_BYTES_SHOWN = 4096 };

#define BY_STATUS                                                                                  \
    ". It must reject by a status other than 0; a checker that prints a score, as IOI's do, "      \
    "needs a wrapper: --checker 'f() { ./checker \"$@\" | grep -qx \"1[.0]*\"; }; f'"
#define CONVENTION                                                                                 \
    ". It gets the files of the input, the output and the answer, and accepts by status 0; a "     \
    "Kattis validator needs a wrapper"
#define KATTIS_WRAPPER                                                                             \
    ". Give it a wrapper: --checker 'f() { ./validator $1 $3 . <$2; [ $? = 42 ]; }; f'"

// NAN unless it is a decimal number. A blank or a NUL follows it, which ends strtold's reading. A
// double would take neighbouring 64-bit numbers for one.
static long double number_of(struct tokens token) {
    char *end;
    long double value = strtold(token.next, &end);
    bool is_decimal = token.next + strspn(token.next, "+-.0123456789eE") == token.end;
    return end == token.end && is_decimal && isfinite(value) ? value : NAN;
}

static bool tokens_match(struct tokens expected, struct tokens given, double tolerance) {
    size_t size = (size_t)(expected.end - expected.next);
    if (given.end - given.next == expected.end - expected.next &&
        memcmp(expected.next, given.next, size) == 0) {
        return true;
    }
    if (isnan(tolerance) || size == 0 || given.next == given.end) {
        return false;
    }
    // The slack is for the rounding of decimals, so that an error of just the tolerance passes.
    long double right = number_of(expected), slack = fmin(1e-15, tolerance / 2);
    return fabsl(number_of(given) - right) <= (tolerance + slack) * fmaxl(1, fabsl(right));
}

// Unlike tokens_of, it keeps a byte-order mark.
static struct tokens tokens_from(const void *bytes, size_t size) {
    return (struct tokens){bytes, (const char *)bytes + size};
}

static struct phrase show_token(struct tokens token) {
    return token.next == token.end ? phrase_of("nothing") : tokens_quote(token);
}

static void compare_tokens(struct tokens expected, struct tokens given, double tolerance,
                           struct buffer *complaint) {
    const char *start = given.next;
    for (size_t count = 1; !tokens_at_end(&expected) || !tokens_at_end(&given); count++) {
        struct tokens right = tokens_next(&expected), token = tokens_next(&given);
        if (tokens_match(right, token, tolerance)) {
            continue;
        }
        size_t line = 1;
        for (const char *byte = start; byte < token.next; byte++) {
            line += *byte == '\n';
        }
        buffer_printf(complaint, "printed %s as token %zu, on line %zu, in place of %s",
                      show_token(token).text, count, line, show_token(right).text);
        return;
    }
}

// In binary data, a byte that looks like white space counts as any other.
static void compare_bytes(struct tokens expected, struct tokens given, struct buffer *complaint) {
    const char *start = given.next;
    while (expected.next < expected.end && given.next < given.end &&
           *expected.next == *given.next) {
        expected.next++;
        given.next++;
    }
    if (expected.next < expected.end || given.next < given.end) {
        buffer_printf(complaint,
                      "printed %td bytes, which differ from the expected ones at byte %td",
                      given.end - start, given.next - start + 1);
    }
}

// Whether the file has not been read since its time of access was cleared, on a system that tells.
static bool is_unread(int file) {
    struct stat before, after;
    return fstat(file, &before) == 0 && before.st_atime == 0 &&
           pread(file, &(char){0}, 1, 0) == 1 && fstat(file, &after) == 0 && after.st_atime != 0;
}

// The checker opens the three texts as files of this process, so none is ever left behind.
static bool run_checker(const struct text_task *task, const struct case_view *view,
                        const void *output, size_t size, struct process_result *result,
                        bool *unread, struct failure *failure) {
    int files[3] = {-1, -1, -1};
    AUTO(buffer) line = {0};
    bool ok = memory_file_from(view->bytes, view->size, &files[0], failure) &&
              memory_file_from(output, size, &files[1], failure) &&
              memory_file_from(view->answer, view->answer_size, &files[2], failure);
    buffer_puts(&line, task->programs.checker);
    for (size_t i = 0; i < 3; i++) {
        buffer_printf(&line, " /proc/%d/fd/%d", (int)getpid(), files[i]);
    }
    *unread = ok && futimens(files[1], (struct timespec[2]){0}) == 0;
    ok = ok && text_run(task, line.data, &(struct buffer){0}, result, failure);
    *unread = *unread && is_unread(files[1]);
    // A message shows what the checker printed on either stream.
    buffer_printf(&result->errors, "%.*s", CHECKER_BYTES_SHOWN, buffer_text(&result->output));
    for (size_t i = 0; i < 3 && files[i] >= 0; i++) {
        close(files[i]);
    }
    return ok;
}

static bool blame_checker(const char *fault, const char *advice, const struct case_view *view,
                          const struct process_result *result, struct failure *failure) {
    return fail_with(failure, OUTCOME_BAD_INPUT, "the checker (--checker) %s (%s): %s%s", fault,
                     text_describe(view).text, process_describe(result).text, advice);
}

// Until a checker has rejected one, it is given a wrong output for each case: an absurd number in
// place of every token, so that it need not fail to parse. A checker that accepts this without a
// word may only be lenient, and is then given an empty output.
static bool try_checker(const struct text_task *task, const struct case_view *view,
                        struct failure *failure) {
    static atomic_bool has_rejected; // a process has one task
    struct tokens answer = tokens_from(view->answer, view->answer_size);
    // On a generator's smallest cases there may be nothing to print, and so nothing to check.
    if (has_rejected ||
        (view->recipe.n == 1 && task->programs.reference != NULL && tokens_at_end(&answer))) {
        return true;
    }
    AUTO(buffer) wrong = {0};
    do {
        tokens_next(&answer);
        buffer_puts(&wrong, answer.next[0] == ' ' ? "-987654321 " : "-987654321\n");
    } while (!tokens_at_end(&answer));
    AUTO(process_result) result = {0};
    bool unread, ok = run_checker(task, view, wrong.data, wrong.length, &result, &unread, failure);
    if (ok && process_succeeded(&result) && result.errors.length == 0) {
        process_result_free(&result);
        ok = run_checker(task, view, "", 0, &result, &unread, failure);
    }
    ok = ok && (!process_succeeded(&result) || blame_checker("accepts an output that must be wrong",
                                                             BY_STATUS, view, &result, failure));
    if (ok) {
        has_rejected = true;
    }
    return ok;
}

// The number that is all of the checker's standard output, or NAN.
static long double score_of(const struct process_result *result) {
    struct tokens all = tokens_of(&result->output), first = tokens_next(&all);
    return first.next < first.end && tokens_at_end(&all) ? number_of(first) : NAN;
}

// A script that breaks exits with the status of a rejection. It then rejects the expected answer
// too or, if there is none, is known by having complained before it read the output, and in the
// same words of an empty one.
static bool ask_checker(const struct text_task *task, const struct case_view *view,
                        const struct buffer *output, struct buffer *complaint,
                        struct failure *failure) {
    AUTO(process_result) result = {0}, control = {0};
    bool unread = false;
    bool ok =
        try_checker(task, view, failure) &&
        run_checker(task, view, buffer_text(output), output->length, &result, &unread, failure);
    bool has_answer = view->answer_size > 0;
    bool is_doubtful = result.code == 0 ? has_answer && score_of(&result) < 1
                                        : has_answer || (unread && result.errors.length > 0);
    if (ok && (result.end != PROCESS_EXITED || result.code == CHECKER_FAILED ||
               result.code >= SHELL_STATUSES)) {
        ok = blame_checker("failed on a case", CONVENTION, view, &result, failure);
    }
    ok = ok && (!is_doubtful || run_checker(task, view, view->answer, view->answer_size, &control,
                                            &unread, failure));
    if (ok && (result.code == KATTIS_ACCEPTS || control.code == KATTIS_REJECTS ||
               control.code == KATTIS_ACCEPTS || (result.code == KATTIS_REJECTS && !has_answer))) {
        ok = blame_checker("follows Kattis's convention of 42 for right and 43 for wrong",
                           KATTIS_WRAPPER, view, &result, failure);
    } else if (ok && is_doubtful && result.code == 0) {
        ok = (score_of(&control) != 1 && score_of(&control) != 100) ||
             blame_checker("accepts an output but gives it a lower score", BY_STATUS, view, &result,
                           failure);
    } else if (ok && is_doubtful && has_answer) {
        ok = process_succeeded(&control) || blame_checker("rejects the expected answer to a case",
                                                          CONVENTION, view, &control, failure);
    } else if (ok && is_doubtful) {
        ok = strcmp(buffer_text(&control.errors), buffer_text(&result.errors)) != 0 ||
             blame_checker("failed before it read the output for a case", "", view, &result,
                           failure);
    }
    if (ok && result.code != 0) {
        buffer_printf(complaint, "printed %s, and the checker %s",
                      show_token(tokens_of(output)).text, process_describe(&result).text);
    }
    return ok;
}

// Without an expected answer, outputs can still be seen to agree with each other.
static void join_tokens(struct tokens tokens, struct buffer *joined) {
    while (!tokens_at_end(&tokens)) {
        struct tokens token = tokens_next(&tokens);
        buffer_append(joined, token.next, (size_t)(token.end - token.next));
        buffer_putc(joined, ' ');
    }
}

bool task_judge(const struct batch *batch, size_t index, const struct buffer *output,
                struct answers *answers, struct buffer *complaint, struct failure *failure) {
    const struct text_task *task = task_of(batch->problem);
    struct case_view view = batch_case(batch, index);
    struct tokens given = tokens_from(buffer_text(output), output->length);
    if (view.answer == NULL) {
        AUTO(buffer) answer = {0};
        bool are_unique = task->programs.checker == NULL && isnan(task->programs.tolerance);
        if (are_unique && is_plain_text(output->data, output->length)) {
            join_tokens(given, &answer);
        } else if (are_unique) {
            buffer_append(&answer, output->data, output->length);
        }
        return answers_set(answers, index, buffer_text(&answer), answer.length, failure);
    }
    bool ok = true;
    if (task->programs.checker != NULL) {
        ok = ask_checker(task, &view, output, complaint, failure);
    } else if (is_plain_text(view.answer, view.answer_size)) {
        compare_tokens(tokens_from(view.answer, view.answer_size), given, task->programs.tolerance,
                       complaint);
    } else {
        compare_bytes(tokens_from(view.answer, view.answer_size), given, complaint);
    }
    return ok && answers_set(answers, index, view.answer, view.answer_size, failure);
}
