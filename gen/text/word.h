// Tells words and comments from data, in the text `ahead` of the reader's place.
#pragma once

#include "gen/text/source.h"

// More than this is prose, and not a file of cases.
enum { MAX_TITLE_LINES = 8 };

// Whether the word, given in lower case, stands there in any case.
bool spells(struct source *source, size_t ahead, const char *word);
// What programs write for a missing value, such as nan.
bool is_missing_value(struct source *source, size_t ahead);
// A letter that does not start a missing value.
bool is_word(struct source *source, size_t ahead);
// A '#', perhaps after a quote, that does not start a spreadsheet's error.
bool is_comment(struct source *source, size_t ahead);
