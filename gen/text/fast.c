// The clean form, 16 bytes at a time. The compiler's vector types become SSE2 or NEON, which every
// x86-64 and Arm64 has.
#include "gen/text/fast.h"

#include <string.h>

enum { LANES = 16 };
typedef uint8_t bytes __attribute__((vector_size(LANES)));
typedef uint16_t pairs __attribute__((vector_size(LANES)));
typedef uint16_t double_pairs __attribute__((vector_size(2 * LANES)));

struct cursor {
    const uint8_t *at, *end;
    uint8_t *cell, *cells_end;
    uint8_t separator;
};

static bytes load(const uint8_t *text) {
    bytes vector;
    memcpy(&vector, text, sizeof vector);
    return vector;
}

static bool any(bytes vector) {
    uint64_t halves[2];
    memcpy(halves, &vector, sizeof halves);
    return (halves[0] | halves[1]) != 0;
}

// A cell and its separator are 16 bits, which differ from those of "0 " in the lowest bit at most.
static struct cursor take_bits(struct cursor cursor) {
    const uint16_t zero = (uint16_t)('0' | cursor.separator << 8);
    const uint8_t *start = cursor.at;
    while (cursor.end - cursor.at >= 2 * LANES && cursor.cells_end - cursor.cell >= LANES) {
        const pairs halves[2] = {(pairs)load(cursor.at) ^ zero,
                                 (pairs)load(cursor.at + LANES) ^ zero};
        if (any((bytes)((halves[0] | halves[1]) >> 1))) {
            break;
        }
        double_pairs both;
        memcpy(&both, halves, sizeof both);
        bytes cells = __builtin_convertvector(both, bytes);
        memcpy(cursor.cell, &cells, sizeof cells);
        cursor.at += 2 * LANES;
        cursor.cell += LANES;
    }
    if (cursor.at != start) { // what follows the last separator is not known
        cursor.at -= 2;
        cursor.cell--;
    }
    return cursor;
}

// Each lane supposes that its byte is a separator, and works out the number that ends there from
// the four bytes before it. Returns false unless all 16 bytes are clean.
static bool convert_block(const uint8_t *text, bytes ends, bytes *values) {
    bytes ones = load(text - 1) - '0', tens = load(text - 2) - '0', hundreds = load(text - 3) - '0';
    bytes has_two = (bytes)(tens < 10), has_three = has_two & (bytes)(hundreds < 10);
    bytes has_four = has_three & (bytes)(load(text - 4) - '0' < 10);
    tens &= has_two;
    hundreds &= has_three;
    bytes low = tens * 10 + ones;
    *values = hundreds * 100 + low;

    bytes leading_zero = (bytes)(hundreds == 0) & (has_three | (has_two & (bytes)(tens == 0)));
    bytes too_large = has_four | (bytes)(hundreds > 2) | (bytes)((hundreds == 2) & (low > 55));
    bytes no_successor = (bytes)(load(text + 1) - '0' > 9);
    bytes stray = ~ends & (bytes)(load(text) - '0' > 9);
    return !any(stray | (ends & (leading_zero | too_large | no_successor)));
}

static struct cursor take_bytes(struct cursor cursor) {
    const uint8_t *start = cursor.at;
    while (cursor.end - cursor.at > LANES && cursor.cells_end - cursor.cell > LANES / 2) {
        bytes ends = (bytes)(load(cursor.at) == cursor.separator), values;
        if (!convert_block(cursor.at, ends, &values)) {
            break;
        }
        // Every lane is stored, but only the end of a number moves on: no branch to mispredict.
        ends &= 1;
        for (int lane = 0; lane < LANES; lane++) {
            *cursor.cell = values[lane];
            cursor.cell += ends[lane];
        }
        cursor.at += LANES;
    }
    while (cursor.at != start && cursor.at[-1] != cursor.separator) {
        cursor.at--;
    }
    return cursor;
}

// For the end of a row, which fills no vector.
static struct cursor take_singly(struct cursor cursor, uint32_t max_value) {
    while (cursor.cell != cursor.cells_end && cursor.end - cursor.at >= 5) {
        const uint8_t *text = cursor.at;
        uint32_t value = 0;
        size_t length = 0;
        for (; length < 3 && is_digit(text[length]); length++) {
            value = value * 10 + text[length] - '0';
        }
        if (text[length] != cursor.separator || !is_digit(text[length + 1]) || value > max_value ||
            (length > 1 && text[0] == '0')) {
            break;
        }
        *cursor.cell++ = (uint8_t)value;
        cursor.at += length + 1;
    }
    return cursor;
}

size_t fast_cells(struct source *source, uint8_t separator, uint32_t max_value, uint8_t *cells,
                  size_t room) {
    if (!is_digit(source_peek(source, 0))) {
        return 0;
    }
    struct cursor cursor = {source->at, source->end, cells, cells + room, separator};
    if (max_value == 1) {
        cursor = take_bits(cursor);
    } else if (max_value == UINT8_MAX) {
        cursor = take_bytes(cursor);
    }
    cursor = take_singly(cursor, max_value);
    source_skip(source, (size_t)(cursor.at - source->at));
    return (size_t)(cursor.cell - cells);
}
