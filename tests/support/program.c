#include "tests/support/program.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int memory_file(const char *text) {
    int descriptor = memfd_create("test", MFD_CLOEXEC);
    assert_true(descriptor >= 0);
    assert_int_equal(pwrite(descriptor, text, strlen(text), 0), strlen(text));
    return descriptor;
}

static const char *collect(int descriptor, size_t *size) {
    const char *text = read_bytes(format_text("/proc/self/fd/%d", descriptor), size);
    close(descriptor);
    return text;
}

struct started start_program(const char *input, const char *const *words) {
    int in = memory_file(input);
    struct started started = {.out = memory_file(""), .err = memory_file("")};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, started.out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, started.err, STDERR_FILENO);

    // Tests that were started in the background would hand down an ignored SIGINT.
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);

    int error =
        posix_spawnp(&started.pid, words[0], &actions, &attributes, (char *const *)words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(in);
    if (error != 0) {
        fail_msg("cannot start %s: %s", words[0], strerror(error));
    }
    return started;
}

struct ran finish_program(struct started started) {
    int status = 0;
    struct rusage usage = {0};
    while (wait4(started.pid, &status, 0, &usage) < 0) {
        assert_int_equal(errno, EINTR);
    }
    struct ran ran = {.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                      .peak_kib = usage.ru_maxrss};
    ran.out = collect(started.out, &ran.out_size);
    ran.err = collect(started.err, NULL);
    return ran;
}

struct ran run_program(const char *input, const char *const *words) {
    return finish_program(start_program(input, words));
}

struct ran run_shell(const char *script) {
    return run_program(
        "", WORDS("sh", "-c", format_text("PATH=\"${0%%/*}:$PATH\"; %s", script), BENCH_PROGRAM));
}

void await_text(const char *path, const char *part) {
    for (int tries = 0; tries < 3000; tries++) {
        if (file_exists(path) && strstr(read_text(path), part) != NULL) {
            return;
        }
        usleep(20000);
    }
    fail_msg("\"%s\" did not appear in %s", part, path);
}

void need_python(void) {
    setenv("PATH", format_text("/usr/bin:%s", getenv("PATH")), 1);
    if (run_shell("command -v python3").exit_code != 0) {
        skip();
    }
}

void need_valgrind(const char *command) {
    const char *copy =
        "set -e; mkdir plain\n"
        "for path in $(ldd \"$0\" | grep -o '/[^ ]*/lib[cm]\\.so\\.6'); do\n"
        "    objcopy -R .note.gnu.build-id -R .gnu_debuglink $path plain/${path##*/}\n"
        "done\n"
        "LD_LIBRARY_PATH=plain \"$0\" --version";
    assert_exit(run_shell(copy), 0);
    char plain[PATH_MAX];
    const char *others = getenv("LD_LIBRARY_PATH");
    assert_non_null(realpath("plain", plain));
    setenv("LD_LIBRARY_PATH", others ? format_text("%s:%s", plain, others) : plain, 1);
    if (run_shell(format_text("valgrind -q --tool=none %s", command)).exit_code != 0) {
        skip();
    }
}

void assert_exit_at(struct ran ran, int code, const char *file, int line) {
    if (ran.exit_code != code) {
        // cmocka cuts a long message short, so the error output goes first.
        fail_msg("%s:%d: exit %d, not %d\nstderr:\n%s\nstdout:\n%s", file, line, ran.exit_code,
                 code, ran.err, ran.out);
    }
}
