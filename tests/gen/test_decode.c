#include "gen/text/decode.h"
#include "tests/support/test.h"

#include <string.h>

#define LOST "\xEF\xBF\xBD"
#define assert_decodes(bytes, expected) check(bytes, sizeof(bytes) - 1, expected)

// The text must not depend on how the bytes arrive, nor on how much room there is at a time.
static void check(const char *bytes, size_t size, const char *expected) {
    for (size_t step = 1; step <= size; step++) {
        char text[64] = "";
        struct decoding decoding = {bytes, size, text, 0};
        enum encoding encoding = decode_mark(&decoding);
        for (size_t arrived = (size_t)(decoding.bytes - bytes); decoding.bytes < bytes + size;) {
            arrived = arrived + step < size ? arrived + step : size;
            decoding.size = (size_t)(bytes + arrived - decoding.bytes);
            decoding.room = 3 + step;
            assert_true(decode_text(encoding, arrived == size, &decoding));
        }
        assert_string_equal(text, expected);
    }
}

static void a_mark_names_the_encoding(void **state) {
    (void)state;
    assert_decodes("\xEF\xBB\xBFé😀", "é😀");
    assert_decodes("\xFF\xFE\xE9\0\x3D\xD8\0\xDE", "é😀");
    assert_decodes("\xFE\xFF\0\xE9\xD8\x3D\xDE\0", "é😀");
}

static void a_stray_byte_harms_no_other_character(void **state) {
    (void)state;
    assert_decodes("Gr\xF6\xDFzz \x80 \xE9", "Größzz € é");
    assert_decodes("größe \xFF 漢\x81字", "größe ÿ 漢\xC2\x81字");
    assert_decodes("\x8D\x8F\x90\x9D", "\xC2\x8D\xC2\x8F\xC2\x90\xC2\x9D");
    assert_decodes("\xFF\xFE\x3D\xD8x\0y", LOST "x" LOST);
}

static void characters_are_decoded_singly(void **state) {
    (void)state;
    static const struct {
        const char *text;
        struct character first;
    } examples[] = {{"ab", {'a', 1, false}},       {"éé", {0xe9, 2, false}},
                    {"😀x", {0x1f600, 4, false}},   {"\x80!", {0x20ac, 1, true}},
                    {"\xE2\x82", {0xe2, 1, true}}, {"\x81", {0xfffd, 1, true}}};
    for (size_t i = 0; i < sizeof examples / sizeof examples[0]; i++) {
        struct character first = decode_character(examples[i].text, strlen(examples[i].text));
        assert_int_equal(first.code, examples[i].first.code);
        assert_int_equal(first.length, examples[i].first.length);
        assert_int_equal(first.stray, examples[i].first.stray);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mark_names_the_encoding),
        cmocka_unit_test(a_stray_byte_harms_no_other_character),
        cmocka_unit_test(characters_are_decoded_singly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
