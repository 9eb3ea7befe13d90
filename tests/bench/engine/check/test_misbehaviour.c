// No contestant takes a run or a check down, or leaves a process behind.
#include "tests/bench/engine/check/checking.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Every command first starts a child in the background and a daemon in a session of its own.
#define WITH_CHILDREN(rest) ("sleep 3000 & setsid sleep 3000 & " rest)

// All that bench starts inherits the writing end of a pipe, which hangs up when the last is gone.
enum { TRACER = 9 };

static int trace_processes(void) {
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    assert_true(ends[0] < TRACER && ends[1] < TRACER);
    assert_int_equal(dup2(ends[1], TRACER), TRACER);
    close(ends[1]);
    return ends[0];
}

static bool all_are_gone(int trace, int patience_ms) {
    close(TRACER);
    return poll(&(struct pollfd){trace, 0, 0}, 1, patience_ms) == 1;
}

// Two options each.
static const char *const AMPLE_TIME[] = {"--time-limit=3000", "--memory-limit=2G"};
static const char *const SHORT_TIME[] = {"--time-limit=0.1", "--memory-limit=2G"};
static const char *const LITTLE_MEMORY[] = {"--time-limit=3000", "--memory-limit=100M"};

static void assert_survived(const char *option, const char *source, const char *const limit[2],
                            const char *status, const char *detail) {
    int trace = trace_processes();
    struct ran ran = run_bench("run", "--problem", "surface", "--n", "4", "--batch", "1",
                               "--variant", "edges", "--threads", "1", "--repetitions", "1",
                               "--min-time", "0", "--csv", "-", limit[0], limit[1], option, source);
    assert_exit(ran, 3);
    assert_contains(ran.out, format_text(",%s,", status));
    assert_contains(ran.out, detail);
    assert_contains(ran.out, limit == SHORT_TIME ? ",edges," : ",ok,"); // the other rows finish
    ran = run_bench("check", "--problem", "surface", "--count", "1", "--limits", "judge", limit[0],
                    limit[1], option, source);
    assert_exit(ran, 3);
    assert_contains(ran.out, format_text("%-9ssurface", status));
    assert_contains(ran.out, detail);
    assert_true(all_are_gone(trace, 0));
    close(trace);
}

static void commands(void **state) {
    (void)state;
    assert_survived("--cmd", WITH_CHILDREN("echo last words >&2; kill -SEGV $$"), AMPLE_TIME,
                    "crashed", "SIGSEGV (Segmentation fault); standard error: last words");
    assert_survived("--cmd", WITH_CHILDREN("exit 7"), AMPLE_TIME, "crashed", "with status 7");
    assert_survived("--cmd", WITH_CHILDREN("while :; do :; done"), SHORT_TIME, "timeout",
                    "time limit");
    assert_survived("--cmd", WITH_CHILDREN("yes"), AMPLE_TIME, "crashed", "printed more than 1");
    assert_survived("--cmd", WITH_CHILDREN("yes >&2"), SHORT_TIME, "timeout", "time limit");
    assert_survived("--cmd", WITH_CHILDREN("true"), AMPLE_TIME, "wrong", "printed nothing");
    assert_survived("--cmd", WITH_CHILDREN("echo 0 >&0 || exit 9"), AMPLE_TIME, "crashed",
                    "with status 9");
    assert_survived("--cmd", WITH_CHILDREN("head -c 600M /dev/zero | tail; sleep 3000"),
                    LITTLE_MEMORY, "crashed", "memory limit");
}

static void plugins(void **state) {
    (void)state;
    static const struct {
        const char *name, *const *limit, *status, *detail;
    } misbehaviours[] = {
        {"crash", AMPLE_TIME, "crashed", "SIGABRT (Aborted); standard error: last words"},
        {"write", AMPLE_TIME, "crashed", "SEGV"},
        {"allocate", LITTLE_MEMORY, "crashed", "memory limit"},
        {"print", SHORT_TIME, "timeout", "limit"},
        {"hang", SHORT_TIME, "timeout", "limit"},
    };
    assert_exit(run_shell("cc -shared -fPIC -o bad.so -I'" SOURCE_DIR
                          "/kernels/include' '" SOURCE_DIR
                          "/tests/bench/engine/check/solutions/misbehaving.c'"),
                0);
    for (size_t i = 0; i < sizeof misbehaviours / sizeof *misbehaviours; i++) {
        setenv("MISBEHAVIOUR", misbehaviours[i].name, 1);
        assert_survived("--plugin", "bad.so", misbehaviours[i].limit, misbehaviours[i].status,
                        misbehaviours[i].detail);
    }
}

static void a_hang_that_does_not_repeat_is_still_a_failure(void **state) {
    (void)state;
    write_text("once.c", "#include <kernelrace.h>\n#include <stdio.h>\n#include <unistd.h>\n"
                         "kr_status kr_user_stones(const uint32_t *a, const uint32_t *b,\n"
                         "        const uint32_t *c, size_t count, uint8_t *possible) {\n"
                         "    if (count > 3 && fopen(\"hung\", \"wx\")) pause();\n"
                         "    for (size_t i = 0; i < count; i++) {\n"
                         "        uint64_t g = a[i], x = b[i], y = c[i], t, sum = g + x + y;\n"
                         "        while (x) t = g % x, g = x, x = t;\n"
                         "        while (y) t = g % y, g = y, y = t;\n"
                         "        t = g && sum / g % 3 == 0 ? sum / g / 3 : 0;\n"
                         "        possible[i] = t && !(t & (t - 1));\n"
                         "    }\n"
                         "    return KR_OK;\n"
                         "}\n");
    const char *check =
        "bench check --problem stones --limits judge --count 60 --time-limit 2 --plugin once.c";
    struct ran ran = run_shell(check);
    assert_exit(ran, 3);
    assert_contains(ran.out, "timeout  stones");
    assert_contains(ran.out, "does not repeat");
    ran = run_shell(check);
    assert_exit(ran, 0);
    assert_contains(ran.out, "So few cases prove little");
}

static void a_large_input_need_not_be_read(void **state) {
    (void)state;
    assert_exit(run_bench("gen", "--problem", "donut", "--n", "1000", "-o", "large.in"), 0);
    const char *answer = run_bench("solve", "--problem", "donut", "large.in").out;
    assert_exit(run_bench("check", "--problem", "donut", "--cases", "large.in", PATIENT, "--cmd",
                          format_text("echo %s", answer)),
                0);
}

static void end_bench_with(int number, int patience_ms) {
    int trace = trace_processes();
    remove("ready");
    struct started bench = start_bench("check", "--problem", "donut", PATIENT, "--cmd",
                                       WITH_CHILDREN("true >&9 && echo traced >>ready; wait"));
    await_text("ready", "traced");
    kill(-bench.pid, number);
    assert_exit(finish_program(bench), 128 + number);
    assert_true(all_are_gone(trace, patience_ms));
    close(trace);
}

static void children_end_with_bench(void **state) {
    (void)state;
    end_bench_with(SIGINT, 0);
    end_bench_with(SIGTERM, 0);
    end_bench_with(SIGKILL, 60000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(commands),
        scratch_test(plugins),
        scratch_test(a_hang_that_does_not_repeat_is_still_a_failure),
        scratch_test(a_large_input_need_not_be_read),
        scratch_test(children_end_with_bench),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
