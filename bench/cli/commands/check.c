// bench check, which prints its results as they come.
#include "bench/cli/commands/commands.h"
#include "bench/os/stop.h"
#include "bench/render/terminal/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// A larger case is left to its file.
enum { MOST_LINES_SHOWN = 24, MOST_BYTES_SHOWN = 1200 };

// A process runs one check.
static FILE *printed;
static const struct options *asked;

// Prints beside the status, or with an empty one under the text of the line before.
__attribute__((format(printf, 2, 3))) static void print_line(const char *status, const char *format,
                                                             ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    AUTO(buffer) line = {0};
    enum tone tone = strcmp(status, "ok") == 0        ? TONE_GOOD
                     : strcmp(status, "skipped") == 0 ? TONE_DOUBT
                                                      : TONE_BAD;
    const struct document document = {.out = &line, .colour = stream_takes_colour(printed)};
    terminal_span(&document, *status ? tone : TONE_PLAIN, phrase_of("%-9s", status).text);
    escape_terminal(&line, text);
    progress_clear();
    fprintf(printed, "%s\n", line.data);
    fflush(printed);
    free(text);
}

static void print_lines(const char *status, const char *indent, const struct buffer *text) {
    for (const char *line = buffer_text(text); *line;) {
        int length = (int)strcspn(line, "\n");
        print_line(status, "%s%.*s", indent, length, line);
        line += length + (line[length] == '\n');
    }
}

static struct phrase row_label(const struct row_state *row) {
    struct phrase label = phrase_of("%s", row->name);
    if (*row->entry.isa) {
        phrase_add(&label, " (%s)", row->entry.isa);
    }
    if (row->entry.threads > 1) {
        phrase_add(&label, " on %d threads", row->entry.threads);
    }
    return label;
}

// Such as "surface: edges, simd on portable, avx2". A variant's rows are adjacent.
static void print_target(const char *status, const struct check_target *target) {
    const struct row_list *rows = &target->rows;
    struct phrase line = phrase_of("%s: ", target->hunt.problem->name);
    for (size_t i = 0; i < rows->count; i++) {
        if (i == 0 || rows->items[i].variant != rows->items[i - 1].variant) {
            phrase_add(&line, "%s%s", i ? ", " : "", rows->items[i].name);
        }
    }
    const char *separator = " on ";
    for (kr_isa isa = 0; isa < KR_ISA_COUNT; isa++) {
        for (size_t i = 0; i < rows->count; i++) {
            if (strcmp(rows->items[i].entry.isa, kr_isa_name(isa)) == 0) {
                phrase_add(&line, "%s%s", separator, kr_isa_name(isa));
                separator = ", ";
                break;
            }
        }
    }
    print_line(status, "%s", line.text);
}

static void print_passed(const struct check_target *target, const struct passed *passed,
                         const char *ending) {
    struct phrase largest = size_describe_limit(target->hunt.problem, passed->largest);
    print_line("", "%s passed%s%s", phrase_count((int64_t)passed->cases, "case").text,
               passed->cases > 0 ? phrase_of(", %s", largest.text).text : "", ending);
    if (passed->left_out > 0) {
        print_line("", "A variant was not given the cases that are too large for it.");
    }
}

static const char *limits_name(const struct check_target *target) {
    return target->hunt.bounds == &target->hunt.problem->judge ? "judge" : "full";
}

static void print_hunt_pass(const struct check_target *target, const struct hunt_result *result) {
    const struct passed *passed = result->passed, total = result->total;
    print_target(total.cases ? "ok" : "skipped", target);
    print_passed(target, &total, "");
    const struct bounds *bounds = target->hunt.bounds;
    struct phrase sizes =
        problem_is_built_in(target->hunt.problem)
            ? phrase_of("--limits %s", limits_name(target))
            : phrase_of("--n %" PRIu64 "..%" PRIu64, bounds->min_side, bounds->max_side);
    print_line("", "%s edge, %s %s, %s mixed; %s --seed %" PRIu64,
               units_count(passed[HUNT_OPENING].cases).text,
               units_count(passed[HUNT_EXHAUSTIVE].cases).text,
               target->hunt.problem->has_kernels ? "exhaustive" : "small",
               units_count(passed[HUNT_MIXED].cases).text, sizes.text, target->hunt.seed);
    if (total.cases > 0 && total.cases < ENOUGH_CASES) {
        print_line("", "So few cases prove little; raise --seconds or --count.");
    }
}

static void print_files_summary(const struct check_target *target,
                                const struct files_summary *summary) {
    print_target(summary->failed ? "failed" : summary->passed.cases ? "ok" : "skipped", target);
    print_passed(
        target, &summary->passed,
        phrase_of("; files failed: %zu, skipped: %zu", summary->failed, summary->skipped).text);
}

static struct phrase expected_answer(const struct counterexample *found) {
    const struct row_state *row = &found->state;
    return phrase_of(
        "%s (%s)",
        answers_describe(&found->expected, (size_t)row->failed_case, row->failed_byte).text,
        found->reference);
}

static void print_file(const char *path, const struct stored_result *result) {
    if (result->unreadable.outcome != OUTCOME_DONE) {
        message_error("%s", result->unreadable.message);
    }
    print_lines("wrong", "", &result->wrong_files);
    if (result->skipped.length > 0) {
        print_line("skipped", "%s: %s", path, result->skipped.data);
    }
    const struct counterexample *found = &result->found;
    if (counterexample_exists(found)) {
        // A complaint about a longer answer has quoted the expected one.
        bool adds_expected = answers_are_numbers(&found->expected) &&
                             found->state.status == ROW_WRONG &&
                             found->state.failed_case != UNKNOWN_COUNT;
        print_line(row_status_name(found->state.status), "%s: %s %s%s%s", path,
                   row_label(&found->state).text, found->state.detail,
                   adds_expected ? "; expected " : "",
                   adds_expected ? expected_answer(found).text : "");
    }
}

static void print_cases(const struct batch *batch) {
    AUTO(buffer) text = {0};
    for (size_t i = 0;
         i < batch->cases && batch->problem->has_text && batch->items <= MOST_BYTES_SHOWN; i++) {
        case_write(batch, i, &text);
    }
    size_t lines = 0;
    for (size_t i = 0; i < text.length; i++) {
        lines += text.data[i] == '\n';
    }
    if (lines <= MOST_LINES_SHOWN && text.length <= MOST_BYTES_SHOWN &&
        strlen(buffer_text(&text)) == text.length) {
        print_lines("", "  ", &text);
    }
}

static void print_origin(const struct check_failure *failure) {
    struct phrase origin = batch_describe(&failure->counterexample->batch);
    if (strcmp(origin.text, failure->first_size.text) != 0) {
        phrase_add(&origin, ", shrunk from %s", failure->first_size.text);
    }
    if (failure->source) {
        phrase_add(&origin, ", found in %s", failure->source);
    }
    print_line("", "input:    %s", origin.text);
    print_cases(&failure->counterexample->batch);
}

static void print_answers(const struct counterexample *found) {
    // A buffer is shown only where it differs.
    if (found->state.failed_case != UNKNOWN_COUNT &&
        (found->state.differs || found->batch.problem->has_text)) {
        struct phrase which = phrase_of(" for case %" PRId64, found->state.failed_case + 1);
        print_line("", "expected: %s%s", expected_answer(found).text,
                   found->batch.cases > 1 ? which.text : "");
    }
    print_line("", "but it:   %s", found->state.detail);
}

static void print_advice(const struct check_target *target, const struct check_failure *failure) {
    const struct batch *batch = &failure->counterexample->batch;
    if (!failure->repeats) {
        print_line("", "It has not failed again since, so it does not repeat: look for "
                       "uninitialised memory or a race.");
    } else if (batch->cases > 1) {
        print_line("", "It fails only on several cases together: is some state not reset?");
    }
    if (contestant_is_users(target->contestant) &&
        !case_within(batch, 0, &batch->problem->judge, NULL)) {
        print_line("", "This case is outside the judge's limits: see --limits judge.");
    }
}

static void write_replay(const struct check_target *target, const struct check_failure *failure,
                         struct buffer *line) {
    const struct row_state *row = &failure->counterexample->state;
    const struct limits *limits = &asked->selection.limits;
    escape_shell(line, program_invocation_name);
    buffer_puts(line, " check");
    problem_append_options(target->hunt.problem, false, line);
    contestant_write_options(&target->build->spec, line);
    if (target->contestant != target->build) {
        contestant_write_options(&target->contestant->spec, line);
    } else {
        escape_option(line, "--variant", row->entry.variant);
    }
    if (*row->entry.isa) {
        escape_option(line, "--isa", row->entry.isa);
    }
    if (row->entry.threads > 1 || row->variant->threaded) {
        buffer_printf(line, " --threads %d", row->entry.threads);
    }
    if (asked->selection.case_limits != LIMITS_DEFAULT) {
        escape_option(line, "--limits", limits_name(target));
    }
    // A slow contestant needs its longer limit to reach its wrong answer again.
    if (row->status == ROW_TIMEOUT || limits->seconds > (double)DEFAULT_TIME_LIMIT_SECONDS) {
        buffer_printf(line, " --time-limit %g", limits->seconds);
    }
    if (first_given(asked, "memory-limit") != NULL) {
        buffer_printf(line, " --memory-limit %" PRIu64, limits->memory_bytes);
    }
    escape_option(line, "--out", asked->check.out_folder);
    escape_option(line, "--cases", failure->saved);
    if (failure->saved == NULL) {
        struct recipe recipe = batch_case(&failure->counterexample->batch, 0).recipe;
        recipe.input = asked->workload.inputs.count > 0 ? asked->workload.inputs.items[0] : NULL;
        recipe_write_options(&recipe, line);
        buffer_printf(line, " --seed %" PRIu64 " --count 1", recipe.seed);
    }
}

static void print_failure(const struct check_target *target, const struct check_failure *failure) {
    const struct counterexample *found = failure->counterexample;
    print_line(row_status_name(found->state.status), "%s: %s", target->hunt.problem->name,
               row_label(&found->state).text);
    print_origin(failure);
    print_answers(found);
    print_advice(target, failure);
    if (failure->saved) {
        print_line("", "saved:    %s and .ans", failure->saved);
    }
    // Without a file, a recipe replays one case.
    if (failure->saved || (!found->batch.problem->has_text && found->batch.cases == 1)) {
        // Already quoted safely, and it must name the same files byte for byte.
        AUTO(buffer) line = {0};
        write_replay(target, failure, &line);
        fprintf(printed, "%9sreplay:   %s\n", "", buffer_text(&line));
    }
}

static void print_refusal(const struct check_target *target) {
    print_line("failed", "%s %s", target->contestant->spec.name, target->contestant->spec.refusal);
}

enum outcome command_check(struct options *options, struct failure *failure) {
    static const struct check_listener listener = {print_hunt_pass, print_file, print_files_summary,
                                                   print_failure, print_refusal};
    struct outputs *outputs = stop_catch_signals(failure) ? outputs_open(options, failure) : NULL;
    if (outputs == NULL) {
        return failure->outcome;
    }
    asked = options;
    printed = outputs_stream(outputs);
    for (size_t i = 0; i < options->selection.isas.count; i++) {
        kr_isa isa;
        if (kr_isa_from_name(options->selection.isas.items[i], &isa) && !kr_isa_supported(isa)) {
            print_line("skipped", "%s: this CPU does not have it", kr_isa_name(isa));
        }
    }
    struct request request = options_request(options);
    AUTO(gradebook) book = {0};
    enum outcome outcome = check_run(&request, &options->check, &listener, &book, failure);
    outputs_write(outputs, (struct results){.gradebook = &book}, failure);
    outputs_close(outputs);
    return outcome;
}
