#include "bench/os/launch.h"

#include "bench/os/channel.h"
#include "bench/os/files.h"
#include "bench/os/keeper.h"
#include "bench/os/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { GIVEN_COUNT = KEEPER_DESCRIPTOR + 1 };

static size_t length_of(const char *const *list) {
    size_t length = 0;
    while (list && list[length]) {
        length++;
    }
    return length;
}

static bool change_covers(const char *change, const char *variable) {
    size_t name = strcspn(change, "=*");
    return strncmp(change, variable, name) == 0 && (change[name] == '*' || variable[name] == '=');
}

// `last` is one more change, or NULL.
static const char **changed_environment(const char *const *changes, const char *last) {
    size_t count = length_of((const char *const *)environ), change_count = length_of(changes);
    const char **variables = calloc(count + change_count + 2, sizeof *variables);
    if (!variables) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        variables[i] = environ[i];
    }
    for (size_t index = 0; index < change_count + (last != NULL); index++) {
        const char *change = index < change_count ? changes[index] : last;
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            if (!change_covers(change, variables[i])) {
                variables[kept++] = variables[i];
            }
        }
        if (strchr(change, '=')) {
            variables[kept++] = change;
        }
        count = kept;
    }
    variables[count] = NULL;
    return variables;
}

static const char **keeper_arguments(const struct process_spec *spec, const char *tmpdir) {
    const char *folder = spec->runs_in_tmpdir ? tmpdir : spec->folder;
    const char *own[] = {KEEPER_NAME, spec->large_stack ? "large" : "usual", folder ? folder : ""};
    size_t program_size = (length_of(spec->argv) + 1) * sizeof *spec->argv;
    const char **arguments = malloc(sizeof own + program_size);
    if (arguments) {
        memcpy(arguments, own, sizeof own);
        memcpy(arguments + sizeof own / sizeof *own, spec->argv, program_size);
    }
    return arguments;
}

static bool connect_socket(int *ours, int *theirs) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return false;
    }
    *ours = ends[0];
    *theirs = ends[1];
    return true;
}

static bool connect_pipe(int *ours, int *theirs) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return false;
    }
    *ours = ends[0];
    *theirs = ends[1];
    return fcntl(*ours, F_SETFL, O_NONBLOCK) == 0;
}

// Moves each above the numbers that they will be given, so that placing one cannot close another.
static bool move_clear(int given[GIVEN_COUNT]) {
    for (int i = 0; i < GIVEN_COUNT; i++) {
        if (given[i] >= 0 && given[i] < GIVEN_COUNT) {
            int moved = fcntl(given[i], F_DUPFD_CLOEXEC, GIVEN_COUNT);
            if (moved < 0) {
                return false;
            }
            close(given[i]);
            given[i] = moved;
        }
    }
    return true;
}

static bool connect_all(const struct process_spec *spec, bool with_channel, int links[LINK_COUNT],
                        int given[GIVEN_COUNT]) {
    return connect_socket(&links[LINK_KEEPER], &given[KEEPER_DESCRIPTOR]) &&
           (!with_channel || connect_socket(&links[LINK_CHANNEL], &given[CHANNEL_DESCRIPTOR])) &&
           connect_pipe(&links[LINK_ERRORS], &given[STDERR_FILENO]) &&
           (spec->discards_output
                ? (given[STDOUT_FILENO] = open("/dev/null", O_WRONLY | O_CLOEXEC)) >= 0
            : spec->output_limit
                ? connect_pipe(&links[LINK_OUTPUT], &given[STDOUT_FILENO])
                : (given[STDOUT_FILENO] = fcntl(given[STDERR_FILENO], F_DUPFD_CLOEXEC, 0)) >= 0) &&
           move_clear(given);
}

// Returns 0 or an errno. In a group of its own, the keeper survives whatever hits bench's.
static int spawn(const char **arguments, const char **environment, const int given[GIVEN_COUNT],
                 pid_t *keeper) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    int error = 0;
    for (int i = 0; i < GIVEN_COUNT && !error; i++) {
        error = given[i] < 0 ? 0 : posix_spawn_file_actions_adddup2(&actions, given[i], i);
    }
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_setsigmask(&attributes, &all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    machine_unbind_thread();
    if (!error) {
        error = posix_spawn(keeper, "/proc/self/exe", &actions, &attributes,
                            (char *const *)arguments, (char *const *)environment);
    }
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

bool launch_keeper(const struct process_spec *spec, const char *tmpdir, bool with_channel,
                   pid_t *keeper, int links[LINK_COUNT], struct failure *failure) {
    int given[GIVEN_COUNT] = {-1, -1, -1, -1, -1};
    if (!memory_file_from(spec->input, spec->input_size, &given[STDIN_FILENO], failure)) {
        return false;
    }
    const char **arguments = keeper_arguments(spec, tmpdir);
    char tmpdir_change[PATH_MAX + sizeof "TMPDIR="];
    snprintf(tmpdir_change, sizeof tmpdir_change, "TMPDIR=%s", tmpdir ? tmpdir : "");
    const char **environment =
        changed_environment(spec->environment, tmpdir ? tmpdir_change : NULL);
    int error = ENOMEM;
    if (arguments && environment) {
        error = connect_all(spec, with_channel, links, given)
                    ? spawn(arguments, environment, given, keeper)
                    : errno;
    }
    for (int i = 0; i < GIVEN_COUNT; i++) {
        if (given[i] >= 0) {
            close(given[i]);
        }
    }
    free(arguments);
    free(environment);
    errno = error;
    return error == 0 || fail_with_errno(failure, "cannot start %s", spec->argv[0]);
}
