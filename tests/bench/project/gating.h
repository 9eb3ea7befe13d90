// For tests of the gate on other programs.
#pragma once

#include "tests/support/program.h"

#include <stdlib.h>

#define WORK FIXTURE_DIR "/project-work"
#define MARKS FIXTURE_DIR "/project-marks"
// The notes, whatever the width of the terminal.
#define UNWRAPPED " >out; status=$?; tr '\\n' ' ' <out; exit $status"
// No load can make a row that slow.
#define ANY_SPEED " --threshold 1000000"
// For a gate whose timed runs do not matter. Memory is known after two runs, where time takes 60.
#define UNTIMED " --metric memory" ANY_SPEED
// A side so much slower than any other that the fewest pairs are enough.
#define FAR_SLOWER " 'sleep 0.1' "

// A column of the first row of gate.json.
static inline double first_row(const char *column) {
    struct ran ran = run_shell(format_text(
        "grep -o -m 1 '\"%s\": *[-0-9.e+]*' gate.json | head -n 1 | cut -d: -f2", column));
    char *end = NULL;
    double value = strtod(ran.out, &end);
    assert_ptr_not_equal(end, ran.out);
    return value;
}

// Runs the script in the folder "repo", with a git and a cache of the test's own.
static inline struct ran run_in_repository(const char *script) {
    write_text("gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n"
                            "[maintenance]\nauto = false\n");
    return run_shell(format_text(
        "unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE\n"
        "export TOP=\"$PWD\" XDG_CACHE_HOME=\"$PWD/cache\" GIT_CEILING_DIRECTORIES=\"${PWD%%/*}\"\n"
        "export GIT_CONFIG_GLOBAL=\"$PWD/gitconfig\" GIT_CONFIG_NOSYSTEM=1\n"
        "mkdir -p repo && cd repo || exit\n%s",
        script));
}

#define COMMIT_ALL "git init -q && git add . && git commit -qm one && "
