// From an option's value to its field. Every error is OUTCOME_BAD_INPUT, and names the option.
#include "bench/base/text.h"
#include "bench/cli/options/options.h"
#include "bench/contestants/compile.h"
#include "bench/engine/plan.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Reads one option's value. Numbers are read strictly, and must lie from `least` to `most`.
struct value_reader {
    const struct option_spec *option;
    double least, most;
    bool is_whole; // digits, with an optional exponent: 1000000 or 1e6
    struct arena **arena;
    struct failure *failure;
};

#define refuse_value(reader, format, ...)                                                          \
    fail_with((reader)->failure, OUTCOME_BAD_INPUT, "--%s: " format, (reader)->option->name,       \
              __VA_ARGS__)

// Reads a decimal number without a sign, and returns what follows it; NULL if there is none.
// strtod alone would also take blanks, signs, hexadecimal, "nan" and "inf".
static const char *read_decimal(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    bool decimal = end > text && (size_t)(end - text) <= strspn(text, "0123456789.eE+-");
    return decimal && text[0] != '+' && text[0] != '-' ? end : NULL;
}

// Every limit is below 2^53, so a double holds each acceptable whole number exactly.
static bool parse_number(const struct value_reader *reader, const char *text, double *number) {
    const char *rest = read_decimal(text, number);
    bool percent = strcmp(reader->option->value, "PERCENT") == 0;
    bool fits = rest != NULL && (*rest == '\0' || (percent && strcmp(rest, "%") == 0)) &&
                *number >= reader->least && *number <= reader->most;
    if (!reader->is_whole) {
        bool lacks_sign = reader->most < 1 && *number > 1 && strpbrk(text, "eE") != NULL;
        return fits ||
               refuse_value(reader, "expected a number %s %.15g, not '%s'%s",
                            reader->least > 0 ? "above 0 and at most" : "from 0 to", reader->most,
                            text, lacks_sign ? "; a small one is written as 1e-6" : "");
    }
    if (text[0] == '0' && isdigit((unsigned char)text[1])) {
        return refuse_value(
            reader,
            "'%s' has a leading zero; write numbers without separators, since commas make a list",
            text);
    }
    return (fits && strpbrk(text, ".-") == NULL) ||
           refuse_value(reader, "expected a whole number from %.0f to %.0f, not '%s'",
                        reader->least, reader->most, text);
}

// Bytes, or a number with K, M, G or T, which are powers of 1024 and may be followed by B or iB.
static bool parse_size(const struct value_reader *reader, const char *text, uint64_t *bytes) {
    static const char prefixes[] = "KMGT";
    double value;
    const char *unit = read_decimal(text, &value);
    const char *prefix =
        unit != NULL && *unit != '\0' ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    if (prefix != NULL) {
        value = ldexp(value, 10 * (int)(prefix - prefixes + 1));
        unit += strcasecmp(unit + 1, "iB") == 0 ? 2 : 1;
    }
    bool known = unit != NULL && (*unit == '\0' || strcasecmp(unit, "B") == 0);
    if (!known || value < 1 || value > 0x1p60) {
        return refuse_value(reader, "expected a size such as 512M or 2G, not '%s'", text);
    }
    *bytes = (uint64_t)value;
    return true;
}

struct range {
    double first, last, step; // 1 for a single number, and 0 if a range gives none
};

static bool read_range(const struct value_reader *reader, char *item, struct range *range) {
    char *dots = strstr(item, ".."), *last = item, *step = NULL;
    bool is_range = dots != NULL && dots[2] != '.';
    if (is_range) {
        *dots = '\0';
        step = dots + 2;
        last = strsep(&step, ":");
    }
    *range = (struct range){.step = is_range ? 0 : 1};
    return parse_number(reader, item, &range->first) && parse_number(reader, last, &range->last) &&
           (step == NULL || parse_number(reader, step, &range->step)) &&
           (range->first <= range->last ||
            refuse_value(reader, "the range %s..%s runs backward", item, last));
}

// One number, or FIRST..LAST. It cuts `item` apart.
static bool parse_span(const struct value_reader *reader, char *item, struct count_span *span) {
    struct range range;
    if (strchr(item, ':') != NULL) {
        return refuse_value(reader, "%s", "a hunt takes every size in its range, and no step");
    }
    if (!read_range(reader, item, &range)) {
        return false;
    }
    *span = (struct count_span){.least = (uint64_t)range.first, .most = (uint64_t)range.last};
    return true;
}

// NAN past its end. Without a step, a range doubles, and goes from 0 to 1.
static double range_at(struct range range, bool is_whole, int i) {
    if (i == 0) {
        return range.first;
    }
    if (range.step == 0) {
        double doubled = range.first > 0 ? ldexp(range.first, i) : ldexp(1, i - 1);
        return doubled <= range.last ? doubled : NAN;
    }
    double slack = is_whole ? 0 : 1e-9; // for the rounding of fractions
    if (i > (range.last - range.first) / range.step + slack) {
        return NAN;
    }
    // 0.1 + 2 * 0.1 must be the number that "0.3" gives, or the two would be different workloads.
    return fmin(strtod(phrase_of("%.14g", range.first + i * range.step).text, NULL), range.last);
}

// Appends one number, or those of FIRST..LAST or FIRST..LAST:STEP. It cuts `item` apart.
static bool parse_range(const struct value_reader *reader, char *item, struct real_list *list) {
    struct range range;
    if (!read_range(reader, item, &range)) {
        return false;
    }
    if (range.step == 0 && !reader->is_whole) {
        return refuse_value(reader, "a range needs a step above 0, as in %s..%g:0.1", item,
                            range.last);
    }
    for (int i = 0; !isnan(range_at(range, reader->is_whole, i)); i++) {
        if (list->count == MAX_SWEEP_ROWS) {
            return refuse_value(reader, "too many values; a sweep is at most %s rows",
                                units_count(MAX_SWEEP_ROWS).text);
        }
        LIST_ADD(reader->arena, list, range_at(range, reader->is_whole, i));
    }
    return true;
}

_Static_assert(sizeof(enum metric) == sizeof(int), "choices are stored as ints");

// The room doubles whenever the count is a power of two.
void *list_grow(struct arena **arena, void *items, size_t count, size_t item_size) {
    if ((count & (count - 1)) != 0) {
        return items;
    }
    void *grown = arena_allocate(arena, 2 * count + 1, item_size);
    return count > 0 ? memcpy(grown, items, count * item_size) : grown;
}

static bool store_list(const struct value_reader *reader, char *value, void *list) {
    struct real_list counts = {0};
    bool ok = true;
    while (ok && value != NULL) {
        char *item = strsep(&value, ",");
        item += strspn(item, " ");
        if (*item == '\0') {
            ok = refuse_value(reader, "%s", "the list has an empty item");
        } else if (reader->option->type == OPTION_NAMES) {
            LIST_ADD(reader->arena, (struct name_list *)list, item);
        } else {
            ok = parse_range(reader, item, reader->is_whole ? &counts : list);
        }
    }
    for (size_t i = 0; i < counts.count; i++) {
        LIST_ADD(reader->arena, (struct count_list *)list, (uint64_t)counts.items[i]);
    }
    return ok;
}

static bool store_count(const struct value_reader *reader, const char *value, uint64_t *count) {
    double number;
    bool ok = parse_number(reader, value, &number);
    *count = ok ? (uint64_t)number : 0;
    return ok;
}

static bool refuse_form(const struct value_reader *reader, const char *value) {
    return refuse_value(reader, "expected %s, not '%s'", reader->option->value, value);
}

static bool store_choice(const struct value_reader *reader, const char *value, int *choice) {
    struct phrase words = phrase_of("%s", reader->option->value);
    *choice = (int)reader->least;
    for (char *rest = words.text; rest != NULL; ++*choice) {
        if (strcmp(strsep(&rest, "|"), value) == 0) {
            return true;
        }
    }
    return refuse_form(reader, value);
}

static bool store_shard(struct value_reader *reader, char *value, struct shard *shard) {
    const char *index = strsep(&value, "/");
    if (value == NULL) {
        return refuse_value(reader, "expected I/N, such as 2/3, not '%s'", index);
    }
    bool ok = store_count(reader, value, &shard->count);
    reader->most = (double)shard->count;
    return ok && store_count(reader, index, &shard->index);
}

void add_contestant(struct options *options, enum option_type type, const char *source) {
    struct selection *selection = &options->selection;
    selection->contestants = list_grow(&options->arena, selection->contestants,
                                       selection->contestant_count, sizeof *selection->contestants);
    selection->contestants[selection->contestant_count++] =
        (struct contestant_spec){type == OPTION_PLUGIN ? CONTESTANT_PLUGIN : CONTESTANT_COMMAND,
                                 source, .is_source = type == OPTION_PROGRAM};
}

// A program that has no language is a folder.
static bool takes_compiler(const struct contestant_spec *spec) {
    enum language language = language_of(spec->source);
    return spec->is_source
               ? language == LANGUAGE_C_OR_CXX || language == LANGUAGE_NONE
               : spec->kind != CONTESTANT_COMMAND && plugin_form_of(spec->source) != PLUGIN_LIBRARY;
}

// For the contestant before it or, before any, for all.
static bool store_detail(const struct option_spec *option, const char *value,
                         struct selection *selection, struct failure *failure) {
    size_t count = selection->contestant_count;
    struct contestant_spec *spec =
        count > 0 ? &selection->contestants[count - 1] : &selection->defaults;
    const char **field = (const char **)((char *)spec + option->field);
    if (field == &spec->name && (count == 0 || *field != NULL)) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "--name: '%s' must follow the plugin, program or command that it names",
                         value);
    }
    if (*field != NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "--%s is given twice for one contestant",
                         option->name);
    }
    if (field != &spec->name && count > 0 && !takes_compiler(spec)) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "--%s follows '%s', which is not compiled as C or C++", option->name,
                         spec->source);
    }
    *field = value;
    return true;
}

static bool store_problem(const char *value, struct workload_request *workload,
                          struct failure *failure) {
    bool is_file = plugin_form_of(value) != PLUGIN_NONE;
    workload->problem = problem_find(value);
    workload->problem_file = is_file ? value : NULL;
    struct known_names known = known_names("problem", NULL);
    return workload->problem != NULL || is_file || strcmp(value, "all") == 0 ||
           fail_unknown_name(failure, "--problem takes a name, or a .c, .cpp or .so file",
                             "problem", value, known.items, known.count);
}

static bool check_pair(const struct value_reader *reader, const char *value) {
    const char *sign = strrchr(value, '=');
    return (sign != NULL && sign > value && sign[1] != '\0') || refuse_form(reader, value);
}

static bool store_threshold(const struct value_reader *reader, const char *value,
                            struct row_thresholds *thresholds) {
    double percent = 0;
    bool ok = check_pair(reader, value) && parse_number(reader, strrchr(value, '=') + 1, &percent);
    LIST_ADD(reader->arena, &thresholds->percents, percent);
    LIST_ADD(reader->arena, &thresholds->options, value);
    return ok;
}

// Only what is made of digits is taken for a range, so that a path may hold "..".
static bool store_parameter(struct value_reader *reader, char *value, struct parameter_list *list) {
    size_t length = strcspn(value, "={} ,");
    if (length == 0 || value[length] != '=' || value[length + 1] == '\0') {
        return refuse_form(reader, value);
    }
    value[length] = '\0';
    struct parameter parameter = {.name = value,
                                  .placeholder = arena_printf(reader->arena, "{%s}", value)};
    reader->most = 1e14;
    bool ok = true;
    for (char *rest = value + length + 1, *item; ok && (item = strsep(&rest, ",")) != NULL;) {
        struct real_list numbers = {0};
        if (!strstr(item, "..") || strcmp(item, "..") == 0 ||
            item[strspn(item, "0123456789.:e-")] != '\0') {
            LIST_ADD(reader->arena, &parameter.values, item);
        } else {
            reader->is_whole = strchr(item, ':') == NULL;
            ok = parse_range(reader, item, &numbers);
        }
        for (size_t i = 0; i < numbers.count; i++) {
            LIST_ADD(reader->arena, &parameter.values,
                     arena_printf(reader->arena, "%.15g", numbers.items[i]));
        }
    }
    for (size_t i = 0; ok && i < list->count; i++) {
        ok = strcmp(list->items[i].name, value) != 0 ||
             refuse_value(reader, "%s is given twice", value);
    }
    LIST_ADD(reader->arena, list, parameter);
    return ok;
}

bool option_store(const struct option_spec *option, char *value, struct options *options,
                  struct failure *failure) {
    void *field = (char *)options + option->field;
    struct arena **arena = &options->arena;
    bool is_whole = option->type == OPTION_COUNT || option->type == OPTION_COUNTS ||
                    option->type == OPTION_SPAN || option->type == OPTION_SHARD;
    struct value_reader reader = {option, option->least, option->most, is_whole, arena, failure};
    switch (option->type) {
    case OPTION_FLAG:
        *(bool *)field = true;
        break;
    case OPTION_SETTING:
        *(int *)field = (int)option->least;
        break;
    case OPTION_TEXT:
        *(const char **)field = value;
        break;
    case OPTION_TEXTS:
    case OPTION_RENAMES:
        LIST_ADD(arena, (struct name_list *)field, value);
        return option->type == OPTION_TEXTS || check_pair(&reader, value);
    case OPTION_NAMES:
    case OPTION_COUNTS:
    case OPTION_REALS:
        return store_list(&reader, value, field);
    case OPTION_COUNT:
        return store_count(&reader, value, field);
    case OPTION_SPAN:
        return parse_span(&reader, value, field);
    case OPTION_REAL:
        return parse_number(&reader, value, field);
    case OPTION_SIZE:
        return parse_size(&reader, value, field);
    case OPTION_CHOICE:
        return store_choice(&reader, value, field);
    case OPTION_SHARD:
        return store_shard(&reader, value, field);
    case OPTION_THRESHOLDS:
        return store_threshold(&reader, value, field);
    case OPTION_PARAMETER:
        return store_parameter(&reader, value, field);
    case OPTION_PROBLEM:
        return store_problem(value, &options->workload, failure);
    case OPTION_PLUGIN:
    case OPTION_COMMAND:
    case OPTION_PROGRAM:
        add_contestant(options, option->type, value);
        break;
    case OPTION_DETAIL:
        return store_detail(option, value, &options->selection, failure);
    }
    return true;
}
