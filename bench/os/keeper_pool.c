// Starts keepers, and holds the idle ones.
#include "bench/os/keeper.h"
#include "bench/os/machine.h"

#include <errno.h>
#include <sched.h>
#include <spawn.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static _Atomic(struct keeper_handle) idle[32];

static struct keeper_handle take_idle(void) {
    struct keeper_handle keeper = {0};
    for (size_t i = 0; keeper.id == 0 && i < COUNT_OF(idle); i++) {
        keeper = atomic_exchange(&idle[i], keeper);
    }
    return keeper;
}

void keeper_release(struct keeper_handle keeper, bool is_reusable) {
    for (size_t i = 0; is_reusable && keeper.id != 0 && i < COUNT_OF(idle); i++) {
        keeper = atomic_exchange(&idle[i], keeper);
    }
    if (keeper.id != 0) {
        close(keeper.requests);
        while (waitpid(keeper.id, NULL, 0) < 0 && errno == EINTR) {
        }
    }
}

__attribute__((destructor)) void keepers_end(void) {
    for (struct keeper_handle keeper; (keeper = take_idle()).id != 0;) {
        keeper_release(keeper, false);
    }
}

// In a group of its own, the keeper survives whatever hits bench's.
static bool spawn(struct keeper_handle *keeper) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return false;
    }
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_setsigmask(&attributes, &all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    int error = posix_spawn_file_actions_adddup2(&actions, ends[1], KEEPER_DESCRIPTOR);
    error = error ? error
                  : posix_spawn(&keeper->id, "/proc/self/exe", &actions, &attributes,
                                (char *const *)WORDS(KEEPER_NAME), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    keeper->requests = ends[0];
    close(ends[1]);
    close(error ? ends[0] : -1);
    errno = error;
    return error == 0;
}

bool keeper_ask(const struct keeper_request *request, const int given[GIVEN_COUNT],
                const char *text, struct keeper_handle *asked) {
    machine_unbind_thread();
    // An idle keeper may have ended. Tracing has one to itself, which it leaves large.
    for (bool is_new = false; !is_new;) {
        struct keeper_handle keeper = request->traces ? (struct keeper_handle){0} : take_idle();
        cpu_set_t cpus;
        is_new = keeper.id == 0;
        if (is_new && !spawn(&keeper)) {
            return false;
        }
        if (sched_getaffinity(0, sizeof cpus, &cpus) == 0) {
            sched_setaffinity(keeper.id, sizeof cpus, &cpus);
        }
        bool ok = true;
        for (int i = 0; ok && i < GIVEN_COUNT; i++) {
            ok = channel_send_some(keeper.requests, request, sizeof *request, given[i]) > 0;
        }
        if (ok && send(keeper.requests, text, request->text_size, MSG_NOSIGNAL) ==
                      (ssize_t)request->text_size) {
            *asked = keeper;
            return true;
        }
        keeper_release(keeper, false);
    }
    return false;
}
