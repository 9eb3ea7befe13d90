// Correct contestants pass: the manual's examples, and the built-in variants.
#include "bench/os/files.h"
#include "kernels/isa.h"
#include "tests/bench/engine/check/checking.h"

// To bench, a program in another language is one more command, so sanitized runs leave it out.
static void skip_if_sampling(void) {
    if (sampling()) {
        skip();
    }
}

static void a_c_program(void **state) {
    (void)state;
    struct ran ran = run_check("surface", "50", "--cmd", CORRECT_SURFACE, "--name", "mi\033ne");
    assert_exit(ran, 0);
    assert_contains(ran.out, "50 cases passed, up to 100 x 100");
    assert_contains(ran.out, "10 edge, 10 exhaustive, 30 mixed; --limits judge --seed 1");
    assert_int_equal(count_occurrences(ran.out, "\033"), 0);
    assert_false(file_exists("results"));
}

static void a_python_program(void **state) {
    (void)state;
    skip_if_sampling();
    need_python();
    struct ran ran =
        run_check("donut", "14", "--cmd", format_text("python3 '%s'", EXAMPLE("donut.py")));
    assert_exit(ran, 0);
    assert_contains(ran.out, "14 cases passed, up to 1000 x 1000");
}

static void a_java_program_under_a_memory_limit(void **state) {
    (void)state;
    skip_if_sampling();
    if (!program_exists("javac") || !program_exists("java")) {
        skip();
    }
    assert_exit(run_program("", WORDS("javac", "-J-XX:TieredStopAtLevel=1", "-d", ".",
                                      EXAMPLE("Stones.java"))),
                0);
    assert_exit(run_check("stones", "10", "--cmd", "java Stones", "--memory-limit", "512M"), 0);
}

static void plugins_in_c_and_cxx(void **state) {
    (void)state;
    struct ran ran = run_check("all", "60", "--plugin", EXAMPLE("donut_plugin.c"), "--plugin",
                               EXAMPLE("stones_plugin.cpp"));
    assert_exit(ran, 0);
    assert_contains(ran.out, "60 cases passed, up to 1200 x 1200");
    assert_contains(ran.out, "60 cases passed, with piles up to 1,000,000,000");
    assert_int_equal(count_occurrences(ran.out, "passed"), 2);
}

static void the_built_in_variants(void **state) {
    (void)state;
    struct ran ran = run_check("all", sampling() ? "40" : "200", "--seed", "7");
    assert_exit(ran, 0);
    assert_int_equal(count_occurrences(ran.out, "0 cases passed"), 3);
    assert_contains(ran.out, "surface: neighbours, edges, simd, simd-batch, simd-omp on portable");
}

static void a_peer_where_it_was_built(void **state) {
    (void)state;
    struct ran ran = run_check("donut", "30", "--peers", "--variant", "runs", "--limits", "judge");
    if (ran.exit_code == 4) {
        assert_contains(ran.err, "built without OpenCV");
        skip();
    }
    assert_exit(ran, 0);
    assert_contains(ran.out, "donut: opencv\n         30 cases passed");
}

static void an_instruction_set_that_is_missing_is_named(void **state) {
    (void)state;
    const char *missing = kr_isa_supported(KR_ISA_NEON) ? "avx2" : "neon";
    struct ran ran = run_check("stones", "1", "--isa", missing, "--variant", "simd");
    assert_exit(ran, 4);
    assert_contains(ran.out, format_text("skipped  %s: ", missing));
}

static void the_opening_cases_finish_however_short_the_time(void **state) {
    (void)state;
    struct ran ran =
        run_bench("check", "--problem", "surface", "--seconds", "0.001", "--time-limit", "3000",
                  "--cmd", format_text("sleep 0.01; %s", CORRECT_SURFACE));
    assert_exit(ran, 0);
    assert_contains(ran.out, "10 edge, ");
}

static void shards_share_the_cases(void **state) {
    (void)state;
    const char *keep = format_text("tee $(mktemp $d/XXXXXX) | %s", CORRECT_SURFACE);
    assert_exit(run_shell("mkdir whole parts"), 0);
    assert_exit(run_check("surface", "31", "--cmd", format_text("d=whole; %s", keep)), 0);
    for (int i = 1; i <= 3; i++) {
        assert_exit(run_check("surface", "31", "--shard", format_text("%d/3", i), "--cmd",
                              format_text("d=parts; %s", keep)),
                    0);
    }
    assert_int_equal(count_files("parts/*", NULL), 31);
    assert_string_equal(run_shell("for f in whole/*; do cksum <$f; done | sort").out,
                        run_shell("for f in parts/*; do cksum <$f; done | sort").out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_c_program),
        scratch_test(a_python_program),
        scratch_test(a_java_program_under_a_memory_limit),
        scratch_test(plugins_in_c_and_cxx),
        scratch_test(the_built_in_variants),
        scratch_test(a_peer_where_it_was_built),
        scratch_test(an_instruction_set_that_is_missing_is_named),
        scratch_test(the_opening_cases_finish_however_short_the_time),
        scratch_test(shards_share_the_cases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
