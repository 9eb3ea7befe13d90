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

// What `git rev-parse --local-env-vars` lists, and what a server's hooks get.
static const char *const GIT_VARIABLES[] = {
    GIT_LOCATION_VARIABLES, "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_CONFIG",           "GIT_CONFIG_PARAMETERS",
    "GIT_CONFIG_COUNT",     "GIT_IMPLICIT_WORK_TREE",
    "GIT_GRAFT_FILE",       "GIT_NO_REPLACE_OBJECTS",
    "GIT_REPLACE_REF_BASE", "GIT_INTERNAL_SUPER_PREFIX",
    "GIT_SHALLOW_FILE",     "GIT_NAMESPACE",
    "GIT_QUARANTINE_PATH",  NULL};

static char copies_folder[PATH_MAX];

void process_set_copies_folder(const char *folder) {
    snprintf(copies_folder, sizeof copies_folder, "%s", folder);
}

// The items end in NULL.
struct word_list {
    const char **items;
    size_t count, capacity;
    struct arena *texts;
};

static void add_words(struct word_list *list, const char *const *words) {
    do {
        list->items =
            array_grow(list->items, &list->capacity, list->count + 1, sizeof *list->items);
        list->items[list->count] = *words;
        list->count += *words != NULL;
    } while (*words++ != NULL);
}

const char **words_join(const char *const *first, size_t count, const char *const *others) {
    struct word_list list = {0};
    for (size_t i = 0; i < count; i++) {
        add_words(&list, WORDS(first[i]));
    }
    add_words(&list, others != NULL ? others : WORDS(NULL));
    return list.items;
}

// The changes are as in process_spec.
static void change_variables(struct word_list *variables, const char *const *changes) {
    for (; changes != NULL && *changes != NULL; changes++) {
        const char *change = *changes;
        size_t name = strcspn(change, "=*"), kept = 0;
        for (size_t i = 0; i < variables->count; i++) {
            const char *variable = variables->items[i];
            if (strncmp(change, variable, name) != 0 ||
                (change[name] != '*' && variable[name] != '=')) {
                variables->items[kept++] = variable;
            }
        }
        variables->count = kept;
        add_words(variables, WORDS(strchr(change, '=') ? change : NULL));
    }
}

static void set_variable(struct word_list *variables, const char *name, const char *value) {
    char *change = xasprintf("%s=%s", name, value);
    change_variables(variables, WORDS(arena_text(&variables->texts, change)));
    free(change);
}

// Programs such as make trust $PWD, and would otherwise work on the files where bench was started.
static void set_folder_variables(struct word_list *variables, const char *folder) {
    char real[PATH_MAX];
    if (realpath(folder, real) == NULL) {
        return; // the keeper cannot enter it either, and says so
    }
    set_variable(variables, "PWD", real);
    set_variable(variables, "OLDPWD", real);
    size_t length = strlen(copies_folder);
    if (length > 0 && strncmp(real, copies_folder, length) == 0 && real[length] == '/') {
        change_variables(variables, GIT_VARIABLES);
        // The copies may lie inside the user's tree.
        set_variable(variables, "GIT_CEILING_DIRECTORIES", copies_folder);
    }
}

// A socket, or else a pipe that bench reads without blocking.
static bool connect_ends(bool is_socket, int *ours, int *theirs) {
    int ends[2];
    if ((is_socket ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)
                   : pipe2(ends, O_CLOEXEC)) != 0) {
        return false;
    }
    *ours = ends[0];
    *theirs = ends[1];
    return is_socket || fcntl(*ours, F_SETFL, O_NONBLOCK) == 0;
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
    return connect_ends(true, &links[LINK_KEEPER], &given[KEEPER_DESCRIPTOR]) &&
           (!with_channel ||
            connect_ends(true, &links[LINK_CHANNEL], &given[CHANNEL_DESCRIPTOR])) &&
           connect_ends(false, &links[LINK_ERRORS], &given[STDERR_FILENO]) &&
           (spec->discards_output
                ? (given[STDOUT_FILENO] = open("/dev/null", O_WRONLY | O_CLOEXEC)) >= 0
            : spec->output_limit
                ? connect_ends(false, &links[LINK_OUTPUT], &given[STDOUT_FILENO])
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
    const char *folder = spec->runs_in_tmpdir ? tmpdir : spec->folder;
    struct word_list arguments = {0}, variables = {0};
    const char options[] = {spec->large_stack ? KEEPER_LARGE_STACK : '-',
                            (char)(spec->trace ? '0' + spec->trace->kind : '-'), '\0'};
    add_words(&arguments,
              WORDS(KEEPER_NAME, options, folder ? folder : "", spec->logs ? spec->logs : ""));
    add_words(&arguments, spec->argv);
    add_words(&variables, (const char *const *)environ);
    if (folder != NULL) {
        set_folder_variables(&variables, folder);
    }
    change_variables(&variables, spec->environment);
    if (spec->trace != NULL) { // LeakSanitizer would need ptrace for itself
        set_variable(&variables, "LSAN_OPTIONS", "detect_leaks=0");
    }
    if (spec->trace != NULL && spec->trace->kind != TRACE_FILES) { // spinning would pass for work
        change_variables(&variables, WORDS("OMP_WAIT_POLICY=passive", "GOMP_SPINCOUNT"));
    }
    if (tmpdir != NULL) {
        set_variable(&variables, "TMPDIR", tmpdir);
    }
    int error = connect_all(spec, with_channel, links, given)
                    ? spawn(arguments.items, variables.items, given, keeper)
                    : errno;
    for (int i = 0; i < GIVEN_COUNT; i++) {
        if (given[i] >= 0) {
            close(given[i]);
        }
    }
    free(arguments.items);
    free(variables.items);
    arena_free(&variables.texts);
    errno = error;
    return error == 0 || fail_with_errno(failure, "cannot start %s", spec->argv[0]);
}
