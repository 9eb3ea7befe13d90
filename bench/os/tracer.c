// A seccomp filter stops the program only at the system calls that name a file, or for timed loops
// at those that read a CPU clock, so that all others run at full speed.
#include "bench/os/keeper.h"

#include "bench/os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    NONE = -1,
    BY_FLAGS = 0, // the next argument tells the use
    MOVED = USE_READ | USE_CHANGED,
    RUN = USE_READ | USE_EXECUTED,
};

// `folder` and `path` are the numbers of arguments.
static const struct file_call {
    long number;
    int folder, path;
    unsigned uses;
} CALLS[] = {
#ifdef SYS_open // newer architectures have only the calls that take a folder
    {SYS_open, NONE, 0, BY_FLAGS},
    {SYS_creat, NONE, 0, USE_CHANGED},
    {SYS_stat, NONE, 0, USE_SOUGHT},
    {SYS_lstat, NONE, 0, USE_SOUGHT},
    {SYS_access, NONE, 0, USE_SOUGHT},
    {SYS_unlink, NONE, 0, USE_CHANGED},
    {SYS_mkdir, NONE, 0, USE_CHANGED},
    {SYS_rename, NONE, 0, MOVED},
    {SYS_rename, NONE, 1, USE_CHANGED},
    {SYS_link, NONE, 0, USE_READ},
#endif
#ifdef SYS_renameat
    {SYS_renameat, 0, 1, MOVED},
    {SYS_renameat, 2, 3, USE_CHANGED},
#endif
    {SYS_openat, 0, 1, BY_FLAGS},
    {SYS_openat2, 0, 1, USE_READ},
    {SYS_execve, NONE, 0, RUN},
    {SYS_execveat, 0, 1, RUN},
    {SYS_newfstatat, 0, 1, USE_SOUGHT},
    {SYS_statx, 0, 1, USE_SOUGHT},
    {SYS_faccessat, 0, 1, USE_SOUGHT},
    {SYS_faccessat2, 0, 1, USE_SOUGHT},
    {SYS_chdir, NONE, 0, USE_SOUGHT},
    {SYS_unlinkat, 0, 1, USE_CHANGED},
    {SYS_mkdirat, 0, 1, USE_CHANGED},
    {SYS_renameat2, 0, 1, MOVED},
    {SYS_renameat2, 2, 3, USE_CHANGED},
    {SYS_linkat, 0, 1, USE_READ},
    // With these, files may be read by a server, by the kernel or under another root.
    {SYS_connect, NONE, NONE, 0},
    {SYS_io_uring_setup, NONE, NONE, 0},
    {SYS_chroot, NONE, NONE, 0},
    {SYS_pivot_root, NONE, NONE, 0},
    {SYS_ptrace, NONE, NONE, 0},
};

long tracer_request(int what, pid_t id, uintptr_t address, uintptr_t data) {
    return syscall(SYS_ptrace, what, id, address, data);
}

bool tracer_attach(struct tracer *tracer, pid_t program) {
    tracer->program = program;
    if (tracer->trace.kind != TRACE_FILES) {
        tracer->profiler = profiler_create(&tracer->trace);
    }
    return (tracer->trace.kind == TRACE_FILES || stack_load_library()) &&
           tracer_request(PTRACE_SEIZE, program, 0,
                          PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEFORK |
                              PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_TRACESYSGOOD |
                              PTRACE_O_EXITKILL) == 0;
}

void tracer_install_filter(enum trace_kind kind) {
    enum { COUNT = COUNT_OF(CALLS) };
    struct sock_filter code[COUNT + 3] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        [COUNT + 1] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE)};
    for (size_t i = 0; i < COUNT; i++) {
        code[i + 1] = (struct sock_filter)BPF_JUMP(
            BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)CALLS[i].number, (uint8_t)(COUNT - i), 0);
    }
    struct sock_filter clocks[] = {
        code[0],
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_getrusage, 5, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clock_gettime, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, CLOCK_PROCESS_CPUTIME_ID, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, CLOCK_THREAD_CPUTIME_ID, 1, 0),
        code[COUNT + 1],
        code[COUNT + 2]};
    if (kind != TRACE_TIME) {
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
              kind == TRACE_FILES ? &(struct sock_fprog){COUNT_OF(code), code}
                                  : &(struct sock_fprog){COUNT_OF(clocks), clocks});
    }
}

bool tracer_read(pid_t id, uint64_t address, void *bytes, size_t size) {
    void *remote = (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
    return process_vm_readv(id, &(struct iovec){bytes, size}, 1, &(struct iovec){remote, size}, 1,
                            0) > 0;
}

static bool is_special(const char *path) {
    return path_within("/proc", path) || path_within("/sys", path) ||
           (path_within("/dev", path) && !path_within("/dev/shm", path));
}

// Resolves as much of the path as exists. Removing a link does not change what it leads to.
static void add_file(struct trace *trace, char *path, unsigned uses, bool follows) {
    char real[PATH_MAX];
    struct stat facts;
    bool exists = (follows ? stat(path, &facts) : lstat(path, &facts)) == 0;
    char *rest = follows ? path + strlen(path) : strrchr(path, '/');
    for (bool found = false; !found;) {
        char kept = *rest;
        *rest = '\0';
        found = realpath(rest > path ? path : "/", real) != NULL;
        char *slash = strrchr(path, '/');
        *rest = kept;
        rest = found ? rest : slash;
    }
    struct path whole = path_format("%s%s", real[1] == '\0' && *rest != '\0' ? "" : real, rest);
    if (!is_special(whole.text)) {
        trace_add(trace, whole.text,
                  uses | (exists ? 0 : USE_ABSENT) | (uses != USE_CHANGED ? USE_CONSULTED : 0));
    }
    // A traced program gains no privileges.
    trace->facts.is_void |= exists && uses & USE_EXECUTED && facts.st_mode & (S_ISUID | S_ISGID);
}

static unsigned uses_of_open(uint64_t flags) {
    return flags & O_PATH                                       ? USE_SOUGHT
           : (flags & O_ACCMODE) == O_RDONLY                    ? USE_READ
           : (flags & O_ACCMODE) == O_WRONLY || flags & O_TRUNC ? USE_CHANGED
                                                                : MOVED;
}

static void see_path(struct trace *trace, pid_t id, const struct file_call *call,
                     const uint64_t *arguments) {
    char name[PATH_MAX + 1] = "";
    if (!tracer_read(id, arguments[call->path], name, PATH_MAX)) {
        trace->facts.is_partial |= errno != EFAULT;
    }
    if (name[0] == '\0' || is_special(name)) {
        return;
    }
    int folder = call->folder == NONE ? AT_FDCWD : (int)arguments[call->folder];
    struct path path = name[0] == '/'       ? path_format("%s", name)
                       : folder == AT_FDCWD ? path_format("/proc/%d/cwd/%s", id, name)
                                            : path_format("/proc/%d/fd/%d/%s", id, folder, name);
    unsigned uses = call->uses == BY_FLAGS ? uses_of_open(arguments[call->path + 1]) : call->uses;
    add_file(trace, path.text, uses, !(call->uses & USE_CHANGED));
}

// The C library tries to reach its cache of names, which is seldom there.
static bool reaches_nothing(pid_t id, const uint64_t *arguments) {
    struct sockaddr_un address = {0};
    return tracer_read(id, arguments[1], &address, sizeof address - 1) &&
           address.sun_family == AF_UNIX && strstr(address.sun_path, "/nscd/") != NULL;
}

static void see_call(struct trace *trace, pid_t id) {
    struct __ptrace_syscall_info call = {0};
    tracer_request(PTRACE_GET_SYSCALL_INFO, id, sizeof call, (uintptr_t)&call);
    long number = call.op == PTRACE_SYSCALL_INFO_SECCOMP ? (long)call.seccomp.nr : NONE;
    trace->facts.stops += number != NONE;
    trace->facts.is_void |= number == SYS_ptrace; // a process can have only one tracer
    for (const struct file_call *known = CALLS; known < CALLS + COUNT_OF(CALLS); known++) {
        if (known->number == number && known->path != NONE) {
            see_path(trace, id, known, call.seccomp.args);
        } else if (known->number == number) {
            trace->facts.is_partial |=
                number != SYS_connect || !reaches_nothing(id, call.seccomp.args);
        }
    }
}

static bool writes_to_inner_pipe(pid_t id) {
    struct stat its, output, errors;
    return stat(path_format("/proc/%d/fd/1", id).text, &its) == 0 && S_ISFIFO(its.st_mode) &&
           fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &errors) == 0 &&
           its.st_ino != output.st_ino && its.st_ino != errors.st_ino;
}

static void see_exec(struct tracer *tracer, pid_t id) {
    // The kernel itself opens a script's interpreter.
    struct path path = path_format("/proc/%d/exe", id);
    add_file(&tracer->trace, path.text, RUN, true);
    // A 32-bit program has other numbers for its calls.
    enum { CLASS_AT = 4 };
    tracer->trace.facts.is_void |= system_file_read("%s", path.text).text[CLASS_AT] == 1;
    process_name(id, tracer->newest_program);
    // Scripts probe with the system's programs, whose failures count only in the command itself.
    tracer->program_execs += id == tracer->program;
    char real[PATH_MAX];
    bool is_users = (tracer->program_execs == 1 && process_parent(id) == tracer->program) ||
                    (realpath(path.text, real) && !path_is_systems(real));
    if (is_users && writes_to_inner_pipe(id)) {
        tracer->piped[tracer->piped_count++ % COUNT_OF(tracer->piped)] = id;
    }
    if (tracer->logs[0] != '\0') {
        struct path log = path_format("%s/%d", tracer->logs, id);
        rename(log.text, path_format("%s-%zu", log.text, tracer->trace.facts.stops).text);
    }
}

void tracer_see_stop(struct tracer *tracer, pid_t id, int status) {
    int event = status >> 16, signal = WSTOPSIG(status), next = PTRACE_CONT;
    if (tracer->trace.kind != TRACE_FILES) {
        tracer->trace.facts.stops++;
        next = profiler_see_stop(&tracer->profiler, id, status) ? PTRACE_SYSCALL : next;
    } else if (event == PTRACE_EVENT_SECCOMP) {
        see_call(&tracer->trace, id);
    } else if (event == PTRACE_EVENT_EXEC) {
        see_exec(tracer, id);
    } else if (event != 0 && event != PTRACE_EVENT_STOP) {
        tracer->trace.facts.tasks++;
    }
    tracer->saw_stop_signal |= event == 0 && (signal == SIGTERM || signal == SIGINT);
    bool is_paused = event == PTRACE_EVENT_STOP && signal != SIGTRAP;
    tracer_request(is_paused ? PTRACE_LISTEN : next, id, 0,
                   event == 0 && signal != SYSCALL_STOP ? (uintptr_t)signal : 0);
}

void tracer_see_end(struct tracer *tracer, const siginfo_t *end) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGSYS, SIGTRAP};
    struct trace_facts *facts = &tracer->trace.facts;
    if (tracer->trace.kind != TRACE_FILES) {
        profiler_see_end(&tracer->profiler, end->si_pid);
    }
    for (size_t i = 0; end->si_code != CLD_EXITED && i < COUNT_OF(faults); i++) {
        if (end->si_status == faults[i] && tracer->fault == 0) {
            tracer->fault = faults[i];
            process_name(end->si_pid, tracer->faulty_program);
        }
    }
    for (size_t i = 0; end->si_code == CLD_EXITED && i < COUNT_OF(tracer->piped); i++) {
        if (tracer->piped[i] == end->si_pid && end->si_status != 0) {
            tracer->piped[i] = 0;
            facts->failed_pipes++;
            process_name(end->si_pid, facts->failed_program);
        }
    }
}
