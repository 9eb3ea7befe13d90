#include "bench/base/memory.h"
#include "bench/contestants/kinds.h"
#include "bench/worker/protocol.h"
#include "tests/bench/worker/faults.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PLUGIN FIXTURE_DIR "/faulty_plugin.so"

static const struct limits roomy = {600, UINT64_C(1) << 32, NULL};

static struct {
    struct contestant *worker;
    struct catalog catalog;
    struct batch batch;
    struct failure failure;
    uint64_t answers[1000];
} the;

static int clean_up(void **state) {
    (void)state;
    contestant_destroy(the.worker);
    catalog_free(&the.catalog);
    batch_free(&the.batch);
    memset(&the, 0, sizeof the);
    return unsetenv("FAULT_ON_LOAD") | unsetenv("OMP_THREAD_LIMIT") |
           unsetenv("BENCHMARK_LIST_TESTS");
}

static bool open_worker(enum contestant_kind kind, const char *path) {
    return worker_create(&(struct contestant_spec){.kind = kind, .source = path}, path, METRIC_TIME,
                         &the.catalog, &the.worker, &the.failure);
}

static void load_generated(const struct problem *problem, uint64_t n, uint64_t cases) {
    struct recipe wanted = {.n = n, .batch = cases, .seed = 5, .density = NAN},
                  recipes[MAX_RECIPES];
    size_t count;
    batch_free(&the.batch);
    assert_true(recipe_complete(problem, &wanted, recipes, &count, &the.failure));
    assert_true(batch_generate(problem, recipes, UINT32_MAX, &the.batch, &the.failure));
}

// Three one-cell grids, of which the second has the fault's height.
static void load_fault(enum fault fault) {
    const uint8_t heights[] = {FAULT_NONE, (uint8_t)fault};
    const struct case_view cases[] = {{heights, 1, 1, .piles = {0}},
                                      {heights + 1, 1, 1, .piles = {0}},
                                      {heights, 1, 1, .piles = {0}}};
    batch_free(&the.batch);
    assert_true(batch_from_cases(problem_find("surface"), cases, 3, &the.batch, &the.failure));
}

static struct attempt run_task(struct task task) {
    struct attempt attempt;
    struct answers given = {0};
    assert_true(answers_create(&the.batch, &given, &the.failure));
    assert_true(the.worker->type->answers(the.worker, &task, &given, &attempt, &the.failure));
    memcpy(the.answers, given.bytes, the.batch.cases * sizeof *the.answers);
    answers_free(&given);
    return attempt;
}

static struct attempt answers(const char *variant, int threads, struct limits limits) {
    return run_task((struct task){&the.batch, {variant, "portable", threads}, .limits = limits});
}

static struct attempt sample(const char *variant, int threads, struct limits limits,
                             uint64_t passes) {
    struct attempt attempt;
    const struct task task = {&the.batch, {variant, "portable", threads}, .limits = limits};
    assert_true(the.worker->type->sample(the.worker, &task, passes, &attempt, &the.failure));
    return attempt;
}

static void check_against_direct_call(const struct problem *problem, uint64_t cases) {
    static uint64_t raw[1000], expected[1000];
    const kr_variant_table *table = problem->variants;
    load_generated(problem, 9, cases);
    kr_context context = kr_heap_context(1);
    struct solver reference = {.kernel = kr_variant_kernel(table->variants, KR_ISA_PORTABLE)};
    assert_int_equal(batch_solve(&reference, &context, &the.batch, (struct span){0, cases}, raw),
                     KR_OK);
    answers_widen(&the.batch, raw, expected);
    static const int threads[] = {1, 2, 3, 7};
    for (size_t t = 0; t < COUNT_OF(threads); t++) {
        for (size_t v = 0; v < table->count; v++) {
            assert_int_equal(answers(table->variants[v].name, threads[t], roomy).status, ROW_OK);
            assert_memory_equal(the.answers, expected, cases * sizeof *expected);
        }
        struct attempt timed = sample(table->fastest, threads[t], roomy, 2);
        assert_int_equal(timed.answer_hash, answers_digest(expected, cases));
        assert_true(timed.wall_ns > 0);
        assert_int_equal(sample(READ_FLOOR_VARIANT, threads[t], roomy, 2).status, ROW_OK);
    }
}

static void any_threads_give_the_same_answers(void **state) {
    (void)state;
    setenv("BENCHMARK_LIST_TESTS", "true", 1); // would make the library measure nothing
    assert_true(open_worker(CONTESTANT_BUILD, BENCH_PROGRAM));
    for (size_t p = 0; p < problem_count; p++) {
        check_against_direct_call(problems[p], 2);
        check_against_direct_call(problems[p], 997);
    }
}

static void memory_is_counted_and_limited(void **state) {
    (void)state;
    assert_true(open_worker(CONTESTANT_BUILD, BENCH_PROGRAM));
    load_generated(problem_find("donut"), 100, 3);
    assert_int_equal(answers("union-find", 1, roomy).memory_bytes, 100 * 100 * 4);
    assert_int_equal(answers("union-find", 1, (struct limits){600, 40000, NULL}).status, ROW_OK);
    struct attempt attempt = answers("union-find", 1, (struct limits){600, 39999, NULL});
    assert_int_equal(attempt.status, ROW_SKIPPED);
    assert_contains(attempt.detail, "--memory-limit");
}

static void what_cannot_run_is_skipped(void **state) {
    (void)state;
    setenv("OMP_THREAD_LIMIT", "2", 1);
    assert_true(open_worker(CONTESTANT_BUILD, BENCH_PROGRAM));
    load_fault(FAULT_NONE);
    assert_int_equal(answers("no-such", 1, roomy).status, ROW_SKIPPED);
    assert_int_equal(sample("edges", 2, roomy, 1).status, ROW_OK);
    struct attempt attempt = sample("edges", 3, roomy, 1);
    assert_int_equal(attempt.status, ROW_SKIPPED);
    assert_contains(attempt.detail, "2 of the 3 threads");
}

static void a_plugins_fault_is_told_and_survived(void **state) {
    (void)state;
    static const struct {
        enum fault fault;
        enum row_status status;
        const char *detail;
    } faults[] = {{FAULT_ABORT, ROW_CRASHED, "SIGABRT"},
                  {FAULT_ABORT, ROW_CRASHED, "last words"},
                  {FAULT_WRITE, ROW_CRASHED, "wrote to its input"},
                  {FAULT_EXIT, ROW_CRASHED, "status 0"},
                  {FAULT_STATUS, ROW_CRASHED, "KR_NO_MEMORY"},
                  {FAULT_CHATTER, ROW_OK, ""},
                  {FAULT_DEEP, ROW_OK, ""}};
    assert_true(open_worker(CONTESTANT_PLUGIN, PLUGIN));
    assert_non_null(catalog_find(&the.catalog, "surface", NULL));
    assert_null(catalog_find(&the.catalog, "donut", NULL));
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        load_fault(faults[i].fault);
        struct attempt attempt = answers("", 1, roomy);
        assert_int_equal(attempt.status, faults[i].status);
        assert_contains(attempt.detail, faults[i].detail);
        assert_int_equal(attempt.failed_case, faults[i].status == ROW_OK ? UNKNOWN_COUNT : 1);
        assert_int_equal(sample("", 3, roomy, 1).status, faults[i].status);
    }
    assert_int_equal(the.answers[1], 2 + 4 * FAULT_DEEP);
}

static void a_plugin_is_held_to_the_limits(void **state) {
    (void)state;
    assert_true(open_worker(CONTESTANT_PLUGIN, PLUGIN));
    load_fault(FAULT_HOARD);
    struct attempt attempt = answers("", 1, (struct limits){600, 128 << 20, NULL});
    assert_int_equal(attempt.status, ROW_CRASHED);
    assert_true(attempt.out_of_memory);

    load_fault(FAULT_HANG);
    const struct limits brief = {0.01, roomy.memory_bytes, NULL};
    assert_int_equal(answers("", 1, brief).status, ROW_TIMEOUT);
    // So many passes put the deadline out of reach, which leaves it to the worker's watchdog.
    attempt = sample("", 1, brief, 1000000000);
    assert_int_equal(attempt.status, ROW_TIMEOUT);
    assert_contains(attempt.detail, "--time-limit");
}

static void a_plugin_that_dies_on_loading_has_crashed(void **state) {
    (void)state;
    setenv("FAULT_ON_LOAD", "1", 1);
    assert_true(open_worker(CONTESTANT_PLUGIN, PLUGIN));
    assert_non_null(catalog_find(&the.catalog, "surface", NULL));
    load_fault(FAULT_NONE);
    assert_contains(answers("", 1, roomy).detail, "SIGABRT");
}

static void a_peer_is_prepared_for_each_batch_and_thread_count(void **state) {
    (void)state;
    assert_true(open_worker(CONTESTANT_PEER, FIXTURE_DIR "/echo_peer.so"));
    assert_non_null(catalog_find(&the.catalog, "surface", "echo"));
    static const int turns[][2] = {{2, 1}, {2, 3}, {5, 3}}; // a height, and the threads
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        if (i == 0 || turns[i][0] != turns[i - 1][0]) {
            load_fault((enum fault)turns[i][0]);
        }
        assert_int_equal(answers("echo", turns[i][1], roomy).status, ROW_OK);
        assert_int_equal(the.answers[1], 100 * turns[i][1] + turns[i][0]);
    }
}

static void what_is_no_worker_is_bad_input(void **state) {
    static const struct {
        enum contestant_kind kind;
        const char *path;
        const char *message;
    } cases[] = {{CONTESTANT_BUILD, "/bin/true", "does not answer as a bench executable"},
                 {CONTESTANT_PLUGIN, FIXTURE_DIR "/echo_peer.so", "defines none of kr_user_donut"},
                 {CONTESTANT_PLUGIN, SOURCE_DIR "/CMakeLists.txt", "cannot load the plugin"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(open_worker(cases[i].kind, cases[i].path));
        assert_int_equal(the.failure.outcome, OUTCOME_BAD_INPUT);
        assert_contains(the.failure.message, cases[i].message);
        clean_up(state);
    }
}

int main(int argc, char **argv) {
    // A plugin or a peer runs in this executable.
    if (worker_is_wanted(argc, argv)) {
        return worker_serve(argc, argv);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(any_threads_give_the_same_answers, clean_up),
        cmocka_unit_test_teardown(memory_is_counted_and_limited, clean_up),
        cmocka_unit_test_teardown(what_cannot_run_is_skipped, clean_up),
        cmocka_unit_test_teardown(a_plugins_fault_is_told_and_survived, clean_up),
        cmocka_unit_test_teardown(a_plugin_is_held_to_the_limits, clean_up),
        cmocka_unit_test_teardown(a_plugin_that_dies_on_loading_has_crashed, clean_up),
        cmocka_unit_test_teardown(a_peer_is_prepared_for_each_batch_and_thread_count, clean_up),
        cmocka_unit_test_teardown(what_is_no_worker_is_bad_input, clean_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
