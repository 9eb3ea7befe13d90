// Each side runs its own code, or the gate refuses and names the file.
#include "tests/bench/project/gating.h"

// The head's library and its script's module have changed, and the user has built the head.
static void make_project(void) {
    write_text("repo/f.c", "int f(void) { return 0; }\n");
    write_text("repo/main.c", "int f(void);\nint main(void) { return f(); }\n");
    write_text("repo/src/lib.sh", "");
    write_text("repo/run.sh", ". \"$LIBRARY/lib.sh\"\n");
    write_text("repo/data/.keep", "");
    write_text("repo/.gitignore", "out\ntools\n*.bin\n");
    write_text(
        "repo/build",
        "mkdir -p out; cc -g -shared -fPIC -o out/libf.so f.c\n"
        "cc $LDFLAGS -g -o out/prog main.c -Lout -lf -Wl,--enable-new-dtags,-rpath,$PWD/out\n");
    assert_exit(
        run_in_repository(COMMIT_ALL "echo 'int g;' >>f.c && echo : >src/lib.sh && sh build"), 0);
}

#define GATE "bench gate --base HEAD --csv - --threshold 1e6 "
#define BUILT GATE "--build 'sh build' "

static void assert_refusals(const char *const cases[][2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct ran ran = run_in_repository(cases[i][0]);
        assert_exit(ran, 2);
        assert_contains(ran.err, cases[i][1]);
        assert_string_equal(ran.out, "");
    }
}

static void the_users_own_version_is_refused(void **state) {
    (void)state;
    make_project();
    const char *const cases[][2] = {
        {"PATH=$PWD/out:$PATH " BUILT "--cmd prog", "use your own /"},
        {BUILT "--cmd \"cat f.c; $PWD/out/prog\"", "repo/out/"},
        {"LD_LIBRARY_PATH=$PWD/out " BUILT "--cmd out/prog", "repo/out/libf.so,"},
        {"LIBRARY=$PWD/src " GATE "--build true --cmd 'sh run.sh'", "repo/src/lib.sh,"},
        {GATE "--build true --cmd \"$PWD/out/prog\"", "use no file of their own copies"}};
    assert_refusals(cases, sizeof cases / sizeof *cases);
}

static void an_installed_version_is_refused(void **state) {
    (void)state;
    make_project();
    const char *const cases[][2] = {
        {GATE "--build 'cc -o $TOP/made$$ main.c f.c; mv $TOP/made$$ $TOP/made' --cmd \"$TOP/made "
              "<f.c\"",
         "written by a build"},
        {"LIBRARY=$TOP " GATE "--build 'echo : built >$TOP/lib.sh' --cmd 'sh run.sh'",
         "in place of their own ./src/lib.sh"},
        {"cp src/lib.sh .. && LIBRARY=$TOP " GATE "--build true --cmd 'sh run.sh'",
         "in place of their own ./src/lib.sh"},
        {"cp out/libf.so .. && LD_LIBRARY_PATH=$TOP " BUILT "--cmd out/prog",
         "in place of their own ./out/libf.so"}};
    assert_refusals(cases, sizeof cases / sizeof *cases);
}

// Each would pass for the same bytes, or time one side's code twice.
static void code_that_is_reached_indirectly_is_refused(void **state) {
    (void)state;
    make_project();
    const char *const cases[][2] = {
        {GATE "--build 'echo $PWD/src >$TOP/where' --cmd 'LIBRARY=$(cat $TOP/where) sh run.sh'",
         "only one side's build"},
        {GATE "--build 'cp src/lib.sh $TOP/app; echo : >>$TOP/app' --cmd 'sh $TOP/app <main.c'",
         "written by a build"},
        {"mkdir ../src && echo : old >../src/lib.sh && LIBRARY=$TOP/src " GATE
         "--build true --cmd 'sh run.sh'",
         "in place of their own ./src/lib.sh"},
        {GATE "--build 'mkdir .libs; cp f.c .libs/wc' --cmd 'wc main.c'",
         "in place of their own ./.libs/wc"}};
    assert_refusals(cases, sizeof cases / sizeof *cases);
}

static void an_older_module_is_told_from_a_stranger_of_its_name(void **state) {
    (void)state;
    write_text("repo/lib.sh", "work() { echo working; }\nversion=2\n");
    write_text("repo/run.sh", ". \"$TOP/lib.sh\"\n");
    assert_exit(run_in_repository(COMMIT_ALL "echo 'work; work' >>lib.sh"), 0);
    write_text("lib.sh", "work() { echo working; }\nversion=1\n");
    struct ran ran = run_in_repository(GATE "--build true --cmd 'sh run.sh'");
    assert_exit(ran, 2);
    assert_contains(ran.err, "in place of their own ./lib.sh");
    write_text("lib.sh", "rest() { echo resting; }\nversion=2\n");
    assert_exit(run_in_repository(GATE "--build true --cmd 'sh run.sh'"), 0);
}

static void a_touched_file_is_still_an_input(void **state) {
    (void)state;
    make_project();
    struct ran ran =
        run_in_repository(GATE "--build true --prepare 'touch f.c' --cmd 'cat main.c f.c'");
    assert_exit(ran, 3);
}

static void ignored_data_that_is_missed_is_named(void **state) {
    (void)state;
    make_project();
    write_text("repo/data/a.bin", "");
    write_text("repo/b.bin", "");
    const char *const cases[][2] = {
        {GATE "--build true --cmd 'cat f.c; ls data'", "look for data/a.bin"},
        {GATE "--build true --cmd 'cat f.c; for f in *.bin; do [ -f $f ]; done; true'",
         "look for b.bin"},
        {GATE "--build true --cmd 'cat b.bin'", "look for b.bin"},
        {"mkdir -p tools/.env && cp /bin/true tools/.env && " GATE
         "--build true --cmd tools/.env/true",
         "look for tools/.env/true"}};
    assert_refusals(cases, sizeof cases / sizeof *cases);
}

static void a_problem_does_not_link_the_users_library_twice(void **state) {
    (void)state;
    make_project();
    struct ran ran = run_in_repository(
        "cp " SOURCE_DIR
        "/results/scripts/trials/uneven.c mine.c && git add mine.c && git commit -qm two && "
        "cc -c -fPIC f.c && ar rcs libf.a f.o && LDFLAGS='-L. -lf' " GATE
        "--problem mine.c --cflags -DEVERY=0");
    assert_exit(ran, 2);
    assert_contains(ran.err, "repo/libf.a");
}

static void shared_data_and_tools_are_no_fault(void **state) {
    (void)state;
    make_project();
    struct ran ran =
        run_in_repository("mkdir tools && cp /usr/bin/env tools && echo 1 >new && " BUILT
                          "--cmd \"pwd; cat $PWD/build $PWD/new; $PWD/tools/env out/prog\"");
    assert_exit(ran, 0);
    assert_int_equal(count_occurrences(ran.out, "same bytes"), 0);
}

// The programs hold their copies' paths, in their debug information and to find the library.
static void a_change_to_the_docs_is_not_measured(void **state) {
    (void)state;
    make_project();
    struct ran ran = run_in_repository("git commit -qam two && echo hello >README && " BUILT
                                       "--cmd 'out/prog; echo >>$TOP/runs'");
    assert_exit(ran, 0);
    assert_contains(ran.out, "same bytes");
    assert_string_equal(read_text("runs"), "\n\n");
}

static void nothing_is_kept_from_an_earlier_gate(void **state) {
    (void)state;
    write_text("repo/size", "5\n");
    write_text("build.sh", "echo old >made\n");
    const char *gate = GATE "--build 'sh $TOP/build.sh' --cmd 'cat size made' --same-output ";
    assert_exit(run_in_repository(format_text(COMMIT_ALL "%s --prepare 'echo 40 >size'", gate)), 0);
    write_text("build.sh", "echo new >made\n");
    assert_exit(run_in_repository(format_text("echo >other && %s", gate)), 0);
}

// Spelt in two parts, since the directive would turn ccache off for this project too.
static void a_file_that_the_assembler_includes_is_not_stale(void **state) {
    (void)state;
    write_text("repo/main.c", "extern char word[];\nint puts(const char *);\n"
                              "__asm__(\".data; word: .in"
                              "clude \\\"word.inc\\\"; .text\");\n"
                              "int main(void) { puts(word); }\n");
    write_text("repo/word.inc", ".asciz \"old\"\n");
    const char *gate = GATE "--build 'cc -c main.c && cc main.o' --cmd ./a.out --same-output";
    assert_exit(run_in_repository(format_text(COMMIT_ALL "%s", gate)), 0);
    write_text("repo/word.inc", ".asciz \"new\"\n");
    assert_exit(run_in_repository(gate), 3);
}

static void ignored_data_that_is_found_in_the_users_tree_is_not_missed(void **state) {
    (void)state;
    make_project();
    write_text("repo/b.bin", "");
    assert_exit(
        run_in_repository(GATE "--build true --cmd \"cat main.c; [ -f b.bin ] || cat $PWD/b.bin\""),
        0);
}

static void a_new_file_that_the_base_fails_without_is_named(void **state) {
    (void)state;
    make_project();
    struct ran ran =
        run_in_repository("echo 1 >new && bench gate --base HEAD --build true --cmd 'cat new'");
    assert_exit(ran, 4);
    assert_contains(ran.out, "The base lacks new.");
}

static void a_sparse_checkout_gives_both_sides_its_files(void **state) {
    (void)state;
    write_text("repo/a/f", "a");
    write_text("repo/b/f", "b");
    assert_exit(run_in_repository(COMMIT_ALL "git sparse-checkout set --sparse-index a && " GATE
                                             "--build true --cmd 'cat */f' --same-output"),
                0);
}

static void the_heading_tells_of_a_branch_that_has_moved_on(void **state) {
    (void)state;
    write_text("repo/f", "old");
    struct ran ran = run_in_repository(
        COMMIT_ALL "git checkout -qb trunk && echo new >f && git commit -qam two && "
                   "git checkout -q - && bench gate --base trunk --build true --cmd 'cat f'");
    assert_exit(ran, 0);
    assert_contains(ran.out, "trunk where the head left it (");
}

static void bisect_counts_a_timeout_as_slow_and_points_into_a_merge(void **state) {
    (void)state;
    write_text("repo/run.sh", "");
    struct ran ran = run_in_repository(
        COMMIT_ALL
        "git tag v1 && git checkout -qb side && echo 'sleep 600' >run.sh && git commit -qam slow "
        "&& "
        "git checkout -q - && git commit -q --allow-empty -m before && git merge -q side -m merged "
        "&& "
        "git tag merged && git commit -q --allow-empty -m after && "
        "bench bisect v1.. --build true --cmd 'sh run.sh' --time-limit 3 --json ../found.json");
    assert_exit(ran, 1);
    assert_contains(read_text("found.json"),
                    run_in_repository("printf 'Guilty commit: %s' $(git rev-parse merged)").out);
    assert_contains(
        read_text("found.json"),
        run_in_repository("printf 'bisect %.12s..%.12s --build true' $(git rev-parse v1 side)")
            .out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_users_own_version_is_refused),
        scratch_test(an_installed_version_is_refused),
        scratch_test(code_that_is_reached_indirectly_is_refused),
        scratch_test(an_older_module_is_told_from_a_stranger_of_its_name),
        scratch_test(a_touched_file_is_still_an_input),
        scratch_test(ignored_data_that_is_missed_is_named),
        scratch_test(a_problem_does_not_link_the_users_library_twice),
        scratch_test(shared_data_and_tools_are_no_fault),
        scratch_test(a_change_to_the_docs_is_not_measured),
        scratch_test(nothing_is_kept_from_an_earlier_gate),
        scratch_test(a_file_that_the_assembler_includes_is_not_stale),
        scratch_test(ignored_data_that_is_found_in_the_users_tree_is_not_missed),
        scratch_test(a_new_file_that_the_base_fails_without_is_named),
        scratch_test(a_sparse_checkout_gives_both_sides_its_files),
        scratch_test(the_heading_tells_of_a_branch_that_has_moved_on),
        scratch_test(bisect_counts_a_timeout_as_slow_and_points_into_a_merge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
