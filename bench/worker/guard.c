#include "bench/worker/guard.h"

#include <math.h>
#include <signal.h>
#include <stdint.h>
#include <sys/time.h>
#include <unistd.h>

atomic_bool watchdog_fed;
static _Atomic uintptr_t input_start, input_size;

// The signal is blocked in its handler, so it arrives on return.
static void die_of(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

static void on_fault(int number, siginfo_t *info, void *context) {
    (void)context;
    static const char message[] = "it wrote to its input, which is read-only\n";
    if (info->si_code == SEGV_ACCERR && (uintptr_t)info->si_addr - input_start < input_size) {
        ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
        (void)written; // there is nobody else to tell
    }
    die_of(number);
}

void guard_input(const void *bytes, size_t size) {
    input_start = (uintptr_t)bytes;
    input_size = size;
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
