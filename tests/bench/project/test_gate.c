// gate --build, on a repository that is not kernelrace's.
#include "tests/bench/project/gating.h"

#include <signal.h>

#define GATE "bench gate --base HEAD --build 'cp work.in work' "
#define FINGERPRINT "find . -type f | sort | xargs stat -c '%n %s %y'"

static void uncommitted_edits_are_gated_from_any_folder(void **state) {
    (void)state;
    // One process, so that its waits for a CPU are left out of its time.
    write_text("repo/work.in", "read -r seconds <data/seconds; exec sleep \"$seconds\"\n");
    write_text("repo/data/seconds", "0.001");
    struct ran before = run_in_repository(COMMIT_ALL "echo 0.2 >data/seconds && " FINGERPRINT);
    struct ran ran = run_in_repository(
        "cd data && " GATE "--cmd 'sh work' --name mine --cmd 'test -e work' --threshold 100 "
        "--threshold-for 'test*=1e6' --csv -");
    assert_exit(ran, 1);
    assert_int_equal(count_occurrences(ran.out, ",slower,"), 1);
    assert_int_equal(count_occurrences(ran.out, ",same,"), 1);
    assert_contains(ran.out, ",mine,");
    assert_contains(ran.out, run_in_repository("printf %s, $(git rev-parse HEAD HEAD)").out);
    assert_string_equal(run_in_repository(FINGERPRINT).out, before.out);

    assert_exit(run_in_repository(GATE "--cmd 'test -e seconds' --cwd data" UNTIMED), 0);
    assert_exit(run_in_repository(GATE "--cmd 'cat data/seconds' --same-output"), 3);
    assert_exit(
        run_in_repository(GATE "--cmd 'cat data/seconds' --same-output --head HEAD" UNTIMED), 0);
}

static void benchmarks_run_at_their_own_root(void **state) {
    (void)state;
    write_text("repo/steps", "1000 old_name");
    write_text("repo/other", "1000 other");
    assert_exit(run_in_repository(COMMIT_ALL "echo 1000000 new_name >steps"), 0);
    const char *gate = "bench gate --base HEAD --build 'mkdir out; cp " MARKS " out/marks' "
                       "--threshold 1000 --min-time 0.002 --csv - --filter '/8' --gbench";
    struct ran ran =
        run_in_repository(format_text("%s out/marks --rename old_name=new_name", gate));
    assert_exit(ran, 1);
    assert_contains(ran.out, "new_name/8");
    assert_int_equal(count_occurrences(ran.out, "\n"), 1 + 1);
    ran = run_in_repository(format_text("%s out/marks --arg --other", gate));
    assert_exit(ran, 0);
    assert_contains(ran.out, "other/8");
    ran = run_in_repository(format_text("%s marks", gate));
    assert_exit(ran, 2);
    assert_contains(ran.err, "has made no executable marks");
}

static void two_runs_at_once_do_not_share_files(void **state) {
    (void)state;
    write_text("repo/work.in", "mkdir lock && sleep 0.1 && rmdir lock\n");
    struct ran ran =
        run_in_repository(COMMIT_ALL "echo >>work.in && for run in 1 2; do { " GATE
                                     "--cmd 'sh work'" UNTIMED "; echo exit $?; } & done; wait");
    assert_int_equal(count_occurrences(ran.out, "exit 0"), 2);
}

static void a_failed_build_is_exit_4_with_its_error(void **state) {
    (void)state;
    write_text("repo/build.sh", "");
    struct ran ran =
        run_in_repository(COMMIT_ALL "echo 'echo no luck >&2; exit 1' >build.sh && "
                                     "bench gate --base HEAD --build 'sh build.sh' --cmd true");
    assert_exit(ran, 4);
    assert_contains(ran.err, "could not build the working tree");
    assert_contains(ran.err, "no luck");
    ran = run_in_repository("bench gate --base mian --build true --cmd true");
    assert_exit(ran, 2);
    assert_contains(ran.err, "'mian' is not a revision");
}

static void an_interrupted_build_leaves_nothing(void **state) {
    (void)state;
    write_text("repo/build.sh", "mktemp && kill -INT \"$(cat \"$TOP/pid\")\" && sleep 600\n");
    struct ran before = run_in_repository(COMMIT_ALL FINGERPRINT);
    write_text("gate.sh",
               "echo $$ >\"$TOP/pid\"\n"
               "exec " BENCH_PROGRAM " gate --base HEAD --build 'sh build.sh' --cmd true\n");
    assert_exit(run_in_repository("mkdir ../tmp && TMPDIR=$TOP/tmp sh ../gate.sh"), 128 + SIGINT);
    assert_int_equal(count_files("tmp/*", NULL), 0);
    assert_int_equal(count_files("cache/kernelrace/sides/*/tree", NULL), 0);
    assert_string_equal(run_in_repository(FINGERPRINT).out, before.out);
}

static void a_variant_can_be_renamed(void **state) {
    (void)state;
    // One allocates far less than the other, which tells them apart under any load.
    struct ran ran = run_shell("bench gate --base " BENCH_PROGRAM " --problem donut --n 200 "
                               "--batch 1 --variant bfs-array --rename runs=bfs-array "
                               "--metric memory --csv -");
    assert_exit(ran, 1);
    assert_int_equal(count_occurrences(ran.out, "\n"), 1 + 1);
}

static void a_tracked_file_is_generated_again_after_an_edit(void **state) {
    (void)state;
    struct ran ran =
        run_in_repository("echo old | tee a-source >made && touch -d yesterday made && " COMMIT_ALL
                          "echo new >a-source && "
                          "bench gate --base HEAD --build '[ ! a-source -nt made ] || cp a-source "
                          "made' --cmd 'cat made' --same-output" ANY_SPEED);
    assert_exit(ran, 3);
    assert_contains(ran.out, "has 'new', but the base's has 'old'");
}

static void a_path_into_the_users_tree_does_not_run_it_twice(void **state) {
    (void)state;
    struct ran ran = run_in_repository("echo old >data && " COMMIT_ALL "echo new >data && "
                                       "bench gate --base HEAD --build true --cmd 'cat data' --cwd "
                                       "\"$(pwd -P)\" --same-output" ANY_SPEED);
    assert_exit(ran, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(uncommitted_edits_are_gated_from_any_folder),
        scratch_test(benchmarks_run_at_their_own_root),
        scratch_test(two_runs_at_once_do_not_share_files),
        scratch_test(a_failed_build_is_exit_4_with_its_error),
        scratch_test(an_interrupted_build_leaves_nothing),
        scratch_test(a_variant_can_be_renamed),
        scratch_test(a_tracked_file_is_generated_again_after_an_edit),
        scratch_test(a_path_into_the_users_tree_does_not_run_it_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
