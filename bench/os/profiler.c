// About once a millisecond, each running thread is stopped, and its stack gets the CPU time that it
// has used since. Only if none runs does the time go to a sleeper, so that waiting for another
// thread or process costs nothing.
#include "bench/os/keeper.h"

#include "bench/os/files.h"
#include "bench/os/machine.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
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
    bool finishes_write;       // and so is not interrupted
    struct user_regs_struct cut_write;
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
        if (!thread->finishes_write) {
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
    struct buffer stack = {0};
    stack_read(&thread->unwinder, thread->id, &stack);
    const char *text = buffer_text(&stack);
    bool starts = strstr(text, "5State12ResumeTiming") || strstr(text, "5State16StartKeepRunning");
    if (starts || strstr(text, "5State11PauseTiming") ||
        strstr(text, "5State17FinishKeepRunning")) {
        profiler->timers += starts - (thread->timer == TIMER_RUNS);
        thread->timer = starts ? TIMER_RUNS : TIMER_STOPPED;
    }
    buffer_free(&stack);
}

// After a stop the kernel resumes most calls, but it lets epoll_wait fail, and ends a write to a
// full pipe early. This resumes those too, and returns whether the end of a write must be seen.
static bool resume_call(struct sampled_thread *thread, int status) {
#ifdef __x86_64__
    const long restart_unless_handled = -514;
    struct user_regs_struct now = {0}, *cut = &thread->cut_write;
    tracer_request(PTRACE_GETREGS, thread->id, 0, (uintptr_t)&now);
    long call = (long)now.orig_rax, result = (long)now.rax;
    bool is_at_call = WSTOPSIG(status) == SYSCALL_STOP;
    if (thread->finishes_write && is_at_call && result == -ENOSYS) {
        return true; // the rest is only starting
    }
    if (thread->finishes_write) {
        now = *cut;
        now.rax += is_at_call && result > 0 ? (uint64_t)result : 0;
        thread->finishes_write = false;
    } else if (status >> 16 == PTRACE_EVENT_STOP && (call == SYS_write || call == SYS_sendto) &&
               result > 0 && now.rax < now.rdx) {
        *cut = now;
        now.rsi += now.rax;
        now.rdx -= now.rax;
        now.rax = (uint64_t)restart_unless_handled;
        thread->finishes_write = true;
    } else if (call >= 0 && result == -EINTR) {
        now.rax = (uint64_t)restart_unless_handled;
    } else {
        return false;
    }
    tracer_request(PTRACE_SETREGS, thread->id, 0, (uintptr_t)&now);
#endif
    (void)status;
    return thread->finishes_write;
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
