#include "gen/text/source.h"

#include <stdio.h>

enum { LONGEST_NUMBER = 200, LONGEST_QUOTATION = 24, HUGE_EXPONENT = 1000 };

static uint64_t append_digit(uint64_t value, int digit) {
    return value > UINT32_MAX ? value : value * 10 + (uint64_t)digit;
}

size_t count_digits(struct source *source, size_t ahead, size_t most) {
    size_t count = 0;
    while (count < most && is_digit(source_peek(source, ahead + count))) {
        count++;
    }
    return count;
}

// Returns its end, which is `at` if there is none.
static size_t scan_exponent(struct source *source, size_t at, long *exponent) {
    int letter = source_peek(source, at);
    if (letter != 'e' && letter != 'E') {
        return at;
    }
    int sign = source_peek(source, at + 1);
    size_t start = at + 1 + (sign == '+' || sign == '-'),
           end = start + count_digits(source, start, LONGEST_NUMBER);
    for (size_t i = start; i < end && *exponent < HUGE_EXPONENT; i++) {
        *exponent = *exponent * 10 + source->at[i] - '0';
    }
    *exponent = sign == '-' ? -*exponent : *exponent;
    return end > start ? end : at;
}

struct number number_scan(struct source *source, size_t ahead, bool decimal_comma) {
    struct number number = {.negative = source_peek(source, ahead) == '-'};
    size_t start = ahead + number.negative,
           point = start + count_digits(source, start, LONGEST_NUMBER), end = point;
    if (point == start) {
        return (struct number){0};
    }
    int mark = source_peek(source, point);
    if (mark == '.' || (mark == ',' && decimal_comma && is_digit(source_peek(source, point + 1)))) {
        end = point + 1 + count_digits(source, point + 1, LONGEST_NUMBER);
    }
    long exponent = 0;
    number.length = scan_exponent(source, end, &exponent) - ahead;
    long whole_digits = (long)(point - start) + exponent;
    for (size_t i = start; i < end; i++) {
        int digit = source->at[i] - '0';
        if (i != point && whole_digits-- > 0) {
            number.value = append_digit(number.value, digit);
        } else if (i != point) {
            number.fraction |= digit != 0;
        }
    }
    for (; whole_digits > 0; whole_digits--) {
        number.value = append_digit(number.value, 0);
    }
    number.leading_zero = source->at[start] == '0' && point > start + 1;
    number.may_be_thousands =
        number.value > 0 && point <= start + 3 && end == point + 4 && end == ahead + number.length;
    return number;
}

bool ends_field(struct source *source, size_t ahead) {
    int byte = source_peek(source, ahead);
    return byte == ' ' || ends_line(byte) || byte == ',' || byte == ';' || byte == ']' ||
           is_blank(source_character(source, ahead));
}

bool refuse_text(struct source *source, size_t length, const char *remark, const char *expected) {
    char shown[LONGEST_QUOTATION + sizeof "<U+1FFFFF>"] = "";
    size_t used = 0, ahead = 0;
    while (ahead < length && used < LONGEST_QUOTATION) {
        struct character character = source_character(source, ahead);
        bool plain = character.code >= ' ' && character.code < 0x7f;
        used += (size_t)snprintf(shown + used, sizeof shown - used, plain ? "%c" : "<U+%04X>",
                                 character.code);
        ahead += character.length;
    }
    return source_fail(source, source->place, "found '%s%s'%s, expected %s", shown,
                       ahead < length ? "..." : "", remark, expected);
}

bool refuse_found(struct source *source, const char *expected) {
    int byte = source_peek(source, 0);
    if (ends_line(byte)) {
        return source_fail(source, source->place, "found the end of the %s, expected %s",
                           byte == SOURCE_END ? "input" : "line", expected);
    }
    size_t length = 0;
    bool quoted = false;
    do {
        byte = source_peek(source, length);
        struct character next = source_character(source, length);
        if (next.stray || (byte < ' ' && byte != '\t')) {
            source_skip(source, length);
            return source_fail(source, source->place,
                               next.stray ? "found the byte 0x%02x, which is not UTF-8; save the "
                                            "file as UTF-8"
                                          : "found the binary byte 0x%02x, expected text; save the "
                                            "numbers as plain text in UTF-8, as .npy or as Netpbm, "
                                            "or convert UTF-16 with iconv",
                               (unsigned)byte);
        }
        quoted ^= byte == '"';
        length += next.length;
    } while (length <= LONGEST_QUOTATION &&
             !(quoted ? ends_line(source_peek(source, length)) : ends_field(source, length)));
    return refuse_text(source, length, "", expected);
}
