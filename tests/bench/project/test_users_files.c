// What runs in a side's copy leaves the user's files and index alone.
#include "tests/bench/project/gating.h"

// The sides print different things, so that the gate ends after their first runs.
#define GATE "bench gate --base HEAD --same-output "

static void pwd_names_the_copy(void **state) {
    (void)state;
    write_text("repo/Makefile", "run:\n\t@rm -rf $(PWD)/out $(OLDPWD)/out; cat $(PWD)/side\n");
    write_text("repo/side", "old\n");
    struct ran ran =
        run_in_repository(COMMIT_ALL "echo new >side && mkdir out && touch out/mine && "
                                     "OLDPWD=$PWD " GATE "--build true --cmd 'make -s run'");
    assert_exit(ran, 3);
    assert_contains(ran.out, "'new'");
    assert_contains(ran.out, "'old'");
    assert_true(file_exists("repo/out/mine"));
}

static void a_folder_that_is_named_through_a_link_is_the_copys(void **state) {
    (void)state;
    write_text("repo/side", "old\n");
    assert_exit(run_in_repository(COMMIT_ALL
                                  "echo new >side && ln -s repo ../alias && touch mine && " GATE
                                  "--build true --cwd \"$TOP/alias\" --cmd 'rm -f mine; cat side'"),
                3);
    assert_true(file_exists("repo/mine"));
}

static void a_linked_build_folder_is_not_emptied(void **state) {
    (void)state;
    write_text("disk/notes", "precious");
    write_text("repo/side", "old\n");
    assert_exit(run_in_repository(COMMIT_ALL
                                  "echo new >side && ln -s \"$TOP/disk\" build && " GATE
                                  "--build 'rm -rf build/* && mkdir -p build && cp side build' "
                                  "--cmd 'cat build/side'"),
                3);
    assert_string_equal(run_shell("ls disk").out, "notes\n");
}

static void a_hook_keeps_its_index(void **state) {
    (void)state;
    write_text("repo/notes", "old\n");
    write_text("hooks/pre-commit",
               "#!/bin/sh\n" BENCH_PROGRAM " gate --base HEAD --build 'cp notes built' "
               "--prepare 'git reset -q --hard' --cmd 'cat built' --same-output\n[ $? = 3 ]\n");
    struct ran ran =
        run_in_repository(COMMIT_ALL "chmod +x ../hooks/* && echo new >notes && "
                                     "git -c core.hooksPath=\"$TOP/hooks\" commit -qam edit && "
                                     "git show HEAD:notes");
    assert_exit(ran, 0);
    assert_string_equal(ran.out, "new\n");
}

static void commands_outside_a_copy_keep_gits_variables(void **state) {
    (void)state;
    struct ran ran = run_shell("mkdir sub && GIT_DIR=mine bench gate --cwd sub --same-output "
                               "--commands 'printenv GIT_DIR' 'echo other'");
    assert_contains(ran.out, "'mine'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(pwd_names_the_copy),
        scratch_test(a_folder_that_is_named_through_a_link_is_the_copys),
        scratch_test(a_linked_build_folder_is_not_emptied),
        scratch_test(a_hook_keeps_its_index),
        scratch_test(commands_outside_a_copy_keep_gits_variables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
