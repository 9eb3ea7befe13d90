#include "bench/os/process.h"
#include "tests/support/scratch.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define SHELL(script) ((const char *const[]){"sh", "-c", script, NULL})

static struct process_result run(struct process_spec spec, struct process_limits limits) {
    struct failure failure = {0};
    struct process_result result;
    assert_true(process_run(&spec, &limits, &result, &failure));
    return result;
}

static void assert_described(struct process_result *result, const char *part) {
    assert_contains(process_describe(result).text, part);
    assert_in_range(strlen(process_describe(result).text), 1, 500);
    process_result_free(result);
}

static void input_and_output_larger_than_a_pipe_do_not_deadlock(void **state) {
    (void)state;
    static char input[1 << 20];
    memset(input, 'x', sizeof input);
    struct process_result result =
        run((struct process_spec){.argv = SHELL("tee /dev/stderr; echo; echo last >&2"),
                                  .input = input,
                                  .input_size = sizeof input,
                                  .output_limit = sizeof input + 1},
            (struct process_limits){0});
    assert_true(process_succeeded(&result));
    assert_int_equal(result.output.length, sizeof input + 1);
    assert_int_equal(result.errors.length, PROCESS_ERRORS_KEPT);
    assert_described(&result, "xxlast");
}

static void the_start_of_long_errors_is_kept_too(void **state) {
    (void)state;
    const char *script = "echo java.lang.StackOverflowError; yes '\tat Main.f(Main.java:3)' | "
                         "head -n 9000; echo last";
    const char *parts[] = {"error: java.lang.StackOverflowError | at Main.f", " ... ", " | last"};
    for (size_t i = 0; i < 3; i++) {
        struct process_result result =
            run((struct process_spec){.argv = SHELL(script)}, (struct process_limits){0});
        assert_described(&result, parts[i]);
    }
}

static void environment_and_folder_are_as_asked(void **state) {
    (void)state;
    setenv("KR_A_1", "1", 1);
    setenv("KR_B", "2", 1);
    setenv("KR_BB", "3", 1);
    struct process_result result =
        run((struct process_spec){.argv = SHELL("echo $KR_A_1,$KR_A_2,$KR_B,$KR_BB,$(pwd -P)"),
                                  .environment =
                                      (const char *const[]){"KR_A_*", "KR_A_2=x*", "KR_B", NULL},
                                  .folder = "/",
                                  .output_limit = 100},
            (struct process_limits){0});
    assert_string_equal(buffer_text(&result.output), ",x*,,3,/\n");
    process_result_free(&result);
}

static void pwd_names_the_real_folder(void **state) {
    (void)state;
    struct process_result result =
        run((struct process_spec){.argv = WORDS("printenv", "PWD", "OLDPWD"),
                                  .folder = "/usr/../proc/.",
                                  .output_limit = 100},
            (struct process_limits){0});
    assert_string_equal(buffer_text(&result.output), "/proc\n/proc\n");
    process_result_free(&result);
}

static void a_large_stack_is_given(void **state) {
    (void)state;
    struct rlimit stack, space;
    assert_int_equal(getrlimit(RLIMIT_STACK, &stack) | getrlimit(RLIMIT_AS, &space), 0);
    if (stack.rlim_max != RLIM_INFINITY || stack.rlim_cur > 1 << 30 ||
        space.rlim_cur != RLIM_INFINITY) {
        skip();
    }
    struct process_result result =
        run((struct process_spec){.argv = SHELL("ulimit -s"), .large_stack = true},
            (struct process_limits){0});
    assert_described(&result, "standard error: 1048576");
}

static void peak_memory_is_not_the_parents(void **state) {
    (void)state;
    static volatile char ballast[128 << 20];
    for (size_t i = 0; i < sizeof ballast; i += 4096) {
        ballast[i] = 1;
    }
    struct process_result result =
        run((struct process_spec){.argv = SHELL("true")}, (struct process_limits){0});
    assert_in_range(result.peak_memory_bytes, 1, 32 << 20);
    result = run((struct process_spec){.argv = SHELL("head -c 40M /dev/zero | tail >/dev/null")},
                 (struct process_limits){0});
    assert_in_range(result.peak_memory_bytes, 40 << 20, 100 << 20);
    assert_true(result.cpu_ns > 0 && result.wall_ns > 0);
}

static void a_program_gets_nothing_of_the_one_before(void **state) {
    (void)state;
    const char *script = "pwd; ulimit -s; ls /proc/$$/fd; echo $PPID $KR_C";
    struct process_spec plain = {.argv = SHELL(script), .output_limit = 9999};
    struct process_result first = run(plain, (struct process_limits){0});
    struct process_result large =
        run((struct process_spec){.argv = SHELL("head -c 200M /dev/zero | tail >/dev/null"),
                                  .environment = WORDS("KR_C=1"),
                                  .folder = "/",
                                  .large_stack = true},
            (struct process_limits){0});
    struct process_result last = run(plain, (struct process_limits){0});
    assert_string_equal(buffer_text(&last.output), buffer_text(&first.output));
    assert_true(last.peak_memory_bytes < large.peak_memory_bytes / 4 &&
                last.cpu_ns < large.cpu_ns / 2);
    process_result_free(&first);
    process_result_free(&last);
}

static pid_t idle_keeper(void) {
    struct process_result result =
        run((struct process_spec){.argv = SHELL("echo $PPID"), .output_limit = 99},
            (struct process_limits){0});
    assert_true(process_succeeded(&result));
    pid_t keeper = (pid_t)strtol(buffer_text(&result.output), NULL, 10);
    process_result_free(&result);
    return keeper;
}

static void a_keeper_that_is_killed_is_replaced(void **state) {
    (void)state;
    pid_t first = idle_keeper();
    assert_int_equal(kill(first, SIGKILL), 0);
    assert_int_equal(waitid(P_PID, (id_t)first, &(siginfo_t){0}, WEXITED | WNOWAIT), 0);
    pid_t second = idle_keeper();
    struct failure failure = {0};
    struct process *process;
    assert_true(process_start(&(struct process_spec){.argv = SHELL("exec sleep 3000")}, &process,
                              &failure));
    assert_int_equal(kill(second, SIGKILL), 0);
    assert_true(process_finish_all(&process, NULL, 1, &failure));
    assert_int_equal(process_ended(process)->code, SIGKILL);
    process_free(process);
    assert_int_not_equal(idle_keeper(), second);
}

static void memory_is_summed_over_descendants(void **state) {
    (void)state;
    const char *script =
        "for i in 1 2 3; do (head -c 30M /dev/zero; sleep 3000) | tail & done; wait";
    struct process_result result = run((struct process_spec){.argv = SHELL(script)},
                                       (struct process_limits){.memory_bytes = 80 << 20});
    assert_int_equal(result.end, PROCESS_OUT_OF_MEMORY);
    assert_described(&result, "memory limit of 80");
}

static void a_daemon_ends_with_its_starter(void **state) {
    (void)state;
    const char *script = "setsid sh -c 'echo $$ >id; exec sleep 3000' & "
                         "until [ -s id ]; do sleep 0.01; done";
    struct process_result result =
        run((struct process_spec){.argv = SHELL(script)}, (struct process_limits){0});
    assert_true(process_succeeded(&result));
    assert_int_equal(kill((pid_t)strtol(read_text("id"), NULL, 10), 0), -1);
    assert_int_equal(errno, ESRCH);
    process_result_free(&result);
}

static void a_missing_program_is_an_error(void **state) {
    (void)state;
    struct failure failure = {0};
    struct process_result result;
    const struct process_spec spec = {.argv = (const char *const[]){"no-such-program", NULL}};
    assert_false(process_run(&spec, NULL, &result, &failure));
    assert_contains(failure.message, "cannot run no-such-program: ");
    process_result_free(&result);
}

static void a_channel_carries_bytes_until_the_process_dies(void **state) {
    (void)state;
    struct failure failure = {0};
    struct process *process;
    const struct process_spec spec = {.argv = SHELL("read word <&3; echo re$word >&3; exit 5")};
    char reply[7] = "";
    assert_true(process_start(&spec, &process, &failure));
    assert_true(process_send(process, "ply\n", 4, -1, NULL, &failure));
    assert_true(process_receive(process, reply, 6, NULL, &failure));
    assert_string_equal(reply, "reply\n");
    assert_null(process_ended(process));
    assert_true(process_receive(process, reply, 1, NULL, &failure));
    assert_int_equal(process_ended(process)->code, 5);
    assert_true(process_send(process, "x", 1, -1, NULL, &failure));
    process_free(process);
}

static void a_send_that_is_never_read_times_out(void **state) {
    (void)state;
    static char bytes[16 << 20];
    struct failure failure = {0};
    struct process *process;
    assert_true(
        process_start(&(struct process_spec){.argv = SHELL("sleep 3000")}, &process, &failure));
    assert_true(process_send(process, bytes, sizeof bytes, -1,
                             &(struct process_limits){.seconds = 0.05}, &failure));
    assert_int_equal(process_ended(process)->end, PROCESS_TIMED_OUT);
    process_free(process);
}

// The first must exit. The second has `seconds`, and must come to that `end`.
static void watch_two(const char *first, const char *second, double seconds, enum process_end end) {
    struct failure failure = {0};
    struct process *processes[PROCESSES_AT_ONCE];
    assert_true(
        process_start(&(struct process_spec){.argv = SHELL(first)}, &processes[0], &failure));
    assert_true(
        process_start(&(struct process_spec){.argv = SHELL(second)}, &processes[1], &failure));
    const struct process_limits limits[] = {{.seconds = 30}, {.seconds = seconds}};
    assert_true(process_finish_all(processes, limits, PROCESSES_AT_ONCE, &failure));
    assert_int_equal(process_ended(processes[0])->end, PROCESS_EXITED);
    assert_int_equal(process_ended(processes[1])->end, end);
    process_free(processes[0]);
    process_free(processes[1]);
}

static void several_are_watched_at_once(void **state) {
    (void)state;
    watch_two("until [ -e done ]; do sleep 0.01; done", "head -c 1000000 /dev/zero >&2; touch done",
              30, PROCESS_EXITED);
    watch_two("true", "sleep 3000", 0.05, PROCESS_TIMED_OUT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(input_and_output_larger_than_a_pipe_do_not_deadlock),
        cmocka_unit_test(the_start_of_long_errors_is_kept_too),
        cmocka_unit_test(environment_and_folder_are_as_asked),
        cmocka_unit_test(pwd_names_the_real_folder),
        cmocka_unit_test(a_large_stack_is_given),
        cmocka_unit_test(peak_memory_is_not_the_parents),
        cmocka_unit_test(a_program_gets_nothing_of_the_one_before),
        cmocka_unit_test(a_keeper_that_is_killed_is_replaced),
        cmocka_unit_test(memory_is_summed_over_descendants),
        scratch_test(a_daemon_ends_with_its_starter),
        cmocka_unit_test(a_missing_program_is_an_error),
        cmocka_unit_test(a_channel_carries_bytes_until_the_process_dies),
        cmocka_unit_test(a_send_that_is_never_read_times_out),
        scratch_test(several_are_watched_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
