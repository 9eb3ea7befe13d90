#include "kernels/donut/shrink/coast.h"

#include <string.h>

// A row has at most a strand at each border. Between two rows there are also two at the seam, and
// two that a word has started and the next has yet to join.
static size_t most_strands(size_t cols) {
    return cols + 6;
}

static size_t most_numbers(size_t cols) {
    return cols + most_strands(cols) + 2 * KR_TURNS_AT_ONCE;
}

// The queue travels along the tape, and is moved back about once in this many strands.
static size_t tape_travel(size_t cols) {
    return 2 * most_strands(cols) + 1024;
}

// A round of turns that starts before `limit` may copy and add this much after it. A valley's pair
// is read from before `start` even when there is no valley.
enum { TAPE_LEAD = 2, TAPE_OVERRUN = (KR_TURNS_AT_ONCE + 2) * (KR_TAPE_COPY + 2) };

size_t kr_coast_memory(size_t cols) {
    size_t tape = TAPE_LEAD + tape_travel(cols) + TAPE_OVERRUN;
    return (2 * most_numbers(cols) + tape) * sizeof(kr_strand);
}

void kr_coast_start(kr_coast *coast, void *memory, size_t cols, size_t strands,
                    bool corner_is_land) {
    kr_strand *far_ends = memory;
    kr_strand *tape = far_ends + 2 * most_numbers(cols) + TAPE_LEAD;
    uint32_t count = (uint32_t)strands;
    *coast = (kr_coast){
        .tape = {tape, tape + count, tape, tape + tape_travel(cols)},
        .far_ends = far_ends,
        .spares = far_ends + most_numbers(cols),
        .numbered = 2 * count,
        .top_count = count,
        .corner_is_land = corner_is_land,
    };
    for (uint32_t place = 0; place < count; place++) {
        tape[place] = far_ends[place] = 2 * (count + place);
        far_ends[count + place] = 2 * place;
    }
}

void kr_coast_prepare(kr_coast *coast, size_t turns) {
    if (coast->tape.write > coast->tape.limit) {
        kr_tape_rotate(&coast->tape, 0);
    }
    uint32_t number = coast->numbered;
    size_t count = coast->spare_count;
    for (; count < 2 * turns; count += 2, number += 2) {
        coast->spares[count] = coast->far_ends[number + 1] = 2 * number;
        coast->spares[count + 1] = coast->far_ends[number] = 2 * number + 2;
    }
    coast->numbered = number;
    coast->spare_count = count;
}

void kr_coast_splice(kr_coast *coast, const kr_strand *pairs, size_t strands) {
    kr_strand *far_ends = coast->far_ends;
    kr_strand *spares = coast->spares + coast->spare_count;
    uint32_t loops = 0;
    uint32_t wraps = 0;
    for (size_t i = 0; i < strands; i += 2) {
        kr_strand left = pairs[i];
        kr_strand right = pairs[i + 1];
        kr_strand left_end = far_ends[left / 2] ^ (left & 1);
        kr_strand right_end = far_ends[right / 2] ^ (right & 1);
        loops += (left_end ^ right) <= 1;
        wraps |= (left_end ^ right) == 1;
        far_ends[left_end / 2] = right_end ^ (left_end & 1);
        far_ends[right_end / 2] = left_end ^ (right_end & 1);
        spares[i] = far_ends[right / 2] = left & ~1U;
        spares[i + 1] = far_ends[left / 2] = right & ~1U;
    }
    coast->spare_count += strands;
    coast->loops += loops;
    coast->wraps |= wraps != 0;
}

void kr_tape_rotate(kr_tape *tape, uint64_t count) {
    kr_strand *read = tape->read;
    const size_t length = (size_t)(tape->write - read);
    if (count >= length) {
        count = length == 0 ? 0 : count % length;
    }
    // Turns that lie below one another are nearly a whole round apart, so the way back is short.
    const size_t back = length - count;
    if (back < count && read - tape->start >= (ptrdiff_t)back) {
        read = memcpy(read - back, read + count, back * sizeof *read);
    } else {
        if (tape->limit - tape->write < (ptrdiff_t)count) {
            read = memmove(tape->start, read, length * sizeof *read);
        }
        memcpy(read + length, read, count * sizeof *read);
        read += count;
    }
    memmove(read - 2, read + length - 2, 2 * sizeof *read);
    tape->read = read;
    tape->write = read + length;
}
