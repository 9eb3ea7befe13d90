#include "gen/text/writer.h"

#include <string.h>

char *text_write_line(char *text, const uint32_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char reversed[10];
        size_t length = 0;
        uint32_t rest = numbers[i];
        do {
            reversed[length++] = (char)('0' + rest % 10);
            rest /= 10;
        } while (rest > 0);
        while (length > 0) {
            *text++ = reversed[--length];
        }
        *text++ = i + 1 < count ? ' ' : '\n';
    }
    return text;
}

static uint8_t all_bits(const uint8_t *cells, size_t count) {
    uint8_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits |= cells[i];
    }
    return bits;
}

// Plain enough for the compiler to vectorise.
static char *write_digits(char *restrict text, const uint8_t *restrict cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        text[2 * i] = (char)('0' + cells[i]);
        text[2 * i + 1] = ' ';
    }
    return text + 2 * count;
}

// Stores three digits and a space, less the leading zeros, in one word and without a branch.
static char *write_bytes(char *restrict text, const uint8_t *restrict cells, size_t count) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first digit is the low byte");
    for (size_t i = 0; i < count; i++) {
        uint32_t value = cells[i];
        uint32_t zeros = (uint32_t)(value < 100) + (uint32_t)(value < 10);
        uint32_t word = 0x20303030 + value / 100 + (value / 10 % 10 << 8) + (value % 10 << 16);
        word >>= 8 * zeros;
        memcpy(text, &word, sizeof word);
        text += sizeof word - zeros;
    }
    return text;
}

char *text_write_rows(char *text, const uint8_t *cells, size_t rows, size_t cols) {
    for (size_t row = 0; row < rows; row++, cells += cols) {
        text = all_bits(cells, cols) < 10 ? write_digits(text, cells, cols)
                                          : write_bytes(text, cells, cols);
        text[-1] = '\n';
    }
    return text;
}
