// Problems made of programs, source files as contestants, and check's closing table.
#include "tests/bench/cli/run_report.h"

#include <stdio.h>

#define EXAMPLE SOURCE_DIR "/docs/examples/max_subarray/"
// The case is n, and then the seed. The answer is n.
#define ECHO_TASK " --gen 'echo {n} {seed}' --ref 'cut -d\" \" -f1' "

static void prepare(const char *script) {
    assert_exit(run_shell(script), 0);
}

static void need(const char *script) {
    if (run_shell(script).exit_code != 0) {
        skip();
    }
}

static void the_example_is_checked_and_raced(void **state) {
    (void)state;
    need_python();
    need("command -v c++");
    prepare("cp '" EXAMPLE "'* .");
    struct ran ran = run_shell("bench check --gen 'gen.py {seed} {n}' --ref brute.py --count 10 "
                               "--program kadane.cpp --csv -");
    assert_exit(ran, 0);
    assert_contains(ran.out, "\ntask,kadane.cpp,ok,10,10,");
    assert_contains(ran.err, "10 cases passed, up to n = 100");

    ran = run_shell("bench --gen 'gen.py {seed} {n}' --ref brute.py --program kadane.cpp --n 50 "
                    "--batch 1 --csv r.csv" BRIEFLY_IN_SHELL);
    assert_exit(ran, 0);
    const struct row *row = row_of(read_report("r.csv"), "kadane.cpp");
    assert_int_equal(row->status, ROW_OK);
    assert_string_equal(row->flags, "-O2 -DONLINE_JUDGE");

    ran = run_shell("printf '2\\n-3 -5\\n' >a.in; bench check --ref brute.py --cases a.in "
                    "--program hasty.py");
    assert_exit(ran, 3);
    assert_contains(ran.out, "printed \"0\" as token 1, on line 1, in place of \"-3\"");
}

static void a_hunt_ends_at_the_smallest_n_that_fails(void **state) {
    (void)state;
    struct ran ran = run_shell("bench check" ECHO_TASK "--n 1..1000 --count 20 --seconds 600 "
                               "--cmd 'read n s; echo $((n < 137 ? n : 0))' >log; cat log; "
                               "cat results/failures/task-*.ans; "
                               "eval \"$(sed -n 's/^ *replay: *//p' log)\"");
    assert_exit(ran, 3);
    assert_contains(ran.out, "input:    n = 137, seed ");
    assert_contains(ran.out, "\n137\n");
    assert_contains(ran.out, "expected: \"137\" (stored answer)");
}

static void a_folder_of_solutions_gets_its_verdicts(void **state) {
    (void)state;
    need_python();
    prepare("mkdir -p t s/deep; echo 1 2 >t/1.in; echo 3 >t/1.ans; echo 5 5 >t/2.in;"
            "echo 10 >t/2.out; echo 'notes' >s/README;"
            "c() { printf '#include <stdio.h>\\nint main(void) { int a, b; if (scanf(\"%%d %%d\","
            " &a, &b) == 2) { %s; } }\\n' \"$2\" >\"s/$1\"; };"
            "c 'a,b.c' 'printf(\"%d\", a + b + OFF)'; c half.c 'printf(\"%d\", a * 2)';"
            "c crash.c 'return 9'; c typo.c 'retrun';"
            "echo 'print(sum(map(int, input().split())))' >s/deep/sum.py; echo 'def' >s/typo.py");
    struct ran ran = run_shell("bench check --cases t --program s --cflags -DOFF=0 --time-limit "
                               "600 --csv g.csv --junit g.xml --markdown g.md; status=$?;"
                               "cat g.csv g.xml g.md; exit $status");
    assert_exit(ran, 3);
    assert_contains(ran.out, "task,\"s/a,b.c\",ok,2,2,");
    assert_contains(ran.out, "task,s/crash.c,crashed,0,2,");
    assert_contains(ran.out, "task,s/deep/sum.py,ok,2,2,");
    assert_contains(ran.out, "task,s/half.c,wrong,1,2,");
    assert_contains(ran.out, "task,s/typo.c,compile-error,0,2,,,,,");
    assert_contains(ran.out, "task,s/typo.py,compile-error,0,2,,,,,");
    assert_contains(ran.out, "tests=\"6\" failures=\"4\"");
    assert_contains(ran.out, "| s/half.c | **wrong** | 1/2 |");
    assert_contains(ran.err, "s/README");

    ran = run_shell("bench check --cases t/1.in --cmd 'sleep 600' --time-limit 0.1 --csv -");
    assert_exit(ran, 3);
    assert_contains(ran.out, "task,\"sleep 600\",timeout,0,1,");

    // In a race, the others are still timed.
    ran = run_shell("bench --input t/2.in --program s/typo.c --program s/half.c --csv "
                    "r.csv" BRIEFLY_IN_SHELL);
    assert_exit(ran, 3);
    assert_contains(row_of(read_report("r.csv"), "s/typo.c")->detail,
                    "does not compile: s/typo.c:2:");
    assert_int_equal(row_of(read_report("r.csv"), "s/half.c")->status, ROW_OK);
}

static void java_runs_under_any_name_with_a_deep_stack(void **state) {
    (void)state;
    need("command -v javac");
    prepare("echo 1 1 1 >1.in; printf '\\357\\273\\277package a.b; class Helper {}\\n"
            "public class Main { static int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); }"
            " public static void main(String[] a) { System.out.println(down(1000000) / 1000000);"
            " } }' >ann-lee.java");
    struct ran ran = run_shell("bench check --problem stones --cases 1.in --program ann-lee.java "
                               "--time-limit 600");
    assert_exit(ran, 0);
}

static int judged(const char *expected, const char *output, const char *options) {
    char script[512];
    snprintf(script, sizeof script,
             "echo >1.in; printf -- '%s' >1.ans; printf -- '%s' >printed;"
             "bench check --cases 1.in --cmd 'cat printed' %s",
             expected, output, options);
    return run_shell(script).exit_code;
}

static void outputs_are_compared_by_token(void **state) {
    (void)state;
    assert_int_equal(judged("\\357\\273\\277a 1\\r\\n2\\r\\n", " a\\n1\\t2", ""), 0);
    assert_int_equal(judged("", "\\n", ""), 0);
    assert_int_equal(judged("1 2", "1", ""), 3);
    assert_int_equal(judged("1", "1 2", ""), 3);
    assert_int_equal(judged("1", "1\\000", ""), 3);
    assert_int_equal(judged("1", "1.0", ""), 3);
    assert_int_equal(judged("\\215A", "\\217A", ""), 3); // two characters of Shift JIS
    assert_int_equal(judged("caf\\303\\251", "caf\\351", ""), 3);
    assert_int_equal(judged("\\001\\r\\n", "\\001\\r\\n", ""), 0);
    assert_int_equal(judged("\\001 \\002", "\\001\\n\\002", ""), 3); // binary data has no tokens
    assert_int_equal(judged("x 0.5 1000", "x 0.501 1.001e3", "--tolerance 1e-3"), 0);
    assert_int_equal(judged("0.5", "0.5011", "--tolerance 1e-3"), 3);
    assert_int_equal(judged("1000", "1001.1", "--tolerance 1e-3"), 3);
    assert_int_equal(judged("9007199254740993", "9007199254740992", "--tolerance 0"), 3);
    assert_int_equal(judged("0.1", "1.00e-1", "--tolerance 0"), 0);
    assert_int_equal(judged("1", "nan", "--tolerance 0.5"), 3);
    assert_int_equal(judged("1", "0x1", "--tolerance 0.5"), 3);
    assert_int_equal(judged("0", "", "--tolerance 0.5"), 3);
}

static void long_outputs_are_compared_to_their_end(void **state) {
    (void)state;
    struct ran ran = run_shell("echo >1.in; seq 400000 >1.ans;"
                               "bench check --cases . --cmd 'seq 399999; echo 0'");
    assert_exit(ran, 3);
    assert_contains(ran.out, "\"0\" as token 400000, on line 400000, in place of \"400000\"");
}

static void only_stored_text_is_cleaned(void **state) {
    (void)state;
    prepare("c() { printf \"$2\" >$1.in; echo $3 >$1.ans; };"
            "c donut-1 '\\357\\273\\277a\\r\\nb' '61 0a 62'; c latin '\\351\\r\\n' 'e9 0a';"
            "c mac 'a\\rb\\r' '61 0a 62 0a'; c binary '\\377\\376\\000\\r\\n' 'ff fe 00 0d 0a'");
    assert_exit(run_shell("bench check --cases . --cmd 'od -An -tx1'"), 0);
    struct ran ran = run_shell("bench check --cases binary.in --cmd true");
    assert_exit(ran, 3);
    assert_contains(ran.err, "iconv -f UTF-16");

    // What a generator prints is not cleaned, and neither is its saved copy.
    ran = run_shell("bench check --gen 'printf \"a\\r\\n\" #{seed}' --ref 'echo 2' --cmd 'wc -c' "
                    "--count 1 --out saved >log; eval \"$(sed -n 's/^ *replay: *//p' log)\"");
    assert_exit(ran, 3);
    assert_contains(ran.out, "printed \"3\"");
}

static void a_program_sees_the_same_input_in_every_pass(void **state) {
    (void)state;
    assert_exit(run_shell("printf 'a\\r\\n' >data; bench --input data --cmd 'stat -L -c \"%s %Y\" "
                          "/dev/stdin' --ref 'echo 3 946684800' --no-csv" BRIEFLY_IN_SHELL),
                0);
}

static void no_file_among_the_cases_is_passed_over(void **state) {
    (void)state;
    prepare("mkdir t; cd t; echo 1 | tee 1.in 1.ans 1.hint README.md >gen1.py");
    struct ran ran = run_shell("bench check --cases t --cmd cat");
    assert_exit(ran, 0);
    assert_contains(ran.err, "leaves out t/1.hint, t/README.md, t/gen1.py\n");
    const char *const names[] = {"b.IN", "c.in.txt", "2.ans", "input3.txt", "04", "in/x"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = format_text("t/%s", names[i]);
        write_text(path, "1\n");
        ran = run_shell("bench check --cases t --cmd cat");
        assert_exit(ran, 2);
        assert_contains(ran.err, format_text("would not be run: %s\n", path));
        assert_int_equal(remove(path), 0);
    }
}

static void a_solution_does_not_hide_a_python_module(void **state) {
    (void)state;
    need_python();
    write_text("s/colorsys.py", "print(7)\n");
    write_text("s/own.py", "seven = 7\n");
    write_text("s/other.py", "from colorsys import rgb_to_hls\nfrom own import seven\n"
                             "if __name__ == '__main__': print(seven)\n");
    assert_exit(
        run_shell("echo 7 | tee 1.in >1.ans; bench check --cases 1.in --program s/other.py"), 0);
}

static void javas_heap_follows_the_memory_limit(void **state) {
    (void)state;
    need("command -v javac");
    write_text("A.java", "class A { static byte[] kept; public static void main(String[] a) {"
                         " for (int i = 0; i < 100000; i++) kept = new byte[4096];"
                         " System.out.println(Runtime.getRuntime().maxMemory() >> 27); } }");
    assert_exit(run_shell("echo 0 | tee 1.in >1.ans; bench check --cases 1.in --program A.java "
                          "--memory-limit 128M --time-limit 600"),
                0);
}

static void a_noexec_tmpdir_is_no_crash(void **state) {
    (void)state;
    need("mkdir tmp && unshare -rm mount -t tmpfs -o noexec none tmp");
    write_text("a.c", "int main(void) { return 0; }\n");
    struct ran ran =
        run_shell("TMPDIR=$PWD/tmp unshare -rm sh -c 'mount -t tmpfs -o noexec none tmp && "
                  "\"$0\" check --problem stones --program a.c' '" BENCH_PROGRAM "'");
    assert_exit(ran, 4);
    assert_contains(ran.err, "noexec; set TMPDIR");
}

static void a_name_stays_text_in_the_log(void **state) {
    (void)state;
    write_text("\033[2J.c", "int main(void) { return 0; }\n");
    struct ran ran =
        run_shell("echo ::error::y | tee 1.in >1.ans; bench check --cases 1.in --program ./*.c "
                  "--name '::error::x ##[error]' >log 2>&1; cat log; "
                  "eval \"$(sed -n 's/^ *replay: *//p' log)\" >again");
    assert_exit(ran, 3);
    assert_int_equal(count_occurrences(ran.out, "\033") + count_occurrences(ran.out, "##["), 0);
    assert_exit(run_shell("grep '^ *::' log"), 1);
}

// The wrappers are those that the messages suggest.
static void other_judges_checkers_work_in_a_wrapper(void **state) {
    (void)state;
    write_text("checker",
               "#!/bin/sh\ngrep -q -- - $2 && exit 1\ncmp -s $2 $3 && echo 1.0 || echo 0.0\n");
    write_text("validator", "#!/bin/sh\ncmp -s - $2 && exit 42 || exit 43\n");
    prepare("chmod +x checker validator");
    assert_int_equal(judged("7", "8", "--checker ./checker"), 2);
    const char *const wrappers[] = {
        "--checker 'f() { ./checker \"$@\" | grep -qx \"1[.0]*\"; }; f'",
        "--checker 'f() { ./validator $1 $3 . <$2; [ $? = 42 ]; }; f'"};
    for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
        assert_int_equal(judged("7", "7", wrappers[i]), 0);
        assert_int_equal(judged("7", "8", wrappers[i]), 3);
    }
}

// Any output of the input's length is right, so a timed pass need not repeat the first.
static void a_checker_decides(void **state) {
    (void)state;
    prepare("echo '[ $(wc -c <$2) = $(wc -c <$3) ] && [ -s $1 ] || { echo too long; exit 1; }' >c");
    assert_int_equal(judged("abc\\n", "xyz\\n", "--checker 'sh c'"), 0);
    struct ran ran = run_shell("bench check --cases 1.in --cmd 'echo abcd' --checker 'sh c'");
    assert_exit(ran, 3);
    assert_contains(ran.out, "too long");
    assert_exit(run_shell("bench --input 1.in --cmd 'echo $((100 + $$ % 900))' --checker 'sh c' "
                          "--no-csv" BRIEFLY_IN_SHELL),
                0);
    // It needs no expected answer, and may go by the output's size.
    assert_exit(run_shell("echo '[ ! -s $2 ] || { echo too long >&2; exit 1; }' >c;"
                          "bench check --gen 'echo {seed}' --cmd cat --checker 'sh c' --count 1"),
                3);
    assert_exit(run_shell("echo 'grep -q yes $2 || { echo no; exit 1; }' >c;"
                          "bench check --gen 'echo {seed}' --cmd cat --checker 'sh c' --count 1"),
                3);
}

static void the_tasks_own_faults_are_not_the_contestants(void **state) {
    (void)state;
    static const struct {
        const char *options, *message;
    } faults[] = {
        {"--gen 'exit 5 {seed}' --ref cat", "the generator (--gen) failed on n = 1, seed "},
        {"--gen 'true {seed}' --ref cat", "the generator (--gen) printed nothing"},
        {"--gen 'echo {seed}' --ref 'kill -SEGV $$'", "the reference (--ref) failed"},
        {"--gen 'echo {seed}' --ref bad.c", "--ref: bad.c does not compile"},
        {ECHO_TASK "--checker ./none", "the checker (--checker) failed"},
        {ECHO_TASK "--checker 'exit 3;'", "the checker (--checker) failed"},
        {ECHO_TASK "--checker false", "the checker (--checker) rejects the expected answer"},
        {"--gen 'echo {seed}' --checker 'sh -c \"echo no module; exit 1\"'",
         "the checker (--checker) failed before it read the output"},
        {ECHO_TASK "--checker true", "accepts an output that must be wrong"},
        {ECHO_TASK "--checker 'echo 0.0; :'", "needs a wrapper"},
        {ECHO_TASK "--checker 'exit 43;'", "Kattis"},
        {"--gen 'echo {seed}' --checker 'exit 42;'", "Kattis"},
        {ECHO_TASK "--tolerance 1e6", "written as 1e-6"},
        {"--gen 'echo {seed}'", "--gen needs --ref or --checker"},
        {"--gen 'echo {seed}' --ref cat --n 1..5", "no {n} in --gen"},
        {ECHO_TASK "--problem donut", "cannot be used together"},
    };
    prepare("echo oops >bad.c");
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        char script[256];
        snprintf(script, sizeof script, "bench check --count 1 --cmd cat %s", faults[i].options);
        struct ran ran = run_shell(script);
        assert_exit(ran, 2);
        assert_contains(ran.err, faults[i].message);
        assert_string_equal(ran.out, "");
    }
}

static void a_case_without_an_answer_is_no_pass(void **state) {
    (void)state;
    struct ran ran = run_shell("echo 1 | tee 1.in 1.ans >2.in; bench check --cases . --cmd cat "
                               "--csv -");
    assert_exit(ran, 2);
    assert_contains(ran.out, "task,cat,unverified,1,2,");
    ran = run_shell("echo 7 >2.ans; bench check --cases . --cmd cat --ref cat --csv -");
    assert_exit(ran, 3);
    assert_contains(ran.err, "2.ans is itself wrong");
    assert_contains(ran.out, "task,cat,ok,2,2,");
}

static void a_race_verifies_against_the_reference(void **state) {
    (void)state;
    struct ran ran = run_shell("bench" ECHO_TASK "--cmd 'read n s; echo $n' --name right --cmd "
                               "'echo 2' --name wrong --n 2,3 --csv r.csv" BRIEFLY_IN_SHELL);
    assert_exit(ran, 3);
    const struct report *report = read_report("r.csv");
    assert_int_equal(report->count, 6);
    assert_int_equal(count_rows(report, ROW_WRONG), 1);
    assert_int_equal(row_of(report, "right")->status, ROW_OK);
    assert_contains(ran.err, "--n 3 --batch 4 --seed 1");

    assert_exit(run_shell("bench --gen 'echo {seed}' --cmd cat --csv r.csv" BRIEFLY_IN_SHELL), 0);
    assert_int_equal(row_of(read_report("r.csv"), "cat")->status, ROW_UNVERIFIED);
}

static void solutions_that_no_reference_judges_must_agree(void **state) {
    (void)state;
    struct ran ran = run_shell(
        "echo >1.in; bench --input 1.in --cmd 'echo 1' --cmd 'echo 2' --no-csv" BRIEFLY_IN_SHELL);
    assert_exit(ran, 3);
    assert_contains(ran.out, "DISAGREE");
}

static void a_solution_writes_its_files_in_a_folder_of_its_own(void **state) {
    (void)state;
    write_text("output.txt", "mine");
    write_text("files.c",
               "#include <stdio.h>\n"
               "int main(void) { puts(fopen(\"output.txt\", \"wx\") ? \"new\" : \"old\"); }\n");
    assert_exit(run_shell("mkdir tmp; TMPDIR=$PWD/tmp bench check --gen 'echo {seed}' --ref 'echo "
                          "new' --program files.c --count 20"),
                0);
    assert_string_equal(read_text("output.txt"), "mine");
    assert_int_equal(count_files("tmp/*", NULL), 0);
}

static void a_report_does_not_replace_a_stored_answer(void **state) {
    (void)state;
    prepare("echo 1 | tee 1.in >1.ans");
    assert_exit(run_shell("bench check --cases 1.in --cmd cat --csv 1.ans"), 2);
    assert_exit(run_shell("bench --input 1.in --cmd cat --csv ./1.ans"), 2);
    assert_string_equal(read_text("1.ans"), "1\n");
}

static void a_program_that_a_wrapper_cannot_find_is_no_crash(void **state) {
    (void)state;
    assert_exit(run_shell("bench check --problem stones --count 1 --cmd 'env X=1 no-such-program'"),
                2);
    assert_exit(run_shell("bench check --problem stones --count 1 --cmd 'exit 127'"), 3);
    write_text("own.c", "#include <stdio.h>\nint main(void) { perror(\"input\"); return 127; }\n");
    assert_exit(run_shell("bench check --problem stones --count 1 --program own.c"), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_example_is_checked_and_raced),
        scratch_test(a_hunt_ends_at_the_smallest_n_that_fails),
        scratch_test(a_folder_of_solutions_gets_its_verdicts),
        scratch_test(java_runs_under_any_name_with_a_deep_stack),
        scratch_test(outputs_are_compared_by_token),
        scratch_test(long_outputs_are_compared_to_their_end),
        scratch_test(only_stored_text_is_cleaned),
        scratch_test(a_program_sees_the_same_input_in_every_pass),
        scratch_test(no_file_among_the_cases_is_passed_over),
        scratch_test(a_solution_does_not_hide_a_python_module),
        scratch_test(javas_heap_follows_the_memory_limit),
        scratch_test(a_noexec_tmpdir_is_no_crash),
        scratch_test(a_name_stays_text_in_the_log),
        scratch_test(other_judges_checkers_work_in_a_wrapper),
        scratch_test(a_checker_decides),
        scratch_test(the_tasks_own_faults_are_not_the_contestants),
        scratch_test(a_case_without_an_answer_is_no_pass),
        scratch_test(a_race_verifies_against_the_reference),
        scratch_test(solutions_that_no_reference_judges_must_agree),
        scratch_test(a_solution_writes_its_files_in_a_folder_of_its_own),
        scratch_test(a_report_does_not_replace_a_stored_answer),
        scratch_test(a_program_that_a_wrapper_cannot_find_is_no_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
