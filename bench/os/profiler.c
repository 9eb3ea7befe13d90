// About once a millisecond, each running thread is stopped, and its stack gets the CPU time that it
// has used since. Only if none runs does the time go to a sleeper, so that waiting for another
// thread or process costs nothing.
#include "bench/os/keeper.h"

#include "bench/os/files.h"
#include "bench/os/machine.h"

#include <errno.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

static const double PERIOD_SECONDS = 1e-3, LOOK_NS = 100e3, OVERDUE_NS = 20e6;

struct sampled_thread {
    pid_t id;
    struct Dwfl *unwinder;
    enum { TIMER_UNUSED, TIMER_RUNS, TIMER_STOPPED } timer; // Google Benchmark's
    enum { WANTED_NOT, WANTED_RUNNING, WANTED_ASLEEP } wanted;
    struct buffer stack;       // of its last sample
    uint64_t cpu_ns, turns;    // as last read; a turn is one time on a CPU
    uint64_t sleep_lasts_till; // it is in the sleep that `stack` shows while it has fewer turns
    double queued_ns;          // all its waits for a CPU that have ended
    double unqueued_at;        // the clock less that, when it was wanted
    uint64_t active_at;        // the last look before which it had run
    double owed_ns[2];         // what no stack has got yet: its CPU time, and its sleep
    bool finishes_call;        // and so is not interrupted
    struct user_regs_struct cut_call; // as it returns, with the bytes that it has moved so far
};

static struct sampled_thread *thread_of(struct profiler *profiler, pid_t id) {
    for (size_t i = 0; i < profiler->count; i++) {
        if (profiler->threads[i].id == id) {
            return &profiler->threads[i];
        }
    }
    profiler->threads = array_grow(profiler->threads, &profiler->capacity, profiler->count + 1,
                                   sizeof *profiler->threads);
    profiler->threads[profiler->count] =
        (struct sampled_thread){id, .owed_ns[0] = profiler->left_ns};
    profiler->left_ns = 0;
    return &profiler->threads[profiler->count++];
}

// A thread without a timer works for those that have one.
static bool is_timed(const struct profiler *profiler, const struct sampled_thread *thread) {
    return profiler->trace->kind == TRACE_TIME ||
           (profiler->timers > 0 && thread->timer != TIMER_STOPPED);
}

// Threads that run side by side share the time.
static void read_clock(const struct profiler *profiler, struct sampled_thread *thread) {
    struct system_file file = system_file_read("/proc/%d/schedstat", thread->id);
    uint64_t cpu_ns = system_file_number(file.text, 0), turns = system_file_number(file.text, 2);
    if (is_timed(profiler, thread) && cpu_ns > thread->cpu_ns) {
        thread->owed_ns[0] += (double)(cpu_ns - thread->cpu_ns) / fmax(1, profiler->running);
    }
    thread->active_at = turns != thread->turns ? profiler->looks : thread->active_at;
    thread->cpu_ns = cpu_ns;
    thread->turns = turns;
    thread->queued_ns = (double)system_file_number(file.text, 1);
}

static void charge(const struct profiler *profiler, struct sampled_thread *thread, bool is_sleep) {
    trace_add_time(profiler->trace, buffer_text(&thread->stack), thread->owed_ns[is_sleep]);
    thread->owed_ns[is_sleep] = 0;
}

// -1 outside a system call.
static long call_of(pid_t id) {
    return strtol(system_file_read("/proc/%d/syscall", id).text, NULL, 10);
}

// The less a sleep may be a wait for the rest of the program, the more it is to blame.
static int blame_of(pid_t id) {
    long call = call_of(id);
    return call == SYS_wait4 || call == SYS_waitid || call == SYS_rt_sigsuspend ? 1
           : call == SYS_futex || call == SYS_read || call == SYS_write         ? 2
                                                                                : 3;
}

static void want(struct sampled_thread *thread, bool is_asleep) {
    if (thread->wanted == WANTED_NOT) {
        thread->wanted = is_asleep ? WANTED_ASLEEP : WANTED_RUNNING;
        thread->unqueued_at = (double)clock_ns() - thread->queued_ns;
        if (!thread->finishes_call) {
            tracer_request(PTRACE_INTERRUPT, thread->id, 0, 0);
        }
    }
}

// With a short time slice, the keeper gets a busy CPU as soon as it wakes.
struct profiler profiler_create(struct trace *trace) {
    const struct {
        uint32_t size, policy, flags[2];
        int32_t nice, priority;
        uint64_t slice_ns, unused[2];
    } schedule = {sizeof schedule, .nice = getpriority(PRIO_PROCESS, 0), .slice_ns = 100000};
    syscall(SYS_sched_setattr, 0, &schedule, 0);
    srand48((long)clock_ns());
    return (struct profiler){trace, .cpus = machine_threads()};
}

void profiler_look(struct profiler *profiler) {
    double now = clock_seconds(), elapsed = now - profiler->looked_at;
    struct sampled_thread *sleeper = NULL;
    int running = 0, most_blame = 0;
    profiler->looked_at = now;
    for (size_t i = 0; i < profiler->count; i++) {
        struct sampled_thread *thread = &profiler->threads[i];
        struct system_file stat = system_file_read("/proc/%d/task/%d/stat", thread->id, thread->id);
        const char *name_end = strrchr(stat.text, ')');
        int state = name_end != NULL && is_timed(profiler, thread) ? name_end[2] : 0;
        read_clock(profiler, thread);
        running += state == 'R' || state == 't';
        int blame = running == 0 && (state == 'S' || state == 'D') ? blame_of(thread->id) : 0;
        // A late look has waited until the program gave way, which it does in certain places.
        bool is_late =
            now > profiler->next_look + 2e-9 * LOOK_NS && thread->owed_ns[0] < OVERDUE_NS;
        if (state == 'R' && !is_late) {
            want(thread, false);
        } else if (blame > most_blame || (sleeper != NULL && blame == most_blame &&
                                          thread->active_at > sleeper->active_at)) {
            sleeper = thread;
            most_blame = blame;
        }
    }
    if (running == 0 && sleeper != NULL) {
        sleeper->owed_ns[1] +=
            1e9 * (sleeper->active_at < profiler->looks ? elapsed : PERIOD_SECONDS);
        if (sleeper->turns < sleeper->sleep_lasts_till) {
            charge(profiler, sleeper, true);
        } else {
            want(sleeper, true);
        }
    }
    profiler->looks++;
    profiler->running = fmin(running, profiler->cpus);
    // At random, so as not to fall in step with the program.
    profiler->next_look = fmax(now + PERIOD_SECONDS * (0.5 + drand48()), 2 * clock_seconds() - now);
}

// The library reads a CPU clock whenever it starts or stops its timer.
static void follow_timer(struct profiler *profiler, struct sampled_thread *thread) {
    AUTO(buffer) stack = {0};
    stack_read(&thread->unwinder, thread->id, &stack);
    const char *text = buffer_text(&stack);
    bool starts = strstr(text, "5State12ResumeTiming") || strstr(text, "5State16StartKeepRunning");
    if (starts || strstr(text, "5State11PauseTiming") ||
        strstr(text, "5State17FinishKeepRunning")) {
        profiler->timers += starts - (thread->timer == TIMER_RUNS);
        thread->timer = starts ? TIMER_RUNS : TIMER_STOPPED;
    }
}

#ifdef __x86_64__
// Whether only a signal or the end of the data makes this read short: it is of a device such as
// /dev/zero, or waits for all that it asks of a stream.
static bool reads_all(pid_t id, const struct user_regs_struct *call) {
    struct path file = path_format("/proc/%d/fd/%d", id, (int)call->rdi);
    struct stat facts;
    char protocol[32] = "";
    if (call->orig_rax == SYS_recvfrom && call->r10 == MSG_WAITALL) {
        getxattr(file.text, "system.sockprotoname", protocol, sizeof protocol - 1);
        return strstr(protocol, "TCP") != NULL || strstr(protocol, "STREAM") != NULL;
    }
    return call->orig_rax == SYS_read && stat(file.text, &facts) == 0 && S_ISCHR(facts.st_mode) &&
           major(facts.st_rdev) == 1;
}

// Turns a call that has moved `rax` bytes into one for the rest, or for the rest of its present
// buffer if it has several. False if nothing is left, or the call may well be short.
static bool ask_for_rest(pid_t id, struct user_regs_struct *call) {
    unsigned long long done = call->rax, number = call->orig_rax;
    if (number == SYS_getrandom) {
        call->rdi += done;
        call->rsi -= done;
        return call->rsi > 0;
    }
    if (number == SYS_writev || number == SYS_sendmsg) {
        struct {
            uint64_t address, size;
        } vector = {call->rsi, call->rdx}, buffer = {0};
        if (number == SYS_sendmsg) {
            tracer_read(id, call->rsi + offsetof(struct msghdr, msg_iov), &vector, sizeof vector);
            call->r10 = call->rdx; // the flags
            call->r8 = call->r9 = 0;
        }
        for (size_t i = 0; i < vector.size && done >= buffer.size; i++) {
            done -= buffer.size;
            tracer_read(id, vector.address + i * sizeof buffer, &buffer, sizeof buffer);
        }
        call->orig_rax = number == SYS_writev ? SYS_write : SYS_sendto;
        call->rsi = buffer.address;
        call->rdx = buffer.size;
    } else if (number != SYS_write && number != SYS_sendto && !reads_all(id, call)) {
        return false;
    }
    call->rsi += done;
    call->rdx -= done;
    return (long long)call->rdx > 0;
}
#endif

// After a stop the kernel resumes most calls, but it lets epoll_wait fail, and ends a long transfer
// early. This resumes those too, and returns whether the end of a call must be seen.
static bool resume_call(struct sampled_thread *thread, int status) {
#ifdef __x86_64__
    enum { RESTART_UNLESS_HANDLED = -514, SYSCALL_INSTRUCTION_BYTES = 2, CODE_OF_64_BITS = 0x33 };
    struct user_regs_struct now = {0}, *cut = &thread->cut_call;
    tracer_request(PTRACE_GETREGS, thread->id, 0, (uintptr_t)&now);
    long result = (long)now.rax;
    bool is_at_call = WSTOPSIG(status) == SYSCALL_STOP;
    bool has_moved =
        result > 0 && (is_at_call || (!thread->finishes_call && status >> 16 == PTRACE_EVENT_STOP));
    if (thread->finishes_call && is_at_call && result == -ENOSYS) {
        return true; // the rest is only starting
    }
    if (thread->finishes_call) { // an error or a signal ends it with what has moved
        cut->rax += has_moved ? now.rax : 0;
        now = *cut;
    } else if ((long)now.orig_rax >= 0 && result == -EINTR) {
        now.rax = (uint64_t)RESTART_UNLESS_HANDLED;
    } else if (!has_moved) {
        return false;
    }
    struct user_regs_struct rest = *cut = now;
    thread->finishes_call =
        has_moved && now.cs == CODE_OF_64_BITS && ask_for_rest(thread->id, &rest);
    rest.rax = rest.orig_rax;
    rest.rip -= SYSCALL_INSTRUCTION_BYTES;
    tracer_request(PTRACE_SETREGS, thread->id, 0,
                   (uintptr_t)(thread->finishes_call ? &rest : &now));
#endif
    (void)status;
    return thread->finishes_call;
}

bool profiler_see_stop(struct profiler *profiler, pid_t id, int status) {
    int event = status >> 16;
    struct sampled_thread *thread = thread_of(profiler, id);
    read_clock(profiler, thread);
    if (event == PTRACE_EVENT_EXEC) {
        stack_forget(&thread->unwinder);
    }
    // One that was waiting for a CPU already shows where it lost that, and not where it works.
    bool was_queued = (double)clock_ns() - thread->queued_ns < thread->unqueued_at - LOOK_NS;
    bool is_sleep = thread->wanted == WANTED_ASLEEP;
    if (is_sleep || (thread->wanted == WANTED_RUNNING && !was_queued)) {
        stack_read(&thread->unwinder, id, &thread->stack);
        buffer_puts(&thread->stack, is_sleep ? FRAME_ASLEEP : call_of(id) >= 0 ? FRAME_KERNEL : "");
        charge(profiler, thread, is_sleep);
        thread->sleep_lasts_till = is_sleep ? thread->turns + 2 : 0; // going back to it is a turn
    }
    thread->wanted = WANTED_NOT;
    if (event == PTRACE_EVENT_SECCOMP) {
        follow_timer(profiler, thread);
    }
    return resume_call(thread, status);
}

void profiler_see_end(struct profiler *profiler, pid_t id) {
    struct sampled_thread *thread = thread_of(profiler, id);
    read_clock(profiler, thread);
    profiler->left_ns += fmin(thread->owed_ns[0], 2e9 * PERIOD_SECONDS);
    profiler->timers -= thread->timer == TIMER_RUNS;
    stack_forget(&thread->unwinder);
    buffer_free(&thread->stack);
    *thread = profiler->threads[--profiler->count];
}
