#include "bench/cli/options/values.h"

#include "bench/cli/options/names.h"
#include "bench/cli/options/numbers.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(enum metric) == sizeof(int), "choices are stored as ints");

static bool store_list(const struct option_spec *option, char *value, void *list,
                       struct failure *failure) {
    bool ok = true;
    while (ok && value != NULL) {
        char *item = strsep(&value, ",");
        item += strspn(item, " ");
        if (*item == '\0') {
            ok = fail_with(failure, OUTCOME_BAD_INPUT, "--%s: the list has an empty item",
                           option->name);
        } else if (option->type == OPTION_COUNTS) {
            ok = parse_count_range(option, item, list, failure);
        } else if (option->type == OPTION_REALS) {
            ok = parse_real_range(option, item, list, failure);
        } else {
            ok = name_list_add(list, item, failure);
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

static bool add_guest(struct selection *selection, struct guest guest, struct failure *failure) {
    struct guest *guests =
        reallocarray(selection->guests, selection->guest_count + 1, sizeof *guests);
    if (guests == NULL) {
        return fail_out_of_memory(failure);
    }
    guests[selection->guest_count++] = guest;
    selection->guests = guests;
    return true;
}

static bool name_guest(struct selection *selection, const char *name, struct failure *failure) {
    size_t count = selection->guest_count;
    if (count == 0 || selection->guests[count - 1].name != NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "--name: '%s' must follow the --plugin or --cmd that it names", name);
    }
    selection->guests[count - 1].name = name;
    return true;
}

bool option_store(const struct option_spec *option, char *value, struct options *options,
                  struct failure *failure) {
    void *field = (char *)options + option->field;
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
        return name_list_add(field, value, failure);
    case OPTION_NAMES:
    case OPTION_COUNTS:
    case OPTION_REALS:
        return store_list(option, value, field, failure);
    case OPTION_COUNT:
        return parse_count(option, value, field, failure);
    case OPTION_REAL:
        return parse_real(option, value, field, failure);
    case OPTION_SIZE:
        return parse_size(option, value, field, failure);
    case OPTION_CHOICE:
        return store_choice(option, value, field, failure);
    case OPTION_SHARD:
        return store_shard(option, value, field, failure);
    case OPTION_PROBLEM:
        options->problem_given = true;
        return find_problem(value, &options->workload.problem, failure);
    case OPTION_PLUGIN:
        return add_guest(&options->selection, (struct guest){GUEST_PLUGIN, value, NULL}, failure);
    case OPTION_COMMAND:
        return add_guest(&options->selection, (struct guest){GUEST_COMMAND, value, NULL}, failure);
    case OPTION_GUEST_NAME:
        return name_guest(&options->selection, value, failure);
    case OPTION_HELP:
    case OPTION_VERSION:
        break;
    }
    return true;
}

bool option_repeats(const struct option_spec *option) {
    enum option_type type = option->type;
    return option->value == NULL || type == OPTION_TEXTS || type == OPTION_NAMES ||
           type == OPTION_COUNTS || type == OPTION_REALS || type == OPTION_PLUGIN ||
           type == OPTION_COMMAND || type == OPTION_GUEST_NAME;
}
