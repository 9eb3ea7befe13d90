#include "bench/problems/problem.h"
#include "tests/support/test.h"

#include <math.h>
#include <string.h>

static struct failure failure;

static struct preview preview_of(const char *problem, struct case_view view) {
    struct batch batch;
    struct preview preview;
    assert_true(batch_from_cases(problem_find(problem), &view, 1, &batch, &failure));
    assert_true(preview_batch(&batch, &preview));
    batch_free(&batch);
    return preview;
}

static void regions_keep_their_colour_across_the_edges(void **state) {
    (void)state;
    static const uint8_t cells[] = {0, 1, 1, 0, 1, 0, 1, 1, 0, 1, 1, 1};
    static const uint8_t colours[] = {1, 0, 0, 1, 0, 2, 0, 0, 1, 0, 0, 0};
    struct preview preview = preview_of("donut", (struct case_view){cells, .rows = 3, .cols = 4});
    assert_int_equal(preview.style, PREVIEW_REGIONS);
    assert_int_equal(preview.rows, 3);
    assert_memory_equal(preview.cells, colours, sizeof colours);
}

static void regions_are_followed_outside_the_picture(void **state) {
    (void)state;
    struct preview preview;
    struct recipe maze = {"maze", .n = 300, .density = NAN};
    assert_true(preview_recipe(problem_find("donut"), &maze, &preview, &failure));
    assert_contains(preview.caption, "top left 64");
    assert_non_null(memchr(preview.cells, 1, sizeof preview.cells));
    assert_null(memchr(preview.cells, 2, sizeof preview.cells));
}

static void a_cut_grid_does_not_wrap_at_the_cut(void **state) {
    (void)state;
    static uint8_t cells[2000];
    memset(cells, 1, sizeof cells);
    memset(cells + 2, 0, 1500);
    cells[0] = 0;
    struct preview preview =
        preview_of("donut", (struct case_view){cells, .rows = 1, .cols = 2000});
    assert_memory_equal(preview.cells, "\1\0\2\2", 4);
    assert_contains(preview.caption, "may join");
}

static void levels_are_scaled_to_the_largest(void **state) {
    (void)state;
    struct case_view view = {(const uint8_t *)"\0\1\5", 1, 3, .piles = {0, 200000000, 1000000000}};
    struct preview heights = preview_of("surface", view), piles = preview_of("stones", view);
    assert_int_equal(heights.style, PREVIEW_LEVELS);
    assert_memory_equal(heights.cells, "\0\x33\xff", 3);
    assert_memory_equal(piles.cells, "\0\x33\xff", 3);
}

static void a_recipe_looks_like_its_batch_at_any_size(void **state) {
    (void)state;
    for (size_t p = 0; p < problem_count; p++) {
        struct recipe recipe = {"random", 90, problems[p]->has_m ? 50 : 0, 70, .density = NAN};
        struct recipe complete[MAX_RECIPES];
        struct preview direct, held;
        struct batch batch;
        size_t count;
        assert_true(recipe_complete(problems[p], &recipe, complete, &count, &failure));
        assert_true(batch_generate(problems[p], complete, UINT64_MAX, &batch, &failure));
        assert_true(preview_recipe(problems[p], &recipe, &direct, &failure));
        assert_true(preview_batch(&batch, &held));
        assert_string_equal(direct.caption, held.caption);
        assert_memory_equal(direct.cells, held.cells, sizeof held.cells);
        batch_free(&batch);

        recipe = (struct recipe){.n = KR_MAX_SIDE, .batch = 1 << 30, .density = NAN};
        assert_true(preview_recipe(problems[p], &recipe, &direct, &failure));
        assert_int_equal(direct.cols, PREVIEW_SIDE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regions_keep_their_colour_across_the_edges),
        cmocka_unit_test(regions_are_followed_outside_the_picture),
        cmocka_unit_test(a_cut_grid_does_not_wrap_at_the_cut),
        cmocka_unit_test(levels_are_scaled_to_the_largest),
        cmocka_unit_test(a_recipe_looks_like_its_batch_at_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
