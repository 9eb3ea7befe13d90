#include "bench/render/document/document.h"

#include "gen/text/decode.h"

#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <wchar.h>

enum { EMOJI_SELECTOR = 0xFE0F, WIDEST = 2 };

// Part of a longer text.
struct piece {
    size_t bytes, columns;
};

// The C library knows the widths, but only in a UTF-8 locale, and the program's own stays "C".
static locale_t unicode_locale;

static void open_unicode_locale(void) {
    unicode_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

// Where the width is not known it errs on the wide side, so that a line never runs over.
static size_t columns_of(uint32_t character) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (character == EMOJI_SELECTOR) {
        return 1; // it widens the symbol before it
    }
    pthread_once(&once, open_unicode_locale);
    if (unicode_locale == (locale_t)0) {
        return WIDEST;
    }
    locale_t before = uselocale(unicode_locale);
    int columns = wcwidth((wchar_t)character);
    uselocale(before);
    return columns < 0 ? WIDEST : (size_t)columns;
}

static struct piece first_character(const char *text) {
    struct character first = decode_character(text, strnlen(text, MB_LEN_MAX));
    return (struct piece){first.length, first.code < 0x80 ? 1 : columns_of(first.code)};
}

static struct piece longest_start(const char *text, size_t columns) {
    struct piece start = {0};
    while (text[start.bytes] != '\0') {
        struct piece next = first_character(text + start.bytes);
        if (start.columns + next.columns > columns) {
            break;
        }
        start.bytes += next.bytes;
        start.columns += next.columns;
    }
    return start;
}

size_t text_width(const char *text) {
    return longest_start(text, SIZE_MAX).columns;
}

struct phrase text_take_line(const char **text, size_t columns, const char *break_after) {
    const char *start = *text;
    size_t fitting = longest_start(start, columns).bytes;
    size_t length = fitting == 0 && *start != '\0' ? first_character(start).bytes : fitting;
    for (size_t end = 0; end < fitting && start[fitting] != '\0';) {
        bool breaks = strchr(break_after, start[end]) != NULL;
        end += first_character(start + end).bytes;
        if (breaks || start[end] == ' ') {
            length = end;
        }
    }
    *text = start + length + strspn(start + length, " ");
    return phrase_of("%.*s", (int)length, start);
}

struct phrase text_clip(const char *text, size_t columns) {
    AUTO(buffer) visible = {0};
    escape_terminal(&visible, text);
    if (text_width(buffer_text(&visible)) > columns) {
        buffer_truncate(&visible, columns > 0 ? longest_start(visible.data, columns - 1).bytes : 0);
        buffer_puts(&visible, columns > 0 ? "…" : "");
    }
    return phrase_of("%s", buffer_text(&visible));
}
