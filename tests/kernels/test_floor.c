#include "tests/kernels/harness.h"
#include "tests/support/test.h"

// A floor that skipped bytes would make every kernel look worse than it is.
static void the_floor_reads_every_byte_and_no_other(void **state) {
    (void)state;
    static const size_t sizes[] = {1, 63, 64, 65, 255, 1000, 70001};
    for (size_t i = 0; i < 2 * COUNT(sizes); i++) {
        size_t size = sizes[i / 2];
        struct guarded memory = guarded_new(size, i % 2);
        assert_int_equal(kr_read_floor(memory.bytes, size), 0);
        for (size_t at = 0; at < size; at += at < 1000 || size - at < 1000 ? 1 : 61) {
            memory.bytes[at] = (uint8_t)(1 + at % 255);
            assert_int_equal(kr_read_floor(memory.bytes, size), memory.bytes[at]);
            memory.bytes[at] = 0;
        }
        guarded_free(&memory);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_floor_reads_every_byte_and_no_other)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
