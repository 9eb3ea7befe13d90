// Counts regions by following their coasts down the grid.
//
// Each end of a run of land is a strand: a coastline on its way down. From one row to the next
// most strands just carry on, in the same order. Only turns change anything: a summit starts two
// strands, and a valley joins two neighbours. Each strand knows the far end of its coastline, so a
// valley either closes a loop or splices two lines, in constant time and with no search.
//
// A region with b coastlines has Euler number 2 - b, or -b if it wraps round the torus both ways,
// which at most one can. So regions = (Euler number + loops) / 2, plus one if such a region exists.
// The Euler number is half of convex turns less concave ones.
//
// Each coastline carries the parity of its crossings of the seam. A simple loop wraps exactly when
// it crosses the seam or the top row an odd number of times, and if any does, no region wraps both
// ways. If none does, whatever lies outside all loops wraps both ways. That is land if the corner
// cell is land within an even number of loops, or forest within an odd number.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Twice a strand's number. The low bit says whether the way to it crosses the seam an odd number of
// times.
typedef uint32_t kr_strand;

enum {
    KR_TURN_WORDS = 256,    // whose turns are found in one go
    KR_TURNS_AT_ONCE = 128, // between two rounds of splicing
    KR_TAPE_COPY = 32,      // strands that one unconditional copy moves
};

// The strands of the latest row, as a queue: each row takes them from the front and puts them back
// at the end, changed by its turns.
typedef struct {
    kr_strand *read, *write;
    kr_strand *start, *limit; // past `limit`, the queue must move back to `start`
} kr_tape;

typedef struct {
    kr_tape tape;
    kr_strand *far_ends; // by strand number
    kr_strand *spares;   // unused pairs, each already the other's far end
    size_t spare_count;  // in strands
    uint32_t numbered;   // strand numbers given out
    uint32_t top_count;  // the first numbers stand for the strands' places in the top row
    uint64_t passed;     // strands in all the words so far
    uint64_t moved;      // those of them before the last turn, which the queue has moved
    uint64_t loops, turns, convex_turns;
    bool wraps;          // a loop goes round the torus
    bool corner_is_land; // column 0 of the top row
} kr_coast;

size_t kr_coast_memory(size_t cols);

// Starts at a top row with this many strands, in kr_coast_memory bytes.
void kr_coast_start(kr_coast *coast, void *memory, size_t cols, size_t strands,
                    bool corner_is_land);

// Makes sure of spares, and of room on the tape, for this many turns.
void kr_coast_prepare(kr_coast *coast, size_t turns);

// Joins each pair of strands that met in a valley, and keeps them as spares.
void kr_coast_splice(kr_coast *coast, const kr_strand *pairs, size_t strands);

// Moves any number of strands from the front of the queue to its end. The two that are last
// then also stand just before the front.
void kr_tape_rotate(kr_tape *tape, uint64_t count);

// The regions of a torus made of these stripes, each of which ends on the next one's top row.
// Uses the stripes up.
uint64_t kr_coast_regions(kr_coast *const *stripes, size_t count);
