// The checkout here is a stand-in: building its `bench` copies a script that runs the real one.
#include "tests/support/program.h"

#include <string.h>

// The budget ends the gate as soon as both sides have answered, with "No row could be decided".
#define GATE "bench gate --problem stones --n 5 --batch 2 --variant gcd --budget 0.000001 --base "
#define REACHED "No row could be decided"

static struct ran shell(const char *script) {
    return run_shell(format_text(
        "unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE\n"
        "export TOP=\"$PWD\" XDG_CACHE_HOME=\"$PWD/cache\" GIT_CEILING_DIRECTORIES=\"${PWD%%/*}\"\n"
        "export GIT_CONFIG_GLOBAL=\"$PWD/gitconfig\" GIT_CONFIG_NOSYSTEM=1\n%s",
        script));
}

static void make_checkout(void) {
    write_text("gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
    write_text("repo/kernels/include/kernelrace.h", "");
    write_text("repo/CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.21)\n"
               "project(standin NONE)\n"
               "add_custom_target(bench sh ${CMAKE_SOURCE_DIR}/make.sh ${CMAKE_BUILD_TYPE}\n"
               "                  ${JANSSON_INCLUDE_DIR})\n");
    write_text("repo/make.sh",
               "echo \"built $1\" >>\"$TOP/builds\"\n"
               "ls \"$2/jansson.h\" || exit # the libraries of the bench that asks are passed on\n"
               "mkdir -p bin && echo '#!/bin/sh' >bin/bench && chmod +x bin/bench\n"
               "if [ -e \"$TOP/broken\" ]; then echo 'make.sh: no such luck'; exit 1; fi\n"
               "echo 'exec \"" BENCH_PROGRAM "\" \"$@\"' >>bin/bench\n");
    assert_exit(shell("cd repo && git init -q -b main && git add . && git commit -qm one && "
                      "git branch older && git commit -q --allow-empty -m two"),
                0);
}

static size_t builds(void) {
    return count_occurrences(read_text("builds"), "built");
}

static void a_revision_is_built_apart(void **state) {
    (void)state;
    make_checkout();
    write_text("repo/make.sh", "exit 1\n");
    write_text("repo/kernels/older", "a file with the branch's name");
    struct ran ran = shell("cd repo/kernels\n" GATE "HEAD~1 &\n" GATE "git:older\nwait");
    assert_int_equal(count_occurrences(ran.out, REACHED), 2);
    assert_int_equal(builds(), 2);
    assert_string_equal(shell("git -C repo status --porcelain --ignored").out,
                        " M make.sh\n?? kernels/older\n");

    const char *type = read_text("builds") + strlen("built");
    assert_contains(run_bench("--version").out,
                    format_text("%.*s", (int)strcspn(type, "\n"), type));
    ran = shell("cd repo/kernels && " GATE "older");
    assert_exit(ran, 2);
    assert_contains(ran.err, "older is not an executable file");
}

static void a_failed_build_is_not_kept(void **state) {
    (void)state;
    make_checkout();
    write_text("broken", "");
    struct ran ran = shell("cd repo && " GATE "main");
    assert_exit(ran, 4);
    assert_contains(ran.err, "make.sh: no such luck");

    // As a build that was killed leaves it.
    write_text("cache/kernelrace/sides/00/tree/build/CMakeCache.txt", "half of a li");
    assert_contains(shell("rm broken && cd repo && " GATE "main").out, REACHED);
}

static void a_shallow_clone_names_the_fetch_that_cures_it(void **state) {
    (void)state;
    make_checkout();
    const char *revisions[] = {"HEAD~1", "older"};
    for (size_t i = 0; i < 2; i++) {
        assert_exit(shell("rm -rf clone && git clone -q --depth 1 \"file://$PWD/repo\" clone"), 0);
        const char *gate = format_text("cd clone && " GATE "%s", revisions[i]);
        struct ran ran = shell(gate);
        assert_exit(ran, 4);
        assert_contains(ran.err, "is not a file");
        assert_contains(ran.err, "git fetch");
        assert_exit(shell(format_text("cd clone && %s", strstr(ran.err, "git fetch"))), 0);
        assert_contains(shell(gate).out, REACHED);
    }
}

static void other_names_are_bad_input(void **state) {
    (void)state;
    make_checkout();
    const char *cases[][2] = {
        {"cd repo && " GATE "mian", "'mian' is neither a file nor a revision"},
        {"cd repo && " GATE "git:--all", "'--all' is neither a file nor a revision"},
        {GATE "main", "needs a kernelrace checkout"},
        {"cd repo && git rm -rq kernels && git commit -qm three && " GATE "main",
         "not a revision of kernelrace"},
    };
    for (size_t i = 0; i < 4; i++) {
        struct ran ran = shell(cases[i][0]);
        assert_exit(ran, 2);
        assert_contains(ran.err, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_revision_is_built_apart),
        scratch_test(a_failed_build_is_not_kept),
        scratch_test(a_shallow_clone_names_the_fetch_that_cures_it),
        scratch_test(other_names_are_bad_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
