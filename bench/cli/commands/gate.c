#include "bench/cli/commands/commands.h"
#include "bench/os/stop.h"

#include <math.h>
#include <string.h>

static const double THRESHOLD_PERCENT = 5, INSTRUCTIONS_THRESHOLD_PERCENT = 1;

// A bit for each, or 0 if one is unknown.
static unsigned metrics_of(const struct options *options) {
    unsigned metrics = options->gate_metrics.count == 0 ? 1U << METRIC_TIME : 0;
    for (size_t i = 0; i < options->gate_metrics.count; i++) {
        enum metric metric = METRIC_TIME;
        while (strcmp(metric_name(metric), options->gate_metrics.items[i]) != 0) {
            if (++metric == METRIC_FIGURE) {
                return 0;
            }
        }
        metrics |= 1U << metric;
    }
    return options->gate.project.figure != NULL
               ? (metrics & ~(1U << METRIC_TIME)) | 1U << METRIC_FIGURE
               : metrics;
}

bool gate_options_check(const struct options *options, struct failure *failure) {
    const struct gate_request *gate = &options->gate;
    const struct project_request *project = &gate->project;
    const struct selection *selection = &options->selection;
    size_t operands = options->operands.count;
    bool builds = project->build != NULL, pair = project->commands;
    bool has_cmd = selection->contestant_count > 0, commands = pair || has_cmd;
    bool names_sides = gate->base != NULL || gate->head != NULL;
    bool is_foreign = commands || gate->gbench;
    bool selects = first_given(options, "variant isa threads") != NULL;
    bool has_workload =
        first_given(options, "problem") || gate_chooses_workloads(&options->workload);
    unsigned metrics = metrics_of(options), memory = 1U << METRIC_MEMORY;
    if (operands > 0 && !gate->gbench && !pair) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "unexpected argument '%s'; name the sides with --base and --head, or add "
                         "--gbench or --commands",
                         options->operands.items[0]);
    }
    const struct {
        bool is_broken;
        const char *message;
    } rules[] = {
        {gate->gbench + pair + has_cmd > 1, "give only one of --gbench, --commands and --cmd"},
        {pair && (builds || names_sides),
         "--commands does not take --base, --head or --build; for revisions, use --cmd"},
        {pair && operands != 2,
         "--commands needs two commands, each in quotes: bench gate --commands 'OLD' 'NEW'"},
        {has_cmd && !builds, "--cmd needs --base REV and --build COMMAND (--build true if there is "
                             "nothing to build); for two commands, use --commands 'OLD' 'NEW'"},
        {builds && !has_cmd && !gate->gbench && options->workload.problem_file == NULL,
         "--build needs --cmd COMMAND, --gbench PATH or --problem FILE"},
        {builds && gate->base == NULL, "--build needs --base with a git revision"},
        {builds && gate->gbench && (operands != 1 || options->operands.items[0][0] == '/'),
         "with --build, --gbench needs one executable, as a path from the repository's root"},
        {!builds && gate->gbench && operands != 2,
         "--gbench needs two executables: bench gate --gbench OLD NEW; or one, with --build"},
        {!builds && gate->gbench && names_sides,
         "--gbench does not take --base or --head without --build"},
        {!gate->gbench && !pair && gate->base == NULL,
         "gate needs --base with a bench executable, a git revision or a plugin, or else --gbench "
         "OLD NEW or --commands OLD NEW"},
        {metrics == 0, "--metric: expected time, cpu, memory or instructions, or a list of them"},
        {!commands && project->figure != NULL, "--figure goes with --commands or --cmd"},
        {project->higher_is_better && project->figure == NULL,
         "--higher-is-better goes with --figure"},
        {gate->gbench && has_workload, "--gbench does not take a workload"},
        {gate->gbench && selects,
         "--gbench does not take --variant, --isa or --threads; choose benchmarks with --filter"},
        {gate->gbench && metrics & memory,
         "--gbench does not take --metric memory; run the program as a command for that"},
        {commands && (has_workload || selects),
         "a command in a gate takes no workload, --variant, --isa or --threads"},
        {is_foreign && selection_compiles(selection),
         "--cc, --cflags and --ldflags are for sides that are plugins"},
        {!gate->gbench && gate->filter != NULL,
         "--filter goes with --gbench; choose variants with --variant"},
        {!gate->gbench && project->arguments.count > 0, "--arg goes with --gbench"},
        {!commands && first_given(options, "prepare same-output any-output"),
         "--prepare, --same-output and --any-output go with --commands or --cmd"},
        {!commands && options->ok_exits.count > 0, "--ok-exit goes with --commands or --cmd"},
        {commands && gate->renames.count > 0, "--rename is for variants and benchmarks"},
        {!is_foreign && project->folder != NULL, "--cwd goes with --commands, --cmd or --gbench"},
        {selection->explain && metrics == memory,
         "--explain is for time and instructions, not for --metric memory"},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].is_broken) {
            return fail_with(failure, OUTCOME_BAD_INPUT, "%s", rules[i].message);
        }
    }
    return true;
}

static struct gate_request gate_request_from(const struct options *options) {
    const struct gate_request *gate = &options->gate;
    struct gate_request request = *gate;
    request.common = options_request(options);
    request.metrics = metrics_of(options);
    request.threshold_percent = options->verdict.threshold_percent;
    request.allowed = options->verdict.allowed;
    if (isnan(request.threshold_percent)) {
        bool counts = gate_first_metric(&request) == METRIC_INSTRUCTIONS;
        request.count_threshold_percent = INSTRUCTIONS_THRESHOLD_PERCENT;
        request.threshold_percent = counts ? INSTRUCTIONS_THRESHOLD_PERCENT : THRESHOLD_PERCENT;
    }
    if (gate->gbench && gate->project.build != NULL) {
        request.project.benchmarks = options->operands.items[0];
    } else if (gate->gbench || gate->project.commands) {
        request.base = options->operands.items[0];
        request.head = options->operands.items[1];
    }
    return request;
}

enum outcome compare_and_write(const struct options *options, struct history_request *history,
                               struct failure *failure) {
    struct outputs *outputs = outputs_open(options, failure);
    if (outputs == NULL) {
        return failure->outcome;
    }
    struct gate_request request = gate_request_from(options);
    struct comparison comparison = {
        .base_name = request.base,
        .head_name = request.head != NULL                     ? request.head
                     : options->workload.problem_file != NULL ? options->workload.problem_file
                     : request.project.build != NULL          ? "the working tree"
                                                              : "this build",
        .metric = gate_first_metric(&request),
        .threshold_percent = request.threshold_percent,
        .strict = options->verdict.strict};
    if (history != NULL) {
        history->gate = request;
    }
    bool finished = history == NULL ? gate_run(&request, &comparison, failure)
                    : options->command == COMMAND_BISECT
                        ? bisect_run(history, &comparison, failure)
                        : history_run(history, &comparison, failure);

    enum outcome outcome = failure->outcome;
    if (finished || comparison.count > 0) {
        if (!finished) {
            comparison_note(&comparison, history != NULL ? "Not every commit could be measured."
                                                         : "The gate did not finish.");
        }
        outputs_write(outputs, (struct results){.comparison = &comparison}, failure);
        outcome = comparison_outcome(&comparison, NULL, 0);
    }
    comparison_free(&comparison);
    outputs_close(outputs);
    return outcome;
}

enum outcome command_gate(struct options *options, struct failure *failure) {
    return gate_options_check(options, failure) && stop_catch_signals(failure)
               ? compare_and_write(options, NULL, failure)
               : failure->outcome;
}
