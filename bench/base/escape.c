#include "bench/base/text.h"

#include "gen/text/decode.h"

#include <stdint.h>
#include <string.h>

#define REPLACEMENT "\xEF\xBF\xBD"

// Appends what stands for the character, or returns false if it may stand for itself.
typedef bool substitution(struct buffer *out, uint32_t character);

static void escape_with(struct buffer *out, const char *text, substitution *substitute) {
    for (const char *end = text + strlen(text); text < end;) {
        struct character character = decode_character(text, (size_t)(end - text));
        if (character.stray) {
            buffer_puts(out, REPLACEMENT);
        } else if (substitute == NULL || !substitute(out, character.code)) {
            buffer_append(out, text, character.length);
        }
        text += character.length;
    }
}

static bool is_control(uint32_t character) {
    return character < 0x20 || (character >= 0x7F && character < 0xA0);
}

static bool is_one_of(uint32_t character, const char *ascii) {
    return character < 0x80 && strchr(ascii, (int)character) != NULL;
}

static bool substitute_xml(struct buffer *out, uint32_t character) {
    if (is_one_of(character, "&<>\"")) {
        buffer_puts(out, character == '&'   ? "&amp;"
                         : character == '<' ? "&lt;"
                         : character == '>' ? "&gt;"
                                            : "&quot;");
    } else if (is_one_of(character, "'\t\n\r")) {
        buffer_printf(out, "&#%u;", character);
    } else if (is_control(character) || character == 0xFFFE || character == 0xFFFF) {
        buffer_puts(out, REPLACEMENT); // XML has no way to write these
    } else {
        return false;
    }
    return true;
}

static bool substitute_markdown(struct buffer *out, uint32_t character) {
    if (is_one_of(character, "&<>")) {
        substitute_xml(out, character);
    } else if (is_one_of(character, "\\`*_[]|~#$!@")) {
        buffer_printf(out, "\\%c", (char)character);
    } else if (is_control(character)) {
        buffer_puts(out, is_one_of(character, "\t\n\r") ? " " : REPLACEMENT);
    } else {
        return false;
    }
    return true;
}

static bool substitute_terminal(struct buffer *out, uint32_t character) {
    bool reorders_text = (character >= 0x202A && character <= 0x202E) ||
                         (character >= 0x2066 && character <= 0x2069);
    if (is_one_of(character, "\t\n\r")) {
        buffer_puts(out, character == '\t' ? "\\t" : character == '\n' ? "\\n" : "\\r");
    } else if (is_control(character)) {
        buffer_printf(out, "\\x%02x", character);
    } else if (reorders_text) {
        buffer_printf(out, "\\u%04x", character);
    } else {
        return false;
    }
    return true;
}

static bool substitute_terminal_lines(struct buffer *out, uint32_t character) {
    return !is_one_of(character, "\t\n") && substitute_terminal(out, character);
}

void escape_utf8(struct buffer *out, const char *text) {
    escape_with(out, text, NULL);
}

void escape_xml(struct buffer *out, const char *text) {
    escape_with(out, text, substitute_xml);
}

void escape_markdown(struct buffer *out, const char *text) {
    escape_with(out, text, substitute_markdown);
}

void escape_terminal(struct buffer *out, const char *text) {
    escape_with(out, text, substitute_terminal);
}

void escape_terminal_lines(struct buffer *out, const char *text) {
    escape_with(out, text, substitute_terminal_lines);
}

void escape_shell(struct buffer *out, const char *text) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=%@:,./";
    if (text[0] != '\0' && text[0] != '=' && text[strspn(text, plain)] == '\0') {
        buffer_puts(out, text);
        return;
    }
    buffer_putc(out, '\'');
    for (; *text != '\0'; text++) {
        if (*text == '\'') {
            buffer_puts(out, "'\\''");
        } else {
            buffer_putc(out, *text);
        }
    }
    buffer_putc(out, '\'');
}

// A value that starts with two dashes would be taken for the next option, unless it is joined on.
void escape_option(struct buffer *out, const char *option, const char *value) {
    if (value != NULL) {
        buffer_printf(out, " %s%c", option, strncmp(value, "--", 2) == 0 ? '=' : ' ');
        escape_shell(out, value);
    }
}
