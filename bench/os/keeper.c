#include "bench/os/keeper.h"

#include "bench/os/files.h"
#include "bench/os/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

const char KEEPER_NAME[] = "kr-keeper";

// For one program.
struct keeper {
    int child_signals, given[GIVEN_COUNT];
    struct keeper_request request;
    char *text, **arguments; // which the environment follows
    struct rusage before;    // of the earlier programs
    long peak_kib;
    struct tracer tracer;
};

// Room to recurse once for each cell of the largest grid. Not unlimited, which would leave threads
// with only 2 MiB.
static const rlim_t LARGE_STACK_BYTES = (rlim_t)1 << 30;

static void enlarge_stack(void) {
    struct rlimit stack, space;
    getrlimit(RLIMIT_STACK, &stack);
    getrlimit(RLIMIT_AS, &space);
    // Every thread reserves a stack of this size, which must fit a limited address space.
    rlim_t wanted = MIN(LARGE_STACK_BYTES, space.rlim_cur / 16);
    stack.rlim_cur = MAX(stack.rlim_cur, MIN(wanted, stack.rlim_max));
    setrlimit(RLIMIT_STACK, &stack);
}

// Writes a keeper_start to `report` just before the exec, and another if that fails.
static _Noreturn void become_program(const struct keeper *keeper, int report) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    // If memory runs out before the watch notices, the kernel should pick the program, not bench.
    system_file_write("/proc/self/oom_score_adj", "1000");
    if (keeper->request.large_stack) {
        enlarge_stack();
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    uint64_t queued_ns = system_file_number(system_file_read("/proc/self/schedstat").text, 1);
    struct keeper_start start = {.clock_ns = clock_ns(), .queued_ns = queued_ns, .id = getpid()};
    if (keeper->given[GIVEN_FOLDER] < 0 || fchdir(keeper->given[GIVEN_FOLDER]) == 0) {
        descriptor_write(report, &start, sizeof start);
        char is_traced = 0;
        if (keeper->request.traces && read(report, &is_traced, 1) > 0 && is_traced) {
            tracer_install_filter(keeper->tracer.trace.kind);
        }
        environ = keeper->arguments + keeper->request.argument_count + 1;
        execvp(keeper->arguments[0], keeper->arguments);
    }
    start.error = errno;
    descriptor_write(report, &start, sizeof start);
    _exit(127);
}

// As waitpid. getrusage would give the peak of all programs so far.
static pid_t reap(struct keeper *keeper, pid_t id, int *status, int options) {
    struct rusage usage = {0};
    pid_t reaped = wait4(id, status, options, &usage);
    keeper->peak_kib = MAX(keeper->peak_kib, usage.ru_maxrss);
    return reaped;
}

// Lets a traced process go on, or reaps one that has ended, but for `spared`. Returns its id, 0 if
// nothing has happened, and -1 if no process is left or `spared` has ended.
static pid_t handle_child(struct keeper *keeper, pid_t spared) {
    siginfo_t child = {0};
    if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0) {
        return -1;
    }
    if (child.si_pid != 0 && child.si_code != CLD_TRAPPED) {
        if (child.si_pid == spared) {
            return -1;
        }
        tracer_see_end(&keeper->tracer, &child);
    }
    int status = 0;
    if (child.si_pid != 0 && reap(keeper, child.si_pid, &status, 0) > 0 && WIFSTOPPED(status)) {
        tracer_see_stop(&keeper->tracer, child.si_pid, status);
    }
    return child.si_pid;
}

// Looks after the children until `descriptor` can be read, the time is up, or as handle_child
// ends. Returns whether it is the last.
static bool await_children(struct keeper *keeper, pid_t spared, int descriptor, double seconds) {
    struct pollfd events[] = {{descriptor, POLLIN, 0}, {keeper->child_signals, POLLIN, 0}};
    struct signalfd_siginfo signal;
    struct profiler *profiler = &keeper->tracer.profiler;
    double ends = clock_seconds() + seconds;
    for (pid_t child; (child = handle_child(keeper, spared)) >= 0;) {
        if (profiler->count > 0 && clock_seconds() >= profiler->next_look) {
            profiler_look(profiler);
        }
        double wakes = profiler->count > 0 ? fmin(ends, profiler->next_look) : ends;
        long ns = child > 0 ? 0 : (long)(1e9 * fmin(fmax(0, wakes - clock_seconds()), 1e6));
        if (ppoll(events, 2, &(struct timespec){ns / 1000000000, ns % 1000000000}, NULL) < 0 ||
            events[0].revents || clock_seconds() >= ends ||
            (events[1].revents && read(events[1].fd, &signal, sizeof signal) < 0)) {
            return false;
        }
    }
    return true;
}

static struct keeper_start start_program(struct keeper *keeper) {
    int report[2];
    pid_t id = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, report) == 0 ? fork() : -1;
    if (id < 0) {
        return (struct keeper_start){.error = errno};
    }
    if (id == 0) {
        become_program(keeper, report[1]);
    }
    close(report[1]);
    struct keeper_start start = {.clock_ns = clock_ns(), .id = id};
    if (keeper->request.traces && read(report[0], &start, sizeof start) > 0 && start.error == 0) {
        char is_traced = (char)tracer_attach(&keeper->tracer, id);
        descriptor_write(report[0], &is_traced, 1);
        await_children(keeper, id, report[0], INFINITY);
    }
    while (read(report[0], &start, sizeof start) > 0) {
    }
    close(report[0]);
    return start;
}

// The CPU time of all descendants so far. `name` gets that of one that is left, unless it is a
// daemon, with a session of its own, and those are spared.
static double survey_descendants(bool spares_daemons, char name[16]) {
    struct process_tree tree = {.root = getpid(), .oldest = getpid()};
    double seconds = clock_cpu_seconds(RUSAGE_CHILDREN);
    process_tree_scan(&tree);
    for (size_t i = 0; i < tree.count; i++) {
        clockid_t clock;
        if (clock_getcpuclockid(tree.members[i].id, &clock) == 0) {
            seconds += 1e-9 * (double)clock_read_ns(clock);
        }
        if (!spares_daemons || getsid(tree.members[i].id) == getsid(0)) {
            process_name(tree.members[i].id, name);
        }
    }
    free(tree.members);
    return seconds;
}

// What the program has left may be a helper that ends at once, or an idle daemon. Its work is
// undone if it lasts for longer than the program did, or adds a tenth to the CPU time.
static void find_undone_work(struct keeper *keeper, struct process_result *end) {
    char *name = keeper->tracer.newest_program; // one that is left may be yet to exec
    name[0] = '\0';
    double before = survey_descendants(false, name);
    if (name[0] != '\0') {
        await_children(keeper, 0, keeper->given[GIVEN_REPORT], fmin(0.1 + end->wall_ns / 1e9, 1));
        double added = survey_descendants(true, end->left_running) - before;
        if (added > fmax(0.001, before / 10) && !keeper->tracer.saw_stop_signal) {
            memcpy(end->left_running, name, sizeof end->left_running);
        }
    }
}

// Each round may orphan more, which then become the keeper's children.
static void end_descendants(struct keeper *keeper) {
    struct process_tree tree = {.root = getpid()};
    for (pid_t reaped; (reaped = reap(keeper, -1, NULL, WNOHANG)) >= 0;) {
        if (reaped > 0) {
            continue;
        }
        process_tree_scan(&tree);
        bool child_will_die = false;
        for (size_t i = 0; i < tree.count; i++) {
            bool killed = kill(tree.members[i].id, SIGKILL) == 0;
            child_will_die |= killed && tree.members[i].parent == tree.root;
        }
        if (!child_will_die) {
            close(KEEPER_DESCRIPTOR); // the rest are another user's, and would count for the next
            break;
        }
        reap(keeper, -1, NULL, 0);
    }
    free(tree.members);
}

static double ns_between(struct timeval first, struct timeval last) {
    return (double)(last.tv_sec - first.tv_sec) * 1e9 +
           (double)(last.tv_usec - first.tv_usec) * 1e3;
}

// The program is still unreaped, so its id names its group.
static struct process_result end_program(struct keeper *keeper, const struct keeper_start *start,
                                         bool has_exited) {
    struct process_result end = {.wall_ns = (double)(clock_ns() - start->clock_ns)};
    if (!keeper->request.traces || !has_exited) {
        kill(-start->id, SIGKILL);
        kill(start->id, SIGKILL);
    }
    // The first thread's own time can be read only until it is reaped.
    struct system_file schedule = system_file_read("/proc/%d/schedstat", (int)start->id);
    if (schedule.exists) {
        end.first_thread_ns = (double)system_file_number(schedule.text, 0);
        end.queued_ns =
            fmin((double)(system_file_number(schedule.text, 1) - start->queued_ns), end.wall_ns);
    }
    int status = 0;
    // Its traced threads must be reaped first.
    for (pid_t reaped = 0; reaped >= 0 && (reaped != start->id || WIFSTOPPED(status));) {
        reaped = reap(keeper, -1, &status, 0);
    }
    end.end = WIFEXITED(status) ? PROCESS_EXITED : PROCESS_SIGNALLED;
    end.code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    if (keeper->request.traces && keeper->tracer.trace.kind == TRACE_FILES &&
        process_succeeded(&end)) {
        find_undone_work(keeper, &end);
    }
    // Its exit status may be one that --ok-exit excuses. From 128 on, a shell has told of the
    // signal.
    if (keeper->tracer.fault != 0 && end.end == PROCESS_EXITED && end.code < 128) {
        end.end = PROCESS_SIGNALLED;
        end.code = keeper->tracer.fault;
        memcpy(end.crashed, keeper->tracer.faulty_program, sizeof end.crashed);
    }
    end_descendants(keeper);
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    end.system_ns = ns_between(keeper->before.ru_stime, usage.ru_stime);
    end.cpu_ns = ns_between(keeper->before.ru_utime, usage.ru_utime) + end.system_ns;
    end.peak_memory_bytes = (uint64_t)keeper->peak_kib * 1024;
    end.sleeps = (uint64_t)(usage.ru_nvcsw - keeper->before.ru_nvcsw);
    return end;
}

// Descriptors take the lowest free numbers, so the program's arrive in their places.
static bool receive_request(struct keeper *keeper) {
    struct keeper_request *request = &keeper->request;
    for (int i = 0; i < KEEPER_DESCRIPTOR; i++) {
        close(i);
    }
    for (int i = 0; i < GIVEN_COUNT; i++) {
        keeper->given[i] = -1;
        if (!channel_receive(KEEPER_DESCRIPTOR, request, sizeof *request, &keeper->given[i])) {
            return false;
        }
        fcntl(keeper->given[i], F_SETFD, i < GIVEN_FOLDER ? 0 : FD_CLOEXEC);
    }
    char *text = keeper->text = xcalloc(request->text_size, 1);
    size_t count = request->argument_count + 1 + request->variable_count;
    keeper->arguments = xcalloc(count + 1, sizeof(char *));
    bool ok = channel_receive(KEEPER_DESCRIPTOR, text, request->text_size, NULL);
    for (size_t i = 0; ok && i < count; i++) {
        keeper->arguments[i] = i == request->argument_count ? NULL : (text += strlen(text) + 1);
    }
    return ok;
}

static void keep(struct keeper *keeper) {
    int report = keeper->given[GIVEN_REPORT];
    struct trace *trace = &keeper->tracer.trace;
    keeper->tracer.logs = keeper->text;
    trace->kind = keeper->request.trace_kind;
    getrusage(RUSAGE_CHILDREN, &keeper->before);
    struct keeper_start start =
        keeper->child_signals < 0 ? (struct keeper_start){.error = EMFILE} : start_program(keeper);
    descriptor_write(report, &start, sizeof start);
    if (start.id > 0) {
        bool has_exited = await_children(keeper, start.id, report, INFINITY);
        struct process_result end = end_program(keeper, &start, has_exited);
        descriptor_write(report, &end, sizeof end);
    }
    if (keeper->request.traces) {
        trace->facts.is_void |= trace->facts.stops == 0; // the first exec would have been a stop
        trace_send(report, trace);
    }
    close(report);
    close(keeper->given[GIVEN_FOLDER]);
    free(keeper->arguments);
    free(keeper->text);
}

// Runs before main, with main's arguments, so that any program linked with this module can be its
// own keeper. All signals are blocked from the start, so nothing but SIGKILL ends it early.
__attribute__((constructor(101))) static void keep_if_asked(int argc, char **argv) {
    if (argc != 1 || strcmp(argv[0], KEEPER_NAME) != 0) {
        return;
    }
    prctl(PR_SET_NAME, KEEPER_NAME);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    fcntl(KEEPER_DESCRIPTOR, F_SETFD, FD_CLOEXEC);
    machine_unbind_thread();
    sigset_t child_exit;
    sigemptyset(&child_exit);
    sigaddset(&child_exit, SIGCHLD);
    int child_signals =
        fcntl(signalfd(-1, &child_exit, SFD_CLOEXEC), F_DUPFD_CLOEXEC, KEEPER_DESCRIPTOR);
    const struct keeper blank = {.child_signals = child_signals};
    for (struct keeper keeper = blank; receive_request(&keeper); keeper = blank) {
        keep(&keeper);
    }
    _exit(0);
}
