// Renderings as texts that last until the test ends, for scratch_tests.
#pragma once

#include "bench/render/document/document.h"
#include "tests/bench/render/samples.h"
#include "tests/support/scratch.h"

#include <string.h>

#define assert_lacks(text, part) assert_int_equal(count_occurrences((text), (part)), 0)

#define kept(rendering, out) ((rendering), keep(out))
#define kept_for_terminal(rendering, out) ((rendering), keep_for_terminal(out))

static inline char *keep(struct buffer *out) {
    char *text = format_text("%s", buffer_text(out));
    buffer_free(out);
    return text;
}

// Checks the width of every line, and that nothing in the text drives the terminal.
static inline char *keep_for_terminal(struct buffer *out) {
    char *text = keep(out);
    assert_lacks(text, "\033");
    assert_lacks(text, " \n");
    for (const char *line = text; *line != '\0'; line += strcspn(line, "\n") + 1) {
        char *copy = format_text("%.*s", (int)strcspn(line, "\n"), line);
        if (text_width(copy) > TERMINAL_COLUMNS) {
            fail_msg("too wide: %s", copy);
        }
    }
    return text;
}

static inline char *terminal_of(const struct report *report) {
    struct buffer out = {0};
    return kept_for_terminal(render_report_terminal(report, false, &out), &out);
}

static inline char *markdown_of(const struct report *report) {
    struct buffer out = {0};
    return kept(render_report_markdown(report, &out), &out);
}

static inline char *html_of(const struct report *report, const struct preview_source *previews) {
    struct buffer out = {0};
    return kept(render_report_html(report, previews, &out), &out);
}

// The words of a text with one space between them, whatever the padding and wrapping.
static inline char *words_of(const char *text) {
    char *words = format_text("%s", text), *next = words;
    for (; *text != '\0'; text++) {
        if (*text != ' ' && *text != '\n') {
            *next++ = *text;
        } else if (next > words && next[-1] != ' ') {
            *next++ = ' ';
        }
    }
    *next = '\0';
    return words;
}

// Frees the report.
static inline char *words_and_free(struct report *report) {
    char *words = words_of(terminal_of(report));
    report_free(report);
    *report = (struct report){0};
    return words;
}

static inline void assert_in_order(const char *text, const char *first, const char *second) {
    assert_contains(text, first);
    assert_contains(text, second);
    assert_true(strstr(text, first) < strstr(text, second));
}
