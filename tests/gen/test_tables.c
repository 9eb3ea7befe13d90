// Row labels, X,Y,Z lists and empty cells.
#include "tests/gen/example.h"

#define GRID "1 3 4/2 2 3/1 2 4/|"
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static void with_option(enum column_rule columns, uint32_t max_value, const char *text,
                        const char *expected, const char *advice) {
    check_reading((struct text_format){.max_value = max_value, .columns = columns}, text,
                  strlen(text), expected, advice);
}

static void labels_that_the_layout_shows_are_skipped(void **state) {
    (void)state;
    static const char *const tables[] = {
        ",a,b,c\n0,1,3,4\n1,2,2,3\n2,1,2,4\n",
        ",0,1,2\r\n7,1,3,4\r\n300,2,2,3\r\n9,1,2,4\r\n",
        "\ta\tb b\tc\nrow one\t1\t3\t4\nrow two\t2\t2\t3\n2024-01-03\t1\t2\t4\n",
        "\t0\t1\t2\n0\t1\t3\t4\n1\t2\t2\t3\n2\t1\t2\t4\n",
        "# made\n\nSurvey 2024\n,2020,2021,2022\n\"a, b\",1,3,4\nÜ,2,2,3\n5,1,2,4\n",
        ",,a,b,c\nx,0,1,3,4\nx,1,2,2,3\ny,0,1,2,4\n",
        "   0  1  2\n0  1  3  4\n1  2  2  3\n2  1  2  4\n",
        "    0  1  2\nid         \n0   1  3  4\n1   2  2  3\n2   1  2  4",
        "\"V1\" \"V2\" \"V3\"\n\"4\" 1 3 4\n\"x y\" 2 2 3\n\"3\" 1 2 4\n",
        "\"\";\"V1\";\"V2\";\"V3\"\n\"1\";1,0;3;4\n\"2\";2;2;3\n\"3\";1;2;4\n",
        ",Unnamed: 0,a,b,c\n0,0,1,3,4\n1,1,2,2,3\n2,2,1,2,4\n",
        "\"\",\"1\",\"2\",\"3\"\n\"1\",1,3,4\n\"2\",2,2,3\n\"3\",1,2,4\n",
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        accepts(SURFACE, tables[i], GRID);
        with_option(COLUMNS_LABELLED, SURFACE, tables[i], GRID, NULL);
        accepts(STONES, tables[i], "1 3 4|2 2 3|1 2 4|");
    }
    accepts(SURFACE, ",0,1\n0,5,6\n", "5 6/|");
    accepts(SURFACE, "\"V1\"\n\"1\" 2\n\"2\" 6\n", "2/6/|");
    accepts(DONUT, ",a,b\n0,0,1\n1,1,1\n2,0,0\n", "0 1/1 1/0 0/|");
}

static void a_doubtful_first_column_needs_an_option(void **state) {
    (void)state;
    static const char *const tables[] = {
        "id,a,b,c\n0,1,3,4\n1,2,2,3\n2,1,2,4\n",
        "   a  b  c\n5  1  3  4\n5  2  2  3\n9  1  2  4\n",
        "col  a  b  c\nrow         \n10   1  3  4\n20   2  2  3\n30   1  2  4",
        "V1 V2 V3\n\n1 1 3 4\n  \n2 2 2 3\n3 1 2 4\n",
        "a,b,c\n9,1,3,4\n9,2,2,3\n4,1,2,4\n",
        "a b c\nx 1 3 4\ny 2 2 3\nz 1 2 4\n",
        "id,a,b,c\n0,1,3,4\n2,2,2,3\n3,1,2,4\n",
        "id,a,b,c\n7,1,3,4\n7,2,2,3\n3,1,2,4\n",
        "plot,north,mid,south\n7,1,3,4\n2,2,2,3\n5,1,2,4\n",
        "index,north,mid,south\n7,1,3,4\n7,2,2,3\n5,1,2,4\n",
        "     north  mid  south\n0 0  1  3  4\n1 1  2  2  3\n2 0  1  2  4\n",
        "# id a b c\n4 1 3 4\n2 2 2 3\n5 1 2 4\n",
        "n a b c\n1 1 3 4\n2 2 2 3\n3 1 2 4\n",
        "a b c\n5 1 3 4\n9 2 2 3\n7 1 2 4\n",
        "Three heights each\n0 1 3 4\n1 2 2 3\n2 1 2 4\n",
        "   a a  b  c\n5    1  3  4\n9    2  2  3\n7    1  2  4\n",
        "\"1\" 1 3 4\n\"2\" 2 2 3\n\"3\" 1 2 4\n",
        "id,0,1,2\n0,1,3,4\n1,2,2,3\n2,1,2,4\n",
        "name,a,b,c\nx,1,3,4\ny,2,2,3\nz,1,2,4\n",
        "x,1,3,4\ny,2,2,3\nz,1,2,4\n",
        " a b c\n0 1 3 4\n1 2 2 3\n0 1 2 4\n",
        "north,mid,south\n7,1,1,3,4\n7,5,2,2,3\n9,2,1,2,4\n",
        "0,1,2\n0,0,1,3,4\n0,1,2,2,3\n1,0,1,2,4\n",
        "#,a,b,c\n1,1,3,4\n2,2,2,3\n3,1,2,4\n",
        "# id,a,b,c\n0,1,3,4\n1,2,2,3\n2,1,2,4\n",
        "     a  b  c\n0 0  1  3  4\n1 1  2  2  3\n2 0  1  2  4\n",
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        refuses(SURFACE, tables[i], "may hold row labels", "give --row-labels");
        with_option(COLUMNS_LABELLED, SURFACE, tables[i], GRID, NULL);
    }
    refuses(SURFACE, tables[0], "2:1: found", "--no-row-labels");
    with_option(COLUMNS_PLAIN, SURFACE, tables[0], "0 1 3 4/1 2 2 3/2 1 2 4/|", NULL);
    with_option(COLUMNS_LABELLED, SURFACE, ",5,7\n1,2,3\n", "2 3/|", NULL);
    with_option(COLUMNS_LABELLED, SURFACE, "9 1 2 3 4\n8 5 6 7 8\n", "1 2 3 4/5 6 7 8/|", NULL);
    refuses(STONES, "id,A,B,C\n0,1,2,3\n", "2:1: found a first column", "--row-labels");
    with_option(COLUMNS_LABELLED, STONES, "id,A,B,C\n0,1,2,3\n", "1 2 3|", NULL);

    refuses(STONES, "\"a\" \"b\"\n\"1\" 1 2\n\"2\" 2 2\n", "2:", "three piles");
    accepts(SURFACE, "# a,b,c\n1,3,4\n2,2,3\n1,2,4\n", GRID);

    const char *headed = "1 2\nx 5 6\n2 1\n0,7\n1,8\n";
    check_reading((struct text_format){.max_value = SURFACE,
                                       .header = HEADER_PRESENT,
                                       .columns = COLUMNS_LABELLED},
                  headed, strlen(headed), "5 6/|7/8/|", NULL);
}

static void two_levels_of_labels_show_under_any_words(void **state) {
    (void)state;
    const char *table = "north south\n0 0 5 6\n0 1 7 8\n1 0 9 9\n1 1 3 4\n";
    refuses(SURFACE, table, "2:1: found a first column", "--row-labels");
    with_option(COLUMNS_LABELLED, SURFACE, table, "5 6/7 8/9 9/3 4/|", NULL);
}

static void default_names_are_not_taken_for_piles(void **state) {
    (void)state;
    static const char *const tables[] = {"0,1,2\n5,6,7\n", "0\t1\t2\r\n5\t6\t7", " 0 1 2\n 5 6 7"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        refuses(STONES, tables[i], "may be column labels", "--no-header");
        check_reading((struct text_format){.max_value = STONES, .header = HEADER_ABSENT}, tables[i],
                      strlen(tables[i]), "0 1 2|5 6 7|", NULL);
    }
    accepts(STONES, ",0,1,2\n0,5,6,7\n", "5 6 7|");
    accepts(STONES, "0,1,2\n0,5,6,7\n", "5 6 7|");
    accepts(STONES, "0 1 2\n5 6 7\n", "0 1 2|5 6 7|");
    accepts(STONES, "0,1,2\n", "0 1 2|");
}

static void a_title_is_no_sign_of_labels(void **state) {
    (void)state;
    accepts(SURFACE, "Height map\n1,2,3\n4,5,6\n", "1 2 3/4 5 6/|");
    accepts(SURFACE, "Heights of the north field\n1 2 3\n4 5 6\n", "1 2 3/4 5 6/|");
    accepts(SURFACE, "a,b,c\n1,2,3\n4,5,6\n", "1 2 3/4 5 6/|");
    accepts(SURFACE, "Field survey\nExported 2024-05-06\n1 3 4\n2 2 3\n1 2 4\n", GRID);
    accepts(SURFACE, "test grid\n1 3 4\n2 2 3\n1 2 4\n", GRID);
    accepts(SURFACE, "a,b,c\n1,3,4\n2,2,3\n1,2,4\n", GRID);
    accepts(SURFACE, "\tHeights\n1\t3\t4\n2\t2\t3\n1\t2\t4\n", GRID);
    accepts(SURFACE, "Heights\n0 5 5\n1 7 7\n2 9 9\n", "0 5 5/1 7 7/2 9 9/|");
    accepts(SURFACE, "Grid size\nn 2 1\n2 1\n0\n1\n", "0/1/|");
    accepts(SURFACE, "Heights\n2 2\n0 5\n1 6\n", "0 5/1 6/|");
    accepts(STONES, "A,B,C\n0,5,6\n1,7,8\n2,9,9\n", "0 5 6|1 7 8|2 9 9|");
}

static void capitals_and_spacing_decide_nothing(void **state) {
    (void)state;
    static const char *const titles[] = {"height map", "Height map", "Height Map", "HEIGHT   MAP"};
    for (size_t i = 0; i < COUNT_OF(titles); i++) {
        char text[64];
        snprintf(text, sizeof text, "%s\n1 5 5\n2 5 5\n3 5 5\n", titles[i]);
        refuses(SURFACE, text, "2:1: found a first column", "--no-row-labels");
        with_option(COLUMNS_PLAIN, SURFACE, text, "1 5 5/2 5 5/3 5 5/|", NULL);
        snprintf(text, sizeof text, "%s\n1 3 4\n2 2 3\n1 2 4\n", titles[i]);
        accepts(SURFACE, text, GRID);
    }
}

static void a_raster_of_a_map_is_named(void **state) {
    (void)state;
    for (enum column_rule rule = COLUMNS_DETECT; rule <= COLUMNS_XYZ; rule++) {
        with_option(rule, SURFACE,
                    "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 2\n2 1\n",
                    "an ESRI ASCII grid", "grep -v");
    }
    refuses(SURFACE, "north: 2\nsouth: 0\neast: 2\nwest: 0\nrows: 2\ncols: 2\n1 2\n2 1\n",
            "a GRASS ASCII grid", "--no-header");
}

static void a_damaged_table_loses_no_row(void **state) {
    (void)state;
    refuses(SURFACE, ",a,b\nx,NA,2\ny,1,2\n", "2:3: found 'NA'", "");
    refuses(SURFACE, ",a,b\nx,NA,NA\ny,1,2\n", "2:3: found 'NA'", "");
    refuses(SURFACE, ",a,b\nx,,\ny,1,2\n", "2:4: found the end of the line",
            "after the row's label");
    refuses(SURFACE, "a b c\nx NA NA NA\ny 1 2 3\n", "2:1: found", "--row-labels");
    with_option(COLUMNS_LABELLED, SURFACE, "a b c\nx NA NA NA\ny 1 2 3\n", "2:3: found 'NA'", "");
    refuses(SURFACE, "north,mid,south\nNaN,1,2\n3,4,5\n", "2:1: found 'NaN'", "");
    refuses(SURFACE, "\ta\tb\tc\n0\t1\t2\t\n1\t3\t4\t\n", "2:7: found a row of 2", "expected 3");
    refuses(SURFACE, "x 1 2\ny 3 4 5\nz 6 7 8\n", "2:1: found", "--row-labels");
}

static void a_list_of_points_needs_an_option(void **state) {
    (void)state;
    static const char *const lists[] = {
        "X,Y,Z\n0,0,1\n1,0,3\n2,0,4\n0,1,2\n1,1,2\n2,1,3\n",
        "1 1 1\n1 2 3\n1 3 4\n2 1 2\n2 2 2\n2 3 3\n",
        "level_0,level_1,0\n0,0,1\n0,1,3\n0,2,4\n1,0,2\n1,1,2\n1,2,3\n",
        "500 70 1\n510 70 3\n520 70 4\n500 60 2\n510 60 2\n520 60 3",
        ",x,y,z\n0,0,0,1\n1,1,0,3\n2,2,0,4\n3,0,1,2\n4,1,1,2\n5,2,1,3\n",
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        refuses(SURFACE, lists[i], "X,Y,Z list", "give --xyz");
        with_option(COLUMNS_XYZ, SURFACE, lists[i], "1 3 4/2 2 3/|", NULL);
    }
    refuses(SURFACE, "0 0 5\n1 0 3\n2 0 3\n0 1 2\n2 1 2\n0 2 1\n1 2 1\n", "X,Y,Z list", "--xyz");
    const char *scattered = "x y z\n4 2 1\n0 7 3\n";
    refuses(SURFACE, scattered, "2:1: found what may be", "--no-row-labels");
    with_option(COLUMNS_PLAIN, SURFACE, scattered, "4 2 1/0 7 3/|", NULL);
    with_option(COLUMNS_XYZ, SURFACE, scattered, "3:1: found the point 0, 7", "sort");
    with_option(COLUMNS_XYZ, SURFACE, "0 0 1\n0 0 2\n", "2:1: found the point 0, 0", "once");
    with_option(COLUMNS_XYZ, SURFACE, "0 0 1\n1 0 2\n1 1 3\n", "3:1: ", "expected 0, 1");
    with_option(COLUMNS_XYZ, SURFACE, "0 0 1\n1 0 2\n0 1 3\n", "after 1 of a row's 2", "");
    with_option(COLUMNS_XYZ, DONUT, "0 0 1\n1 0 2\n", "2:5: found '2'", "0 or 1");
    accepts(SURFACE, "4 3\n0 0 5\n0 1 6\n1 0 7\n1 1 8\n", "0 0 5/0 1 6/1 0 7/1 1 8/|");
}

static void an_empty_cell_between_tabs_is_refused(void **state) {
    (void)state;
    refuses(SURFACE, "\t3\t4\t5\n2\t\t3\t5\n1\t2\t\t5\n", "1:1: found an empty cell", "");
    refuses(SURFACE, "1\t\t2\t3\n4\t\t5\t6\n", "1:3: found an empty cell", "");
    refuses(SURFACE, "1\t2\t3\t\n\t4\t5\t6\n", "2:1: found an empty cell", "");
    refuses(SURFACE, "2 2\n1\t2\n3\t \t4\n", "3:3: found an empty cell", "");
    refuses(STONES, "1\t2\t3\n4\t5\t\t6\n", "1 2 3|2:5: found an empty cell", "");
    accepts(SURFACE, "\t1\t3\t4\t\t\n\t2\t2\t3\n\t1\t2\t4\n", GRID);
    accepts(SURFACE, "[[1,\t\t3\t\t,4],\n\t\t[2,2,3],[1,2,4]]", GRID);
}

static void heights_need_separators(void **state) {
    (void)state;
    static const char *const grids[] = {"0412\n3150\n", "3150\n2263\n",    "12\n03\n",
                                        "123\n456\n",   "2 3\n123\n456\n", "2 4\n0412\n3150\n"};
    for (size_t i = 0; i < COUNT_OF(grids); i++) {
        refuses(SURFACE, grids[i], ":1: found '", "heights need separators");
    }
}

static void names_may_be_longer_than_the_buffer(void **state) {
    (void)state;
    enum { COLS = 30000 };
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    assert_non_null(out);
    for (int col = 0; col < COLS; col++) {
        fprintf(out, "\"V%d\" ", col);
    }
    fputs("\n\"9\"", out);
    for (int col = 0; col < COLS; col++) {
        fputs(" 1", out);
    }
    assert_int_equal(fclose(out), 0);
    char *got = transcribe_every_way((struct arriving_text){text, size, 4099},
                                     (struct text_format){.max_value = DONUT});
    assert_non_null(got);
    assert_int_equal(strspn(got, "1 /|"), 2 * COLS + 1);
    free(got);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_that_the_layout_shows_are_skipped),
        cmocka_unit_test(a_doubtful_first_column_needs_an_option),
        cmocka_unit_test(two_levels_of_labels_show_under_any_words),
        cmocka_unit_test(default_names_are_not_taken_for_piles),
        cmocka_unit_test(a_title_is_no_sign_of_labels),
        cmocka_unit_test(capitals_and_spacing_decide_nothing),
        cmocka_unit_test(a_raster_of_a_map_is_named),
        cmocka_unit_test(a_damaged_table_loses_no_row),
        cmocka_unit_test(a_list_of_points_needs_an_option),
        cmocka_unit_test(an_empty_cell_between_tabs_is_refused),
        cmocka_unit_test(heights_need_separators),
        cmocka_unit_test(names_may_be_longer_than_the_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
