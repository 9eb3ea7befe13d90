// The clean form, 16 bytes at a time. The compiler's vector types become SSE2 or NEON, which every
// x86-64 and Arm64 has.
#include "gen/text/internal.h"

#include <string.h>

enum { LANES = 16, NUMBER_BYTES = 11 }; // ten digits and what follows them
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

static inline struct cursor take_cells(struct cursor cursor, uint32_t max_value) {
    if (max_value == 1) {
        cursor = take_bits(cursor);
    } else if (max_value == UINT8_MAX) {
        cursor = take_bytes(cursor);
    }
    return take_singly(cursor, max_value);
}

size_t fast_cells(struct source *source, uint8_t separator, uint32_t max_value, uint8_t *cells,
                  size_t room) {
    if (!is_digit(source_peek(source, 0))) {
        return 0;
    }
    struct cursor cursor = take_cells(
        (struct cursor){source->at, source->end, cells, cells + room, separator}, max_value);
    source_skip(source, (size_t)(cursor.at - source->at));
    return (size_t)(cursor.cell - cells);
}

// Reads up to ten digits, the first eight as one word and without a branch on their number, which
// is hard to predict. Returns their end, or NULL unless they are a number of the clean form.
static inline const uint8_t *take_number(const uint8_t *text, uint32_t max_value,
                                         uint32_t *number) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first digit is the low byte");
    const uint64_t each_byte = 0x0101010101010101;
    uint64_t digits;
    memcpy(&digits, text, sizeof digits);
    digits ^= '0' * each_byte;
    // Adding 0x76 carries a byte above 9 into its top bit. Only the first such byte matters.
    uint64_t others = (digits | (digits + 0x76 * each_byte)) & 0x80 * each_byte;
    size_t length = others != 0 ? (size_t)__builtin_ctzll(others) / 8 : 8;
    if (length == 0 || (text[0] == '0' && length > 1)) {
        return NULL;
    }
    // Neighbours merge into numbers of two, four and then eight digits.
    uint64_t value = digits << (64 - 8 * length);
    value = (value * 10 + (value >> 8)) & 0x00ff00ff00ff00ff;
    value = (value * 100 + (value >> 16)) & 0x0000ffff0000ffff;
    value = (value * 10000 + (value >> 32)) & 0xffffffff;
    for (; length < 10 && is_digit(text[length]); length++) {
        value = value * 10 + text[length] - '0';
    }
    *number = (uint32_t)value;
    return value <= max_value ? text + length : NULL;
}

// The start of the next line, or NULL unless `length` bytes of it and a number more lie in the
// buffer.
static const uint8_t *next_line(const struct source *source, size_t length) {
    const uint8_t *text = source->at;
    if ((size_t)(source->end - text) < 2 + length + NUMBER_BYTES) {
        return NULL;
    }
    text += text[0] == '\r';
    return *text == '\n' ? text + 1 : NULL;
}

static bool is_separator(uint8_t byte) {
    return byte == ' ' || byte == ',' || byte == '\t' || byte == ';';
}

static bool pass_line(struct source *source, const uint8_t *start, const uint8_t *end) {
    if (end == NULL || !ends_line(*end)) {
        return false;
    }
    source->at = end;
    source->place = (struct text_place){source->place.line + 1, 1 + (uint64_t)(end - start)};
    return true;
}

bool fast_line(struct source *source, uint32_t max_value, uint32_t *values, size_t count) {
    const uint8_t *start = next_line(source, (count - 1) * NUMBER_BYTES);
    const uint8_t *at = start != NULL ? take_number(start, max_value, &values[0]) : NULL;
    if (at == NULL || !is_separator(*at)) {
        return false;
    }
    const uint8_t separator = *at;
    for (size_t i = 1; i < count && at != NULL; i++) {
        at = *at == separator ? take_number(at + 1, max_value, &values[i]) : NULL;
    }
    return pass_line(source, start, at);
}

bool fast_row(struct source *source, uint8_t *separator, uint32_t max_value, uint8_t *cells,
              size_t count) {
    const uint8_t *start = next_line(source, count * (max_value == 1 ? 2 : 4));
    uint32_t value;
    const uint8_t *at = start != NULL ? take_number(start, max_value, &value) : NULL;
    if (at == NULL || (*separator != 0 ? *at != *separator : !is_separator(*at))) {
        return false;
    }
    struct cursor cursor =
        take_cells((struct cursor){start, source->end, cells, cells + count - 1, *at}, max_value);
    at = cursor.cell == cursor.cells_end ? take_number(cursor.at, max_value, &value) : NULL;
    // Many programs write a separator after the last cell too.
    if (at == NULL || !pass_line(source, start, at + (*at == cursor.separator))) {
        return false;
    }
    *cursor.cell = (uint8_t)value;
    *separator = cursor.separator;
    return true;
}
