// Races among surface's variants, played by a fake whose times and answers are exact.
#include "bench/engine/run/race.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SIDE = 256, CASES = 8, CELLS = SIDE * SIDE * CASES };
enum { NEIGHBOURS, EDGES, SIMD, SIMD_OMP, FLOOR, PARTS };
static const char *const names[] = {"neighbours", "edges", "simd", "simd-omp", READ_FLOOR_VARIANT};

// How the fake plays one variant.
struct part {
    double cell_ns;
    double scatter;       // of its speed from one process to the next
    double misplaced;     // the share by which it is slower in its last placement
    double waits, sleeps; // as shares of its work
    bool wrong, wrong_when_timed;
    enum row_status fails_with; // on the whole batch
    int whole_passes;
    double longest_slice_ns;
};

static struct {
    struct part parts[PARTS];
    double now, speed;
    size_t processes, placements;
    bool is_running;
    struct buffer orders, notes; // a digit for each part's first slice in a process
    size_t stop_after;           // processes, or 0
    struct selection selection;
    struct report report;
} the;

static struct part *part_of(const struct task *task) {
    size_t index = 0;
    while (strcmp(names[index], task->entry.variant) != 0) {
        index++;
    }
    return &the.parts[index];
}

static struct attempt play(const struct task *task, bool wrong, uint64_t *answers) {
    const struct part *part = part_of(task);
    for (size_t i = 0; i < task->batch->cases; i++) {
        answers[i] = 40 + i + (wrong && i >= 2);
    }
    // The machine's speed and the part's own wander from process to process.
    double round = (double)the.processes;
    double ns = part->cell_ns * (double)task->batch->items * (1 + the.speed * sin(round)) *
                (1 + part->scatter * sin(round * round)) *
                (1 + (task->placement == 7) * part->misplaced);
    struct attempt attempt = attempt_blank();
    attempt.status = task->batch->items == CELLS ? part->fails_with : ROW_OK;
    snprintf(attempt.detail, sizeof attempt.detail, "it failed");
    attempt.failed_case = 4;
    attempt.wall_ns = ns * (1 + part->waits + part->sleeps);
    attempt.wait_ns = ns * part->waits;
    attempt.cpu_ns = ns;
    attempt.answer_hash = answers_digest(answers, task->batch->cases);
    return attempt;
}

static bool fake_answers(struct contestant *self, const struct task *task, struct answers *answers,
                         struct attempt *attempt, struct failure *failure) {
    (void)self, (void)failure;
    part_of(task)->whole_passes += task->batch->items == CELLS;
    *attempt = play(task, part_of(task)->wrong, answers_at(answers, 0));
    return true;
}

static bool fake_sample(struct contestant *self, const struct task *task, uint64_t passes,
                        struct attempt *attempt, struct failure *failure) {
    (void)self;
    if (!the.is_running) {
        if (the.stop_after != 0 && the.processes == the.stop_after) {
            return fail_with(failure, OUTCOME_CANNOT, "stopped");
        }
        the.is_running = true;
        the.processes++;
        buffer_putc(&the.orders, ' ');
    }
    struct part *part = part_of(task);
    char digit = (char)('0' + (part - the.parts));
    if (strchr(strrchr(the.orders.data, ' '), digit) == NULL) {
        buffer_putc(&the.orders, digit);
    }
    uint64_t answers[CASES];
    *attempt = play(task, part->wrong || part->wrong_when_timed, answers);
    the.now += attempt->wall_ns * (double)passes / 1e9;
    part->longest_slice_ns = fmax(part->longest_slice_ns, attempt->wall_ns * (double)passes);
    return true;
}

static bool fake_costs(struct contestant *self, const struct task *task, struct costs *costs,
                       bool *quick, struct failure *failure) {
    (void)self, (void)quick, (void)failure;
    *costs = (struct costs){.work = (double)task->batch->items};
    return true;
}

static void fake_close(struct contestant *self) {
    (void)self;
    the.is_running = false;
}

static double fake_now(void) {
    return the.now;
}

static void keep_note(void *state, const char *message) {
    buffer_puts(state, message);
}

static int set_up(void **state) {
    (void)state;
    memset(&the, 0, sizeof the);
    the.selection = (struct selection){.min_time_seconds = NAN,
                                       .precision_percent = NAN,
                                       .limits = {.seconds = 10, .memory_bytes = 1 << 30}};
    for (size_t i = 0; i < PARTS; i++) {
        the.parts[i].cell_ns = 32.0 / (double)(1 << i);
    }
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    buffer_free(&the.orders);
    buffer_free(&the.notes);
    report_free(&the.report);
    return 0;
}

// `parts` has a digit for each row. The budget is 10 s.
static const struct row *race(const char *parts) {
    static const struct contestant_type type = {
        .answers = fake_answers, .sample = fake_sample, .costs = fake_costs, .close = fake_close};
    struct catalog_item variants[FLOOR];
    for (size_t i = 0; i < FLOOR; i++) {
        variants[i] = (struct catalog_item){"surface", names[i], names[i > EDGES ? EDGES : i],
                                            .runs = {true}};
    }
    struct contestant fake = {&type, .catalog = &(struct catalog){variants, .count = FLOOR,
                                                                  .placements = the.placements}};
    struct workload workload = {
        problem_find("surface"),
        {.shape = "flat", .n = SIDE, .m = SIDE, .batch = CASES, .seed = 3, .density = NAN},
        NULL};
    struct failure failure = {0};
    struct batch batch;
    assert_true(batch_generate(workload.problem, &workload.recipe, 1 << 30, &batch, &failure));
    const struct request request = {&(struct workload_request){0},
                                    &the.selection,
                                    {0},
                                    &(struct observer){&the.notes, NULL, keep_note}};
    struct race_state race = {.request = &request,
                              .workload = &workload,
                              .batch = &batch,
                              .build = &fake,
                              .now = fake_now,
                              .deadline = the.now + 10};
    for (const char *part = parts; *part != '\0'; part++) {
        struct row_state row = row_create(&fake, &variants[*part - '0'], the.selection.limits);
        row_list_add(&race.rows, &row);
    }
    assert_true(race_verify(&race, &failure));
    assert_int_equal(race_measure(&race, &failure), the.stop_after == 0);
    struct row common = workload_row(&workload, &batch);
    race_report(&race, &common, &the.report);
    race_free(&race);
    batch_free(&batch);
    return the.report.rows;
}

static void each_sample_has_fresh_processes_and_another_order(void **state) {
    (void)state;
    the.selection.repetitions = 3;
    the.selection.min_time_seconds = 0;
    const struct row *rows = race("01");
    assert_int_equal(the.processes, 3);
    for (size_t place = 1; place <= 3; place++) {
        const char *digits = the.orders.data + place;
        assert_int_equal(digits[0] + digits[4] + digits[8], '0' + '1' + '4');
    }
    assert_int_equal(the.report.count, 2);
    assert_int_equal(rows[0].status, ROW_OK);
    assert_int_equal(rows[1].status, ROW_OK);
    assert_int_equal(rows[1].sample_count, 3);
    assert_true(rows[1].median_ns == 16.0 * (double)CELLS &&
                rows[1].cpu_ns == 16.0 * (double)CELLS);
    assert_true(rows[1].ns_per_item == 16 && rows[1].speedup == 2);
    assert_true(rows[1].read_floor_ns == 2.0 * (double)CELLS);
    assert_true(rows[1].answer_mean == 43.5);
    assert_string_equal(rows[1].baseline, "neighbours");
    assert_string_equal(rows[1].detail, "");
    assert_int_equal(the.parts[NEIGHBOURS].whole_passes, 1);
}

static void pairing_settles_a_close_call_on_a_wandering_machine(void **state) {
    (void)state;
    the.speed = 0.3;
    the.parts[NEIGHBOURS].cell_ns = 16.32;
    the.selection.baseline = "edges";
    const struct row *rows = race("01");
    assert_int_equal(rows[0].sample_count, 7);
    assert_string_equal(rows[0].baseline, "edges");
    assert_true(rows[0].ci_low_ns < rows[1].ci_high_ns);
    assert_true(rows[0].speedup_low > 0.975 && rows[0].speedup_high < 0.985);
}

static void one_bad_placement_is_told_and_makes_no_winner(void **state) {
    (void)state;
    the.placements = 8;
    the.parts[EDGES] = (struct part){.cell_ns = 32, .scatter = 0.001, .misplaced = 0.2};
    const struct row *rows = race("01");
    assert_int_equal(rows[1].sample_count % 4, 0);
    assert_true(rows[1].speedup < 0.98 && rows[1].speedup_high > 1);
    assert_string_equal(rows[0].detail, "");
    assert_contains(rows[1].detail, "its time depends on where its code lies: from ");
}

static void sampling_goes_on_until_the_precision_or_the_budget(void **state) {
    (void)state;
    the.parts[EDGES].scatter = 0.05;
    the.selection.precision_percent = 2;
    const struct row *rows = race("01");
    assert_in_range(rows[1].sample_count, 16, 150);
    assert_true(rows[1].speedup_high / rows[1].speedup <= 1.02 && the.now < 10);
    assert_int_equal(the.notes.length, 0);
    the.selection.precision_percent = 0.01;
    the.now = 0;
    race("01");
    assert_true(the.now >= 10 && the.now < 10.2);
    assert_contains(the.notes.data, "raise --budget");
}

static void a_slow_race_still_gets_an_interval(void **state) {
    (void)state;
    the.parts[NEIGHBOURS].cell_ns = 10000;
    const struct row *rows = race("01");
    assert_int_equal(rows[0].sample_count, 7);
    assert_true(rows[0].ci_low_ns > 0 && rows[1].speedup_low > 0);
}

static void a_sample_lasts_the_least_time(void **state) {
    (void)state;
    the.selection.repetitions = 1;
    the.selection.min_time_seconds = 0.3;
    race("0");
    assert_true(3 * the.parts[FLOOR].longest_slice_ns >= 0.3e9);
    assert_true(the.parts[FLOOR].longest_slice_ns < 1.2 * the.parts[NEIGHBOURS].longest_slice_ns);
}

static void waiting_for_a_cpu_is_left_out_but_sleeping_is_not(void **state) {
    (void)state;
    the.parts[EDGES].waits = the.parts[SIMD].sleeps = 1;
    const struct row *rows = race("012");
    assert_true(rows[1].speedup == 2 && rows[2].speedup == 2);
    assert_contains(rows[0].detail, "the machine was busy");
}

static void a_row_far_below_the_read_floor_is_doubted(void **state) {
    (void)state;
    the.parts[EDGES].cell_ns = 0.002;
    const struct row *rows = race("01");
    assert_string_equal(rows[0].detail, "");
    assert_contains(rows[1].detail, "cannot have read its input, being 1000 times as fast");
}

static void a_wrong_variant_is_named_and_gets_no_time(void **state) {
    (void)state;
    the.parts[EDGES].wrong = true;
    const struct row *rows = race("1");
    assert_int_equal(rows[0].status, ROW_WRONG);
    assert_string_equal(rows[0].detail, "case 3: answered 43, but neighbours answers 42");
    assert_true(isnan(rows[0].median_ns) != 0);
    assert_int_equal(the.processes, 0);
    assert_contains(the.notes.data, " --problem surface --n 256 --shape flat --batch 8 --seed 3 "
                                    "--variant edges --threads 1 --no-csv");
}

static void a_variant_that_is_wrong_only_when_timed_is_caught(void **state) {
    (void)state;
    the.parts[EDGES].wrong_when_timed = true;
    const struct row *rows = race("012");
    assert_int_equal(rows[1].status, ROW_WRONG);
    assert_true(isnan(rows[1].median_ns) != 0);
    assert_int_equal(rows[2].sample_count, 7);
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
    the.parts[NEIGHBOURS].cell_ns = 10.5e9 / (double)CELLS;
    the.parts[EDGES].cell_ns = 9.5e9 / (double)CELLS;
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
    the.stop_after = 5;
    assert_int_equal(race("012")[0].status, ROW_WRONG);
    assert_int_equal(the.report.count, 1);
    the.stop_after += 7;
    the.parts[EDGES].scatter = 0.5;
    assert_int_equal(race("012")[1].sample_count, 7);
    assert_int_equal(the.report.count, 1 + 3);
}

#define race_test(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        race_test(each_sample_has_fresh_processes_and_another_order),
        race_test(pairing_settles_a_close_call_on_a_wandering_machine),
        race_test(one_bad_placement_is_told_and_makes_no_winner),
        race_test(sampling_goes_on_until_the_precision_or_the_budget),
        race_test(a_slow_race_still_gets_an_interval),
        race_test(a_sample_lasts_the_least_time),
        race_test(waiting_for_a_cpu_is_left_out_but_sleeping_is_not),
        race_test(a_row_far_below_the_read_floor_is_doubted),
        race_test(a_wrong_variant_is_named_and_gets_no_time),
        race_test(a_variant_that_is_wrong_only_when_timed_is_caught),
        race_test(the_reference_needs_a_second_method_too),
        race_test(a_slow_variant_is_skipped_unrun_and_vouches_for_nothing),
        race_test(a_timeout_skips_a_built_in_but_a_crash_fails_it),
        race_test(a_stop_keeps_the_rows_that_have_an_interval),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
