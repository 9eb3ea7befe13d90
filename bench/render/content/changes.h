// What every format says about a comparison.
#pragma once

#include "bench/render/document/document.h"
#include "bench/render/document/phrase.h"
#include "bench/results/comparison.h"

enum { MOST_REMARKS_SHOWN = 40 };

// All of a comparison's changes, from those that matter most: failed rows, then slower ones.
struct changes {
    const struct comparison *comparison;
    const struct change **items; // for the caller to free
    size_t failing;              // how many of the first fail the comparison
    size_t notable;              // how many of the first are neither new nor the same
};

bool changes_sort(const struct comparison *comparison, struct changes *changes,
                  struct failure *failure);

// "shrink avx2 ×2": the variant, its instruction set, and its threads if more than one.
struct phrase change_name(const struct change *change);
// The verdict, or the status of a row that failed.
struct phrase change_verdict(const struct change *change);
enum tone change_tone(const struct change *change);
struct phrase change_interval(const struct change *change);

// "main → HEAD · time · threshold 5%"
struct phrase comparison_title(const struct comparison *comparison);
// "1 slower · 2 inconclusive · 128 same"
struct phrase comparison_counts(const struct comparison *comparison);
// The sentence that explains the exit code.
struct phrase comparison_reason(const struct comparison *comparison, enum tone *tone);
// "Passed", "Failed" or "Not decided", for the tone of that sentence.
const char *outcome_word(enum tone tone);

// A table, unless `count` is 0.
void write_changes(const struct document *document, enum metric metric,
                   const struct change *const *changes, size_t count);
// The rows' details, each said once for all the rows that share it, and the comparison's notes; at
// most `most` of either.
void say_comparison_remarks(const struct document *document, const struct changes *changes,
                            size_t most);
void say_rows_left_out(const struct document *document, const struct comparison *comparison,
                       size_t shown);
