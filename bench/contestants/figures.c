#include "bench/contestants/figures.h"

#include "bench/base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_GROUPS = 32 };

bool figures_compile(const char *text, regex_t *pattern, struct failure *failure) {
    bool is_valid = regcomp(pattern, text, REG_EXTENDED | REG_NEWLINE) == 0;
    return (is_valid && pattern->re_nsub > 0 && pattern->re_nsub < MOST_GROUPS) ||
           fail_with(failure, OUTCOME_BAD_INPUT,
                     "--figure: '%s' is not an extended regular expression with a group round the "
                     "number, as in '([0-9.]+) MB/s'",
                     text);
}

const struct figure *figures_find(const struct figures *figures, const char *name) {
    for (size_t i = 0; i < figures->count; i++) {
        if (strcmp(figures->items[i].name, name) == 0) {
            return &figures->items[i];
        }
    }
    return NULL;
}

void figures_add(struct figures *figures, struct figure figure) {
    const char *name = arena_text(&figures->texts, figure.name);
    for (int number = 2; figures_find(figures, name) != NULL; number++) {
        name = arena_printf(&figures->texts, "%s#%d", figure.name, number);
    }
    figures->items =
        array_grow(figures->items, &figures->capacity, figures->count + 1, sizeof figure);
    figures->items[figures->count++] =
        (struct figure){name, figure.value, arena_text(&figures->texts, figure.unit)};
}

void figures_free(struct figures *figures) {
    free(figures->items);
    arena_free(&figures->texts);
    *figures = (struct figures){0};
}

// After a carriage return a line is written over, so that of a running figure only the last stays.
// Two newlines come first, so that what lies before a match can be looked at.
static char *as_shown(const struct buffer *text) {
    char *shown = memset(xcalloc(text->length + 3, 1), '\n', 2);
    for (size_t i = 0, line = 2, at = 2, end = 2; i < text->length; i++) {
        if (text->data[i] == '\r') {
            at = line;
            continue;
        }
        at = text->data[i] == '\n' ? end : at;
        shown[at++] = (char)(text->data[i] != '\0' ? text->data[i] : ' ');
        line = text->data[i] == '\n' ? at : line;
        end = at > end ? at : end;
    }
    return shown;
}

// A comma can only separate thousands. Returns where the number ends.
static const char *read_number(const char *start, const char *end, double *value) {
    char digits[64] = "", *rest;
    for (size_t length = 0; start < end && length + 1 < sizeof digits; start++) {
        if (*start != ',' || length == 0 || strspn(start + 1, DIGITS) != 3) {
            digits[length++] = *start;
        }
    }
    *value = strtod(digits, &rest);
    return start - strlen(rest);
}

// Whether the digits go on in that direction, perhaps after a separator or into an exponent.
static bool number_goes_on(const char *at, int step) {
    size_t gap = *at == ',' || *at == '.' ? 1
                 : step > 0 && *at == 'e' ? 1 + strspn(at + 1, "+-")
                                          : 0;
    return isdigit((unsigned char)at[(int)gap * step]);
}

static void read_unit(const char *text, struct figure *figure, char word[32]) {
    static const struct {
        const char *name;
        double ns;
    } units[] = {{"ps", 1e-3}, {"ns", 1},     {"nsec", 1},   {"us", 1e3},     {"µs", 1e3},
                 {"μs", 1e3},  {"usec", 1e3}, {"ms", 1e6},   {"msec", 1e6},   {"s", 1e9},
                 {"sec", 1e9}, {"secs", 1e9}, {"min", 60e9}, {"seconds", 1e9}};
    text += strspn(text, " \t");
    size_t length =
        isalpha((unsigned char)*text) || *text & 0x80 ? strcspn(text, " \t\n,.;:|)\"") : 0;
    snprintf(word, 32, "%.*s", (int)length, text);
    figure->unit = word;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        // As in "ms/op".
        if (strlen(units[i].name) == strcspn(word, "/") &&
            strncmp(word, units[i].name, strcspn(word, "/")) == 0) {
            figure->value *= units[i].ns;
            figure->unit = "ns";
        }
    }
}

static bool read_match(const char *text, const regmatch_t *groups, size_t last,
                       struct figures *figures, struct buffer *reason) {
    // A last group in backticks is a name, as nanobench prints it after its figures.
    bool is_name_last = last > 1 && groups[last].rm_so >= 0 && text[groups[last].rm_so] == '`';
    regmatch_t number = groups[last - is_name_last], name = groups[last - !is_name_last];
    const char *start = text + (number.rm_so < 0 ? 0 : number.rm_so),
               *end = start + (number.rm_eo - number.rm_so);
    struct figure figure = {.name = ""};
    const char *after = read_number(start, end, &figure.value);
    char unit[32];
    read_unit(after, &figure, unit);
    bool is_cut = (number.rm_so == groups[0].rm_so && number_goes_on(start - 1, -1)) ||
                  ((after < end || number.rm_eo == groups[0].rm_eo) && number_goes_on(after, 1));
    if (is_cut || !(figure.value > 0) || isinf(figure.value)) {
        buffer_printf(reason, "--figure finds '%.*s', which is %s", (int)(end - start), start,
                      is_cut ? "only a part of a number, or has a decimal comma"
                             : "no positive number");
        return false;
    }
    if (last > 1 && name.rm_so >= 0) {
        start = text + name.rm_so + strspn(text + name.rm_so, " \t`");
        for (end = text + name.rm_eo; end > start && strchr(" \t\n`", end[-1]) != NULL;) {
            end--;
        }
        figure.name =
            arena_printf(&figures->texts, "%.*s", end > start ? (int)(end - start) : 0, start);
    }
    figures_add(figures, figure);
    return true;
}

bool figures_read(const regex_t *pattern, const struct buffer *text, struct figures *figures,
                  struct buffer *reason) {
    enum { MOST_FIGURES = 1000 };
    char *shown = as_shown(text);
    regmatch_t groups[MOST_GROUPS];
    bool ok = true;
    for (const char *at = shown + 2;
         ok && *at != '\0' &&
         regexec(pattern, at, MOST_GROUPS, groups, at[-1] == '\n' ? 0 : REG_NOTBOL) == 0;
         at += groups[0].rm_eo > 0 ? groups[0].rm_eo : 1) {
        if (figures->count == MOST_FIGURES) {
            buffer_printf(reason, "--figure finds more than %d figures, the limit", MOST_FIGURES);
        }
        ok = figures->count < MOST_FIGURES &&
             read_match(at, groups, pattern->re_nsub, figures, reason);
    }
    free(shown);
    return ok;
}

const char *figures_advice(const char *output, const char *errors) {
    if (strstr(output, "\nbenchmark name  ") != NULL && strstr(output, " low mean ") != NULL) {
        return "Catch2, which runs for a set time; give gate --figure '^(\\S.*)\\s+[0-9]+ +[0-9]+ "
               "+\\S+ "
               "\\w+\\s+([0-9.]+)'";
    }
    if (strstr(output, "/s |    err% |") != NULL) {
        return "nanobench, which runs for a set time; give gate --figure '\\| +([0-9.,]+) "
               "\\|[^`]*(`[^`]*`)'";
    }
    bool is_gbench = strstr(errors, "\nRun on (") != NULL ||
                     (strstr(output, "\"library_build_type\":") != NULL &&
                      strstr(output, "\"cpu_time\":") != NULL);
    return is_gbench ? "Google Benchmark, which runs for a set time; give it to gate --gbench"
                     : NULL;
}
