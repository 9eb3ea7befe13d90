// Headings and paragraphs in any of the three formats, so that what is said is written only once.
// Every text is escaped here. Lack of memory sticks in `out`.
#pragma once

#include "bench/base/buffer.h"

enum format { FORMAT_TERMINAL, FORMAT_MARKDOWN, FORMAT_HTML };

// Emphasis only ever repeats what the words say.
enum tone { TONE_PLAIN, TONE_STRONG, TONE_FAINT, TONE_GOOD, TONE_DOUBT, TONE_BAD };

struct document {
    struct buffer *out;
    enum format format;
    bool colour; // on a terminal
};

void document_heading(const struct document *document, const char *text);
// Says nothing if the text is empty.
void document_say(const struct document *document, enum tone tone, const char *text);
// An empty line on a terminal, unless one is already there. The other formats space themselves.
void document_gap(const struct document *document);

// The pieces that tables are made of: escaped text in a tone, with no line end...
void document_span(const struct document *document, enum tone tone, const char *text);
// ...and, on a terminal only, text wrapped into whole lines.
void document_wrap(const struct document *document, enum tone tone, const char *text,
                   size_t indent);
const char *tone_class(enum tone tone);
