#include "bench/worker/internal.h"

#include "bench/os/machine.h"

#include <math.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

uint64_t watchdog_countdown;
static struct {
    unsigned seconds;
    double wound, looked; // when the alarm was last set, and the clock last read
    uint64_t stride;      // passes from one look at the clock to the next
} watchdog;
static const char *_Atomic explanation;
static _Atomic uintptr_t part_starts[GUARDED_PARTS], part_sizes[GUARDED_PARTS];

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
    signal(number, SIG_DFL);
    raise(number); // it is blocked in this handler, so it arrives on return
}

void guard_explain_faults(const char *line, double seconds) {
    explanation = line;
    const double limit = line != NULL ? fmin(seconds, INT32_MAX) : 0;
    setitimer(ITIMER_REAL,
              &(struct itimerval){.it_value = {(time_t)limit, (suseconds_t)(fmod(limit, 1) * 1e6)}},
              NULL);
    // A kernel may have uses of its own for these, so they are caught only meanwhile.
    static const int others[] = {SIGFPE, SIGABRT, SIGBUS, SIGILL, SIGALRM};
    static struct sigaction before[COUNT_OF(others)];
    const struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        sigaction(others[i], line != NULL ? &action : &before[i], line != NULL ? &before[i] : NULL);
    }
}

void guard_part(enum guarded_part part, const void *bytes, size_t size) {
    part_starts[part] = (uintptr_t)bytes;
    part_sizes[part] = size;
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
}

// The alarm has no handler, since one that returned would wake a kernel that hangs in a sleep.
void watchdog_set(double seconds) {
    // The extra second covers the time between two windings.
    watchdog.seconds = seconds > 0 ? (unsigned)ceil(fmin(seconds, INT32_MAX - 1)) + 1 : 0;
    watchdog.wound = watchdog.looked = clock_seconds();
    watchdog_countdown = watchdog.stride = 1;
    signal(SIGALRM, SIG_DFL);
    alarm(watchdog.seconds);
}

void watchdog_feed(void) {
    const double stride_seconds = 0.01, winding_seconds = 0.5, now = clock_seconds();
    watchdog.stride = now - watchdog.looked < stride_seconds ? 2 * watchdog.stride : 1;
    watchdog_countdown = watchdog.stride;
    watchdog.looked = now;
    if (now - watchdog.wound > winding_seconds) {
        watchdog.wound = now;
        alarm(watchdog.seconds);
    }
}
