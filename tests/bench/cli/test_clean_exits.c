// However bench ends, its status says why and it leaves no scratch files.
#include "bench/os/files.h"
#include "bench/os/machine.h"
#include "tests/support/program.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define PLUGIN SOURCE_DIR "/docs/examples/donut_plugin.c"
#define BRIEF " --repetitions 1 --min-time 0 --csv -"

// Runs the script with 2 GB of address space, which the sanitizers cannot work in.
static struct ran run_cramped(const char *script) {
    if (run_shell("ulimit -v 2000000; bench --version").exit_code != 0) {
        skip();
    }
    return run_shell(format_text("ulimit -s 8192; ulimit -v 2000000; %s", script));
}

static void commands_make_do_with_the_threads_that_can_start(void **state) {
    (void)state;
    const char *limits[] = {"OMP_NUM_THREADS=1024", "OMP_STACKSIZE=3G"};
    const char *commands[] = {
        "bench --problem stones --n 9 --batch 5000 --variant simd" BRIEF,
        "bench gate --problem stones --n 9 --batch 5000 --variant simd --metric memory "
        "--base " BENCH_PROGRAM,
        "bench check --problem donut --count 20 --plugin " PLUGIN,
        "bench gen --problem surface --n 1100 -o grid.txt && "
        "bench solve --problem surface --variant simd-omp grid.txt",
    };
    for (size_t i = 0; i < 2; i++) {
        for (size_t j = 0; j < 4; j++) {
            assert_exit(run_cramped(format_text("export %s; %s", limits[i], commands[j])), 0);
        }
    }
}

static void a_kernel_is_not_blamed_for_threads_that_cannot_start(void **state) {
    (void)state;
    struct ran ran =
        run_cramped("bench --problem surface --n 64 --variant simd-omp --threads 1,1000" BRIEF);
    assert_exit(ran, 0);
    assert_contains(ran.out, "of the 1000 threads");
    assert_int_equal(count_occurrences(ran.out, "crashed"), 0);
}

static void an_exit_by_openmp_is_not_a_regression(void **state) {
    (void)state;
    pid_t child = fork();
    if (child == 0) {
        setenv("TMPDIR", getcwd(NULL, 0), 1);
        threads_guard(1);
        if (folder_create_scratch(&(struct failure){0})) {
            exit(EXIT_FAILURE);
        }
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(WEXITSTATUS(status), 4);
    assert_int_equal(count_files("*", NULL), 0);
}

static void lack_of_memory_is_not_blamed_on_openmp(void **state) {
    (void)state;
    pid_t child = fork();
    if (child == 0 && freopen("errors", "w", stderr) != NULL) {
        setbuf(stderr, NULL);
        threads_guard(1);
        die_out_of_memory();
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(WEXITSTATUS(status), 4);
    assert_string_equal(system_file_read("errors").text, "bench: out of memory\n");
}

static void an_interrupted_compiler_leaves_nothing(void **state) {
    (void)state;
    write_text("cc.sh", "mktemp && echo compiling >log && sleep 600\n");
    struct started started =
        start_program("", WORDS("sh", "-c",
                                "mkdir tmp && CC='sh cc.sh' TMPDIR=$PWD/tmp exec " BENCH_PROGRAM
                                " --problem donut --n 8 --plugin " PLUGIN));
    await_text("log", "compiling");
    kill(started.pid, SIGINT);
    assert_exit(finish_program(started), 128 + SIGINT);
    assert_int_equal(count_files("tmp/*", NULL), 0);
}

static void a_closed_pipe_leaves_nothing(void **state) {
    (void)state;
    const char *commands[] = {"bench --n 8,16 --batch 2 --repetitions 1 --min-time 0 --csv r.csv",
                              "bench check --count 20"};
    for (size_t i = 0; i < 2; i++) {
        // Descriptor 4 is a pipe whose only reader has gone.
        struct ran ran = run_shell(
            format_text("mkdir -p tmp && rm -f pipe && mkfifo pipe && exec 3<>pipe 4>pipe 3<&- && "
                        "TMPDIR=$PWD/tmp %s --problem donut --plugin " PLUGIN " >&4",
                        commands[i]));
        assert_exit(ran, 128 + SIGPIPE);
        assert_int_equal(count_occurrences(ran.err, "pipe"), 0);
        assert_int_equal(count_files("tmp/*", NULL), 0);
    }
}

// Only a build by clang has such files.
static void an_empty_file_of_llvms_openmp_does_no_harm(void **state) {
    (void)state;
    struct ran ran = run_shell(
        "sh -c 'file=/dev/shm/__KMP_REGISTERED_LIB_$$_$(id -u); echo $file >name; true >$file; "
        "exec bench list'; status=$?; rm -f $(cat name); exit $status");
    assert_exit(ran, 0);
}

static void a_worker_leaves_no_file_of_llvms_openmp(void **state) {
    (void)state;
    assert_exit(run_shell("cat >pids.c <<'END'\n"
                          "#include \"" PLUGIN "\"\n"
                          "#include <stdio.h>\n"
                          "#include <unistd.h>\n"
                          "__attribute__((constructor)) static void note_pid(void) {\n"
                          "    FILE *file = fopen(\"pids\", \"a\");\n"
                          "    fprintf(file, \"%d\\n\", getpid());\n"
                          "    fclose(file);\n"
                          "}\n"
                          "END\n"
                          "bench --problem donut --n 9 --plugin pids.c --threads 2" BRIEF),
                0);
    // An older file may be that of a killed program with the same id.
    assert_exit(run_shell("test -s pids && ! find /dev/shm -newer pids.c | grep -wF \"$("
                          "sed \"s/.*/__KMP_REGISTERED_LIB_&_$(id -u)/\" pids)\""),
                0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(commands_make_do_with_the_threads_that_can_start),
        scratch_test(a_kernel_is_not_blamed_for_threads_that_cannot_start),
        scratch_test(an_exit_by_openmp_is_not_a_regression),
        scratch_test(lack_of_memory_is_not_blamed_on_openmp),
        scratch_test(an_interrupted_compiler_leaves_nothing),
        scratch_test(a_closed_pipe_leaves_nothing),
        scratch_test(an_empty_file_of_llvms_openmp_does_no_harm),
        scratch_test(a_worker_leaves_no_file_of_llvms_openmp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
