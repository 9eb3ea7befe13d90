#include "bench/formats/json_text.h"

#include "bench/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char BLANKS[] = " \t\r\n";

static void *checked_malloc(size_t size) {
    return xcheck(malloc(size));
}

// So that no call of Jansson's needs a check for memory.
__attribute__((constructor)) static void check_jansson_allocations(void) {
    json_set_alloc_funcs(checked_malloc, free);
}

// A benchmark's counters follow the library's own members, and may have the same names. `*seen` has
// a bit for each of those in this object so far.
static bool is_repeated_member(const char *text, unsigned *seen) {
    static const char *const members[] = {
        "\"name\":",        "\"run_name\":",         "\"run_type\":",    "\"iterations\":",
        "\"threads\":",     "\"real_time\":",        "\"cpu_time\":",    "\"time_unit\":",
        "\"repetitions\":", "\"repetition_index\":", "\"family_index\":"};
    const unsigned before = *seen;
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        if (strncmp(text, members[i], strlen(members[i])) == 0) {
            *seen |= 1U << i;
            return *seen == before;
        }
    }
    return false;
}

// Returns the end of the string. Versions before 1.5 do not even escape a backslash.
static const char *mend_string(const char *text, unsigned *members, struct buffer *out) {
    buffer_puts(out, is_repeated_member(text++, members) ? "\"counter_" : "\"");
    for (; *text != '\0' && *text != '"'; text++) {
        if ((unsigned char)*text < ' ') {
            buffer_printf(out, "\\u%04x", (unsigned)*text);
        } else if (*text != '\\') {
            buffer_putc(out, *text);
        } else if ((text[1] != '\0' && strchr("\"\\/bfnrt", text[1]) != NULL) ||
                   (text[1] == 'u' && strspn(text + 2, "0123456789abcdefABCDEF") >= 4)) {
            buffer_append(out, text++, 2);
        } else {
            buffer_puts(out, "\\\\");
        }
    }
    buffer_append(out, text, *text == '"');
    return text + (*text == '"');
}

static size_t non_number_length(const char *text) {
    static const char *const words[] = {"nan(ind)", "nan", "infinity", "inf"};
    size_t sign = *text == '-';
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strncasecmp(text + sign, words[i], strlen(words[i])) == 0) {
            return sign + strlen(words[i]);
        }
    }
    return 0;
}

// The length of the decimal mark or thousands separator at `text`, if a digit follows it; else 0.
static size_t mark_length(const char *text) {
    size_t length = *text != '\0' && strchr(".,' ", *text) != NULL;
    while ((unsigned char)text[length] >= 0x80) {
        length++;
    }
    return isdigit((unsigned char)text[length]) ? length : 0;
}

static bool is_exponent(const char *text) {
    return *text == 'e' || *text == 'E';
}

// Every time has a fraction, so the first that is written with a comma settles the file's locale.
static bool has_decimal_commas(const char *text) {
    static const char key[] = "_time\":";
    while ((text = strstr(text, key)) != NULL) {
        text += strlen(key) + strspn(text + strlen(key), " -0123456789");
        size_t decimals = *text == ',' ? strspn(text + 1, DIGITS) : 0;
        if (decimals > 0 && (decimals > 3 || mark_length(text + 1 + decimals) == 0) &&
            (decimals != 3 || is_exponent(text + 4))) {
            return true;
        }
    }
    return false;
}

// For a member's value, in which a comma before a digit cannot end the member. Returns its end.
static const char *mend_number(const char *text, char decimal_mark, struct buffer *out) {
    for (;;) {
        size_t digits = strspn(text, DIGITS);
        buffer_append(out, text, digits);
        text += digits;
        size_t mark = mark_length(text);
        if (mark == 0) {
            return text;
        }
        size_t group = strspn(text + mark, DIGITS);
        const char *next = text + mark + group;
        // India and China have groups of two and of four.
        bool separates = *text != decimal_mark && !is_exponent(next) &&
                         (group == 3 || mark_length(next) > 0 || (group == 4 && *text == ','));
        buffer_puts(out, separates ? "" : ".");
        text += mark;
    }
}

static void mend(const char *text, struct buffer *out) {
    char decimal_mark = has_decimal_commas(text) ? ',' : '.';
    char previous = '\0';
    unsigned members = 0;
    while (*text != '\0') {
        char first = *text;
        members = first == '{' ? 0 : members;
        size_t non_number = non_number_length(text);
        if (first == '"') {
            text = mend_string(text, &members, out);
        } else if (non_number > 0) {
            buffer_puts(out, "null");
            text += non_number;
        } else if (isdigit((unsigned char)first) && previous == ':') {
            text = mend_number(text, decimal_mark, out);
        } else if (first == '0' && previous == ',' && isdigit((unsigned char)text[1])) {
            text++; // The list of load averages falls apart at its decimal commas: [0,05,1,2].
            continue;
        } else {
            buffer_putc(out, *text++);
        }
        if (strchr(BLANKS, first) == NULL && first != '-') {
            previous = first;
        }
    }
}

json_t *json_text_parse(const char *name, const char *text, size_t flags, struct failure *failure) {
    flags |= JSON_DECODE_INT_AS_REAL;
    json_error_t error;
    json_t *root = json_loads(text, flags | JSON_REJECT_DUPLICATES, &error);
    if (root != NULL) {
        return root;
    }
    struct buffer valid = {0}, mended = {0};
    escape_utf8(&valid, text);
    mend(buffer_text(&valid), &mended);
    buffer_free(&valid);
    root = json_loads(buffer_text(&mended), flags, &error);
    if (root == NULL) {
        enum json_error_code code = json_error_code(&error);
        bool cut = code == json_error_premature_end_of_input ||
                   (code == json_error_invalid_syntax && (size_t)error.position >= mended.length);
        fail_with(failure, OUTCOME_BAD_INPUT, "%s:%d:%d: %s: %s", name, error.line, error.column,
                  cut ? "the file is cut off" : "bad JSON", error.text);
    }
    buffer_free(&mended);
    return root;
}

static bool opens_report(const char *brace) {
    const char *key = brace + 1 + strspn(brace + 1, BLANKS);
    return strncmp(key, "\"context\"", strlen("\"context\"")) == 0 ||
           strncmp(key, "\"benchmarks\"", strlen("\"benchmarks\"")) == 0;
}

json_t *json_text_parse_output(const char *bytes, size_t size) {
    AUTO(buffer) text = {0};
    for (size_t at = 0; at < size; at += strnlen(bytes + at, size - at) + 1) {
        buffer_append(&text, bytes + at, strnlen(bytes + at, size - at));
        buffer_putc(&text, ' '); // for the NUL
    }
    const char *start = strchr(buffer_text(&text), '{');
    while (start != NULL && !opens_report(start)) {
        start = strchr(start + 1, '{');
    }
    return start != NULL ? json_text_parse("", start, JSON_DISABLE_EOF_CHECK, &(struct failure){0})
                         : NULL;
}

const char *json_text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "";
}

double json_number_of(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

void json_text_write(struct buffer *out, const char *text) {
    AUTO(buffer) clean = {0};
    escape_utf8(&clean, text);
    json_auto_t *string = json_string(buffer_text(&clean));
    char *quoted = xcheck(json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII));
    for (const char *at = quoted; *at != '\0'; at++) {
        bool hides = starts_log_command(quoted, at); // only at a '[', since a quote comes first
        buffer_append(out, hides ? "\\u005B" : at, hides ? strlen("\\u005B") : 1);
    }
    free(quoted);
}
