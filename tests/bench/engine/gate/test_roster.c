#include "bench/engine/gate/roster.h"
#include "bench/problems/suite.h"

#include "tests/support/test.h"

#include <stdio.h>
#include <string.h>

static struct offer offers[SIDE_COUNT];
static struct workload_request workload;
static struct selection selection;
static struct gate_request request;
static struct roster roster;
static struct failure failure;

static int begin(void **state) {
    (void)state;
    failure = (struct failure){0};
    workload = (struct workload_request){.seed = 1};
    selection = (struct selection){.memory_limit_bytes = 1 << 30};
    request = (struct gate_request){.workload = &workload, .selection = &selection};
    return !(offer_of_this_build(&offers[SIDE_BASE], &failure) &&
             offer_of_this_build(&offers[SIDE_HEAD], &failure));
}

static int end(void **state) {
    (void)state;
    roster_free(&roster);
    offer_free(&offers[SIDE_BASE]);
    offer_free(&offers[SIDE_HEAD]);
    return 0;
}

static bool plan(void) {
    roster_free(&roster);
    const struct offer *both[] = {&offers[SIDE_BASE], &offers[SIDE_HEAD]};
    return roster_plan(&request, both, &roster, &failure);
}

static size_t count_rows(const char *problem, const char *variant, enum verdict verdict) {
    size_t count = 0;
    for (const struct bout *bout = roster.bouts; bout < roster.bouts + roster.bout_count; bout++) {
        for (size_t i = bout->first; i < bout->first + bout->count; i++) {
            count += strcmp(bout->workload.problem->name, problem) == 0 &&
                     strcmp(roster.duels[i].entry.variant, variant) == 0 &&
                     roster.duels[i].change.verdict == verdict;
        }
    }
    return count;
}

static struct offered_variant *offered(enum side side, const char *problem, const char *name) {
    return &offers[side].variants[offer_find(&offers[side], problem, name) - offers[side].variants];
}

static void the_quick_suite_has_the_librarys_kernels(void **state) {
    (void)state;
    request.quick = true;
    assert_true(plan());
    assert_int_equal(roster.duel_count, QUICK_SUITE_ROWS);
    for (size_t i = 0; i < problem_count; i++) {
        const char *fastest = problems[i]->variants->fastest;
        assert_int_equal(count_rows(problems[i]->name, fastest, VERDICT_INCONCLUSIVE), 1);
    }
    for (size_t i = 0; i < roster.duel_count; i++) {
        assert_int_equal(roster.duels[i].entry.threads, 1);
    }
}

static void the_standard_suite_has_every_variant(void **state) {
    (void)state;
    assert_true(plan());
    for (size_t i = 0; i < offers[SIDE_HEAD].count; i++) {
        const struct offered_variant *variant = &offers[SIDE_HEAD].variants[i];
        assert_true(count_rows(variant->problem, variant->name, VERDICT_INCONCLUSIVE) > 0);
    }
}

static void a_renamed_variant_is_new_and_missing(void **state) {
    (void)state;
    snprintf(offered(SIDE_BASE, "donut", "bfs-array")->name, OFFER_NAME_SIZE, "bfs-old");
    assert_true(plan());
    assert_int_equal(count_rows("donut", "bfs-array", VERDICT_NEW), 1);
    assert_int_equal(count_rows("donut", "bfs-old", VERDICT_MISSING), 1);
    assert_int_equal(count_rows("stones", "bfs-array", VERDICT_INCONCLUSIVE), 1);
}

static void a_lost_instruction_set_is_missing(void **state) {
    (void)state;
    request.quick = true;
    offered(SIDE_BASE, "surface", "simd")->runs[KR_ISA_AVX2] = true;
    bool *runs = offered(SIDE_HEAD, "surface", "simd")->runs;
    runs[KR_ISA_AVX2] = runs[KR_ISA_AVX512] = runs[KR_ISA_NEON] = false;
    assert_true(plan());
    assert_int_equal(count_rows("surface", "simd", VERDICT_MISSING), 1);
    assert_int_equal(count_rows("surface", "simd", VERDICT_INCONCLUSIVE), 1);
}

static void shards_make_up_the_whole(void **state) {
    (void)state;
    assert_true(plan());
    size_t rows = roster.duel_count;
    size_t bouts = roster.bout_count;
    for (uint64_t index = 1; index <= 4; index++) {
        request.shard = (struct shard){index, 4};
        assert_true(plan());
        assert_in_range(roster.bout_count, 1, bouts);
        rows -= roster.duel_count;
        bouts -= roster.bout_count;
    }
    assert_int_equal(rows, 0);
    assert_int_equal(bouts, 0);
}

static void quick_takes_a_workload_but_no_ninth_row(void **state) {
    (void)state;
    uint64_t sizes[] = {10, 20, 30};
    request.quick = true;
    workload.problem = problem_find("donut");
    workload.n = (struct count_list){sizes, 2};
    assert_true(plan());
    assert_int_equal(roster.duel_count, 6);
    assert_int_equal(roster.bouts[1].workload.recipe.n, 20);
    workload.n.count = 3;
    assert_false(plan());
    assert_contains(failure.message, "at most 8 rows, and these options make 9");
}

static void quick_takes_a_variant_from_outside_its_suite(void **state) {
    (void)state;
    const char *names[] = {"bfs-deque"};
    request.quick = true;
    selection.variants = (struct name_list){names, 1};
    assert_true(plan());
    assert_int_equal(roster.duel_count, 2);
    assert_int_equal(count_rows("stones", "bfs-deque", VERDICT_INCONCLUSIVE), 1);
}

#define roster_test(function) cmocka_unit_test_setup_teardown(function, begin, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        roster_test(the_quick_suite_has_the_librarys_kernels),
        roster_test(the_standard_suite_has_every_variant),
        roster_test(a_renamed_variant_is_new_and_missing),
        roster_test(a_lost_instruction_set_is_missing),
        roster_test(shards_make_up_the_whole),
        roster_test(quick_takes_a_workload_but_no_ninth_row),
        roster_test(quick_takes_a_variant_from_outside_its_suite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
