// Applies turns to the queue of strands. Where turns fall is random, so the loops here are written
// to have no branch that depends on it.
#pragma once

#include "kernels/bits.h"
#include "kernels/donut/shrink/coast.h"
#include "kernels/donut/shrink/turns.h"

// A turn's place is 64 times its word, plus its bit.
typedef uint16_t kr_place;

// A word seldom has more turns than this, so that many are listed without asking.
enum { KR_USUAL_TURNS = 2 };

// Returns the end of the list.
KR_INLINE kr_place *kr_list_turns(const kr_turn_masks *masks, size_t words, kr_place *list) {
    for (size_t first = 0; first < words; first += 64) {
        for (uint64_t left = masks->turning_words[first / 64]; left != 0; left &= left - 1) {
            const size_t word = first + kr_lowest_bit(left);
            uint64_t turns = masks->turns[word];
            const size_t count = kr_popcount(turns);
#pragma GCC unroll 4
            for (size_t i = 0; i < KR_USUAL_TURNS; i++, turns &= turns - 1) {
                list[i] = (kr_place)(64 * word + kr_lowest_bit(turns));
            }
            for (size_t i = KR_USUAL_TURNS; __builtin_expect(i < count, 0);
                 i++, turns &= turns - 1) {
                list[i] = (kr_place)(64 * word + kr_lowest_bit(turns));
            }
            list += count;
        }
    }
    return list;
}

enum { KR_VECTOR_STRANDS = KR_VECTOR_BYTES / sizeof(kr_strand) };

// Copying more than is needed costs less than a branch on how much.
KR_INLINE void kr_copy_strands(kr_strand *to, const kr_strand *from, size_t vectors) {
    kr_u64s copied[KR_TAPE_COPY / KR_VECTOR_STRANDS];
#pragma GCC unroll 8
    for (size_t i = 0; i < vectors; i++) {
        copied[i] = kr_load(from + i * KR_VECTOR_STRANDS);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < vectors; i++) {
        kr_store(to + i * KR_VECTOR_STRANDS, copied[i]);
    }
}

// kr_tape_rotate for a queue that is kept in registers. Returns its new front. Less of a short
// queue is copied, since a load that reaches its end waits for the last copy.
KR_INLINE kr_strand *kr_tape_advance(kr_tape *tape, kr_strand *read, size_t length, uint64_t count,
                                     bool is_short) {
    const size_t whole = KR_TAPE_COPY / KR_VECTOR_STRANDS, vectors = whole - is_short * whole / 4;
    if (__builtin_expect(count > vectors * KR_VECTOR_STRANDS || count > length, 0)) {
        tape->read = read;
        tape->write = read + length;
        kr_tape_rotate(tape, count);
        return tape->read;
    }
    kr_copy_strands(read + length, read, vectors);
    return read + count;
}

// Leaves whole rounds of the queue out of `count`, but not the two strands that a valley needs. A
// short queue goes round between two turns too often for a branch.
KR_INLINE uint64_t kr_without_rounds(uint64_t count, size_t length) {
    if (length == 0 || count > UINT32_MAX) {
        return count;
    }
    const uint32_t kept = count < 2 ? (uint32_t)count : 2;
    return kept + ((uint32_t)count - kept) % (uint32_t)length;
}

// Applies at most KR_TURNS_AT_ONCE turns. Each is handled as both a summit and a valley, and the
// pointers then move so as to keep only the right one.
//
// A load from a copy that is still on its way to the cache would stall every turn. So a valley's
// pair is taken from where it was copied from, just before the front of the queue, and a summit
// leaves its pair there too, for a valley that follows at once.
KR_INLINE void kr_apply_turns(kr_coast *coast, const kr_turn_masks *masks, const kr_place *places,
                              size_t count, bool is_short, uintptr_t *ahead) {
    kr_strand met[2 * KR_TURNS_AT_ONCE];
    size_t valleys = 0;
    kr_coast_prepare(coast, count);
    const kr_strand *spare = coast->spares + coast->spare_count; // as if all were summits
    kr_strand *read = coast->tape.read;
    size_t length = (size_t)(coast->tape.write - read);
    uint64_t moved = coast->moved - coast->passed; // from the first word of `masks`
    uint64_t odd_turns = 0;
    for (const kr_place *place = places; place < places + count; place++) {
        const size_t word = (size_t)*place / 64;
        const unsigned bit = *place % 64U;
        const size_t valley = (masks->valleys[word] >> bit) & 1;
        const uint64_t passed = kr_strands_before(masks, word) + valley +
                                kr_popcount(kr_bits_below(masks->strands[word], bit));
        const uint64_t gap = is_short ? kr_without_rounds(passed - moved, length) : passed - moved;
        read = kr_tape_advance(&coast->tape, read, length, gap, is_short);
        kr_prefetch_next(ahead, 1);
        moved = passed;
        odd_turns += passed & 1;

        uint64_t pair;
        spare -= 2;
        memcpy(&pair, spare + 2 * valleys, sizeof pair);
        pair += bit == 0; // only the seam's summit is in bit 0
        memcpy(met + 2 * valleys, read - 2, sizeof pair);
        memcpy(read - 2, &pair, sizeof pair);
        memcpy(read + length, &pair, sizeof pair);
        length += 2 - 4 * valley;
        valleys += valley;
    }
    coast->moved = coast->passed + moved;
    coast->turns += count;
    // Land and forest alternate from strand to strand, which tells what is inside a turn.
    coast->convex_turns +=
        (coast->passed & 1) != coast->corner_is_land ? odd_turns : count - odd_turns;
    coast->tape.read = read;
    coast->tape.write = read + length;
    coast->spare_count = (size_t)(spare - coast->spares) + 2 * valleys;
    kr_coast_splice(coast, met, 2 * valleys);
}

// Follows the coasts through `rows` packed rows, which come right after the row above them.
static inline void kr_trace(const kr_layout *layout, const uint64_t *packed, size_t rows,
                            kr_coast *coast, uintptr_t *unfetched) {
    uintptr_t ahead = *unfetched;
    _Alignas(64) kr_turn_masks masks;
    kr_place list[64 * KR_TURN_WORDS + KR_USUAL_TURNS];
    kr_u64s closed = ~(kr_u64s){0};
    const size_t total = rows * layout->words;
    for (size_t first = 0; first < total; first += KR_TURN_WORDS) {
        size_t words = total - first < KR_TURN_WORDS ? total - first : KR_TURN_WORDS;
        kr_find_turns(*layout, packed + first, first % layout->words, words, &masks, &closed,
                      &ahead);
        size_t turns = (size_t)(kr_list_turns(&masks, words, list) - list);
        for (size_t done = 0; done < turns; done += KR_TURNS_AT_ONCE) {
            const size_t count = turns - done < KR_TURNS_AT_ONCE ? turns - done : KR_TURNS_AT_ONCE;
            // Two copies of the loop, so that a long queue pays nothing for the division.
            if (coast->tape.write - coast->tape.read <= KR_TAPE_COPY) {
                kr_apply_turns(coast, &masks, list + done, count, true, &ahead);
            } else {
                kr_apply_turns(coast, &masks, list + done, count, false, &ahead);
            }
        }
        coast->passed += kr_strands_before(&masks, words);
    }
    *unfetched = ahead;
}

// The turns in at most KR_TURN_WORDS words of packed rows, which come right after the row above.
static inline size_t kr_count_turns(const kr_layout *layout, const uint64_t *packed, size_t words) {
    _Alignas(64) kr_turn_masks masks;
    kr_u64s closed = ~(kr_u64s){0};
    kr_find_turns(*layout, packed, 0, words, &masks, &closed, &(uintptr_t){(uintptr_t)packed});
    size_t turns = 0;
    for (size_t word = 0; word < words; word++) {
        turns += kr_popcount(masks.turns[word]);
    }
    return turns;
}
