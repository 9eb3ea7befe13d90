// Real kernels and commands whose cost lies in an occasional slow call. Only their verdicts are
// checked, with room for any noise.
#include "tests/support/program.h"

#include <stdlib.h>

// Each 20th call of `uneven` sleeps as long as `extra` calls compute, which is 200 us each on
// every machine.
static void write_problem(const char *path, int extra) {
    write_text(
        path,
        format_text(
            "#include <kernelrace_problem.h>\n#include <time.h>\n#include <unistd.h>\n"
            "static kr_sizes sizes(const kr_recipe *r) { return (kr_sizes){r->n, 1, r->n}; }\n"
            "static void generate(const kr_recipe *r, void *in) {\n"
            "    for (uint64_t i = 0; i < r->n; i++) ((char *)in)[i] = 1;\n"
            "}\n"
            "static kr_status even(const kr_case *c) {\n"
            "    for (clock_t end = clock() + CLOCKS_PER_SEC / 5000; clock() < end;) {}\n"
            "    *(char *)c->output = 1;\n"
            "    return KR_OK;\n"
            "}\n"
            "static kr_status uneven(const kr_case *c) {\n"
            "    static int calls;\n"
            "    if (++calls %% 20 == 0) usleep(%d * 200);\n"
            "    return even(c);\n"
            "}\n"
            "const kr_problem kr_user_problem = {.version = KR_PROBLEM_VERSION, .name = \"p\",\n"
            "    .item_name = \"byte\", .default_n = 256, .sizes = sizes, .generate = generate,\n"
            "    .variants = (const kr_solver[]){{\"even\", even}, {\"uneven\", uneven}, {0}}};\n",
            extra));
}

static void a_gate_counts_an_occasional_slow_call(void **state) {
    (void)state;
    write_problem("old.c", 0);
    write_problem("new.c", 60);
    assert_exit(run_shell("bench gate --base old.c --head new.c --variant uneven --batch 1 "
                          "--min-time 0 --threshold 50"),
                1);
}

static void a_race_counts_it_too(void **state) {
    (void)state;
    need_python();
    write_problem("new.c", 60);
    struct ran ran =
        run_shell("bench --problem new.c --batch 1 --min-time 0 --budget 0.1 --csv - | "
                  "python3 -c 'import csv, sys\n"
                  "rows = {r[\"variant\"]: r for r in csv.DictReader(sys.stdin)}\n"
                  "print(int(1 / float(rows[\"uneven\"][\"speedup\"])))'");
    assert_in_range(strtol(ran.out, NULL, 10), 2, 8);
}

static void equal_cases_count_once_toward_what_a_predictor_can_learn(void **state) {
    (void)state;
    write_problem("old.c", 0);
    struct ran ran = run_shell("sed -i /clock_t/d old.c && "
                               "bench --problem old.c --batch 1024 --repetitions 1 --csv -");
    assert_contains(ran.out, "its cases repeat");
}

static void a_gate_counts_an_occasional_slow_run(void **state) {
    (void)state;
    // The usual runs sleep too, or else their noise could hide the verdict for minutes.
    write_text("run.sh", "read -r n <$1; echo $((n + 1)) >$1\n"
                         "[ $((n % 5)) = 4 ] && exec sleep $2 || exec sleep 0.02\n");
    struct ran ran = run_shell("echo 0 | tee old >new && bench gate --threshold 10 --commands "
                               "'sh run.sh old 0.02' 'sh run.sh new 0.2'");
    assert_exit(ran, 1);
}

static void a_base_that_fails_after_working_is_no_pass(void **state) {
    (void)state;
    write_text("run.sh", "echo >>runs; [ $(wc -l <runs) != 4 ]\n");
    struct ran ran = run_shell(
        "git init -q && git add . && git -c user.name=t -c user.email=t@example.org commit -qm a &&"
        "echo : >run.sh && XDG_CACHE_HOME=$PWD/.git/cache "
        "bench gate --base HEAD --build : --cmd 'sh run.sh' --cmd 'test -e run.sh' --threshold "
        "1e6");
    assert_exit(ran, 4);
    assert_contains(ran.out, "1 row that the base ran could not be measured");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_gate_counts_an_occasional_slow_call),
        scratch_test(a_race_counts_it_too),
        scratch_test(equal_cases_count_once_toward_what_a_predictor_can_learn),
        scratch_test(a_gate_counts_an_occasional_slow_run),
        scratch_test(a_base_that_fails_after_working_is_no_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
