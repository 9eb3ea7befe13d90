#include "bench/worker/guard.h"

#include <math.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

atomic_bool watchdog_fed;
static const char *_Atomic explanation;
static _Atomic uintptr_t part_starts[GUARDED_PARTS], part_sizes[GUARDED_PARTS];

// The signal is blocked in its handler, so it arrives on return.
static void die_of(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

static void on_fault(int number, siginfo_t *info, void *context) {
    (void)context;
    static const char *const messages[GUARDED_PARTS] = {
        [GUARD_BATCH] = "it wrote to its input, which is read-only\n",
        [GUARD_BEFORE_INPUT] = "it went before the start of its input\n",
        [GUARD_INPUT] = "it wrote to its input, which is read-only\n",
        [GUARD_AFTER_INPUT] = "it went past the end of its input\n",
        [GUARD_BEFORE_OUTPUT] = "it went before the start of its output\n",
        [GUARD_OUTPUT] = "it ran its output as code\n",
        [GUARD_AFTER_OUTPUT] = "it went past the end of its output\n"};
    const char *line = explanation;
    for (size_t part = 0; line == NULL && info->si_code == SEGV_ACCERR && part < GUARDED_PARTS;
         part++) {
        line =
            (uintptr_t)info->si_addr - part_starts[part] < part_sizes[part] ? messages[part] : NULL;
    }
    if (line != NULL) {
        ssize_t written = write(STDERR_FILENO, line, strlen(line));
        (void)written; // there is nobody else to tell
    }
    die_of(number);
}

void guard_explain_faults(const char *line) {
    explanation = line;
    // A kernel may have uses of its own for these, so they are caught only meanwhile.
    static const int others[] = {SIGFPE, SIGABRT, SIGBUS, SIGILL};
    static struct sigaction before[sizeof others / sizeof *others];
    const struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        sigaction(others[i], line != NULL ? &action : &before[i], line != NULL ? &before[i] : NULL);
    }
}

void guard_input(const void *bytes, size_t size) {
    guard_part(GUARD_BATCH, bytes, size);
}

void guard_part(enum guarded_part part, const void *bytes, size_t size) {
    part_starts[part] = (uintptr_t)bytes;
    part_sizes[part] = size;
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
}

static void on_alarm(int number) {
    if (!atomic_exchange(&watchdog_fed, false)) {
        die_of(number);
    }
}

void watchdog_set(double seconds) {
    struct itimerval timer = {0};
    if (seconds > 0) {
        // In whole seconds, so that it seldom interrupts a sample.
        timer.it_value.tv_sec = timer.it_interval.tv_sec = (time_t)ceil(fmin(seconds, INT32_MAX));
        watchdog_fed = false;
        struct sigaction action = {.sa_handler = on_alarm, .sa_flags = SA_RESTART};
        sigaction(SIGALRM, &action, NULL);
    }
    setitimer(ITIMER_REAL, &timer, NULL);
}
