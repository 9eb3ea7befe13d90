#include "bench/os/keeper.h"

#include "bench/os/channel.h"
#include "bench/os/files.h"
#include "bench/os/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

const char KEEPER_NAME[] = "kr-keeper";

enum { ARGUMENT_STACK = 1, ARGUMENT_FOLDER, ARGUMENT_PROGRAM };

// Room to recurse once for each cell of the largest grid. Not unlimited, which would leave threads
// with only 2 MiB.
static const rlim_t LARGE_STACK_BYTES = (rlim_t)1 << 30;

static void enlarge_stack(void) {
    struct rlimit stack, space;
    if (getrlimit(RLIMIT_STACK, &stack) != 0 || getrlimit(RLIMIT_AS, &space) != 0) {
        return;
    }
    // Every thread reserves a stack of this size, which must fit a limited address space.
    rlim_t wanted =
        LARGE_STACK_BYTES < space.rlim_cur / 16 ? LARGE_STACK_BYTES : space.rlim_cur / 16;
    if (stack.rlim_cur < wanted) {
        stack.rlim_cur = wanted < stack.rlim_max ? wanted : stack.rlim_max;
        setrlimit(RLIMIT_STACK, &stack);
    }
}

// Writes a keeper_start to `report` just before the exec, and another if that fails.
static _Noreturn void become_program(char **argv, int report) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    // If memory runs out before the watch notices, the kernel should pick the program, not bench.
    system_file_write("/proc/self/oom_score_adj", "1000");
    if (strcmp(argv[ARGUMENT_STACK], "large") == 0) {
        enlarge_stack();
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    uint64_t queued_ns = system_file_number(system_file_read("/proc/self/schedstat").text, 1);
    struct keeper_start start = {.clock_ns = clock_ns(), .queued_ns = queued_ns, .id = getpid()};
    if (argv[ARGUMENT_FOLDER][0] == '\0' || chdir(argv[ARGUMENT_FOLDER]) == 0) {
        descriptor_write(report, &start, sizeof start);
        execvp(argv[ARGUMENT_PROGRAM], argv + ARGUMENT_PROGRAM);
    }
    start.error = errno;
    descriptor_write(report, &start, sizeof start);
    _exit(127);
}

static struct keeper_start start_program(char **argv) {
    int report[2];
    pid_t id = pipe2(report, O_CLOEXEC) == 0 ? fork() : -1;
    if (id < 0) {
        return (struct keeper_start){.error = errno};
    }
    if (id == 0) {
        become_program(argv, report[1]);
    }
    close(report[1]);
    struct keeper_start start = {.clock_ns = clock_ns(), .id = id};
    while (read(report[0], &start, sizeof start) > 0) {
    }
    return start;
}

// Leaves the program unreaped, so that its id still names its group.
static bool program_has_exited(pid_t program) {
    for (;;) {
        siginfo_t child = {0};
        if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || child.si_pid == program) {
            return true;
        }
        if (child.si_pid == 0) {
            return false;
        }
        waitpid(child.si_pid, NULL, 0);
    }
}

static void await_exit_or_request(pid_t program, int child_signals) {
    struct pollfd events[] = {{KEEPER_DESCRIPTOR, POLLIN, 0}, {child_signals, POLLIN, 0}};
    struct signalfd_siginfo signal;
    while (!program_has_exited(program) && poll(events, 2, -1) > 0 && !events[0].revents &&
           read(child_signals, &signal, sizeof signal) > 0) {
    }
}

// Each round may orphan more, which then become the keeper's children.
static void end_descendants(void) {
    struct process_tree tree = {.root = getpid()};
    for (pid_t reaped; (reaped = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (reaped > 0) {
            continue;
        }
        process_tree_scan(&tree);
        bool child_will_die = false;
        for (size_t i = 0; i < tree.count; i++) {
            bool killed = kill(tree.members[i].id, SIGKILL) == 0;
            child_will_die |= killed && tree.members[i].parent == tree.root;
        }
        if (!child_will_die) { // the rest belong to another user
            break;
        }
        waitpid(-1, NULL, 0);
    }
    free(tree.members);
}

static struct process_result end_program(const struct keeper_start *start) {
    struct process_result end = {.wall_ns = (double)(clock_ns() - start->clock_ns)};
    kill(-start->id, SIGKILL);
    kill(start->id, SIGKILL);
    // The first thread's own time can be read only until it is reaped.
    struct system_file schedule = system_file_read("/proc/%d/schedstat", (int)start->id);
    if (schedule.exists) {
        end.first_thread_ns = (double)system_file_number(schedule.text, 0);
        end.queued_ns =
            fmin((double)(system_file_number(schedule.text, 1) - start->queued_ns), end.wall_ns);
    }
    int status = 0;
    waitpid(start->id, &status, 0);
    end.end = WIFEXITED(status) ? PROCESS_EXITED : PROCESS_SIGNALLED;
    end.code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    end_descendants();
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    end.cpu_ns = clock_cpu_seconds(RUSAGE_CHILDREN) * 1e9;
    end.peak_memory_bytes = (uint64_t)usage.ru_maxrss * 1024;
    end.sleeps = (uint64_t)usage.ru_nvcsw;
    return end;
}

// All signals are blocked from the start, so nothing but SIGKILL ends a keeper early.
static void keep(char **argv) {
    prctl(PR_SET_NAME, KEEPER_NAME);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    fcntl(KEEPER_DESCRIPTOR, F_SETFD, FD_CLOEXEC);
    machine_unbind_thread();
    sigset_t child_exit;
    sigemptyset(&child_exit);
    sigaddset(&child_exit, SIGCHLD);
    int child_signals = signalfd(-1, &child_exit, SFD_CLOEXEC);
    struct keeper_start start =
        child_signals < 0 ? (struct keeper_start){.error = errno} : start_program(argv);
    channel_send(KEEPER_DESCRIPTOR, &start, sizeof start, -1);
    if (start.id > 0) {
        await_exit_or_request(start.id, child_signals);
        struct process_result end = end_program(&start);
        channel_send(KEEPER_DESCRIPTOR, &end, sizeof end, -1);
    }
}

// Runs before main, with main's arguments, so that any program linked with this module can be its
// own keeper.
__attribute__((constructor(101))) static void keep_if_asked(int argc, char **argv) {
    if (argc > ARGUMENT_PROGRAM && strcmp(argv[0], KEEPER_NAME) == 0) {
        keep(argv);
        _exit(0);
    }
}
