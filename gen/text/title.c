// A title is a few lines at the top that start with a word: a heading, or the names of columns.
#include "gen/text/title.h"

#include "gen/text/number.h"

#include <inttypes.h>
#include <string.h>

// More than this is prose, and not a file of cases.
enum { MAX_TITLE_LINES = 8 };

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

static bool spells(struct source *source, size_t ahead, const char *word) {
    for (; *word != '\0'; word++, ahead++) {
        if ((source_peek(source, ahead) | 0x20) != *word) {
            return false;
        }
    }
    return !is_letter(source_character(source, ahead).code);
}

static bool at_word(struct source *source) {
    // What programs write for a missing value starts a row of data.
    static const char *const values[] = {"nan", "inf", "infinity", "na", "n/a", "null"};
    size_t quote = source_peek(source, 0) == '"';
    for (size_t i = 0; i < sizeof values / sizeof values[0]; i++) {
        if (spells(source, quote, values[i])) {
            return false;
        }
    }
    return is_letter(source_character(source, quote).code);
}

static bool splits_words(struct source *source, size_t ahead) {
    int byte = source_peek(source, ahead);
    return ends_field(source, ahead) || (byte != 0 && strchr("\"[()=", byte) != NULL);
}

static bool skip_title_line(struct source *source, struct title_numbers *numbers) {
    struct text_place last = {0}, before_last = {0}; // of the last two words, if they are numbers
    bool in_word = false;
    for (int byte; !ends_line(byte = source_peek(source, 0)); source_skip_character(source)) {
        if (byte < ' ' && byte != '\t') {
            return refuse_found(source, "text");
        }
        bool was_in_word = in_word;
        in_word = !splits_words(source, 0);
        if (in_word && !was_in_word) {
            size_t length = number_scan(source, 0, false).length;
            bool is_number = length > 0 && splits_words(source, length);
            before_last = is_number ? last : (struct text_place){0};
            last = is_number ? source->place : (struct text_place){0};
            numbers->first = numbers->first.line == 0 ? last : numbers->first;
        }
    }
    numbers->closing_pair = numbers->closing_pair.line == 0 ? before_last : numbers->closing_pair;
    return true;
}

bool title_skip(struct fields *fields, struct title_numbers *numbers) {
    struct source *source = fields->source;
    struct text_report *report = &source->report;
    uint64_t blank_line;
    *numbers = (struct title_numbers){0};
    while (fields_next_line(fields, &blank_line)) {
        if (report->title_lines == MAX_TITLE_LINES || !at_word(source)) {
            return true;
        }
        if (report->title_lines++ == 0) {
            report->title_line = source->place.line;
        }
        if (!skip_title_line(source, numbers)) {
            return false;
        }
    }
    if (report->title_lines == 0) {
        return refuse_found(source, "a case");
    }
    return source_fail(source, source->place,
                       "found the end of the input, expected a case; line %" PRIu64
                       " starts with a word, so it was taken for a title",
                       report->title_line);
}
