// Netpbm and .npy, byte by byte.
#include "tests/gen/example.h"

#define BYTES(literal) (literal), sizeof(literal) - 1

static void image(uint32_t max_value, const char *bytes, size_t size, const char *expected,
                  const char *advice) {
    check_reading((struct text_format){.max_value = max_value}, bytes, size, expected, advice);
}

struct npy {
    char bytes[256];
    size_t size;
};

static struct npy npy(const char *type, const char *fortran, const char *shape, const char *values,
                      size_t size) {
    struct npy file = {"\x93NUMPY\1", 10};
    int length =
        snprintf(file.bytes + file.size, 128,
                 "{'descr': %s, 'fortran_order': %s, 'shape': (%s), }\n", type, fortran, shape);
    file.bytes[8] = (char)length;
    memcpy(file.bytes + file.size + length, values, size);
    file.size += (size_t)length + size;
    return file;
}

static void array(uint32_t max_value, struct npy file, const char *expected, const char *advice) {
    image(max_value, file.bytes, file.size, expected, advice);
}

static void an_image_has_its_width_first(void **state) {
    (void)state;
    accepts(DONUT, "P1\n4 2\n10\n10\n10\n10\n", "1 0 1 0/1 0 1 0/|");
    accepts(DONUT, "P1 # c\r\n# d\r\n3 # e\n1\n0 1\n1", "0 1 1/|");
    accepts(SURFACE, "P2\n2 3\n300\n1 2 3\n# c\n004 5 255\n", "1 2/3 4/5 255/|");
    image(DONUT, BYTES("P4\n9 2\n\xA1\xFF\x0A\x7F"), "1 0 1 0 0 0 0 1 1/0 0 0 0 1 0 1 0 0/|", NULL);
    image(SURFACE, BYTES("P5 3 1 255\n\n #"), "10 32 35/|", NULL);
    image(SURFACE, BYTES("P5 1 2 999\n\0\7\0\xFF\nP4 1 1\n\x80"), "7/255/|1/|", NULL);
}

static void a_title_is_not_an_image(void **state) {
    (void)state;
    accepts(SURFACE, "P1 P2 P3\n5 6 7\n5 6 7\n", "5 6 7/5 6 7/|");
    accepts(SURFACE, "P2 heights\n1 1\n7\n", "7/|");
    accepts(STONES, "P1\n1 2 3\n", "1 2 3|");
}

static void a_mask_has_one_value_beside_0(void **state) {
    (void)state;
    image(DONUT, BYTES("P5 3 1 255\n\0\xFF\0P5 2 1 255\n\1\0"), "0 1 0/|1 0/|", NULL);
    array(DONUT, npy("'<f2'", "False", "1, 2", BYTES("\xF8\x5B\0\0")), "1 0/|", NULL);
    refuses(DONUT, "P2 3 1 255 0 1 255", "found 255 in row 1, column 3",
            "0 and 1, or of 0 and 255");
    refuses(DONUT, "P2 1 2 255 255 128", "found 128 in row 2, column 1", "pgmtopbm");
}

static void bad_images_are_named(void **state) {
    (void)state;
    refuses(DONUT, "P6\n1 1\n255\nabc", "colour", "ppmtopgm");
    refuses(DONUT, "P3\n1 1\n255\n0 0 0\n", "colour", "ppmtopgm");
    refuses(DONUT, "P7\nWIDTH 1\n", "P7", "pamtopnm");
    refuses(DONUT, "P5\n3", "cut off in its header", "");
    refuses(SURFACE, "P5 2 2 255\nabc", "cut off after 1 whole row", "2 rows of 2 columns");
    refuses(DONUT, "P1 16777216 16777216 0", "cut off after 0 whole rows", "claims too much");
    refuses(DONUT, "P4 16777217 1\n", "claims 1 rows of 16777217", "16777216");
    refuses(DONUT, "P1 0 1\n", "claims 1 rows of 0", "");
    refuses(DONUT, "P1 99999999999 1\n", "1:4: found '99999999999'", "");
    refuses(DONUT, "P1 2 1 0 2", "1:10: found '2'", "0 or 1");
    refuses(SURFACE, "P2 1 1 0 0", "maxval of 0", "");
    refuses(SURFACE, "P2 1 1 9 10", "found 10", "at most 9");
    refuses(SURFACE, "P2 1 1 999 256", "found 256", "pamdepth 255");
    refuses(SURFACE, "P2 1 1 9 1.5", "1:10: found '1.5'", "");
    refuses(SURFACE, "P2 1 1 9 1 2", "more data after", "");
    refuses(SURFACE, "P5\r\n2 1\r\n255\r\na ", "more data after", "");
}

static void every_type_of_number_is_read(void **state) {
    (void)state;
    const char *expected = "1 0 100/|", *shape = "1, 3";
    array(DONUT, npy("'|b1'", "False", shape, BYTES("\1\0\xFF")), "1 0 1/|", NULL);
    array(SURFACE, npy("'|i1'", "False", "1L, 3L", BYTES("\1\0d")), expected, NULL);
    array(SURFACE, npy("\"<u2\"", "False", shape, BYTES("\1\0\0\0d\0")), expected, NULL);
    array(SURFACE, npy("'>i4'", "False", shape, BYTES("\0\0\0\1\0\0\0\0\0\0\0d")), expected, NULL);
    array(SURFACE, npy("'>f2'", "False", shape, BYTES("\x3C\0\x80\0\x56\x40")), expected, NULL);
    array(SURFACE, npy("'<f4'", "False", "1, 1", BYTES("\0\0\xC8\x42")), "100/|", NULL);
    array(SURFACE, npy("'>f8'", "False", "1, 1", BYTES("\x40\x59\0\0\0\0\0\0")), "100/|", NULL);
    array(SURFACE, npy("'<u8'", "False", "1, 1", BYTES("d\0\0\0\0\0\0\0")), "100/|", NULL);
    array(STONES, npy("'>u4'", "False", shape, BYTES("\x3B\x9A\xCA\0\0\0\0\0\0\0\1\0")),
          "1000000000 0 256|", NULL);
}

static void columns_become_rows_only_where_that_is_allowed(void **state) {
    (void)state;
    struct npy file = npy("'|u1'", "True", "2, 3", BYTES("\1\4\2\5\3\6"));
    array(SURFACE, file, "1 2 3/4 5 6/|", NULL);
    array(STONES, file, "1 2 3|4 5 6|", NULL);
    struct text_format format = {.max_value = SURFACE, .may_transpose = true, .memory_limit = 5};
    check_reading(format, file.bytes, file.size, "1 4/2 5/3 6/|", NULL);

    format.may_transpose = false;
    struct arriving_text text = {file.bytes, file.size, SIZE_MAX};
    struct text_reader *reader = text_open((struct text_input){read_arriving, &text}, format);
    assert_false(text_next_grid(reader));
    assert_int_equal(text_report(reader)->error, TEXT_OVER_LIMIT);
    text_close(reader);
}

static void bad_arrays_are_named(void **state) {
    (void)state;
    array(SURFACE, npy("'|u1'", "False", "1, 1, 1", BYTES("a")), "3 dimensions", "a[0]");
    array(SURFACE, npy("'|u1'", "False", "1,", BYTES("a")), "1 dimension,", "reshape");
    array(SURFACE, npy("'<c8'", "False", "1, 1", BYTES("")), "array of <c8", "astype");
    array(SURFACE, npy("'<f16'", "False", "1, 1", BYTES("")), "array of <f16", "astype");
    array(SURFACE, npy("[('a', '<i4')]", "False", "1, 1", BYTES("")), "of records", "astype");
    array(SURFACE, npy("'|u1'", "Maybe", "1, 1", BYTES("a")), "damaged", "numpy.save");
    array(SURFACE, npy("'|u1'", "False", "-1, 1", BYTES("a")), "damaged", "numpy.save");
    array(SURFACE, npy("'|u1'", "False", "0, 3", BYTES("")), "claims 0 rows", "");
    array(SURFACE, npy("'|u1'", "False", "1, 4294967297", BYTES("a")), "4294967297", "16777216");
    array(SURFACE, npy("'<f8'", "True", "16777216, 16777216", BYTES("a")), "cut off", "claims");
    array(SURFACE, npy("'|u1'", "False", "1, 1", BYTES("ab")), "more data after", "");
    array(SURFACE, npy("'|i1'", "True", "2, 2", BYTES("\1\xFF\1\1")), "-1 in row 2, column 1",
          "clip");
    array(SURFACE, npy("'<f2'", "False", "1, 1", BYTES("\0\x3E")), "found 1.5 ", "numpy.rint");
    array(STONES, npy("'<f2'", "False", "1, 3", BYTES("\0\x7C\0\0\0\0")), "found inf ", "");
    array(SURFACE, npy("'<u8'", "False", "1, 1", BYTES("\1\0\0\0\1\0\0\0")), "4294967297", "");
    array(STONES, npy("'|u1'", "False", "1, 2", BYTES("ab")), "2 columns", "3 piles");
    image(SURFACE, BYTES("\x93NUMPY\2\0\xFF\xFF\xFF\xFF"), "too long", "numpy.save");
    image(SURFACE, BYTES("\x93NUMPY\4\0\0\0\0\0"), "version 4", "numpy.save");

    struct npy whole = npy("'<u2'", "False", "2, 1", BYTES("a\0b\0"));
    for (size_t size = 6; size < whole.size; size++) {
        image(SURFACE, whole.bytes, size, "cut off", "again");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_has_its_width_first),
        cmocka_unit_test(a_title_is_not_an_image),
        cmocka_unit_test(a_mask_has_one_value_beside_0),
        cmocka_unit_test(bad_images_are_named),
        cmocka_unit_test(every_type_of_number_is_read),
        cmocka_unit_test(columns_become_rows_only_where_that_is_allowed),
        cmocka_unit_test(bad_arrays_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
