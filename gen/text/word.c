#include "gen/text/source.h"

#include <string.h>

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
