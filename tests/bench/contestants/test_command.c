#include "bench/contestants/kinds.h"
#include "tests/support/test.h"

#include <string.h>

static struct attempt answer_with(const char *command, uint64_t answers[2]) {
    const struct case_view cases[] = {{.piles = {1, 2, 3}}, {.piles = {40, 5, 6}}};
    struct failure failure = {0};
    struct batch batch;
    struct contestant *contestant;
    struct attempt attempt;
    assert_true(batch_from_cases(problem_find("stones"), cases, 2, &batch, &failure));
    struct catalog catalog = {0};
    struct answers given = {0};
    assert_true(
        command_create(&(struct contestant_spec){.kind = CONTESTANT_COMMAND, .source = command},
                       &catalog, &contestant, &failure));
    assert_true(answers_create(&batch, &given, &failure));
    assert_true(contestant->type->answers(contestant, &(struct task){.batch = &batch}, &given,
                                          &attempt, &failure));
    memcpy(answers, given.bytes, 2 * sizeof *answers);
    answers_free(&given);
    contestant_destroy(contestant);
    catalog_free(&catalog);
    batch_free(&batch);
    return attempt;
}

static void each_case_gets_a_process_and_white_space_does_not_matter(void **state) {
    (void)state;
    uint64_t answers[2];
    struct attempt attempt =
        answer_with("read a b c; echo debug >&2; printf '\\r\\n %s\\r\\n' $((a + b + c))", answers);
    assert_int_equal(attempt.status, ROW_OK);
    assert_int_equal(answers[0], 6);
    assert_int_equal(answers[1], 51);
    assert_int_equal(attempt.answer_hash, answers_digest(answers, 2));
    assert_true(attempt.wall_ns > 0 && attempt.memory_bytes > 0);
    assert_int_equal(answer_with("printf 18446744073709551615", answers).status, ROW_OK);
    assert_int_equal(answers[1], UINT64_MAX);
}

static void anything_but_one_number_is_wrong(void **state) {
    (void)state;
    const char *const outputs[][2] = {
        {"echo 1 1", "\"1 1\""},
        {"echo 01", "\"01\""},
        {"echo 1.0", "\"1.0\""},
        {"echo -1", "\"-1\", which is not one whole number from 0 up"},
        {"echo -", "not one whole number"},
        {"printf '1\\0'", "\"1\\0\""},
        {"echo 18446744073709551617", "\"18446744073709551617\""},
        {"seq 1000", "...\""},
        {"echo", "printed nothing"},
    };
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        uint64_t answers[2];
        struct attempt attempt = answer_with(outputs[i][0], answers);
        assert_int_equal(attempt.status, ROW_WRONG);
        assert_contains(attempt.detail, outputs[i][1]);
    }
}

static void a_crash_names_its_case(void **state) {
    (void)state;
    uint64_t answers[2];
    struct attempt attempt = answer_with("read a b; echo 1; [ $a = 1 ]", answers);
    assert_int_equal(attempt.status, ROW_CRASHED);
    assert_int_equal(attempt.failed_case, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_case_gets_a_process_and_white_space_does_not_matter),
        cmocka_unit_test(anything_but_one_number_is_wrong),
        cmocka_unit_test(a_crash_names_its_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
