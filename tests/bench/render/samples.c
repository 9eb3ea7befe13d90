#include "tests/bench/render/samples.h"

#include "bench/base/memory.h"
#include "bench/results/comparison.h"
#include "bench/results/ranking.h"

#include <math.h>
#include <stdio.h>

struct row sample_row(struct setup setup, const char *variant, double mean_ns) {
    static const double spread[] = {1, 1.01, 0.995, 1.014, 0.99, 1.002, 0.985, 1.005, 0.999};
    static double samples[COUNT_OF(spread)];
    static char hash[80];
    snprintf(hash, sizeof hash, "%s-%lld-%g", setup.shape, (long long)setup.n, setup.density);
    struct row row = row_blank();
    row.problem = "donut", row.variant = variant, row.isa = "portable";
    row.shape = setup.shape, row.n = row.m = setup.n, row.density = setup.density;
    row.threads = setup.threads, row.batch = 2, row.seed = 1, row.status = ROW_OK;
    row.input_hash = hash, row.answer_hash = "0123456789abcdef";
    row.cpu = "Imaginary CPU @ 2.00GHz", row.compiler = "gcc 12.2.0", row.build_type = "Release";
    row.commit = "0123456789ab", row.timestamp = "2000-01-01T00:00:00Z";
    row.command = "bench --problem donut";
    for (size_t i = 0; i < COUNT_OF(spread); i++) {
        samples[i] = mean_ns * spread[i];
    }
    uint64_t cells = (uint64_t)(row.batch * setup.n * setup.n);
    row_set_samples(&row, samples, COUNT_OF(samples), cells);
    row.mean_ns = mean_ns, row.ci_low_ns = 0.99 * mean_ns, row.ci_high_ns = 1.01 * mean_ns;
    row.read_floor_ns = 0.05 * (double)cells;
    row.memory_bytes = setup.n * setup.n;
    return row;
}

void sample_add(struct report *report, struct row row) {
    row_restore_caveats(&row);
    report_add(report, &row);
}

void sample_rank(struct report *report, size_t first) {
    rows_set_speedups(report->rows + first, report->count - first, NULL, "bfs-deque", false);
}

struct row sample_drifting(struct row row, double noise) {
    static double samples[9];
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        double step = (double)i - 4;
        samples[i] = row.mean_ns * (1 + step / 16 + noise * (double)((int)(i % 3) - 1));
    }
    uint64_t cells = (uint64_t)(row.batch * row.n * row.m);
    row_set_samples(&row, samples, COUNT_OF(samples), cells);
    return row;
}

void sample_pair(struct report *report, size_t first) {
    rows_set_speedups(report->rows + first, report->count - first, NULL, "bfs-deque", true);
}

void sample_findings(struct report *report) {
    static const struct {
        const char *variant, *isa, *flags, *detail;
        double ns, noise, instructions, mispredicts, cache_misses; // for one cell
    } rows[] = {
        {"bfs-deque", "portable", NULL, "the machine was busy (31%)", 20, 0, 80, 1, 0.1},
        {"bfs-array", "portable", NULL, "the machine was busy (35%)", 20, 0.008, 60, 1, 0.2},
        {"bfs-bitset", "portable", NULL, "", 20 / 1.034, 0, 66, 1, 0},
        {"shrink", "avx512", NULL, "simulated on avx2", 0.25, 0.01, 1, 0.002, 0.016},
        {"shrink-batch", "avx512", NULL, "", 0.249, 0.01, -1, -1, -1},
        {"shrink-omp", "avx512", NULL, "", 0.24, 0.01, -1, -1, -1},
        {"mine", "", "-O2", "", 5, 0, 20, 0.2, 0.1},
        {"mine-2", "", "-O0", "", 15, 0.01, 70, 0.2, 0.1},
        {"cached", "", "-O2", "it cannot have read its input. Also, the machine was busy", 1e-5, 0,
         -1, -1, -1},
    };
    const struct setup setup = {"random", 1000, 0.5, 1};
    const double cells = 2e6;
    size_t first = report->count;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct row row =
            sample_drifting(sample_row(setup, rows[i].variant, rows[i].ns * cells), rows[i].noise);
        row.isa = rows[i].isa, row.detail = rows[i].detail, row.resident_bytes = 4096;
        if (rows[i].flags != NULL) {
            row.compiler = "clang 14.0.6", row.flags = rows[i].flags, row.build_type = "";
        }
        if (rows[i].instructions >= 0) {
            row.instructions = (int64_t)(rows[i].instructions * cells);
            row.mispredicts = (int64_t)(rows[i].mispredicts * cells);
            row.cache_misses = (int64_t)(rows[i].cache_misses * cells);
        }
        sample_add(report, row);
    }
    for (int own = 1; own >= 0; own--) {
        struct row row = sample_drifting(
            sample_row(setup, own ? "bench solve" : "./mine", own ? 1e7 : 9e7), own * 0.02);
        row.kind = KIND_PROCESS, row.isa = "", row.read_floor_ns = NAN;
        row.detail = own ? "" : "its answers were verified on 1200 cases";
        sample_add(report, row);
    }
    sample_pair(report, first);
}

void sample_variants(struct report *report, struct setup setup) {
    double n = (double)setup.n,
           share = isnan(setup.density) ? setup.shape[1] % 7 * 0.1 + 0.2 : setup.density;
    const struct {
        const char *variant, *isa;
        double ns_per_cell;
    } costs[] = {
        {"bfs-deque", "portable", 100 * share},    {"bfs-array", "portable", 80 * share},
        {"bfs-bitset", "portable", 84 * share},    {"union-find", "portable", 6 + 20 * share},
        {"runs", "portable", 2 + 4 * share},       {"shrink", "avx512", 1 + 512 / n},
        {"shrink-omp", "avx512", 1.005 + 512 / n},
    };
    size_t first = report->count;
    double speed = setup.threads > 1 ? 0.8 * (double)setup.threads : 1;
    for (size_t i = 0; i < COUNT_OF(costs); i++) {
        struct row row =
            sample_row(setup, costs[i].variant, costs[i].ns_per_cell * 2 * n * n / speed);
        row.isa = costs[i].isa;
        sample_add(report, row);
    }
    sample_rank(report, first);
}

void sample_sizes(struct report *report, int64_t least, int64_t most) {
    for (int64_t n = least; n <= most; n *= 2) {
        sample_variants(report, (struct setup){"random", n, 0.5, 1});
        sample_variants(report, (struct setup){"random", n, 0.5, 2});
    }
}

void sample_oddities(struct report *report, int64_t n) {
    static const struct {
        const char *variant, *detail;
        enum row_status status;
        enum row_kind kind;
    } rows[] = {
        {ODD_NAME, "", ROW_OK, KIND_KERNEL},
        {WIDE_NAME, "", ROW_UNVERIFIED, KIND_KERNEL},
        {LONG_NAME, "", ROW_OK, KIND_KERNEL},
        {"opencv", "", ROW_OK, KIND_KERNEL},
        {"slow", "would pass the time limit", ROW_SKIPPED, KIND_KERNEL},
        {"- off-by-one", "case 1 gave 7, not 8", ROW_WRONG, KIND_KERNEL},
        {"bench solve", "", ROW_OK, KIND_PROCESS},
        {"./mine", "SIGSEGV\n" ODD_NAME, ROW_CRASHED, KIND_PROCESS},
    };
    size_t first = report->count;
    sample_variants(report, (struct setup){"random", n, 0.5, 1});
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct row row = sample_row((struct setup){"random", n, 0.5, 1}, rows[i].variant,
                                    (double)(n * n) * (1 + (double)i * 9));
        row.status = rows[i].status, row.kind = rows[i].kind, row.detail = rows[i].detail;
        row.command = "bench --name " ODD_NAME;
        sample_add(report, row);
    }
    sample_rank(report, first);
}

void sample_change(struct comparison *comparison, const char *variant, double ratio,
                   enum verdict verdict) {
    double width = verdict == VERDICT_INCONCLUSIVE ? 0.04 : 0.01;
    int64_t n = comparison->count < 4 ? 1000 : 64;
    struct change change = {
        .row = sample_row((struct setup){"random", n, 0.5, 1}, variant, 2e6),
        .base = verdict == VERDICT_NEW ? NAN : 2e6,
        .head = verdict == VERDICT_NEW ? 2e6 : 2e6 * ratio,
        .ratio = ratio,
        .low = ratio - width,
        .high = ratio + width,
        .pairs = 12,
        .verdict = verdict,
    };
    comparison_add(comparison, &change);
}

struct comparison sample_comparison(void) {
    struct comparison comparison = {
        .base_name = "main", .head_name = "HEAD", .threshold_percent = 5};
    sample_change(&comparison, "shrink", 1.1, VERDICT_SLOWER);
    sample_change(&comparison, "runs", 0.88, VERDICT_FASTER);
    sample_change(&comparison, "union-find", 1.002, VERDICT_SAME);
    sample_change(&comparison, "bfs-deque", 1.03, VERDICT_INCONCLUSIVE);
    sample_change(&comparison, ODD_NAME, NAN, VERDICT_NEW);
    sample_change(&comparison, WIDE_NAME, NAN, VERDICT_MISSING);
    sample_change(&comparison, LONG_NAME, 30, VERDICT_SLOWER);
    comparison.changes[comparison.count - 1].allowed = true;
    comparison_note(&comparison, "The compilers differ.");
    return comparison;
}

struct comparison sample_history(void) {
    static const char *const subjects[] = {"Tidy the parser", ODD_NAME, WIDE_NAME, LONG_NAME};
    struct comparison history = {.base_name = "v1", .head_name = "main", .threshold_percent = 5};
    double ratios[] = {1, 1};
    for (size_t number = 1; number <= 12; number++) {
        char hash[41];
        snprintf(hash, sizeof hash, "c%02zu%037d", number, 0);
        ratios[0] *= number == 8 ? 1.15 : 1.015;
        ratios[1] = number < 10 ? 1 : 0.5;
        for (size_t i = 0; i < 2; i++) {
            double ratio = number == 4 ? NAN : ratios[i];
            struct change change = {
                .row = sample_row((struct setup){"random", 64, 0.5, 1}, i ? ODD_NAME : "shrink", 1),
                .base = 2e6,
                .head = 2e6 * ratio,
                .ratio = ratio,
                .low = ratio * 0.98,
                .high = ratio * 1.02,
                .pairs = 12,
                .verdict = verdict_from_interval(ratio * 0.98, ratio * 1.02, 5),
                .head_commit = hash,
                .subject = subjects[number % 4],
                .commit_number = number};
            change.step = i == 0 && number == 8 ? 1.15 : i == 1 && number == 10 ? 0.5 : 0;
            change.row.detail = number == 4 ? "could not build it\nmain.c:1: error" : "";
            comparison_add(&history, &change);
        }
    }
    return history;
}
