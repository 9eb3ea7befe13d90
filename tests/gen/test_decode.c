#include "gen/text/decode.h"
#include "tests/support/test.h"

#include <errno.h>
#include <string.h>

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
            assert_int_not_equal(decode_text(encoding, &decoding), EILSEQ);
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

static void no_other_encoding_is_guessed(void **state) {
    (void)state;
    char text[16] = "";
    assert_int_equal(decode_text(ENCODING_UTF8, &(struct decoding){"Gr\xF6\xDFz", 5, text, 16}),
                     EILSEQ);
    assert_string_equal(text, "Gr");
    assert_int_equal(decode_text(ENCODING_UTF16LE, &(struct decoding){"\x3D\xD8x", 4, text, 16}),
                     EILSEQ);
}

static void characters_are_decoded_singly(void **state) {
    (void)state;
    static const struct {
        const char *text;
        struct character first;
    } examples[] = {{"ab", {'a', 1, false}},         {"éé", {0xe9, 2, false}},
                    {"😀x", {0x1f600, 4, false}},     {"\x80!", {0xfffd, 1, true}},
                    {"\xE2\x82", {0xfffd, 1, true}}, {"\x81", {0xfffd, 1, true}}};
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
        cmocka_unit_test(no_other_encoding_is_guessed),
        cmocka_unit_test(characters_are_decoded_singly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
