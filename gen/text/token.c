// What lies ahead: a number, a word or a comment, and how a message quotes it.
#include "gen/text/source.h"

#include <stdio.h>
#include <string.h>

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

// Beyond ASCII, all but the blocks of signs, spaces and common digits pass for letters.
static bool is_letter(uint32_t code) {
    static const uint32_t others[][2] = {
        {0x80, 0xbf},     {0x660, 0x66d}, {0x6f0, 0x6f9},   {0x966, 0x96f},
        {0x2000, 0x303f}, {0xe50, 0xe59}, {0xfe00, 0xff20}, {0xffe0, 0xffff},
    };
    for (size_t i = 0; i < sizeof others / sizeof others[0]; i++) {
        if (code >= others[i][0] && code <= others[i][1]) {
            return false;
        }
    }
    return code >= 0x80 || ((code | 0x20) >= 'a' && (code | 0x20) <= 'z');
}

const char *spells(struct source *source, size_t ahead, const char *words) {
    for (const char *word = words; *word != '\0'; word = strchr(word, ' ') + 1) {
        size_t same = 0;
        while (word[same] != ' ' && (source_peek(source, ahead + same) | 0x20) == word[same]) {
            same++;
        }
        if (word[same] == ' ' && !is_letter(source_character(source, ahead + same).code)) {
            return word;
        }
    }
    return NULL;
}

bool is_missing_value(struct source *source, size_t ahead) {
    return spells(source, ahead, "nan inf infinity na n/a null ") != NULL;
}

bool is_word(struct source *source, size_t ahead) {
    struct character first = source_character(source, ahead);
    return first.stray || (is_letter(first.code) && !is_missing_value(source, ahead));
}

// After a '#': the rest of a cell such as #N/A, #DIV/0! or #NAME?, in any language. Taking it for a
// comment would drop its row unnoticed.
static bool is_spreadsheet_error(struct source *source, size_t ahead) {
    static const char *const unmarked[] = {"N/A", "N/B", "N/D", "NV"};
    char code[16] = "";
    size_t length = 0;
    for (; length + 1 < sizeof code && !ends_field(source, ahead + length); length++) {
        int byte = source->at[ahead + length];
        if (byte == '"' || (byte >= 'a' && byte <= 'z')) {
            break;
        }
        code[length] = (char)byte;
    }
    bool is_code = length >= 4 && (code[length - 1] == '!' || code[length - 1] == '?');
    for (size_t i = 0; i < sizeof unmarked / sizeof unmarked[0]; i++) {
        is_code |= strcmp(code, unmarked[i]) == 0;
    }
    int next = source_peek(source, ahead + length);
    return is_code && (next == ' ' ? is_digit(source_peek(source, ahead + length + 1))
                                   : next == '"' || ends_field(source, ahead + length));
}

bool is_comment(struct source *source, size_t ahead) {
    ahead += source_peek(source, ahead) == '"';
    return source_peek(source, ahead) == '#' && !is_spreadsheet_error(source, ahead + 1);
}
