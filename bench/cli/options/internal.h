// The steps of parsing. Every error is OUTCOME_BAD_INPUT, and names the option.
#pragma once

#include "bench/cli/options/parser.h"

// Returns the `count` items of a list that only this function has grown, with room for one more.
void *list_grow(struct arena **arena, void *items, size_t count, size_t item_size);
#define LIST_ADD(arena, list, item)                                                                \
    ((list)->items = list_grow(arena, (list)->items, (list)->count, sizeof *(list)->items),        \
     (list)->items[(list)->count++] = (item))

// Stores one option's value. `value` is cut apart in place, and the options keep pointers into it.
bool option_store(const struct option_spec *option, char *value, struct options *options,
                  struct failure *failure);
void add_contestant(struct options *options, enum option_type type, const char *source);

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

bool parse_number(const struct value_reader *reader, const char *text, double *number);
// Bytes, or a number with K, M, G or T, which are powers of 1024 and may be followed by B or iB.
bool parse_size(const struct value_reader *reader, const char *text, uint64_t *bytes);
// One number, or FIRST..LAST. It cuts `item` apart.
bool parse_span(const struct value_reader *reader, char *item, struct count_span *span);
// Appends one number, or those of FIRST..LAST or FIRST..LAST:STEP. It cuts `item` apart.
bool parse_range(const struct value_reader *reader, char *item, struct real_list *list);

// NULL for "all".
bool find_problem(const char *name, const struct problem **problem, struct failure *failure);
// check_known_names for the shapes and instruction sets. Only the engine learns the contestants'
// variants.
bool check_names(const struct options *options, struct failure *failure);

// Whether the options make sense together; it also sets those that follow from others.
bool check_rules(struct command_line *invocation, struct failure *failure);

// Whether --problem names a file, or a gate's sides may be such files.
bool may_be_users_problem(const struct options *options);
