// The writer, the fast path and the general reader against each other and against printf.
#include "gen/generator.h"
#include "gen/text/internal.h"
#include "gen/text/writer.h"
#include "tests/gen/transcript.h"
#include "tests/support/test.h"

// Returns the text of a random grid, and what the reader should make of it. Free both.
static char *random_text(uint32_t max_value, size_t rows, size_t cols, char **expected) {
    uint8_t *cells = malloc(rows * cols);
    char *text = malloc(TEXT_LINE_BYTES + rows * cols * TEXT_CELL_BYTES);
    size_t size;
    FILE *out = open_memstream(expected, &size);
    if (cells == NULL || text == NULL || out == NULL) {
        abort();
    }
    struct gen_case grid = {.seed = cols, .rows = rows, .cols = cols};
    gen_fill(&gen_surface_shapes.items[0], &grid, &(struct gen_band){cells, 0, rows, cols});
    for (size_t i = 0; i < rows * cols; i++) {
        // Every length of number is common.
        cells[i] = (uint8_t)((cells[i] * 37 + i) % 256 >> cells[i] % 3 * 3 & max_value);
        fprintf(out, "%d%c", cells[i], (i + 1) % cols == 0 ? '/' : ' ');
    }
    fputc('|', out);
    fclose(out);
    char *end = text_write_line(text, (const uint32_t[]){(uint32_t)rows, (uint32_t)cols}, 2);
    *text_write_rows(end, cells, rows, cols) = '\0';
    free(cells);
    return text;
}

static char *read_every_way(const char *text, uint32_t max_value, size_t chunk) {
    char *got = transcribe_every_way((struct arriving_text){text, strlen(text), chunk},
                                     (struct text_format){.max_value = max_value});
    assert_non_null(got);
    return got;
}

static void check_round_trip(uint32_t max_value, size_t rows, size_t cols, size_t chunk) {
    char *expected, *text = random_text(max_value, rows, cols, &expected);
    for (char *space = text; (space = strchr(space, ' ')) != NULL; space++) {
        *space = " ,;\t"[cols % 4];
    }
    char *got = read_every_way(text, max_value, chunk);
    assert_string_equal(got, expected);
    free(got);
    free(text);
    free(expected);
}

static void what_is_written_is_read_back(void **state) {
    (void)state;
    for (size_t cols = 1; cols <= 130; cols++) {
        check_round_trip(DONUT, 4, cols, 1 + cols * 7 % 97);
        check_round_trip(SURFACE, 4, cols, 1 + cols * 7 % 97);
    }
}

static void grids_cross_buffers_and_bands(void **state) {
    (void)state;
    check_round_trip(DONUT, 300, 1000, 4099);
    check_round_trip(SURFACE, 300, 1000, 4099);
    check_round_trip(DONUT, 2, 70001, 65521);
    check_round_trip(SURFACE, 40000, 2, 1);
}

static void both_paths_see_any_changed_byte_alike(void **state) {
    (void)state;
    static const uint32_t max_values[] = {DONUT, SURFACE};
    for (size_t i = 0; i < 2; i++) {
        char *expected, *text = random_text(max_values[i], 2, 50, &expected);
        for (char *at = text; *at != '\0'; at++) {
            const char original = *at;
            for (const char *other = "01269 \n,./:!\xa0"; *other != '\0'; other++) {
                *at = *other;
                free(read_every_way(text, max_values[i], 41));
            }
            *at = original;
        }
        free(text);
        free(expected);
    }
}

static void the_fast_path_takes_all_but_the_last_cell(void **state) {
    (void)state;
    static struct source source;
    static const uint32_t max_values[] = {DONUT, SURFACE};
    for (size_t i = 0; i < 2; i++) {
        char *expected, *text = random_text(max_values[i], 2, 200, &expected);
        const char *rows = strchr(text, '\n') + 1;
        struct arriving_text input = {rows, strlen(rows), SIZE_MAX};
        uint8_t cells[400];
        assert_true(source_start(&source, (struct text_input){read_arriving, &input}));
        assert_int_equal(fast_cells(&source, ' ', max_values[i], cells, sizeof cells), 199);
        free(source.buffer);
        free(text);
        free(expected);
    }
}

static void short_lines_are_alike_on_both_paths(void **state) {
    (void)state;
    static const uint32_t max_values[] = {STONES, SURFACE};
    // The comments leave room for the fast path, which keeps away from the end of the buffer.
    char texts[2][160] = {"1 2 3\n1000000000 999999999 12345678\r\n0,1234567,10\n7;8;90\n# "
                          "...............................\n",
                          "1 2\n3 4\n2 3\n1 20 255 \r\n0 7 100\n1,2\n5,6\n2 1\n7\n8\n# "
                          "...............................\n"};
    const char *expected[] = {"1 2 3|1000000000 999999999 12345678|0 1234567 10|7 8 90|",
                              "3 4/|1 20 255/0 7 100/|5 6/|7/8/|"};
    for (size_t i = 0; i < 2; i++) {
        char *got = read_every_way(texts[i], max_values[i], 41);
        assert_string_equal(got, expected[i]);
        free(got);
        for (char *at = texts[i]; *at != '#'; at++) {
            const char original = *at;
            for (const char *other = "0129 \t\r\n,;./:-\xb0\xff"; *other != '\0'; other++) {
                *at = *other;
                free(read_every_way(texts[i], max_values[i], 41));
            }
            *at = original;
        }
    }
}

static void the_fast_path_takes_a_clean_triple(void **state) {
    (void)state;
    static const char text[] = "\r\n1000000000,0,12345678\n# ..............\n";
    struct arriving_text input = {text, strlen(text), SIZE_MAX};
    static struct source source;
    uint32_t piles[3];
    assert_true(source_start(&source, (struct text_input){read_arriving, &input}));
    assert_true(fast_line(&source, STONES, piles, 3));
    assert_memory_equal(piles, ((uint32_t[]){1000000000, 0, 12345678}), sizeof piles);
    free(source.buffer);
}

static void the_writer_spells_every_value(void **state) {
    (void)state;
    for (int value = 0; value <= UINT8_MAX; value++) {
        char text[TEXT_LINE_BYTES], expected[TEXT_LINE_BYTES];
        *text_write_rows(text, (const uint8_t[]){(uint8_t)value, 1, 0, (uint8_t)value}, 2, 2) =
            '\0';
        snprintf(expected, sizeof expected, "%d 1\n0 %d\n", value, value);
        assert_string_equal(text, expected);
    }
    char line[TEXT_LINE_BYTES + 1];
    *text_write_line(line, (const uint32_t[]){0, 10, UINT32_MAX}, 3) = '\0';
    assert_string_equal(line, "0 10 4294967295\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_written_is_read_back),
        cmocka_unit_test(grids_cross_buffers_and_bands),
        cmocka_unit_test(both_paths_see_any_changed_byte_alike),
        cmocka_unit_test(the_fast_path_takes_all_but_the_last_cell),
        cmocka_unit_test(short_lines_are_alike_on_both_paths),
        cmocka_unit_test(the_fast_path_takes_a_clean_triple),
        cmocka_unit_test(the_writer_spells_every_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
