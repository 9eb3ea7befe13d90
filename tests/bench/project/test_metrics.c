// Instructions and memory.
#include "tests/bench/project/gating.h"

#define COUNTING " --metric instructions --json gate.json"

static void a_command_is_counted_once_without_its_shell(void **state) {
    (void)state;
    need_valgrind(WORK);
    struct ran ran = run_shell("bench gate --commands '" WORK " 1000000' '" WORK
                               " 1020000' --explain" COUNTING UNWRAPPED);
    assert_exit(ran, 1);
    assert_contains(ran.out, "most in spin +");
    double direct = first_row("base"), step = (first_row("head") - direct) / 20000;
    // The child that it forks must not repeat its parent's count.
    assert_in_range((long)(direct - 1000000 * step), 1, 500000);
    assert_exit(
        run_shell("bench gate --commands '" WORK " 1000000 >out' '" WORK " 1000000'" COUNTING), 0);
    assert_true(first_row("base") > direct - 50000 && first_row("base") < direct + 50000);
}

static void work_before_an_exec_is_counted_once(void **state) {
    (void)state;
    need_valgrind(WORK);
    // Valgrind must find execve and vfork by name among the real C library's debugging symbols.
    assert_exit(run_shell("rm -r plain"), 0);
    write_text("run.sh", "i=0; while [ $i -lt $1 ]; do i=$((i + 1)); done; $2 " WORK "; exit\n");
    assert_exit(run_shell("bench gate --commands 'sh run.sh 1 exec' 'sh run.sh 500 exec'" COUNTING),
                1);
    double with_exec = first_row("head");
    assert_exit(run_shell("bench gate --commands " WORK " 'sh run.sh 500'" COUNTING), 1);
    assert_in_range((long)(100 * first_row("head") / with_exec), 95, 105);
}

static void a_benchmark_is_counted_for_one_iteration_without_set_up(void **state) {
    (void)state;
    need_valgrind(WORK);
    write_text("repo/steps", "1000 loop");
    struct ran ran = run_in_repository(
        COMMIT_ALL "echo 1020 loop >steps && bench gate --base HEAD --build 'cp " MARKS " marks' "
                   "--gbench marks --metric instructions --json ../gate.json --csv ../gate.csv");
    assert_exit(ran, 1);
    assert_contains(run_shell("grep loop/8 gate.csv").out, ",slower,");
    assert_contains(run_shell("grep paused gate.csv").out, ",same,");
    assert_in_range((long)first_row("base"), 2000, 10000);
}

static void explain_names_a_kernel(void **state) {
    (void)state;
    need_valgrind(BENCH_PROGRAM " --version");
    struct ran ran = run_shell(FIXTURE_DIR "/slow-bench gate --base " BENCH_PROGRAM
                                           " --problem surface --n 32 --batch 2 --variant edges "
                                           "--explain" COUNTING UNWRAPPED);
    assert_exit(ran, 1);
    assert_contains(ran.out, "most in kr_surface_edges +");
}

static void a_command_that_holds_more_memory_fails(void **state) {
    (void)state;
    const char *gate = "bench gate --metric memory --json gate.json --commands";
    assert_exit(run_shell(format_text("%s '" WORK " 0 1' '" WORK " 0 50'", gate)), 1);
    assert_in_range((long)first_row("head"), 45000000, 75000000);
    assert_exit(run_shell(format_text("%s '" WORK " 0 20' '" WORK " 9 20'", gate)), 0);
}

static void memory_is_that_of_all_processes(void **state) {
    (void)state;
    // Each dd holds its block until the pipe is read.
    const char *hold = "dd if=/dev/zero bs=10M count=1 | { sleep 0.2; cat >/dev/null; }";
    assert_exit(
        run_shell(format_text(
            "bench gate --metric memory --threshold 50 --commands '%s' '%s & %s & %s; wait'", hold,
            hold, hold, hold)),
        1);
}

static void write_plugin(const char *path, int bytes) {
    write_text(path,
               format_text("#include <kernelrace.h>\nstatic volatile char table[%d];\n"
                           "kr_status kr_user_surface(const uint8_t *heights, size_t rows,\n"
                           "        size_t cols, size_t stride, uint64_t *area) {\n"
                           "    for (size_t i = 0; i < sizeof table; i += 512) table[i] = 1;\n"
                           "    *area = 0;\n"
                           "    return KR_OK;\n"
                           "}\n",
                           bytes));
}

static void memory_is_measured_for_plugins_and_kernels(void **state) {
    (void)state;
    write_plugin("old.c", 1);
    write_plugin("new.c", 20000000);
    const char *gate = "bench gate --metric memory --problem surface --n 8 --batch 1 --base";
    assert_exit(run_shell(format_text("%s old.c --head new.c", gate)), 1);
    assert_exit(run_shell(format_text("%s old.c --head old.c", gate)), 0);
    // This kernel allocates nothing.
    assert_exit(run_shell(format_text(
                    "%s " BENCH_PROGRAM " --variant edges --strict --json gate.json", gate)),
                0);
    assert_true(first_row("base") == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_command_is_counted_once_without_its_shell),
        scratch_test(work_before_an_exec_is_counted_once),
        scratch_test(memory_is_that_of_all_processes),
        scratch_test(a_benchmark_is_counted_for_one_iteration_without_set_up),
        scratch_test(explain_names_a_kernel),
        scratch_test(a_command_that_holds_more_memory_fails),
        scratch_test(memory_is_measured_for_plugins_and_kernels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
