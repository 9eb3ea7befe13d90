#include "bench/cli/commands/commands.h"
#include "bench/os/machine.h"
#include "bench/os/stop.h"
#include "bench/worker/protocol.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static command_function *const commands[COMMAND_COUNT] = {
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
        if (options.wants != WANTS_COMMAND) {
            help_print(&options);
        } else if (paths_check(&options, &failure)) {
            outcome = run_with_problem(commands[options.command], &options, &failure);
        }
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
