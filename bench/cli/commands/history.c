// `history` and `bisect`.
#include "bench/base/text.h"
#include "bench/cli/commands/commands.h"
#include "bench/os/stop.h"

#include <string.h>

// The dots of a path such as ../marks are no range.
static bool is_range(const char *word) {
    const char *dots = strstr(word, "..");
    return dots != NULL && dots > word && dots[-1] != '/' && dots[2] != '/' && dots[2] != '.';
}

// Moves the range from the operands to the gate's sides. The other may be the PATH of --gbench.
static bool take_range(struct options *options, const char **range, struct failure *failure) {
    struct name_list *operands = &options->operands;
    bool is_second = operands->count == 2 && !is_range(operands->items[0]);
    const char *text = *range = operands->count > 0 ? operands->items[is_second] : "";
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

    char *copy = (char *)arena_text(&options->arena, text), *dots = strstr(copy, "..");
    *dots = '\0';
    options->gate.base = copy;
    options->gate.head = dots[2] != '\0' ? dots + 2 : "HEAD";
    return true;
}

static bool list_commits(const struct gate_request *gate, struct commit_list *commits,
                         struct failure *failure) {
    struct repository repository;
    struct commit_hash oldest, newest;
    return repository_open(&repository, failure) &&
           repository_resolve(&repository, "OLD", gate->base, &oldest, failure) &&
           repository_resolve(&repository, "NEW", gate->head, &newest, failure) &&
           repository_list_commits(&repository, oldest.text, newest.text, commits, failure) &&
           (commits->count > 1 ||
            fail_with(failure, OUTCOME_BAD_INPUT, "%s and %s are the same commit", gate->base,
                      gate->head));
}

enum outcome command_history(struct options *options, struct failure *failure) {
    const char *range;
    AUTO(commit_list) commits = {0};
    if (!take_range(options, &range, failure) || !gate_options_check(options, failure) ||
        !stop_catch_signals(failure) || !list_commits(&options->gate, &commits, failure)) {
        return failure->outcome;
    }
    AUTO(buffer) quoted = {0}; // the range, as it stands in the command line
    escape_command(&quoted, " %s", range);
    const char *line = options->command_line, *word = strstr(line, quoted.data);
    struct history_request history = {
        .commits = &commits,
        .most_commits = options->most_commits,
        .run_gate = gate_run,
        .command_start = arena_printf(&options->arena, "%.*s ", (int)(word - line), line),
        .command_end = word + quoted.length};
    return compare_and_write(options, &history, failure);
}
