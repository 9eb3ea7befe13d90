// Applies turns to the queue of strands. Where turns fall is random, so the loops here are written
// to have no branch that depends on it.
#pragma once

#include "kernels/bits.h"
#include "kernels/donut/shrink/coast.h"
#include "kernels/donut/shrink/turns.h"

// The words that have a turn, in order. Their turns move to the front of `masks.turns`.
typedef struct {
    kr_turn_masks masks;
    uint64_t marks[KR_TURN_WORDS]; // the word's index times 2^32, plus the strands before it
    size_t count;
    uint32_t strands; // in all words
} kr_turn_list;

KR_INLINE void kr_list_turns(kr_turn_list *list, size_t word_count) {
    size_t listed = 0;
    uint64_t mark = 0;
#pragma GCC unroll 4
    for (size_t word = 0; word < word_count; word++) {
        uint64_t turns = list->masks.turns[word];
        list->masks.turns[listed] = turns;
        list->marks[listed] = mark;
        listed += turns != 0;
        mark += (UINT64_C(1) << 32) + kr_popcount(list->masks.strands[word]);
    }
    list->masks.turns[listed] = 0;
    list->count = listed;
    list->strands = (uint32_t)mark;
}

// Copying more than is needed costs less than a branch on how much.
KR_INLINE void kr_tape_advance(kr_tape *tape, kr_strand **read, kr_strand **write, uint64_t count) {
    if (__builtin_expect(count > KR_TAPE_COPY || count > (uint64_t)(*write - *read) ||
                             *write > tape->limit,
                         0)) {
        tape->read = *read;
        tape->write = *write;
        kr_tape_rotate(tape, count);
        *read = tape->read;
        *write = tape->write;
        return;
    }
    enum { PER_VECTOR = KR_VECTOR_BYTES / sizeof(kr_strand) };
#pragma GCC unroll 8
    for (size_t at = 0; at < KR_TAPE_COPY; at += PER_VECTOR) {
        kr_store(*write + at, kr_load(*read + at));
    }
    *read += count;
    *write += count;
}

// How far the list has been applied.
typedef struct {
    size_t item;
    uint64_t turns; // what is left of that item's
    uint64_t moved; // strands, counted from the list's first word
} kr_turn_cursor;

// Applies at most `most` turns. Each is handled as both a summit and a valley, and the pointers
// then move so as to keep only the right one.
KR_INLINE void kr_apply_turns(kr_coast *coast, const kr_turn_list *list, kr_turn_cursor *cursor,
                              size_t most, uintptr_t *ahead) {
    kr_strand met[2 * KR_TURNS_AT_ONCE];
    size_t met_count = 0;
    kr_coast_reserve(coast, most);
    const kr_strand *spare = coast->spares + coast->spare_count;
    kr_strand *read = coast->tape.read;
    kr_strand *write = coast->tape.write;
    kr_turn_cursor at = *cursor;
    size_t done = 0;
    for (; done < most && at.turns != 0; done++) {
        kr_prefetch_next(ahead, 1);
        uint64_t bit = at.turns & -at.turns;
        uint64_t word = list->marks[at.item] >> 32;
        size_t valley = (list->masks.valleys[word] & bit) != 0;
        uint64_t passed = (uint32_t)list->marks[at.item] +
                          kr_popcount(list->masks.strands[word] & (bit - 1)) + valley;
        kr_tape_advance(&coast->tape, &read, &write, passed - at.moved);
        at.moved = passed;

        uint64_t pair;
        memcpy(&pair, spare - 2, sizeof pair);
        pair |= bit & 1; // only the seam's summit is in bit 0
        memcpy(met + met_count, write - 2, sizeof pair);
        memcpy(write, &pair, sizeof pair);
        write += 2 - 4 * (ptrdiff_t)valley;
        spare -= 2 - 2 * valley;
        met_count += 2 * valley;

        uint64_t next = list->masks.turns[at.item + 1];
        at.turns ^= bit;
        size_t finished = at.turns == 0;
        at.turns |= next & -finished;
        at.item += finished;
    }
    *cursor = at;
    coast->turns += done;
    coast->tape.read = read;
    coast->tape.write = write;
    coast->spare_count = (size_t)(spare - coast->spares);
    kr_coast_splice(coast, met, met_count);
}

// Follows the coasts through `rows` packed rows, which come right after the row above them.
static inline void kr_trace(const kr_layout *layout, const uint64_t *packed, size_t rows,
                            kr_coast *coast, uintptr_t *unfetched) {
    uintptr_t ahead = *unfetched;
    _Alignas(64) kr_turn_list list;
    size_t total = rows * layout->words;
    for (size_t first = 0; first < total; first += KR_TURN_WORDS) {
        size_t count = total - first < KR_TURN_WORDS ? total - first : KR_TURN_WORDS;
        coast->convex_turns += kr_find_turns(*layout, packed + first, first % layout->words, count,
                                             &list.masks, &ahead);
        kr_list_turns(&list, count);
        kr_turn_cursor cursor = {.turns = list.masks.turns[0], .moved = -coast->tape.owed};
        while (cursor.turns != 0) {
            // A small grid should not pay for making many spares.
            size_t guess = 2 * list.count + 8;
            kr_apply_turns(coast, &list, &cursor,
                           guess < KR_TURNS_AT_ONCE ? guess : KR_TURNS_AT_ONCE, &ahead);
        }
        coast->tape.owed = list.strands - cursor.moved;
    }
    *unfetched = ahead;
}
