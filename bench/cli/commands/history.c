// `history` and `bisect`.
#include "bench/base/text.h"
#include "bench/cli/commands/commands.h"
#include "bench/os/stop.h"

#include <stdlib.h>
#include <string.h>

// Starts as {0}.
struct range {
    struct buffer old_name, new_name; // as typed
    struct commit_list commits;
    struct buffer word; // the whole range, as it stands in the command line
};

// The dots of a path such as ../marks are no range.
static bool is_range(const char *word) {
    const char *dots = strstr(word, "..");
    return dots != NULL && dots > word && dots[-1] != '/' && dots[2] != '/' && dots[2] != '.';
}

// Moves the range out of the operands, of which the other may be the PATH of --gbench.
static bool take_range(struct options *options, struct range *range, struct failure *failure) {
    struct name_list *operands = &options->operands;
    bool is_second = operands->count == 2 && !is_range(operands->items[0]);
    const char *text = operands->count > 0 ? operands->items[is_second] : "";
    if (!is_range(text)) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "expected a range of commits OLD..NEW, such as v1.0..main%s%s%s",
                         *text != '\0' ? ", not '" : "", text, *text != '\0' ? "'" : "");
    }
    operands->items += !is_second;
    if (--operands->count > 0 && !options->gate.gbench) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "unexpected argument '%s'",
                         operands->items[0]);
    }
    if (options->gate.gbench && options->gate.project.build == NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "--gbench needs --build here, to make each commit's program");
    }
    buffer_putc(&range->word, ' ');
    escape_shell(&range->word, text);
    const char *dots = strstr(text, "..");
    buffer_append(&range->old_name, text, (size_t)(dots - text));
    buffer_puts(&range->new_name, dots[2] != '\0' ? dots + 2 : "HEAD");
    options->gate.base = range->old_name.data;
    options->gate.head = range->new_name.data;
    return true;
}

static bool list_commits(struct range *range, struct failure *failure) {
    struct repository repository;
    struct commit_hash oldest, newest;
    return repository_open(&repository, failure) &&
           repository_resolve(&repository, "OLD", range->old_name.data, &oldest, failure) &&
           repository_resolve(&repository, "NEW", range->new_name.data, &newest, failure) &&
           repository_list_commits(&repository, oldest.text, newest.text, &range->commits,
                                   failure) &&
           (range->commits.count > 1 ||
            fail_with(failure, OUTCOME_BAD_INPUT, "%s and %s are the same commit",
                      range->old_name.data, range->new_name.data));
}

static enum outcome carry_out(const struct options *options, history_function *run,
                              struct failure *failure) {
    struct options as_gate = *options;
    struct range range = {0};
    bool ok = take_range(&as_gate, &range, failure) && gate_options_check(&as_gate, failure) &&
              stop_catch_signals(failure) && list_commits(&range, failure);
    const char *line = options->command_line, *word = strstr(line, buffer_text(&range.word));
    char *start = xasprintf("%.*s ", (int)(word - line), line);
    const struct history_request history = {.commits = &range.commits,
                                            .most_commits = options->most_commits,
                                            .run_gate = gate_run,
                                            .command_start = start,
                                            .command_end = word + range.word.length};
    enum outcome outcome =
        ok ? compare_and_write(&as_gate, run, history, failure) : failure->outcome;
    free(start);
    buffer_free(&range.word);
    buffer_free(&range.old_name);
    buffer_free(&range.new_name);
    commit_list_free(&range.commits);
    return outcome;
}

enum outcome command_history(const struct options *options, struct failure *failure) {
    return carry_out(options, history_run, failure);
}

enum outcome command_bisect(const struct options *options, struct failure *failure) {
    return carry_out(options, bisect_run, failure);
}
