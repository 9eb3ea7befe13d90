// What reports, comparisons and histories say, in any format.
#pragma once

#include "bench/render/races/races.h"
#include "bench/results/comparison.h"
#include "bench/results/gradebook.h"

// A whole report as running text and tables, for the terminal and Markdown.
void write_report(const struct document *document, const struct report *report);
void write_grades(const struct document *document, const struct gradebook *book);

// The workload; or all that a sweep's workloads share, and what was swept.
struct phrase race_title(const struct race *race);
// What the marks in its table mean.
struct phrase race_marks(const struct race *race);
enum tone placing_tone(const struct placing *placing);
// Its cost, or the status of a row that has none.
struct phrase placing_figure(const struct race *race, const struct placing *placing);
void write_ranking_table(const struct document *document, const struct race *race);
void write_sweep_table(const struct document *document, const struct race *race);
void say_efficiency(const struct document *document, const struct race *race);
// Who leads where, in a sentence: over which ranges of a scale, or on which shapes or files.
struct phrase curve_leads(const struct curve *curve);

// What a point shows, in words that claim no more than its rows do.
struct headline {
    struct phrase verdict; // "2 threads: shrink wins", without a full stop
    struct phrase margin;  // sentences, such as "It is 2.90× as fast as runs."; may be empty
};

struct headline point_headline(const struct race *race, const struct point *point);
// The headline and the contrasts of each featured point, from the one at `first` on.
void say_findings(const struct document *document, const struct race *race, size_t first);
// The speed-ups between rows that differ in one thing, such as "bfs-bitset against bfs-array".
void say_contrasts(const struct document *document, const struct race *race,
                   const struct point *point);
// What --explain adds: Valgrind's counts for each item, and how they differ.
void write_simulations(const struct document *document, const struct race *race);
// "3.4% faster (2.7 to 4.1)" or "2.10× as slow (2.05 to 2.15)". Unless `other` is empty, it is
// named before the interval.
struct phrase phrase_speedup(struct estimate speedup, const char *other);

enum tone status_tone(const struct row *row);
// Why rows were skipped or failed, and whatever else a reader must know to compare them fairly.
void say_remarks(const struct document *document, const struct race *race);
void say_if_busy(const struct document *document, const struct report *report);
// The closing line of a report: whether its answers agree.
void say_agreement(const struct document *document, const struct report *report);

// A comparison's changes, or those of a history's newest commit, from those that matter most.
struct summary {
    const struct comparison *comparison;
    const struct change **changes; // for the caller to free
    size_t count;
    size_t notable;       // how many of the first stay in view: none that is new or the same
    struct phrase title;  // "main → HEAD · time · threshold 5%"
    struct phrase counts; // "1 slower · 2 inconclusive · 128 same"
    struct phrase reason; // the sentence that explains the exit code
    const char *outcome;  // "Passed", "Failed" or "Not decided"
    enum tone tone;
};

struct summary comparison_summary(const struct comparison *comparison);
// "shrink avx2 ×2": the variant, its instruction set, and its threads if more than one.
struct phrase change_name(const struct change *change);
// The verdict, or the status of a row that failed.
struct phrase change_verdict(const struct comparison *comparison, const struct change *change);
enum tone change_tone(const struct change *change);
struct phrase change_interval(const struct change *change);
// A table of the changes from `first` up to `end`.
void write_changes(const struct document *document, const struct summary *summary, size_t first,
                   size_t end);
// The rows' details, each said once for all the rows that share it, and the comparison's notes; at
// most `most` of either.
void say_comparison_remarks(const struct document *document, const struct summary *summary,
                            size_t most);

// A commit of a history, against the last one before it that was measured, or else the oldest.
struct step {
    const struct change *change;
    size_t commits; // that it spans
    enum tone tone; // TONE_PLAIN unless the step is confirmed
};

// One row through the commits of a history, oldest first.
struct trend {
    const struct step *steps;
    size_t count;
    double threshold_percent;
    double movement; // the greatest change, as a logarithm
};

struct trends {
    struct trend *items; // those that end in failure first, and then by how far they moved
    size_t shown, count; // how many of the first get a table of their own
    struct arena *arena; // for the caller to free
};

extern const char STEP_LEGEND[];
struct trends history_trends(const struct comparison *history, size_t most_shown);
struct phrase trend_title(const struct trend *trend);
// The total, and the largest confirmed step.
struct phrase trend_total(const struct trend *trend);
// A line for each commit. `with_bars` is for formats that have no charts.
void write_trend(const struct document *document, const struct trend *trend, bool with_bars);
// The whole history. The last line is the last note, which is what bisect has found.
void write_history(const struct document *document, const struct summary *summary);
