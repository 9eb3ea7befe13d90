// The project here is a script that sleeps, and the threshold is far above any noise.
// It is one process, so that its waits for a CPU are left out of its time.
#include "tests/support/program.h"

#include <signal.h>
#include <string.h>

#define OPTIONS " --build 'sh build.sh' --cmd 'sh work.sh' --threshold 200 --precision 100"
#define SETTING                                                                                    \
    "unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE\n"                                                 \
    "export TOP=\"$PWD\" XDG_CACHE_HOME=\"$PWD/cache\" GIT_CEILING_DIRECTORIES=\"${PWD%/*}\"\n"    \
    "export GIT_CONFIG_GLOBAL=\"$PWD/gitconfig\" GIT_CONFIG_NOSYSTEM=1\ncd repo || exit\n"

static struct ran shell(const char *script) {
    return run_shell(format_text("%s%s", SETTING, script));
}

// After `old`: one that changes nothing, one that does not build, its repair, and the slow one.
static void make_repository(void) {
    write_text("gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
    write_text("repo/build.sh", "");
    write_text("repo/work.sh", "exec sleep 0.001\n");
    assert_exit(shell("git init -q -b main && git add . && git commit -qm first && git tag old &&\n"
                      "git commit -q --allow-empty -m '<b>100%s</b> | plain' &&\n"
                      "echo 'if [ -e \"$TOP/hang\" ]; then echo now >\"$TOP/hang\"; sleep 60; fi;"
                      " exit 1' >build.sh && git commit -qam broken &&\n"
                      ": >build.sh && git commit -qam mended &&\n"
                      "echo 'exec sleep 0.15' >work.sh && git commit -qam slow"),
                0);
}

static void history_is_drawn_stored_and_drawn_again(void **state) {
    (void)state;
    make_repository();
    struct ran ran = shell("bench history old..main --csv ../h.csv --json ../h.json" OPTIONS);
    assert_exit(ran, 1);
    assert_contains(ran.out, " <b>100%s</b> | plain ");
    assert_contains(ran.out, " gap\ncould not build ");
    assert_contains(ran.out, "The largest step, +");
    assert_contains(read_text("h.json"), "\"exit_code\": 1");
    assert_string_equal(shell("git status --porcelain --ignored").out, "");
    const char *stored = run_bench("report", "h.csv", "--html", "h.html").out;
    assert_contains(stored, " gap\ncould not build ");
    assert_contains(stored, "The largest step, +");
    assert_string_equal(run_bench("report", "h.json").out, stored);
    assert_contains(read_text("h.html"), "&lt;b&gt;100%s");
}

static void bisect_ends_with_the_guilty_commit(void **state) {
    (void)state;
    make_repository();
    struct ran ran = shell("bench bisect old.." OPTIONS);
    assert_exit(ran, 1);
    const char *hash = shell("git rev-parse main").out;
    assert_string_equal(ran.out + strlen(ran.out) - strlen(hash), hash);
    assert_exit(shell("bench bisect old..main~1" OPTIONS), 0);
}

static void finished_commits_survive_a_stop(void **state) {
    (void)state;
    make_repository();
    write_text("hang", "");
    struct started started = start_program(
        "", WORDS("sh", "-c",
                  SETTING "exec '" BENCH_PROGRAM "' history old..main~1 --csv ../h.csv" OPTIONS));
    await_text("hang", "now");
    kill(started.pid, SIGINT);
    assert_exit(finish_program(started), 130);
    const char *csv = read_text("h.csv");
    assert_contains(csv, "plain");
    assert_contains(csv, "mended");
    assert_int_equal(count_occurrences(csv, "broken"), 0);
}

static void a_bad_range_is_named(void **state) {
    (void)state;
    make_repository();
    static const char *const cases[][2] = {
        {"", "expected a range"},           {"old", "not 'old'"},
        {"old...main", "not 'old...main'"}, {"old..nowhere", "nowhere"},
        {"main..old", "not an ancestor"},   {"main..HEAD", "are the same commit"},
        {"old..main more", "'more'"},       {"old..main --base old", "does not take --base"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct ran ran = shell(format_text("bench history %s" OPTIONS, cases[i][0]));
        assert_exit(ran, 2);
        assert_contains(ran.err, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(history_is_drawn_stored_and_drawn_again),
        scratch_test(bisect_ends_with_the_guilty_commit),
        scratch_test(finished_commits_survive_a_stop),
        scratch_test(a_bad_range_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
