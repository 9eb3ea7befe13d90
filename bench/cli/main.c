#include "bench/cli/commands/commands.h"
#include "bench/os/machine.h"
#include "bench/os/stop.h"
#include "bench/worker/protocol.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static enum outcome (*const commands[COMMAND_COUNT])(struct options *, struct failure *) = {
    [COMMAND_RUN] = command_run,        [COMMAND_LIST] = command_list,
    [COMMAND_GEN] = command_gen,        [COMMAND_SOLVE] = command_solve,
    [COMMAND_CHECK] = command_check,    [COMMAND_COMPARE] = command_compare,
    [COMMAND_GATE] = command_gate,      [COMMAND_HISTORY] = command_history,
    [COMMAND_BISECT] = command_history, [COMMAND_REPORT] = command_report,
};

// If a standard descriptor is closed, the next file opened takes its number and gets its output.
// The stand-ins are open the wrong way round, so using them still fails.
static void occupy_standard_descriptors(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0) {
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

static enum outcome run_command(struct options *options, struct failure *failure) {
    struct contestant_set problem = {.observer = progress_start()};
    struct text_task task;
    bool is_ready =
        paths_check(options, failure) &&
        (options->workload.problem_file == NULL || problem_file_open(options, &problem, failure)) &&
        (!options->has_task || task_open(options, &task, &problem, failure));
    problem.observer = NULL;
    uint64_t digest = is_ready ? problem_file_digest(options) : 0;
    enum outcome outcome =
        is_ready ? commands[options->command](options, failure) : failure->outcome;
    problem_file_repeats(options, digest, failure);
    contestant_set_free(&problem);
    return outcome;
}

static enum outcome print_help(const struct options *options) {
    struct buffer text = {0};
    help_write(options, &text);
    fputs(buffer_text(&text), stdout);
    buffer_free(&text);
    return OUTCOME_DONE;
}

static void check_standard_output(struct failure *failure) {
    if (fflush(stdout) != 0) {
        fail_with_errno(failure, "cannot write to standard output");
    } else if (ferror(stdout)) {
        fail_with(failure, OUTCOME_CANNOT, "cannot write to standard output");
    }
}

int main(int argc, char **argv) {
    if (worker_is_wanted(argc, argv)) {
        return worker_serve(argc, argv);
    }
    occupy_standard_descriptors();
    // Past a limit on file size, a write should fail like one to a full disk.
    signal(SIGXFSZ, SIG_IGN);

    struct failure failure = {0};
    struct options options;
    enum outcome outcome = OUTCOME_DONE;
    if (options_parse(argc, argv, &options, &failure)) {
        // Counting threads means starting them, so solve leaves that to the variant that uses any.
        threads_guard(options.command == COMMAND_SOLVE ? 1 : machine_threads());
        outcome =
            options.wants == WANTS_COMMAND ? run_command(&options, &failure) : print_help(&options);
        threads_release();
    }
    arena_free(&options.arena);
    progress_clear();
    check_standard_output(&failure);
    // A reader that has seen enough, such as head, is no error worth a message.
    if (failure.outcome != OUTCOME_DONE && stop_signal() != SIGPIPE) {
        message_error("%s", failure.message);
    }
    return stop_signal() != 0 ? 128 + stop_signal() : (int)outcome_graver(outcome, failure.outcome);
}
