// A small grid with a few long runs, which no steps would shrink away, is counted in less time than
// following its coasts takes to set up: each run is a label, and runs that touch are merged.
#pragma once

#include "kernels/bits.h"
#include "kernels/donut/shrink/sweep.h"

enum { KR_FEW_RUNS = 5 }; // in an average row; beyond that, the merges' branches cost more

// The bits in which a run starts.
KR_INLINE uint64_t kr_run_starts(uint64_t land, uint64_t owned) {
    return land & ~(land + land) & owned;
}

// A label leads to a lower one in its region, unless it is the lowest. False if the two were in one
// region already.
KR_INLINE bool kr_merge_labels(uint8_t *leads, size_t first, size_t second) {
    while (leads[first] != first) {
        first = leads[first];
    }
    while (leads[second] != second) {
        second = leads[second];
    }
    leads[first] = leads[second] = (uint8_t)(first < second ? first : second);
    return first != second;
}

// Takes at most KR_LOW_ROWS rows. False if they have too many runs.
static inline bool kr_count_few_runs(const kr_layout *layout, const uint64_t *rows, size_t count,
                                     uint64_t *regions) {
    // A row's first label is for column 0, which the row's last run reaches again if it is land.
    uint8_t firsts[KR_LOW_ROWS + 1], leads[KR_LOW_ROWS * (1 + KR_FEW_RUNS)];
    const size_t words = layout->words;
    size_t runs = 0;
    for (size_t row = 0; row < count; row++) {
        firsts[row] = (uint8_t)(row + runs);
        for (size_t word = 0; word < words; word++) {
            runs += kr_popcount(kr_run_starts(rows[row * words + word], layout->owned[word]));
        }
        if (runs > KR_FEW_RUNS * count) {
            return false;
        }
    }
    firsts[count] = (uint8_t)(count + runs);
    for (size_t label = 0; label < sizeof leads; label++) {
        leads[label] = (uint8_t)label;
    }
    for (size_t row = 0, before = count - 1; row < count; before = row++) {
        const uint64_t *above = rows + before * words, *below = rows + row * words;
        size_t upper = firsts[before], lower = firsts[row];
        if (below[0] & 1) {
            runs += !kr_merge_labels(leads, lower, firsts[row + 1] - 1U);
            runs -= (above[0] & 1) && kr_merge_labels(leads, upper, lower);
        }
        for (size_t word = 0; word < words; word++) {
            const uint64_t owned = layout->owned[word];
            const uint64_t upper_starts = kr_run_starts(above[word], owned);
            const uint64_t lower_starts = kr_run_starts(below[word], owned);
            for (uint64_t left = kr_run_starts(above[word] & below[word], owned); left != 0;
                 left &= left - 1) {
                const uint64_t so_far = left ^ (left - 1);
                runs -= kr_merge_labels(leads, upper + kr_popcount(upper_starts & so_far),
                                        lower + kr_popcount(lower_starts & so_far));
            }
            upper += kr_popcount(upper_starts);
            lower += kr_popcount(lower_starts);
        }
    }
    *regions = runs;
    return true;
}
