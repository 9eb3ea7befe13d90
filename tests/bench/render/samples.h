// Made-up reports whose figures follow simple formulas.
#pragma once

#include "bench/render/render.h"
#include "bench/results/caveat.h"

// Names that would break out of one format or another, or that are hard to lay out.
#define ODD_NAME "<img src=x onerror=alert(1)>|*\"&\033[31m</script>"
#define WIDE_NAME                                                                                  \
    "아주긴이름을가진풀이프로그램과더긴이름을가진풀이프로그램과더긴이름을가진풀이프로그램"
#define LONG_NAME                                                                                  \
    "python3 /home/someone/contests/baekjoon/27211/WWWWWWWWWWWWWWWWWWWWWWWWWWWWWW/mine.py"

struct setup {
    const char *shape;
    int64_t n;
    double density;
    int64_t threads;
};

// An ok row of donut with this mean, an interval of ±1%, and a read floor of 0.05 ns a cell.
// Its texts last until the next call.
struct row sample_row(struct setup setup, const char *variant, double mean_ns);
void sample_add(struct report *report, struct row row);
// Sets the speed-ups of the rows from `first` on, which are of one workload.
void sample_rank(struct report *report, size_t first);

// The same row with samples that drift by half, as they do for every row that this is called on,
// and that differ from those others' by up to `noise`, a share. sample_pair then pairs them.
struct row sample_drifting(struct row row, double noise);
void sample_pair(struct report *report, size_t first);
// Paired rows with all that a run can add: two plugins, a command, a row that is too fast, a busy
// machine and simulated counts.
void sample_findings(struct report *report);

// Seven variants. `runs` wins up to n = 128, and from 256 `shrink` does, level with `shrink-omp`.
// `bfs-deque` takes 50 ns a cell, and every variant is 80% efficient on more threads.
void sample_variants(struct report *report, struct setup setup);
// That on 1 and 2 threads, at each n from `least` to `most` by doubling.
void sample_sizes(struct report *report, int64_t least, int64_t most);
// Kernels and processes with the names above, and every status.
void sample_oddities(struct report *report, int64_t n);

// Threshold 5%, with every verdict.
struct comparison sample_comparison(void);
void sample_change(struct comparison *comparison, const char *variant, double ratio,
                   enum verdict verdict);

// Twelve commits with odd subjects. `shrink` gains 1.5% in each, but 15% in the eighth, and the
// fourth does not build. ODD_NAME is twice as fast from the tenth on.
struct comparison sample_history(void);
