#include "bench/os/files.h"
#include "bench/os/keeper.h"

#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

// What `git rev-parse --local-env-vars` lists, and what a server's hooks get.
static const char *const GIT_VARIABLES[] = {
    GIT_LOCATION_VARIABLES, "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_CONFIG",           "GIT_CONFIG_PARAMETERS",
    "GIT_CONFIG_COUNT",     "GIT_IMPLICIT_WORK_TREE",
    "GIT_GRAFT_FILE",       "GIT_NO_REPLACE_OBJECTS",
    "GIT_REPLACE_REF_BASE", "GIT_INTERNAL_SUPER_PREFIX",
    "GIT_SHALLOW_FILE",     "GIT_NAMESPACE",
    "GIT_QUARANTINE_PATH",  NULL};

static struct path copies_folder;

void process_set_copies_folder(const char *folder) {
    copies_folder = path_format("%s", folder);
}

const char **words_join(struct arena **arena, const char *const *first, size_t count,
                        const char *const *others) {
    size_t total = count;
    while (others != NULL && others[total - count] != NULL) {
        total++;
    }
    const char **words = arena_allocate(arena, total + 1, sizeof *words);
    for (size_t i = 0; i < total; i++) {
        words[i] = i < count ? first[i] : others[i - count];
    }
    return words;
}

struct environment {
    const char **variables;
    struct arena *arena;
};

// The changes are as in process_spec.
static void change(struct environment *environment, const char *const *changes) {
    for (; changes != NULL && *changes != NULL; changes++) {
        const char **old = environment->variables, *text = *changes;
        size_t name = strcspn(text, "=*"), kept = 0;
        for (const char **at = old; *at != NULL; at++) {
            if (strncmp(text, *at, name) != 0 || (text[name] != '*' && (*at)[name] != '=')) {
                old[kept++] = *at;
            }
        }
        environment->variables =
            words_join(&environment->arena, old, kept, WORDS(strchr(text, '=') ? text : NULL));
    }
}

static void set(struct environment *environment, const char *name, const char *value) {
    change(environment, WORDS(arena_printf(&environment->arena, "%s=%s", name, value)));
}

static struct environment environment_of(const struct process_spec *spec, const char *folder,
                                         const char *tmpdir) {
    struct environment environment = {0};
    environment.variables = words_join(&environment.arena, NULL, 0, (const char *const *)environ);
    struct path real = path_real(folder);
    // Programs such as make trust $PWD, and would otherwise work where bench was started.
    if (*real.text != '\0') {
        set(&environment, "PWD", real.text);
        set(&environment, "OLDPWD", real.text);
    }
    if (*copies_folder.text != '\0' && path_within(copies_folder.text, real.text)) {
        change(&environment, GIT_VARIABLES);
        // The copies may lie inside the user's tree.
        set(&environment, "GIT_CEILING_DIRECTORIES", copies_folder.text);
    }
    change(&environment, spec->environment);
    if (spec->trace != NULL) { // LeakSanitizer would need ptrace for itself
        set(&environment, "LSAN_OPTIONS", "detect_leaks=0");
    }
    if (spec->trace != NULL && spec->trace->kind != TRACE_FILES) { // spinning would pass for work
        change(&environment, WORDS("OMP_WAIT_POLICY=passive", "GOMP_SPINCOUNT"));
    }
    if (tmpdir != NULL) {
        set(&environment, "TMPDIR", tmpdir);
    }
    return environment;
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

static bool connect_all(const struct process_spec *spec, const char *folder, bool with_channel,
                        int links[LINK_COUNT], int given[GIVEN_COUNT]) {
    // bench's own folder may be one that it cannot open, and the user may have given it a
    // descriptor 3.
    given[GIVEN_FOLDER] = open(*folder != '\0' ? folder : ".", O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (!with_channel && fcntl(CHANNEL_DESCRIPTOR, F_GETFD) == 0) {
        given[CHANNEL_DESCRIPTOR] = fcntl(CHANNEL_DESCRIPTOR, F_DUPFD_CLOEXEC, 0);
    }
    return (given[GIVEN_FOLDER] >= 0 || *folder == '\0') &&
           connect_ends(true, &links[LINK_KEEPER], &given[GIVEN_REPORT]) &&
           (!with_channel ||
            connect_ends(true, &links[LINK_CHANNEL], &given[CHANNEL_DESCRIPTOR])) &&
           connect_ends(false, &links[LINK_ERRORS], &given[STDERR_FILENO]) &&
           (spec->discards_output
                ? (given[STDOUT_FILENO] = open("/dev/null", O_WRONLY | O_CLOEXEC)) >= 0
            : spec->output_limit
                ? connect_ends(false, &links[LINK_OUTPUT], &given[STDOUT_FILENO])
                : (given[STDOUT_FILENO] = fcntl(given[STDERR_FILENO], F_DUPFD_CLOEXEC, 0)) >= 0);
}

static size_t append_words(struct buffer *text, const char *const *words) {
    size_t count = 0;
    for (; words[count] != NULL; count++) {
        buffer_append(text, words[count], strlen(words[count]) + 1);
    }
    return count;
}

bool launch_program(const struct process_spec *spec, const char *tmpdir, bool with_channel,
                    struct keeper_handle *keeper, int links[LINK_COUNT], struct failure *failure) {
    int given[GIVEN_COUNT] = {-1, -1, -1, -1, -1, -1};
    if (!memory_file_from(spec->input, spec->input_size, &given[STDIN_FILENO], failure)) {
        return false;
    }
    const char *folder = spec->runs_in_tmpdir ? tmpdir : spec->folder ? spec->folder : "";
    struct environment environment = environment_of(spec, folder, tmpdir);
    struct keeper_request request = {.large_stack = spec->large_stack,
                                     .traces = spec->trace != NULL,
                                     .trace_kind = spec->trace ? spec->trace->kind : TRACE_FILES};
    AUTO(buffer) text = {0};
    append_words(&text, WORDS(spec->logs ? spec->logs : ""));
    request.argument_count = append_words(&text, spec->argv);
    request.variable_count = append_words(&text, environment.variables);
    request.text_size = text.length;
    bool ok = (connect_all(spec, folder, with_channel, links, given) &&
               keeper_ask(&request, given, text.data, keeper)) ||
              fail_with_errno(failure, "cannot run %s", spec->argv[0]);
    for (int i = 0; i < GIVEN_COUNT; i++) {
        close(given[i]);
    }
    arena_free(&environment.arena);
    return ok;
}
