#include "bench/engine/gate/internal.h"
#include "bench/problems/suite.h"

#include "tests/support/test.h"

#include <string.h>

static struct catalog catalogs[SIDE_COUNT];
static struct workload_request workload;
static struct selection selection;
static struct gate_request request;
static struct listing listing;
static struct failure failure;

static int begin(void **state) {
    (void)state;
    failure = (struct failure){0};
    workload = (struct workload_request){.seed = 1};
    selection = (struct selection){.limits.memory_bytes = 1 << 30};
    request = (struct gate_request){.common = {.workload = &workload, .selection = &selection}};
    catalog_of_this_build(&catalogs[SIDE_BASE]);
    catalog_of_this_build(&catalogs[SIDE_HEAD]);
    return 0;
}

static int end(void **state) {
    (void)state;
    listing_free(&listing);
    catalog_free(&catalogs[SIDE_BASE]);
    catalog_free(&catalogs[SIDE_HEAD]);
    return 0;
}

static bool plan(void) {
    listing_free(&listing);
    static struct contestant base = {.catalog = &catalogs[SIDE_BASE]};
    static struct contestant head = {.catalog = &catalogs[SIDE_HEAD]};
    return listing_create(&request, (struct contestant *[]){&base, &head}, &listing, &failure);
}

static size_t count_rows(const char *problem, const char *variant, enum verdict verdict) {
    size_t count = 0;
    for (size_t i = 0; i < listing.count; i++) {
        const struct change *change = &listing.rows[i].change;
        count += strcmp(change->row.problem, problem) == 0 &&
                 strcmp(change->row.variant, variant) == 0 && change->verdict == verdict;
    }
    return count;
}

static struct catalog_item *listed(enum side side, const char *problem, const char *name) {
    return &catalogs[side]
                .items[catalog_find(&catalogs[side], problem, name) - catalogs[side].items];
}

static void the_quick_suite_has_the_librarys_kernels(void **state) {
    (void)state;
    request.quick = true;
    assert_true(plan());
    assert_int_equal(listing.count, QUICK_SUITE_ROWS);
    for (size_t i = 0; i < problem_count; i++) {
        const char *fastest = problems[i]->variants->fastest;
        assert_int_equal(count_rows(problems[i]->name, fastest, VERDICT_INCONCLUSIVE), 1);
    }
    for (size_t i = 0; i < listing.count; i++) {
        assert_int_equal(listing.rows[i].change.row.threads, 1);
    }
}

static void the_standard_suite_has_every_variant(void **state) {
    (void)state;
    assert_true(plan());
    for (size_t i = 0; i < catalogs[SIDE_HEAD].count; i++) {
        const struct catalog_item *variant = &catalogs[SIDE_HEAD].items[i];
        assert_true(count_rows(variant->problem, variant->name, VERDICT_INCONCLUSIVE) > 0);
    }
}

static void a_renamed_variant_is_new_and_missing(void **state) {
    (void)state;
    listed(SIDE_BASE, "donut", "bfs-array")->name = "bfs-old";
    assert_true(plan());
    assert_int_equal(count_rows("donut", "bfs-array", VERDICT_NEW), 1);
    assert_int_equal(count_rows("donut", "bfs-old", VERDICT_MISSING), 1);
    assert_int_equal(count_rows("stones", "bfs-array", VERDICT_INCONCLUSIVE), 1);
}

static void a_lost_instruction_set_is_missing(void **state) {
    (void)state;
    request.quick = true;
    listed(SIDE_BASE, "surface", "simd")->runs[KR_ISA_AVX2] = true;
    bool *runs = listed(SIDE_HEAD, "surface", "simd")->runs;
    runs[KR_ISA_AVX2] = runs[KR_ISA_AVX512] = runs[KR_ISA_NEON] = false;
    assert_true(plan());
    assert_int_equal(count_rows("surface", "simd", VERDICT_MISSING), 1);
    assert_int_equal(count_rows("surface", "simd", VERDICT_INCONCLUSIVE), 1);
}

static void shards_make_up_the_whole(void **state) {
    (void)state;
    assert_true(plan());
    size_t rows = listing.count;
    size_t workloads = listing.plan.count;
    for (uint64_t index = 1; index <= 4; index++) {
        request.common.shard = (struct shard){index, 4};
        assert_true(plan());
        assert_in_range(listing.plan.count, 1, workloads);
        rows -= listing.count;
        workloads -= listing.plan.count;
    }
    assert_int_equal(rows, 0);
    assert_int_equal(workloads, 0);
}

static void quick_takes_a_workload_but_no_ninth_row(void **state) {
    (void)state;
    uint64_t sizes[] = {10, 20, 30};
    request.quick = true;
    workload.problem = problem_find("donut");
    workload.n = (struct count_list){sizes, 2};
    assert_true(plan());
    assert_int_equal(listing.count, 6);
    assert_int_equal(listing.plan.workloads[1].recipe.n, 20);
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
    assert_int_equal(listing.count, 2);
    assert_int_equal(count_rows("stones", "bfs-deque", VERDICT_INCONCLUSIVE), 1);
}

static void a_caller_can_choose_rows_of_an_earlier_gate(void **state) {
    (void)state;
    assert_true(plan());
    struct row chosen = listing.rows[listing.count - 2].change.row;
    request.only = &chosen;
    request.only_count = 1;
    assert_true(plan());
    request.only_count = 0;
    assert_int_equal(listing.count, 1);
    assert_string_equal(listing.rows[0].change.row.variant, chosen.variant);
    assert_int_equal(listing.rows[0].change.row.n, chosen.n);
}

#define listing_test(function) cmocka_unit_test_setup_teardown(function, begin, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        listing_test(the_quick_suite_has_the_librarys_kernels),
        listing_test(the_standard_suite_has_every_variant),
        listing_test(a_renamed_variant_is_new_and_missing),
        listing_test(a_lost_instruction_set_is_missing),
        listing_test(shards_make_up_the_whole),
        listing_test(quick_takes_a_workload_but_no_ninth_row),
        listing_test(quick_takes_a_variant_from_outside_its_suite),
        listing_test(a_caller_can_choose_rows_of_an_earlier_gate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
