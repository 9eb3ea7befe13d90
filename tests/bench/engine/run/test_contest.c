// Contests among surface's variants, played by a fake whose times and answers are exact.
#include "tests/support/test.h"
#include "bench/engine/run/contest.h"

#include <math.h>
#include <string.h>

enum { SIDE = 256, CASES = 8, CELLS = SIDE * SIDE * CASES };
enum { NEIGHBOURS, EDGES, SIMD, SIMD_OMP, FLOOR, PARTS };

// How the fake plays one variant.
struct part {
    double cell_ns;
    bool wrong, wrong_when_timed;
    enum row_status fails_with; // on the whole batch
    int whole_passes;
};

static struct {
    struct part parts[PARTS];
    const struct batch *loaded;
    struct buffer samples, notes; // a digit for each sample's part
    size_t stop_after;            // samples, or 0
    struct selection selection;
    struct report report;
} the;

static struct part *part_of(const struct entry *entry) {
    const kr_variant *variant = kr_variant_find(&kr_surface_variants, entry->variant);
    return &the.parts[variant == NULL ? FLOOR : variant - kr_surface_variants.variants];
}

static struct attempt play(const struct part *part, bool wrong, uint64_t *answers) {
    for (size_t i = 0; i < the.loaded->cases; i++) {
        answers[i] = 40 + i + (wrong && i >= 2);
    }
    double ns = part->cell_ns * (double)the.loaded->items;
    return (struct attempt){.status = the.loaded->items == CELLS ? part->fails_with : ROW_OK,
                            .detail = "it failed",
                            .failed_case = 4,
                            .wall_ns = ns,
                            .cpu_ns = ns,
                            .instructions = UNKNOWN_COUNT,
                            .answer_hash = answers_digest(answers, the.loaded->cases)};
}

static bool fake_load(struct contestant *self, const struct batch *batch, struct failure *failure) {
    (void)self, (void)failure;
    the.loaded = batch;
    return true;
}

static bool fake_answers(struct contestant *self, const struct entry *entry,
                         const struct limits *limits, uint64_t *answers, struct attempt *attempt,
                         struct failure *failure) {
    (void)self, (void)limits, (void)failure;
    struct part *part = part_of(entry);
    part->whole_passes += the.loaded->items == CELLS;
    *attempt = play(part, part->wrong, answers);
    return true;
}

static bool fake_sample(struct contestant *self, const struct entry *entry,
                        const struct limits *limits, uint64_t passes, struct attempt *attempt,
                        struct failure *failure) {
    (void)self, (void)limits, (void)passes;
    if (the.stop_after != 0 && the.samples.length == the.stop_after) {
        return fail_with(failure, OUTCOME_CANNOT, "stopped");
    }
    const struct part *part = part_of(entry);
    uint64_t answers[CASES];
    *attempt = play(part, part->wrong || part->wrong_when_timed, answers);
    buffer_printf(&the.samples, "%d", (int)(part - the.parts));
    return true;
}

static void keep_note(void *state, const char *message) {
    buffer_puts(state, message);
}

static int set_up(void **state) {
    (void)state;
    memset(&the, 0, sizeof the);
    the.selection = (struct selection){
        .min_time_seconds = NAN, .time_limit_seconds = 10, .memory_limit_bytes = 1 << 30};
    for (size_t i = 0; i < PARTS; i++) {
        the.parts[i].cell_ns = 32.0 / (double)(1 << i);
    }
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    buffer_free(&the.samples);
    buffer_free(&the.notes);
    report_free(&the.report);
    return 0;
}

// `parts` has a digit for each racer.
static const struct row *race(const char *parts) {
    static const struct contestant_type type = {
        .load = fake_load, .answers = fake_answers, .sample = fake_sample};
    struct contestant fake = {&type, KIND_KERNEL};
    struct workload workload = {
        problem_find("surface"),
        {.shape = "flat", .n = SIDE, .m = SIDE, .batch = CASES, .seed = 3, .density = NAN},
        NULL};
    struct failure failure = {0};
    struct batch batch;
    assert_true(batch_generate(workload.problem, &workload.recipe, 1 << 30, &batch, &failure));
    struct contest contest = {.workload = &workload,
                              .batch = &batch,
                              .selection = &the.selection,
                              .built_ins = &fake,
                              .observer = &(struct observer){&the.notes, NULL, keep_note}};
    for (const char *part = parts; *part != '\0'; part++) {
        struct racer racer = {.role = ROLE_READ_FLOOR, .name = "floor", .contestant = &fake};
        if (*part - '0' != FLOOR) {
            racer.role = ROLE_BUILT_IN;
            racer.variant = &kr_surface_variants.variants[*part - '0'];
            racer.name = racer.variant->name;
        }
        const char *isa = kr_isa_name(*part == '2' || *part == '3' ? kr_isa_best() : 0);
        racer.entry = (struct entry){racer.name, isa, 1};
        assert_true(contest_enter(&contest, &racer, &failure));
    }
    assert_true(contest_verify(&contest, &failure));
    assert_int_equal(contest_measure(&contest, &failure), the.stop_after == 0);
    struct row common = workload_row(&workload, &batch);
    assert_true(contest_report(&contest, &common, &the.report, &failure));
    contest_free(&contest);
    batch_free(&batch);
    return the.report.rows;
}

static void rounds_rotate_and_rows_get_their_figures(void **state) {
    (void)state;
    the.selection.repetitions = 3;
    the.selection.min_time_seconds = 0;
    const struct row *rows = race("014");
    assert_string_equal(the.samples.data, "014140401");
    assert_int_equal(the.report.count, 2);
    assert_int_equal(rows[0].status, ROW_OK);
    assert_int_equal(rows[1].status, ROW_OK);
    assert_true(rows[1].median_ns == 16.0 * CELLS && rows[1].cpu_ns == 16.0 * CELLS);
    assert_true(rows[1].ns_per_item == 16 && rows[1].speedup == 2);
    assert_true(rows[1].read_floor_ns == 2.0 * CELLS);
    assert_string_equal(rows[1].baseline, "neighbours");
    assert_string_equal(rows[1].detail, "");
    assert_int_equal(the.parts[NEIGHBOURS].whole_passes, 1);
}

static void a_slow_row_has_fewer_samples_spread_over_the_rounds(void **state) {
    (void)state;
    the.parts[NEIGHBOURS].cell_ns = 1000;
    const struct row *rows = race("01");
    assert_int_equal(rows[0].sample_count, 6);
    assert_int_equal(rows[1].sample_count, 11);
    assert_true(rows[0].ci_low_ns > 0);
    assert_string_equal(the.samples.data, "01101101101101101");
}

static void a_sample_that_is_too_short_is_taken_again(void **state) {
    (void)state;
    the.selection.repetitions = 2;
    race("04"); // the floor starts with one pass, of a millisecond
    assert_string_equal(the.samples.data, "04440");
}

static void a_wrong_variant_is_named_and_gets_no_time(void **state) {
    (void)state;
    the.parts[EDGES].wrong = true;
    const struct row *rows = race("1");
    assert_int_equal(rows[0].status, ROW_WRONG);
    assert_string_equal(rows[0].detail, "case 3: answered 43, but neighbours answers 42");
    assert_true(isnan(rows[0].median_ns) != 0);
    assert_int_equal(the.samples.length, 0);
    assert_contains(the.notes.data, " --problem surface --n 256 --shape flat --batch 8 --seed 3 "
                                    "--variant edges --threads 1 --no-csv");
}

static void a_variant_that_is_wrong_only_when_timed_is_caught(void **state) {
    (void)state;
    the.parts[EDGES].wrong_when_timed = true;
    const struct row *rows = race("012");
    assert_int_equal(rows[1].status, ROW_WRONG);
    assert_true(isnan(rows[1].median_ns) != 0);
    assert_int_equal(rows[2].sample_count, 11);
}

static void the_reference_needs_a_second_method_too(void **state) {
    (void)state;
    the.parts[EDGES].wrong = true;
    assert_int_equal(race("0")[0].status, ROW_OK);
    assert_int_equal(the.parts[SIMD].whole_passes, 1);
    assert_int_equal(the.parts[SIMD_OMP].whole_passes, 0);

    the.parts[SIMD].wrong = the.parts[SIMD_OMP].wrong = true;
    assert_int_equal(race("0")[1].status, ROW_UNVERIFIED);
}

static void a_slow_variant_is_skipped_unrun_and_vouches_for_nothing(void **state) {
    (void)state;
    the.parts[NEIGHBOURS].cell_ns = 10.5e9 / CELLS;
    the.parts[EDGES].cell_ns = 9.5e9 / CELLS;
    the.parts[SIMD_OMP].wrong = true;
    const struct row *rows = race("0123");
    assert_int_equal(the.parts[NEIGHBOURS].whole_passes, 0);
    assert_int_equal(rows[0].status, ROW_SKIPPED);
    assert_contains(rows[0].detail, "would take about 10.5 s");
    // These share a method, so their agreement proves nothing; their disagreement still does.
    assert_int_equal(rows[1].status, ROW_UNVERIFIED);
    assert_int_equal(rows[2].status, ROW_UNVERIFIED);
    assert_string_equal(rows[2].baseline, "edges");
    assert_int_equal(rows[3].status, ROW_WRONG);
}

static void a_timeout_skips_a_built_in_but_a_crash_fails_it(void **state) {
    (void)state;
    the.parts[EDGES].fails_with = ROW_TIMEOUT;
    the.parts[SIMD].fails_with = ROW_CRASHED;
    const struct row *rows = race("0123");
    assert_int_equal(rows[0].status, ROW_OK);
    assert_int_equal(rows[1].status, ROW_SKIPPED);
    assert_int_equal(rows[2].status, ROW_CRASHED);
    assert_string_equal(rows[2].detail, "case 5: it failed");
    assert_int_equal(rows[3].status, ROW_OK);
}

static void a_stop_keeps_the_rows_that_have_an_interval(void **state) {
    (void)state;
    the.parts[SIMD].wrong = true;
    the.stop_after = 11;
    const struct row *rows = race("012");
    assert_int_equal(the.report.count, 2);
    assert_int_equal(rows[0].sample_count, 6);
    assert_int_equal(rows[1].status, ROW_WRONG);
}

#define contest_test(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        contest_test(rounds_rotate_and_rows_get_their_figures),
        contest_test(a_slow_row_has_fewer_samples_spread_over_the_rounds),
        contest_test(a_sample_that_is_too_short_is_taken_again),
        contest_test(a_wrong_variant_is_named_and_gets_no_time),
        contest_test(a_variant_that_is_wrong_only_when_timed_is_caught),
        contest_test(the_reference_needs_a_second_method_too),
        contest_test(a_slow_variant_is_skipped_unrun_and_vouches_for_nothing),
        contest_test(a_timeout_skips_a_built_in_but_a_crash_fails_it),
        contest_test(a_stop_keeps_the_rows_that_have_an_interval),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
