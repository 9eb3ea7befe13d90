#include "bench/engine/check/oracle.h"
#include "tests/support/test.h"

static void no_variant_vouches_for_itself_and_no_search_meets_huge_piles(void **state) {
    (void)state;
    const struct problem *stones = problem_find("stones");
    const struct case_view cases[] = {{.piles = {3, 3, 6}},
                                      {.piles = {300000000, 600000000, 900000000}}};
    const struct {
        size_t index;
        const char *suspect, *authority;
    } questions[] = {{0, "", "bfs-list"},     {0, "simd", "bfs-list"}, {0, "bfs-list", "gcd"},
                     {0, "bfs-array", "gcd"}, {1, "", "gcd"},          {1, "simd", "gcd"},
                     {1, "gcd", "simd"}};
    struct failure failure = {0};
    struct batch batch;
    struct oracle oracle;
    assert_true(batch_from_cases(stones, cases, 2, &batch, &failure));
    assert_true(oracle_create(&batch, &oracle, &failure));
    for (size_t i = 0; i < sizeof questions / sizeof *questions; i++) {
        struct oracle_answer answer;
        assert_true(oracle_ask(&oracle, questions[i].index,
                               kr_variant_find(stones->variants, questions[i].suspect), &answer,
                               &failure));
        assert_string_equal(answer.authority->name, questions[i].authority);
        assert_int_equal(answer.value, questions[i].index == 1);
    }
    oracle_free(&oracle);
    batch_free(&batch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_variant_vouches_for_itself_and_no_search_meets_huge_piles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
