// What a report concludes from paired samples and caveats.
#include "tests/bench/render/rendered.h"

#include <math.h>

static const struct setup setup = {"random", 1000, 0.5, 1};
enum { LEARNT = 1U << CAVEAT_LEARNT };

static char *paired_words(struct report *report) {
    sample_pair(report, 0);
    return words_and_free(report);
}

static struct row *add(struct report *report, struct setup where, const char *variant, double ns,
                       double noise) {
    sample_add(report, sample_drifting(sample_row(where, variant, ns), noise));
    return &report->rows[report->count - 1];
}

static void every_format_says_the_same(void **state) {
    (void)state;
    static const char *const sentences[] = {
        "bfs-bitset against bfs-array: 3.4% faster (2.4 to 4.3)",
        "bfs-array against bfs-deque: no difference larger than 1.1%",
        "mine-2 against mine: 3.00× as slow (2.96 to 3.03)",
        "mine comes 2nd of 6",
        "shrink wins. It is 20.0× as fast as mine (19.8 to 20.3).",
        "cached: it cannot have read its input",
        "mine-2: compiled by clang 14.0.6 with -O0",
        "Per cell, simulated by Valgrind",
        "Against bfs-array, bfs-bitset has 10% more instructions, about as many mispredicted",
        "about as many mispredicted branches and no cache misses.",
        "Commands were verified on 1,200 cases; bench check",
        "Stop other programs",
    };
    struct report report = {0};
    sample_findings(&report);
    const char *const texts[] = {words_of(terminal_of(&report)), markdown_of(&report),
                                 html_of(&report, NULL)};
    for (size_t i = 0; i < 3; i++) {
        for (size_t j = 0; j < sizeof sentences / sizeof *sentences; j++) {
            assert_contains(texts[i], sentences[j]);
        }
        assert_int_equal(count_occurrences(texts[i], "was busy"), 1);
        assert_in_order(texts[i], "./mine comes 2nd of 2", "shrink wins");
        assert_lacks(texts[i], "2,000,000×");
        assert_int_equal(count_occurrences(texts[i], "977 KiB"),
                         2); // only the commands lack resident_bytes
    }
    assert_contains(texts[0], "memory mine 10.0 ms 5.00 4.00×");
    assert_contains(texts[0], "shrink avx512 500 us 0.250 80.0× ±1.3% ████████ 20% 4.00 KiB");
    assert_contains(texts[0], "shrink avx2 1.00 0.002 0.016");
    assert_contains(texts[0], "Imaginary CPU @ 2.00GHz · gcc 12.2.0 · Release");
    report_free(&report);
}

static void pairing_settles_what_drift_hides(void **state) {
    (void)state;
    struct report report = {0};
    add(&report, setup, "a", 103, 0.004);
    add(&report, setup, "b", 100, 0);
    assert_contains(terminal_of(&report), "b and a tie for first.");
    const char *text = paired_words(&report);
    assert_contains(text, "b wins. It is 3.0% faster than a (2.5 to 3.5).");
    assert_lacks(text, "b against a");
    add(&report, setup, "bfs-deque", 200, 0);
    add(&report, setup, "bfs-array", 100, 0);
    assert_lacks(paired_words(&report), " against ");

    add(&report, setup, "a", 103, 0.004)->median_ns = 90; // the mean decides
    add(&report, setup, "b", 100, 0);
    assert_in_order(paired_words(&report), " b 100 ns", " a 103 ns");

    add(&report, setup, "a", 100.1, 0.004);
    add(&report, setup, "b", 100, 0);
    assert_contains(paired_words(&report),
                    "tie for first. b against a: no difference larger than 0.6%");
}

static void sentences_leave_out_folders_that_tell_nothing(void **state) {
    (void)state;
    struct report report = {0};
    add(&report, setup, "src/a.c (cc -I/x)", 100, 0);
    add(&report, setup, "old/b.c", 200, 0);
    add(&report, setup, "new/b.c", 300, 0);
    char *text = paired_words(&report);
    assert_contains(text, "memory a.c (cc -I/x) 100 ns");
    assert_contains(text, " a.c (cc -I/x) wins. It is 2.00× as fast as old/b.c");
}

static void a_twin_competes_only_where_its_code_differs(void **state) {
    (void)state;
    static const struct {
        const char *twin, *verdict;
        int64_t n, threads;
    } cases[] = {
        {"shrink-omp", "shrink wins.", 1000, 1},
        {"shrink-omp", "shrink-omp wins.", 1000, 2},
        {"shrink-batch", "shrink wins.", 5000, 2},
        {"shrink-batch", "shrink-batch wins.", 8, 1},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct report report = {0};
        struct setup where = {"random", cases[i].n, 0.5, cases[i].threads};
        add(&report, where, "runs", 900, 0);
        add(&report, where, "shrink", 100, 0);
        add(&report, where, cases[i].twin, 98, 0);
        char *text = paired_words(&report);
        assert_contains(text, cases[i].verdict);
        assert_int_equal(count_occurrences(text, cases[i].twin) == 0,
                         strcmp(cases[i].verdict, "shrink wins.") == 0);
    }
    struct report alone = {0};
    add(&alone, setup, "runs", 900, 0);
    add(&alone, setup, "shrink-omp", 98, 0);
    assert_contains(paired_words(&alone), "shrink-omp wins.");
}

static void instruction_sets_meet_their_neighbours(void **state) {
    (void)state;
    struct report report = {0};
    add(&report, setup, "edges", 800, 0);
    add(&report, setup, "simd", 400, 0);
    add(&report, setup, "simd", 100, 0)->isa = "avx2";
    add(&report, setup, "simd", 110, 0)->isa = "avx512";
    for (size_t i = 0; i < report.count; i++) {
        report.rows[i].problem = "surface";
    }
    char *text = paired_words(&report);
    assert_contains(text, "simd avx2 against simd portable: 4.00× as fast");
    assert_contains(text, "simd avx512 against simd avx2: 10.0% slower");
    assert_contains(text, "simd avx512 against edges: 7.27× as fast");
    assert_int_equal(count_occurrences(text, " against "), 3);
}

static void no_headline_rests_on_a_learnt_batch(void **state) {
    (void)state;
    struct report report = {0};
    add(&report, setup, "bfs-deque", 1.6e8, 0);
    add(&report, setup, "bfs-array", 1e8, 0);
    add(&report, setup, "shrink", 100, 0.9)->caveats = LEARNT;
    sample_pair(&report, 0);
    add(&report, setup, "runs", 3e6, 0);
    add(&report, setup, "shrink", 1e5, 0);
    for (size_t i = 3; i < 5; i++) {
        report.rows[i].batch = 1000, report.rows[i].input_hash = "large";
    }
    sample_pair(&report, 3);
    char *page = html_of(&report, NULL), *text = words_and_free(&report);
    assert_in_order(page, "<h2>shrink wins", "<h2>bfs-array wins, not counting shrink");
    assert_in_order(text, "shrink wins", "bfs-array wins, not counting shrink");
    assert_lacks(page, "1,600,000");
    assert_lacks(text, "1,600,000");

    add(&report, setup, "a", 100, 0)->caveats = LEARNT;
    add(&report, setup, "b", 900, 0)->caveats = LEARNT;
    text = paired_words(&report);
    assert_contains(text, "No winner can be called. The batch is too small.");
    assert_contains(text, "9.00×");
}

static void a_sweep_sets_its_learnt_points_aside(void **state) {
    (void)state;
    struct report report = {0};
    for (int64_t n = 10; n <= 20; n += 10) {
        size_t first = report.count;
        struct setup where = {"random", n, 0.5, 1};
        add(&report, where, "bfs-deque", 2000, 0);
        add(&report, where, "bfs-array", 1000, 0);
        add(&report, where, "shrink", 200, 0)->caveats = n == 20 ? LEARNT : 0;
        sample_pair(&report, first);
    }
    assert_contains(html_of(&report, NULL), "<h2>n = 10: shrink wins</h2>");
    char *text = words_and_free(&report);
    assert_contains(text, "20 2.50 1.25* 0.250!");
    assert_contains(text, "Winner: shrink for n = 10.");
    assert_in_order(text, "n = 10: shrink wins.", "n = 20: bfs-array wins, not counting shrink.");
    assert_int_equal(count_occurrences(text, "bfs-array against bfs-deque"), 2);
}

static void a_busy_machine_gives_no_efficiency(void **state) {
    (void)state;
    for (int64_t largest = 64; largest <= 128; largest *= 2) {
        struct report report = {0};
        sample_sizes(&report, 64, largest);
        assert_contains(terminal_of(&report), "80%");
        report.rows[8].caveats = 1U << CAVEAT_BUSY;
        char *text = words_and_free(&report);
        assert_lacks(text, "80%");
        assert_contains(text, "Warning: the machine was busy");
    }
}

static void a_density_sweep_shows_the_mean_answer(void **state) {
    (void)state;
    struct report report = {0};
    for (int tenths = 1; tenths <= 2; tenths++) {
        add(&report, (struct setup){"random", 10, tenths / 10.0, 1}, "a", 200, 0)->answer_mean =
            7.5 * tenths;
    }
    assert_contains(words_and_free(&report), "density a mean answer 0.1 1.00 7.50 0.2 1.00 15.0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_format_says_the_same),
        scratch_test(pairing_settles_what_drift_hides),
        scratch_test(sentences_leave_out_folders_that_tell_nothing),
        scratch_test(a_twin_competes_only_where_its_code_differs),
        scratch_test(instruction_sets_meet_their_neighbours),
        scratch_test(no_headline_rests_on_a_learnt_batch),
        scratch_test(a_sweep_sets_its_learnt_points_aside),
        scratch_test(a_busy_machine_gives_no_efficiency),
        scratch_test(a_density_sweep_shows_the_mean_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
