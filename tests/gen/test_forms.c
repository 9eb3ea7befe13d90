// Every form that the reader accepts, and every refusal, with its place.
#include "tests/gen/example.h"

#include <errno.h>

struct example {
    uint32_t max_value;
    enum header_rule header;
    const char *text, *expected, *advice;
};

#define DETECT HEADER_DETECT
#define PRESENT HEADER_PRESENT
#define ABSENT HEADER_ABSENT

static void check_bytes(const struct example *example, size_t size) {
    struct text_format format = {.max_value = example->max_value, .header = example->header};
    check_reading(format, example->text, size, example->expected, example->advice);
}

static void check(struct example example) {
    check_bytes(&example, strlen(example.text));
}

static void spellings_of_one_grid_agree(void **state) {
    (void)state;
    static const char *const spellings[] = {
        "2 3\n1 20 0\n255 4 100\n",
        "2 3\r\n1 20 0\r\n255 4 100\r\n",
        "2 3\r1 20 0\r255 4 100",
        "\n# a\n 2  3 \n\n1\t20 0\n  # b\n255 4 100 \n\n\n",
        "Heights of 2024\n\n2 3\n1 20 0\n255 4 100\n",
        "\"Information\",,\n,,\na,b,c1\n1,20,0\n255,4,100\n,,\n",
        "\u00dcbersicht\n1 20 0\n255 4 100\n",
        "\xdcrsprung\n1 20 0\n255 4 100\n",
        "\x8d\x82\x82\xb3\n1 20 0\n255 4 100\n", // Shift JIS
        "1,20,0\n,,\n255,4,100\n",
        "a;b;c\n1;20;0\n\n255;4;100\n",
        "\ufeff2 3\n1\u00a020\u202f0\n255 4 100\n",
        "2 3\n1, 20 ,0\n255,4,100\n",
        "2,3,,\n\"1\",\"20\",\"0\",\"\"\n255,4,100,\n",
        "2;3;\n1,0;20,00;0,0\n2,55E+02;4;100,0\n",
        "\"1,0\" ;20;0\n255;4;100\n",
        "1.0 20. -0.0\n2.550000000000000000e+02 400e-2 1.000e+02\n",
        "[[1,20,0],[255,4,100]]",
        "[[  1.  20.\n    0.]\n [255.   4. 100.]]\n",
        "Grid\n[\n  [\n    1,\n    20,\n    0\n  ],\n  # c\n  [255, 4, 100,],\n]\n",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof spellings[0]; i++) {
        accepts(SURFACE, spellings[i], "1 20 0/255 4 100/|");
    }
}

static void utf16_is_read_in_both_orders(void **state) {
    (void)state;
    static const uint16_t units[] = {0xfeff, '#', 0xd83d, 0xde00, '\n', '1',   0xa0,
                                     '2',    ' ', '3',    '\r',   '\n', 0x0a0a};
    for (size_t low = 0; low < 2; low++) {
        char text[sizeof units];
        for (size_t i = 0; i < sizeof units / 2; i++) {
            text[2 * i + low] = (char)(units[i] & 0xff);
            text[2 * i + 1 - low] = (char)(units[i] >> 8);
        }
        check_bytes(&(struct example){STONES, DETECT, text, "1 2 3|", NULL}, sizeof text - 2);
        check_bytes(&(struct example){STONES, DETECT, text, "3:1: ", "U+0A0A"}, sizeof text);
        check_bytes(&(struct example){STONES, DETECT, text, "3:1: ", "U+FFFD"}, sizeof text - 1);
    }
}

static void cases_follow_one_another(void **state) {
    (void)state;
    accepts(SURFACE, "1 2\n5 6\n2 1\n7\n8\n\n1 2\n9;9\n[[1]]\n[[2],[3]]",
            "5 6/|7/8/|9 9/|1/|2/3/|");
    accepts(SURFACE, "2;1\n3,0\n4,0\n", "3/4/|");
    accepts(DONUT, "2 3\n010\n\"110\",\n1 2\n10\n1 2\n0 1\n", "0 1 0/1 1 0/|1 0/|0 1/|");
    accepts(STONES, "A,B,C\n0,1,2\n1e9 1.0 2.50e1\n[[4,5,6],[7,8,9]]\n1,0;2,0;3,0",
            "0 1 2|1000000000 1 25|4 5 6|7 8 9|1 2 3|");
}

static void options_settle_the_first_line(void **state) {
    (void)state;
    check((struct example){SURFACE, ABSENT, "1 2\n3 4\n", "1 2/3 4/|", NULL});
    check((struct example){SURFACE, ABSENT, "0 1 2", "0 1 2/|", NULL});
    check((struct example){SURFACE, ABSENT, "5\n6\n", "5/6/|", NULL});
    check((struct example){SURFACE, PRESENT, "1 2\n3 4\n", "3 4/|", NULL});
    check((struct example){SURFACE, PRESENT, "1 2 3\n4 5 6\n", "1:1: ", "expected a header"});
    check((struct example){SURFACE, PRESENT, "[[1]]", "1:1: found '[[1'", ""});
    refuses(SURFACE, "0,1,2\n4,5,6\n", "1:1: found 0, 1, 2", "--no-header");
    refuses(DONUT, "0,1,2\n0,1,0\n", "1:1: found 0, 1, 2", "labels");
    refuses(SURFACE, "1 2 3\n", "1:1: found a single line", "--no-header");
    refuses(SURFACE, "5\n6\n", "1:1: found a line of 1 number", "--no-header");
    refuses(DONUT, "0 1\n1 0\n", "1:1: found 0 rows", "--no-header");
    refuses(DONUT, "1 1\n1 0\n", "2:3: found a row of more than 1", "--no-header");
    refuses(SURFACE, "3 2\n1 0\n", "3:1: found the end of the input after 1 row", "--no-header");
}

static void misshapen_grids_are_refused(void **state) {
    (void)state;
    refuses(DONUT, "", "1:1: found the end of the input", "expected a case");
    refuses(DONUT, "2 3\n0 1 0\n0 1\n", "3:4: found a row of 2 numbers", "expected 3");
    refuses(DONUT, "0 1 0\n0 1 0 1\n", "2:7: found a row of more than 3", "first row");
    refuses(DONUT, "1 3\n0 1 0\n0 1 0\n", "3:1: found a line of 3", "already has its 1 row");
    refuses(DONUT, "0 1 0\n\n0 1 0\n", "2:1: found a blank line", "header");
    refuses(DONUT, "16777217 2\n", "1:1: found 16777217 rows", "16777216");
    refuses(DONUT, "16777216 16777216\n0 1\n", "2:4: found a row of 2", "expected 16777216");
    refuses(DONUT, "010\n110\n", "1:1: found '010'", "header");
    refuses(DONUT, "2 3\n010\n0 1 0\n", "3:2: found a separator", "expected none");
    refuses(DONUT, "2 3\n0 1 0\n010\n", "3:1: found '010'", "alike");
    refuses(DONUT, "1 3\n012\n", "2:3: found '2'", "0 or 1");
    refuses(DONUT, "1 3\n0100\n", "2:4: found a row of more than 3", "");
    refuses(SURFACE, "2 3\n1,2,3\n1 2 3\n", "3:2: found a blank", "expected a comma");
    refuses(SURFACE, "2 3\n1,,3\n", "2:3: found an empty cell", "");
    refuses(SURFACE, ",4,1\n0,5,6\n", "1:1: found an empty cell", "--row-labels");
    refuses(SURFACE, "[[1,2],[3]]", "1:10: found a row of 1 number", "expected 2");
    refuses(SURFACE, "[[1,2],[3,4]", "1:13: found the end of the input", "close the matrix");
    refuses(SURFACE, "[[1,2", "1:6: found the end of the input", "']'");
    refuses(SURFACE, "[1,2]", "1:2: found '1'", "[[1,2],[3,4]]");
    refuses(SURFACE, "[[]]", "1:3: found ']'", "number");
    refuses(STONES, "1 2\n3\n", "1:4: found 2 numbers", "three piles");
    refuses(STONES, "1 2 3 4\n", "1:7: found more than 3", "three piles");
}

static void doubtful_numbers_are_refused(void **state) {
    (void)state;
    refuses(DONUT, "1 3\n10 1 0\n", "2:1: found '10', which is out of range", "0 or 1");
    refuses(DONUT, "0 255 0\n0 0 0\n", "1:3: found '255', which is out of range", "0 or 1");
    refuses(SURFACE, "1 2\n1 256\n", "2:3: found '256', which is out of range", "0 to 255");
    refuses(SURFACE, "1 2\n1\xc2\xa0-1\n", "2:3: found '-1', which is out of range", "");
    refuses(SURFACE, "1 2\n1,5;2\n", "2:1: found '1,5', a fraction", "");
    refuses(SURFACE, "1 2\n\"1 2\n", "2:1: found '\"1 2'", "");
    refuses(STONES, "\"2,382\",1,1\n", "1:1: found '\"2,382\"'", "whole number");
    refuses(STONES, "1 2 0.99999999999999999999\n", "1:5: found '0.9999", "a fraction");
    refuses(STONES, "1 2 1e-400\n", "1:5: ", "a fraction");
    refuses(STONES, "1 2 1e99\n", "1:5: ", "out of range");
    refuses(STONES, "1 2 1000000001\n", "1:5: ", "out of range");
    refuses(STONES, "1 2 18446744073709551617\n", "1:5: ", "out of range");
    refuses(STONES, "1,000,000\n", "1:3: found '000' with a leading zero", "thousands");
    refuses(STONES, "1.000 2 3\n", "1:1: found '1.000'", "thousands");
    refuses(STONES, "5;2,000;3\n", "1:3: found '2,000'", "thousands");
    refuses(STONES, "1 2 3x\n", "1:5: found '3x'", "expected a whole number");
    refuses(STONES, "1 2 3\xc2\x9b\n", "1:5: found '3<U+009B>'", "");
}

static void data_is_never_taken_for_a_title_or_comment(void **state) {
    (void)state;
    refuses(SURFACE, "nan nan nan\n1 2 3\n4 5 6\n", "1:1: found 'nan'", "");
    refuses(STONES, "Inf,2,3\n4,5,6\n", "1:1: found 'Inf'", "");
    refuses(STONES, "\u22121 2 3\n4 5 6\n", "1:1: found '<U+2212>1'", "");
    refuses(SURFACE, "x 2 3\n1 2 3\n4 5 6\n", "1:3: found a number", "title");
    refuses(SURFACE, "array([[1],\n[[2]]", "1:9: found a number", "title");
    refuses(STONES, "A,B,C\nabout 5,6,7\n1,2,3\n", "2:9: found a number", "start it with #");
    accepts(STONES, "Piles 1 to 500, made 2024-05-06 12:30\n1 2 3\n", "1 2 3|");
    refuses(STONES, "1,2,3\n#N/A,2,3\n", "2:1: found '#N/A'", "");
    refuses(SURFACE, "#DIV/0! 2 3\n1 2 3\n4 5 6\n", "1:1: found '#DIV/0!'", "");
    refuses(SURFACE, "1;2;3\n\"#WERT!\";2;3\n4;5;6\n", "2:1: found '\"#WERT!\"'", "");
    accepts(STONES, "#NOTE! read this\n#Why?\n#4,5,6\n####\n1 2 3\n", "1 2 3|");
    refuses(STONES, "1 2 3\nend\n", "1 2 3|2:1: found 'end'", "");
    refuses(STONES, "only words\n", "2:1: found the end", "line 1 starts with a word");
    refuses(STONES, "a\nb\nc\nd\ne\nf\ng\nh\ni\n1 2 3\n", "9:1: found 'i'", "");
}

static void binary_files_get_a_remedy(void **state) {
    (void)state;
    refuses(DONUT, "\x89PNG\r\n", "1:1: found a PNG", "pngtopnm");
    refuses(SURFACE, "1 2\n1\24020\n", "2:2: found the byte 0xa0", "save the file as UTF-8");
    refuses(DONUT, "PK\3\4", "1:1: found a zip", "CSV");
    refuses(DONUT, "\x1f\x8b\b", "1:1: found gzip", "gzip -dc");
    refuses(DONUT, "GIF\1\n1 1\n0\n", "1:4: found the binary byte 0x01", "plain text");
    check_bytes(&(struct example){DONUT, DETECT, "1\0 \0", "1:2: ", "UTF-16"}, 4);
}

static ptrdiff_t endless_zeros(void *state, void *bytes, size_t capacity) {
    *(size_t *)state += capacity;
    memset(bytes, 0, capacity);
    return (ptrdiff_t)capacity;
}

static void binary_data_is_refused_at_its_start(void **state) {
    (void)state;
    size_t bytes_read = 0;
    struct text_reader *reader = text_open((struct text_input){endless_zeros, &bytes_read},
                                           (struct text_format){.max_value = DONUT});
    assert_false(text_next_grid(reader));
    assert_contains(text_report(reader)->message, "binary byte 0x00");
    assert_in_range(bytes_read, 1, 1 << 20);
    text_close(reader);
}

static ptrdiff_t fail_at_end(void *state, void *bytes, size_t capacity) {
    ptrdiff_t count = read_arriving(state, bytes, capacity);
    errno = EIO;
    return count > 0 ? count : -1;
}

static void a_failed_read_is_not_the_end(void **state) {
    (void)state;
    struct arriving_text text = {"10 20 3", 7, 7};
    struct text_reader *reader = text_open((struct text_input){fail_at_end, &text},
                                           (struct text_format){.max_value = STONES});
    uint32_t piles[3];
    assert_false(text_next_triple(reader, piles));
    assert_int_equal(text_report(reader)->error, TEXT_READ_FAILED);
    assert_int_equal(text_report(reader)->cause, EIO);
    text_close(reader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_of_one_grid_agree),
        cmocka_unit_test(utf16_is_read_in_both_orders),
        cmocka_unit_test(cases_follow_one_another),
        cmocka_unit_test(options_settle_the_first_line),
        cmocka_unit_test(misshapen_grids_are_refused),
        cmocka_unit_test(doubtful_numbers_are_refused),
        cmocka_unit_test(data_is_never_taken_for_a_title_or_comment),
        cmocka_unit_test(binary_files_get_a_remedy),
        cmocka_unit_test(binary_data_is_refused_at_its_start),
        cmocka_unit_test(a_failed_read_is_not_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
