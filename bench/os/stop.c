#include "bench/os/stop.h"

#include "bench/base/memory.h"
#include "bench/os/machine.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

// `timeout` and some shells deliver one request twice, which is not impatience.
static const uint64_t REPEAT_NS = 1000000000;

static atomic_int first_signal;
static atomic_ullong first_ns;
static int wake = -1;

static void on_stop(int number) {
    int saved_errno = errno;
    unsigned long long now = clock_ns(), first = 0;
    if (atomic_compare_exchange_strong(&first_ns, &first, now)) {
        first_signal = number;
        eventfd_write(wake, 1);
    } else if (now > first + REPEAT_NS && number != SIGPIPE) {
        _exit(128 + number);
    }
    errno = saved_errno;
}

bool stop_catch_signals(struct failure *failure) {
    if (wake >= 0) {
        return true;
    }
    wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (wake < 0) {
        return fail_with_errno(failure, "cannot watch for signals");
    }
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction action = {.sa_handler = on_stop}, inherited;
        sigfillset(&action.sa_mask);
        if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) {
            sigaction(numbers[i], &action, NULL);
        }
    }
    return true;
}

int stop_signal(void) {
    return first_signal;
}

bool stop_check(struct failure *failure) {
    int number = first_signal;
    return number == 0 ||
           fail_with(failure, OUTCOME_CANNOT, "stopped by SIG%s", sigabbrev_np(number));
}

int stop_descriptor(void) {
    return wake;
}
