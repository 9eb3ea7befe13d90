#include "bench/base/memory.h"
#include "bench/engine/plan.h"
#include "bench/engine/row_state.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNTS(...)                                                                                \
    ((struct count_list){(uint64_t[]){__VA_ARGS__}, COUNT_OF(((uint64_t[]){__VA_ARGS__}))})
#define NAMES(...)                                                                                 \
    ((struct name_list){(const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__}))})

// The options of each workload, a line each; or the error.
static const char *planned(struct workload_request request, struct selection selection,
                           struct shard shard) {
    static char text[4096];
    struct plan plan;
    struct failure failure = {0};
    struct buffer out = {0};
    struct catalog catalog = {0};
    struct contestant build = {.catalog = &catalog};
    catalog_of_this_build(&catalog);
    plan_workloads(&(struct request){&request, &selection, shard, NULL},
                   (struct contestant *[]){&build}, 1, &plan, &failure);
    catalog_free(&catalog);
    for (size_t i = 0; i < plan.count; i++) {
        workload_write_options(&plan.workloads[i], &request.reading, &out);
        buffer_putc(&out, '\n');
    }
    snprintf(text, sizeof text, "%s%s", buffer_text(&out), failure.message);
    buffer_free(&out);
    plan_free(&plan);
    return text;
}

static void lists_multiply_and_repeats_run_once(void **state) {
    (void)state;
    struct workload_request request = {.problem = problem_find("donut"),
                                       .n = COUNTS(4, 4),
                                       .m = COUNTS(4, 5),
                                       .shapes = NAMES("random", "full"),
                                       .densities = {(double[]){0.1, 0.593}, 2},
                                       .batch = 2};
    assert_string_equal(
        planned(request, (struct selection){0}, (struct shard){0}),
        "--problem donut --n 4 --shape random --density 0.1 --batch 2 --seed 0\n"
        "--problem donut --n 4 --shape random --density 0.593 --batch 2 --seed 0\n"
        "--problem donut --n 4 --m 5 --shape random --density 0.1 --batch 2 --seed 0\n"
        "--problem donut --n 4 --m 5 --shape random --density 0.593 --batch 2 --seed 0\n"
        "--problem donut --n 4 --shape full --batch 2 --seed 0\n"
        "--problem donut --n 4 --m 5 --shape full --batch 2 --seed 0\n");
    assert_string_equal(planned(request, (struct selection){0}, (struct shard){2, 4}),
                        "--problem donut --n 4 --shape random --density 0.593 --batch 2 --seed 0\n"
                        "--problem donut --n 4 --m 5 --shape full --batch 2 --seed 0\n");
    assert_string_equal(planned(request, (struct selection){0}, (struct shard){7, 7}), "");
}

static void all_problems_take_the_options_that_they_can_use(void **state) {
    (void)state;
    struct workload_request request = {.n = COUNTS(500),
                                       .m = COUNTS(3),
                                       .shapes = NAMES("flat", "uniform", "maze"),
                                       .densities = {(double[]){0.3}, 1}};
    // No variant of donut is selected, and a search gets no row on the large batch of stones.
    struct selection selection = {.variants = NAMES("edges", "bfs-l*")};
    assert_string_equal(planned(request, selection, (struct shard){0}),
                        "--problem surface --n 500 --m 3 --shape flat --batch 1398 --seed 0\n"
                        "--problem stones --n 500 --shape uniform --batch 64 --seed 0\n");
    selection.variants = NAMES("no-such");
    assert_contains(planned(request, selection, (struct shard){0}), "nothing to run");
}

static void what_is_too_large_is_refused_at_once(void **state) {
    (void)state;
    static uint64_t sides[400];
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        sides[i] = i + 1;
    }
    struct workload_request request = {
        .problem = problem_find("surface"), .n = {sides, 400}, .m = {sides, 250}};
    struct selection selection = {.variants = NAMES("edges"), .threads = COUNTS(1)};
    assert_contains(planned(request, selection, (struct shard){100000, 100000}), "--n 400 --m 250");
    request.m.count++;
    assert_contains(planned(request, selection, (struct shard){1, 100000}), "100,000 rows");

    request = (struct workload_request){.problem = request.problem, .n = COUNTS(8, 100000)};
    selection.limits.memory_bytes = 1 << 30;
    assert_contains(planned(request, selection, (struct shard){0}), "--memory-limit is 1.00 GiB");
}

static const char *entries_of(struct selection selection, size_t cases) {
    static struct catalog_item variants[] = {
        {"surface", "plain", "", .runs = {true}},
        {"surface", "wide", "", .vector = true, .threaded = true, .runs = {true, true}},
        {"donut", "other", "", .runs = {true}},
    };
    static char text[512];
    struct catalog catalog = {.items = variants, .count = COUNT_OF(variants)};
    struct contestant build = {.catalog = &catalog};
    struct row_list rows = {0};
    row_list_select(&selection, &(struct workload){.problem = problem_find("surface")}, &build,
                    cases, &rows);
    text[0] = '\0';
    for (size_t i = 0; i < rows.count; i++) {
        const struct entry *entry = &rows.items[i].entry;
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s/%s/%d%s ", entry->variant,
                 entry->isa, entry->threads, row_is_running(&rows.items[i]) ? "" : "!");
    }
    free(rows.items);
    return text;
}

static void a_selection_becomes_entries(void **state) {
    (void)state;
    assert_string_equal(entries_of((struct selection){.threads = COUNTS(3, 1, 3)}, 1),
                        "plain/portable/3 plain/portable/1 wide/avx2/3 wide/avx2/1 ");
    assert_string_equal(
        entries_of((struct selection){.isas = NAMES("all", "auto"), .threads = COUNTS(1)}, 1),
        "plain/portable/1 wide/portable/1 wide/avx2/1 wide/avx512/1! wide/neon/1! ");
    assert_string_equal(
        entries_of((struct selection){.isas = NAMES("neon"), .metric = METRIC_INSTRUCTIONS}, 9),
        "plain/portable/1 wide/neon/1! ");
    // One case gives a second thread nothing to do.
    assert_string_equal(entries_of((struct selection){.variants = NAMES("p*")}, 1),
                        "plain/portable/1 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_multiply_and_repeats_run_once),
        cmocka_unit_test(all_problems_take_the_options_that_they_can_use),
        cmocka_unit_test(what_is_too_large_is_refused_at_once),
        cmocka_unit_test(a_selection_becomes_entries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
