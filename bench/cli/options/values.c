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

static bool store_list(const struct option_spec *option, char *value, void *list,
                       struct arena **arena, struct failure *failure) {
    bool ok = true;
    while (ok && value != NULL) {
        char *item = strsep(&value, ",");
        item += strspn(item, " ");
        if (*item == '\0') {
            ok = fail_with(failure, OUTCOME_BAD_INPUT, "--%s: the list has an empty item",
                           option->name);
        } else if (option->type == OPTION_COUNTS) {
            ok = parse_count_range(option, item, list, arena, failure);
        } else if (option->type == OPTION_REALS) {
            ok = parse_real_range(option, item, list, arena, failure);
        } else {
            LIST_ADD(arena, (struct name_list *)list, item);
        }
    }
    return ok;
}

static bool store_choice(const struct option_spec *option, const char *value, int *choice,
                         struct failure *failure) {
    *choice = (int)option->least;
    for (const char *word = option->value; *word != '\0'; ++*choice) {
        size_t length = strcspn(word, "|");
        if (strlen(value) == length && strncmp(value, word, length) == 0) {
            return true;
        }
        word += length + (word[length] == '|');
    }
    return fail_with(failure, OUTCOME_BAD_INPUT, "--%s: expected %s, not '%s'", option->name,
                     option->value, value);
}

static bool store_shard(const struct option_spec *option, char *value, struct shard *shard,
                        struct failure *failure) {
    const char *index = strsep(&value, "/");
    if (value == NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "--%s: expected I/N, such as 2/3, not '%s'",
                         option->name, index);
    }
    if (!parse_count(option, value, &shard->count, failure)) {
        return false;
    }
    struct option_spec within_count = *option;
    within_count.most = (double)shard->count;
    return parse_count(&within_count, index, &shard->index, failure);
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

static bool check_pair(const struct option_spec *option, const char *value,
                       struct failure *failure) {
    const char *sign = strrchr(value, '=');
    return (sign != NULL && sign > value && sign[1] != '\0') ||
           fail_with(failure, OUTCOME_BAD_INPUT, "--%s: expected %s, not '%s'", option->name,
                     option->value, value);
}

static bool store_threshold(const struct option_spec *option, const char *value,
                            struct row_thresholds *thresholds, struct arena **arena,
                            struct failure *failure) {
    double percent;
    bool ok = parse_real(option, strrchr(value, '=') + 1, &percent, failure);
    LIST_ADD(arena, &thresholds->percents, percent);
    LIST_ADD(arena, &thresholds->options, value);
    return ok;
}

// Only what is made of digits is taken for a range, so that a path may hold "..".
static bool store_parameter(const struct option_spec *option, char *value,
                            struct parameter_list *list, struct arena **arena,
                            struct failure *failure) {
    struct parameter parameter = {.name = value};
    size_t length = strcspn(value, "={} ,");
    if (length == 0 || value[length] != '=' || value[length + 1] == '\0') {
        return fail_with(failure, OUTCOME_BAD_INPUT, "--param: expected NAME=LIST, not '%s'",
                         value);
    }
    value[length] = '\0';
    char *placeholder = arena_allocate(arena, length + sizeof "{}", 1);
    snprintf(placeholder, length + sizeof "{}", "{%s}", value);
    parameter.placeholder = placeholder;
    struct option_spec numbers = *option;
    numbers.most = 1e14;
    bool ok = true;
    for (char *rest = value + length + 1, *item; ok && (item = strsep(&rest, ",")) != NULL;) {
        struct count_list counts = {0};
        struct real_list reals = {0};
        if (!strstr(item, "..") || strcmp(item, "..") == 0 ||
            item[strspn(item, "0123456789.:e-")] != '\0') {
            LIST_ADD(arena, &parameter.values, item);
        } else {
            ok = strchr(item, ':') ? parse_real_range(&numbers, item, &reals, arena, failure)
                                   : parse_count_range(&numbers, item, &counts, arena, failure);
        }
        for (size_t i = 0; i < counts.count + reals.count; i++) {
            char text[32];
            snprintf(text, sizeof text, "%.15g",
                     i < reals.count ? reals.items[i] : (double)counts.items[i]);
            LIST_ADD(arena, &parameter.values, arena_text(arena, text));
        }
    }
    for (size_t i = 0; ok && i < list->count; i++) {
        ok = strcmp(list->items[i].name, value) != 0 ||
             fail_with(failure, OUTCOME_BAD_INPUT, "--param: %s is given twice", value);
    }
    LIST_ADD(arena, list, parameter);
    return ok;
}

bool option_store(const struct option_spec *option, char *value, struct options *options,
                  struct failure *failure) {
    void *field = (char *)options + option->field;
    struct arena **arena = &options->arena;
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
        return option->type == OPTION_TEXTS || check_pair(option, value, failure);
    case OPTION_NAMES:
    case OPTION_COUNTS:
    case OPTION_REALS:
        return store_list(option, value, field, arena, failure);
    case OPTION_COUNT:
        return parse_count(option, value, field, failure);
    case OPTION_SPAN:
        return parse_count_span(option, value, field, failure);
    case OPTION_REAL:
        return parse_real(option, value, field, failure);
    case OPTION_SIZE:
        return parse_size(option, value, field, failure);
    case OPTION_CHOICE:
        return store_choice(option, value, field, failure);
    case OPTION_SHARD:
        return store_shard(option, value, field, failure);
    case OPTION_THRESHOLDS:
        return check_pair(option, value, failure) &&
               store_threshold(option, value, field, arena, failure);
    case OPTION_PARAMETER:
        return store_parameter(option, value, field, arena, failure);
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

bool option_repeats(const struct option_spec *option) {
    enum option_type type = option->type;
    return option->value == NULL || type == OPTION_TEXTS || type == OPTION_RENAMES ||
           type == OPTION_THRESHOLDS || type == OPTION_NAMES || type == OPTION_COUNTS ||
           type == OPTION_REALS || type == OPTION_PLUGIN || type == OPTION_COMMAND ||
           type == OPTION_PROGRAM || type == OPTION_DETAIL || type == OPTION_PARAMETER;
}
