// What all the renderings of a comparison share.
#pragma once

#include "bench/render/document/document.h"
#include "bench/render/document/phrase.h"
#include "bench/results/comparison.h"

// Fills in at most `most` changes, in their order, and returns how many. Where some must be left
// out, those that fail the comparison are the last to go.
size_t pick_changes(const struct comparison *comparison, const struct change **picked, size_t most);

// "shrink avx2 ×2": the variant, its instruction set, and its threads if more than one.
struct phrase change_name(const struct change *change);
// Slower, but named by --allow.
bool change_is_excused(const struct change *change);
// The verdict, or the status of a row that failed.
struct phrase change_verdict(const struct change *change);
enum tone change_tone(const struct change *change);
struct phrase change_interval(const struct change *change);
// "main → HEAD · time · threshold 5%"
struct phrase comparison_title(const struct comparison *comparison);
// The sentence that explains the exit code.
struct phrase comparison_reason(const struct comparison *comparison, enum tone *tone);

// The details of the picked rows, how many were left out, and the comparison's notes.
void say_comparison_remarks(const struct document *document, const struct comparison *comparison,
                            const struct change *const *picked, size_t count);
enum { MOST_CHANGES = 200 };
void write_changes(const struct document *document, enum metric metric,
                   const struct change *const *picked, size_t count);
