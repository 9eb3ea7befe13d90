#include "bench/base/memory.h"
#include "bench/contestants/set.h"
#include "bench/engine/verify.h"
#include "tests/support/test.h"

static void no_variant_vouches_for_itself_and_no_search_meets_huge_piles(void **state) {
    (void)state;
    const struct case_view cases[] = {{.piles = {3, 3, 6}},
                                      {.piles = {300000000, 600000000, 900000000}}};
    // A variant without a method stands for a user's contestant.
    const struct {
        size_t cases;
        const char *variant, *method, *references[2];
    } questions[] = {{2, "simd", "", {"bfs-list", "gcd"}},
                     {2, "simd", NULL, {"bfs-list", "gcd"}},
                     {2, "gcd", NULL, {"bfs-list", "simd"}},
                     {1, "bfs-list", NULL, {"gcd"}},
                     {1, "bfs-array", NULL, {"gcd"}}};
    struct failure failure = {0};
    struct contestant_set set = {0};
    assert_true(
        contestant_set_add(&set, (struct contestant_spec){.source = BENCH_PROGRAM}, &failure));
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        struct batch batch;
        assert_true(
            batch_from_cases(problem_find("stones"), cases, questions[i].cases, &batch, &failure));
        struct verifier verifier = {.workload = &(struct workload){0},
                                    .batch = &batch,
                                    .build = set.items[0],
                                    .limits = {.seconds = 600, .memory_bytes = 1 << 30},
                                    .hunts = true};
        struct catalog_item variant =
            *catalog_find(set.items[0]->catalog, "stones", questions[i].variant);
        variant.method = questions[i].method != NULL ? questions[i].method : variant.method;
        struct row_state row = row_create(set.items[0], &variant, verifier.limits);
        assert_true(verify_row(&verifier, &row, &failure));
        assert_int_equal(row.status, ROW_OK);
        for (size_t index = 0; index < batch.cases; index++) {
            assert_string_equal(verifier.expected->variants[index]->name,
                                questions[i].references[index]);
            assert_int_equal(*(uint64_t *)answers_at(&verifier.expected->answers, index),
                             index == 1);
        }
        verifier_free(&verifier);
        batch_free(&batch);
    }
    contestant_set_free(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_variant_vouches_for_itself_and_no_search_meets_huge_piles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
