#include "bench/cli/options/internal.h"

#include "bench/contestants/compile.h"

#include <stdio.h>
#include <string.h>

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
    *choice = (int)reader->least;
    for (const char *word = reader->option->value; *word != '\0'; ++*choice) {
        size_t length = strcspn(word, "|");
        if (strlen(value) == length && strncmp(value, word, length) == 0) {
            return true;
        }
        word += length + (word[length] == '|');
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
    char *placeholder = arena_allocate(reader->arena, length + sizeof "{}", 1);
    snprintf(placeholder, length + sizeof "{}", "{%s}", value);
    struct parameter parameter = {.name = value, .placeholder = placeholder};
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
            char text[32];
            snprintf(text, sizeof text, "%.15g", numbers.items[i]);
            LIST_ADD(reader->arena, &parameter.values, arena_text(reader->arena, text));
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
        options->problem_given = true;
        if (plugin_form_of(value) != PLUGIN_NONE) {
            options->workload.problem_file = value;
            return true;
        }
        return find_problem(value, &options->workload.problem, failure);
    case OPTION_PLUGIN:
    case OPTION_COMMAND:
    case OPTION_PROGRAM:
        add_contestant(options, option->type, value);
        break;
    case OPTION_DETAIL:
        return store_detail(option, value, &options->selection, failure);
    case OPTION_HELP:
    case OPTION_VERSION:
        break;
    }
    return true;
}
