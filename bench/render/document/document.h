// Headings, paragraphs and tables in any format, so that what is said is written only once.
// The format escapes every text. Lack of memory sticks in `out`.
#pragma once

#include "bench/base/buffer.h"

// Emphasis only ever repeats what the words say.
enum tone { TONE_PLAIN, TONE_STRONG, TONE_FAINT, TONE_GOOD, TONE_DOUBT, TONE_BAD };

struct table;

struct document {
    struct buffer *out;
    const struct format *format;
    bool colour; // on a terminal
};

// The folders terminal, markdown and html each have one.
struct format {
    void (*heading)(const struct document *document, const char *text);
    void (*paragraph)(const struct document *document, enum tone tone, const char *text);
    // A point that belongs to the paragraph before it.
    void (*item)(const struct document *document, const char *text);
    void (*table)(const struct document *document, const struct table *table);
    // An empty line. NULL where paragraphs are set apart anyway.
    void (*gap)(const struct document *document);
};

static inline void document_heading(const struct document *document, const char *text) {
    document->format->heading(document, text);
}

// Says nothing if the text is empty.
static inline void document_say(const struct document *document, enum tone tone, const char *text) {
    if (text[0] != '\0') {
        document->format->paragraph(document, tone, text);
    }
}

static inline void document_gap(const struct document *document) {
    if (document->format->gap != NULL) {
        document->format->gap(document);
    }
}
