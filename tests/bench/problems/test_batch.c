// Recipes, and batches: their bytes, their layout and their digests.
#include "bench/base/memory.h"
#include "bench/os/files.h"
#include "bench/problems/grid/grid.h"
#include "tests/support/scratch.h"

#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static struct failure failure;

static struct recipe completed(const char *problem, struct recipe wanted) {
    struct recipe complete[MAX_RECIPES];
    size_t count;
    assert_true(recipe_complete(problem_find(problem), &wanted, complete, &count, &failure));
    return complete[0];
}

static struct batch generated(const char *problem, struct recipe wanted) {
    struct recipe recipe = completed(problem, wanted);
    struct batch batch;
    assert_true(batch_generate(problem_find(problem), &recipe, UINT64_MAX, &batch, &failure));
    return batch;
}

static uint64_t digest_and_free(struct batch batch) {
    uint64_t digest = batch_digest(&batch);
    batch_free(&batch);
    return digest;
}

static void assert_failed(enum outcome outcome, const char *part) {
    assert_int_equal(failure.outcome, outcome);
    assert_contains(failure.message, part);
    failure = (struct failure){0};
}

// Stored reports and baselines are matched on these.
static void generated_bytes_never_change(void **state) {
    (void)state;
    static const char pinned[] = "donut random 15182d5348d2a89c\n"
                                 "donut blobs 013c0661375cd6aa\n"
                                 "donut empty f5aa6d68da67dc2c\n"
                                 "donut full a347d909fb1cab23\n"
                                 "donut checkerboard 33fab588bba1c50d\n"
                                 "donut stripes 0f8e086ac89a8339\n"
                                 "donut spiral b208bfacbb8d666a\n"
                                 "donut maze 6582f765a1c5d514\n"
                                 "donut seam 7d485ba33987462c\n"
                                 "donut diagonals 238706e105d347df\n"
                                 "donut bricks fc476aaa26b1354b\n"
                                 "donut rings 0418c11df5d06a6b\n"
                                 "surface random bd424f91214efb5d\n"
                                 "surface terrain c6a4d57dc439c87c\n"
                                 "surface flat 6b587cb11643571d\n"
                                 "surface spikes 2bec9decd5e7fec1\n"
                                 "surface sparse d58b2431b7e4ca98\n"
                                 "stones random e015b2a0bf83893b\n"
                                 "stones uniform b822f03ccbb875f7\n"
                                 "stones solvable f9c80645eb6e1634\n";
    struct buffer digests = {0};
    for (size_t p = 0; p < problem_count; p++) {
        const struct problem *problem = problems[p];
        for (size_t s = 0; s < problem->shapes->count; s++) {
            struct recipe recipe = {
                problem->shapes->items[s].name, .n = problem->has_m ? 70 : KR_MAX_PILE,
                .m = problem->has_m ? 101 : 0,  .batch = problem->has_m ? 3 : 1000,
                .seed = 999999999999999,        .density = problem->has_density ? 0.593 : NAN};
            buffer_printf(&digests, "%s %s %016" PRIx64 "\n", problem->name, recipe.shape,
                          digest_and_free(generated(problem->name, recipe)));
        }
    }
    assert_string_equal(buffer_text(&digests), pinned);
    buffer_free(&digests);
}

static void cases_depend_on_neither_threads_nor_batch(void **state) {
    (void)state;
    for (size_t p = 0; p < problem_count; p++) {
        const char *name = problems[p]->name;
        struct recipe recipe = {.n = 600, .batch = 2, .seed = 5, .density = NAN};
        omp_set_num_threads(1);
        uint64_t digest = digest_and_free(generated(name, recipe));
        omp_set_num_threads(3);
        recipe.batch = problems[p]->has_m ? 4 : 5000;
        struct batch longer = generated(name, recipe), part;
        assert_true(batch_select(&longer, (const size_t[]){0, 1}, 2, &part, &failure));
        assert_int_equal(digest_and_free(part), digest);
        assert_true(batch_select(&longer, (const size_t[]){1, 0}, 2, &part, &failure));
        assert_int_not_equal(digest_and_free(part), digest);
        batch_free(&longer);
        recipe = (struct recipe){.n = 600, .batch = 2, .seed = 6, .density = NAN};
        assert_int_not_equal(digest_and_free(generated(name, recipe)), digest);
    }
}

static void digests_are_of_the_documented_bytes(void **state) {
    (void)state;
    struct batch batch;
    const struct case_view view = {(const uint8_t *)"\5\6", 1, 2, .piles = {1, 2, 259}};
    assert_true(batch_from_cases(problem_find("surface"), &view, 1, &batch, &failure));
    assert_int_equal(digest_and_free(batch),
                     XXH3_64bits("\1\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0\5\6", 18));
    assert_true(batch_from_cases(problem_find("stones"), &view, 1, &batch, &failure));
    assert_int_equal(digest_and_free(batch), XXH3_64bits("\1\0\0\0\2\0\0\0\3\1\0\0", 12));
    assert_int_equal(answers_digest(&(uint64_t){259}, 1), XXH3_64bits("\3\1\0\0\0\0\0\0", 8));
}

static void equal_cases_count_once(void **state) {
    (void)state;
    struct recipe recipe = {"full", .n = 16, .batch = 1024, .density = NAN};
    struct batch equal = generated("donut", recipe), mixed;
    assert_int_equal(batch_distinct_items(&equal, 32768), 256);
    recipe.shape = "random";
    struct batch varied = generated("donut", recipe);
    assert_int_equal(batch_distinct_items(&varied, UINT64_MAX), 1024 * 256);
    assert_int_equal(batch_distinct_items(&varied, 32768), 32768);
    assert_true(batch_select(&varied, (const size_t[]){0, 1, 0, 2, 1}, 5, &mixed, &failure));
    assert_int_equal(batch_distinct_items(&mixed, 32768), 3 * 256);
    batch_free(&equal);
    batch_free(&varied);
    batch_free(&mixed);
}

static void defaults_follow_the_size(void **state) {
    (void)state;
    static const uint64_t batches[][2] = {{0, 2}, {1, 65536}, {16, 8192}, {4096, 2}, {4097, 1}};
    for (size_t i = 0; i < COUNT_OF(batches); i++) {
        struct recipe recipe =
            completed("donut", (struct recipe){.n = batches[i][0], .density = NAN});
        assert_int_equal(recipe.m, batches[i][0] != 0 ? batches[i][0] : 1000);
        assert_int_equal(recipe.batch, batches[i][1]);
        assert_true(recipe.density == 0.5);
    }
    assert_true(isnan(completed("donut", (struct recipe){"maze", .density = 0.3}).density));

    const struct problem *stones = problem_find("stones");
    struct recipe both[MAX_RECIPES];
    size_t count;
    assert_true(recipe_complete(stones, &(struct recipe){.density = NAN}, both, &count, &failure));
    assert_int_equal(count, 2);
    assert_int_equal(both[0].batch, 64);
    assert_int_equal(both[1].batch, 1 << 20);
    for (size_t i = 0; i < stones->variants->count; i++) {
        const kr_variant *variant = &stones->variants->variants[i];
        assert_true(recipe_admits(&both[0], variant));
        assert_int_equal(recipe_admits(&both[1], variant), strncmp(variant->name, "bfs", 3) != 0);
    }
}

static void bad_recipes_name_their_option(void **state) {
    (void)state;
    static const struct {
        const char *problem, *message;
        struct recipe recipe;
    } bad[] = {
        {"donut", "did you mean 'maze'", {"mase", .density = NAN}},
        {"donut", "--n 16777217", {.n = KR_MAX_SIDE + 1}},
        {"donut", "--m 16777217", {.m = KR_MAX_SIDE + 1}},
        {"donut", "--batch", {.batch = MAX_BATCH_CASES + 1}},
        {"donut", "--density 2", {.density = 2}},
        {"surface", "--density does not apply", {.density = 0.5}},
        {"stones", "--m does not apply", {.m = 3, .density = NAN}},
        {"stones", "1,000,000,000", {.n = KR_MAX_PILE + 1, .density = NAN}},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        struct recipe complete[MAX_RECIPES];
        size_t count;
        assert_false(recipe_complete(problem_find(bad[i].problem), &bad[i].recipe, complete, &count,
                                     &failure));
        assert_failed(OUTCOME_BAD_INPUT, bad[i].message);
    }
}

static void memory_is_refused_before_it_is_taken(void **state) {
    (void)state;
    struct recipe vast = completed("donut", (struct recipe){.n = KR_MAX_SIDE, .batch = 1 << 30});
    struct batch batch;
    assert_false(batch_generate(problems[0], &vast, UINT64_MAX, &batch, &failure));
    assert_failed(OUTCOME_CANNOT, "--memory-limit");
    write_text("in", "1 3\n1 2 3\n");
    assert_false(
        batch_read(problems[1], "in", &(struct read_options){0}, 65, &batch, NULL, &failure));
    assert_failed(OUTCOME_CANNOT, "--memory-limit");
}

static void keep_note(void *notes, const char *message) {
    buffer_puts(notes, message);
}

static void files_give_aligned_cases(void **state) {
    (void)state;
    struct batch wide = generated("donut", (struct recipe){.n = 300, .m = 301, .density = NAN}),
                 read;
    struct buffer text = {0}, notes = {0};
    buffer_puts(&text, "Title\n1 3\n0 0 1\n1 1\n0\n");
    case_write(&wide, 1, &text);
    write_text("in", buffer_text(&text));
    assert_true(batch_read(problems[0], "in", &(struct read_options){.land = 1}, UINT64_MAX, &read,
                           &(struct observer){&notes, .note = keep_note}, &failure));
    assert_string_equal(buffer_text(&notes), "in:1: skipped a title");
    assert_int_equal(read.cases, 3);
    assert_int_equal(read.items, 4 + 300 * 301);
    assert_memory_equal(batch_case(&read, 0).cells, "\1\1\0\1", 4);
    const uint8_t *made = batch_case(&wide, 1).cells, *swapped = batch_case(&read, 2).cells;
    assert_int_equal(((uintptr_t)made | (uintptr_t)swapped) % 64, 0);
    for (size_t i = 0; i < 300 * 301; i++) {
        assert_int_equal(swapped[i], !made[i]);
    }
    batch_free(&wide);
    batch_free(&read);
    buffer_free(&text);
    buffer_free(&notes);
}

static void only_a_sound_layout_is_mapped(void **state) {
    (void)state;
    struct batch batch = generated("donut", (struct recipe){.n = 3, .batch = 2}), mapped;
    assert_int_equal(pwrite(batch.descriptor, "x", 1, 0), -1);
    assert_true(batch_map(batch.problem, dup(batch.descriptor), &mapped, &failure));
    assert_int_equal(digest_and_free(mapped), batch_digest(&batch));
    assert_false(batch_map(problem_find("stones"), dup(batch.descriptor), &mapped, &failure));
    assert_failed(OUTCOME_CANNOT, "not a stones batch");

    // The magic, version, count and directory offset; then a grid's offset, rows and columns.
    static const size_t fields[] = {0, 8, 16, 24, 128, 136, 140};
    uint8_t bytes[160];
    assert_int_equal(batch.size, sizeof bytes);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        int descriptor;
        memcpy(bytes, batch.bytes, sizeof bytes);
        bytes[fields[i]] = 192;
        assert_true(memory_file_from(bytes, sizeof bytes, &descriptor, &failure));
        assert_false(batch_map(batch.problem, descriptor, &mapped, &failure));
        assert_failed(OUTCOME_CANNOT, "layout 1");
    }
    batch_free(&batch);
}

static void miniatures_have_the_share_asked_for(void **state) {
    (void)state;
    static const uint64_t sides[][4] = {{400, 200, 40, 20}, {2, 5000, 1, 100}, {5000, 1, 50, 1}};
    struct batch batch, small;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        batch = generated("surface",
                          (struct recipe){NULL, sides[i][0], sides[i][1], 1, .density = NAN});
        assert_true(batch_miniature(&batch, 0, 0.01, &small, &failure));
        struct case_view corner = batch_case(&small, 0);
        assert_int_equal(corner.rows, sides[i][2]);
        assert_int_equal(corner.cols, sides[i][3]);
        assert_memory_equal(corner.cells + (corner.rows - 1) * corner.cols,
                            batch_case(&batch, 0).cells + (corner.rows - 1) * sides[i][1],
                            corner.cols);
        batch_free(&batch);
        batch_free(&small);
    }
    assert_true(batch_from_cases(problems[2], &(struct case_view){.piles = {0, 3, 5000}}, 1, &batch,
                                 &failure));
    assert_true(batch_miniature(&batch, 0, 0.01, &small, &failure));
    assert_int_equal(case_extent(&small, 0).stones, 0 + 1 + 50);
    batch_free(&batch);
    batch_free(&small);
}

static ino_t file_of(const struct batch *batch) {
    struct stat file;
    assert_int_equal(fstat(batch->descriptor, &file), 0);
    return file.st_ino;
}

static void a_moved_batch_has_the_same_bytes_in_a_new_sealed_file(void **state) {
    (void)state;
    struct batch batch, mapped;
    assert_true(batch_from_cases(problems[2], &(struct case_view){.piles = {1, 2, 3}}, 1, &batch,
                                 &failure));
    uint64_t digest = batch_digest(&batch);
    ino_t before = file_of(&batch);
    assert_true(batch_move(&batch, &failure));
    assert_int_not_equal(file_of(&batch), before);
    assert_int_equal(write(batch.descriptor, "x", 1), -1);
    assert_true(batch_map(batch.problem, dup(batch.descriptor), &mapped, &failure));
    assert_int_equal(digest_and_free(mapped), digest);
    assert_int_equal(digest_and_free(batch), digest);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_bytes_never_change),
        cmocka_unit_test(cases_depend_on_neither_threads_nor_batch),
        cmocka_unit_test(digests_are_of_the_documented_bytes),
        cmocka_unit_test(equal_cases_count_once),
        cmocka_unit_test(defaults_follow_the_size),
        cmocka_unit_test(bad_recipes_name_their_option),
        scratch_test(memory_is_refused_before_it_is_taken),
        scratch_test(files_give_aligned_cases),
        cmocka_unit_test(only_a_sound_layout_is_mapped),
        cmocka_unit_test(miniatures_have_the_share_asked_for),
        cmocka_unit_test(a_moved_batch_has_the_same_bytes_in_a_new_sealed_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
