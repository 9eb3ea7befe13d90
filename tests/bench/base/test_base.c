#include "bench/base/buffer.h"
#include "bench/base/memory.h"
#include "bench/base/text.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define assert_reads(quantity, expected)                                                           \
    do {                                                                                           \
        struct short_text shown = (quantity);                                                      \
        assert_string_equal(shown.text, expected);                                                 \
    } while (false)

static void quantities_round_into_the_next_unit(void **state) {
    (void)state;
    assert_reads(units_time(0.0123), "0.012 ns");
    assert_reads(units_time(9.996), "10.0 ns");
    assert_reads(units_time(999.4), "999 ns");
    assert_reads(units_time(999.6), "1.00 us");
    assert_reads(units_time(1234567), "1.23 ms");
    assert_reads(units_time(3.6e12), "3600 s");
    assert_reads(units_time(1e300), "1.00e+291 s");
    assert_reads(units_time(NAN), "-");
    assert_reads(units_bytes(0), "0 B");
    assert_reads(units_bytes(1024), "1.00 KiB");
    assert_reads(units_bytes(4.5 * 1024 * 1024), "4.50 MiB");
    assert_reads(units_count(999), "999");
    assert_reads(units_count(UINT64_MAX), "18,446,744,073,709,551,615");
}

static void only_near_names_are_suggested(void **state) {
    (void)state;
    const char *names[] = {"maze", "checkerboard", "seam", "n"};
    assert_string_equal(suggest_nearest("maez", names, COUNT_OF(names)), "maze");
    assert_string_equal(suggest_nearest("SEAM", names, COUNT_OF(names)), "seam");
    assert_string_equal(suggest_nearest("check", names, COUNT_OF(names)), "checkerboard");
    assert_null(suggest_nearest("spiral", names, COUNT_OF(names)));
    assert_null(suggest_nearest("x", names, COUNT_OF(names)));
    assert_null(suggest_nearest("", names, COUNT_OF(names)));
}

static void the_gravest_failure_is_kept(void **state) {
    (void)state;
    const enum outcome rising[] = {OUTCOME_CANNOT, OUTCOME_REGRESSION, OUTCOME_WRONG,
                                   OUTCOME_BAD_INPUT};
    struct failure failure = {0};
    for (size_t i = 0; i < COUNT_OF(rising); i++) {
        fail_with(&failure, rising[i], "first");
        for (size_t j = 0; j <= i; j++) {
            fail_with(&failure, rising[j], "later");
        }
        assert_int_equal(failure.outcome, rising[i]);
        assert_string_equal(failure.message, "first");
    }
}

static void an_overflowing_size_ends_the_program(void **state) {
    (void)state;
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        static struct buffer buffer;
        buffer_puts(&buffer, "kept");
        buffer_append(&buffer, "", SIZE_MAX - 2);
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(WEXITSTATUS(status), OUTCOME_CANNOT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantities_round_into_the_next_unit),
        cmocka_unit_test(only_near_names_are_suggested),
        cmocka_unit_test(the_gravest_failure_is_kept),
        cmocka_unit_test(an_overflowing_size_ends_the_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
