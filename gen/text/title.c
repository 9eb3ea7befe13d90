// A title is a few lines at the top that start with a word: a heading, or the names of columns.
#include "gen/text/internal.h"

#include <inttypes.h>
#include <string.h>

static bool splits_words(struct source *source, size_t ahead) {
    int byte = source_peek(source, ahead);
    return ends_field(source, ahead) || (byte != 0 && strchr("\"[()=", byte) != NULL);
}

static bool skip_title_line(struct source *source, bool triples, struct text_place *number) {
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
            *number = number->line == 0 && !triples ? last : *number;
        }
    }
    *number = number->line == 0 ? before_last : *number;
    return true;
}

bool title_skip(struct fields *fields, bool triples, struct text_place *number) {
    struct source *source = fields->source;
    struct text_report *report = &source->report;
    while (fields_next_line(fields)) {
        if (report->title_lines == MAX_TITLE_LINES ||
            !is_word(source, source_peek(source, 0) == '"')) {
            return true;
        }
        if (report->title_lines++ == 0) {
            report->title_line = source->place.line;
        }
        if (!skip_title_line(source, triples, number)) {
            return false;
        }
    }
    if (report->title_lines == 0) {
        return refuse_found(source, "a case");
    }
    return source_fail(
        source, source->place,
        "found the end of the input, expected a case; line %" PRIu64
        " starts with a word, so it was taken for a title (if it is a label, give --row-labels)",
        report->title_line);
}
