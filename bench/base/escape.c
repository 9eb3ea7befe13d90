#include "bench/base/text.h"

#include "gen/text/decode.h"

#include <stdarg.h>
#include <string.h>

bool starts_log_command(const char *text, const char *at) {
    if (at[0] != ':' || at[1] != ':') {
        return at[0] == '[' && at - text >= 2 && at[-1] == '#' && at[-2] == '#';
    }
    // The runner ignores blanks before it. Any character beyond ASCII may be one.
    while (at > text && at[-1] != '\n' && (signed char)at[-1] <= ' ') {
        at--;
    }
    return at == text || at[-1] == '\n';
}

// Appends what stands for the character, or returns false if it may stand for itself. With
// `is_command`, it opens a workflow command.
typedef bool substitution(struct buffer *out, uint32_t character, bool is_command);

static void escape_with(struct buffer *out, const char *text, substitution *substitute) {
    for (const char *at = text, *end = text + strlen(text); at < end;) {
        struct character character = decode_character(at, (size_t)(end - at));
        if (character.stray) {
            buffer_puts(out, REPLACEMENT_CHARACTER);
        } else if (substitute == NULL ||
                   !substitute(out, character.code, starts_log_command(text, at))) {
            buffer_append(out, at, character.length);
        }
        at += character.length;
    }
}

static bool is_control(uint32_t character) {
    return character < 0x20 || (character >= 0x7F && character < 0xA0);
}

static bool reorders_text(uint32_t character) {
    return (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

static bool is_one_of(uint32_t character, const char *ascii) {
    return character < 0x80 && strchr(ascii, (int)character) != NULL;
}

static bool substitute_xml(struct buffer *out, uint32_t character, bool is_command) {
    if (is_one_of(character, "&<>\"")) {
        buffer_puts(out, character == '&'   ? "&amp;"
                         : character == '<' ? "&lt;"
                         : character == '>' ? "&gt;"
                                            : "&quot;");
    } else if (is_command || is_one_of(character, "'\t\n\r")) {
        buffer_printf(out, "&#%u;", character);
    } else if (is_control(character) || character == 0xFFFE || character == 0xFFFF) {
        buffer_puts(out, REPLACEMENT_CHARACTER); // XML has no way to write these
    } else {
        return false;
    }
    return true;
}

static bool substitute_markdown(struct buffer *out, uint32_t character, bool is_command) {
    if (is_one_of(character, "&<>")) {
        substitute_xml(out, character, false);
    } else if (is_command || is_one_of(character, "\\`*_[]|~#$!@")) {
        buffer_printf(out, "\\%c", (char)character);
    } else if (is_control(character)) {
        buffer_puts(out, is_one_of(character, "\t\n\r") ? " " : REPLACEMENT_CHARACTER);
    } else {
        return false;
    }
    return true;
}

static bool substitute_terminal(struct buffer *out, uint32_t character, bool is_command) {
    if (is_one_of(character, "\t\n\r")) {
        buffer_puts(out, character == '\t' ? "\\t" : character == '\n' ? "\\n" : "\\r");
    } else if (is_command || is_control(character)) {
        buffer_printf(out, "\\x%02x", character);
    } else if (reorders_text(character)) {
        buffer_printf(out, "\\u%04x", character);
    } else {
        return false;
    }
    return true;
}

static bool substitute_terminal_lines(struct buffer *out, uint32_t character, bool is_command) {
    return !is_one_of(character, "\t\n") && substitute_terminal(out, character, is_command);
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
    for (const char *at = text, *end = text + strlen(text); at < end;) {
        struct character next = decode_character(at, (size_t)(end - at));
        // A newline must stay as it is, since the shell would drop it from printf's output.
        bool is_unsafe = next.stray || reorders_text(next.code) ||
                         (is_control(next.code) && !is_one_of(next.code, "\t\n"));
        for (const char *after = at + next.length; at < after; at++) {
            if (is_unsafe) {
                buffer_printf(out, "'\"$(printf '\\%03o')\"'", (unsigned char)*at);
            } else {
                buffer_puts(out, *at == '\'' ? "'\\'" : starts_log_command(text, at) ? "''" : "");
                buffer_putc(out, *at);
            }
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

void escape_command(struct buffer *out, const char *format, ...) {
    va_list words;
    va_start(words, format);
    for (const char *mark; (mark = strstr(format, "%s")) != NULL; format = mark + 2) {
        buffer_append(out, format, (size_t)(mark - format));
        escape_shell(out, va_arg(words, const char *));
    }
    va_end(words);
    buffer_puts(out, format);
}
